"""From a file's columns to a model's features: the indices in use, and any scaling."""

from functools import cached_property

import msgspec
import numpy as np
from scipy import sparse

from ...errors import LimitError
from ..readers.chunks import Floats, Integers, Matrix

MAX_CENTRED = 1000  # sparse features; centring makes their rows dense
_ROUNDING = 1e-14  # a column whose deviation is at most this share of its size is constant
_TABLE = 2**22  # indices below this are looked up in an array


class Features(msgspec.Struct, frozen=True, eq=False, dict=True):
    """Feature j is (the value at ``indices[j]`` − offset) / divisor. Then a row may be divided by its norm.

    Only the indices that occur are features, so memory follows the data and not the largest index.
    """

    indices: Integers  # rising
    normalise_rows: bool
    offsets: Floats | None = None
    divisors: Floats | None = None

    @cached_property
    def _places(self) -> Integers | None:
        if self.indices[-1] >= _TABLE:
            return None
        places = np.zeros(self.indices[-1] + 1, dtype=np.int32)
        places[self.indices] = np.arange(len(self.indices))
        return places

    def _select(self, X: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array | None]:
        """The entries at known indices, in the model's columns; and those at other indices, if there are any."""
        if self._places is None:
            places = np.searchsorted(self.indices, X.indices).clip(max=len(self.indices) - 1)
        else:
            places = self._places.take(X.indices, mode="clip")
        known, shape = self.indices[places] == X.indices, (X.shape[0], len(self.indices))
        if known.all():
            return sparse.csr_array((X.data, places, X.indptr), shape=shape), None
        starts = np.append(0, known.cumsum())[X.indptr]
        unseen = sparse.csr_array((X.data[~known], X.indices[~known], X.indptr - starts), shape=X.shape)
        return sparse.csr_array((X.data[known], places[known], starts), shape=shape), unseen

    def unseen(self, X: Matrix) -> Integers:
        return np.zeros(0, dtype=np.int64) if isinstance(X, np.ndarray) else np.setdiff1d(X.indices, self.indices)

    def apply(self, X: Matrix) -> Matrix:
        """An unseen index has no weight, but counts, unscaled, in its row's norm."""
        return self.split(X)[0]

    def split(self, X: Matrix) -> tuple[Matrix, Floats]:
        """The features, and the squared norm of what each row has at unseen indices."""
        rows, unseen = (X, None) if isinstance(X, np.ndarray) else self._select(X)
        if self.offsets is not None:
            rows = (rows if isinstance(rows, np.ndarray) else rows.toarray()) - self.offsets
        if self.divisors is not None:
            if isinstance(rows, np.ndarray):
                rows = rows / self.divisors
            else:
                rows = _with_values(rows, rows.data / self.divisors[rows.indices])
        parts = [rows] if unseen is None else [rows, unseen]
        if self.normalise_rows:
            largest = np.maximum.reduce([_by_row(np.maximum, abs(part)) for part in parts])
            parts = [_divided(part, largest) for part in parts]  # so that no square overflows, and no norm underflows
            norms = np.sqrt(sum(_by_row(np.add, part**2) for part in parts))
            parts = [_divided(part, norms) for part in parts]
        return parts[0], np.zeros(X.shape[0]) if unseen is None else _by_row(np.add, parts[1] ** 2)


def _with_values(X: sparse.csr_array, values: Floats) -> sparse.csr_array:
    return sparse.csr_array((values, X.indices, X.indptr), X.shape)


def _by_row(operation: np.ufunc, X: Matrix) -> Floats:
    if isinstance(X, np.ndarray):
        return np.asarray(operation.reduce(X, axis=1))
    results, filled = np.zeros(X.shape[0]), np.diff(X.indptr) > 0
    results[filled] = operation.reduceat(X.data, X.indptr[:-1][filled])
    return results


