"""The bounds that a study judges: the proved ones, two that are invalid on purpose, and the user's own."""

import math
import numbers
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from ..errors import InputError
from ..messages import printable, quoted
from ..reference.errors import ConditionError
from ..reference.exact.reals import Computable, Number
from ..solvers.certificates.guarantees import NAMES
from ..solvers.certificates.rounding import rounded_up
from ..solvers.rows import Floats
from .design import Design
from .problem import Problem
from .table import Table

PROVED, INVALID, OWN = "proved", "invalid", "own"
MISTAKES = {
    "invalid-regret-only": "the regret divided by T, which bounds the excess only in expectation",
    "invalid-extra-1/T": "`sharp` divided by T once more, as if it were still a bound on the sum",
}


@dataclass(frozen=True, kw_only=True)
class Observation:
    """What a bound of your own may use of one run.

    Attributes
    ----------
    steps
        T, which was fixed before the run.
    failure
        The probability with which the bound may fail.
    regret
        The run's own regret: at least Reg_T, and equal to it in mean estimation.
    lipschitz
        The Lipschitz constant L.
    convexity
        The strong convexity ν.
    loss_bound
        The bound B on the loss.
    kappa
        κ = L²/ν.
    """

    steps: int
    failure: float
    regret: float
    lipschitz: float
    convexity: float
    loss_bound: float
    kappa: float


BoundFunction: TypeAlias = Callable[[Observation], float | Number | None]
Values: TypeAlias = tuple[Floats, str | None]  # over the runs, with NaN where withheld, and one reason for that


@dataclass(frozen=True)
class Candidate:
    name: str
    kind: str  # it labels the bound, and has no part in judging it
    values: Callable[[Table, int], Values]  # at the T in this place


def checked_functions(functions: object) -> dict[str, BoundFunction]:
    if not isinstance(functions, Mapping):
        raise InputError(f"bounds must map names to functions, not be {reprlib.repr(functions)}")
    for name, function in functions.items():
        if not (isinstance(name, str) and name and callable(function)):
            raise InputError(f"bounds must map names to functions, not {reprlib.repr((name, function))}")
        if name in NAMES or name in MISTAKES:
            raise InputError(f"the name {quoted(name)} is taken by a bound of the study")
    return dict(functions)


def _evaluate(name: str, function: BoundFunction, run: Observation) -> float | str:
    try:
        value = function(run)
    except ConditionError as error:
        return str(error)
    if value is None:
        return "the function returned None"
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Computable) or not math.isfinite(value):
        cause = f"must return a finite number or None, not {reprlib.repr(value)}, as it did at T = {run.steps:,}"
        raise InputError(printable(f"the bound {quoted(name)} {cause}"))
    return float(value)


def candidates(problem: Problem, design: Design, functions: Mapping[str, BoundFunction]) -> list[Candidate]:
    """Only the proved bounds come from the workers. So a journal serves any function, which need not be picklable."""
    known = problem.guarantees
    constants = {
        name: rounded_up(getattr(known.constants, name)) for name in ("lipschitz", "convexity", "loss_bound", "kappa")
    }

    def recorded(name: str, table: Table, place: int) -> Values:
        return table.column(name, place), table.reason(name, place)

    def divided(name: str, table: Table, place: int) -> Values:
        return table.column(name, place) / design.steps[place], table.reason(name, place)

    def own(name: str, table: Table, place: int) -> Values:
        observe = partial(Observation, steps=design.steps[place], failure=float(known.failure), **constants)
        found = [_evaluate(name, functions[name], observe(regret=r)) for r in table.column("regret", place).tolist()]
        reason = next((value for value in found if isinstance(value, str)), None)
        return np.array([np.nan if isinstance(value, str) else value for value in found]), reason

    return [
        *(Candidate(name, PROVED, partial(recorded, name)) for name in NAMES),
        *(Candidate(name, OWN, partial(own, name)) for name in functions),
        *(
            Candidate(name, INVALID, partial(divided, of))
            for name, of in zip(MISTAKES, ("regret", "sharp"), strict=True)
        ),
    ]
