"""The rows of some consecutive steps, times their labels, on just the columns that they use."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from scipy import sparse

from ...rows import Floats, Indices, Rows

NARROW = 256  # sparse rows on at most this many columns are quicker as dense ones
LONGEST_BLOCK = 64


class Window(Protocol):
    """Its rows are numbered by their place in the window."""

    columns: Indices  # the coordinates of the state that it touches
    squares: Floats  # each row's squared norm
    block: int  # the rows that are best taken at once

    def margins(self, start: int, stop: int, u: Floats) -> Floats: ...

    def gram(self, start: int, stop: int) -> Floats: ...

    def add(self, start: int, stop: int, coefficients: Floats, u: Floats) -> float:
        """Add a combination of rows to u, and return the combination's squared norm."""

    def combinations(self, coefficients: Floats) -> Floats:
        """On ``columns``, one for each row of coefficients."""


class DenseWindow:
    def __init__(self, Z: Floats, columns: Indices, squares: Floats) -> None:
        self.Z, self.columns, self.squares = Z, columns, squares
        # This length balances the cost of a Gram matrix against Python's overhead.
        self.block = min(LONGEST_BLOCK, max(8, round(800 / Z.shape[1] ** 0.5)))

    def margins(self, start: int, stop: int, u: Floats) -> Floats:
        return np.asarray(self.Z[start:stop].dot(u))

    def gram(self, start: int, stop: int) -> Floats:
        part = self.Z[start:stop]
        return np.asarray(part.dot(part.T))

    def add(self, start: int, stop: int, coefficients: Floats, u: Floats) -> float:
        change = coefficients.dot(self.Z[start:stop])
        u += change
        return float(change.dot(change))

    def combinations(self, coefficients: Floats) -> Floats:
        return coefficients @ self.Z


class SparseWindow:
    """The methods of ``DenseWindow``, at the cost of the non-zeros."""

    def __init__(self, Z: sparse.csr_array, columns: Indices, squares: Floats) -> None:
        self.Z, self.columns, self.squares = Z, columns, squares
        self.block = min(LONGEST_BLOCK, max(4, round(200 / (1 + Z.nnz / Z.shape[0]) ** 0.4)))
        self._starts, self._indices = Z.indptr.tolist(), Z.indices.astype(np.intp)
        self._owners = np.repeat(np.arange(Z.shape[0]), np.diff(Z.indptr))
        self._slots, self._scratch = np.zeros(len(columns), dtype=np.intp), np.zeros(len(columns))

    def _entries(self, start: int, stop: int) -> tuple[Indices, Indices, Floats]:
        span = slice(self._starts[start], self._starts[stop])
        return self._owners[span] - start, self._indices[span], self.Z.data[span]

    def margins(self, start: int, stop: int, u: Floats) -> Floats:
        owners, indices, values = self._entries(start, stop)
        return np.asarray(np.bincount(owners, values * u[indices], stop - start), dtype=np.float64)

    def gram(self, start: int, stop: int) -> Floats:
        """Right off the diagonal only, where just the columns that two rows share matter."""
        owners, indices, values = self._entries(start, stop)
        order = np.arange(len(indices))
        self._slots[indices] = order
        representatives = self._slots[indices]
        shared = np.zeros(len(indices), dtype=np.bool_)
        shared[representatives[representatives != order]] = True
        places, kept = np.cumsum(shared)[representatives] - 1, shared[representatives]
        part = np.zeros((stop - start, np.count_nonzero(shared)))
        part[owners[kept], places[kept]] = values[kept]
        return np.asarray(part.dot(part.T))

    def add(self, start: int, stop: int, coefficients: Floats, u: Floats) -> float:
        owners, indices, values = self._entries(start, stop)
        terms = coefficients[owners] * values
        np.add.at(self._scratch, indices, terms)
        change = self._scratch[indices]
        self._scratch[indices] = 0
        u[indices] += change  # a repeated index is written with the same sum each time
        return max(float(terms.dot(change)), 0.0)

    def combinations(self, coefficients: Floats) -> Floats:
        return np.asarray(self.Z.T @ coefficients.T).T


def windows(rows: Rows, batches: Indices, entries: int, most_steps: int) -> Iterator[Window]:
    """Consecutive windows of about ``entries`` numbers each."""
    X = rows.X
    width = rows.features if isinstance(X, np.ndarray) or rows.features <= NARROW else 1 + X.nnz // len(rows)
    steps = min(most_steps, max(1, entries // (width * batches.shape[1])))
    for start in range(0, len(batches), steps):
        visits = batches[start : start + steps].reshape(-1)
        signs, squares = rows.y[visits], rows.squared_norms[visits]
        if isinstance(X, np.ndarray):
            dense = X.take(visits, axis=0)
            dense *= signs[:, None]
            yield DenseWindow(dense, np.arange(rows.features), squares)
            continue
        part = X[visits]
        if rows.features <= max(NARROW, part.nnz) or not part.nnz:
            columns, indices = np.arange(rows.features if part.nnz else 1), part.indices
        else:
            columns, indices = np.unique(part.indices, return_inverse=True)
        values = part.data * np.repeat(signs, np.diff(part.indptr))
        Z = sparse.csr_array((values, indices, part.indptr), shape=(len(visits), len(columns)))
        columns = columns.astype(np.intp)
        yield (
            DenseWindow(Z.toarray(), columns, squares) if len(columns) <= NARROW else SparseWindow(Z, columns, squares)
        )
