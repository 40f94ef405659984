"""The exact SVM and exact PEGASOS."""

import math
from fractions import Fraction as Q

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from o2b_ref.reference import (
    Computable,
    ConditionError,
    InputError,
    LimitError,
    O2BError,
    Svm,
    Tie,
    assumption_list,
    bounds,
    gradient_descent,
    lemma_1,
    online_to_batch,
    pegasos,
    sqrt,
)

from .examples import MP, agrees, as_mp, rationals, svm_data, svm_runs


def same(x, y):
    return abs(x - y) < Q(1, 2**200)


def test_a_rational_run_by_hand():
    run = pegasos([[1, 0], [0, 2]], [1, -1], "1/2", [[0, 0], [0, 1], [1, 1]], project=False)
    assert run.iterates == ((0, 0), (2, 0), (1, -1))
    assert run.violated == ((True, True), (False, True), (False, False))
    assert run.subgradients == ((-1, 0), (0, 1), (0, 0))
    assert (run.last, run.average) == ((Q(2, 3), Q(-2, 3)), (1, Q(-1, 3)))
    assert run.alpha == (Q(2, 3), Q(1, 3))
    assert run.svm.minimiser == (1, Q(-1, 2))
    assert run.regret == 1 + Q(3, 2) + Q(1, 2) - 3 * Q(5, 16)
    assert (run.sums.gg, run.sums.ww) == (2, 6)


def test_a_projection_is_rational_when_it_can_be():
    assert pegasos([[3, 4]], [1], 1, [[0]]).last == (Q(3, 5), Q(4, 5))
    run = pegasos([[1, 1]], [1], 1, [[0]])
    assert run.projected == (True,)
    assert isinstance(run.last[0], Computable)
    assert agrees(run.last[0], MP.sqrt(0.5), precision=1000)


@settings(max_examples=60)
@given(svm_runs(), st.booleans())
def test_the_run_agrees_with_high_precision_floats(case, project):
    X, y, lam, batches = case
    run = pegasos(*case, project=project)
    rows, lam = [MP.matrix([as_mp(label * x) for x in row]) for row, label in zip(X, y, strict=True)], as_mp(lam)
    w = 0 * rows[0]
    for t, (batch, exact) in enumerate(zip(batches, (*run.iterates[1:], run.last), strict=True), start=1):
        hits = [i for i in batch if MP.fdot(w, rows[i]) < 1 - MP.mpf(2) ** -1000]
        w = w * (t - 1) / t + sum((rows[i] for i in hits), 0 * w) / (lam * t * len(batch))
        if project:
            w /= max(1, MP.sqrt(lam) * MP.norm(w))
        assert all(map(agrees, exact, w))
    assert project or all(type(x) is Q for x in (*run.last, *run.average, run.regret))


@pytest.mark.slow
@settings(max_examples=40)
@given(svm_runs(), st.booleans())
def test_pegasos_is_gradient_descent_and_keeps_its_guarantees(case, project):
    run = pegasos(*case, project=project)
    problem = run.svm.problem(project=project, batch_size=len(run.batches[0]))
    descent = online_to_batch(problem, gradient_descent(problem), run.batches)
    assert all(map(same, descent.average, run.average))
    assert same(descent.regret, run.regret)
    assert run.regret < bounds.log_regret(kappa=problem.kappa, steps=len(run.iterates)) + Q(1, 2**200)
    assert descent.excess < run.svm.duality_gap(run.average, run.alpha) + Q(1, 2**200)


@settings(max_examples=15)
@given(svm_data(max_rows=3), st.booleans())
def test_the_pegasos_constants_satisfy_list(data, project):
    problem = Svm(*data).problem(project=project)
    edges = [problem.feasible.project([sign * 10**4 * x for x in row]) for row in data[0][:2] for sign in (1, -1)]
    if any(data[0][0]):
        assert assumption_list(problem, [*edges, problem.minimiser], thetas=["1/2"]).verdict != "fails"
    assert lemma_1(problem, edges[0], constant=2).verdict != "fails"


@pytest.mark.parametrize("project", [True, False])
def test_the_pegasos_constants_are_attained(project):
    problem = Svm([[3, 4]], [1], "1/4").problem(project=project)
    check = assumption_list(problem, [problem.feasible.project((-300, -400)), (0, 0)])
    assert check
    assert check.parts["bounded"].slack == check.parts["squared subgradient norm"].slack == 0


@given(svm_data(max_rows=8), st.data())
def test_no_point_beats_the_minimiser(data, more):
    svm = Svm(*data)
    move = [more.draw(rationals(-1, 1)) for _ in svm.minimiser]
    for size in (1, Q(1, 10**9)):
        rival = [x + size * step for x, step in zip(svm.minimiser, move, strict=True)]
        growth = svm.lam / 2 * size**2 * sum(step**2 for step in move)
        assert svm.objective(rival) >= svm.objective(svm.minimiser) + growth
    assert svm.lam * sum(x**2 for x in svm.minimiser) <= 1


