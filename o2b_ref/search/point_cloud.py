"""A few hundred points of a branch, many on the boundary of its hypotheses. They steer the search, and decide nothing.

A bound that is too weak tends to fail only in a corner of the region, where a few random points do not go.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernel.formulas import SIGNS_OF, Signs
from ..kernel.polynomials import Poly
from ..kernel.terms import Values
from .branch import Branch
from .polynomial.elimination import split

Array = NDArray[np.float64]
NOISE = 1e-8  # a relative difference that counts as rounding
_POINTS, _SWEEPS, _HALVINGS, _MAX_COORDINATES = 300, 3, 14, 14
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "/": np.divide,
    "^": np.power,
    "pi": lambda: np.pi,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "abs": np.abs,
    "max": lambda *args: reduce(np.maximum, args),
    "min": lambda *args: reduce(np.minimum, args),
    "floor": np.floor,
    "ceil": np.ceil,
}


class PointCloud:
    """Points where the known inequalities near a polynomial hold, and the equations that define one of its atoms.

    Any atom that is not a function of numbers is a coordinate: a variable, an element, a norm or a sum.
    """

    def __init__(self, branch: Branch, about: Poly) -> None:
        self._algebra, self._chance = branch.algebra, np.random.default_rng(0)
        self._defined: dict[int, Poly] = {}
        self._values: dict[int, Array] = {}
        self._coordinates: dict[int, Array] = {}
        self._count = _POINTS
        facts = [(p, signs, self._leaves(p)) for p, signs in branch.signs.items() if not branch.is_quantified(p)]
        near = self._leaves(about)
        for _ in range(2):
            wider = near.union(*(leaves for _, _, leaves in facts if leaves & near))
            near = wider if len(wider) <= _MAX_COORDINATES else near
        facts = [fact for fact in facts if fact[2] and fact[2] <= near]
        self.facts = [poly for poly, _, _ in facts]
        for poly in (poly for poly, signs, _ in facts if signs == SIGNS_OF["=="]):
            self._define(poly)
        if len(near) > _MAX_COORDINATES:
            self._count = 0
            return
        with np.errstate(all="ignore"):
            self._fill(sorted(near - self._defined.keys()), [(p, s) for p, s, _ in facts if (1 in s) != (-1 in s)])

    def __len__(self) -> int:
        return self._count

    def values(self, poly: Poly) -> Array:
        """NaN where there is no value."""
        with np.errstate(all="ignore"):
            return self._evaluate(poly)[0]

    def is_nonnegative(self, poly: Poly) -> bool:
        """Is it at least 0, within rounding, wherever it has a value, and has it one at most points?"""
        with np.errstate(all="ignore"):
            total, size = self._evaluate(poly)
            return not (total < -NOISE * size).any() and 2 * int(np.isfinite(total).sum()) > self._count

    def _leaves(self, poly: Poly) -> set[int]:
        found = set()
        for x in poly.unknowns:
            atom = self._algebra.atoms[x]
            if x in self._defined:
                found |= self._leaves(self._defined[x])
            elif atom.op in _FUNCTIONS:
                found = found.union(*(self._leaves(self._algebra.poly(arg)) for arg in atom.args))
            else:
                found.add(x)
        return found

    def _define(self, equation: Poly) -> None:
        for x in sorted(equation.unknowns - self._defined.keys(), reverse=True):
            parts = split(equation, x)
            solvable = len(parts) == 2 and parts[1].constant and x not in self._leaves(parts[0])
            if solvable and self._algebra.atoms[x].op not in _FUNCTIONS:
                self._defined[x] = parts[0].scaled(-1 / parts[1].terms[()])
                return

    def _unknown(self, x: int) -> Array:
        if x not in self._values:
            atom = self._algebra.atoms[x]
            if x in self._defined:
                value = self._evaluate(self._defined[x])[0]
            elif atom.op in _FUNCTIONS:
                value = _FUNCTIONS[atom.op](*(self._evaluate(self._algebra.poly(arg))[0] for arg in atom.args))
            else:
                value = self._coordinates.get(x, np.full(self._count, np.nan))
                value = np.round(value) if atom.operator.values is Values.INTEGER else value
            self._values[x] = value
        return self._values[x]

    def _evaluate(self, poly: Poly) -> tuple[Array, Array]:
        """The sum of the terms, and the sum of their sizes."""
        total, size = np.zeros(self._count), np.zeros(self._count)
        for monomial, c in poly.terms.items():
            term: Any = float(c) if abs(c.numerator) < c.denominator << 1000 else np.nan
            for x in monomial:
                term = term * self._unknown(x)
            total += term
            size += abs(term)
        return total, size

    def _violations(self, x: int, place: Array, facts: list[tuple[Poly, Signs]]) -> Array:
        """Move one coordinate, and count the facts that fail at each point."""
        self._coordinates[x], self._values = place, {}
        count = np.zeros(self._count)
        for poly, signs in facts:
            value = self._evaluate(poly)[0] * (1 if 1 in signs else -1)
            count += ~(value >= 0 if 0 in signs else value > 0)
        return count

    def _draw(self) -> Array:
        spread = self._chance.choice((0.4, 1, 2.5), self._count)
        exponent = np.clip(spread * self._chance.normal(size=self._count), -6, 6)
        return np.asarray(10**exponent * self._chance.choice((-1, 1), self._count))

    def _fill(self, order: list[int], facts: list[tuple[Poly, Signs]]) -> None:
        """Redraw one coordinate at a time: first to get inside the region, and then to spread out over it."""
        self._coordinates = {x: abs(self._draw()) for x in order}
        bearing = {x: [fact for fact in facts if x in self._leaves(fact[0])] for x in order}
        for x in order * 4 * _SWEEPS:
            old, new = self._coordinates[x], self._draw()
            before = self._violations(x, old, bearing[x])
            self._coordinates[x] = np.where(self._violations(x, new, bearing[x]) <= before, new, old)
        if not order:
            return
        inside = np.flatnonzero(self._violations(order[0], self._coordinates[order[0]], facts) == 0)
        self._count = _POINTS if len(inside) else 0
        self._coordinates = {x: np.resize(place[inside], self._count) for x, place in self._coordinates.items()}
        for x in order * _SWEEPS:
            self._walk(x, bearing[x])
        self._values = {}

    def _walk(self, x: int, facts: list[tuple[Poly, Signs]]) -> None:
        """Move half the points towards a new value, as far as the facts allow, by halving on a logarithmic scale."""
        unit, old = 1e-7, self._coordinates[x]
        good = np.arcsinh(old / unit)
        bad = np.where(self._chance.random(self._count) < 0.5, good, np.arcsinh(self._draw() / unit))
        trial, best = bad, old
        for _ in range(_HALVINGS):
            holds = self._violations(x, place := unit * np.sinh(trial), facts) == 0
            good, bad, best = np.where(holds, trial, good), np.where(holds, bad, trial), np.where(holds, place, best)
            trial = (good + bad) / 2
        self._coordinates[x] = best
