"""The formulas that both backends use, in the part of Python that Numba compiles."""

import math

import numpy as np

from ..rows import Floats

HINGE, LOGISTIC, SQUARED, LABELS = range(4)


def slope(kind: int, score: float, y: float) -> float:
    """Of a loss, in its score. A margin of exactly 1 is not violated."""
    if kind == SQUARED:
        return score - y
    if kind == LOGISTIC:
        return -y / (1 + math.exp(min(y * score, 700.0)))
    return -y if y * score < 1 else 0.0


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
