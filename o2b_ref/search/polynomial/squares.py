"""Sums of squares: exact for a quadratic, and otherwise candidates for the squares that an identity needs."""

from fractions import Fraction
from itertools import combinations

from ...kernel.polynomials import Poly
from ...kernel.terms import Term
from ..branch import Branch, product
from .elimination import NULL, System, split
from .grouping import without_content


def likely_roots(system: System) -> list[Poly]:
    """Polynomials whose squares may help: completed squares, and binomials taken from the goal."""
    roots: list[Poly] = []
    rows = sorted(system.rows, key=lambda row: not row.from_goal)
    for row in rows:
        roots += _completed_squares(row.poly, 3 if row.from_goal else 1) if len(row.poly.terms) <= 25 else []
    for row in rows:
        for (m, a), (n, b) in (
            combinations(row.poly.terms.items(), 2) if row.from_goal and len(row.poly.terms) <= 8 else ()
        ):
            roots += [Poly([(m, x), (n, y)]) for x, y in ((2 * a, b), (a, 2 * b), (a, b), (a, a), (a, -a))]
    unique = dict.fromkeys(_primitive(root) for root in roots if len(root.terms) > 1)
    return [root for root in unique if system.signs_of(root) != NULL][:150]


def complete_squares(branch: Branch, poly: Poly, *, strict: bool) -> Term | None:
    """A quadratic as a sum of squares, with a constant if `strict`. The general search finds a far longer identity."""
    squares = _as_squares(poly)
    if not squares or (strict and squares[-1][1].unknowns):
        return None
    return Term("+", *(product(c, [(branch.term_of(root), 2)] if root.unknowns else []) for c, root in squares))


def _as_squares(poly: Poly) -> list[tuple[Fraction, Poly]] | None:
    """Positive weights and roots whose squares add up to a quadratic, if it is never negative. A root may be 1."""
    if len(poly.terms) > 60 or any(len(monomial) > 2 for monomial in poly.terms):
        return None
    squares = []
    while poly.unknowns:
        unknown = min(poly.unknowns)
        if (weight := poly.terms.get((unknown, unknown), Fraction(0))) <= 0:
            return None
        root = Poly.of(1, unknown) + split(poly, unknown)[1].scaled(1 / (2 * weight))
        squares.append((weight, root))
        poly -= (root * root).scaled(weight)
    rest = poly.terms.get((), Fraction(0))
    return None if rest < 0 else [*squares, *([(rest, Poly.of(1))] if rest else [])]


def _primitive(poly: Poly) -> Poly:
    return without_content(poly)[1].monic()[1]


def _completed_squares(poly: Poly, depth: int) -> list[Poly]:
    """For each unknown x in which poly = a·x² + b·x + c, the root 2a·x + b; then the same for the discriminant."""
    roots = []
    for unknown in sorted(poly.unknowns) if depth and len(poly.terms) <= 40 else ():
        powers = split(poly, unknown)
        half = len(powers) // 2
        if len(powers) % 2 and powers[half].terms and not any(p.terms for i, p in enumerate(powers) if i % half):
            c, b, a = powers[::half]
            roots.append(a * Poly.of(2, *[unknown] * half) + b)
            if len(a.terms) == 1 and (discriminant := b * b - (a * c).scaled(4)).terms:
                roots += _completed_squares(_primitive(discriminant), depth - 1)
    return roots
