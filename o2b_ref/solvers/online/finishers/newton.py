"""Newton's method for λ‖W‖²/2 + a mean loss of the scores XW, whose speed does not depend on the features' scales.

The logistic and squared losses are smooth. The multiclass loss is solved by the proximal point method on its dual, each
of whose subproblems has a smooth primal. These methods only propose points, and the loss measures their gaps.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse, special
from scipy.sparse.linalg import LinearOperator, cg

from ...newton_steps import inverse, step_length
from ...rows import Floats, Matrix, dense, squared_norms
from ...simplex import projected_rows
from ..losses import SQUARED, BuiltInLoss

ORDER, PRODUCTS = 4200, 6e10  # a Hessian is factorised up to this order, if forming it takes no more products
BLOCK_ENTRIES = 2 * 10**7  # in all the classes' blocks, which otherwise precondition conjugate gradients
SMALL_BLOCK = 10**6  # products; a class's blocks that take no more each are formed all at once
CG_STEPS = 300
STEPS, ROUNDS = 100, 60
STEPS_IN_ALL, LARGE_STEPS_IN_ALL = 1000, 300  # the second if the Hessian is never factorised


class Derivatives(NamedTuple):
    """Each row's loss, differentiated in its scores. The Hessian is diag(``diagonal``) − uuᵀ, for u = ``coupling``."""

    slopes: Floats
    diagonal: Floats
    coupling: Floats


def quickest_form(X: sparse.csr_array) -> Matrix:
    """X as a dense matrix if at least a quarter of it is filled."""
    return dense(X) if X.shape[0] * X.shape[1] <= 4 * X.nnz else X


def _in_row_space(rows: sparse.csr_array) -> tuple[Matrix, Callable[[Floats], Floats]]:
    """The optimum lies in the span of the rows. Few and long dense rows get coordinates there, with the way back."""
    X = quickest_form(rows)
    if not isinstance(X, np.ndarray) or not len(X) < min(X.shape[1], ORDER):
        return X, np.ravel
    basis, coordinates = np.linalg.qr(X.T)
    return np.ascontiguousarray(coordinates.T), lambda W: np.ravel(basis @ W)


def _weighted_gram(X: Matrix, weights: Floats) -> Floats:
    """Xᵀ diag(weights) X."""
    used = np.flatnonzero(weights)
    return dense((part := X[used]).T @ (part * weights[used, None]))


def _hessian(X: Matrix, diagonal: Floats, coupling: Floats) -> Floats:
    """Σ x xᵀ ⊗ the row's Hessian, indexed by class, feature, class and feature."""
    d, k = X.shape[1], diagonal.shape[1]
    hessian = np.zeros((k, d, k, d))
    for a in range(k):
        hessian[a, :, a] = _weighted_gram(X, diagonal[:, a] - coupling[:, a] ** 2)
        used = np.flatnonzero(coupling[:, a])
        part, weights = X[used], -coupling[used, :a] * coupling[used, a, None]
        partners = np.flatnonzero(weights.any(axis=0))
        if len(used) * d * d <= SMALL_BLOCK:
            rows = dense(part)
            blocks = (rows.T * weights.T[partners, None, :]) @ rows
        else:
            blocks = np.reshape([_weighted_gram(part, weights[:, b]) for b in partners], (-1, d, d))
        hessian[a, :, partners], hessian[partners, :, a] = blocks, blocks
    return hessian


def hessian_inverse(X: Matrix, local: Derivatives, ridge: float) -> Callable[[Floats], Floats]:
    """The inverse of ridge·I + Σ x xᵀ ⊗ the row's Hessian, on matrices like W. A large system is solved roughly."""
    curved = np.flatnonzero(local.diagonal.any(axis=1))
    X = X if isinstance(X, np.ndarray) else sparse.csr_array(X)
    X, diagonal, coupling = X[curved], local.diagonal[curved], local.coupling[curved]
    d, k, entries = X.shape[1], diagonal.shape[1], X.size / max(len(curved), 1)
    if d * k <= ORDER and np.square(np.count_nonzero(diagonal, axis=1)).sum() * entries**2 <= PRODUCTS:
        solve = inverse(_hessian(X, diagonal, coupling).reshape(d * k, -1), ridge)
        return lambda g: solve(g.T.ravel()).reshape(k, d).T

    def product(v: Floats) -> Floats:
        scores = X @ v.reshape(d, k)
        return np.ravel(X.T @ (diagonal * scores - coupling * (coupling * scores).sum(axis=1, keepdims=True)))

    own = diagonal - coupling**2
    if k * d * d <= BLOCK_ENTRIES and np.count_nonzero(own) * entries**2 <= PRODUCTS:
        blocks = [inverse(_weighted_gram(X, column), ridge) for column in own.T]

        def precondition(v: Floats) -> Floats:
            return np.column_stack([block(part) for block, part in zip(blocks, v.reshape(d, k).T, strict=True)]).ravel()
    else:
        precondition = partial(np.multiply, 1 / np.ravel(ridge + (X * X).T @ own))
    operator = partial(LinearOperator, (d * k, d * k), dtype=float)
    system, near = operator(lambda v: ridge * v + product(v)), operator(precondition)
    return lambda g: cg(system, g.ravel(), rtol=1e-2, maxiter=CG_STEPS, M=near)[0].reshape(d, k)


