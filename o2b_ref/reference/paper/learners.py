"""Online learners as state machines: gradient descent, and fixed predictions."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ..errors import ConditionError
from ..exact import inputs
from ..exact.inputs import Point, PointLike
from ..exact.vectors import scale, subtract, zero
from .norms import EUCLIDEAN
from .problem import Problem, feasible_point


def _identity(state: Any) -> Any:
    return state


@dataclass(frozen=True, kw_only=True)
class Learner:
    """An online algorithm: in round t ≥ 1 it plays ``predict(state)``, sees z, and goes to ``update(state, t, z)``.

    Both must be pure functions, and states must be hashable. By default the state is the prediction itself.
    """

    start: Hashable
    update: Callable[[Any, int, Any], Hashable]
    predict: Callable[[Any], PointLike] = _identity

    def __post_init__(self) -> None:
        if not (callable(self.update) and callable(self.predict)):
            raise InputError("update and predict must be functions")


def prediction(problem: Problem, learner: Learner, state: object, t: int) -> Point:
    return feasible_point(problem, learner.predict(state), f"the prediction w_{t}")


def gradient_descent(problem: Problem, *, start: PointLike | None = None) -> Learner:
    """The learner that does projected online gradient descent with step 1/(νt).

    Parameters
    ----------
    problem : Problem
        With a subgradient, and with its constants in the Euclidean norm.
    start : point, optional
        w_1, in S. By default, the point of S nearest to the origin.

    Examples
    --------
    >>> coin = mean_estimation(Distribution.uniform([0, 1]), Box(0, 1))
    >>> online_to_batch(coin, gradient_descent(coin, start=1), [0, 1]).iterates
    ((Fraction(1, 1),), (Fraction(0, 1),))
    """
    if problem.norm is not EUCLIDEAN:
        raise ConditionError("gradient descent with step 1/(νt) needs the constants in the EUCLIDEAN norm")

    def update(w: Point, t: int, z: Any) -> Point:
        return problem.feasible.project(subtract(w, scale(1 / (problem.convexity * t), problem.subgradient(w, z))))

    if start is None:
        start = problem.feasible.project(zero(problem.feasible.dimension))
    return Learner(start=feasible_point(problem, start, "start"), update=update)


def fixed_predictions(points: Iterable[PointLike]) -> Learner:
    """The learner that ignores the draws and plays the given points in turn, starting again after the last.

    Parameters
    ----------
    points : iterable of points

    Examples
    --------
    >>> coin = mean_estimation(Distribution.uniform([0, 1]), Box(0, 1))
    >>> online_to_batch(coin, fixed_predictions([0, 1]), [1, 1, 1]).average
    (Fraction(1, 3),)
    """
    ws = [inputs.point(w, f"points[{i}]") for i, w in enumerate(inputs.sequence(points, "points"))]
    return Learner(start=0, update=lambda _state, t, _z: t % len(ws), predict=ws.__getitem__)
