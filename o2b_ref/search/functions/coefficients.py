"""Rational functions of a claim's constants, and how the kernel is shown their signs and their identities."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from sympy import QQ
from sympy.polys.fields import field

from ...kernel.polynomials import Poly
from ...kernel.terms import ONE, ZERO, Term, lift, unequal
from ..branch import Branch, product
from ..polynomial.elimination import quotient, split
from ..proving import Proving
from ..shapes import multiplied
from .hypotheses import is_plain
from .parameters import Parameters

Coefficient = Any  # an element of one of SymPy's fields of fractions


class Coefficients:
    """The field that the plain atoms of some polynomials generate. An inverse is no generator."""

    def __init__(self, branch: Branch, polys: Iterable[Poly], samples: Sequence[Parameters]) -> None:
        self._branch, self._atoms = branch, branch.algebra.atoms
        self._unknowns = sorted({x for poly in polys for x in self._generators(poly)})
        self._field = field([f"x{x}" for x in self._unknowns] or ["x"], QQ)[0]
        self.zero, self.one, self.generators = self._field.zero, self._field.one, self._field.gens
        self._points = [[sample[self._atoms[x]] for x in self._unknowns] or [1.0] for sample in samples]

    def _generators(self, poly: Poly) -> Iterable[int]:
        for x in poly.unknowns:
            atom = self._atoms[x]
            yield from self._generators(self._branch.algebra.poly(atom.args[1])) if atom.op == "/" else [x]

    def constant(self, number: Fraction) -> Coefficient:
        return self.one * number.numerator / number.denominator

    def of(self, poly: Poly) -> Coefficient:
        def atom(x: int) -> Coefficient:
            if self._atoms[x].op == "/":
                return 1 / self.of(self._branch.algebra.poly(self._atoms[x].args[1]))
            return self.generators[self._unknowns.index(x)]

        return sum((math.prod(map(atom, m), start=self.constant(c)) for m, c in poly.terms.items()), self.zero)

    def values(self, c: Coefficient) -> list[float]:
        """At each sample."""
        return [_value(c.numer, point) / (_value(c.denom, point) or math.nan) for point in self._points]

    def term(self, prover: Proving, c: Coefficient, *, signed: bool = False) -> Term | None:
        """As a product whose denominators are known not to be 0, and which if `signed` is not negative by its parts."""
        if not c:
            return ZERO
        (top, above), (bottom, below) = c.numer.factor_list(), c.denom.factor_list()
        number, factors = _fraction(top) / _fraction(bottom), []
        for poly, power in [*above, *((poly, -power) for poly, power in below)]:
            sign = 1 if _value(poly, self._points[0]) > 0 else -1
            factor, number = self._branch.term_of(self._poly(poly).scaled(sign)), number * sign ** abs(power)
            needs_sign = signed and power % 2
            goals = [factor > 0, *([] if needs_sign else [unequal(factor, 0)])] if power < 0 else [factor >= 0]
            if (needs_sign or power < 0) and not any(self._shown(prover, goal) for goal in goals):
                return None
            if power < 0:
                self._branch.axiom("definition", factor := ONE / factor)
            factors.append((factor, abs(power)))
        return None if signed and number < 0 else lift(number) * product(Fraction(1), factors)

    def _shown(self, prover: Proving, goal: Term) -> bool:
        return prover.refuter.easy(self._branch, goal) or prover.prove(self._branch, goal, 1)

    def _poly(self, poly: Any) -> Poly:
        return Poly(
            (tuple(x for x, power in zip(self._unknowns, powers, strict=False) for _ in range(power)), _fraction(c))
            for powers, c in poly.terms()
        )


def without_inverses(prover: Proving, branch: Branch, term: Term) -> Term:
    """The term times a power of each of its denominators, less multiples of terms that are known to be 0.

    It has the sign of the term, or is not 0 if that is not. Its normal form has no inverse of a plain number.
    """
    poly, atoms = branch.algebra.poly, branch.algebra.atoms
    while inverses := [x for x in poly(term).unknowns if atoms[x].op == "/" and is_plain(atoms[x])]:
        inverse = atoms[x := max(inverses)]
        denominator, powers = inverse.args[1], split(poly(term), x)
        if not (prover.refuter.easy(branch, denominator > 0) or prover.prove(branch, unequal(denominator, 0), 1)):
            break
        branch.axiom("definition", inverse)
        null, cleared = inverse * denominator - 1, Poly()
        for power in powers:
            cleared = cleared * poly(denominator) + power
        scaled = multiplied([denominator] * (len(powers) - 1) + [term])
        term = scaled - branch.term_of(quotient(poly(scaled) - cleared, poly(null))) * null
    return term


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


def _value(poly: Any, point: Sequence[float]) -> float:
    return sum(float(c) * math.prod(map(pow, point, powers)) for powers, c in poly.items())
