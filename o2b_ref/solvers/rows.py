"""Labelled rows in the one form that the solvers work on, and operations on dense or sparse matrices."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Floats | sparse.csr_array

EPSILON = 2.0**-52  # twice the relative error of one rounding


@dataclass(frozen=True, eq=False)
class Rows:
    """``X`` is finite, and C-ordered or CSR without duplicate entries. ``y`` is ±1, or else targets.

    Both may be the caller's.
    """

    X: Matrix
    y: Floats

    def __len__(self) -> int:
        return len(self.y)

    @property
    def features(self) -> int:
        return int(self.X.shape[1])

    @cached_property
    def squared_norms(self) -> Floats:
        return squared_norms(self.X)

    @cached_property
    def row_norm(self) -> float:
        """R: positive, and at least the norm of every row, whatever was rounded or underflowed."""
        largest = float(self.squared_norms.max()) + self.features * 2.0**-1022
        return math.sqrt(largest) * (1 + (self.features + 4) * EPSILON)

    def is_scaled(self) -> bool:
        """Does no column have a root mean square much above 1, as after either scaling of the columns?"""
        return bool((self.X * self.X).sum(axis=0).max() <= 2 * len(self))

    def with_constant_feature(self) -> Rows:
        """The rows with a last feature of 1, whose weight is a regularised intercept."""
        return Rows(with_columns(self.X, np.ones(len(self))), self.y)

    def part(self, start: int, stop: int) -> Rows:
        return self if start == 0 and stop >= len(self) else Rows(self.X[start:stop], self.y[start:stop])


def joined(parts: list[Rows]) -> Rows:
    """The rows of the parts, one part after another."""
    if len(parts) == 1:
        return parts[0]
    matrices, y = [part.X for part in parts], np.concatenate([part.y for part in parts])
    if isinstance(matrices[0], np.ndarray):
        return Rows(np.vstack(matrices), y)
    return Rows(sparse.csr_array(sparse.vstack(matrices, format="csr")), y)


def with_columns(X: Matrix, *columns: Floats) -> Matrix:
    """X with more columns on its right."""
    if isinstance(X, np.ndarray):
        return np.column_stack([X, *columns])
    return sparse.csr_array(sparse.hstack([X, sparse.csr_array(np.column_stack(columns))], format="csr"))


def dense(X: Any) -> Floats:
    return np.asarray(X.toarray() if sparse.issparse(X) else X)


def squared_norms(X: Matrix) -> Floats:
    """‖x‖² of each row."""
    if isinstance(X, np.ndarray):
        return np.asarray(np.einsum("ij,ij->i", X, X))
    squares, filled = np.zeros(X.shape[0]), np.diff(X.indptr) > 0
    squares[filled] = np.add.reduceat(np.square(X.data[: X.nnz]), X.indptr[:-1][filled])
    return squares


def most_entries(X: Matrix) -> int:
    """The most stored entries in a row, and so the most products in an inner product with one."""
    return int(X.shape[1] if isinstance(X, np.ndarray) else np.diff(X.indptr).max(initial=0))


def length(v: Floats) -> float:
    """‖v‖ as computed, raised by what its squares may have lost to underflow."""
    return math.sqrt(float(v @ v) + len(v) * 2.0**-1022)
