"""PEGASOS steps as loops that Numba compiles, and caches on disk. Importing this module needs Numba.

The loops take CSR arrays. Dense rows are the case ``columns = None``, whose other branch Numba compiles away.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from .rows import Flags, Floats, Indices, Rows
from .state import FOLD_BELOW, NEGLIGIBLE, State

Function = TypeVar("Function", bound=Callable[..., Any])
Columns = NDArray[np.uint32] | None


def _compiled(**options: Any) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        settings = {"nogil": True, "error_model": "numpy", **options}
        try:
            return cast(Function, numba.njit(cache=True, **settings)(function))
        except RuntimeError:  # neither the package's folder nor the user's cache can be written
            return cast(Function, numba.njit(**settings)(function))

    return decorate


@_compiled(fastmath={"reassoc", "contract"})  # the order of the sum is free, so that it can use vector instructions
def _dot(values: Floats, columns: Columns, start: int, stop: int, v: Floats) -> float:
    total = 0.0
    if columns is None:
        for j in range(np.uint64(stop - start)):
            total += values[np.uint64(start) + j] * v[j]
    else:
        for p in range(np.uint64(start), np.uint64(stop)):
            total += values[p] * v[columns[p]]
    return total


@_compiled()
def _add(values: Floats, columns: Columns, start: int, stop: int, factor: float, v: Floats) -> None:
    if columns is None:
        for j in range(np.uint64(stop - start)):
            v[j] += factor * values[np.uint64(start) + j]
    else:
        for p in range(np.uint64(start), np.uint64(stop)):
            v[columns[p]] += factor * values[p]


@_compiled()
def _clear(columns: Columns, start: int, stop: int, v: Floats) -> None:
    if columns is None:
        v[:] = 0.0
    else:
        for p in range(np.uint64(start), np.uint64(stop)):
            v[columns[p]] = 0.0


@_compiled()
def _fold(
    v: Floats,
    offsets: Floats,
    weights: tuple[float, float, float],
    scale: float,
    cut: float,
    listing: Indices,
    on_list: Flags,
) -> tuple[int, float]:
    """``State.fold`` on the listed coordinates. Returns how many stay on the list, and ‖u‖² without its drift."""
    kept, uu = 0, 0.0
    for j in listing:
        for which in range(3):
            offsets[which, j] += weights[which] * v[j]
        v[j] *= scale
        if abs(v[j]) > cut:
            listing[kept] = j
            kept += 1
            uu += v[j] * v[j]
        else:
            v[j], on_list[j] = 0.0, False
    return kept, uu


@_compiled()
def _steps(
    values: Floats,
    columns: Columns,
    starts: Indices,
    y: Floats,
    squares: Floats,
    batches: Indices,
    violated: Flags,
    lam: float,
    project: bool,
    v: Floats,
    offsets: Floats,
    weights: Floats,
    listing: Indices,
    on_list: Flags,
    scratch: Floats,
    scalars: Any,
) -> None:
    now, k = scalars[0], batches.shape[1]
    t, folded_at, listed, scale, uu = now.steps, now.folded_at, now.listed, now.scale, now.uu
    uniform, weighted, by_gradient = weights[0], weights[1], weights[2]
    sum_w, sum_tw, sum_ggw, sum_g = offsets[0], offsets[1], offsets[2], offsets[3]
    gw = ww = gg_sum = ggww = 0.0
    max_gg, max_ww = now.max_gg, now.max_ww
    for step in range(len(batches)):
        level = lam * t if t else 1.0  # a margin of 1 in the units of u; u_1 = 0 violates any positive level
        rate = 1.0 / level if t else 0.0
        t += 1
        norm = uu * rate * rate
        ww += norm
        max_ww = max(max_ww, norm)
        uniform += scale * rate
        weighted += scale * rate * t

        hits, pull = 0, 0.0
        for position in range(k):
            i = np.uint64(batches[step, position])
            margin = y[i] * scale * _dot(values, columns, starts[i], starts[i + np.uint64(1)], v)
            violated[step, position] = margin < level
            if margin < level:
                hits += 1
                pull += margin

        if hits:
            pull /= k
            if k == 1:
                gg = squares[batches[step, 0]]
            else:
                gg = 0.0
                for stage in range(3):  # form the sum of the rows, measure it, and clear it
                    for position in range(k):
                        if violated[step, position]:
                            row = batches[step, position]
                            start, stop = starts[row], starts[row + 1]
                            if stage == 0:
                                _add(values, columns, start, stop, y[row], scratch)
                            elif stage == 1:
                                gg += y[row] * _dot(values, columns, start, stop, scratch)
                            else:
                                _clear(columns, start, stop, scratch)
                gg = max(gg, 0.0) / (k * k)
            gw -= pull * rate
            gg_sum += gg
            ggww += gg * norm
            max_gg = max(max_gg, gg)
            by_gradient += gg * scale * rate

            for position in range(k):
                if violated[step, position]:
                    row = batches[step, position]
                    start, stop = starts[row], starts[row + 1]
                    share = y[row] / k
                    change = share / scale
                    a, b, c = uniform * change, weighted * change, by_gradient * change
                    if columns is None:
                        _add(values, columns, start, stop, change, v)
                        _add(values, columns, start, stop, -a, sum_w)
                        _add(values, columns, start, stop, -b, sum_tw)
                        _add(values, columns, start, stop, -c, sum_ggw)
                        _add(values, columns, start, stop, -share, sum_g)
                    else:
                        for p in range(np.uint64(start), np.uint64(stop)):
                            j, x = columns[p], values[p]
                            v[j] += change * x
                            sum_w[j] -= a * x
                            sum_tw[j] -= b * x
                            sum_ggw[j] -= c * x
                            sum_g[j] -= share * x
                            if not on_list[j]:
                                on_list[j], listing[listed] = True, j
                                listed += 1

            uu = max(uu + 2 * pull + gg, 0.0)
            limit = lam * t * t
            if project and uu > limit:
                scale *= math.sqrt(limit / uu)
                uu = limit

        if scale * folded_at < FOLD_BELOW * t:
            cut = -1.0 if columns is None else NEGLIGIBLE * math.sqrt(uu)  # dense rows keep every coordinate listed
            listed, uu = _fold(v, offsets, (uniform, weighted, by_gradient), scale, cut, listing[:listed], on_list)
            scale, folded_at = 1.0, t
            uniform = weighted = by_gradient = 0.0

    now.steps, now.folded_at, now.listed, now.scale, now.uu = t, folded_at, listed, scale, uu
    weights[0], weights[1], weights[2] = uniform, weighted, by_gradient
    now.gw, now.ww, now.gg, now.ggww = now.gw + gw, now.ww + ww, now.gg + gg_sum, now.ggww + ggww
    now.max_gg, now.max_ww = max_gg, max_ww


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Numba compiles once for each mix of writable and read-only arguments, so give it one mix."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


class Compiled:
    """Steps on one set of rows."""

    def __init__(self, rows: Rows) -> None:
        X = rows.X
        if isinstance(X, np.ndarray):
            values, columns, starts = X.reshape(-1), None, np.arange(len(rows) + 1) * rows.features
        else:
            columns = _read_only(X.indices.astype(np.int32, copy=False)).view(np.uint32)
            values, starts = X.data, X.indptr.astype(np.intp, copy=False)
        self._dense = columns is None
        self._data = _read_only(values), columns, _read_only(starts), _read_only(rows.y), _read_only(rows.squared_norms)

    def advance(self, state: State, batches: Indices) -> Flags:
        if self._dense:
            state.enlist_all()
        violated = np.empty(batches.shape, dtype=np.bool_)
        vectors = state.v, state.offsets, state.weights, state.list, state.on_list, state.scratch
        _steps(*self._data, _read_only(batches), violated, state.lam, state.project, *vectors, state.scalars)
        return violated
