"""Normal forms modulo known equations, by a Gröbner basis whose every element can be derived in the kernel."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import combinations

from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import Term
from ..branch import Branch
from ..clock import Clock
from .elimination import NULL, Row

_MAX_PAIRS = 30
_MAX_TERMS = 60


class Ideal:
    """The consequences of some equations. The basis may be incomplete, which costs proofs but never soundness.

    Monomials are ordered by the exponents of the `solved` unknowns, which normal forms lose, and then by `degree`.
    """

    def __init__(
        self,
        branch: Branch,
        equations: Iterable[Row],
        solved: list[int],
        degree: Callable[[Monomial], int],
        clock: Clock,
    ) -> None:
        self._branch, self._solved, self._degree, self._clock = branch, solved, degree, clock
        self.basis: list[tuple[Monomial, Row]] = []  # each with its leading monomial
        self._forms: dict[Monomial, Poly] = {}
        for row in sorted(equations, key=lambda row: self._rank(self._lead(row.poly))):
            self._add([(Poly.of(1), row)])
        done: set[tuple[Row, Row]] = set()
        while len(done) < _MAX_PAIRS:
            pairs = (pair for pair in combinations(self.basis, 2) if (pair[0][1], pair[1][1]) not in done)
            if (pair := next((pair for pair in pairs if set(pair[0][0]) & set(pair[1][0])), None)) is None:
                break
            (m, left), (n, right) = pair
            done.add((left, right))
            first = Poly.of(1 / left.poly.terms[m], *_excess(n, m))
            self._add([(first, left), (Poly.of(-1 / right.poly.terms[n], *_excess(m, n)), right)], _MAX_TERMS)

    def relations(self) -> list[tuple[Monomial, Poly]]:
        """The equations that are not substitutions, in the unknowns that are left, each with its leading monomial."""
        leads = [lead for lead, _ in self.basis if len(lead) > 1]
        return [(lead, Poly.of(1, *lead) - self._form(lead)) for lead in leads]

    def is_standard(self, monomial: Monomial) -> bool:
        return self._divisor(monomial) is None

    def normal_form(self, poly: Poly) -> Poly:
        if not self.basis:
            return poly
        return Poly((n, c * d) for m, c in poly.terms.items() for n, d in self._form(m).terms.items())

    def divide(self, poly: Poly) -> tuple[list[tuple[Poly, Row]], Poly]:
        """Multiples of the equations, and the remainder, which add up to the polynomial."""
        pending, remainder = dict(poly.terms), []
        quotients: dict[Row, list[tuple[Monomial, Fraction]]] = {}
        ranks = {monomial: self._rank(monomial) for monomial in pending}
        while pending:
            self._clock.check()
            coefficient = pending.pop(top := max(pending, key=ranks.__getitem__))
            if coefficient and (divisor := self._divisor(top)) is not None:
                shift, lead, row = divisor
                quotients.setdefault(row, []).append((shift, factor := coefficient / row.poly.terms[lead]))
                for m, c in row.poly.terms.items():
                    if m != lead:
                        n = tuple(sorted(m + shift))
                        pending[n], ranks[n] = pending.get(n, 0) - factor * c, ranks.get(n) or self._rank(n)
            else:
                remainder.append((top, coefficient))
        return [(Poly(terms), row) for row, terms in quotients.items()], Poly(remainder)

    def _rank(self, monomial: Monomial) -> tuple[object, ...]:
        return (*map(monomial.count, self._solved), self._degree(monomial), monomial[::-1])

    def _lead(self, poly: Poly) -> Monomial:
        return max(poly.terms, key=self._rank)

    def _divisor(self, monomial: Monomial) -> tuple[Monomial, Monomial, Row] | None:
        for lead, row in self.basis:
            if all(monomial.count(x) >= lead.count(x) for x in lead):
                return _excess(monomial, lead), lead, row
        return None

    def _form(self, monomial: Monomial) -> Poly:
        if monomial not in self._forms:
            self._clock.check()
            whole = Poly([(monomial, Fraction(1))])
            if monomial and self._form(monomial[1:]).terms != {monomial[1:]: 1}:
                whole = self.normal_form(self._form(monomial[1:]) * Poly.of(1, monomial[0]))
            elif not self.is_standard(monomial):
                whole = self.divide(whole)[1]
            self._forms[monomial] = whole
        return self._forms[monomial]

    def _add(self, combination: list[tuple[Poly, Row]], max_terms: int | None = None) -> None:
        multiples, remainder = self.divide(sum((factor * row.poly for factor, row in combination), Poly()))
        parts = combination + [(factor.scaled(-1), row) for factor, row in multiples]
        if remainder.terms and len(remainder.terms) <= (max_terms or len(remainder.terms)):
            parents = [row for _, row in parts]
            row = Row(remainder, NULL, parents=parents, derivation=lambda: Term("+", *null_terms(self._branch, parts)))
            lead = self._lead(remainder)
            superseded = [old for other, old in self.basis if not _excess(lead, other)]
            self.basis = [item for item in self.basis if item[1] not in superseded]
            self.basis.append((lead, parents[0] if len(parts) == 1 else row))
            for old in superseded:
                self._add([(Poly.of(1), old)])


def null_terms(branch: Branch, multiples: Iterable[tuple[Poly, Row]]) -> list[Term]:
    return [branch.term_of(factor) * branch.term_of(row.poly) for factor, row in multiples]


def _excess(monomial: Monomial, other: Monomial) -> Monomial:
    return tuple((Counter(monomial) - Counter(other)).elements())
