"""Certain enclosures of the SVM objective: at a point, and at its minimum."""

import math
from dataclasses import dataclass

from ..reference.exact.reals import Number, enclose
from ..solvers.certificates.objective import HINGE
from ..solvers.dual.solving import DualSettings, solve
from ..solvers.kernels.functions import Kernel
from ..solvers.online.losses import PegasosLoss, gap_of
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
    found = gap_of(HINGE, lam, PegasosLoss(rows, rows.row_norm), w)
    return Bracket(_down(2 * found.objective - found.gap), found.gap)


def bracket_optimum(rows: Rows, lam: float) -> Bracket:
    """The least value of λ‖w‖²/2 + mean hinge loss, from the dual solver's model and its certain gap."""
    found = solve(rows, Kernel("linear"), DualSettings(lam=lam, tol=ENOUGH))
    assert found.weights is not None and found.certificate.duality_gap is not None  # noqa: PT018
    value = objective_at(rows, lam, found.weights)
    return Bracket(max(0.0, _down(value.low - found.certificate.duality_gap)), value.high)
