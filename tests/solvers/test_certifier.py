"""The printed bounds err only upwards, and each is withheld from the first point outside its conditions."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction as Q
from itertools import product

import numpy as np
import pytest

from o2b_ref.reference import ConditionError, bounds, enclose, log, sqrt
from o2b_ref.solvers.certificates.certifier import Certifier
from o2b_ref.solvers.certificates.gap import Gap, MeanLoss, Minorant, duality_gap, ridge_dual_value
from o2b_ref.solvers.certificates.guarantees import NAMES, Guarantees, failure_probability
from o2b_ref.solvers.certificates.objective import HINGE, EntropyObjective, Objective
from o2b_ref.solvers.certificates.rounding import rounded_up
from o2b_ref.solvers.online.losses import PegasosLoss, gap_of
from o2b_ref.solvers.online.state import State
from o2b_ref.solvers.rows import Rows, length
from o2b_ref.solvers.settings import Settings

ALONE = Guarantees(lam=0.25, row_norm=3.0, project=True, failure=Q(1, 20))


def state_after(steps, longest=1.0):
    state = State(1, 0.25, True)
    state.scalars["steps"], state.scalars["max_gg"] = steps, longest**2
    return state


def certifier(planned=100, seen_norm=3.0, objection=None, lam=0.25, objective=HINGE, **options):
    settings = Settings(lam=lam, **options)
    return Certifier(settings=settings, planned=planned, seen_norm=seen_norm, objection=objection, objective=objective)


def test_rounding_is_upwards():
    for x in (Q(1, 3), Q(1, 10), Q(0), Q(1, 10**400), Q(10**300), sqrt(2)):
        assert enclose(x)[1] <= Q(rounded_up(x)) <= enclose(x)[1] * (1 + Q(1, 10**9)) + Q(1, 10**323)
    with pytest.raises(ConditionError):
        rounded_up(Q(10**300 + 1))
    assert failure_probability(0.95) == Q(1, 20)


def test_a_bound_that_cancels_is_taken_from_the_upper_end_of_its_enclosure():
    assert rounded_up(sqrt(2) + Q(1, 10**40) - sqrt(2)) >= 1e-40


@pytest.mark.parametrize(("lam", "levels"), [(0.25, 14), (2.0**-24, 19), (2.0**-200, 64)])
def test_observed_allows_for_rounding_in_the_sums_and_has_more_levels_for_long_rows(lam, levels):
    radius, over = Q(lam**-0.5), 1 + Q(1, 10**10)
    sums = bounds.RunningSums.of([-radius * over, radius * over], [3 * over, 0])
    wider = {"gradient_bound": 3 * (1 + Q(1, 10**9)), "diameter": 2 * radius * (1 + Q(1, 10**9))}
    guarantees = Guarantees(lam=lam, row_norm=3.0, project=True, failure=Q(1, 20))
    if levels == bounds.MAX_LEVELS:
        with pytest.raises(ConditionError, match="infinite"):
            guarantees.observed(sums)
    else:
        exact = bounds.observed(sums, lam=lam, failure="0.05", levels=levels, **wider) / 2
        assert guarantees.observed(sums) == pytest.approx(float(exact), rel=1e-13)


def test_observed_is_never_below_what_underflow_may_have_lost():
    tiny = Guarantees(lam=1.0, row_norm=1e-200, project=True, failure=Q(1, 20))
    assert tiny.observed(bounds.RunningSums.of([0], [0])) == 2.0**-52


@pytest.mark.parametrize("name", NAMES[:3])
def test_the_steps_needed_are_the_least_that_reach_the_target(name):
    assert ALONE.steps_needed(name, ALONE.fixed_length(name, 1000)) == 1000
    assert ALONE.steps_needed(name, 1e9) == 3


def test_a_target_out_of_reach_has_no_number_of_steps():
    last = ALONE.fixed_length("azuma", 10**18)
    assert ALONE.steps_needed("azuma", last * 0.99) is None
    assert ALONE.steps_needed("azuma", last * 1.01) > 9 * 10**17


@pytest.mark.parametrize(
    ("subject", "state", "withheld"),
    [
        (certifier(), state_after(100, longest=3 * (1 + 1e-10)), ()),
        (certifier(), state_after(100, longest=3 * (1 + 1e-8)), NAMES),
        (certifier(seen_norm=0.5), state_after(100, longest=0.51), NAMES),
        (certifier(objection="the rows were sorted"), state_after(100), NAMES),
        (certifier(sampling="one-pass", row_norm=3, seen_norm=3 * (1 + 1e-10)), state_after(100), ()),
        (certifier(sampling="one-pass", row_norm=3, seen_norm=3 * (1 + 1e-8)), state_after(100), NAMES),
        (certifier(row_norm=1), state_after(100), ()),
        (certifier(planned=None), state_after(100), ("azuma", "paper")),
        (certifier(), state_after(99), ("azuma", "paper")),
        (certifier(), state_after(101), ("azuma", "paper")),
        (certifier(planned=3), state_after(3), ()),
    ],
)
def test_which_bounds_are_withheld(subject, state, withheld):
    values, reasons = subject.bounds(state)
    assert tuple(name for name in NAMES if values[name] is None) == tuple(reasons) == withheld


def test_sharp_is_tuned_to_a_length_that_does_not_depend_on_the_run():
    assert certifier(planned=None).bound("sharp", state_after(50)) == ALONE.sharp(50, 10**6)
    now = certifier().bounds(state_after(50))[0]
    fixed = {name: ALONE.fixed_length(name, 50) for name in ("azuma", "paper")}
    assert certifier().curves(state_after(50)) == now | fixed


@pytest.mark.parametrize(
    ("sampling", "gap", "useless"),
    [
        ("replacement", Gap(2.0, 1.0), ("duality_gap",)),
        ("replacement", Gap(2.0, 0.99), ()),
        ("replacement", Gap(0.5, 0.45), ("duality_gap",)),
        ("replacement", Gap(0.5, 0.44), ()),
        ("one-pass", Gap(0.0, 1e-300), ()),
        ("replacement", Gap(0.01, 0.001), ("azuma",)),
        ("one-pass", Gap(0.01, 0.001), ()),
        ("replacement", "no second pass", ()),
    ],
)
def test_a_certificate_reports_the_gap_and_calls_useless_what_says_nothing(sampling, gap, useless):
    found = certifier(planned=10**6, sampling=sampling, row_norm=3).certificate(state_after(10**6), gap)
    assert found.useless == useless
    reported = (found.objective, found.duality_gap, found.withheld.get("duality_gap"))
    assert reported == ((None, None, gap) if isinstance(gap, str) else (gap.objective, gap.gap, None))


def test_the_reported_norm_is_never_below_that_of_a_row():
    assert certifier(sampling="one-pass", row_norm=1).certificate(state_after(100), "none").row_norm == 3


@dataclass(frozen=True, kw_only=True)
class Declared(Objective):
    """A user's loss, with L = 3, ν = 1/4 and B = 5, and perhaps the regret of a user's learner."""

    per_step: float | None = None
    broken: str | None = None

    has_rows = False
    without_observed = "it needs the form of the loss"
    declared = ("L", "nu", "B")

    def constants(self, lam, row_norm, project):
        return bounds.Constants(radius=Q(24), lipschitz=Q(3), convexity=Q(1, 4), loss_bound=Q(5))

    def regret(self, steps):
        return self.per_step and self.per_step * steps

    def breach(self):
        return self.broken


SQUARED = Objective(loss="squared", target_bound=2.0, at_start=0.75)  # at λ = 1/8 and R = 3: radius 4, G = 42
ENTROPY = EntropyObjective(dimension=4, min_weight=0.125)


@pytest.mark.parametrize(
    ("subject", "longest", "withheld"),
    [
        (certifier(lam=0.125, objective=SQUARED), 42 * (1 + 1e-10), ()),
        (certifier(lam=0.125, objective=SQUARED), 42 * (1 + 1e-8), NAMES),
        (certifier(objective=Objective(objection="a target is too large")), 1, ()),
        (certifier(objective=Objective(objection="a target is too large"), sampling="one-pass", row_norm=3), 1, NAMES),
        (certifier(objective=ENTROPY), 1, ("observed",)),
        (certifier(objective=ENTROPY, sampling="one-pass"), 1, NAMES),
        (certifier(objective=Declared(), sampling="one-pass"), 3, ("observed",)),
        (certifier(objective=Declared()), 3 * (1 + 1e-8), NAMES),
        (certifier(objective=Declared(broken="L is too small")), 1, NAMES),
    ],
)
def test_which_bounds_are_withheld_for_another_loss(subject, longest, withheld):
    values, reasons = subject.bounds(state_after(100, longest))
    assert tuple(name for name in NAMES if values[name] is None) == tuple(reasons) == withheld


def test_the_gradient_bound_is_the_losss_own_and_errs_upwards():
    assert replace(ALONE, lam=0.125, objective=SQUARED).gradient_bound == 42
    assert 18 < replace(ALONE, objective=Objective(loss="multiclass")).gradient_bound ** 2 < 18 + Q(1, 10**9)


def test_a_declared_regret_takes_the_place_of_the_proved_one():
    assert certifier(objective=Declared()).regret(100) == rounded_up(18 * (1 + log(100)))
    subject = certifier(objective=Declared(per_step=2.5))
    assert subject.regret(100) == rounded_up(Q(250))
    exact = bounds.azuma(regret=250, loss_bound=5, steps=100, failure="0.05") / 100
    assert subject.bound("azuma", state_after(100)) == rounded_up(exact)


def test_a_declared_loss_gets_no_gap():
    found = certifier(objective=Declared()).certificate(state_after(100), Gap(2.0, 0.5))
    assert (found.objective, found.duality_gap, found.declared) == (2, None, Declared.declared)
    assert "only declared" in found.withheld["duality_gap"]


@pytest.mark.parametrize(
    ("objective", "sampling", "trivial"),
    [(SQUARED, "replacement", 0.75), (SQUARED, "one-pass", 2), (HINGE, "replacement", 1), (Declared(), "one-pass", 5)],
)
def test_a_certificate_gives_the_trivial_value_and_what_unseen_data_must_meet(objective, sampling, trivial):
    found = certifier(objective=objective, sampling=sampling, row_norm=4).certificate(state_after(100), "none")
    assert found.trivial == trivial
    assert found.assumptions == (objective.assumptions(4) if sampling == "one-pass" else "")


def test_a_run_is_not_said_to_be_stopped_by_a_bound_that_is_withheld():
    for objection, stopped_by in ((None, "sharp"), ("the rows were sorted", None)):
        assert certifier(objection=objection).certificate(state_after(50), "none", "sharp").stopped_by == stopped_by


@pytest.mark.parametrize(("features", "rows"), [(1, 1), (10**4, 1), (1, 2**16)])
def test_the_gap_covers_the_worst_that_rounding_can_have_done_to_its_inputs(features, rows):
    """A sum of n rounded products is off by up to n·2^-53 times the sum of their sizes. All err the wrong way here."""

    def worst(unit):
        by_feature, by_row = (features + 8) * unit, (rows + 8) * unit
        primal = Q(lam) * Q(weight) ** 2 / 2 * (1 + by_feature) + hinge * (1 + by_row)
        primal += by_feature * (1 + Q(row_norm) * abs(Q(weight)))
        mean = alpha * (1 - by_row)
        square = (alpha * Q(x) * (1 + by_feature) + by_row * Q(row_norm) * alpha) ** 2
        shrink = min(1, Q(lam) * mean / square) if alpha else 0
        return primal - shrink * mean + shrink**2 * square / (2 * Q(lam))

    for lam, weight, alpha, row_norm, share in product(
        (1e-9, 0.5, 1e6), (0.0, 0.01, 300.0, -300.0), (Q(0), Q(9, 10), Q(1, 2)), (1e-3, 1e4), (1e-9, 1e-4, 0.5)
    ):
        X, w = np.zeros((rows, features)), np.zeros(features)
        X[:, 0], w[0] = (x := share * row_norm), weight
        loss, hinge = PegasosLoss(Rows(X, np.ones(rows)), row_norm), max(0, 1 - Q(x) * Q(weight))
        loss.tally[::2], loss.tally[1::2] = alpha.denominator - alpha.numerator, alpha.numerator
        found = gap_of(HINGE, lam, loss, w)
        room = (found.objective + 1) * (features + rows + 16) * 2.0**-49
        assert worst(Q(1, 2**53)) <= Q(found.gap) <= worst(Q(1, 2**49)) + Q(room)
        assert found.objective == pytest.approx(lam * weight**2 / 2 + float(hinge))


def test_the_inputs_of_the_gap():
    loss = PegasosLoss(Rows(np.array([[-1], [0.5], [1], [3]]), np.ones(4)), 3)
    mean, dual_points = loss.measure(np.ones(1), 1)
    assert (mean.computed, dual_points) == (2.5 / 4, [])
    assert length(np.array([3.0, 4.0])) == 5
    underflowing = np.full(10**4, 1e-163)
    assert math.hypot(*underflowing) <= length(underflowing) < 1e-150


@pytest.mark.parametrize(
    ("constant", "most", "multiple", "floor"), [(1, 1, 1 / 4, 1 / 8), (8, 1, 1, 6), (8, 9, 2, 8), (-1, 1, 0, 0)]
)
def test_a_dual_point_is_taken_at_its_best_feasible_multiple(constant, most, multiple, floor):
    assert ridge_dual_value(constant, 2.0, 1.0, most) == (multiple, floor)


def test_the_gap_takes_the_highest_floor_and_is_rounded_up():
    assert 1 < duality_gap(1.0, [Q(-5)]) == duality_gap(1.0, []) < 1 + 1e-15
    assert Q(2, 3) < duality_gap(1.0, [Q(1, 4), Q(1, 3)]) < 2 / 3 + 1e-15


def test_a_dual_value_above_the_objective_is_refused():
    floor = HINGE.dual_value(Minorant(0.5, np.zeros(1), 0.0), 1.0)
    with pytest.raises(ConditionError, match="not of one problem"):
        HINGE.gap(np.zeros(1), MeanLoss(0.25, 0.25), [floor], 1.0)


def test_proved_constants_are_rounded_up_and_declared_ones_are_as_given():
    declared = certifier(objective=Declared()).certificate(state_after(100), "none")
    assert declared.constants == {"L": 3, "nu": 0.25, "B": 5}
    proved = certifier(lam=2.0).certificate(state_after(100), "none")
    assert (proved.constants["L"], proved.constants["B"]) == (
        rounded_up(3 + sqrt(2)),
        rounded_up(Q(3, 2) + 3 / sqrt(2)),
    )
