"""Sample points of a branch. They steer the search away from false subgoals, and never decide a verdict."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ..kernel.terms import RELATIONS, VECTOR, Term
from .arithmetic import LONG_FLOATS, MP, MP_NOISE, estimator
from .branch import Branch

Values = dict[Term, Any]

_POINTS, _TRIES, _LONGEST_SUM = 20, 80, 60
_CONSTANTS: Values = {}


class NoValue(Exception):
    """The term is undefined at the point, too large, or of a kind that probes do not evaluate."""


class Undefined(NoValue):
    pass


def value(term: Term, point: Values) -> Any:
    """At 200 bits. The point also remembers the subterms."""
    if not term.free and point is not _CONSTANTS:
        if len(_CONSTANTS) > 10_000:
            _CONSTANTS.clear()
        return value(term, _CONSTANTS)
    if term not in point:
        try:
            point[term] = result = _value(term, point)
        except (ZeroDivisionError, ValueError):
            raise Undefined from None
        except OverflowError:
            raise NoValue from None
        if not isinstance(result, MP.mpf) or not MP.isfinite(result):
            del point[term]
            raise Undefined
    return point[term]


def _value(term: Term, point: Values) -> Any:
    if term.op == "num":
        return number(term.value)
    if term.op == "sum" and term.sort != VECTOR:
        first, last = (int(MP.nint(value(end, point))) for end in term.args[2:])
        if last - first > _LONGEST_SUM:
            raise NoValue
        free = {x: point[x] for x in term.free if x in point}
        return MP.fsum(value(term.args[0], free | {term.args[1]: MP.mpf(k)}) for k in range(first, last + 1))
    if term.name or VECTOR in (term.sort, *(arg.sort for arg in term.args)):
        raise NoValue
    return estimator(term.op, LONG_FLOATS)(*(value(arg, point) for arg in term.args))


def number(x: Fraction) -> Any:
    return MP.mpf(x.numerator) / x.denominator


def _gap(relation: Term, point: Values) -> Any:
    left, right = (value(side, point) for side in relation.args)
    return left - right if abs(left - right) > MP_NOISE * abs(left) else MP.zero


def holds(fact: Term, point: Values) -> bool:
    if fact.op in RELATIONS:
        gap = _gap(fact, point)
        return gap != 0 if fact.op == "!=" else "<=>"[int(MP.sign(gap)) + 1] in fact.op
    match fact.op:
        case "and" | "or":
            return (all if fact.op == "and" else any)(holds(part, point) for part in fact.args)
        case "not":
            return not holds(fact.args[0], point)
        case "if":
            return not holds(fact.args[0], point) or holds(fact.args[1], point)
    raise NoValue


@lru_cache(maxsize=4096)
def is_plain(term: Term) -> bool:
    """Without vectors, sequences, sums and quantifiers."""
    return not any(part.sort == VECTOR or part.is_element or part.is_binder for part in term.walk())


def _conjuncts(fact: Term) -> Iterator[Term]:
    if fact.op == "and":
        for part in fact.args:
            yield from _conjuncts(part)
    else:
        yield fact


class Probes:
    def __init__(self) -> None:
        self._points: dict[tuple[tuple[Term, ...], frozenset[Term]], list[Values]] = {}

    def points(self, branch: Branch, about: Term) -> list[Values]:
        """Points where the branch's plain hypotheses hold, as far as they bear on the variables of a term."""
        facts = list(dict.fromkeys(part for fact, _ in branch.stated for part in _conjuncts(fact) if is_plain(part)))
        variables = about.free
        for _ in range(4):
            variables = variables.union(*(fact.free for fact in facts if fact.free & variables))
        key = (tuple(fact for fact in facts if fact.free and fact.free <= variables), variables)
        if key not in self._points:
            self._points[key] = _sample(*key)
        return self._points[key]

    def each_sign(self, branch: Branch, term: Term) -> Iterator[int]:
        for point in self.points(branch, term):
            try:
                sign = int(MP.sign(value(term, point)))
            except NoValue:
                continue
            if sign or all(not point[x] or 0.05 < abs(point[x]) < 20 for x in term.free):  # else 0 may be cancellation
                yield sign

    def is_defined(self, branch: Branch, term: Term) -> bool:
        """At some point, and undefined at none."""
        found = False
        for point in self.points(branch, term):
            try:
                found = value(term, point) is not None
            except Undefined:
                return False
            except NoValue:
                continue
        return found

    def signs(self, branch: Branch, term: Term) -> set[int]:
        return set(self.each_sign(branch, term))


def _limits(x: Term, facts: list[Term], point: Values) -> tuple[Any, Any]:
    """The bounds on x from those facts that look linear in it, once their other variables have values."""
    low, high, known = -MP.inf, MP.inf, {y: point[y] for fact in facts for y in fact.free - {x}}
    for fact in facts:
        if fact.op in RELATIONS and fact.op != "!=":
            try:
                a, b, c = (_gap(fact, known | {x: MP.mpf(at)}) for at in (0, 1, 2))
            except NoValue:
                continue
            if a != b and abs(a + c - 2 * b) <= 2**20 * MP_NOISE * (abs(a) + abs(c)):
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


def _sample(facts: tuple[Term, ...], variables: frozenset[Term]) -> list[Values]:
    chance, found = random.Random(0), list[Values]()
    order = sorted(variables, key=lambda x: x.name)
    for attempt in range(_TRIES if variables else 1):
        point: Values = {}
        for x in order:
            ready = [fact for fact in facts if x in fact.free and fact.free <= {x, *point}]
            # The first two points lie at the lower bounds, and as far from them as can be.
            point[x] = _draw(x, *_limits(x, ready, point), chance, (0, MP.mpf(10) ** 9, None)[min(attempt, 2)])
        try:
            if all(holds(fact, point) for fact in facts):
                found.append(point)
            else:
                chance.shuffle(order)
        except NoValue:
            chance.shuffle(order)
        if len(found) >= _POINTS:
            break
    return found


def simple(x: Any, digits: int = 2) -> Fraction:
    """A nearby rational with few digits."""
    return Fraction(f"{float(x):.{digits}g}") if math.isfinite(float(x)) else Fraction(0)
