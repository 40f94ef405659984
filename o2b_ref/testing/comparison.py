"""Finding the first step at which a solver differs from the reference on one case."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from ..solvers.rows import Floats, Indices
from .calls import Misbehaviour, call, forbid_writes, numbers
from .cases import Case, first_steps, has_both_classes
from .trajectories import Allowed, trajectory
from .variants import Variant, embed

Solver: TypeAlias = Callable[[Floats, Floats, float, Indices], object]

EVERY_STEP = 16  # a solver is run for each number of steps up to here, for those of CHECKPOINTS, and for all
CHECKPOINTS = (101, 257, 1001, 1025, 2049, 4097)  # just after round numbers, before an error made there has faded
MANY_ROWS = 64  # with more, a call may cost a kernel matrix, so the early steps are not tried one by one


@dataclass(frozen=True, eq=False)
class Difference:
    """The solver is wrong after the last step of ``case``, and right after the one before."""

    case: Case
    finding: Misbehaviour
    expected: Allowed  # the nearest
    found: Floats | None = None  # in the same coordinates


class Comparison:
    """Runs a solver on the first t steps of a case, for several t, and compares each result with the reference."""

    def __init__(self, solver: Solver, case: Case, variant: Variant) -> None:
        if variant.single:
            case = case._replace(X=case.X.astype(np.float32).astype(float))
        self.solver, self.case, self.variant, self.embedding = solver, case, variant, embed(case, variant)
        self.refused = False

    @cached_property
    def allowed(self) -> list[list[Allowed]]:
        return trajectory(self.case, self.embedding)

    @property
    def complete(self) -> bool:
        """Whether every step can be compared."""
        return len(self.allowed) == len(self.case.batches)

    def _arguments(self, steps: int) -> dict[str, Any]:
        kind = np.float32 if self.variant.single else np.float64
        X, y, lam, batches = first_steps(self.case, steps)
        return {"X": X.astype(kind), "y": y.astype(kind), "lam": lam, "batches": batches}

    def point(self, steps: int) -> Floats | None:
        """The solver's model after so many steps. None if it refuses data with one class, as it may."""
        meaning = "one coefficient a row" if callable(self.variant.kernel) else "one weight a feature"
        meaning += " and then the intercept" * (self.variant.intercept != "none")
        try:
            result = call(self.solver, self._arguments(steps))
        except Misbehaviour as found:
            if isinstance(found.error, ValueError) and not has_both_classes(self.case):
                self.refused = True
                return None
            raise
        return self.embedding.point(numbers(result, self.embedding.outputs, meaning))

    def _after(self, steps: int, *, read_only: bool = False) -> Difference | None:
        case, allowed = first_steps(self.case, steps), self.allowed[steps - 1]
        try:
            point = self.point(steps)
            if read_only:
                forbid_writes(self.solver, self._arguments(steps))
        except Misbehaviour as found:
            return Difference(case, found, allowed[0])
        if point is None or any(math.dist(point, valid.point) <= valid.tolerance for valid in allowed):
            return None
        nearest = min(allowed, key=lambda valid: math.dist(point, valid.point))
        return Difference(case, Misbehaviour("value", "differs from the exact reference"), nearest, point)

    def first_difference(self) -> Difference | None:
        if not (end := len(self.allowed)):
            return None
        early = range(1, EVERY_STEP + 1) if len(self.case.y) <= MANY_ROWS else ()
        passed = 0
        for steps in [*(t for t in (*early, *CHECKPOINTS) if t < end), end]:
            if found := self._after(steps, read_only=steps == end <= EVERY_STEP):
                return self._earliest(range(passed + 1, steps), found)
            passed = steps
        return None

    def _earliest(self, untried: range, later: Difference) -> Difference:
        """By bisection, as an error stays unless a projection happens to remove it."""
        if not untried or not self._after(untried[-1]):
            return later
        place = bisect_left(untried, True, hi=len(untried) - 1, key=lambda steps: self._after(steps) is not None)
        return self._after(untried[place]) or later
