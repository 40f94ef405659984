"""The semidefinite programme for blocks that sum to zero, with facial reduction.

A tight inequality has only singular Gram matrices, which rounding would spoil. So their null directions are found
exactly and removed, until the matrices that are left are definite.
"""

from __future__ import annotations

import numpy as np

from ..clock import Clock
from .gram_matrices import Block, LinearMap, Square, exact_squares
from .interior_point import Solution, most_definite
from .null_spaces import rational_kernel

_Maps = dict[Block, LinearMap]
_ROUNDS = 12
_MAX_FLOATS = 12_000_000  # in the equations, of which the solver keeps a few copies
_THINNING_WORK = 600_000  # in entries of the equations
_DEFINITE = 1e-10  # the least eigenvalue that is worth rounding
_MAX_DEGREE = 4  # of the algebraic numbers in a case of equality


def drop_unmatched(blocks: list[Block]) -> None:
    """Drop each basis element whose square has a monomial that nothing can cancel. This finds Newton polytopes."""
    starts = np.cumsum([0, *(len(block.products) for block in blocks)])
    keys, above = np.concatenate([b.keys for b in blocks]), np.concatenate([b.values > 0 for b in blocks])
    owners = np.concatenate([block.owners + start for block, start in zip(blocks, starts, strict=False)])
    kept, before = [np.arange(block.size) for block in blocks], None
    while before != (before := sum(map(len, kept))):
        squares, mixed, doomed = np.zeros((3, starts[-1]), dtype=bool)
        for block, start, alive in zip(blocks, starts, kept, strict=False):
            if len(alive):
                table = block.table[alive[:, None], alive] + start
                squares[table.diagonal()] = mixed[table[alive[:, None] < alive]] = True
        sides = np.zeros((2, keys.max(initial=0) + 1), dtype=bool)  # can each monomial get a coefficient of each sign?
        for side, has_sign in zip(sides, (above, ~above), strict=True):
            side[keys[mixed[owners] | (squares[owners] & has_sign)]] = True
        doomed[owners[~(sides[0] & sides[1])[keys]]] = True
        kept = [k[~doomed[b.table[k, k] + start]] for b, start, k in zip(blocks, starts, kept, strict=False)]
    for block, alive in zip(blocks, kept, strict=True):
        block.face = block.face[:, alive]


def solve(blocks: list[Block], clock: Clock) -> list[list[Square]] | None:
    """For each block, squares such that all add up to 0. A block that is `wanted` has some."""
    for _ in range(_ROUNDS):
        live = [block for block in blocks if block.size]
        if not any(block.wanted for block in live):
            return None
        monomials = len(np.unique(np.concatenate([block.keys[block.in_use()] for block in live])))
        if monomials * sum(block.size**2 for block in live) > _MAX_FLOATS:
            return None
        maps = {block: block.linear_map() for block in live}
        if (solution := most_definite(_equations(maps), [block.size for block in live], clock)) is None:
            return None
        if solution.margin > _DEFINITE:
            fewer, nearby = _thinned(maps, solution, clock)
            if squares := exact_squares(list(fewer), _equations(fewer), nearby.matrices, clock):
                return [squares.pop(0) if block in fewer else [] for block in blocks]
        if not _reduce_faces(live, solution, clock):
            return None
    return None


def _equations(maps: _Maps) -> np.ndarray:
    keys = np.unique(np.concatenate([keys for keys, _ in maps.values()]))
    starts = np.cumsum([0, *(rows.shape[1] for _, rows in maps.values())])
    whole = np.zeros((len(keys), starts[-1]))
    for (own, rows), start in zip(maps.values(), starts, strict=False):
        whole[np.searchsorted(keys, own), start : start + rows.shape[1]] = rows
    return whole


def _thinned(maps: _Maps, solution: Solution, clock: Clock) -> tuple[_Maps, Solution]:
    """Do without blocks while the others stay well inside their cones, for a shorter certificate."""
    keep_strict = not any(block.wanted and block.strict for block in maps)
    spare = [block for block in reversed(maps) if not block.wanted and not (keep_strict and block.strict)]
    groups, least, work = [spare], solution.margin / 30, 0
    while groups and work < _THINNING_WORK:
        group = groups.pop(0)
        if group and len(group) < len(maps):
            fewer = {block: matrix for block, matrix in maps.items() if block not in group}
            equations = _equations(fewer)
            work += equations.size + _THINNING_WORK // 25
            found = most_definite(equations, [block.size for block in fewer], clock, least)
            if found is not None and found.margin > least:
                maps, solution = fewer, found
            elif len(group) > 1:
                groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return maps, solution


def _reduce_faces(blocks: list[Block], solution: Solution, clock: Clock) -> bool:
    """Remove the null directions that can be recognised exactly. Say if there were any."""
    before = sum(block.size for block in blocks)
    for degree in (1, _MAX_DEGREE):
        for block, matrix, dual in zip(blocks, solution.matrices, solution.duals, strict=True):
            clock.check()
            if nulls := rational_kernel(matrix, dual, degree):
                block.restrict(np.array(nulls, dtype=object) * block.lengths().astype(int))
        if sum(block.size for block in blocks) < before:
            return True
    return False
