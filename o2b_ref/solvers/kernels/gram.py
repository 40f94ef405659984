"""The kernel matrix of a training set, with a cache of the rows that were used last."""

import numpy as np
from scipy.linalg.blas import daxpy

from .. import validation
from ..certificates.svm_dual import ComputedVector
from ..rows import EPSILON, Floats, Indices, Rows
from .functions import BLOCK, BuiltInKernel, Kernel, check_size
from .user_kernels import PsdFailure, UserKernel

DEFAULT_CACHE = 200  # megabytes
GROUP = 128  # rows in a partial sum: two short sums round less than one long one
SHORT = 1024  # rows of up to this length are quicker to copy than to visit one by one


class Gram:
    """K, plus 1 with ``constant``, which is the feature of a regularised intercept. ``sizes`` bound ‖φ(x_i)‖."""

    def __init__(self, kernel: Kernel, data: Rows, *, constant: bool, megabytes: float, compiled: bool = False) -> None:
        X, rows, self.constant = data.X, len(data), constant
        self.room = int(min(validation.positive(megabytes, "the cache size"), 1e9) * 1e6 / 8)  # in values
        self.not_psd: PsdFailure | None = None
        self.matrix: Floats | None = None  # a user's whole matrix, which then serves as the cache
        self._values: BuiltInKernel | UserKernel
        if kernel.is_users:
            self._values = UserKernel(kernel, X, self.room)
            self.not_psd, self.matrix = self._values.not_psd, self._values.matrix
        else:
            validation.check_scale(data.row_norm, 1)
            self._values = BuiltInKernel(kernel, X, compiled=compiled)
        check_size(float(self._values.sizes.max()))
        self.diagonal = self._values.diagonal + constant
        self.sizes: Floats = np.hypot(self._values.sizes, constant) * (1 + 2 * EPSILON)
        if self.matrix is None:
            self._store, self._slots = np.empty((min(rows, max(1, self.room // rows)), rows)), np.full(rows, -1)
        else:
            self._store, self._slots = self.matrix, np.arange(rows)
        self._owners, self._used_at, self._clock = np.full(len(self._store), -1), np.zeros(len(self._store)), 0
        self._seen = np.zeros(rows, dtype=np.bool_)  # a row is held from its second use, as most are used just once

    def __len__(self) -> int:
        return len(self.sizes)

    def _hold(self, rows: Indices, values: Floats) -> None:
        """In place of the rows that were used longest ago."""
        slots = np.argsort(self._used_at, kind="stable")[: len(rows)]
        evicted, rows = self._owners[slots], rows[: len(slots)]
        self._slots[evicted[evicted >= 0]] = -1
        self._store[slots], self._owners[slots], self._slots[rows] = values[: len(slots)], rows, slots
        self._used_at[slots] = self._clock

    def _batches(self, places: Indices) -> list[Indices]:
        size = max(1, min(GROUP, 4 * BLOCK // len(self)))
        return [places[start : start + size] for start in range(0, len(places), size)]

    def fill(self) -> None:
        """Compute the whole matrix now, if it fits."""
        self._clock += 1
        for rows in self._batches(np.flatnonzero(self._slots < 0)) if len(self._store) == len(self) else ():
            self._hold(rows, self._values.among(rows))

    def block(self, rows: Indices) -> Floats:
        slots = self._slots[rows]
        values = self._store[slots[:, None], rows] if slots.min() >= 0 else self._values.among(rows, rows)
        values += self.constant
        return values

    def combine(self, rows: Indices, coefficients: Floats) -> Floats:
        """Σ coefficients[k]·K[rows[k]], for distinct rows."""
        self._clock += 1
        slots, total = self._slots[rows], np.full(len(self), coefficients.sum() if self.constant else 0.0)
        held = slots >= 0
        self._used_at[slots[held]] = self._clock
        if len(self) <= SHORT:
            total += coefficients[held] @ self._store[slots[held]]
        else:
            for slot, coefficient in zip(slots[held].tolist(), coefficients[held].tolist(), strict=True):
                daxpy(self._store[slot], total, len(total), coefficient)
        for places in self._batches(np.flatnonzero(~held)):
            values, again = self._values.among(new := rows[places]), self._seen[rows[places]]
            total += coefficients[places] @ values
            self._hold(new[again], values[again])
            self._seen[new] = True
        return total

    def product(self, c: Floats) -> Floats:
        """K·c. The rows that are held go first, before others can displace them."""
        support, scores = np.flatnonzero(c), np.zeros(len(self))
        support = support[np.argsort(self._slots[support] < 0, kind="stable")]
        for start in range(0, len(support), GROUP):
            scores += self.combine(rows := support[start : start + GROUP], c[rows])
        return scores

    def _reach(self, rows: Indices, coefficients: Floats) -> float:
        """At least Σ |coefficient|·‖φ(x)‖. Times a row's size, it bounds every partial sum of that row's score."""
        return float(np.abs(coefficients) @ self.sizes[rows]) * (1 + (len(rows) + 2) * EPSILON)

    def _error(self, terms: int) -> float:
        return self._values.error + (terms + 8) * EPSILON * (1 + self._values.error)

    def _vector(self, c: Floats, scores: Floats, drift: float) -> ComputedVector:
        """Each score is off by at most ``drift`` times its row's size."""
        support, squared_norm = np.flatnonzero(c), float(c @ scores)
        rounding = (len(support) + 8) * EPSILON * float(np.abs(c) @ np.abs(scores))
        slack = drift * self._reach(support, c[support]) + rounding
        return ComputedVector(scores, drift * self.sizes, squared_norm, max(squared_norm + slack, 0) + 1e-300)

    def _fresh(self, c: Floats) -> tuple[Floats, float]:
        support = np.flatnonzero(c)
        error = self._error(min(len(support), GROUP) + len(support) // GROUP)
        return self.product(c), error * self._reach(support, c[support])

    def vector(self, c: Floats) -> ComputedVector:
        """w = Σ c_i φ(x_i)."""
        return self._vector(c, *self._fresh(c))


class Scores:
    """Coefficients ``c`` whose scores are kept up to date as they change, with a bound on the rounding so far."""

    def __init__(self, gram: Gram, c: Floats) -> None:
        self._gram, self.c = gram, c.copy()
        self.values, self._drift = gram._fresh(c)

    def move(self, rows: Indices, targets: Floats) -> None:
        gram, change = self._gram, targets - self.c[rows]
        self.c[rows], self.values = targets, self.values + gram.combine(rows, change)
        self._drift += gram._error(len(rows)) * gram._reach(rows, change)
        self._drift = (self._drift + EPSILON * float((np.abs(self.values) / gram.sizes).max())) * (1 + 4 * EPSILON)

    def vector(self) -> ComputedVector:
        """As ``Gram.vector``, whose room for one more rounding of c is here the last term."""
        drift = self._drift + 8 * EPSILON * float(np.abs(self.c) @ self._gram.sizes)
        return self._gram._vector(self.c, self.values, drift)
