"""The kit rejects every faulty solver and no valid one, and a failure explains itself.

tests/benchmarks/detection.py repeats the first two at the default settings for twenty seeds.
"""

import pickle
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from o2b_ref import reference, testing
from o2b_ref.reference import InputError, LimitError
from o2b_ref.testing import CheckFailure, check_pegasos, pegasos, pegasos_cases, shrinking
from o2b_ref.testing.families import CaseGenerator
from o2b_ref.testing.trajectories import trajectory
from o2b_ref.testing.variants import Variant, embed

from .solvers import END, FAULTY, LAZY_MEAN, OTHERS, PUBLIC, VALID, edit, lazy, plain

NAMED = [name for name in FAULTY if FAULTY[name].named]


def failure_of(solver, **more):
    with pytest.raises(AssertionError) as caught:
        check_pegasos(solver.build(), **solver.options | more)
    return caught.value


@pytest.mark.slow
@pytest.mark.parametrize("name", VALID)
def test_a_valid_solver_passes(name):
    effort = {} if name == "plain" else {"examples": 30, "max_steps": 100}
    assert check_pegasos(VALID[name].build(), **VALID[name].options, **effort) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMED)
def test_a_known_fault_is_named_on_a_small_case(name):
    failure = failure_of(FAULTY[name])
    assert any(FAULTY[name].named in fault for fault in failure.faults)
    assert all(fault in str(failure) for fault in failure.faults)
    assert failure.case.X.size <= 4
    assert failure.case.batches.size <= 4 or failure.part == "long runs"


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in OTHERS if name not in NAMED])
def test_another_fault_is_caught_and_given_no_wrong_name(name, monkeypatch):
    monkeypatch.setattr(pegasos, "shrink", partial(shrinking.shrink, work=0))
    assert failure_of(OTHERS[name]).faults == ()


def test_the_message_is_complete():
    assert str(failure_of(PUBLIC["shrinks only the row's coordinates"])).splitlines() == [
        "At step 2, plain differs from the exact reference",
        "  smallest case: 2 rows, 1 feature, 2 steps of 1 row",
        "  reference:     [0.5]",
        "  solver:        [1.0]",
        "  distance:      0.5, where rounding explains 8.7e-15",
        "  known fault:   shrinking only the coordinates of the current rows",
        "To reproduce it:",
        "    from o2b_ref.testing import check_pegasos",
        "    X = [[1.0], [0.0]]",
        "    y = [1, 1]",
        "    lam = 1.0",
        "    batches = [[0], [1]]",
        "    check_pegasos(plain, project=True, cases=[(X, y, lam, batches)])",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "repaired"),
    [
        ("lazy scale never folded in", "a lazy scale and a cached norm"),
        ("RBF: the sampled row's label", "an RBF kernel"),
        ("row numbers held in a byte", "plain"),
        ("free intercept shrunk", "a free intercept"),
    ],
)
def test_the_snippet_fails_again_and_passes_once_repaired(name, repaired):
    failure, kernel = failure_of(FAULTY[name]), {"rbf": FAULTY[name].options.get("kernel")}
    assert len(failure.snippet) < 400
    with pytest.raises(CheckFailure) as again:
        exec(failure.snippet, {FAULTY[name].base.__name__: FAULTY[name].build()} | kernel)
    assert again.value.step == failure.step
    exec(failure.snippet, {FAULTY[name].base.__name__: VALID[repaired].build()} | kernel)


@pytest.mark.parametrize("step", [5, 100, 300, 699, 700])
def test_the_first_step_that_differs_is_found(step, monkeypatch):
    monkeypatch.setattr(pegasos, "shrink", partial(shrinking.shrink, work=0))
    solver = edit(plain, "(lam * t)", f"(lam * min(t, {step - 1}))")
    assert failure_of(solver, cases=[([[0.37]], [1], 0.011, [[0]] * 700)]).step == step


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("no projection", "project=False"),
        ("the shifted average", "iterate='shifted-average'"),
        ("a free intercept", "intercept='free'"),
        ("one row a step", "batch_size=1"),
        ("single precision", "precision='single'"),
        ("kernel form, 1/(λt)", "project=False, kernel=True"),
    ],
)
def test_a_variant_that_was_not_declared_is_pointed_out(name, options):
    with pytest.raises(CheckFailure, match="valid variant") as caught:
        check_pegasos(VALID[name].build())
    assert f"it fits {options};" in str(caught.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("result", "said"),
    [
        ("None", "returned None, which is not one weight a feature"),
        ("'w'", "returned 'w', which is not"),
        ("np.append(w, 0)", "returned 2 numbers, but one weight a feature has 1"),
        ("w * np.nan", "which is not finite"),
        ("w + 0j", "which is not one weight"),
        ("w[5]", "raised IndexError"),
        ("int('w')", "raised ValueError"),
    ],
)
def test_a_solver_that_gives_no_model_fails(result, said):
    failure = failure_of(edit(plain, END, f"return {result}"))
    assert (said in str(failure), failure.step) == (True, 1)
    assert isinstance(failure.__cause__, Exception) == said.startswith("raised")


@pytest.mark.parametrize("result", ["w.tolist()", "tuple(w)", "w[:, None]", "w[None]", "w.astype(object)"])
def test_any_form_of_a_vector_is_read(result):
    assert check_pegasos(edit(plain, END, f"return {result}").build(), only="ordinary data") is None


def test_a_failure_can_cross_between_processes():
    failure = failure_of(PUBLIC["constant step"])
    copy = pickle.loads(pickle.dumps(failure))
    assert (str(copy), copy.faults, copy.snippet) == (str(failure), failure.faults, failure.snippet)


