"""Goals about an iterative method whose induction needs a stronger statement than the goal."""

from __future__ import annotations

from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, ONE, ZERO, Term, instance, substitute
from ..branch import INEQUALITIES, Branch, subterms
from ..congruence import same_as
from ..polynomial.elimination import split
from ..proving import Method, Proving
from ..shapes import normalised, replaced, sums_in
from .hypotheses import Hypotheses, add_instances
from .laws import by_cases, gap_of, given_that
from .updates import Update, updates


def induct(prover: Proving, branch: Branch, general: Term, method: Method) -> bool:
    """Prove a `forall` by a method, at its first index and at any later one."""
    first = normalised(branch, general.args[2])

    def step(inner: Branch, k: Term) -> bool:
        goal, later = instance(general, k), first <= k - 1
        before = instance(general, k - 1)

        def from_before(case: Branch) -> bool:
            """An inequality often only gains in each round, and then all that came before is beside the point."""
            if goal.op in INEQUALITIES and method(case, (gain := normalised(case, gap_of(goal) - gap_of(before))) >= 0):
                case.sign(gain + gap_of(before))
            case.stated.append((before, False))
            return method(case, goal)

        inner.axiom("integer_gap", k - first)
        if not given_that(inner, later, goal, from_before):
            return False
        given_that(inner, first > k - 1, goal, lambda start: start.axiom("congruence", *general.args[:2], first, k))
        return by_cases(inner, later, goal)

    return method(branch, instance(general, first)) and prover.for_each(branch, general, step, induct=True)


def add_memberships(prover: Proving, branch: Branch, method: Method) -> None:
    """Where the first iterate is in a set, try to show that all are."""
    for update in list(updates(branch, prover.new_index())):
        for region in (fact.args[1] for fact in Hypotheses(branch)["in"] if fact.args[0].sort == update.before.sort):
            always = Term("forall", Term("in", update.before, region), update.t, update.first, update.last + 1)
            if branch.knows(instance(always, update.first)) and branch.first_time(
                ("members", update.after.name, region)
            ):
                induct(prover, branch, always, method)


def _rounds(branch: Branch, first: Term, last: Term) -> tuple[Term, Term] | None:
    """The integer that says how long a range is, and its value for an empty one."""
    for n in (x for x in last.free if x.op == "int" and x not in first.free):
        if n not in (none := normalised(branch, n - last + first - 1)).free:
            return n, none
    return None


def _for_all_horizons(prover: Proving, branch: Branch, fact: Term, rounds: tuple[Term, Term], method: Method) -> bool:
    """Prove a fact by induction on the number of rounds, from none or from one. A maximum keeps all its rounds."""
    (n, none), k = rounds, prover.new_index()
    maxima = {prover.new_variable(Term("real", name="m")): x for x in subterms(fact) if x.op == "max_over"}
    general = fact
    for name, maximum in maxima.items():
        general = replaced(general, maximum.__eq__, name)
        branch.axiom("definition", maximum)
    general = substitute(general, {n: k} | maxima)
    for first in (none, normalised(branch, none + 1)):
        if prover.refuter.easy(branch, first <= n) and method(branch, substitute(general, {k: first})):
            if induct(prover, branch, always := Term("forall", general, k, first, n), method):
                branch.axiom("forall_instance", always, n)
                branch.stated.append((fact, False))
            break
    return branch.knows(fact)


def _times_the_rounds(branch: Branch, goal: Term, n: Term) -> Poly:
    """The gap of a goal, multiplied out of a mean over the rounds."""
    gap, inverse = branch.algebra.poly(gap_of(goal)), max(branch.algebra.poly(ONE / n).unknowns)
    whole, *means = split(gap, inverse) if inverse in gap.unknowns else [gap]
    return whole * branch.algebra.poly(n) + means[0] if len(means) == 1 else gap


def by_plain_induction(
    prover: Proving, branch: Branch, ranges: list[tuple[Term, ...]], goal: Term, method: Method
) -> bool:
    for rounds in dict.fromkeys(filter(None, (_rounds(branch, *limits) for limits in ranges))):
        if rounds[0] in goal.free:
            fact = Term(goal.op.replace("<", ">"), branch.term_of(_times_the_rounds(branch, goal, rounds[0])), ZERO)
            return _for_all_horizons(prover, branch, fact, rounds, method) and method(branch, goal)
    return False


def against_the_leader(prover: Proving, branch: Branch, update: Update, goal: Term, method: Method) -> bool:
    """Where each iterate minimises the losses so far, those of the next iterates add up to no more than the last's."""
    if update.rule.op != "minimises" or not sums_in(goal):
        return False
    objective, hole = update.rule.args[1], prover.new_variable(Term("real", name="h"))
    body, z = objective.args
    for total in (total for total in sums_in(body) if total.sort == NUMBER and total.args[3] == update.t):
        s, first = prover.new_index(), total.args[2]
        losses = total.with_args(
            substitute(instance(total, s), {z: substitute(update.after, {update.t: s})}), s, *total.args[2:]
        )
        ahead = substitute(
            replaced(body, total.__eq__, hole), {z: substitute(update.before, {update.t: first}), hole: losses}
        )
        always = Term("forall", ahead <= instance(objective, update.after), update.t, first, update.last)
        if prover.refuter.easy(branch, first <= update.last) and induct(prover, branch, always, method):
            branch.stated.append((fact := branch.axiom("forall_instance", always, update.last).args[1], False))
            add_instances(prover, branch, fact, 1)
            at_the_comparators = [instance(objective, u) for u in goal.free if u.sort == z.sort and u.op != "int"]
            for value in sorted(at_the_comparators, key=repr):
                if method(branch, bound := substitute(ahead <= value, {update.t: update.last})):
                    branch.stated.append((bound, False))
            return method(branch, goal)
    return False


def by_a_potential(prover: Proving, branch: Branch, update: Update, goal: Term, method: Method) -> bool:
    """The part of a bound that does not grow with the rounds is a potential at the first iterate.

    Its value at the last iterate is what the bound has to spare, and with that the bound follows by induction.
    """
    if (rounds := _rounds(branch, update.first, update.last)) is None:
        return False
    n, atoms, gap = rounds[0], branch.algebra.atoms, _times_the_rounds(branch, goal, rounds[0])
    initial = branch.term_of(Poly((m, c) for m, c in gap.terms.items() if all(n not in atoms[x].free for x in m)))
    start = substitute(update.before, {update.t: update.first})
    spare = replaced(initial, same_as(branch, start), substitute(update.after, {update.t: update.last}))
    if spare == initial or not method(branch, spare >= 0):
        return False
    if not _for_all_horizons(prover, branch, branch.term_of(gap) >= spare, rounds, method):
        return False
    branch.stated.append((spare >= 0, False))
    return method(branch, goal)
