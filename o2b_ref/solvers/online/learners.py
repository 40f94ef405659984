"""The online algorithms, as states that take a step from a subgradient of the loss."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ..rows import Floats, Indices
from ..simplex import leader
from .state import FOLD_BELOW, GRADIENTS, UNIFORM, WEIGHTED, State
from .step import step


class OnlineLearner(State, ABC):
    """The present iterate is ``multiplier() · v``."""

    def __init__(self, features: int, lam: float, project: bool) -> None:
        super().__init__(features, lam, project)
        self.offsets = np.zeros((features, len(self.offsets))).T  # a coordinate's sums lie side by side

    @abstractmethod
    def multiplier(self) -> float: ...

    @abstractmethod
    def step(self, columns: Indices, g: Floats) -> None:
        """The subgradient has the entries ``g`` in these distinct columns."""


class Descent(OnlineLearner):
    """Gradient descent with the step 1/(λt), on a ball. A step costs the non-zeros of its subgradient."""

    def __init__(self, features: int, lam: float, radius: float) -> None:
        super().__init__(features, lam, True)
        self.limit = (lam * radius) ** 2

    def multiplier(self) -> float:
        return float(self.scalars["scale"][0]) / (self.lam * t) if (t := self.steps) else 0.0

    def step(self, columns: Indices, g: Floats) -> None:
        now: Any = self.scalars.item()
        (done, folded_at, listed, scale, uu), (a, b, c) = now[:5], self.weights.tolist()
        t, ug, gg = done + 1, scale * float(self.v[columns] @ g), float(g @ g)
        factor, uu, weights, sums = step(t, self.lam, self.limit, scale, uu, ug, gg, (a, b, c), now[5:])
        scale *= factor
        self.scalars[0], self.weights[:] = (t, folded_at, listed, scale, uu, *sums), weights
        if folding := scale * folded_at < FOLD_BELOW * t:
            self.fold()
        if len(columns):
            change = g * (-factor if folding else -factor / scale)
            if not self.on_list[columns].all():
                self.enlist(columns)
            self.v[columns] += change
            moves = np.empty((len(g), len(self.offsets)))
            moves[:, :GRADIENTS], moves[:, GRADIENTS] = change[:, None] * -self.weights, g
            self.offsets.T[columns] += moves
        if folding:
            self.refresh_norm()


class DenseLearner(OnlineLearner):
    """An algorithm that holds its iterate as it is, so that a step costs every coordinate."""

    def __init__(self, start: Floats, lam: float) -> None:
        super().__init__(len(start), lam, True)
        self.v[:] = start

    def multiplier(self) -> float:
        return 1.0

    def last(self) -> Floats:
        return self.v.copy()

    def move_to(self, following: Floats) -> None:
        self.scalars["steps"] += 1
        self.offsets[UNIFORM] += self.v
        self.offsets[WEIGHTED] += self.steps * self.v
        self.v[:] = following


class Leader(DenseLearner):
    """On the truncated simplex: the point that is best for the entropy and all the loss's tangents so far."""

    def __init__(self, features: int, lam: float, min_weight: float) -> None:
        super().__init__(np.full(features, 1 / features), lam)
        self.min_weight = min_weight

    def step(self, columns: Indices, g: Floats) -> None:
        self.offsets[GRADIENTS, columns] += g
        self.move_to(leader(self.offsets[GRADIENTS] / (self.lam * (self.steps + 1)), self.min_weight))
