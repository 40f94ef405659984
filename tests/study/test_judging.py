"""Counting failures, the exact statistics, and the Python entry point."""

import inspect
import math
from dataclasses import fields
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binomtest

import o2b_ref.study
from o2b_ref.reference import InputError, O2BError, bounds
from o2b_ref.study import Observation, Study, coverage, report, svm
from o2b_ref.study.binomial import BinomialTest, clopper_pearson
from o2b_ref.study.cells import Excess, judge
from o2b_ref.study.optimum import Bracket

NAN = math.nan


def tail(k, n, p):
    return sum(math.comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(k, n + 1))


def cell(values, low, high):
    arrays = (np.array(x, dtype=float) for x in (low, high))
    return judge(1, np.array(values, dtype=float), None, Excess(*arrays), BinomialTest(len(values), 0.05, 1))


@pytest.mark.parametrize(("k", "n"), [(0, 1), (1, 1), (0, 400), (7, 50), (50, 50), (500, 10_000)])
def test_intervals_are_clopper_pearson(k, n):
    assert clopper_pearson(k, k, n) == pytest.approx(tuple(binomtest(k, n).proportion_ci(method="exact")), rel=1e-7)


@pytest.mark.parametrize(("runs", "cells"), [(4, 30), (100, 1), (100, 30)])
def test_the_threshold_is_the_least_that_allows_for_every_cell(runs, cells):
    rule, p = BinomialTest(runs, 0.05, cells), Fraction(1, 20)
    assert cells * tail(rule.threshold, runs, p) <= Fraction(1, 1000) < cells * tail(rule.threshold - 1, runs, p)
    assert tail(rule.threshold, runs, rule.detectable) == pytest.approx(0.9)


def test_an_interval_near_1_is_not_rounded_to_a_point():
    assert [report._share(x) for x in (0, *clopper_pearson(10_000, 10_000, 10_000))] == ["0%", "99.96%", "100%"]


def test_only_a_certain_failure_counts():
    found = cell([1, 2, 2.5, 3, NAN], [2] * 5, [3] * 5)
    assert (found.failed, found.undecided, found.held, found.withheld) == (1, 2, 1, 1)
    assert found.failure_rate == 1 / 4
    assert found.interval == (clopper_pearson(1, 1, 4)[0], clopper_pearson(3, 3, 4)[1])
    assert not cell([2.5] * 50, [2] * 50, [3] * 50).flagged


def test_a_bound_that_is_seldom_given_keeps_its_promise_even_if_always_wrong():
    found = cell([0] * 5 + [NAN] * 95, [1] * 100, [1] * 100)
    assert (found.failure_rate, found.held, found.flagged) == (1, 0, False)


def test_the_ratio_is_an_enclosure_or_is_withheld():
    found = cell([12, 6, 24], [2] * 3, [3] * 3)
    assert (found.ratio, found.least_ratio, found.tightest_run) == ((4, 6), (2, 3), 1)
    assert cell([-6], [2], [3]).ratio == (-3, -2)
    assert [cell([1], [low], [high]).ratio for low, high in [(1, 3), (0, 1), (0, 0)]] == [None] * 3


def test_the_excess_takes_the_far_ends_of_the_bracket():
    found = Excess.of(np.array([5.0, 1.5]), np.array([6.0, 1.5]), Bracket(1, 2))
    assert (found.low[0] <= 3, found.high[0] >= 5) == (True, True)
    assert [*found.low, *found.high] == pytest.approx([3, 0, 5, 0.5])


