"""Operations on one row, for the loops that Numba compiles. Importing this module needs Numba.

They take CSR arrays. Dense rows are the case ``columns = None``, whose other branch Numba compiles away.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from .jit import jit
from .rows import Floats, Rows

Columns = NDArray[np.uint32] | None

AHEAD = 4  # rows are drawn at random, so each is fetched from memory this many visits early


@jit(fastmath={"reassoc", "contract"})  # the order of the sum is free, so that it can use vector instructions
def _dense_dot(values: Floats, start: int, stop: int, v: Floats) -> float:
    total = 0.0
    for j in range(np.uint64(stop - start)):
        total += values[np.uint64(start) + j] * v[j]
    return total


@jit()
def row_dot(values: Floats, columns: Columns, start: int, stop: int, v: Floats) -> float:
    """⟨x, v⟩ for the row x whose entries lie from ``start`` up to ``stop``."""
    if columns is None:
        return _dense_dot(values, start, stop, v)
    total, p, end = 0.0, np.uint64(start), np.uint64(stop)
    while p < end:  # four entries at a time, padded with zeros: the end of a row is then guessed wrong less often
        part = 0.0
        for j in range(4):
            q = min(p + np.uint64(j), end - np.uint64(1))
            part += (values[q] if q == p + np.uint64(j) else 0.0) * v[columns[q]]
        total += part
        p += np.uint64(4)
    return total


@jit()
def add_row(values: Floats, columns: Columns, start: int, stop: int, factor: float, v: Floats) -> None:
    """Add ``factor``·x to v."""
    if columns is None:
        for j in range(np.uint64(stop - start)):
            v[j] += factor * values[np.uint64(start) + j]
    else:
        for p in range(np.uint64(start), np.uint64(stop)):
            v[columns[p]] += factor * values[p]


@jit()
def clear_row(columns: Columns, start: int, stop: int, v: Floats) -> None:
    """Set v to 0 in the columns of x."""
    if columns is None:
        v[:] = 0.0
    else:
        for p in range(np.uint64(start), np.uint64(stop)):
            v[columns[p]] = 0.0


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_context: Any, array: Any, index: Any) -> Any:
    """Ask for ``array[index]`` ahead of its use. It is only a hint, and is harmless at any index."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read, into every cache, as data
        return context.get_dummy_value()

    return numba.void(array, index), generate


@jit()
def fetch_row(values: Floats, columns: Columns, start: int, stop: int) -> None:
    """Ask for the row to be brought into the cache."""
    if columns is None:
        for p in range(start, min(stop, start + 128), 8):
            prefetch(values, p)
    else:
        prefetch(values, start)
        prefetch(values, (start + stop) >> 1)
        prefetch(values, stop - 1)
        prefetch(columns, start)
        prefetch(columns, stop - 1)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Numba compiles once for each mix of writable and read-only arguments, so give it one mix."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def flattened(rows: Rows) -> tuple[tuple[NDArray[Any], ...], Columns]:
    """The values, each row's start, the labels and the squared norms; and the columns."""
    X = rows.X
    if isinstance(X, np.ndarray):
        values, columns, starts = X.reshape(-1), None, np.arange(len(rows) + 1) * rows.features
    else:
        columns = read_only(X.indices.astype(np.int32, copy=False)).view(np.uint32)
        values, starts = X.data, X.indptr.astype(np.intp, copy=False)
    return tuple(map(read_only, (values, starts, rows.y, rows.squared_norms))), columns
