import math

import numpy as np
import pytest

from o2b_ref.reference import InputError
from o2b_ref.testing import CheckFailure, check_learner
from tests.reference.examples import COIN, coin


def descent(rate=lambda game, t: 1 / (game.convexity * t), project=True, kind=float, rounds=0):
    def learner(game):
        w = game.project(np.zeros(game.dimension))
        for t in range(1, game.rounds + rounds + 1):
            w = w - rate(game, t) * game.play(w.astype(kind))
            w = game.project(w) if project else w

    return learner


def root_rate(game, t):
    return game.diameter / (game.lipschitz * math.sqrt(t))


def root_bound(game):
    return 1.5 * game.diameter * game.lipschitz * math.sqrt(game.rounds)


@pytest.mark.slow
def test_gradient_descent_passes():
    assert check_learner(descent()) is None


@pytest.mark.slow
def test_a_learner_is_held_to_its_own_bound_and_precision():
    assert check_learner(descent(root_rate, kind="f"), regret_bound=root_bound, precision="single", examples=3) is None


FAULTY = {
    "no projection": (descent(project=False), "feasibility", "nearest feasible point"),
    "single precision": (descent(kind="f"), "feasibility", "nearest feasible point"),
    "ν left out of the step": (descent(lambda game, t: 1 / t), "regret", "above its bound"),
    "a constant step": (descent(lambda game, t: 0.1 / game.convexity), "regret", "above its bound"),
    "a step of 1/(ν√t)": (descent(lambda game, t: t**-0.5 / game.convexity), "regret", "above its bound"),
    "uphill": (descent(lambda game, t: -1 / (game.convexity * t)), "regret", "above its bound"),
    "a round too few": (descent(rounds=-1), "feasibility", "stopped after 0 of 1 round"),
    "a round too many": (descent(rounds=1), "feasibility", "more than the 1 rounds"),
    "not a number": (lambda game: game.play([math.nan]), "feasibility", r"played \[nan\], which is not finite"),
    "an error": (lambda game: 1 / 0, "feasibility", "raised ZeroDivisionError"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_learner_is_caught(name):
    learner, part, said = FAULTY[name]
    with pytest.raises(CheckFailure, match=said) as caught:
        check_learner(learner, examples=8)
    assert caught.value.part == part


@pytest.mark.slow
def test_a_failure_is_short_and_can_be_reproduced():
    learner = descent(project=False)
    with pytest.raises(CheckFailure, match="2 rounds, in which each z has the largest loss") as caught:
        check_learner(learner, examples=1, seed=3)
    with pytest.raises(CheckFailure) as again:
        exec(caught.value.snippet, {"learner": learner})
    assert (str(again.value), again.value.step) == (str(caught.value), 2)


def test_the_regret_is_against_the_best_point_in_hindsight():
    """Playing 1 against z = −1 loses 2 a round, and −1 would have lost nothing."""

    def stubborn(game):
        return [game.play([1]) for _ in range(game.rounds)]

    assert check_learner(stubborn, problems=[COIN], regret_bound=lambda game: 2 * game.rounds) is None
    with pytest.raises(CheckFailure, match=r"regret of 2, above its bound of 1\.999"):
        check_learner(stubborn, problems=[COIN], regret_bound=lambda game: 1.999 * game.rounds)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"regret_bound": 3}, "regret_bound must be a function"),
        ({"regret_bound": lambda game: math.nan}, "must return a number"),
        ({"problems": COIN}, "list of"),
        ({"problems": [coin(subgradient=None)]}, "needs a subgradient"),
        ({"only": "speed"}, "only must be one of"),
    ],
)
def test_bad_options(options, said):
    with pytest.raises(InputError, match=said):
        check_learner(descent(), **options)
