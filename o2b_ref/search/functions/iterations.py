"""Goals about the iterates of a method after any number of rounds."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import islice

from ...kernel.polynomials import Poly
from ...kernel.terms import ONE, TRUE, Term, instance, substitute
from ..branch import INEQUALITIES, Branch, suppose
from ..proving import Method, Proving
from ..shapes import normalised, sums_in
from .columns import by_monomial
from .ground import algebraic_facts, from_only
from .inductions import against_the_leader, by_a_potential, by_plain_induction, induct
from .laws import adds_up, gap_of
from .rounds import Rounds
from .updates import Update, updates

_FROM_WHAT_IS_STATED = 1.5  # seconds for each level of effort


def over_rounds(prover: Proving, branch: Branch, goal: Term, level: int, method: Method) -> bool:
    """By an induction, from what the author states of all rounds, or from an update rule. `method` is for one round."""
    clock, rules = prover.refuter.clock, list(updates(branch, prover.new_index()))

    def from_what_is_stated(inner: Branch) -> bool:
        facts, names = algebraic_facts(inner), {part.args[0].name for part in goal.walk() if part.op == "call"}
        if any(x.name in names for fact in facts if fact.op == "forall" or sums_in(fact) for x in fact.walk()):
            with clock.at_most(_FROM_WHAT_IS_STATED * (1 + level)):
                from_only(inner, facts, goal, lambda ground: prover.prove(ground, goal, max(level, 1)))
        return True

    def for_each_rule(*tactics: Callable[..., bool]) -> list[Callable[[Branch], bool]]:
        return [partial(each, prover, update=rule, goal=goal, method=method) for rule in rules for each in tactics]

    ranges = [*((rule.first, rule.last) for rule in rules), *(total.args[2:] for total in sums_in(goal))]
    inductions = for_each_rule(against_the_leader, by_a_potential)
    inductions.append(partial(by_plain_induction, prover, ranges=ranges, goal=goal, method=method))
    ordered = [*inductions, from_what_is_stated, *for_each_rule(_by_rounds)]
    for attempt in ordered if goal.op in INEQUALITIES else [from_what_is_stated]:
        with clock.share(0.8):
            if branch.knows(goal) or suppose(branch, TRUE, goal, attempt, stated=False):
                return True
    return branch.knows(goal)


def _by_rounds(prover: Proving, branch: Branch, update: Update, goal: Term, method: Method) -> bool:
    """Prove what holds in each round, and the goal from that."""
    if update.rule.op != "==":
        return False
    rounds = Rounds(prover, branch, update, goal)

    def holds(always: Term) -> bool:
        return prover.for_each(branch, always, lambda inner, k: method(inner, instance(always, k)))

    facts = [fact for choices in rounds.candidates() for fact in islice(filter(holds, map(update.always, choices)), 1)]
    return bool(facts) and _from_the_rounds(prover, branch, rounds, facts, method)


def _from_the_rounds(prover: Proving, branch: Branch, rounds: Rounds, facts: list[Term], method: Method) -> bool:
    goal, last = rounds.goal, rounds.update.last
    others = algebraic_facts(branch)
    for total in rounds.totals(facts):
        so_far = rounds.update.always(total.gap <= total.bound - total.spare)
        gap, bound, spare = (substitute(term, {rounds.update.t: last}) for term in total)

        def summing(inner: Branch, so_far: Term = so_far, fact: Term = gap <= bound, spare: Term = spare) -> None:
            if induct(prover, inner, so_far, method) and prover.prove(inner, so_far.args[2] <= last, 0):
                inner.axiom("forall_instance", so_far, last)
                prover.prove(inner, spare >= 0, 0)
                prover.refuter.linear(inner, fact)

        if from_only(branch, [*others, *facts], gap <= bound, summing):
            facts = [*facts, gap <= bound]
            if _by_a_total(prover, branch, rounds, gap, bound, others, method):
                return True
    return from_only(branch, [*others, *facts], goal, lambda inner: prover.prove(inner, goal, 1))


def _by_a_total(
    prover: Proving, branch: Branch, rounds: Rounds, total: Term, bound: Term, facts: list[Term], method: Method
) -> bool:
    """The part of the goal that is about the iterates is a multiple of a total, and the rest allows for its bound."""
    atoms, whole = branch.algebra.atoms, gap_of(rounds.goal)
    names = {rounds.update.after.name, *(part.args[0].name for part in total.walk() if part.op == "call")}

    def is_paid(atom: Term) -> bool:
        return atom.op in ("sum", "call") and any(part.name in names for part in atom.walk())

    paid = {m: c for m, c in by_monomial(branch, whole).items() if any(is_paid(atoms[x]) for x in m)}
    own = by_monomial(branch, total)
    first = next((m for m in paid if any(x.name == rounds.update.after.name for x in atoms[m[0]].walk())), None)
    if first is None:
        return False
    factor = -branch.term_of(paid[first]) / (branch.term_of(own[first]) if first in own else ONE)
    part = branch.term_of(sum((c * Poly.of(1, *m) for m, c in paid.items()), Poly()))

    def from_the_facts(goal: Term) -> bool:
        return from_only(branch, facts, goal, lambda inner: prover.prove(inner, goal, 1))

    rest = normalised(branch, whole - part) >= factor * bound
    if (
        from_the_facts(factor >= 0)
        and method(branch, part + factor * total >= 0)
        and (method(branch, rest) or from_the_facts(rest))
    ):
        adds_up(prover, branch, rounds.goal, factor * (bound - total))
    return branch.knows(rounds.goal)
