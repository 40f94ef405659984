"""One solver on one case, against the reference."""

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

EVERY_STEP = 16  # a solver is run on each of these first steps, and then on all of them
SCANNED = 256  # the first step that differs is found by trying each up to here, and by bisection after


@dataclass(frozen=True, eq=False)
class Difference:
    """The solver is wrong after the last step of ``case``, and right after the one before."""

    case: Case
    finding: Misbehaviour
    expected: Allowed  # the nearest
    found: Floats | None = None  # in the same coordinates


class Comparison:
    def __init__(self, solver: Solver, case: Case, variant: Variant) -> None:
        if variant.single:
            case = case._replace(X=case.X.astype(np.float32).astype(float))
        self.solver, self.case, self.variant, self.embedding = solver, case, variant, embed(case, variant)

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
        early = range(1, min(end, EVERY_STEP + 1))
        if found := next(filter(None, map(self._after, early)), None):
            return found
        if not (last := self._after(end, read_only=end <= EVERY_STEP)):
            return None
        scanned = range(early.stop, min(end, SCANNED + 1))
        if found := next(filter(None, map(self._after, scanned)), None):
            return found
        if end <= scanned.stop or not self._after(end - 1):
            return last
        rest = range(scanned.stop, end)
        place = bisect_left(rest, True, key=lambda steps: self._after(steps) is not None)
        return (self._after(rest[place]) if place < len(rest) else None) or last
