"""The linear programme for columns that sum to zero: HiGHS finds which columns, and exact elimination the weights."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import highspy
import numpy as np

_WORK_A_SECOND = 10**8  # iterations times entries. HiGHS's own limit on time is by the wall clock


@dataclass
class Column:
    """Its weight is nonnegative unless it is `free`. Weights that `count` add up to 1, at the least total `cost`."""

    keys: Sequence[Hashable]
    values: Sequence[float]
    free: bool
    counts: bool
    cost: float


@cache
def _solver() -> highspy.Highs:
    solver = highspy.Highs()
    for option, value in {"output_flag": False, "threads": 1, "solver": "simplex", "small_matrix_value": 1e-12}.items():
        solver.setOptionValue(option, value)
    for option in ("primal_feasibility_tolerance", "dual_feasibility_tolerance"):
        solver.setOptionValue(option, 1e-10)
    return solver


def approximate_weights(columns: Sequence[Column], seconds: float) -> dict[int, float] | None:
    """The weights other than 0, by column number."""
    rows: dict[Hashable, int] = {}
    starts, indices, values = [0], list[int](), list[float]()
    for column in columns:
        indices.extend([rows.setdefault(key, len(rows) + 1) for key in column.keys])
        values.extend(column.values)
        if column.counts:
            indices.append(0)
            values.append(1.0)
        starts.append(len(indices))
    model = highspy.HighsLp()
    model.num_col_, model.num_row_ = len(columns), len(rows) + 1
    model.col_cost_ = np.array([column.cost for column in columns])
    model.col_lower_ = np.array([-np.inf if column.free else 0.0 for column in columns])
    model.col_upper_ = np.full(len(columns), np.inf)
    model.row_lower_ = model.row_upper_ = np.array([1.0] + [0.0] * len(rows))
    model.a_matrix_.start_, model.a_matrix_.index_, model.a_matrix_.value_ = starts, indices, values
    solver = _solver()
    solver.passModel(model)
    solver.setOptionValue(
        "simplex_iteration_limit", int(min(10**9, 200 + _WORK_A_SECOND * max(seconds, 0) / (1 + len(values))))
    )
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return {number: weight for number, weight in enumerate(solver.getSolution().col_value) if abs(weight) > 1e-14}


def exact_weights(columns: Sequence[Mapping[int, Fraction]], near: Sequence[float]) -> list[Fraction]:
    """Weights that sum the columns to exactly zero, and agree with `near` where there is a choice. May be all 0."""
    equations: dict[int, dict[int, Fraction]] = {}
    for number, column in enumerate(columns):
        for key, value in column.items():
            equations.setdefault(key, {})[number] = value
    solved: dict[int, dict[int, Fraction]] = {}  # weight -> its value in terms of the weights not solved for
    for equation in sorted(equations.values(), key=len):
        for number in [number for number in equation if number in solved]:
            _replace(equation, number, solved[number])
        if equation:
            pivot = min(equation, key=lambda number: abs(near[number]))
            factor = -equation.pop(pivot)
            solution = {number: value / factor for number, value in equation.items()}
            for other in solved.values():
                if pivot in other:
                    _replace(other, pivot, solution)
            solved[pivot] = solution
    chosen = [number for number in range(len(columns)) if number not in solved]
    scale = max((abs(near[number]) for number in chosen), default=1.0)
    weights = {number: Fraction(near[number] / scale).limit_denominator(10**9) for number in chosen}
    weights |= {n: sum((weights[m] * c for m, c in solution.items()), Fraction(0)) for n, solution in solved.items()}
    return [weights[number] for number in range(len(columns))]


def _replace(equation: dict[int, Fraction], number: int, solution: Mapping[int, Fraction]) -> None:
    factor = equation.pop(number)
    for other, value in solution.items():
        equation[other] = equation.get(other, 0) + factor * value
        if not equation[other]:
            del equation[other]
