"""What the Newton methods share: solving for a step, and choosing its length."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import brentq

from .rows import Floats


def inverse(matrix: Floats, ridge: float) -> Callable[[Floats], Floats]:
    """The map from b to (matrix + ridge·I)⁻¹ b, for a positive semidefinite matrix, whose diagonal is overwritten.

    If rounding has made the sum singular, its diagonal is raised a little.
    """
    diagonal = np.abs(matrix.diagonal()) + ridge
    for raised in (0, 1e-14, 1e-11, 1e-8, 1e-4):
        np.fill_diagonal(matrix, diagonal * (1 + raised))
        factor, failed = lapack.dpotrf(matrix.T, lower=True)
        if not failed:
            return lambda right: np.asarray(lapack.dpotrs(factor, right, lower=True)[0])
    return lambda right: (right.T / diagonal).T


def step_length(derivative: Callable[[float], float], slope: float, rtol: float = 1e-3) -> float:
    """The best t ≤ 1 for a convex function of t, whose ``derivative`` is the negative ``slope`` at 0."""
    if derivative(1) <= -1e-6 * slope:
        return 1.0
    return float(brentq(lambda t: derivative(t) if t else slope, 0, 1, xtol=1e-300, rtol=rtol, disp=False))
