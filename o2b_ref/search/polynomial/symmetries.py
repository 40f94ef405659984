"""The scalings and changes of sign that fix a system. They split its sums of squares into independent blocks."""

from __future__ import annotations

from functools import reduce

import numpy as np
from scipy import linalg

from ...kernel.polynomials import Monomial, Poly
from .reduced_systems import ReducedSystem

_FINE = 55440  # a multiple of every likely denominator of a weight


class Symmetries:
    """Two monomials need share a square only if they have the same `grade` and the same `parity`."""

    def __init__(self, system: ReducedSystem) -> None:
        inequalities = [factor.poly for factor in system.factors]
        alike = [list(poly.terms) for poly in inequalities + system.equations]
        alike += [[pair, *system.ideal.normal_form(Poly.of(1, x)).terms] for pair, x in system.dots.items()]
        pairs = [(monomial, group[0]) for group in alike for monomial in group]
        unknowns = system.unknowns + system.vectors
        steps = np.array([[m.count(x) - n.count(x) for x in unknowns] for m, n in pairs], dtype=float)
        self._weights = _gradings(steps.reshape(len(pairs), len(unknowns)))
        self._places = {x: k for k, x in enumerate(unknowns)}
        self._even: list[int] = []  # an echelon basis, modulo 2, of the monomials that no symmetry changes in sign
        for monomial in [m + n for m, n in pairs] + [m for poly in inequalities for m in poly.terms]:
            if rest := self.parity(monomial):
                self._even.append(rest)

    def grade(self, monomial: Monomial) -> tuple[int, ...]:
        """Its degrees in a basis of the gradings under which every row is homogeneous."""
        return tuple(self._weights[[self._places[x] for x in monomial]].sum(axis=0).tolist())

    def parity(self, monomial: Monomial) -> int:
        mask = reduce(lambda bits, x: bits ^ (1 << x), monomial, 0)
        return reduce(lambda bits, even: min(bits, bits ^ even), self._even, mask)


def _gradings(steps: np.ndarray) -> np.ndarray:
    """Integer columns that span the null space of an integer matrix."""
    space = linalg.null_space(steps.T @ steps, 1e-10) if steps.shape[1] else np.zeros((0, 0))
    if space.size:
        space = space @ np.linalg.inv(space[linalg.qr(space.T, mode="r", pivoting=True)[1][: space.shape[1]]])
    return np.asarray((space * _FINE).round(), dtype=int)
