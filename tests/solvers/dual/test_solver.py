import pickle
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from o2b_ref.reference import ConditionError, InputError, LimitError, NotSeparableError
from o2b_ref.solvers import solve_svm
from o2b_ref.solvers.dual import inseparability, newton, positive_solutions
from o2b_ref.solvers.dual.positive_solutions import positive_solution
from tests.solvers.dual.exact import check_witness, exact_kernel


def noisy(rows, features, noise=0.5):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, features))
    return X, np.where(X.mean(axis=1) * features**0.5 + noise * random.normal(size=rows) > 0.3, 1, -1)


X, Y = noisy(700, 5)


def agree(first, second):
    a, b = first.certificate, second.certificate
    return -b.duality_gap <= a.objective - b.objective <= a.duality_gap <= 1e-6 >= b.duality_gap


@pytest.mark.parametrize("backend", ["numpy", "numba"])
@pytest.mark.parametrize("intercept", ["none", "regularised", "free"])
@pytest.mark.parametrize("rows", [X * [1e-3, 1, 1e2, 1e4, 1e6], X + 1e4, np.hstack([X, X]) * 1e4], ids=range(3))
def test_unscaled_rows_reach_the_tolerance(rows, intercept, backend):
    certificate = solve_svm(rows, Y, lam=1e-4, intercept=intercept, backend=backend, exact=True).certificate
    assert 0 <= certificate.exact_gap <= certificate.duality_gap <= 1e-6


@pytest.mark.parametrize("intercept", ["none", "free"])
@pytest.mark.parametrize("limits", [{}, {"QUICK": 10}, {"QUICK": 10, "LARGEST": 10}])
def test_newtons_systems_on_wide_sparse_rows(monkeypatch, intercept, limits):
    random = np.random.default_rng(1)
    rows = sparse.csr_array(random.normal(size=(600, 1500)) * (random.random((600, 1500)) < 0.01))
    for name, value in limits.items():
        monkeypatch.setattr(newton, name, value)
    found = (solve_svm(rows, Y[:600], C=0.1, intercept=intercept, backend=backend) for backend in ("numpy", "numba"))
    assert agree(*found)


@pytest.mark.parametrize("intercept", ["none", "regularised", "free"])
def test_the_kernel_solver_agrees_with_the_linear_one_where_it_needs_newtons_method(intercept):
    options = {"C": 1e3, "intercept": intercept}
    assert agree(solve_svm(X, Y, kernel="poly", gamma=1, degree=1, **options), solve_svm(X, Y, **options))


@pytest.mark.parametrize("scale", [1, 1e3])
def test_rbf_distances_do_not_cancel(scale):
    rows = X[:100] + np.where(np.arange(100) % 2, scale, 0)[:, None] * 1e4 + 1e9
    model = solve_svm(rows, Y[:100], C=1, kernel="rbf", gamma=0.2)
    assert model.scores(rows) == pytest.approx(np.exp(-0.2 * cdist(rows, rows, "sqeuclidean")) @ model.coefficients)
    assert model.certificate.duality_gap < 1e-10


