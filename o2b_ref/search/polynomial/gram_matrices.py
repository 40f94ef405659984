"""Gram matrices of a sum of squares: the faces of the cone that they lie in, and their rounding to exact squares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import frexp, gcd, lcm

import numpy as np
from scipy import linalg

from ...kernel.polynomials import Monomial, Poly
from ..clock import Clock
from .interior_point import triangle
from .linear_programme import exact_weights

LinearMap = tuple[np.ndarray, np.ndarray]  # the numbers of some monomials, and a row for each
Square = tuple[Fraction, list[int]]  # a positive weight, and the coefficients of a root in the block's basis
_MAX_BITS = 44
_LONGEST_FACTORED = 6  # the exact factors of a larger matrix have long numbers


class Block:
    """An unknown positive semidefinite matrix X, which adds the sum of X[i, j]·products[table[i, j]] to an identity.

    X is F·Y·Fᵀ for a smaller matrix Y, where the integer matrix F is the `face`. A block is `wanted` if it rests on
    the negated goal, and `strict` if its multiplier is above 0.
    """

    def __init__(
        self, table: np.ndarray, products: Sequence[Poly], places: dict[Monomial, int], *, wanted: bool, strict: bool
    ) -> None:
        self.table, self.wanted, self.strict = table, wanted, strict
        self.products = [{places.setdefault(m, len(places)): c for m, c in p.terms.items()} for p in products]
        values = np.array([c.numerator / c.denominator for product in self.products for c in product.values()])
        self.scale = Fraction(2) ** (frexp(abs(values).max(initial=0))[1] - 1)
        # The products as a sparse matrix of floats, which are divided by `scale`.
        self.keys = np.array([key for product in self.products for key in product], dtype=int)
        self.owners = np.repeat(np.arange(len(products)), list(map(len, self.products)))
        self.values = values / float(self.scale)
        self.face = np.eye(len(table), dtype=int).astype(object)

    @property
    def size(self) -> int:
        return int(self.face.shape[1])

    def lengths(self) -> np.ndarray:
        """For each column of the face, the power of 2 by which `linear_map` divides it."""
        return np.array([2.0 ** (int(max(abs(column))).bit_length() - 1) for column in self.face.T])

    def in_use(self) -> np.ndarray:
        """Which entries of the sparse matrix belong to products that the face has not ruled out."""
        rows, needed = np.flatnonzero(self.face.astype(bool).any(axis=1)), np.zeros(len(self.products), dtype=bool)
        needed[self.table[rows[:, None], rows]] = True
        return np.asarray(needed[self.owners])

    def linear_map(self) -> LinearMap:
        """From the upper triangle of Y, scaled, to the coefficients of the polynomial."""
        face, (i, j) = self.face.astype(float) / self.lengths(), triangle(self.size)
        used = face.any(axis=1)
        face, table = face[used], self.table[used][:, used]
        present = self.in_use()
        keys, rows = np.unique(self.keys[present], return_inverse=True)
        coefficients = np.zeros((len(keys), len(self.products)))
        coefficients[rows, self.owners[present]] = self.values[present]
        return keys, (face.T @ coefficients[:, table] @ face)[:, i, j] * np.where(i == j, 1, 2)

    def restrict(self, nulls: np.ndarray) -> None:
        """Go to the face on which Y annihilates these rows of integers."""
        count, both = len(nulls), np.vstack([nulls, self.face])
        for k in range(count):
            if (null := both[k]).any():
                pivot = max(range(len(null)), key=lambda j: (abs(null[j]), -np.count_nonzero(both[count:, j]), j))
                both = np.delete(both * null[pivot] - np.outer(both[:, pivot], null), pivot, axis=1)
                both //= np.array([gcd(*column) for column in both.T], dtype=object)
        self.face = both[count:]

    def polynomial(self, matrix: np.ndarray) -> dict[int, Fraction]:
        """What an exact matrix in the place of X adds to the identity."""
        weights: dict[int, int] = {}
        for i, j in zip(*np.nonzero(matrix), strict=True):
            weights[self.table[i, j]] = weights.get(self.table[i, j], 0) + matrix[i, j]
        total: dict[int, Fraction] = {}
        for number, weight in weights.items():
            for key, value in self.products[number].items():
                total[key] = total.get(key, 0) + value * weight
        return {key: value for key, value in total.items() if value}


def _symmetric_matrices(values: np.ndarray, sizes: Sequence[int]) -> Iterator[np.ndarray]:
    """The matrices whose upper triangles follow each other in `values`."""
    start = 0
    for size in sizes:
        (i, j), matrix = triangle(size), np.zeros((size, size), dtype=values.dtype)
        matrix[i, j] = matrix[j, i] = values[start : start + len(i)]
        start += len(i)
        yield matrix


def exact_squares(
    blocks: list[Block], equations: np.ndarray, matrices: list[np.ndarray], clock: Clock
) -> list[list[Square]] | None:
    """Squares that add up to exactly 0, from positive definite matrices that nearly do.

    Most entries are rounded, to growing denominators, and a basis of the others is solved for.
    """
    sizes, basis = [block.size for block in blocks], _sparse_basis(equations)
    inverse, largest = np.linalg.pinv(equations[:, basis]), max(matrix.max() for matrix in matrices)
    for bits in range(_MAX_BITS):
        clock.check()
        rounded = [_Rounded(matrix / largest, bits) for matrix in matrices]
        values = np.concatenate([near.total[triangle(len(near.total))] for near in rounded])
        change = np.zeros(len(values))
        change[basis] = -inverse @ (equations @ values)
        if all(map(_Rounded.bears, rounded, _symmetric_matrices(change, sizes))):
            return _corrected(blocks, rounded, basis)
    return None


class _Rounded:
    """A matrix near a given one, with short entries: L·Lᵀ plus a `rest` that will take the exact correction.

    A small matrix is all rest. For a large one the rest is diagonal, and must stay diagonally dominant.
    """

    def __init__(self, matrix: np.ndarray, bits: int) -> None:
        size, unit = len(matrix), 2.0**-bits
        self.is_small = size <= _LONGEST_FACTORED
        if self.is_small:
            self.factor, self.rest = np.zeros((size, 0)), np.round(matrix / unit) * unit
        else:
            margin = 0.8 * np.linalg.eigvalsh(matrix)[0]
            self.factor = np.round(np.linalg.cholesky(matrix - margin * np.eye(size)) / unit) * unit
            self.rest = np.eye(size) * np.round(margin / unit) * unit
        self.total = self.factor @ self.factor.T + self.rest

    def bears(self, change: np.ndarray) -> bool:
        rest = self.rest + change
        if self.is_small:
            return bool(np.linalg.eigvalsh(rest)[0] > 1e-12)
        return bool((2 * rest.diagonal() - abs(rest).sum(axis=1) > 1e-12).all())


def _sparse_basis(matrix: np.ndarray) -> np.ndarray:
    """Columns that span all the others. Those with few entries are preferred, as they keep the numbers short."""
    entries, lengths = np.count_nonzero(matrix, axis=0), np.linalg.norm(matrix, axis=0)
    weights = (lengths > 1e-12) / np.maximum(lengths * np.minimum(entries, 30), 1e-12)
    factor, order = linalg.qr(matrix[matrix.any(axis=1)] * weights, mode="r", pivoting=True)
    return np.sort(order[: np.count_nonzero(abs(factor.diagonal()) > 1e-11)])


def _corrected(blocks: list[Block], rounded: list[_Rounded], basis: np.ndarray) -> list[list[Square]] | None:
    """Change the entries in `basis` so that the identity is exact, and take each matrix apart into squares."""
    exact = np.vectorize(Fraction, otypes=[object])
    faces = [block.face / exact(block.lengths()) for block in blocks]
    factors, rests = [exact(near.factor.T) for near in rounded], [exact(near.rest) for near in rounded]
    residual = dict[int, Fraction]()
    for block, face, factor, rest in zip(blocks, faces, factors, rests, strict=True):
        (outer, a), (root, b), (inner, c) = map(_integers, (face, factor, rest))
        for key, value in block.polynomial(outer @ (root.T @ root * c + inner * b * b) @ outer.T).items():
            residual[key] = residual.get(key, 0) + value / (a * a * b * b * c * block.scale)
    entries = [(n, i, j) for n, block in enumerate(blocks) for i, j in zip(*triangle(block.size), strict=True)]
    entries, columns = [entries[k] for k in basis], []
    for n, i, j in entries:
        pair = np.outer(blocks[n].face[:, i], blocks[n].face[:, j])
        columns.append(blocks[n].polynomial(pair if i == j else pair + pair.T))
    *changes, one = exact_weights([*columns, {k: c for k, c in residual.items() if c}], [0.0] * len(columns) + [1.0])
    units = [np.outer(lengths, lengths) for lengths in map(Block.lengths, blocks)]
    for (n, i, j), change in zip(entries, changes, strict=True):
        rests[n][i, j] = rests[n][j, i] = rests[n][i, j] + change * int(units[n][i, j]) * blocks[n].scale
    found = []
    for block, near, face, factor, rest in zip(blocks, rounded, faces, factors, rests, strict=True):
        squares = [(Fraction(1), root) for root in factor] + (_ldl(rest) if near.is_small else _binomials(rest))
        if one != 1 or any(weight < 0 for weight, _ in squares):
            return None
        outer, a = _integers(face)
        found.append([_primitive(w / (a * a * block.scale), root, outer) for w, root in squares if w and root.any()])
    return found


def _integers(matrix: np.ndarray) -> tuple[np.ndarray, int]:
    """The numerators over the common denominator, and that denominator."""
    denominator = lcm(*(x.denominator for x in matrix.flat))
    return np.vectorize(int, otypes=[object])(matrix * denominator), denominator


def _ldl(matrix: np.ndarray) -> list[tuple[Fraction, np.ndarray]]:
    """The pivots and the rows of L·D·Lᵀ. A pivot of 0 is given as −1, as the matrix should be definite."""
    squares = []
    for k in range(len(matrix)):
        pivot = matrix[k, k] or Fraction(-1)
        squares.append((pivot, matrix[k] / pivot))
        matrix = matrix - np.outer(matrix[k], matrix[k] / pivot)
    return squares


def _binomials(matrix: np.ndarray) -> list[tuple[Fraction, np.ndarray]]:
    """A diagonally dominant matrix as squares of one or two terms."""
    axes = np.eye(len(matrix), dtype=int).astype(object)
    pairs = zip(*np.nonzero(np.triu(matrix, 1)), strict=True)
    squares = [(abs(matrix[i, j]), axes[i] + axes[j] * (1 if matrix[i, j] > 0 else -1)) for i, j in pairs]
    return squares + [(2 * row[k] - abs(row).sum(), axes[k]) for k, row in enumerate(matrix)]


def _primitive(weight: Fraction, root: np.ndarray, face: np.ndarray) -> Square:
    numerators, denominator = _integers(root)
    coefficients = face @ numerators
    content = gcd(*coefficients)
    return weight * Fraction(content, denominator) ** 2, list(coefficients // content)
