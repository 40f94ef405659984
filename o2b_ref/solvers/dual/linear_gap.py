"""The duality gap of a linear model, with more care for rounding where that would otherwise decide the gap."""

from functools import cached_property

import numpy as np

from ..certificates.svm_dual import ComputedVector, SvmDual
from ..rows import EPSILON, Floats, Rows, dense, length, most_entries
from .precise_sums import precise_combination
from .stopping import DualIterate

NEGLIGIBLE = 1 / 32  # of the gap, as an allowance for rounding
TINY = 1e-9  # of the objective, as the rounding of a score
UNEVEN = 1e4  # above this ‖w‖·R, the rounding of a score is bounded column by column


class LinearGap:
    """Turns a dual point c and a model w into a measured candidate."""

    def __init__(self, rows: Rows, problem: SvmDual) -> None:
        self._rows, self._problem = rows, problem
        self._by_row, self._by_feature = (most_entries(rows.X) + 8) * EPSILON, (rows.features + 8) * EPSILON
        self._norms = np.sqrt(rows.squared_norms + rows.features * 2.0**-1022) * (1 + self._by_row)

    @cached_property
    def _column_sizes(self) -> Floats:
        X = self._rows.X
        return np.maximum(dense(X.max(axis=0)), -dense(X.min(axis=0))).ravel()

    def _length(self, v: Floats) -> float:
        return length(v) * (1 + self._by_feature)

    def _vector(self, w: Floats) -> ComputedVector:
        norm = self._length(w)
        reach = norm * self._norms  # at least Σ_j |w_j x_ij|
        if norm * self._problem.row_norm > UNEVEN:
            reach = np.minimum(reach, float(self._column_sizes @ np.abs(w)) * (1 + self._by_feature) + 1e-290)
        return ComputedVector(self._rows.X @ w, self._by_row * reach, float(w @ w), norm * norm)

    def _slackness(self, c: Floats, margins: Floats) -> float:
        """The gap if w were Σ c_i x_i, on the scale of the dual: how far the rows are from complementary slackness."""
        alpha = np.abs(c)
        unused = alpha if self._problem.hard else self._problem.caps - alpha
        return float(alpha @ np.maximum(margins - 1, 0) + unused @ np.maximum(1 - margins, 0))

    def _stretch(self, w: ComputedVector, margins: Floats, offset: float) -> float:
        """A multiple of w that takes the rows on the margin, or all the rows, clear of any loss, if that is better.

        Where the objective is tiny, the loss of those rows or the allowance for it would be most of the gap.
        """
        error = float(w.errors.max()) + 8 * EPSILON * (1 + abs(offset))
        least = [float(margins.min())] + [1.0] * (error > TINY * float(self._problem.lam) * w.squared_norm)
        if not (stretches := [1 / (margin - 4 * error) for margin in least if 0.01 < margin - 4 * error < 1]):
            return 1.0

        def objective(t: float) -> float:
            return t * t * w.squared_norm / 2 + float(self._problem.caps @ np.maximum(1 - t * (margins - w.errors), 0))

        return min([1.0, *stretches], key=objective)

    def __call__(self, c: Floats, w: Floats) -> DualIterate:
        problem, function, remainder = self._problem, self._vector(w), None
        offset = problem.offset(function.scores)
        margins = problem.y * (function.scores + offset)
        if not problem.hard and (stretch := self._stretch(function, margins, offset)) > 1:
            function, margins = self._vector(w := w * stretch), margins * stretch

        combination, rounding = c @ self._rows.X, (np.count_nonzero(c) + 8) * EPSILON * float(np.abs(c) @ self._norms)
        cost = rounding * (rounding + self._length(w))
        negligible = (len(c) + 8) * EPSILON * float(np.abs(c).sum()) / NEGLIGIBLE  # beside the allowance for Σ α_i
        if cost > negligible:
            negligible = max(negligible, NEGLIGIBLE * self._slackness(c, margins))
        if cost > negligible > 0:
            precise = precise_combination(self._rows.X, problem, c, w, negligible)
            c, remainder, combination = precise.c, precise.remainder, precise.vector
            longest = self._length(np.abs(combination) + precise.errors) * (1 + 4 * EPSILON)
        else:
            longest = (self._length(combination) + rounding) * (1 + 4 * EPSILON)
        measure = problem.measure(function, c, (float(combination @ combination), longest * longest), remainder)
        return DualIterate(c, w, measure, remainder)
