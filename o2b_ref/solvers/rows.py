"""Labelled rows in the one form that the solvers work on."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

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
        if isinstance(self.X, np.ndarray):
            return np.asarray(np.einsum("ij,ij->i", self.X, self.X))
        squares, filled = np.zeros(len(self)), np.diff(self.X.indptr) > 0
        squares[filled] = np.add.reduceat(np.square(self.X.data[: self.X.nnz]), self.X.indptr[:-1][filled])
        return squares

    @cached_property
    def row_norm(self) -> float:
        """R: positive, and at least the norm of every row, whatever was rounded or underflowed."""
        largest = float(self.squared_norms.max()) + self.features * 2.0**-1022
        return math.sqrt(largest) * (1 + (self.features + 4) * EPSILON)

    def is_scaled(self) -> bool:
        """Does no column have a root mean square much above 1, as after either scaling of the columns?"""
        return bool((self.X * self.X).sum(axis=0).max() <= 2 * len(self))

    def margins(self, w: Floats) -> Floats:
        return np.asarray(self.y * (self.X @ w))

    def combination(self, alpha: Floats) -> Floats:
        """Σ α_i y_i x_i."""
        return np.asarray((alpha * self.y) @ self.X)

    def add_signed(self, chosen: Indices, total: Floats) -> None:
        """Add y_i x_i to ``total`` for the chosen rows, at the cost of their non-zeros."""
        part = self.X[chosen]
        if isinstance(part, np.ndarray):
            total += self.y[chosen] @ part
        else:
            np.add.at(total, part.indices, part.data * np.repeat(self.y[chosen], np.diff(part.indptr)))

    def with_constant_feature(self) -> Rows:
        """The rows with a last feature of 1, whose weight is a regularised intercept."""
        ones = np.ones((len(self), 1))
        if isinstance(self.X, np.ndarray):
            return Rows(np.hstack([self.X, ones]), self.y)
        return Rows(sparse.csr_array(sparse.hstack([self.X, sparse.csr_array(ones)], format="csr")), self.y)

    def part(self, start: int, stop: int) -> Rows:
        return Rows(self.X[start:stop], self.y[start:stop])

    def followed_by(self, other: Rows) -> Rows:
        y = np.concatenate([self.y, other.y])
        if isinstance(self.X, np.ndarray):
            return Rows(np.vstack([self.X, other.X]), y)
        return Rows(sparse.csr_array(sparse.vstack([self.X, other.X], format="csr")), y)
