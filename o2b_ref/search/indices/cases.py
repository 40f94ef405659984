"""Indicators and `cases`: a goal is proved where a condition holds, and then where it fails."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.formulas import NO, YES
from ...kernel.terms import FALSE, NUMBER, ONE, TRUE, TRUTH, ZERO, Term, substitute
from ..branch import Branch, denial, excess, have, subterms, suppose
from ..proving import Proving
from ..shapes import CHOICES, added, has_choices, multiplied
from ..theories.sums import SumInstantiator
from .goals import HOLE, is_numeric


def conditions(term: Term) -> list[Term]:
    """What its indicators and cases ask outside binders, the outer ones first, since they may guard the others."""
    return list(dict.fromkeys(part.args[0] for part in [*subterms(term)][::-1] if part.op in CHOICES))


def tests_in(condition: Term) -> Iterator[Term]:
    """The statements that a condition joins by connectives."""
    if condition.op in ("and", "or", "not", "if", "implies"):
        yield from (test for part in condition.args for test in tests_in(part))
    else:
        yield condition


def simplified(branch: Branch, term: Term) -> Term:
    """The same normal form, without the choices that are plain, and without what they multiply by 0."""
    if not has_choices(term):
        return term
    if term.op in CHOICES and (formula := branch.algebra.formula(term.args[0])) in (YES, NO):
        return simplified(branch, (term.args[1:] or (ONE, ZERO))[formula == NO])
    args = [simplified(branch, arg) for arg in term.args]
    if term.sort == NUMBER and tuple(args) != term.args:
        if term.op == "+":
            return added(args)
        if term.op == "*":
            return ZERO if ZERO in args else multiplied(args)
        if args[0] == ZERO and (term.op in ("-", "/") or (term.op == "^" and args[1].value in (2, 3, 4))):
            return ZERO
    return term.with_args(*args)


def assuming(branch: Branch, term: Term, test: Term, truth: bool) -> Term:
    """What a term comes to where a test is true, or false. Nothing is proved."""

    def visit(part: Term) -> Term:
        if part == test:
            return TRUE if truth else FALSE
        return part if part.is_binder and part.args[1] in test.free else part.with_args(*map(visit, part.args))

    return simplified(branch, visit(term))


def _decided(branch: Branch, goal: Term, condition: Term, truth: bool) -> Term:
    """The goal with the value of an indicator whose condition is known to hold, or to fail. It implies the old goal."""

    def visit(part: Term, plainly: bool) -> Term:
        if part.is_binder and part.args[1] in condition.free:
            return part.with_args(*part.args[:2], *(visit(limit, plainly) for limit in part.operands))
        if part.op not in CHOICES or part.args[0] != condition:
            return part.with_args(*(visit(arg, plainly) for arg in part.args))
        branches = [visit(arg, plainly) for arg in part.args[1:]]
        if plainly:
            return part.with_args(TRUE if truth else FALSE, *branches)
        return HOLE * branches[0] + (ONE - HOLE) * branches[1] if branches else HOLE

    branch.axiom("definition", indicator := Term("indicator", condition))
    branch.axiom("congruence", visit(goal, False), HOLE, ONE if truth else ZERO, indicator)
    return simplified(branch, visit(goal, True))


def _truth(prover: Proving, branch: Branch, condition: Term) -> bool | None:
    for truth, statement in ((True, condition), (False, denial(condition))):
        if prover.refuter.easy(branch, statement):
            return truth
    return None


def without_known_choices(prover: Proving, branch: Branch, goal: Term) -> Term:
    """A goal that implies this one, and lacks the indicators whose values are easily seen."""
    for condition in conditions(goal):
        if condition in conditions(goal) and (truth := _truth(prover, branch, condition)) is not None:
            goal = _decided(branch, goal, condition, truth)
    return goal


def by_cases(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """For a goal that has `conditions`."""

    def method(inner: Branch) -> bool:
        plain = without_known_choices(prover, inner, goal)
        tests = (test for condition in conditions(plain) for test in tests_in(condition))
        test = next((test for test in tests if _truth(prover, inner, test) is None), None)
        if test is None:
            return not conditions(plain) and prover.prove(inner, plain, level)
        return split(prover, inner, test, plain, level)

    return suppose(branch, TRUE, goal, method, stated=False)


def split(prover: Proving, branch: Branch, test: Term, goal: Term, level: int) -> bool:
    """Prove the goal where the test holds, and where it fails."""
    for case in (test, denial(test)):

        def method(inner: Branch, case: Term = case) -> bool:
            if case.op in ("<", ">") and inner.algebra.is_integer(inner.algebra.poly(gap := excess(case)[0])):
                inner.axiom("integer_gap", gap)
            SumInstantiator(inner, 0, prover.refuter.easy).instances_for(goal, case)
            return prover.prove(inner, _at_its_value(inner, without_known_choices(prover, inner, goal), case), level)

        if not suppose(branch, case, goal, method, stated=False):
            return False
    have(branch, goal, lambda _: None)
    return branch.knows(goal)


def solved_for(branch: Branch, index: Term, relation: Term) -> Term | None:
    """The integer at which an index makes the sides of a relation equal, if it occurs once and has no factor."""
    if is_numeric(relation) and index in relation.free:
        poly = branch.algebra.poly
        for difference in (relation.args[0] - relation.args[1], relation.args[1] - relation.args[0]):
            place = branch.term_of(poly(index - difference))
            if index not in place.free and branch.algebra.is_integer(poly(place)):
                return place
    return None


def _at_its_value(branch: Branch, goal: Term, case: Term) -> Term:
    """Where a case gives a value to an arbitrary index, put that into the goal. The result implies the goal."""
    if case.op == "==" and goal.sort == TRUTH:
        limits = {x for part in subterms(goal) if part.is_binder for end in part.operands for x in end.free}
        for k in sorted(
            (x for x in case.free - limits if x.op == "int"), key=lambda x: (x not in branch.indices, x.name)
        ):
            if (k in branch.indices or "'" in k.name) and (place := solved_for(branch, k, case)) is not None:
                branch.axiom("congruence", goal, k, place, k)
                return simplified(branch, substitute(goal, {k: place}))
    return goal
