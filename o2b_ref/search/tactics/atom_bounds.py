"""The bounds that a reader puts on one atom: from a hypothesis, from another atom, or from the atom's own form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ...kernel.operators import log
from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import ONE, Term, lift
from ..branch import Branch, have, product
from ..point_cloud import PointCloud
from ..polynomial.elimination import split
from ..polynomial.rewriting import cleared
from ..proving import Method
from ..sample_points import simple
from ..shapes import pieces_of
from ..theories.instantiation import is_closed
from .log_sums import Prove, logarithm_of_product
from .products import Logarithms
from .signs import above_zero, is_transcendental


class Bound(NamedTuple):
    """A polynomial that should be at least 0, and the steps that make this known."""

    gap: Poly
    justify: Callable[[Branch, Prove], object]
    only: int | None = None  # the one unknown that it is meant to bound


def is_beside_a_logarithm(branch: Branch, poly: Poly, x: int) -> bool:
    """Is an algebraic root beside a logarithm of the same variables, which squaring would square too?"""
    root = branch.algebra.atoms[x]
    logarithms = (atom for atom in branch.atoms_of(poly) if atom.op == "log")
    return not is_transcendental(branch, root) and any(atom.free & root.free for atom in logarithms)


def from_hypotheses(branch: Branch, facts: list[Poly]) -> Iterator[Bound]:
    """Each short fact without its denominators. A bound on an `abs`, `max` or `min` also bounds its pieces."""
    for fact in (fact for fact in facts if len(fact.terms) <= 6):
        signs = branch.signs_of(fact)
        if signs == {0} and not _defines_a_variable(branch, fact):
            continue
        for side in (side for side in (1, -1) if -side not in signs):
            if not _defines_abs(branch, fact):
                yield from _cleared(branch, branch.term_of(fact.scaled(side)))
            for x in fact.unknowns:
                atom, parts = branch.algebra.atoms[x], split(fact.scaled(side), x)
                slope = (len(parts) == 2 and parts[1].constant) or 0
                for value in pieces_of(atom) if (slope > 0 if atom.op == "min" else slope < 0) else ():
                    yield from _cleared(branch, branch.term_of(fact.scaled(side)) + (value - atom) * slope)


def _defines_a_variable(branch: Branch, equation: Poly) -> bool:
    atoms = branch.atoms_of(equation)
    alone = (branch.algebra.atoms[monomial[0]] for monomial in equation.terms if len(monomial) == 1)
    return any(x.is_variable and sum(x in atom.free for atom in atoms) == 1 for x in alone)


def _defines_abs(branch: Branch, fact: Poly) -> bool:
    sizes = (atom for atom in branch.atoms_of(fact) if atom.op == "abs")
    return any(fact == branch.algebra.poly(atom - x).monic()[1] for atom in sizes for x in pieces_of(atom))


def _cleared(branch: Branch, gap: Term) -> Iterator[Bound]:
    form = cleared(branch, branch.algebra.poly(gap))
    numerator = form.numerator.scaled(form.sign)

    def justify(inner: Branch, _: Prove) -> None:
        inner.sign(gap)
        goal = above_zero(inner.term_of(numerator), inner.knows(gap > 0))
        have(inner, goal, lambda b: form.conclude(b, b.term_of(form.numerator)))

    if numerator.constant is None:
        yield Bound(numerator, justify)
        yield from _solved(branch, Bound(numerator, justify))


def _solved(branch: Branch, quadratic: Bound) -> Iterator[Bound]:
    """If a·x² ≤ b·x + c, then 2a·x − b is at most the root of the discriminant."""
    for x in quadratic.gap.unknowns:
        parts = split(quadratic.gap, x)
        if len(parts) != 3 or not parts[1].terms or max(parts[2].terms.values()) > 0:
            continue
        c, b, a = (branch.term_of(part) for part in (*parts[:2], parts[2].scaled(-1)))
        low = a * branch.algebra.atoms[x] * 2 - b
        root = Term("sqrt", branch.term_of(branch.algebra.poly(b * b + a * c * 4)))

        def justify(inner: Branch, prove: Prove, a: Term = a, low: Term = low, root: Term = root) -> None:
            quadratic.justify(inner, prove)
            if prove(inner, a, False):
                inner.sign(a * inner.term_of(quadratic.gap) * 4 + low**2)
                inner.axiom("definition", root)
                inner.sign(a * inner.term_of(quadratic.gap) * 4 + (root * root - root.args[0]))
                compare_squares(inner, low, root, strict=False)

        yield Bound(branch.algebra.poly(root - low), justify, x)


def from_form(branch: Branch, cloud: PointCloud, atom: Term, others: list[Term], leaf: Method) -> Iterator[Bound]:
    """`others` are the atoms beside it, and `leaf` proves side conditions."""
    if atom.op in ("max", "min"):
        side = 1 if atom.op == "max" else -1
        mean = Term("+", *((atom - arg) * side for arg in atom.args))
        yield Bound(branch.algebra.poly(mean), lambda inner, _: inner.sign(mean))
    elif atom.op == "abs":
        yield from (Bound(branch.algebra.poly(atom - value), lambda *_: None) for value in pieces_of(atom))
    elif atom.op == "sqrt":
        yield from _root_bounds(branch, atom)
    elif atom.op in ("exp", "log"):
        yield from _tangents(branch, atom)
    if atom.op in ("sqrt", "log", "exp"):
        arguments = [other.args[0] for other in others if other.op == atom.op and other != atom]
        for argument in [*arguments, *_extremes(branch, cloud, atom.args[0])]:
            yield _increasing(branch, atom, atom.with_args(argument))
            if is_closed(argument):
                yield _increasing(branch, atom.with_args(argument), atom)
        if atom.op == "log":
            yield from _expansion(branch, atom, leaf)
            products = [x for count in (2, 3) for x in combinations_with_replacement(arguments[:3], count)]
            for factors in (x for count in (1, 2) for x in combinations(arguments[:3], count)):
                products += [(c, *factors) for c in _extremes(branch, cloud, atom.args[0] / Term("*", *factors))[-1:]]
            yield from (_below_a_product(branch, atom, factors) for factors in products)


def _expansion(branch: Branch, atom: Term, leaf: Method) -> Iterator[Bound]:
    """The logarithm of a product is a sum of logarithms."""

    def expand(inner: Branch, *_: Prove) -> Term | None:
        return Logarithms(inner, leaf).of(atom.args[0])

    if (total := expand(branch.child())) is not None and (gap := branch.algebra.poly(total - atom)).terms:
        yield from (Bound(gap.scaled(side), expand) for side in (1, -1))


def _tangents(branch: Branch, atom: Term) -> Iterator[Bound]:
    """1 − 1/y ≤ log y ≤ y − 1. For an exponential, y is the atom."""
    y, logarithm = (atom, atom.args[0]) if atom.op == "exp" else (atom.args[0], atom)
    for gap, points, null in (
        (y - 1 - logarithm, (y, ONE), log(y) - logarithm),
        (y * logarithm - y + 1, (ONE, y), y * (logarithm - log(y))),
    ):

        def justify(inner: Branch, _: Prove, gap: Term = gap, at: Sequence[Term] = points, null: Term = null) -> None:
            inner.axiom("log_tangent", *at)
            inner.sign((gap - null) + null)

        yield Bound(branch.algebra.poly(gap), justify)


def _extremes(branch: Branch, cloud: PointCloud, term: Term) -> list[Term]:
    """Short numbers just outside the range of a term."""
    values = cloud.values(branch.algebra.poly(term))
    if not np.isfinite(values).all():
        return []
    ends = []
    for end, outward in ((float(values.min()), -1), (float(values.max()), 1)):
        near = simple(end) if abs(end) > 1e-3 else Fraction(0)
        if abs(end) < 1e3:
            ends.append(lift(near if (near - end) * outward >= 0 else simple(end + outward * abs(end) / 10)))
    return ends


def _increasing(branch: Branch, low: Term, high: Term) -> Bound:
    """One increasing function at two arguments."""

    def justify(inner: Branch, prove: Prove) -> None:
        x, y = low.args[0], high.args[0]
        if not prove(inner, y - x, False) or (low.op != "exp" and not prove(inner, x, low.op == "log")):
            return
        inner.sign((y - x) + x)
        if low.op == "log":
            inner.axiom("log_order", x, y)
        elif low.op == "sqrt":
            _by_squares(inner, prove, low, high)
        else:
            for atom in (low, high):
                inner.axiom("definition", atom)
            inner.sign((y - x) + (log(high) - y) - (log(low) - x))
            inner.axiom("log_order", high, low)

    return Bound(branch.algebra.poly(high - low), justify)


def _below_a_product(branch: Branch, atom: Term, factors: tuple[Term, ...]) -> Bound:
    whole, total = Term("*", *factors), Term("+", *map(log, factors))

    def justify(inner: Branch, prove: Prove) -> None:
        if all(prove(inner, factor, True) for factor in factors) and prove(inner, whole - atom.args[0], False):
            logarithm_of_product(inner, factors)
            inner.axiom("log_order", atom.args[0], whole)
            inner.sign((log(whole) - atom) - (log(whole) - total))

    return Bound(branch.algebra.poly(total - atom), justify)


def _by_squares(branch: Branch, prove: Prove, low: Term, high: Term) -> None:
    if prove(branch, high, False) and prove(branch, high * high - low * low, False):
        compare_squares(branch, low, high, strict=False)


def compare_squares(branch: Branch, low: Term, high: Term, *, strict: bool) -> None:
    """From high ≥ 0 and the order of the squares, conclude the order of the two terms."""

    def steps(inner: Branch) -> None:
        inner.sign((low - high) * ((low - high) + high * 2))

    have(branch, low < high if strict else low <= high, steps)


def _root_bounds(branch: Branch, atom: Term) -> Iterator[Bound]:
    """The root of a sum is at most the sum of the roots, and the root of a product is the product of the roots."""
    radicand = branch.algebra.poly(atom.args[0])
    roots = [_root_of_monomial(branch, m, c) for m, c in radicand.terms.items() if c > 0]
    if not 0 < len(roots) <= 6 or any(root is None for root in roots):
        return
    total = Term("+", *(root for root in roots if root is not None))
    if (gap := branch.algebra.poly(total - atom)).terms:
        yield Bound(gap, lambda inner, prove: _by_squares(inner, prove, atom, total))
        if len(radicand.terms) == 1:
            yield Bound(gap.scaled(-1), lambda inner, prove: _by_squares(inner, prove, total, atom))


def _root_of_monomial(branch: Branch, monomial: Monomial, coefficient: Fraction) -> Term | None:
    atoms = branch.algebra.atoms
    constant = Poly.of(coefficient, *(x for x in monomial if is_closed(atoms[x])))
    factors = [Term("sqrt", branch.term_of(constant))]
    for x, n in Counter(x for x in monomial if not is_closed(atoms[x])).items():
        atom, signed = atoms[x], branch.knows(atoms[x] >= 0)
        if n % 2 and not signed:
            return None
        root = ONE / Term("sqrt", atom.args[1]) if atom.op == "/" else Term("sqrt", atom)
        factors.append(product(Fraction(1), [(atom if signed else Term("abs", atom), n // 2), (root, n % 2)]))
    return Term("*", *factors)


def majorant(branch: Branch, poly: Poly, sizes: dict[int, Term]) -> Bound | None:
    """The terms that hold unknowns of either sign are at least minus the product of these unknowns' `sizes`."""
    gaps, lemmas = [], []
    for monomial, c in poly.terms.items():
        factors = [x for x in monomial if x in sizes]
        if not factors or (c > 0 and all(factors.count(x) % 2 == 0 for x in factors)):
            continue
        value, size = branch.algebra.atoms[factors[0]], sizes[factors[0]]
        for x in factors[1:]:
            u, v = branch.algebra.atoms[x], sizes[x]
            lemmas += [(size - value) * (v + s) + (size + value) * (v - s) for s in (u, -u)]
            value, size = value * u, size * v
        rest = branch.term_of(Poly.of(abs(c), *(x for x in monomial if x not in sizes)))
        gaps.append(rest * (size + value if c > 0 else size - value))
    if not gaps:
        return None
    gap = Term("+", *gaps)

    def justify(inner: Branch, _: Prove) -> None:
        for lemma in (*lemmas, gap):
            inner.sign(lemma)

    return Bound(branch.algebra.poly(gap), justify)
