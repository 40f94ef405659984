"""Many models at once, in floats: the values of terms whose functions, sets, norms and matrices have closed forms.

A value is a list of arrays, one for each coordinate. The last axis runs over the models, and each quantifier adds an
axis of sample points in front. NaN means undefined. All this is an estimate, and decides no verdict.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, reduce
from itertools import combinations, product
from typing import Any

import numpy as np

from ...kernel.calculus import directional
from ...kernel.functions import inner
from ...kernel.geometry import SPACE
from ...kernel.limits import Rejected
from ...kernel.terms import BOUND, NUMBER, ONE, RELATIONS, VECTOR, Term, all_of, instance, lift
from ..evaluation import NoEstimate

Value = list[Any]
Name = tuple[Term, tuple[int, ...]]  # a variable, or a sequence with the indices of one element

TIE = 1e-9
_LONGEST_RANGE, _MOST_NUMBERS, _MOST_KEPT = 40, 1_000_000, 30_000
_NEAR, _STEP = 1e-4, 1 / 64
_SIZES = (1, 2, 1 / 2, 3, 1 / 4, 3 / 2, 4, 1 / 8, 3 / 4, 8, 1 / 32, 100)
_MORE_SIZES = (
    10,
    5,
    6,
    12,
    5 / 2,
    7 / 2,
    5 / 4,
    7 / 4,
    9 / 4,
    3 / 8,
    5 / 8,
    7 / 8,
    9 / 8,
    1 / 16,
    3 / 16,
    9 / 2,
    9,
    17,
)
_SAMPLES = np.array([0, *(sign * size for size in (*_SIZES, *_MORE_SIZES) for sign in (1, -1))])
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sqrt": lambda x: np.sqrt(np.where(abs(x) < 1e-14, 0, x)),
    "exp": lambda x: np.exp(np.minimum(x, 500)),
    "log": lambda x: np.log(np.where(x > 1e-300, x, np.nan)),
    "abs": np.abs,
    "max": lambda *xs: reduce(np.maximum, xs),
    "min": lambda *xs: reduce(np.minimum, xs),
    "floor": lambda x: np.floor(x + TIE),
    "ceil": lambda x: np.ceil(x - TIE),
    "^": lambda x, y: np.where((x == 0) & (y < 0), np.nan, np.power(x, y)) + 0 * (x + y),
}


class Batch:
    """`look_up` gives the values of a name in each model. A quantifier is tested at `samples` points."""

    def __init__(self, look_up: Callable[[Name], Value], size: int, dimension: int, samples: int) -> None:
        self.look_up, self.size, self.dimension, self.samples = look_up, size, dimension, samples
        self.doubtful = np.zeros(size, bool)  # the models in which a supremum was not pinned down
        self._bound: dict[Term, Value] = {}
        self._axes: tuple[int, ...] = ()
        self._known: dict[Term, Value] = {}

    def number(self, term: Term) -> Any:
        return self.value(term)[0]

    def value(self, term: Term) -> Value:
        """A statement's value is its margin, which is at least 0 where it holds."""
        if (found := self._known.get(term)) is None:
            found = self._value(term)
            if np.size(found[0]) <= _MOST_KEPT:
                self._known[term] = found
        return found

    def margins(self, statement: Term) -> Any:
        """One for each model."""
        return np.broadcast_to(self.number(statement), (self.size,))

    def instances(self, binder: Term) -> list[Term]:
        first, last = map(self.integer, binder.operands)
        if last - first > _LONGEST_RANGE:
            raise NoEstimate
        return [_instance(binder, k) for k in range(first, last + 1)]

    def name(self, term: Term) -> Name:
        return term.with_args(), tuple(map(self.integer, term.args))

    def integer(self, term: Term) -> int:
        """An index or a limit, which all the models must share."""
        values = np.ravel(self.number(term))
        if not (np.isfinite(values[0]) and (abs(values - round(values[0])) < TIE).all()):
            raise NoEstimate
        return round(float(values[0]))

    def _value(self, term: Term) -> Value:
        op, args = term.op, term.args
        if op in BOUND:
            return self._bound.get(term) or self.look_up(self.name(term))
        if op in _FUNCTIONS:
            if op == "^" and args[1].op == "num" and args[1].value == 2:
                return [self.number(args[0]) ** 2]
            return [_FUNCTIONS[op](*map(self.number, args))]
        if op in RELATIONS:
            return [self._compare(op, *map(self.value, args))]
        match op:
            case "num" | "pi" | "dimension":
                return [np.float64({"num": float(term.value), "pi": np.pi, "dimension": self.dimension}[op])]
            case "origin" | "unit":
                place = self.number(args[0]) if args else 0
                lacking = np.where((place >= 1) & (place <= self.dimension), 0.0, np.nan) if args else np.float64(0)
                return [lacking + (place == i + 1) for i in range(self.dimension)]
            case "+" | "sum":
                parts = [self.value(part) for part in (args if op == "+" else self.instances(term))]
                return [sum((part[i] for part in parts), np.float64(0)) for i in range(self._width(term))]
            case "-":
                return [-x for x in self.value(args[0])]
            case "*" | "prod":
                parts = [self.value(part) for part in (args if op == "*" else self.instances(term) or [ONE])]
                return reduce(lambda left, right: [a * b for a in left for b in right], parts)
            case "/":
                divisor = self.number(args[1])
                return [x / np.where(abs(divisor) < 1e-14, np.nan, divisor) for x in self.value(args[0])]
            case "dot":
                return [sum(a * b for a, b in zip(*map(self.value, args), strict=True))]
            case "norm":
                return [reduce(np.hypot, self.value(args[0]), 0.0)]
            case "max_over":
                return [reduce(np.maximum, list(map(self.number, self.instances(term))) or [np.float64("nan")])]
            case "indicator":
                return [np.heaviside(self.number(args[0]), 1)]
            case "cases":
                test = self.number(args[0])
                pairs = zip(*map(self.value, args[1:]), strict=True)
                return [np.where(test >= 0, a, b) + 0 * test for a, b in pairs]
            case "grad":
                exists = np.where(self._is_smooth_at(*args), 0.0, np.nan)
                return [self.number(slope) + exists for slope in gradient_terms(*args, self.dimension)[0]]
            case "sup":
                return [self.greatest(term)[0]]
        return [self._margin(term)] if (found := self._by_meaning(term)) is None else found

    def _by_meaning(self, term: Term) -> Value | None:
        if term.op in ("implies", "subgradient") or (meaning := meaning_of(term)) is None:
            return None
        return self.value(meaning)

    def _margin(self, statement: Term) -> Any:
        match statement.op, statement.args:
            case (("and" | "forall" | "or") as op, args):
                parts = map(self.number, self.instances(statement) if statement.is_binder else args)
                return reduce(np.maximum, parts, -1.0) if op == "or" else reduce(np.minimum, parts, np.float64(1))
            case "not", (part,):
                return -self.number(part)
            case (("if" | "implies") as op, (condition, consequence)):
                test = self.number(condition)
                return np.where(test >= 0, self.number(consequence), 1 + 0 * test if op == "implies" else 1)
            case "all", _:
                return self.worst_instance(statement)[0]
            case "differentiable_at", (function, point):
                return np.where(self._is_smooth_at(function, point), 1.0, -1.0)
            case "subgradient", (slope, function, point, region):
                return np.minimum(self.number(meaning_of(statement)), self._nearby(slope, function, point, region))
        raise NoEstimate

    def _is_smooth_at(self, function: Term, point: Term) -> Any:
        """The chain rule applies, or else the function shows no kink: the term with the kink may have the factor 0."""
        applies = self.number(gradient_terms(function, point, self.dimension)[1]) >= 0
        if np.all(applies):
            return applies
        centre = self.value(point)
        v = self._at_offsets(function, centre, _stencil(len(centre))[: 2 * len(centre) + 1] * _NEAR, SPACE)[0]
        return applies | (abs(v[1::2] + v[2::2] - 2 * v[0]).max(axis=0) < _NEAR / 20)

    @staticmethod
    def _compare(op: str, left: Value, right: Value) -> Any:
        if op in ("==", "!="):
            gap = sum(abs(a - b) / (abs(a) + abs(b) + 0.01) for a, b in zip(left, right, strict=True))
            return TIE - gap if op == "==" else gap - TIE
        (low,), (high,) = (left, right) if op[0] == "<" else (right, left)
        return (high - low) / (abs(low) + abs(high) + 0.01) + (TIE if len(op) == 2 else -TIE)

    def _width(self, term: Term) -> int:
        return self.dimension if term.sort == VECTOR else 1

    @contextmanager
    def _binding(self, values: dict[Term, Value], count: int) -> Iterator[tuple[int, ...]]:
        """Let variables run along a new axis. It gives the shape of a value that depends on all the axes."""
        saved, shape = (self._bound, self._axes, self._known), (count, *self._axes, self.size)
        if np.prod(shape) > _MOST_NUMBERS:
            raise NoEstimate
        self._bound, self._axes, self._known = self._bound | values, shape[:-1], {}
        try:
            yield shape
        finally:
            self._bound, self._axes, self._known = saved

    def _along_a_new_axis(self, column: Any) -> Any:
        return column.reshape(-1, *[1] * (len(self._axes) + 1))

    def worst_instance(self, statement: Term) -> tuple[Any, Any, Any]:
        """Of an `all` and those directly inside it: the least margin, each margin, and the rows of samples."""
        variables = []
        while statement.op == "all" and statement.args[1] not in variables:
            statement, x = statement.args
            variables.append(x)
        kinds = tuple(
            "weight" if x.name.startswith("theta") else x.op for x in variables for _ in range(self._width(x))
        )
        rows = self._rows(kinds)
        columns = map(self._along_a_new_axis, rows.T)
        values = {x: [next(columns) for _ in range(self._width(x))] for x in variables}
        with self._binding(values, len(rows)) as shape:
            margins = np.broadcast_to(self.number(statement), shape)
        return margins.min(axis=0), margins, rows

    def _rows(self, kinds: tuple[str, ...]) -> Any:
        return sample_rows(kinds, self.samples if not self._axes else min(self.samples, 30))

    def _at_offsets(self, binder: Term, centre: Value, offsets: Any, region: Term) -> tuple[Any, Value]:
        """The body of an `fn` or a `sup` at the points of a set that are nearest to centre + offset."""
        body, x = binder.args[:2]
        points = [middle + self._along_a_new_axis(column) for middle, column in zip(centre, offsets.T, strict=True)]
        if region != SPACE:
            with self._binding({_ANYWHERE: points}, len(offsets)):
                points = self.value(Term("proj", region, _ANYWHERE))
        with self._binding({x: points}, len(offsets)) as shape:
            return np.broadcast_to(self.number(body), shape), [np.broadcast_to(each, shape) for each in points]

    def _nearby(self, slope: Term, function: Term, point: Term, region: Term) -> Any:
        """The subgradient inequality close to its point, where samples would miss a small fault."""
        centre = self.value(point)
        values, points = self._at_offsets(function, centre, _stencil(len(centre))[1:] * _NEAR * 10, region)
        tangent = sum(g * (y - p) for g, y, p in zip(self.value(slope), points, centre, strict=True))
        here = self.number(_at(function, point))
        return np.where((values - here - tangent).min(axis=0) < -1e-12 * (1 + abs(here)), -1e-3, 1.0)

    def greatest(self, binder: Term, start: Value | None = None) -> tuple[Any, Value]:
        """A `sup`, and a point that attains it: the `start` if that does. It is NaN if it seems infinite."""
        x, region = binder.args[1:]
        width, whole = self._width(x), x.op == "int"
        origin = [np.float64(0)] * width
        best, point = _best(*self._at_offsets(binder, origin, _grid(width, whole), region))
        rivals = [] if start is None else [(start, 1e-12)]
        for centre, allowance in rivals if whole else [(self._newton(binder, point), -1e-12), *rivals]:
            value, other = _best(*self._at_offsets(binder, centre, np.zeros((1, width)), region))
            better = value + allowance * (1 + abs(best)) > best
            best, point = (
                np.where(better, value, best),
                [np.where(better, a, b) for a, b in zip(other, point, strict=True)],
            )
        slack, ways = 1e-11 * (1 + abs(best)), _stencil(width)[1:]
        before = self.doubtful.copy()  # an inner supremum need not be pinned down so far out
        near, far, farther = (
            self._at_offsets(binder, point, ways * reach, region)[0].max(axis=0)
            for reach in (1 if whole else _NEAR, 1e3, 1e5)
        )
        infinite = (farther > best + 100) & (farther > far + 100)
        doubtful = ~infinite & ((near > best + slack) | (far > best + 1e-6))
        self.doubtful = before | doubtful.reshape(-1, self.size).any(axis=0)
        return np.where(infinite, np.nan, best), point

    def _newton(self, binder: Term, point: Value) -> Value:
        """One step of Newton's method by differences, which is exact for a quadratic. For one or two coordinates."""
        if len(point) > 2:
            return point
        v = self._at_offsets(binder, point, _stencil(len(point)) * _STEP, SPACE)[0]
        slopes = [(v[2 * i + 1] - v[2 * i + 2]) / 2 for i in range(len(point))]
        bends = [v[2 * i + 1] + v[2 * i + 2] - 2 * v[0] for i in range(len(point))]
        steps = [slopes[0] / bends[0]]
        if len(point) == 2:
            mixed = (v[5] + v[8] - v[6] - v[7]) / 4
            steps = [
                (bends[1 - i] * slopes[i] - mixed * slopes[1 - i]) / (bends[0] * bends[1] - mixed**2) for i in (0, 1)
            ]
        return [p - _STEP * np.where(abs(step) < 1e9, step, 0) for p, step in zip(point, steps, strict=True)]


