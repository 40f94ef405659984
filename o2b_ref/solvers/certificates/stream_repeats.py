"""Tests that a stream does not go through the same rows again, as a loop over epochs does, however it cuts them up.

Independent draws may repeat a row, so a repeat alone shows nothing. But given how often each row has come, all their
orders are equally likely, and that fixes how late new rows should still be arriving. In epochs they all come early.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import gammaln, xlogy

from ..rows import Floats, Indices, Matrix

KEPT = 2**12  # distinct rows: those with the least digests, a choice that ignores their order
CUTS = 32  # places at which the stream is tested


def _digests(X: Matrix, places: Indices) -> NDArray[np.uint64]:
    """The sparse product adds up a row in the same way wherever it stands. SplitMix64 then spreads the bits."""
    rows = sparse.csr_array(X)
    rows = rows if rows.has_sorted_indices else rows.sorted_indices()
    bits = (rows @ np.sin(np.arange(1.0, X.shape[1] + 1)) + 0.0).view(np.uint64)
    bits = bits + (places.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(bits)


class RepeatTest:
    """The test on one stream, in constant memory."""

    def __init__(self) -> None:
        self._rows, self._limit = 0, 2**64 - 1
        self._seen: dict[int, list[int]] = {}  # by digest: the place where the row first came, and how often it has

    def add(self, X: Matrix, places: Indices) -> None:
        digests = _digests(X, places)
        kept = np.flatnonzero(digests <= np.uint64(self._limit))
        distinct, firsts, counts = np.unique(digests[kept], return_index=True, return_counts=True)
        for digest, first, count in zip(distinct.tolist(), kept[firsts].tolist(), counts.tolist(), strict=True):
            self._seen.setdefault(digest, [self._rows + first, 0])[1] += count
        self._rows += len(digests)
        while len(self._seen) > KEPT:
            self._limit //= 2
            self._seen = {digest: entry for digest, entry in self._seen.items() if digest <= self._limit}

    def _expected_after(self, cuts: Indices, counts: Indices) -> Floats:
        """For each cut, how many of the distinct rows a random order would have only after it."""
        sizes, rows = np.unique(counts, return_counts=True)
        n, later = self._rows, self._rows - cuts[:, None]
        logs = gammaln(later + 1) - gammaln(np.maximum(later - sizes, 0) + 1) + gammaln(n - sizes + 1) - gammaln(n + 1)
        return np.asarray(np.exp(np.where(later >= sizes, logs, -np.inf)) @ rows)

    def surprise(self) -> float:
        """Minus the log of Chernoff's bound on so few late newcomers, at the most telling cut.

        That bound applies because the events that different rows come late are negatively associated.
        """
        if not self._seen:
            return 0.0
        firsts, counts = np.array(list(self._seen.values())).T
        late = np.unique(np.linspace(0, len(firsts) - 1, CUTS).astype(int))
        expected = self._expected_after(np.sort(firsts)[::-1][late] + 1, counts)
        late, expected = late[late < expected], expected[late < expected]
        return float((expected - late + xlogy(late, late / expected)).max(initial=0))
