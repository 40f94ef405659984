"""Goals about the iterates of a method after any number of rounds."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.functions import given
from ...kernel.geometry import within
from ...kernel.terms import Term, for_all, implies, instance, substitute
from ..branch import INEQUALITIES, Branch
from ..proving import Method, Proving
from ..shapes import sums_in
from .hypotheses import Hypotheses
from .laws import Law, by_cases, given_that
from .memberships import add_membership
from .rounds import Rounds
from .updates import Update, updates


def add_memberships(prover: Proving, branch: Branch) -> None:
    for update in list(updates(branch, prover.new_index())):
        for fact in Hypotheses(branch)["in"]:
            add_membership(prover, branch, update, fact.args[1])


def by_rounds(
    prover: Proving,
    branch: Branch,
    goal: Term,
    in_one_round: Method,
    finish: Callable[[Branch, list[Term], list[Term]], bool],
) -> bool:
    """Prove what holds in each round, and then `finish` from that."""
    for update in list(updates(branch, prover.new_index())) if goal.op in INEQUALITIES else ():
        if update.rule.op == "minimises" and _against_the_leader(prover, branch, update, goal):
            return True
        facts, rounds = [], Rounds(prover, branch, update, goal)
        for choices in rounds.candidates() if update.rule.op == "==" else ():
            for always in map(update.always, choices):
                if prover.for_each(
                    branch, always, lambda inner, k, fact=always: in_one_round(inner, instance(fact, k))
                ):
                    facts.append(always)
                    break
        if facts and finish(branch, facts, list(rounds.sequels(facts))):
            return True
    return False


def _against_the_leader(prover: Proving, branch: Branch, update: Update, goal: Term) -> bool:
    """Induct on the number of rounds, for all comparators at once, as the next leader will have to be one."""
    region, n = update.rule.args[2], update.last
    for u in sorted((x for x in goal.free if x.sort == update.after.sort and x.op != "int"), key=repr):
        if n.is_variable and sums_in(goal) and all(map(branch.knows, within(region, u))):
            k, z = prover.new_index(), prover.new_variable(u)
            each = for_all(given(within(region, z), substitute(goal, {n: k, u: z})), z)
            general = Term("forall", each, k, update.first - 1, n)

            def step(inner: Branch, j: Term, general: Term = general) -> bool:
                fact, later = instance(general, j), update.first <= j
                inner.stated.append((implies(later, instance(general, j - 1)), False))
                inner.axiom("integer_gap", update.first - j)
                cases = (
                    given_that(inner, x, fact, lambda case: prover.prove(case, fact, 1))
                    for x in (later, update.first > j)
                )
                return all(cases) and by_cases(inner, later, fact)

            if prover.for_each(branch, general, step, induct=True) and prover.refuter.easy(
                branch, update.first - 1 <= n
            ):
                Law(branch.axiom("forall_instance", general, n).args[1]).use(branch, u)
                return branch.knows(goal)
    return False
