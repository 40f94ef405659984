"""Both backends against the exact reference, a step at a time, and Viterbi against brute force."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from o2b_ref import reference, solvers
from o2b_ref.reference import bounds
from o2b_ref.reference.exact.vectors import average, dot
from o2b_ref.solvers import validation
from o2b_ref.solvers.online import chains, compiled
from o2b_ref.solvers.online.problems import LossChoice, structured_problem
from o2b_ref.solvers.online.state import GRADIENTS
from o2b_ref.solvers.settings import Settings
from tests.solvers.online.problems import BACKENDS, exact, floats, label_problems, score_problems

few = settings(max_examples=20)
SUMS = ("gw", "ww", "gg", "ggww", "g_dot_g", "g_dot_h", "h_dot_h", "max_gg", "max_shift")


def close(found, wanted, scale=1.0):
    return np.allclose(found, floats(wanted), rtol=1e-7, atol=1e-9 * scale)


def check_the_run(problem, online, iterates, subgradients):
    """The averages, the sums behind `observed`, the objective, and a gap that reaches below every iterate."""
    state, model, seen = online.state, problem.model, iterates[:-1]
    radius = float(model.constants.radius)
    assert close(state.average(), average(seen), radius)
    assert close(state.weighted(), average([w for t, w in enumerate(seen, 1) for _ in range(t)]), radius)
    if isinstance(model, reference.Ridge):
        found, wanted = state.sums(), bounds.RunningSums.of(seen, subgradients)
        for name in SUMS:
            assert float(getattr(found, name)) == pytest.approx(float(getattr(wanted, name)), rel=1e-6, abs=1e-6)
    gap, objective = online.source.measure(w := state.average())(), model.objective(exact(w))
    assert gap.objective == pytest.approx(float(objective), rel=1e-9, abs=1e-12)
    assert all(float(objective - model.objective(rival)) <= gap.gap for rival in iterates)


@pytest.mark.slow
@pytest.mark.parametrize("regulariser", ["l2", "entropy"])
@pytest.mark.parametrize("loss", ["hinge", "logistic", "squared"])
@few
@given(data=st.data())
def test_a_loss_of_one_score(loss, regulariser, data):
    problem = data.draw(score_problems(loss, regulariser))
    model, batches = problem.model, problem.batches.tolist()
    iterates = model.run(batches)
    rounds = list(zip(iterates, batches, strict=False))
    if loss == "hinge":  # at a tie either branch is right
        assume(all(abs(problem.y[i] * problem.X[i] @ floats(w) - 1) > 1e-9 for w, batch in rounds for i in batch))
    subgradients = [average([model.examples.subgradient(w, i) for i in batch]) for w, batch in rounds]
    for online in map(problem.build, BACKENDS):
        for t, following in enumerate(iterates[1:]):
            online.source.engine.advance(online.state, problem.batches[t : t + 1])
            assert close(online.state.last(), following, float(model.constants.radius))
        check_the_run(problem, online, iterates, subgradients)


@pytest.mark.slow
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("sequences", [False, True])
@few
@given(data=st.data())
def test_labels(sequences, backend, data):
    """A step must take rivals that brute force finds best. Among equal ones, the reference follows the solver."""
    problem = data.draw(label_problems(sequences))
    model, online, subgradients = problem.model, problem.build(backend), []
    iterates = model.run([[0]])[:1]
    for batch in problem.batches:
        before = online.state.offsets[GRADIENTS].copy()
        online.source.engine.advance(online.state, batch[None])
        w, best = exact(floats(iterates[-1])), []
        for i in batch:
            loss = model.examples.loss(w, i)
            best.append([psi for wrong, psi in model.examples.rivals(i) if wrong + dot(w, psi) >= loss - 1e-7])
        taken = (g for g in map(average, product(*best)) if close(online.state.offsets[GRADIENTS] - before, g))
        subgradients.append(next(taken, None))
        assert subgradients[-1] is not None
        iterates.append(model.iterate(iterates, subgradients))
        assert close(online.state.last(), iterates[-1], float(model.constants.radius))
    check_the_run(problem, online, iterates, subgradients)


@given(st.integers(1, 5), st.integers(1, 4), st.integers(0, 10**6))
def test_viterbi_finds_what_brute_force_does(length, labels, seed):
    """The scores are small integers, so that sums are exact and ties are common. They include the loss's term."""
    random = np.random.default_rng(seed)
    scores, transitions = (random.integers(-3, 4, (rows, labels)).astype(float) for rows in (length, labels))
    scores += np.arange(labels) != random.integers(labels, size=(length, 1))

    def total(path):
        return sum(scores[j, label] for j, label in enumerate(path)) + sum(transitions[pair] for pair in pairwise(path))

    best = max(map(total, product(range(labels), repeat=length)))
    assert [total(viterbi(scores, transitions)) for viterbi in (chains.viterbi, compiled.viterbi)] == [best, best]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("project", [True, False])
def test_with_the_hinge_loss_the_general_loop_is_pegasos(backend, project):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(30, 5)) * (random.random((30, 5)) < 0.5) * 100, random.choice([-1, 1], 30)
    batches, wanted = random.integers(30, size=(3000, 2)), Settings(lam=1e-2, project=project, backend=backend)
    online = LossChoice().problem(validation.training_set(X, y), wanted)
    online.source.engine.advance(online.state, batches)
    result = solvers.pegasos(X, y, 1e-2, batches, project=project)
    assert np.allclose(online.state.average(), result.average, rtol=1e-7)
    assert np.allclose(online.state.last(), result.last, rtol=1e-7)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_scale_that_would_underflow_is_folded(backend):
    """Each step overshoots the ball a million times, so the iterate jumps between its ends."""
    X, y, batches = [[1e3], [1e3]], [1, -1], np.arange(400)[:, None] % 2
    online = LossChoice(loss="squared").problem(validation.with_targets(X, y), Settings(lam=1e-4, backend=backend))
    online.source.engine.advance(online.state, batches)
    radius = np.sqrt(0.5 / 1e-4)
    assert np.allclose([online.state.last(), online.state.average()], [[-radius], [radius / 400]])


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_bound_on_a_subgradient_is_nearly_met_by_a_long_sequence(backend):
    """Fifty equal rows, all labelled wrongly in one way."""
    rows = validation.with_targets(np.full((50, 1), 3.0), np.zeros(50))
    online = structured_problem(rows, 2, np.array([0, 50]), Settings(lam=1, backend=backend))
    online.source.engine.advance(online.state, np.array([[0]]))
    bound = bounds.loss_constants(loss="sequence", lam=1, row_norm=3).gradient_bound
    assert 0.99 * float(bound**2) < online.state.scalars["max_gg"][0] <= float(bound**2)