_ANYWHERE = Term("vector", name="anywhere'")


def _best(values: Any, points: Value) -> tuple[Any, Value]:
    """The first point along the leading axis that is within rounding of the greatest value."""
    top = values.max(axis=0)
    place = (values >= top - 1e-12 * (1 + abs(top))).argmax(axis=0)[None]
    return top, [np.take_along_axis(each, place, 0)[0] for each in points]


@lru_cache(maxsize=4096)
def meaning_of(term: Term) -> Any:
    return term.meaning


@lru_cache(maxsize=4096)
def _instance(binder: Term, k: int) -> Term:
    return instance(binder, lift(k))


_at = lru_cache(maxsize=1024)(instance)


def basis(like: Term, dimension: int) -> list[Term]:
    """The directions in which a point of this sort can move."""
    return [ONE] if like.sort == NUMBER else [Term("unit", lift(i + 1)) for i in range(dimension)]


def coordinates(term: Term, dimension: int) -> list[Term]:
    return [term] if term.sort == NUMBER else [inner(term, unit) for unit in basis(term, dimension)]


@lru_cache(maxsize=2048)
def gradient_terms(function: Term, point: Term, dimension: int) -> tuple[list[Term], Term]:
    """The partial derivatives by the chain rule, and the condition for it to apply."""
    try:
        slopes = [directional(function, point, direction) for direction in basis(point, dimension)]
    except Rejected:
        raise NoEstimate from None
    return [slope for slope, _ in slopes], all_of(*slopes[0][1])


