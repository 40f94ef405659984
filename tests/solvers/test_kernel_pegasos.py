from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from o2b_ref import reference, solvers
from o2b_ref.reference import ConditionError
from o2b_ref.solvers import kernel_pegasos, train_kernel
from o2b_ref.solvers.certificates.guarantees import Guarantees, failure_probability
from tests.solvers.dual.exact import data, exact_kernel, exact_objective, kernels

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(80, 2))
Y = np.where(np.hypot(*X.T) + RANDOM.normal(size=80) / 5 > 1.1, 1, -1)
POLY = {"kernel": "poly", "gamma": 1.0, "degree": 2}
FEATURES = np.column_stack([X**2, 2**0.5 * X.prod(axis=1)])  # of that kernel


@pytest.mark.parametrize("k", [1, 7])
@pytest.mark.parametrize("project", [True, False])
@pytest.mark.parametrize(("form", "cache_size"), [(np.array, 200), (sparse.csr_array, 0.003)])
def test_a_long_run_is_the_primal_run_on_the_kernels_features(k, project, form, cache_size):
    batches = np.random.default_rng(1).integers(80, size=(5000, k))
    found = kernel_pegasos(form(X), Y, 0.01, batches, project=project, cache_size=cache_size, **POLY)
    expected = solvers.pegasos(FEATURES, Y, 0.01, batches, project=project, backend="numpy")
    for name in ("last", "average", "weighted"):
        assert getattr(found, name) @ FEATURES == pytest.approx(getattr(expected, name), rel=1e-9)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"intercept": True, "batch_size": 3},
        {"project": False},
        {"tol": 0.05},
        {"iterate": "last"},
        {"sampling": "epochs"},
    ],
)
def test_the_certificate_is_that_of_the_primal_run(options):
    found = train_kernel(X, Y, 0.1, steps=4000, **POLY, **options)
    expected = solvers.train(FEATURES, Y, 0.1, steps=4000, backend="numpy", **options)
    ours, theirs = found.certificate, expected.certificate
    assert found.scores(X) == pytest.approx(FEATURES @ expected.weights + expected.intercept)
    assert (ours.steps, ours.withheld, ours.stopped_by) == (theirs.steps, theirs.withheld, theirs.stopped_by)
    assert ours.bounds == pytest.approx(theirs.bounds)
    for name in ("objective", "duality_gap", "row_norm"):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name))


@settings(max_examples=25)
@given(data(most=5), kernels, st.booleans(), st.sampled_from([1.0, 0.01]), st.sampled_from([1, 300]))
def test_the_gap_covers_the_exact_excess(case, options, intercept, lam, steps):
    (rows, y), kernel, mode = case, exact_kernel(**options), "regularised" if intercept else "none"
    found, lam = train_kernel(rows, y, lam, steps=steps, intercept=intercept, **options), Fraction(lam)
    best = lam * reference.solve_svm(rows, y, 1 / (lam * len(y)), intercept=mode, kernel=kernel).objective
    assert 0 <= exact_objective(found, rows, y, lam, mode, kernel) - best <= found.certificate.duality_gap


def test_one_pass_takes_r_from_the_kernel():
    rbf = train_kernel(100 * X, Y, 1, sampling="one-pass").certificate
    expected = Guarantees(lam=1, row_norm=1, project=True, failure=failure_probability(0.95)).fixed_length("paper", 80)
    assert (rbf.about, rbf.bounds["paper"]) == ("unseen data", pytest.approx(expected))
    assert "fixed beforehand" in train_kernel(X, Y, 1, sampling="one-pass", **POLY).certificate.withheld["sharp"]
    assert train_kernel(X, Y, 1, sampling="one-pass", row_norm=5, **POLY).certificate.row_norm == pytest.approx(25)
    assert "above" in train_kernel(X, Y, 1, sampling="one-pass", row_norm=1, **POLY).certificate.withheld["sharp"]


def test_a_users_kernel_gets_a_certificate_only_if_it_is_shown_to_be_one():
    definite = X @ X.T + np.eye(80)
    assert not train_kernel(definite, Y, 1, steps=100, kernel="precomputed").certificate.withheld
    unseen = train_kernel(definite, Y, 1, kernel="precomputed", sampling="one-pass", row_norm=9).certificate
    assert set(unseen.bounds.values()) == {None}
    singular = train_kernel(X, Y, 1, steps=100, kernel=lambda A, B: A @ B.T).certificate
    assert (singular.duality_gap, set(singular.bounds.values())) == (None, {None})
    with pytest.raises(ConditionError, match="no bound to watch"):
        train_kernel(X @ X.T, Y, 1, tol=0.1, kernel="precomputed")
    with pytest.raises(ConditionError, match="not positive semidefinite"):
        kernel_pegasos(np.tanh(X @ X.T), Y, 1, [[0]], kernel="precomputed")
