"""What a property says of its own constant, given that the space has two points: L ≥ 0, and mu ≤ L.

The space is also unbounded, so a function that is Lipschitz on all of it has mu ≤ 0.
"""

from __future__ import annotations

from functools import partial
from itertools import product

from ...kernel.geometry import SPACE, size
from ...kernel.terms import ONE, TRUE, ZERO, Term, negation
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
    for fact, convexity in product(hypotheses["lipschitz"], hypotheses["strongly_convex"]):
        f, mu, *rest = convexity.args
        is_global = fact.args[2] == SPACE and tuple(rest) == fact.args[2:] and poly(f) == poly(fact.args[0])
        if is_global and mu != ZERO and branch.first_time(("constant", fact, convexity)):
            suppose(branch, TRUE, mu <= 0, partial(_is_flat, prover, norms, fact, convexity))


def _is_flat(prover: Proving, norms: Norms, lipschitz: Term, convexity: Term, branch: Branch) -> bool:
    """The chord between two far points, ±c·e, would be higher above the origin than the slope allows."""
    (f, constant, _, norm), mu = lipschitz.args, convexity.args[1]
    length = size(norm, e := norms.unit(branch, norm, f.args[1].sort))
    denied = branch.child()
    denied.assume(mu > 0, from_goal=True, stated=False)
    denied.sign(mu * length)
    denied.axiom("definition", inverse := ONE / (mu * length))
    denied.sign(inverse * (mu * length))
    prover.refuter.easy(denied, inverse > 0)
    denied.sign(c := (constant * 2 + 1) * inverse)
    definition_of(convexity).use(denied, c * e, -c * e, ONE / 2)
    for end in (c, -c):
        norms.define(denied, definition_of(lipschitz).use(denied, end * e, e * 0).args[0])
        denied.sign((size(norm, end * e) - norms.scale(denied, norm, end, e)) * constant)
    width = norms.scale(denied, norm, c * 2, e)
    products = [
        (size(norm, c * 2 * e) - width) * (size(norm, c * 2 * e) + width) * mu,
        (inverse * mu * length - 1) * (constant * 2 + 1) * width,
        c * length,
    ]
    for each in products:
        denied.sign(each)
    prover.refuter.close(denied, 0)
    return conclude(branch, denied, mu <= 0)
