"""Tests that rows which arrive in chunks, and so cannot be shuffled, are in an order that ignores their values.

The labels get Wald and Wolfowitz's runs test. The labels, the features, their squares and their products with the label
get an analysis of variance at every scale: blocks of 2, 4, 8, … rows are paired with their neighbours, and whatever the
distribution, a random order gives the difference of a pair's means a known expected square. Sorting, grouping and drift
raise it, and taking turns lowers it. To pass is no proof of a random order. Memory grows with log(rows).
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..rows import Floats, Indices, Matrix, dense, squared_norms
from .stream_repeats import RepeatTest

WIDTH = 32  # more features are summed, with random signs, into this many
PIECE = 2**12  # rows that are summarised at once
SURPRISE = 18.0  # a test fails on a random order with a probability of about exp(−SURPRISE); there are up to thousands
RUNS_DEVIATIONS = 4.5


@dataclass
class _Scale:
    """For blocks of one size, by column: the pairs that vary, the sum of their ratios, and an unpaired block."""

    pairs: Floats
    ratios: Floats
    waiting: tuple[Floats, Floats] | None = None  # its mean, and its sum of squared deviations

    def paired(self, size: int, means: Floats, squares: Floats) -> tuple[Floats, Floats]:
        """Take in some blocks, a row for each, and give those of twice the size."""
        if self.waiting is not None:
            means, squares = np.vstack([self.waiting[0], means]), np.vstack([self.waiting[1], squares])
        end = len(means) - len(means) % 2
        self.waiting = (means[-1].copy(), squares[-1].copy()) if end < len(means) else None
        between = size / 2 * np.square(means[:end:2] - means[1:end:2])
        means, squares = (means[:end:2] + means[1:end:2]) / 2, squares[:end:2] + squares[1:end:2] + between
        varies = squares > size * np.square(1e-12 * means) + 1e-280
        self.pairs += varies.sum(axis=0)
        self.ratios += (2 * size - 1) * (between / np.where(varies, squares, np.inf)).sum(axis=0)
        return means, squares

    def is_suspect(self) -> bool:
        """Each ratio has the mean 1, and about the tails of χ² with one degree of freedom."""
        root = np.sqrt(self.pairs * SURPRISE)
        excess = self.ratios - self.pairs
        return bool(((excess > 2 * root + 2 * SURPRISE) | (excess < -math.sqrt(6) * root)).any())


class OrderTest:
    """The tests on one stream, whose labels are numbers below ``classes``."""

    def __init__(self, features: int, classes: int) -> None:
        columns, signs = np.arange(features), np.random.default_rng(0).choice([-1.0, 1.0], features)
        self._sketch = sparse.csr_array((signs, (columns, columns % WIDTH)), shape=(features, min(features, WIDTH)))
        self._counts, self._changes, self._last = np.zeros(classes, dtype=np.int64), 0, -1
        self._scales: list[_Scale] = []
        self._repeats = RepeatTest()
        self._first = self._low = self._high = np.zeros(0)

    def add(self, X: Matrix, places: Indices) -> None:
        self._changes += int(np.count_nonzero(np.diff(places))) + (self._last not in (-1, places[0]))
        self._counts, self._last = self._counts + np.bincount(places, minlength=len(self._counts)), int(places[-1])
        with np.errstate(under="ignore"):
            for start in range(0, len(places), PIECE):
                self._summarise(X[start : start + PIECE], places[start : start + PIECE])

    def _summarise(self, X: Matrix, places: Indices) -> None:
        self._repeats.add(X, places)
        label, sketch = places - (len(self._counts) - 1) / 2, dense(X @ self._sketch)
        values = np.column_stack([label, squared_norms(X), sketch, sketch**2, sketch * label[:, None]])
        if not self._scales:
            self._first, self._low, self._high = values[0].copy(), *np.zeros((2, values.shape[1]))
        means, squares, level = values - self._first, np.zeros_like(values), 0
        self._low, self._high = np.minimum(self._low, means.min(axis=0)), np.maximum(self._high, means.max(axis=0))
        while len(means):
            if level == len(self._scales):
                self._scales.append(_Scale(*np.zeros((2, values.shape[1]))))
            means, squares = self._scales[level].paired(2**level, means, squares)
            level += 1

    def _runs_are_suspect(self) -> bool:
        n, squares, cubes = (sum(count**power for count in self._counts.tolist()) for power in (1, 2, 3))
        variance = (squares * (squares + n * (n + 1)) - 2 * n * cubes - n**3) / (n * n * (n - 1))
        return bool(abs(self._changes - (n - squares / n)) > RUNS_DEVIATIONS * math.sqrt(variance) + 2)

    def _a_waiting_block_is_suspect(self) -> bool:
        """These blocks make up the stream. Each is held against the whole of it, by Bernstein's inequality."""
        blocks = [(2.0**level, *scale.waiting) for level, scale in enumerate(self._scales) if scale.waiting]
        sizes, means, squares = map(np.array, zip(*blocks, strict=True))
        sizes, rows = sizes[:, None], sizes.sum()
        shifts = means - (sizes * means).sum(axis=0) / rows
        variance, totals = (squares + sizes * shifts**2).sum(axis=0) / rows, np.abs(sizes * shifts)
        allowed = np.minimum(sizes, rows - sizes) * variance + (self._high - self._low) * totals / 3
        return bool((totals**2 > 2 * SURPRISE * allowed + 1e-280).any())

    def objection(self) -> str | None:
        """What the rows so far show against being independent draws."""
        if np.count_nonzero(self._counts) < 2:
            return "every row so far has the same label, as at the start of sorted data"
        with np.errstate(under="ignore"):
            if self._runs_are_suspect():
                what = "labels"
            elif any(scale.is_suspect() for scale in self._scales) or self._a_waiting_block_is_suspect():
                what = "rows"
            elif self._repeats.surprise() > SURPRISE:
                return "earlier rows are coming again, as in a second epoch, so the rows are not independent draws"
            else:
                return None
        return f"the order of the {what} is far from random, as in sorted data; shuffle all the rows, or use fit"
