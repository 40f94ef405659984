"""Greedy ascent on a small dual, in place. The same code runs in NumPy, and is compiled if Numba is there.

Both maximise g·d − dᵀKd/2 over changes d that keep c within its bounds, and keep g as the slope. They stop once the
optimality conditions are violated by ``share`` of what they were at first, and return the number of steps.
"""

import numpy as np

from ..rows import Floats


def pair_steps(K: Floats, c: Floats, g: Floats, low: Floats, high: Floats, share: float, most: int) -> int:
    """Keeps Σ c_i: the steepest row that can rise goes up, and the partner that gains most goes down."""
    diagonal, goal = np.diag(K) * (1 + 1e-14) + 1e-90, 0.0
    top, bottom = np.where(c < high, 0.0, -1e300), np.where(c > low, 1.0, 0.0)
    for step in range(most):
        i = (g + top).argmax()
        rise = (g[i] - g) * bottom
        steepest = rise[rise.argmax()]
        if top[i] < 0 or steepest <= goal:
            return step
        if step == 0:
            goal = share * steepest
        curvature = np.abs(diagonal + (diagonal[i] - 2 * K[i])) + 1e-90
        j = (rise * np.abs(rise) / curvature).argmax()
        up, down = high[i] - c[i], c[j] - low[j]
        t = min(rise[j] / curvature[j], up, down)
        c[i] = high[i] if t == up else min(c[i] + t, high[i])
        c[j] = low[j] if t == down else max(c[j] - t, low[j])
        g -= t * (K[i] - K[j])
        top[i], top[j] = 0.0 if c[i] < high[i] else -1e300, 0.0 if c[j] < high[j] else -1e300
        bottom[i], bottom[j] = c[i] > low[i], c[j] > low[j]
    return most


def single_steps(K: Floats, c: Floats, g: Floats, low: Floats, high: Floats, share: float, most: int) -> int:
    """Moves the one row that gains most."""
    diagonal, goal = np.abs(np.diag(K)) + 1e-90, 0.0
    for step in range(most):
        best = np.minimum(np.maximum(c + g / diagonal, low), high)
        change = best - c
        gains = change * (2 * g - change * diagonal)
        i = gains.argmax()
        if gains[i] <= goal:
            return step
        if step == 0:
            goal = share * share * gains[i]
        c[i] = best[i]
        g -= change[i] * K[i]
    return most
