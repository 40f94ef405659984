"""Assumption LIST (Lipschitz and strongly convex), tested at given points."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from typing import Any

from ...errors import InputError
from ..exact import inputs
from ..exact.inequality import Check, Inequality, Verdict
from ..exact.inputs import Point, PointLike, Scalar
from ..exact.reals import Number, approximate, exceeds, show
from ..exact.vectors import combination, dot, show_point, squared_norm, subtract
from .problem import Problem, feasible_point, has_subgradient

_WORST_FIRST: tuple[Verdict, ...] = ("fails", "undecided", "holds")


@dataclass(frozen=True, eq=False, repr=False)
class AssumptionCheck(Check):
    """The worst case found for each part of LIST. ``holds`` speaks of the points tried, not of all of S."""

    parts: Mapping[str, Inequality]

    @property
    def verdict(self) -> Verdict:
        return min((part.verdict for part in self.parts.values()), key=_WORST_FIRST.index)

    def __repr__(self) -> str:
        return "\n".join(map(str, self.parts.values()))


def assumption_list(
    problem: Problem, points: Iterable[PointLike], *, thetas: Iterable[Scalar] = ("1/4", "1/2", "3/4")
) -> AssumptionCheck:
    """Test assumption LIST: the declared B, L and ν, and the subgradient if there is one, at the given points only.

    Parameters
    ----------
    problem : Problem
    points : iterable of points
        At least two different points of S. Every pair is tried with every outcome.
    thetas : iterable of numbers in (0, 1)
        Strong convexity is tested at θw + (1 − θ)w' for each.

    Examples
    --------
    >>> coin = mean_estimation(Distribution.uniform([0, 1]), Box(0, 1))
    >>> assumption_list(coin, [0, "1/2", 1]).verdict
    'holds'
    """
    ws = [feasible_point(problem, w, f"points[{i}]") for i, w in enumerate(inputs.sequence(points, "points"))]
    mixes = [inputs.proper_fraction(theta, "theta") for theta in inputs.sequence(thetas, "thetas")]
    pairs = [(w, v) for w, v in combinations(ws, 2) if exceeds(squared_norm(subtract(w, v)), 0)]
    if not pairs:
        raise InputError("LIST compares points with each other, so it needs at least two different ones")

    cases: dict[str, list[Inequality]] = defaultdict(list)

    def record(found: Iterable[Inequality], where: str) -> None:
        for case in found:
            cases[case.name].append(replace(case, name=f"{case.name} at {where}"))

    for z in problem.draws.outcomes:
        for w in ws:
            record(_at_point(problem, z, w), f"z = {z}, w = {show_point(w)}")
        for w, v in pairs:
            where = f"z = {z}, w = {show_point(w)}, w' = {show_point(v)}"
            record(_at_pair(problem, z, w, v), where)
            for theta in mixes:
                record([_strong_convexity(problem, z, w, v, theta)], f"{where}, θ = {show(theta)}")
    return AssumptionCheck({part: min(found, key=_severity) for part, found in cases.items()})


def _severity(case: Inequality) -> tuple[int, Fraction]:
    return _WORST_FIRST.index(case.verdict), approximate(case.slack)


def _at_point(problem: Problem, z: Any, w: Point) -> Iterator[Inequality]:
    yield Inequality(Fraction(0), problem.loss(w, z), name="nonnegative")
    yield Inequality(problem.loss(w, z), problem.loss_bound, name="bounded")
    if has_subgradient(problem):
        size = inputs.computed(problem.norm.dual(problem.subgradient(w, z)), "the dual norm")
        yield Inequality(size**2, problem.lipschitz**2, name="squared subgradient norm")


def _at_pair(problem: Problem, z: Any, w: Point, v: Point) -> Iterator[Inequality]:
    change = abs(problem.loss(w, z) - problem.loss(v, z))
    yield Inequality(change, problem.lipschitz * _distance(problem, w, v), name="lipschitz")
    if has_subgradient(problem):
        for base, other in ((w, v), (v, w)):
            tangent = problem.loss(base, z) + dot(problem.subgradient(base, z), subtract(other, base))
            yield Inequality(tangent, problem.loss(other, z), name="subgradient")


def _strong_convexity(problem: Problem, z: Any, w: Point, v: Point, theta: Number) -> Inequality:
    chord = theta * problem.loss(w, z) + (1 - theta) * problem.loss(v, z)
    sag = problem.convexity / 2 * theta * (1 - theta) * _distance(problem, w, v) ** 2
    return Inequality(problem.loss(combination((theta, 1 - theta), (w, v)), z), chord - sag, name="strongly convex")


def _distance(problem: Problem, w: Point, v: Point) -> Number:
    return inputs.computed(problem.norm.primal(subtract(w, v)), "the norm")
