"""Columns that lie so far from 0, as years do, that the penalty on the intercept can keep a linear model from them."""

import numpy as np

from ...solvers.rows import Matrix

FAR = 10  # standard deviations between a column's mean and 0
HELD_BACK = 0.1  # the share of a slope that the penalty must be able to cost


class OffCentreColumns:
    """Counts those columns, chunk by chunk.

    A slope w on a column of mean m needs the intercept −wm, at a penalty of λw²m²/2.
    In a regression on that column alone, this divides the best slope by 1 + λm²/variance.
    """

    def __init__(self, features: int) -> None:
        self._rows = 0
        self._sums, self._squares = np.zeros((2, features))

    def add(self, X: Matrix) -> None:
        self._rows += X.shape[0]
        self._sums += X.sum(axis=0)
        self._squares += np.einsum("ij,ij->j", X, X) if isinstance(X, np.ndarray) else (X * X).sum(axis=0)

    def remark(self, lam: float) -> str | None:
        with np.errstate(under="ignore"):
            squared_means = np.square(self._sums / self._rows)
            variances = self._squares / self._rows - squared_means
            varies = variances > 1e-10 * squared_means  # less may be the rounding of a constant column
            count = np.count_nonzero(varies & (squared_means > max(FAR**2, HELD_BACK / lam) * variances))
        if not count:
            return None
        return (
            f"{'a column lies' if count == 1 else f'{count:,} columns lie'} far from 0, so the penalty on the "
            "intercept may make the best model of this objective a poor one; --scale standard centres the columns"
        )
