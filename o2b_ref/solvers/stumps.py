"""Decision stumps: finding the best for some weights of the rows, and letting several vote."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .rows import Floats, Matrix


class Stump(NamedTuple):
    """Predicts ``above`` if x[feature] > threshold, and otherwise ``below``."""

    feature: int
    threshold: float
    below: int
    above: int


def predictions(X: Matrix, stumps: Iterable[Stump]) -> Iterator[Floats]:
    """One array of ±1 for each stump."""
    columns = X if isinstance(X, np.ndarray) else sparse.csc_array(X)
    for feature, threshold, below, above in stumps:
        if isinstance(columns, np.ndarray):
            values = columns[:, feature]
        else:
            values, filled = np.zeros(X.shape[0]), slice(*columns.indptr[feature : feature + 2])
            np.add.at(values, columns.indices[filled], columns.data[filled])
        yield np.where(values > threshold, float(above), float(below))


def scores(X: Matrix, stumps: Iterable[Stump], votes: Floats) -> Floats:
    """Σ α_t h_t(x) / Σ α_t, in [−1, 1]."""
    total = np.zeros(X.shape[0])
    for vote, predicted in zip(votes, predictions(X, stumps), strict=True):
        total += vote * predicted
    return np.asarray(np.clip(total / votes.sum(), -1, 1))


class StumpSearch:
    """A bin holds the rows with one value of one feature. Bins are sorted once, so a search costs the non-zeros.

    The rows with a zero are not listed: their bin gets what the feature's other bins leave of the whole.
    """

    def __init__(self, X: Matrix) -> None:
        entries = sparse.coo_array(X)
        rows, features, values = (part[entries.data != 0] for part in (entries.row, entries.col, entries.data))
        counts = np.bincount(features, minlength=X.shape[1])
        with_zeros = np.flatnonzero((counts > 0) & (counts < X.shape[0]))
        features, values = np.append(features, with_zeros), np.append(values, np.zeros(len(with_zeros)))
        order = np.lexsort((values, features))
        features, values, new = features[order], values[order], np.ones(len(order), dtype=bool)
        new[1:] = (features[1:] != features[:-1]) | (values[1:] != values[:-1])
        bins = np.empty(len(order), dtype=np.intp)
        bins[order] = new.cumsum() - 1
        self._features, self._values, self._zeros = features[new], values[new], bins[len(rows) :]
        shape = (len(self._values), X.shape[0])
        self._members = sparse.csr_array((np.ones(len(rows)), (bins[: len(rows)], rows)), shape=shape)
        self._firsts = np.flatnonzero(np.diff(self._features, prepend=-1))
        self._group = np.searchsorted(self._firsts, np.arange(shape[0]), side="right") - 1
        self._cuts = np.flatnonzero(self._features[1:] == self._features[:-1])  # the bins that a threshold can follow

    def best(self, signed: Floats) -> Stump:
        """The stump h with the largest Σ signed[i]·h(x_i), where ``signed`` is each row's weight times its label."""
        whole = float(signed.sum())
        if len(self._cuts):
            sums = self._members @ signed
            sums[self._zeros] = whole - np.add.reduceat(sums, self._firsts)[self._group[self._zeros]]
            sums[self._firsts[1:]] -= whole  # so that the running sum starts afresh at each feature
            edges = whole - 2 * sums.cumsum()[self._cuts]
            if abs(edge := edges[place := np.abs(edges).argmax()]) > abs(whole):
                cut, sign = self._cuts[place], 1 if edge > 0 else -1
                low, high = self._values[cut : cut + 2].tolist()
                middle = low / 2 + high / 2
                return Stump(int(self._features[cut]), middle if low <= middle < high else low, -sign, sign)
        return Stump(0, 0.0, *[1 if whole >= 0 else -1] * 2)
