"""Converting a caller's rows and labels to rationals, with a check of their shapes."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from ...errors import InputError
from ..exact import inputs
from ..exact.inputs import Scalar
from ..exact.reals import show

Row: TypeAlias = tuple[Fraction, ...]


def _rationals(values: Iterable[Scalar], name: str) -> Row:
    return tuple(inputs.rational(x, f"{name}[{i}]") for i, x in enumerate(inputs.sequence(values, name)))


def rational_rows(X: Iterable[Iterable[Scalar]], labels: int) -> list[Row]:
    """Rows of one length, and as many of them as there are ``labels``."""
    rows = [_rationals(row, f"X[{i}]") for i, row in enumerate(inputs.sequence(X, "X"))]
    if len(rows) != labels:
        raise InputError(f"X has {len(rows)} rows but y has {labels} labels")
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"X[{i}] has {len(row)} features but X[0] has {len(rows[0])}")
    return rows


def labelled_rows(X: Iterable[Iterable[Scalar]], y: Iterable[Scalar], *, binary: bool = True) -> tuple[list[Row], Row]:
    """The rows and their labels, which must be ±1 if ``binary``."""
    labels = _rationals(y, "y")
    rows = rational_rows(X, len(labels))
    for i, label in enumerate(labels):
        if binary and label not in (1, -1):
            raise InputError(f"labels must be +1 or -1, but y[{i}] is {show(label)}")
    return rows, labels
