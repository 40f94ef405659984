"""The SVM objective λ‖w‖²/2 + mean hinge loss on a data set, exactly. There is no intercept."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product

from ...errors import LimitError, O2BError
from .. import bounds
from ..errors import ConditionError
from ..exact import inputs
from ..exact.distribution import Distribution
from ..exact.inputs import Point, PointLike, Scalar
from ..exact.reals import Number, exceeds, maximum, show, sqrt, total
from ..exact.vectors import add, combination, dot, scale, squared_norm
from ..paper.problem import Problem
from ..paper.sets import Ball
from .active_set import solve_dual
from .data import labelled_rows

MAX_BATCHES = 10_000


class Svm:
    """Rows ``X`` (m, d), labels ``y`` of ±1 and a weight ``lam`` > 0, all rational. A float is taken exactly."""

    def __init__(self, X: Iterable[Iterable[Scalar]], y: Iterable[Scalar], lam: Scalar) -> None:
        rows, labels = labelled_rows(X, y)
        # The objective sees a row only as y_i x_i.
        self._rows = [tuple(label * x for x in row) for row, label in zip(rows, labels, strict=True)]
        self._lam = inputs.rational(inputs.positive(lam, "lam"), "lam")

    @property
    def lam(self) -> Fraction:
        return self._lam

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and the number of features."""
        return len(self._rows), len(self._rows[0])

    @cached_property
    def row_norm(self) -> Number:
        """R, the largest Euclidean norm of a row."""
        return sqrt(max(map(squared_norm, self._rows)))

    @cached_property
    def minimiser(self) -> Point:
        """The exact minimiser of the objective."""
        return weighted_minimiser(self, dict.fromkeys(range(len(self._rows)), Fraction(1, len(self._rows))))

    def objective(self, w: PointLike) -> Number:
        return batch_loss(self, inputs.point(w, "w", self.shape[1]), range(len(self._rows)))

    def duality_gap(self, w: PointLike, alpha: PointLike) -> Number:
        """A certain bound on ``objective(w)`` minus the optimum, from any α in [0, 1]^m."""
        alpha = inputs.point(alpha, "alpha", len(self._rows))
        for i, share in enumerate(alpha):
            if not 0 <= share <= 1:
                raise ConditionError(f"alpha[{i}] must lie in [0, 1], not {show(share)}")
        return _gap(self, self.objective(w), scale(Fraction(1, len(alpha)), alpha), self._rows)

    def problem(self, *, project: bool = True, batch_size: int = 1) -> Problem:
        """The problem that PEGASOS solves. An outcome is a tuple of row numbers, drawn uniformly with replacement.

        Its subgradient takes a tied margin as not violated, as ``pegasos`` does by default.
        """
        m, d = self.shape
        if inputs.integer(batch_size, "batch_size") > MAX_BATCHES or m**batch_size > MAX_BATCHES:
            raise LimitError(f"{m} rows in batches of {batch_size} are past the limit of {MAX_BATCHES} outcomes")
        constants = bounds.pegasos_constants(lam=self.lam, row_norm=self.row_norm, project=project)

        def subgradient(w: Point, batch: Sequence[int]) -> Point:
            violated = [exceeds(1, margin(self, w, i)) for i in batch]
            return add(scale(self.lam, w), hinge_subgradient(self, batch, violated))

        return Problem(
            loss=lambda w, batch: batch_loss(self, w, batch),
            subgradient=subgradient,
            minimise=lambda batches: weighted_minimiser(self, row_weights(batches)),
            feasible=Ball(constants.radius, dimension=d),
            draws=Distribution.uniform(product(range(m), repeat=batch_size)),
            lipschitz=constants.lipschitz,
            convexity=constants.convexity,
            loss_bound=constants.loss_bound,
        )


def margin(svm: Svm, w: Point, row: int) -> Number:
    """y⟨w, x⟩."""
    return dot(w, svm._rows[row])


def batch_loss(svm: Svm, w: Point, batch: Sequence[int]) -> Number:
    """f(w; batch) = λ‖w‖²/2 + the batch's mean hinge loss."""
    return svm.lam * squared_norm(w) / 2 + total(maximum(0, 1 - margin(svm, w, i)) for i in batch) / len(batch)


def hinge_subgradient(svm: Svm, batch: Sequence[int], violated: Sequence[bool | Fraction]) -> Point:
    """−Σ y x over the rows that violate the margin, over the size of the whole batch. A tied row may count in part."""
    return combination([Fraction(-hit, len(batch)) for hit in violated], [svm._rows[i] for i in batch])


def row_weights(batches: Distribution) -> dict[int, Fraction]:
    """The weight of each row's hinge loss in the mean loss of a random batch."""
    weights: dict[int, Fraction] = {}
    for batch, mass in batches.items():
        for row, count in Counter(batch).items():
            weights[row] = weights.get(row, 0) + mass * count / len(batch)
    return weights


def weighted_minimiser(svm: Svm, weights: Mapping[int, Fraction]) -> Point:
    """The minimiser of λ‖w‖²/2 + Σ weights[i]·hinge_i(w), certified by a duality gap of exactly 0.

    For weights that sum to 1 it has ‖w‖ ≤ min{1/√λ, R/λ}, so it is also the minimiser over either ball of PEGASOS.
    """
    rows, caps = [svm._rows[i] for i in weights], list(weights.values())
    beta = tuple(solve_dual(rows, caps, svm.lam))
    w = scale(1 / svm.lam, combination(beta, rows))
    objective = total(weight * batch_loss(svm, w, [i]) for i, weight in weights.items())
    if not all(0 <= x <= cap for x, cap in zip(beta, caps, strict=True)) or _gap(svm, objective, beta, rows) != 0:
        raise O2BError("internal error: the SVM solution failed its optimality certificate")
    return w


def _gap(svm: Svm, objective: Number, beta: Point, rows: Sequence[Point]) -> Number:
    """The duality gap, with β_i = α_i times the weight of row i."""
    pull = squared_norm(combination(beta, rows))
    return bounds.duality_gap(objective=objective, mean_alpha=total(beta), squared_norm=pull, lam=svm.lam)
