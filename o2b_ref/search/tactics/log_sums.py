"""Tactics for sums of logarithms: the log-sum inequality, and comparing two products by their logarithms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import gcd, lcm

from ...kernel.operators import log
from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import ONE, TRUE, ZERO, Term
from ..branch import Branch, suppose
from ..polynomial.elimination import split
from ..polynomial.grouping import without_content
from ..polynomial.rewriting import cleared
from .signs import SignProver, above_zero

_MAX_FACTORS = 6
Prove = Callable[[Branch, Term, bool], bool]  # makes it known that a term is at least 0, or above 0 if strict
_Group = tuple[Poly, dict[Term, Fraction]]  # a weight, and the multiple of it that each argument's logarithm has
_Ratio = tuple[Term, list[Term], list[Term]]  # a weight, and the factors above and below the line


def logarithm_of_product(branch: Branch, factors: Sequence[Term]) -> Term:
    """The product of some positive factors. It becomes known that its logarithm is the sum of theirs."""
    whole, *rest = factors or [ONE]
    nulls = [ZERO]
    for factor in rest:
        branch.axiom("log_product", whole, factor)
        nulls.append(log(whole * factor) - log(whole) - log(factor))
        whole *= factor
        branch.sign(whole)
    branch.sign(Term("+", *nulls))
    return whole


def by_logarithms(signs: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
    """Compare two products with a varying exponent by their logarithms, in which the exponents are factors."""
    form = cleared(branch, branch.algebra.poly(f))
    whole = form.numerator.scaled(form.sign)
    if any(atom.op == "^" and atom.args[1].free for atom in branch.atoms_of(whole)):
        compare_logarithms(signs, branch, whole, strict, partial(signs.prove, depth=depth - 1))
        if branch.knows(above_zero(branch.term_of(whole), strict)):
            form.conclude(branch, branch.term_of(form.numerator))
    return branch.knows(above_zero(f, strict))


def compare_logarithms(signs: SignProver, branch: Branch, poly: Poly, strict: bool, prove: Prove) -> None:
    """Show the sign of a difference of two products, which differ in their exponentials and real powers."""
    atoms, groups = branch.algebra.atoms, defaultdict[Monomial, Poly](Poly)
    for monomial, c in poly.terms.items():
        groups[tuple(x for x in monomial if atoms[x].op in ("exp", "^") and atoms[x].free)] += Poly.of(c, *monomial)
    if len(groups) != 2 or any(len(part.terms) > 3 for part in groups.values()):
        return
    low = [part.scaled(-1) for part in groups.values() if signs.samples.signs(branch, branch.term_of(part)) == {-1}]
    if len(low) != 1:
        return
    sides, logarithms = [], []
    for side in (low[0], poly + low[0]):
        common, rest = without_content(side)
        factors = [branch.term_of(rest), *(atoms[x] for x in common.elements())]
        if not all(prove(branch, factor, True) for factor in factors):
            return
        sides.append(logarithm_of_product(branch, factors))
        logarithms.append(Term("+", *map(_logarithm, factors)))
    if prove(branch, logarithms[1] - logarithms[0], strict):
        branch.axiom("log_order", sides[1], sides[0])
        signs.by_linear_facts(branch, above_zero(log(sides[1]) - log(sides[0]), strict))


def _logarithm(factor: Term) -> Term:
    if factor.op == "^":
        return factor.args[1] * log(factor.args[0])
    return factor.args[0] if factor.op == "exp" else log(factor)


def by_log_sum(signs: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
    """Write the logarithms as a sum of terms w·log r with weights w ≥ 0, and use log r ≥ 1 − 1/r in each."""
    poly, atoms = branch.algebra.poly(f), branch.algebra.atoms
    logarithms = [x for x in sorted(poly.unknowns) if atoms[x].op == "log"]
    if len(logarithms) < 3 or any(sum(x in logarithms for x in monomial) > 1 for monomial in poly.terms):
        return False
    coefficients = {atoms[x].args[0]: split(poly, x)[1] for x in logarithms}
    signed = {side: [c.scaled(side) for c in coefficients.values()] for side in (1, -1)}
    weights = {side: [c for c in signed[side] if signs.plausible(branch, branch.term_of(c), False)] for side in signed}
    for side in (1, -1):
        groups = _grouped(coefficients, [*sorted(weights[side], key=lambda c: len(c.terms)), *weights[-side]])
        ratios = [ratio for group in groups for ratio in _ratio(branch, group)]
        if len(groups) < 2 or len(ratios) < len(groups):
            continue
        weaker = branch.term_of(branch.algebra.poly(Term("+", f, *(-w * _slack(*r) for w, *r in ratios))))

        def method(inner: Branch, weaker: Term = weaker, ratios: list[_Ratio] = ratios) -> bool:
            if signs.prove(inner, weaker, strict, depth - 1) and all(_tangent(signs, inner, *r) for r in ratios):
                inner.sign(Term("+", weaker, *(w * _slack(*r) for w, *r in ratios)))
            return True

        if suppose(branch, TRUE, above_zero(f, strict), method, stated=False):
            return True
    return False


def _grouped(coefficients: dict[Term, Poly], weights: list[Poly]) -> list[_Group]:
    """Express the coefficients in a basis that is taken from the first of the weights. Empty if they do not suffice."""
    basis: list[Poly] = []
    echelon: list[tuple[Poly, Poly]] = []  # a combination of the basis, and its multiples as a linear form

    def reduced(poly: Poly) -> tuple[Poly, Poly]:
        used = Poly()
        for row, form in echelon:
            multiple = poly.terms.get(max(row.terms), 0) / row.terms[max(row.terms)]
            poly, used = poly - row.scaled(multiple), used + form.scaled(multiple)
        return poly, used

    for weight in weights:
        rest, used = reduced(weight)
        if rest.terms:
            echelon.append((rest, Poly.of(1, len(basis)) - used))
            basis.append(weight)
    found = {argument: reduced(coefficient) for argument, coefficient in coefficients.items()}
    if any(rest.terms for rest, _ in found.values()):
        return []
    return [
        (weight, {argument: used.terms[i,] for argument, (_, used) in found.items() if (i,) in used.terms})
        for i, weight in enumerate(basis)
    ]


def _ratio(branch: Branch, group: _Group) -> Iterator[_Ratio]:
    """The group as one weighted logarithm, unless that takes too many factors."""
    weight, multiples = group
    unit = Fraction(gcd(*(c.numerator for c in multiples.values())), lcm(*(c.denominator for c in multiples.values())))
    if sum(map(abs, multiples.values())) <= _MAX_FACTORS * unit:
        above, below = ([x for x, c in multiples.items() for _ in range(int(side * c / unit))] for side in (1, -1))
        yield branch.term_of(weight.scaled(unit)), above, below


def _slack(above: list[Term], below: list[Term]) -> Term:
    """log r − 1 + 1/r."""
    inverse = Term("*", ONE, *below, *(ONE / x for x in above))
    return Term("+", *map(log, above), *(-log(x) for x in below), inverse - 1)


def _tangent(signs: SignProver, branch: Branch, weight: Term, above: list[Term], below: list[Term]) -> bool:
    """Make it known that the weight and the slack are at least 0."""
    inverse = Term("*", ONE, *(ONE / x for x in above))
    if not signs.prove(branch, weight, False, 1) or not all(signs.prove(branch, x, True, 1) for x in above + below):
        return False
    top, bottom = logarithm_of_product(branch, above), logarithm_of_product(branch, below)
    if not signs.prove(branch, inverse, True, 0) or not signs.vanishes(branch, top * inverse - 1):
        return False
    branch.axiom("log_tangent", bottom, top)
    ratio = log(top) - log(bottom)
    tangent = inverse * (bottom - top + top * ratio) - (top * inverse - 1) * (ratio - 1)
    expansions = [log(whole) - Term("+", ZERO, *map(log, parts)) for whole, parts in ((top, above), (bottom, below))]
    branch.sign(tangent - expansions[0] + expansions[1])
    return branch.knows(_slack(above, below) >= 0)
