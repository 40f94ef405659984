"""PEGASOS steps as loops that Numba compiles, and caches on disk. Importing this module needs Numba.

The loops take CSR arrays. Dense rows are the case ``columns = None``, whose other branch Numba compiles away.
"""

import math
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from ...jit import jit
from ...rows import Flags, Floats, Indices, Rows
from .state import FOLD_BELOW, NEGLIGIBLE, State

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
    if columns is None:
        for j in range(np.uint64(stop - start)):
            v[j] += factor * values[np.uint64(start) + j]
    else:
        for p in range(np.uint64(start), np.uint64(stop)):
            v[columns[p]] += factor * values[p]


@jit()
def _clear(columns: Columns, start: int, stop: int, v: Floats) -> None:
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
    if columns is None:
        for p in range(start, min(stop, start + 128), 8):
            prefetch(values, p)
    else:
        prefetch(values, start)
        prefetch(values, (start + stop) >> 1)
        prefetch(values, stop - 1)
        prefetch(columns, start)
        prefetch(columns, stop - 1)


@jit()
def _squared_sum(
    values: Floats, columns: Columns, starts: Indices, y: Floats, batch: Indices, violated: Flags, scratch: Floats
) -> float:
    """‖Σ y x‖² over the violating rows of a batch."""
    total = 0.0
    for stage in range(3):  # form the sum, measure it, and clear it
        for position in range(len(batch)):
            if violated[position]:
                row = batch[position]
                if stage == 0:
                    add_row(values, columns, starts[row], starts[row + 1], y[row], scratch)
                elif stage == 1:
                    total += y[row] * row_dot(values, columns, starts[row], starts[row + 1], scratch)
                else:
                    _clear(columns, starts[row], starts[row + 1], scratch)
    return max(total, 0.0)


@jit()
def fold(
    v: Floats,
    offsets: Floats,
    weights: tuple[float, ...],
    scale: float,
    cut: float,
    listing: Indices,
    on_list: Flags,
    dense: bool,
) -> int:
    """``State.fold`` on the listed coordinates. Returns how many stay on the list."""
    kept = 0
    for j in listing:
        for which in range(3):
            offsets[which * len(v) + j if dense else 4 * j + which] += weights[which] * v[j]
        v[j] *= scale
        if abs(v[j]) > cut:
            listing[kept] = j
            kept += 1
        else:
            v[j], on_list[j] = 0.0, False
    return kept


