"""The duality gap: an upper bound on a model's objective, less a lower bound on the objective's minimum.

Both allow for all that rounding can have cost, so the gap is a certain bound on the model's excess. A sum of n rounded
products is off by at most n·ε times the sum of their sizes, in any order. exp and log are taken to be within 4ε.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import cast

import numpy as np

from ...reference import bounds
from ..rows import EPSILON, Floats
from ..simplex import leader
from .rounding import rounded_up

TINY = 2.0**-500  # covers any underflow
USELESS_SHARE = 0.9  # no objective is negative, so a gap of nearly the whole objective says no more than it does


@dataclass(frozen=True)
class Gap:
    """A model's objective as computed, and a certain bound on how far the true one is above the minimum."""

    objective: float
    gap: float

    def is_useless(self, trivial: float) -> bool:
        """``trivial`` is the objective of the first iterate."""
        return self.objective > 0 and self.gap >= min(trivial, USELESS_SHARE * self.objective)


@dataclass(frozen=True)
class MeanLoss:
    """A model's mean loss as ``computed``, and an ``upper_bound`` on the true one."""

    computed: float
    upper_bound: float


@dataclass(frozen=True, eq=False)
class Minorant:
    """A dual point: ``constant`` + ⟨g, w⟩ is at most the mean loss at every w, for a g near ``slope``."""

    constant: float
    slope: Floats
    error: float  # at least the distance from g to the slope, in the dual norm


def duality_gap(upper_bound: float, dual_values: Iterable[Fraction]) -> float:
    """At least ``upper_bound`` less the highest of the lower bounds on the minimum, of which 0 is always one."""
    return rounded_up(Fraction(upper_bound) - max([Fraction(0), *dual_values]))


def ridge_dual_value(constant: float, slope: float, lam: float, most: float = 1.0) -> tuple[float, Fraction]:
    """The best multiple of a dual point, up to ``most``, and the exact lower bound that it gives.

    The bound is on λ‖w‖²/2 + a loss that is at least that multiple of ``constant`` + ⟨g, w⟩, with ‖g‖ ≤ ``slope``. No
    loss is negative, so a minorant stays one under any multiple from 0 to 1.
    """
    multiple = min(most, lam * max(constant, 0.0) / slope / slope)
    b, g = Fraction(multiple) * Fraction(constant), Fraction(multiple) * Fraction(slope)
    return multiple, cast(Fraction, bounds.ridge_floor(b, g**2, Fraction(lam)))


def entropy_dual_value(line: Minorant, lam: float, least: float) -> float:
    """At most λ Σ u_i ln(d u_i) + the minorant, for every u of the truncated simplex."""
    d, lowest = len(line.slope), float(line.slope.min())
    a = (line.slope - lowest) / lam
    mu = -1 - math.log(leader(a, least).max())
    c = np.minimum(a + mu, -1 - math.log(least))
    dual_value = (
        line.constant + lowest + lam * (math.log(d) - mu + float(((a + mu - c) * least - np.exp(-c - 1)).sum()))
    )
    sizes = abs(line.constant) + 8 * float(np.abs(line.slope).max()) + 4 * lam * (2 - math.log(least))
    return dual_value - line.error - (d + 16) * EPSILON * sizes
