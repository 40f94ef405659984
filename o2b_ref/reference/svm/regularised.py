"""Regularised objectives with their online algorithms: L2 with gradient descent, entropy with follow-the-leader."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce

from ...errors import InputError
from ..constants import Constants, entropy_constants, loss_constants
from ..exact import inputs
from ..exact.inputs import Point, PointLike, Scalar
from ..exact.reals import Number, exceeds, exp, log, maximum, sqrt, total
from ..exact.vectors import add, average, combination, scale, squared_norm, zero
from ..paper.sets import Ball
from .losses import Examples


class Regularised(ABC):
    """f(w; batch) = λ·penalty(w) + the mean loss of a batch of examples."""

    constants: Constants

    def __init__(self, examples: Examples, lam: Scalar) -> None:
        self.examples, self.lam = examples, inputs.positive(lam, "lam")

    @abstractmethod
    def penalty(self, w: Point) -> Number: ...

    @abstractmethod
    def iterate(self, iterates: list[Point], subgradients: list[Point]) -> Point:
        """w_{t+1}, from w_1, …, w_t and the loss's subgradients there. t may be 0."""

    def _batch(self, batch: Iterable[int]) -> list[int]:
        numbers = [inputs.integer(i, "an example's number", 0) for i in inputs.sequence(batch, "a batch")]
        if max(numbers) >= len(self.examples):
            raise InputError(f"a batch names example {max(numbers)}, but there are only {len(self.examples)}")
        return numbers

    def objective(self, w: PointLike, batch: Iterable[int] | None = None) -> Number:
        """f(w; batch), by default for all the examples."""
        w = inputs.point(w, "w", self.examples.dimension)
        numbers = self._batch(range(len(self.examples)) if batch is None else batch)
        return self.lam * self.penalty(w) + total(self.examples.loss(w, i) for i in numbers) / len(numbers)

    def run(self, batches: Iterable[Iterable[int]]) -> list[Point]:
        """w_1, …, w_{T+1} for T batches. The bounds speak of the average of all but the last."""
        iterates, subgradients = [self.iterate([], [])], []
        for batch in inputs.sequence(batches, "batches"):
            subgradients.append(average([self.examples.subgradient(iterates[-1], i) for i in self._batch(batch)]))
            iterates.append(self.iterate(iterates, subgradients))
        return iterates


class Ridge(Regularised):
    """The penalty ‖w‖²/2, and gradient descent from 0 with the step 1/(λt). With the hinge loss it is PEGASOS."""

    def __init__(self, examples: Examples, lam: Scalar, *, project: bool = True) -> None:
        super().__init__(examples, lam)
        self.constants = loss_constants(
            loss=examples.name,
            lam=lam,
            row_norm=sqrt(max(map(squared_norm, examples.rows))),
            project=project,
            target_bound=examples.target_bound,
        )
        self._ball = Ball(self.constants.radius, dimension=examples.dimension) if project else None

    def penalty(self, w: Point) -> Number:
        return squared_norm(w) / 2

    def iterate(self, iterates: list[Point], subgradients: list[Point]) -> Point:
        if not (t := len(iterates)):
            return zero(self.examples.dimension)
        w = combination([1 - Fraction(1, t), -1 / (self.lam * t)], [iterates[-1], subgradients[-1]])
        return w if self._ball is None else self._ball.project(w)


class Entropy(Regularised):
    """The penalty Σ w_i ln(d w_i) on the simplex with every w_i ≥ ``min_weight``, and following the leader."""

    def __init__(self, examples: Examples, lam: Scalar, *, min_weight: Scalar) -> None:
        super().__init__(examples, lam)
        self.constants = entropy_constants(
            loss=examples.name,
            lam=lam,
            row_norm=max(abs(x) for row in examples.rows for x in row),
            dimension=examples.dimension,
            min_weight=min_weight,
            target_bound=examples.target_bound,
        )
        self.min_weight = inputs.rational(min_weight, "min_weight")

    def penalty(self, w: Point) -> Number:
        return total(x * log(len(w) * x) for x in w)

    def iterate(self, iterates: list[Point], subgradients: list[Point]) -> Point:
        """w_i = max(ε, q_i/Z) with q = exp(−Σ g/(λt)), and Z such that they add up to 1.

        Each round holds at ε the weights that fall below it, which can only raise Z. So d rounds settle it.
        """
        pull = reduce(add, subgradients, zero(self.examples.dimension))
        q, eps = [exp(-a / (self.lam * max(len(iterates), 1))) for a in pull], self.min_weight
        z = total(q)
        for _ in q:
            free = [x for x in q if not exceeds(eps * z, x)]
            z = total(free) / (1 - eps * (len(q) - len(free)))
        return tuple(maximum(eps, x) for x in scale(1 / z, tuple(q)))
