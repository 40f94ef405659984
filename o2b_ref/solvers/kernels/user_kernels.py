"""A user's kernel on the training rows, and what can be established about it being positive semidefinite."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ...errors import InputError
from ..rows import EPSILON, Floats, Indices, Matrix, dense, most_entries
from .functions import LEAST_SIZE, Kernel, called, check_size

MOST_TESTED = 5000  # rows: the test is a Cholesky factorisation
LEAST_TESTED = 256
ASYMMETRY = 1e-6  # relative; single precision stays below it


@dataclass(frozen=True)
class PsdFailure:
    """Why a kernel matrix is not known to be positive semidefinite."""

    reason: str
    refuted: bool


def _factorises(unit: Floats, shift: float) -> bool:
    shifted = unit.copy()
    shifted.flat[:: len(unit) + 1] += shift
    return bool(lapack.dpotrf(shifted.T, lower=True, overwrite_a=True, clean=False)[1] == 0)


def _psd_failure(unit: Floats, error: float) -> PsdFailure | None:
    """For a symmetric matrix with a diagonal of about 1, each of whose entries is off by at most ``error``.

    A Cholesky factorisation that completes in floating point is the exact one of a matrix that differs by about
    (n + 1)ε/2 in each entry, so by at most n times that in each eigenvalue. The shift is more than twice as large.
    """
    shift = len(unit) * ((len(unit) + 8) * EPSILON + 2 * error)
    bounded = np.abs(unit).max(initial=0) < 2  # else a minor of order 2 is negative, and the factor might overflow
    if not len(unit) or (bounded and _factorises(unit, -shift)):
        return None
    if bounded and _factorises(unit, 2 * shift):
        return PsdFailure(
            "the kernel matrix is singular to within rounding, so it may not be positive semidefinite", False
        )
    return PsdFailure("the kernel matrix is not positive semidefinite", True)


class UserKernel:
    """The interface of ``BuiltInKernel``. The kernel is the symmetric part of the values as they are given.

    ``matrix`` has them all if they are precomputed, or if a function's fit in ``room`` entries.
    """

    def __init__(self, kernel: Kernel, X: Matrix, room: int) -> None:
        self._function, self._X, rows = kernel.function, X, X.shape[0]
        self.matrix: Floats | None = None
        if self._function is None:
            if X.shape[1] != rows:
                raise InputError(f"a precomputed kernel must be a square matrix, not of shape {X.shape}")
            self.matrix = dense(X)
        elif rows * rows <= room:
            self.matrix = called(self._function, X, X)
        parts = np.array_split(np.arange(rows), -(-rows // LEAST_TESTED))
        self.diagonal = np.concatenate([self.among(part, part).diagonal() for part in parts])
        self.sizes: Floats = np.maximum(np.sqrt(np.abs(self.diagonal)) * (1 + 4 * EPSILON), LEAST_SIZE)
        check_size(float(self.sizes.max()))

        most = MOST_TESTED if self.matrix is not None else min(MOST_TESTED, max(LEAST_TESTED, int(room**0.5) // 2))
        tested = np.arange(rows) if rows <= most else np.sort(np.random.default_rng(0).permutation(rows)[:most])
        values = self.among(tested, tested)
        check_size(float(np.abs(values).max()) ** 0.5)
        used = values.any(axis=0) | values.any(axis=1)  # a row of zeros does no harm
        values, sizes = values[np.ix_(used, used)], self.sizes[tested][used]
        values /= sizes
        values /= sizes[:, None]
        asymmetry = float(np.abs(values - values.T).max(initial=0))
        if asymmetry > ASYMMETRY * max(1.0, float(np.abs(values).max(initial=0))):
            raise InputError("the kernel matrix is not symmetric, so it is not positive semidefinite")
        self.error = min(1.0, asymmetry + (8 if self.matrix is not None else 8 + most_entries(X)) * EPSILON)
        self.not_psd = _psd_failure(values, self.error)
        if self.diagonal.min() < 0:
            self.not_psd = PsdFailure(
                "the kernel matrix is not positive semidefinite: its diagonal has a negative value", True
            )
        elif (len(tested) < rows or self.matrix is None) and not (self.not_psd and self.not_psd.refuted):
            reason = f"the kernel matrix of {rows:,} rows is too large to be shown to be positive semidefinite"
            self.not_psd = PsdFailure(reason, False)

    def among(self, rows: Indices, columns: Indices | None = None) -> Floats:
        if self.matrix is not None:
            return self.matrix[rows] if columns is None else self.matrix[np.ix_(rows, columns)]
        assert self._function is not None
        return called(self._function, self._X[rows], self._X if columns is None else self._X[columns])
