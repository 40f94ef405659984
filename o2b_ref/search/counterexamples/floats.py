"""Fast, approximate evaluation, which guides the search for points and decides nothing."""

import math
import operator
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from numpy.polynomial.legendre import leggauss

from ...kernel.terms import RELATIONS, VECTOR, Term, Values
from ..arithmetic import FLOAT_NOISE, FLOATS, estimator

# One number of a point: a variable or a sequence (as a variable), the index in the sequence, and the coordinate.
Cell = tuple[Term, int | None, int]
_Function = Callable[[], Any]

_LONGEST_RANGE = 3000
_QUADRATURE_NOISE = 1e-7
_ENDS = 24
_GAUSS = [((x + 1) / 2, w / 2) for x, w in zip(*(part.tolist() for part in leggauss(6)), strict=True)]


@lru_cache(maxsize=256)
def _is_smooth(term: Term) -> bool:
    jumps = (part.is_element or (part.args and part.operator.values is Values.INTEGER) for part in term.walk())
    return not any(jumps) and not any(part.is_binder for part in term.walk())


class Reading(NamedTuple):
    """One comparison at the point. `gap` is left minus right; it is None if undefined, and NaN if out of range."""

    holds: bool
    gap: float | None
    size: float
    cells: list[Cell]


class FloatPoint:
    """A point whose cells come into being, with a value from `invent`, when they are first read."""

    def __init__(self, dimension: int, invent: Callable[[Cell], float]) -> None:
        self.dimension, self.invent = dimension, invent
        self.values: dict[Cell, float] = {}
        self._indices: dict[Term, float] = {}
        self._width = 1  # the product of the lengths of the ranges that we are inside
        self._read: list[Cell] = []
        self._tolerance = FLOAT_NOISE  # of the comparison at hand
        self._compiled: dict[tuple[Term, int], _Function] = {}

    def readings(self, statement: Term) -> list[Reading]:
        """The comparisons that a statement comes to at this point."""
        if statement.op == "and":
            return [reading for part in statement.args for reading in self.readings(part)]
        if statement.op == "if":
            condition = self.readings(statement.args[0])
            if all(reading.holds for reading in condition):
                cells = [cell for reading in condition for cell in reading.cells]
                return [r._replace(cells=r.cells + cells) for r in self.readings(statement.args[1])]
            return []
        self._read = read = list[Cell]()
        try:
            if statement.op in RELATIONS:
                return self._compare(statement, read)
            parts = self._over(statement, lambda: self.readings(statement.args[0]))
            return [r._replace(cells=r.cells + read) for part in parts for r in part]
        except (ValueError, ZeroDivisionError):
            return [Reading(False, None, 1.0, read)]
        except OverflowError:
            return [Reading(False, math.nan, 1.0, read)]

    def _compare(self, relation: Term, read: list[Cell]) -> list[Reading]:
        readings = []
        for coordinate in range(self.dimension if relation.args[0].sort == VECTOR else 1):
            self._tolerance = FLOAT_NOISE
            left, right = (self._function(side, coordinate)() for side in relation.args)
            gap, size = left - right, abs(left) + abs(right)
            if not math.isfinite(size):
                raise OverflowError
            sign = 0 if abs(gap) <= self._tolerance * size else 1 if gap > 0 else -1
            holds = sign != 0 if relation.op == "!=" else "<=>"[sign + 1] in relation.op
            readings.append(Reading(holds, gap, size, read))
        return [max(readings, key=lambda reading: reading.holds)] if relation.op == "!=" else readings

    def _over(self, binder: Term, function: _Function) -> list[Any]:
        index, (first, last) = binder.args[1], (self._integer(limit) for limit in binder.args[2:])
        outer, width, results = self._indices, self._width, []
        if width * (last - first) > _LONGEST_RANGE:
            raise OverflowError
        try:
            self._width = width * max(1, last - first)
            for k in range(first, last + 1):
                self._indices = {**outer, index: float(k)}
                results.append(function())
        finally:
            self._indices, self._width = outer, width
        return results

    def _sum(self, total: Term, function: _Function) -> float:
        """The ends of a long sum are added up. Its middle is an integral, with Euler and Maclaurin's correction."""
        index, (first, last) = total.args[1], (self._integer(limit) for limit in total.args[2:])
        if last - first <= 4 * _ENDS or self._width > 1 or not _is_smooth(total.args[0]):
            return math.fsum(self._over(total, function))
        outer, self._tolerance = self._indices, _QUADRATURE_NOISE

        def at(k: float) -> float:
            self._indices = {**outer, index: k}
            return float(function())

        parts, half = [], (last - first + 1) / 2
        try:
            for end, inward in ((first, 1), (last, -1)):
                parts += [at(end + inward * i) for i in range(_ENDS)]
                parts.append((at(end + inward * _ENDS) - parts[-1]) / 24)
                start = float(_ENDS)
                while start < half:  # Gauss's rule, on stretches that grow away from the end
                    width = min(1.5 * start, half - start)
                    parts += [w * width * at(end + inward * (start - 0.5 + x * width)) for x, w in _GAUSS]
                    start += width
        finally:
            self._indices = outer
        return math.fsum(parts)

    def _integer(self, term: Term) -> int:
        value = self._function(term, 0)()
        if not math.isfinite(value):
            raise OverflowError
        if abs(value - round(value)) > 1e-9:
            raise ValueError
        return round(float(value))

    def _cell(self, cell: Cell) -> float:
        self._read.append(cell)
        if cell not in self.values:
            self.values[cell] = self.invent(cell)
        return self.values[cell]

    def _function(self, term: Term, coordinate: int) -> _Function:
        key = (term, coordinate if term.sort == VECTOR else 0)
        if key not in self._compiled:
            self._compiled[key] = self._compile(*key)
        return self._compiled[key]

    def _compile(self, term: Term, coordinate: int) -> _Function:
        if term.op == "num":
            value = float(term.value)
            return lambda: value
        if term.is_variable:
            cell = (term, None, coordinate)
            return lambda: self._indices[term] if term.op == "int" and term in self._indices else self._cell(cell)
        if term.is_element:
            sequence = term.with_args()
            return lambda: self._cell((sequence, self._integer(term.args[0]), coordinate))
        if term.op == "sum":
            return lambda: self._sum(term, self._function(term.args[0], coordinate))
        if term.op in ("dot", "norm"):
            pairs = [[self._function(term.args[i], c) for i in (0, -1)] for c in range(self.dimension)]
            finish = math.sqrt if term.op == "norm" else float
            return lambda: finish(reduce(operator.add, [u() * v() for u, v in pairs]))
        function, args = estimator(term.op, FLOATS), [self._function(arg, coordinate) for arg in term.args]
        return lambda: function(*[arg() for arg in args])
