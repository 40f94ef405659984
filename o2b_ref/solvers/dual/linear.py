"""Iterates for a linear SVM: compiled coordinate ascent while it converges fast, and then Newton's method."""

import math
from collections.abc import Iterator

import numpy as np

from ..certificates.svm_dual import SvmDual
from ..rows import Floats, Rows
from . import newton
from .linear_gap import LinearGap
from .rotation import Rotation
from .stopping import DualIterate

PASSES = 5  # of coordinate ascent, between two measurements
PATIENCE = 3  # measurements in which the gap must fall fourfold; more if Newton's systems are large


def _ascent(rows: Rows, problem: SvmDual, seed: int) -> Iterator[tuple[Floats, Floats]]:
    from ..compiled_rows import flattened
    from .compiled import sweep

    point = c, w, _ = np.zeros(len(rows)), np.zeros(rows.features), np.array([0, math.inf])
    penalty = float(rows.squared_norms.mean()) / 10 * problem.free
    data, random = flattened(rows), np.random.default_rng(seed)
    while True:
        start = random.integers(2**63, dtype=np.uint64)
        sweep(*data, problem.caps, penalty, point, np.arange(len(rows)), PASSES * len(rows), start)
        yield problem.balanced(c.copy()), w.copy()


def candidates(rows: Rows, problem: SvmDual, *, compiled: bool, seed: int) -> Iterator[DualIterate]:
    """Iterates with their gaps, until the methods make no more progress."""
    measured, c, w = LinearGap(rows, problem), np.zeros(len(rows)), np.zeros(rows.features)
    if compiled:
        patience = PATIENCE * (1 if min(len(rows), rows.features) <= newton.QUICK else 10)
        gaps = [math.inf] * patience
        for c, w in _ascent(rows, problem, seed):
            yield (candidate := measured(c, w))
            gaps.append(min(gaps[-1], candidate.measure.gap))
            if len(gaps) >= patience + PATIENCE and not gaps[-1] < gaps[-1 - patience] / 4:
                break
    rotation = Rotation(rows, problem)
    for point, rotated in newton.rounds(rotation.rows, problem, c, rotation.apply(w)):
        yield measured(point, rotation.undo(rotated))
