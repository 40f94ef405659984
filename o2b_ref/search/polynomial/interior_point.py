"""The most definite block matrix in a linear space, by a primal-dual interior-point method.

It takes Mehrotra's steps in the scaling of Nesterov and Todd. A step factors a matrix with a row for each equation,
where a general conic solver factors one with a row for each entry, at many times the cost. It stops as soon as the
sign of the optimum is plain. If that is 0 it ends on the central path, where null spaces are at their most accurate.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from ..clock import Clock

_ITERATIONS = 50
_LEAST_GAP = 1e-12
_CENTRING_STEPS = 3
_WELL_CONDITIONED = 1e-5  # above this gap, the normal equations are accurate enough
_ZERO = 1e-10


@dataclass(frozen=True)
class Solution:
    """Matrices whose eigenvalues average 1 and exceed `margin`. If that is 0, the `duals` span their kernels."""

    margin: float
    matrices: list[np.ndarray]
    duals: list[np.ndarray]


def triangle(size: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the columns of an upper triangle, column by column."""
    columns, rows = np.tril_indices(size)
    return rows, columns


class _Layout:
    """Symmetric matrices as one vector with the same inner product, and as a stack for each size."""

    def __init__(self, sizes: Sequence[int]) -> None:
        starts = np.cumsum([0, *(n * (n + 1) // 2 for n in sizes)])
        self.length, self.members = starts[-1], [np.flatnonzero(np.equal(sizes, n)) for n in sorted(set(sizes))]
        self.identity = np.concatenate([np.equal(*triangle(n)) for n in sizes]).astype(float)
        self.weights = np.where(self.identity, 1, np.sqrt(2))
        self._places, self._triangles = [], []
        for members in self.members:
            (i, j), table = triangle(n := sizes[members[0]]), np.zeros((n, n), dtype=int)
            table[i, j] = table[j, i] = np.arange(len(i))
            self._places.append(starts[members, None, None] + table)
            self._triangles.append((i, j))

    def stacks(self, vector: np.ndarray) -> list[np.ndarray]:
        entries = vector / self.weights
        return [np.take(entries, places, axis=-1) for places in self._places]

    def vector(self, stacks: Sequence[np.ndarray]) -> np.ndarray:
        entries = np.empty((*stacks[0].shape[:-3], self.length))
        for stack, places, (i, j) in zip(stacks, self._places, self._triangles, strict=True):
            entries[..., places[:, i, j]] = stack[..., i, j]
        return np.multiply(entries, self.weights, out=entries)

    def matrices(self, vector: np.ndarray) -> list[np.ndarray]:
        pairs = zip(self.members, self.stacks(vector), strict=True)
        found = {k: matrix for members, stack in pairs for k, matrix in zip(members, stack, strict=True)}
        return [found[k] for k in sorted(found)]


def most_definite(equations: np.ndarray, sizes: Sequence[int], clock: Clock, least: float = -_ZERO) -> Solution | None:
    """Maximise the least eigenvalue t where `equations` annihilate the upper triangles. None if t is below `least`.

    With the matrix as X + t·I and its trace fixed, this is to minimise the trace of a semidefinite X.
    """
    layout, order = _Layout(sizes), sum(sizes)
    rows, identity = _orthonormal(equations / layout.weights), layout.identity
    of_identity = rows @ identity
    if (room := 1 - of_identity @ of_identity / order) < 1e-9:
        return None
    rows, target = rows - np.outer(of_identity / order, identity), -of_identity
    start = target @ rows / room
    lowest = min(np.linalg.eigvalsh(stack).min() for stack in layout.stacks(start))
    x, y = start + (1 - 2 * lowest) * identity, np.zeros(len(rows))
    with suppress(np.linalg.LinAlgError):
        for x, y in _path(layout, rows, target, x):  # noqa: B020
            clock.check()
            low, high = 1 - x @ identity / order, 1 - y @ target / order
            if high < least:
                return None
            if low > max(_ZERO, least, high / 2):
                break
    margin = 1 - x @ identity / order
    return Solution(margin, layout.matrices(x + margin * identity), layout.matrices(identity - y @ rows))


def _orthonormal(rows: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(rows, axis=1)
    scaled = rows[lengths > 1e-12] / lengths[lengths > 1e-12, None]
    if not len(scaled):
        return rows[:0]
    basis, factor, _ = linalg.qr(scaled.T, mode="economic", pivoting=True)
    spanning: np.ndarray = basis.T[abs(factor.diagonal()) > 1e-11]
    return spanning


def _path(
    layout: _Layout, rows: np.ndarray, target: np.ndarray, x: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The iterates X and y. In the scaling G, both G⁻¹·X·G⁻ᵀ and Gᵀ·Z·G are diagonal, with the `spectra` on it."""
    stacked, y, order = layout.stacks(rows), np.zeros(len(rows)), layout.identity.sum()
    scalings = units = layout.stacks(layout.identity)
    primal, dual, centring = layout.stacks(x), units, 0
    for _ in range(_ITERATIONS):
        rescaled = list(map(_rescaled, scalings, primal, dual))
        scalings, spectra = [g for g, _ in rescaled], [s for _, s in rescaled]
        x = layout.vector([(g * s[:, None, :]) @ g.swapaxes(1, 2) for g, s in rescaled])
        yield x, y
        point = layout.vector([unit * s[:, None, :] for unit, s in zip(units, spectra, strict=True)])
        means = layout.vector([(s[:, None, :] + s[:, :, None]) / 2 for s in spectra]) / layout.weights
        gap = point @ point / order
        centring += centring > 0 or gap < _LEAST_GAP
        if centring > _CENTRING_STEPS or not len(rows):
            return
        scaled = layout.vector([g.swapaxes(1, 2) @ a @ g for g, a in zip(scalings, stacked, strict=True)])
        direction = _newton(scaled, target - rows @ x, gap > _WELL_CONDITIONED)
        aim = gap * layout.identity / means - point
        if not centring:
            dx, dz, _ = direction(-point)
            forward, backward = (_step(spectra, layout.stacks(change)) for change in (dx, dz))
            progress = (point + forward * dx) @ (point + backward * dz) / (point @ point)
            second = layout.vector([(a @ b + b @ a) / 2 for a, b in zip(*map(layout.stacks, (dx, dz)), strict=True)])
            aim = (max(progress**2, 0.02) * gap * layout.identity - second) / means - point
        dx, dz, dy = direction(aim)
        forward, backward = (_step(spectra, layout.stacks(change)) for change in (dx, dz))
        primal, dual, y = layout.stacks(point + forward * dx), layout.stacks(point + backward * dz), y + backward * dy


def _rescaled(scaling: np.ndarray, primal: np.ndarray, dual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    factor = np.linalg.cholesky(primal)
    squares, turn = np.linalg.eigh(factor.swapaxes(1, 2) @ dual @ factor)
    if not squares.min() > 0:
        raise np.linalg.LinAlgError
    return scaling @ factor @ turn / squares[:, None, :] ** 0.25, np.sqrt(squares)


def _newton(
    rows: np.ndarray, residual: np.ndarray, is_well_conditioned: bool
) -> Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The solver of dX + dZ = aim, rows·dX = residual and dZ = −dy·rows, for any aim."""
    basis = factor = None
    if is_well_conditioned:
        with suppress(np.linalg.LinAlgError):
            factor = np.linalg.cholesky(rows @ rows.T).T
    if factor is None:
        basis, factor = linalg.qr(rows.T, mode="economic", check_finite=False)
    shift = linalg.solve_triangular(factor, residual, trans="T", check_finite=False)

    def direction(aim: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        along = (
            linalg.solve_triangular(factor, rows @ aim, trans="T", check_finite=False) if basis is None else aim @ basis
        )
        dy = linalg.solve_triangular(factor, shift - along, check_finite=False)
        dz = -dy @ rows if basis is None else basis @ (along - shift)
        return aim - dz, dz, dy

    return direction


def _step(spectra: list[np.ndarray], changes: list[np.ndarray]) -> float:
    """Most of the way to the boundary of the cone, and at most 1."""
    relative = (change / np.sqrt(s[:, None, :] * s[:, :, None]) for s, change in zip(spectra, changes, strict=True))
    return 0.93 / max(0.93, *(float(-np.linalg.eigvalsh(stack).min()) for stack in relative))
