"""The PEGASOS engine in NumPy alone: ``step`` for a whole window of steps, in a few matrix products."""

import math
from collections.abc import Iterator

import numpy as np

from ...rows import Flags, Floats, Indices
from ...threads import one_blas_thread
from .. import sampling
from ..losses import PegasosLoss
from ..state import FOLD_BELOW, GRADIENTS, State
from .decisions import Trace, mini_batches, single_rows
from .windows import Window, windows

WINDOW_ENTRIES = 2**18
WINDOW_STEPS = 2048


def _carried(uses: Floats, factors: Floats) -> Floats:
    """b[i] = uses[i] + factors[i]·b[i + 1] along each row: all later uses of what is in u before step i."""
    if (factors == 1).all():
        return uses[:, ::-1].cumsum(axis=1)[:, ::-1]
    carried, products, reach = uses.copy(), np.append(factors, 0), 1
    while reach < len(products):  # doubling needs no division, so a product of factors may underflow harmlessly
        carried[:, :-reach] += products[:-reach] * carried[:, reach:]
        products[:-reach] *= products[reach:].copy()
        reach *= 2
    return carried


def _settle(state: State, window: Window, trace: Trace, t: Floats, rates: Floats) -> None:
    """Apply the steps numbered ``t`` to the state. w_t is ``rates`` times u_t."""
    now, (n, k) = state.scalars[0], trace.violated.shape
    norms = trace.uu[:-1] * rates * rates
    now["gw"] -= trace.inner @ rates
    now["ww"] += norms.sum()
    now["gg"] += trace.gg.sum()
    now["ggww"] += trace.gg @ norms
    now["max_gg"], now["max_ww"] = max(now["max_gg"], trace.gg.max()), max(now["max_ww"], norms.max())

    uses = np.zeros((4, n + 1))  # of u_t, in the three sums of iterates and in the next u
    uses[0, :n], uses[1, :n], uses[2, :n], uses[3, n] = rates, rates * t, rates * trace.gg, 1
    carried = _carried(uses, trace.factor)
    per_step = np.vstack([carried[:, 1:] * trace.factor, np.full(n, -1.0)])
    *iterate_sums, change, gradients = window.combinations((per_step[:, :, None] * (trace.violated / k)).reshape(5, -1))

    state.weights += carried[:3, 0] * now["scale"]
    now["scale"] *= carried[3, 0]
    now["steps"] += n
    now["uu"] = trace.uu[-1]
    folding = now["scale"] * now["folded_at"] < FOLD_BELOW * now["steps"]
    if folding:
        state.fold()
    change = change / now["scale"]
    state.enlist(window.columns)
    columns = slice(None) if len(window.columns) == len(state.v) else window.columns
    state.v[columns] += change
    for which, (total, weight) in enumerate(zip(iterate_sums, state.weights, strict=True)):
        state.offsets[which, columns] += total - weight * change
    state.offsets[GRADIENTS, columns] += gradients
    if folding:
        state.refresh_norm()


class VectorisedPegasos:
    """PEGASOS steps on the rows of a loss. ``advance`` returns the result of each margin test."""

    piece = sampling.PIECE

    def __init__(self, loss: PegasosLoss) -> None:
        self._rows, self.tally = loss.rows, loss.tally

    def _windows(self, state: State, batches: Indices) -> Iterator[tuple[Window, Floats]]:
        """Each window, with u in the form in which it takes it."""
        for window in windows(self._rows, batches, WINDOW_ENTRIES, WINDOW_STEPS):
            yield window, state.v[window.columns] * state.scalars["scale"][0]

    def advance(self, state: State, batches: Indices) -> Flags:
        k, now, violated = batches.shape[1], state.scalars[0], []
        decide = single_rows if k == 1 else mini_batches
        with one_blas_thread(), np.errstate(under="ignore"):
            for window, u in self._windows(state, batches):
                t = state.steps + 1.0 + np.arange(len(window.squares) // k)
                levels = np.where(t > 1, state.lam * (t - 1), math.inf)
                trace = decide(window, u, float(now["uu"]), levels, state.limit * t * t)
                _settle(state, window, trace, t, 1 / levels)
                violated.append(trace.violated)
        result = np.concatenate(violated)
        np.add.at(self.tally, (2 * batches + result).reshape(-1), 1)
        return result
