"""What a run asks of the source of its examples and of an engine, and the source for examples in memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..certificates.gap import Gap
from ..rows import Floats, Indices
from ..settings import Settings
from . import sampling

PIECE = 2**12  # the ``piece`` of the general loop


class Engine(Protocol):
    """Takes steps on one set of examples."""

    piece: int  # ordinary visits between two reports of progress

    def advance(self, state: Any, batches: Indices, /) -> object:
        """Take a step for each batch of example numbers."""


class ExampleSource(Protocol):
    """Gives a run its batches, and measures the duality gap of a model."""

    rows: int  # the number of examples
    features: int  # the number of weights
    row_norm: float  # with the intercept's feature
    effort: float  # a visit counts as this many ordinary ones

    def pieces(self) -> Iterator[tuple[Engine, Indices]]:
        """An engine on some examples, and batches of their numbers."""

    def measure(self, w: Floats) -> Callable[[], Gap]:
        """The gap of w against the dual point as it is now. The work may wait for the call."""


def in_pieces(engine: Engine, batches: Indices, effort: float = 1.0) -> Iterator[tuple[Engine, Indices]]:
    """The batches, as many at a time as the engine should take between two reports of progress."""
    size = max(1, int(engine.piece / (batches.shape[1] * effort)))
    return ((engine, batches[start : start + size]) for start in range(0, len(batches), size))


@dataclass(eq=False)
class InMemory:
    """An ``ExampleSource`` that draws from all the examples at once."""

    engine: Engine
    gap: Callable[[Floats], Gap]
    settings: Settings
    rows: int
    features: int
    row_norm: float
    effort: float = 1.0

    def pieces(self) -> Iterator[tuple[Engine, Indices]]:
        settings = self.settings
        for batches in sampling.batches(settings.sampling, self.rows, settings.batch_size, settings.seed):
            yield from in_pieces(self.engine, batches, self.effort)

    def measure(self, w: Floats) -> Callable[[], Gap]:
        with np.errstate(under="ignore"):
            gap = self.gap(w)
        return lambda: gap
