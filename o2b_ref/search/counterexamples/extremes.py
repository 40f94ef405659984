"""Points where the conclusion is nearest to failing: sweeps over every scale, then local minimisation."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice

from ...kernel.models import Point
from ...kernel.terms import ONE, Term, lift
from ..arithmetic import FLOATS
from ..clock import Clock
from ..evaluation import ApproximatePoint, Cell
from .local_search import DIMENSION_CELL, LocalSearch

_SIZES = [10.0**n for n in (*range(0, 10), 12, 15, 20, 25, 30, 40, 50, 70, 100, 200, 300)]
_SWEEP = sorted({0.0, *(sign * size**power for size in _SIZES for power in (1, -1) for sign in (1, -1))})
_TIGHT = 1e-11  # a relative margin below this may be a tie
_GOLDEN = (3 - 5**0.5) / 2


def _margin(search: LocalSearch, point: ApproximatePoint) -> float:
    """The conclusion's least relative margin, which is negative if it fails. Infinite outside the assumptions."""
    assert search.conclusion is not None
    if not all(residual.holds for assumption in search.assumptions for residual in point.residuals(assumption)):
        return math.inf
    margins = [
        abs(r.gap) / (r.size or 1) * (1 if r.holds else -1)
        for r in point.residuals(search.conclusion)
        if r.gap is not None and not math.isnan(r.gap)
    ]
    return min(margins, default=math.inf)


def _along(margin: Callable[[float], float], start: float, whole: bool) -> float:
    """The best value of one number. A clear failure at a modest size beats a greater one further out."""
    places = sorted({start, start * 1.01, start / 1.01, start + 1, start - 1, *_SWEEP})
    places = sorted({float(round(x)) for x in places if abs(x) <= 1e40}) if whole else places
    margins = [margin(x) for x in places]
    best = min(range(len(places)), key=lambda i: (margins[i], places[i] != start))
    if margins[best] < -_TIGHT:
        enough = max(margins[best] / 2, -1e-3)
        return min(
            (x for x, s in zip(places, margins, strict=True) if s <= enough), key=lambda x: abs(math.log(abs(x) or 1))
        )
    (a, b, c), least = (places[min(max(best + i, 0), len(places) - 1)] for i in (-1, 0, 1)), margins[best]
    for _ in range(0 if whole else 45):  # golden sections, of the logarithm while the bracket spans many scales
        far = a if b - a > c - b else c
        x = b * (far / b) ** _GOLDEN if b and far / b > 0 else b + (far - b) * _GOLDEN
        if (found := margin(x)) < least:
            a, b, c, least = (b, x, c, found) if x > b else (a, x, b, found)
        else:
            a, c = (a, x) if x > b else (x, c)
    return b


def extremes(search: LocalSearch, seconds: float) -> Iterator[tuple[dict[Cell, Fraction], bool]]:
    """Candidates, each with whether the two sides only meet there."""
    budget = Clock(seconds)
    for start in islice(search.inside.points(seconds), 8):
        point = ApproximatePoint(FLOATS, lambda cell: search.fixed.get(cell, 1.0), search.inside.point.dimension)
        point.values = {cell: float(value) for cell, value in start.items() if cell != DIMENSION_CELL}
        least = _margin(search, point)
        for _ in range(4):
            before = least
            for cell in [cell for cell in point.values if cell not in search.fixed][:12]:

                def margin(value: float, point: ApproximatePoint = point, cell: Cell = cell) -> float:
                    search.clock.check()
                    point.values[cell] = value
                    return _margin(search, point)

                if least >= -_TIGHT and budget.left > -seconds:
                    least = margin(_along(margin, point.values[cell], cell[0].op == "int"))
            if least > 0.9 * before or least < _TIGHT:
                break
        moderate = all(not value or 1e-4 < abs(value) < 1e4 for value in point.values.values())  # not a mere limit
        if least < -_TIGHT or (least < _TIGHT and moderate):
            yield search.cells_of(point), least >= -_TIGHT
        if budget.left <= 0:
            return


def _form(x: Fraction) -> Term:
    """A simple constant near a number that was found to about seven digits, or else the number."""
    near = float(x)
    guesses: list[tuple[Callable[[float], float], Callable[[Term], Term]]] = [
        (lambda v: v, lambda r: r),
        (math.log, lambda r: Term("exp", r)),
        (math.exp, lambda r: Term("log", r)),
        (
            lambda v: math.copysign(v * v, v),
            lambda r: Term("sqrt", r) if r.value > 0 else -Term("sqrt", lift(-r.value)),
        ),
        (lambda v: v / math.e, lambda r: r * Term("exp", ONE)),
    ]
    for there, back in guesses:
        try:
            guess = Fraction(there(near)).limit_denominator(12)
        except (ValueError, OverflowError):
            continue
        if abs(guess - there(near)) < 1e-5 and abs(guess) < 200:
            return back(lift(guess))
    return lift(x)


def exact_form(point: Point) -> Point:
    return {key: tuple(_form(term.value) for term in value) for key, value in point.items()}
