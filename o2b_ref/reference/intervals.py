"""Interval arithmetic with outward rounding, at an explicit number of bits.

The algebraic operations are mpmath's stateless ones, so its global precision is neither read nor changed.
mpmath's interval ``exp`` and ``log`` can miss the true value, so those two are series with a remainder.
An operation returns None when its arguments are too wide to give a finite interval.
"""

from fractions import Fraction
from typing import Any, TypeAlias

from mpmath.libmp import libmpf, libmpi

Interval: TypeAlias = tuple[Any, Any]  # the two ends, as raw mpmath floats

EXP_LIMIT = 2**16  # the largest |x| for which exp(x) is computed


def around(x: Fraction | int, bits: int) -> Interval:
    low, high = (libmpf.from_rational(x.numerator, x.denominator, bits, rounding) for rounding in "fc")
    return low, high


def ends(x: Interval) -> tuple[Fraction, Fraction]:
    low, high = (Fraction(*map(int, libmpf.to_rational(end))) for end in x)
    return low, high


def signs(x: Interval) -> tuple[int, int]:
    """The signs of the lower and the upper end."""
    return libmpf.mpf_sign(x[0]), libmpf.mpf_sign(x[1])


def is_narrow(x: Interval, precision: int) -> bool:
    """Whether the width is at most 2^-precision."""
    return _is_below(libmpf.mpf_sub(x[1], x[0], 32, "c"), -precision)


def add(x: Interval, y: Interval, bits: int) -> Interval:
    return tuple(libmpi.mpi_add(x, y, bits))


def subtract(x: Interval, y: Interval, bits: int) -> Interval:
    return tuple(libmpi.mpi_sub(x, y, bits))


def multiply(x: Interval, y: Interval, bits: int) -> Interval:
    return tuple(libmpi.mpi_mul(x, y, bits))


def square(x: Interval, bits: int) -> Interval:
    return tuple(libmpi.mpi_square(x, bits))


def absolute(x: Interval, bits: int) -> Interval:
    return tuple(libmpi.mpi_abs(x, bits))


def divide(x: Interval, y: Interval, bits: int) -> Interval | None:
    low, high = signs(y)
    return None if low <= 0 <= high else tuple(libmpi.mpi_div(x, y, bits))


def maximum(x: Interval, y: Interval, bits: int) -> Interval:
    low, high = (a if libmpf.mpf_ge(a, b) else b for a, b in zip(x, y, strict=True))
    return low, high


def sqrt(x: Interval, bits: int) -> Interval:
    """The root of a number that is known not to be negative, though its interval may reach below zero."""
    return tuple(libmpi.mpi_sqrt(maximum(x, around(0, bits), bits), bits))


def exp(x: Interval, bits: int) -> Interval | None:
    if not _is_below(absolute(x, bits)[1], EXP_LIMIT.bit_length()):
        return None
    return _exp_of_point(x[0], bits)[0], _exp_of_point(x[1], bits)[1]


def log(x: Interval, bits: int) -> Interval | None:
    if signs(x)[0] <= 0:
        return None
    return _log_of_point(x[0], bits)[0], _log_of_point(x[1], bits)[1]


def _is_below(x: Any, exponent: int) -> bool:
    return bool(libmpf.mpf_le(x, libmpf.from_man_exp(1, exponent)))


def _exp_of_point(x: Any, bits: int) -> Interval:
    """exp(x) = exp(u)^(2^k) with |u| ≤ 1/2, where the Taylor tail is at most twice its first term."""
    halvings = max(0, libmpf.mpf_frexp(x)[1] + 1)
    u = (libmpf.mpf_shift(x, -halvings),) * 2
    total, term, n = around(0, bits), around(1, bits), 0
    while not _is_below(absolute(term, bits)[1], -bits):
        n += 1
        total = add(total, term, bits)
        term = multiply(multiply(term, u, bits), around(Fraction(1, n), bits), bits)
    total = _with_tail(total, term, bits)
    for _ in range(halvings):
        total = square(total, bits)
    return total


def _log_of_point(x: Any, bits: int) -> Interval:
    """ln(m·2^e) = ln(m) − e ln(1/2), with m in [1/2, 1)."""
    mantissa, exponent = libmpf.mpf_frexp(x)
    m, _ = ends((mantissa, mantissa))
    shift = multiply(around(exponent, bits), _log_near_one(Fraction(1, 2), bits), bits)
    return subtract(_log_near_one(m, bits), shift, bits)


def _log_near_one(m: Fraction, bits: int) -> Interval:
    """ln m = Σ 2u^n/n over odd n, with u = (m − 1)/(m + 1). As |u| ≤ 1/3, the tail is at most twice |2u^n|."""
    u = (m - 1) / (m + 1)
    total, power, ratio, n = around(0, bits), around(2 * u, bits), around(u * u, bits), 1
    while not _is_below(absolute(power, bits)[1], -bits):
        total = add(total, multiply(power, around(Fraction(1, n), bits), bits), bits)
        power = multiply(power, ratio, bits)
        n += 2
    return _with_tail(total, power, bits)


def _with_tail(total: Interval, term: Interval, bits: int) -> Interval:
    """Widen a partial sum by twice the size of ``term``, on both sides."""
    tail = libmpf.mpf_shift(absolute(term, bits)[1], 1)
    return add(total, (libmpf.mpf_neg(tail), tail), bits)
