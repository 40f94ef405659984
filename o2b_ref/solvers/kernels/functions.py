"""Kernels, and their values against a fixed set of rows with a bound on what rounding has cost."""

from __future__ import annotations

import numbers
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ...errors import InputError, LimitError
from .. import validation
from ..rows import EPSILON, Floats, Indices, Matrix, dense, most_entries, squared_norms, with_columns

NAMES = ("linear", "rbf", "poly", "precomputed")
MAX_DEGREE = 100
BLOCK = 2**20  # kernel values that are computed at once
LEAST_SIZE = 1e-100  # so that a multiple of a size also covers underflow
FAR = 256  # past this γ‖x‖², distances come from differences: ‖x‖² + ‖z‖² − 2⟨x, z⟩ would cancel
NEAR = 16  # up to this, mostly zero rows are not centred first
SPARSE = 0.25  # the share of non-zeros up to which a compiled loop over them beats a dense product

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


def _quickest_form(X: Matrix) -> Matrix:
    entries = X.shape[0] * X.shape[1]
    return dense(X) if sparse.issparse(X) and entries <= min(32 * X.size + 2**16, 2**25) else X


def _squared_distances(A: Matrix, B: Matrix) -> Floats:
    """As sums of squares, in which nothing cancels. Both are dense, or both sparse."""
    if isinstance(B, np.ndarray):
        from scipy.spatial.distance import cdist

        return np.asarray(cdist(A, B, "sqeuclidean"))
    A, by_column, squares = sparse.csr_array(A), sparse.csc_array(B), B.power(2)
    result, elsewhere = np.empty((A.shape[0], B.shape[0])), np.ones(B.shape[1])
    for i, span in enumerate(map(slice, A.indptr[:-1], A.indptr[1:])):
        columns, values = A.indices[span], A.data[span]
        elsewhere[columns] = 0
        result[i] = squares @ elsewhere
        elsewhere[columns] = 1
        for part in np.array_split(np.arange(len(columns)), len(columns) * B.shape[0] // BLOCK + 1):
            result[i] += np.square(by_column[:, columns[part]].toarray() - values[part]).sum(axis=1)
    return result


class BuiltInKernel:
    """Values against the rows ``Z``. Among them, K_ij is off by at most ``error · sizes[i] · sizes[j]``.

    A value is a function of one inner product. For an RBF, two more columns on each side make that its exponent.
    """

    def __init__(self, kernel: Kernel, Z: Matrix, *, compiled: bool = False) -> None:
        self.kernel, self._far, self._centre, rbf = kernel, False, None, kernel.name == "rbf"
        count, Z = most_entries(Z) + 8, _quickest_form(Z)
        mostly_zero = isinstance(Z, np.ndarray) and np.count_nonzero(Z) <= SPARSE * Z.size
        if rbf and isinstance(Z, np.ndarray) and not (mostly_zero and kernel.gamma * squared_norms(Z).max() <= NEAR):
            centre, count, mostly_zero = Z.mean(axis=0), Z.shape[1] + 8, False
            self._far = not kernel.gamma * squared_norms(centred := Z - centre).max() <= FAR
            if not self._far:
                Z, self._centre = centred, centre
        elif rbf and not isinstance(Z, np.ndarray):
            self._far = not kernel.gamma * squared_norms(Z).max() <= FAR
        self._Z, squares = Z, squared_norms(Z)
        self._right = with_columns(Z, np.ones(len(squares)), squares) if rbf else Z
        self._transposed = self._right.T if isinstance(Z, np.ndarray) else sparse.csr_array(self._right.T)
        self._products: Callable[[Indices], Floats] | None = None
        if compiled and mostly_zero:
            from .compiled_products import sparse_products

            left, right = sparse.csr_array(self._left(Z)), np.ascontiguousarray(self._transposed)
            parts = left.data, left.indices.astype(np.intp), left.indptr.astype(np.intp)
            self._products = lambda rows: sparse_products(parts, rows, right)
        if rbf:  # exp has a slope of at most 1 here, and is taken to be right to within 4ε
            self.error = min(1.0, (count * (1 if self._far else 3 * kernel.gamma * float(squares.max())) + 8) * EPSILON)
        else:
            self.error = kernel.degree * count * EPSILON
        self.diagonal = kernel.diagonal(squares)
        self.sizes: Floats = np.maximum(np.sqrt(self.diagonal) * (1 + self.error), LEAST_SIZE)

    def _left(self, A: Matrix) -> Matrix:
        if self.kernel.name != "rbf":
            return A
        return with_columns(2 * A, -squared_norms(A), -np.ones(A.shape[0])) * self.kernel.gamma

    def _from_products(self, values: Floats) -> Floats:
        if self.kernel.name == "rbf":
            return np.exp(np.minimum(values, 0, out=values), out=values)
        values *= self.kernel.gamma
        values += self.kernel.coef0
        power = values
        for _ in range(self.kernel.degree - 1):
            power = power * values
        return power

    def _values(self, A: Matrix, columns: Indices | None) -> Floats:
        if self._far:
            distances = _squared_distances(A, self._Z if columns is None else self._Z[columns])
            return np.asarray(np.exp(-self.kernel.gamma * distances))
        return self._from_products(
            dense(self._left(A) @ (self._transposed if columns is None else self._right[columns].T))
        )

    def among(self, rows: Indices, columns: Indices | None = None) -> Floats:
        if self._products is not None and columns is None:
            return self._from_products(self._products(rows))
        return self._values(self._Z[rows], columns)

    def against(self, X: Matrix) -> Floats:
        X = dense(X) if isinstance(self._Z, np.ndarray) else sparse.csr_array(X)
        return self._values(X if self._centre is None else X - self._centre, None)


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
