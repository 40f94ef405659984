"""The two approximate arithmetics of the search: machine floats, and floats of 200 bits."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from mpmath import MPContext

MP = MPContext()
MP.prec = 200


class Floats:
    """The functions of `math`. A number within rounding of an integer has that integer as its floor."""

    noise = 1e-13  # a relative difference that counts as rounding
    longest_sum = math.inf
    number = float

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(math, name))
        return found

    def floor(self, x: float) -> float:
        return float(math.floor(x + self.noise * abs(x)))


class LongFloats:
    """The functions of mpmath, under the names of `math`. A sum within rounding of 0 is 0."""

    noise = MP.mpf(2) ** -150
    longest_sum = 60
    prod = staticmethod(MP.fprod)

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(MP, name))
        return found

    def number(self, x: Fraction | int) -> Any:
        return MP.mpf(x.numerator) / x.denominator

    def fsum(self, terms: Sequence[Any]) -> Any:
        total = MP.fsum(terms)
        return total if abs(total) > self.noise * max(map(abs, terms), default=0) else MP.zero

    def exp(self, x: Any) -> Any:
        return MP.exp(_moderate(x))

    def pow(self, x: Any, y: Any) -> Any:
        return x ** _moderate(y)


def _moderate(exponent: Any) -> Any:
    if abs(exponent) > 10**9:
        raise OverflowError
    return exponent


Arithmetic = Floats | LongFloats
FLOATS, LONG_FLOATS = Floats(), LongFloats()
