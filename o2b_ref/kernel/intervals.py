"""Rigorous enclosures with rational ends. A result is exact (low == high) whenever that is cheap."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt

from .limits import MAX_BITS, MAX_DIGITS, LimitExceeded, size_in_bits

_LARGEST_EXP = 9000  # exp(9000) has fewer than MAX_DIGITS digits


@dataclass(frozen=True)
class Interval:
    low: Fraction
    high: Fraction

    @staticmethod
    def of(number: Fraction | int) -> Interval:
        return Interval(Fraction(number), Fraction(number))

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    def __add__(self, other: Interval) -> Interval:
        return Interval(self.low + other.low, self.high + other.high)

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low)

    def __mul__(self, other: Interval) -> Interval:
        if self.low >= 0 and other.low >= 0:
            return Interval(self.low * other.low, self.high * other.high)
        products = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(min(products), max(products))

    def __abs__(self) -> Interval:
        return Interval(max(self.low, -self.high, Fraction(0)), max(-self.low, self.high))

    def inverse(self) -> Interval:
        assert self.low > 0 or self.high < 0
        return Interval(1 / self.high, 1 / self.low)

    def rounded(self, bits: int) -> Interval:
        """An enclosure of this interval whose ends have about `bits` significant bits, unless it is exact."""
        if self.is_exact and size_in_bits(self.low) <= MAX_BITS:
            return self
        return Interval(_round_down(self.low, bits), -_round_down(-self.high, bits))


def _magnitude(x: Fraction) -> int:
    """An n with 2^(n-1) < |x| < 2^(n+1), for x other than 0."""
    return x.numerator.bit_length() - x.denominator.bit_length()


def _round_down(x: Fraction, bits: int) -> Fraction:
    if _magnitude(x) > MAX_BITS:
        raise LimitExceeded(f"a number is past the limit of {MAX_DIGITS:,} digits")
    shift = max(_magnitude(x) - bits, -2 * MAX_BITS)
    if shift >= 0:
        return Fraction(x.numerator // (x.denominator << shift) << shift)
    return Fraction((x.numerator << -shift) // x.denominator, 1 << -shift)


def _series(ratio: Callable[[int], tuple[int, int]], bits: int) -> Interval:
    """The sum of t_0 = 1, t_(n+1) = t_n·p/q with (p, q) = ratio(n). As p/q <= 1/2, a tail is at most 2·t_n."""
    one = low_term = high_term = 1 << (bits + 16)
    low = high = n = 0
    while high_term > 1:
        low, high, (p, q) = low + low_term, high + high_term, ratio(n)
        assert 0 <= 2 * p <= q
        low_term, high_term = low_term * p // q, -(-high_term * p // q)
        n += 1
    return Interval(Fraction(low, one), Fraction(high + 2 * high_term, one))


def pi(bits: int) -> Interval:
    return _series(lambda n: (n + 1, 2 * n + 3), bits) * Interval.of(2)


def _exp(x: Fraction, bits: int) -> Interval:
    if x < -_LARGEST_EXP:
        return Interval(Fraction(0), Fraction(1, 2**_LARGEST_EXP))
    if x > _LARGEST_EXP:
        raise LimitExceeded(f"a number is past the limit of {MAX_DIGITS:,} digits")
    if x < 0:
        return _exp(-x, bits).inverse()
    halvings = max(0, _magnitude(x) + 2)
    p, q = x.numerator, x.denominator << halvings
    return power(_series(lambda n: (p, q * (n + 1)), bits + halvings), 2**halvings, bits + halvings)


def _log(x: Fraction, bits: int) -> Interval:
    def near_one(y: Fraction) -> Interval:  # log y = 2 atanh z, with |z| <= 1/3 for y in [1/2, 2]
        z = (y - 1) / (y + 1)
        p, q = z.numerator**2, z.denominator**2
        return _series(lambda n: (p * (2 * n + 1), q * (2 * n + 3)), bits) * Interval.of(2 * z)

    doublings = 0 if 1 <= 2 * x <= 4 else _magnitude(x)
    return near_one(x / Fraction(2) ** doublings) + near_one(Fraction(2)) * Interval.of(doublings)


def _sqrt(x: Fraction, bits: int) -> Interval:
    square = (x.numerator * x.denominator) << (2 * bits)
    root, scale = isqrt(square), x.denominator << bits
    return Interval(Fraction(root, scale), Fraction(root + (root * root != square), scale))


def power(base: Interval, exponent: int, bits: int) -> Interval:
    """A power with a natural exponent, by repeated squaring."""
    result = Interval.of(1)
    for digit in f"{exponent:b}":
        result = (abs(result) * abs(result)).rounded(bits)
        if digit == "1":
            result = (result * base).rounded(bits)
    return result


def nondecreasing(function: Callable[..., Fraction | int]) -> Callable[..., Interval]:
    """The enclosure of a function that is rational at rationals, and does not fall as any of its arguments rises."""

    def enclosure(_bits: int, *args: Interval) -> Interval:
        return Interval(Fraction(function(*(x.low for x in args))), Fraction(function(*(x.high for x in args))))

    return enclosure


def _increasing(at: Callable[[Fraction, int], Interval], x: Interval, bits: int) -> Interval:
    at_low = at(x.low, bits)
    return at_low if x.is_exact else Interval(at_low.low, at(x.high, bits).high)


def _shortened(x: Interval, bits: int) -> Interval:
    """An enclosure whose ends are short enough for a series."""
    if max(size_in_bits(x.low), size_in_bits(x.high)) <= 4 * bits:
        return x
    return Interval(_round_down(x.low, 2 * bits), -_round_down(-x.high, 2 * bits))


def sqrt(bits: int, x: Interval) -> Interval:
    return _increasing(_sqrt, x, bits)


def exp(bits: int, x: Interval) -> Interval:
    return _increasing(_exp, _shortened(x, bits), bits)


def log(bits: int, x: Interval) -> Interval:
    if (x := _shortened(x, bits)).low <= 0:
        raise LimitExceeded(f"a number is past the limit of {MAX_DIGITS:,} digits")
    return _increasing(_log, x, bits)


def rational_root(x: Fraction) -> Fraction | None:
    """The square root, if it exists and is rational."""
    return root.low if x >= 0 and (root := _sqrt(x, 0)).is_exact else None
