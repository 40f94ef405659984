"""Vectors as tuples of exact numbers."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from .inputs import Point
from .reals import Number, Operand, show, total


def zero(dimension: int) -> Point:
    return (Fraction(0),) * dimension


def add(v: Point, w: Point) -> Point:
    return tuple(a + b for a, b in zip(v, w, strict=True))


def subtract(v: Point, w: Point) -> Point:
    return tuple(a - b for a, b in zip(v, w, strict=True))


def scale(factor: Operand, w: Point) -> Point:
    return tuple(factor * a for a in w)


def dot(v: Point, w: Point) -> Number:
    return total(a * b for a, b in zip(v, w, strict=True))


def squared_norm(w: Point) -> Number:
    return dot(w, w)


def combination(weights: Iterable[Operand], points: Sequence[Point]) -> Point:
    """Σ weights[i] · points[i], for at least one point."""
    result = zero(len(points[0]))
    for weight, w in zip(weights, points, strict=True):
        result = add(result, scale(weight, w))
    return result


def average(points: Sequence[Point]) -> Point:
    return scale(Fraction(1, len(points)), combination([1] * len(points), points))


def show_point(w: Point) -> str:
    return f"({', '.join(map(show, w))})"
