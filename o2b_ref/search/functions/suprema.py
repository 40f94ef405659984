"""Suprema and dual norms as least upper bounds: they are finite, and small, where all their values are."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.functions import bounds_above
from ...kernel.terms import ONE, Term, instance
from ..branch import INEQUALITIES, Branch, subterms
from ..polynomial.elimination import split
from ..proving import Proving
from ..tactics.both_sides import sides
from .hypotheses import Hypotheses, is_plain
from .laws import Law, gap_of, parts_of
from .matching import opened, sites
from .spans import distinct

_MAX_GUESSES = 6


def least_bounds(branch: Branch, term: Term) -> list[Term]:
    """The `sup` and `dual` atoms of a term."""
    poly = branch.algebra.poly
    parts = (part for part in subterms(term) if part.op in ("sup", "inf", "dual"))
    return [
        atom for part in distinct(branch, parts) for atom in branch.atoms_of(poly(part)) if atom.op in ("sup", "dual")
    ]


def _has_bound(prover: Proving, branch: Branch, least: Term, bound: Term, level: int) -> bool:
    """Make it known that a least upper bound is one, and is at most this."""
    if not prover.prove(branch, bounds_above(least, bound), level):
        return False
    branch.axiom("least_bound", least, bound)
    branch.stated += [(bounds_above(least, least), False), (least <= bound, False)]
    return True


def _stated_bounds(prover: Proving, branch: Branch, least: Term, relation: Term) -> list[Term]:
    """The upper bound that a relation puts on a least upper bound, if any."""
    gap = branch.algebra.poly(gap_of(relation))
    rest, *powers = split(gap, max(branch.algebra.poly(least).unknowns)) if gap.terms else [gap]
    for sign in (1, -1)[: 1 + (relation.op == "==")] if len(powers) == 1 else ():
        if prover.refuter.easy(branch, (weight := branch.term_of(powers[0].scaled(-sign))) > 0):
            bound = branch.term_of(rest.scaled(sign))
            return [bound if weight == ONE else bound / weight]
    return []


def add_upper_bound(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """For a goal that says that a least upper bound is at most something, show that of each of its values."""
    return any(
        branch.first_time(("bound", least, bound)) and _has_bound(prover, branch, least, bound, level)
        for least in least_bounds(branch, goal)
        for bound in _stated_bounds(prover, branch, least, goal)
    )


def add_finiteness(prover: Proving, branch: Branch, relation: Term, level: int) -> None:
    """Try to bound each supremum in a relation that is not yet known to be finite: first, as the relation does."""

    def open_ones() -> list[Term]:
        return [x for x in least_bounds(branch, relation) if x.op == "sup" and not branch.knows(bounds_above(x, x))]

    for guess in (partial(_stated_bounds, prover), _likely_bounds, partial(_stated_bounds, prover)):
        for least in open_ones():
            for bound in distinct(branch, guess(branch, least, relation))[:_MAX_GUESSES]:
                is_new = least not in subterms(bound) and branch.first_time(("finite", least, bound))
                if is_new and _has_bound(prover, branch, least, bound, level):
                    break


def _likely_bounds(branch: Branch, least: Term, relation: Term) -> Iterator[Term]:
    """What a hypothesis bounds its term by, a bound on sums of bounded functions, and its values at some points."""
    poly, hypotheses = branch.algebra.poly, Hypotheses(branch)
    x = Term(least.args[1].op, name="?0")
    value = poly(instance(least, x))
    for variables, body in (opened(Law(fact)) for fact in hypotheses["all"]):
        for fact in (fact for _, fact in parts_of(body) if fact.op in INEQUALITIES and variables == [x]):
            low, high = sides(fact)[:2]
            for gap in [poly(high - low), *(poly(high - sign * low.args[0]) for sign in _both_signs(low))]:
                moving = [m for m in gap.terms if any(x in branch.algebra.atoms[k].free for k in m)]
                c = -value.terms.get(moving[0], 0) / gap.terms[moving[0]] if moving else 0
                if c > 0 and x not in (bound := branch.term_of(value + gap.scaled(c))).free:
                    yield bound
    bounds = (part.args for fact in hypotheses["all"] for part in fact.walk() if part.op == "<=")
    free = {name for fact in hypotheses["all"] for name in fact.free}
    if sizes := [high for low, high in bounds if low.op == "abs" and is_plain(high) and high.free <= free]:
        yield Term("+", *sizes) * 2
    points = [point for fact in (relation, *hypotheses["relation"], *hypotheses["all"]) for _, point in sites(fact)]
    points += (fact.args[2] for fact in hypotheses["subgradient"])
    yield from (instance(least, point) for point in points if point.sort == x.sort)


def _both_signs(term: Term) -> list[Term]:
    return [ONE, -ONE] if term.op == "abs" else []
