"""The goals that the library is for: a bound on one probability, on the mean of an exponential, or of a maximum."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ....kernel.limits import LimitExceeded
from ....kernel.operators import exp, log
from ....kernel.terms import ONE, ZERO, Term, all_of, instance
from ....language.randomness import OMEGA
from ...branch import Branch, denial, excess
from ...functions.spans import distinct
from ...polynomial.elimination import split
from ...shapes import normalised
from ..consequences import has_evident_sign, signs
from ..events import by_events
from ..inclusion import event_of
from ..lifting import by_lifting
from ..matching import is_same
from ..parts import means_in
from ..proving import Averaging
from .estimates import Estimates
from .events import UNITED, is_unlikely, probability
from .lemmas import INDEX, Effort, Lemma
from .moments import by_moments, exponent_under, moments, proxies, stated_rates
from .quotients import divided


def by_concentration(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    if goal.op in ("<=", ">=") and UNITED not in branch.done:
        with suppress(LimitExceeded):  # a guess that is too large to multiply out must not end the search
            return _by_a_lemma(Effort(prover, level), branch, goal)
    return False


def _by_a_lemma(effort: Effort, branch: Branch, goal: Term) -> bool:
    prover, level = effort.prover, effort.level
    stated = means_in(*(each.body for each in prover.hypotheses(branch) if ZERO not in each.body.args))
    for mean in means_in(goal):
        event, is_moment = event_of(mean, OMEGA), exponent_under(mean) is not None
        if event is None and not is_moment and mean.args[0].args[0].op != "max_over":
            continue
        is_stated = any(is_same(branch, mean, other) for other in stated)
        if is_stated or (bound := _solved(prover, branch, goal, mean)) is None:
            continue
        target, others = bound.args[1], means_in(bound.args[1])
        if event is not None:
            if any(event_of(other, OMEGA) is not None for other in (others if level else [*others, *stated])):
                continue
            found = (is_unlikely if bound.op == "<=" else _is_likely)(effort, branch, event, target)
        elif bound.op == ">=" or any(exponent_under(part) is not None for part in target.walk()):
            continue
        else:
            found = (by_moments if is_moment else _by_a_soft_maximum)(effort, branch, mean, target)
        if found:
            return prover.from_facts(branch, goal, [bound, *_side_facts(prover, branch, goal, mean)], level)
    return False


def _solved(prover: Averaging, branch: Branch, goal: Term, mean: Term) -> Term | None:
    """A bound on the mean that gives the goal, which is linear in it or in its logarithm."""
    poly = branch.algebra.poly
    for atom in (mean, log(mean)):
        powers = split(poly(excess(goal)[0]), min(poly(atom).unknowns)) if poly(atom).unknowns else []
        if len(powers) == 2:
            rest, slope = map(branch.term_of, powers)
            for op, sign in (("<=", -slope), (">=", slope)):
                if has_evident_sign(prover, branch, sign > 0):
                    value = divided(branch, -rest, slope)
                    return Term(op, mean, value if atom == mean else exp(value))
    return None


def _side_facts(prover: Averaging, branch: Branch, goal: Term, mean: Term) -> list[Term]:
    return [] if branch.knows(goal) else [*signs(prover, branch, mean), *prover.facts.stated(branch, goal)]


def _is_likely(effort: Effort, branch: Branch, event: Term, target: Term) -> bool:
    good, bad = probability(event), probability(denial(event))
    rest = normalised(branch, ONE - target)
    if not is_unlikely(effort, branch, denial(event), rest):
        return False
    if by_lifting(
        effort.prover, branch, good + bad - 1, ">=", good, lambda inner, x: by_events(inner, x, Branch.knows)
    ):
        branch.sign((good + bad - 1) + (rest - bad))
    return branch.knows(good >= target)


def _by_a_soft_maximum(effort: Effort, branch: Branch, mean: Term, target: Term) -> bool:
    greatest = instance(mean.args[0], OMEGA)
    if mean.args[1:] or greatest.args[2] != ONE or OMEGA in greatest.args[3].free:
        return False
    for lemma in _for_a_maximum(effort, branch, greatest, target):
        bound = lemma.conclusion.args[1]
        if effort.compare(branch, bound <= target) and effort.apply(branch, lemma):
            branch.sign((target - bound) + (bound - mean))
            return True
    return False


def _for_a_maximum(effort: Effort, branch: Branch, greatest: Term, target: Term) -> Iterator[Lemma]:
    """At the best rate where the target has a root, and otherwise at a rate that it divides by or that is stated."""
    inner, k, count = branch.child(), effort.prover.new_index(), greatest.args[3]
    inner.assume(all_of(k >= 1, k <= count))
    term, each = instance(greatest, k), instance(greatest, INDEX)
    estimates = Estimates(effort.prover, inner)
    if any(x.op == "sqrt" for x in target.walk()):
        name = "sub-gaussian-maximum-abs" if term.op == "abs" else "sub-gaussian-maximum"
        inside, each_inside = (x.args[0] if x.op == "abs" else x for x in (term, each))
        for _, proxy in proxies(effort, estimates, inside):
            for v in (v for v in estimates.stated_above(proxy) if k not in v.free):
                yield Lemma(name, X=each_inside, v=v, n=count)
    divisors = (x.args[1] for x in branch.atoms_of(branch.algebra.poly(target)) if x.op == "/")
    for s in distinct(branch, [*stated_rates(estimates, term), *divisors]):
        for moment in moments(effort, estimates, s * term):
            for c in (c for c in estimates.stated_above(moment.bound_for(s * term)) if k not in c.free):
                yield Lemma("soft-maximum", X=each, s=s, c=c, n=count)
