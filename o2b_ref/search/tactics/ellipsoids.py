"""The least value of a linear form over an ellipsoid, by Cauchy-Schwarz. A sine and a cosine are the usual case."""

from __future__ import annotations

from ...kernel.polynomials import Poly
from ...kernel.terms import Term
from ..branch import Branch, have
from ..polynomial.elimination import split
from .signs import SignProver, above_zero


def by_ellipsoid(signs: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
    """Where Σ kᵢuᵢ² ≤ 1, a + Σ bᵢuᵢ is at least 0 if a > 0 and a² ≥ Σ bᵢ²/kᵢ."""
    poly, atoms, term_of = branch.algebra.poly(f), branch.algebra.atoms, branch.term_of
    for fact in [fact for fact in branch.signs if () in fact.terms and len(fact.terms) > 2]:
        room = fact.scaled(1 / fact.terms[()])
        axes = {m[0]: -c for m, c in room.terms.items() if len(m) == 2 and m[0] == m[1] and c < 0}
        if len(axes) < len(room.terms) - 1 or -1 in branch.signs_of(room) or poly.unknowns.isdisjoint(axes):
            continue
        inside = frozenset().union(*(atoms[x].free for x in axes))
        is_linear = all(sum(x in axes for x in monomial) <= 1 for monomial in poly.terms)
        if not is_linear or any(atoms[x].free & inside for x in poly.unknowns - axes.keys()):
            continue
        a = term_of(Poly((m, c) for m, c in poly.terms.items() if axes.keys().isdisjoint(m)))
        slopes = {x: term_of([*split(poly, x), Poly()][1]) for x in axes}
        margin = Term("+", a**2, *(-(slopes[x] ** 2) * (1 / k) for x, k in axes.items()))
        if signs.prove(branch, a, True, depth - 1) and signs.prove(branch, margin, strict, depth - 1):
            squares = ((a * atoms[x] + slopes[x] * (1 / k)) ** 2 * k for x, k in axes.items())
            branch.sign(Term("+", margin, a**2 * term_of(room), *squares))
            have(branch, above_zero(f, strict), lambda inner, a=a: inner.sign(a * f))  # type: ignore[misc]
            return branch.knows(above_zero(f, strict))
    return False
