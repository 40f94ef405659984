"""Models that are a combination of kernel values with training rows."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .. import validation
from ..rows import Floats, Indices, Matrix
from ..threads import one_blas_thread
from .functions import BLOCK, BuiltInKernel, Kernel, called


@dataclass(frozen=True, eq=False)
class Expansion:
    """x ↦ Σ_i coefficients[i]·K(vectors[i], x). The vectors of a precomputed kernel are row numbers."""

    kernel: Kernel
    vectors: Any
    coefficients: Floats
    features: int

    @classmethod
    def of(cls, kernel: Kernel, X: Matrix, coefficients: Floats) -> Expansion:
        """Keeps the rows whose coefficient is not 0."""
        support = np.flatnonzero(coefficients)
        return cls(kernel, support if kernel.name == "precomputed" else X[support], coefficients[support], X.shape[1])

    @cached_property
    def _built_in(self) -> BuiltInKernel:
        return BuiltInKernel(self.kernel, self.vectors)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_built_in"}

    def _values(self, X: Matrix) -> Matrix:
        if self.kernel.function is not None:
            return called(self.kernel.function, X, self.vectors)
        return X[:, self.vectors] if self.kernel.name == "precomputed" else self._built_in.against(X)

    def __call__(self, X: Matrix) -> Floats:
        if not (count := len(self.coefficients)):
            return np.zeros(X.shape[0])
        size = math.ceil(BLOCK / max(count, min(self.features, 2**14)))
        with one_blas_thread(), np.errstate(under="ignore"):
            parts = [self._values(X[start : start + size]) @ self.coefficients for start in range(0, X.shape[0], size)]
        return np.concatenate(parts)


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelModel:
    """Predicts the sign of ⟨w, φ(x)⟩ + intercept, where w = Σ coefficients[i]·φ(x_i) over the training rows."""

    coefficients: Floats
    intercept: float
    _expansion: Expansion = field(repr=False)

    @property
    def support(self) -> Indices:
        """The numbers of the rows whose coefficient is not 0."""
        return np.flatnonzero(self.coefficients)

    def _products(self, X: Matrix) -> Floats:
        return self._expansion(X)

    def scores(self, X: object) -> Floats:
        """For a precomputed kernel, ``X`` has a column for each training row."""
        return self._products(validation.new_rows(X, self._expansion.features)) + self.intercept
