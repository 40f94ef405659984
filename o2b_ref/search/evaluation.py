"""The search's evaluator: approximate values of terms at a point. It guides the search, and decides no verdict."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from numpy.polynomial.legendre import leggauss

from ..kernel.formulas import SIGNS_OF
from ..kernel.terms import BOUND, NUMBER, RELATIONS, VECTOR, Term, Values
from ..language.operators import NOTATIONS
from .arithmetic import LONG_FLOATS, MP, Arithmetic

# One number of a point: a variable or a sequence (as a variable), the indices in the sequence, and the coordinate.
Cell = tuple[Term, tuple[int, ...], int]
_Compiled = Callable[["ApproximatePoint"], Any]

_NEED_A_FORM = ("function", "field", "set", "any_norm", "matrix")
_OVER_ALL_VALUES = ("all", "sup", "inf", "fn", "symmetric", "psd")
_LONGEST_RANGE = 3000
_QUADRATURE_NOISE = 1e-7
_ENDS = 24
_GAUSS = [((x + 1) / 2, w / 2) for x, w in zip(*(part.tolist() for part in leggauss(6)), strict=True)]


class NoEstimate(Exception):
    """The term is undefined at the point, is too large, or needs a value that the point lacks."""


class OutsideDomain(NoEstimate):
    """The term is undefined at the point."""


class Residual(NamedTuple):
    """One comparison at a point. `gap` is left minus right; it is None if undefined, and NaN if out of range."""

    holds: bool
    gap: float | None
    size: float
    cells: list[Cell]


@lru_cache(maxsize=4096)
def is_pointwise(term: Term) -> bool:
    """Do finitely many numbers decide its value? Not with a function, a set, a norm, a matrix or an `all`."""
    return not any(part.op in _NEED_A_FORM or part.op in _OVER_ALL_VALUES for part in term.walk())


class ApproximatePoint:
    """A point with vectors of `dimension` coordinates. A cell gets its value from `invent` when it is first read.

    In `LONG_FLOATS` it remembers the values of subterms, so it must be made by `precise_point`.
    """

    def __init__(self, arithmetic: Arithmetic, invent: Callable[[Cell], Any], dimension: int = 1) -> None:
        self.arithmetic, self.invent, self.dimension = arithmetic, invent, dimension
        self.values: dict[Cell, Any] = {}
        self.tolerance = 0.0  # a further difference, relative to 1 plus the sides' size, that counts as a tie
        self._known: dict[Term, Any] = {}
        self._indices: dict[Term, Any] = {}
        self._width = 1  # the product of the lengths of the ranges that we are inside
        self._read: list[Cell] = []
        self._tolerance = arithmetic.noise  # of the comparison at hand

    def value(self, term: Term) -> Any:
        """The value of a number. Raises `NoEstimate` if there is none."""
        self._read = []
        try:
            return self._function(term)(self)
        except (ValueError, ZeroDivisionError):
            raise OutsideDomain from None
        except OverflowError:
            raise NoEstimate from None

    def gap(self, relation: Term) -> Any:
        """The left side of a relation between numbers minus the right, or 0 if that is within rounding."""
        left, right = map(self.value, relation.args)
        return left - right if abs(left - right) > self.arithmetic.noise * abs(left) else self.arithmetic.number(0)

    def holds(self, fact: Term) -> bool:
        """The truth of a formula without quantifiers or equations between vectors."""
        match fact.op:
            case op if op in RELATIONS:
                return _sign(self.gap(fact)) in SIGNS_OF[op]
            case "and" | "or":
                return (all if fact.op == "and" else any)(map(self.holds, fact.args))
            case "not":
                return not self.holds(fact.args[0])
            case "if" | "implies":
                return not self.holds(fact.args[0]) or self.holds(fact.args[1])
        raise NoEstimate

    def residuals(self, statement: Term) -> list[Residual]:
        """The comparisons that a statement of a claim comes to at this point, with the cells that each one reads."""
        if statement.op == "and":
            return [residual for part in statement.args for residual in self.residuals(part)]
        if statement.op == "if":
            condition = self.residuals(statement.args[0])
            if all(residual.holds for residual in condition):
                cells = [cell for residual in condition for cell in residual.cells]
                return [r._replace(cells=r.cells + cells) for r in self.residuals(statement.args[1])]
            return []
        self._read = read = list[Cell]()
        try:
            if statement.op in RELATIONS:
                return self._compare(statement, read)
            if statement.op != "forall":
                return [self._connective(statement)]
            parts = self._over(statement, lambda point: point.residuals(statement.args[0]))
            return [r._replace(cells=r.cells + read) for part in parts for r in part]
        except (ValueError, ZeroDivisionError):
            return [Residual(False, None, 1.0, read)]
        except OverflowError:
            return [Residual(False, math.nan, 1.0, read)]

    def _connective(self, statement: Term) -> Residual:
        """A statement that is no conjunction, as the one comparison that is nearest to deciding it."""
        read = self._read
        match statement.op, statement.args:
            case "not", (part,):
                parts = [_denied(_joined(self.residuals(part), every=True))]
            case "or", args:
                parts = [_joined(self.residuals(part), every=True) for part in args]
            case "exists", (body, *_):
                parts = self._over(statement, lambda point: _joined(point.residuals(body), every=True))
            case "implies", (condition, consequence):
                parts = [_denied(_joined(self.residuals(condition), every=True))]
                parts += [] if parts[0].holds else [_joined(self.residuals(consequence), every=True)]
            case "in", _ if (meaning := statement.meaning) is not None:
                parts = [_joined(self.residuals(meaning), every=True)]
            case _:
                raise OverflowError
        whole = _joined(parts, every=False)
        return whole._replace(cells=whole.cells + read)

    def _test(self, statement: Term) -> bool:
        """The truth of a statement inside a term."""
        read, tolerance = self._read, self._tolerance
        try:
            found = _joined(self.residuals(statement), every=True)
        finally:
            self._read, self._tolerance = read, tolerance
        read += found.cells
        if found.gap is None or math.isnan(found.gap):
            raise ValueError if found.gap is None else OverflowError
        return found.holds

    def _coordinate(self, index: Term) -> int:
        if not 1 <= (place := self._integer(index)) <= self.dimension:
            raise ValueError
        return place - 1

    def _compare(self, relation: Term, read: list[Cell]) -> list[Residual]:
        residuals = []
        for coordinate in range(self.dimension if relation.args[0].sort == VECTOR else 1):
            self._tolerance = self.arithmetic.noise
            left, right = (self._function(side, coordinate)(self) for side in relation.args)
            gap, size = left - right, abs(left) + abs(right)
            if not math.isfinite(size):
                raise OverflowError
            sign = 0 if abs(gap) <= self._tolerance * size + self.tolerance * (1 + size) else _sign(gap)
            residuals.append(Residual(sign in SIGNS_OF[relation.op], gap, size, read))
        return [max(residuals, key=lambda residual: residual.holds)] if relation.op == "!=" else residuals

    def _over(self, binder: Term, function: _Compiled) -> list[Any]:
        index, (first, last) = binder.args[1], map(self._integer, binder.operands)
        outer, width, results = self._indices, self._width, []
        if width * (last - first) > _LONGEST_RANGE:
            raise OverflowError
        try:
            self._width = width * max(1, last - first)
            for k in range(first, last + 1):
                self._indices = {**outer, index: self.arithmetic.number(k)}
                results.append(function(self))
        finally:
            self._indices, self._width = outer, width
        return results

    def _sum(self, total: Term, coordinate: int) -> Any:
        """The ends of a long sum are added up. Its middle is an integral, with Euler and Maclaurin's correction."""
        function, index = self._function(total.args[0], coordinate), total.args[1]
        first, last = map(self._integer, total.operands)
        if last - first > self.arithmetic.longest_sum:
            raise OverflowError
        if last - first <= 4 * _ENDS or self._width > 1 or not _is_smooth(total.args[0]):
            return self.arithmetic.fsum(self._over(total, function))
        outer, self._tolerance = self._indices, _QUADRATURE_NOISE

        def at(k: float) -> float:
            self._indices = {**outer, index: k}
            return float(function(self))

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
        value = float(self._function(term)(self))
        if not math.isfinite(value):
            raise OverflowError
        if abs(value - round(value)) > 1e-9:
            raise ValueError
        return round(value)

    def _cell(self, cell: Cell) -> Any:
        self._read.append(cell)
        if cell not in self.values:
            self.values[cell] = self.invent(cell)
        return self.values[cell]

    def _function(self, term: Term, coordinate: int = 0) -> _Compiled:
        return _compiled(term, coordinate, self.arithmetic, self.dimension)


