from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from o2b_ref.reference import ConditionError, InputError, NotSeparableError, Svm, solve_svm
from o2b_ref.reference.svm.duality import box, dual_value, exact_gap
from tests.solvers.dual.exact import data
from tests.test_formulas_match_claims import agree, defined, positive

XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [1, 1, -1, -1]
HALF = Fraction(1, 2)


@pytest.mark.parametrize("C", [1, None])
def test_two_points(C):
    best = solve_svm([[100], [102]], [-1, 1], C, intercept="free")
    assert (best.weights, best.intercept, best.alpha, best.objective, best.margin) == (
        (1,),
        -101,
        (HALF, HALF),
        HALF,
        2,
    )


def test_xor():
    with pytest.raises(NotSeparableError) as raised:
        solve_svm(*XOR, None, intercept="free")
    assert raised.value.witness.point == (HALF, HALF)
    signs = [[1, 1], [-1, -1], [1, -1], [-1, 1]]
    best = solve_svm(signs, XOR[1], None, kernel=lambda u, v: (1 + u[0] * v[0] + u[1] * v[1]) ** 2)
    assert best.alpha == (Fraction(1, 8),) * 4


@settings(max_examples=25)
@given(data(), positive, st.booleans())
def test_it_agrees_with_the_other_exact_solver(case, lam, constant):
    X, y = case
    best = solve_svm(X, y, box(lam=lam, rows=len(y)), intercept="regularised" if constant else "none")
    other = Svm([[*row, constant + 0] for row in X], y, lam)
    assert ((*best.weights, best.intercept), lam * best.objective) == (
        other.minimiser,
        other.objective(other.minimiser),
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernel": lambda u, v: u[0] * v[0] - 1}, "not positive semidefinite"),
        ({"kernel": lambda u, v: int(u != v)}, "not positive semidefinite"),
        ({"kernel": lambda u, v: u[0]}, "not symmetric"),
        ({"kernel": lambda u, v: 0.5}, "may have been rounded"),
        ({"intercept": True}, "intercept must be"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(InputError, match=message):
        solve_svm(*XOR, 1, **options)


def test_the_exact_gap_and_its_conditions():
    def gap(**changes):
        optimum = {"weights": [1], "b": -101, "alpha": [0.5, 0.5], "lam": HALF, "intercept": "free", "hard": False}
        return exact_gap([[(0, 100)], [(0, 102)]], [-1, 1], **optimum | changes)

    assert (gap(), gap(alpha=[0.5, 1]), gap(b=-100.5), gap(alpha=[0.25, 0.25])) == (0, 0, HALF / 2, HALF / 8)
    for changes in ({"alpha": [2, 2]}, {"alpha": [-1, 0]}, {"intercept": "none"}, {"hard": True, "b": -100.5}):
        with pytest.raises(ConditionError):
            gap(**changes)


@settings(max_examples=10)
@given(positive, positive, st.integers(1, 99))
def test_the_formulas_are_those_of_the_claims(a, b, m):
    assert agree(box(lam=a, rows=m), defined("svm-c-and-lambda", "C"), {"lambda": a, "m": m})
    text = defined("svm-weak-duality", "W")
    text = text.replace(defined("svm-weak-duality", "total"), "total").replace(defined("svm-weak-duality", "u"), "u")
    assert agree(dual_value(total=a, squared_norm=b * b), text, {"total": a, "u": f"[{b}]"})
