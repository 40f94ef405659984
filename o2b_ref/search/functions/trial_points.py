"""Points that a claim does not mention, at which a proof often applies a hypothesis."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from ...kernel.calculus import directional
from ...kernel.geometry import EUCLIDEAN
from ...kernel.limits import Rejected
from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, ONE, Term, substitute
from ..branch import Branch, subterms
from .columns import by_monomial
from .gradients import represented
from .laws import gap_of
from .situation import Situation
from .spans import ratio


def trial_points(situation: Situation, points: Sequence[Term]) -> Iterator[Term]:
    hypotheses, branch = situation.hypotheses, situation.branch
    gradients = [x for x in map(situation.rewritten, situation.subterms("grad")) if x.op == "grad"]
    for f, constant, norm in (fact.args for fact in hypotheses["smooth"]):  # a gradient step
        if norm == EUCLIDEAN and situation.prover.refuter.easy(branch, constant > 0):
            starts = [x.args[1] for x in gradients] or points
            yield from (x - Term("grad", f, x) / constant for x in starts if x.sort == f.args[1].sort)
    slopes = [
        (fact.args[2], fact.args[0]) for fact in hypotheses["subgradient"] if branch.algebra.poly(fact.args[0]).terms
    ]
    slopes += [(x.args[1], x) for x in gradients if hypotheses["lipschitz"]]
    for start, slope in slopes:  # a step along a slope, or along what the goal multiplies it by
        products = (x.args for x in subterms(situation.goal) if x.op == "dot" and slope in x.args)
        directions = [u if v == slope else v for u, v in products] or [slope]
        yield from (start + sign * direction for direction, sign in product(directions, (ONE, -ONE)))
    if any(part.op == "@" for law in situation.laws for part in law.statement.walk()):
        yield from (x + sign * y for x, y in combinations(points[:3], 2) for sign in (-ONE, ONE) if x.sort == y.sort)
    if hypotheses["strongly_convex"]:
        yield from _mixed_arguments(branch, situation.goal)


def _mixed_arguments(branch: Branch, goal: Term) -> Iterator[Term]:
    """Where the goal has θ·f(a) + (1 − θ)·f(b) on its greater side, θ·a + (1 − θ)·b."""
    atoms, terms = branch.algebra.atoms, by_monomial(branch, gap_of(goal)).items()
    calls = [(atoms[m[0]], c) for m, c in terms if len(m) == 1 and atoms[m[0]].op == "call"]
    for (one, theta), (other, rest) in combinations(calls, 2):
        if one.family == other.family and (theta + rest).constant == 1 and len(one.args) == 2:
            yield branch.term_of(theta) * one.args[1] + branch.term_of(rest) * other.args[1]


def vertex(branch: Branch, relation: Term, x: Term) -> Term | None:
    """Where the part of a relation that is a quadratic in x, with a multiple of ⟨x, x⟩ or x², is stationary."""
    atoms, explicit = branch.algebra.atoms, Poly()
    for monomial, c in branch.algebra.poly(gap_of(relation)).terms.items():
        moving = [atoms[k] for k in monomial if x in atoms[k].free]
        is_polynomial = all(x not in v.free or v == x for each in moving if each.op != "norm" for v in _sides(each))
        if is_polynomial and sum(each.op == "norm" for each in moving) % 2 == 0:
            explicit += Poly.of(c, *monomial)
    direction = ONE if x.sort == NUMBER else Term("vector", name="?d")
    try:
        slope = directional(Term("fn", branch.term_of(explicit), x), x, direction)[0]
    except Rejected:
        return None
    if (gradient := slope if x.sort == NUMBER else represented(branch, slope, direction)) is None:
        return None
    at_0 = substitute(gradient, {x: x * 0})
    curvature = ratio(branch.algebra.poly(gradient - at_0), branch.algebra.poly(x))
    if curvature is None or len(curvature.terms) != 1 or x in (scale := branch.term_of(curvature)).free:
        return None
    found = branch.algebra.poly(-at_0 / scale)
    return branch.term_of(found) if found.terms and x not in branch.term_of(found).free else None


def _sides(atom: Term) -> tuple[Term, ...]:
    return atom.args if atom.op == "dot" else (atom,)
