"""``train`` and ``pegasos``: linear models with a loss of one score."""

from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import ArrayLike

from .. import validation
from ..certificates.certificate import Certificate
from ..rows import Floats
from ..settings import Settings
from .engines import engine_for
from .losses import PegasosLoss
from .problems import LossChoice, pegasos_problem
from .run import Run, split_intercept
from .state import State


@dataclass(frozen=True, eq=False, kw_only=True)
class Training:
    """A linear model that predicts the sign of ⟨weights, x⟩ + intercept, and what is guaranteed of it."""

    weights: Floats
    intercept: float
    certificate: Certificate

    @classmethod
    def _of(cls, run: Run) -> Self:
        w, certificate = run.certify()
        weights, intercept = split_intercept(w, run.settings)
        return cls(weights=weights, intercept=intercept, certificate=certificate)


@dataclass(frozen=True, eq=False, kw_only=True)
class PegasosResult:
    """The outcome of T steps."""

    last: Floats  # w_{T+1}
    average: Floats  # the uniform average of w_1, …, w_T, of which the probabilistic bounds speak
    weighted: Floats  # their average with weights 1, …, T
    steps: int

    @classmethod
    def _of(cls, state: State) -> Self:
        return cls(last=state.last(), average=state.average(), weighted=state.weighted(), steps=state.steps)


def train(
    X: object,
    y: ArrayLike,
    lam: float,
    *,
    loss: str = "hinge",
    regulariser: str = "l2",
    target_bound: float | None = None,
    min_weight: float | None = None,
    **settings: Any,
) -> Training:
    """Minimise λ‖w‖²/2 + a mean loss by an online algorithm, PEGASOS by default, and certify the result.

    Parameters
    ----------
    X : array or sparse matrix of shape (rows, features)
    y : array of shape (rows,)
        Labels of ±1, or any targets for the squared loss.
    lam : float
        The regularisation λ.
    loss : {"hinge", "logistic", "squared"}
    regulariser : {"l2", "entropy"}
        The entropy keeps the weights on the simplex.
    target_bound : float, optional
        For one pass of the squared loss: a limit on the size of every target, known beforehand.
    min_weight : float, optional
        For the entropy: the least weight, by default 0.01/features.
    **settings
        The other fields of `Settings`, such as ``steps``, ``intercept`` and ``seed``.

    Examples
    --------
    >>> model = train([[2, 1], [-1, -2]], [1, -1], 0.1, steps=10_000)
    >>> model.weights.round(1).tolist(), model.certificate.duality_gap < 0.01
    ([0.3, 0.3], True)
    """
    checked = Settings(lam=lam, **settings)
    choice = LossChoice(loss=loss, regulariser=regulariser, target_bound=target_bound, min_weight=min_weight)
    choice.check(checked)
    rows = validation.with_targets(X, y) if loss == "squared" else validation.training_set(X, y)
    problem = pegasos_problem(rows, checked) if choice == LossChoice() else choice.problem(rows, checked)
    return Training._of(Run(problem, is_scaled=rows.is_scaled))


def pegasos(
    X: object, y: ArrayLike, lam: float, batches: ArrayLike, *, project: bool = True, backend: str = "auto"
) -> PegasosResult:
    """Run PEGASOS on batches that you choose, from w_1 = 0 and without an intercept.

    Parameters
    ----------
    X, y, lam
        As in `train`.
    batches
        An integer array with a row for each step.
        Step t tests y⟨w_t, x⟩ < 1 on the rows numbered ``batches[t − 1]``, and has the step size 1/(λt).
    project, backend
        As in `Settings`.

    Examples
    --------
    >>> pegasos([[1, 0], [0, 1]], [1, -1], 1, [[0], [1]]).last.tolist()
    [0.5, -0.5]
    """
    rows, settings = validation.training_set(X, y), Settings(lam=lam, project=project, backend=backend)
    validation.check_scale(rows.row_norm, settings.lam)
    visits, state = validation.row_numbers(batches, len(rows)), State(rows.features, settings.lam, settings.project)
    engine_for(PegasosLoss(rows, rows.row_norm), backend).advance(state, visits)
    return PegasosResult._of(state)
