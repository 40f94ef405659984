"""A user's loss and learner: mean estimation on [−1, 1], where L = 2, ν = 1 and B = 2 are the best constants."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from o2b_ref import reference, solvers
from o2b_ref.reference import InputError, bounds
from o2b_ref.solvers import Learner, Loss, train_declared
from o2b_ref.solvers.online import list_assumption, sampling
from o2b_ref.solvers.simplex import leader

ZS = [-1, 1, 1]
MEAN = Loss(
    value=lambda w, z: (w[0] - z) ** 2 / 2,
    subgradient=lambda w, z: w - z,
    project=lambda w: np.clip(w, -1, 1),
    dimension=1,
    lipschitz=2,
    convexity=1,
    loss_bound=2,
)
AVERAGING = Learner(start=0.0, update=lambda w, t, z: w + (z - w) / t, regret=lambda t: 3 * (1 + math.log(t)))
EXACT = reference.mean_estimation(reference.Distribution.uniform(ZS), reference.Box(-1, 1))


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(3, 30), st.sampled_from([None, AVERAGING]))
def test_the_run_and_its_bounds_are_the_references(seed, steps, learner):
    draws = [ZS[i] for i in next(sampling.batches("replacement", 3, 1, seed))[:steps, 0]]
    wanted = reference.online_to_batch(EXACT, reference.gradient_descent(EXACT), draws)
    result = train_declared(MEAN, ZS, learner=learner, steps=steps, seed=seed)
    assert result.weights[0] == pytest.approx(float(wanted.average[0]), abs=1e-12)
    assert result.certificate.objective == pytest.approx(float(EXACT.risk(wanted.average)))
    regret = learner.regret(steps) if learner else bounds.log_regret(kappa=4, steps=steps)
    paper = bounds.paper(regret=regret, kappa=4, loss_bound=2, steps=steps, failure="0.05")
    sharp = bounds.sharp_tuned(regret_bound=regret, kappa=4, failure="0.05")
    assert [result.certificate.bounds[name] for name in ("paper", "sharp")] == pytest.approx(
        [float(paper) / steps, float(sharp) / steps]
    )


constants = st.fractions(Fraction(1, 4), 3, max_denominator=4)


@settings(max_examples=40)
@given(constants, constants, constants, constants, st.sets(st.integers(-4, 4), min_size=2, max_size=3))
def test_the_list_check_fails_in_the_parts_where_the_exact_one_does(lipschitz, convexity, ceiling, wrong, quarters):
    declared = {"lipschitz": lipschitz, "convexity": convexity, "loss_bound": ceiling}
    problem = reference.Problem(
        loss=lambda w, z: (w[0] - z) ** 2 / 2 - (wrong > 2),
        subgradient=lambda w, z: wrong * (w[0] - z),
        feasible=EXACT.feasible,
        draws=EXACT.draws,
        minimise=lambda _: 0,
        **declared,
    )
    parts = reference.assumption_list(problem, [Fraction(n, 4) for n in quarters]).parts
    loss = replace(MEAN, value=lambda w, z: float(problem.loss(w, z)), subgradient=problem.subgradient, **declared)
    cases = []
    for z in ZS:
        points = [list_assumption.Evaluation.of(loss, np.array([n / 4]), z) for n in quarters]
        cases += [case for here in points for case in list_assumption.at_point(loss, here)]
        cases += [case for pair in combinations(points, 2) for case in list_assumption.at_pair(loss, z, *pair)]
    assert {case.part for case in cases if case.fails} == {name for name, part in parts.items() if not part}


def test_the_certificate_says_what_is_only_declared():
    own, given_learner = (train_declared(MEAN, ZS, steps=500, learner=each).certificate for each in (None, AVERAGING))
    assert (own.declared, given_learner.declared) == (("L", "nu", "B"), ("L", "nu", "B", "regret"))
    assert "Declared, not proved: L = 2, ν = 1, B = 2\n" in str(own)
    assert "B = 2, and the regret of the learner" in str(given_learner)
    assert (own.duality_gap, set(own.withheld), own.trivial) == (None, {"duality_gap", "observed"}, 0.5)


@pytest.mark.parametrize(
    ("loss", "learner", "part"),
    [
        ({"lipschitz": 1.99}, None, "squared subgradient norm"),
        ({"convexity": 1.01}, None, "strongly convex"),
        ({"loss_bound": 1.99}, None, "bounded"),
        ({"value": lambda w, z: (w[0] - z) ** 2 / 2 - 0.01}, None, "nonnegative"),
        ({"subgradient": lambda w, z: (z - w) / 2}, None, "subgradient"),
        ({"project": lambda w: w}, None, "bounded|squared subgradient norm"),
        ({"project": np.sin}, None, "nearest point"),
        ({}, {"update": lambda w, t, z: 1.001 if t == 77 else w + (z - w) / t}, "inside S"),
        ({}, {"update": lambda w, t, z: -0.5}, "regret"),
        ({}, {"regret": lambda t: 0.01}, "regret"),
    ],
)
def test_a_false_declaration_withholds_every_bound(loss, learner, part):
    found = train_declared(replace(MEAN, **loss), ZS, learner=learner and replace(AVERAGING, **learner), steps=300)
    assert set(found.certificate.bounds.values()) == {None}
    assert found.certificate.withheld["sharp"].split("'")[1] in part.split("|")


def test_an_example_that_the_probes_miss_is_caught_in_the_run():
    loss = replace(MEAN, subgradient=lambda w, z: (w - z) * (1e3 if z == 0.5 else 1))
    found = train_declared(loss, [*ZS * 300, 0.5], sampling="one-pass").certificate
    assert "for example 900 in step" in found.withheld["sharp"]


def test_a_bound_that_was_withheld_has_not_stopped_the_run():
    stuck = replace(AVERAGING, update=lambda w, t, z: -1.0, regret=lambda t: 0)
    found = train_declared(MEAN, ZS * 400, learner=stuck, sampling="one-pass", tol=0.5).certificate
    assert (found.stopped_by, found.bounds["sharp"]) == (None, None)
    assert train_declared(MEAN, ZS, tol=0.5).certificate.stopped_by == "sharp"


def test_a_learner_in_the_l1_norm_gets_the_built_in_run_and_bounds():
    X, y, lam, eps = np.array([[1, -0.5], [0.2, 1], [-1, 0.3]]), np.array([1, 1, -1]), 0.5, 0.1
    built_in = solvers.train(X, y, lam, loss="logistic", regulariser="entropy", min_weight=eps, steps=200)
    c = built_in.certificate.constants

    def slope(w, i):
        return -y[i] * X[i] / (1 + math.exp(y[i] * X[i] @ w))

    def project(w):
        return [first := np.clip((w[0] - w[1] + 1) / 2, eps, 1 - eps), 1 - first]

    loss = Loss(
        value=lambda w, i: lam * w @ np.log(2 * w) + np.logaddexp(0, -y[i] * X[i] @ w),
        subgradient=lambda w, i: lam * (1 + np.log(w)) + slope(w, i),
        project=project,
        dimension=2,
        norm="l1",
        **{"lipschitz": c["L"], "convexity": lam, "loss_bound": c["B"]},
    )
    learner = Learner(
        start=np.zeros(2),
        update=lambda mean, t, i: mean + (slope(leader(mean / lam, eps), i) - mean) / t,
        predict=lambda mean: leader(mean / lam, eps),
        regret=lambda t: c["L"] ** 2 / lam * (1 + math.log(t)) / 2,
    )
    found = train_declared(loss, range(3), learner=learner, steps=200)
    assert found.weights == pytest.approx(built_in.weights)
    assert found.certificate.bounds == pytest.approx(built_in.certificate.bounds)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: replace(MEAN, convexity=0), "convexity must be a positive"),
        (lambda: replace(MEAN, value=3), "must be functions"),
        (lambda: train_declared(MEAN, []), "not empty"),
        (lambda: train_declared(replace(MEAN, norm="l1"), ZS), "give a learner"),
        (lambda: train_declared(replace(MEAN, value=lambda w, z: math.nan), ZS), "value must be"),
        (lambda: train_declared(replace(MEAN, subgradient=lambda w, z: [1, 2]), ZS), "subgradient must be 1 finite"),
        (lambda: train_declared(MEAN, ZS, learner=replace(AVERAGING, regret=lambda t: -1)), "at least 0"),
        (lambda: train_declared(MEAN, ZS, learner=reference.gradient_descent(EXACT)), "from o2b_ref.solvers"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("convexity", [1.01, 1e3, 1e7, 1e18])
def test_generous_constants_do_not_hide_a_false_one(convexity):
    loss = replace(MEAN, lipschitz=10, convexity=convexity, loss_bound=1e15)
    assert "'strongly convex'" in train_declared(loss, ZS, steps=5).certificate.withheld["sharp"]
    negative = replace(MEAN, value=lambda w, z: MEAN.value(w, z) - 0.01, loss_bound=1e15)
    assert "'nonnegative'" in train_declared(negative, ZS, steps=5).certificate.withheld["sharp"]


def test_terms_that_cancel_are_no_breach():
    loss = replace(MEAN, value=lambda w, z: w[0] * w[0] / 2 - w[0] * z + z * z / 2 - 1e-16)
    assert train_declared(loss, [0.3], steps=100).certificate.bounds["sharp"] > 0
