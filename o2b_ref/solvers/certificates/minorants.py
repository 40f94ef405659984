"""Certain optimality gaps, from an affine function below the mean loss, widened by all that rounding can have cost.

A sum of n rounded products is off by at most n·ε times the sum of their sizes. exp and log are taken to be within 4ε.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ...reference import bounds
from ..online.scalar_formulas import leader
from ..rows import EPSILON, Floats
from .duality import Gap
from .guarantees import rounded_up

TINY = 2.0**-500  # covers any underflow


@dataclass(frozen=True, eq=False)
class Minorant:
    """``constant`` + ⟨g, w⟩ is at most the mean loss at every w, for a g within ``error`` of ``slope``."""

    constant: float
    slope: Floats
    error: float  # in the dual norm


@dataclass(frozen=True)
class MeanLoss:
    computed: float
    ceiling: float  # at least the true one


def ridge_gap(w: Floats, loss: MeanLoss, minorants: Iterable[Minorant], lam: float) -> Gap:
    penalty, widened, floor = lam * float(w @ w) / 2, 1 + (len(w) + 8) * EPSILON, Fraction(0)
    for line in minorants:
        if line.constant > 0:
            pull = (math.sqrt(line.slope @ line.slope) + line.error + TINY) * widened
            shrink = Fraction(min(1.0, lam * line.constant / pull / pull))
            constant, slope = shrink * Fraction(line.constant), shrink * Fraction(pull)
            floor = max(floor, bounds.ridge_floor(constant, slope**2, Fraction(lam)))  # type: ignore[assignment]
    return Gap(penalty + loss.computed, rounded_up(Fraction((penalty + loss.ceiling + TINY) * widened) - floor))


def entropy_floor(line: Minorant, lam: float, least: float) -> float:
    """At most λ Σ u_i ln(d u_i) + the minorant, for every u of the truncated simplex."""
    d, lowest = len(line.slope), float(line.slope.min())
    a = (line.slope - lowest) / lam
    mu = -1 - math.log(leader(a, least).max())
    c = np.minimum(a + mu, -1 - math.log(least))
    floor = line.constant + lowest + lam * (math.log(d) - mu + float(((a + mu - c) * least - np.exp(-c - 1)).sum()))
    sizes = abs(line.constant) + 8 * float(np.abs(line.slope).max()) + 4 * lam * (2 - math.log(least))
    return floor - line.error - (d + 16) * EPSILON * sizes


def entropy_gap(w: Floats, loss: MeanLoss, minorants: Iterable[Minorant], lam: float, least: float) -> Gap:
    terms, by_feature = w * np.log(len(w) * w), (len(w) + 16) * EPSILON
    penalty = lam * float(terms.sum())
    above = penalty + loss.ceiling + by_feature * (lam * (float(np.abs(terms).sum()) + 2) + loss.ceiling) + TINY
    floor = max(0.0, *(entropy_floor(line, lam, least) for line in minorants))
    return Gap(penalty + loss.computed, rounded_up(max(Fraction(above) - Fraction(floor), Fraction(0))))
