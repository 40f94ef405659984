"""Computable real numbers, whose comparisons are certain or raise an error.

A number is a ``Fraction`` for as long as it can be. A root, logarithm or exponential makes it a ``Computable``,
which remembers how it was formed and so can be enclosed in an interval at any precision.
"""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Iterable, Iterator
from decimal import Context, Decimal
from fractions import Fraction
from typing import TypeAlias

from ...errors import InputError, LimitError, UndecidedError
from . import intervals
from .intervals import Interval

PRECISION = 256  # a comparison is given up only when both sides agree to within 2^-PRECISION
MAX_PRECISION = 4096
MAX_WORKING_BITS = 2**16
_FIRST_BITS = 64


class Computable:
    """An exact real number, held as the operation that made it. It mixes with ``int`` and ``Fraction``.

    A comparison raises the working precision until the answer is certain. It raises ``UndecidedError`` only
    if both sides agree to within 2^-256.
    """

    __slots__ = ("_arguments", "_bits", "_interval", "_operation")

    def __init__(self, operation: Callable[..., Interval | None], *arguments: Number) -> None:
        self._operation = operation
        self._arguments = arguments
        self._bits = 0
        self._interval: Interval | None = None

    def _evaluate(self, bits: int) -> Interval | None:
        """Work through the formula without recursion: a long run makes it many thousands of operations deep."""
        pending = [self]
        while pending:
            node = pending.pop()
            if node._bits >= bits:
                continue
            stale = [x for x in node._arguments if isinstance(x, Computable) and x._bits < bits]
            if stale:
                pending += [node, *stale]
                continue
            values = [x._interval if isinstance(x, Computable) else intervals.around(x, bits) for x in node._arguments]
            node._interval = None if None in values else node._operation(*values, bits)
            node._bits = bits
        return self._interval

    def _refinements(self) -> Iterator[tuple[int, Interval]]:
        """Enclosures at 64, 128, 256, … working bits."""
        bits = _FIRST_BITS
        while bits <= MAX_WORKING_BITS:
            if (interval := self._evaluate(bits)) is not None:
                yield bits, interval
            bits *= 2
        raise LimitError(f"enclosing a number needs more than the limit of {MAX_WORKING_BITS} working bits")

    def __add__(self, other: Operand) -> Number:
        other = _operand(other)
        return self if _is(other, 0) else Computable(intervals.add, self, other)

    __radd__ = __add__

    def __sub__(self, other: Operand) -> Number:
        other = _operand(other)
        if other is self:
            return Fraction(0)
        return self if _is(other, 0) else Computable(intervals.subtract, self, other)

    def __rsub__(self, other: Operand) -> Number:
        return Computable(intervals.subtract, _operand(other), self)

    def __neg__(self) -> Number:
        return 0 - self

    def __abs__(self) -> Number:
        return Computable(intervals.absolute, self)

    def __mul__(self, other: Operand) -> Number:
        other = _operand(other)
        if other is self:
            return self._arguments[0] if self._operation is intervals.sqrt else Computable(intervals.square, self)
        if _is(other, 0):
            return other
        return self if _is(other, 1) else Computable(intervals.multiply, self, other)

    __rmul__ = __mul__

    def __truediv__(self, other: Operand) -> Number:
        other = _operand(other)
        return self * (1 / other)

    def __rtruediv__(self, other: Operand) -> Number:
        if self == 0:
            raise ZeroDivisionError("division by zero")
        other = _operand(other)
        return other if _is(other, 0) else Computable(intervals.divide, other, self)

    def __pow__(self, exponent: int) -> Number:
        if not isinstance(exponent, int):
            raise InputError(f"the exponent must be an int, not {exponent!r}; use sqrt, or exp and log")
        if exponent < 0:
            return 1 / self**-exponent
        if exponent < 2:
            return self if exponent else Fraction(1)
        return (self * self) ** (exponent // 2) * self ** (exponent % 2)

    def __le__(self, other: Operand | float) -> bool:
        return _certain(at_most(self, _comparand(other)), self, other)

    def __ge__(self, other: Operand | float) -> bool:
        return _certain(at_most(_comparand(other), self), self, other)

    def __lt__(self, other: Operand | float) -> bool:
        return not self >= other

    def __gt__(self, other: Operand | float) -> bool:
        return not self <= other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, int | float | Fraction | Computable):
            return NotImplemented
        return self <= other and self >= other

    # Equality of two formulas cannot always be decided, so a dictionary merges a Computable only with itself.
    __hash__ = object.__hash__

    def __bool__(self) -> bool:
        return self != 0

    def __float__(self) -> float:
        return float(approximate(self, 1100))  # 2^-1100 is below the smallest float

    def __repr__(self) -> str:
        return f"≈{_decimal(approximate(self))}"


Number: TypeAlias = Fraction | Computable
Operand: TypeAlias = int | Fraction | Computable


def _operand(x: object) -> Number:
    if isinstance(x, Fraction | Computable):
        return x
    if isinstance(x, numbers.Integral):
        return Fraction(int(x))
    raise InputError(f"exact arithmetic takes an int, a Fraction or a Computable, not the {type(x).__name__} {x!r}")


