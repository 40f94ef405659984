"""Lemma 3, Theorem 2 and other tail bounds, checked against the exact failure probability."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from ...errors import InputError
from ..bounds import LEMMA_4_CONSTANTS, lemma_3_failure, lemma_4_conclusion
from ..errors import ConditionError
from ..exact import inputs
from ..exact.distribution import Distribution, require_distribution
from ..exact.inequality import TailInequality
from ..exact.inputs import Scalar
from ..exact.reals import Number, at_most, exceeds, log, maximum, show, sqrt
from .histories import MAX_STATES, Martingale, evolve, joint_law
from .learners import Learner
from .problem import Problem


def _tail(pairs: Distribution, limit: Callable[[Number], Number], allowed: Number, name: str) -> TailInequality:
    """P(x > limit(y)) ≤ allowed, for a random pair (x, y)."""
    limit = cache(limit)
    within = pairs.map(lambda pair: at_most(pair[0], limit(pair[1])))
    failing = within.probability(lambda answer: answer is False)
    return TailInequality(failing, allowed, undecided=within.probability(lambda answer: answer is None), name=name)


def lemma_3(
    martingale: Martingale,
    *,
    b: Scalar,
    steps: int,
    delta: Scalar,
    constants: Iterable[Scalar] = (2, 3, 4),
    max_states: int = MAX_STATES,
) -> TailInequality:
    """Check Lemma 3 against the exact probability: P(Σ X_t > max{2σ, 3b√Λ}√Λ) ≤ 4 ln(T) δ.

    σ² is the sum of the conditional variances, and Λ = ln(1/δ). A broken premise raises `ConditionError`.

    Parameters
    ----------
    martingale, b
        A `Martingale` with |X_t| ≤ b and a conditional mean of 0 in every state that can be reached.
    steps, delta
        T ≥ 3, and δ in (0, 1/e).
    constants : three numbers
        Replace the (2, 3, 4).
    max_states : int
        Raise `LimitError` past this many distinct (state, sum, variance), summed over the steps.

    Examples
    --------
    >>> walk = Martingale(start=0, step=lambda state, t: Distribution.uniform([(-1, 0), (1, 0)]))
    >>> lemma_3(walk, b=1, steps=20, delta="0.05").verdict
    'holds'
    """
    b, delta = inputs.nonnegative(b, "b"), inputs.number(delta, "delta")
    of_sigma, of_b, of_probability = inputs.point(constants, "constants", 3)
    allowed = lemma_3_failure(steps, delta, of_probability)

    @cache
    def law(state: Hashable, t: int) -> tuple[Distribution, Number]:
        moves = require_distribution(martingale.step(state, t), "the result of step").map(_as_move)
        return moves, _difference(moves.map(lambda move: move[0]), b, f"X_{t} in state {state!r}").variance()

    def successors(history: Any, t: int) -> Iterator[tuple[Hashable, Fraction]]:
        state, position, variance = history
        moves, added = law(state, t)
        variance += added
        for (x, following), chance in moves.items():
            yield (following, position + x, variance), chance

    ends = evolve((martingale.start, Fraction(0), Fraction(0)), successors, steps, max_states).map(lambda end: end[1:])
    root = sqrt(log(1 / delta))
    return _tail(ends, lambda variance: maximum(of_sigma * sqrt(variance), of_b * b * root) * root, allowed, "Lemma 3")


def _as_move(outcome: object) -> tuple[Number, Hashable]:
    if not isinstance(outcome, tuple) or len(outcome) != 2:
        raise InputError(f"step must give (X_t, next state) pairs, not {outcome!r}")
    return inputs.number(outcome[0], "X_t"), outcome[1]


def _difference(x: Distribution, b: Number, name: str) -> Distribution:
    """Refuse a law that is not that of a martingale difference bounded by b."""
    if exceeds(abs(x.mean()), 0):
        raise ConditionError(f"{name} has mean {show(x.mean())}, so it is not a martingale difference")
    for value in x.outcomes:
        if exceeds(abs(value), b):
            raise ConditionError(f"{name} can be {show(value)}, which breaks |X_t| ≤ b = {show(b)}")
    return x


def check_bound(
    problem: Problem,
    learner: Learner,
    *,
    steps: int,
    bound: Callable[[Number], Scalar],
    failure: Scalar,
    max_states: int = MAX_STATES,
) -> TailInequality:
    """Check a bound of your own against the exact probability: P(Diff_T > bound(Reg_T)) ≤ failure.

    Parameters
    ----------
    problem, learner, steps, max_states
        As in `joint_law`.
    bound : callable
        From Reg_T to an exact number.
    failure : number
        The probability with which the bound may fail.

    Examples
    --------
    >>> coin = mean_estimation(Distribution.uniform([0, 1]), Box(0, 1))
    >>> check_bound(coin, fixed_predictions([0]), steps=3, bound=lambda regret: regret, failure="0.05")
    failure probability: 1/2 ≤ 1/20 fails, slack -9/20
    """
    allowed = inputs.nonnegative(failure, "failure")
    if not callable(bound):
        raise InputError(f"bound must be a function of the regret, not {bound!r}")
    law = joint_law(problem, learner, steps=steps, max_states=max_states)
    return _tail(law, lambda regret: inputs.computed(bound(regret), "the bound"), allowed, "failure probability")


def theorem_2(
    problem: Problem,
    learner: Learner,
    *,
    steps: int,
    delta: Scalar,
    constants: Iterable[Scalar] = LEMMA_4_CONSTANTS,
    max_states: int = MAX_STATES,
) -> TailInequality:
    """Check Theorem 2 against the exact probability, with κ = L²/ν and Λ = ln(1/δ).

    Under LIST, P(Diff_T > Reg_T + 4√(κΛ max{Reg_T, 0}) + max{16κ, 6B}Λ) ≤ 4 ln(T) δ, for T ≥ 3 and 0 < δ < 1/e.
    This is the repaired theorem: the printed one omits the conditions on T and δ, and takes the root of Reg_T itself.

    Parameters
    ----------
    problem, learner, steps, max_states
        As in `joint_law`. The problem's L, ν and B are used as declared.
    delta : number
        δ.
    constants : three numbers
        Replace the (4, 16, 6).

    Examples
    --------
    >>> coin = mean_estimation(Distribution.uniform([0, 1]), Box(0, 1))
    >>> theorem_2(coin, gradient_descent(coin), steps=4, delta="0.01").verdict
    'holds'
    """
    delta = inputs.number(delta, "delta")
    allowed = lemma_3_failure(steps, delta)
    factors, kappa, root = inputs.point(constants, "constants", 3), problem.kappa, sqrt(log(1 / delta))

    def bound(regret: Number) -> Number:
        return lemma_4_conclusion(regret, kappa, problem.loss_bound, root, factors)

    check = check_bound(problem, learner, steps=steps, bound=bound, failure=allowed, max_states=max_states)
    return replace(check, name="Theorem 2")
