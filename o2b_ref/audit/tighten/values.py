"""The rational numbers that are tried as values of a constant, and how they are written."""

import math
from collections.abc import Iterator
from fractions import Fraction

from ...language.printing import number

_TEN = Fraction(10)
# Positive values come first, since a constant in a bound nearly always is one.
_FIRST_GUESSES = "1 2 1/2 4 10 0 1/10 100 1/100 1e4 -1 1e-4 1e6 -10 1e-6 1e12 -1/10 -1e4 1e-12 -1e12"


def written(value: Fraction) -> str:
    """Exactly, in claim syntax."""
    return min(number(value), str(value), key=len)


def first_guesses() -> list[Fraction]:
    return [Fraction(text) for text in _FIRST_GUESSES.split()]


def small_fractions() -> list[Fraction]:
    """The integers up to 100 in size and the fractions of numbers up to 12, the simplest first."""
    values = {Fraction(p, q) for q in range(1, 13) for p in range(1, 101 if q == 1 else 13)}
    ordered = sorted(values, key=lambda value: (value.numerator + value.denominator, value))
    return [*ordered, *(-value for value in ordered)]


def far_from(value: Fraction) -> list[Fraction]:
    """A few values on both sides, to see if the verdict changes again."""
    scale = _TEN ** max(0, _magnitude(abs(value) or Fraction(1)))
    return [Fraction(0), Fraction(1), Fraction(-1), *(k * scale for k in (10, -10, 1000, -1000))]


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator, and then the least size, strictly between the two."""
    if low < 0 < high:
        return Fraction(0)
    if high <= 0:
        return -simplest(-high, -low)
    whole = math.floor(low)
    if whole + 1 < high:
        return Fraction(whole + 1)
    if low == whole:
        return whole + Fraction(1, math.floor(1 / (high - whole)) + 1)
    return whole + 1 / simplest(1 / (high - whole), 1 / (low - whole))


def roundest(low: Fraction, high: Fraction) -> Fraction:
    """The decimal with the fewest digits strictly between the two; of several, the nearest to the middle."""
    unit = _TEN ** (_magnitude(high - low) + 1)
    while not low < (value := round((low + high) / 2 / unit) * unit) < high:
        unit /= 10
    return value


def is_simple(value: Fraction, width: Fraction) -> bool:
    """Whether it is so simple that a range of this width would seldom hold such a number by chance."""
    unit = _TEN ** (_magnitude(4 * width) + 1)
    return value.denominator**2 * width <= Fraction(1, 4) or value % unit == 0


def simple_between(low: Fraction, high: Fraction) -> Iterator[Fraction]:
    return (value for value in (simplest(low, high), roundest(low, high)) if is_simple(value, high - low))


def middle(low: Fraction, high: Fraction) -> Fraction:
    """A round number that about halves the range, or its orders of magnitude if it spans several."""
    if low < 0 and high <= 0:
        return -middle(-high, -low)
    if low > 0 and high >= 100 * low:
        return _TEN ** ((_magnitude(low) + _magnitude(high) + 1) // 2)
    if low > 0 and high >= 8 * low:
        return roundest(2 * low, 4 * low)
    return roundest(low + (high - low) / 4, high - (high - low) / 4)


def beside(value: Fraction, side: int, tolerance: Fraction) -> Fraction:
    """A short decimal that is close to the value: above it if `side` is 1, and below it if -1."""
    unit = _TEN ** _magnitude(tolerance * abs(value) if value else tolerance**2)
    return side * (math.floor(side * value / unit) + 1) * unit


def are_close(low: Fraction, high: Fraction, tolerance: Fraction) -> bool:
    """The tolerance is relative. Nothing is relatively close to 0, so there its square is taken as absolute."""
    return high - low <= (tolerance * max(abs(low), abs(high)) if low and high else tolerance**2)


def _magnitude(value: Fraction) -> int:
    """The exponent of the greatest power of ten that is at most this positive value."""
    guess = math.floor(math.log10(value.numerator) - math.log10(value.denominator))
    return next(exponent for exponent in (guess + 1, guess, guess - 1) if _TEN**exponent <= value)
