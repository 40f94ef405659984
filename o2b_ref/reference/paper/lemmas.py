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
    """The variance of the regret increment at w is at most 4L²/ν times its mean F(w) − F(w*)."""
    w = feasible_point(problem, w, "w")
    increment = problem.draws.map(lambda z: problem.loss(w, z) - problem.loss(problem.minimiser, z))
    factor = inputs.nonnegative(constant, "constant") * problem.kappa
    return Inequality(increment.variance(), factor * problem.excess(w), name="Lemma 1")


def lemma_4(
    *, s: Scalar, r: Scalar, d: Scalar, b: Scalar, delta: Scalar, constants: Iterable[Scalar] = LEMMA_4_CONSTANTS
) -> Inequality:
    """s ≤ r + 4√(dr)Δ + max{16d, 6b}Δ², given s, r, d, b, Δ ≥ 0 and s − r ≤ max{4√(ds), 6bΔ}Δ.

    ``constants`` replaces the (4, 16, 6) of the conclusion. A broken premise raises ``ConditionError``.
    """
    s, r, d, b, delta = map(inputs.nonnegative, (s, r, d, b, delta), ("s", "r", "d", "b", "delta"))
    allowed = maximum(4 * sqrt(d * s), 6 * b * delta) * delta
    if exceeds(s - r, allowed):
        raise ConditionError(f"the premise of Lemma 4 fails: s − r = {show(s - r)} is above {show(allowed)}")
    return Inequality(s, lemma_4_conclusion(r, d, b, delta, inputs.point(constants, "constants", 3)), name="Lemma 4")


def jensen(problem: Problem, iterates: Iterable[PointLike]) -> Inequality:
    """F(w̄) − F(w*) ≤ Diff_T/T, for the uniform average w̄ of the iterates."""
    ws = [feasible_point(problem, w, f"iterates[{i}]") for i, w in enumerate(inputs.sequence(iterates, "iterates"))]
    return Inequality(problem.excess(average(ws)), total(map(problem.excess, ws)) / len(ws), name="Jensen")