def _steps(
    X: Matrix, lam: float, W: Floats, derivatives: Callable[[Floats], Derivatives]
) -> Iterator[tuple[Floats, Floats, float]]:
    """Each iterate, its rows' slopes, and ‖gradient‖²/2λ, which bounds its excess. It ends if no step descends."""
    ridge, scores = lam * X.shape[0], X @ W
    for _ in range(STEPS):
        local = derivatives(scores)
        g = ridge * W + X.T @ local.slopes
        yield W, local.slopes, float(np.vdot(g, g)) / (2 * ridge * X.shape[0])
        step = -hessian_inverse(X, local, ridge)(g)
        if not (slope := float(np.vdot(g, step))) < 0:
            return
        change = X @ step

        def along(t: float, W: Floats = W, step: Floats = step, at: Floats = scores, by: Floats = change) -> float:
            return float(ridge * np.vdot(W + t * step, step) + np.vdot(derivatives(at + t * by).slopes, by))

        t = step_length(along, slope)
        if np.abs(t * change).max() <= 1e-14 * np.abs(scores).max():
            return
        W, scores = W + t * step, scores + t * change


def smooth_derivatives(kind: int, y: Floats, scores: Floats) -> Derivatives:
    """The derivatives of the squared or the logistic loss."""
    if kind == SQUARED:
        return Derivatives(scores - y, np.ones_like(scores), np.zeros_like(scores))
    wrong = special.expit(-y * scores)
    return Derivatives(-y * wrong, wrong * (1 - wrong), np.zeros_like(scores))


def smooth_points(loss: BuiltInLoss, lam: float) -> Iterator[tuple[Floats, BuiltInLoss]]:
    """For the squared or the logistic loss. The last digits cost few steps, so only the later iterates are proposed."""
    (X, weights), derivatives = _in_row_space(loss.X), partial(smooth_derivatives, loss.kind, loss.y[:, None])
    for W, _, excess in _steps(X, lam, np.zeros((X.shape[1], 1)), derivatives):
        if excess <= 1e-6 * lam * float(np.vdot(W, W)):
            yield weights(W), loss
    yield weights(W), loss


def _rounded_maximum(truth: Floats, centre: Floats, sigma: float, scores: Floats) -> Derivatives:
    """The derivatives of the multiclass loss, whose choice p among the classes here pays ‖p − centre‖²/2σ."""
    p = projected_rows(centre + sigma * (scores - truth))
    counts = np.count_nonzero(p, axis=1, keepdims=True)
    active = (p > 0) & (counts > 1)
    return Derivatives(p - truth, np.where(active, sigma, 0.0), np.sqrt(sigma / counts) * active)


def multiclass_points(loss: BuiltInLoss, lam: float) -> Iterator[tuple[Floats, BuiltInLoss]]:
    """Better and better weights, each with the loss at its dual point."""
    (X, weights), rows = _in_row_space(loss.X), len(loss.y)
    truth = (loss.y[:, None] == np.arange(loss.outputs)).astype(float)
    W, centre, steps = np.zeros((X.shape[1], loss.outputs)), truth, 0
    sigma = min(1.0, 100 * lam * rows / (float(squared_norms(X).mean()) + 1e-80))
    for _ in range(ROUNDS):
        for taken, found in enumerate(_steps(X, lam, W, partial(_rounded_maximum, truth, centre, sigma))):  # noqa: B007
            W, slopes, excess = found
            if excess <= 0.01 * float(np.square(slopes + truth - centre).sum()) / (rows * sigma):
                break
        centre, steps = slopes + truth, steps + taken
        counts = np.floor(centre * (1 - truth) * (loss.EXACT_VISITS * (1 - 1e-12)))
        yield weights(W), (dual := loss.with_dual_point(counts - truth * counts.sum(axis=1, keepdims=True)))
        scores = X @ W
        margin = float(((scores * truth).sum(axis=1) - np.where(truth, -np.inf, scores).max(axis=1)).min())
        if margin > 0:  # W separates the classes, and a multiple of it has no loss at all
            yield weights(W * (1 + 1e-6) / margin), dual
        sigma *= 10 if taken <= 3 else 3 if taken <= 15 else math.sqrt(2)
        if steps >= (STEPS_IN_ALL if W.size <= ORDER else LARGE_STEPS_IN_ALL) or sigma > 1e8:
            return
