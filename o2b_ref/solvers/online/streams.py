"""One pass of any built-in loss on rows that are read a chunk at a time, in memory that does not grow with them."""

import math
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np

from ..certificates.gap import TINY, Gap, MeanLoss, Minorant
from ..certificates.objective import HINGE, LOSSES, Objective
from ..rows import EPSILON, Floats, Indices, Rows, dense, joined
from ..settings import Settings
from .chains import ChainLoss
from .engines import engine_for
from .losses import BuiltInLoss, PegasosLoss, ScalarLoss
from .problems import OnlineProblem
from .shuffling import buffered, shuffled
from .sources import Engine, in_pieces
from .state import State

MAX_SCORES = 2**18  # rows × classes that a loss holds at once, unless the model is larger

Read = Callable[[], Iterable[Rows]]  # starts the chunks afresh


class _ChunkMean:
    """The mean loss and a minorant of it, from those of some chunks. As no loss is negative, the rest count as 0."""

    def __init__(self, rows: int, dimension: int) -> None:
        self._rows, self._chunks = rows, 0
        self._slope = np.zeros(dimension)
        self._computed = self._upper_bound = self._constant = self._constants = self._slopes = self._error = 0.0

    def add(self, chunk: BuiltInLoss | PegasosLoss, w: Floats, norm: float) -> None:
        """The chunk's minorant has the slopes of the run where it has visited a row, and elsewhere those at w."""
        with np.errstate(under="ignore"):
            loss, lines = chunk.measure(w, norm)
        share = len(chunk.y) / self._rows
        self._chunks += 1
        self._computed += share * loss.computed
        self._upper_bound += share * loss.upper_bound
        if not lines:
            return
        line = lines[-1]
        self._constant += share * line.constant
        self._constants += share * abs(line.constant)
        self._slope += share * line.slope
        self._slopes += share * math.sqrt(line.slope @ line.slope)  # at least the largest entry, the entropy's norm
        self._error += share * line.error

    @property
    def _rounding(self) -> float:
        return (self._chunks + 8) * EPSILON

    def loss(self) -> MeanLoss:
        return MeanLoss(self._computed, self._upper_bound * (1 + self._rounding) + TINY)

    def minorant(self) -> Minorant:
        error = self._error + self._rounding * (self._error + self._slopes) + TINY
        return Minorant(self._constant - self._rounding * self._constants - TINY, self._slope, error)


def _shuffled_batches(chunks: Iterable[Rows], settings: Settings, width: int) -> Iterator[tuple[Rows, Indices]]:
    """One pass in a random order: some rows at a time, and the batches that visit each of them once.

    The rows take at least the memory of ``width`` weights, so that work on every weight may be done for each lot.
    """
    k, left = settings.batch_size, None
    for chunk in buffered(shuffled(chunks, settings.seed), 8 * width):
        rows = chunk if left is None else joined([left, chunk])
        whole = len(rows) - len(rows) % k
        left = rows.part(whole, len(rows)) if whole < len(rows) else None
        if whole:
            yield rows.part(0, whole), np.arange(whole).reshape(-1, k)
    if left is not None:
        yield left, np.arange(len(left))[None, :]


