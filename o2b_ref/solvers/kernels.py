"""Kernels, and their values against a fixed set of rows with a bound on what rounding has cost."""

from __future__ import annotations

import numbers
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ..reference.errors import InputError, LimitError
from . import validation
from .rows import EPSILON, Floats, Indices, Matrix, Rows

NAMES = ("linear", "rbf", "poly", "precomputed")
MAX_DEGREE = 100
BLOCK = 2**20  # kernel values that are computed at once
LEAST_SIZE = 1e-100  # so that a multiple of a size also covers underflow
FAR = 256  # past this γ‖x‖², distances come from differences: ‖x‖² + ‖z‖² − 2⟨x, z⟩ would cancel

KernelLike = str | Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Kernel:
    """⟨x, z⟩, exp(−γ‖x − z‖²), (γ⟨x, z⟩ + coef0)^degree, the rows as given, or a ``function`` of two matrices."""

    name: str
    gamma: float = 1.0
    degree: int = 1
    coef0: float = 0.0
    function: Callable[[Any, Any], Any] | None = None

    @classmethod
    def of(cls, kernel: KernelLike, features: int, gamma: float | None, degree: int, coef0: float) -> Kernel:
        """From a user's arguments. γ is 1/features by default."""
        if callable(kernel):
            return cls("function", function=kernel)
        if validation.choice(kernel, "kernel", NAMES) in ("linear", "precomputed"):
            return cls(kernel)
        gamma = validation.regularisation(1 / features if gamma is None else gamma, "gamma")
        if kernel == "rbf":
            return cls(kernel, gamma)
        given: object = coef0
        if isinstance(given, bool) or not isinstance(given, numbers.Real) or not abs(coef0) <= validation.MAX_SCALE:
            raise InputError(f"coef0 must be a number from 0 to {validation.MAX_SCALE:g}, not {reprlib.repr(coef0)}")
        if coef0 < 0:
            raise InputError(f"a polynomial kernel with the negative coef0 {coef0} is not positive semidefinite")
        return cls(kernel, gamma, validation.count(degree, "the degree", MAX_DEGREE), float(coef0))

    @property
    def is_users(self) -> bool:
        """The others are known to be positive semidefinite."""
        return self.name in ("precomputed", "function")

    def diagonal(self, squared_norm: Any) -> Any:
        """K(x, x) of a built-in kernel, from ‖x‖²."""
        if self.name == "rbf":
            return np.ones_like(squared_norm)
        with np.errstate(over="ignore"):
            return np.power(self.gamma * squared_norm + self.coef0, self.degree)

    def __str__(self) -> str:
        return {
            "rbf": f"an RBF kernel, γ = {self.gamma:.6g}",
            "poly": f"the kernel ({self.gamma:.6g}⟨x, z⟩ + {self.coef0:.6g})^{self.degree}",
        }.get(self.name, f"a {self.name} kernel")


def dense(X: Any) -> Floats:
    return np.asarray(X.toarray() if sparse.issparse(X) else X)


def squared_norms(X: Matrix) -> Floats:
    return Rows(X, np.ones(X.shape[0])).squared_norms


def terms(X: Matrix) -> int:
    """The most products in an inner product with a row."""
    return int(X.shape[1] if isinstance(X, np.ndarray) else np.diff(X.indptr).max(initial=0))


def _quickest_form(X: Matrix) -> Matrix:
    entries = X.shape[0] * X.shape[1]
    return dense(X) if sparse.issparse(X) and entries <= min(32 * X.size + 2**16, 2**25) else X


class BuiltIn:
    """Values against the rows ``Z``. Among them, K_ij is off by at most ``error · sizes[i] · sizes[j]``."""

    def __init__(self, kernel: Kernel, Z: Matrix) -> None:
        self.kernel, self._far, self._centre = kernel, False, None
        count, Z = terms(Z) + 8, _quickest_form(Z)
        if kernel.name == "rbf" and isinstance(Z, np.ndarray):
            centre, count = Z.mean(axis=0), Z.shape[1] + 8
            self._far = not kernel.gamma * squared_norms(centred := Z - centre).max() <= FAR
            if not self._far:
                Z, self._centre = centred, centre
        self._Z, self._squares = Z, squared_norms(Z)
        self._transposed = Z.T if isinstance(Z, np.ndarray) else sparse.csr_array(Z.T)
        if kernel.name == "rbf":  # exp has a slope of at most 1 here, and is taken to be right to within 4ε
            reach = 1 if self._far else 2 * kernel.gamma * float(self._squares.max())
            self.error = min(1.0, (count * reach + 8) * EPSILON)
        else:
            self.error = kernel.degree * count * EPSILON
        self.diagonal = kernel.diagonal(self._squares)
        self.sizes: Floats = np.maximum(np.sqrt(self.diagonal) * (1 + self.error), LEAST_SIZE)

    def _values(self, A: Matrix, squares: Floats, chosen: Indices | None) -> Floats:
        kernel, B = self.kernel, self._transposed if chosen is None else self._Z[chosen].T
        if self._far:
            from scipy.spatial.distance import cdist

            return np.asarray(np.exp(-kernel.gamma * cdist(A, B.T, "sqeuclidean")))
        values = dense(A @ B)
        if kernel.name == "rbf":
            values -= squares[:, None] / 2
            values -= (self._squares if chosen is None else self._squares[chosen]) / 2
            values *= 2 * kernel.gamma
            return np.exp(np.minimum(values, 0, out=values), out=values)
        values *= kernel.gamma
        values += kernel.coef0
        power = values
        for _ in range(kernel.degree - 1):
            power = power * values
        return power

    def among(self, rows: Indices, columns: Indices | None = None) -> Floats:
        return self._values(self._Z[rows], self._squares[rows], columns)

    def against(self, X: Matrix) -> Floats:
        X = dense(X) if isinstance(self._Z, np.ndarray) else sparse.csr_array(X)
        X = X if self._centre is None else X - self._centre
        return self._values(X, squared_norms(X), None)


def called(function: Callable[[Any, Any], Any], A: Matrix, B: Matrix) -> Floats:
    """The result of a user's kernel, checked."""
    values, shape = dense(function(A, B)), (A.shape[0], B.shape[0])
    if values.shape != shape or values.dtype.kind not in "biuf":
        raise InputError(
            f"the kernel must take two matrices of rows and give real numbers of shape {shape}, "
            f"not {values.dtype} of shape {values.shape}"
        )
    if not np.isfinite(values).all():
        raise InputError("the kernel gave a value that is not finite")
    return np.array(values, dtype=np.float64, order="C")


def check_size(largest: float) -> None:
    if not largest <= validation.MAX_SCALE:
        raise LimitError(f"a kernel value is past the limit of {validation.MAX_SCALE**2:g}; scale the features")