@jit()
def _steps(data: tuple[Any, ...], columns: Columns, batches: Indices, size: int | None, state: tuple[Any, ...]) -> None:
    """``size`` is the batch size, or None for 1, which then is a constant to the compiler."""
    values, starts, y, squares, tally, violated = data
    lam, project, v, offsets, weights, listing, on_list, scratch, scalars = state
    now, k, visits = scalars[0], 1 if size is None else size, batches.reshape(-1)
    t, folded_at, listed, scale, uu = now.steps, now.folded_at, now.listed, now.scale, now.uu
    uniform, weighted, by_gradient = weights[0], weights[1], weights[2]
    gw = ww = gg_sum = ggww = 0.0
    max_gg, max_ww, one, per_row = now.max_gg, now.max_ww, np.uint64(1), 1 / k
    for step in range(len(batches)):
        level = lam * t if t else 1.0  # a margin of 1 in the units of u; u_1 = 0 violates any positive level
        rate = 1.0 / level if t else 0.0
        t += 1
        norm = uu * rate * rate
        ww += norm
        max_ww = max(max_ww, norm)
        uniform += scale * rate
        weighted += scale * rate * t

        hits, pull, factor = 0, 0.0, 1.0
        for position in range(k):
            place = step * k + position
            if place + 2 * AHEAD < len(visits):
                later, sooner = np.uint64(visits[place + 2 * AHEAD]), np.uint64(visits[place + AHEAD])
                prefetch(starts, later)
                prefetch(y, sooner)
                prefetch(tally, sooner + sooner)
                prefetch(squares, sooner)
                fetch_row(values, columns, starts[sooner], starts[sooner + one])
            i = np.uint64(visits[place])
            margin = y[i] * scale * row_dot(values, columns, starts[i], starts[i + one], v)
            violated[step, position] = margin < level
            tally[i + i + np.uint64(margin < level)] += 1
            if margin < level:
                hits += 1
                pull += margin * per_row

        if hits:
            if k == 1:
                gg = squares[np.uint64(visits[step])]
            else:
                gg = _squared_sum(values, columns, starts, y, batches[step], violated[step], scratch) / (k * k)
            gw -= pull * rate
            gg_sum += gg
            ggww += gg * norm
            max_gg = max(max_gg, gg)
            by_gradient += gg * scale * rate
            uu, limit = max(uu + 2 * pull + gg, 0.0), lam * t * t
            if project and uu > limit:
                factor = math.sqrt(limit / uu)
                scale, uu = scale * factor, limit

        # The fold comes before the rows are added: a step far longer than the radius would cancel in the sums.
        folding = scale * folded_at < FOLD_BELOW * t
        if folding:
            cut = -1.0 if columns is None else NEGLIGIBLE * math.sqrt(uu)  # dense rows keep every coordinate listed
            listed = fold(
                v, offsets, (uniform, weighted, by_gradient), scale, cut, listing[:listed], on_list, columns is None
            )
            scale, folded_at, uniform, weighted, by_gradient = 1.0, t, 0.0, 0.0, 0.0

        for position in range(k if hits else 0):
            if violated[step, position]:
                i = np.uint64(visits[step * k + position])
                start, stop, share = starts[i], starts[i + one], y[i] * per_row
                change = share * (factor / scale)
                a, b, c = uniform * change, weighted * change, by_gradient * change
                if columns is None:
                    add_row(values, columns, start, stop, change, v)
                    add_row(values, columns, start, stop, -a, offsets)
                    add_row(values, columns, start, stop, -b, offsets[len(v) :])
                    add_row(values, columns, start, stop, -c, offsets[2 * len(v) :])
                    add_row(values, columns, start, stop, -share, offsets[3 * len(v) :])
                else:
                    for p in range(np.uint64(start), np.uint64(stop)):
                        j, x, base = columns[p], values[p], np.uint64(4) * columns[p]
                        if v[j] == 0 and not on_list[j]:
                            on_list[j], listing[listed] = True, j
                            listed += 1
                        v[j] += change * x
                        offsets[base] -= a * x
                        offsets[base + np.uint64(1)] -= b * x
                        offsets[base + np.uint64(2)] -= c * x
                        offsets[base + np.uint64(3)] -= share * x

        if folding:  # which also ends the drift of the running norm
            uu = 0.0
            for place in range(listed):
                uu += v[listing[place]] ** 2

    now.steps, now.folded_at, now.listed, now.scale, now.uu = t, folded_at, listed, scale, uu
    weights[0], weights[1], weights[2] = uniform, weighted, by_gradient
    now.gw, now.ww, now.gg, now.ggww = now.gw + gw, now.ww + ww, now.gg + gg_sum, now.ggww + ggww
    now.max_gg, now.max_ww = max_gg, max_ww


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


class Compiled:
    """Steps on one set of rows."""

    def __init__(self, rows: Rows) -> None:
        self._data, self._columns = flattened(rows)
        self.tally = np.zeros(2 * len(rows), dtype=np.int64)

    def advance(self, state: State, batches: Indices) -> Flags:
        if self._columns is None:
            state.enlist_all()
        # Dense rows sweep each sum, and sparse ones want the four sums of a column in one cache line.
        state.offsets = np.asarray(state.offsets, order="C" if self._columns is None else "F")
        violated, size = np.empty(batches.shape, dtype=np.bool_), batches.shape[1]
        offsets = state.offsets.ravel("K")  # a flat view: Numba 0.60 can mistake one memory order for the other
        arrays = state.v, offsets, state.weights, state.list, state.on_list, state.scratch, state.scalars
        data, run = (*self._data, self.tally, violated), (state.lam, state.project, *arrays)
        _steps(data, self._columns, read_only(batches), None if size == 1 else size, run)
        return violated