def test_a_known_minimiser_and_its_gap():
    svm = Svm([[1], [-1]], [1, -1], 4)
    assert svm.minimiser == (Q(1, 4),)
    assert svm.duality_gap(svm.minimiser, [1, 1]) == 0
    assert svm.duality_gap(0, [1, 0]) == 1 - Q(1, 2) + Q(1, 32)


def test_a_wrong_dual_solution_is_not_believed(monkeypatch):
    monkeypatch.setattr(
        "o2b_ref.reference.svm.objective.solve_dual", lambda _rows, caps, _lam: [cap / 2 for cap in caps]
    )
    with pytest.raises(O2BError, match="optimality certificate"):
        _ = Svm([[1], [-1]], [1, -1], 4).minimiser


def test_the_caller_chooses_the_branch_at_an_exact_tie():
    case = [[1]], [1], 1, [[0, 0], [0, 0]]
    strict = pegasos(*case, project=False)
    assert strict.ties == tuple(Tie(test="margin", step=2, position=i, exact=True) for i in (0, 1))
    assert strict.last == (Q(1, 2),)
    assert pegasos(*case, project=False, at_tie=True).last == (1,)
    assert pegasos(*case, project=False, at_tie=lambda tie: tie.position == 0).last == (Q(3, 4),)
    assert pegasos(*case).ties[0] == Tie(test="projection", step=1, position=None, exact=True)


def test_a_tie_between_irrationals_is_reported():
    """w_2 = (1, 1)/√2 is orthogonal to the second row, which alone gives w_3 a margin of 1 on that row."""
    run = pegasos([[1, 1], [1, -1]], [1, 1], 1, [[0], [1], [1]])
    assert run.ties == (Tie(test="margin", step=3, position=0, exact=False),)


@pytest.mark.parametrize("above", [True, False])
def test_a_close_margin_is_decided_by_raising_the_precision(above):
    close = Q(math.isqrt(2 * 4**800) + above, 2**800)  # within 2^-800 of √2, so the margin is that close to 1
    case = [[1, 1], [close, 0]], [1, 1], 1, [[0], [1]]
    assert [tie.exact for tie in pegasos(*case).ties] == [False]
    decided = pegasos(*case, precision=1000)
    assert (decided.ties, decided.violated[1]) == ((), (not above,))


def test_a_projection_tie_still_gives_the_projected_point():
    close = Q(math.isqrt(3 * 4**800) + 1, 2**800)  # just above √3, so ‖w‖² = (1 + close²)/4 is just above 1
    run = pegasos([[1, 1, 0], [0, 0, close]], [1, 1], 1, [[0], [1]])
    assert run.ties == (Tie(test="projection", step=2, position=None, exact=False),)
    assert agrees(sum(x**2 for x in run.last), MP.mpf(1), precision=1200)


def test_hundreds_of_projections_in_a_row_cause_no_false_tie():
    run = pegasos([[1e6], [1e6]], [1, -1], 1e-4, [[t % 2] for t in range(200)])
    assert all(run.projected)
    assert not run.ties
    assert same(run.last[0], -sqrt(1 / Q(1e-4)))
    assert same(run.average[0], sqrt(1 / Q(1e-4)) / 200)


def test_numpy_input():
    run = pegasos(np.array([[0.1]]), np.array([-1]), np.float64(2), np.zeros((1, 1), dtype=np.int32))
    assert run.last == (-Q(0.1) / 2,)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[1], [math.nan]]}, r"X\[1\]\[0\] must be a finite number"),
        ({"X": [[1], [1, 2]]}, r"X\[1\] has 2 features"),
        ({"X": [1, 2]}, r"X\[0\] must be a sequence"),
        ({"X": [[1], [sqrt(2)]]}, "rational"),
        ({"y": [1, 0]}, r"\+1 or -1, but y\[1\] is 0"),
        ({"y": [1]}, "2 rows but y has 1"),
        ({"lam": 0}, "lam must be positive"),
        ({"batches": [0, 1]}, r"batches\[0\] must be a sequence"),
        ({"batches": [[0], [0, 1]]}, r"batches\[1\] has 2 rows"),
        ({"batches": [[2]]}, "names row 2"),
        ({"batches": [[-1]]}, "at least 0"),
        ({"batches": [[0.0]]}, "integer"),
        ({"batches": []}, "empty"),
        ({"project": "no"}, "project"),
        ({"at_tie": "skip"}, "at_tie"),
        ({"at_tie": lambda _tie: None}, "the result of at_tie"),
        ({"precision": 0}, "precision"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(InputError, match=message):
        pegasos(**{"X": [[1], [2]], "y": [1, -1], "lam": 1, "batches": [[0], [0]]} | change)


def test_svm_refusals():
    svm = Svm([[1], [2]], [1, -1], 1)
    with pytest.raises(ConditionError, match=r"alpha\[1\]"):
        svm.duality_gap(0, [0, "1.5"])
    with pytest.raises(LimitError, match="10000 outcomes"):
        svm.problem(batch_size=10**12)
