"""The loop, the losses and the learners as Numba compiles them. Importing this module needs Numba."""

import math
from typing import Any

import numpy as np

from ..jit import jit
from ..rows import Floats, Indices
from . import scalar_formulas
from .learners import Descent, Leader, Stepping
from .losses import BuiltIn
from .pegasos.compiled import fold, read_only
from .pegasos.state import FOLD_BELOW, GRADIENTS, NEGLIGIBLE, UNIFORM, WEIGHTED

LABELS = scalar_formulas.LABELS
_slope, _leader = jit()(scalar_formulas.slope), jit(forceinline=False)(scalar_formulas.leader)


@jit(forceinline=False)
def viterbi(scores: Floats, transitions: Floats) -> Indices:
    n, k = scores.shape
    table, labels = scores.copy(), np.zeros(n, dtype=np.intp)
    best = np.empty(k)
    for j in range(1, n):
        best[:] = -np.inf
        for before in range(k):
            reached = table[j - 1, before]
            for label in range(k):
                best[label] = max(best[label], reached + transitions[before, label])
        for label in range(k):
            table[j, label] += best[label]
    for j in range(n - 1, -1, -1):
        highest = -np.inf
        for label in range(k):
            value = table[j, label] + (transitions[label, labels[j + 1]] if j < n - 1 else 0.0)
            if value > highest:
                labels[j], highest = label, value
    return labels


@jit()
def _add(work: tuple[Any, ...], count: int, j: int, x: float) -> int:
    """Add to an entry of the subgradient, whose ``count`` columns so far are listed."""
    g, marked, touched = work
    g[j] += x
    touched[count] = j
    count += not marked[j]
    marked[j] = True
    return count


@jit(forceinline=False)
def _labels(data: tuple[Any, ...], i: int, v: Floats, times: float, share: float, work: Any, count: int) -> int:
    values, columns, starts, y, spans, slopes, pairs = data
    first, n, k, linked = spans[i], spans[i + 1] - spans[i], slopes.shape[1], pairs.shape[1]
    scores, links = np.zeros((n, k)), len(v) - linked * k
    for j in range(n):
        for p in range(starts[first + j], starts[first + j + 1]):
            x, base = values[p], np.uint64(columns[p] * k)
            for label in range(k):
                scores[j, label] += x * v[base + np.uint64(label)]
        for label in range(k):
            scores[j, label] = scores[j, label] * times + (label != y[first + j])
    rival, share = viterbi(scores, (v[links:] * times).reshape(linked, k)), share / n
    for j in range(n):
        row, label, truth = first + j, rival[j], int(y[first + j])
        if label != truth:
            slopes[row, label] += 1
            slopes[row, truth] -= 1
            for p in range(starts[row], starts[row + 1]):
                count = _add(work, count, columns[p] * k + label, share * values[p])
                count = _add(work, count, columns[p] * k + truth, -share * values[p])
        if j and (label != truth or rival[j - 1] != y[row - 1]):
            for before, after, sign in ((rival[j - 1], label, 1.0), (int(y[row - 1]), truth, -1.0)):
                pairs[i, before, after] += sign
                count = _add(work, count, links + before * k + after, sign * share)
    return count


@jit(forceinline=False)
def _steps(kind: int, data: Any, visits: Floats, batches: Indices, state: Any, radius: float, least: float) -> None:
    """A ``least`` weight above 0 stands for the leader, and 0 for gradient descent."""
    values, columns, starts, y, _, slopes, _ = data
    lam, v, offsets, weights, listing, on_list, scalars, work = state
    (g, marked, touched), now, share = work, scalars[0], 1 / batches.shape[1]
    for step in range(len(batches)):
        t, count = now.steps + 1, 0
        rate = 1 / (lam * (t - 1)) if t > 1 else 0.0
        times = 1.0 if least else now.scale * rate
        for place in range(batches.shape[1]):
            i = batches[step, place]
            visits[i] += 1
            if kind == LABELS:
                count = _labels(data, i, v, times, share, work, count)
                continue
            score = 0.0
            for p in range(starts[i], starts[i + 1]):
                score += values[p] * v[columns[p]]
            a = _slope(kind, score * times, y[i])
            slopes[i, 0] += a
            for p in range(starts[i], starts[i + 1] if a else starts[i]):
                count = _add(work, count, columns[p], share * a * values[p])

        gg = pull = 0.0
        for place in range(count):
            j = touched[place]
            gg, pull = gg + g[j] * g[j], pull + g[j] * v[j]
            offsets[4 * j + GRADIENTS] += g[j]
        now.steps = t
        if least:
            for j in range(len(v)):
                offsets[4 * j + UNIFORM] += v[j]
                offsets[4 * j + WEIGHTED] += t * v[j]
                g[j], marked[j] = 0.0, False
            v[:] = _leader(offsets[GRADIENTS::4] / (lam * t), least)
            continue

        norm, reach = now.uu * rate * rate, lam * t * radius
        now.gw, now.ww, now.gg, now.ggww = now.gw + pull * times, now.ww + norm, now.gg + gg, now.ggww + gg * norm
        now.max_gg, now.max_ww = max(now.max_gg, gg), max(now.max_ww, norm)
        uniform, weighted, by_gradient = weights[0] + times, weights[1] + times * t, weights[2] + times * gg
        uu = max(now.uu - 2 * now.scale * pull + gg, 0.0)
        factor = reach / math.sqrt(uu) if uu > reach * reach else 1.0
        now.scale, now.uu = now.scale * factor, uu * factor * factor
        folding = now.scale * now.folded_at < FOLD_BELOW * t
        if folding:
            sums, cut = (uniform, weighted, by_gradient), NEGLIGIBLE * math.sqrt(now.uu)
            now.listed = fold(v, offsets, sums, now.scale, cut, listing[: now.listed], on_list, False)
            now.scale, now.folded_at, uniform, weighted, by_gradient = 1.0, t, 0.0, 0.0, 0.0
        weights[0], weights[1], weights[2], pace = uniform, weighted, by_gradient, -factor / now.scale
        for place in range(count):
            j = touched[place]
            change, g[j], marked[j] = g[j] * pace, 0.0, False
            if not on_list[j]:
                on_list[j], listing[now.listed] = True, j
                now.listed += 1
            v[j] += change
            offsets[4 * j] -= uniform * change
            offsets[4 * j + 1] -= weighted * change
            offsets[4 * j + 2] -= by_gradient * change
        if folding:
            now.uu = 0.0
            for place in range(now.listed):
                now.uu += v[listing[place]] ** 2


class Compiled:
    def __init__(self, loss: BuiltIn) -> None:
        fixed = map(read_only, (loss.X.data, loss.columns, loss.starts, loss.y, loss.spans))
        self._loss, self._data = loss, (*fixed, loss.slopes, loss.pairs)
        self._marks = np.zeros(loss.dimension, dtype=np.bool_), np.zeros(loss.dimension + 1, dtype=np.intp)

    def advance(self, state: Stepping, batches: Indices) -> None:
        offsets, work = state.offsets.ravel("K"), (state.scratch, *self._marks)
        arrays = state.lam, state.v, offsets, state.weights, state.list, state.on_list, state.scalars, work
        radius = state.radius if isinstance(state, Descent) else 1.0
        least = state.min_weight if isinstance(state, Leader) else 0.0
        _steps(self._loss.kind, self._data, self._loss.visits, read_only(batches), arrays, radius, least)
