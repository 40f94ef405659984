"""Positive points that satisfy a nonlinear hypothesis, found along rays from the origin. They only steer the search."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from ..kernel.terms import RELATIONS, Term
from .arithmetic import FLOATS, MP
from .branch import Branch
from .evaluation import ApproximatePoint, NoEstimate, precise_point
from .sample_points import SamplePoints, plain_facts

_RAYS = 240
_PRECISE_POINTS = 30
_REACH = 16  # along a ray, from 2^−16 to 2^16
_SIMPLE = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (1, 4), (4, 1), (2, 3), (3, 2))
_Ray = Callable[[Any], ApproximatePoint]  # of the logarithm of the scale


class RaySamples(SamplePoints):
    """Sample points that turn to rays where no others are found, as on a sphere."""

    def __init__(self) -> None:
        super().__init__()
        self._on_rays: dict[object, list[ApproximatePoint]] = {}

    def points(self, branch: Branch, about: Term) -> list[ApproximatePoint]:
        if found := super().points(branch, about):
            return found
        variables, facts = _facts(branch, about)
        if (key := (variables, *facts)) not in self._on_rays:
            self._on_rays[key] = list(islice(_precise_points(variables, facts), _PRECISE_POINTS))
        return self._on_rays[key]


def ray_points(branch: Branch, term: Term) -> list[ApproximatePoint]:
    """Points in floats where the hypotheses on a term's variables hold, and the term has a value."""
    found = []
    for values, _ in _rays(*_facts(branch, term)):
        with suppress(NoEstimate):
            (point := _on_ray(values, 0)).value(term)
            found.append(point)
    return found


def diagonal_value(branch: Branch, term: Term) -> Any:
    """At 200 bits, the common value of a term's variables at which a hypothesis is tight, or it is 0, or else 1."""
    variables, facts = _facts(branch, term)

    def ray(scale: Any) -> ApproximatePoint:
        return precise_point(dict.fromkeys(variables, 2**scale))

    crossing = _crossing(ray, facts, MP.mpf(_REACH), 100)
    if crossing is not None:
        return 2 ** crossing[1]
    for value in (MP.mpf(n) / d for n, d in _SIMPLE):
        with suppress(NoEstimate):
            if abs(precise_point(dict.fromkeys(variables, value)).value(term)) < 1e-40:
                return value
    return MP.one


def _facts(branch: Branch, term: Term) -> tuple[frozenset[Term], list[Term]]:
    """The variables that equations link to a term's, and the relations among them, equations first."""
    facts = [fact for fact in plain_facts(branch) if fact.op in RELATIONS and fact.free]
    variables = term.free.union(*(fact.free for fact in facts if fact.op == "==" and fact.free & term.free))
    facts = [fact for fact in facts if fact.free <= variables]
    return variables, sorted(facts, key=lambda fact: (fact.op != "==", -len(fact.free)))


def _rays(variables: frozenset[Term], facts: list[Term]) -> Iterator[tuple[dict[Term, float], Term | None]]:
    """The values at each point, and the hypothesis that is tight there, if any. At most of them one is."""
    chance, has_equation = random.Random(0), any(fact.op == "==" for fact in facts)
    for _ in range(_RAYS if all(x.op == "real" for x in variables) else 0):
        spread = chance.choice((0.05, 0.3, 1, 1, 2, 4))
        direction = {x: 2 ** chance.gauss(0, spread) for x in sorted(variables, key=lambda x: x.name)}
        ray = partial(_on_ray, direction)
        with suppress(NoEstimate):
            crossing = _crossing(ray, facts, float(_REACH), 32) if has_equation or chance.random() < 0.7 else None
            fact, scale = crossing or (None, chance.gauss(0, spread))
            if all(ray(scale).holds(other) for other in facts if other is not fact):
                yield {x: value * 2**scale for x, value in direction.items()}, fact


def _precise_points(variables: frozenset[Term], facts: list[Term]) -> Iterator[ApproximatePoint]:
    """The points on an equation, moved onto it to 200 bits by the secant method."""
    for values, fact in _rays(variables, facts) if facts and facts[0].op == "==" else ():
        before, scale, last_gap = MP.zero, MP.one, None
        with suppress(NoEstimate):
            for _ in range(12 if fact is facts[0] else 0):
                point = precise_point({x: scale * value for x, value in values.items()})
                if not (gap := point.gap(facts[0])) or gap == last_gap:
                    yield from [point] if all(map(point.holds, facts)) else []
                    break
                step = 1e-8 if last_gap is None else gap * (before - scale) / (gap - last_gap)
                before, scale, last_gap = scale, scale + step, gap


def _on_ray(direction: Mapping[Term, float], scale: float) -> ApproximatePoint:
    return ApproximatePoint(FLOATS, lambda cell: direction[cell[0]] * 2**scale)


def _crossing(ray: _Ray, facts: list[Term], reach: Any, halvings: int) -> tuple[Term, Any] | None:
    """The first relation whose sides cross on the ray, and where. An inequality holds at that place."""
    for fact in facts:
        low, high = -reach, reach
        if ray(low).gap(fact) * (last := ray(high).gap(fact)) < 0:
            for _ in range(halvings):
                middle = (low + high) / 2
                low, high = (low, middle) if ray(middle).gap(fact) * last > 0 else (middle, high)
            return fact, high if (last > 0) == (fact.op[0] == ">") else low
    return None
