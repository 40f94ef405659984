"""Guesses at a lemma's values, without proof: bounds on a random term and its moments, read off the hypotheses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import chain, combinations, islice

from ....kernel.polynomials import Monomial, Poly
from ....kernel.terms import MATRIX, NUMBER, ONE, ZERO, Term, lift, substitute
from ....language.randomness import OMEGA
from ...branch import INEQUALITIES, Branch, names_in
from ...functions.spans import distinct, ratio
from ...shapes import normalised
from ..consequences import has_evident_sign
from ..information import is_known
from ..lifting import gap_of
from ..parts import has_means, random_names
from ..proving import Averaging
from ..scopes import visit

Test = Callable[[Term], bool]
_MAX_HYPOTHESES = 3  # in one bound
_MAX_BOUNDS = 2


def by_part(branch: Branch, poly: Poly, varies: Test) -> dict[Monomial, Poly]:
    """The coefficient of each product of the atoms that vary."""
    moving = {x for x in poly.unknowns if varies(branch.algebra.atoms[x])}
    parts: dict[Monomial, list[tuple[Monomial, Fraction]]] = {}
    for monomial, c in poly.terms.items():
        own, rest = (tuple(x for x in monomial if (x in moving) == side) for side in (True, False))
        parts.setdefault(own, []).append((rest, c))
    return {monomial: Poly(terms) for monomial, terms in parts.items()}


class Estimates:
    """For terms at `OMEGA`. With a `past`, means are conditional, and what is then known counts as a constant."""

    def __init__(self, prover: Averaging, branch: Branch, past: Term | None = None) -> None:
        self.prover, self.past, self.branch = prover, past, branch.child()
        visit(self.branch, OMEGA)
        self._fresh: dict[Term, bool] = {}

    def is_new(self, atom: Term) -> bool:
        """Is it random, and not known from the past?"""
        if OMEGA not in atom.free or self.past is None:
            return OMEGA in atom.free
        if atom not in self._fresh:
            self._fresh[atom] = not is_known(self.prover, self.branch, Term("random", atom, OMEGA), self.past)
        return self._fresh[atom]

    def mean(self, term: Term) -> Term:
        return Term("E", Term("random", term, OMEGA), *([] if self.past is None else [self.past, OMEGA]))

    def normal(self, term: Term) -> Term:
        return normalised(self.branch, self.prover.means.normal(self.branch, term) if has_means(term) else term)

    def factored(self, term: Term) -> tuple[Term, Term]:
        """A constant and a new term, whose product differs from the term by a constant."""
        parts = by_part(self.branch, self.branch.algebra.poly(term), self.is_new)
        parts.pop((), None)
        whole = Poly(item for monomial, c in parts.items() for item in (c * Poly.of(1, *monomial)).terms.items())
        for factor in (parts[monomial] for monomial in sorted(parts)):
            if (rest := ratio(whole, factor)) is not None:
                return self.branch.term_of(factor), self.branch.term_of(rest)
        return ONE, self.branch.term_of(whole)

    def above(self, term: Term, varies: Test) -> list[Term]:
        """Upper bounds in which no atom varies."""
        found = self._above(self.branch.algebra.poly(term), varies, ())
        return distinct(self.branch, map(self.branch.term_of, islice(found, 2 * _MAX_BOUNDS)))[:_MAX_BOUNDS]

    def stated_above(self, term: Term) -> list[Term]:
        """The term's normal form, after the bounds on it that have no mean or no sum."""
        plain = self.normal(term)
        bounds = chain(self.above(plain, has_means), self.above(plain, lambda atom: atom.op == "sum"))
        return distinct(self.branch, [*(x for x in bounds if x != plain), plain])

    def ranges(self, term: Term) -> list[tuple[Term, Term]]:
        lows, highs = (self.above(side, self.is_new) for side in (-term, term))
        found = [(normalised(self.branch, -low), high) for low in lows for high in highs]
        return found or [*self._by_values(term), *self._by_a_square(term)]

    def products(self, term: Term) -> Iterator[tuple[Term, Term, Term, Term]]:
        """The term as a constant times a product, with the product's range, from bounds on the sizes of its factors."""
        sizes = []
        for each in self.prover.hypotheses(self.branch, "<=", "<"):
            if each.outcomes and each.body.args[0].op in ("abs", "norm") and not random_names(each.body.args[1]):
                sizes += [substitute(each.body, x | each.at(OMEGA)).args for x in each.places(self.branch, [term])]
        for (u, a), (v, b) in combinations(sizes, 2):
            whole = Term("dot" if u.op == "norm" else "*", u.args[0], v.args[0]) if u.op == v.op else ZERO
            if (factor := ratio(self.branch.algebra.poly(term), self.branch.algebra.poly(whole))) is not None:
                yield self.branch.term_of(factor), whole, -a * b, a * b

    def _by_values(self, term: Term) -> Iterator[tuple[Term, Term]]:
        """From a hypothesis that lists the numbers which it may be."""
        for each in self.prover.hypotheses(self.branch, "or"):
            if all(x.op == "==" and x.args[0].family == term.family for x in each.body.args):
                values = [self.branch.algebra.poly(x.args[1]).constant for x in each.body.args]
                if len(numbers := [x for x in values if x is not None]) == len(values):
                    yield lift(min(numbers)), lift(max(numbers))

    def _by_a_square(self, term: Term) -> Iterator[tuple[Term, Term]]:
        for square in self.above(term**2, self.is_new):
            yield -Term("sqrt", square), Term("sqrt", square)

    def _above(self, poly: Poly, varies: Test, used: tuple[Poly, ...]) -> Iterator[Poly]:
        branch = self.branch
        parts = by_part(branch, poly, varies)
        pivot = max(
            parts, key=lambda m: (sum(branch.algebra.atoms[x].nodes for x in m) / max(len(m), 1), m), default=()
        )
        if not pivot:
            yield poly
        elif len(used) < _MAX_HYPOTHESES:
            for gap, is_zero in self._gaps(branch.term_of(Poly.of(1, *pivot))):
                slope = by_part(branch, gap, varies).get(pivot, Poly()).constant
                if slope and gap not in used:
                    factor = parts[pivot].scaled(-1 / slope)
                    if is_zero or has_evident_sign(self.prover, branch, branch.term_of(factor) >= 0):
                        yield from self._above(poly + factor * gap, varies, (*used, gap))

    def _gaps(self, term: Term) -> Iterator[tuple[Poly, bool]]:
        """What the hypotheses that bear on a term say is not negative, and whether it is 0."""
        branch, poly = self.branch, self.branch.algebra.poly
        if term.op == "indicator":
            yield from ((poly(term), False), (poly(ONE - term), False))
        for each in self.prover.hypotheses(branch, *INEQUALITIES, "=="):
            if each.body.args[0].sort == MATRIX or names_in(each.body).isdisjoint(names_in(term) - {OMEGA.name}):
                continue
            if has_means(term) and not has_means(each.body):
                continue
            for values in each.places(branch, [term]):
                written = self.normal(substitute(gap_of(each.body)[0], values | each.at(OMEGA)))
                if written.sort != NUMBER:
                    yield from ((poly(Term("dot", written, side)), True) for side in term.args if term.op == "dot")
                    continue
                gap = poly(written)
                yield gap, each.body.op == "=="
                for size in (atom for atom in branch.atoms_of(gap) if atom.op == "abs"):
                    if (slope := gap.terms.get(next(iter(poly(size).terms)), 0)) < 0:
                        for inside in (size.args[0], -size.args[0]):
                            yield gap + poly(inside - size).scaled(slope), False
