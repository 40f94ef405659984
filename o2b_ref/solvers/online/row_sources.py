"""Where a run's rows come from. A feed also keeps the dual point, and measures the duality gap."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

import numpy as np

from ..backends import Engine, choose
from ..certificates.duality import DualPoint, Gap, duality_gap, total_hinge
from ..rows import Floats, Indices, Rows
from ..settings import Settings
from . import sampling
from .shuffling import buffered, shuffled


class Feed(Protocol):
    rows: int
    features: int  # with the intercept's, as in ``row_norm`` and in the pieces
    row_norm: float

    def pieces(self) -> Iterator[tuple[Engine, Indices]]:
        """An engine on some rows, and batches of row numbers within them."""

    def measure(self, w: Floats) -> Callable[[], Gap]:
        """The gap of w against the dual point as it is now. The work may wait for the call."""


class InMemory:
    """α_i is the share of row i's visits that violated the margin; without a visit, whether w violates it."""

    def __init__(self, rows: Rows, settings: Settings) -> None:
        self._data, self._settings = rows.with_constant_feature() if settings.intercept else rows, settings
        self.rows, self.features, self.row_norm = len(rows), self._data.features, self._data.row_norm
        self._engine = choose(settings.backend)[1](self._data)

    def pieces(self) -> Iterator[tuple[Engine, Indices]]:
        for batches in sampling.batches(
            self._settings.sampling, self.rows, self._settings.batch_size, self._settings.seed
        ):
            yield self._engine, batches

    def alpha(self, margins: Floats) -> Floats:
        failed = self._engine.tally[1::2]
        visits = self._engine.tally[::2] + failed
        return np.where(visits > 0, failed / np.maximum(visits, 1), margins < 1)

    def measure(self, w: Floats) -> Callable[[], Gap]:
        margins = self._data.margins(w)
        alpha = self.alpha(margins)
        dual = DualPoint.of(alpha.sum(), self._data.combination(alpha))
        gap = duality_gap(w, total_hinge(margins), dual, lam=self._settings.lam, rows=self.rows, row_norm=self.row_norm)
        return lambda: gap


def shuffled_batches(chunks: Iterable[Rows], settings: Settings, width: int) -> Iterator[tuple[Rows, Indices]]:
    """One pass in a random order: some rows at a time, and the batches that visit each of them once.

    The rows take at least the memory of ``width`` weights, so that work on every weight may be done for each lot.
    """
    k, left = settings.batch_size, None
    for chunk in buffered(shuffled(chunks, settings.seed), 8 * width):
        rows = chunk if left is None else left.followed_by(chunk)
        whole = len(rows) - len(rows) % k
        left = rows.part(whole, len(rows)) if whole < len(rows) else None
        if whole:
            yield rows if left is None else rows.part(0, whole), np.arange(whole).reshape(-1, k)
    if left is not None:
        yield left, np.arange(len(left))[None, :]


class Stream:
    """One pass in a random order, with one chunk in memory. α_i is 1 for a row that violated the margin, else 0.

    ``read`` starts the chunks afresh, in any order. Measuring reads them once more, for all the waiting points.
    """

    def __init__(
        self, read: Callable[[], Iterable[Rows]], settings: Settings, *, rows: int, features: int, row_norm: float
    ) -> None:
        self._read, self._settings = read, settings
        self.rows, self.features, self.row_norm = rows, features + settings.intercept, row_norm
        self._violations, self._combination = 0, np.zeros(self.features)
        self._current: tuple[Rows, Engine] | None = None
        self._points: list[Floats] = []
        self._hinges: list[float] = []

    def _chunks(self) -> Iterator[Rows]:
        for chunk in self._read():
            yield chunk.with_constant_feature() if self._settings.intercept else chunk

    def pieces(self) -> Iterator[tuple[Engine, Indices]]:
        for rows, batches in shuffled_batches(self._chunks(), self._settings, self.features):
            self._collect()
            self._current = rows, choose(self._settings.backend)[1](rows)
            yield self._current[1], batches

    def _collect(self) -> None:
        """Move the current chunk's violations into the dual point."""
        if self._current is not None:
            rows, engine = self._current
            hits = np.flatnonzero(engine.tally[1::2])
            self._violations += len(hits)
            rows.add_signed(hits, self._combination)
            engine.tally[:] = 0

    def measure(self, w: Floats) -> Callable[[], Gap]:
        self._collect()
        dual, place = DualPoint.of(self._violations, self._combination), len(self._points)
        self._points.append(w)

        def gap() -> Gap:
            if waiting := self._points[len(self._hinges) :]:
                totals = np.zeros(len(waiting))
                for chunk in self._chunks():
                    totals += [total_hinge(chunk.margins(point)) for point in waiting]
                self._hinges += totals.tolist()
            return duality_gap(
                w, self._hinges[place], dual, lam=self._settings.lam, rows=self.rows, row_norm=self.row_norm
            )

        return gap
