"""The deterministic checks: each holds where the paper says so, and fails when a premise or a constant is spoilt."""

from fractions import Fraction as Q

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from o2b_ref.reference import (
    L1,
    Box,
    ConditionError,
    Distribution,
    Inequality,
    InputError,
    Problem,
    UndecidedError,
    assumption_list,
    jensen,
    lemma_1,
    lemma_4,
    log,
    mean_estimation,
    sqrt,
)

from .examples import COIN, coin, rationals

GRID = [-1, "-1/2", 0, "3/4", "7/8", 1]
NUDGE = Q(1, 10**30)


def test_a_check_is_as_true_as_its_verdict():
    assert Inequality(1, 1)
    assert not Inequality(1 + NUDGE, 1)
    assert Inequality(1, 3).slack == 2
    unknown = Inequality(sqrt(2) * sqrt(3), sqrt(6))
    assert unknown.verdict == "undecided"
    with pytest.raises(UndecidedError):
        bool(unknown)


def test_list_holds_with_the_best_constants():
    check = assumption_list(COIN, GRID)
    assert check
    assert {name for name, part in check.parts.items() if part.slack != 0} == {"lipschitz", "subgradient"}


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"convexity": 1 + NUDGE}, {"strongly convex"}),
        ({"loss_bound": 2 - NUDGE}, {"bounded"}),
        ({"lipschitz": 2 - NUDGE}, {"squared subgradient norm"}),
        ({"lipschitz": "1.9", "subgradient": None}, {"lipschitz"}),
        ({"loss": lambda w, z: (w[0] - z) ** 2 / 2 - NUDGE}, {"nonnegative"}),
        ({"subgradient": lambda w, z: (w[0] - z) / 2}, {"subgradient"}),
        ({"loss": lambda w, z: abs(w[0] - z), "subgradient": None}, {"strongly convex"}),
    ],
)
def test_list_names_the_broken_part(change, broken):
    check = assumption_list(coin(**change), GRID)
    assert check.verdict == "fails"
    assert {name for name, part in check.parts.items() if not part} == broken


@pytest.mark.parametrize("points", [[0, 1], [1, 0]])
def test_list_tests_the_subgradient_at_both_ends_of_a_pair(points):
    assert not assumption_list(coin(subgradient=lambda w, z: w[0] - z if w[0] else 2), points).parts["subgradient"]


def test_list_depends_on_the_norm():
    square = mean_estimation(Distribution.uniform([(1, 1)]), Box((0, 0), (1, 1)))
    corners = [(0, 0), (1, 0), (1, 1)]

    def in_l1(**constants):
        parts = {"loss": square.loss, "subgradient": square.subgradient, "minimise": lambda _: (1, 1)}
        return Problem(**parts, feasible=square.feasible, draws=square.draws, loss_bound=1, norm=L1, **constants)

    assert assumption_list(square, corners)
    assert assumption_list(in_l1(lipschitz=1, convexity="1/2"), corners)
    assert not assumption_list(in_l1(lipschitz=1, convexity=1), corners)
    assert not assumption_list(in_l1(lipschitz=1 - NUDGE, convexity="1/2"), corners)


def test_square_loss_of_a_linear_predictor_is_not_strongly_convex():
    problem = coin(
        loss=lambda w, z: (w[0] + w[1] - z) ** 2 / 2,
        subgradient=None,
        feasible=Box((-1, -1), (1, 1)),
        convexity=NUDGE,
    )
    assert not assumption_list(problem, [(0, 0), (1, -1)]).parts["strongly convex"]


def test_entropy_is_not_lipschitz_near_the_boundary():
    def entropy(floor):
        loss, slope = (lambda w, _z: 1 + w[0] * log(w[0])), (lambda w, _z: 1 + log(w[0]))
        return coin(loss=loss, subgradient=slope, feasible=Box(floor, 1), lipschitz=10)

    assert assumption_list(entropy("1e-4"), ["1e-4", "1/2", 1])
    assert not assumption_list(entropy("1e-5"), ["1e-5", "1/2", 1])


