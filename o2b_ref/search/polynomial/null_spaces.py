"""The exact null space of a rational matrix, recognised from floats.

A rational matrix that annihilates u + √2·v annihilates u and v. So an algebraic direction gives several rational ones.
"""

from __future__ import annotations

from fractions import Fraction
from math import lcm

import numpy as np
from scipy import linalg

from ..arithmetic import MP

_DENOMINATORS = np.arange(1, 5000)
_PRECISE = 1e-9  # the error to expect in a direction whose eigenvalue is well apart from the positive ones


def rational_kernel(matrix: np.ndarray, dual: np.ndarray, degree: int) -> list[list[int]]:
    """Integer rows for some of the directions that the matrix nearly annihilates, and that its dual does not.

    The coordinates of a direction may be algebraic, up to the given `degree`.
    """
    values, vectors = np.linalg.eigh(matrix)
    values, opposed = np.maximum(values, 1e-14), np.einsum("ij,ik,kj->j", vectors, dual, vectors)
    surely = int(np.count_nonzero((values < 1e-7) & (opposed > 1e4 * values)))
    perhaps = int(np.count_nonzero((values < 1e-3) & (opposed > 1e-4 * values)))
    gaps = np.append(values[1:], 1) / values
    for rank in sorted(range(max(surely, 1), perhaps + 1), key=lambda rank: -gaps[rank - 1])[:3]:
        for space in (vectors[:, :rank].T, np.linalg.eigh(dual)[1][:, -rank:].T):
            pivots = linalg.qr(space, mode="r", pivoting=True)[1][:rank]
            found = []
            for row in np.linalg.solve(space[:, pivots], space):
                if not (parts := _as_rational(row) if degree == 1 else _as_algebraic(row, degree)):
                    break
                found += parts
            else:
                return found
    return [axis.tolist() for axis in np.eye(len(matrix), dtype=int)[matrix.diagonal() < 1e-9]]


def _as_rational(row: np.ndarray) -> list[list[int]]:
    """The row times a common denominator, if it is much nearer to integers than chance would have it."""
    multiples = np.outer(_DENOMINATORS, row)
    errors = abs(multiples - multiples.round()).max(axis=1)
    best = np.argmin((errors + 1e-10) * _DENOMINATORS)
    return [multiples[best].round().astype(int).tolist()] if errors[best] * _DENOMINATORS[best] < 0.005 else []


def _as_algebraic(row: np.ndarray, degree: int) -> list[list[int]]:
    """The row's coordinates in a basis, over the rationals, of the span of its entries. PSLQ finds the relations."""
    basis, coordinates = [1.0], list[list[Fraction]]()
    for entry in row.tolist():
        largest = int((0.01 / _PRECISE) ** (1 / (len(basis) + 1))) * 2
        relation = MP.pslq([entry, *basis], _PRECISE, largest, 200) if abs(entry) > 10 * _PRECISE else [1]
        if relation is not None and relation[0]:
            coordinates.append([Fraction(-n, relation[0]) for n in relation[1:]])
        elif len(basis) < degree:
            coordinates.append([Fraction(0)] * len(basis) + [Fraction(1)])
            basis.append(entry)
        else:
            return []
    denominator = lcm(*(x.denominator for entry in coordinates for x in entry))
    return [[int(entry[k] * denominator) if k < len(entry) else 0 for entry in coordinates] for k in range(len(basis))]
