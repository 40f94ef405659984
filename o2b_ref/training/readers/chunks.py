"""Chunks of rows, which every reader produces."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]
Integers: TypeAlias = np.ndarray[Any, np.dtype[np.int64]]
Matrix: TypeAlias = Floats | sparse.csr_array


@dataclass(frozen=True, eq=False)
class Chunk:
    """Some consecutive rows. A sparse column number is the index as written in the file, whatever its base."""

    X: Matrix
    lines: Integers  # of each row
    spellings: list[str]  # the distinct labels, with "" for none
    codes: Integers  # each row's place in ``spellings``
    spans: Integers | None = None  # in a tagged file, the first row of each sentence, and then the end
    weights: Floats | None = None  # of each row, if a table has a column of sample weights


def factorise(labels: Iterable[str]) -> tuple[list[str], Integers]:
    """The distinct labels, and each label's place among them."""
    places: dict[str, int] = {}
    codes = np.array([places.setdefault(label, len(places)) for label in labels], dtype=np.int64)
    return list(places), codes
