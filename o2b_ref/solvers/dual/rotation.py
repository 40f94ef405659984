"""A rotation of the features that improves the condition of Newton's systems for a linear SVM.

Those systems do not mind long columns, but they lose the difference between long columns that are nearly parallel, such
as two time stamps. A rotation of these columns changes neither ‖w‖ nor any score, and gives each difference a column.
"""

import numpy as np
from scipy import linalg, sparse

from ..certificates.svm_dual import SvmDual
from ..rows import Floats, Rows, dense
from .newton import column_squares

LONG = 1e6  # C times a column's squared length
PARALLEL = 1e-6  # the least eigenvalue of the columns' cosines
MOST_COLUMNS = 2000  # unless the rows are fewer


def _nearly_parallel(columns: Floats) -> bool:
    count, width = columns.shape
    if count <= width:
        return bool(width > 1)
    sample = columns[:: max(1, count // (4 * width + 1000))]
    products = sample.T @ sample
    np.fill_diagonal(products, products.diagonal() * (1 - PARALLEL))
    return bool(linalg.lapack.dpotrf(products)[1])


def _basis(columns: Floats) -> Floats:
    """Orthonormal columns that span the rows, from Stewart's QLP factorisation. It keeps short columns accurate."""
    _, triangle, order = linalg.qr(columns, mode="raw", pivoting=True)
    return np.asarray(linalg.qr(triangle.T, mode="economic")[0][np.argsort(order)])


class Rotation:
    """``rows`` has the columns that are left alone, and then the rotated ones. A free intercept also centres those."""

    def __init__(self, rows: Rows, problem: SvmDual) -> None:
        X, self.rows, self._basis = rows.X, rows, None
        self._long = long = column_squares(X) * min(float(problem.caps.mean()), 1e4) > LONG
        if not isinstance(X, np.ndarray):  # a column that is mostly zeros stays so
            long &= 4 * np.bincount(X.indices, minlength=rows.features) >= len(rows)
        if not 0 < min(int(long.sum()), len(rows)) <= MOST_COLUMNS:
            return
        columns = X if isinstance(X, np.ndarray) and long.all() else dense(X[:, long])
        if not _nearly_parallel(np.column_stack([columns, np.ones(len(rows))]) if problem.free else columns):
            return
        if problem.free:
            columns = columns - np.median(columns, axis=0)
        self._basis = _basis(columns)
        parts = [X[:, ~long], columns @ self._basis]
        joined = np.hstack(parts) if isinstance(X, np.ndarray) else sparse.csr_array(sparse.hstack(parts, format="csr"))
        self.rows = Rows(joined, rows.y)

    def apply(self, w: Floats) -> Floats:
        return w if self._basis is None else np.append(w[~self._long], w[self._long] @ self._basis)

    def undo(self, rotated: Floats) -> Floats:
        if self._basis is None:
            return rotated
        w, count = np.empty(len(self._long)), self._basis.shape[1]
        w[~self._long], w[self._long] = rotated[:-count], self._basis @ rotated[-count:]
        return w
