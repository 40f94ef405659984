"""Data that nobody scaled: the gap is reached, and it holds in exact arithmetic."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits, load_wine

from o2b_ref.solvers import solve_svm
from o2b_ref.solvers.certificates.svm_dual import SvmDual
from o2b_ref.solvers.dual import newton
from o2b_ref.solvers.dual.precise_sums import precise_combination
from o2b_ref.solvers.error_free import two_product, two_sum
from tests.solvers.dual.exact import data, intercepts
from tests.solvers.dual.test_against_reference import backends, check_soft, forms
from tests.solvers.dual.test_solver import noisy

RANDOM = np.random.default_rng(0)
X, Y = noisy(520, 4)
SECONDS = 1.7e9 + RANDOM.integers(3 * 10**7, size=len(Y))
WIDE = RANDOM.normal(size=(25, 300))
HARD = {
    "seconds": (np.column_stack([X, SECONDS]), Y),
    "milliseconds": (np.column_stack([X, SECONDS * 1e3]), Y),
    "nanoseconds": (sparse.csr_array(np.column_stack([X, SECONDS * 1e9])), Y),
    "start and end": (np.column_stack([X, SECONDS * 1e3, SECONDS * 1e3 + RANDOM.integers(100, size=len(Y))]), Y),
    "scales": (X * [1e-6, 1e-1, 1e4, 1e9], Y),
    "offsets": (X + np.array([1e3, 1e8, 1e9, 1e9]), Y),
    "separable and long": (X * 1e9, np.where(X[:, 0] > X[:, 1], 1, -1)),
    "wide scales": (WIDE * np.logspace(-6, 9, 300), Y[:25]),
    "wide and sparse": (sparse.csr_array(np.column_stack([WIDE * (WIDE > 1), SECONDS[:25]])), Y[:25]),
}
each_intercept = pytest.mark.parametrize("intercept", ["none", "regularised", "free"])
each_backend = pytest.mark.parametrize("backend", ["numpy", "numba"])


def check_within_one_percent(rows, labels, **options):
    certificate = solve_svm(rows, labels, lam=1e-4, relative_tol=0.01, **options).certificate
    assert certificate.shortfall is None
    assert 0 <= (certificate.exact_gap or 0) <= certificate.duality_gap
    assert certificate.duality_gap <= 0.01 * (certificate.objective - certificate.duality_gap)


@each_backend
@each_intercept
@pytest.mark.parametrize("load", [load_wine, load_breast_cancer, load_digits])
def test_public_data(load, intercept, backend):
    rows, labels = load(return_X_y=True)
    check_within_one_percent(rows, np.where(labels == 1, 1, -1), intercept=intercept, backend=backend)


@each_backend
@each_intercept
@pytest.mark.parametrize("name", HARD)
def test_badly_scaled_columns(name, intercept, backend):
    check_within_one_percent(*HARD[name], intercept=intercept, backend=backend, exact=backend == "numpy")


@each_intercept
def test_weights_on_time_stamps(intercept):
    weights = np.random.default_rng(1).lognormal(0, 3, len(Y))
    check_within_one_percent(*HARD["start and end"], intercept=intercept, sample_weight=weights, exact=True)


@each_intercept
def test_conjugate_gradients_beside_a_time_stamp(monkeypatch, intercept):
    monkeypatch.setattr(newton, "QUICK", 10)
    monkeypatch.setattr(newton, "LARGEST", 10)
    words = np.random.default_rng(2).random((len(Y), 1500)) < 0.01
    check_within_one_percent(sparse.csr_array(np.column_stack([words, SECONDS * 1e3])), Y, intercept=intercept)


def test_a_relative_tolerance_ends_the_run_sooner_and_a_miss_is_said():
    loose, tight, missed = (solve_svm(X, Y, lam=1e-4, relative_tol=tol).certificate for tol in (0.5, 1e-6, 1e-30))
    assert tight.duality_gap <= 1e-6 * tight.objective < loose.duality_gap <= loose.tol < loose.objective / 2
    assert "was not reached" in missed.shortfall


@pytest.mark.slow
@settings(max_examples=60)
@given(data(), st.data(), st.sampled_from([1.7e9, 1.7e12, 1.7e18]), intercepts, forms, backends)
def test_time_stamps_against_the_exact_optimum(case, more, now, intercept, form, backend):
    stamps, count = st.integers(0, 10**5).map(lambda tick: now * (1 + tick * 1e-7)), more.draw(st.integers(1, 2))
    rows = [[*row, *(more.draw(stamps) for _ in range(count))] for row in case[0]]
    check_soft((rows, case[1]), 50.0, intercept, {"kernel": "linear"}, form, backend)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("free", [False, True])
@pytest.mark.parametrize("error", [0, 1e-6, 10])
def test_a_refined_point_is_in_its_box_and_its_pull_within_its_errors(form, free, error):
    """The model is the combination of another point, which is off by ``error`` and so may be far outside the box."""
    random, exactly = np.random.default_rng(3), np.frompyfunc(Fraction, 1, 1)
    rows = np.column_stack([X[:40], SECONDS[:40] * 1e9, SECONDS[:40] * 1e3])
    problem = SvmDual(y=Y[:40] * 1.0, lam=Fraction(1, 40), row_norm=2e18, free=free)
    c = problem.balanced(problem.y * np.clip(random.normal(0.5, 0.5, 40), 0, 1))
    combination = precise_combination(
        form(rows), problem, c, problem.balanced(c + error * random.normal(size=40) * (c > 0) * (c < 1)) @ rows, 1e-6
    )
    point = exactly(combination.c) + exactly(combination.remainder)
    assert ((problem.low <= point) & (point <= problem.high)).all()
    assert (abs(point @ exactly(rows) - exactly(combination.vector)) <= combination.errors).all()
    assert combination.remainder.any() == (error < 1)


@given(*[st.floats(1e-100, 1e100) | st.floats(-1e100, -1e-100)] * 2)
def test_a_sum_and_a_product_lose_nothing(a, b):
    assert sum(map(Fraction, two_sum(a, b))) == Fraction(a) + Fraction(b)
    assert sum(map(Fraction, two_product(a, b))) == Fraction(a) * Fraction(b)
