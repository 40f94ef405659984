"""A system of rows modulo its equations: the unknowns, vectors and inequalities that an identity can be made of."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from math import ceil

from ...kernel.operators import dot
from ...kernel.polynomials import Monomial, Poly
from ..branch import Branch
from ..clock import Clock
from ..evaluation import NoEstimate, precise_point
from ..theories.instantiation import is_closed
from .elimination import NONZERO, NULL, Row
from .ideals import Ideal
from .rewriting import power, root_of
from .zeros import Zero, has_model, simple_zeros


@dataclass(frozen=True)
class Factor:
    """A row, or its square, and the normal form of that."""

    rows: tuple[Row, ...]
    poly: Poly

    @property
    def is_strict(self) -> bool:
        return 0 not in self.rows[0].signs


class ReducedSystem:
    """Rows in normal form. Equations give the vectors in `dependent` as combinations of the others."""

    def __init__(self, branch: Branch, rows: Sequence[Row], dependent: set[int], clock: Clock) -> None:
        self.branch, atoms = branch, branch.algebra.atoms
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

    def degree(self, monomial: Monomial) -> int:
        """An inner product counts twice, and a root as its share of the radicand's degree."""
        for x in monomial:
            if x not in self._weights:
                if (root := root_of(self.branch, x)) is not None:
                    self._weights[x] = ceil(self.top(root[1]) / root[0])
                elif (atom := self.branch.algebra.atoms[x]).op == "norm":
                    self._weights[x] = self.top(self.branch.algebra.poly(atom.args[0]))
                else:
                    self._weights[x] = 2 if atom.op == "dot" else 1
        return sum(map(self._weights.__getitem__, monomial))

    @cached_property
    def zeros(self) -> list[Zero]:
        rows = {factor.rows[0]: factor.poly for factor in self.factors}
        return [] if self.vectors else simple_zeros(self.unknowns, self.equations, rows)

    @cached_property
    def is_satisfiable(self) -> bool:
        """Is there plainly a point where every row holds?"""
        atoms, constants = self.branch.algebra.atoms, dict[int, float]()
        for x in self.unknowns:
            with suppress(NoEstimate):
                constants |= {x: float(precise_point({}).value(atoms[x]))} if is_closed(atoms[x]) else {}
        rows = {factor.rows[0]: factor.poly for factor in self.factors}
        return not self.vectors and has_model(self.unknowns, self.equations, rows, constants)

    def _essentials(self, rows: Sequence[Row]) -> tuple[list[Factor], list[Poly]]:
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
        found: dict[Poly, Factor] = {}
        for row in sorted(forms, key=lambda row: (0 in row.signs, not row.from_goal)):
            exponent = signs.get(row, 1 + (row.signs == NONZERO))
            poly = self.ideal.normal_form(power(forms[row], exponent))
            constant = poly.constant
            says_nothing = constant is not None and (constant > 0 or (constant == 0 and 0 in row.signs))
            if not says_nothing and not (row in signs and 0 in row.signs):
                key = poly.scaled(1 / abs(poly.monic()[0])) if poly.terms else poly
                found.setdefault(key, Factor((row,) * exponent, poly))
        return list(found.values()), list(equations.values())

    def _sides(self, unknown: int) -> list[int]:
        return [min(self.branch.algebra.poly(side).unknowns) for side in self.branch.algebra.atoms[unknown].args]

    def top(self, poly: Poly) -> int:
        """The degree of a polynomial."""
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
            if alone and max(self.degree((x,)) for x in alone) < self.top(row.poly):
                solved.append(max(alone))
        return solved
