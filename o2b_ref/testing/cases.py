"""Test cases: the arguments of one call of a solver, and Python source that rebuilds them."""

import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..solvers import validation
from ..solvers.rows import Floats, Indices, dense


class Case(NamedTuple):
    """The four arguments of a solver: floats (m, d), labels of ±1 (m,), λ, and row numbers (T, k)."""

    X: Floats
    y: Floats
    lam: float
    batches: Indices


NO_BATCHES: Indices = np.zeros((0, 1), dtype=np.intp)  # those of a trainer's case


def case_of(X: ArrayLike, y: ArrayLike, lam: float, batches: ArrayLike = NO_BATCHES) -> Case:
    return Case(np.array(X, dtype=float), np.array(y, dtype=float), float(lam), np.array(batches, dtype=np.intp))


def given_cases(cases: object, *, with_batches: bool) -> list[Case]:
    """The caller's own cases, checked as a solver's arguments are."""
    form = "(X, y, lam, batches)" if with_batches else "(X, y, lam)"
    if not isinstance(cases, Sequence) or not cases:
        raise InputError(f"cases must be a non-empty list of tuples {form}")
    result = []
    for i, case in enumerate(cases):
        if not isinstance(case, tuple | list) or len(case) != 3 + with_batches:
            raise InputError(f"cases[{i}] must be a tuple {form}")
        rows, lam = validation.training_set(case[0], case[1]), validation.regularisation(case[2])
        validation.check_scale(rows.row_norm, lam)
        batches = validation.row_numbers(case[3], len(rows)) if with_batches else NO_BATCHES
        result.append(case_of(dense(rows.X), rows.y, lam, batches))
    return result


def first_steps(case: Case, steps: int) -> Case:
    return case._replace(batches=case.batches[:steps])


def has_both_classes(case: Case) -> bool:
    return bool(case.y.min() < case.y.max())


def period(items: Sequence[Any]) -> int:
    """The length of the shortest pattern, of at most 64 items, that repeats to give these; else their number."""
    return next((n for n in range(1, min(len(items), 65)) if items[n:] == items[:-n]), len(items))


def literal(items: Any) -> str:
    """Source for a nested list, with long repetitions written as products."""
    if not isinstance(items, list):
        return repr(items)
    if len(items) > 8 and (n := period(items)) <= len(items) // 2:
        whole, rest = divmod(len(items), n)
        return f"{literal(items[:n])} * {whole}" + (f" + {literal(items[:rest])}" if rest else "")
    if len(items) > 8 and period(items[:-1]) == 1:
        return f"{literal(items[:-1])} + {literal(items[-1:])}"
    return f"[{', '.join(map(literal, items))}]"


def assignments(case: Case) -> list[str]:
    values = {"X": case.X.tolist(), "y": case.y.astype(int).tolist(), "lam": case.lam, "batches": case.batches.tolist()}
    lines = []
    for name, value in values.items():
        if value != []:
            text = literal(value)
            wrapped = textwrap.wrap(f"{name} = ({text})", 116, subsequent_indent="    ", break_on_hyphens=False)
            lines += [f"{name} = {text}"] if len(wrapped) == 1 else wrapped
    return lines


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def extent(case: Case) -> str:
    (m, d), (steps, k) = case.X.shape, case.batches.shape
    run = f", {counted(steps, 'step')} of {counted(k, 'row')}" if steps else ""
    return f"{counted(m, 'row')}, {counted(d, 'feature')}{run}"
