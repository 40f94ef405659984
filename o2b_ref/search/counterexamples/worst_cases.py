"""The worst case of a claim about vectors, by sequential quadratic programming on their coordinates.

A bound that is barely false fails only near that case, and moving one coordinate at a time does not get there.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from ...kernel.terms import NUMBER, RELATIONS, VECTOR, Term, all_of
from ..arithmetic import FLOATS
from ..branch import INEQUALITIES, excess
from ..clock import Clock, uncounted
from ..evaluation import ApproximatePoint, Cell, NoEstimate

_MAX_CELLS = 60
_MAX_DIMENSION = 4
_REACH = 3.0  # of each coordinate
_STARTS = 6
_ITERATIONS = 80


def worst_cases(assumptions: Sequence[Term], conclusion: Term, clock: Clock) -> Iterator[dict[Cell, Fraction]]:
    """Points where the conclusion fails and each assumed inequality has room, in a few digits and then in more."""
    whole = all_of(*assumptions, conclusion)
    names = sorted(whole.free, key=lambda x: x.name)
    vectors = sum(x.sort == VECTOR for x in names)
    is_plain = not any(part.is_binder or part.is_element or part.op == "int" for part in whole.walk())
    if not vectors or not is_plain or conclusion.op not in INEQUALITIES:
        return
    relations = [fact for fact in assumptions if fact.op in RELATIONS and fact.args[0].sort == NUMBER and fact.free]
    gaps = [-excess(conclusion)[0], *(excess(fact)[0] for fact in relations if fact.op in INEQUALITIES)]
    nulls = [fact.args[0] - fact.args[1] for fact in relations if fact.op == "==" and len(set(fact.args)) > 1]
    chance = np.random.default_rng(0)
    for start in range(_STARTS):
        dimension = min(vectors, 2 if start % 2 == 0 else _MAX_DIMENSION)
        cells: list[Cell] = [(x, (), k) for x in names for k in range(dimension if x.sort == VECTOR else 1)]
        guess = [chance.normal() if x.sort == VECTOR else chance.uniform(0.5, 1.5) for x, _, _ in cells]
        if len(cells) <= _MAX_CELLS and (values := _widest(gaps, nulls, cells, guess, clock)) is not None:
            for digits in (2, 4, 8):
                yield {cell: round(Fraction(value), digits) for cell, value in zip(cells, values, strict=True)}


def _widest(
    gaps: list[Term], nulls: list[Term], cells: list[Cell], guess: list[float], clock: Clock
) -> list[float] | None:
    """The coordinates at which the least gap is largest and the `nulls` are 0, if that gap is above 0."""
    with uncounted():
        from scipy.optimize import minimize

    dimension = 1 + max(coordinate for _, _, coordinate in cells)

    def values(terms: list[Term], unknowns: np.ndarray) -> np.ndarray:
        clock.check()
        point = ApproximatePoint(FLOATS, dict(zip(cells, unknowns[1:].tolist(), strict=True)).__getitem__, dimension)
        return np.array([point.value(term) for term in terms])

    constraints = [{"type": "ineq", "fun": lambda unknowns: values(gaps, unknowns) - unknowns[0]}]
    constraints += [{"type": "eq", "fun": lambda unknowns: values(nulls, unknowns)}] if nulls else []
    with suppress(NoEstimate), np.errstate(all="ignore"):
        least, *found = minimize(
            lambda unknowns: -unknowns[0],
            [0.0, *np.clip(guess, -_REACH, _REACH)],
            jac=lambda unknowns: -np.eye(1, len(unknowns))[0],
            method="SLSQP",
            bounds=[(None, 1), *[(-_REACH, _REACH)] * len(cells)],
            constraints=constraints,
            options={"maxiter": _ITERATIONS, "ftol": 1e-10},
        ).x.tolist()
        return found if least > 1e-8 else None
    return None
