"""The exact distribution of an online run over all sequences of draws, as a Markov chain."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from ...errors import InputError, LimitError
from ..exact import inputs
from ..exact.distribution import Distribution, accumulate
from ..exact.reals import Number
from .conversion import least_mean_loss
from .learners import Learner, prediction
from .problem import Problem

MAX_STATES = 50_000  # counted over all steps together


def evolve(
    start: Hashable, successors: Callable[[Any, int], Iterable[tuple[Hashable, Fraction]]], steps: int, max_states: int
) -> Distribution:
    """The distribution of a Markov chain after ``steps`` steps."""
    room = inputs.integer(max_states, "max_states")
    masses: dict[Any, Fraction] = {}
    accumulate(masses, start, Fraction(1))
    for t in range(1, steps + 1):
        earlier, masses = masses, {}
        for state, mass in earlier.items():
            for successor, chance in successors(state, t):
                accumulate(masses, successor, mass * chance)
            if len(masses) > room:
                raise LimitError(
                    f"the histories pass the limit of max_states = {max_states} distinct states at step {t} of "
                    f"{steps}; take fewer steps, fewer outcomes or fewer distinct predictions, or raise max_states"
                )
        room -= len(masses)
    return Distribution(masses)


class Totals(NamedTuple):
    """The two statistics of Theorem 2 at the end of a history."""

    diff: Number
    regret: Number


Counts: TypeAlias = tuple[tuple[int, int], ...]  # (outcome number, times drawn), in order, for those drawn


def _count(counts: Counts, outcome: int) -> Counts:
    times = dict(counts)
    times[outcome] = times.get(outcome, 0) + 1
    return tuple(sorted(times.items()))


def joint_law(problem: Problem, learner: Learner, *, steps: int, max_states: int = MAX_STATES) -> Distribution:
    """The exact distribution of the named pair ``(diff, regret)``, that is (Diff_T, Reg_T), over independent draws.

    Parameters
    ----------
    problem : Problem
    learner : Learner
    steps : int
        T.
    max_states : int
        Raise `LimitError` past this many distinct histories, summed over the steps. A history matters only through
        the learner's state, how often each outcome occurred, its loss and its Diff.

    Examples
    --------
    >>> coin = mean_estimation(Distribution.uniform([0, 1]), Box(0, 1))
    >>> joint_law(coin, gradient_descent(coin), steps=3).map(lambda end: end.diff).mean()
    Fraction(5, 16)
    """
    steps = inputs.integer(steps, "steps")
    draws = problem.draws.items()

    @cache
    def play(state: Hashable, t: int) -> tuple[Number, list[tuple[Hashable, Number]]]:
        w = prediction(problem, learner, state, t)
        return problem.excess(w), [(learner.update(state, t, z), problem.loss(w, z)) for z, _ in draws]

    def successors(history: Any, t: int) -> Iterator[tuple[Hashable, Fraction]]:
        state, counts, loss, diff = history
        excess, branches = play(state, t)
        diff += excess
        for i, (following, suffered) in enumerate(branches):
            yield (following, _count(counts, i), loss + suffered, diff), draws[i][1]

    @cache
    def hindsight(counts: Counts) -> Number:
        sample = Distribution((draws[i][0], Fraction(n, steps)) for i, n in counts)
        return steps * least_mean_loss(problem, sample)

    def totals(history: Any) -> Totals:
        _, counts, loss, diff = history
        return Totals(diff, loss - hindsight(counts))

    start = (learner.start, (), Fraction(0), Fraction(0))
    return evolve(start, successors, steps, max_states).map(totals)


@dataclass(frozen=True, kw_only=True)
class Martingale:
    """A martingale difference sequence. ``step(state, t)`` is the ``Distribution`` of the pair (X_t, next state).

    The state may hold more than the earlier X's, so any finite filtration can be described.
    """

    start: Hashable
    step: Callable[[Any, int], Distribution]

    def __post_init__(self) -> None:
        if not callable(self.step):
            raise InputError("step must be a function")


def regret_martingale(problem: Problem, learner: Learner) -> Martingale:
    """The martingale differences of the paper's equation (1): ξ_t = F(w_t) − F(w*) − (f(w_t; Z_t) − f(w*; Z_t)).

    Parameters
    ----------
    problem : Problem
    learner : Learner
        It plays the w_t, and its state is the martingale's.

    Examples
    --------
    >>> coin = mean_estimation(Distribution.uniform([0, 1]), Box(0, 1))
    >>> xi = regret_martingale(coin, gradient_descent(coin))
    >>> xi.step(xi.start, 1).map(lambda move: move[0]).mean()
    Fraction(0, 1)
    """

    def step(state: Hashable, t: int) -> Distribution:
        w = prediction(problem, learner, state, t)
        excess = problem.excess(w)
        return problem.draws.map(
            lambda z: (excess - (problem.loss(w, z) - problem.loss(problem.minimiser, z)), learner.update(state, t, z))
        )

    return Martingale(start=learner.start, step=step)
