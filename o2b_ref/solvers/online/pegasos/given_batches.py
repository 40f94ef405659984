"""PEGASOS on batches that the caller chooses."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from ... import backends, validation
from ...rows import Floats
from .state import State


@dataclass(frozen=True, eq=False, kw_only=True)
class PegasosResult:
    """The outcome of T steps."""

    last: Floats  # w_{T+1}
    average: Floats  # the uniform average of w_1, …, w_T, of which the probabilistic bounds speak
    weighted: Floats  # their average with weights 1, …, T
    steps: int


def pegasos(
    X: object, y: ArrayLike, lam: float, batches: ArrayLike, *, project: bool = True, backend: str = "auto"
) -> PegasosResult:
    """Minimise λ‖w‖²/2 + mean hinge loss on dense or sparse rows ``X`` with labels ``y`` of ±1, without an intercept.

    From w_1 = 0, step t tests y⟨w_t, x⟩ < 1 on the row numbers ``batches[t − 1]`` and moves by 1/(λt).
    ``project`` keeps the iterates in the ball of radius 1/√λ. ``backend`` is "numpy", "numba" or "auto".
    """
    rows, lam = validation.training_set(X, y), validation.regularisation(lam)
    validation.check_scale(rows.row_norm, lam)
    visits = validation.row_numbers(batches, len(rows))
    state = State(rows.features, lam, validation.flag(project, "project"))
    _, engine = backends.choose(validation.choice(backend, "backend", backends.BACKENDS))
    engine(rows).advance(state, visits)
    return PegasosResult(last=state.last(), average=state.average(), weighted=state.weighted(), steps=state.steps)
