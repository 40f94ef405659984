"""What simple points tell of a system: a model rules out any identity, and a zero forces a null direction on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import gcd, prod

import numpy as np

from ...kernel.polynomials import Monomial, Poly
from .elimination import Row

_UNIT = 12
_GRID = np.array([12, 0, -12, 24, 6, 36, 4, -24, 48, 3, -6, 18, 8, -36])  # in twelfths, the likeliest first
_POINTS = 4000
_MAX_UNKNOWNS = 8
_MAX_ZEROS = 30


@dataclass(frozen=True)
class Zero:
    """A point where no row is below 0, and the rows that are `positive` there."""

    twelfths: dict[int, int]
    positive: frozenset[Row]

    def values(self, monomials: Sequence[Monomial]) -> np.ndarray:
        """Integers in proportion to the monomials' values."""
        top = max(map(len, monomials))
        values = [prod(map(self.twelfths.__getitem__, m)) * _UNIT ** (top - len(m)) for m in monomials]
        content = gcd(*values) or 1
        return np.array([value // content for value in values], dtype=object)


def simple_zeros(unknowns: list[int], equations: list[Poly], rows: Mapping[Row, Poly]) -> list[Zero]:
    """Each row comes with its polynomial in these unknowns."""
    if not 0 < len(unknowns) <= _MAX_UNKNOWNS:
        return []
    points = _feasible(_grid(len(unknowns)), unknowns, equations, rows)[:, :_MAX_ZEROS]
    signs = {row: _signs(poly, unknowns, points) for row, poly in rows.items()}
    return [
        Zero(dict(zip(unknowns, map(round, point * _UNIT), strict=True)), frozenset(r for r in rows if signs[r][k]))
        for k, point in enumerate(points.T)
    ]


def has_model(
    unknowns: list[int], equations: list[Poly], rows: Mapping[Row, Poly], constants: Mapping[int, float]
) -> bool:
    """Do all the rows hold at a point of the grid, or at a random one? Then no identity contradicts them."""
    free = [x for x in unknowns if x not in constants]
    chance = np.random.default_rng(0)
    points = np.exp(chance.normal(size=(len(free), _POINTS)) * chance.choice((0.3, 1, 2), _POINTS))
    points[:, ::2] *= chance.choice((-1, 1), points[:, ::2].shape)
    points = np.hstack([points, _grid(len(free))]) if 0 < len(free) <= _MAX_UNKNOWNS else points
    points = np.vstack([points, *(np.full(points.shape[1], value) for value in constants.values())])
    points = _feasible(points, [*free, *constants], equations, rows)
    for poly in (poly for row, poly in rows.items() if 0 not in row.signs):
        points = points[:, _signs(poly, [*free, *constants], points) > 0]
    return bool(points.shape[1])


def _grid(dimension: int) -> np.ndarray:
    """The points in columns, the simplest first."""
    indices = np.indices([min(len(_GRID), max(3, int(_POINTS ** (1 / dimension))))] * dimension).reshape(dimension, -1)
    return np.asarray(_GRID[indices[:, np.argsort(indices.max(axis=0), kind="stable")]] / _UNIT)


def _feasible(points: np.ndarray, unknowns: list[int], equations: list[Poly], rows: Mapping[Row, Poly]) -> np.ndarray:
    """The points on the equations where no row is below 0."""
    for poly in equations:
        points = points[:, _signs(poly, unknowns, points) == 0]
    for poly in sorted(rows.values(), key=lambda poly: len(poly.terms)):
        points = points[:, _signs(poly, unknowns, points) >= 0]
    return points


def _signs(poly: Poly, unknowns: list[int], points: np.ndarray) -> np.ndarray:
    """In floats, with a value within rounding of 0 as 0."""
    coordinates, largest = (
        dict(zip(unknowns, points, strict=True)),
        max(map(abs, poly.terms.values()), default=1),
    )
    total, size = np.zeros((2, points.shape[1]))
    with np.errstate(all="ignore"):
        for monomial, coefficient in poly.terms.items():
            term = prod(map(coordinates.__getitem__, monomial), start=float(coefficient / largest))
            total, size = total + term, size + abs(term)
        return np.where(abs(total) <= 1e-14 * size, 0, np.sign(total))
