"""Checks on the values that a model file holds."""

from typing import Any

import numpy as np

from ...errors import InputError
from ..readers.chunks import Floats, Integers


def require(holds: object, field: str) -> None:
    if not holds:
        raise InputError(f"the model is damaged: '{field}' is not valid")


def numbers(content: dict[str, Any], field: str, count: int | None = None) -> Floats:
    values = content.get(field)
    require(isinstance(values, list) and count in (None, len(values)) and set(map(type, values)) <= {int, float}, field)
    require(np.isfinite(array := np.array(values, dtype=float)).all(), field)
    return array


def number(content: dict[str, Any], field: str) -> float:
    return float(numbers({field: [content.get(field)]}, field)[0])


def places(content: dict[str, Any], field: str, count: int, end: int) -> Integers:
    """Whole numbers from 0, and below ``end``."""
    values = numbers(content, field, count)
    require(((values % 1 == 0) & (values >= 0) & (values < end)).all(), field)
    return values.astype(np.int64)