@pytest.mark.slow
def test_bounds_are_flagged_by_their_values_and_not_by_their_names():
    own = {
        "honest-looking": lambda run: run.regret / run.steps,
        "invalid": lambda run: (
            bounds.azuma(regret=run.regret, loss_bound=run.loss_bound, steps=run.steps, failure=run.failure) / run.steps
        ),
        "silent": lambda run: None,
        "needs-more": lambda run: bounds.sharp(regret=0, kappa=1, a=1, failure=0.05),
    }
    study = coverage(bounds=own, runs=250, steps=10, jobs=1)
    assert (study.verdict, study.flagged) == ("failed", ("honest-looking", "invalid-regret-only"))
    cells = {name: entry["cells"][0] for name, entry in study.as_json()["bounds"].items()}
    assert cells["honest-looking"] == cells["invalid-regret-only"]
    assert cells["invalid"]["median"] == pytest.approx(cells["azuma"]["median"])
    for name in ("silent", "needs-more"):
        assert (cells[name]["withheld"], cells[name]["held"], cells[name]["interval"]) == (250, 0, None)
    assert "every run: silent, needs-more." in " ".join(str(study).split())
    assert "invalid-extra-1/T was not flagged: here it fails less often" in str(study)

    # Of the 1,024 equally likely sequences of draws, these are the ones on which the regret alone is no bound.
    z = np.array([[2 * (i >> t & 1) - 1 for t in range(10)] for i in range(1024)])
    w = (z.cumsum(axis=1) - z) / np.maximum(np.arange(10), 1)
    low, high = cells["invalid-regret-only"]["interval"]
    assert low < np.mean(w.mean(axis=1) ** 2 > np.square(w - z).mean(axis=1) - z.var(axis=1)) < high


def test_a_wide_bracket_leaves_runs_undecided(monkeypatch):
    data, options = (svm.SMALL_ROWS, svm.SMALL_LABELS), {"lam": 0.25, "runs": 12, "steps": [3000], "jobs": 1}
    assert coverage(data, **options).flagged == coverage("svm", **options).flagged == ("invalid-extra-1/T",)
    monkeypatch.setattr(svm, "bracket_optimum", lambda *_: Bracket(0.5, 0.6))
    study = coverage(data, **options)
    found = study.as_json()["bounds"]["invalid-extra-1/T"]["cells"][0]
    assert (study.verdict, found["undecided"], found["interval"], found["ratio"]) == ("inconclusive", 12, [0, 1], None)
    assert "a narrower bracket" in " ".join(str(study).split())
    assert "at most" in "".join(text.get_text() for text in study.figure().legends[0].texts)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"problem": "median"}, "must be 'mean', 'svm' or a pair"),
        ({"problem": ([[1.0]], [1])}, "needs lam"),
        ({"problem": ([[1.0]], [2]), "lam": 1}, "labels must be"),
        ({"lam": 1}, "has no lam"),
        ({"steps": []}, "at least one"),
        ({"steps": range(1, 10**12)}, "limit of 100"),
        ({"runs": 10**6, "steps": range(1, 20)}, "runs times"),
        ({"bounds": [abs]}, "must map names"),
        ({"bounds": {"x": 1}}, "must map names"),
        ({"bounds": {"paper": abs}}, "is taken"),
        ({"bounds": {"x": lambda run: NAN}}, "finite number or None, not nan"),
        ({"bounds": {"x": lambda run: "1"}}, "finite number or None"),
        ({"journal": 3}, "must be a path"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(O2BError, match=cause):
        coverage(**{"runs": 1, "steps": 5, "jobs": 1} | arguments)


def test_another_error_in_a_function_is_not_taken_for_withholding():
    with pytest.raises(InputError, match="steps"):
        coverage(bounds={"x": lambda run: bounds.log_regret(kappa=1, steps="many")}, runs=1, steps=5, jobs=1)


def test_the_public_surface():
    assert o2b_ref.study.__all__ == ["Observation", "Study", "coverage"]
    names = [inspect.signature(coverage).parameters, [field.name for field in fields(Observation)]]
    names.append(sorted(name for name in {*vars(Study), *Study.__annotations__} if name[0] != "_"))
    assert list(map(" ".join, names)) == [
        "problem bounds lam runs steps confidence seed jobs scheduler journal",
        "steps failure regret lipschitz convexity loss_bound kappa",
        "as_json crossing figure flagged verdict",
    ]
