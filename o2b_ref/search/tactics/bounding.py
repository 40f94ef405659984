"""The bounding tactic: a chain of estimates, each of which bounds one atom or one term in the safe direction.

It is how loose bounds with many constants, roots and maxima are proved on paper. A cloud of points tells which
estimates leave the inequality true.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import islice, permutations
from math import ceil
from operator import and_
from typing import NamedTuple

import numpy as np

from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import TRUE, Term, equal
from ..branch import Branch, have, suppose
from ..point_cloud import PointCloud
from ..polynomial.coefficients import by_coefficients
from ..polynomial.elimination import split
from ..polynomial.rewriting import ONE, TooLarge, cleared, from_powers
from ..shapes import pieces_of
from ..theories.instantiation import is_closed
from .atom_bounds import (
    Bound,
    compare_squares,
    from_form,
    from_hypotheses,
    is_beside_a_logarithm,
    majorant,
)
from .log_sums import compare_logarithms
from .signs import DEPTH, SignProver, above_zero, is_transcendental

_LONGEST_CHAIN, _MAX_TERMS, _ALTERNATIVES = 12, 80, 3


class _Estimate(NamedTuple):
    """`scale` times the polynomial at hand is `weaker` plus `factor` times the gap of the `bound`."""

    bound: Bound
    weaker: Poly
    factor: Poly = ONE
    scale: Poly = ONE


def by_bounding(signs: SignProver, branch: Branch, f: Term, strict: bool) -> bool:
    """Prove that f is at least 0, or above 0. A curve in one variable is left to derivatives and enclosures."""
    poly = branch.algebra.poly(f)
    if len(poly.terms) > _MAX_TERMS or (len(f.free) < 2 and is_transcendental(branch, f)):
        return False
    cloud = PointCloud(branch, poly)
    return len(cloud) > 0 and _Chain(signs, cloud, branch).prove(branch, f, strict, _LONGEST_CHAIN)


class _Chain:
    def __init__(self, signs: SignProver, cloud: PointCloud, branch: Branch) -> None:
        self.signs, self.cloud, self.clock = signs, cloud, signs.refuter.clock
        self._hypotheses = list(from_hypotheses(branch, cloud.facts))
        self._seen: set[tuple[Poly, bool]] = set()

    def prove(self, branch: Branch, term: Term, strict: bool, length: int) -> bool:
        goal, poly = above_zero(term, strict), branch.algebra.poly(term)
        branch.sign(term)
        if branch.knows(goal) or poly.constant is not None:
            return branch.knows(goal)
        self.clock.check()

        def method(inner: Branch) -> bool:
            self.signs.prepare(inner, term, 0)
            self._sign_denominators(inner, poly, length)
            form = cleared(inner, poly)
            content, core = _without_content(inner, form.numerator.scaled(form.sign), strict)
            if self._core(inner, core, strict, length):
                form.conclude(inner, inner.term_of(content.scaled(form.sign)) * inner.term_of(core))
            return inner.knows(goal)

        try:
            return suppose(branch, TRUE, goal, method, stated=False)
        except TooLarge:
            return False

    def _sign_denominators(self, branch: Branch, poly: Poly, length: int) -> None:
        for atom in branch.atoms_of(poly) if length else ():
            if atom.op == "/" and not (branch.knows(atom > 0) or branch.knows(atom < 0)):
                for side in (atom.args[1], -atom.args[1]):
                    if self.cloud.is_nonnegative(branch.algebra.poly(side)) and self.prove(
                        branch, side, False, length - 1
                    ):
                        self.signs.prepare(branch, atom, 0)

    def _core(self, branch: Branch, poly: Poly, strict: bool, length: int) -> bool:
        term = branch.term_of(poly)
        goal = above_zero(term, strict)
        if is_closed(term):
            return self.signs.prove(branch, term, strict, 0)
        branch.sign(term)
        if branch.knows(goal):
            return True
        if (key := (poly.monic()[1], strict)) in self._seen or not self.cloud.is_nonnegative(poly):
            return False
        for written in by_coefficients(branch, poly, lambda constant: self.signs.prove(branch, constant, False, 0)):
            branch.sign(written)
            if branch.knows(goal):
                return True
        self._seen.add(key)
        for move in self._moves(branch, poly, strict, length - 1) if length and len(poly.terms) <= _MAX_TERMS else ():
            with self.clock.share(0.75):
                move()
            if branch.knows(goal):
                self._seen.remove(key)
                return True
        return False

    def _moves(self, branch: Branch, poly: Poly, strict: bool, length: int) -> Iterator[Callable[[], object]]:
        atoms = {x: branch.algebra.atoms[x] for x in poly.unknowns if not is_closed(branch.algebra.atoms[x])}
        atoms = dict(sorted(atoms.items(), key=lambda item: (-item[1].nodes, item[0])))
        term = branch.term_of(poly)
        piecewise = [x for x, atom in atoms.items() if pieces_of(atom)]
        piecewise = [x for x in piecewise if all(self.cloud.is_nonnegative(p) for _, p in _pieces(branch, poly, x))]
        cases = [partial(self._each_piece, branch, poly, x, strict, length) for x in piecewise[:1]]
        if cases and not _is_a_size(branch, atoms[piecewise[0]]):
            yield from cases
            return
        roots = [x for x, atom in atoms.items() if atom.op == "sqrt" and len(split(poly, x)) == 2]
        plain = not any(pieces_of(atom) or atom.op == "sqrt" for atom in atoms.values())
        if len(term.free) == 1 and is_transcendental(branch, term):
            yield partial(self.signs.prove, branch, term, strict, DEPTH)
        if any(atom.op in ("exp", "^") for atom in atoms.values()):
            yield partial(compare_logarithms, self.signs, branch, poly, strict, partial(self.prove, length=length))
        estimates = sorted(self._estimates(branch, poly, atoms), key=lambda each: _difficulty(branch, each.weaker))
        moves = [partial(self._estimated, branch, poly, each, strict, length) for each in estimates[:_ALTERNATIVES]]
        squarings = (self._squaring(branch, poly, x, strict, length) for x in roots)
        yield from moves[:1]
        yield from islice(filter(None, squarings), 1)
        yield from moves[1:] + cases
        if undecided := [atom for atom in atoms.values() if self._changes_piece(branch, atom)]:
            yield partial(self._cases, branch, undecided[-1], term, strict, length)
        if plain and length < _LONGEST_CHAIN - 1:
            yield partial(self.signs.refuter.by_contradiction, branch, above_zero(term, strict), 1)
            yield partial(self.signs.prove, branch, term, strict, 2)

    def _changes_piece(self, branch: Branch, atom: Term) -> bool:
        values = pieces_of(atom)
        orders = (branch.algebra.poly(u - v) for u, v in permutations(values, 2))
        return len(values) == 2 and not any(map(self.cloud.is_nonnegative, orders))

    def _cases(self, branch: Branch, atom: Term, term: Term, strict: bool, length: int) -> None:
        """Start again where the atom is one of its pieces, and where it is the other."""

        def method(inner: Branch) -> bool:
            cloud = PointCloud(inner, inner.algebra.poly(term))
            return _Chain(self.signs, cloud, inner).prove(inner, term, strict, length)

        self.signs.cases(branch, Term(">", *pieces_of(atom)), above_zero(term, strict), method)

    def _each_piece(self, branch: Branch, poly: Poly, x: int, strict: bool, length: int) -> None:
        """An `abs`, `max` or `min` is one of its pieces, so it is enough that the inequality holds with each."""
        atom, goal = branch.algebra.atoms[x], above_zero(branch.term_of(poly), strict)
        for value, piece in _pieces(branch, poly, x):
            if not self.prove(branch, branch.term_of(piece), strict, length):
                return
            same = branch.algebra.poly(atom - value)
            steps = branch.term_of(piece) + branch.term_of(_divided(poly, same, x)[1]) * (atom - value)

            def method(inner: Branch, steps: Term = steps) -> bool:
                inner.sign(steps)
                return True

            suppose(branch, equal(atom, value), goal, method, stated=False)
        have(branch, goal, lambda _: None)

    def _squaring(self, branch: Branch, poly: Poly, x: int, strict: bool, length: int) -> Callable[[], None] | None:
        """Put the terms with one root on a side of their own, and compare the squares of the sides."""
        rest = split(poly, x)[0]
        sides = [(high, high - poly) for high in (rest, poly - rest)]
        found = next((pair for pair in sides if all(map(self.cloud.is_nonnegative, pair))), None)
        if found is None or not rest.terms or len(poly.terms) > 12 or is_beside_a_logarithm(branch, poly, x):
            return None
        high, low = map(branch.term_of, found)

        def move() -> None:
            if self.prove(branch, high, False, length) and self.prove(branch, high**2 - low**2, strict, length):
                compare_squares(branch, low, high, strict=strict)

        return move

    def _estimates(self, branch: Branch, poly: Poly, atoms: dict[int, Term]) -> Iterator[_Estimate]:
        holds, leaf = self.cloud.is_nonnegative, partial(self.signs.side_condition, depth=0)
        present = {x for fact in (poly, *self.cloud.facts) for x in fact.unknowns}
        sizes = {x: Term("abs", atom) for x, atom in atoms.items() if branch.signs_of(Poly.of(1, x)) >= {-1, 1}}
        sizes = {x: size for x, size in sizes.items() if branch.algebra.poly(size).unknowns <= present}
        if (bound := majorant(branch, poly, sizes)) is not None and holds(poly - bound.gap):
            yield _Estimate(bound, poly - bound.gap)
        for x, atom in atoms.items():
            self.clock.check()
            for bound in (*self._hypotheses, *from_form(branch, self.cloud, atom, branch.atoms_of(poly), leaf)):
                if bound.only not in (None, x) or x not in bound.gap.unknowns:
                    continue
                if any(part.terms for part in split(bound.gap, x)[1:-1]):
                    continue
                lead = split(bound.gap, x)[-1]
                for side in (side for side in (1, -1) if holds(lead.scaled(side))):
                    weaker, factor, scale = _divided(poly, bound.gap.scaled(side), x)
                    if factor.terms and holds(factor.scaled(side)) and holds(weaker) and holds(bound.gap):
                        yield _Estimate(bound, weaker, factor.scaled(side), scale)
        yield from self._term_by_term(branch, poly)

    def _term_by_term(self, branch: Branch, poly: Poly) -> Iterator[_Estimate]:
        """A negative term is at most a share of one positive term, or of them all, that the others can spare."""
        terms = _terms(branch, poly)
        positive = [term for term in terms if self.cloud.is_nonnegative(term)]
        negative = [term for term in terms if term not in positive]
        if len(negative) < 2:
            return
        for part in (part for part in negative if any(atom.args for atom in branch.atoms_of(part))):
            for cover in [*positive[:8], sum(positive, Poly())]:
                size = self.cloud.values(cover)
                with np.errstate(all="ignore"):
                    needed, spare = (self.cloud.values(p) / size for p in (part.scaled(-1), poly - part))
                usable = np.isfinite(needed) & np.isfinite(spare)
                if usable.any() and (share := _simplest(needed[usable].max(), min(1, spare[usable].min()))):
                    gap = branch.term_of(cover.scaled(share) + part)
                    bound = Bound(branch.algebra.poly(gap), lambda inner, prove, gap=gap: prove(inner, gap, False))  # type: ignore[misc]
                    if self.cloud.is_nonnegative(bound.gap) and self.cloud.is_nonnegative(poly - bound.gap):
                        yield _Estimate(bound, poly - bound.gap)
                        break

    def _estimated(self, branch: Branch, poly: Poly, estimate: _Estimate, strict: bool, length: int) -> None:
        gap, weaker, factor, scale = map(branch.term_of, (estimate.bound.gap, *estimate[1:]))
        prove = partial(self.prove, length=length)
        estimate.bound.justify(branch, prove)
        if not (branch.knows(gap >= 0) and prove(branch, scale, True) and prove(branch, factor, False)):
            return
        has_room = strict and branch.knows(gap > 0) and self.signs.prove(branch, factor, True, 0)
        if prove(branch, weaker, strict and not has_room):
            branch.sign(weaker + factor * gap)
            term = branch.term_of(poly)
            have(branch, above_zero(term, strict), lambda inner: inner.sign(scale * term))


def _divided(poly: Poly, divisor: Poly, x: int) -> tuple[Poly, Poly, Poly]:
    """Pseudo-division by a·x^k + b: the remainder, the quotient, and the power of a that `poly` is multiplied by."""
    parts, (rest, *_, lead) = split(poly, x), (powers := split(divisor, x))
    degree, quotient, scale = len(powers) - 1, Poly(), ONE
    while len(parts) > degree:
        if not (top := parts.pop()).terms:
            continue
        if lead.constant is None:
            parts, quotient, scale = [part * lead for part in parts], quotient * lead, scale * lead
        else:
            top = top.scaled(1 / lead.constant)
        quotient += top * Poly.of(1, *[x] * (len(parts) - degree))
        parts[len(parts) - degree] -= top * rest
    return from_powers(parts, Poly.of(1, x)), quotient, scale


def _is_a_size(branch: Branch, atom: Term) -> bool:
    """Is it the `abs` of one unknown? That is better bounded as it stands than taken apart."""
    argument = branch.algebra.poly(atom.args[0])
    return atom.op == "abs" and any(argument == Poly.of(1, x) for x in argument.unknowns)


def _pieces(branch: Branch, poly: Poly, x: int) -> list[tuple[Term, Poly]]:
    """The values that a piecewise atom may have, each with the polynomial at that value."""
    return [(v, from_powers(split(poly, x), branch.algebra.poly(v))) for v in pieces_of(branch.algebra.atoms[x])]


def _without_content(branch: Branch, poly: Poly, strict: bool) -> tuple[Poly, Poly]:
    """The common factor of the terms, as far as it is known not to be negative, and the other factor."""
    common = reduce(and_, map(Counter, poly.terms)) if poly.terms else Counter()
    for x, n in common.items():
        signs = branch.signs_of(Poly.of(1, x))
        common[x] = 0 if strict and 0 in signs else n - n % 2 if -1 in signs else n
    core = Poly((tuple((Counter(m) - common).elements()), c) for m, c in poly.terms.items())
    return Poly.of(1, *common.elements()), core


def _terms(branch: Branch, poly: Poly) -> list[Poly]:
    """The terms, with constant atoms as part of their coefficients."""
    groups = defaultdict[Monomial, Poly](Poly)
    for monomial, c in poly.terms.items():
        groups[tuple(x for x in monomial if not is_closed(branch.algebra.atoms[x]))] += Poly.of(c, *monomial)
    return list(groups.values())


def _difficulty(branch: Branch, poly: Poly) -> tuple[int, int]:
    """The size of the atoms that are left, and the number of terms."""
    return sum(atom.nodes**2 for atom in branch.atoms_of(poly) if not is_closed(atom)), len(poly.terms)


def _simplest(low: float, high: float) -> Fraction | None:
    """A fraction with a small denominator between two positive numbers, away from both if there is room."""
    if not 0 < low <= high * 1.0001:
        return None
    low, high = (
        (low + (high - low) / 3, high - (high - low) / 3) if high > 1.05 * low else (low / 1.0001, high * 1.0001)
    )
    fractions = (Fraction(ceil(low * n), n) for n in (*range(1, 13), *(2**k for k in range(4, 40))))
    return next((share for share in fractions if share <= high), None)
