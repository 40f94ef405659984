"""Quadratic forms: the discriminant, and what is known of the inner products in which a matrix occurs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.operators import dot
from ...kernel.terms import ONE, Term, equal, for_all
from ..branch import Branch
from ..proving import Proving
from .laws import Candidate, Law, adds_up, by_cases, derived, given_that
from .spans import distinct

_MAX_PRODUCTS = 60


def discriminant(prover: Proving) -> Law:
    """If a·s² − 2b·s + c is never negative, and nor is a, then b² ≤ a·c."""
    a, b, c, s = (prover.new_variable(Term("real", name=name)) for name in "abcs")
    never_negative, goal = Law(for_all(a * s**2 - b * s * 2 + c >= 0, s)), b**2 <= a * c

    def curved(branch: Branch) -> None:
        branch.axiom("definition", inverse := ONE / a)
        least = never_negative.use(branch, b * inverse).args[0]
        adds_up(prover, branch, goal, least * a, (inverse * a - 1) * b**2 * (inverse * a - 1))

    def sloping(branch: Branch) -> None:
        branch.axiom("definition", inverse := ONE / b)
        never_negative.use(branch, root := (c + 1) * inverse / 2)
        adds_up(prover, branch, goal, a * root**2, (inverse * b - 1) * (c + 1))

    def straight(branch: Branch) -> None:
        given_that(branch, Term("!=", b, b * 0), goal, sloping)
        given_that(branch, equal(b, 0), goal, lambda flat: flat.sign(b * b - a * c))
        by_cases(branch, equal(b, 0), goal)

    def argument(branch: Branch) -> None:
        given_that(branch, a > 0, goal, curved)
        given_that(branch, a <= 0, goal, straight)
        by_cases(branch, a > 0, goal)

    return derived([a, b, c], [a >= 0, never_negative.statement], goal, argument)


def form_cauchy_schwarz(prover: Proving, matrix: Term, symmetry: Law, sign: Law) -> Law:
    """⟨x, Ay⟩² ≤ ⟨x, Ax⟩·⟨y, Ay⟩, for a matrix with the laws of being positive semidefinite."""
    x, y, s = (prover.new_variable(Term(kind, name="x")) for kind in ("vector", "vector", "real"))
    a, b, c = (dot(u, Term("@", matrix, v)) for u, v in ((y, y), (x, y), (x, x)))
    quadratic = a * s**2 - b * s * 2 + c >= 0

    def on_the_line(branch: Branch) -> None:
        sign.use(branch, x - s * y)
        left, right = symmetry.use(branch, x, y).args
        adds_up(prover, branch, quadratic, (left - right) * s)

    def argument(branch: Branch) -> None:
        derived([s], [], quadratic, on_the_line).use(branch)
        sign.use(branch, y)
        discriminant(prover).use(branch, a, b, c)

    return derived([x, y], [], b**2 <= c * a, argument, 2.0)


def transpositions(branch: Branch, products: list[Term], symmetric: dict[Term, Law]) -> Iterator[Candidate]:
    """The equations that move a matrix from one side of an inner product to the other, and so on."""
    poly, pending = branch.algebra.poly, list(products)
    seen, laws = set(map(poly, products)), {poly(matrix): law for matrix, law in symmetric.items()}
    for product in pending:
        for u, image in distinct_sides(product):
            matrix, v = image.args
            others = [(dot(Term("@", Term("transpose", matrix), u), v), partial(_adjoint, matrix, u, v))]
            if poly(matrix) in laws:
                others.append((dot(v, Term("@", matrix, u)), partial(_symmetry, laws[poly(matrix)], u, v)))
            for other, argument in others:
                yield Candidate(equal(product, other), argument, 0.1)
                if poly(other) not in seen and len(pending) < _MAX_PRODUCTS:
                    seen.add(poly(other))
                    pending += distinct(branch, branch.atoms_of(poly(other)))


def distinct_sides(product: Term) -> list[tuple[Term, Term]]:
    return [(u, v) for u, v in dict.fromkeys([product.args, product.args[::-1]]) if v.op == "@"]


def _adjoint(matrix: Term, u: Term, v: Term, branch: Branch) -> None:
    branch.axiom("adjoint", matrix, u, v)


def _symmetry(law: Law, u: Term, v: Term, branch: Branch) -> None:
    law.use(branch, u, v)
