"""The max-margin loss of sequences by block coordinate ascent on its dual.

Each sequence spreads a fixed total over a few labellings. A step moves a share from the worst of them to the one that
Viterbi decoding finds. Shares are whole numbers, so the dual point is exactly feasible.
"""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import backends
from ...rows import Floats, Indices
from ..chains import ChainLoss, viterbi
from ..losses import BuiltInLoss

PASSES, VISITS = 600, 120_000  # it ends after both; a few sequences need more passes, as each weighs more against λ
MEASURE_EVERY = 4  # passes, and that many more after each PASSES
STRETCH = 1.003  # costs 0.6% of the penalty, and lifts the margins that are just short, which a small λ makes costly
STEPS = 8  # at most, in one visit to a sequence


def _scores(weights: Floats, columns: Indices, values: Floats, truth: Indices) -> Floats:
    """Each row's score for each label, plus 1 for a wrong one."""
    return np.asarray((values[:, None] @ weights[columns])[:, 0] + (np.arange(weights.shape[1]) != truth[:, None]))


def _path_scores(labellings: Indices, own: Floats, transitions: Floats) -> Floats:
    """The score of each labelling, divided by its length."""
    linked = transitions[labellings[:, :-1], labellings[:, 1:]].sum(axis=1)
    return np.asarray((own[np.arange(len(own)), labellings].sum(axis=1) + linked) / len(own))


def _shift(matrix: Floats, columns: Indices, values: Floats, up: Indices, down: Indices, times: float) -> float:
    """Add ``times`` the features of ``up`` less those of ``down``, and say by how much ‖matrix‖² grew."""
    k, flat, both, rows = matrix.shape[1], matrix.reshape(-1), np.array([up, down]), up != down
    own, linked = columns[rows] * k + both[:, rows, None], (len(matrix) - k + both[:, :-1]) * k + both[:, 1:]
    cells, places = np.unique(np.hstack([own.reshape(2, -1), linked]), return_inverse=True)
    amounts = np.append(values[rows], np.ones(len(up) - 1)) * times
    change = np.bincount(places.ravel(), np.append(amounts, -amounts))
    flat[cells] += change
    return float(change @ (2 * flat[cells] - change))


class _Routines(NamedTuple):
    """The inner loops, in NumPy or compiled."""

    scores: Callable[[Floats, Indices, Floats, Indices], Floats]
    viterbi: Callable[[Floats, Floats], Indices]
    path_scores: Callable[[Indices, Floats, Floats], Floats]
    shift: Callable[[Floats, Indices, Floats, Indices, Indices, float], float]


def _routines(backend: str) -> _Routines:
    if backends.resolve(backend) != "numba":
        return _Routines(_scores, viterbi, _path_scores, _shift)
    from .. import compiled
    from . import compiled_blocks

    return _Routines(compiled_blocks.scores, compiled.viterbi, compiled_blocks.path_scores, compiled_blocks.shift)


class _Block:
    """One sequence, with its rows padded to one width, and its ``labellings`` with their ``shares``."""

    def __init__(self, X: sparse.csr_array, truth: Indices, total: float) -> None:
        lengths = np.diff(X.indptr)
        filled = np.arange(lengths.max()) < lengths[:, None]
        self.columns, self.values = np.zeros(filled.shape, dtype=np.intp), np.zeros(filled.shape)
        self.columns[filled], self.values[filled] = X.indices, X.data
        self.truth, self.total, self.labellings, self.shares = truth, total, truth[None].copy(), np.array([total])

    def visit(self, matrix: Floats, scratch: Floats, rate: float, least: float, routines: _Routines) -> float:
        """Raise the dual until this sequence's part of the gap is at most ``least``, and give that part as it was.

        The ``matrix`` is −``rate`` times the sum, over all sequences, of the shares times their subgradients.
        ``scratch`` has its shape, and is zero between steps, but for rounding.
        """
        n, transitions, entries = len(self.truth), matrix[-matrix.shape[1] :], (self.columns, self.values)
        first = 0.0
        for step in range(STEPS):
            own = routines.scores(matrix, *entries, self.truth)
            best = routines.viterbi(own, transitions)
            totals = routines.path_scores(self.labellings, own, transitions)
            top = float(routines.path_scores(best[None], own, transitions)[0])
            down, up = int(totals.argmin()), int(totals.argmax())
            gap = top - float(self.shares @ totals) / self.total
            first = first if step else gap
            if gap <= max(least, first / 4):
                break
            if top > totals[up]:
                up, self.labellings = len(totals), np.concatenate([self.labellings, best[None]])
                self.shares = np.concatenate([self.shares, [0.0]])
            pair = self.labellings[up], self.labellings[down]
            curvature = routines.shift(scratch, *entries, *pair, 1.0) * rate / (n * n)
            routines.shift(scratch, *entries, *pair, -1.0)
            rise, held = top - totals[down], self.shares[down]
            moved = held if rise >= curvature * held else math.floor(rise / curvature)
            routines.shift(matrix, *entries, *pair, -moved * rate / n)
            self.shares[up] += moved
            self.shares[down] -= moved
            if moved in (0, held):
                self.labellings, self.shares = self.labellings[self.shares > 0], self.shares[self.shares > 0]
        return first

    def sums(self, k: int) -> tuple[Floats, Floats]:
        """The total share of each label in each row, and of each pair of neighbours, less that of the truth."""
        every, n = np.vstack([self.labellings, self.truth]), len(self.truth)
        shares = np.append(self.shares, -self.total)
        labels = np.bincount((every + k * np.arange(n)).ravel(), shares.repeat(n), n * k)
        pairs = np.bincount((every[:, :-1] * k + every[:, 1:]).ravel(), shares.repeat(n - 1), k * k)
        return labels.reshape(n, k).astype(float), pairs.reshape(k, k).astype(float)


def sequence_points(loss: ChainLoss, lam: float, seed: int, backend: str) -> Iterator[tuple[Floats, BuiltInLoss]]:
    """Better and better weights, each with the loss at its dual point."""
    times = 2 ** int(np.diff(loss.spans).max()).bit_length()  # so that a sum over a whole sequence is exact
    total, random, routines = loss.EXACT_VISITS / times, np.random.default_rng(seed), _routines(backend)
    blocks = [_Block(loss.X[a:b], loss.labels[a:b], total) for a, b in pairwise(loss.spans.tolist())]
    matrix, scratch = np.zeros((2, loss.dimension // loss.outputs, loss.outputs))
    gaps, rate = np.zeros(len(blocks)), 1 / (lam * len(blocks) * total)
    for done in range(1, max(PASSES, VISITS // len(blocks)) + 1):
        least = max(float(gaps.mean()), 0) / 5
        for i in random.permutation(len(blocks)).tolist():
            gaps[i] = blocks[i].visit(matrix, scratch, rate, least, routines)
        if done % (MEASURE_EVERY * math.ceil(done / PASSES)) == 0:
            slopes, pairs = zip(*(block.sums(loss.outputs) for block in blocks), strict=True)
            dual = loss.with_dual_point(np.concatenate(slopes) * times, np.array(pairs) * times)
            yield matrix.flatten(), dual
            yield matrix.ravel() * STRETCH, dual
