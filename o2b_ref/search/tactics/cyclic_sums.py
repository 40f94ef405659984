"""A cyclic sum is at least 0 if each of its pieces is, once a correction whose own cyclic sum is 0 is added.

The correction makes a piece stationary where the variables are equal. With one variable in each piece this is the
tangent-line method, and with corrections such as x/(x + y + z) it is isolated fudging.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from math import isqrt
from typing import Any

from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import ZERO, Term, lift, substitute
from ..arithmetic import MP
from ..branch import Branch
from ..evaluation import ApproximatePoint, NoEstimate, precise_point
from ..polynomial.rewriting import cleared
from ..ray_points import diagonal_value, ray_points
from ..sample_points import is_scalar_formula
from ..theories.instantiation import is_closed
from .signs import SignProver, above_zero

_MAX_VARIABLES = 8
_MAX_PIECES = 60
_ATTEMPTS = 2
_STEP = MP.mpf(2) ** -50


def by_cyclic_sum(prover: SignProver, branch: Branch, term: Term, strict: bool, depth: int) -> bool:
    """Prove the sign of a term that a rotation of its variables leaves alone, piece by piece."""
    if not is_cyclic(branch, term) or not (points := ray_points(branch, term)):
        return False
    cycle = _Cycle(branch, term)
    found: dict[Poly, Term] = {}
    with suppress(NoEstimate):
        centre = diagonal_value(branch, term)
        for piece in cycle.pieces():
            for corrected in cycle.corrected(piece, centre):
                if _holds(branch, corrected, points):
                    found.setdefault(*cycle.simplified(corrected))
    for piece in sorted(found, key=cycle.complexity)[:_ATTEMPTS]:
        parts = list(map(branch.term_of, cycle.orbit(piece)))
        if cycle.complexity(piece) < cycle.complexity(cycle.whole):
            cycle.bound_variables(prover)
            if all(prover.prove(branch, part, strict, depth - 1) for part in parts):
                rest = branch.algebra.poly(term - Term("+", *parts, found[piece] * len(parts)))
                prover.prepare(branch, branch.term_of(rest), 0)
                cleared(branch, rest).conclude(branch, ZERO)
                branch.sign(Term("+", *parts, found[piece] * len(parts), branch.term_of(rest)))
                return branch.knows(above_zero(term, strict))
    return False


def middle_terms(branch: Branch, term: Term) -> Iterator[tuple[Term, Term]]:
    """For a cyclic sum with several roots on each side, its two gaps from a symmetric polynomial that lies between."""
    high, low = _sides(branch, branch.algebra.poly(term))
    if min(_compound_atoms(branch, branch.algebra.poly(side)) for side in (high, low)) < 2 or not is_cyclic(
        branch, term
    ):
        return
    variables, points = sorted(term.free, key=lambda x: x.name), ray_points(branch, term)
    total, squares = Term("+", *variables), Term("+", *(x**2 for x in variables))
    with suppress(NoEstimate):
        centre = precise_point(dict.fromkeys(variables, diagonal_value(branch, term)))
        for shape in (lift(1), total, squares, total**2, total**2 - squares) if points else ():
            if (weight := _recognised(centre.value(high) / centre.value(shape))) is not None:
                gaps = high - weight * shape, weight * shape - low
                if all(_holds(branch, branch.algebra.poly(gap), points) for gap in gaps):
                    yield gaps


def is_cyclic(branch: Branch, term: Term) -> bool:
    """Does a rotation of its three or more variables leave the term alone?"""
    if not 3 <= len(term.free) <= _MAX_VARIABLES or not is_scalar_formula(term):
        return False
    return len(set(_Cycle(branch, term).orbit(branch.algebra.poly(term)))) == 1 and all(
        x.op == "real" for x in term.free
    )


def _compound_atoms(branch: Branch, poly: Poly) -> int:
    return sum(bool(atom.args and atom.free) for atom in branch.atoms_of(poly))


def _sides(branch: Branch, poly: Poly) -> list[Term]:
    """The terms with a positive coefficient, and the opposite of the others."""
    return [branch.term_of(Poly(item for item in poly.scaled(sign).terms.items() if item[1] > 0)) for sign in (1, -1)]


class _Cycle:
    """A polynomial in atoms, under the rotation of its variables in the order of their names."""

    def __init__(self, branch: Branch, term: Term) -> None:
        self._orbits: dict[Poly, list[Poly]] = {}
        self.branch, self.whole = branch, branch.algebra.poly(term)
        self.variables = sorted(term.free, key=lambda x: x.name)
        self._rotation = dict(zip(self.variables, self.variables[1:] + self.variables[:1], strict=True))

    def orbit(self, poly: Poly) -> list[Poly]:
        images = self._orbits.setdefault(poly, [poly])
        while len(images) < len(self.variables):
            images.append(self.branch.algebra.poly(substitute(self.branch.term_of(images[-1]), self._rotation)))
        return images

    def complexity(self, poly: Poly) -> tuple[int, int, int]:
        return _compound_atoms(self.branch, poly), len(self.branch.term_of(poly).free), len(poly.terms)

    def pieces(self) -> Iterator[Poly]:
        """Polynomials whose orbits add up to the whole. Each takes a term from each orbit of terms, or half of two."""
        atoms, groups = self.branch.algebra.atoms, defaultdict[Monomial, Poly](Poly)
        for monomial, c in self.whole.terms.items():
            compound = tuple(x for x in monomial if atoms[x].args and not is_closed(atoms[x]))
            groups[compound or monomial] += Poly([(monomial, c)])
        left, choices = sorted(groups.values(), key=self.complexity, reverse=True), list[list[Poly]]()
        while left:
            orbit = self.orbit(left[0])
            left = [part for part in left if part not in orbit]
            shares = [part.scaled(Fraction(len(set(orbit)), len(orbit))) for part in orbit]
            halves = [(a + b).scaled(Fraction(1, 2)) for a, b in zip(shares, shares[1:] + shares[:1], strict=True)]
            is_linear = all(sum(not is_closed(atoms[x]) for x in m) <= 1 for m in orbit[0].terms)
            is_fixed = not choices or (
                is_linear and not _compound_atoms(self.branch, orbit[0])
            )  # a correction will move it
            choices.append(shares[:1] if is_fixed else list(dict.fromkeys(shares + halves)))
        return (sum(parts, Poly()) for parts in islice(product(*choices), _MAX_PIECES))

    def corrected(self, piece: Poly, centre: Any) -> Iterator[Poly]:
        """The piece plus a multiple of one shape in each variable, such as x², so that its slopes are equal.

        For a case of equality away from the centre, its constant may also be shared out in proportion to x or x².
        """
        term, poly, x = self.branch.term_of(piece), self.branch.algebra.poly, self.variables[0]
        slopes = [self._slope(term, y, centre) for y in self.variables]
        shares = [x**k / Term("+", *(y**k for y in self.variables)) for k in (1, 2)]
        given = (self.branch.term_of(Poly.of(1, *m)) for equation in self._equations() for m in equation.terms)
        for shape in dict.fromkeys([x, x**2, lift(1) / x, shares[0], *(t for t in given if t.free == {x})]):
            first, second = (self._slope(shape, y, centre) for y in self.variables[:2])
            if first != second:
                weights = [_recognised((sum(slopes) / len(slopes) - slope) / (first - second)) for slope in slopes]
                if all(k is not None for k in weights):
                    parts = zip(weights, self.orbit(poly(shape)), strict=True)
                    correction = sum((poly(k) * part for k, part in parts if k is not None), Poly())
                    if not sum(self.orbit(correction), Poly()).terms:
                        yield piece + correction
        if constant := piece.terms.get(()):
            for share in (image for first in shares for image in self.orbit(poly(first))):
                yield piece + (share.scaled(len(self.variables)) - Poly.of(1)).scaled(constant)

    def simplified(self, piece: Poly) -> tuple[Poly, Term]:
        """The piece less the multiple of a symmetric equation that simplifies it most, and that multiple."""
        atoms, term_of, options = self.branch.algebra.atoms, self.branch.term_of, [(piece, ZERO)]
        for equation in self._equations():
            for lead, c in equation.terms.items():
                alike = (m for m in piece.terms if tuple(x for x in m if not is_closed(atoms[x])) == lead)
                factor = Poly((tuple(x for x in m if is_closed(atoms[x])), piece.terms[m] / c) for m in alike)
                options.append((piece - factor * equation, term_of(factor) * term_of(equation)))
        return min(options, key=lambda option: self.complexity(option[0]))

    def bound_variables(self, prover: SignProver) -> None:
        """A piece in one variable needs the bound that a fixed sum of positive variables puts on each."""
        for equation in self._equations():
            if set(equation.terms) == {(), *self.branch.algebra.poly(Term("+", *self.variables)).terms}:
                total = -equation.terms[()] / equation.terms[max(equation.terms)]
                for x in self.variables:
                    _ = prover.by_linear_facts(self.branch, x < total) or prover.by_linear_facts(
                        self.branch, x <= total
                    )

    def _equations(self) -> list[Poly]:
        equations = [poly for poly, signs in self.branch.signs.items() if signs == {0}]
        equations = [poly for poly in equations if self.branch.term_of(poly).free == set(self.variables)]
        return [poly for poly in equations if len(set(self.orbit(poly))) == 1]

    def _slope(self, term: Term, x: Term, centre: Any) -> Any:
        base = dict.fromkeys(self.variables, centre)
        after, before = (precise_point(base | {x: centre + step}).value(term) for step in (_STEP, -_STEP))
        return (after - before) / (2 * _STEP)


def _recognised(value: Any) -> Term | None:
    """A number as a simple fraction, or as one times the square root of a small integer."""
    for radicand in (n for n in range(1, 31) if all(n % (k * k) for k in range(2, isqrt(n) + 1))):
        ratio = value / MP.sqrt(radicand)
        near = Fraction(float(ratio)).limit_denominator(10**5)
        if abs(ratio * near.denominator - near.numerator) < 1e-16:
            return lift(near) if radicand == 1 else Term("sqrt", lift(radicand)) * near
    return None


def _holds(branch: Branch, piece: Poly, points: list[ApproximatePoint]) -> bool:
    """Is the piece at least 0 at every point, to within the error of those points?"""
    above, below = _sides(branch, piece)
    values = ((point.value(above), point.value(below)) for point in points)
    return all(high >= low - 1e-7 * abs(low) for high, low in values)
