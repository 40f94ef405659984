"""Minimisers on the probability simplex. Numba also compiles ``leader``."""

import numpy as np

from .rows import Floats


def leader(a: Floats, least: float) -> Floats:
    """The w that minimises Σ w_i (a_i + ln w_i) among weights of at least ``least`` that add up to 1.

    It is max(least, exp(−a_i)/z). Holding a weight at ``least`` raises z, so the held ones only grow in number.
    """
    q = np.exp(np.maximum(a.min() - a, -700.0))
    z, held = q.sum(), 0
    while True:
        free = q >= min(least * z, 1.0)
        count = len(q) - free.sum()
        if count <= held:
            weights: Floats = np.maximum(q / z, least)
            return weights
        z, held = (q * free).sum() / (1 - least * count), count


def projected_rows(points: Floats) -> Floats:
    """Each row's nearest point with no negative entry and a sum of 1."""
    points = points - points.max(axis=1, keepdims=True)
    levels = (np.sort(points, axis=1)[:, ::-1].cumsum(axis=1) - 1) / np.arange(1, points.shape[1] + 1)
    return np.asarray(np.maximum(points - levels.max(axis=1, keepdims=True), 0))
