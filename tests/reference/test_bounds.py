"""The formulas against independent evaluations, and their refusals."""

import math
from dataclasses import replace
from fractions import Fraction as Q
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from o2b_ref.reference import ConditionError, InputError, LimitError, bounds, sqrt

from .examples import MP, agrees, as_mp, rationals

LOG_20 = MP.log(20)


def test_closed_forms():
    assert agrees(bounds.log_regret(kappa=3, steps=7), 3 * (1 + MP.log(7)) / 2)
    assert agrees(bounds.azuma(regret=-2, loss_bound=3, steps=7, failure="0.05"), -2 + 3 * MP.sqrt(14 * LOG_20))
    assert agrees(bounds.sharp(regret=-2, kappa=3, a="1/4", failure="0.05"), (-2 + 12 * LOG_20) * 4 / 3)
    assert bounds.duality_gap(objective=1, mean_alpha="1/2", squared_norm=3, lam=5) == Q(4, 5)


@pytest.mark.parametrize(("regret", "loss_bound", "factor"), [(5, 1, 48), (5, 10, 60), (-5, 1, 48)])
def test_paper(regret, loss_bound, factor):
    log_inverse = MP.log(20 * 4 * MP.log(7))
    expected = regret + 4 * MP.sqrt(3 * log_inverse * max(regret, 0)) + factor * log_inverse
    assert agrees(bounds.paper(regret=regret, kappa=3, loss_bound=loss_bound, steps=7, failure="0.05"), expected)


@pytest.mark.parametrize(
    ("project", "expected"), [(True, (2, Q(7, 2), Q(1, 4), Q(15, 2), 49)), (False, (12, 6, Q(1, 4), 55, 144))]
)
def test_pegasos_constants(project, expected):
    c = bounds.pegasos_constants(lam="1/4", row_norm=3, project=project)
    assert (c.radius, c.lipschitz, c.convexity, c.loss_bound, c.kappa) == expected


@settings(max_examples=30)
@given(rationals(0, 50), rationals(1, 9), st.integers(1, 99))
def test_tuned_is_sharp_at_the_best_a(r, kappa, percent):
    tuned = bounds.sharp_tuned(regret_bound=r, kappa=kappa, failure="0.05")
    deviation = as_mp(kappa) * LOG_20
    best = MP.sqrt(deviation) / (MP.sqrt(as_mp(r) + deviation) + MP.sqrt(deviation))
    assert agrees(tuned, (as_mp(r) + deviation / best) / (1 - best))
    assert tuned < bounds.sharp(regret=r, kappa=kappa, a=Q(percent, 101), failure="0.05")


@pytest.mark.parametrize("steps", [10**4, 10**6, 10**8])
def test_sharp_is_about_six_times_below_paper(steps):
    c = bounds.pegasos_constants(lam="1e-4", row_norm=1)
    r = bounds.log_regret(kappa=c.kappa, steps=steps)
    paper = bounds.paper(regret=r, kappa=c.kappa, loss_bound=c.loss_bound, steps=steps, failure="0.05")
    assert 5.65 < paper / bounds.sharp_tuned(regret_bound=r, kappa=c.kappa, failure="0.05") < 6.45


def test_observed_parameters():
    theta, q = bounds.observed_parameters(rho="1/4", gradient_bound=2, diameter=3)
    assert theta == Q(1, 24)
    assert agrees(q, (MP.log(MP.mpf(4) / 3) - 0.25) * 16 / 24)


pairs = st.tuples(rationals(-1, 1), rationals(-1, 1))


@settings(max_examples=40)
@given(st.lists(st.tuples(pairs, pairs), min_size=1, max_size=4), rationals(1, 3), st.integers(1, 4))
def test_the_closed_form_is_the_supremum(run, lam, eighths):
    q = Q(eighths, 32)

    def summed(w):
        value = 0
        for w_t, g in run:
            for j in range(2):
                gap = w_t[j] - w[j]
                value += g[j] * gap + lam * (w_t[j] ** 2 - w[j] ** 2) / 2 + q * (g[0] ** 2 + g[1] ** 2) * gap**2
        return value

    def vertex(at):
        """The top of a parabola, from its values at −1, 0 and 1."""
        return (at(1) - at(-1)) / (2 * (2 * at(0) - at(1) - at(-1)))

    top = vertex(lambda x: summed((x, 0))), vertex(lambda x: summed((0, x)))
    assert bounds.observed_supremum(bounds.RunningSums.of(*zip(*run, strict=True)), lam, q) == summed(top)


SUMS = bounds.RunningSums.of([(0, 0), (1, "1/2"), ("1/2", 0)], [(1, 0), (0, -1), ("1/2", "1/2")])
SETTING = {"lam": "1/10", "gradient_bound": 1, "diameter": 4}


