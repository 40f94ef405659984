"""Class weights and sample weights, against exact optima, repeated rows and scikit-learn."""

import math
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC

from o2b_ref import reference
from o2b_ref.reference import InputError, LimitError, NotSeparableError
from o2b_ref.reference.svm.active_set import rational_dot, solve_dual
from o2b_ref.sklearn import SVMClassifier
from o2b_ref.solvers import solve_svm
from o2b_ref.solvers.error_free import exact_sum, products_rounded_down
from tests.solvers.dual.exact import data, exact_kernel, exact_values, intercepts, kernels
from tests.solvers.dual.test_against_reference import backends, costs, forms, is_modest, linear
from tests.solvers.dual.test_solver import X, Y, agree

COUNTS = np.random.default_rng(1).integers(4, size=len(Y))
REALS = np.random.default_rng(2).lognormal(size=len(Y))


def check_gap(case, weights, C, intercept, options, form, backend, early, optimum):
    """``optimum`` is that of ‖w‖²/2 + C·Σ weight·hinge. An ``early`` stop leaves a gap that is not all rounding."""
    (rows, y), exact, shares = case, options["kernel"] == "linear", list(map(Fraction, weights))
    options = options | {"intercept": intercept, "backend": backend, "exact": exact, "tol": 0.05 if early else 1e-6}
    with patch("o2b_ref.solvers.dual.stopping.SMALL", 0 if early else 500):
        found = solve_svm(form(rows), y, C=C, sample_weight=weights, **options)
    kernel = exact_kernel(**{key: options[key] for key in options.keys() & {"kernel", "gamma", "degree", "coef0"}})
    norm, margins = exact_values(found, rows, y, intercept, kernel)
    lam, certificate = 1 / (Fraction(C) * sum(shares)), found.certificate
    objective = lam * (norm / 2 + Fraction(C) * rational_dot(shares, [max(0, 1 - margin) for margin in margins]))
    assert 0 <= objective - lam * optimum <= (certificate.exact_gap if exact else certificate.duality_gap)
    assert abs(certificate.objective - objective) <= certificate.duality_gap
    assert all(0 <= a <= Fraction(C) * share for a, share in zip(found.coefficients * y, shares, strict=True))
    return certificate


@pytest.mark.slow
@settings(max_examples=60)
@given(data(most=5), st.data(), costs, intercepts, linear | kernels, forms, backends, st.booleans())
def test_the_gap_holds_against_the_exact_optimum_of_repeated_rows(
    case, more, C, intercept, options, form, backend, early
):
    counts = [more.draw(st.integers(int(i < 2), 3)) for i in range(len(case[1]))]
    repeated = (np.repeat(each, counts, axis=0).tolist() for each in case)
    optimum = reference.solve_svm(*repeated, C, intercept=intercept, kernel=exact_kernel(**options)).objective
    certificate = check_gap(case, counts, C, intercept, options, form, backend, early, optimum)
    assert not (certificate.shortfall and is_modest(case[0]) and C < 100)


@settings(max_examples=60)
@given(data(), st.data(), costs, st.booleans(), forms, backends, st.booleans())
def test_the_gap_holds_against_the_exact_optimum_for_any_weights(case, more, C, constant, form, backend, early):
    choices = st.floats(0.01, 100) | st.sampled_from([5e-324, 1e-250, 1e-12, 0.1, 1 / 3, 1e9])
    weights = [0.7, *(more.draw(choices) for _ in case[1][1:])]
    signed = [[sign * Fraction(x) for x in [*row, *[1] * constant]] for row, sign in zip(*case, strict=True)]
    alpha = solve_dual(signed, [Fraction(C) * Fraction(weight) for weight in weights], Fraction(1))
    optimum = sum(alpha) - sum(rational_dot(alpha, column) ** 2 for column in zip(*signed, strict=True)) / 2
    check_gap(case, weights, C, ["none", "regularised"][constant], {"kernel": "linear"}, form, backend, early, optimum)


@given(st.floats(1e-80, 1e80), st.lists(st.floats(1e-100, 1e40) | st.integers(1, 9).map(float), min_size=1))
def test_sums_are_exact_and_boxes_are_rounded_down(factor, values):
    assert exact_sum(np.array(values)) == sum(map(Fraction, values))
    for value, product in zip(values, products_rounded_down(factor, np.array(values)).tolist(), strict=True):
        assert product <= Fraction(factor) * Fraction(value) < math.nextafter(product, math.inf)


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numpy", "numba"])
@pytest.mark.parametrize("intercept", ["none", "regularised", "free"])
@pytest.mark.parametrize("options", [{"lam": 1e-3}, {"C": 2, "kernel": "rbf"}], ids=["linear", "rbf"])
def test_a_weight_is_a_count_of_rows(options, intercept, backend):
    options = options | {"intercept": intercept, "backend": backend, "tol": 1e-10}
    weighted = solve_svm(X, Y, sample_weight=COUNTS, **options)
    repeated = solve_svm(X.repeat(COUNTS, axis=0), Y.repeat(COUNTS), **options)
    assert agree(weighted, repeated)
    assert (weighted.lam, weighted.C) == (repeated.lam, repeated.C)
    assert weighted.scores(X) == pytest.approx(repeated.scores(X), abs=1e-4)
    assert COUNTS[weighted.support].min() == 1
    assert ("weighted" in str(weighted.certificate), "weighted" in str(repeated.certificate)) == (True, False)


