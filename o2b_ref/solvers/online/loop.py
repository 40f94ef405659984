"""The online loop in NumPy, and the feed that gives it to a run."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol

import numpy as np

from ..certificates.duality import Gap
from ..rows import Floats, Indices
from ..settings import Settings
from . import sampling
from .learners import Stepping

PIECE = 2**12  # ordinary visits between two reports of progress
ORDINARY_LENGTH = 20  # a visit to a longer sequence counts as several, in proportion


class Oracle(Protocol):
    def subgradient(self, i: int, v: Floats, multiplier: float) -> tuple[Indices, Floats]:
        """Of example i's loss at w = multiplier·v, as columns and entries that add up."""


class Loop:
    """In each round the learner plays a point, and is told the loss's subgradient there."""

    def __init__(self, loss: Oracle, *, repeats: bool) -> None:
        self._loss, self._repeats = loss, repeats  # whether one subgradient can name a column twice

    def advance(self, state: Stepping, batches: Indices) -> None:
        with np.errstate(under="ignore"):
            for batch in batches.tolist():
                parts = [self._loss.subgradient(i, state.v, state.multiplier()) for i in batch]
                columns, g = map(np.concatenate, zip(*parts, strict=True)) if len(parts) > 1 else parts[0]
                if len(columns) and (self._repeats or len(parts) > 1):
                    columns, places = np.unique(columns, return_inverse=True)
                    g = np.bincount(places, g) / len(parts)
                state.step(columns, g)


class Examples:
    """A ``Feed`` of examples in memory, which have ``length`` rows on average."""

    def __init__(
        self,
        engine: Any,
        gap: Callable[[Floats], Gap],
        settings: Settings,
        shape: tuple[int, int],
        row_norm: float,
        length: float = 1.0,
    ) -> None:
        self.engine, self._gap, self._settings = engine, gap, settings
        (self.rows, self.features), self.row_norm = shape, row_norm
        self.effort = max(1.0, length / ORDINARY_LENGTH)

    def pieces(self) -> Iterator[tuple[Any, Indices]]:
        k = self._settings.batch_size
        for batches in sampling.batches(self._settings.sampling, self.rows, k, self._settings.seed):
            for start in range(0, len(batches), size := max(1, int(PIECE / (k * self.effort)))):
                yield self.engine, batches[start : start + size]

    def measure(self, w: Floats) -> Callable[[], Gap]:
        with np.errstate(under="ignore"):
            gap = self._gap(w)
        return lambda: gap