def _divided(X: Matrix, by_row: Floats) -> Matrix:
    """A row of zeros stays as it is."""
    divisors = np.where(by_row > 0, by_row, 1)
    if isinstance(X, np.ndarray):
        return np.asarray(X / divisors[:, None])
    return _with_values(X, X.data / np.repeat(divisors, np.diff(X.indptr)))


def _merged(indices: Integers, moments: Floats | None) -> tuple[Integers, Floats | None]:
    """One column of moments for each distinct index. The rows are count, mean, squared deviations, least and most."""
    if moments is None:
        small = indices.max(initial=0) < 4 * len(indices) + 2**16
        return np.flatnonzero(np.bincount(indices)) if small else np.unique(indices).astype(np.int64), None
    distinct, group = np.unique(indices, return_inverse=True)
    counts, means, deviations, lows, highs = moments
    count = np.bincount(group, counts)
    mean = np.bincount(group, counts * means) / count
    deviation = np.bincount(group, deviations + counts * (means - mean[group]) ** 2)
    low, high = np.full(len(distinct), np.inf), np.full(len(distinct), -np.inf)
    np.minimum.at(low, group, lows)
    np.maximum.at(high, group, highs)
    return distinct.astype(np.int64), np.array([count, mean, deviation, low, high])


def _moments(X: Matrix) -> Floats:
    """The moments of each column of a dense matrix, or of each entry of a sparse one."""
    if isinstance(X, np.ndarray):
        return np.array([np.full(X.shape[1], len(X)), X.mean(0), X.var(0) * len(X), X.min(0), X.max(0)])
    return np.array([np.ones(X.nnz), X.data, np.zeros(X.nnz), X.data, X.data])


class ColumnStatistics:
    """Gathers the indices in use and each column's moments, chunk by chunk.

    A study's journal identifies its data by the bits of the scaled rows, so the order of these sums must stay.
    """

    def __init__(self, scaling: str) -> None:
        self._scaling, self.rows, self._sparse = scaling, 0, False
        self._parts: list[tuple[Integers, Floats | None]] = []
        self._waiting = 0

    def add(self, X: Matrix) -> None:
        self.rows, self._sparse = self.rows + X.shape[0], not isinstance(X, np.ndarray)
        moments = None if self._scaling == "none" else _moments(X)
        self._parts.append(
            (np.arange(X.shape[1]), moments) if isinstance(X, np.ndarray) else _merged(X.indices, moments)
        )
        self._waiting += len(self._parts[-1][0])
        if self._waiting > 2 * len(self._parts[0][0]):  # so merging costs a constant for each entry
            self._merge()

    def _merge(self) -> tuple[Integers, Floats | None]:
        moments = [part for _, part in self._parts if part is not None]
        indices = np.concatenate([part for part, _ in self._parts])
        self._parts, self._waiting = [_merged(indices, np.hstack(moments) if moments else None)], 0
        return self._parts[0]

    def features(self, normalise_rows: bool) -> Features:
        indices, moments = self._merge()
        if moments is None:
            return Features(indices, normalise_rows)
        counts, means, deviations, lows, highs = moments
        sizes = np.maximum(np.abs(lows), np.abs(highs))
        if self._scaling == "maxabs":
            return Features(indices, normalise_rows, divisors=np.where(sizes > 0, sizes, 1))
        if self._sparse and len(indices) > MAX_CENTRED:
            raise LimitError(
                f"--scale standard makes sparse rows dense, and {len(indices):,} features are past its limit of "
                f"{MAX_CENTRED:,}; --scale maxabs keeps them sparse"
            )
        share = counts / self.rows  # the other rows hold 0
        spread = np.sqrt(deviations / self.rows + share * (1 - share) * means**2)
        # The values may differ by rounding, as 0.3 and 0.1 + 0.2 do. Their range has none of the rounding of long sums.
        constant = (spread <= _ROUNDING * sizes) | ((share == 1) & (highs - lows <= 2 * _ROUNDING * sizes))
        means = np.where(constant, means.clip(lows, highs), means)
        return Features(indices, normalise_rows, means * share, np.where(constant, np.maximum(sizes, 1), spread))
