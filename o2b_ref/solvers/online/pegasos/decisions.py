"""The margin tests and projections of one window, in NumPy and in the units of u = λ(t − 1) w_t."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...rows import Flags, Floats
from .windows import Window


@dataclass(frozen=True, eq=False)
class Trace:
    """One entry for each step. The step adds ``−g`` to u, and then multiplies u by its ``factor``."""

    violated: Flags  # (steps, batch size)
    inner: Floats  # ⟨u, −g⟩
    gg: Floats
    factor: Floats
    uu: Floats  # ‖u‖² before each step, and after the last


def single_rows(window: Window, u: Floats, uu: float, levels: Floats, limits: Floats) -> Trace:
    """Batches of one row. A margin is violated below its step's level, and ‖u‖² is projected down to its limit.

    One product gives a block's margins, and one its Gram matrix. A violation then moves the margins that follow by a
    row of that matrix, so the trajectory is the per-step one while most steps cost a single comparison.
    """
    n = len(levels)
    level_of, limit_of, square_of = levels.tolist(), limits.tolist(), window.squares.tolist()
    hits, inners, norms = np.zeros(n), np.zeros(n), np.zeros(n + 1)
    views: list[Any] = [hits.data, inners.data, norms[1:].data]  # quicker to write to than the arrays
    set_hit, set_inner, set_norm = views
    factors, add = np.ones(n), np.add
    norms[0] = uu
    for start in range(0, n, window.block):
        stop = min(start + window.block, n)
        margins, gram, projected = window.margins(start, stop, u), window.gram(start, stop), False
        for i, margin in enumerate(margins.data, start):  # the view follows the changes made below
            if margin < level_of[i]:
                add(margins, gram[i - start], margins)
                uu += margin + margin + square_of[i]
                if uu > limit_of[i]:
                    factors[i] = factor = math.sqrt(limit_of[i] / uu)
                    margins *= factor
                    uu, projected = limit_of[i], True
                set_hit[i], set_inner[i], set_norm[i] = 1.0, margin, uu
        coefficients = hits[start:stop]
        if projected:
            remaining = factors[start:stop][::-1].cumprod()[::-1]
            u *= remaining[0]
            coefficients = coefficients * remaining
        window.add(start, stop, coefficients, u)
    latest = np.maximum.accumulate(np.arange(n + 1) * np.concatenate([[False], hits > 0]))
    return Trace(hits[:, None] > 0, inners, window.squares * hits, factors, np.maximum(norms[latest], 0))


def mini_batches(window: Window, u: Floats, uu: float, levels: Floats, limits: Floats) -> Trace:
    """As ``single_rows``, for larger batches, whose tests are independent and so are one product a step."""
    n = len(levels)
    k = len(window.squares) // n
    trace = Trace(np.zeros((n, k), dtype=np.bool_), np.zeros(n), np.zeros(n), np.ones(n), np.full(n + 1, uu))
    for i, (level, limit) in enumerate(zip(levels.tolist(), limits.tolist(), strict=True)):
        margins = window.margins(i * k, i * k + k, u)
        trace.violated[i] = violated = margins < level
        if np.count_nonzero(violated):
            coefficients = violated / k
            trace.inner[i] = inner = float(coefficients.dot(margins))
            trace.gg[i] = gg = window.add(i * k, i * k + k, coefficients, u)
            uu = max(uu + 2 * inner + gg, 0.0)
            if uu > limit:
                trace.factor[i] = factor = math.sqrt(limit / uu)
                u *= factor
                uu = limit
        trace.uu[i + 1] = uu
    return trace
