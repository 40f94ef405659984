"""Induction for statements about means. In the step, sums and products lose their last term, also under a mean."""

from __future__ import annotations

from ...kernel.terms import Term, equal, instance, substitute
from ..branch import Branch, suppose
from ..induction import compared_with
from ..shapes import offset
from .means import UNROLL
from .parts import outcomes_of
from .proving import Averaging
from .scopes import in_both_cases, privately, settled

INDUCTING = "inducting"  # in `Branch.done`


def by_induction(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """Prove a `forall`."""
    first = goal.args[2]

    def step(inner: Branch, k: Term) -> bool:
        body, before = instance(goal, k), instance(goal, k - 1)

        def later(scope: Branch) -> bool:
            scope.done |= {(UNROLL, limit) for limit in _limits(scope, body, k) - _limits(scope, before, k)}
            scope.stated.append((before, False))
            return settled(scope, before) and prover.prove(scope, body, level)

        def at_first(scope: Branch) -> bool:
            scope.axiom("integer_gap", k - first)
            scope.sign(k - first)
            scope.sign((k - 1 - first) + 1)
            scope.axiom("congruence", body, k, first, k)
            return prover.refuter.easy(scope, equal(first, k))

        inner.stated[-1] = (inner.stated[-1][0].args[0], False)  # the hypothesis is stated only where it applies
        return in_both_cases(inner, first <= k - 1, body, lambda scope, holds: (later if holds else at_first)(scope))

    def method(inner: Branch) -> bool:
        inner.done.add(INDUCTING)
        base = instance(goal, first)
        began = suppose(
            inner, first <= goal.args[3], base, lambda scope: prover.prove(scope, base, level), stated=False
        )

        def each(scope: Branch, k: Term) -> bool:
            prover.refuter.easy(scope, first <= goal.args[3])
            return settled(scope, base) and step(scope, k)

        return began and prover.for_each(inner, goal, each, induct=True)

    return privately(branch, goal, method)


def _limits(branch: Branch, term: Term, k: Term) -> set[object]:
    folds = (part for part in term.walk() if part.op in ("sum", "prod", "forall", "exists") and k in part.args[3].free)
    return {branch.algebra.poly(fold.args[3]) for fold in folds}


def on_a_limit(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """Generalise an integer that is the upper limit of a hypothesis, and of a range or an index in the goal."""
    ends = [layer.args[3] for each in prover.hypotheses(branch) for layer, _ in each.layers if layer.op == "forall"]
    places = [x for part in goal.walk() for x in (part.args if part.is_element else part.args[3:4] * part.is_binder)]
    for n in sorted((x for x in goal.free if x.op == "int"), key=lambda x: x.name):
        if not all(any(x.sort == n.sort and offset(branch, x, n) is not None for x in xs) for xs in (ends, places)):
            continue
        bounds = (x for x in compared_with(branch, n) if branch.algebra.is_integer(branch.algebra.poly(x)))
        starts = (x for x in bounds if not outcomes_of(x) and prover.refuter.easy(branch, x <= n))
        for start in sorted(starts, key=lambda x: (not x.free & goal.free, bool(x.free), -x.value))[:1]:
            k = prover.new_index()
            general = Term("forall", substitute(goal, {n: k}), k, start, n)
            if by_induction(prover, branch, general, level):
                branch.axiom("forall_instance", general, n)
                return settled(branch, goal)
    return False