def _joined(parts: list[Residual], *, every: bool) -> Residual:
    """A conjunction or a disjunction, with the gap of the part that decides it, and the cells of all."""
    cells = [cell for part in parts for cell in part.cells]
    if lacking := [part for part in parts if part.gap is None or math.isnan(part.gap)]:
        return lacking[0]._replace(cells=cells)
    deciding = (min if every else max)(parts, key=_lead, default=Residual(every, 1.0, 1.0, []))
    return deciding._replace(cells=cells)


def _lead(residual: Residual) -> tuple[bool, float]:
    return residual.holds, abs(residual.gap or 0) * (1 if residual.holds else -1)


def _denied(residual: Residual) -> Residual:
    return residual if residual.gap is None or math.isnan(residual.gap) else residual._replace(holds=not residual.holds)


def precise_point(values: Mapping[Term, Any]) -> ApproximatePoint:
    """A point at 200 bits, which has values for these variables and for nothing else."""

    def look_up(cell: Cell) -> Any:
        if cell[1] or cell[0].sort == VECTOR or cell[0] not in values:
            raise NoEstimate
        return values[cell[0]]

    return ApproximatePoint(LONG_FLOATS, look_up)


@lru_cache(maxsize=20_000)
def _compiled(term: Term, coordinate: int, arithmetic: Arithmetic, dimension: int) -> _Compiled:
    """A number, or one coordinate of a vector, as a function of the point."""
    function = _compile(term, coordinate, arithmetic, dimension)
    is_costly = arithmetic is LONG_FLOATS and term.op != "num" and not term.name and term.sort != VECTOR
    return _remembered(term, function) if is_costly else function


