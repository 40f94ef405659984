"""Turn a solver's arguments into arrays, or say what is wrong with them. The caller's arrays are never written to."""

import math
import numbers
import reprlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from o2b_ref.reference.errors import InputError, LimitError

Floats: TypeAlias = NDArray[np.float64]

# With R, R/λ, λ and 1/λ all below this, no margin, squared norm or step can overflow a float.
MAX_SCALE = 1e150


def _array(value: object, name: str, shape: str, dimensions: int) -> NDArray[Any]:
    if np.ma.is_masked(value):
        raise InputError(f"{name} has masked entries")
    if hasattr(value, "toarray"):
        raise InputError(f"{name} must be dense; call its toarray() method")
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"{name} must have shape {shape}, but its rows differ in length") from None
    if array.ndim != dimensions or array.size == 0:
        raise InputError(f"{name} must be non-empty with shape {shape}, not {array.shape}")
    return array


def _floats(value: object, name: str, shape: str, dimensions: int) -> Floats:
    array = _array(value, name, shape, dimensions)
    kind = array.dtype.kind
    if kind not in "biuf" and not (kind == "O" and all(isinstance(x, numbers.Real) for x in array.flat)):
        raise InputError(f"{name} must hold real numbers, not values of type {array.dtype}")
    try:
        array = array.astype(np.float64, copy=False)
    except OverflowError:
        raise InputError(f"{name} holds a number too large for a float") from None
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0].tolist()
        raise InputError(f"{name}{place} must be a finite number, not {array[tuple(place)]}")
    return array


def training_set(X: object, y: object) -> tuple[Floats, Floats]:
    rows, labels = _floats(X, "X", "(rows, features)", 2), _floats(y, "y", "(rows,)", 1)
    if len(labels) != len(rows):
        raise InputError(f"X has {len(rows)} rows but y has {len(labels)} labels")
    if (wrong := np.flatnonzero(np.abs(labels) != 1)).size:
        raise InputError(f"labels must be +1 or -1, but y[{wrong[0]}] is {labels[wrong[0]]}")
    return rows, labels


def regularisation(lam: object, rows: Floats) -> float:
    """λ as a float, refused if the run could overflow."""
    if isinstance(lam, bool) or not isinstance(lam, numbers.Real) or lam <= 0 or not lam < math.inf:
        raise InputError(f"lam must be a positive finite number, not {reprlib.repr(lam)}")
    try:
        value = float(lam)
    except OverflowError:
        value = math.inf
    if not 1 / MAX_SCALE <= value <= MAX_SCALE:
        raise LimitError(f"lam must lie within the limits {1 / MAX_SCALE:g} and {MAX_SCALE:g}")
    largest = max(float(rows.max()), -float(rows.min()))
    if largest * math.sqrt(rows.shape[1]) > MAX_SCALE * min(1.0, value):
        raise LimitError(
            f"a feature of size {largest:g} with lam = {value:g} could overflow: "
            f"the limit on max|x|·√d/min(1, lam) is {MAX_SCALE:g}; scale the features"
        )
    return value


def row_numbers(batches: object, rows: int) -> NDArray[np.intp]:
    array = _array(batches, "batches", "(steps, batch size)", 2)
    if array.dtype.kind not in "iu":
        raise InputError(f"batches must hold integer row numbers, not values of type {array.dtype}")
    for extreme in (array.min(), array.max()):
        if not 0 <= extreme < rows:
            raise InputError(f"batches names row {extreme}, but the rows are numbered 0 to {rows - 1}")
    return array.astype(np.intp, copy=False)
