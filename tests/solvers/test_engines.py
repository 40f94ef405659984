"""Every path through the engines against the exact reference: iterates, averages and certificate sums.

The run is cut into pieces, and the whole state is compared after each. The reference follows the engine at a tie.
"""

import contextlib
import math
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from o2b_ref import reference
from o2b_ref.reference import bounds
from o2b_ref.reference.exact.vectors import average, combination, zero
from o2b_ref.reference.svm.pegasos import pegasos_step
from o2b_ref.solvers import validation
from o2b_ref.solvers.online.engines import engine_for
from o2b_ref.solvers.online.losses import PegasosLoss
from o2b_ref.solvers.online.pegasos import vectorised, windows
from o2b_ref.solvers.online.state import FOLD_BELOW, State

from .comparison import UNIT, cases, distance, size

PATHS = ["numba dense", "numba sparse", "numpy dense", "numpy narrow", "numpy sparse", "numpy compacted"]


@contextlib.contextmanager
def engine_on(path, X, y, *, small=True):
    """With ``small``, blocks and windows hold a few steps, so that short runs cross their borders."""
    backend, form = path.split()
    X = np.array(X, dtype=float)
    X = np.hstack([X, np.zeros((len(X), 300))]) if form == "compacted" else X
    rows = validation.training_set(X if form == "dense" else sparse.csr_array(X), y)
    with contextlib.ExitStack() as stack:
        if form in ("sparse", "compacted"):
            stack.enter_context(mock.patch.object(windows, "NARROW", 0))
        if small:
            stack.enter_context(mock.patch.object(windows, "LONGEST_BLOCK", 3))
            stack.enter_context(mock.patch.object(vectorised, "WINDOW_STEPS", 7))
        yield engine_for(PegasosLoss(rows, rows.row_norm), backend), rows.features


def compare(path, X, y, lam, batches, *, project, piece, small=True):
    svm = reference.Svm(X, y, lam)
    (_, d), k, row_norm = svm.shape, len(batches[0]), float(svm.row_norm)
    iterates, gradients, error, tally = [zero(d)], [], 0.0, np.zeros((len(y), 2), dtype=int)
    with engine_on(path, X, y, small=small) as (engine, features):
        state, rounding = State(features, lam, project), 2 * (features + k + 8) * UNIT
        for start in range(0, len(batches), piece):
            violated = engine.advance(state, np.array(batches[start : start + piece])).tolist()
            for t, (batch, hits) in enumerate(zip(batches[start:], violated, strict=False), start + 1):
                w = iterates[-1]
                width = Fraction(row_norm * (error + rounding * size(w)))
                at_tie = lambda tie, hits=hits: hits[tie.position]  # noqa: E731
                step = pegasos_step(svm, w, t, batch, project=project, at_tie=at_tie, tie_width=width)
                assert list(step.violated) == hits
                # A projection shrinks a step's rounding with the step.
                unprojected = size(combination([1 - Fraction(1, t), -1 / (svm.lam * t)], [w, step.subgradient]))
                shrink = size(step.following) / unprojected if unprojected else 1
                error += rounding * (size(w) + row_norm / (lam * t)) * shrink
                iterates.append(step.following)
                gradients.append(step.subgradient)
                np.add.at(tally, (batch, np.array(hits, dtype=int)), 1)
            compare_state(state, iterates, gradients, d, row_norm, error, rounding)
        assert engine.tally.reshape(-1, 2).tolist() == tally.tolist()
    return state


def compare_state(state, iterates, gradients, d, row_norm, error, rounding):
    *visited, last = iterates
    steps, longest = len(visited), max(map(size, iterates))
    lazy = error + rounding * longest / FOLD_BELOW  # what a sum of iterates may lose between folds
    assert distance(state.last()[:d], last) <= error
    assert distance(state.average()[:d], average(visited)) <= lazy
    shares = [Fraction(2 * t, steps * (steps + 1)) for t in range(1, steps + 1)]
    assert distance(state.weighted()[:d], combination(shares, visited)) <= lazy
    assert not state.last()[d:].any()

    # Each sum is a product of so many gradients, iterates and steps.
    degrees = {"gw": (1, 1, 1), "ww": (0, 2, 1), "gg": (2, 0, 1), "ggww": (2, 2, 1), "max_gg": (2, 0, 0)}
    degrees |= {"g_dot_g": (2, 0, 2), "g_dot_h": (3, 1, 2), "h_dot_h": (4, 2, 2), "max_shift": (0, 2, 0)}
    sums, exact = state.sums(), bounds.RunningSums.of(visited, gradients)
    assert sums.steps == steps
    for name, (g, w, n) in degrees.items():
        unit = row_norm**g * steps**n
        allowed = unit * ((longest + lazy) ** w * (1 + 4 * steps * rounding) - longest**w) + 1e-300
        assert abs(float(getattr(sums, name)) - float(getattr(exact, name))) <= allowed, name


