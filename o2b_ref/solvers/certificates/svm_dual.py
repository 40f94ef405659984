"""The duality gap of an SVM with any kernel, intercept and margin, widened by all that rounding can have cost.

The dual is that of ‖w‖²/2 + C·Σ weight·hinge, in the signed coefficients c_i = α_i y_i. Results are multiplied by
λ = 1/(C·Σ weight). A regularised intercept is a feature like any other. Every allowance has room for one more rounding
of each coefficient.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...reference.svm.duality import box
from ..error_free import exact_sum, products_rounded_down
from ..rows import EPSILON, Floats
from .gap import duality_gap, ridge_dual_value


@dataclass(frozen=True, eq=False)
class ComputedVector:
    """A vector w of the feature space, as computed."""

    scores: Floats  # ⟨w, φ(x_i)⟩
    errors: Floats  # each score is off by at most this
    squared_norm: float
    upper_bound: float  # at least the true ‖w‖²


@dataclass(frozen=True, kw_only=True)
class SvmGap:
    """The gap of the model ``scale``·(w, ``offset``). It is infinite if no multiple of w meets a hard margin."""

    objective: float
    gap: float
    estimate: float  # the gap without its allowance for rounding
    offset: float  # the best free intercept for w, or 0
    scale: float
    dual_scale: float  # the gap is that of this multiple of α
    squared_norm: float
    least_norm: float  # no separator with margins of 1 is shorter


@dataclass(frozen=True, eq=False, kw_only=True)
class SvmDual:
    """The dual problem: its box, the best intercept for a model, and the gap between a model and a dual point."""

    y: Floats
    lam: Fraction
    row_norm: float  # at least every ‖φ(x_i)‖
    weights: Floats | None = None  # positive; None is 1 for each row
    free: bool = False
    hard: bool = False
    indefinite: bool = False  # then there is no gap, and a measure's only says how far c is from being stationary

    @cached_property
    def _total_weight(self) -> Fraction | int:
        return len(self.y) if self.weights is None else exact_sum(self.weights)

    @cached_property
    def cap(self) -> float:
        """C, rounded down."""
        exact = box(lam=self.lam, rows=self._total_weight)
        return math.inf if self.hard else float(exact) if float(exact) <= exact else math.nextafter(float(exact), 0)

    @cached_property
    def caps(self) -> Floats:
        """The bound on each α_i: C times the row's weight, rounded down."""
        if self.weights is None or self.hard:
            return np.full(len(self.y), self.cap)
        return products_rounded_down(self.cap, self.weights)

    @cached_property
    def low(self) -> Floats:
        return np.where(self.y > 0, 0, -self.caps)

    @cached_property
    def high(self) -> Floats:
        return np.where(self.y > 0, self.caps, 0)

    def balanced(self, c: Floats) -> Floats:
        """With Σ c_i near 0, if that is needed. The heavier class gives way, in its rows below the cap if it can."""
        excess, sizes = float(c.sum()), np.abs(c)
        if not self.free or abs(excess) <= 4 * EPSILON * sizes.sum():
            return c
        heavy = c * math.copysign(1, excess) > 0
        inside = heavy & (sizes < self.caps)
        giving = inside if sizes @ inside > abs(excess) else heavy
        return np.where(giving, c * max(0.0, 1 - abs(excess) / (sizes @ giving)), c)

    def offset(self, scores: Floats) -> float:
        """The middle of the best free intercepts. The sum of the losses has a kink at each y_i − score_i."""
        if not self.free:
            return 0.0
        if self.hard:
            return float(-scores[self.y > 0].min() - scores[self.y < 0].max()) / 2
        if self.weights is not None:
            order = np.argsort(kinks := self.y - scores)
            weights, positive = self.weights[order], self.y[order] > 0
            # The slope between two kinks is the weight of the negative rows before, less that of the positive after.
            rising, falling = np.cumsum(weights * ~positive)[:-1], np.cumsum((weights * positive)[::-1])[-2::-1]
            level = 1 + len(order) * EPSILON
            ends = [np.count_nonzero(rising * level < falling), np.count_nonzero(rising <= falling * level)]
            return float(kinks[order[ends]].mean())
        positives = int(np.count_nonzero(self.y > 0))
        return float(np.partition(self.y - scores, [positives - 1, positives])[positives - 1 : positives + 1].mean())

    def _mean_hinge(self, margins: Floats) -> float:
        losses = np.maximum(1 - margins, 0)
        if self.weights is None:
            return float(losses.sum()) / len(losses)
        return float((self.weights / float(self._total_weight) + 2.0**-900) @ losses)  # no share is lost to underflow

    def measure(
        self,
        w: ComputedVector,
        c: Floats,
        combination: tuple[float, float] | None = None,
        remainder: Floats | None = None,
    ) -> SvmGap:
        """``combination`` is ‖Σ c_i φ(x_i)‖² as computed and an upper bound on it; by default that sum is w.

        With a ``remainder``, the dual point is c + remainder, and c is that sum rounded.
        """
        if remainder is not None:
            assert (c + remainder == c).all()
            assert not remainder[np.abs(c) == self.caps].any()
        assert ((self.low <= c) & (c <= self.high)).all()
        rows, lam, offset = len(c), float(self.lam), self.offset(w.scores)
        by_row, (squared_length, upper_bound) = (rows + 8) * EPSILON, combination or (w.squared_norm, w.upper_bound)

        # Taking the residual of Σ c_i from the heavier class costs Σ α that much, and moves Σ c φ(x) by R times it.
        terms = c if remainder is None else np.append(c, remainder)
        residual = abs(math.fsum(terms[terms != 0].tolist())) * (1 + 2 * EPSILON) if self.free else 0.0
        total = float(np.abs(c).sum())
        least = max(0.0, total * (1 - by_row) - residual)
        longest = (math.sqrt(upper_bound) + residual * self.row_norm) * (1 + 4 * EPSILON)
        shrink, below = ridge_dual_value(
            least, longest, 1.0, 1e30 if self.hard else 1.0
        )  # every such multiple is feasible
        shrink = 1.0 if self.indefinite else shrink

        margins = self.y * (w.scores + offset)
        errors = w.errors + 4 * EPSILON * (np.abs(w.scores) + (1 + abs(offset)))
        scale, plain_scale, loss, most_loss = 1.0, 1.0, 0.0, 0.0
        if self.hard:
            narrowest = float((margins - errors).min())
            scale = (1 + 4 * EPSILON) / narrowest if narrowest > 0 else math.inf
            plain_scale = 1 / float(margins.min()) if narrowest > 0 else math.inf
        else:
            loss, most_loss = self._mean_hinge(margins), self._mean_hinge(margins - errors)
        objective = lam * w.squared_norm * scale * scale / 2 + loss
        above = (lam * w.upper_bound * scale * scale / 2 + most_loss) * (1 + by_row)
        estimate = (
            lam * (w.squared_norm * plain_scale * plain_scale + shrink * (shrink * squared_length - 2 * total)) / 2
        )
        if not above < 1e290:
            objective = gap = estimate = math.inf
        else:
            estimate += loss
            gap = max(estimate, EPSILON) if self.indefinite else duality_gap(above, [self.lam * below])
        return SvmGap(
            objective=objective,
            gap=gap,
            estimate=estimate,
            offset=offset,
            scale=scale,
            dual_scale=shrink,
            squared_norm=w.squared_norm * scale * scale,
            least_norm=least / longest * (1 - 4 * EPSILON),
        )
