"""Axiom instances for inner products and norms."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations, product

from ...kernel.operators import dot
from ...kernel.polynomials import Poly
from ...kernel.steps import HaveStep
from ...kernel.terms import VECTOR, Term
from ..branch import uses_goal
from .instantiation import Instantiator

_VECTOR_HOLE = Term("vector", name="z'")
_MAX_BASIC = 12


class VectorInstantiator(Instantiator):
    def vectors(self) -> None:
        def distinct(vectors: Iterable[Term]) -> list[Term]:
            polys = {poly.monic()[1]: v for v in vectors if (poly := self.algebra.poly(v)).terms}
            return list(polys.values())

        norms = [atom.args[0] for atom in self.atoms("norm")]
        products = self.written("dot")[:10]
        written = distinct([*norms, *(side for term in products for side in term.args)])[:10]
        basic = [atom for atom in self.atoms() if atom.sort == VECTOR]
        self.equations()
        pairs = [term.args for term in products]
        if self.level > 1 or len(norms) <= 4:
            pairs += combinations(norms[:6], 2)
        for u, v in pairs:
            self.branch.axiom("cauchy_schwarz", u, v)
        combined = [w for u, v in combinations(written[:6], 2) for w in (u - v, u + v)] if self.level > 1 else []
        for poly, why in list(self.branch.why.items()):
            if uses_goal(why) and len(poly.terms) <= 30:
                combined += self._completed_squares(poly, 3)
        for vector in distinct([*basic, *written, *combined])[:100]:
            self.branch.axiom("vector_square", vector)
        self.define_all()

    def triangles(self) -> None:
        """Add the triangle inequalities of three norms that occur unsquared, if a signed sum of the vectors is 0."""
        poly, atoms = self.algebra.poly, self.algebra.atoms
        odd = {x for fact in self.branch.signs if len(fact.terms) > 1 for m in fact.terms for x in m if m.count(x) % 2}
        norms = [atoms[x] for x in sorted(odd) if atoms[x].op == "norm"][:_MAX_BASIC]
        for three, (s, t) in product(combinations(norms, 3), product((1, -1), repeat=2)):
            sides = dict(zip(three, (1, s, t), strict=True))
            if not sum((poly(norm.args[0]).scaled(sign) for norm, sign in sides.items()), Poly()).terms:
                for a, b, c in (three, (*three[1:], three[0]), (three[2], *three[:2])):
                    self._triangle(a, b, c, sides[a] * sides[b])

    def _triangle(self, a: Term, b: Term, c: Term, sign: int) -> None:
        """c <= a + b for the norms of u, v and ±(u + sign·v)."""
        (u,), (v,), (w,), inner = a.args, b.args, c.args, self.branch.child()
        inner.assume(c > a + b, stated=False)
        inner.axiom("cauchy_schwarz", u, v)
        nulls = (dot(w, w) - c * c, a * a - dot(u, u), b * b - dot(v, v))
        longer = c - a - b
        inner.sign(Term("+", longer * (longer + (a + b) * 2), (a * b - dot(u, v) * sign) * 2, *nulls))
        if inner.conflict is not None and not self.branch.knows(c <= a + b):
            steps, needs, _ = inner.proof(inner.conflict)
            self.branch.infer(HaveStep(c <= a + b, steps), c <= a + b, needs)

    def equations(self) -> list[Term]:
        """Multiply each known equation of vectors by the basic vectors. Returns the differences of their sides."""
        basic = [atom for atom in self.atoms() if atom.sort == VECTOR]
        known = [fact for fact in self.written("==") if fact.args[0].sort == VECTOR and self.branch.knows(fact)]
        for equation, vector in product(known, basic[:_MAX_BASIC]):
            self.branch.axiom("congruence", dot(_VECTOR_HOLE, vector), _VECTOR_HOLE, *equation.args)
        return [equation.args[0] - equation.args[1] for equation in known]

    def _completed_squares(self, poly: Poly, depth: int) -> list[Term]:
        """Where poly = a·<w, w> + <b, w> + c, the vector 2a·w + b; then the same for the discriminant."""
        atoms = self.algebra.atoms
        form = Poly()
        for monomial, coefficient in poly.terms.items():
            norms = [x for x in set(monomial) if atoms[x].op == "norm" and monomial.count(x) == 2]
            rest = Poly.of(coefficient, *(x for x in monomial if x not in norms[:1]))
            form += rest * self.algebra.poly(dot(*atoms[norms[0]].args * 2)) if norms else rest
        found = []
        for square in [
            atoms[x] for x in sorted(form.unknowns) if atoms[x].op == "dot" and len(set(atoms[x].args)) == 1
        ]:
            w, parts, a = square.args[0], list[Term](), Poly()
            for monomial, coefficient in form.terms.items():
                grams = [x for x in monomial if atoms[x].op == "dot"]
                if len(grams) == 1 and w in (sides := atoms[grams[0]].args):
                    scale = Poly.of(coefficient, *(x for x in monomial if x != grams[0]))
                    a += scale if sides[0] == sides[1] else Poly()
                    parts.append(self.branch.term_of(scale) * (w * 2 if sides[0] == sides[1] else sides[sides[0] == w]))
            if len(parts) > 1 and a.terms:
                found.append(vector := Term("+", *parts))
                if depth > 1 and len(a.terms) == 1 and len(found) < 12:
                    found += self._completed_squares(
                        self.algebra.poly(dot(vector, vector)) - (a * form).scaled(4), depth - 1
                    )
        return found
