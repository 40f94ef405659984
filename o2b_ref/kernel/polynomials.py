"""Polynomials with rational coefficients, in numbered unknowns."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

Monomial = tuple[int, ...]  # the unknowns in order, each repeated as often as its exponent says
_NOUGHT = Fraction(0)


class Poly:
    """An immutable sum of monomials, none with coefficient 0. Equal polynomials compare equal."""

    __slots__ = ("_hash", "_monic", "terms")

    def __init__(self, terms: Iterable[tuple[Monomial, Fraction]] = ()) -> None:
        total: dict[Monomial, Fraction] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        self.terms = {monomial: coefficient for monomial, coefficient in total.items() if coefficient}
        self._hash: int | None = None
        self._monic: tuple[Fraction, Poly] | None = None

    @staticmethod
    def of(number: Fraction | int, *unknowns: int) -> Poly:
        return Poly([(tuple(sorted(unknowns)), Fraction(number))])

    @property
    def constant(self) -> Fraction | None:
        """The value, if no unknown occurs."""
        return None if any(self.terms) else self.terms.get((), _NOUGHT)

    @property
    def unknowns(self) -> set[int]:
        return {unknown for monomial in self.terms for unknown in monomial}

    def monic(self) -> tuple[Fraction, Poly]:
        """(c, p) with self = c·p. All multiples of a polynomial other than 0 give the same p."""
        if self._monic is None:
            lead = self.terms[max(self.terms)]
            self._monic = lead, self if lead == 1 else self.scaled(1 / lead)
        return self._monic

    def scaled(self, factor: Fraction | int) -> Poly:
        return Poly((monomial, coefficient * factor) for monomial, coefficient in self.terms.items())

    def __add__(self, other: Poly) -> Poly:
        return Poly([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: Poly) -> Poly:
        return self + other.scaled(-1)

    def __mul__(self, other: Poly) -> Poly:
        return Poly((tuple(sorted(m + n)), a * b) for m, a in self.terms.items() for n, b in other.terms.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset((m, c.numerator, c.denominator) for m, c in self.terms.items()))
        return self._hash
