"""Goals about the iterates of a method after any number of rounds."""

from __future__ import annotations

from ...kernel.functions import given
from ...kernel.geometry import within
from ...kernel.polynomials import Poly
from ...kernel.terms import ONE, Term, for_all, implies, instance, substitute
from ..branch import INEQUALITIES, Branch
from ..proving import Method, Proving
from ..shapes import normalised, sums_in
from ..theories.sums import known_foralls
from .columns import by_monomial
from .ground import from_only
from .hypotheses import Hypotheses, is_abstract
from .laws import Law, adds_up, by_cases, gap_of, given_that
from .memberships import add_membership
from .rounds import Rounds
from .updates import Update, updates


def add_memberships(prover: Proving, branch: Branch) -> None:
    for update in list(updates(branch, prover.new_index())):
        for fact in Hypotheses(branch)["in"]:
            add_membership(prover, branch, update, fact.args[1])


def by_rounds(prover: Proving, branch: Branch, goal: Term, level: int, in_one_round: Method) -> bool:
    """Prove what holds in each round, and the goal from that."""
    for update in list(updates(branch, prover.new_index())) if goal.op in INEQUALITIES else ():
        if update.rule.op == "minimises":
            if _against_the_leader(prover, branch, update, goal):
                return True
            continue
        facts, rounds = [], Rounds(prover, branch, update, goal)
        for choices in rounds.candidates():
            for always in map(update.always, choices):
                if prover.for_each(
                    branch, always, lambda inner, k, fact=always: in_one_round(inner, instance(fact, k))
                ):
                    facts.append(always)
                    break
        if facts and _from_the_rounds(prover, branch, rounds, facts, max(level, 1)):
            return True
    return False


def _from_the_rounds(prover: Proving, branch: Branch, rounds: Rounds, facts: list[Term], level: int) -> bool:
    goal, last = rounds.goal, rounds.update.last
    others = [fact for fact in Hypotheses(branch)["relation"] if not is_abstract(fact) or fact.op != "=="]
    others += (fact for fact in known_foralls(branch) if not is_abstract(fact))
    for total in rounds.totals(facts):
        so_far = rounds.update.always(total.gap <= total.bound - total.spare)
        gap, bound, spare = (substitute(term, {rounds.update.index: last}) for term in total)

        def summing(inner: Branch, so_far: Term = so_far, fact: Term = gap <= bound, spare: Term = spare) -> None:
            if prover.prove(inner, so_far, 1) and prover.prove(inner, so_far.args[2] <= last, 0):
                inner.axiom("forall_instance", so_far, last)
                prover.prove(inner, spare >= 0, 0)
                prover.refuter.linear(inner, fact)

        if from_only(branch, [*others, *facts], gap <= bound, summing):
            facts = [*facts, gap <= bound]
            if _by_a_total(prover, branch, rounds, gap, bound, others, level):
                return True
    return from_only(branch, [*others, *facts], goal, lambda inner: prover.prove(inner, goal, level))


def _by_a_total(
    prover: Proving, branch: Branch, rounds: Rounds, total: Term, bound: Term, facts: list[Term], level: int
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
    goals = [factor >= 0, part + factor * total >= 0, normalised(branch, whole - part) >= factor * bound]
    if all(from_only(branch, facts, x, lambda inner, x=x: prover.prove(inner, x, level)) for x in goals):
        adds_up(prover, branch, rounds.goal, factor * (bound - total))
    return branch.knows(rounds.goal)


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
