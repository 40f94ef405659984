"""The hierarchy of sums of squares for a system: which products of rows multiply squares in which monomials.

An identity says that such terms add up to 0 modulo the equations. A square is that of a polynomial, or the inner
product with itself of a combination of vectors with polynomial coefficients.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ...kernel.polynomials import Monomial, Poly
from ..clock import Clock
from .elimination import Row
from .gram_matrices import Block
from .presentations import is_enclosure
from .reduced_systems import ReducedSystem
from .rewriting import ONE
from .semidefinite import drop_unmatched, solve
from .symmetries import Symmetries

_MAX_MONOMIALS = 1500
_MAX_PRODUCTS = 400
_MAX_GRADES = 40


@dataclass(frozen=True)
class Summand:
    """A positive weight times rows times the square of a root, which may be a vector."""

    weight: Fraction
    rows: tuple[Row, ...]
    root: Poly


_Multiplier = tuple[int, ...]  # a product of factors, by their numbers
_Cone = tuple[_Multiplier, tuple[Monomial, ...]]  # with the basis of its squares


class Relaxation:
    """The search for an identity that contradicts a system, among programmes of rising degree and size."""

    def __init__(self, system: ReducedSystem, clock: Clock) -> None:
        self.system, self.clock, self._symmetries = system, clock, Symmetries(system)
        self._products: dict[_Multiplier, Poly] = {(): ONE}
        self._from_goal = any(factor.rows[0].from_goal for factor in system.factors)
        self._waiting: dict[int, list[list[_Cone]]] = {}
        self._blocks: dict[object, list[Block]] = {}  # empty for a programme that has failed

    def identity(self, extra: int, size: int) -> list[Summand] | None:
        """An identity of `extra` degrees above the goal's, from a programme with at most `size` unknowns."""
        if not (self.system.unknowns or self.system.factors) or self.system.is_satisfiable:
            return None
        if extra not in self._waiting:
            self._waiting[extra] = list(self._programmes(extra))
        for cones in self._waiting[extra]:
            entries = sum(len(basis) ** 2 for _, basis in cones)
            signature = frozenset(cones)
            if entries > 10 * size:
                continue
            squares = None
            with suppress(OverflowError, np.linalg.LinAlgError):
                if signature not in self._blocks:
                    self._blocks[signature] = self._reduced(cones)
                if (blocks := self._blocks[signature]) and _entries(blocks) <= size:
                    self._blocks[signature] = []
                    squares = solve(blocks, self.clock)
            if squares is not None:
                return [
                    Summand(weight, self._rows(multiplier), Poly(zip(basis, map(Fraction, root), strict=True)))
                    for (multiplier, basis), found in zip(cones, squares, strict=True)
                    for weight, root in found
                ]
        return None

    def _rows(self, multiplier: _Multiplier) -> tuple[Row, ...]:
        return tuple(row for k in multiplier for row in self.system.factors[k].rows)

    def _product(self, multiplier: _Multiplier) -> Poly:
        if multiplier not in self._products:
            whole = self._product(multiplier[:-1]) * self.system.factors[multiplier[-1]].poly
            self._products[multiplier] = self.system.ideal.normal_form(whole)
        return self._products[multiplier]

    def _reduced(self, cones: list[_Cone]) -> list[Block]:
        """The blocks, on the faces that can be found without a solver. Empty if the goal can take no part."""
        places: dict[Monomial, int] = {}
        blocks = [self._block(*cone, places) for cone in cones]
        drop_unmatched(blocks)
        if not any(block.wanted and block.size for block in blocks):
            return []
        self._vanish_at_zeros(cones, blocks)
        return blocks

    def _programmes(self, extra: int) -> Iterator[list[_Cone]]:
        """The cones within each bound on degrees. Where the rows are homogeneous, each grade is a programme."""
        for limits in self._limits(extra):
            room = np.array([limit for _, limit in limits])
            gauge = {
                x: np.array([weights.get(x, 0) for weights, _ in limits])
                for x in self.system.unknowns + self.system.vectors
            }
            if (monomials := self._monomials(gauge, room)) is None:
                continue
            needs = np.array([2 * sum((gauge[x] for x in m), 0 * room) for m in monomials])
            kinds = [
                (self._symmetries.grade(m + m), self._symmetries.parity(m), any(x in self.system.vectors for x in m))
                for m in monomials
            ]
            grades: dict[tuple[int, ...], list[_Cone]] = defaultdict(list)
            for multiplier, used in self._multipliers(gauge, room):
                bases = defaultdict(list)
                for k in np.flatnonzero((needs + used <= room).all(axis=1)):
                    bases[kinds[k]].append(monomials[k])
                own = self._symmetries.grade(
                    sum((next(iter(self.system.factors[k].poly.terms), ()) for k in multiplier), ())
                )
                for (grade, _, _), basis in bases.items():
                    grades[tuple(a + b for a, b in zip(own, grade, strict=True))].append(
                        (multiplier, tuple(basis[::-1]))
                    )
            wanted = [cones for cones in grades.values() if any(self._is_wanted(m) for m, _ in cones)]
            yield from sorted(wanted, key=lambda cones: sum(len(basis) ** 2 for _, basis in cones))[:_MAX_GRADES]

    def _is_wanted(self, multiplier: _Multiplier) -> bool:
        return not self._from_goal or any(row.from_goal for row in self._rows(multiplier))

    def _limits(self, extra: int) -> Iterator[list[tuple[dict[int, int], int]]]:
        """Lists of weights of the unknowns, each with a bound on the degree that it gives. The narrower come first."""
        system, atoms = self.system, self.system.branch.algebra.atoms
        goals = [factor.poly for k, factor in enumerate(system.factors) if self._is_wanted((k,))] or system.equations
        weights = {x: system.degree((x,)) for x in system.unknowns + system.vectors}
        top = max(map(system.top, goals), default=0) + extra
        monomials = {m for poly in [factor.poly for factor in system.factors] + system.equations for m in poly.terms}
        if system.vectors:
            linear = {x: n for x, n in weights.items() if atoms[x].op in ("dot", "norm") or x in system.vectors}
            for x in system.unknowns:  # such as the values of a function, which no row multiplies by a vector
                others = (m[: m.index(x)] + m[m.index(x) + 1 :] for m in monomials if x in m)
                if x not in linear and all(x not in m and linear.keys().isdisjoint(m) for m in others):
                    linear[x] = 2
            if all(sum(linear.get(x, 0) for x in m) <= 2 for m in monomials):
                yield [(weights, top + 2 * (len(linear) < len(weights))), (linear, 2)]
                if all(atoms[x].op != "norm" for x in system.unknowns):
                    return  # the rows are linear in the Gram matrix, so by duality no higher degree in it helps
        if system.vectors or system.equations:
            yield [(weights, top)]
        else:
            highest = {x: max((m.count(x) for m in monomials), default=0) for x in system.unknowns}
            yield [(weights, top), *(({x: 1}, n + n % 2 * (not extra) + extra) for x, n in highest.items())]

    def _monomials(self, gauge: dict[int, np.ndarray], room: np.ndarray) -> list[Monomial] | None:
        """The standard monomials whose squares are within the bounds, each with at most one vector."""
        found: list[tuple[Monomial, np.ndarray]] = [((), room)]
        for x in self.system.unknowns:
            for monomial, left in found:  # which grows, to give the higher powers
                if (left >= 2 * gauge[x]).all() and self.system.ideal.is_standard((*monomial, x)):
                    found.append(((*monomial, x), left - 2 * gauge[x]))
                if len(found) > _MAX_MONOMIALS:
                    return None
        scaled = [
            tuple(sorted((*m, v))) for v in self.system.vectors for m, left in found if (left >= 2 * gauge[v]).all()
        ]
        return sorted([m for m, _ in found] + scaled, key=len)

    def _multipliers(self, gauge: dict[int, np.ndarray], room: np.ndarray) -> list[tuple[_Multiplier, np.ndarray]]:
        """Products of distinct rows within the bounds, with their degrees. Those of fewest factors are taken.

        A product of two bounds on constants is left out, as it may be too near 0 for the solver.
        """
        degrees = [
            np.max([sum((gauge[x] for x in m), 0 * room) for m in factor.poly.terms or [()]], axis=0)
            for factor in self.system.factors
        ]
        closed = [is_enclosure(self.system.branch, factor.rows[0]) for factor in self.system.factors]
        layer: list[tuple[_Multiplier, np.ndarray]] = [((), 0 * room)]
        found = list(layer)
        while layer:
            self.clock.check()
            layer = [
                ((*multiplier, k), used + degrees[k])
                for multiplier, used in layer
                for k in range(max(multiplier, default=-1) + 1, len(degrees))
                if (used + degrees[k] <= room).all() and not (closed[k] and any(closed[j] for j in multiplier))
            ]
            if len(found) > 1 and len(found) + len(layer) > _MAX_PRODUCTS:
                break
            found += layer
        return found

    def _block(self, multiplier: _Multiplier, basis: tuple[Monomial, ...], places: dict[Monomial, int]) -> Block:
        self.clock.check()
        numbers: dict[Monomial, int] = {}
        table = np.array([[numbers.setdefault(tuple(sorted(m + n)), len(numbers)) for n in basis] for m in basis])
        products = []
        for monomial in numbers:
            if pair := tuple(x for x in monomial if x in self.system.vectors):
                monomial = (*(x for x in monomial if x not in pair), self.system.dots[pair])
            shifted = Poly((tuple(sorted(m + monomial)), c) for m, c in self._product(multiplier).terms.items())
            products.append(self.system.ideal.normal_form(shifted))
        strict = all(self.system.factors[k].is_strict for k in multiplier)
        return Block(table, products, places, wanted=self._is_wanted(multiplier), strict=strict)

    def _vanish_at_zeros(self, cones: list[_Cone], blocks: list[Block]) -> None:
        """Where no term of the identity is below 0, each is 0."""
        for zero in self.system.zeros:
            self.clock.check()
            for (multiplier, basis), block in zip(cones, blocks, strict=True):
                if block.size and zero.positive.issuperset(self._rows(multiplier)):
                    block.restrict(zero.values(basis)[None, :] @ block.face)


def _entries(blocks: list[Block]) -> int:
    return sum(block.size * (block.size + 1) // 2 for block in blocks)
