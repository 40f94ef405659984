"""Certain enclosures of the SVM objective: at a point, and at its minimum."""

import math
from dataclasses import dataclass

import numpy as np

from ..reference.exact.reals import Number, enclose
from ..solvers.certificates.duality import DualPoint, duality_gap, total_hinge
from ..solvers.dual.solving import DualSettings, solve
from ..solvers.kernels.functions import Kernel
from ..solvers.rows import Floats, Rows

ENOUGH = 1e-10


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


def bracket_optimum(rows: Rows, lam: float) -> Bracket:
    """The least value of λ‖w‖²/2 + mean hinge loss, from the dual solver's model and its certain gap."""
    found = solve(rows, Kernel("linear"), DualSettings(lam=lam, tol=ENOUGH))
    assert found.weights is not None and found.certificate.duality_gap is not None  # noqa: PT018
    value = objective_at(rows, lam, found.weights)
    return Bracket(max(0.0, _down(value.low - found.certificate.duality_gap)), value.high)
