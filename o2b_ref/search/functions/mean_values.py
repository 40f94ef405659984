"""The difference of a differentiable function's values, from what is assumed of its gradient between the two points."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import permutations

from ...kernel.calculus import derivative
from ...kernel.limits import Rejected
from ...kernel.steps import MonotoneStep
from ...kernel.terms import ONE, ZERO, Term, all_of, equal, instance, substitute
from ..branch import Branch, subterms
from ..polynomial.elimination import split
from ..proving import Method, Proving
from .gradients import Gradients
from .hypotheses import Hypotheses
from .laws import Law, by_cases, gap_of, given_that
from .matching import is_ground, opened, sites
from .spans import distinct


def rises(branch: Branch, gradients: Gradients, gap: Term, s: Term, argument: Callable[[Branch, Term], object]) -> None:
    """Make it known that a gap is no less at s = 1 than at 0. The argument shows that its slope is not negative."""
    inside = branch.child()
    inside.assume(all_of(s >= 0, s <= 1))
    rate, needs = derivative(gap, s)
    if all(gradients.holds(inside, need) for need in needs):
        argument(inside, rate)
    if (why := inside.because(all_of(*needs, rate >= 0))) is not None:
        steps, outside, _ = inside.proof(why)
        monotone = MonotoneStep(gap, s, ZERO, ONE, False, steps)
        branch.infer(monotone, monotone.fact, outside)


def by_mean_value(prover: Proving, branch: Branch, goal: Term, method: Method) -> bool:
    hypotheses, s = Hypotheses(branch), prover.new_variable(Term("real", name="s"))
    gradients = (part for fact in hypotheses["all"] for part in subterms(opened(Law(fact))[1]) if part.op == "grad")
    if hypotheses["smooth"] or all(map(is_ground, gradients)):
        return False

    def argument(inside: Branch, rate: Term) -> None:
        cases = (
            given_that(inside, case, rate >= 0, lambda each: method(each, rate >= 0)) for case in (s > 0, equal(s, 0))
        )
        if all(cases):
            by_cases(inside, s > 0, rate >= 0)

    for fact in hypotheses["differentiable"]:
        for gap in _paths(branch, gap_of(goal), fact.args[0], s):
            with suppress(Rejected):
                rises(branch, Gradients(prover, hypotheses), gap, s, argument)
            if prover.refuter.linear(branch, goal):
                return True
    return False


def _paths(branch: Branch, gap: Term, f: Term, s: Term) -> Iterator[Term]:
    """Terms that go from 0 to the gap as s goes from 0 to 1, while the function's argument moves along a segment."""
    poly = branch.algebra.poly
    points = distinct(branch, (x for _, x in sites(gap) if x.sort == f.args[1].sort))
    for x, y in permutations(points[:3], 2):
        between, values = x + s * (y - x), poly(instance(f, y)).unknowns
        if values <= poly(gap).unknowns and len(powers := split(poly(gap), max(values))) == 2:
            weight = branch.term_of(powers[1])
            rest = branch.term_of(poly(gap - weight * (instance(f, y) - instance(f, x))))
            if poly(instance(f, x)).unknowns.isdisjoint(poly(rest).unknowns):
                moving = weight * Term("at", f, between)
                yield moving + s * rest
                if y.is_variable and y not in x.free and not poly(substitute(rest, {y: x})).terms:
                    yield moving + substitute(rest, {y: between})
