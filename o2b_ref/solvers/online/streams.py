"""One pass of any built-in loss on rows that are read a chunk at a time, in memory that does not grow with them."""

import math
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from ..certificates.duality import Gap
from ..certificates.minorants import TINY, MeanLoss, Minorant, entropy_gap, ridge_gap
from ..certificates.objective import LOSSES, EntropyTerms, Terms
from ..rows import EPSILON, Floats, Indices, Rows
from ..settings import Settings
from .chains import ChainLoss
from .loop import PIECE, Examples
from .losses import BuiltIn, ScoreLoss
from .plans import Plan, feed_of, uncentred
from .row_sources import shuffled_batches
from .shuffling import buffered, joined

MAX_SCORES = 2**18  # rows × classes that a loss holds at once, unless the model is larger

Read = Callable[[], Iterable[Rows]]  # starts the chunks afresh


class _Mean:
    """The mean loss and a minorant of it, from those of some chunks. As no loss is negative, the rest count as 0."""

    def __init__(self, rows: int, dimension: int) -> None:
        self._rows, self._chunks = rows, 0
        self._slope = np.zeros(dimension)
        self._computed = self._ceiling = self._constant = self._constants = self._slopes = self._error = 0.0

    def add(self, rows: int, loss: MeanLoss, line: Minorant) -> None:
        share = rows / self._rows
        self._chunks += 1
        self._computed += share * loss.computed
        self._ceiling += share * loss.ceiling
        self._constant += share * line.constant
        self._constants += share * abs(line.constant)
        self._slope += share * line.slope
        self._slopes += share * math.sqrt(line.slope @ line.slope)  # at least the largest entry, the entropy's norm
        self._error += share * line.error

    @property
    def _rounding(self) -> float:
        return (self._chunks + 8) * EPSILON

    def loss(self) -> MeanLoss:
        return MeanLoss(self._computed, self._ceiling * (1 + self._rounding) + TINY)

    def minorant(self) -> Minorant:
        error = self._error + self._rounding * (self._error + self._slopes) + TINY
        return Minorant(self._constant - self._rounding * self._constants - TINY, self._slope.copy(), error)


class StreamedExamples(Examples):
    """A ``Feed`` of one pass in a random order. Measuring reads the rows once more, for all the waiting points."""

    def __init__(self, read: Read, rows: int, like: Examples, terms: Terms, settings: Settings, classes: int) -> None:
        """``like`` has the width and the ``row_norm`` of the rows."""
        self._read, self._terms, self._settings, self._classes = read, terms, settings, classes
        self.rows, self.features, self.row_norm, self.effort = rows, like.features, like.row_norm, 1.0
        self._most_rows = max(MAX_SCORES, self.features) // classes
        self._visited = _Mean(rows, self.features)  # the dual point of the chunks that are done
        self._current: BuiltIn | None = None
        self._points: list[Floats] = []
        self._means: list[_Mean] = []

    def _chunks(self) -> Iterator[Rows]:
        for chunk in self._read():
            rows = Rows(chunk.X, chunk.y - self._terms.centre) if self._terms.centre else chunk
            yield rows.with_constant_feature() if self._settings.intercept else rows

    def _loss(self, rows: Rows) -> BuiltIn:
        if self._terms.loss in LOSSES:
            return ScoreLoss(self._terms.loss, rows, self.row_norm)
        return ChainLoss(rows, self._classes, None, self._settings.backend)

    def pieces(self) -> Iterator[tuple[Any, Indices]]:
        for rows, batches in shuffled_batches(self._chunks(), self._settings, self.features):
            k = batches.shape[1]
            for first in range(0, len(rows), size := max(1, self._most_rows // k) * k):
                self._add_visits(self._visited, np.zeros(self.features))
                self._current = self._loss(part := rows.part(first, first + size))
                engine, own = feed_of(self._current, None, self._settings).engine, batches[: len(part) // k]
                for start in range(0, len(own), steps := max(1, PIECE // k)):
                    yield engine, own[start : start + steps]

    def _measured(self, loss: BuiltIn, w: Floats) -> tuple[int, MeanLoss, Minorant]:
        """The minorant has the slopes of the run where it has visited a row."""
        norm = float(w.sum()) if isinstance(self._terms, EntropyTerms) else math.sqrt(w @ w)
        with np.errstate(under="ignore"):
            mean, lines = loss.measure(w, norm)
        return len(loss.y), mean, lines[-1]

    def _add_visits(self, total: _Mean, w: Floats) -> None:
        if self._current is not None:
            total.add(*self._measured(self._current, w))

    def means(self, points: list[Floats]) -> list[_Mean]:
        """For each point, with the tangents there as the minorant."""
        totals = [_Mean(self.rows, self.features) for _ in points]
        for rows in buffered(self._chunks(), 8 * self.features):
            for first in range(0, len(rows), self._most_rows):
                loss = self._loss(rows.part(first, first + self._most_rows))
                for total, w in zip(totals, points, strict=True):
                    total.add(*self._measured(loss, w))
        return totals

    def measure(self, w: Floats) -> Callable[[], Gap]:
        visited, place, terms, lam = deepcopy(self._visited), len(self._points), self._terms, self._settings.lam
        self._add_visits(visited, w)
        self._points.append(w)

        def gap() -> Gap:
            if waiting := self._points[len(self._means) :]:
                self._means += self.means(waiting)
            loss, lines = self._means[place].loss(), [self._means[place].minorant(), visited.minorant()]
            with np.errstate(under="ignore"):
                if isinstance(terms, EntropyTerms):
                    return entropy_gap(w, loss, lines, lam, terms.min_weight)
                return uncentred(ridge_gap(w, loss, lines, lam), w, terms, lam)

        return gap


def _extremes(rows: Rows) -> Rows:
    """The longest row, and those with the largest entry and the least and greatest label."""
    entries = abs(rows.X).max(axis=1)
    entries = entries if isinstance(entries, np.ndarray) else entries.toarray()
    places = np.unique([rows.squared_norms.argmax(), entries.argmax(), rows.y.argmin(), rows.y.argmax()])
    return Rows(rows.X[places], rows.y[places])


def streamed_plan(read: Read, settings: Settings, plan: Callable[[Rows], Plan], classes: int = 1) -> Plan:
    """The plan of one pass over the rows that ``read`` gives. ``plan`` makes that of some rows in memory.

    ``classes`` is for the multiclass loss. A first reading finds the few rows that decide the constants, and a loss
    whose value at the start depends on the rows costs a second.
    """
    kept, count = list[Rows](), 0
    for rows in buffered(read()):
        kept, count = [_extremes(joined([*kept, _extremes(rows)]))], count + len(rows)
    small = plan(kept[0])
    feed, terms = StreamedExamples(read, count, small.feed, small.terms, settings, classes), small.terms
    if terms.at_start is not None:
        terms = replace(terms, at_start=feed.means([small.state.v.copy()])[0].loss().computed)
    return Plan(feed, small.state, terms)
