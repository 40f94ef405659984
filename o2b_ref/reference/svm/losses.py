"""Convex losses on a data set, exactly. Each gives the loss of one example and a subgradient of it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Protocol

from ...errors import InputError
from ..constants import SCORE_LOSSES, require_loss
from ..exact import inputs
from ..exact.inputs import Point, Scalar
from ..exact.reals import Number, exceeds, exp, log, maximum, show
from ..exact.vectors import dot, scale

Row = tuple[Fraction, ...]


class Examples(Protocol):
    """Examples numbered from 0, and a loss of weights with ``dimension`` coordinates."""

    name: str
    dimension: int
    rows: list[Row]
    target_bound: Fraction | None

    def __len__(self) -> int: ...

    def loss(self, w: Point, i: int) -> Number: ...

    def subgradient(self, w: Point, i: int) -> Point: ...


def rational_rows(X: Iterable[Iterable[Scalar]], labels: int) -> list[Row]:
    rows = [
        tuple(inputs.rational(x, f"X[{i}][{j}]") for j, x in enumerate(inputs.sequence(row, f"X[{i}]")))
        for i, row in enumerate(inputs.sequence(X, "X"))
    ]
    if len(rows) != labels:
        raise InputError(f"X has {len(rows)} rows but y has {labels} labels")
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"X[{i}] has {len(row)} features but X[0] has {len(rows[0])}")
    return rows


class ScoreLoss:
    """A loss of the score p = ⟨w, x⟩: "hinge" or "logistic" for labels of ±1, or "squared", (p − y)²/2."""

    def __init__(self, loss: str, X: Iterable[Iterable[Scalar]], y: Iterable[Scalar]) -> None:
        require_loss(loss, SCORE_LOSSES)
        self._y = [inputs.rational(label, f"y[{i}]") for i, label in enumerate(inputs.sequence(y, "y"))]
        self.name, self.rows = loss, rational_rows(X, len(self._y))
        self.dimension = len(self.rows[0])
        self.target_bound = max(map(abs, self._y)) if loss == "squared" else None
        for i, label in enumerate(self._y):
            if loss != "squared" and label not in (1, -1):
                raise InputError(f"labels must be +1 or -1, but y[{i}] is {show(label)}")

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
