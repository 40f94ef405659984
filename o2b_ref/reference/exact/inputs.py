"""Validation of a caller's arguments, and their conversion to exact numbers and vectors."""

import numbers
import re
import reprlib
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from ...errors import InputError, LimitError
from ..errors import ConditionError
from .reals import Computable, Number, show

Scalar: TypeAlias = int | float | str | Decimal | Fraction | Computable
Point: TypeAlias = tuple[Number, ...]
PointLike: TypeAlias = Scalar | Iterable[Scalar]

MAX_EXPONENT_DIGITS = 4


def number(value: object, name: str) -> Number:
    """A float stands for its exact binary value, and a string such as "0.1" or "1/3" for what it spells."""
    if isinstance(value, Computable) or (type(value) is Fraction and _has_python_ints(value)):
        return value
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    try:
        if isinstance(value, str | Decimal):
            if re.search(rf"[eE][-+]?[\d_]{{{MAX_EXPONENT_DIGITS + 1}}}", str(value)):
                raise LimitError(f"{name} has an exponent past the limit of {MAX_EXPONENT_DIGITS} digits")
            return Fraction(value)
        if hasattr(value, "as_integer_ratio") and not isinstance(value, bool):
            return Fraction(*value.as_integer_ratio())
    except (ValueError, OverflowError, ZeroDivisionError):
        pass
    raise InputError(f"{name} must be a finite number, not {reprlib.repr(value)}")


def _has_python_ints(x: Fraction) -> bool:
    """A Fraction made from NumPy integers keeps them, and they overflow."""
    return type(x.numerator) is int and type(x.denominator) is int


def rational(value: object, name: str) -> Fraction:
    x = number(value, name)
    if isinstance(x, Computable):
        raise InputError(f"{name} must be rational, not {x}")
    return x


def computed(value: object, name: str) -> Number:
    """A value that the caller's function worked out. A float has been rounded on the way, so it is refused."""
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
        raise InputError(
            f"{name} is the float {value}, which may have been rounded: compute it with ints and Fractions, "
            "and with sqrt, log and exp from o2b_ref.reference"
        )
    return number(value, name)


def nonnegative(value: object, name: str) -> Number:
    x = number(value, name)
    if x < 0:
        raise ConditionError(f"{name} must be at least 0, not {show(x)}")
    return x


def positive(value: object, name: str) -> Number:
    x = number(value, name)
    if x <= 0:
        raise ConditionError(f"{name} must be positive, not {show(x)}")
    return x


def proper_fraction(value: object, name: str) -> Number:
    x = number(value, name)
    if not 0 < x < 1:
        raise ConditionError(f"{name} must lie strictly between 0 and 1, not {show(x)}")
    return x


def integer(value: object, name: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InputError(f"{name} must be an integer, not {reprlib.repr(value)}")
    if int(value) < least:
        raise ConditionError(f"{name} must be at least {least}, not {value}")
    return int(value)


def flag(value: object, name: str) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} must be True or False, not {reprlib.repr(value)}")
    return bool(value)


def sequence(values: Any, name: str) -> tuple[Any, ...]:
    """A non-empty ordered collection."""
    try:
        iterator = None if isinstance(values, str | bytes | Mapping | Set) else iter(values)
    except TypeError:
        iterator = None
    if iterator is None:
        raise InputError(f"{name} must be a sequence, not {reprlib.repr(values)}")
    if not (items := tuple(iterator)):
        raise InputError(f"{name} is empty")
    return items


def point(value: object, name: str, dimension: int | None = None, *, exact: bool = False) -> Point:
    """A vector; a lone number is a vector of one coordinate. With ``exact``, floats are refused."""
    lone = isinstance(value, str) or not isinstance(value, Iterable)
    coordinates = (value,) if lone else sequence(value, name)
    if dimension is not None and len(coordinates) != dimension:
        raise InputError(f"{name} has {len(coordinates)} coordinates, but {dimension} are expected")
    convert = computed if exact else number
    return tuple(convert(x, f"{name}[{i}]") for i, x in enumerate(coordinates))


def set_fields(instance: object, **values: object) -> None:
    """Store converted arguments on a frozen dataclass."""
    for name, value in values.items():
        object.__setattr__(instance, name, value)
