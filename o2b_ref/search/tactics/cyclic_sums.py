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
    if not 3 <= len(term.free) <= _MAX_VARIABLES or not is_scalar_formula(term):
        return False
    cycle = _Cycle(branch, term)
    if len(set(cycle.orbit(cycle.whole))) > 1 or not (points := ray_points(branch, term)):
        return False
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
                branch.sign(Term("+", *parts, found[piece] * len(parts)))
                return branch.knows(above_zero(term, strict))
    return False


class _Cycle:
    """A polynomial in atoms, under the rotation of its variables in the order of their names."""

    def __init__(self, branch: Branch, term: Term) -> None:
        self.branch, self.whole = branch, branch.algebra.poly(term)
        self.variables = sorted(term.free, key=lambda x: x.name)
        self._rotation = dict(zip(self.variables, self.variables[1:] + self.variables[:1], strict=True))

    def orbit(self, poly: Poly) -> list[Poly]:
        images = [poly]
        for _ in self.variables[1:]:
            images.append(self.branch.algebra.poly(substitute(self.branch.term_of(images[-1]), self._rotation)))
        return images

    def complexity(self, poly: Poly) -> tuple[int, int, int]:
        compound = sum(bool(atom.args and atom.free) for atom in self.branch.atoms_of(poly))
        return compound, len(self.branch.term_of(poly).free), len(poly.terms)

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
            is_fixed = not choices or (is_linear and not self.complexity(orbit[0])[0])  # a correction will move it
            choices.append(shares[:1] if is_fixed else list(dict.fromkeys(shares + halves)))
        return (sum(parts, Poly()) for parts in islice(product(*choices), _MAX_PIECES))

    def corrected(self, piece: Poly, centre: Any) -> Iterator[Poly]:
        """The piece plus multiples of x, x², 1/x or x/Σx for each variable x, which make its slopes equal."""
        term, total = self.branch.term_of(piece), Term("+", *self.variables)
        slopes = [self._slope(term, x, centre) for x in self.variables]
        for shapes in zip(*((x, x**2, lift(1) / x, x / total) for x in self.variables), strict=True):
            first, second = (self._slope(shapes[0], x, centre) for x in self.variables[:2])
            weights = [_recognised((sum(slopes) / len(slopes) - slope) / (first - second)) for slope in slopes]
            parts = [k * shape for k, shape in zip(weights, shapes, strict=True) if k is not None]
            if len(parts) == len(slopes):
                correction = self.branch.algebra.poly(Term("+", *parts))
                if not sum(self.orbit(correction), Poly()).terms:
                    yield piece + correction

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
            if max(map(len, equation.terms)) == 1 and () in equation.terms:
                total = -equation.terms[()] / equation.terms[max(equation.terms)]
                for x in self.variables:
                    _ = prover.by_linear_facts(self.branch, x < total) or prover.by_linear_facts(
                        self.branch, x <= total
                    )

    def _equations(self) -> list[Poly]:
        plain = self.branch.algebra.poly(Term("+", *self.variables)).unknowns
        equations = [poly for poly, signs in self.branch.signs.items() if signs == {0} and poly.unknowns == plain]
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
    above, below = (branch.term_of(Poly(t for t in piece.scaled(s).terms.items() if t[1] > 0)) for s in (1, -1))
    values = ((point.value(above), point.value(below)) for point in points)
    return all(high >= low - 1e-7 * abs(low) for high, low in values)
