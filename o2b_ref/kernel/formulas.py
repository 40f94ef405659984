"""Formulas in negation normal form: "and" and "or" over statements about the sign of a polynomial."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from .polynomials import Poly

Signs = frozenset[int]
ANY_SIGN = frozenset({-1, 0, 1})
SIGNS_OF: dict[str, Signs] = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
RELATION_OF = {signs: relation for relation, signs in SIGNS_OF.items()}


def sign(number: Fraction | int) -> int:
    top = number.numerator
    return (top > 0) - (top < 0)


def signs_of_product(left: Iterable[int], right: Signs) -> Signs:
    return _products(frozenset(left), right)


@cache
def _products(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


@cache
def signs_of_sum(left: Signs, right: Signs) -> Signs:
    return ANY_SIGN if -1 in signs_of_product(left, right) else frozenset(a or b for a in left for b in right)


class Literal(NamedTuple):
    """The sign of a monic polynomial is one of `signs`."""

    poly: Poly
    signs: Signs


class Junction(NamedTuple):
    """All the parts hold (`every`), or at least one does."""

    every: bool
    parts: frozenset[Formula]


Formula = Literal | Junction
YES, NO = Junction(True, frozenset()), Junction(False, frozenset())


def literal(poly: Poly, signs: Signs) -> Formula:
    if poly.constant is not None:
        return YES if sign(poly.constant) in signs else NO
    if not signs or signs == ANY_SIGN:
        return YES if signs else NO
    lead, monic = poly.monic()
    return Literal(monic, signs if lead.numerator > 0 else signs_of_product([-1], signs))


def junction(every: bool, parts: Iterable[Formula]) -> Formula:
    """Join the parts, flattened, with the literals of each polynomial merged into one."""
    merged: dict[Poly, Signs] = {}
    kept: set[Formula] = set()
    for outer in parts:
        for part in outer.parts if isinstance(outer, Junction) and outer.every == every else [outer]:
            if isinstance(part, Literal):
                before = merged.get(part.poly, part.signs)
                merged[part.poly] = before & part.signs if every else before | part.signs
            else:
                kept.add(part)
    kept.update(literal(poly, signs) for poly, signs in merged.items())
    if (decisive := NO if every else YES) in kept:
        return decisive
    return kept.pop() if len(kept) == 1 else Junction(every, frozenset(kept))


@lru_cache(maxsize=4096)
def opposite(formula: Formula) -> Formula:
    if isinstance(formula, Literal):
        return Literal(formula.poly, ANY_SIGN - formula.signs)
    return Junction(not formula.every, frozenset(map(opposite, formula.parts)))
