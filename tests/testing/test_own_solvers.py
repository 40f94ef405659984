"""The kit on the project's own solvers."""

import numpy as np
import pytest
from scipy import sparse

from o2b_ref import solvers
from o2b_ref.sklearn import SVMClassifier
from o2b_ref.testing import as_tests, check_pegasos, check_trainer

from .solvers import rbf


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numpy", "numba"])
@pytest.mark.parametrize(
    ("iterate", "project", "form"),
    [("last", True, np.array), ("average", True, sparse.csr_array), ("weighted", False, np.array)],
)
def test_pegasos(backend, iterate, project, form):
    def solver(X, y, lam, batches):
        return getattr(solvers.pegasos(form(X), y, lam, batches, project=project, backend=backend), iterate)

    assert check_pegasos(solver, project=project, iterate=iterate, max_steps=2500) is None


@pytest.mark.slow
@pytest.mark.parametrize(("iterate", "project"), [("last", False), ("average", True)])
def test_kernel_pegasos_with_a_linear_kernel_is_the_primal_run(iterate, project):
    def solver(X, y, lam, batches):
        return getattr(solvers.kernel_pegasos(X, y, lam, batches, project=project), iterate) @ X

    assert check_pegasos(solver, project=project, iterate=iterate, max_steps=600) is None


@pytest.mark.slow
def test_kernel_pegasos():
    def solver(*arguments):
        return solvers.kernel_pegasos(*arguments, kernel="rbf", gamma=0.5).last

    assert check_pegasos(solver, kernel=rbf, max_steps=600) is None


@pytest.mark.slow
@pytest.mark.parametrize("intercept", ["none", "regularised", "free"])
def test_the_dual_solver(intercept):
    def trainer(X, y, lam):
        found = solvers.solve_svm(X, y, lam=lam, intercept=intercept, tol=1e-8)
        return found.weights, *[found.intercept] * (intercept != "none"), found.coefficients * y

    assert check_trainer(trainer, intercept=intercept, dual=True, labels=[], tol=1e-8) is None


def estimator(X, y, lam):
    model = SVMClassifier(C=1 / (lam * len(y)), kernel="linear").fit(X, y)
    return model.coef_, model.intercept_


test_the_estimator = as_tests(check_trainer, estimator, intercept="free", examples=5)
