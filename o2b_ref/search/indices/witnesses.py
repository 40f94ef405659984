"""Witnesses. The kernel has no rule that names one: if the goal failed, then by induction no index would be one."""

from __future__ import annotations

from ...kernel.proofs import induction_hypotheses
from ...kernel.steps import HaveStep, InductionStep
from ...kernel.terms import TRUE, Term, equal, instance, negation
from ..branch import INEQUALITIES, Branch, conclude, denial, excess, have, suppose
from ..proving import Method, Proving
from ..shapes import indexed_parts, indices_of, normalised, offset
from ..theories.sums import SumInstantiator, known_foralls, known_relations

_MAX_NAMED = 6


def denied_foralls(branch: Branch) -> list[Term]:
    """Those that are known to fail, and have not had a witness."""
    atoms = branch.algebra.atoms
    denied = (atoms[max(poly.unknowns)] for poly, signs in branch.signs.items() if 1 not in signs)
    return [x for x in denied if x.op == "forall" and ("witness", branch.algebra.formula(x)) not in branch.done]


def obtain(prover: Proving, branch: Branch, denied: Term, goal: Term, method: Method, stated: bool = True) -> bool:
    """`method` proves the goal from a new index at which a `forall` fails, as it is known to do somewhere."""
    if (why := branch.because(negation(denied))) is None:
        return False
    k, inner = prover.new_index(), branch.child()
    general = denied.with_args(instance(denied, k), k, *denied.args[2:])
    inner.done.add(("witness", branch.algebra.formula(denied)))
    inner.witnesses.append(k)
    inner.assume(induction_hypotheses(general)[0])
    inner.assume(denial(general.args[0]), stated=stated)
    if not method(inner, k) or (found := inner.because(goal)) is None:
        return False
    steps, needs, _ = inner.proof(found)
    branch.infer(HaveStep(goal, [InductionStep(general, [HaveStep(general.args[0], steps)])]), goal, needs | why)
    return True


def settle_the_last(prover: Proving, branch: Branch, denied: Term, k: Term) -> None:
    """Where a `forall` fails at k, and is known to hold before its last index, it fails at that one."""
    body, i, first, last = denied.args
    before = denied.with_args(body, i, first, last - 1)
    if branch.knows(before) or offset(branch, last, first) == 0:
        branch.axiom("forall_instance", before, k)
        have(branch, k > last - 1, lambda _: None)
        branch.axiom("integer_gap", k - last + 1)
        if prover.refuter.easy(branch, equal(k, last)):
            branch.axiom("congruence", denial(body), i, k, last)
            if branch.knows(fails := denial(instance(denied, last))):
                branch.stated.append((fails, False))


def named_indices(branch: Branch, goal: Term) -> list[Term]:
    """The witnesses, and the indices that the goal and the hypotheses single out."""
    found = [*branch.witnesses[::-1]]
    for fact in (goal, *known_relations(branch)):
        found += [x for part, bound in indexed_parts(fact) for x in indices_of(part) if x.free.isdisjoint(bound)]
    return list(dict.fromkeys(normalised(branch, x) for x in found))[:_MAX_NAMED]


def instantiate_at_named_indices(prover: Proving, branch: Branch, goal: Term) -> None:
    instantiator, places = SumInstantiator(branch, 0, prover.refuter.easy), named_indices(branch, goal)
    for statement in known_foralls(branch):
        for place in places:
            instantiator.instantiate(statement, place)


def prove_exists(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """By an index that is at hand, by the index that does best, or by contradiction."""
    (body, k, first, last), easy = goal.args, prover.refuter.easy
    none = Term("forall", denial(body), k, first, last)

    def refuted_at(inner: Branch, place: Term) -> bool:
        inner.axiom("forall_instance", none, place)
        return inner.knows(goal)

    for place in dict.fromkeys([*named_indices(branch, goal), first, last]):
        if easy(branch, first <= place) and easy(branch, place <= last):
            with prover.refuter.clock.share(0.3):
                if prover.models.allow(branch, each := instance(goal, place)) and prover.prove(branch, each, level):
                    return refuted_at(branch, place)

    def by_the_best(inner: Branch) -> bool:
        low, high = excess(body)[0].args[1].args[0], excess(body)[0].args[0]
        op = "<" if excess(body)[1] else "<="
        if k not in high.free:
            best = Term(op, Term("min_over", low, k, first, last), high)
        elif k not in low.free:
            best = Term(op, low, Term("max_over", high, k, first, last))
        else:
            best = Term(op, Term("min_over", low - high, k, first, last), low * 0)
        if not prover.prove(inner, best, level):
            return False
        extremum = next(side for side in best.args if side.is_binder and side.args[1:] == goal.args[1:])
        return attained(
            prover, inner, extremum, goal, lambda at, place: easy(at, instance(goal, place)) and refuted_at(at, place)
        )

    if body.op in INEQUALITIES and easy(branch, first <= last):
        with prover.refuter.clock.share(0.7):
            suppose(branch, TRUE, goal, by_the_best, stated=False)
    if branch.knows(goal):
        return True
    inner = branch.child()
    inner.assume(none, from_goal=True)
    instantiate_at_named_indices(prover, inner, goal)
    for relation in [] if prover.refuter.close(inner, level) else known_relations(branch)[:4]:
        if relation.op in INEQUALITIES and any(part.is_binder for part in relation.walk()):
            with prover.refuter.clock.share(0.4):
                prover.prove(inner, denial(relation), level)
    return conclude(branch, inner, goal)


def add_bound(branch: Branch, extremum: Term) -> Term:
    """Record that a `max_over` or a `min_over` bounds its terms. Return the `forall` that says none attains it."""
    k, greatest = Term("int", name=f"i'{extremum.depth}'"), extremum.op == "max_over"
    each = instance(extremum, k)
    bound, missed = (
        Term("forall", Term(op, each, extremum), k, *extremum.args[2:])
        for op in (("<=", "<") if greatest else (">=", ">"))
    )
    if branch.first_time(("bound", branch.algebra.formula(bound))):  # in this spelling, before the kernel's
        branch.done.add(("witness", branch.algebra.formula(missed)))
        branch.axiom("definition", extremum if greatest else Term("max_over", -extremum.args[0], *extremum.args[1:]))
        branch.stated.append((bound, False))
    return missed


def bounds_its_term(branch: Branch, extremum: Term, place: Term) -> bool:
    """Compare a `max_over` or a `min_over` with its term at a place that is known to be in its range."""
    missed = add_bound(branch, extremum)
    bound = missed.with_args(Term(missed.args[0].op + "=", *missed.args[0].args), *missed.args[1:])
    branch.axiom("forall_instance", bound, place)
    return branch.knows(instance(bound, place))


def attained(prover: Proving, branch: Branch, extremum: Term, goal: Term, method: Method) -> bool:
    """`method` proves the goal from a new index at which a `max_over` or a `min_over` is known to equal its term."""

    def at(inner: Branch, k: Term) -> bool:
        return bounds_its_term(inner, extremum, k) and method(inner, k)

    missed, inhabited = add_bound(branch, extremum), prover.refuter.easy(branch, extremum.args[2] <= extremum.args[3])
    return inhabited and obtain(prover, branch, missed, goal, at, stated=False)
