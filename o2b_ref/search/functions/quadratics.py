"""Quadratic forms: the discriminant, and what is known of the inner products in which a matrix occurs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.operators import dot
from ...kernel.polynomials import Poly
from ...kernel.terms import ONE, Term, equal, for_all
from ..branch import Branch
from ..proving import Proving
from .laws import Candidate, Law, adds_up, by_cases, derived, gap_of, given_that

_MAX_MOVES = 24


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
    """That an inner product equals an earlier one, or a square, once matrices are moved from side to side."""
    poly, earlier = branch.algebra.poly, set[Poly]()
    laws = {poly(matrix): law for matrix, law in symmetric.items()}
    for start in filter(has_matrix, products):
        paths: list[tuple[Term, list[Candidate]]] = [(start, [])]
        seen = {poly(start)}
        for product, path in paths:
            if path and (poly(product) in earlier or product.args[0] == product.args[1]):
                yield Candidate(equal(start, product), partial(_along, path), 0.1)
                break
            for move in _moves(branch, product, laws):
                if (other := poly(move.fact.args[1])) not in seen and len(paths) < _MAX_MOVES:
                    seen.add(other)
                    paths.append((branch.term_of(other), [*path, move]))
        earlier.add(poly(start))


def _moves(branch: Branch, product: Term, symmetric: dict[Poly, Law]) -> Iterator[Candidate]:
    for u, image in dict.fromkeys([product.args, product.args[::-1]]):
        if image.op == "@":
            matrix, v = image.args
            yield Candidate(
                equal(product, dot(Term("@", Term("transpose", matrix), u), v)), partial(_adjoint, matrix, u, v)
            )
            if (law := symmetric.get(branch.algebra.poly(matrix))) is not None:
                yield Candidate(equal(product, dot(v, Term("@", matrix, u))), partial(_symmetry, law, u, v))


def _along(path: list[Candidate], branch: Branch) -> None:
    for move in path:
        move.argument(branch)
    branch.sign(Term("+", *(gap_of(move.fact) for move in path)))


def has_matrix(product: Term) -> bool:
    return any(side.op == "@" for side in product.args)


def _adjoint(matrix: Term, u: Term, v: Term, branch: Branch) -> None:
    branch.axiom("adjoint", matrix, u, v)


def _symmetry(law: Law, u: Term, v: Term, branch: Branch) -> None:
    law.use(branch, u, v)
