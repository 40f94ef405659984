"""Factors that can be seen at once: a monomial that all terms share, and a sum that two groups of terms share."""

from collections import Counter
from functools import reduce

from ...kernel.polynomials import Poly
from .elimination import split

_MAX_TERMS = 24


def evident_factors(poly: Poly) -> list[Poly]:
    """Polynomials whose product is this one."""
    if not 1 < len(poly.terms) <= _MAX_TERMS:
        return [poly]
    content, rest = _without_content(poly)
    found = [Poly.of(1, *[x] * n) for x, n in content.items()]
    for x in sorted(rest.unknowns) if len(rest.terms) >= 4 else ():
        parts = [part for part in split(rest, x) if part.terms]
        shared = [_without_content(part)[1].monic()[1] for part in parts]
        if len(shared[0].terms) > 1 and len(set(shared)) == 1:
            cofactor = Poly(
                (tuple(sorted([*_without_content(part)[0].elements(), *[x] * n])), _without_content(part)[1].monic()[0])
                for n, part in enumerate(split(rest, x))
                if part.terms
            )
            return [*found, cofactor, shared[0]]
    return [*found, rest]


def _without_content(poly: Poly) -> tuple[Counter[int], Poly]:
    content = reduce(lambda a, b: a & b, map(Counter, poly.terms))
    return content, Poly((tuple(sorted((Counter(m) - content).elements())), c) for m, c in poly.terms.items())
