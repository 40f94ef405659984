"""That every element of a sequence lies in a set, by induction along its update rule."""

from __future__ import annotations

from ...kernel.terms import Term, implies, instance
from ..branch import Branch
from ..proving import Proving
from .laws import by_cases, given_that
from .updates import Update


def add_membership(prover: Proving, branch: Branch, update: Update, region: Term) -> None:
    """If the first iterate is in the set, try to show that all are."""
    t = update.index
    always = Term("forall", Term("in", update.before, region), t, update.first, update.last + 1)

    def step(inner: Branch, k: Term) -> bool:
        goal = instance(always, k)

        def at_the_start(start: Branch) -> None:
            start.axiom("integer_gap", update.first + 1 - k)
            start.axiom("congruence", always.args[0], t, update.first, k)
            prover.refuter.linear(start, k <= update.first)

        inner.stated.append((implies(update.first <= k - 1, instance(always, k - 1)), False))
        later = given_that(inner, update.first <= k - 1, goal, lambda after: prover.prove(after, goal, 0))
        return (
            later
            and given_that(inner, update.first > k - 1, goal, at_the_start)
            and by_cases(inner, update.first <= k - 1, goal)
        )

    if branch.first_time(always) and branch.knows(instance(always, update.first)) and not branch.knows(always):
        prover.for_each(branch, always, step, induct=True)
