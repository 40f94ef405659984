"""A seeded local search for points: take a condition that fails, and move one of its numbers to repair it."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from ...kernel.geometry import DIMENSION
from ...kernel.terms import VECTOR, Term
from ..arithmetic import FLOATS
from ..clock import Clock
from ..evaluation import ApproximatePoint, Cell, Residual

_SIMPLE = (0.0, 1.0, -1.0, 2.0, 0.5, 3.0, 4.0, 0.25, 10.0, 0.1, -2.0, -0.5, 100.0, 0.01)
_CHOICES = ("indicator", "cases", "max_over", "min_over", "exists", "or", "prod")
_DIMENSIONS = (1, 2, 3, 2, 4, 2, 5, 3, 10)
DIMENSION_CELL: Cell = (DIMENSION, (), 0)


def needs_dimension(term: Term) -> bool:
    """Would its value change if each vector got a further coordinate 0? It may, with one of these operators."""
    return any(part.op in ("dimension", "coord", "unit", "l1", "linf") for part in term.walk())


class LocalSearch:
    """Looks for points where the assumptions hold and, if one is given, the conclusion fails or has no value."""

    def __init__(
        self, assumptions: Sequence[Term], conclusion: Term | None, fixed: dict[Cell, float], clock: Clock
    ) -> None:
        self.assumptions, self.conclusion, self.fixed, self.clock = assumptions, conclusion, fixed, clock
        self.random = random.Random(0)
        self.restarts = 0
        terms = [*assumptions, *([] if conclusion is None else [conclusion])]
        parts = [part for term in terms for part in term.walk()]
        self.vectors = len({part.name for part in parts if part.sort == VECTOR and part.name})
        # A choice is flat almost everywhere, so no gap leads to the ties and small ranges that decide such a claim.
        self.has_choices = any(part.op in _CHOICES or (part.is_element and part.args[1:]) for part in parts)
        self.has_dimension = any(map(needs_dimension, terms))
        numbers = {float(p.value) for p in parts if p.op == "num" and abs(p.value) < 10**300}
        self.constants = [*_SIMPLE, *sorted(numbers)]
        self.point = ApproximatePoint(FLOATS, self._invent)
        self._inside: LocalSearch | None = None

    @property
    def inside(self) -> "LocalSearch":
        """The same search, for the assumptions alone."""
        self._inside = self._inside or LocalSearch(self.assumptions, None, self.fixed, self.clock)
        return self._inside

    def points(self, seconds: float) -> Iterator[dict[Cell, Fraction]]:
        """Candidates, for about this long. A later call carries on with fresh starts."""
        budget = Clock(seconds)
        while budget.left > 0:
            self.restarts += 1
            least = 1 + max((coordinate for _, _, coordinate in self.fixed), default=0)
            dimension = max(least, 1 + (self.restarts - 1) % max(1, min(self.vectors, 4)))
            if self.has_dimension:
                in_turn = _DIMENSIONS[(self.restarts - 1) % len(_DIMENSIONS)]
                dimension = int(self.fixed.get(DIMENSION_CELL, max(least, in_turn)))
            self.point = ApproximatePoint(FLOATS, self._invent, dimension)
            faults, stalled = self._faults(), 0
            for _ in range(20 + 4 * len(faults)):
                if not faults or stalled >= 8 or budget.left < -seconds:
                    break
                self.clock.check()
                before = _total(faults)
                self._repair(*self.random.choice(faults))
                faults = self._faults()
                stalled = 0 if _total(faults) < before - 0.01 * (before - len(faults)) - 1e-12 else stalled + 1
            if not faults:
                yield self.cells_of(self.point)
            elif not any(residual.cells for _, residual in faults) and self._has_tried_each_dimension:
                return

    @property
    def _has_tried_each_dimension(self) -> bool:
        return not self.has_dimension or self.restarts >= len(_DIMENSIONS)

    def cells_of(self, point: ApproximatePoint) -> dict[Cell, Fraction]:
        """A point's values as rationals, and its dimension if that matters."""
        cells = {cell: rational(value) for cell, value in point.values.items()}
        return cells | ({DIMENSION_CELL: Fraction(point.dimension)} if self.has_dimension else {})

    def _invent(self, cell: Cell) -> float:
        if cell in self.fixed:
            return self.fixed[cell]
        if self.restarts == 1:
            return 0.0 if cell[1] else 1.0
        if cell[0].op == "int" and self.has_choices and self.random.random() < 0.9:
            return float(self.random.randint(1, 2 + self.restarts % 2))
        if self.has_choices and self.restarts % 2:
            return self._fit(cell, self.random.choice(_SIMPLE[:4]))
        return self._fit(cell, self._random_value())

    def _random_value(self) -> float:
        kind = self.random.random()
        if kind < 0.5:
            return self.random.choice(self.constants)
        if kind < 0.8:
            return self.random.randint(-20, 40) / 20
        return self.random.choice((1, 1, 1, -1)) * 10.0 ** round(self.random.gauss(0, 2 + self.restarts**0.5))

    @staticmethod
    def _fit(cell: Cell, value: float) -> float:
        return float(round(value)) if cell[0].op == "int" else value

    def _faults(self) -> list[tuple[Term, Residual]]:
        faults = [(a, residual) for a in self.assumptions for residual in self.point.residuals(a) if not residual.holds]
        if self.conclusion is not None:
            residuals = self.point.residuals(self.conclusion)
            if not any(not r.holds and (r.gap is None or not math.isnan(r.gap)) for r in residuals):
                nearest = min(residuals, key=_distance, default=Residual(True, None, 1.0, list(self.point.values)))
                faults.append((self.conclusion, nearest))
        return faults

    def _repair(self, statement: Term, fault: Residual) -> None:
        cells = [cell for cell in dict.fromkeys(fault.cells) if cell not in self.fixed]
        values, moves = self.point.values, list[tuple[float, int, Cell, float]]()
        for cell in self.random.sample(cells, min(2, len(cells))):
            old = values[cell]

            def gap(value: float, cell: Cell = cell) -> float:
                values[cell] = value
                residuals = self.point.residuals(statement)
                alike = [r for r in residuals if r.cells == fault.cells] or residuals
                worst = min(alike, key=lambda r: (r.holds, _distance(r) if r.holds else 0), default=None)
                return math.nan if worst is None or worst.gap is None else worst.gap

            step = (abs(old) or 1) * 10 ** self.random.uniform(-4, 0)
            guesses = [0.0, 1.0, 0.5, old + 1, old - 1, 2 * old, old / 2, -old, old + step, old - step]
            guesses += [self._random_value() for _ in range(4)]
            for root in secant_roots(gap, old, guesses):
                guesses += [root + s * (abs(root) or 1) for s in (0.5, -0.5, 1e-2, -1e-2, 0, 1e-8, -1e-8)]
            for value in dict.fromkeys(self._fit(cell, guess) for guess in guesses if abs(guess) < 1e300):
                values[cell] = value
                moves.append((_total(self._faults()) + 1e-15 * (value == old), len(moves), cell, value))
                if not moves[-1][0]:
                    return
            values[cell] = old
        if moves:
            *_, cell, value = min(moves, key=lambda move: move[:2])
            values[cell] = value


