"""The exact trajectories of PEGASOS along every branch of its ties, with a tolerance for each step."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from ..reference import Point, Svm, enclose
from ..reference.exact.reals import Number
from ..reference.exact.vectors import squared_norm, zero
from ..reference.svm.objective import hinge_subgradient, margin
from ..reference.svm.pegasos import descend, projection_factor
from .cases import Case
from .rounding import KERNEL_OPERATIONS, Arithmetic, ErrorBounds
from .variants import Embedding

BITS = 128  # kept of an irrational projection, and of a free intercept, whose denominator would grow with every step
MAX_BRANCHES = 64
SPARE_STEPS = 200  # a run may cost this many steps, and twice its length for each margin convention


class Allowed(NamedTuple):
    """A point that the solver may return, and how far from it rounding can take it."""

    point: tuple[float, ...]
    tolerance: float


class _Position(NamedTuple):
    w: Point
    intercept: Fraction  # if it is free
    lagged: bool  # whether step t scales the margin by 1/(λt), as the kernel form may, and not by 1/(λ(t − 1))
    summed: tuple[float, ...]  # the weighted sum of iterates


def _shortened(x: Number) -> Fraction:
    """x to ``BITS`` significant bits, unless it is as short already."""
    if not isinstance(x, Fraction):
        x, _ = enclose(x, precision=BITS - math.frexp(float(x))[1])
    if x.denominator.bit_length() <= BITS:
        return x
    unit = Fraction(2) ** (x.numerator.bit_length() - x.denominator.bit_length() - BITS)
    return round(x / unit) * unit


class _Run:
    def __init__(self, case: Case, embedding: Embedding) -> None:
        self.variant, self.lam = embedding.variant, case.lam
        visited, places = np.unique(case.batches, return_inverse=True)
        self.batches: list[list[int]] = [batch.tolist() for batch in places.reshape(case.batches.shape)]
        rows, self.labels = embedding.rows[visited], case.y[visited].astype(int).tolist()
        self.svm = Svm(rows.tolist(), self.labels, case.lam)
        self.norms: list[float] = np.linalg.norm(rows, axis=1).tolist()
        operations = case.X.shape[1] + sum(self.svm.shape) + case.batches.shape[1]
        if callable(self.variant.kernel):
            self.norms = [float(np.linalg.norm(embedding.rows, axis=1).max())] * len(rows)
            operations += KERNEL_OPERATIONS
        radius = case.lam**-0.5 if self.variant.project else math.inf
        self.arithmetic = Arithmetic.of(
            self.variant.precision, operations=operations, kernel_error=embedding.kernel_error, radius=radius
        )
        self.free = self.variant.intercept == "free"
        self.total_weight = 0

    def start(self) -> dict[_Position, ErrorBounds]:
        width = self.svm.shape[1]
        summed = (0.0,) * (width + self.free) if self.variant.iterate != "last" else ()
        conventions = (False, True) if self.variant.kernel else (False,)
        return {_Position(zero(width), Fraction(0), lagged, summed): ErrorBounds() for lagged in conventions}

    def _shares(self, here: _Position, errors: ErrorBounds, t: int, row: int, copies: int) -> list[Fraction]:
        """How many of a row's copies in a batch may count as violating. At a tie, differentiating max gives 1/2."""
        score = float(margin(self.svm, here.w, row)) * (1 - here.lagged / t) + self.labels[row] * float(here.intercept)
        if abs(score - 1) <= errors.margin_error(self.norms[row], self.arithmetic):
            return [Fraction(halves, 2) for halves in range(2 * copies + 1)]
        return [Fraction(copies if score < 1 else 0)]

    def branches(self, here: _Position, errors: ErrorBounds, t: int) -> Iterator[tuple[_Position, ErrorBounds | None]]:
        batch = self.batches[t - 1]
        copies = Counter(batch)
        for counts in product(*(self._shares(here, errors, t, row, n) for row, n in copies.items())):
            yield self._step(here, errors, t, {row: n for row, n in zip(copies, counts, strict=True) if n})

    def _step(
        self, here: _Position, errors: ErrorBounds, t: int, hits: dict[int, Fraction]
    ) -> tuple[_Position, ErrorBounds | None]:
        batch, (before, after) = self.batches[t - 1], self.variant.weight(t)
        if before:
            here, errors = self._count(here, errors, before)
        unused = dict(hits)  # a row's first copy carries the count of them all
        w = descend(self.svm, here.w, t, hinge_subgradient(self.svm, batch, [unused.pop(i, False) for i in batch]))
        norm, rate = math.hypot(*map(float, w)), 1 / (self.lam * t * len(batch))
        if norm > self.arithmetic.radius * (1 - 1e-9) and (size := self.svm.lam * squared_norm(w)) > 1:
            factor = _shortened(projection_factor(size))
            w = tuple(_shortened(factor * x) for x in w)
        intercept = here.intercept
        if self.free and hits:
            labels = sum(n * self.labels[row] for row, n in hits.items())
            intercept = _shortened(intercept + labels / (self.svm.lam * t * len(batch)))
        pull, count = sum(float(n) * self.norms[row] for row, n in hits.items()), sum(map(float, hits.values()))
        moved = errors.moved(t, rate * pull, rate * count * self.free, norm, self.arithmetic)
        there = _Position(w, intercept, here.lagged, here.summed)
        if moved and after:
            there, moved = self._count(there, moved, after)
        return there, moved.summed(self.total_weight, self.arithmetic) if moved and self.total_weight else moved

    def _floats(self, here: _Position) -> tuple[float, ...]:
        return tuple(map(float, (*here.w, here.intercept) if self.free else here.w))

    def _count(self, here: _Position, errors: ErrorBounds, weight: int) -> tuple[_Position, ErrorBounds]:
        summed = tuple(total + weight * x for total, x in zip(here.summed, self._floats(here), strict=True))
        return here._replace(summed=summed), errors.counted(weight)

    def allowed(self, here: _Position, errors: ErrorBounds) -> Allowed:
        point = tuple(x / self.total_weight for x in here.summed) if self.total_weight else self._floats(here)
        return Allowed(point, errors.tolerance(self.total_weight))


def _merged(branches: list[tuple[_Position, ErrorBounds]]) -> list[tuple[_Position, ErrorBounds]]:
    merged: dict[_Position, ErrorBounds] = {}
    for position, errors in branches:
        merged[position] = ErrorBounds(*map(max, errors, merged.get(position, errors)))
    return list(merged.items())


def trajectory(case: Case, embedding: Embedding) -> list[list[Allowed]]:
    """Entry t − 1 is for the first t steps. It ends early once ties or rounding allow too much to compare."""
    run, result = _Run(case, embedding), list[list[Allowed]]()
    live = list(run.start().items())
    budget = SPARE_STEPS + 2 * len(live) * len(case.batches)
    for t in range(1, len(case.batches) + 1):
        run.total_weight += sum(run.variant.weight(t))
        found = list(islice((b for here, errors in live for b in run.branches(here, errors, t)), MAX_BRANCHES + 1))
        sound = [(position, errors) for position, errors in found if errors is not None]
        budget -= len(found)
        if len(sound) < len(found) or len(found) > MAX_BRANCHES or budget < 0:
            break
        live = _merged(sound) if len(sound) > len(live) or len(sound) > 2 else sound
        result.append([run.allowed(*branch) for branch in live])
    return result
