"""The built-in losses of one score: their subgradients for a run, and their values and dual points for its gap."""

import copy
import math
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from scipy import sparse, special

from ..certificates.gap import TINY, Gap, MeanLoss, Minorant
from ..certificates.objective import LOSSES, Objective
from ..rows import EPSILON, Floats, Indices, Matrix, Rows

HINGE, LOGISTIC, SQUARED, LABELS = range(4)  # the kinds of loss; the first three are in the order of ``LOSSES``
LONG_ROW = 1e6  # longer rows are summed in extended precision


def slope(kind: int, score: float, y: float) -> float:
    """A loss's derivative in the score. A margin of exactly 1 is not violated. Numba also compiles this."""
    if kind == SQUARED:
        return score - y
    if kind == LOGISTIC:
        return -y / (1 + math.exp(min(y * score, 700.0)))
    return -y if y * score < 1 else 0.0


def combination(X: Matrix, slopes: Floats, precision: Any) -> tuple[Floats, float]:
    """Xᵀ·``slopes``, and its error as a share of R·Σ |slope|."""
    total = X.astype(precision, copy=False).T @ slopes.astype(precision, copy=False)
    return total.astype(np.float64, copy=False), len(slopes) * float(np.finfo(precision).eps) + 16 * EPSILON


def _mean_loss(kind: int, scores: Floats, y: Floats, features: int, reach: float) -> MeanLoss:
    """The mean loss, from computed scores. ``reach`` is R times the model's norm."""
    error = (features + 8) * EPSILON * (reach + (kind == HINGE)) + TINY
    if kind == SQUARED:
        losses, most = (scores - y) ** 2 / 2, (np.abs(scores - y) + error) ** 2 / 2
    else:
        losses = np.maximum(1 - y * scores, 0) if kind == HINGE else np.logaddexp(0, -y * scores)
        most = losses + error
    return MeanLoss(float(losses.mean()), float(most.mean()) * (1 + (len(scores) + 16) * EPSILON))


def _minorant(kind: int, X: Matrix, y: Floats, a: Floats, row_norm: float, precision: Any) -> Minorant:
    """The mean of the highest lines with the slopes ``a`` that lie below the losses."""
    if kind == SQUARED:
        heights, sizes = -a * y - a * a / 2, np.abs(a * y) + a * a / 2
    else:
        alpha = np.clip(-a * y, 0, 1)
        heights = alpha if kind == HINGE else special.entr(alpha) + special.entr(1 - alpha)
        a, sizes = -alpha * y, heights + (kind == LOGISTIC)
    constant = float(heights.mean() - (len(a) + 16) * EPSILON * sizes.mean()) - TINY
    total, error = combination(X, a, precision)
    return Minorant(constant, total / len(a), error * row_norm * float(np.abs(a).mean()) + TINY)


class PegasosLoss:
    """The hinge loss on rows that stay dense or sparse, with the tally that a PEGASOS engine keeps of its tests."""

    def __init__(self, rows: Rows, row_norm: float) -> None:
        self.rows, self.y, self.row_norm = rows, rows.y, row_norm
        self.tally = np.zeros(2 * len(rows), dtype=np.int64)  # row i has passed [2i] margin tests and failed [2i + 1]

    def alpha(self, scores: Floats) -> Floats:
        """The share of each row's visits that violated the margin; without a visit, whether its score does."""
        failed = self.tally[1::2]
        visits = self.tally[::2] + failed
        return np.where(visits > 0, failed / np.maximum(visits, 1), self.y * scores < 1)

    def measure(self, w: Floats, norm: float) -> tuple[MeanLoss, list[Minorant]]:
        """As ``BuiltInLoss.measure``. The one dual point is the run's ``alpha``, so before any step there is none."""
        X, scores = self.rows.X, self.rows.X @ w
        loss = _mean_loss(HINGE, scores, self.y, len(w), self.row_norm * norm)
        if not self.tally.any():
            return loss, []
        return loss, [_minorant(HINGE, X, self.y, -self.y * self.alpha(scores), self.row_norm, np.float64)]


class BuiltInLoss(ABC):
    """A loss for the general loop. Example i has the rows from ``spans[i]`` up to ``spans[i + 1]``.

    Each row has ``outputs`` scores. ``slopes`` and ``pairs`` add up, over an example's ``visits``, what its
    subgradients were made of. Their means are a dual point.
    """

    kind: int
    EXACT_VISITS = 2.0**52  # up to this, sums of whole numbers are exact

    def __init__(self, rows: Rows, row_norm: float, outputs: int = 1, spans: Indices | None = None) -> None:
        X = sparse.csr_array(rows.X)
        self.X, self.y, self.row_norm, self.outputs = X, rows.y, row_norm, outputs
        self.columns, self.starts = X.indices.astype(np.intp), X.indptr.astype(np.intp)
        self.spans = np.arange(len(rows) + 1) if spans is None else spans
        self.precision = np.longdouble if row_norm > LONG_ROW else np.float64
        linked = 0 if spans is None else outputs
        self.dimension = (rows.features + linked) * outputs
        self.visits = np.zeros(len(self.spans) - 1)
        self.slopes, self.pairs = np.zeros((len(rows), outputs)), np.zeros((len(self.visits), linked, linked))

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
        """The mean loss of w, and dual points, the run's last. ``norm`` is w's, in the dual of ``row_norm``'s."""


class ScalarLoss(BuiltInLoss):
    """The hinge, logistic or squared loss of the score ⟨w, x⟩."""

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

    def measure(self, w: Floats, norm: float) -> tuple[MeanLoss, list[Minorant]]:
        """The dual points are the slopes at w, and each row's mean slope in the run."""
        y, scores = self.y, self.X @ w
        if self.kind == SQUARED:
            tangents = scores - y
        else:
            tangents = -y * (y * scores < 1 if self.kind == HINGE else special.expit(-y * scores))
        means = np.where(self.visits > 0, self.slopes[:, 0] / np.maximum(self.visits, 1), tangents)
        lines = [_minorant(self.kind, self.X, y, a, self.row_norm, self.precision) for a in (tangents, means)]
        return _mean_loss(self.kind, scores, y, len(w), self.row_norm * norm), lines


def gap_of(objective: Objective, lam: float, loss: BuiltInLoss | PegasosLoss, w: Floats) -> Gap:
    """The duality gap of w against the best of the dual points that the loss gives."""
    mean, lines = loss.measure(w, objective.norm(w))
    return objective.gap(w, mean, [objective.dual_value(line, lam) for line in lines], lam)
