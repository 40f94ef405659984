"""Norms, each with its dual."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from ..exact.inputs import Point
from ..exact.reals import Number, maximum, sqrt, total
from ..exact.vectors import squared_norm


@dataclass(frozen=True, kw_only=True)
class Norm:
    """A norm ‖·‖, which measures points, and its dual ‖·‖*, which measures subgradients."""

    primal: Callable[[Point], Number]
    dual: Callable[[Point], Number]


def _euclidean(w: Point) -> Number:
    return sqrt(squared_norm(w))


EUCLIDEAN = Norm(primal=_euclidean, dual=_euclidean)
L1 = Norm(primal=lambda w: total(abs(x) for x in w), dual=lambda g: reduce(maximum, (abs(x) for x in g)))