def test_a_free_intercept_is_the_middle_of_the_best_ones():
    """With w = 0, the loss is level from b = −1 to 1 exactly if the classes weigh the same."""
    for weights, b in (([3, 1, 2], 0), ([0.3, 0.1, 0.2], 0), ([3, 1, 1.9], 1), ([3, 1, 2.1], -1), ([1, 1e30, 1], -1)):
        assert solve_svm([[0]] * 3, [1, -1, -1], C=1, intercept="free", sample_weight=weights).intercept == b


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(
    ("class_weight", "weights"), [("balanced", None), ({"yes": 5}, None), (None, REALS), ({"no": 0.3, "yes": 2}, REALS)]
)
def test_the_model_is_libsvms(kernel, class_weight, weights):
    options, labels = {"kernel": kernel, "gamma": 0.2, "class_weight": class_weight}, np.where(Y > 0, "yes", "no")
    ours, theirs = (kind(tol=1e-9, **options).fit(X, labels, weights) for kind in (SVMClassifier, SVC))
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-3)
    assert ours.class_weight_ == pytest.approx(theirs.class_weight_)


def test_the_model_is_liblinears():
    options = {"C": 0.1, "class_weight": {1: 3}, "tol": 1e-10}
    ours = SVMClassifier(kernel="linear", regularise_intercept=True, **options).fit(X, Y, REALS)
    theirs = LinearSVC(loss="hinge", max_iter=10**6, random_state=0, **options).fit(X, Y, REALS)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-4)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("removed", [None, 1])
def test_balanced_classes_and_gamma_count_the_sample_weights(form, removed):
    rows, labels = load_iris(return_X_y=True)
    rows, counts = rows * (rows > 1), COUNTS[:150] * (1 + 2 * (labels == 2)) * (labels != removed)
    weighted = SVMClassifier(class_weight="balanced").fit(form(rows), labels, counts)
    repeated = SVMClassifier(class_weight="balanced").fit(rows.repeat(counts, axis=0), labels.repeat(counts))
    assert weighted.classes_.tolist() == repeated.classes_.tolist()
    assert weighted.class_weight_ == pytest.approx(repeated.class_weight_)
    assert weighted.decision_function(rows) == pytest.approx(repeated.decision_function(rows), abs=1e-5)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_precomputed_kernel_keeps_its_columns_for_rows_of_no_weight(form):
    matrix, options = rbf_kernel(X[:60], gamma=2), {"C": 1, "sample_weight": COUNTS[:60]}
    expected = solve_svm(X[:60], Y[:60], kernel="rbf", gamma=2, **options)
    found = solve_svm(form(matrix), Y[:60], kernel="precomputed", **options)
    assert found.scores(matrix) == pytest.approx(expected.scores(X[:60]), abs=1e-8)


def test_the_rows_at_their_bound():
    model = solve_svm([[9], [1], [-1], [50]], [-1, 1, -1, 1], C=0.125, class_weight={1: 3}, sample_weight=[0, 1, 1, 1])
    assert (model.coefficients.tolist(), model.at_bound.tolist()) == ([0, 0.375, -0.125, 0], [1, 2])


def test_a_hard_margin_ignores_only_rows_of_no_weight():
    rows, labels, options = [[7], [0], [2], [3]], [-1, -1, 1, -1], {"hard_margin": True, "intercept": "free"}
    assert solve_svm(rows, labels, sample_weight=[0, 5, 1e-9, 0], **options).margin == pytest.approx(2)
    with pytest.raises(NotSeparableError) as raised:
        solve_svm(rows, labels, sample_weight=[0, 1, 1, 1e-9], **options)
    assert raised.value.witness.rows == (1, 2, 3)


def test_a_class_weight_may_name_a_class_that_a_fold_lacks():
    assert SVMClassifier(class_weight={-1: 2, 1: 3, 7: 4}).fit(X[:20], Y[:20]).class_weight_.tolist() == [2, 3]


@pytest.mark.parametrize(
    ("class_weight", "weights", "error", "message"),
    [
        (None, [1, -1, 1], InputError, r"sample_weight\[1\] must be finite and not negative"),
        (None, [1, 1, np.nan], InputError, r"sample_weight\[2\] must be finite"),
        (None, [np.inf, 1, 1], InputError, r"sample_weight\[0\] must be finite"),
        (None, [1, 1], InputError, "3 rows but sample_weight has 2"),
        (None, [[1, 1, 1]], InputError, "shape"),
        (None, ["1", "1", "1"], InputError, "real numbers"),
        (None, 0, InputError, "every row has a weight of zero"),
        (None, [0, 1, 1], InputError, "classes.* weight above zero"),
        (None, [1e300, 1, 1], LimitError, "largest weight"),
        ({1: 0}, None, InputError, "classes.* weight above zero"),
        ({1: 0}, [1, 0, 0], InputError, "every row has a weight of zero"),
        ({1: -2}, None, InputError, "weight of class 1 must be"),
        ({1: np.nan}, None, InputError, "weight of class 1 must be"),
        ({1: "2"}, None, InputError, "weight of class 1 must be"),
        ({"1": 2}, None, InputError, r"names '1', which is not among the classes \[-1, 1\]"),
        ("auto", None, InputError, "'balanced' or a dict"),
        ([1, 2], None, InputError, "'balanced' or a dict"),
    ],
)
def test_bad_weights(class_weight, weights, error, message):
    case = [[0], [1], [2]], [1, -1, -1]
    with pytest.raises(error, match=message):
        solve_svm(*case, C=1, intercept="free", class_weight=class_weight, sample_weight=weights)
    with pytest.raises(error, match=message):
        SVMClassifier(class_weight=class_weight).fit(*case, sample_weight=weights)
