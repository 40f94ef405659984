"""The hierarchy of sums of squares for a system: which products of rows multiply squares in which monomials.

An identity says that such terms add up to 0 modulo the equations. A square is that of a polynomial, or the inner
product with itself of a combination of vectors with polynomial coefficients.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations_with_replacement
from math import ceil

import numpy as np
from scipy import linalg

from ...kernel.operators import dot
from ...kernel.polynomials import Monomial, Poly
from ..branch import Branch
from ..clock import Clock
from ..theories.instantiation import is_closed
from .elimination import NONZERO, NULL, Row
from .gram_matrices import Block
from .ideals import Ideal
from .rewriting import ONE, root_of
from .semidefinite import drop_unmatched, solve
from .zeros import Zero, simple_zeros

_MAX_MONOMIALS = 1500
_MAX_PRODUCTS = 150
_MAX_GRADES = 40
_FINE = 55440  # a multiple of every likely denominator of a weight


@dataclass(frozen=True)
class Summand:
    """A positive weight times rows times the square of a root, which may be a vector."""

    weight: Fraction
    rows: tuple[Row, ...]
    root: Poly


@dataclass(frozen=True)
class _Multiplier:
    """A product of rows, in normal form."""

    rows: tuple[Row, ...]
    poly: Poly


_Cone = tuple[_Multiplier, tuple[Monomial, ...]]  # with the basis of its squares


class Relaxation:
    """The search for an identity among some rows. Combinations of the vectors in `dependent` are known to be 0."""

    def __init__(self, branch: Branch, rows: Sequence[Row], dependent: set[int], clock: Clock) -> None:
        self.branch, self.clock, atoms = branch, clock, branch.algebra.atoms
        present = sorted({x for row in rows for x in row.poly.unknowns})
        vectors = sorted({v for x in present if atoms[x].op == "dot" for v in self._sides(x)})
        self.vectors = [v for v in vectors if v not in dependent]
        self.dots: dict[Monomial, int] = {
            pair: min(branch.algebra.poly(dot(atoms[pair[0]], atoms[pair[1]])).unknowns)
            for pair in combinations_with_replacement(self.vectors, 2)
        }
        self._weights: dict[int, int] = {}
        equations = [row for row in rows if row.signs == NULL]
        self.ideal = Ideal(branch, equations, self._solved(equations, dependent), self.degree, clock)
        self.unknowns = [x for x in sorted({*present, *self.dots.values()}) if self.ideal.is_standard((x,))]
        self.equations = [row.poly for lead, row in self.ideal.basis if len(lead) > 1]
        self.factors = [
            _Multiplier((row,) * power, self.ideal.normal_form(row.poly * row.poly if power == 2 else row.poly))
            for row in rows
            if row.signs != NULL
            for power in [1 + (row.signs == NONZERO)]
        ]
        self._from_goal = any(factor.rows[0].from_goal for factor in self.factors)
        self._waiting: dict[int, list[list[_Cone]]] = {}
        self._blocks: dict[object, list[Block]] = {}  # empty for a programme that has failed

    def degree(self, monomial: Monomial) -> int:
        """An inner product counts twice, and a root as its share of the radicand's degree."""
        for x in monomial:
            if x not in self._weights:
                if (root := root_of(self.branch, x)) is not None:
                    self._weights[x] = ceil(self._top(root[1]) / root[0])
                else:
                    self._weights[x] = 2 if self.branch.algebra.atoms[x].op == "dot" else 1
        return sum(map(self._weights.__getitem__, monomial))

    def identity(self, extra: int, size: int) -> list[Summand] | None:
        """An identity of `extra` degrees above the goal's, from a programme with at most `size` unknowns."""
        if not self.unknowns or self._zeros is None:
            return None
        if extra not in self._waiting:
            self._waiting[extra] = list(self._programmes(extra))
        for cones in self._waiting[extra]:
            entries = sum(len(basis) ** 2 for _, basis in cones)
            signature = frozenset((multiplier.rows, basis) for multiplier, basis in cones)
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
                    Summand(weight, multiplier.rows, Poly(zip(basis, map(Fraction, root), strict=True)))
                    for (multiplier, basis), found in zip(cones, squares, strict=True)
                    for weight, root in found
                ]
        return None

    def _reduced(self, cones: list[_Cone]) -> list[Block]:
        """The blocks, on the faces that can be found without a solver. Empty if the goal can take no part."""
        places: dict[Monomial, int] = {}
        blocks = [self._block(*cone, places) for cone in cones]
        drop_unmatched(blocks)
        if not any(block.wanted and block.size for block in blocks):
            return []
        self._vanish_at_zeros(cones, blocks)
        return blocks

    def _sides(self, unknown: int) -> list[int]:
        return [min(self.branch.algebra.poly(side).unknowns) for side in self.branch.algebra.atoms[unknown].args]

    def _top(self, poly: Poly) -> int:
        return max(map(self.degree, poly.terms), default=0)

    def _solved(self, equations: list[Row], dependent: set[int]) -> list[int]:
        """Unknowns that an equation gives as a polynomial in the others. Each comes before those that it depends on."""
        atoms = self.branch.algebra.atoms
        counts = {
            x: sum(v in dependent for v in self._sides(x))
            for row in equations
            for x in row.poly.unknowns
            if atoms[x].op == "dot"
        }
        solved = sorted((x for x in counts if counts[x]), key=lambda x: -counts[x])
        for row in (row for row in equations if row.poly.unknowns.isdisjoint(solved)):
            alone = [x for x in row.poly.unknowns if [m for m in row.poly.terms if x in m] == [(x,)]]
            if alone and max(self.degree((x,)) for x in alone) < self._top(row.poly):
                solved.append(max(alone))
        return solved

    def _programmes(self, extra: int) -> Iterator[list[_Cone]]:
        """The cones within each bound on degrees. Where the rows are homogeneous, each grade is a programme."""
        for limits in self._limits(extra):
            room = np.array([limit for _, limit in limits])
            gauge = {x: np.array([weights.get(x, 0) for weights, _ in limits]) for x in self.unknowns + self.vectors}
            if (monomials := self._monomials(gauge, room)) is None:
                continue
            needs = np.array([2 * sum((gauge[x] for x in m), 0 * room) for m in monomials])
            kinds = [(self._grade(m + m), self._parity(m), any(x in self.vectors for x in m)) for m in monomials]
            grades: dict[tuple[int, ...], list[_Cone]] = defaultdict(list)
            for multiplier, used in self._multipliers(gauge, room):
                bases = defaultdict(list)
                for k in np.flatnonzero((needs + used <= room).all(axis=1)):
                    bases[kinds[k]].append(monomials[k])
                own = self._grade(next(iter(multiplier.poly.terms), ()))
                for (grade, _, _), basis in bases.items():
                    grades[tuple(a + b for a, b in zip(own, grade, strict=True))].append(
                        (multiplier, tuple(basis[::-1]))
                    )
            wanted = [cones for cones in grades.values() if any(self._is_wanted(m) for m, _ in cones)]
            yield from sorted(wanted, key=lambda cones: sum(len(basis) ** 2 for _, basis in cones))[:_MAX_GRADES]

    def _is_closed(self, row: Row) -> bool:
        """Is it a bound on a constant? The product of a lower and an upper one is too near 0 for the solver."""
        return len(row.poly.terms) > 1 and all(map(is_closed, self.branch.atoms_of(row.poly)))

    def _is_wanted(self, multiplier: _Multiplier) -> bool:
        return not self._from_goal or any(row.from_goal for row in multiplier.rows)

    def _limits(self, extra: int) -> Iterator[list[tuple[dict[int, int], int]]]:
        """Lists of weights of the unknowns, each with a bound on the degree that it gives. The narrower come first."""
        polys = [factor.poly for factor in self.factors]
        goals = [factor.poly for factor in self.factors if self._is_wanted(factor)] or self.equations
        total = (
            {x: self.degree((x,)) for x in self.unknowns + self.vectors},
            max(map(self._top, goals), default=0) + extra,
        )
        monomials = {m for poly in polys + self.equations for m in poly.terms}
        if self.vectors:
            linear = {x for x in self.unknowns if self.branch.algebra.atoms[x].op in ("dot", "norm")}
            weights = {x: self.degree((x,)) for x in [*linear, *self.vectors]}
            for x in self.unknowns:
                if x not in weights and all(
                    m.count(x) == 1 and weights.keys().isdisjoint(m) for m in monomials if x in m
                ):
                    weights[x] = 2
            if all(sum(weights.get(x, 0) for x in m) <= 2 for m in monomials):
                yield [(total[0], total[1] + 2 * (len(weights) < len(total[0]))), (weights, 2)]
        if self.vectors or self.equations:
            yield [total]
        else:
            highest = {x: max((m.count(x) for m in monomials), default=0) for x in self.unknowns}
            yield [total, *(({x: 1}, n + n % 2 * (not extra) + extra) for x, n in highest.items())]

    def _monomials(self, gauge: dict[int, np.ndarray], room: np.ndarray) -> list[Monomial] | None:
        """The standard monomials whose squares are within the bounds, each with at most one vector."""
        found: list[tuple[Monomial, np.ndarray]] = [((), room)]
        for x in self.unknowns:
            for monomial, left in found:  # which grows, to give the higher powers
                if (left >= 2 * gauge[x]).all() and self.ideal.is_standard((*monomial, x)):
                    found.append(((*monomial, x), left - 2 * gauge[x]))
                if len(found) > _MAX_MONOMIALS:
                    return None
        scaled = [tuple(sorted((*m, v))) for v in self.vectors for m, left in found if (left >= 2 * gauge[v]).all()]
        return sorted([m for m, _ in found] + scaled, key=len)

    def _multipliers(self, gauge: dict[int, np.ndarray], room: np.ndarray) -> list[tuple[_Multiplier, np.ndarray]]:
        """Products of distinct rows within the bounds, with their degrees. Those of fewest factors are taken."""
        degrees = [
            np.max([sum((gauge[x] for x in m), 0 * room) for m in factor.poly.terms or [()]], axis=0)
            for factor in self.factors
        ]
        closed = [self._is_closed(factor.rows[0]) for factor in self.factors]
        found = layer = [(_Multiplier((), ONE), 0 * room, 0)]
        while layer:
            longer = [
                (multiplier, used + degrees[k], k)
                for multiplier, used, start in layer
                for k in range(start, len(degrees))
                if (used + degrees[k] <= room).all() and not (closed[k] and any(map(self._is_closed, multiplier.rows)))
            ]
            if len(found) > 1 and len(found) + len(longer) > _MAX_PRODUCTS:
                break
            self.clock.check()
            layer = [
                (
                    _Multiplier(m.rows + self.factors[k].rows, self.ideal.normal_form(m.poly * self.factors[k].poly)),
                    d,
                    k + 1,
                )
                for m, d, k in longer
            ]
            found = found + layer
        return [(multiplier, used) for multiplier, used, _ in found]

    @cached_property
    def _balanced(self) -> list[list[Monomial]]:
        """Lists of monomials that any symmetry of the system must treat alike."""
        polys = [factor.poly for factor in self.factors] + self.equations
        dots = [[pair, *self.ideal.normal_form(Poly.of(1, x)).terms] for pair, x in self.dots.items()]
        return [list(poly.terms) for poly in polys if poly.terms] + dots

    @cached_property
    def _gradings(self) -> dict[int, np.ndarray]:
        """The weight of each unknown in a basis of the gradings under which every row is homogeneous."""
        unknowns = self.unknowns + self.vectors
        steps = [[m.count(x) - alike[0].count(x) for x in unknowns] for alike in self._balanced for m in alike]
        matrix = np.array(steps, dtype=float).reshape(-1, len(unknowns))
        space = linalg.null_space(matrix.T @ matrix, 1e-10)
        pivots = linalg.qr(space.T, mode="r", pivoting=True)[1][: space.shape[1]] if space.size else []
        weights = space @ np.linalg.inv(space[pivots]) if space.size else space
        return dict(zip(unknowns, (weights * _FINE).round().astype(int), strict=True))

    def _grade(self, monomial: Monomial) -> tuple[int, ...]:
        nothing = 0 * next(iter(self._gradings.values()), np.zeros(0, dtype=int))
        return tuple(sum((self._gradings[x] for x in monomial), nothing).tolist())

    @cached_property
    def _even(self) -> list[int]:
        """An echelon basis, modulo 2, of the monomials that keep their sign under the system's sign symmetries."""
        masks = [_mask(m) ^ _mask(alike[0]) for alike in self._balanced for m in alike]
        basis: list[int] = []
        for mask in masks + [_mask(m) for factor in self.factors for m in factor.poly.terms]:
            if rest := reduce(lambda x, y: min(x, x ^ y), basis, mask):
                basis.append(rest)
        return basis

    def _parity(self, monomial: Monomial) -> int:
        return reduce(lambda x, y: min(x, x ^ y), self._even, _mask(monomial))

    def _block(self, multiplier: _Multiplier, basis: tuple[Monomial, ...], places: dict[Monomial, int]) -> Block:
        self.clock.check()
        numbers: dict[Monomial, int] = {}
        table = np.array([[numbers.setdefault(tuple(sorted(m + n)), len(numbers)) for n in basis] for m in basis])
        products = []
        for monomial in numbers:
            if pair := tuple(x for x in monomial if x in self.vectors):
                monomial = (*(x for x in monomial if x not in pair), self.dots[pair])
            shifted = Poly((tuple(sorted(m + monomial)), c) for m, c in multiplier.poly.terms.items())
            products.append(self.ideal.normal_form(shifted))
        return Block(table, products, places, self._is_wanted(multiplier))

    @cached_property
    def _zeros(self) -> list[Zero] | None:
        if self.vectors:
            return []
        return simple_zeros(self.unknowns, self.equations, [(f.rows[0], f.poly) for f in self.factors])

    def _vanish_at_zeros(self, cones: list[_Cone], blocks: list[Block]) -> None:
        """Where no term of the identity is below 0, each is 0."""
        for zero in self._zeros or ():
            self.clock.check()
            for (multiplier, basis), block in zip(cones, blocks, strict=True):
                if block.size and zero.positive.issuperset(multiplier.rows):
                    block.restrict(zero.values(basis)[None, :] @ block.face)


def _entries(blocks: list[Block]) -> int:
    return sum(block.size * (block.size + 1) // 2 for block in blocks)


def _mask(monomial: Monomial) -> int:
    return reduce(lambda mask, x: mask ^ (1 << x), monomial, 0)
