"""A linear SVM by the proximal point method on its dual, with Newton's method on each subproblem's primal.

A round maximises the dual minus ‖c − c⁰‖²/(2σ). Its primal is the SVM with each hinge rounded over a width of C/σ, a
piecewise quadratic whose Hessian involves only the rows in that width. Newton's method does not mind how the features
are scaled, and σ grows from round to round, so the end is fast.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy import linalg
from scipy.optimize import brentq
from scipy.sparse.linalg import LinearOperator, cg

from ..gaps import Problem
from ..kernels import dense
from ..rows import Floats, Matrix, Rows

ROUNDS, STEPS = 100, 200
QUICK, LARGEST = 500, 4000  # the order of a system that is factorised at once, and of one that is factorised at all
CG_STEPS = 400
NARROWEST = 1e10  # σ stops at this multiple of the largest α


def _solve(gram: Floats, ridge: float, right: Floats) -> Floats:
    """(gram + ridge·I)⁻¹ right. If rounding has made that singular, its diagonal is raised a little."""
    diagonal = np.abs(gram.diagonal()) + ridge
    for raised in (0, 1e-14, 1e-11, 1e-8, 1e-4):
        np.fill_diagonal(gram, diagonal * (1 + raised))
        factor, failed = linalg.lapack.dpotrf(gram.T, lower=True)
        if not failed:
            return np.asarray(linalg.lapack.dpotrs(factor, right, lower=True)[0])
    return np.asarray(right / diagonal)


def _curved(A: Matrix, mean: Floats, ridge: float, g: Floats) -> Floats:
    """(I + BᵀB/ridge)⁻¹ g, where B is the rows A less their ``mean``."""
    count, width = A.shape
    if isinstance(A, np.ndarray) or count * width <= min(16 * A.size + 2**14, 2**24):
        A, mean = dense(A) - mean, np.zeros(width)
    transposed, order = A.T, min(count, width)
    if order > QUICK:
        diagonal = 1 + np.maximum((A * A).sum(axis=0) - count * mean * mean, 0) / ridge
        hessian = LinearOperator(
            (width, width), lambda v: v + (transposed @ (A @ v) - count * (mean @ v) * mean) / ridge, dtype=float
        )
        scaling = LinearOperator((width, width), lambda v: v / diagonal, dtype=float)
        steps = CG_STEPS if order > LARGEST else min(CG_STEPS, 10 + order**3 // (40 * A.size + 1))
        solution, failed = cg(hessian, g, rtol=1e-2, maxiter=steps, M=scaling)
        if not failed or order > LARGEST:
            return np.asarray(solution)
    if width <= max(count, 200):
        return _solve(dense(transposed @ A) - count * np.outer(mean, mean), ridge, ridge * g)
    along = A @ mean
    shares = _solve(dense(A @ transposed) - along - along[:, None] + mean @ mean, ridge, A @ g - mean @ g)
    return np.asarray(g - transposed @ shares + shares.sum() * mean)


def _direction(A: Matrix, problem: Problem, sigma: float, g: Floats, excess: float) -> tuple[Floats, float]:
    """Newton's step in w and b, with A the rows of the curved pieces. Eliminating b centres those rows."""
    if not (count := A.shape[0]):
        return -g, excess / max(abs(excess), float(problem.caps.mean()))
    mean = A.sum(axis=0) / count if problem.free else np.zeros(len(g))
    step = -_curved(A, mean, 1 / sigma, g + excess * mean)
    return step, excess / (sigma * count) - float(mean @ step)


def _length(problem: Problem, z: Floats, c: Floats, dz: Floats, slope: float, curvature: float) -> float:
    """The best t ≤ 1 along a step. σ times the derivative is slope + t·curvature + Σ (clip(z + t·dz) − c)·dz."""
    moving = np.flatnonzero(np.clip(z + dz, problem.low, problem.high) != c)
    z, c, dz, low, high = (each[moving] for each in (z, c, dz, problem.low, problem.high))

    def derivative(t: float) -> float:
        return slope + t * curvature + float((np.minimum(np.maximum(z + t * dz, low), high) - c) @ dz)

    if derivative(1) <= -1e-6 * slope:
        return 1.0
    return float(brentq(derivative, 0, 1, xtol=1e-300, rtol=1e-8, disp=False))


def rounds(rows: Rows, problem: Problem, c: Floats, w: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Better and better pairs (c, w), from these."""
    X, b = rows.X, problem.offset(rows.X @ w)
    typical, cap = float(rows.squared_norms.mean()) + 1e-80, float(problem.caps.mean())
    sigma = min(cap, 100 / typical)
    for _ in range(ROUNDS):
        # z is moved along with w, and not recomputed, or σ would magnify new rounding at each step.
        centre, z = c, c + sigma * (rows.y - X @ w - b)
        before, previous = math.inf, np.zeros(0, dtype=np.intp)
        for taken in range(STEPS + 1):
            c = np.clip(z, problem.low, problem.high)
            g, excess = w - c @ X, float(c.sum()) * problem.free
            error, curved = float(g @ g) + excess * excess * typical, np.flatnonzero(c == z)
            stuck = error > before / 2 and np.array_equal(curved, previous) and len(curved) > 0
            if error <= 0.01 * float((c - centre) @ (c - centre)) / sigma or stuck or taken == STEPS:
                break
            before, previous = error, curved
            dw, db = _direction(X[curved], problem, sigma, g, excess)
            if not (slope := float(g @ dw) - excess * db) < 0:
                break
            dz = -sigma * (X @ dw + db)
            t = _length(problem, z, c, dz, sigma * slope, sigma * float(dw @ dw))
            w, b, z = w + t * dw, b + t * db, z + t * dz
        yield problem.balanced(c), w
        sigma *= 10 if taken <= 3 else 3 if taken <= 30 else 1.5
        if sigma > min(NARROWEST * max(float(np.abs(c).max()), min(cap, 1 / typical)), 1e100):
            return