def test_observed_adds_the_deviation_and_shares_the_failure_probability():
    theta, q = bounds.observed_parameters(rho="1/8", gradient_bound=1, diameter=4)
    single = partial(bounds.observed_at, SUMS, **SETTING)
    assert agrees(
        single(rho="1/8", failure="0.05") - bounds.observed_supremum(SUMS, Q(1, 10), q), LOG_20 / as_mp(theta)
    )
    with pytest.raises(ConditionError, match="infinite"):
        single(rho="1/2", failure="0.05")
    least = min(float(single(rho=Q(1, 2**j), failure="0.01")) for j in (2, 3, 4, 5))
    assert float(bounds.observed(SUMS, **SETTING, failure="0.05", levels=5)) == pytest.approx(least, rel=1e-14)


def test_observed_has_a_failure_probability_above_zero_and_within_its_claim():
    """f = 5w² + zw on [0, 1] with z = ±1, and w_t = 1 throughout: Diff_T = 5T, and only the count of +1's matters."""
    steps, failure, failing = 30, Q(1, 10), 0
    for ones in range(steps + 1):
        sums = bounds.RunningSums.of([1] * steps, [1] * ones + [-1] * (steps - ones))
        bound = bounds.observed_at(sums, lam=10, gradient_bound=1, diameter=1, rho="1/3", failure=failure)
        failing += math.comb(steps, ones) * (5 * steps > bound)
    assert failure / 100 < Q(failing, 2**steps) <= failure


VALID = {
    bounds.log_regret: {"kappa": 1, "steps": 5},
    bounds.pegasos_constants: {"lam": 1, "row_norm": 1, "project": True},
    bounds.azuma: {"regret": 1, "loss_bound": 1, "steps": 5, "failure": "0.05"},
    bounds.paper: {"regret": 1, "kappa": 1, "loss_bound": 1, "steps": 5, "failure": "0.05"},
    bounds.sharp: {"regret": 1, "kappa": 1, "a": "1/2", "failure": "0.05"},
    bounds.sharp_tuned: {"regret_bound": 1, "kappa": 1, "failure": "0.05"},
    bounds.observed_at: {"sums": SUMS, **SETTING, "rho": "1/8", "failure": "0.05"},
    bounds.observed: {"sums": SUMS, **SETTING, "levels": 4, "failure": "0.05"},
    bounds.duality_gap: {"objective": 1, "mean_alpha": 1, "squared_norm": 1, "lam": 1},
}
OUTSIDE = {
    **{name: [-1] for name in ("kappa", "loss_bound", "row_norm", "regret_bound", "objective", "squared_norm")},
    **{name: [0, -1] for name in ("lam", "steps", "levels", "diameter", "gradient_bound")},
    **{name: [0, 1, 2] for name in ("failure", "a", "rho")},
    "mean_alpha": [-1, "1.01"],
}


@pytest.mark.parametrize("formula", VALID, ids=lambda formula: formula.__name__)
def test_every_argument_is_checked(formula):
    formula(**VALID[formula])
    for name in VALID[formula]:
        for value in OUTSIDE.get(name, []):
            with pytest.raises(ConditionError, match=name):
                formula(**VALID[formula] | {name: value})
        for value in (math.nan, math.inf, None):
            with pytest.raises(InputError, match=name):
                formula(**VALID[formula] | {name: value})


@pytest.mark.parametrize(
    ("formula", "change", "error", "message"),
    [
        (bounds.paper, {"steps": 2}, ConditionError, "at least 3"),
        (bounds.observed, {"gradient_bound": sqrt(Q(5, 6)) - Q(1, 10**9)}, ConditionError, "too small"),
        (bounds.observed, {"levels": 1}, ConditionError, "infinite"),
        (bounds.observed, {"levels": 10**9}, LimitError, "limit of 64"),
        (bounds.observed, {"sums": replace(SUMS, g_dot_h=-1000)}, InputError, "no run"),
        (bounds.duality_gap, {"objective": "1/4"}, ConditionError, "above the objective"),
    ],
)
def test_joint_conditions(formula, change, error, message):
    with pytest.raises(error, match=message):
        formula(**VALID[formula] | change)


def test_malformed_sums():
    with pytest.raises(InputError, match="agree"):
        bounds.RunningSums.of([(0, 0)], [(1,)])
    with pytest.raises(ConditionError, match="gg"):
        replace(SUMS, gg=-1)


@pytest.mark.parametrize(
    ("iterates", "subgradients", "cause"),
    [([0] * 100, [10] + [0] * 99, "gradient_bound = 1 is too small"), ([0] * 99 + [2], [0] * 100, "diameter")],
)
def test_one_step_outside_the_conditions_withholds_observed(iterates, subgradients, cause):
    sums = bounds.RunningSums.of(iterates, subgradients)
    with pytest.raises(ConditionError, match=cause):
        bounds.observed(sums, lam=1, gradient_bound=1, diameter=1, failure="0.05")


def test_inputs_that_no_run_can_give_are_refused():
    with pytest.raises(InputError, match="no run"):
        replace(SUMS, gw=-1000)
    for bound in (bounds.azuma, partial(bounds.paper, kappa=1)):
        assert bound(regret=-10, loss_bound=1, steps=10, failure="0.05") > -10
        with pytest.raises(ConditionError, match="below"):
            bound(regret=-11, loss_bound=1, steps=10, failure="0.05")
