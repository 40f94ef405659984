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
from ..evaluation import NoEstimate, precise_point
from ..theories.instantiation import is_closed
from .elimination import NONZERO, NULL, Row
from .gram_matrices import Block
from .ideals import Ideal
from .presentations import is_enclosure
from .rewriting import ONE, power, root_of
from .semidefinite import drop_unmatched, solve
from .zeros import Zero, has_model, simple_zeros

_MAX_MONOMIALS = 1500
_MAX_PRODUCTS = 400
_MAX_GRADES = 40
_FINE = 55440  # a multiple of every likely denominator of a weight


@dataclass(frozen=True)
class Summand:
    """A positive weight times rows times the square of a root, which may be a vector."""

    weight: Fraction
    rows: tuple[Row, ...]
    root: Poly


@dataclass(frozen=True)
class _Factor:
    """A row, or its square, and the normal form of that."""

    rows: tuple[Row, ...]
    poly: Poly

    @property
    def is_strict(self) -> bool:
        return 0 not in self.rows[0].signs


_Multiplier = tuple[int, ...]  # a product of factors, by their numbers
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
        self.factors, self.equations = self._essentials(rows)
        used = {x for poly in [*self.equations, *(factor.poly for factor in self.factors)] for x in poly.unknowns}
        used.update(*(self.ideal.normal_form(Poly.of(1, x)).unknowns for x in self.dots.values()))
        self.unknowns = sorted(x for x in used if self.ideal.is_standard((x,)))
        self._products: dict[_Multiplier, Poly] = {(): ONE}
        self._from_goal = any(factor.rows[0].from_goal for factor in self.factors)
        self._waiting: dict[int, list[list[_Cone]]] = {}
        self._blocks: dict[object, list[Block]] = {}  # empty for a programme that has failed

    def degree(self, monomial: Monomial) -> int:
        """An inner product counts twice, and a root as its share of the radicand's degree."""
        for x in monomial:
            if x not in self._weights:
                if (root := root_of(self.branch, x)) is not None:
                    self._weights[x] = ceil(self._top(root[1]) / root[0])
                elif (atom := self.branch.algebra.atoms[x]).op == "norm":
                    self._weights[x] = self._top(self.branch.algebra.poly(atom.args[0]))
                else:
                    self._weights[x] = 2 if atom.op == "dot" else 1
        return sum(map(self._weights.__getitem__, monomial))

    def identity(self, extra: int, size: int) -> list[Summand] | None:
        """An identity of `extra` degrees above the goal's, from a programme with at most `size` unknowns."""
        if not (self.unknowns or self.factors) or self._has_model:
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

    def _essentials(self, rows: Sequence[Row]) -> tuple[list[_Factor], list[Poly]]:
        """The factors that say something new modulo the equations, and the equations that are not substitutions.

        A root or a norm that normal forms leave nowhere but in its own sign is left out, with its equation.
        """
        forms = {row: self.ideal.normal_form(row.poly) for row in rows if row.signs != NULL}
        equations, signs = dict(self.ideal.relations()), dict[Row, int]()
        for lead, equation in list(equations.items()):
            own, others = Poly.of(1, lead[0]), [poly for other, poly in equations.items() if other != lead]
            alone = [m for m in equation.terms if lead[0] in m] == [lead] == [lead[:1] * len(lead)]
            if alone and self.branch.algebra.atoms[lead[0]].args:
                others += [poly for other, poly in forms.items() if other.from_goal or poly != own]
                if all(lead[0] not in poly.unknowns for poly in others):
                    del equations[lead]
                    signs |= {other: len(lead) for other, poly in forms.items() if poly == own}
        found: dict[Poly, _Factor] = {}
        for row in sorted(forms, key=lambda row: (0 in row.signs, not row.from_goal)):
            exponent = signs.get(row, 1 + (row.signs == NONZERO))
            poly = self.ideal.normal_form(power(forms[row], exponent))
            constant = poly.constant
            says_nothing = constant is not None and (constant > 0 or (constant == 0 and 0 in row.signs))
            if not says_nothing and not (row in signs and 0 in row.signs):
                key = poly.scaled(1 / abs(poly.monic()[0])) if poly.terms else poly
                found.setdefault(key, _Factor((row,) * exponent, poly))
        return list(found.values()), list(equations.values())

    def _rows(self, multiplier: _Multiplier) -> tuple[Row, ...]:
        return tuple(row for k in multiplier for row in self.factors[k].rows)

    def _product(self, multiplier: _Multiplier) -> Poly:
        if multiplier not in self._products:
            whole = self._product(multiplier[:-1]) * self.factors[multiplier[-1]].poly
            self._products[multiplier] = self.ideal.normal_form(whole)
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
                own = self._grade(sum((next(iter(self.factors[k].poly.terms), ()) for k in multiplier), ()))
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
        polys = [factor.poly for factor in self.factors]
        goals = [factor.poly for k, factor in enumerate(self.factors) if self._is_wanted((k,))] or self.equations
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
        """Products of distinct rows within the bounds, with their degrees. Those of fewest factors are taken.

        A product of two bounds on constants is left out, as it may be too near 0 for the solver.
        """
        degrees = [
            np.max([sum((gauge[x] for x in m), 0 * room) for m in factor.poly.terms or [()]], axis=0)
            for factor in self.factors
        ]
        closed = [is_enclosure(self.branch, factor.rows[0]) for factor in self.factors]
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
        matrix = np.array(steps, dtype=float).reshape(len(steps), len(unknowns))
        space = linalg.null_space(matrix.T @ matrix, 1e-10) if unknowns else np.zeros((0, 0))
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
            shifted = Poly((tuple(sorted(m + monomial)), c) for m, c in self._product(multiplier).terms.items())
            products.append(self.ideal.normal_form(shifted))
        strict = all(self.factors[k].is_strict for k in multiplier)
        return Block(table, products, places, wanted=self._is_wanted(multiplier), strict=strict)

    @cached_property
    def _zeros(self) -> list[Zero]:
        rows = {factor.rows[0]: factor.poly for factor in self.factors}
        return [] if self.vectors else simple_zeros(self.unknowns, self.equations, rows)

    @cached_property
    def _has_model(self) -> bool:
        atoms, constants = self.branch.algebra.atoms, dict[int, float]()
        for x in self.unknowns:
            with suppress(NoEstimate):
                constants |= {x: float(precise_point({}).value(atoms[x]))} if is_closed(atoms[x]) else {}
        rows = {factor.rows[0]: factor.poly for factor in self.factors}
        return not self.vectors and has_model(self.unknowns, self.equations, rows, constants)

    def _vanish_at_zeros(self, cones: list[_Cone], blocks: list[Block]) -> None:
        """Where no term of the identity is below 0, each is 0."""
        for zero in self._zeros:
            self.clock.check()
            for (multiplier, basis), block in zip(cones, blocks, strict=True):
                if block.size and zero.positive.issuperset(self._rows(multiplier)):
                    block.restrict(zero.values(basis)[None, :] @ block.face)


def _entries(blocks: list[Block]) -> int:
    return sum(block.size * (block.size + 1) // 2 for block in blocks)


def _mask(monomial: Monomial) -> int:
    return reduce(lambda mask, x: mask ^ (1 << x), monomial, 0)
