"""`max_over` and `min_over`. Each is one of its terms, and bounds all of them, and so any mean of them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.terms import NUMBER, ONE, ZERO, Term, equal, instance
from ..branch import INEQUALITIES, Branch, subterms
from ..proving import Proving
from ..shapes import factors, multiplied, normalised, same_range, sums_in
from ..sums.increments import Total, by_increments
from ..sums.strategy import stated_sums
from ..theories.sums import SumInstantiator, known_relations
from .goals import by_estimating, is_numeric, restated, slopes
from .witnesses import add_bound, attained, instantiate_at_named_indices

EXTREMA = {"max_over": 1, "min_over": -1}


def extrema_in(term: Term) -> list[Term]:
    return list(dict.fromkeys(part for part in subterms(term) if part.op in EXTREMA))


def add_bounds(prover: Proving, branch: Branch, goal: Term) -> bool:
    """Let the extrema of the goal and of the hypotheses bound their terms. Say if there are any."""
    found = [extremum for fact in (goal, *known_relations(branch)) for extremum in extrema_in(fact)]
    for extremum in found:
        add_bound(branch, extremum)
    if found:
        SumInstantiator(branch, 0, prover.refuter.easy).instances_for(goal)
        instantiate_at_named_indices(prover, branch, goal)
    return bool(found)


def by_attaining(prover: Proving, branch: Branch, goal: Term, level: int) -> bool | None:
    """Name the index of a maximum that the goal wants small, or that a hypothesis makes large, if any."""
    for fact in (goal, *known_relations(branch)):
        for extremum in extrema_in(fact):
            if ("attained", branch.algebra.poly(extremum)) in branch.done:
                continue
            if EXTREMA[extremum.op] * (-1 if fact is goal else 1) in (signs := slopes(prover, branch, fact, extremum)):
                method = partial(_at_the_witness, prover, goal, extremum, len(signs) == 1, fact is goal, level)
                return attained(prover, branch, extremum, goal, method)
    return None


def _at_the_witness(
    prover: Proving, goal: Term, extremum: Term, monotone: bool, in_goal: bool, level: int, branch: Branch, k: Term
) -> bool:
    """Where a statement is monotone in the extremum, nothing is lost if its term takes its place."""
    branch.done.add(("attained", branch.algebra.poly(extremum)))
    values = {extremum: instance(extremum, k)} if monotone else {}
    for relation in known_relations(branch):
        if (plain := restated(branch, relation, values, forwards=True)) != relation:
            branch.stated.append((plain, False))
    return prover.prove(branch, restated(branch, goal, values) if in_goal else goal, level)


def by_averaging(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """Put a mean of its terms in the place of a maximum that the goal wants large."""
    for extremum in extrema_in(goal) if goal.op in INEQUALITIES and is_numeric(goal) else ():
        k, limits = prover.new_index(), extremum.args[2:]
        if branch.first_time(("averaged", extremum, goal, level)):
            for weight in dict.fromkeys(_weights(branch, goal, extremum, k)):
                mass = (
                    normalised(branch, limits[1] - limits[0] + 1) if weight == ONE else Term("sum", weight, k, *limits)
                )
                total = Term("sum", multiplied([weight, instance(extremum, k)]), k, *limits)
                mean = total if branch.knows(equal(mass, 1)) else total / mass
                if prover.models.suggest(branch, Term("forall", weight >= 0, k, *limits)) and by_estimating(
                    prover,
                    branch,
                    goal,
                    extremum,
                    mean,
                    partial(_bounds_mean, prover, extremum, total, mass, level),
                    level,
                ):
                    return True
    return False


def _weights(branch: Branch, goal: Term, extremum: Term, k: Term) -> Iterator[Term]:
    """What multiplies the extremum's term in a sum over its range, the terms of such sums in hypotheses, and 1."""
    own = [factor for factor in factors(instance(extremum, k)) if k in factor.free]
    stated = stated_sums(branch)
    for total in (*sums_in(goal), *stated):
        parts = factors(instance(total, k))
        if total.sort == NUMBER and same_range(branch, total, extremum) and (set(own) <= set(parts) or total in stated):
            yield multiplied(part for part in parts if part not in own and k in part.free)
    yield ONE


def _bounds_mean(prover: Proving, extremum: Term, total: Term, mass: Term, level: int, branch: Branch) -> bool:
    side, n = ONE * EXTREMA[extremum.op], prover.new_index()
    parts = [(-side, total.with_args(*total.args[:3], n))]
    if mass.op == "sum":
        whole = Total(n, (*parts, (side * extremum, mass.with_args(*mass.args[:3], n))))
    else:
        whole = Total(n, tuple(parts), side * extremum * n)

    def each(inner: Branch, goal: Term) -> bool:
        k = inner.indices[-1]
        weight, margin = instance(mass, k) if mass.op == "sum" else ONE, side * (extremum - instance(extremum, k))
        bound = add_bound(inner, extremum)
        inner.axiom(
            "forall_instance", bound.with_args(Term(bound.args[0].op + "=", *bound.args[0].args), *bound.args[1:]), k
        )
        if prover.prove(inner, weight >= ZERO, level):
            inner.sign(weight * margin)
        return inner.knows(goal)

    if (gain := by_increments(prover, branch, whole, total.args[2:], ">=", each)) is None:
        return False
    if branch.knows(equal(mass, 1)):
        branch.sign(gain - side * extremum * (mass - 1))
    elif prover.prove(branch, mass > 0, level):
        branch.axiom("definition", inverse := ONE / mass)
        branch.sign(inverse * gain - side * extremum * (inverse * mass - 1))
    return True
