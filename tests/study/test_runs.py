"""A study's runs, bounds and optima are the ones that the rest of the project computes."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from o2b_ref import reference
from o2b_ref.reference import bounds
from o2b_ref.solvers import train, validation
from o2b_ref.solvers.certificates.guarantees import NAMES, Guarantees
from o2b_ref.solvers.online.sampling import batches
from o2b_ref.solvers.settings import Settings
from o2b_ref.study import mean, optimum, svm
from o2b_ref.study.analysis import crossing
from o2b_ref.study.design import Design


def bounds_of(outcome):
    return {name: getattr(outcome, name) for name in NAMES}


FAILURE = Fraction(1, 20)


def rows_of(seed, m=9, d=3):
    random = np.random.default_rng(seed)
    return random.integers(-8, 9, (m, d)) / 4, random.choice([-1, 1], m)


@pytest.mark.parametrize("steps", [2, 300])
@pytest.mark.parametrize("options", [{}, {"intercept": True, "batch_size": 3, "project": False, "confidence": 0.8}])
def test_a_run_is_that_of_train(options, steps):
    X, y = rows_of(0)
    problem = svm.Pegasos.on("x", validation.training_set(X, y), Settings(lam=0.1, **options))
    outcome, certificate = problem.run(7, steps), train(X, y, 0.1, steps=steps, seed=7, **options).certificate
    assert bounds_of(outcome) == {**certificate.bounds, **certificate.withheld}
    assert isinstance(outcome.paper, str) == (steps < 3)
    assert outcome.low < certificate.objective < outcome.high < outcome.low + 1e-12
    assert problem.guarantees.fixed_length("azuma", steps) == certificate.bounds["azuma"]


def test_the_regret_of_an_svm_run_is_at_least_the_real_one():
    exact = reference.Svm(svm.SMALL_ROWS.tolist(), svm.SMALL_LABELS, "1/4").problem(project=False)
    problem = svm.Pegasos.on(None, svm.small_rows(), Settings(lam=0.25, project=False))
    for seed in range(3):
        draws = map(tuple, next(batches("replacement", 12, 1, seed))[:15].tolist())
        real = reference.online_to_batch(exact, reference.gradient_descent(exact), draws)
        assert real.regret - 1e-12 <= problem.run(seed, 15).regret <= float(problem.guarantees.regret(15))


@pytest.mark.parametrize(("seed", "steps"), [(0, 3), (1, 10), (2, 41)])
def test_mean_estimation_is_the_references(seed, steps):
    exact = reference.mean_estimation(reference.Distribution.uniform([-1, 1]), reference.Box(-1, 1))
    draws = (2 * next(batches("replacement", 2, 1, seed))[:steps, 0] - 1).tolist()
    real = reference.online_to_batch(exact, reference.gradient_descent(exact), draws)
    sums = bounds.RunningSums.of(real.iterates, [-z for z in draws])
    a = bounds.sharp_parameter(regret_bound=bounds.log_regret(kappa=4, steps=steps), kappa=4, failure=FAILURE)
    totals = {
        "azuma": bounds.azuma(regret=real.regret, loss_bound=2, steps=steps, failure=FAILURE),
        "paper": bounds.paper(regret=real.regret, kappa=4, loss_bound=2, steps=steps, failure=FAILURE),
        "sharp": bounds.sharp(regret=real.regret, kappa=4, a=a, failure=FAILURE),
        "observed": bounds.observed(sums, lam=1, gradient_bound=1, diameter=2, failure=FAILURE),
    }
    outcome = mean.MeanEstimation(0.95).run(seed, steps)
    assert bounds_of(outcome) == pytest.approx({name: float(total) / steps for name, total in totals.items()}, rel=1e-8)
    assert (outcome.regret, outcome.low) == pytest.approx((float(real.regret), float(real.excess)), rel=1e-12)


def test_a_long_mean_estimation_carries_over_between_pieces():
    steps, pieces = 70_000, batches("replacement", 2, 1, 5)
    z = 2 * np.concatenate([next(pieces), next(pieces)])[:steps, 0] - 1
    w = np.append(0, z.cumsum()[:-1] / np.arange(1, steps))
    outcome = mean.MeanEstimation(0.95).run(5, steps)
    assert outcome.low == pytest.approx(w.mean() ** 2 / 2, rel=1e-9)
    assert outcome.regret == pytest.approx((np.square(w - z).sum() - steps * z.var()) / 2, rel=1e-9)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("seed", "lam"), [(0, 1.0), (1, 0.05), (2, 1e-3)])
def test_the_bracket_holds_the_exact_optimum(seed, lam, form):
    X, y = rows_of(seed)
    exact, rows = reference.Svm(X.tolist(), y.tolist(), lam), validation.training_set(form(X), y)
    least, bracket = exact.objective(exact.minimiser), optimum.bracket_optimum(rows, lam)
    assert bracket.low <= least <= bracket.high < bracket.low + 1e-8
    w = np.random.default_rng(seed).normal(size=3)
    value = optimum.objective_at(rows, lam, w)
    assert value.low <= exact.objective(w.tolist()) <= value.high


def test_the_small_svm_has_its_exact_optimum():
    problem = svm.Pegasos.on(None, svm.small_rows(), Settings(lam=svm.SMALL_LAMBDA))
    found = problem.optimum()  # w* = (8/7, 0): four rows lose 1/7 each, and the two wrong labels 2 each
    assert found.low < Fraction(8, 49) + (Fraction(4, 7) + 4) / 12 < found.high < found.low + 1e-15


@pytest.mark.parametrize("lam", [1, 1e-4])
def test_the_crossing_is_where_paper_overtakes_azuma(lam):
    def lead(t):
        kappa, b, deviation = (1 + lam**0.5) ** 2 / lam, 1.5 + lam**-0.5, math.log(80 * math.log(t))
        paper = 4 * kappa * math.sqrt(deviation * (1 + math.log(t)) / 2) + max(16 * kappa, 6 * b) * deviation
        return b * math.sqrt(2 * t * math.log(20)) - paper

    found = crossing(Guarantees(lam=lam, row_norm=1, project=True, failure=FAILURE))
    assert lead(found - 1) < 0 <= lead(found)


def test_a_crossing_past_every_run_is_none():
    assert crossing(Guarantees(lam=1e-20, row_norm=1, project=True, failure=FAILURE)) is None


def test_no_two_runs_share_a_seed_even_between_studies():
    seeds = [Design(50, (1,), seed).seed_of(run) for seed in range(3) for run in range(50)]
    assert (len(set(seeds)), max(seeds) < 2**53) == (150, True)
