"""The hinge, logistic and squared losses on a data set, with their subgradients, in exact arithmetic."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Protocol

from ..constants import SCORE_LOSSES, require_loss
from ..exact.inputs import Point, Scalar
from ..exact.reals import Number, exceeds, exp, log, maximum
from ..exact.vectors import dot, scale
from .data import Row, labelled_rows


class Examples(Protocol):
    """Examples numbered from 0, and a loss of weights with ``dimension`` coordinates."""

    name: str
    dimension: int
    rows: list[Row]
    target_bound: Fraction | None

    def __len__(self) -> int: ...

    def loss(self, w: Point, i: int) -> Number: ...

    def subgradient(self, w: Point, i: int) -> Point: ...


class ScoreLoss:
    """A loss of the score p = ⟨w, x⟩: "hinge" or "logistic" for labels of ±1, or "squared", (p − y)²/2."""

    def __init__(self, loss: str, X: Iterable[Iterable[Scalar]], y: Iterable[Scalar]) -> None:
        require_loss(loss, SCORE_LOSSES)
        self.name = loss
        self.rows, self._y = labelled_rows(X, y, binary=loss != "squared")
        self.dimension = len(self.rows[0])
        self.target_bound = max(map(abs, self._y)) if loss == "squared" else None

    def __len__(self) -> int:
        return len(self.rows)

    def loss(self, w: Point, i: int) -> Number:
        p, y = dot(w, self.rows[i]), self._y[i]
        if self.name == "squared":
            return (p - y) ** 2 / 2
        return log(1 + exp(-y * p)) if self.name == "logistic" else maximum(0, 1 - y * p)

    def subgradient(self, w: Point, i: int) -> Point:
        """A margin that ties with 1 counts as not violated."""
        p, y = dot(w, self.rows[i]), self._y[i]
        if self.name == "squared":
            return scale(p - y, self.rows[i])
        return scale(-y / (1 + exp(y * p)) if self.name == "logistic" else -y * exceeds(1, y * p), self.rows[i])
