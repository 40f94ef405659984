"""Σ c_i x_i for a dual point c, on columns so long, such as time stamps, that double precision loses the sum.

Near the optimum the terms of such a column cancel to almost nothing. So they are summed without rounding, and each c_i
gets a second float, its remainder, since the last digit of the first already moves the sum too far.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from ..certificates.svm_dual import SvmDual
from ..error_free import two_product, two_sum
from ..rows import EPSILON, Floats, Indices, Matrix, dense

REFINEMENTS = 3
MOST_COLUMNS = 200  # that are refined
MOST_ROWS = 5000  # that a refinement moves
DAMPING = 1e3  # a move by a thousandth of the room must gain more than what is negligible


@dataclass(frozen=True, eq=False)
class PreciseCombination:
    """``vector`` is Σ c_i x_i for the dual point ``c`` + ``remainder``, to within ``errors`` in each entry."""

    c: Floats
    remainder: Floats
    vector: Floats
    errors: Floats


def _sums(A: sparse.csc_array, c: Floats, remainder: Floats) -> Floats:
    """Σ (c_i + remainder_i)·A_i, in which only the products with the remainder and the results are rounded."""
    terms = np.column_stack([*two_product(c[A.indices], A.data), remainder[A.indices] * A.data])
    return np.array([math.fsum(terms[span].ravel().tolist()) for span in map(slice, A.indptr[:-1], A.indptr[1:])])


def _least_squares(equations: Floats, damping: float) -> Callable[[Floats], Floats]:
    """From r to the s that minimises ‖s·equations − r‖² + ‖damping·s‖², for columns of very different lengths."""
    basis, triangle, order = linalg.qr(equations, mode="economic", pivoting=True)
    left, right = linalg.qr(np.vstack([triangle.T, damping * np.eye(len(triangle))]), mode="economic")
    return lambda r: basis @ linalg.solve_triangular(right, r[order] @ left[: len(r)])


class _Columns:
    """The support vectors' columns, of which the ``long`` ones are summed without rounding."""

    def __init__(self, A: Matrix, long: Indices) -> None:
        self.A, self.long, self._by_column = A, long, sparse.csc_array(A[:, long])

    def combination(self, c: Floats, remainder: Floats) -> Floats:
        vector = np.asarray(c @ self.A)
        vector[self.long] = _sums(self._by_column, c, remainder)
        return vector


def precise_combination(X: Matrix, problem: SvmDual, c: Floats, w: Floats, negligible: float) -> PreciseCombination:
    """Σ c_i x_i for a point near c that brings it nearer to w. Rounding adds about ``negligible`` to its ‖·‖²."""
    support = np.flatnonzero(c)
    A, part, remainder = X[support], c[support], np.zeros(len(support))
    sizes, share = abs(A), (len(support) + 8) * EPSILON
    errors = share * (np.abs(part) @ sizes)
    costs, longest = errors * (errors + np.abs(w)), np.argsort(-errors)[:MOST_COLUMNS]
    order = np.argsort(costs)
    columns = _Columns(A, long := order[np.cumsum(costs[order]) > negligible])

    # Iterative refinement moves each c_i by a share of its room in the box. Σ c_i counts as a column of length R.
    room = np.minimum(np.abs(part), problem.caps[support] - np.abs(part))
    movable = np.flatnonzero(room > 16 * EPSILON * np.abs(part))
    if (movable := movable[np.argsort(-room[movable])[:MOST_ROWS]]).size:
        balance, room = problem.row_norm * problem.free, room[movable]
        equations = np.column_stack([dense(A[movable][:, longest]), np.full(len(movable), balance)])
        solve = _least_squares(equations * room[:, None], DAMPING * math.sqrt(negligible))
        for _ in range(REFINEMENTS):
            excess = math.fsum([*part.tolist(), *remainder.tolist()])
            shares = solve(np.append((w - columns.combination(part, remainder))[longest], -balance * excess))
            if not (largest := np.abs(shares).max()) < 1 / (REFINEMENTS + 1):  # so all the moves stay in the box
                break
            part[movable], remainder[movable] = two_sum(part[movable], remainder[movable] + room * shares)
            if largest < 4 * EPSILON:
                break

    vector, reach = columns.combination(part, remainder), np.abs(part) @ sizes
    errors = share * reach
    errors[long] = EPSILON * (np.abs(vector[long]) + 2 * EPSILON * reach[long])
    point = np.zeros((2, len(c)))
    point[:, support] = part, remainder
    return PreciseCombination(point[0], point[1], vector, errors)
