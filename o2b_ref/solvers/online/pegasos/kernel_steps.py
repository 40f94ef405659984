"""The PEGASOS engine for a kernel: the vectorised one, on another form of the vectors.

The state holds every vector as its coefficients on the training rows. The engine also holds u as its inner products
with those rows, so a margin test is a look-up, and a violation costs one row of the kernel matrix.
"""

from collections.abc import Iterator

import numpy as np

from ...kernels.gram import Gram
from ...rows import Floats, Indices
from ..losses import PegasosLoss
from ..state import NEGLIGIBLE, State
from .vectorised import WINDOW_ENTRIES, WINDOW_STEPS, VectorisedPegasos
from .windows import LONGEST_BLOCK, Window


class KernelState(State):
    """A state whose vectors are coefficients on the rows, with the kernel's inner product."""

    def __init__(self, gram: Gram, lam: float, project: bool) -> None:
        super().__init__(len(gram), lam, project)
        self._gram, self.negligible = gram, NEGLIGIBLE / float(gram.sizes.max())

    def refresh_norm(self) -> None:
        """The running ‖u‖² stays: a sum over all pairs of rows would round no less."""

    def _products(self, g: Floats, h: Floats) -> tuple[float, float, float]:
        first = self._gram.vector(g)
        return first.upper_bound, float(h @ first.scores), self._gram.vector(h).upper_bound


class _KernelWindow:
    block = LONGEST_BLOCK

    def __init__(self, gram: Gram, y: Floats, visits: Indices) -> None:
        self._gram, self._visits, self._signs = gram, visits, y[visits]
        self.columns, self._places = np.unique(visits, return_inverse=True)
        self.squares: Floats = gram.diagonal[visits]

    def margins(self, start: int, stop: int, u: Floats) -> Floats:
        return u[self._visits[start:stop]] * self._signs[start:stop]

    def gram(self, start: int, stop: int) -> Floats:
        signs = self._signs[start:stop]
        return self._gram.block(self._visits[start:stop]) * signs * signs[:, None]

    def add(self, start: int, stop: int, coefficients: Floats, u: Floats) -> float:
        signed = np.asarray(np.bincount(self._places[start:stop], coefficients * self._signs[start:stop]), dtype=float)
        if not len(used := np.flatnonzero(signed)):
            return 0.0
        u += (change := self._gram.combine(self.columns[used], signed[used]))
        return max(float(change[self.columns[used]] @ signed[used]), 0.0)

    def combinations(self, coefficients: Floats) -> Floats:
        return np.array([np.bincount(self._places, row * self._signs) for row in coefficients])


class KernelPegasos(VectorisedPegasos):
    """Steps on one set of rows, for one ``KernelState`` from its start."""

    def __init__(self, loss: PegasosLoss, gram: Gram) -> None:
        super().__init__(loss)
        self._gram, self._scores = gram, np.zeros(len(gram))

    def _windows(self, state: State, batches: Indices) -> Iterator[tuple[Window, Floats]]:
        if (state.steps + len(batches)) * batches.shape[1] > len(self._gram):
            self._gram.fill()
        steps = min(WINDOW_STEPS, WINDOW_ENTRIES // batches.shape[1] + 1)
        for start in range(0, len(batches), steps):
            yield _KernelWindow(self._gram, self._rows.y, batches[start : start + steps].reshape(-1)), self._scores
