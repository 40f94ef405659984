"""Candidates for a linear SVM: compiled coordinate ascent while it pays, and Newton's method after it."""

import math
from collections.abc import Iterator

import numpy as np

from ..gaps import Function, Problem
from ..kernels import terms
from ..rows import EPSILON, Floats, Rows
from . import newton
from .goals import Candidate

PASSES = 5  # of coordinate ascent, between two measurements
PATIENCE = 3  # measurements in which the gap must fall fourfold; more if Newton's systems are large
NOTICEABLE = 1e-9  # in the gap


class _Meter:
    def __init__(self, rows: Rows, problem: Problem) -> None:
        self._rows, self._problem = rows, problem
        self._by_row, self._by_feature = (terms(rows.X) + 8) * EPSILON, (rows.features + 8) * EPSILON
        self._norms = np.sqrt(rows.squared_norms + rows.features * 2.0**-1022) * (1 + self._by_row)

    def _length(self, v: Floats) -> float:
        return math.sqrt(float(v @ v) + len(v) * 2.0**-1022) * (1 + self._by_feature)

    def _pull(self, c: Floats) -> tuple[float, float]:
        """‖Σ c_i x_i‖², and a ceiling on it. Where long rows cancel, the sum is taken in extended precision."""
        X, support = self._rows.X, np.flatnonzero(c)
        pull, reach = c @ X, (len(support) + 8) * float(np.abs(c) @ self._norms)
        rounding = reach * EPSILON
        if float(self._problem.lam) * rounding * (rounding + self._length(pull)) > NOTICEABLE:
            pull = (c[support].astype(np.longdouble) @ X[support].astype(np.longdouble)).astype(np.float64)
            rounding = reach * float(np.finfo(np.longdouble).eps)
        longest = (self._length(pull) + rounding) * (1 + 4 * EPSILON)
        return float(pull @ pull), longest * longest

    def __call__(self, c: Floats, w: Floats) -> Candidate:
        length = self._length(w)
        function = Function(self._rows.X @ w, self._by_row * length * self._norms, float(w @ w), length * length)
        return Candidate(c, w, self._problem.measure(function, c, self._pull(c)))


def _ascent(rows: Rows, problem: Problem, seed: int) -> Iterator[tuple[Floats, Floats]]:
    from ..compiled import flattened
    from .compiled import sweep

    point = c, w, _ = np.zeros(len(rows)), np.zeros(rows.features), np.array([0, math.inf])
    penalty = float(rows.squared_norms.mean()) / 10 * problem.free
    data, random = flattened(rows), np.random.default_rng(seed)
    while True:
        start = random.integers(2**63, dtype=np.uint64)
        sweep(*data, problem.caps, penalty, point, np.arange(len(rows)), PASSES * len(rows), start)
        yield problem.balanced(c.copy()), w.copy()


def candidates(rows: Rows, problem: Problem, *, compiled: bool, seed: int) -> Iterator[Candidate]:
    meter, c, w = _Meter(rows, problem), np.zeros(len(rows)), np.zeros(rows.features)
    if compiled:
        patience = PATIENCE * (1 if min(len(rows), rows.features) <= newton.QUICK else 10)
        gaps = [math.inf] * patience
        for c, w in _ascent(rows, problem, seed):
            yield (candidate := meter(c, w))
            gaps.append(min(gaps[-1], candidate.measure.gap))
            if len(gaps) >= patience + PATIENCE and not gaps[-1] < gaps[-1 - patience] / 4:
                break
    for pair in newton.rounds(rows, problem, c, w):
        yield meter(*pair)
