"""The compiled engine for the general loop, with its losses and learners. Importing this module needs Numba."""

from typing import Any

import numpy as np

from .. import simplex
from ..compiled_rows import read_only
from ..jit import jit
from ..rows import Floats, Indices
from . import losses
from .compiled_state import fold, load, squared_norm, step, store
from .learners import Leader, OnlineLearner
from .losses import LABELS, BuiltInLoss
from .sources import PIECE
from .state import FOLD_BELOW, GRADIENTS, NEGLIGIBLE, UNIFORM, WEIGHTED

_slope, _leader = jit()(losses.slope), jit(forceinline=False)(simplex.leader)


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
def _steps(kind: int, data: Any, visits: Floats, batches: Indices, state: Any, least: float) -> None:
    """A ``least`` weight above 0 stands for the leader, and 0 for gradient descent."""
    values, columns, starts, y, _, slopes, _ = data
    lam, limit, v, offsets, stored_weights, listing, on_list, scalars, work = state
    (g, marked, touched), now, share = work, scalars[0], 1 / batches.shape[1]
    weights, sums = load(now, stored_weights)
    for batch in range(len(batches)):
        t, count = now.steps + 1, 0
        times = 1.0 if least else now.scale * (1 / (lam * (t - 1))) if t > 1 else 0.0  # w_t = times·v
        for place in range(batches.shape[1]):
            i = batches[batch, place]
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

        gg = vg = 0.0
        for place in range(count):
            j = touched[place]
            gg, vg = gg + g[j] * g[j], vg + g[j] * v[j]
            offsets[4 * j + GRADIENTS] += g[j]
        now.steps = t
        if least:
            for j in range(len(v)):
                offsets[4 * j + UNIFORM] += v[j]
                offsets[4 * j + WEIGHTED] += t * v[j]
                g[j], marked[j] = 0.0, False
            v[:] = _leader(offsets[GRADIENTS::4] / (lam * t), least)
            continue

        factor, now.uu, weights, sums = step(t, lam, limit, now.scale, now.uu, now.scale * vg, gg, weights, sums)
        now.scale *= factor
        folding = now.scale * now.folded_at < FOLD_BELOW * t
        if folding:
            cut = NEGLIGIBLE * np.sqrt(now.uu)
            now.listed = fold(v, offsets, weights, now.scale, cut, listing[: now.listed], on_list, False)
            now.scale, now.folded_at, weights = 1.0, t, (0.0, 0.0, 0.0)
        pace = -factor / now.scale
        for place in range(count):
            j = touched[place]
            change, g[j], marked[j] = g[j] * pace, 0.0, False
            if not on_list[j]:
                on_list[j], listing[now.listed] = True, j
                now.listed += 1
            v[j] += change
            offsets[4 * j] -= weights[0] * change
            offsets[4 * j + 1] -= weights[1] * change
            offsets[4 * j + 2] -= weights[2] * change
        if folding:
            now.uu = squared_norm(v, listing, now.listed)
    store(now, stored_weights, weights, sums)


class CompiledLoop:
    """The compiled form of ``PythonLoop``, for a built-in loss."""

    piece = PIECE

    def __init__(self, loss: BuiltInLoss) -> None:
        fixed = map(read_only, (loss.X.data, loss.columns, loss.starts, loss.y, loss.spans))
        self._loss, self._data = loss, (*fixed, loss.slopes, loss.pairs)
        self._marks = np.zeros(loss.dimension, dtype=np.bool_), np.zeros(loss.dimension + 1, dtype=np.intp)

    def advance(self, state: OnlineLearner, batches: Indices) -> None:
        offsets, work = state.offsets.ravel("K"), (state.scratch, *self._marks)
        arrays = state.v, offsets, state.weights, state.list, state.on_list, state.scalars, work
        least, run = state.min_weight if isinstance(state, Leader) else 0.0, (state.lam, state.limit, *arrays)
        _steps(self._loss.kind, self._data, self._loss.visits, read_only(batches), run, least)
