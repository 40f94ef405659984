"""Guesses about closed statements, by samples: whether one holds, where it fails, and where a supremum is attained."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product

import numpy as np

from ...kernel.algebra import Algebra
from ...kernel.functions import bounds_above, inner
from ...kernel.geometry import SPACE
from ...kernel.limits import Fuel
from ...kernel.terms import (
    Term,
    for_all,
    instance,
    lift,
)
from ..evaluation import NoEstimate
from .batches import Batch, Name, Value, basis, coordinates, gradient_terms, meaning_of
from .exact_values import combination, is_simple

_SAMPLES = 4000


class Guesses:
    """In one dimension. A guess that cannot be made raises `NoEstimate`."""

    def __init__(self, dimension: int) -> None:
        self.dimension = dimension

    def _batch(self) -> Batch:
        def no_value(_: Name) -> Value:
            raise NoEstimate

        return Batch(no_value, 1, self.dimension, _SAMPLES)

    def seems_true(self, statement: Term) -> bool:
        return bool(self._batch().margins(statement)[0] >= 0)

    def may_hold(self, statement: Term) -> bool:
        """For all values of its free variables."""
        try:
            return self.seems_true(for_all(statement, *sorted(statement.free, key=lambda x: x.name)))
        except NoEstimate:
            return True

    def number(self, term: Term) -> float:
        return float(self._batch().margins(term)[0])

    def rational_value(self, term: Term) -> Term | None:
        """The value of a closed term, if it seems to be a short fraction."""
        with suppress(NoEstimate):
            if np.isfinite(x := self.number(term)) and is_simple(x):
                return self.constant(term, [x])
        return None

    def constant(self, like: Term, numbers: list[float]) -> Term:
        return combination(like, [lift(Fraction(x).limit_denominator(10**5)) for x in numbers], self.dimension)

    def failing_values(self, statement: Term) -> list[Term]:
        """The plainest sample of the variables of an `all` where it fails. Of the first alone, if it is undefined."""
        _, margins, rows = self._batch().worst_instance(statement)
        if not (failing := np.flatnonzero(~(margins[:, 0] >= 0))).size:
            return []
        numbers, values = iter(rows[failing[0]].tolist()), []
        while statement.op == "all":
            statement, x = statement.args
            values.append(self.constant(x, [next(numbers, 0) for _ in basis(x, self.dimension)]))
        return values[:1] if np.isnan(margins[failing[0], 0]) else values

    def infinite_supremum(self, statement: Term) -> Term | None:
        suprema = (x if x.op == "sup" else meaning_of(x).args[0] for x in statement.walk() if x.op in ("sup", "inf"))
        return next((x for x in suprema if not x.free and np.isnan(self.number(x))), None)

    def rays(self, x: Term, s: Term) -> Iterator[Term]:
        """Values of x that go out in some direction as |s| grows."""
        far = (Term("ceil", Term("abs", s)) if x.op == "int" else Term("abs", s)) + 1
        ways = list(islice(product((1, -1, 0), repeat=len(basis(x, self.dimension))), 27))
        return (far * speed * self.constant(x, list(way)) for speed in (1, 4, 32, 1024) for way in ways)

    def maximisers(self, least: Term) -> list[Term]:
        """Points at one of which a supremum seems to be attained, or none."""
        if not least.free:
            return self._summit(least)
        return [] if least.args[1].op == "int" else self._contenders(least)

    def _summit(self, least: Term) -> list[Term]:
        """Where a supremum without free variables seems to be attained."""
        batch = self._batch()
        top, place = batch.greatest(least)
        if np.isnan(top).any() or batch.doubtful.any():
            return []
        return [self.constant(least.args[1], [float(np.ravel(x)[0]) for x in place])]

    def _contenders(self, least: Term) -> list[Term]:
        """Points, in terms of a supremum's free variables, at one of which it always seems to be attained."""
        body, x, region = least.args
        others = sorted((y for y in least.free if y.op == x.op), key=lambda y: y.name)
        units = basis(x, self.dimension)
        constants = [unit * size for size in (0, 1, -1, 100, -100) for unit in units]
        points = [self._nearest(region, y) for y in (*constants, *self._vertex(Term("fn", body, x)), *others)]
        choices = (list(some) for count in (1, 2) for some in combinations(dict.fromkeys(points), count))
        return next((some for some in choices if self.may_hold(bounds_above(least, greatest(least, some)))), [])

    def _nearest(self, region: Term, y: Term) -> Term:
        """The projection, as a constant if it is one, and on a line as a clipped number."""
        if region == SPACE or (y.free and self.dimension > 1) or region.free:
            return y if region == SPACE else Term("proj", region, y)
        if not y.free:
            return self.constant(y, [float(each) for each in self._batch().value(Term("proj", region, y))])
        (unit,), (clipped,) = basis(y, 1), coordinates(y, 1)
        for op, far in (("min", 10**4), ("max", -(10**4))):
            end = inner(self._nearest(region, unit * far), unit)
            clipped = clipped if self._rational(end) == far else Term(op, clipped, end)
        return clipped * unit

    def _rational(self, term: Term) -> Fraction | None:
        return Algebra(Fuel(), dimension=self.dimension).poly(term).constant

    def _vertex(self, f: Term) -> list[Term]:
        """The top of a function that is a concave parabola in each coordinate, as in the conjugate of a quadratic."""
        parts = []
        with suppress(NoEstimate):
            for i, unit in enumerate(basis(f.args[1], self.dimension)):
                slope, further = (gradient_terms(f, at, self.dimension)[0][i] for at in (unit * 0, unit))
                if (bend := self._rational(further - slope)) is None or bend >= 0:
                    return []
                parts.append(slope / -bend * unit)
        return [Term("+", *parts)] if parts else []


def greatest(least: Term, points: list[Term]) -> Term:
    values = [instance(least, point) for point in points]
    return Term("max", *values) if values[1:] else values[0]
