"""The game of online convex optimisation, in which a learner sees each loss only after it has played."""

import math
import random
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..reference import Ball, Box, Distribution, Point, Problem
from ..reference.exact.reals import total
from ..reference.paper.conversion import least_mean_loss
from ..solvers.rows import Floats
from .calls import Misbehaviour, numbers

OPPONENTS = {
    "worst": "each z has the largest loss at the point played",
    "random": "z is drawn at random",
    "phases": "each z in turn is repeated, twice as often as the one before",
}


def _floats(w: Point) -> Floats:
    return np.array([float(x) for x in w])


def _diameter(problem: Problem) -> float:
    if isinstance(problem.feasible, Ball):
        return 2 * float(problem.feasible.radius)
    if isinstance(problem.feasible, Box):
        return math.dist(_floats(problem.feasible.lower), _floats(problem.feasible.upper))
    return float(4 * problem.lipschitz / problem.convexity)  # LIST allows no more


class Game:
    """What ``check_learner`` hands to a learner, which must call ``play`` once in each round."""

    dimension: int
    rounds: int  #: T
    lipschitz: float  #: L
    convexity: float  #: ν
    diameter: float  #: of the feasible set; for a set that is no box or ball, a bound on it

    def __init__(self, problem: Problem, rounds: int, opponent: str, seed: int) -> None:
        self.dimension, self.rounds, self.diameter = problem.feasible.dimension, rounds, _diameter(problem)
        self.lipschitz, self.convexity = float(problem.lipschitz), float(problem.convexity)
        self._problem, self._opponent, self._random = problem, opponent, random.Random(seed)
        self._history: list[tuple[Point, Any]] = []

    def _point(self, w: ArrayLike, use: str) -> Point:
        try:
            return tuple(map(Fraction, numbers(w, self.dimension, "a point").tolist()))
        except Misbehaviour as found:
            raise Misbehaviour(found.kind, str(found).replace("returned", use, 1)) from None

    def project(self, w: ArrayLike) -> Floats:
        """The nearest point of the feasible set, in the Euclidean norm."""
        return _floats(self._problem.feasible.project(self._point(w, "projected")))

    def play(self, w: ArrayLike) -> Floats:
        """Play w in this round, and get a subgradient of the round's loss at w."""
        if len(self._history) == self.rounds:
            raise Misbehaviour("rounds", f"played more than the {self.rounds:,} rounds of the game")
        point = self._point(w, "played")
        self._history.append((point, self._outcome(point)))
        return _floats(self._problem.subgradient(*self._history[-1]))

    def _outcome(self, w: Point) -> Any:
        outcomes, chances = zip(*self._problem.draws.items(), strict=True)
        if self._opponent == "worst":
            return max(outcomes, key=lambda z: float(self._problem.loss(w, z)))
        if self._opponent == "random":
            return self._random.choices(outcomes, chances)[0]
        return outcomes[len(self._history).bit_length() % len(outcomes)]


def history(game: Game) -> list[tuple[Floats, Any]]:
    """The point and the outcome of each round so far."""
    return [(_floats(w), z) for w, z in game._history]


def regret(game: Game) -> float:
    """Reg_T against the best point in hindsight, worked out exactly."""
    sample = Distribution.uniform([z for _, z in game._history])
    suffered = total(game._problem.loss(w, z) for w, z in game._history)
    return float(suffered - len(game._history) * least_mean_loss(game._problem, sample))
