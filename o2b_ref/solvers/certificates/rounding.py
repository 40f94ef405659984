"""Exact numbers as floats, and floats as text, rounded so that a bound stays a bound."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from ...reference.errors import ConditionError
from ...reference.exact.reals import Number, enclose


def rounded_up(x: Number) -> float:
    """A float above x."""
    if (high := enclose(x, precision=1)[1]) > 10**300:  # an enclosure has 64 bits or more
        raise ConditionError("it is above 1e300")
    return math.nextafter(float(high), math.inf)


def upward(value: float) -> str:
    """Three digits, rounded up, so that a printed bound is still a bound."""
    return f"{float(Context(prec=3, rounding=ROUND_CEILING).create_decimal(value)):.3g}"


def constant(name: str, value: float | Fraction) -> str:
    """Six digits that still make LIST true: ν is rounded down, and the others up. A float stands for its decimal."""
    context = Context(prec=6, rounding=ROUND_FLOOR if name == "nu" else ROUND_CEILING)
    digits = context.divide(*Fraction(str(value)).as_integer_ratio())
    return f"{name.replace('nu', 'ν').replace('kappa', 'κ')} = {float(digits):.6g}"


def percent(share: float) -> str:
    return f"{(Decimal(repr(share)) * 100).normalize():f}%"