def _distance(residual: Residual) -> float:
    """How far the two sides are from meeting, from 0 to 2."""
    if residual.gap is None or math.isnan(residual.gap):
        return 2.0
    gap = abs(residual.gap)
    return 0.9 * gap / (residual.size or 1) + 0.1 * gap / (1 + gap)


def _total(faults: list[tuple[Term, Residual]]) -> float:
    return sum(1 + _distance(residual) + 0.5 * (not residual.holds) for _, residual in faults)


def secant_roots(gap: Callable[[float], float], start: float, others: list[float]) -> list[float]:
    """Where the gap vanishes, by the secant method from the start and from the most promising other value."""
    trials = [(x, y) for x in dict.fromkeys([start, *others]) if math.isfinite(y := gap(x))]
    if len(trials) < 2:
        return []
    (a, at_a), rest = trials[0], trials[1:]
    b, at_b = min(rest, key=lambda trial: (trial[1] * at_a > 0, abs(trial[0] - a)))
    for _ in range(30):
        if at_a == at_b or not at_b:
            break
        x = b - at_b * (b - a) / (at_b - at_a)
        if not (math.isfinite(x) and math.isfinite(y := gap(x))) or x == b:
            break
        if at_a * at_b < 0 < y * at_b:
            at_a /= 2  # keep the bracket, as the Illinois method does
        else:
            a, at_a = b, at_b
        b, at_b = x, y
    return [b]


def rational(value: float) -> Fraction:
    simple = Fraction(value).limit_denominator(10**5)
    return simple if abs(simple - Fraction(value)) <= 1e-14 * abs(value) else Fraction(f"{value:.15g}")