def test_list_reports_an_irrational_equality_as_undecided():
    assert assumption_list(COIN, [0, sqrt(Q(1, 2))]).verdict == "undecided"
    assert assumption_list(coin(loss_bound=1), [0, sqrt(Q(1, 2))]).verdict == "fails"


def test_list_cannot_be_made_vacuous():
    with pytest.raises(InputError, match="two different"):
        assumption_list(COIN, [0, 0])
    with pytest.raises(InputError, match="thetas is empty"):
        assumption_list(COIN, GRID, thetas=[])
    with pytest.raises(ConditionError, match="theta"):
        assumption_list(COIN, GRID, thetas=[1])


@settings(max_examples=40)
@given(st.lists(rationals(-3, 3), min_size=1, max_size=4), st.lists(rationals(-1, 1), min_size=1, max_size=4))
def test_lemma_1_and_jensen_hold(outcomes, ws):
    problem = mean_estimation(Distribution.uniform(outcomes), Box(-1, 1))
    assert lemma_1(problem, ws[0])
    assert lemma_1(problem, ws[0], constant=2)
    assert jensen(problem, ws)


def test_lemma_1_by_hand():
    check = lemma_1(COIN, "1/2")
    assert (check.lhs, check.rhs, check.slack) == (Q(1, 4), 2, Q(7, 4))


def test_the_best_constant_in_lemma_1_is_2():
    narrow = mean_estimation(COIN.draws, Box("-1/1000", "1/1000"))
    assert lemma_1(narrow, "1/1000", constant=2)
    assert not lemma_1(narrow, "1/1000", constant="1.99")


def test_lemma_1_fails_with_an_overstated_convexity():
    assert not lemma_1(coin(convexity=9), 1)


def test_jensen_by_hand_and_without_convexity():
    check = jensen(COIN, [0, 1])
    assert (check.lhs, check.rhs) == (Q(1, 8), Q(1, 4))
    assert not jensen(coin(loss=lambda w, _z: 1 - w[0] ** 2, minimise=lambda _: 1), [-1, 1])


@given(*[rationals(0, 3)] * 4, rationals(0, 1))
def test_lemma_4_holds_up_to_the_edge_of_its_premise(r, d, b, delta, share):
    for edge in (r + 6 * b * delta**2, (2 * delta * sqrt(d) + sqrt(4 * d * delta**2 + r)) ** 2):
        assert lemma_4(s=(1 - NUDGE) * edge, r=r, d=d, b=b, delta=delta)
        assert lemma_4(s=(1 - NUDGE) * share * edge, r=r, d=d, b=b, delta=delta)


@pytest.mark.parametrize(
    ("point", "weakened"),
    [
        ({"s": 10**8, "r": 10**8 - 4 * 10**4, "d": 1, "b": 0}, ("3.99", 16, 6)),
        ({"s": 16, "r": 0, "d": 1, "b": 0}, (4, "15.99", 6)),
        ({"s": 6, "r": 0, "d": 0, "b": 1}, (4, 16, "5.99")),
    ],
)
def test_no_constant_of_lemma_4_can_be_lowered(point, weakened):
    assert lemma_4(**point, delta=1)
    assert not lemma_4(**point, delta=1, constants=weakened)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"s": 16 + NUDGE}, "premise"),
        ({"s": 6 + NUDGE, "d": 0, "b": 1}, "premise"),
        ({"r": -1}, "r must be at least 0"),
        ({"delta": -1}, "delta must be at least 0"),
    ],
)
def test_lemma_4_refuses_a_broken_premise(change, message):
    with pytest.raises(ConditionError, match=message):
        lemma_4(**{"s": 16, "r": 0, "d": 1, "b": 0, "delta": 1} | change)
