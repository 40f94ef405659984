"""Goals about an iterative method whose induction needs a stronger statement than the goal."""

from __future__ import annotations

from ...kernel.functions import given
from ...kernel.geometry import within
from ...kernel.polynomials import Poly
from ...kernel.terms import ONE, Term, for_all, implies, instance, substitute
from ..branch import Branch
from ..congruence import same_as
from ..polynomial.elimination import split
from ..proving import Method, Proving
from ..shapes import normalised, replaced, sums_in
from .hypotheses import Hypotheses
from .laws import Law, by_cases, gap_of, given_that
from .updates import Update, updates


def _induct(prover: Proving, branch: Branch, general: Term, method: Method) -> bool:
    """Prove a `forall` by a method, at its first index and at any later one."""
    first = normalised(branch, general.args[2])

    def step(inner: Branch, k: Term) -> bool:
        goal, later = instance(general, k), first <= k - 1
        inner.stated.append((implies(later, instance(general, k - 1)), False))
        inner.axiom("integer_gap", k - first)
        given_that(inner, first > k - 1, goal, lambda start: start.axiom("congruence", *general.args[:2], first, k))
        return given_that(inner, later, goal, lambda case: method(case, goal)) and by_cases(inner, later, goal)

    return method(branch, instance(general, first)) and prover.for_each(branch, general, step, induct=True)


def add_memberships(prover: Proving, branch: Branch, method: Method) -> None:
    """Where the first iterate is in a set, try to show that all are."""
    for update in list(updates(branch, prover.new_index())):
        for region in (fact.args[1] for fact in Hypotheses(branch)["in"] if fact.args[0].sort == update.before.sort):
            always = Term("forall", Term("in", update.before, region), update.index, update.first, update.last + 1)
            if branch.knows(instance(always, update.first)) and branch.first_time(
                ("members", update.after.name, region)
            ):
                _induct(prover, branch, always, method)


def _rounds(branch: Branch, update: Update) -> tuple[Term, Term] | None:
    """The integer that says how many rounds there are, and its value for none."""
    for n in (x for x in update.last.free if x.op == "int" and x not in update.first.free):
        if n not in (none := normalised(branch, n - update.last + update.first - 1)).free:
            return n, none
    return None


def against_the_leader(prover: Proving, branch: Branch, update: Update, goal: Term, method: Method) -> bool:
    """Induct on the number of rounds for all comparators at once, as the next leader will have to be one."""
    if update.rule.op != "minimises" or not sums_in(goal) or (rounds := _rounds(branch, update)) is None:
        return False
    region, (n, none) = update.rule.args[2], rounds
    for u in sorted((x for x in goal.free if x.sort == update.after.sort and x.op != "int"), key=repr):
        if all(map(branch.knows, within(region, u))) and prover.refuter.easy(branch, none <= n):
            k, z = prover.new_index(), prover.new_variable(u)
            general = Term("forall", for_all(given(within(region, z), substitute(goal, {n: k, u: z})), z), k, none, n)
            if _induct(prover, branch, general, method):
                Law(branch.axiom("forall_instance", general, n).args[1]).use(branch, u)
                return branch.knows(goal)
    return False


def by_a_potential(prover: Proving, branch: Branch, update: Update, goal: Term, method: Method) -> bool:
    """The part of a bound that does not grow with the rounds is a potential at the first iterate.

    Its value at the last iterate is what the bound has to spare, and with that the bound follows by induction.
    """
    if (rounds := _rounds(branch, update)) is None or not prover.refuter.easy(branch, rounds[1] <= rounds[0]):
        return False
    (n, none), atoms, gap = rounds, branch.algebra.atoms, branch.algebra.poly(gap_of(goal))
    if (inverse := max(branch.algebra.poly(ONE / n).unknowns)) in gap.unknowns:  # a mean over the rounds
        whole, *means = split(gap, inverse)
        gap = whole * branch.algebra.poly(n) + means[0]
    initial = branch.term_of(Poly((m, c) for m, c in gap.terms.items() if all(n not in atoms[x].free for x in m)))
    start, end = (
        substitute(update.before, {update.index: update.first}),
        substitute(update.after, {update.index: update.last}),
    )
    if (spare := replaced(initial, same_as(branch, start), end)) == initial:
        return False
    stronger, k = branch.term_of(gap) >= spare, prover.new_index()
    general = Term("forall", substitute(stronger, {n: k}), k, none, n)
    if not (_induct(prover, branch, general, method) and method(branch, spare >= 0)):
        return False
    branch.axiom("forall_instance", general, n)
    branch.stated += [(stronger, False), (spare >= 0, False)]
    return method(branch, goal)
