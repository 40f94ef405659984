import math
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from scipy import sparse

from o2b_ref import reference
from o2b_ref.reference import InputError, LimitError
from o2b_ref.solvers import pegasos
from o2b_ref.testing import check_pegasos


def check_steps(solver, case, *, project):
    for iterate in ("last", "average"):
        returning = lambda *arguments, name=iterate: getattr(solver(*arguments, project=project), name)  # noqa: E731
        check_pegasos(returning, project=project, iterate=iterate, cases=[case])


@pytest.fixture(scope="module", params=["numpy", "numba"])
def solver(request):
    return partial(pegasos, backend=request.param)


HARD_CASES = {
    "exact tie": ([[1.0]], [1], 1.0, [[0]] * 6),
    "irrational tie": ([[1.0, 1.0], [1.0, -1.0]], [1, 1], 1.0, [[0], [1], [1], [0]]),
    "repeated rows": ([[1.0, 2.0], [1.0, 2.0], [0.5, -1.0]], [1, -1, 1], 0.1, [[0, 0, 1], [2, 2, 2], [1, 1, 0]]),
    "zero rows": ([[0.0, 0.0], [1.0, -1.0]], [1, -1], 0.5, [[0], [1], [0], [0], [1]]),
    "only zero rows": ([[0.0]], [1], 0.5, [[0], [0]]),
    "largest scale": ([[1e19, 0.0], [3e18, -1e19]], [1, -1], 1e-20, [[0], [1], [0], [1]]),
}


@pytest.mark.parametrize("project", [True, False])
@pytest.mark.parametrize("name", HARD_CASES)
def test_hard_cases(solver, name, project):
    check_steps(solver, HARD_CASES[name], project=project)


def test_projection_at_every_step_of_a_badly_scaled_run(solver):
    case = [[1e6], [1e6]], [1, -1], 1e-4, [[t % 2] for t in range(200)]
    check_steps(solver, case, project=True)
    result = solver(*case)
    assert (result.last[0], result.average[0], result.steps) == pytest.approx((-100, 0.5, 200), rel=1e-12)


def test_a_long_run(solver):
    random = np.random.default_rng(0)
    case = random.normal(size=(20, 3)), random.choice([1, -1], 20), 0.01, random.integers(20, size=(500, 2))
    result, exact = solver(*case), reference.pegasos(*case)
    assert any(exact.projected)
    assert result.last == pytest.approx([float(x) for x in exact.last], rel=0, abs=1e-12)
    assert result.average == pytest.approx([float(x) for x in exact.average], rel=0, abs=1e-12)


def test_the_margin_test_is_strict(solver):
    assert solver([[1]], [1], 1, [[0], [0]]).last.tolist() == [0.5]


def test_rounding_may_take_the_other_branch():
    """The float 1/3 is below a third, so the exact margin is below 1, and rounds to 1."""
    case = [[3.0], [1 / 3]], [1, 1], 1.0, [[0], [1]]
    exact = reference.pegasos(*case, project=False)
    assert abs(pegasos(*case, project=False).last[0] - exact.last[0]) > 0.1
    check_steps(pegasos, case, project=False)


def test_inputs_of_any_real_type_are_accepted_and_left_alone():
    X, y, batches = np.array([[1.0, 2.0], [3.0, -1.0]]), np.array([1.0, -1.0]), np.array([[0], [1], [0]])
    for array in (X, y, batches):
        array.setflags(write=False)
    expected = pegasos(X, y, 0.5, batches).last.tolist()
    for rows in (X.astype(np.float32), X.astype(np.int8), np.asfortranarray(X), [[Fraction(1), 2], [3, -1]]):
        assert pegasos(rows, [1, -1], Fraction(1, 2), batches.astype(np.uint8)).last.tolist() == expected
    assert pegasos(X, y, np.float32(0.5), batches).last.tolist() == expected


SPARSE_FORMS = {
    "int64 indices": ([1.0, 2.0, 3.0, -1.0], np.int64, [0, 2, 0, 1], [0, 2, 4]),
    "duplicate entries": ([0.5, 2.0, 0.5, 3.0, -1.0], np.int32, [0, 2, 0, 0, 1], [0, 3, 5]),
    "unsorted, with a stored zero": ([2.0, 1.0, 0.0, -1.0, 3.0], np.int32, [2, 0, 1, 1, 0], [0, 3, 5]),
}


