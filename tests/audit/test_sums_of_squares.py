"""The search for sums of squares gives exact identities, and none for a claim that is barely false."""

from fractions import Fraction
from math import inf
from pathlib import Path

import numpy as np
import pytest

from o2b_ref.claims.files import load
from o2b_ref.kernel.polynomials import Poly
from o2b_ref.search.clock import Clock
from o2b_ref.search.derivation import Derivation
from o2b_ref.search.polynomial.elimination import NULL, System
from o2b_ref.search.polynomial.gram_matrices import Block
from o2b_ref.search.polynomial.ideals import Ideal
from o2b_ref.search.polynomial.interior_point import most_definite
from o2b_ref.search.polynomial.null_spaces import rational_kernel
from o2b_ref.search.polynomial.semidefinite import drop_unmatched, solve
from tests.helpers import claim, outcome

FILE = Path(__file__).with_name("sums_of_squares.toml")
CLAIMS = [each for document in load([FILE]) for each in document.claims if not each.id.startswith("std")]


@pytest.mark.slow
@pytest.mark.parametrize("subject", CLAIMS, ids=lambda subject: subject.id)
def test_each_device_gives_a_certificate_that_the_kernel_accepts(subject):
    found = outcome(subject)
    assert found.verdict == "proved"
    assert found.certificate["proof"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("(a^2 + b^2 + c^2)^2 >= (3 + 1/10^14)*(a^3*b + b^3*c + c^3*a)", []),
        ("(x^2 - 2)^2 + (x*y - 1)^2 > 0", []),
        ("x^4 - 3*x^2 + 9/4 >= 1/10^30", []),
        ("x + y <= 1.414213562373", ["x^2 + y^2 == 1"]),
    ],
)
def test_a_barely_false_goal_gets_no_identity(show, assume):
    subject = claim(show, *assume)
    derivation = Derivation(subject, Clock(60))
    assert not derivation.prover.squares.attempt(derivation.branch, subject.last_step.relation, 1)


def univariate(coefficients, size):
    """The blocks of the identity c·(−p) + (a sum of squares in 1, x, ..., x^(size − 1)) = 0."""
    places, goal = {}, Poly(((0,) * k, -Fraction(c)) for k, c in enumerate(coefficients))
    powers = [Poly.of(1, *[0] * k) for k in range(2 * size - 1)]
    return goal, [
        Block(np.zeros((1, 1), dtype=int), [goal], places, wanted=True, strict=True),
        Block(np.add.outer(range(size), range(size)), powers, places, wanted=False, strict=True),
    ]


@pytest.mark.parametrize(
    "coefficients",
    [
        [1, -1, 0, 0, 1],
        [2, 0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, 0, 0, -1, 1],  # too large to be factored exactly
        [49, -42, 58, -42, 9],  # (3x − 7)²(x² + 1)
        [4, 0, 0, 0, -3, 0, 1],  # (x² − 2)²(x² + 1)
    ],
)
def test_the_squares_add_up_exactly(coefficients):
    goal, blocks = univariate(coefficients, len(coefficients) // 2 + 1)
    ((weight, (root,)),), squares = solve(blocks, Clock(inf))
    roots = [(w, Poly(((0,) * k, Fraction(c)) for k, c in enumerate(row))) for w, row in squares]
    assert min(weight, *(w for w, _ in roots)) > 0
    assert sum(((r * r).scaled(w) for w, r in roots), goal.scaled(weight * root**2)) == Poly()


def test_a_polynomial_that_changes_sign_has_no_squares():
    assert solve(univariate([1, 0, -3, 0, 1], 3)[1], Clock(inf)) is None


def test_monomials_outside_half_the_newton_polytope_are_dropped():
    _, blocks = univariate([0, 0, 1, 1, 1], 5)
    drop_unmatched(blocks)
    assert blocks[1].face.any(axis=1).astype(bool).tolist() == [False, True, True, False, False]


@pytest.mark.parametrize(("ratio", "sign"), [(0.5, 1), (1, 0), (1.001, -1)])
def test_the_solver_finds_the_sign_of_the_least_eigenvalue(ratio, sign):
    solution = most_definite(np.array([[1.0, 0, -1], [ratio, -1, 0]]), [2], Clock(inf))
    assert (-1 if solution is None else np.sign(round(solution.margin, 9))) == sign


def test_an_algebraic_null_direction_gives_its_rational_parts():
    direction = np.array([1, 2**0.5, 2, 3 - 2**0.5])
    dual = np.outer(direction, direction) / (direction @ direction)
    rows = np.array(rational_kernel(np.eye(4) - dual, dual, 2))
    assert np.linalg.matrix_rank(rows) == np.linalg.matrix_rank([*rows, [1, 0, 2, 3], [0, 1, 0, -1]]) == 2


def test_the_ideal_derives_what_its_equations_imply_together():
    branch = Derivation(claim("x^3 == y", "x^2 == y^2", "x*y == 1"), Clock(60)).branch
    ideal = Ideal(branch, [row for row in System(branch).rows if row.signs == NULL], [], len, Clock(inf))
    consequence = claim("x^3 == y").last_step.relation
    poly = branch.algebra.poly(consequence.args[0] - consequence.args[1])
    multiples, remainder = ideal.divide(poly)
    assert remainder == ideal.normal_form(poly) == Poly()
    assert sum((factor * row.poly for factor, row in multiples), Poly()) == poly
    for _, row in multiples:
        row.establish(branch)
        assert branch.signs_of(row.poly) == NULL


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "bound", "barely_false"),
    [("two-gradient-steps", "/10", "/10.01"), ("vectors-with-an-irrational-bound", "2*sqrt(2)", "2.8284")],
)
def test_a_bound_on_vectors_that_is_barely_too_good_is_refuted(name, bound, barely_false):
    (fields,) = (each.fields for each in CLAIMS if each.id == name)
    subject = claim(fields.show.replace(bound, barely_false), *fields.assume, vectors=list(fields.vectors))
    assert outcome(subject).verdict == "refuted"
