"""AdaBoost: the exact run, its margin bound, and the fast solver against both."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse

from o2b_ref import reference
from o2b_ref.reference import ConditionError, InputError, LimitError
from o2b_ref.reference.svm.margin_bound import MarginBound
from o2b_ref.solvers import adaboost
from o2b_ref.testing import datasets
from tests.test_formulas_match_claims import agree, defined

LINE = [[0], [1], [2]], [1, -1, 1]
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]


def test_a_run_worked_by_hand():
    """Each stump is wrong on one row. Its weight is 1/3, then 1/4 as one of two right rows, then 1/6."""
    exact, fast = reference.adaboost(*LINE, 3), adaboost(*LINE, 3)
    assert exact.errors == (Fraction(1, 3), Fraction(1, 4), Fraction(1, 6))
    assert fast.errors == pytest.approx([1 / 3, 1 / 4, 1 / 6])
    assert sorted(fast.margins()) == pytest.approx([math.log(x) / math.log(30) for x in (6 / 5, 10 / 3, 15 / 2)])
    product = math.prod(2 * math.sqrt(error * (1 - error)) for error in fast.errors)
    assert (exact.margin_bound(0).lhs, float(exact.margin_bound(0).rhs)) == (0, pytest.approx(product))
    assert product <= fast.margin_bound(0) <= product * 1.0001
    assert (exact.margin_bound("0.1").lhs, fast.margin_bound(1)) == (Fraction(1, 3), 1)


@settings(max_examples=60)
@given(datasets(max_rows=9, both_classes=True), st.sampled_from([np.array, sparse.csr_array]), st.floats(-1, 1))
def test_the_fast_run_is_an_exact_run_and_keeps_its_bound(data, form, gamma):
    X, y = data
    try:
        fast = adaboost(form(X), y, 6)
    except ConditionError:
        with pytest.raises(ConditionError, match="better than chance"):
            reference.adaboost(X, y, 1)
        return
    if fast.margin_bound(0) is None:
        with pytest.raises(ConditionError, match="never wrong"):
            reference.adaboost(X, y, 1)
        return
    exact = reference.adaboost(X, y, len(fast.stumps), stumps=fast.stumps)
    for name, values in {"errors": fast.errors, "least_errors": fast.errors, "margins": fast.margins()}.items():
        assert values == pytest.approx([float(x) for x in getattr(exact, name)], abs=1e-11)
    assert y * fast.scores(form(X)) == pytest.approx(fast.margins())
    check = exact.margin_bound(gamma)
    assert check.verdict != "fails"
    assert min(1, float(check.rhs)) <= fast.margin_bound(gamma) <= min(1, float(check.rhs) * 1.002)


@settings(max_examples=15)
@given(st.lists(st.fractions("1/50", "1/2", max_denominator=50), min_size=1, max_size=3), st.fractions(-1, 1))
def test_the_formula_is_the_claims_and_the_usual_product(errors, gamma):
    assume(gamma.denominator < 10**9)
    factor = defined("boost-margin", "f[1]")
    exponent = " + ".join(f"({factor.replace('epsilon[1]', f'({error})')})" for error in errors)
    product = "*".join(f"2*sqrt(({error})^(1 - gamma)*(1 - {error})^(1 + gamma))" for error in errors)
    assert agree(MarginBound(errors)(gamma), f"exp({exponent})", {"gamma": gamma})
    assert agree(MarginBound(errors)(gamma), product, {"gamma": gamma})


def test_a_long_run_drives_the_bound_to_nothing_and_stays_finite():
    fast = adaboost(*LINE, 3000)
    assert (fast.stopped, fast.margins().min()) == (None, pytest.approx(1 / 3, abs=1e-3))
    assert 0 < fast.margin_bound(0.2) < 1e-10


def test_one_stump_that_separates_has_no_bound():
    fast = adaboost([[1.0], [math.nextafter(1, 2)]], [1, -1], 5)
    assert (fast.margins().tolist(), fast.margin_bound(0), "every row" in fast.stopped) == ([1, 1], None, True)


def test_it_stops_when_no_stump_has_an_edge():
    data = [[0], [0], [0]], [1, 1, -1]
    assert (len(adaboost(*data, 5).stumps), len(reference.adaboost(*data, 5).stumps)) == (1, 1)


def test_the_model_does_not_share_the_callers_arrays():
    X, y = map(np.array, LINE, (float, float))
    fast = adaboost(X, y, 3)
    X[:] = 0
    assert fast.margins().min() > 0


@pytest.mark.parametrize(
    ("call", "error", "said"),
    [
        (lambda: adaboost(*XOR), ConditionError, "better than chance"),
        (lambda: adaboost(*LINE, 10**6), LimitError, "50,000"),
        (lambda: adaboost(*LINE, 3).margin_bound(1.5), InputError, "from -1 to 1"),
        (lambda: adaboost(*LINE, 3).margins(4), LimitError, "rounds"),
        (lambda: adaboost(*LINE, 3).scores([[1, 2]]), InputError, "2 features"),
        (lambda: reference.adaboost(*LINE, 1, stumps=[(0, 0, -1, -1)]), ConditionError, "worse than chance"),
        (lambda: reference.adaboost(*LINE, 1, stumps=[(1, 0, 1, 1)]), InputError, "a feature from 0 to 0"),
        (lambda: reference.adaboost(*LINE, 2, stumps=[(0, 0, 1, 1)]), InputError, "as many stumps"),
        (lambda: MarginBound(["1/4", "0.51"]), ConditionError, "round 2"),
        (lambda: MarginBound([0]), ConditionError, "round 1"),
        (lambda: MarginBound(["1/4"])("1.01"), ConditionError, "gamma"),
    ],
)
def test_bad_input(call, error, said):
    with pytest.raises(error, match=said):
        call()
