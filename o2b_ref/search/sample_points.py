"""Sample points of a branch. They steer the search away from false subgoals, and never decide a verdict."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ..kernel.terms import RELATIONS, VECTOR, Term
from .arithmetic import LONG_FLOATS, MP
from .branch import Branch
from .evaluation import ApproximatePoint, NoEstimate, OutsideDomain, is_pointwise, precise_point
from .models import Models
from .shapes import conjuncts

_POINTS, _TRIES = 20, 80


@lru_cache(maxsize=4096)
def is_scalar_formula(term: Term) -> bool:
    """Is it a formula in real and integer variables alone, without sums and quantifiers?"""
    return not (_needs_a_model(term) or any(part.is_binder for part in term.walk()))


def _needs_a_model(term: Term) -> bool:
    beyond = (part.is_element or part.sort == VECTOR or part.op == "dimension" for part in term.walk())
    return any(beyond) or not is_pointwise(term)


def plain_facts(branch: Branch) -> list[Term]:
    """The branch's hypotheses about numbers alone."""
    parts = (part for fact, _ in branch.stated for part in conjuncts(fact))
    return list(dict.fromkeys(filter(is_scalar_formula, parts)))


def _is_between(x: Term) -> bool:
    """Is it the variable of a derivative, which lies between two ends?"""
    return "''" in x.name


class SamplePoints:
    """Draws points at 200 bits, and keeps them for each set of hypotheses."""

    def __init__(self) -> None:
        self.models = Models()
        self._points: dict[tuple[tuple[Term, ...], frozenset[Term]], list[ApproximatePoint]] = {}

    def points(self, branch: Branch, about: Term) -> list[ApproximatePoint]:
        """Points where the branch's plain hypotheses hold, as far as they bear on the variables of a term."""
        facts, variables = plain_facts(branch), about.free
        for _ in range(4 + sum(map(_is_between, frozenset().union(*(fact.free for fact in facts))))):
            variables = variables.union(*(fact.free for fact in facts if fact.free & variables))
        key = (tuple(fact for fact in facts if fact.free and fact.free <= variables), variables)
        if key not in self._points:
            self._points[key] = self._extended(*key) or _sample(*key)
        return self._points[key]

    def _extended(self, facts: tuple[Term, ...], variables: frozenset[Term]) -> list[ApproximatePoint]:
        """Give the point between two ends a value at each point that was drawn without it."""
        for x in (x for x in (facts[-1].free if facts else ()) if _is_between(x)):
            earlier = self._points.get((tuple(fact for fact in facts if x not in fact.free), variables - {x}), [])
            chance, bearing, found = random.Random(len(facts)), [fact for fact in facts if x in fact.free], []
            for point in earlier:
                values = {other: point.value(other) for other in variables - {x}}
                values[x] = _draw(x, *_limits(x, bearing, values), chance, None)
                with suppress(NoEstimate):
                    found += [new] if all(map((new := precise_point(values)).holds, bearing)) else []
            if 2 * len(found) > len(earlier):
                return found
        return []

    def each_sign(self, branch: Branch, term: Term) -> Iterator[int]:
        """The term's sign at each point. A 0 counts only at moderate values, as elsewhere it may be cancellation."""
        if _needs_a_model(term) or not all(is_pointwise(fact) for fact, _ in branch.stated if fact.free & term.free):
            yield from self.models.each_sign(branch, term)
            return
        for point in self.points(branch, term):
            with suppress(NoEstimate):
                sign = int(MP.sign(point.value(term)))
                if sign or all(not x or 0.05 < abs(x) < 20 for x in map(point.value, term.free)):
                    yield sign

    def is_defined(self, branch: Branch, term: Term) -> bool:
        """Does the term have a value at some sample point, and lie outside its domain at none?"""
        found = False
        for point in self.points(branch, term):
            try:
                found = point.value(term) is not None
            except OutsideDomain:
                return False
            except NoEstimate:
                continue
        return found

    def signs(self, branch: Branch, term: Term) -> set[int]:
        return set(self.each_sign(branch, term))


def _limits(x: Term, facts: list[Term], known: dict[Term, Any]) -> tuple[Any, Any]:
    """The bounds on x from those facts that look linear in it, once their other variables have values."""
    low, high = -MP.inf, MP.inf
    points = [precise_point(known | {x: MP.mpf(at)}) for at in (0, 1, 2)]
    for fact in facts:
        if fact.op in RELATIONS and fact.op != "!=":
            try:
                a, b, c = (point.gap(fact) for point in points)
            except NoEstimate:
                continue
            if a != b and abs(a + c - 2 * b) <= 2**20 * LONG_FLOATS.noise * (abs(a) + abs(c)):
                root, above = a / (a - b), (b > a) == (fact.op[0] == ">")
                low = max(low, root) if above or fact.op == "==" else low
                high = min(high, root) if not above or fact.op == "==" else high
    return low, high


def _draw(x: Term, low: Any, high: Any, chance: random.Random, distance: Any) -> Any:
    distance = MP.mpf(10.0 ** chance.gauss(0, chance.choice((0.5, 0.5, 1, 1, 2, 5)))) if distance is None else distance
    if MP.isfinite(low) and MP.isfinite(high):
        drawn = low + (high - low) * distance / (1 + distance)
    elif MP.isfinite(low) or MP.isfinite(high):
        drawn = low + distance if MP.isfinite(low) else high - distance
    else:
        drawn = distance * chance.choice((-1, 1))
    return MP.floor(drawn + 0.4) if x.op == "int" else drawn


def _sample(facts: tuple[Term, ...], variables: frozenset[Term]) -> list[ApproximatePoint]:
    chance, found = random.Random(0), list[ApproximatePoint]()
    order = sorted(variables, key=lambda x: x.name)
    for attempt in range(_TRIES if variables else 1):
        values: dict[Term, Any] = {}
        for x in order:
            ready = [fact for fact in facts if x in fact.free and fact.free <= {x, *values}]
            # The first two points lie at the lower bounds, and as far from them as can be.
            values[x] = _draw(x, *_limits(x, ready, values), chance, (0, MP.mpf(10) ** 9, None)[min(attempt, 2)])
        point = precise_point(values)
        try:
            if all(map(point.holds, facts)):
                found.append(point)
            else:
                chance.shuffle(order)
        except NoEstimate:
            chance.shuffle(order)
        if len(found) >= _POINTS:
            break
    return found


def simple(x: Any, digits: int = 2) -> Fraction:
    """A nearby rational with few digits."""
    return Fraction(f"{float(x):.{digits}g}") if math.isfinite(float(x)) else Fraction(0)
