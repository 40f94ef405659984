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
    content, rest = without_content(poly)
    found = [Poly.of(1, *[x] * n) for x, n in content.items()]
    for x in sorted(rest.unknowns) if len(rest.terms) >= 4 else ():
        groups = {n: without_content(part) for n, part in enumerate(split(rest, x)) if part.terms}
        shared = {core.monic()[1] for _, core in groups.values()}
        if len(shared) == 1 and len((factor := shared.pop()).terms) > 1:
            cofactor = Poly(
                (tuple(sorted([*common.elements(), *[x] * n])), core.monic()[0]) for n, (common, core) in groups.items()
            )
            return [*found, cofactor, factor]
    return [*found, rest]


def without_content(poly: Poly) -> tuple[Counter[int], Poly]:
    """The unknowns that all monomials share, with their exponents, and the polynomial divided by them."""
    content = reduce(lambda a, b: a & b, map(Counter, poly.terms))
    return content, Poly((tuple(sorted((Counter(m) - content).elements())), c) for m, c in poly.terms.items())
