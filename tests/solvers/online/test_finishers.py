"""The solvers that finish a run: each gap is above the true excess, and ends within 1% of the objective."""

from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from scipy import sparse

from o2b_ref import reference
from o2b_ref.solvers.online.finishers import newton
from o2b_ref.solvers.online.problems import LossChoice, structured_problem
from o2b_ref.solvers.rows import Rows
from o2b_ref.solvers.settings import Settings

RANDOM = np.random.default_rng(0)
X = (RANDOM.normal(size=(24, 4)) * (RANDOM.random((24, 4)) < 0.7) * [1, 30, 0.1, 500]).round(2)
LABELS, LENGTHS, LAM = RANDOM.integers(3, size=24), [1, 3, 2, 4, 3, 1, 4, 2, 4], 2.0**-8
SIGNS = np.where(LABELS > 0, 1.0, -1.0)


def problem(loss, regulariser, backend):
    """The online problem, and the same objective in exact arithmetic."""
    settings = Settings(lam=LAM, backend=backend)
    if loss in ("multiclass", "sequence"):
        lengths, rows = (None, X) if loss == "multiclass" else (LENGTHS, X / [30, 900, 3, 15000])
        spans = lengths and np.append(0, np.cumsum(lengths))
        exact = reference.Ridge(reference.StructuredLoss(rows.tolist(), LABELS.tolist(), lengths=lengths), LAM)
        return structured_problem(Rows(rows, LABELS * 1.0), 3, spans, settings), exact
    least = None if regulariser == "l2" else 2.0**-7
    online = LossChoice(loss=loss, regulariser=regulariser, min_weight=least).problem(Rows(X, SIGNS), settings)
    examples = reference.ScoreLoss(loss, X.tolist(), SIGNS.astype(int).tolist())
    return online, reference.Entropy(examples, LAM, min_weight=least) if least else reference.Ridge(examples, LAM)


@pytest.mark.parametrize(
    ("loss", "regulariser", "backend"),
    [
        *((loss, "l2", "numpy") for loss in ("logistic", "squared", "multiclass", "sequence")),
        ("sequence", "l2", "auto"),
        *((loss, "entropy", "numpy") for loss in ("hinge", "logistic", "squared")),
    ],
)
def test_no_model_is_below_any_floor_and_the_gap_closes(loss, regulariser, backend):
    online, exact = problem(loss, regulariser, backend)
    models, gaps = zip(*islice(online.finisher.candidates(), 25), strict=True)
    assert max(gap.objective - gap.gap for gap in gaps) <= min(gap.objective for gap in gaps)
    w, best = min(zip(models, gaps, strict=True), key=lambda pair: pair[1].gap)
    assert best.gap <= 0.01 * best.objective
    assert float(exact.objective(tuple(map(Fraction, w)))) == pytest.approx(best.objective, rel=1e-9)
    if regulariser == "entropy":
        assert (w.sum(), w.min() >= 2.0**-7) == (pytest.approx(1, abs=1e-14), True)


@pytest.mark.parametrize("blocks", [0, 10**6])
def test_conjugate_gradients_solve_what_is_too_large_to_factorise(monkeypatch, blocks):
    monkeypatch.setattr(newton, "ORDER", 0)
    monkeypatch.setattr(newton, "BLOCK_ENTRIES", blocks)
    rows = Rows(sparse.csr_array(np.hstack([X, np.eye(24)])), LABELS * 1.0)
    online = structured_problem(rows, 3, None, Settings(lam=LAM, backend="numpy"))
    assert any(gap.gap <= 0.01 * gap.objective for _, gap in online.finisher.candidates())
