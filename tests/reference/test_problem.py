from fractions import Fraction as Q

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from o2b_ref.reference import (
    L1,
    Ball,
    Box,
    ConditionError,
    Distribution,
    InputError,
    Learner,
    LimitError,
    bounds,
    fixed_predictions,
    gradient_descent,
    mean_estimation,
    online_to_batch,
    sqrt,
)

from .examples import COIN, COPYCAT, FAIR, MP, agrees, coin, rationals


def test_distribution():
    die = Distribution([(1, "1/4"), (3, 0.5), (1, Q(1, 4)), (9, 0)])
    assert die.items() == ((1, Q(1, 2)), (3, Q(1, 2)))
    assert (die.mean(), die.variance(), die.probability(lambda x: x > 2)) == (2, 1, Q(1, 2))
    assert die.map(lambda x: x % 2).items() == ((1, 1),)
    assert Distribution.uniform("aab").items() == (("a", Q(2, 3)), ("b", Q(1, 3)))


def test_projections():
    assert Box((0, 0, 0), (1, 1, 1)).project((-1, "1/2", 7)) == (0, Q(1, 2), 1)
    disc = Ball(1, dimension=2)
    assert disc.project((3, 4)) == (Q(3, 5), Q(4, 5))
    assert disc.project(("1/2", 0)) == (Q(1, 2), 0)
    assert agrees(disc.project((1, 1))[0], MP.sqrt(0.5))
    assert not disc.excludes(disc.project((1, 1)))
    assert disc.excludes((1, Q(1, 2**200)))
    assert Ball(0, dimension=1).project(5) == (0,)


def test_mean_estimation_finds_its_constants():
    problem = mean_estimation(Distribution.uniform([(0, 0), (3, 4)]), Box((0, 0), (1, 3)))
    assert (problem.lipschitz, problem.convexity, problem.loss_bound, problem.kappa) == (5, 1, Q(25, 2), 25)
    assert problem.minimiser == (1, 2)
    assert problem.excess((0, 0)) == 3


def test_conversion_by_hand():
    run = online_to_batch(COIN, gradient_descent(COIN), [1, -1, -1, 1])
    assert run.iterates == ((0,), (1,), (0,), (Q(-1, 3),))
    assert run.average == (Q(1, 6),)
    assert run.regret == Q(1, 2) + 2 + Q(1, 2) + Q(8, 9) - 2
    assert (run.diff, run.excess) == (Q(1, 2) + Q(1, 18), Q(1, 72))


def test_gradient_descent_projects_and_scales_its_step():
    problem = coin(loss=lambda w, z: (w[0] - z) ** 2, subgradient=lambda w, z: 2 * (w[0] - z), convexity=2)
    assert online_to_batch(problem, gradient_descent(problem, start=-1), [1, -1, 1]).iterates == ((-1,), (1,), (0,))
    narrow = mean_estimation(FAIR, Box("1/4", "1/2"))
    assert online_to_batch(narrow, gradient_descent(narrow), [1, 1]).iterates == ((Q(1, 4),), (Q(1, 2),))


@settings(max_examples=40)
@given(st.lists(st.tuples(rationals(-2, 2), rationals(-2, 2)), min_size=1, max_size=12))
def test_gradient_descent_has_logarithmic_regret(draws):
    problem = mean_estimation(Distribution.uniform(draws), Box((-1, 0), (1, 1)))
    run = online_to_batch(problem, gradient_descent(problem), draws)
    assert run.regret <= bounds.log_regret(kappa=problem.kappa, steps=len(draws))


def test_the_regret_bound_is_met_at_one_step_and_broken_by_another_learner():
    assert online_to_batch(COIN, gradient_descent(COIN, start=1), [-1]).regret == bounds.log_regret(kappa=4, steps=1)
    assert online_to_batch(COIN, COPYCAT, [1, -1] * 5).regret > bounds.log_regret(kappa=4, steps=10)


def test_numpy_values_are_taken_exactly():
    assert COIN.risk(np.array([0.5], dtype=np.float32)) == COIN.risk(np.int64(1) / 2) == Q(5, 8)
    assert Box(np.int64(2**62), np.int64(2**62)).lower[0] ** 2 == 2**124
    assert Box(0, Q(np.int64(2**62))).upper[0] ** 2 == 2**124
    assert (sqrt(2) * np.int64(3)) > 4


def two_wells(w, _z):
    return min((w[0] - 1) ** 2, (w[0] + 1) ** 2 + Q(1, 2))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Distribution({0: "1/2", 1: "1/3"}), InputError, "sum to exactly 1.*-1/6"),
        (lambda: Distribution({0: 0.1, 1: 0.9}), InputError, "float such as 0.1 is not exact"),
        (lambda: Distribution({0: 2, 1: -1}), InputError, "negative probability"),
        (lambda: Distribution({0: float("nan")}), InputError, "finite number, not nan"),
        (lambda: Distribution({0: "1e999999999"}), LimitError, "exponent"),
        (lambda: Distribution({}), InputError, "empty"),
        (lambda: Distribution([1, 2]), InputError, "pair"),
        (lambda: Distribution.uniform([[1], [2]]), InputError, "hashable"),
        (lambda: Box(1, 0), InputError, "empty"),
        (lambda: Box((0, 0), 1), InputError, "1 coordinates, but 2"),
        (lambda: Box(0, float("inf")), InputError, "finite"),
        (lambda: Ball(-1, dimension=1), ConditionError, "radius"),
        (lambda: coin(convexity=0), ConditionError, "convexity must be positive"),
        (lambda: coin(lipschitz=-2), ConditionError, "lipschitz"),
        (lambda: coin(draws={1: 1}), InputError, "Distribution"),
        (lambda: coin(feasible=(-1, 1)), InputError, "Box"),
        (lambda: coin(loss=lambda w, z: 0.5 * (w[0] - z) ** 2).risk(0), InputError, "float.*rounded"),
        (lambda: coin(minimise=lambda _: 0.0).minimiser, InputError, "float.*rounded"),
        (lambda: coin(minimise=lambda _: Q(1, 10**9)).minimiser, ConditionError, "not the minimiser"),
        (lambda: coin(minimise=lambda _: -1, loss=two_wells).excess(1), ConditionError, "not the minimiser"),
        (lambda: coin(minimise=lambda _: 2).minimiser, ConditionError, "outside"),
        (lambda: online_to_batch(coin(minimise=lambda _: 0), COPYCAT, [1]), ConditionError, "not the minimiser"),
        (lambda: coin(subgradient=None).subgradient(0, 1), InputError, "no subgradient"),
        (lambda: gradient_descent(coin(norm=L1)), ConditionError, "EUCLIDEAN"),
        (lambda: online_to_batch(COIN, fixed_predictions([0, 2]), [1, 1]), ConditionError, r"w_2 = \(2\) lies outside"),
        (lambda: online_to_batch(COIN, COPYCAT, [0]), ConditionError, "not an outcome"),
        (lambda: online_to_batch(COIN, COPYCAT, []), InputError, "empty"),
        (lambda: Learner(start=0, update=None), InputError, "functions"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()