@dataclass(eq=False)
class Stream:
    """An ``ExampleSource`` of one pass in a random order. Measuring reads the rows again, for all waiting points."""

    read: Read
    settings: Settings
    objective: Objective
    rows: int
    features: int
    row_norm: float
    classes: int = 1
    effort: float = 1.0

    def __post_init__(self) -> None:
        self._most_rows = max(MAX_SCORES, self.features) // self.classes
        self._visited = _ChunkMean(self.rows, self.features)  # the dual point of the chunks that are done
        self._current: BuiltInLoss | PegasosLoss | None = None
        self._points: list[Floats] = []
        self._means: list[_ChunkMean] = []

    def _chunks(self) -> Iterator[Rows]:
        for chunk in self.read():
            rows = Rows(chunk.X, chunk.y - self.objective.centre) if self.objective.centre else chunk
            yield rows.with_constant_feature() if self.settings.intercept else rows

    def _loss(self, rows: Rows) -> BuiltInLoss | PegasosLoss:
        if self.objective == HINGE:
            return PegasosLoss(rows, self.row_norm)
        if self.objective.loss in LOSSES:
            return ScalarLoss(self.objective.loss, rows, self.row_norm)
        return ChainLoss(rows, self.classes, None, self.settings.backend)

    def _add_visits(self, total: _ChunkMean, w: Floats) -> None:
        if self._current is not None:
            total.add(self._current, w, self.objective.norm(w))

    def pieces(self) -> Iterator[tuple[Engine, Indices]]:
        for rows, batches in _shuffled_batches(self._chunks(), self.settings, self.features):
            k = batches.shape[1]
            for first in range(0, len(rows), size := max(1, self._most_rows // k) * k):
                self._add_visits(self._visited, np.zeros(self.features))
                self._current = self._loss(part := rows.part(first, first + size))
                yield from in_pieces(engine_for(self._current, self.settings.backend), batches[: len(part) // k])

    def means(self, points: list[Floats]) -> list[_ChunkMean]:
        """The mean loss of all the rows at each point."""
        totals = [_ChunkMean(self.rows, self.features) for _ in points]
        for rows in buffered(self._chunks(), 8 * self.features):
            for first in range(0, len(rows), self._most_rows):
                loss = self._loss(rows.part(first, first + self._most_rows))
                for total, w in zip(totals, points, strict=True):
                    total.add(loss, w, self.objective.norm(w))
        return totals

    def measure(self, w: Floats) -> Callable[[], Gap]:
        visited, place, objective, lam = deepcopy(self._visited), len(self._points), self.objective, self.settings.lam
        self._add_visits(visited, w)
        self._points.append(w)
        with np.errstate(under="ignore"):
            dual_value = objective.dual_value(visited.minorant(), lam)

        def gap() -> Gap:
            if waiting := self._points[len(self._means) :]:
                self._means += self.means(waiting)
            mean = self._means[place]
            with np.errstate(under="ignore"):
                return objective.gap(w, mean.loss(), [dual_value, objective.dual_value(mean.minorant(), lam)], lam)

        return gap


def streamed_pegasos(read: Read, settings: Settings, *, rows: int, features: int, row_norm: float) -> OnlineProblem:
    """One pass of PEGASOS over rows whose number and width are known. ``row_norm`` includes the intercept's feature."""
    source = Stream(read, settings, HINGE, rows, features + settings.intercept, row_norm)
    return OnlineProblem(settings, source, State(source.features, settings.lam, settings.project))


def _extremes(rows: Rows) -> Rows:
    """The longest row, and those with the largest entry and the least and greatest label."""
    entries = dense(abs(rows.X).max(axis=1))
    places = np.unique([rows.squared_norms.argmax(), entries.argmax(), rows.y.argmin(), rows.y.argmax()])
    return Rows(rows.X[places], rows.y[places])


def streamed_problem(read: Read, problem: Callable[[Rows], OnlineProblem], classes: int = 1) -> OnlineProblem:
    """One pass over the rows that ``read`` gives, of the ``problem`` that some rows in memory would have.

    ``classes`` is for the multiclass loss. A first reading finds the few rows that decide the constants, and a loss
    whose value at the start depends on the rows costs a second.
    """
    kept, count = list[Rows](), 0
    for rows in buffered(read()):
        kept, count = [_extremes(joined([*kept, _extremes(rows)]))], count + len(rows)
    small = problem(kept[0])
    settings, objective = small.settings, small.objective
    source = Stream(read, settings, objective, count, small.source.features, small.source.row_norm, classes)
    if objective.at_start is not None:
        objective = replace(objective, at_start=source.means([small.state.v.copy()])[0].loss().computed)
    return OnlineProblem(settings, source, small.state, objective)
