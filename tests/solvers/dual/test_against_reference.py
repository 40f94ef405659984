"""The model's exact objective is within the reported gap of the exact optimum."""

from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from o2b_ref import reference
from o2b_ref.reference import LimitError, NotSeparableError
from o2b_ref.solvers import solve_svm
from o2b_ref.solvers.certificates.svm_dual import SvmDual
from o2b_ref.solvers.kernels.functions import Kernel
from o2b_ref.solvers.kernels.gram import Gram, Scores
from o2b_ref.solvers.validation import training_set
from tests.solvers.comparison import DECIMALS, GRID
from tests.solvers.dual.exact import (
    check_witness,
    data,
    exact_kernel,
    exact_objective,
    exact_values,
    intercepts,
    kernels,
)

N = 40
costs = st.sampled_from([1e-3, 0.3, 1.0, 50.0, 1e4])
forms = st.sampled_from([np.array, sparse.csr_array])
backends = st.sampled_from(["numpy", "numba"])
linear = st.just({"kernel": "linear"})


def is_modest(X):
    return all(x == 0 or 0.01 < abs(x) < 10 for row in X for x in row)


def check_soft(case, C, intercept, options, form, backend, tol=1e-6):
    (X, y), kernel = case, exact_kernel(**options)
    lam, exact = 1 / (Fraction(C) * len(y)), options["kernel"] == "linear"
    found = solve_svm(form(X), y, C=C, intercept=intercept, backend=backend, exact=exact, tol=tol, **options)
    objective, certificate = exact_objective(found, X, y, lam, intercept, kernel), found.certificate
    excess = objective - lam * reference.solve_svm(X, y, C, intercept=intercept, kernel=kernel).objective
    assert 0 <= excess <= certificate.duality_gap
    assert abs(certificate.objective - objective) <= certificate.duality_gap
    assert (certificate.shortfall is None) == (certificate.duality_gap <= tol)
    assert not (certificate.shortfall and is_modest(X) and C < 100)
    assert ((found.coefficients * y >= 0) & (found.coefficients * y <= C)).all()
    if exact:
        assert excess <= certificate.exact_gap <= certificate.duality_gap


@settings(max_examples=N)
@given(data(), costs, intercepts, linear, forms, backends)
def test_linear(case, C, intercept, options, form, backend):
    check_soft(case, C, intercept, options, form, backend)


@pytest.mark.slow
@settings(max_examples=N)
@given(data(most=6), costs, intercepts, kernels, forms, backends)
def test_kernels(case, C, intercept, options, form, backend):
    check_soft(case, C, intercept, options, form, backend)


@settings(max_examples=N)
@given(data((GRID, DECIMALS), most=6), costs, intercepts, linear | kernels, forms, backends)
def test_an_early_stop_on_small_working_sets(case, C, intercept, options, form, backend):
    with (
        patch("o2b_ref.solvers.dual.stopping.SMALL", 0),
        patch.multiple("o2b_ref.solvers.dual.working_sets", SMALL=0, LEAST=4),
    ):
        check_soft(case, C, intercept, options, form, backend, tol=0.05)


@settings(max_examples=N)
@given(data(most=6), intercepts, linear | kernels, forms, backends)
def test_a_hard_margin_is_met_exactly_or_refuted_exactly(case, intercept, options, form, backend):
    (X, y), kernel = case, exact_kernel(**options)
    try:
        best = reference.solve_svm(X, y, None, intercept=intercept, kernel=kernel).objective
    except NotSeparableError as error:
        check_witness(error.witness, X, y, kernel, intercept)
        best = None
    try:
        found = solve_svm(form(X), y, hard_margin=True, intercept=intercept, backend=backend, **options)
    except NotSeparableError as error:
        check_witness(error.witness, X, y, kernel, intercept)
    except LimitError:
        assert not is_modest(X) or (best is not None and best > 1e9)
    else:
        norm, margins = exact_values(found, X, y, intercept, kernel)
        assert min(margins) >= 1
        assert 0 <= norm / 2 - best <= found.certificate.duality_gap


@settings(max_examples=N)
@given(data(most=5), linear | kernels, forms, st.booleans(), st.integers(0, 100))
def test_the_error_bounds_hold_for_any_coefficients(case, options, form, constant, seed):
    (X, y), kernel = case, exact_kernel(**options)
    c = np.random.default_rng(seed).normal(size=len(y)) * 1e3
    X = [[*row, *[0] * 12 * (seed % 2)] for row in X]  # mostly zeros, for the compiled loop
    chosen = Kernel.of(options["kernel"], 1, *(options.get(name) for name in ("gamma", "degree", "coef0")))
    gram = Gram(chosen, training_set(form(X), y), constant=constant, megabytes=1e-4, compiled=True)
    (running := Scores(gram, c[::-1] * 1e6)).move(np.arange(len(y)), c)
    scores = [sum(Fraction(a) * (kernel(z, x) + constant) for a, z in zip(c, X, strict=True)) for x in X]
    for function in (gram.vector(c), running.vector()):
        for computed, score, error in zip(function.scores, scores, function.errors, strict=True):
            assert abs(Fraction(computed) - score) <= error
        assert sum(Fraction(a) * score for a, score in zip(c, scores, strict=True)) <= function.upper_bound


def test_an_unbalanced_dual_point_is_repaired_and_not_believed():
    """α = (0, 1) has the value 1 at no cost, as its row is 0. The optimum with a free intercept is 1/2."""
    rows = training_set([[2.0], [0.0]], [1, -1])
    gram, c = Gram(Kernel("linear"), rows, constant=False, megabytes=1), np.array([0.0, -1.0])
    measure = SvmDual(y=rows.y, lam=Fraction(1, 2), row_norm=2, free=True).measure(gram.vector(c), c)
    assert measure.objective == pytest.approx(1)
    assert measure.objective - measure.gap <= reference.solve_svm(rows.X, rows.y, 1, intercept="free").objective / 2
