"""A uniform shuffle of more rows than fit in memory.

Each row draws a random key of 128 bits, and the rows are sorted by key. Rows that do not fit in the buffer are dealt to
temporary files by the leading bits of their keys, and each file is then sorted in the same way by the bits that follow.
So the order depends only on the seed and the number of rows. It is uniform unless two keys are equal, which for n rows
has a probability below n²/2¹²⁹.
"""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice, pairwise
from typing import IO, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...errors import InputError
from ..rows import Floats, Indices, Rows, joined

BUFFER = 2**22  # bytes of rows that are sorted at once
BITS = 5  # of the key choose a row's file, so that 32 files are open for each level
_FILE_BUFFER = 2**13  # bytes for each of them; from Python 3.14 the default is 16 times that

_Chunk = TypeVar("_Chunk")


def _lots(chunks: Iterable[_Chunk], size: Callable[[_Chunk], int], least: int) -> Iterator[list[_Chunk]]:
    """Consecutive chunks that have ``least`` bytes together, but for the last ones."""
    lot, total = [], 0
    for chunk in chunks:
        lot.append(chunk)
        if (total := total + size(chunk)) >= least:
            yield lot
            lot, total = [], 0
    if lot:
        yield lot


def _size(rows: Rows) -> int:
    return 32 * len(rows) + (rows.X.nbytes if isinstance(rows.X, np.ndarray) else 12 * int(rows.X.nnz))


def buffered(chunks: Iterable[Rows], least: int = 0) -> Iterator[Rows]:
    """The same rows in the same order, in chunks that fill the buffer and have ``least`` bytes, but for the last."""
    return map(joined, _lots(chunks, _size, max(BUFFER, least)))


class _Keyed(NamedTuple):
    """Rows with their keys, as plain arrays, which cost far less to cut and join than sparse matrices do."""

    width: int
    keys: NDArray[np.uint64]  # two words for each row
    y: Floats
    values: Floats  # the dense rows, or the entries of the sparse ones
    columns: Indices  # of the entries; empty for dense rows
    lengths: Indices  # of the sparse rows

    @classmethod
    def of(cls, rows: Rows, keys: NDArray[np.uint64]) -> "_Keyed":
        if isinstance(X := rows.X, np.ndarray):
            return cls(rows.features, keys, rows.y, X, np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.intp))
        columns = X.indices[: X.nnz].astype(np.int32 if rows.features < 2**31 else np.int64, copy=False)
        return cls(rows.features, keys, rows.y, X.data[: X.nnz], columns, np.diff(X.indptr))

    @classmethod
    def joined(cls, parts: list["_Keyed"]) -> "_Keyed":
        return cls(parts[0].width, *map(np.concatenate, zip(*(part[1:] for part in parts), strict=True)))

    def size(self) -> int:
        return sum(array.nbytes for array in self[1:])

    def rows(self, order: Indices) -> Rows:
        if self.values.ndim == 2:
            return Rows(self.values[order], self.y[order])
        starts = np.append(0, self.lengths.cumsum())
        starts = starts.astype(self.columns.dtype) if starts[-1] < 2**31 else starts
        X = sparse.csr_array((self.values, self.columns, starts), shape=(len(self.y), self.width))
        return Rows(X[order], self.y[order])

    def cut(self, ends: Indices) -> Iterator["_Keyed"]:
        """The parts that end before each of these rows."""
        rows = np.append(0, ends)
        entries = rows if self.values.ndim == 2 else np.append(0, self.lengths.cumsum())[rows]
        for (a, b), (c, d) in zip(pairwise(rows), pairwise(entries), strict=True):
            yield _Keyed(
                self.width, self.keys[a:b], self.y[a:b], self.values[c:d], self.columns[c:d], self.lengths[a:b]
            )


def _read_back(file: IO[bytes]) -> Iterator[_Keyed]:
    """Only this process writes to the file, so it is safe to unpickle."""
    with file:
        end = file.tell()
        file.seek(0)
        while file.tell() < end:
            yield pickle.load(file)


def _deal(whole: _Keyed, shift: int, files: list[IO[bytes]]) -> None:
    digits = ((whole.keys[:, 0] >> np.uint64(shift)) % np.uint64(len(files))).astype(np.uint8)
    order, ends = np.argsort(digits, kind="stable"), np.bincount(digits, minlength=len(files)).cumsum()
    for part, file in zip(_Keyed.of(whole.rows(order), whole.keys[order]).cut(ends), files, strict=True):
        if len(part.y):
            pickle.dump(part, file, pickle.HIGHEST_PROTOCOL)


def _sorted(parts: Iterable[_Keyed], shift: int) -> Iterator[Rows]:
    """The keys' first words are equal above their lowest ``shift`` bits."""
    buffers = map(_Keyed.joined, _lots(parts, _Keyed.size, BUFFER))
    held = list(islice(buffers, 2) if shift >= BITS else buffers)
    if len(held) < 2 or shift < BITS:
        if held:
            whole = _Keyed.joined(held)
            held.clear()
            yield whole.rows(np.lexsort(whole.keys.T[::-1]))
        return
    with ExitStack() as stack:
        files: list[IO[bytes]] = [
            stack.enter_context(tempfile.TemporaryFile(buffering=_FILE_BUFFER)) for _ in range(2**BITS)
        ]
        while held:
            _deal(held.pop(0), shift - BITS, files)
            held += islice(buffers, 1)
        for file in files:
            yield from _sorted(_read_back(file), shift - BITS)


def shuffled(chunks: Iterable[Rows], seed: int) -> Iterator[Rows]:
    """The rows in a uniformly random order, at most a buffer at a time.

    The temporary files are private to the user, and the system removes them however the process ends.
    """
    random = np.random.default_rng(seed)
    keyed = (_Keyed.of(rows, random.integers(2**64, size=(len(rows), 2), dtype=np.uint64)) for rows in chunks)
    try:
        yield from _sorted(keyed, 64)
    except OSError as error:
        raise InputError(
            f"the rows cannot be shuffled in temporary files: {error.strerror or error}; "
            "the variable TMPDIR names another folder"
        ) from None
