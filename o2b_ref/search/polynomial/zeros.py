"""The cases of equality that lie on a grid of simple fractions. Each forces a null direction on a Gram matrix."""

from __future__ import annotations

from collections.abc import Sequence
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


def simple_zeros(unknowns: list[int], equations: list[Poly], rows: list[tuple[Row, Poly]]) -> list[Zero] | None:
    """Each row comes with its polynomial in these unknowns. None if all hold at a point, so that no identity exists."""
    if not 0 < len(unknowns) <= _MAX_UNKNOWNS:
        return []
    indices = np.indices([min(len(_GRID), max(3, int(_POINTS ** (1 / len(unknowns)))))] * len(unknowns))
    indices = indices.reshape(len(unknowns), -1)
    points = _GRID[indices[:, np.argsort(indices.max(axis=0), kind="stable")]]
    for poly in equations:
        points = points[:, _signs(poly, unknowns, points) == 0]
    for _, poly in sorted(rows, key=lambda item: len(item[1].terms)):
        points = points[:, _signs(poly, unknowns, points) >= 0]
    zeros, signs = [], {row: _signs(poly, unknowns, points) for row, poly in rows}
    for k, point in enumerate(points.T):
        positive = frozenset(row for row in signs if signs[row][k])
        if all(row in positive or 0 in row.signs for row, _ in rows):
            return None
        zeros.append(Zero(dict(zip(unknowns, point.tolist(), strict=True)), positive))
    return zeros[:_MAX_ZEROS]


def _signs(poly: Poly, unknowns: list[int], points: np.ndarray) -> np.ndarray:
    """In floats, with a value within rounding of 0 as 0."""
    coordinates, largest = (
        dict(zip(unknowns, points / _UNIT, strict=True)),
        max(map(abs, poly.terms.values()), default=1),
    )
    total, size = np.zeros((2, points.shape[1]))
    for monomial, coefficient in poly.terms.items():
        term = prod(map(coordinates.__getitem__, monomial), start=float(coefficient / largest))
        total, size = total + term, size + abs(term)
    return np.where(abs(total) > 1e-14 * size, np.sign(total), 0)
