"""The max-margin loss of multiclass labels and of label sequences, and Viterbi decoding.

The weights are a matrix with a column for each label. It has a row for each feature, and for sequences then a row for
each label that may come before.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ...errors import LimitError
from .. import backends, validation
from ..certificates.gap import MeanLoss, Minorant
from ..rows import EPSILON, Floats, Indices, Rows
from .losses import LABELS, BuiltInLoss, combination

MAX_TALLY = 2 * 10**8


def viterbi(scores: Floats, transitions: Floats) -> Indices:
    """The labels with the highest sum of ``scores[j, label]`` and ``transitions[label before, label]``."""
    best, arriving, backs = scores[0], np.ascontiguousarray(transitions.T), []
    every = np.arange(len(best))
    for row in scores[1:]:
        ways = arriving + best
        backs.append(back := ways.argmax(axis=1))
        best = ways[every, back] + row
    labels = [best.argmax()]
    for back in reversed(backs):
        labels.append(back[labels[-1]])
    return np.array(labels[::-1])


def decode(scores: Floats, transitions: Floats, spans: Indices, backend: str = "numpy") -> Indices:
    """The best labels of each sequence. Without transitions, the rows are on their own."""
    if not len(transitions):
        return np.asarray(scores.argmax(axis=1))
    best: Callable[[Floats, Floats], Indices] = viterbi
    if backends.resolve(backend) == "numba":
        from .compiled import viterbi as best
    return np.concatenate([best(scores[start:stop], transitions) for start, stop in pairwise(spans.tolist())])


class ChainLoss(BuiltInLoss):
    """``rows.y`` holds each row's label, from 0. Without ``spans`` it is the multiclass loss."""

    kind = LABELS

    def __init__(self, rows: Rows, classes: int, spans: Indices | None, backend: str) -> None:
        validation.check_width(rows.features * classes)
        if classes * (len(rows) + (0 if spans is None else classes * len(spans))) > MAX_TALLY:
            raise LimitError(
                f"{classes:,} classes on this many rows are past the limit of {MAX_TALLY:,} on "
                "rows × classes + sequences × classes²"
            )
        super().__init__(rows, rows.row_norm, classes, spans)
        self.labels, self._features, self._backend = rows.y.astype(np.intp), rows.features, backend
        self._row_of = np.repeat(np.arange(len(rows)), np.diff(self.starts))

    def subgradient(self, i: int, v: Floats, multiplier: float) -> tuple[Indices, Floats]:
        first, end, k = self.spans[i], self.spans[i + 1], self.outputs
        entries, matrix = slice(self.starts[first], self.starts[end]), v.reshape(-1, k)
        columns, values, rows = self.columns[entries], self.X.data[entries], self._row_of[entries] - first
        truth, places = self.labels[first:end], np.arange(end - first)
        if len(truth) == 1:
            scores = (values @ matrix[columns])[None]
        else:
            cells = (rows[:, None] * k + np.arange(k)).ravel()
            scores = np.bincount(cells, (values[:, None] * matrix[columns]).ravel(), len(truth) * k).reshape(-1, k)
        scores = scores * multiplier + (np.arange(k) != truth[:, None])
        rival = scores.argmax(axis=1) if len(truth) == 1 else viterbi(scores, matrix[self._features :] * multiplier)
        self.visits[i] += 1
        if not (wrong := rival != truth).any():
            return columns[:0], values[:0]
        where, what = [], []
        for labels, sign in ((rival, 1.0), (truth, -1.0)):
            self.slopes[first + places, labels] += sign
            where.append((columns * k + labels[rows])[wrong[rows]])
            what.append(sign * values[wrong[rows]])
            if len(truth) > 1:
                np.add.at(self.pairs[i], (labels[:-1], labels[1:]), sign)
                where.append((self._features + labels[:-1]) * k + labels[1:])
                what.append(np.full(len(truth) - 1, sign))
        return np.concatenate(where), np.concatenate(what) / len(truth)

    def measure(self, w: Floats, norm: float) -> tuple[MeanLoss, list[Minorant]]:
        """The dual point gives each example the mean of the rivals that its visits found, or else the truth."""
        matrix, lengths, every = w.reshape(-1, self.outputs), np.diff(self.spans), np.arange(len(self.labels))
        transitions, truth = matrix[self._features :], self.labels
        scores = self.X @ matrix[: self._features] + (np.arange(self.outputs) != truth[:, None])
        rival = decode(scores, transitions, self.spans, self._backend)
        gains = scores[every, rival] - scores[every, truth]
        if len(transitions):
            links = np.append(0, transitions[rival[:-1], rival[1:]] - transitions[truth[:-1], truth[1:]])
            links[self.spans[:-1]] = 0
            gains += links
        loss = float(np.maximum(np.add.reduceat(gains, self.spans[:-1]) / lengths, 0).mean())
        # Rounding can misjudge a score, and so the choice of the rival, and then the rival's gain.
        error = 4 * (self._features + 2 * int(lengths.max()) + 8) * EPSILON * ((self.row_norm + 1) * norm + 1)
        most = loss + error
        if not len(transitions):  # a row whose own class wins by more than the error has no loss
            own, scores[every, truth] = scores[every, truth], -np.inf
            most = float(np.maximum(scores.max(axis=1) - own + error, 0).mean())

        shares, by_row = 1 / (np.maximum(self.visits, 1) * lengths * len(lengths)), (len(truth) + 16) * EPSILON
        slopes = self.slopes * np.repeat(shares, lengths)[:, None]
        total, rounding = combination(self.X, slopes, self.precision)
        slope = np.concatenate([total.ravel(), np.tensordot(shares, self.pairs, 1).ravel()])
        constant = -float(slopes[every, truth].sum()) * (1 - by_row)
        rounding *= self.row_norm * float(np.abs(slopes).sum())
        rounding += by_row * float(shares @ np.abs(self.pairs).sum(axis=(1, 2)))
        return MeanLoss(loss, most * (1 + by_row)), [Minorant(constant, slope, rounding)]
