"""The exact duality gap against the primal and the dual written out, and its conditions at their boundaries."""

from fractions import Fraction as Q

import numpy as np
import pytest

from o2b_ref.reference import ConditionError
from o2b_ref.reference.svm.duality import exact_gap

X, Y = np.array([[2, 0.5], [0, 3], [-1, -2], [-3, 0], [1, -4]]), np.array([1, 1, -1, -1, -1])
LAM, C = Q(1, 10), 2
MODEL = {"weights": [0.5, 0.75], "b": 0, "alpha": [1] * 5, "lam": LAM, "intercept": "free", "hard": False}


def gap(**changes):
    return exact_gap([[(j, x) for j, x in enumerate(row) if x] for row in X.tolist()], Y.tolist(), **MODEL | changes)


@pytest.mark.parametrize("intercept", ["none", "regularised", "free"])
@pytest.mark.parametrize(("weights", "hard"), [([0.125, -0.25], False), ([0.75, 0.75], False), ([0.75, 0.75], True)])
@pytest.mark.parametrize("alpha", [[2, 0.5, 0.25, 0, 1], [2**-7, 0, 2**-6, 2**-8, 0], [0.5, 0, 0, 0, 0], [0] * 5])
def test_the_gap_is_the_primal_less_the_dual_at_the_best_feasible_multiple(intercept, weights, hard, alpha):
    w, b, a = np.array(weights), 0.25 * (intercept != "none"), np.array(alpha, float)
    counted = intercept == "regularised"
    primal = (w @ w + counted * b**2) / 2 + C * np.maximum(0, 1 - Y * (X @ w + b)).sum()
    if intercept == "free":
        lighter, heavier = sorted((Y > 0, Y < 0), key=lambda side: a[side].sum())
        a[heavier] *= a[lighter].sum() / (a[heavier].sum() or 1)
    curvature = (a * Y) @ (X @ X.T + counted) @ (a * Y)
    t = min(a.sum() / (curvature or 1), np.inf if hard else 1)
    found = gap(weights=weights, b=b, alpha=alpha, intercept=intercept, hard=hard)
    assert isinstance(found, Q)
    assert found == pytest.approx(LAM * (primal - t * a.sum() + t**2 * curvature / 2), rel=1e-13)


def test_alphas_that_cancel_count_as_they_are():
    """One row under both labels: w = 0 is optimal, and α = C shows it."""
    twins = {"rows": [[(0, 3)]] * 2, "y": [1, -1], "weights": [0], "b": 0, "lam": LAM, "intercept": "none"}
    assert [exact_gap(**twins, alpha=[a, a], hard=False) for a in (5, 1)] == [0, Q(4, 5)]


@pytest.mark.parametrize(
    ("allowed", "refused", "message"),
    [
        ({"alpha": [1, 1, 1, 1, 0]}, {"alpha": [1, 1, 1, 1, -1e-30]}, "between 0 and C"),
        ({"alpha": [1, 1, 1, 1, C]}, {"alpha": [1, 1, 1, 1, C + 1e-15]}, "between 0 and C"),
        ({"alpha": [9] * 5, "hard": True}, {"alpha": [9] * 5}, "between 0 and C"),
        ({"hard": True}, {"hard": True, "alpha": [1, 1, 1, 1, -1e-30]}, "between 0 and C"),
        ({"intercept": "none"}, {"intercept": "none", "b": 1e-30}, "must be 0"),
        ({"hard": True, "b": -0.375}, {"hard": True, "b": -0.375 - 1e-16}, "hard margin"),
    ],
)
def test_a_condition_of_the_gap_is_tested_at_its_boundary(allowed, refused, message):
    assert gap(**allowed) > 0
    with pytest.raises(ConditionError, match=message):
        gap(**refused)


@pytest.mark.parametrize("intercept", ["none", "free"])
@pytest.mark.parametrize(("rows", "alphas"), [(1, 2), (2, 1), (3, 2), (2, 3)])
def test_each_label_needs_one_row_and_one_alpha(rows, alphas, intercept):
    with pytest.raises(ValueError, match="zip"):
        exact_gap([[(0, 1)]] * rows, [1, -1], **MODEL | {"alpha": [1] * alphas, "intercept": intercept})