def test_kernel_memory_follows_the_cache_and_not_the_rows():
    rows, labels = noisy(5000, 5)
    options = {"C": 1, "kernel": "rbf", "intercept": "free", "backend": "numpy"}
    expected = solve_svm(rows, labels, **options)
    tracemalloc.start()
    found = solve_svm(rows, labels, cache_size=2, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 5000**2 / 10
    assert agree(found, expected)


def test_sparse_forms_give_the_dense_result_and_are_left_alone():
    parts = np.array([1.0, 1.0, -1.0, 3.0]), np.array([0, 0, 1, 0], dtype=np.int64), np.array([0, 2, 4], dtype=np.int64)
    before = [part.copy() for part in parts]
    for kernel in ("linear", "rbf"):
        found = solve_svm(sparse.csr_array(parts), [1, -1], hard_margin=True, kernel=kernel)
        assert found.coefficients == pytest.approx(
            solve_svm([[2, 0], [3, -1]], [1, -1], C=1e9, kernel=kernel).coefficients
        )
    assert all(map(np.array_equal, parts, before))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_tolerance_out_of_reach_ends_the_run_and_is_said(kernel):
    certificate = solve_svm(X, Y, C=1, kernel=kernel, tol=1e-300).certificate
    assert ("allowance for rounding" in certificate.shortfall, certificate.duality_gap < 1e-9) == (True, True)


def test_a_large_witness_is_enclosed_or_exact():
    rows, labels = noisy(400, 40, noise=2)
    for table, kind in ((rows, float), (np.hstack([rows > 0, rows <= 0]) + 0.0, Fraction)):
        with pytest.raises(NotSeparableError) as raised:
            solve_svm(table, labels, hard_margin=True, intercept="free")
        witness = pickle.loads(pickle.dumps(raised.value)).witness
        weights, chosen = np.array(witness.weights, dtype=float), list(witness.rows)
        assert (type(witness.weights[0]), weights.min() > 0) == (kind, True)
        for sign in (1, -1):
            assert (weights * (labels[chosen] == sign)) @ table[chosen] == pytest.approx(np.array(witness.point, float))


def test_a_precomputed_kernel_has_a_witness():
    rows, labels = np.array([[0, 0], [1, 1], [0, 1], [1, 0]]), [1, 1, -1, -1]
    with pytest.raises(NotSeparableError) as raised:
        solve_svm(rows @ rows.T, labels, kernel="precomputed", hard_margin=True, intercept="free")
    check_witness(raised.value.witness, rows.tolist(), labels, exact_kernel(), "free")


def test_hulls_that_miss_by_a_rounding_error_get_no_witness():
    rows, labels = [[0, 0], [1, 1], [0.5, np.nextafter(0.5, 1)]], [1, 1, -1]
    with pytest.raises(LimitError, match="neither a separator nor a proof"):
        solve_svm(rows, labels, hard_margin=True, intercept="free")


def test_a_false_proposal_is_not_believed(monkeypatch):
    monkeypatch.setattr(inseparability, "_proposed", lambda _signed, y, *_: np.ones(len(y)))
    with pytest.raises(LimitError):
        solve_svm(X, Y, hard_margin=True, intercept="free")


@pytest.mark.parametrize("quick", [0, 30])
@pytest.mark.parametrize("last", [Fraction(1, 3), Fraction(1, 10**30), -Fraction(1, 10**30), -1])
def test_a_solution_is_accepted_exactly_if_it_is_positive(monkeypatch, quick, last):
    monkeypatch.setattr(positive_solutions, "QUICK", quick)
    A = np.random.default_rng(0).integers(-9, 10, size=(6, 6)).astype(object) * Fraction(1, 7)
    x = np.array([*map(Fraction, range(1, 6)), last])
    found = positive_solution(np.column_stack([A, A @ x]).tolist())
    assert found == (pytest.approx(x.tolist(), rel=1e-9, abs=0) if last > 0 else None)


GRAM = X[:60] @ X[:60].T


@pytest.mark.parametrize("assume_psd", [False, True])
@pytest.mark.parametrize("matrix", [np.tanh(GRAM), GRAM - 1e-8 * np.eye(60), -GRAM, 1 - np.eye(60)], ids=range(4))
def test_an_indefinite_kernel_never_gets_a_gap(matrix, assume_psd):
    with pytest.warns(RuntimeWarning, match="not positive semidefinite"):
        certificate = solve_svm(matrix, Y[:60], C=1, kernel="precomputed", assume_psd=assume_psd).certificate
    assert (certificate.duality_gap, "certainty" in str(certificate), certificate.shortfall) == (None, False, None)
    with pytest.raises(ConditionError, match="not positive semidefinite"):
        solve_svm(matrix, Y[:60], hard_margin=True, kernel="precomputed", assume_psd=assume_psd)


@pytest.mark.parametrize(
    ("rows", "options", "reason"),
    [
        (GRAM, {"kernel": "precomputed"}, "singular to within rounding"),
        (X[:60], {"kernel": lambda A, B: np.exp(-cdist(A, B)), "cache_size": 0.01}, "too large"),
    ],
)
def test_a_kernel_in_doubt_needs_a_declaration(rows, options, reason):
    plain, declared = (solve_svm(rows, Y[:60], C=1, assume_psd=flag, **options).certificate for flag in (False, True))
    assert (plain.duality_gap, reason in plain.withheld) == (None, True)
    assert (declared.duality_gap < 1e-9, "declared" in str(declared), "certainty" in str(declared)) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"C": None}, "either lam or C"),
        ({"lam": 1}, "either lam or C"),
        ({"intercept": True}, "intercept must be"),
        ({"intercept": "free", "y": [1, 1]}, "both classes"),
        ({"kernel": "rbf", "exact": True}, "linear kernel"),
        ({"kernel": "sigmoid"}, "kernel must be"),
        ({"kernel": "poly", "degree": 2.5}, "degree must be"),
        ({"kernel": "poly", "coef0": float("nan")}, "coef0 must be"),
        ({"kernel": "precomputed", "X": [[1, 0, 0], [0, 1, 0]]}, "square"),
        ({"kernel": "precomputed"}, "not symmetric"),
        ({"kernel": lambda A, B: 1.0}, "two matrices"),
        ({"kernel": lambda A, B: np.full((len(A), len(B)), np.nan)}, "not finite"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(InputError, match=message):
        solve_svm(**{"X": [[1, 0], [0.5, 1]], "y": [1, -1], "C": 1} | options)
