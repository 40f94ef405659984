"""Stochastic convex problems, as in the paper's Section 2: minimise F(w) = E f(w; Z) over a set S."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from ...errors import InputError
from ..errors import ConditionError
from ..exact import inputs
from ..exact.distribution import Distribution, require_distribution
from ..exact.inputs import Point, PointLike, Scalar
from ..exact.reals import Number, exceeds, maximum, sqrt, total
from ..exact.vectors import combination, show_point, squared_norm, subtract
from .norms import EUCLIDEAN, Norm
from .sets import Box, FeasibleSet

_PROBE = Fraction(1, 2**40)


@dataclass(frozen=True, init=False, eq=False)
class Problem:
    """A loss f(w; z), a feasible set S, a norm and a finite distribution of Z, with the constants of LIST.

    ``lipschitz`` (L), ``convexity`` (ν) and ``loss_bound`` (B) are declared, and ``assumption_list`` tests them.
    ``minimise(d)`` must return the exact minimiser over S of the mean loss under a distribution d of outcomes.
    It gives both w* and the best point in hindsight. ``subgradient(w, z)`` is needed only for gradient descent.
    """

    feasible: FeasibleSet
    draws: Distribution
    norm: Norm
    lipschitz: Number
    convexity: Number
    loss_bound: Number

    def __init__(
        self,
        *,
        loss: Callable[[Point, Any], Scalar],
        feasible: FeasibleSet,
        draws: Distribution,
        minimise: Callable[[Distribution], PointLike],
        lipschitz: Scalar,
        convexity: Scalar,
        loss_bound: Scalar,
        norm: Norm = EUCLIDEAN,
        subgradient: Callable[[Point, Any], PointLike] | None = None,
    ) -> None:
        if not (callable(loss) and callable(minimise) and (subgradient is None or callable(subgradient))):
            raise InputError("loss, minimise and subgradient must be functions")
        if not isinstance(feasible, FeasibleSet):
            raise InputError("feasible must be a Box, a Ball, or an object with dimension, excludes and project")
        if not isinstance(norm, Norm):
            raise InputError(f"norm must be a Norm, not {norm!r}")
        self._loss: Callable[[Point, Any], Scalar]
        self._minimise: Callable[[Distribution], PointLike]
        self._subgradient: Callable[[Point, Any], PointLike] | None
        inputs.set_fields(
            self,
            feasible=feasible,
            draws=require_distribution(draws, "draws"),
            norm=norm,
            lipschitz=inputs.nonnegative(lipschitz, "lipschitz"),
            convexity=inputs.positive(convexity, "convexity"),
            loss_bound=inputs.nonnegative(loss_bound, "loss_bound"),
            _loss=loss,
            _minimise=minimise,
            _subgradient=subgradient,
        )

    @property
    def kappa(self) -> Number:
        """κ = L²/ν."""
        return self.lipschitz**2 / self.convexity

    @cached_property
    def minimiser(self) -> Point:
        """w*, the minimiser of F over S."""
        return best_point(self, self.draws)

    @cached_property
    def _least_risk(self) -> Number:
        return self.risk(self.minimiser)

    def loss(self, w: PointLike, z: Any) -> Number:
        """f(w; z)."""
        return inputs.computed(self._loss(inputs.point(w, "w", self.feasible.dimension), z), "the loss")

    def subgradient(self, w: PointLike, z: Any) -> Point:
        """The declared subgradient of f(·; z) at w."""
        if self._subgradient is None:
            raise InputError("this problem was given no subgradient")
        w = inputs.point(w, "w", self.feasible.dimension)
        return inputs.point(self._subgradient(w, z), "the subgradient", len(w), exact=True)

    def risk(self, w: PointLike) -> Number:
        """F(w)."""
        return mean_loss(self, inputs.point(w, "w"), self.draws)

    def excess(self, w: PointLike) -> Number:
        """F(w) − F(w*), for w in S."""
        w = feasible_point(self, w, "w")
        excess = self.risk(w) - self._least_risk
        if exceeds(0, excess):
            raise _not_minimal(self.minimiser, w)
        return excess


def has_subgradient(problem: Problem) -> bool:
    return problem._subgradient is not None


def feasible_point(problem: Problem, w: object, name: str, *, exact: bool = False) -> Point:
    w = inputs.point(w, name, problem.feasible.dimension, exact=exact)
    if problem.feasible.excludes(w):
        raise ConditionError(f"{name} = {show_point(w)} lies outside the feasible set")
    return w


def mean_loss(problem: Problem, w: Point, draws: Distribution) -> Number:
    return total(mass * problem.loss(w, z) for z, mass in draws.items())


def best_point(problem: Problem, draws: Distribution) -> Point:
    """The declared minimiser of the mean loss under ``draws``, refused if a neighbour does better."""
    best = feasible_point(problem, problem._minimise(draws), "the result of minimise", exact=True)
    least = mean_loss(problem, best, draws)
    for rival in _neighbours(problem.feasible, best):
        if exceeds(least, mean_loss(problem, rival, draws)):
            raise _not_minimal(best, rival)
    return best


def _neighbours(feasible: FeasibleSet, w: Point) -> Iterator[Point]:
    for i, x in enumerate(w):
        for moved in (x - _PROBE, x + _PROBE):
            yield inputs.point(feasible.project((*w[:i], moved, *w[i + 1 :])), "the projection", len(w), exact=True)


def _not_minimal(declared: Point, rival: Point) -> ConditionError:
    return ConditionError(
        f"minimise returned {show_point(declared)}, which is not the minimiser: "
        f"the loss is lower in the direction {show_point(subtract(rival, declared))}"
    )


def mean_estimation(draws: Distribution, box: Box) -> Problem:
    """The problem of estimating a mean: f(w; z) = ‖w − z‖²/2 on a box, with the best constants L, ν and B.

    Parameters
    ----------
    draws : Distribution
        That of Z. Its outcomes are numbers or tuples of numbers, of the box's dimension.
    box : Box
        The feasible set S.

    Examples
    --------
    >>> mean_estimation(Distribution.uniform([0, 1]), Box(0, 1)).minimiser
    (Fraction(1, 2),)
    """
    if not isinstance(box, Box):
        raise InputError(f"box must be a Box, not {box!r}")

    def target(z: object) -> Point:
        return inputs.point(z, "an outcome", box.dimension)

    def minimise(sample: Distribution) -> Point:
        outcomes, masses = zip(*sample.items(), strict=True)
        return box.project(combination(masses, [target(z) for z in outcomes]))

    reach: Number = Fraction(0)  # the largest ‖w − z‖², which is met at a corner
    for z in require_distribution(draws, "draws").outcomes:
        sides = zip(subtract(box.lower, target(z)), subtract(box.upper, target(z)), strict=True)
        reach = maximum(reach, total(maximum(low**2, high**2) for low, high in sides))
    return Problem(
        loss=lambda w, z: squared_norm(subtract(w, target(z))) / 2,
        subgradient=lambda w, z: subtract(w, target(z)),
        minimise=minimise,
        feasible=box,
        draws=draws,
        lipschitz=sqrt(reach),
        convexity=1,
        loss_bound=reach / 2,
    )
