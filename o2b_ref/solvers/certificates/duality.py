"""The duality gap in floating point, widened by all that rounding can have cost, so that it is a certain bound."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ...reference import bounds
from ..rows import EPSILON, Floats
from .guarantees import rounded_up

USELESS_SHARE = 0.9  # no objective is negative, so a gap of nearly the whole objective says no more than it does


@dataclass(frozen=True)
class Gap:
    objective: float
    gap: float

    def is_useless(self, trivial: float) -> bool:
        """``trivial`` is the objective of the first iterate."""
        return self.objective > 0 and self.gap >= min(trivial, USELESS_SHARE * self.objective)


@dataclass(frozen=True)
class Finisher:
    """Another solver of a run's objective. ``candidates`` gives its models, each with its certain gap."""

    name: str  # "dual" or "newton"
    candidates: Callable[[], Iterator[tuple[Floats, Gap]]]


@dataclass(frozen=True)
class DualPoint:
    """Σ α_i and ‖Σ α_i y_i x_i‖, as computed, for some α in [0, 1]^m."""

    total: float
    pull: float

    @classmethod
    def of(cls, total: float, combination: Floats) -> "DualPoint":
        return cls(float(total), math.sqrt(combination @ combination + len(combination) * 2.0**-1022))


def total_hinge(margins: Floats) -> float:
    return float(np.maximum(1 - margins, 0).sum())


def duality_gap(w: Floats, hinge: float, dual: DualPoint, *, lam: float, rows: int, row_norm: float) -> Gap:
    """``hinge`` is the computed sum of the losses of w. α is first shrunk, if that raises the dual value.

    A sum of n rounded products is off by at most n·ε times the sum of their sizes, in whatever order it is taken.
    """
    squared_norm, by_feature, by_row = float(w @ w), (len(w) + 8) * EPSILON, (rows + 8) * EPSILON
    objective = lam * squared_norm / 2 + hinge / rows
    above = objective * (1 + by_feature + by_row) + by_feature * (1 + row_norm * math.sqrt(squared_norm))
    mean = dual.total * (1 - by_row) / rows
    pull = (dual.pull * (1 + by_feature) + by_row * row_norm * dual.total) / rows
    shrink = Fraction(min(1.0, lam * mean / pull / pull))
    gap = bounds.duality_gap(
        objective=above, mean_alpha=shrink * Fraction(mean), squared_norm=(shrink * Fraction(pull)) ** 2, lam=lam
    )
    return Gap(objective, rounded_up(gap))
