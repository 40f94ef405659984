"""The max-margin loss of sequences by block coordinate ascent on its dual.

Each sequence spreads a total of 1 over a few labellings. A visit adds the labelling that Viterbi decoding finds, and
moves shares between pairs of them. Shares are whole multiples of a power of 2, so the dual point is exactly feasible.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from ..rows import Floats, Indices
from .chains import ChainLoss, decode
from .losses import BuiltIn

PASSES = 400
MOVES = 8  # between two labellings, in one visit
MEASURE_EVERY = 3  # passes
SAMPLES = 8  # of the iterates in each pass, whose average is far nearer to the optimum than any one of them
RECENCY = 8  # the weight of sample t in that average grows as t^(RECENCY − 1)


class _Block:
    """One sequence: its rows on the columns that they use, and its ``labellings`` with their ``shares``."""

    def __init__(self, loss: ChainLoss, first: int, end: int, whole: float) -> None:
        part = loss.X[first:end]
        self.columns, places = np.unique(part.indices, return_inverse=True)
        self.X = sparse.csr_array((part.data, places, part.indptr), shape=(end - first, len(self.columns)))
        self.transposed, self.classes, self.truth = self.X.T, loss.outputs, loss.labels[first:end]
        self.labellings, self.shares, self.whole = self.truth[None], np.array([whole]), whole

    def counts(self, labellings: Indices, shares: Floats) -> tuple[Floats, Floats]:
        """The total share of each label in each row, and of each pair of neighbouring labels."""
        k, n = self.classes, len(self.truth)
        labels = np.bincount((labellings + k * np.arange(n)).ravel(), shares.repeat(n), n * k)
        pairs = np.bincount((labellings[:, :-1] * k + labellings[:, 1:]).ravel(), shares.repeat(n - 1), k * k)
        return labels.reshape(n, k), pairs.reshape(k, k)

    def _features(self) -> Floats:
        """For each labelling, its features less those of the first, on the labels that are in use."""
        used, labels = np.unique(self.labellings, return_inverse=True)
        chosen = (labels.reshape(self.labellings.shape).T[:, :, None] == np.arange(len(used))).astype(float)
        n, count, _ = chosen.shape
        own = (self.transposed @ chosen.reshape(n, -1)).reshape(len(self.columns), count, -1).transpose(1, 0, 2)
        pairs = chosen[:-1].transpose(1, 2, 0) @ chosen[1:].transpose(1, 0, 2)
        features = np.concatenate([own, pairs], axis=1).reshape(count, -1)
        return np.asarray(features - features[0])

    def visit(self, weights: Floats, transitions: Floats, rate: float, least: float, backend: str) -> float:
        """Raise the dual, unless this sequence's part of the gap, which is returned, is at most ``least``.

        The model is −``rate`` times the sum, over all sequences, of the mean subgradient of their labellings.
        """
        n = len(self.truth)
        scores = self.X @ weights[self.columns] + (np.arange(self.classes) != self.truth[:, None])
        every = np.vstack([self.labellings, decode(scores, transitions, np.array([0, n]), backend)])
        values = (scores[np.arange(n), every].sum(axis=1) + transitions[every[:, :-1], every[:, 1:]].sum(axis=1)) / n
        if (gap := float(values[-1] - self.shares @ values[:-1] / self.whole)) <= least:
            return gap
        self.labellings, before = every, np.append(self.shares, 0)
        shares, features = before.copy(), self._features()
        gram = features @ features.T * (rate / (n * n * self.whole))
        for _ in range(MOVES):
            up, down = values.argmax(), np.where(shares > 0, values, np.inf).argmin()
            if (rise := values[up] - values[down]) <= gap / 20:
                break
            curvature = gram[up, up] + gram[down, down] - 2 * gram[up, down]
            moved = shares[down] if rise >= curvature * shares[down] else np.floor(rise / curvature)
            shares[up] += moved
            shares[down] -= moved
            values -= moved * (gram[up] - gram[down])
        labels, pairs = self.counts(every, (shares - before) * (rate / (n * self.whole)))
        weights[self.columns] -= self.transposed @ labels
        transitions -= pairs
        self.labellings, self.shares = every[shares > 0], shares[shares > 0]
        return gap


def sequence_points(loss: ChainLoss, lam: float, seed: int, backend: str) -> Iterator[tuple[Floats, BuiltIn]]:
    """Better and better weights, each with the loss at its dual point."""
    spans, random = loss.spans.tolist(), np.random.default_rng(seed)
    whole = loss.EXACT_VISITS / 2 ** int(np.diff(spans).max()).bit_length()  # so that a sum over a sequence is exact
    blocks = [_Block(loss, first, end, whole) for first, end in pairwise(spans)]
    matrix, gaps = np.zeros(loss.dimension).reshape(-1, loss.outputs), np.zeros(len(blocks))
    weights, transitions = matrix[: loss.X.shape[1]], matrix[loss.X.shape[1] :]
    average, samples = matrix.copy(), 0
    for done in range(1, PASSES + 1):
        least = gaps.mean() / 5
        for part in np.array_split(random.permutation(len(blocks)), min(SAMPLES, len(blocks))):
            for i in part.tolist():
                gaps[i] = blocks[i].visit(weights, transitions, 1 / (lam * len(blocks)), least, backend)
            samples += 1
            average += (matrix - average) * (RECENCY / (samples + RECENCY - 1))
        if done % MEASURE_EVERY == 0:
            sums = [b.counts(np.vstack([b.labellings, b.truth]), np.append(b.shares, -whole)) for b in blocks]
            slopes, pairs = np.concatenate([each[0] for each in sums]), np.array([each[1] for each in sums])
            times = loss.EXACT_VISITS / whole
            yield average.flatten(), loss.with_dual_point(slopes * times, pairs * times)
