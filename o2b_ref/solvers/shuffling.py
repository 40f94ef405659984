"""A uniform shuffle of more rows than fit in memory.

Each row draws a random key of 128 bits, and the rows are sorted by key. Rows that do not fit in the buffer are dealt to
temporary files by the leading bits of their keys, and each file is then sorted in the same way by the bits that follow.
So the order depends only on the seed and the number of rows. It is uniform unless two keys are equal, which for n rows
has a probability below n²/2¹²⁹.
"""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..reference.errors import InputError
from .rows import Indices, Rows

BUFFER = 2**21  # bytes of rows that are sorted at once
BITS = 5  # of the key choose a row's file, so that 32 files are open for each level


class _Keyed(NamedTuple):
    rows: Rows
    keys: NDArray[np.uint64]  # two words for each row

    def at(self, places: Indices) -> "_Keyed":
        return _Keyed(Rows(self.rows.X[places], self.rows.y[places]), self.keys[places])


def _size(rows: Rows) -> int:
    """In bytes, with the labels and the keys."""
    return 32 * len(rows) + (rows.X.nbytes if isinstance(rows.X, np.ndarray) else 16 * int(rows.X.nnz))


def joined(parts: list[Rows]) -> Rows:
    """The rows of the parts, one part after another."""
    if len(parts) == 1:
        return parts[0]
    matrices, y = [part.X for part in parts], np.concatenate([part.y for part in parts])
    if isinstance(matrices[0], np.ndarray):
        return Rows(np.vstack(matrices), y)
    return Rows(sparse.csr_array(sparse.vstack(matrices, format="csr")), y)


def buffered(chunks: Iterable[Rows], least: int = 0) -> Iterator[Rows]:
    """The same rows in the same order, in chunks that fill the buffer and have ``least`` bytes, but for the last."""
    parts, size = [], 0
    for chunk in chunks:
        parts.append(chunk)
        if (size := size + _size(chunk)) >= max(BUFFER, least):
            full, parts, size = joined(parts), [], 0
            yield full
    if parts:
        yield joined(parts)


def _buffered_with_keys(parts: Iterable[_Keyed]) -> Iterator[_Keyed]:
    keys = []

    def chunks() -> Iterator[Rows]:
        for part in parts:
            keys.append(part.keys)
            yield part.rows

    for rows in buffered(chunks()):
        full = _Keyed(rows, np.concatenate(keys))
        keys.clear()
        yield full


def _read_back(file: IO[bytes]) -> Iterator[_Keyed]:
    """The file has no name and only this process writes to it, so it is safe to unpickle."""
    with file:
        end = file.tell()
        file.seek(0)
        while file.tell() < end:
            yield pickle.load(file)


def _deal(part: _Keyed, shift: int, files: list[IO[bytes]]) -> None:
    digits = (part.keys[:, 0] >> np.uint64(shift)) % np.uint64(len(files))
    for digit, file in enumerate(files):
        if len(places := np.flatnonzero(digits == digit)):
            pickle.dump(part.at(places), file, pickle.HIGHEST_PROTOCOL)


def _sorted(parts: Iterable[_Keyed], shift: int) -> Iterator[Rows]:
    """The keys' first words are equal above their lowest ``shift`` bits."""
    buffers = _buffered_with_keys(parts)
    if (first := next(buffers, None)) is None:
        return
    if (second := next(buffers, None)) is None or shift < BITS:
        whole = [first, *([] if second is None else [second]), *buffers]
        keys = np.concatenate([part.keys for part in whole])
        yield _Keyed(joined([part.rows for part in whole]), keys).at(np.lexsort(keys.T[::-1])).rows
        return
    with ExitStack() as stack:
        files: list[IO[bytes]] = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(2**BITS)]
        for part in chain((first, second), buffers):
            _deal(part, shift - BITS, files)
        del first, second, part
        for file in files:
            yield from _sorted(_read_back(file), shift - BITS)


def shuffled(chunks: Iterable[Rows], seed: int) -> Iterator[Rows]:
    """The rows in a uniformly random order, a few buffers at most at a time.

    The temporary files are private to the user, and the system removes them however the process ends.
    """
    random = np.random.default_rng(seed)
    keyed = (_Keyed(rows, random.integers(2**64, size=(len(rows), 2), dtype=np.uint64)) for rows in chunks)
    try:
        yield from _sorted(keyed, 64)
    except OSError as error:
        raise InputError(
            f"the rows cannot be shuffled in temporary files: {error.strerror or error}; "
            "the variable TMPDIR names another folder"
        ) from None
