"""Lemma 1, Lemma 4 and Jensen's inequality, as exact checks."""

from collections.abc import Iterable

from ..bounds import LEMMA_4_CONSTANTS, lemma_4_conclusion
from ..errors import ConditionError
from ..exact import inputs
from ..exact.inequality import Inequality
from ..exact.inputs import PointLike, Scalar
from ..exact.reals import exceeds, maximum, show, sqrt, total
from ..exact.vectors import average
from .problem import Problem, feasible_point


def lemma_1(problem: Problem, w: PointLike, *, constant: Scalar = 4) -> Inequality:
    """Check Lemma 1 at one point: under LIST, f(w; Z) − f(w*; Z) has a variance of at most (4L²/ν)(F(w) − F(w*)).

    Parameters
    ----------
    problem : Problem
        Its L and ν are used as declared.
    w : point of S
    constant : number
        Replaces the 4.

    Examples
    --------
    >>> coin = mean_estimation(Distribution.uniform([0, 1]), Box(0, 1))
    >>> lemma_1(coin, 0)
    Lemma 1: 1/16 ≤ 1/2 holds, slack 7/16
    """
    w = feasible_point(problem, w, "w")
    increment = problem.draws.map(lambda z: problem.loss(w, z) - problem.loss(problem.minimiser, z))
    factor = inputs.nonnegative(constant, "constant") * problem.kappa
    return Inequality(increment.variance(), factor * problem.excess(w), name="Lemma 1")


def lemma_4(
    *, s: Scalar, r: Scalar, d: Scalar, b: Scalar, delta: Scalar, constants: Iterable[Scalar] = LEMMA_4_CONSTANTS
) -> Inequality:
    """Check Lemma 4 on given numbers: if s − r ≤ max{4√(ds), 6bΔ}Δ, then s ≤ r + 4√(dr)Δ + max{16d, 6b}Δ².

    Parameters
    ----------
    s, r, d, b, delta : number
        Each at least 0; ``delta`` is Δ. A broken premise raises `ConditionError`.
    constants : three numbers
        Replace the (4, 16, 6) of the conclusion.

    Examples
    --------
    >>> lemma_4(s=5, r=1, d=1, b=1, delta=1)
    Lemma 4: 5 ≤ 21 holds, slack 16
    """
    s, r, d, b, delta = map(inputs.nonnegative, (s, r, d, b, delta), ("s", "r", "d", "b", "delta"))
    allowed = maximum(4 * sqrt(d * s), 6 * b * delta) * delta
    if exceeds(s - r, allowed):
        raise ConditionError(f"the premise of Lemma 4 fails: s − r = {show(s - r)} is above {show(allowed)}")
    return Inequality(s, lemma_4_conclusion(r, d, b, delta, inputs.point(constants, "constants", 3)), name="Lemma 4")


def jensen(problem: Problem, iterates: Iterable[PointLike]) -> Inequality:
    """Check Jensen's inequality F(w̄) − F(w*) ≤ Diff_T/T, which holds if F is convex.

    Parameters
    ----------
    problem : Problem
    iterates : iterable of points
        w_1, …, w_T, in S. Their uniform average is w̄.

    Examples
    --------
    >>> coin = mean_estimation(Distribution.uniform([0, 1]), Box(0, 1))
    >>> jensen(coin, [0, 1])
    Jensen: 0 ≤ 1/8 holds, slack 1/8
    """
    ws = [feasible_point(problem, w, f"iterates[{i}]") for i, w in enumerate(inputs.sequence(iterates, "iterates"))]
    return Inequality(problem.excess(average(ws)), total(map(problem.excess, ws)) / len(ws), name="Jensen")
