"""`max_over` and `min_over`. Each is one of its terms, and bounds all of them, and so any mean of them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

from ...kernel.terms import NUMBER, ONE, TRUE, ZERO, Term, all_of, equal, instance
from ..branch import INEQUALITIES, Branch, subterms, suppose
from ..proving import Proving
from ..shapes import factors, multiplied, normalised, offset, same_range, sums_in
from ..sums.increments import Total, by_increments
from ..sums.strategy import stated_sums
from ..theories.selection import define_atoms
from ..theories.sums import SumInstantiator, known_relations
from .cases import split
from .goals import by_estimating, is_numeric, restated, slopes
from .witnesses import add_bound, attained, bounds_its_term, instantiate_at_named_indices

EXTREMA = {"max_over": 1, "min_over": -1}


def extrema_in(term: Term) -> list[Term]:
    return list(dict.fromkeys(part for part in subterms(term) if part.op in EXTREMA))


def add_bounds(prover: Proving, branch: Branch, goal: Term) -> bool:
    """Let the extrema of the goal and of the hypotheses bound their terms. Say if there are any."""
    found = [extremum for fact in (goal, *known_relations(branch)) for extremum in extrema_in(fact)]
    for extremum in found:
        add_bound(branch, extremum)
        if (
            extremum.op == "max_over"
            and extremum.args[0].op in ("abs", "norm", "^")
            and not branch.knows(extremum >= 0)
        ):
            _add_sign(prover, branch, extremum)
    if found:
        SumInstantiator(branch, 0, prover.refuter.easy).instances_for(goal)
        instantiate_at_named_indices(prover, branch, goal)
    return bool(found)


def _add_sign(prover: Proving, branch: Branch, extremum: Term) -> None:
    """A maximum is not negative if its first term is not."""

    def method(inner: Branch) -> bool:
        prover.refuter.easy(inner, extremum.args[2] <= extremum.args[3])
        bounds_its_term(inner, extremum, extremum.args[2])
        define_atoms(inner, prover.refuter.easy)
        inner.sign((extremum - (term := instance(extremum, extremum.args[2]))) + term)
        return True

    suppose(branch, TRUE, extremum >= 0, method, stated=False)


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
    goal, ends = restated(branch, goal, values) if in_goal else goal, extremum.args[2:]
    for other in extrema_in(goal):  # one whose range lacks only an end of this one's bounds all the other terms
        for end, theirs, step in zip(ends, other.args[2:], (-1, 1), strict=True):
            if offset(branch, end, theirs) == step:
                return split(prover, branch, equal(k, end), goal, level)
    return prover.prove(branch, goal, level)


def by_attaining_within(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """Name the index of an extremum that stands in the terms of a sum over its range."""
    for total in sums_in(goal):
        for extremum in (x for x in extrema_in(total.args[0]) if total.args[1] not in x.free):
            if (
                same_range(branch, total, extremum)
                and (key := ("attained", branch.algebra.poly(extremum))) not in branch.done
            ):

                def method(inner: Branch, k: Term, extremum: Term = extremum, key: object = key) -> bool:
                    inner.done.add(key)
                    inner.stated.append((equal(instance(extremum, k), extremum), False))
                    return prover.prove(inner, goal, level)

                return attained(prover, branch, extremum, goal, method)
    return False


def by_a_term(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """Put its term at a witness in the place of a maximum that the goal wants large."""
    for extremum, place in product(extrema_in(goal) if goal.op in INEQUALITIES else (), branch.witnesses[::-1]):
        term, (first, last) = instance(extremum, place), extremum.args[2:]
        if prover.refuter.easy(branch, all_of(first <= place, place <= last)) and by_estimating(
            prover, branch, goal, extremum, term, partial(bounds_its_term, extremum=extremum, place=place), level
        ):
            return True
    return False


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
        bounds_its_term(inner, extremum, k)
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
