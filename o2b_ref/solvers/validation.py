"""Checks that turn a solver's arguments into arrays and numbers. The caller's arrays are never written to."""

import math
import numbers
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..errors import InputError, LimitError
from .rows import Floats, Indices, Matrix, Rows

# With R, R/λ, λ and 1/λ all below this, not even the certificate's ‖Σ‖g‖²w‖² can overflow a float in MAX_STEPS steps.
MAX_SCALE = 1e40
MAX_STEPS = 10**15
MAX_FEATURES = 10**8
MAX_BATCH = 2**16


def shaped(value: object, name: str, shape: str, dimensions: int) -> NDArray[Any]:
    """A non-empty array of so many dimensions. ``shape`` describes them in a message."""
    if np.ma.is_masked(value):
        raise InputError(f"{name} has masked entries")
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"{name} must have shape {shape}, but its rows differ in length") from None
    if array.ndim != dimensions or array.size == 0:
        raise InputError(f"{name} must be non-empty with shape {shape}, not {array.shape}")
    return array


def _floats(value: object, name: str, shape: str, dimensions: int) -> Floats:
    array = shaped(value, name, shape, dimensions)
    kind = array.dtype.kind
    if kind not in "biuf" and not (kind == "O" and all(isinstance(x, numbers.Real) for x in array.flat)):
        raise InputError(f"{name} must hold real numbers, not values of type {array.dtype}")
    try:
        array = array.astype(np.float64, copy=False)
    except OverflowError:
        raise InputError(f"{name} holds a number too large for a float") from None
    return np.ascontiguousarray(array)


def _compressed(X: Any) -> sparse.csr_array:
    if X.ndim != 2 or 0 in X.shape:
        raise InputError(f"X must be non-empty with shape (rows, features), not {X.shape}")
    if X.dtype.kind not in "biuf":
        raise InputError(f"X must hold real numbers, not values of type {X.dtype}")
    check_width(X.shape[1])
    try:
        if X.format in ("csr", "csc"):  # compiled loops, SciPy's too, trust the indices; check a new view of them
            X = type(X)((X.data.astype(np.float64, copy=False), X.indices, X.indptr), shape=X.shape)
            X.check_format(full_check=True)
        rows = sparse.csr_array(X.astype(np.float64, copy=False))
    except ValueError as error:
        raise InputError(f"X is not a valid sparse matrix: {error}") from None
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def _check_finite(rows: Rows) -> None:
    with np.errstate(over="ignore", under="ignore"):
        wrong = np.flatnonzero(~np.isfinite(rows.squared_norms))
    for i in wrong[:1]:
        row = sparse.csr_array(rows.X[i : i + 1])
        for j, value in zip(row.indices, row.data, strict=True):
            if not math.isfinite(value):
                raise InputError(f"X[{i}, {j}] must be a finite number, not {value}")


def _matrix(X: object) -> Matrix:
    return _compressed(X) if sparse.issparse(X) else _floats(X, "X", "(rows, features)", 2)


def new_rows(X: object, features: int) -> Matrix:
    """Rows for a model that was trained on this many features."""
    if (matrix := _matrix(X)).shape[1] != features:
        raise InputError(f"X has {matrix.shape[1]} features, but the model takes {features}")
    _check_finite(Rows(matrix, np.ones(matrix.shape[0])))
    return matrix


def with_targets(X: object, y: object) -> Rows:
    """Rows whose ``y`` is any finite number."""
    matrix = _matrix(X)
    rows = Rows(matrix, _floats(y, "y", "(rows,)", 1))
    if len(rows) != matrix.shape[0]:
        raise InputError(f"X has {matrix.shape[0]} rows but y has {len(rows)} labels")
    if (wrong := np.flatnonzero(~np.isfinite(rows.y))).size:
        raise InputError(f"labels and targets must be finite, but y[{wrong[0]}] is {rows.y[wrong[0]]}")
    _check_finite(rows)
    return rows


def training_set(X: object, y: object) -> Rows:
    """Rows whose ``y`` is ±1."""
    labels = _floats(y, "y", "(rows,)", 1)
    if (wrong := np.flatnonzero(np.abs(labels) != 1)).size:
        raise InputError(f"labels must be +1 or -1, but y[{wrong[0]}] is {labels[wrong[0]]}")
    return with_targets(X, labels)


def check_width(features: int) -> None:
    if features > MAX_FEATURES:
        raise LimitError(f"{features:,} features are past the limit of {MAX_FEATURES:,}; drop the unused columns")


def positive(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or value <= 0 or not value < math.inf:
        raise InputError(f"{name} must be a positive finite number, not {reprlib.repr(value)}")
    try:
        return float(value)
    except OverflowError:
        return 1e308


def regularisation(lam: object, name: str = "lam") -> float:
    """A positive number that, like its inverse, is at most ``MAX_SCALE``."""
    if not 1 / MAX_SCALE <= (value := positive(lam, name)) <= MAX_SCALE:
        raise LimitError(f"{name} must lie within the limits {1 / MAX_SCALE:g} and {MAX_SCALE:g}")
    return value


def check_scale(row_norm: float, lam: float) -> None:
    """Refuse rows so long, for this λ, that a run could overflow."""
    if row_norm > MAX_SCALE * min(1.0, lam):
        raise LimitError(
            f"a row of norm {row_norm:g} with λ = {lam:g} could overflow: "
            f"the limit on ‖x‖/min(1, λ) is {MAX_SCALE:g}; scale the features"
        )


def count(value: object, name: str, most: int, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or value < least:
        raise InputError(f"{name} must be an integer of at least {least}, not {reprlib.repr(value)}")
    if int(value) > most:
        raise LimitError(f"{name} is past the limit of {most:,}")
    return int(value)


def confidence(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or value <= 1e-9 or not value < 1:
        raise InputError(f"confidence must lie strictly between 1e-9 and 1, as 0.95 does, not {reprlib.repr(value)}")
    return float(value)


def flag(value: object, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {reprlib.repr(value)}")
    return bool(value)


def choice(value: object, name: str, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {reprlib.repr(value)}")
    return value


def row_numbers(batches: object, rows: int) -> Indices:
    """Batches of row numbers, one for each step."""
    array = shaped(batches, "batches", "(steps, batch size)", 2)
    if array.dtype.kind not in "iu":
        raise InputError(f"batches must hold integer row numbers, not values of type {array.dtype}")
    for extreme in (array.min(), array.max()):
        if not 0 <= extreme < rows:
            raise InputError(f"batches names row {extreme}, but the rows are numbered 0 to {rows - 1}")
    return array.astype(np.intp, copy=False)
