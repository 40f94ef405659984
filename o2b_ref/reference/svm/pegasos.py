"""PEGASOS without rounding: w_1 = 0, and w_{t+1} = (1 − 1/t) w_t − g_t/(λt), then optionally projected."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from ...errors import InputError
from ..bounds import RunningSums
from ..exact import inputs
from ..exact.distribution import Distribution
from ..exact.inputs import Point, Scalar
from ..exact.reals import PRECISION, Number, at_most, check_precision, maximum, sqrt, total
from ..exact.vectors import average, combination, scale, squared_norm, zero
from .objective import Svm, batch_loss, hinge_subgradient, margin, row_weights, weighted_minimiser


@dataclass(frozen=True, kw_only=True)
class Tie:
    """A test whose sides are equal (``exact``), or agree to the precision asked for and may be equal."""

    test: Literal["margin", "projection"]
    step: int  # t, from 1
    position: int | None  # the place in the batch, from 0, of a margin test
    exact: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """What one step found, and the next iterate."""

    violated: tuple[bool, ...]
    subgradient: Point
    projected: bool
    ties: tuple[Tie, ...]
    following: Point


def _side(x: Number, precision: int, width: Fraction = Fraction(0)) -> tuple[int, bool]:
    """−1 if x is certainly below 1 − width, +1 if certainly above 1 + width, else 0; and whether x is exactly 1."""
    if (not_below := at_most(1 - width, x, precision)) is False:
        return -1, False
    if (not_above := at_most(x, 1 + width, precision)) is False:
        return 1, False
    return 0, bool(not_below and not_above) and (not width or (isinstance(x, Fraction) and x == 1))


def descend(svm: Svm, w: Point, t: int, g: Point) -> Point:
    """Step t from w before its projection, for the subgradient g of the hinge loss."""
    return combination([Fraction(t - 1, t), -1 / (svm.lam * t)], [w, g])


def projection_factor(size: Number) -> Number:
    """What the projection multiplies w by, where ``size`` is λ‖w‖²."""
    return 1 / sqrt(maximum(1, size))


def pegasos_step(
    svm: Svm,
    w: Point,
    t: int,
    batch: Sequence[int],
    *,
    project: bool,
    at_tie: Callable[[Tie], bool],
    precision: int = PRECISION,
    tie_width: Fraction = Fraction(0),
) -> Step:
    """Step t from w. ``tie_width`` widens margin ties to what a solver that rounds cannot tell from 1."""
    violated, ties = [], []
    for position, row in enumerate(batch):
        side, exact = _side(margin(svm, w, row), precision, tie_width)
        if side == 0:
            ties.append(Tie(test="margin", step=t, position=position, exact=exact))
            violated.append(inputs.flag(at_tie(ties[-1]), "the result of at_tie"))
        else:
            violated.append(side < 0)

    g = hinge_subgradient(svm, batch, violated)
    w = descend(svm, w, t, g)

    side = -1
    if project:
        size = svm.lam * squared_norm(w)
        side, exact = _side(size, precision)
        if side == 0:
            ties.append(Tie(test="projection", step=t, position=None, exact=exact))
        if side >= 0:  # the projection is continuous, so this is the true next iterate even at a tie
            w = scale(projection_factor(size), w)
    return Step(violated=tuple(violated), subgradient=g, projected=side > 0, ties=tuple(ties), following=w)


@dataclass(frozen=True, eq=False, kw_only=True)
class PegasosRun:
    """An exact run of T steps. The properties are worked out when first read."""

    svm: Svm = field(repr=False)
    batches: tuple[tuple[int, ...], ...] = field(repr=False)
    iterates: tuple[Point, ...] = field(repr=False)  # w_1, …, w_T
    subgradients: tuple[Point, ...] = field(repr=False)  # g_t, of the mean hinge loss of batch t at w_t
    violated: tuple[tuple[bool, ...], ...] = field(repr=False)  # the result of each margin test
    projected: tuple[bool, ...] = field(repr=False)  # whether step t certainly left the ball
    last: Point  # w_{T+1}
    ties: tuple[Tie, ...]

    @cached_property
    def average(self) -> Point:
        """The uniform average of w_1, …, w_T, of which the probabilistic bounds speak."""
        return average(self.iterates)

    @cached_property
    def regret(self) -> Number:
        """Reg_T = Σ f(w_t; batch_t) − min_w Σ f(w; batch_t), with the minimum found exactly."""
        best = weighted_minimiser(self.svm, row_weights(Distribution.uniform(self.batches)))
        rounds = zip(self.iterates, self.batches, strict=True)
        return total(batch_loss(self.svm, w, batch) - batch_loss(self.svm, best, batch) for w, batch in rounds)

    @cached_property
    def sums(self) -> RunningSums:
        """The input of the ``observed`` bound."""
        return RunningSums.of(self.iterates, self.subgradients)

    @cached_property
    def alpha(self) -> tuple[Fraction, ...]:
        """A dual point: for each row, the share of its visits that violated the margin, or 0 if it had none."""
        tests = Counter(
            test
            for batch, hits in zip(self.batches, self.violated, strict=True)
            for test in zip(batch, hits, strict=True)
        )
        return tuple(Fraction(tests[i, True], tests[i, True] + tests[i, False] or 1) for i in range(self.svm.shape[0]))


def _row_numbers(batches: Iterable[Iterable[int]], rows: int) -> tuple[tuple[int, ...], ...]:
    result: list[tuple[int, ...]] = []
    for t, batch in enumerate(inputs.sequence(batches, "batches")):
        name = f"batches[{t}]"
        result.append(tuple(inputs.integer(i, f"a row number in {name}", 0) for i in inputs.sequence(batch, name)))
        if max(result[t]) >= rows:
            raise InputError(f"{name} names row {max(result[t])}, but the rows are numbered 0 to {rows - 1}")
        if len(result[t]) != len(result[0]):
            raise InputError(f"{name} has {len(result[t])} rows but batches[0] has {len(result[0])}")
    return tuple(result)


def pegasos(
    X: Iterable[Iterable[Scalar]],
    y: Iterable[Scalar],
    lam: Scalar,
    batches: Iterable[Iterable[int]],
    *,
    project: bool = True,
    at_tie: bool | Callable[[Tie], bool] = False,
    precision: int = PRECISION,
) -> PegasosRun:
    """Run PEGASOS exactly on batches that you choose, from w_1 = 0 and without an intercept.

    Parameters
    ----------
    X, y, lam
        Rational rows (m, d), their labels of ±1, and the regularisation λ.
    batches : integers of shape (T, k)
        The row numbers of each step, from 0.
    project : bool
        Keep the iterates in the ball of radius 1/√λ.
    at_tie : bool or callable
        Whether a tied margin counts as violated: False is the test y⟨w, x⟩ < 1, True is ≤, and a function chooses for
        each `Tie`.
    precision : int
        A test is decided with certainty, or is reported in ``ties``, which needs its sides to agree to 2^-precision.

    Examples
    --------
    >>> pegasos([[1, 0], [0, 1]], [1, -1], 1, [[0], [1]]).last
    (Fraction(1, 2), Fraction(-1, 2))
    """
    svm = Svm(X, y, lam)
    visits = _row_numbers(batches, svm.shape[0])
    project, precision = inputs.flag(project, "project"), check_precision(precision)
    fixed = not callable(at_tie) and inputs.flag(at_tie, "at_tie")
    choose = at_tie if callable(at_tie) else lambda _tie: fixed

    iterates, steps = [zero(svm.shape[1])], []
    for t, batch in enumerate(visits, start=1):
        steps.append(pegasos_step(svm, iterates[-1], t, batch, project=project, at_tie=choose, precision=precision))
        iterates.append(steps[-1].following)
    return PegasosRun(
        svm=svm,
        batches=visits,
        iterates=tuple(iterates[:-1]),
        subgradients=tuple(step.subgradient for step in steps),
        violated=tuple(step.violated for step in steps),
        projected=tuple(step.projected for step in steps),
        last=iterates[-1],
        ties=tuple(tie for step in steps for tie in step.ties),
    )
