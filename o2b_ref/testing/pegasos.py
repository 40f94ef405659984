"""``check_pegasos``: find a case on which a solver differs from the reference, make it small, and explain it."""

import math
import warnings
from collections.abc import Iterable, Sequence

import numpy as np

from ..errors import InputError
from ..solvers import validation
from . import failures
from .calls import require_function
from .cases import Case, assignments, extent, given_cases
from .comparison import Comparison, Difference, Solver
from .diagnosis import Diagnosis
from .failures import CheckFailure
from .families import FAMILIES, CaseGenerator
from .shrinking import shrink
from .variants import Kernel, Variant

PARTS = tuple(FAMILIES)
MAX_STEPS = 10**6


def check_pegasos(
    solver: Solver,
    *,
    project: bool = True,
    intercept: str = "none",
    iterate: str = "last",
    kernel: bool | Kernel = False,
    batch_size: int | None = None,
    precision: str = "double",
    cases: Sequence[tuple[object, object, float, object]] | None = None,
    only: str | Iterable[str] | None = None,
    examples: int = 100,
    max_steps: int = 10_500,
    seed: int = 0,
) -> None:
    """Compare a PEGASOS solver with the exact reference, and raise `CheckFailure` if it differs.

    Parameters
    ----------
    solver : callable
        Takes ``(X, y, lam, batches)``, as in a `Case`. The next six options declare its variant.
    project : bool
    intercept : {"none", "regularised", "free"}
    iterate : {"last", "average", "shifted-average", "weighted"}
    kernel : bool or callable
        True for a solver in kernel form that returns w, or the kernel function of one that returns a coefficient for
        each row.
    batch_size : int, optional
        The only size that it takes, such as 1 for one row a step.
    precision : {"double", "single"}
    cases : list of (X, y, lam, batches), optional
        They replace the kit's own cases.
    only : str or list of str, optional
        The parts of the kit's own cases to run, such as "near ties". It cannot go with ``cases``.
    examples, max_steps, seed : int
        Of the kit's own cases: how many Hypothesis draws, the longest run, and their seed.

    Examples
    --------
    >>> from o2b_ref.reference import pegasos
    >>> case = [[1, 0], [0, 1]], [1, -1], 1, [[0], [1]]
    >>> check_pegasos(lambda X, y, lam, batches: pegasos(X, y, lam, batches).last, cases=[case])
    """
    __tracebackhide__ = True
    require_function(solver, "solver")
    variant = Variant(
        project=project, intercept=intercept, iterate=iterate, kernel=kernel, batch_size=batch_size, precision=precision
    )
    examples, seed = failures.examples_and_seed(examples, seed)
    generator = CaseGenerator(variant, seed, examples, validation.count(max_steps, "max_steps", MAX_STEPS))
    if cases is not None and only is not None:
        raise InputError("only selects among the kit's own cases, so it cannot go with cases")
    if cases is None:
        trials = ((part, case) for part in failures.chosen_parts(only, PARTS) for case in generator.cases(part))
    else:
        trials = (("cases", case) for case in _usable(given_cases(cases, with_batches=True), variant))
    for part, case in trials:
        comparison = Comparison(solver, case, variant)
        if difference := comparison.first_difference():
            failure = _explained(solver, _smallest(solver, difference, variant), variant, part)
            raise failure from failure.__cause__
        if cases is not None and comparison.refused:
            warnings.warn("a case has one class and the solver refused it, so it was not compared", stacklevel=2)
        elif cases is not None and not comparison.complete:
            compared = f"only the first {len(comparison.allowed):,} of {len(case.batches):,} steps were compared"
            warnings.warn(f"{compared}: after them, ties or rounding allow too many results", stacklevel=2)


def _usable(cases: list[Case], variant: Variant) -> list[Case]:
    for i, case in enumerate(cases):
        validation.count(len(case.batches), f"the number of steps in cases[{i}]", MAX_STEPS)
        if variant.batch_size not in (None, case.batches.shape[1]):
            raise InputError(f"cases[{i}] has batches of {case.batches.shape[1]}, but batch_size={variant.batch_size}")
        if variant.single and np.abs(case.X).max() > 1e18 * min(1, case.lam):
            raise InputError(f"cases[{i}] could overflow in single precision; scale the features")
    return cases


def _smallest(solver: Solver, difference: Difference, variant: Variant) -> Difference:
    def attempt(case: Case) -> Difference | None:
        if variant.batch_size not in (None, case.batches.shape[1]):
            return None
        found = Comparison(solver, case, variant).first_difference()
        return found if found and found.finding.kind == difference.finding.kind else None

    return shrink(difference, attempt)


def _explained(solver: Solver, difference: Difference, variant: Variant, part: str) -> CheckFailure:
    case, expected, name = difference.case, np.array(difference.expected.point), failures.name_of(solver, "solver")
    diagnosis, step = Diagnosis(solver, difference, variant), len(case.batches)
    shown = diagnosis.failing.embedding.shown
    scores = "the scores " if callable(variant.kernel) else ""
    facts = {"smallest case": extent(case), "reference": scores + failures.vector(shown(expected))}
    if difference.found is not None:
        facts["solver"] = scores + failures.vector(shown(difference.found))
        distance, tolerance = math.dist(difference.found, expected), difference.expected.tolerance
        facts["distance"] = f"{distance:.3g}, where rounding explains {tolerance if tolerance > 1e-320 else 0:.2g}"
        if len(expected) > 12 and not scores:
            facts["distance"] += f"; most in entry {np.abs(difference.found - expected).argmax()}"
    if faults := diagnosis.faults():
        facts["known fault"] = "; or ".join(faults)
    elif options := diagnosis.undeclared():
        facts["valid variant"] = f"it fits {options}; declare that if it is intended"
        if "kernel=True" in options:
            facts["hint"] = "that variant tests the margin after shrinking w"
    else:
        facts["known fault"] = "none matches"
        if hint := diagnosis.hint():
            facts["hint"] = hint
    arguments = [name, failures.keywords(variant.options()), "cases=[(X, y, lam, batches)]"]
    source = failures.snippet("check_pegasos", assignments(case), arguments)
    text = failures.message(f"At step {step:,}, {name} {difference.finding}", facts, source)
    failure = CheckFailure(text, part, source, case, step, faults)
    failure.__cause__ = difference.finding.error
    return failure
