"""Theorems about sums, products and extrema of any sequences, which the search specialises to means."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial

from ...kernel.functions import given
from ...kernel.proofs import induction_hypotheses
from ...kernel.steps import InductionStep, SupposeStep
from ...kernel.terms import NUMBER, ONE, ZERO, Term, all_of, equal, instance
from ..branch import Branch, branch_of
from ..congruence import hole_for
from ..proving import Proving
from .algebra import Theorem, schema
from .scopes import assuming, chained, in_both_cases, in_range, settled

INDEX, FIRST, LAST = (Term("int", name=name) for name in "imn")


def sequence(name: str, sort: str = NUMBER) -> Term:
    return Term("real" if sort == NUMBER else "vector", INDEX, name=name)


def over_the_range(op: str, body: Term) -> Term:
    return Term(op, body, INDEX, FIRST, LAST)


@cache
def termwise(op: str, sort: str) -> Theorem:
    """Where the sequences a and b agree on a range, so do their folds. An extremum needs a range that is not empty."""
    a, b = sequence("a", sort), sequence("b", sort)
    each, folds = over_the_range("forall", equal(a, b)), [over_the_range(op, x) for x in (a, b)]
    if op not in ("sum", "prod"):
        return schema((each, FIRST <= LAST), equal(*folds))
    branch, goal, k = branch_of(each), equal(*folds), Term("int", name="k")

    def up_to(last: Term) -> list[Term]:
        return [fold.with_args(*fold.args[:3], last) for fold in folds]

    def empty(inner: Branch, last: Term) -> bool:
        left, right = up_to(last)
        values = [inner.axiom("definition", x).args[0].args[1].args[1] for x in (left, right)]
        return chained(inner, left, values[0], right) is right

    def step(inner: Branch, has_earlier: bool) -> bool:
        (left, right), before = up_to(k), up_to(k - 1)
        inner.axiom("forall_instance", each, k)
        links = [inner.axiom("definition", x).args[1].args[1].args[1] for x in (left, right)]
        if not has_earlier:
            empty(inner, k - 1)
        hole, last_terms = hole_for(a), [instance(fold, k) for fold in folds]
        inner.axiom("congruence", links[0].with_args(hole, last_terms[0]), hole, *before)
        inner.axiom("congruence", links[0].with_args(before[1], hole), hole, *last_terms)
        return chained(inner, left, links[0], links[0].with_args(before[1], last_terms[0]), links[1], right) is right

    def by_induction(outer: Branch) -> bool:
        fact, inner = Term("forall", equal(*up_to(k)), k, FIRST, LAST), outer.child()
        inner.assume(all_of(*induction_hypotheses(fact)))
        in_both_cases(inner, k - 1 >= FIRST, fact.args[0], step)
        steps, needs, _ = inner.proof(inner.because(fact.args[0]) or frozenset())
        outer.infer(InductionStep(fact, steps), fact, needs)
        outer.axiom("forall_instance", fact, LAST)
        return True

    in_both_cases(
        branch, FIRST <= LAST, goal, lambda inner, holds: by_induction(inner) if holds else empty(inner, LAST)
    )
    return Theorem(given([each], goal), [SupposeStep(each, goal, branch.proof(branch.because(goal) or frozenset())[0])])


def split_last(prover: Proving, branch: Branch, each: Term, parts: Sequence[Term]) -> None:
    """That a `forall` is equivalent to its parts: none on an empty range, or else a shorter one and an instance."""
    k, (first, last), easy = prover.new_index(), each.args[2:], prover.refuter.easy

    def from_a_range(source: Term, inner: Branch) -> list[Term]:
        easy(inner, k <= source.args[3])
        inner.axiom("forall_instance", source, k)
        return [fact] if settled(inner, fact := instance(each, k)) else []

    def at_an_index(inner: Branch, is_earlier: bool) -> bool:
        if is_earlier:
            return bool(from_a_range(parts[0], inner))
        inner.axiom("congruence", instance(each, k), k, last, k)
        return easy(inner, equal(k, last))

    def joined(inner: Branch) -> list[Term]:
        if parts:
            in_both_cases(inner, k <= last - 1, instance(each, k), at_an_index)
        else:
            prover.refuter.linear(inner, ONE <= ZERO)
        return [instance(each, k)]

    assuming(branch, parts, lambda inner: in_range(inner, k, first, last, joined))
    if parts:
        branch.axiom("forall_instance", each, last)
        assuming(branch, [each], lambda inner: in_range(inner, k, first, last - 1, partial(from_a_range, each)))