@pytest.mark.slow
@pytest.mark.parametrize("path", PATHS)
@settings(max_examples=40)
@given(case=cases(), project=st.booleans(), piece=st.sampled_from([1, 2, 5, 12]))
def test_every_path_agrees_with_the_reference(path, case, project, piece):
    compare(path, *case, project=project, piece=piece)


@pytest.mark.slow
@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("batch_size", [1, 3])
def test_a_longer_run_at_the_real_block_sizes(path, batch_size):
    random = np.random.default_rng(batch_size)
    X = random.normal(size=(12, 5)) * (random.random((12, 5)) < 0.5) * 5
    case = X.tolist(), random.choice([1, -1], 12).tolist(), 0.01, random.integers(12, size=(150, batch_size)).tolist()
    assert compare(path, *case, project=True, piece=150, small=False).scalars["folded_at"][0] > 1


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("scale", [1e6, 1e30])
def test_steps_far_longer_than_the_radius_lose_nothing(path, scale):
    with engine_on(path, [[scale], [scale]], [1, -1], small=False) as (engine, features):
        state = State(features, 1e-4, True)
        engine.advance(state, np.arange(5000)[:, None] % 2)
    assert (state.last()[0], state.average()[0]) == pytest.approx((-100, 100 / 5000), rel=1e-9)


@pytest.mark.parametrize("path", PATHS)
def test_a_long_run_without_projection_folds_and_keeps_its_averages(path):
    """One row x = 1/2 with λ = 1 always violates the margin, so w_t = 1/2 from t = 2 on."""
    steps = 20_000
    with engine_on(path, [[0.5]], [1], small=False) as (engine, features):
        state = State(features, 1.0, False)
        engine.advance(state, np.zeros((steps, 1), dtype=np.intp))
    assert state.scalars["folded_at"][0] > 1
    assert state.average()[0] == pytest.approx(0.5 * (1 - 1 / steps), rel=1e-12)
    assert state.weighted()[0] == pytest.approx(0.5 * (1 - 2 / (steps * (steps + 1))), rel=1e-12)


@pytest.mark.parametrize("backend", ["numpy", "numba"])
def test_a_fold_visits_only_recent_columns(backend):
    """Every step here forces a fold. If the list kept growing, a step would cost all the columns seen so far."""
    count = 3 * vectorised.WINDOW_STEPS
    rows = validation.training_set(sparse.eye_array(count, format="csr") * 1e9, np.ones(count))
    state = State(count, 1.0, True)
    engine_for(PegasosLoss(rows, rows.row_norm), backend).advance(state, np.arange(count)[:, None])
    assert state.scalars["listed"][0] <= (10 if backend == "numba" else vectorised.WINDOW_STEPS + 10)
    assert math.isclose(state.average().sum(), 1, rel_tol=1e-3)


def test_a_run_may_change_its_engine_and_its_form():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(30, 6)) * (random.random((30, 6)) < 0.4) * 20, random.choice([1, -1], 30)
    pieces = random.integers(30, size=(8, 40, 1))
    whole, mixed = State(6, 0.01, True), State(6, 0.01, True)
    for batches, path in zip(pieces, [PATHS[i] for i in (1, 0, 4, 1, 2, 1, 3, 0)], strict=True):
        for state, chosen in ((whole, "numba dense"), (mixed, path)):
            with engine_on(chosen, X, y) as (engine, _):
                engine.advance(state, batches)
    assert mixed.average() == pytest.approx(whole.average(), abs=1e-11)
