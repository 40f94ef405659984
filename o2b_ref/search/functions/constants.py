"""What a property says of its own constant, given that the space has two points: L ≥ 0, and mu ≤ L."""

from __future__ import annotations

from ...kernel.geometry import SPACE, size
from ...kernel.terms import ONE, TRUE, Term, negation
from ..branch import Branch, conclude, excess, suppose
from ..proving import Proving
from .gradients import Gradients
from .hypotheses import Hypotheses
from .laws import definition_of
from .norms import Norms
from .segments import Segments


def add_constant_bounds(prover: Proving, norms: Norms, branch: Branch) -> None:
    hypotheses, poly = Hypotheses(branch), branch.algebra.poly
    gradients = Gradients(prover, hypotheses)
    segments = Segments(prover, hypotheses, norms, gradients)

    def add(goal: Term, fact: Term, convexity: Term | None = None) -> None:
        f, norm = fact.args[0], fact.args[-1]

        def method(inner: Branch) -> bool:
            e = norms.unit(inner, norm, f.args[1].sort)
            if convexity is None:
                norms.define(inner, definition_of(fact).use(inner, e, e * 0).args[0])
            elif (tangent := segments.tangent(inner, convexity)) is not None:
                gradients.holds(inner, Term("differentiable_at", f, e * 0))
                tangent.use(inner, e * 0, e)
                segments.descent(fact, ONE).use(inner, e * 0, e)
            denied = inner.child()
            denied.assume(negation(goal), stated=False)
            denied.sign(excess(goal)[0] * size(norm, e) ** (1 if convexity is None else 2))
            prover.refuter.close(denied, 0)
            return conclude(inner, denied, goal)

        if branch.first_time(("constant", fact, convexity)) and not prover.refuter.easy(branch, goal):
            suppose(branch, TRUE, goal, method)

    for fact in (*hypotheses["smooth"], *(each for each in hypotheses["lipschitz"] if each.args[2] == SPACE)):
        add(fact.args[1] >= 0, fact)
    for fact in hypotheses["smooth"]:
        for convexity in hypotheses["strongly_convex"]:
            if poly(convexity.args[0]) == poly(fact.args[0]) and convexity.args[2:] == (SPACE, fact.args[2]):
                add(convexity.args[1] <= fact.args[1], fact, convexity)
