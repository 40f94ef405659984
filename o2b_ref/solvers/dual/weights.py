"""Class weights and sample weights, checked and combined into one weight for each row."""

import numbers
import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, LimitError
from .. import validation
from ..rows import Floats, Rows

ClassWeight = Mapping[Any, float] | str | None


def sample_weights(given: object, rows: int) -> Floats | None:
    """One number, or one for each row. They are finite, none is negative, and not all are zero."""
    if given is None:
        return None
    array = validation.shaped(
        [given] * rows if isinstance(given, numbers.Real) else given, "sample_weight", "(rows,)", 1
    )
    if len(array) != rows:
        raise InputError(f"X has {rows} rows but sample_weight has {len(array)} weights")
    if array.dtype.kind not in "biuf" and not all(isinstance(x, numbers.Real) for x in array):
        raise InputError(f"sample_weight must hold real numbers, not values of type {array.dtype}")
    weights = array.astype(np.float64)
    if (wrong := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))).size:
        raise InputError(f"sample_weight[{wrong[0]}] must be finite and not negative, but is {weights[wrong[0]]}")
    return _within_limits(weights)


def _within_limits(weights: Floats) -> Floats:
    if not weights.any():
        raise InputError("every row has a weight of zero, so there is nothing to train on")
    if not 1 / validation.MAX_SCALE <= weights.max() <= validation.MAX_SCALE:
        raise LimitError(
            f"the largest weight is {weights.max():g}, and must lie within the limits "
            f"{1 / validation.MAX_SCALE:g} and {validation.MAX_SCALE:g}"
        )
    return weights


def class_weights(labels: NDArray[Any], given: ClassWeight, samples: Floats | None = None) -> Floats:
    """The weight of each class, in sorted order. "balanced" gives each the same total over its weighted rows.

    A class that a mapping leaves out has the weight 1. A key that is no class is an error only then, since
    a fold of a cross-validation may lack a class.
    """
    classes, places = np.unique(labels, return_inverse=True)
    if isinstance(given, str) and given == "balanced":
        totals = np.bincount(places, weights=samples)
        return np.asarray(totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, np.inf))
    if given is None:
        return np.ones(len(classes))
    if not isinstance(given, Mapping):
        raise InputError(f"class_weight must be 'balanced' or a dict from class to weight, not {reprlib.repr(given)}")
    known = classes.tolist()
    if (strangers := [key for key in given if key not in known]) and any(label not in given for label in known):
        raise InputError(f"class_weight names {strangers[0]!r}, which is not among the classes {reprlib.repr(known)}")
    for label, weight in given.items():
        if not isinstance(weight, numbers.Real) or not 0 <= weight <= validation.MAX_SCALE:
            raise InputError(
                f"the weight of class {label!r} must be a finite number from 0 to {validation.MAX_SCALE:g}, "
                f"not {reprlib.repr(weight)}"
            )
    return np.array([given.get(label, 1) for label in known], dtype=np.float64)


def row_weights(labels: NDArray[Any], class_weight: ClassWeight, sample_weight: object) -> Floats | None:
    """Each row's sample weight times the weight of its class, or None if neither is given."""
    samples = sample_weights(sample_weight, len(labels))
    if class_weight is None:
        return samples
    weights = class_weights(labels, class_weight, samples)[np.unique(labels, return_inverse=True)[1]]
    return _within_limits(weights if samples is None else weights * samples)


def scaled_gamma(rows: Rows, sample_weight: Floats | None = None) -> float:
    """1/(features · the variance of all the values), in which a row counts as often as its weight says."""
    X, width = rows.X, rows.features
    shares = np.full(len(rows), 1 / len(rows)) if sample_weight is None else sample_weight / sample_weight.sum()
    first = float(X[int(shares.argmax()), 0])  # measured from one of them, equal values have a variance of exactly 0
    if isinstance(X, np.ndarray):
        values = X - first
        values -= shares @ values.mean(axis=1)
        variance = shares @ np.square(values, out=values).mean(axis=1)
    else:
        stored = np.diff(X.indptr)
        values = np.append(X.data[: X.nnz], 0) - first
        masses = np.append(np.repeat(shares, stored), shares @ (width - stored)) / width
        variance = masses @ np.square(values - masses @ values)
    return 1 / (width * float(variance)) if variance > 0 else 1.0
