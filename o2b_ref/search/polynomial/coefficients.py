"""Signs read off coefficients, after writing each unknown as its distance from its bounds (Pólya, Bernstein)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice
from itertools import product as choices

from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import Term
from ..branch import Branch, product
from ..theories.instantiation import is_closed
from .elimination import split
from .rewriting import TooLarge, from_powers

_Frame = tuple[Poly | None, Poly | None]  # a lower and an upper bound
_MAX_FRAMES = 24


def bounds(branch: Branch, unknown: int) -> tuple[list[Poly], list[Poly]]:
    """The known lower and upper bounds on an unknown. Of constant ones, only the best."""
    sides: tuple[list[Poly], list[Poly]] = [], []
    for poly, signs in branch.signs.items():
        if unknown in poly.unknowns and len(poly.terms) <= 4 and len(parts := split(poly, unknown)) == 2:
            if (slope := parts[1].constant) is None:
                continue
            for side, wrong in zip(sides, (-1, 1) if slope > 0 else (1, -1), strict=True):
                if wrong not in signs:
                    side.append(parts[0].scaled(-1 / slope))
    for side, best in zip(sides, (max, min), strict=True):
        constants = [bound.constant for bound in side if bound.constant is not None]
        side[:] = [bound for bound in side if bound.constant is None] + (
            [Poly.of(best(constants))] if constants else []
        )
    return sides


def _frames(branch: Branch, unknown: int, present: set[int]) -> list[_Frame]:
    lower, upper = ([bound for bound in side if bound.unknowns <= present] for side in bounds(branch, unknown))
    both = [(low, high) for low in lower for high in upper if ((high - low).constant or 0) > 0]
    return [*both, *((low, None) for low in lower), *((None, high) for high in upper)] or [(None, None)]


def _rewritten(poly: Poly, frames: dict[int, _Frame]) -> tuple[Poly, dict[int, Poly]] | None:
    """In new unknowns, with negative numbers, that stand for distances. None if the bounds refer to each other."""
    meaning: dict[int, Poly] = {}
    pending = dict(frames)
    while pending:
        used = {x for frame in pending.values() for bound in frame if bound is not None for x in bound.unknowns}
        if (x := next((x for x in pending if x not in used), None)) is None:
            return None
        (low, high), unknown, a, b = pending.pop(x), Poly.of(1, x), -2 * x - 1, -2 * x - 2
        if x not in poly.unknowns or (low is None and high is None):
            continue
        if low is not None:
            meaning[a], poly = unknown - low, from_powers(split(poly, x), low + Poly.of(1, a))
        if high is not None:
            meaning[b] = high - unknown
            if low is None:
                poly = from_powers(split(poly, x), high - Poly.of(1, b))
            else:  # 1 = (a + b)/width makes every term of one degree
                parts, unit = split(poly, a), (Poly.of(1, a) + Poly.of(1, b)).scaled(1 / (high - low).terms[()])
                poly = from_powers([c * Poly.of(1, *[a] * i) for i, c in enumerate(parts)][::-1], unit)
    return poly, meaning


def by_coefficients(branch: Branch, poly: Poly, is_nonnegative: Callable[[Term], bool]) -> Iterator[Term]:
    """Ways to write the polynomial as a sum of terms that are each visibly at least 0.

    Constant atoms count as part of the coefficients, whose signs `is_nonnegative` settles.
    """
    atoms = branch.algebra.atoms
    constants = {x for x in poly.unknowns if is_closed(atoms[x])}
    unknowns = sorted(poly.unknowns - constants)
    for frames in islice(choices(*(_frames(branch, x, poly.unknowns) for x in unknowns)), _MAX_FRAMES):
        try:
            found = _rewritten(poly, dict(zip(unknowns, frames, strict=True)))
        except TooLarge:
            return
        if found is None:
            continue
        (whole, meaning), groups = found, defaultdict[Monomial, Poly](Poly)
        for monomial, c in whole.terms.items():
            groups[tuple(x for x in monomial if x not in constants)] += Poly.of(
                c, *(x for x in monomial if x in constants)
            )
        if any((c.constant or 0) < 0 or any(x >= 0 and m.count(x) % 2 for x in m) for m, c in groups.items()):
            continue
        if all(c.constant is not None or is_nonnegative(branch.term_of(c)) for c in groups.values()):
            term = {x: branch.term_of(meaning[x]) if x < 0 else atoms[x] for x in whole.unknowns}
            parts = (
                branch.term_of(c) * product(Fraction(1), [(term[x], n) for x, n in Counter(m).items()])
                for m, c in groups.items()
            )
            yield Term("+", *parts)
