"""Interval arithmetic with outward rounding, at an explicit number of bits.

The algebraic operations are mpmath's stateless ones, so its global precision is neither read nor changed.
mpmath's interval ``exp`` and ``log`` can miss the true value, so those two are series with a remainder.
An operation returns None when its arguments are too wide to give a finite interval.
"""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from mpmath.libmp import libmpf, libmpi

Interval: TypeAlias = tuple[Any, Any]  # the two ends, as raw mpmath floats

EXP_LIMIT = 2**16  # the largest |x| for which exp(x) is computed


def around(x: Fraction | int, bits: int) -> Interval:
    if x.denominator.bit_count() == 1:  # an integer or a float needs no division
        exponent = 1 - x.denominator.bit_length()
        return tuple(libmpf.from_man_exp(x.numerator, exponent, bits, rounding) for rounding in "fc")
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


@lru_cache(maxsize=256)  # the bounds ask for the same few logarithms again and again
def _log_of_point(x: Any, bits: int) -> Interval:
    """ln(m·2^e) = ln(m) − e ln(1/2), with m in [1/2, 1)."""
    mantissa, exponent = libmpf.mpf_frexp(x)
    m, _ = ends((mantissa, mantissa))
    shift = multiply(around(exponent, bits), _log_near_one(Fraction(1, 2), bits), bits)
    return subtract(_log_near_one(m, bits), shift, bits)


@lru_cache(maxsize=16)  # every logarithm needs that of 1/2
def _log_near_one(m: Fraction, bits: int) -> Interval:
    """−ln m = Σ 2u^n/n over odd n, with u = (1 − m)/(1 + m). As 0 < u ≤ 1/3, the tail is at most twice 2u^n.

    The terms are counted in units of 2^-places, once rounded down and once up.
    """
    u, places = (1 - m) / (1 + m), bits + 16
    power_low, power_high = math.floor(2 * u * 2**places), math.ceil(2 * u * 2**places)
    ratio_low, ratio_high = math.floor(u * u * 2**places), math.ceil(u * u * 2**places)
    low, high, n = 0, 0, 1
    while power_high > 1:
        low, high = low + power_low // n, high + power_high // n + 1
        power_low, power_high = power_low * ratio_low >> places, (power_high * ratio_high >> places) + 1
        n += 2
    return libmpf.from_man_exp(-high - 2 * power_high, -places), libmpf.from_man_exp(-low, -places)


def _with_tail(total: Interval, term: Interval, bits: int) -> Interval:
    """Widen a partial sum by twice the size of ``term``, on both sides."""
    tail = libmpf.mpf_shift(absolute(term, bits)[1], 1)
    return add(total, (libmpf.mpf_neg(tail), tail), bits)