@pytest.mark.parametrize("form", SPARSE_FORMS)
def test_sparse_forms_give_the_dense_result_and_are_left_alone(solver, form):
    values, kind, indices, starts = SPARSE_FORMS[form]
    X = sparse.csr_matrix((2, 3))
    X.data, X.indices, X.indptr = np.array(values), np.array(indices, dtype=kind), np.array(starts, dtype=kind)
    batches = [[0], [1], [1], [0], [1]]
    expected = solver([[1, 0, 2], [3, -1, 0]], [1, -1], 0.3, batches).average
    for matrix in (X, X.tocoo(), X.tocsc(), X.astype(np.float32)):
        assert solver(matrix, [1, -1], 0.3, batches).average == pytest.approx(expected, abs=1e-14)
    X.data, X.indices, X.indptr = np.array(values), np.array(indices, dtype=kind), np.array(starts, dtype=kind)
    solver(X, [1, -1], 0.3, batches)
    assert (X.data.tolist(), X.indices.tolist(), X.indptr.tolist(), X.indices.dtype) == (values, indices, starts, kind)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"X": [[1], [math.nan]]}, InputError, r"X\[1, 0\] must be a finite number, not nan"),
        ({"X": [[1], [-math.inf]]}, InputError, "finite"),
        ({"X": [[1], [1, 2]]}, InputError, "differ in length"),
        ({"X": [1, 2]}, InputError, r"shape \(rows, features\), not \(2,\)"),
        ({"X": [[], []]}, InputError, "non-empty"),
        ({"X": [["1"], ["2"]]}, InputError, "real numbers"),
        ({"X": [[1j], [2]]}, InputError, "real numbers"),
        ({"X": [[None], [2]]}, InputError, "real numbers"),
        ({"X": [[10**400], [2]]}, InputError, "too large"),
        ({"X": np.ma.masked_equal([[1], [2]], 2)}, InputError, "masked"),
        ({"X": [[-1e200], [1]]}, LimitError, "scale the features"),
        ({"X": [[1e30], [1]], "lam": 1e-30}, LimitError, "scale the features"),
        ({"y": [1, 0]}, InputError, r"\+1 or -1, but y\[1\] is 0"),
        ({"y": [[1], [-1]]}, InputError, "shape"),
        ({"y": [1]}, InputError, "2 rows but y has 1"),
        *[({"lam": lam}, InputError, "lam must be a positive") for lam in (0, -1, math.nan, math.inf, "1", True)],
        *[({"lam": lam}, LimitError, "limits") for lam in (1e-300, 1e300, 10**400)],
        ({"batches": [0, 1]}, InputError, r"shape \(steps, batch size\)"),
        ({"batches": np.zeros((0, 1), dtype=int)}, InputError, "non-empty"),
        ({"batches": [[0.0]]}, InputError, "integer"),
        ({"batches": [[True]]}, InputError, "integer"),
        ({"batches": [[0], [2]]}, InputError, "names row 2"),
        ({"batches": [[-1], [0]]}, InputError, "names row -1"),
        ({"X": sparse.csr_array([[1], [math.inf]])}, InputError, r"X\[1, 0\] must be a finite"),
        ({"X": sparse.csr_array([[1j], [2]])}, InputError, "real numbers"),
        ({"X": sparse.csr_array(([1.0, 2.0], [0, 5], [0, 1, 2]), shape=(2, 1))}, InputError, "not a valid sparse"),
        ({"X": sparse.csr_array((2, 4_000_000_000))}, LimitError, "limit of 100,000,000"),
        ({"backend": "cuda"}, InputError, "backend must be one of"),
        ({"project": "no"}, InputError, "project"),
    ],
)
def test_bad_input(change, error, message):
    with pytest.raises(error, match=message):
        pegasos(**{"X": [[1], [2]], "y": [1, -1], "lam": 1, "batches": [[0], [1]]} | change)
