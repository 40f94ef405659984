"""Which few of many candidate facts prove a goal: a semidefinite programme, as in performance estimation.

With numbers for the constants, each fact is linear in the values of functions, in the Gram matrix of the vectors, and
in the products of lengths. The programme writes the goal as a combination of facts and squares, with the least weight
on the facts. It only advises: a proof is then sought from the chosen facts alone, for all values of the constants.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence

import clarabel
import numpy as np
from scipy import sparse

from ...kernel.polynomials import Monomial
from ...kernel.terms import Term
from ..branch import Branch
from ..clock import Clock
from .columns import Column, by_monomial, columns_of, square_blocks
from .laws import Candidate
from .parameters import Parameters

_Row = dict[Monomial, float]
_PENALTY, _SLACK, _NEGLIGIBLE = 2e4, 2e-6, 1e-3
_MAX_BLOCK = 20


class Programme:
    """The candidates at one sample of the constants. It raises `ArithmeticError` or `ValueError` at a bad sample."""

    def __init__(self, branch: Branch, candidates: Sequence[Candidate], sample: Parameters, clock: Clock) -> None:
        self._branch, self._candidates, self.sample, self._clock = branch, candidates, sample, clock
        self._rows: dict[Term, tuple[_Row, float]] = {}

    def _row(self, term: Term) -> tuple[_Row, float]:
        """Its coefficients, divided by the largest, and that."""
        if term not in self._rows:
            row = {m: self.sample.of(coefficient) for m, coefficient in by_monomial(self._branch, term).items()}
            largest = max(map(abs, row.values()), default=0) or 1.0
            self._rows[term] = {m: c / largest for m, c in row.items() if abs(c) > 1e-11 * largest}, largest
        return self._rows[term]

    def multipliers(self, gap: Term, among: Collection[int]) -> dict[Column, float] | None:
        """Those of a proof that the gap is not negative, if these candidates give one."""
        self._clock.check()
        goal, scale = self._row(gap)
        columns = columns_of(self._branch, gap, {x: self._candidates[x] for x in sorted(among)})
        columns.sort(key=lambda column: column.owner is not None or not column.free)
        rows = [self._row(column.term)[0] for column in columns]
        blocks = square_blocks(self._branch, {monomial for row in (goal, *rows) for monomial in row})
        if max(len(block.basis) for block in blocks) > _MAX_BLOCK:
            return None
        free = sum(column.owner is None and column.free for column in columns)
        negated = [at for at, column in enumerate(columns) if column.free and at >= free]
        rows += [{monomial: -c for monomial, c in rows[at].items()} for at in negated]
        costs = [1e-4 if x.owner is None else self._candidates[x.owner].weight for x in columns]
        costs = [*[0.0] * free, *costs[free:], *(costs[at] for at in negated), _PENALTY]
        entries = [(b.entries[i][j], i == j) for b in blocks for j in range(len(b.basis)) for i in range(j + 1)]
        rows.append({monomial: -1.0 for monomial, diagonal in entries if diagonal})
        rows += [{monomial: 1.0 if diagonal else 2**0.5} for monomial, diagonal in entries]
        values = _solved(goal, rows, costs, free, [len(block.basis) for block in blocks])
        if values is None or values[len(costs) - 1] > _SLACK:
            return None
        for at, value in zip(negated, values[len(columns) :], strict=False):
            values[at] -= value
        return {x: value * scale / self._row(x.term)[1] for x, value in zip(columns, values, strict=False)}

    def share(self, gap: Term, column: Column, multiplier: float) -> float:
        """How much a column adds to a proof, relative to the goal."""
        return abs(multiplier) * self._row(column.term)[1] / self._row(gap)[1]

    def fewest(self, gap: Term, among: Collection[int], kept: Collection[int] = ()) -> set[int] | None:
        """Candidates that give a proof together with those that are `kept`, and of which none can be spared."""
        if (multipliers := self.multipliers(gap, among)) is None:
            return None
        shares: dict[int, float] = defaultdict(float)
        for column, multiplier in multipliers.items():
            if column.owner is not None:
                shares[column.owner] += self.share(gap, column, multiplier)
        for threshold in (_NEGLIGIBLE, _NEGLIGIBLE**2, -1):
            chosen = {x for x, share in shares.items() if share > threshold} | set(kept)
            if self.multipliers(gap, chosen) is not None:
                break
        for x in sorted(chosen.difference(kept), key=shares.__getitem__):
            if self.multipliers(gap, chosen - {x}) is not None:
                chosen.remove(x)
        return chosen


def _solved(goal: _Row, rows: list[_Row], costs: list[float], free: int, sizes: list[int]) -> list[float] | None:
    """The cheapest weights with which the rows add up to the goal.

    The first are `free`, the others that have a cost are not negative, and the rest are the triangles of matrices.
    """
    places = {monomial: at for at, monomial in enumerate(dict.fromkeys(m for row in (goal, *rows) for m in row))}
    entries = [(c, places[monomial], at) for at, row in enumerate(rows) for monomial, c in row.items()]
    entries += [(-1.0, len(places) + at - free, at) for at in range(free, len(rows))]
    values, equations, unknowns = zip(*entries, strict=True)
    matrix = sparse.csc_matrix((values, (equations, unknowns)), shape=(len(places) + len(rows) - free, len(rows)))
    target = np.zeros(matrix.shape[0])
    target[[places[monomial] for monomial in goal]] = list(goal.values())
    cones = [clarabel.ZeroConeT(len(places)), clarabel.NonnegativeConeT(len(costs) - free)]
    cones += map(clarabel.PSDTriangleConeT, sizes)
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    linear, quadratic = np.pad(costs, (0, len(rows) - len(costs))), sparse.csc_matrix((len(rows), len(rows)))
    solution = clarabel.DefaultSolver(quadratic, linear, matrix, target, cones, settings).solve()
    return list(solution.x) if solution.r_prim < 1e-6 and "Infeasible" not in str(solution.status) else None