def test_it_runs_inside_a_property_test():
    @settings(max_examples=2)
    @given(st.integers(100, 200))
    def inner(seed):
        check_pegasos(plain, only="small cases", examples=3, seed=seed)

    assert inner() is None


@settings(max_examples=60)
@given(pegasos_cases(max_steps=10), st.booleans(), st.booleans(), st.sampled_from(["last", "average"]))
def test_the_exact_run_is_among_the_branches(case, project, at_tie, iterate):
    allowed = trajectory(case, embed(case, Variant(project=project, iterate=iterate)))
    run = reference.pegasos(*case._replace(batches=case.batches[: len(allowed)]), project=project, at_tie=at_tie)
    exact = np.array([float(x) for x in getattr(run, iterate)])
    assert any(np.linalg.norm(exact - point) <= tolerance / 4 + 1e-70 for point, tolerance in allowed[-1])


@pytest.mark.parametrize("family", pegasos.PARTS)
def test_the_cases_are_compared_nearly_to_their_end_and_closely(family):
    cases = list(CaseGenerator(Variant(), seed=0, examples=100, max_steps=1000).cases(family))
    runs = [trajectory(case, embed(case, Variant())) for case in cases]
    assert sum(map(len, runs)) >= 0.9 * sum(len(case.batches) for case in cases)
    shares = [tolerance / np.linalg.norm(point) for run in runs for point, tolerance in run[-1] if any(point)]
    assert np.median(shares) < 1e-10


def test_a_case_of_ones_own_that_is_cut_short_says_so():
    ties = (np.eye(8), [1] * 8, 0.125, [list(range(8))] * 3)
    with pytest.warns(UserWarning, match="only the first 1 of 3 steps"):
        check_pegasos(VALID["no projection"].build(), project=False, cases=[ties])


def test_a_case_of_ones_own_that_the_solver_refuses_says_so():
    with pytest.warns(UserWarning, match="not compared"):
        check_pegasos(VALID["refuses one class"].build(), cases=[([[1]], [1], 1, [[0]])])


def test_likely_slips_get_a_hint():
    rbf_form = VALID["an RBF kernel"]
    counts = edit(rbf_form.base, *rbf_form.edits, "counts * y / (lam * len(batches))", "counts", **rbf_form.options)
    assert "returns the counts" in str(failure_of(counts))
    late_fold = edit(lazy, *LAZY_MEAN, "scale < 1e-6", "scale < 1e-100", iterate="average")
    assert "fold it in sooner" in str(failure_of(late_fold))


def test_a_case_of_ones_own_may_be_sparse():
    case = (sparse.csr_matrix([[1.0, 0], [0, 3]]), [1, -1], 0.3, [[0], [1]])
    assert check_pegasos(plain, cases=[case]) is None
    assert failure_of(PUBLIC["constant step"], cases=[case]).part == "cases"


@pytest.mark.parametrize(
    ("options", "error", "said"),
    [
        ({"solver": None}, InputError, "solver must be a function"),
        ({"project": "yes"}, InputError, "project must be True or False"),
        ({"intercept": True}, InputError, "intercept must be one of"),
        ({"iterate": "mean"}, InputError, "iterate must be one of"),
        ({"precision": "half"}, InputError, "precision must be one of"),
        ({"kernel": "rbf"}, InputError, "kernel must be True, False or a function"),
        ({"kernel": lambda u, v: -(u @ v)}, InputError, "positive semidefinite"),
        ({"kernel": lambda u, v: u[0]}, InputError, "not symmetric"),
        ({"kernel": lambda u, v: u[0, 0]}, InputError, "two rows"),
        ({"batch_size": 0}, InputError, "batch_size"),
        ({"examples": 0}, InputError, "examples"),
        ({"seed": -1}, InputError, "seed"),
        ({"max_steps": 10**9}, LimitError, "max_steps"),
        ({"only": "ties"}, InputError, "only must be one of"),
        ({"only": []}, InputError, "nothing would be checked"),
        ({"cases": []}, InputError, "non-empty"),
        ({"cases": [([[1]], [1], 1)]}, InputError, r"\(X, y, lam, batches\)"),
        ({"cases": [([[1]], [0], 1, [[0]])]}, InputError, "labels must be"),
        ({"cases": [([[1]], [1], 1, [[0]])], "only": "sizes"}, InputError, "cannot go with cases"),
        ({"cases": [([[1]], [1], 1, [[0, 0]])], "batch_size": 1}, InputError, "batches of 2"),
        ({"cases": [([[1e30]], [1], 1, [[0]])], "precision": "single"}, InputError, "overflow"),
    ],
)
def test_bad_options(options, error, said):
    with pytest.raises(error, match=said):
        check_pegasos(**{"solver": plain} | options)


def test_the_public_names():
    checks = "as_tests check_learner check_pegasos check_trainer Case CheckFailure Game"
    assert set(testing.__all__) == {
        *checks.split(),
        "batches",
        "datasets",
        "list_problems",
        "martingales",
        "pegasos_cases",
    }
    shared = "only examples seed"
    for function, options in {
        check_pegasos: f"project intercept iterate kernel batch_size precision cases max_steps {shared}",
        testing.check_learner: f"regret_bound precision problems {shared}",
        testing.check_trainer: f"intercept dual labels tol cases {shared}",
        testing.as_tests: "expected_failures",
        testing.datasets: "max_rows max_features max_exponent both_classes",
        testing.batches: "batch_size max_steps",
        testing.pegasos_cases: "batch_size max_steps",
        testing.martingales: "b max_states",
    }.items():
        assert set(function.__kwdefaults__) == set(options.split())


def test_without_hypothesis_the_error_names_the_extra():
    code = "import sys; sys.modules['hypothesis'] = None; import o2b_ref.testing"
    assert "the extra 'testing'" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
