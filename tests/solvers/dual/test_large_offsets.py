"""Rows far from the origin, such as time stamps, in sparse form. ‖x‖² + ‖z‖² − 2⟨x, z⟩ would cancel on them."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from o2b_ref.sklearn import SVMClassifier
from o2b_ref.solvers import solve_svm, train_kernel

ROWS = 300  # wide enough to stay sparse
X = np.column_stack([1.7e9 + np.arange(ROWS) // 10, np.eye(ROWS)])
Y = np.where(np.arange(ROWS) // 50 % 2, 1, -1)
K = np.exp(-0.1 * cdist(X, X, "sqeuclidean"))


@pytest.mark.parametrize(
    "fit",
    [
        lambda X: solve_svm(X, Y, lam=0.01, kernel="rbf", gamma=0.1),
        lambda X: train_kernel(X, Y, 0.01, kernel="rbf", gamma=0.1, steps=20_000),
    ],
    ids=["dual", "pegasos"],
)
def test_the_scores_and_the_objective_are_the_true_ones(fit):
    model = fit(sparse.csr_array(X))
    scores = K @ model.coefficients
    assert model.scores(sparse.csr_array(X)) == pytest.approx(scores, abs=1e-12)
    assert model.scores(X) == pytest.approx(scores, abs=1e-12)
    objective = 0.01 * model.coefficients @ scores / 2 + np.maximum(0, 1 - Y * scores).mean()
    assert (model.certificate.objective, model.certificate.duality_gap < 0.01) == (pytest.approx(objective), True)


def test_gamma_scale_is_that_of_the_dense_rows():
    rows = np.random.default_rng(0).normal(size=(20, 2)) + 1e9
    dense, other = (SVMClassifier().fit(form(rows), [1, -1] * 10) for form in (np.array, sparse.csr_array))
    assert other.decision_function(rows) == pytest.approx(dense.decision_function(rows), abs=1e-5)


def test_the_coefficients_of_a_hard_margin_give_its_weights():
    model = solve_svm([[100], [102], [110]], [-1, 1, 1], hard_margin=True, intercept="free")
    assert model.coefficients == pytest.approx([-0.5, 0.5, 0])
