"""The online-to-batch conversion on one sequence of draws."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..errors import ConditionError
from ..exact import inputs
from ..exact.distribution import Distribution
from ..exact.inputs import Point
from ..exact.reals import Number, total
from ..exact.vectors import average
from .learners import Learner, prediction
from .problem import Problem, best_point, mean_loss


@dataclass(frozen=True, eq=False, kw_only=True)
class Conversion:
    """A run of T rounds, and the batch hypothesis made from it."""

    iterates: tuple[Point, ...]  # w_1, …, w_T
    average: Point  # w̄, their uniform average
    regret: Number  # Reg_T = Σ f(w_t; Z_t) − min_w Σ f(w; Z_t)
    diff: Number  # Diff_T = Σ (F(w_t) − F(w*))
    excess: Number  # F(w̄) − F(w*)


def online_to_batch(problem: Problem, learner: Learner, draws: Iterable[Any]) -> Conversion:
    """Run a learner on one sequence of draws, and average its predictions.

    Parameters
    ----------
    problem : Problem
    learner : Learner
    draws : iterable
        Z_1, …, Z_T, each an outcome of the problem's distribution.

    Examples
    --------
    >>> coin = mean_estimation(Distribution.uniform([0, 1]), Box(0, 1))
    >>> online_to_batch(coin, gradient_descent(coin), [1, 0, 1]).average
    (Fraction(1, 2),)
    """
    zs = inputs.sequence(draws, "draws")
    sample = Distribution.uniform(zs)
    possible = set(problem.draws.outcomes)
    for z in sample.outcomes:
        if z not in possible:
            raise ConditionError(f"the draw {z!r} is not an outcome of the problem's distribution")

    state, iterates = learner.start, []
    for t, z in enumerate(zs, start=1):
        iterates.append(prediction(problem, learner, state, t))
        state = learner.update(state, t, z)

    w_bar = average(iterates)
    return Conversion(
        iterates=tuple(iterates),
        average=w_bar,
        regret=total(map(problem.loss, iterates, zs)) - len(zs) * least_mean_loss(problem, sample),
        diff=total(map(problem.excess, iterates)),
        excess=problem.excess(w_bar),
    )


def least_mean_loss(problem: Problem, sample: Distribution) -> Number:
    """The mean loss of the best fixed point in hindsight."""
    return mean_loss(problem, best_point(problem, sample), sample)
