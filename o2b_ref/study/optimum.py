"""Certain enclosures of the SVM objective: at a point, and at its minimum."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import optimize
from scipy.sparse.linalg import lsqr

from ..reference.reals import Number, enclose
from ..solvers.duality import DualPoint, duality_gap, total_hinge
from ..solvers.rows import Floats, Rows
from ..solvers.threads import one_blas_thread

# The effort is counted in iterations and never in seconds, so that a study gives the same result each time.
ROUNDS, ITERATIONS, ENOUGH = 6, 500, 1e-10


@dataclass(frozen=True)
class Bracket:
    low: float
    high: float

    @classmethod
    def around(cls, exact: Number) -> "Bracket":
        low, high = enclose(exact)
        return cls(_down(float(low)), _up(float(high)))


def _down(x: float) -> float:
    return math.nextafter(x, -math.inf)


def _up(x: float) -> float:
    return math.nextafter(x, math.inf)


def objective_at(rows: Rows, lam: float, w: Floats) -> Bracket:
    """α = 0 has the dual value 0, so its gap is the objective plus all that rounding can have cost, either way."""
    nothing = DualPoint.of(0, np.zeros(1))
    found = duality_gap(w, total_hinge(rows.margins(w)), nothing, lam=lam, rows=len(rows), row_norm=rows.row_norm)
    return Bracket(_down(2 * found.objective - found.gap), found.gap)


def certified(rows: Rows, lam: float, w: Floats, alpha: Floats) -> Bracket:
    """What any w and any α show of the optimum. Whatever found them is not believed."""
    alpha = np.clip(alpha, 0, 1)
    dual = DualPoint.of(alpha.sum(), rows.combination(alpha))
    found = duality_gap(w, total_hinge(rows.margins(w)), dual, lam=lam, rows=len(rows), row_norm=rows.row_norm)
    return Bracket(_down(found.objective - found.gap), objective_at(rows, lam, w).high)


def _onto_margin(rows: Rows, w: Floats, alpha: Floats) -> Floats:
    """The nearest point at which the rows with 0 < α < 1 have a margin of 1, as they have at the optimum."""
    if not len(free := np.flatnonzero((alpha > 0) & (alpha < 1))):
        return w
    X = rows.X[free]
    return np.asarray(w + lsqr(X, rows.y[free] - X @ w, atol=1e-14, btol=1e-14, iter_lim=ITERATIONS)[0])


def bracket_optimum(rows: Rows, lam: float) -> Bracket:
    """The least value of λ‖w‖²/2 + mean hinge loss, from L-BFGS-B on the dual."""

    def weights(alpha: Floats) -> Floats:
        return rows.combination(alpha) / (lam * len(rows))

    def negated_dual(alpha: Floats) -> tuple[float, Floats]:
        w = weights(alpha)
        return lam * len(rows) * float(w @ w) / 2 - alpha.sum(), rows.margins(w) - 1

    best, alpha, box = Bracket(0.0, 1.0), np.zeros(len(rows)), optimize.Bounds(0, 1)  # w = 0 has the objective 1
    options = {"maxiter": ITERATIONS, "ftol": 0, "gtol": 0}
    with one_blas_thread():
        for _ in range(ROUNDS):
            alpha = optimize.minimize(negated_dual, alpha, jac=True, method="L-BFGS-B", bounds=box, options=options).x
            w = weights(alpha)
            for found in (certified(rows, lam, point, alpha) for point in (w, _onto_margin(rows, w, alpha))):
                best = Bracket(max(best.low, found.low), min(best.high, found.high))
            if best.high - best.low <= ENOUGH:
                break
    return best
