"""A relation at one outcome, where each mean is just a number."""

from __future__ import annotations

from ...kernel.terms import Term, implies
from ..branch import INEQUALITIES, Branch, denial
from . import consequences
from .events import by_events, indicators_in
from .inclusion import POINTWISE
from .parts import with_hole
from .proving import Averaging
from .scopes import privately, settled
from .unions import counts

_MAX_EVENTS = 5


def at_an_outcome(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """As algebra from the hypotheses as they are written, and for each value of the goal's indicators."""

    def holds(inner: Branch, event: Term) -> bool:
        def plainly(scope: Branch) -> bool:
            scope.done.add(POINTWISE)
            return prover.prove(scope, event, level) or _by_contraposition(prover, scope, event, level)

        return privately(inner, event, plainly)

    def leaf(inner: Branch, part: Term) -> bool:
        if consequences.has_evident_sign(prover, inner, part):
            return True
        bounds = list(counts(prover, inner, part, holds)) if part.op in INEQUALITIES else []
        rest = part
        for bound in reversed(bounds):  # the count of events is done with, and what is left is about numbers
            rest = with_hole(rest, bound.args[0], bound.args[1])
        if rest != part and prover.by_algebra(inner, rest, level) and prover.refuter.linear(inner, part):
            return True
        return prover.by_algebra(inner, part, level, bounds)

    if 0 < len(indicators_in(branch, goal)) <= _MAX_EVENTS:
        return by_events(branch, goal, leaf, holds)
    return leaf(branch, goal)


def _by_contraposition(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """Where no index can be named for an `exists`, its failure may refute the case in hand."""
    case = branch.stated[-1][0]
    if goal.op != "exists" or case.op not in INEQUALITIES:
        return False
    return prover.prove(branch, implies(denial(goal), denial(case)), level) and settled(branch, goal)
