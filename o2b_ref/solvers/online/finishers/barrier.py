"""The entropy-regularised problem by an interior-point method: Newton steps along the path of a logarithmic barrier."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...newton_steps import step_length
from ...rows import Floats, Matrix
from ..losses import HINGE, BuiltInLoss
from .newton import Derivatives, hessian_inverse, quickest_form, smooth_derivatives

ROUNDS, STEPS = 30, 40
SHRINK = 5  # the barrier's weight μ falls by this factor in each round


def _derivatives(loss: BuiltInLoss, mu: float, scores: Floats) -> Derivatives:
    """A hinge max(0, u) is replaced by the least of ξ − μ ln ξ − μ ln(ξ − u)."""
    y, scores = loss.y[:, None], scores[:, None]
    if loss.kind != HINGE:
        return smooth_derivatives(loss.kind, y, scores)
    root = np.hypot(u := 1 - y * scores, 2 * mu)
    rest = np.where(u > 0, 4 * mu * mu / (root + np.abs(u)), root - u)  # root − u, in a form that does not cancel
    alpha = 2 * mu / (2 * mu + rest)
    return Derivatives(-y * alpha, alpha * alpha * rest / (2 * mu * root), np.zeros_like(u))


def _centred(X: Matrix, loss: BuiltInLoss, lam: float, least: float, mu: float, room: Floats) -> Floats:
    """The point of the path at μ, from one near it. A point is held as its ``room`` above the least weight."""
    rows, d = X.shape
    derivatives = partial(_derivatives, loss, mu)

    def gradient(room: Floats) -> Floats:
        slopes = derivatives(X @ (least + room)).slopes[:, 0]
        g = lam * np.log(least + room) - mu / d / room + slopes @ X / rows
        return np.asarray(g - g @ room / room.sum())  # a constant does not count on the simplex

    for _ in range(STEPS):
        g, scale = gradient(room), 1 / np.sqrt(lam / (least + room) + mu / d / room**2)
        solve = hessian_inverse(X * scale[None, :], derivatives(X @ (least + room)), rows)
        downhill, outward = (scale * solve(rows * (scale * v)[:, None])[:, 0] for v in (-g, np.ones(d)))
        step = downhill - outward * downhill.sum() / outward.sum()
        if not -(g @ step) > 1e-3 * mu:
            break
        step /= max(1.0, float((-step / room).max()) / 0.99)
        room = room + step * step_length(lambda t, at=room, by=step: float(gradient(at + t * by) @ by), g @ step)  # type: ignore[misc]
        room *= (1 - d * least) / room.sum()
    return room


def entropy_points(loss: BuiltInLoss, lam: float, least: float, mu: float) -> Iterator[tuple[Floats, BuiltInLoss]]:
    """Better and better weights, each with the loss at its dual point. μ starts at the uniform weights' objective."""
    X, room = quickest_form(loss.X), np.full(loss.dimension, 1 / loss.dimension - least)
    for _ in range(ROUNDS):
        room = _centred(X, loss, lam, least, mu, room)
        slopes = _derivatives(loss, mu, X @ (least + room)).slopes
        yield least + room, loss.with_dual_point(slopes * loss.EXACT_VISITS)
        mu /= SHRINK
