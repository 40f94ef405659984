"""The dual solvers' loops, compiled. Importing this module needs Numba."""

from typing import Any

import numpy as np

from ..compiled_rows import AHEAD, Columns, add_row, fetch_row, prefetch, row_dot
from ..jit import jit
from ..rows import Floats, Indices
from . import greedy

KEPT = 0.1

pair_steps, single_steps = jit()(greedy.pair_steps), jit()(greedy.single_steps)


@jit()
def sweep(
    data: tuple[Any, ...],
    columns: Columns,
    caps: Floats,
    penalty: float,
    point: tuple[Floats, Floats, Floats],
    active: Indices,
    visits: int,
    seed: np.uint64,
) -> None:
    """About ``visits`` steps of dual coordinate ascent on ``point``: c, w = Σ c_i x_i, and [b, the largest slope].

    A row that is pushed against its bound by more than ``KEPT`` of the last pass's steepest slope is left out of the
    later passes. A positive ``penalty`` enforces Σ c_i = 0 by the method of multipliers, and b is the multiplier.
    """
    (values, starts, y, squares), (c, w, scalars) = data, point
    count, excess, b, threshold = len(active), c.sum(), scalars[0], scalars[1]
    while visits > 0 and count > 0:
        for place in range(count - 1, 0, -1):
            seed = seed * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            other = ((seed >> np.uint64(32)) * np.uint64(place + 1)) >> np.uint64(32)
            active[place], active[other] = active[other], active[place]
        kept, largest = 0, 0.0
        for place in range(count):
            if place + 2 * AHEAD < count:
                later, sooner = active[place + 2 * AHEAD], active[place + AHEAD]
                prefetch(starts, later)
                prefetch(c, sooner)
                prefetch(y, sooner)
                prefetch(caps, sooner)
                prefetch(squares, sooner)
                fetch_row(values, columns, starts[sooner], starts[sooner + 1])
            i = active[place]
            alpha, cap = c[i] * y[i], caps[i]
            slope = 1 - y[i] * (row_dot(values, columns, starts[i], starts[i + 1], w) + b + penalty * excess)
            blocked = (alpha == 0 and slope <= 0) or (alpha == cap and slope >= 0)
            if not blocked or abs(slope) <= KEPT * threshold:
                active[kept] = i
                kept += 1
            if not blocked:
                largest = max(largest, abs(slope))
                moved = y[i] * min(max(alpha + slope / (squares[i] + penalty + 1e-90), 0.0), cap)
                add_row(values, columns, starts[i], starts[i + 1], moved - c[i], w)
                excess += moved - c[i]
                c[i] = moved
        if count == len(active):
            scalars[1] = largest
        b += penalty * excess
        visits, count, threshold = visits - count, kept if largest > 1e-14 else 0, largest
    scalars[0] = b
