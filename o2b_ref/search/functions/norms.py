"""Laws of a norm and its dual. The Euclidean norm is one of them, and so is the absolute value of a number."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations, permutations, product

from ...kernel.functions import bounds_above, inner
from ...kernel.geometry import DIMENSION, EUCLIDEAN, size
from ...kernel.operators import dot
from ...kernel.terms import NUMBER, ONE, Term, all_of, equal
from ..branch import INEQUALITIES, Branch
from ..proving import Proving
from ..shapes import pieces_of
from ..tactics.both_sides import sides
from .laws import Candidate, Law, adds_up, by_cases, derived, given_that
from .spans import combination, distinct, ratio

_C, _X = Term("real", name="c"), Term("vector", name="x")
_MAX_LENGTHS = 8


def measure(atom: Term) -> tuple[Term, str] | None:
    """The norm that an atom is a length in, and whether that is its "length" or its "dual"."""
    return (EUCLIDEAN, "length") if atom.op == "norm" else (atom.args[0], atom.op) if atom.op in _SIDES else None


_SIDES = ("length", "dual")


class Norms:
    def __init__(self, prover: Proving) -> None:
        self.prover = prover
        self._holder, self._dual_triangle = cache(self._new_holder), cache(self._new_dual_triangle)

    def define(self, branch: Branch, length: Term) -> Term:
        """Make it known that a length is not negative."""
        if length.meaning is None:
            branch.axiom("definition", length)
        elif not branch.knows(length >= 0):
            self.prover.prove(branch, length >= 0, 1)
        return length

    def absolute(self, branch: Branch, c: Term) -> Term:
        """|c|, without the bars if the sign of c is known. It is known to equal |c|, and not to be negative."""
        plain = next((x for x in (c, -c) if self.prover.refuter.easy(branch, x >= 0)), Term("abs", c))
        if not branch.knows(all_of(equal(Term("abs", c), plain), plain >= 0)):
            branch.axiom("definition", Term("abs", c), optional=False)
            self.prover.refuter.by_contradiction(branch, Term("abs", c) <= plain, 0)
        return plain

    def scale(self, branch: Branch, norm: Term, c: Term, x: Term) -> Term:
        """Make it known that the length of c·x is |c| times that of x, and return that product."""
        factor, length = self.absolute(branch, c), size(norm, x)
        same = equal(size(norm, c * x), factor * length)
        if x.sort == NUMBER:
            for term in (length, size(norm, c * x)):
                branch.axiom("definition", term, optional=False)
            all(self.prover.refuter.by_contradiction(branch, Term(op, *same.args), 1) for op in ("<=", ">="))
        else:
            branch.axiom("norm_scaling", norm, c, x)
            branch.sign((size(norm, c * x) - Term("abs", c) * length) + (Term("abs", c) - factor) * length)
        return factor * length

    def holder(self, branch: Branch, norm: Term, g: Term, x: Term) -> None:
        """Make it known that |⟨g, x⟩| is at most the dual length of g times the length of x."""
        bound = size(norm, g, "dual") * size(norm, x)
        if x.sort == NUMBER:
            for term in bound.args:
                branch.axiom("definition", term, optional=False)
            all(self.prover.refuter.by_contradiction(branch, side * g * x <= bound, 1) for side in (ONE, -ONE))
        elif norm == EUCLIDEAN:
            branch.axiom("cauchy_schwarz", g, x)
        else:
            self._holder(norm).use(branch, g, x)

    def _new_holder(self, norm: Term) -> Law:
        prover, (g, x) = self.prover, (self.prover.new_variable(_X) for _ in "gx")
        dual, length = size(norm, g, "dual"), size(norm, x)
        both = all_of(dot(g, x) <= dual * length, -dot(g, x) <= dual * length)

        def at_the_origin(branch: Branch) -> None:
            branch.axiom("congruence", dot(g, hole := prover.new_variable(x)), hole, x, x * 0)
            all(adds_up(prover, branch, goal, dual * length) for goal in both.args)

        def elsewhere(branch: Branch) -> None:
            inverse = ONE / length
            branch.axiom("definition", inverse)
            for sign, goal in zip((ONE, -ONE), both.args, strict=True):
                self.scale(branch, norm, sign * inverse, x)
                adds_up(prover, branch, size(norm, unit := sign * inverse * x) <= 1)
                Law(bounds_above(dual, dual)).use(branch, unit)
                adds_up(prover, branch, goal, (dual - dot(g, unit)) * length, (inverse * length - 1) * dot(g, x))

        def argument(branch: Branch) -> None:
            branch.axiom("least_bound", dual, dual)
            self.define(branch, length)
            given_that(branch, length <= 0, both, at_the_origin)
            given_that(branch, length > 0, both, elsewhere)
            by_cases(branch, length > 0, both)

        return derived([g, x], [], both, argument)

    def _new_dual_triangle(self, norm: Term) -> Law:
        """The dual length of a·g + b·h is at most p times that of g and q times that of h, for p ≥ |a| and q ≥ |b|."""
        prover, new = self.prover, self.prover.new_variable
        a, b, p, q, g, h, x = (new(like) for like in (_C, _C, _C, _C, _X, _X, _X))
        whole, parts = size(norm, a * g + b * h, "dual"), [(a, p, g), (b, q, h)]
        bound = p * size(norm, g, "dual") + q * size(norm, h, "dual")

        def in_the_ball(branch: Branch) -> None:
            products = []
            for c, most, v in parts:
                self.holder(branch, norm, v, x)
                dual = self.define(branch, size(norm, v, "dual"))
                for sign in (ONE, -ONE):
                    adds_up(prover, branch, sign * dot(v, x) <= dual, dual * (ONE - size(norm, x)))
                    products.append((most + sign * c) * (dual - sign * dot(v, x)))
            adds_up(prover, branch, dot(a * g + b * h, x) <= bound, *products)

        def argument(branch: Branch) -> None:
            derived([x], [size(norm, x) <= 1], dot(a * g + b * h, x) <= bound, in_the_ball).use(branch)
            branch.axiom("least_bound", whole, bound)

        return derived([a, b, p, q, g, h], [p >= a, p >= -a, q >= b, q >= -b], whole <= bound, argument)

    def triangle(self, branch: Branch, norm: Term, side: str, a: Term, x: Term, b: Term, y: Term) -> None:
        """Make it known that the length of a·x + b·y is at most |a| times that of x and |b| times that of y."""
        p, q = self.absolute(branch, a), self.absolute(branch, b)
        if side == "dual":
            all(
                self.prover.refuter.easy(branch, most >= sign * c)
                for most, c in ((p, a), (q, b))
                for sign in (ONE, -ONE)
            )
            self._dual_triangle(norm).use(branch, a, b, p, q, x, y)
        else:
            bound = self.scale(branch, norm, a, x) + self.scale(branch, norm, b, y)
            branch.axiom("norm_triangle", norm, a * x, b * y)
            adds_up(self.prover, branch, size(norm, a * x + b * y) <= bound)

    def unit(self, branch: Branch, norm: Term, sort: str) -> Term:
        """A point whose length is known to be above 0."""
        if sort == NUMBER:
            return ONE
        branch.axiom("definition", DIMENSION)
        branch.axiom("orthonormal", ONE, ONE)
        length = self.define(branch, size(norm, e := Term("unit", ONE)))
        self.prover.refuter.by_contradiction(branch, length > 0, 1)
        return e

    def without_root(self, candidate: Candidate) -> list[Candidate]:
        """A bound on a Euclidean length, and its square. For one on an absolute value, its two sides."""
        if candidate.fact.op not in INEQUALITIES:
            return [candidate]
        low, high = sides(candidate.fact)[:2]

        def from_it(identity: Term, fact: Term) -> Candidate:
            def argument(branch: Branch) -> None:
                candidate.argument(branch)
                self.define(branch, low)
                branch.sign(identity)

            return Candidate(fact, argument, candidate.weight * 0.9)

        if low.op == "abs":
            return [from_it((high - low) + (low - side), side <= high) for side in pieces_of(low)]
        return [candidate, from_it((high - low) * ((high - low) + low * 2), low**2 <= high**2)][
            : 1 + (low.op == "norm")
        ]

    def candidates(self, branch: Branch, lengths: list[Term], triangles: bool) -> Iterator[Candidate]:
        """What relates these lengths: Hölder's inequality, scaling, and perhaps the triangle inequality."""
        groups: dict[tuple[Term, str], list[Term]] = {}
        for atom in lengths:
            if (key := measure(atom)) is not None:
                groups.setdefault(key, []).append(atom.args[-1])
        for (norm, side), vectors in groups.items():
            vectors = distinct(branch, vectors)[:_MAX_LENGTHS]
            others = groups.get((norm, "length"), []) if side == "dual" else []
            for g, x in combinations(vectors, 2) if norm == EUCLIDEAN else product(vectors, others):
                for sign in (ONE, -ONE):
                    fact = sign * inner(g, x) <= size(norm, g, "dual") * size(norm, x)
                    yield Candidate(fact, partial(self.holder, norm=norm, g=g, x=x))
            yield from self._linear(branch, norm, side, vectors, triangles)

    def _linear(
        self, branch: Branch, norm: Term, side: str, vectors: list[Term], triangles: bool
    ) -> Iterator[Candidate]:
        def bounded(z: Term, a: Term, x: Term, b: Term, y: Term) -> Candidate:
            parts = (self.absolute(branch, c) * size(norm, v, side) for c, v in ((a, x), (b, y)))
            return Candidate(
                size(norm, z, side) <= Term("+", *parts), lambda b_: self.triangle(b_, norm, side, a, x, b, y), 0.8
            )

        poly, zero = branch.algebra.poly, ONE * 0
        for z, x in permutations(vectors, 2):
            if (c := ratio(poly(z), poly(x))) is not None and side == "dual":
                yield bounded(z, branch.term_of(c), x, zero, x)
            elif c is not None:
                fact = equal(size(norm, z), self.absolute(branch, factor := branch.term_of(c)) * size(norm, x))
                yield Candidate(fact, partial(self.scale, norm=norm, c=factor, x=x), 0.3)
        for z in vectors:
            if not poly(z).terms:
                yield bounded(z, zero, z, zero, z)
            for x, y in combinations([other for other in vectors if triangles and other is not z], 2):
                if (weights := combination(branch, z, x, y)) is not None:
                    yield bounded(z, weights[0], x, weights[1], y)
