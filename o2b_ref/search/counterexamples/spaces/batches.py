"""Many models on one tree of outcomes at once, in floats. A variable of an outcome adds an axis, like a quantifier."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, reduce
from itertools import product
from typing import Any

import numpy as np

from ....kernel.geometry import ORIGIN, SPACE, size
from ....kernel.terms import BOUND, ONE, OUTCOME, VECTOR, ZERO, Term, all_of, instance, lift
from ....language.randomness import LAWS, OMEGA, indices_of, is_random, time_of
from ...evaluation import NoEstimate
from ..batches import TIE, Batch, Name, Value, sample_rows
from .layouts import Layout

MODULI = {"lipschitz": max, "smooth": max, "strongly_convex": min}  # each with the extreme that is its best constant
_RANGES = ("sum", "prod", "max_over", "forall")
_MOST_INDICES, _LARGEST_MODULUS = 64, 2000


class OutcomeBatch(Batch):
    """`look_up` gives each coordinate of a random name as an array of outcomes by models, the shape of `chances`."""

    def __init__(
        self, look_up: Callable[[Name], Value], layout: Layout, chances: Any, dimension: int, samples: int
    ) -> None:
        super().__init__(look_up, chances.shape[1], dimension, samples)
        self.layout, self.chances = layout, chances
        self.names: dict[Term, Name] = {}  # batches with the same integers may share this

    def table(self, term: Term, outcome: Term = OMEGA) -> Any:
        """An array of coordinates by outcomes by models. A term that is not random has one row of outcomes."""
        if outcome not in term.free:
            return np.array([np.broadcast_to(x, (1, self.size)) for x in self.value(term)])
        with self.at_each(outcome) as shape:
            return np.array([np.broadcast_to(x, shape) for x in self.value(term)])

    @contextmanager
    def at_each(self, outcome: Term) -> Iterator[tuple[int, ...]]:
        count = self.layout.count
        with self._binding({outcome: [self._along_a_new_axis(np.arange(count))]}, count) as shape:
            yield shape

    def name(self, term: Term) -> Name:
        if (name := self.names.get(term)) is None or not self._is_at_outcomes_alone:
            name = term.with_args(), tuple(map(self.integer, indices_of(term)))
            self.names |= {term: name} if self._is_at_outcomes_alone else {}
        return name

    def integer(self, term: Term) -> int:
        return int(term.value) if term.op == "num" and term.value.denominator == 1 else super().integer(term)

    def _value(self, term: Term) -> Value:
        op, args = term.op, term.args
        if op in BOUND and args:
            return self._element(term)
        if op == "exp" and self._is_at_outcomes_alone:  # a float would overflow
            self.doubtful |= (self.number(args[0]) + np.zeros(self.size) > 200).reshape(-1, self.size).any(axis=0)
        if op == "E":
            return self._mean(*args)
        if op == "all" and args[1].sort == OUTCOME:
            with self.at_each(args[1]) as shape:
                return [np.broadcast_to(self.number(args[0]), shape).min(axis=0)]
        if op in LAWS:
            gap = self._gap_of_laws(term)
            return [np.where(gap < TIE, 1.0, -gap)]
        if op in MODULI and args[1] != ZERO:
            bounds = [self.modulus(term)], self.value(args[1])
            return [self._compare("<=" if MODULI[op] is max else ">=", *bounds)]
        if op in _RANGES and any(map(is_random, term.operands)):
            first, last = (self._integers(self.number(limit)) for limit in term.operands)
            return self.value(_over_fixed_range(term, first[0], last[-1]))
        return super()._value(term)

    @property
    def _is_at_outcomes_alone(self) -> bool:
        return all(x.sort == OUTCOME for x in self._bound)

    def _rows(self, kinds: tuple[str, ...]) -> Any:
        """Models evolve towards any gap in the samples, so some are very small, and some very large."""
        rows = sample_rows(kinds, self.samples if self._is_at_outcomes_alone else 30)
        is_scaled = np.array([kind in ("real", "vector") for kind in kinds])
        plainest = rows[1 : 1 + min(3 ** len(kinds), 20)]
        return np.concatenate([rows, *(plainest * np.where(is_scaled, scale, 1) for scale in (2.0**-12, 2.0**10))])

    @staticmethod
    def _integers(values: Any) -> list[int]:
        if not (np.isfinite(values).all() and (values % 1 == 0).all()):
            raise NoEstimate
        return [int(k) for k in np.unique(values)]

    def _at(self, rows: Any, outcome: Term) -> Any:
        """Put an array of outcomes by models on the axis of a variable."""
        return rows.reshape(len(rows), *self._bound[outcome][0].shape[1:-1], -1)

    def _element(self, term: Term) -> Value:
        def placed(name: Name) -> Value:
            value, last = self.look_up(name), term.args[-1]
            return [self._at(rows, last) for rows in value] if last.sort == OUTCOME else value

        if not any(map(is_random, indices := indices_of(term))):
            return placed(self.name(term))
        numbers = list(map(self.number, indices))
        if len(choices := list(product(*map(self._integers, numbers)))) > _MOST_INDICES:
            raise NoEstimate
        result: Value = [np.float64(0)] * self._width(term)
        for choice in choices:
            here = reduce(np.logical_and, (x == k for x, k in zip(numbers, choice, strict=True)))
            result = [np.where(here, x, y) for x, y in zip(placed((term.with_args(), choice)), result, strict=True)]
        return result

    def _mean(self, x: Term, information: Term | None = None, here: Term = OMEGA) -> Value:
        body, outcome = x.args
        weights = self.chances.reshape(self.layout.count, *[1] * len(self._axes), self.size)
        if information is not None:
            place = self._bound[here][0].shape
            in_front = [1] * (len(self._axes) + 1 - len(place))
            weights = weights * self._alike(information).reshape(len(weights), *in_front, *place[:-1], -1)
            weights = weights / weights.sum(axis=0)
        with self.at_each(outcome):
            return [(weights * each).sum(axis=0) for each in self.value(body)]

    def _alike(self, information: Term, other: Term | None = None) -> Any:
        """Whether it has the same value at one outcome as it, or the `other`, has at a second, in each model."""
        if (time := time_of(information)) is not None:
            return self.layout.alike(self.integer(time))[..., None]
        sides = (information, information if other is None else other)
        if any(x in self._bound for side in sides for x in side.free):
            raise NoEstimate
        batch = OutcomeBatch(self.look_up, self.layout, self.chances, self.dimension, self.samples)
        batch.names = self.names
        shape = (self.layout.count, self.size)
        left, right = (batch.table(*x.args) for x in sides)
        gaps = abs(left[:, :, None] - right[:, None, :]).sum(axis=0)
        return np.broadcast_to(np.where(np.isnan(gaps), np.nan, gaps < TIE), (shape[0], *shape))

    def _gap_of_laws(self, statement: Term) -> Any:
        """A measure of how far it is from holding. Values that occur together are enough to test independence."""

        def chance(alike: Any) -> Any:
            return (alike * self.chances).sum(axis=1)

        if statement.op == "same_law":
            return abs(chance(self._alike(statement.args[0])) - chance(self._alike(*statement.args))).mean(axis=0)
        sources = self.instances(statement) if statement.is_binder else statement.args
        if not (each := list(map(self._alike, sources))):
            return np.float64(0)
        if statement.op == "known":
            return ((1 - each[0]) * each[1]).mean(axis=(0, 1))
        return abs(chance(reduce(np.multiply, each)) - reduce(np.multiply, map(chance, each))).mean(axis=0)

    def modulus(self, fact: Term) -> Any:
        """About the best constant for a property, from pairs of points. It is NaN if there seems to be none."""
        x, y, region, ratio = _ratio(fact)
        firsts, seconds = _pairs(self._width(x))
        values = {z: [self._along_a_new_axis(column) for column in rows.T] for z, rows in ((x, firsts), (y, seconds))}
        if region != SPACE:
            with self._binding(values, len(firsts)):
                values = {z: self.value(Term("proj", region, z)) for z in values}
        with self._binding(values, len(firsts)) as shape:
            ratios = np.broadcast_to(self.number(ratio), shape)
        best = (np.fmax if MODULI[fact.op] is max else np.fmin).reduce(ratios, axis=0)
        sixteenths = np.ceil(best * 16 - 1e-4) if MODULI[fact.op] is max else np.floor(best * 16 + 1e-4)
        return np.where(abs(best) < _LARGEST_MODULUS, sixteenths / 16, np.nan)


@lru_cache(maxsize=256)
def _ratio(fact: Term) -> tuple[Term, Term, Term, Term]:
    """Two variables, their set, and the ratio between them of which a property bounds every value."""
    f, norm = fact.args[0], fact.args[-1]
    x, y = (Term(f.args[1].op, name=name) for name in ("first'", "second'"))
    near, region = x + (y - x) / 256, SPACE if fact.op == "smooth" else fact.args[2]
    if fact.op == "lipschitz":
        return x, y, region, Term("abs", instance(f, x) - instance(f, near)) / size(norm, x - y) * 256
    if fact.op == "smooth":
        change = Term("grad", f, x) - Term("grad", f, y)
        return x, y, region, size(norm, change, "dual") / size(norm, x - y)
    bend = instance(f, x) + instance(f, y) - instance(f, (x + y) / 2) * 2
    return x, y, region, bend * 4 / size(norm, x - y) ** 2


@lru_cache(maxsize=16)
def _pairs(width: int) -> tuple[Any, Any]:
    """Pairs of points, near the origin and far from it."""
    ends = [(0, 1), (0, -1), (1, -1), (-1, 1), (1, 2), (-1, -2), (3, 0), (-3, 0), (1 / 8, -1 / 8), (1 / 4, 1 / 2)]
    ends += [(-1 / 4, -1 / 2), (4, 8), (-4, -8), (1e5, 0), (-1e5, 0), (1e5, 2e5), (-1e5, -2e5)]
    axes = np.eye(width)
    ways = [*axes, *(axes[0] + sign * axis for axis in axes[1:] for sign in (1, -1))]
    firsts, seconds = (np.array([pair[side] * way for way in ways for pair in ends]) for side in (0, 1))
    return firsts, seconds


@lru_cache(maxsize=256)
def _over_fixed_range(binder: Term, low: int, high: int) -> Term:
    """The same value, for random limits that lie within these."""
    body, i, first, last = binder.args
    inside = all_of(first <= i, i <= last)
    if binder.op == "forall":
        return binder.with_args(Term("implies", inside, body), i, lift(low), lift(high))
    neutral = {"sum": ORIGIN if body.sort == VECTOR else ZERO, "prod": ONE, "max_over": instance(binder, first)}
    return binder.with_args(Term("cases", inside, body, neutral[binder.op]), i, lift(low), lift(high))
