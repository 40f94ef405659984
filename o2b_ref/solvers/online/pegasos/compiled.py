"""The compiled PEGASOS engine. Importing this module needs Numba."""

import math
from typing import Any

import numpy as np

from ...compiled_rows import AHEAD, Columns, add_row, clear_row, fetch_row, flattened, prefetch, read_only, row_dot
from ...jit import jit
from ...rows import Flags, Floats, Indices
from .. import sampling
from ..compiled_state import fold, load, squared_norm, step, store
from ..losses import PegasosLoss
from ..state import FOLD_BELOW, NEGLIGIBLE, State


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
                    clear_row(columns, starts[row], starts[row + 1], scratch)
    return max(total, 0.0)


@jit()
def _steps(data: tuple[Any, ...], columns: Columns, batches: Indices, size: int | None, state: tuple[Any, ...]) -> None:
    """``size`` is the batch size, or None for 1, which then is a constant to the compiler."""
    values, starts, y, squares, tally, violated = data
    lam, limit, v, offsets, stored_weights, listing, on_list, scratch, scalars = state
    now, k, visits = scalars[0], 1 if size is None else size, batches.reshape(-1)
    t, folded_at, listed, scale, uu = now.steps, now.folded_at, now.listed, now.scale, now.uu
    weights, sums = load(now, stored_weights)
    one, per_row = np.uint64(1), 1 / k
    for batch in range(len(batches)):
        level = lam * t if t else 1.0  # a margin of 1 in the units of u; u_1 = 0 violates any positive level
        hits, ug, gg = 0, 0.0, 0.0
        for position in range(k):
            place = batch * k + position
            if place + 2 * AHEAD < len(visits):
                later, sooner = np.uint64(visits[place + 2 * AHEAD]), np.uint64(visits[place + AHEAD])
                prefetch(starts, later)
                prefetch(y, sooner)
                prefetch(tally, sooner + sooner)
                prefetch(squares, sooner)
                fetch_row(values, columns, starts[sooner], starts[sooner + one])
            i = np.uint64(visits[place])
            margin = y[i] * scale * row_dot(values, columns, starts[i], starts[i + one], v)
            violated[batch, position] = margin < level
            tally[i + i + np.uint64(margin < level)] += 1
            if margin < level:
                hits += 1
                ug -= margin * per_row

        if hits and k == 1:
            gg = squares[np.uint64(visits[batch])]
        elif hits:
            gg = _squared_sum(values, columns, starts, y, batches[batch], violated[batch], scratch) / (k * k)
        t += 1
        factor, uu, weights, sums = step(t, lam, limit, scale, uu, ug, gg, weights, sums)
        scale *= factor

        # The fold comes before the rows are added: a step far longer than the radius would cancel in the sums.
        folding = scale * folded_at < FOLD_BELOW * t
        if folding:
            cut = -1.0 if columns is None else NEGLIGIBLE * math.sqrt(uu)  # dense rows keep every coordinate listed
            listed = fold(v, offsets, weights, scale, cut, listing[:listed], on_list, columns is None)
            scale, folded_at, weights = 1.0, t, (0.0, 0.0, 0.0)

        for position in range(k if hits else 0):
            if violated[batch, position]:
                i = np.uint64(visits[batch * k + position])
                start, stop, share = starts[i], starts[i + one], y[i] * per_row
                change = share * (factor / scale)
                a, b, c = weights[0] * change, weights[1] * change, weights[2] * change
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

        if folding:
            uu = squared_norm(v, listing, listed)

    now.steps, now.folded_at, now.listed, now.scale, now.uu = t, folded_at, listed, scale, uu
    store(now, stored_weights, weights, sums)


class CompiledPegasos:
    """PEGASOS steps on the rows of a loss. ``advance`` returns the result of each margin test."""

    piece = sampling.PIECE

    def __init__(self, loss: PegasosLoss) -> None:
        self._data, self._columns = flattened(loss.rows)
        self.tally = loss.tally

    def advance(self, state: State, batches: Indices) -> Flags:
        if self._columns is None:
            state.enlist_all()
        # Dense rows sweep each sum, and sparse ones want the four sums of a column in one cache line.
        state.offsets = np.asarray(state.offsets, order="C" if self._columns is None else "F")
        violated, size = np.empty(batches.shape, dtype=np.bool_), batches.shape[1]
        offsets = state.offsets.ravel("K")  # a flat view: Numba 0.60 can mistake one memory order for the other
        arrays = state.v, offsets, state.weights, state.list, state.on_list, state.scratch, state.scalars
        data, run = (*self._data, self.tally, violated), (state.lam, state.limit, *arrays)
        _steps(data, self._columns, read_only(batches), None if size == 1 else size, run)
        return violated
