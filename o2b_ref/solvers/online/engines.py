"""The engines that take a run's steps: the general loop in Python, and the choice of a faster one for a loss."""

from typing import Protocol

import numpy as np

from .. import backends
from ..rows import Floats, Indices
from .learners import OnlineLearner
from .losses import BuiltInLoss, PegasosLoss
from .pegasos.vectorised import VectorisedPegasos
from .sources import PIECE, Engine


class SubgradientOracle(Protocol):
    def subgradient(self, i: int, v: Floats, multiplier: float) -> tuple[Indices, Floats]:
        """A subgradient of example i's loss at w = multiplier·v, as columns and entries that add up."""


class PythonLoop:
    """In each round the learner plays a point, and is told the loss's subgradient there."""

    piece = PIECE

    def __init__(self, loss: SubgradientOracle, *, repeats: bool) -> None:
        self._loss, self._repeats = loss, repeats  # whether one subgradient can name a column twice

    def advance(self, state: OnlineLearner, batches: Indices) -> None:
        with np.errstate(under="ignore"):
            for batch in batches.tolist():
                parts = [self._loss.subgradient(i, state.v, state.multiplier()) for i in batch]
                columns, g = map(np.concatenate, zip(*parts, strict=True)) if len(parts) > 1 else parts[0]
                if len(columns) and (self._repeats or len(parts) > 1):
                    columns, places = np.unique(columns, return_inverse=True)
                    g = np.bincount(places, g) / len(parts)
                state.step(columns, g)


def engine_for(loss: BuiltInLoss | PegasosLoss, backend: str) -> Engine:
    """The engine that takes steps on this loss, and counts its visits there."""
    if backends.resolve(backend) == "numba":
        from .compiled import CompiledLoop
        from .pegasos.compiled import CompiledPegasos

        return CompiledPegasos(loss) if isinstance(loss, PegasosLoss) else CompiledLoop(loss)
    return VectorisedPegasos(loss) if isinstance(loss, PegasosLoss) else PythonLoop(loss, repeats=loss.pairs.size > 0)
