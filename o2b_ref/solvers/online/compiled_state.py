"""Operations on a ``State``'s arrays that the compiled engines share. Importing this module needs Numba."""

from typing import Any

from ..jit import jit
from ..rows import Flags, Floats, Indices
from . import step as formula
from .step import Sums, Weights

step = jit()(formula.step)


@jit()
def load(now: Any, weights: Floats) -> tuple[Weights, Sums]:
    """The weights and the sums as ``step`` takes them. The four totals start at 0, so that long runs round less."""
    return (weights[0], weights[1], weights[2]), (0.0, 0.0, 0.0, 0.0, now.max_gg, now.max_ww)


@jit()
def store(now: Any, weights: Floats, new_weights: Weights, sums: Sums) -> None:
    """The reverse of ``load``."""
    weights[0], weights[1], weights[2] = new_weights
    gw, ww, gg, ggww, now.max_gg, now.max_ww = sums
    now.gw, now.ww, now.gg, now.ggww = now.gw + gw, now.ww + ww, now.gg + gg, now.ggww + ggww


@jit()
def squared_norm(v: Floats, listing: Indices, listed: int) -> float:
    """``State.refresh_norm``."""
    total = 0.0
    for place in range(listed):
        total += v[listing[place]] ** 2
    return total


@jit()
def fold(
    v: Floats,
    offsets: Floats,
    weights: Weights,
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