def _compile(term: Term, coordinate: int, arithmetic: Arithmetic, dimension: int) -> _Compiled:
    def part(arg: Term, coordinate: int) -> _Compiled:
        return _compiled(arg, coordinate if arg.sort == VECTOR else 0, arithmetic, dimension)

    if term.op == "num":
        value = arithmetic.number(term.value)
        return lambda _: value
    if term.is_variable and term.op in BOUND:
        cell, is_integer = (term, (), coordinate), term.op == "int"
        return lambda point: point._indices[term] if is_integer and term in point._indices else point._cell(cell)
    if term.is_element and term.op in BOUND:
        sequence, indices = term.with_args(), term.args
        if len(indices) == 1:
            return lambda point: point._cell((sequence, (point._integer(indices[0]),), coordinate))
        return lambda point: point._cell((sequence, tuple(map(point._integer, indices)), coordinate))
    if term.op == "sum":
        return lambda point: point._sum(term, coordinate)
    if term.op == "norm":
        coordinates = [part(term.args[0], each) for each in range(dimension)]
        return lambda point: arithmetic.sqrt(sum([(x := u(point)) * x for u in coordinates]))
    if term.op == "dot":
        pairs = [[part(arg, each) for arg in term.args] for each in range(dimension)]
        return lambda point: sum([u(point) * v(point) for u, v in pairs])
    if (estimate := NOTATIONS[term.op].estimate) is None:
        return _compile_other(term, coordinate, arithmetic, dimension)
    args = [part(arg, coordinate) for arg in term.args]
    return lambda point: estimate(arithmetic, *[arg(point) for arg in args])


def _compile_other(term: Term, coordinate: int, arithmetic: Arithmetic, dimension: int) -> _Compiled:
    """Choices, folds and coordinates. What needs a closed form or a proof counts as out of range."""

    def part(arg: Term, coordinate: int = coordinate) -> _Compiled:
        return _compiled(arg, coordinate, arithmetic, dimension)

    match term.op, term.args:
        case "indicator", (test,):
            return lambda point: arithmetic.number(int(point._test(test)))
        case "cases", (test, first, second):
            branches = part(second), part(first)
            return lambda point: branches[point._test(test)](point)
        case "prod", (body, *_):
            return lambda point: arithmetic.number(1) * arithmetic.prod(point._over(term, part(body)))
        case (("max_over" | "min_over"), (body, *_)):
            return lambda point: (max if term.op == "max_over" else min)(point._over(term, part(body)))
        case "dimension", _ if arithmetic is not LONG_FLOATS or dimension > 1:
            return lambda _: arithmetic.number(dimension)
        case "origin", _:
            return lambda _: arithmetic.number(0)
        case "unit", (index,):
            return lambda point: arithmetic.number(int(point._coordinate(index) == coordinate))
        case "coord", (vector, index):
            coordinates = [part(vector, each) for each in range(dimension)]
            return lambda point: coordinates[point._coordinate(index)](point)
    if is_pointwise(term) and term.sort in (NUMBER, VECTOR) and (meaning := term.meaning) is not None:
        return part(meaning)
    return _out_of_range


def _out_of_range(_: ApproximatePoint) -> Any:
    raise OverflowError


def _remembered(term: Term, function: _Compiled) -> _Compiled:
    """Computes a value once at a point, and a constant once in all. A complex value of mpmath's is an error."""
    constants: dict[Term, Any] = {}
    is_constant = not term.free and not any(part.name for part in term.walk())

    def remembered(point: ApproximatePoint) -> Any:
        known = constants if is_constant else {} if point._indices else point._known
        if (result := known.get(term)) is None:
            result = function(point)
            if not isinstance(result, MP.mpf) or not MP.isfinite(result):
                raise ValueError
            known[term] = result
        return result

    return remembered


def _sign(x: Any) -> int:
    return int(x > 0) - int(x < 0)


@lru_cache(maxsize=256)
def _is_smooth(term: Term) -> bool:
    """Is it free of sequences, binders and rounding, so that a sum of it is close to an integral?"""
    rounds = any(part.args and part.operator.values is Values.INTEGER for part in term.walk())
    return not rounds and not any(
        part.is_element or part.is_binder or part.op in ("cases", "coord") for part in term.walk()
    )
