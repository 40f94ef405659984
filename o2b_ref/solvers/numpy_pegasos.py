"""PEGASOS in double precision."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from o2b_ref.reference.errors import InputError

from . import validation
from .validation import Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class PegasosResult:
    """The outcome of T steps."""

    last: Floats  # w_{T+1}
    average: Floats  # the uniform average of w_1, …, w_T, of which the probabilistic bounds speak
    steps: int


def pegasos(X: ArrayLike, y: ArrayLike, lam: float, batches: ArrayLike, *, project: bool = True) -> PegasosResult:
    """Minimise λ‖w‖²/2 + mean hinge loss on rows ``X`` (m, d) with labels ``y`` of ±1, without an intercept.

    From w_1 = 0, step t tests y⟨w_t, x⟩ < 1 on the row numbers ``batches[t − 1]`` and moves by 1/(λt).
    ``project`` keeps the iterates in the ball of radius 1/√λ.
    """
    rows, labels = validation.training_set(X, y)
    lam = validation.regularisation(lam, rows)
    visits = validation.row_numbers(batches, len(rows))
    if not isinstance(project, bool | np.bool_):
        raise InputError(f"project must be True or False, not {project!r}")

    steps, batch_size = visits.shape
    radius = 1 / math.sqrt(lam)
    w, total = np.zeros(rows.shape[1]), np.zeros(rows.shape[1])
    for t, batch in enumerate(visits, start=1):
        total += w
        x, sign = rows[batch], labels[batch]
        violated = sign * (x @ w) < 1
        w *= (t - 1) / t
        w += (sign * violated) @ x / (lam * t * batch_size)
        if project and (norm := math.sqrt(w @ w)) > radius:
            w *= radius / norm
    return PegasosResult(last=w, average=total / steps, steps=steps)
