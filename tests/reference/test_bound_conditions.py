"""Each condition of a bound at its boundary: the last value that is allowed, and the first that is not."""

from dataclasses import fields, replace
from fractions import Fraction as Q

import pytest

from o2b_ref.reference import ConditionError, InputError, LimitError, bounds

from .examples import MP, agrees
from .test_bounds import SETTING, SUMS, VALID

HAIR = Q(1, 10**30)
ARGUMENTS = VALID | {
    bounds.sharp_parameter: {"regret_bound": 1, "kappa": 1, "failure": "0.05"},
    bounds.observed_parameters: {"rho": "1/2", "gradient_bound": 1, "diameter": 1},
    bounds.lemma_3_failure: {"steps": 3, "delta": Q(1, 10)},
}
LONG = bounds.RunningSums.of([1, 4, 2, -1], [1, -3, 0, 2])


@pytest.mark.parametrize(
    ("formula", "name", "allowed", "refused", "others"),
    [
        (bounds.log_regret, "kappa", 0, -HAIR, {}),
        (bounds.log_regret, "steps", 1, 0, {}),
        (bounds.pegasos_constants, "row_norm", 0, -HAIR, {}),
        (bounds.azuma, "regret", -15, -15 - HAIR, {"loss_bound": 3}),
        (bounds.paper, "regret", -15, -15 - HAIR, {"loss_bound": 3}),
        (bounds.paper, "steps", 3, 2, {}),
        (bounds.lemma_3_failure, "steps", 3, 2, {}),
        (bounds.lemma_3_failure, "delta", HAIR, Q(0), {}),
        (bounds.lemma_3_failure, "delta", Q("0.367879"), Q("0.36788"), {}),
        (bounds.sharp_parameter, "kappa", HAIR, 0, {}),
        (bounds.sharp_parameter, "regret_bound", 0, -HAIR, {}),
        (bounds.observed_parameters, "rho", 1 - HAIR, 1, {}),
        (bounds.observed_parameters, "gradient_bound", HAIR, 0, {}),
        (bounds.observed_parameters, "diameter", HAIR, 0, {}),
        (bounds.observed, "gradient_bound", 3, 3 - HAIR, {"sums": LONG, "lam": 9}),
        (bounds.observed, "diameter", 3, 3 - HAIR, {"sums": LONG, "lam": 9, "gradient_bound": 3}),
        (bounds.observed, "levels", 64, 65, {}),
        (bounds.duality_gap, "mean_alpha", 1, 1 + HAIR, {"objective": 5}),
        (bounds.duality_gap, "objective", Q(1, 2), Q(1, 2) - HAIR, {}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_condition_is_tested_at_its_boundary(formula, name, allowed, refused, others):
    formula(**ARGUMENTS[formula] | others | {name: allowed})
    with pytest.raises((ConditionError, LimitError)):
        formula(**ARGUMENTS[formula] | others | {name: refused})


def test_the_constants_are_those_of_the_projected_method_by_default():
    assert bounds.pegasos_constants(lam=4, row_norm=1).lipschitz == 3


def test_the_failure_probability_of_lemma_3():
    assert agrees(bounds.lemma_3_failure(7, Q(1, 10)), 4 * MP.log(7) / 10)


def test_the_running_sums_of_a_run():
    expected = {"steps": 4, "gw": -13, "ww": 22, "gg": 14, "ggww": 149, "g_dot_g": 0, "g_dot_h": 0, "h_dot_h": 33**2}
    assert vars(LONG) == expected | {"max_gg": 9, "max_shift": 9}
    assert bounds.RunningSums.of([5, 7, 4], [0, 0, 0]).max_shift == 4
    with pytest.raises(InputError, match="agree"):
        bounds.RunningSums.of([1, 2], [1])


def test_sums_that_no_run_can_give_are_refused():
    edge = replace(LONG, gw=-18, ww=9, gg=36)
    for change in ({"gw": -18 - HAIR}, {"gg": 36 + HAIR}):
        with pytest.raises(InputError, match="no run"):
            replace(edge, **change)
    for field in fields(edge):
        with pytest.raises(InputError if field.name in ("gw", "g_dot_h") else ConditionError, match=field.name):
            replace(edge, **{field.name: None if field.name in ("gw", "g_dot_h") else -1})


def test_the_supremum_is_finite_only_with_some_curvature_and_a_slope_that_exists():
    assert bounds.observed_supremum(LONG, Q(7), Q(1)) is None
    assert bounds.observed_supremum(LONG, 7 + HAIR, Q(1)) > 1 / HAIR
    flat = replace(LONG, g_dot_g=4, g_dot_h=-2, h_dot_h=1)
    assert bounds.observed_supremum(flat, Q(8), Q(1)) == -13 + 88 + 149
    with pytest.raises(InputError, match="no run"):
        bounds.observed_supremum(replace(flat, g_dot_g=4 - HAIR), Q(8), Q(1))


@pytest.mark.parametrize(
    ("lam", "levels", "best"), [(100, {"levels": 1}, 1), (100, {"levels": 3}, 1), ("1/70000", {}, 14)]
)
def test_observed_tries_each_level_from_the_first_to_the_last(lam, levels, best):
    setting, share = SETTING | {"lam": lam}, Q(1, 20) / levels.get("levels", 14)
    single = bounds.observed_at(SUMS, **setting, rho=Q(1, 2**best), failure=share)
    assert float(bounds.observed(SUMS, **setting, failure="0.05", **levels)) == pytest.approx(float(single), rel=1e-14)
