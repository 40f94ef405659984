"""A quick test of which known facts could be added up to a contradiction. It saves most linear programmes."""

from functools import lru_cache

from ...kernel.formulas import Signs
from ...kernel.polynomials import Monomial, Poly

_Term = tuple[Monomial, bool]  # a monomial, and whether its coefficient is above 0


@lru_cache(maxsize=20_000)
def _terms(poly: Poly, signs: Signs) -> tuple[frozenset[_Term], frozenset[_Term]]:
    """The terms that a fact can bring to a sum of facts, and those that would cancel them."""
    sides = [side for side in (1, -1) if side in signs] or [1, -1]
    terms = [(monomial, c.numerator * side > 0) for monomial, c in poly.terms.items() for side in sides]
    return frozenset(terms), frozenset((monomial, not positive) for monomial, positive in terms)


def cancelling(facts: dict[Poly, Signs]) -> set[Poly]:
    """The facts whose every term is cancelled by another such fact, or is a monomial that is known not to be above 0.

    The sign of a single unknown is always among them.
    """
    single = {poly: signs for poly, signs in facts.items() if len(poly.terms) == 1 == len(next(iter(poly.terms)))}
    nonnegative = {next(iter(poly.terms))[0] for poly, signs in single.items() if -1 not in signs and 1 in signs}
    rows = {poly: _terms(poly, signs) for poly, signs in facts.items() if signs != {-1, 1}}
    spare = {
        (monomial, True)
        for _, wanted in rows.values()
        for monomial, positive in wanted
        if positive
        and (nonnegative.issuperset(monomial) or all(x in nonnegative or not monomial.count(x) % 2 for x in monomial))
    }
    while True:
        once, twice = set(spare), set(spare)
        for offered, _ in rows.values():
            twice |= once & offered
            once |= offered
        kept = {
            poly: (offered, wanted)
            for poly, (offered, wanted) in rows.items()
            if (wanted <= once if offered != wanted else _is_matched(poly, twice))
        }
        if len(kept) == len(rows):
            return {*kept, *single, *(poly for poly, signs in facts.items() if signs == {-1, 1})}
        rows = kept


def _is_matched(equation: Poly, others: set[_Term]) -> bool:
    """An equation may be added or subtracted."""
    return any(
        all((monomial, c.numerator * side < 0) in others for monomial, c in equation.terms.items()) for side in (1, -1)
    )
