"""One pass of the other losses, a chunk at a time, against the same pass in memory."""

import tracemalloc
from functools import partial

import numpy as np
import pytest
from scipy import sparse

from o2b_ref.solvers.online import sampling, shuffling, streams
from o2b_ref.solvers.online.problems import LossChoice, structured_problem
from o2b_ref.solvers.online.run import Run
from o2b_ref.solvers.rows import Rows
from o2b_ref.solvers.settings import Settings

X = np.random.default_rng(0).uniform(-1, 1, (200, 3))
SCORES = X @ [2, -1, 0.5]
SIGNS, CLASSES = np.sign(SCORES), np.digitize(SCORES, [-0.7, 0.7]).astype(float)
PROBLEMS = {
    "logistic": (LossChoice(loss="logistic"), SIGNS),
    "squared": (LossChoice(loss="squared", target_bound=4), SCORES),
    "centred": (LossChoice(loss="squared", target_bound=104, centre=100), SCORES + 100),
    "entropy": (LossChoice(regulariser="entropy"), SIGNS),
    "multiclass": (None, CLASSES),
}


def builder(objective, settings):
    if objective is None:
        return partial(structured_problem, classes=3, spans=None, settings=settings)
    return partial(objective.problem, settings=settings)


def streamed(objective, read, settings, plot=False):
    online = streams.streamed_problem(read, builder(objective, settings), 3 if objective is None else 1)
    return Run(online, plot=plot)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("form", "options"),
    [
        (np.array, {"backend": "numpy"}),
        (sparse.csr_array, {"backend": "numpy", "batch_size": 7}),
        (sparse.csr_array, {"steps": 90}),
    ],
)
@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_stream_is_the_shuffled_pass_in_memory(monkeypatch, problem, form, options):
    objective, y = PROBLEMS[problem]
    rows = Rows(form(X), y)
    settings = Settings(lam=0.5, sampling="one-pass", row_norm=2, intercept=problem != "entropy", **options)
    in_order = next(shuffling.shuffled([rows], settings.seed))
    monkeypatch.setattr(shuffling, "BUFFER", 3000)
    monkeypatch.setattr(streams, "MAX_SCORES", 40)
    run = streamed(objective, lambda: (rows.part(i, i + 11) for i in range(0, 200, 11)), settings, plot=True)
    w, found = run.certify()
    monkeypatch.setattr(sampling, "batches", lambda _, count, k, __: sampling.in_batches(np.arange(count), k))
    best, expected = Run(builder(objective, settings)(in_order)).certify()
    assert w == pytest.approx(best, abs=1e-12)
    assert run.certifier.objective.at_start == pytest.approx(builder(objective, settings)(rows).objective.at_start)
    assert (found.objective, found.row_norm) == pytest.approx((expected.objective, expected.row_norm))
    assert found.bounds == pytest.approx(expected.bounds)
    assert found.bounds["sharp"] > 0
    if "steps" in options:  # the rows that were not visited count for nothing in the run's dual point
        assert expected.duality_gap * (1 - 1e-9) <= found.duality_gap <= found.objective * (1 + 1e-9)
    else:
        assert found.duality_gap == pytest.approx(expected.duality_gap, rel=1e-8)
    assert run.history[-1].gap().objective == found.objective


@pytest.mark.parametrize(("row", "target", "reason"), [([3, 0, 0], 0, "a row has"), ([0, 0, 0], -9, "a target has")])
def test_one_row_past_a_declared_limit_withholds_the_bounds(monkeypatch, row, target, reason):
    monkeypatch.setattr(shuffling, "BUFFER", 3000)
    chunks = [Rows(X, SCORES), Rows(np.array([row], dtype=float), np.array([target], dtype=float)), Rows(X, SCORES)]
    settings = Settings(lam=0.5, sampling="one-pass", row_norm=2, backend="numpy")
    assert reason in streamed(PROBLEMS["squared"][0], lambda: chunks, settings).certify()[1].withheld["sharp"]


@pytest.mark.slow
@pytest.mark.parametrize("problem", ["logistic", "multiclass"])
def test_memory_does_not_grow_with_the_rows(monkeypatch, problem):
    monkeypatch.setattr(shuffling, "BUFFER", 2**18)
    (objective, y), peaks = PROBLEMS[problem], []
    chunk, settings = Rows(np.tile(X, (5, 1)), np.tile(y, 5)), Settings(lam=0.5, sampling="one-pass")
    for copies in (1, 20, 100):  # the first run compiles
        tracemalloc.start()
        streamed(objective, lambda copies=copies: [chunk] * copies, settings).certify()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]
