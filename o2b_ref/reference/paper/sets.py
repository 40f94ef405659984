"""Compact convex feasible sets."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from ...errors import InputError
from ..exact import inputs
from ..exact.inputs import Point, PointLike, Scalar
from ..exact.reals import Number, exceeds, maximum, sqrt
from ..exact.vectors import scale, show_point, squared_norm


@runtime_checkable
class FeasibleSet(Protocol):
    """A compact convex set S. Any object with these three members will do."""

    @property
    def dimension(self) -> int: ...

    def excludes(self, w: Point) -> bool:
        """Whether w is certainly outside S. A projected point is on the boundary, where no more can be decided."""

    def project(self, w: Point) -> Point:
        """The point of S that is nearest to w in the Euclidean norm."""


@dataclass(frozen=True, init=False)
class Box:
    """The points with ``lower[i] ≤ w[i] ≤ upper[i]``. Two numbers give an interval."""

    lower: Point
    upper: Point

    def __init__(self, lower: PointLike, upper: PointLike) -> None:
        low = inputs.point(lower, "lower")
        high = inputs.point(upper, "upper", len(low))
        if any(map(exceeds, low, high)):
            raise InputError(f"the box from {show_point(low)} to {show_point(high)} is empty")
        inputs.set_fields(self, lower=low, upper=high)

    @property
    def dimension(self) -> int:
        return len(self.lower)

    def excludes(self, w: PointLike) -> bool:
        w = inputs.point(w, "w", self.dimension)
        return any(map(exceeds, self.lower, w)) or any(map(exceeds, w, self.upper))

    def project(self, w: PointLike) -> Point:
        w = inputs.point(w, "w", self.dimension)
        return tuple(maximum(low, -maximum(-x, -high)) for low, x, high in zip(self.lower, w, self.upper, strict=True))


@dataclass(frozen=True, init=False)
class Ball:
    """The Euclidean ball around the origin."""

    radius: Number
    dimension: int

    def __init__(self, radius: Scalar, *, dimension: int) -> None:
        inputs.set_fields(
            self, radius=inputs.nonnegative(radius, "radius"), dimension=inputs.integer(dimension, "dimension")
        )

    def excludes(self, w: PointLike) -> bool:
        return exceeds(squared_norm(inputs.point(w, "w", self.dimension)), self.radius**2)

    def project(self, w: PointLike) -> Point:
        w = inputs.point(w, "w", self.dimension)
        if self.radius == 0:
            return scale(0, w)
        return scale(1 / sqrt(maximum(1, squared_norm(w) / self.radius**2)), w)