def _comparand(x: object) -> Number:
    return Fraction(x) if isinstance(x, float) and math.isfinite(x) else _operand(x)


def _is(x: Number, value: int) -> bool:
    return isinstance(x, Fraction) and x == value


def _certain(answer: bool | None, x: object, y: object) -> bool:
    if answer is None:
        raise UndecidedError(f"cannot order {x} and {y}: they agree to within 2^-{PRECISION}")
    return answer


def _decimal(x: Fraction) -> str:
    return f"{Context(prec=10).divide(Decimal(x.numerator), Decimal(x.denominator)):g}"


def check_precision(precision: int) -> int:
    if isinstance(precision, bool) or not isinstance(precision, int) or not 1 <= precision <= MAX_PRECISION:
        raise InputError(f"precision must be a number of bits from 1 to {MAX_PRECISION}, not {precision!r}")
    return precision


def at_most(x: Operand, y: Operand, precision: int = PRECISION) -> bool | None:
    """Whether x ≤ y, with certainty. None means that they agree to within 2^-precision and may be equal."""
    difference = y - x
    if not isinstance(difference, Computable):
        return difference >= 0
    refinements = difference._refinements()
    while True:
        bits, interval = next(refinements)
        low, high = intervals.signs(interval)
        if low >= 0 or high < 0:
            return low >= 0
        if bits >= precision and intervals.is_narrow(interval, precision):
            return None


def exceeds(x: Operand, y: Operand) -> bool:
    """Whether x > y is certain."""
    return at_most(x, y) is False


def enclose(x: Operand, *, precision: int = PRECISION) -> tuple[Fraction, Fraction]:
    """Rationals ``low ≤ x ≤ high`` that are at most 2^-precision apart.

    Parameters
    ----------
    x : int, Fraction or Computable
    precision : int
        In bits, from 1 to 4096.

    Examples
    --------
    >>> [round(float(end), 6) for end in enclose(sqrt(2), precision=40)]
    [1.414214, 1.414214]
    """
    check_precision(precision)
    x = _operand(x)
    if isinstance(x, Fraction):
        return x, x
    return next(intervals.ends(found) for _, found in x._refinements() if intervals.is_narrow(found, precision))


def approximate(x: Number, precision: int = PRECISION) -> Fraction:
    """A rational with relative error below 2^-56, or 0 if x may be zero and is within 2^-precision of it."""
    if isinstance(x, Fraction):
        return x
    refinements = x._refinements()
    while True:
        _, interval = next(refinements)
        low, high = intervals.ends(interval)
        if (high - low) * 2**56 <= abs(low):
            return (low + high) / 2
        if low <= 0 <= high and intervals.is_narrow(interval, precision):
            return Fraction(0)


def show(x: Number) -> str:
    """A short fraction as it is, anything else to ten digits."""
    if isinstance(x, Fraction) and max(abs(x.numerator), x.denominator) < 10**9:
        return str(x)
    return f"≈{_decimal(approximate(x))}"


def total(terms: Iterable[Number]) -> Number:
    result: Number = Fraction(0)
    for term in terms:
        result = result + term
    return result


def maximum(x: Operand, y: Operand) -> Number:
    """The larger of two numbers. Unlike ``max`` it needs no decision, so it also works when they are equal.

    Parameters
    ----------
    x, y : int, Fraction or Computable

    Examples
    --------
    >>> maximum(log(4), log(2) + log(2))
    ≈1.386294361
    """
    x, y = _operand(x), _operand(y)
    ordered = at_most(x, y, _FIRST_BITS // 2)
    if ordered is None:
        return Computable(intervals.maximum, x, y)
    return y if ordered else x


def sqrt(x: Operand) -> Number:
    """The exact square root; a ``Fraction`` if x is a rational and the square of one.

    Parameters
    ----------
    x : int, Fraction or Computable
        At least 0.

    Examples
    --------
    >>> sqrt(9), sqrt(2)
    (Fraction(3, 1), ≈1.414213562)
    """
    x = _operand(x)
    if x < 0:
        raise InputError(f"the square root of {show(x)} is not real")
    if isinstance(x, Fraction):
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root * root == x:
            return root
    return Computable(intervals.sqrt, x)


def log(x: Operand) -> Number:
    """The exact natural logarithm.

    Parameters
    ----------
    x : int, Fraction or Computable
        Above 0.

    Examples
    --------
    >>> log(2)
    ≈0.6931471806
    """
    x = _operand(x)
    if x <= 0:
        raise InputError(f"the logarithm of {show(x)} is not real")
    return Fraction(0) if _is(x, 1) else Computable(intervals.log, x)


def exp(x: Operand) -> Number:
    """The exact exponential.

    Parameters
    ----------
    x : int, Fraction or Computable
        From −65536 to 65536.

    Examples
    --------
    >>> exp(1)
    ≈2.718281828
    """
    x = _operand(x)
    if exceeds(abs(x), intervals.EXP_LIMIT):
        raise LimitError(f"exp({show(x)}) is past the limit |x| ≤ {intervals.EXP_LIMIT}")
    return Fraction(1) if _is(x, 0) else Computable(intervals.exp, x)
