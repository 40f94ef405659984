"""What a built-in loss gives to the loop and to the gap, and the losses of one score."""

import copy
from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from scipy import sparse, special

from ..certificates.minorants import TINY, MeanLoss, Minorant
from ..certificates.objective import LOSSES
from ..rows import EPSILON, Floats, Indices, Rows
from .scalar_formulas import HINGE, LOGISTIC, SQUARED, slope

LONG_ROW = 1e6


class BuiltIn(ABC):
    """Example i has the rows from ``spans[i]`` up to ``spans[i + 1]``, and each row has ``outputs`` scores.

    ``slopes`` and ``pairs`` add up, over an example's ``visits``, what its subgradients were made of. Their means are a
    dual point.
    """

    kind: int
    EXACT_VISITS = 2.0**52  # up to this, sums of whole numbers are exact

    def __init__(self, rows: Rows, row_norm: float, outputs: int = 1, spans: Indices | None = None) -> None:
        X = sparse.csr_array(rows.X)
        self.X, self.y, self.row_norm, self.outputs = X, rows.y, row_norm, outputs
        self.columns, self.starts = X.indices.astype(np.intp), X.indptr.astype(np.intp)
        self.spans = np.arange(len(rows) + 1) if spans is None else spans
        linked = 0 if spans is None else outputs
        self.dimension = (rows.features + linked) * outputs
        self.visits = np.zeros(len(self.spans) - 1)
        self.slopes, self.pairs = np.zeros((len(rows), outputs)), np.zeros((len(self.visits), linked, linked))

    def combination(self, slopes: Floats) -> tuple[Floats, float]:
        """Xᵀ·``slopes``, and its error as a share of R·Σ |slope|. Very long rows are summed in extended precision."""
        kind = np.longdouble if self.row_norm > LONG_ROW else np.float64
        total = self.X.astype(kind, copy=False).T @ slopes.astype(kind, copy=False)
        return total.astype(np.float64, copy=False), len(slopes) * float(np.finfo(kind).eps) + 16 * EPSILON

    def with_dual_point(self, slopes: Floats, pairs: Floats | None = None) -> Self:
        """The same loss, as if each example had had ``EXACT_VISITS`` visits with these sums."""
        other = copy.copy(self)
        other.visits, other.slopes = np.full(len(self.visits), self.EXACT_VISITS), slopes
        other.pairs = self.pairs if pairs is None else pairs
        return other

    @abstractmethod
    def subgradient(self, i: int, v: Floats, multiplier: float) -> tuple[Indices, Floats]:
        """At w = multiplier·v, as columns and entries that add up. It also counts the visit."""

    @abstractmethod
    def measure(self, w: Floats, norm: float) -> tuple[MeanLoss, list[Minorant]]:
        """``norm`` is that of w, as computed, in the norm to which ``row_norm`` is dual."""


class ScoreLoss(BuiltIn):
    def __init__(self, name: str, rows: Rows, row_norm: float) -> None:
        super().__init__(rows, row_norm)
        self.kind = LOSSES.index(name)

    def subgradient(self, i: int, v: Floats, multiplier: float) -> tuple[Indices, Floats]:
        start, stop = self.starts[i], self.starts[i + 1]
        columns, values = self.columns[start:stop], self.X.data[start:stop]
        a = slope(self.kind, multiplier * float(v[columns] @ values), float(self.y[i]))
        self.visits[i] += 1
        self.slopes[i, 0] += a
        return (columns, a * values) if a else (columns[:0], values[:0])

    def _minorant(self, a: Floats) -> Minorant:
        """The mean of the highest lines with the slopes ``a`` that lie below the losses."""
        if self.kind == SQUARED:
            heights, sizes = -a * self.y - a * a / 2, np.abs(a * self.y) + a * a / 2
        else:
            alpha = np.clip(-a * self.y, 0, 1)
            heights = alpha if self.kind == HINGE else special.entr(alpha) + special.entr(1 - alpha)
            a, sizes = -alpha * self.y, heights + (self.kind == LOGISTIC)
        by_row = (len(a) + 16) * EPSILON
        constant = float(heights.mean() - by_row * sizes.mean()) - TINY
        total, error = self.combination(a)
        return Minorant(constant, total / len(a), error * self.row_norm * float(np.abs(a).mean()) + TINY)

    def measure(self, w: Floats, norm: float) -> tuple[MeanLoss, list[Minorant]]:
        """The dual points are the slopes at w, and each row's mean slope in the run."""
        scores, error = self.X @ w, (len(w) + 8) * EPSILON * self.row_norm * norm + TINY
        if self.kind == SQUARED:
            tangents = scores - self.y
            losses, most = tangents**2 / 2, (np.abs(tangents) + error) ** 2 / 2
        else:
            margins = self.y * scores
            losses = np.maximum(1 - margins, 0) if self.kind == HINGE else np.logaddexp(0, -margins)
            tangents = -self.y * (margins < 1 if self.kind == HINGE else special.expit(-margins))
            most = losses + error
        means = np.where(self.visits > 0, self.slopes[:, 0] / np.maximum(self.visits, 1), tangents)
        loss = MeanLoss(float(losses.mean()), float(most.mean()) * (1 + (len(scores) + 16) * EPSILON))
        return loss, [self._minorant(tangents), self._minorant(means)]
