"""A linear SVM by the proximal point method on its dual, with Newton's method on each subproblem's primal.

A round maximises the dual minus ‖c − c⁰‖²/(2σ). Its primal is the SVM with each hinge rounded over a width of C/σ, a
piecewise quadratic whose Hessian involves only the rows in that width. Newton's method does not mind how the features
are scaled, and σ grows from round to round, so the end is fast.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from ..certificates.svm_dual import SvmDual
from ..newton_steps import inverse, step_length
from ..rows import Floats, Matrix, Rows, dense

ROUNDS, STEPS, BOLD_STEPS = 100, 200, 40
QUICK, LARGEST = 500, 4000  # the order of a system that is factorised at once, and of one that is factorised at all
CG_STEPS = 400
LONG = 1e6  # a squared length, as a multiple of that of the other columns
FEW = 100  # long columns, which the first σ may disregard
NARROWEST = 1e10  # σ stops at this multiple of the largest α


def column_squares(X: Matrix) -> Floats:
    """The squared length of each column."""
    if isinstance(X, np.ndarray):
        return np.asarray(np.einsum("ij,ij->j", X, X))
    return np.bincount(X.indices[: X.nnz], np.square(X.data[: X.nnz]), X.shape[1]).astype(np.float64, copy=False)


def _by_rows(A: Matrix, mean: Floats, ridge: float, g: Floats) -> Floats:
    """``_curved`` for fewer rows than columns, by Woodbury's identity.

    In the rows' inner products a long column would drown the others, so those columns get a system of their own.
    """
    count, squares = A.shape[0], column_squares(A)
    long = squares > LONG * (np.partition(squares, -count)[-count] + ridge)
    rest, centre, apart = A[:, ~long], mean[~long], dense(A[:, long]) - mean[long]
    along = rest @ centre
    gram = dense(rest @ rest.T) - along - along[:, None] + centre @ centre
    solved = inverse(gram, ridge)(np.column_stack([rest @ g[~long] - centre @ g[~long], apart]))
    step, shares = np.empty(len(g)), solved[:, 0]
    if long.any():
        step[long] = inverse(apart.T @ solved[:, 1:], 1)(g[long] - shares @ apart)
        shares = shares + solved[:, 1:] @ step[long]
    step[~long] = g[~long] - shares @ rest + shares.sum() * centre
    return step


def _iterated(A: Matrix, mean: Floats, ridge: float, g: Floats, steps: int) -> tuple[Floats, bool]:
    """``_curved`` by conjugate gradients. With the diagonal scaled to 1, no column rules the residual."""
    (count, width), transposed = A.shape, A.T
    scale = (1 + np.maximum(column_squares(A) - count * mean * mean, 0) / ridge) ** -0.5

    def product(scaled: Floats) -> Floats:
        v = scale * scaled
        return np.asarray(scale * (v + (transposed @ (A @ v) - count * (mean @ v) * mean) / ridge))

    solution, failed = cg(LinearOperator((width, width), product, dtype=float), scale * g, rtol=1e-2, maxiter=steps)
    return scale * solution, not failed


def _curved(A: Matrix, mean: Floats, ridge: float, g: Floats) -> Floats:
    """(I + BᵀB/ridge)⁻¹ g, where B is the rows A less their ``mean``."""
    count, width = A.shape
    if isinstance(A, np.ndarray) or count * width <= min(16 * A.size + 2**14, 2**24):
        A, mean = dense(A) - mean, np.zeros(width)
    transposed, order = A.T, min(count, width)
    if order > QUICK:
        steps = CG_STEPS if order > LARGEST else min(CG_STEPS, 10 + order**3 // (40 * A.size + 1))
        solution, converged = _iterated(A, mean, ridge, g, steps)
        if converged or order > LARGEST:
            return solution
    if width <= max(count, 200):
        return inverse(dense(transposed @ A) - count * np.outer(mean, mean), ridge)(ridge * g)
    return _by_rows(A, mean, ridge, g)


def _direction(A: Matrix, problem: SvmDual, sigma: float, g: Floats, excess: float) -> tuple[Floats, float]:
    """Newton's step in w and b, with A the rows of the curved pieces. Eliminating b centres those rows."""
    if not (count := A.shape[0]):
        return -g, excess / max(abs(excess), float(problem.caps.mean()))
    mean = A.sum(axis=0) / count if problem.free else np.zeros(len(g))
    step = -_curved(A, mean, 1 / sigma, g + excess * mean)
    return step, excess / (sigma * count) - float(mean @ step)


def _length(problem: SvmDual, z: Floats, c: Floats, dz: Floats, slope: float, curvature: float) -> float:
    """The best t ≤ 1 along a step. σ times the derivative is slope + t·curvature + Σ (clip(z + t·dz) − c)·dz."""
    moving = np.flatnonzero(np.clip(z + dz, problem.low, problem.high) != c)
    z, c, dz, low, high = (each[moving] for each in (z, c, dz, problem.low, problem.high))

    def derivative(t: float) -> float:
        return slope + t * curvature + float((np.minimum(np.maximum(z + t * dz, low), high) - c) @ dz)

    return step_length(derivative, slope, rtol=1e-8)


def rounds(rows: Rows, problem: SvmDual, c: Floats, w: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Better and better pairs (c, w), from these.

    A first σ that suits the longest columns is safe. If they are few it wastes many rounds, so one that suits the other
    columns is tried before it.
    """
    squares = np.sort(column_squares(rows.X))[::-1] / len(rows)
    safe, bold = (
        min(float(problem.caps.mean()), 100 / (float(squares[skipped:].sum()) + 1e-80))
        for skipped in (0, min(FEW, rows.features // 2))
    )
    if bold > 100 * safe and not problem.hard:
        yield from _rounds(rows, problem, c, w, bold, BOLD_STEPS)
    yield from _rounds(rows, problem, c, w, safe, math.inf)


def _rounds(
    rows: Rows, problem: SvmDual, c: Floats, w: Floats, sigma: float, patience: float
) -> Iterator[tuple[Floats, Floats]]:
    """From this σ on. Nothing comes of it if the first round takes more steps than ``patience``."""
    X, b = rows.X, problem.offset(rows.X @ w)
    typical, cap = float(rows.squared_norms.mean()) + 1e-80, float(problem.caps.mean())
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
            if taken == patience:
                return
            before, previous = error, curved
            dw, db = _direction(X[curved], problem, sigma, g, excess)
            if not (slope := float(g @ dw) - excess * db) < 0:
                break
            dz = -sigma * (X @ dw + db)
            t = _length(problem, z, c, dz, sigma * slope, sigma * float(dw @ dw))
            w, b, z = w + t * dw, b + t * db, z + t * dz
        yield problem.balanced(c), w
        patience = math.inf
        sigma *= 10 if taken <= 3 else 3 if taken <= 30 else 1.5
        if sigma > min(NARROWEST * max(float(np.abs(c).max()), min(cap, 1 / typical)), 1e100):
            return
