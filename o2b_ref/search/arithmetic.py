"""The two approximate arithmetics in which the search estimates operators: floats, and 200 bits."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from mpmath import MPContext

from ..kernel.limits import Rejected
from ..language.operators import NOTATIONS

MP = MPContext()
MP.prec = 200
FLOAT_NOISE, MP_NOISE = 1e-13, MP.mpf(2) ** -150  # relative differences that count as rounding


class Floats:
    """The functions of `math`. A number within rounding of an integer has that integer as its floor."""

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(math, name))
        return found

    @staticmethod
    def floor(x: float) -> float:
        return float(math.floor(x + FLOAT_NOISE * abs(x)))


class LongFloats:
    """The functions of mpmath, under the names of `math`. A sum within rounding of 0 is 0."""

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(MP, name))
        return found

    prod = staticmethod(MP.fprod)

    @staticmethod
    def fsum(terms: Sequence[Any]) -> Any:
        total = MP.fsum(terms)
        return total if abs(total) > MP_NOISE * max(map(abs, terms)) else MP.zero

    @staticmethod
    def exp(x: Any) -> Any:
        return MP.exp(_moderate(x))

    @staticmethod
    def pow(x: Any, y: Any) -> Any:
        return x ** _moderate(y)


def _moderate(exponent: Any) -> Any:
    if abs(exponent) > 10**9:
        raise OverflowError
    return exponent


FLOATS, LONG_FLOATS = Floats(), LongFloats()


def estimator(op: str, arithmetic: Floats | LongFloats) -> Callable[..., Any]:
    """The function that estimates an operator on numbers."""
    if (estimate := NOTATIONS[op].estimate) is None:
        raise Rejected(f"{op!r} cannot be estimated")
    return partial(estimate, arithmetic)
