"""Polynomials over a branch's atoms: rewriting modulo known equations, with the identity that the kernel needs."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from operator import mul

from ...kernel.polynomials import Poly
from ...kernel.terms import Term, equal
from ..branch import Branch, product
from ..clock import uncounted
from .elimination import split

ONE = Poly.of(1)
MAX_TERMS = 600


class TooLarge(Exception):
    """A polynomial has more than `MAX_TERMS` terms."""


def power(poly: Poly, exponent: int) -> Poly:
    return reduce(mul, [poly] * exponent, ONE)


def from_powers(coefficients: list[Poly], x: Poly) -> Poly:
    """The polynomial in x with these coefficients, the constant first."""

    def step(total: Poly, coefficient: Poly) -> Poly:
        if len(total.terms) > MAX_TERMS:
            raise TooLarge
        return total * x + coefficient

    return reduce(step, coefficients[::-1], Poly())


def root_of(branch: Branch, unknown: int) -> tuple[int, Poly] | None:
    """(q, p) if the atom is known to be at least 0 and its q-th power to be p."""
    atom, poly = branch.algebra.atoms[unknown], branch.algebra.poly
    if atom.op == "sqrt":
        degree, radicand = 2, atom.args[0]
    elif atom.op == "^" and (exponent := poly(atom.args[1]).constant) is not None and 1 < exponent.denominator <= 8:
        degree, radicand = exponent.denominator, atom.args[0] ** exponent.numerator
    else:
        return None
    return (degree, poly(radicand)) if branch.knows(atom >= 0) and branch.knows(equal(atom**degree, radicand)) else None


@dataclass(frozen=True)
class _Difference:
    """coefficient · monomial · (high^n − low^n), where high − low is known to be 0."""

    coefficient: Poly
    monomial: tuple[tuple[int, int], ...]  # atoms and their exponents
    high: Poly
    low: Poly
    n: int

    def term(self, branch: Branch) -> Term:
        """In factors, which are far shorter than their product."""
        high, low, one = branch.term_of(self.high), branch.term_of(self.low), Fraction(1)
        series = (product(one, [(high, k * (self.high != ONE)), (low, self.n - 1 - k)]) for k in range(self.n))
        factors = [(branch.term_of(self.high - self.low), 1), (Term("+", *series), int(self.n > 1))]
        factors += [(branch.algebra.atoms[x], n) for x, n in self.monomial]
        return product(one, [*factors, (branch.term_of(self.coefficient), int(self.coefficient != ONE))])


@dataclass
class Cleared:
    """The original polynomial is `numerator` times the `inverses`, plus multiples of polynomials known to be 0."""

    numerator: Poly
    inverses: list[tuple[int, int]] = field(default_factory=list)  # atoms of known sign, and their exponents
    nulls: list[_Difference] = field(default_factory=list)
    sign: int = 1  # of the product of the inverses

    def conclude(self, branch: Branch, numerator: Term) -> None:
        """Pass the sign of `numerator`, which is some way to write it, on to the original."""
        inverses = product(Fraction(1), [(branch.algebra.atoms[x], n) for x, n in self.inverses])
        branch.sign(Term("+", numerator * inverses, *(null.term(branch) for null in self.nulls)))

    def _note(self, coefficient: Poly, factor: tuple[int, int], high: Poly, low: Poly, n: int) -> None:
        if coefficient.terms and n:
            self.nulls.append(_Difference(coefficient, (*self.inverses, factor), high, low, n))


def cleared(branch: Branch, poly: Poly) -> Cleared:
    """Multiply out each denominator of known sign, and reduce the powers of roots. Outer atoms go first."""
    result, done = Cleared(poly), set[int]()
    for _ in range(40):
        if (x := max(result.numerator.unknowns - done, default=None)) is None:
            break
        done.add(x)
        atom, unknown, parts = branch.algebra.atoms[x], Poly.of(1, x), split(result.numerator, x)
        if atom.op == "/" and branch.signs_of(unknown) in ({1}, {-1}):
            divisor, top = branch.algebra.poly(atom.args[1]), len(parts) - 1
            if branch.signs_of(ONE - (unit := unknown * divisor)) != {0}:
                continue
            for i, coefficient in enumerate(parts):
                result._note(coefficient, (x, i), ONE, unit, top - i)
            result.numerator = from_powers(parts[::-1], divisor)
            result.inverses.append((x, top))
            result.sign *= min(branch.signs_of(unknown)) ** top
            done -= divisor.unknowns
        elif (root := root_of(branch, x)) is not None and len(parts) > root[0]:
            degree, radicand = root
            for i, coefficient in enumerate(parts):
                result._note(coefficient, (x, i % degree), power(unknown, degree), radicand, i // degree)
            for i in range(len(parts) - 1, degree - 1, -1):
                parts[i - degree] += parts[i] * radicand
            result.numerator = from_powers(parts[:degree], unknown)
            done -= radicand.unknowns
    if len(result.numerator.terms) > MAX_TERMS:
        raise TooLarge
    return result


@lru_cache(maxsize=512)
def factored(poly: Poly) -> tuple[Fraction, tuple[tuple[Poly, int], ...]]:
    """A constant and irreducible factors with their exponents, by SymPy."""
    unknowns = sorted(poly.unknowns)
    if not unknowns or max(map(len, poly.terms)) == 1 or len(poly.terms) > 150 or len(unknowns) > 8:
        return (poly.terms.get((), Fraction(0)), ()) if not unknowns else (Fraction(1), ((poly, 1),))
    with uncounted():
        from sympy import QQ
        from sympy.core.random import rng
        from sympy.polys.polyconfig import using
        from sympy.polys.rings import ring

    space, *_ = ring([f"x{x}" for x in unknowns], QQ)
    terms = {tuple(map(m.count, unknowns)): QQ(c.numerator, c.denominator) for m, c in poly.terms.items()}
    # Wang's algorithm draws small evaluation points, and an unlucky one costs it many seconds that no clock can cut
    # short. So it compares more points, from a wider range, and the same ones in every run.
    state = rng.getstate()
    rng.seed(0)
    with using(EEZ_NUMBER_OF_CONFIGS=10, EEZ_NUMBER_OF_TRIES=3, EEZ_MODULUS_STEP=6):
        constant, factors = space.from_dict(terms).factor_list()
    rng.setstate(state)

    def back(factor: dict[tuple[int, ...], Fraction]) -> Poly:
        return Poly(
            (
                tuple(x for x, n in zip(unknowns, m, strict=True) for _ in range(n)),
                Fraction(int(c.numerator), int(c.denominator)),
            )
            for m, c in factor.items()
        )

    return Fraction(int(constant.numerator), int(constant.denominator)), tuple((back(f), n) for f, n in factors)
