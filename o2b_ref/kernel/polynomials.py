"""Polynomials with rational coefficients, in numbered unknowns."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

Monomial = tuple[int, ...]  # the unknowns in order, each repeated as often as its exponent says
fraction = lru_cache(maxsize=1 << 13, typed=True)(Fraction)  # few numbers occur, and each is slow to make


class Poly:
    """An immutable sum of monomials, none with coefficient 0. Equal polynomials compare equal."""

    __slots__ = ("_hash", "_monic", "constant", "terms")

    def __init__(self, terms: Iterable[tuple[Monomial, Fraction]] = ()) -> None:
        total: dict[Monomial, Fraction] = {}
        for monomial, coefficient in terms:
            if monomial in total:
                (a, b), (c, d) = total[monomial].as_integer_ratio(), coefficient.as_integer_ratio()
                coefficient = fraction(a + c, b) if b == d else fraction(a * d + c * b, b * d)
            total[monomial] = coefficient
        self._hold(total if all(total.values()) else {m: c for m, c in total.items() if c})

    def _hold(self, terms: dict[Monomial, Fraction]) -> Poly:
        self.terms = terms
        self.constant = None if any(terms) else terms.get((), fraction(0))  # the value, if no unknown occurs
        self._hash: int | None = None
        self._monic: tuple[Fraction, Poly] | None = None
        return self

    @staticmethod
    def of(number: Fraction | int, *unknowns: int) -> Poly:
        return _single(number.numerator, number.denominator, unknowns)

    @property
    def unknowns(self) -> set[int]:
        return set().union(*self.terms)

    def monic(self) -> tuple[Fraction, Poly]:
        """(c, p) with self = c·p. All multiples of a polynomial other than 0 give the same p."""
        if self._monic is None:
            lead = self.terms[max(self.terms)]
            a, b = lead.as_integer_ratio()
            self._monic = lead, self if a == b else self.scaled(fraction(b, a))
        return self._monic

    def scaled(self, factor: Fraction | int) -> Poly:
        c, d = factor.numerator, factor.denominator
        return object.__new__(Poly)._hold({m: fraction(a * c, b * d) for m, (a, b) in self._ratios()} if c else {})

    def _ratios(self) -> list[tuple[Monomial, tuple[int, int]]]:
        return [(monomial, coefficient.as_integer_ratio()) for monomial, coefficient in self.terms.items()]

    def __add__(self, other: Poly) -> Poly:
        return Poly([*self.terms.items(), *other.terms.items()]) if other.terms else self

    def __sub__(self, other: Poly) -> Poly:
        return self + other.scaled(-1) if other.terms else self

    def __mul__(self, other: Poly) -> Poly:
        if self.constant is not None:
            return other.scaled(self.constant)
        right = other._ratios()
        return Poly(
            [(tuple(sorted(m + n)), fraction(a * c, b * d)) for m, (a, b) in self._ratios() for n, (c, d) in right]
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset([(m, a, b) for m, (a, b) in self._ratios()]))
        return self._hash


@lru_cache(maxsize=1 << 12, typed=True)
def _single(numerator: int, denominator: int, unknowns: Monomial) -> Poly:
    return Poly([(tuple(sorted(unknowns)), fraction(numerator, denominator))])
