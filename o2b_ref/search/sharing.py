"""The subterms of a claim that are best left closed: large ones that it repeats, and powers too large to open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import comb, prod

from ..kernel.terms import NUMBER, Term

_LARGE, _TOO_LARGE = 40, 1500  # numbers of monomials
_HIGH_DEGREE = 24


@lru_cache(maxsize=4096)
def _size(term: Term) -> int:
    """At most how many monomials it has when multiplied out. A high degree counts as many."""
    if term.op in ("+", "-"):
        return sum(map(_size, term.args))
    if term.op in ("*", "dot"):
        return prod(map(_size, term.args))
    if term.op == "/":
        return _size(term.args[0])
    if term.op == "^" and term.args[0].free and (n := term.args[1].value).denominator == 1 and n > 0:
        base = min(_size(term.args[0]), _TOO_LARGE)
        return max(comb(min(int(n), _TOO_LARGE) + base - 1, base - 1), _TOO_LARGE * (n > _HIGH_DEGREE))
    return 1


def closed_terms(statements: Iterable[Term]) -> list[Term]:
    """Each is the smallest term that is large where it stands, so that all around it can still be opened."""
    counts = Counter(
        part
        for statement in statements
        for part in statement.walk()
        if part.op in ("+", "*", "^") and part.sort == NUMBER and _size(part) >= _LARGE
    )
    chosen = [part for part, n in counts.items() if n > 1 or (part.op == "^" and _size(part) >= _TOO_LARGE)]
    return [
        part for part in chosen if part.op == "^" or not any(inner in chosen for inner in part.walk() if inner != part)
    ]