@lru_cache(maxsize=256)
def sample_rows(kinds: Sequence[str], count: int) -> Any:
    """Values for some variables, the plainest first. A weight is the θ of a convex combination."""
    chance = np.random.default_rng(0)
    choices = {
        "weight": np.array([1 / 2, 1 / 4, 3 / 4, 1 / 16]),
        "int": _SAMPLES[(_SAMPLES % 1 == 0) & (abs(_SAMPLES) < 10)],
    }
    pools = [choices.get(kind, _SAMPLES if count > 1000 else _SAMPLES[: 2 * len(_SIZES) + 1]) for kind in kinds]
    if np.prod([float(len(pool)) for pool in pools]) <= count:
        places = np.array(list(product(*(range(len(pool)) for pool in pools))))
    else:
        reach = chance.choice((3, 7, 13, 25, len(_SAMPLES), len(_SAMPLES)), size=(count, 1))
        places = np.unique(chance.integers(0, np.minimum(reach, list(map(len, pools)))), axis=0)
    places = places[np.argsort(places.sum(axis=1), kind="stable")]
    return np.stack([pool[column] for pool, column in zip(pools, places.T, strict=True)], axis=1).astype(float)


@lru_cache(maxsize=16)
def _grid(width: int, whole: bool) -> Any:
    """Where to look for a maximum, the plainest points first."""
    if width > 2:
        return sample_rows(("real",) * width, 100)
    sizes = (1, 2, 3, 4, 5, 6, 8) if whole else (1, 2, 1 / 2, 3, 4, 3 / 2, 1 / 4, 8) if width == 1 else (1, 2, 1 / 2, 8)
    line = [0.0, *(sign * size for size in sizes for sign in (1.0, -1.0))]
    return np.array(sorted(product(line, repeat=width), key=lambda point: sum(map(line.index, point))))


@lru_cache(maxsize=16)
def _stencil(width: int) -> Any:
    """The origin, each axis in both directions, and then the diagonals between the first few."""
    axes = np.eye(width)
    diagonals = [s * a + t * b for a, b in combinations(axes[:4], 2) for s in (1, -1) for t in (1, -1)]
    return np.array([np.zeros(width), *(sign * axis for axis in axes for sign in (1, -1)), *diagonals])
