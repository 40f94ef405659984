"""Hölder's inequality for a sum of several q-th roots T, with positive weights w whose sum is W.

From below, (ΣT)^q · Σ w^(q+1)/T^q >= W^(q+1). From above, (ΣT)^q <= W^(q−1) · Σ T^q/w^(q−1). Either leaves an
inequality without those roots. The weights are chosen from a family, by how little they lose at sample points.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations, product
from math import gcd

import numpy as np

from ...kernel.limits import LimitExceeded
from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import ONE, ZERO, Term, negation, substitute
from ..branch import Branch, conclude
from ..evaluation import ApproximatePoint, NoEstimate
from ..polynomial.rewriting import cleared, root_of
from ..ray_points import ray_points
from ..theories.instantiation import is_closed
from .signs import SignProver, above_zero

_MAX_VARIABLES = 5
_ATTEMPTS = 3


@dataclass(frozen=True)
class _RootSum:
    """The sum of the `terms` is to be at least the `bound` if `side` is 1, and at most if it is −1."""

    terms: list[Term]
    coefficients: list[Poly]  # of the root in each term
    radicands: list[Poly]
    degree: int
    side: int
    bound: Term


def by_holder(prover: SignProver, branch: Branch, term: Term, strict: bool, depth: int) -> bool:
    """Prove the sign of a sum with several roots on one side, and at most one on the other."""
    if len(term.free) > _MAX_VARIABLES or (roots := _root_sum(branch, branch.algebra.poly(term))) is None:
        return False
    points = ray_points(branch, term)
    if not points or not prover.prove(branch, roots.bound, True, 0):
        return False
    if not all(prover.prove(branch, part, roots.side > 0, 0) for part in roots.terms):
        return False
    for weights in _best_weights(branch, roots, points):
        with suppress(LimitExceeded):
            positive = all(prover.prove(branch, weight, True, 0) for weight in weights)
            if positive and _compare(prover, branch, roots, weights, term, strict, depth):
                return True
    return False


def _root_sum(branch: Branch, poly: Poly) -> _RootSum | None:
    atoms, roots = branch.algebra.atoms, {}
    for x in poly.unknowns:
        inner = min(branch.algebra.poly(atoms[x].args[1]).unknowns) if atoms[x].op == "/" else x
        is_plain = inner == x or branch.algebra.poly(atoms[x].args[1]) == Poly.of(1, inner)
        if is_plain and not is_closed(atoms[x]) and (root := root_of(branch, inner)) is not None:
            roots[x] = root
    groups: dict[Monomial, Poly] = defaultdict(Poly)
    for monomial, c in poly.terms.items():
        groups[tuple(x for x in monomial if x in roots)] += Poly.of(c, *(x for x in monomial if x not in roots))
    for side in (1, -1):
        own = {m: c.scaled(side) for m, c in groups.items() if m and min(c.scaled(side).terms.values()) > 0}
        degrees = {roots[x][0] for m in own for x in m}
        if len(own) > 1 and len(degrees) == 1 and sum(bool(m) for m in groups) <= len(own) + 1:
            terms = [c * Poly.of(1, *m) for m, c in own.items()]
            bound = branch.term_of(sum(terms, poly.scaled(-side)))
            radicands = [roots[m[0]][1] for m in own]
            return _RootSum(list(map(branch.term_of, terms)), list(own.values()), radicands, min(degrees), side, bound)
    return None


def _weights(branch: Branch, roots: _RootSum, variables: list[Term]) -> Iterator[tuple[list[Term], list[Term]]]:
    """Pairs of lists, whose products are weights: a part of each term, and a linear form that shares its symmetry."""
    atoms, term_of = branch.algebra.atoms, branch.term_of
    numerators = [
        term_of(Poly((tuple(x for x in m if atoms[x].op != "/"), c) for m, c in whole.terms.items()))
        for whole in roots.coefficients
    ]
    radicands, ones = list(map(term_of, roots.radicands)), [ONE] * len(roots.terms)
    parts = [ones, numerators, list(map(term_of, roots.coefficients)), radicands]
    parts += [[a * b for a, b in zip(numerators, other, strict=True)] for other in (numerators, radicands)]
    parts += [[a / b for a, b in zip(other, radicands, strict=True)] for other in (ones, numerators)]
    forms = [ones]
    if (orders := _symmetries(branch, roots.terms, variables)) is not None:
        for row in product(range(5 if len(variables) <= 3 else 3), repeat=len(variables)):
            if gcd(*row) == 1:
                forms.append([Term("+", *(x * n for x, n in zip(order, row, strict=True) if n)) for order in orders])
    forms += [[ONE / form for form in each] for each in forms[1:]]
    return product(map(list, dict.fromkeys(map(tuple, parts))), forms)


def _symmetries(branch: Branch, terms: list[Term], variables: list[Term]) -> list[tuple[Term, ...]] | None:
    """For each term, the order of the variables that turns the first term into it. Rotations are preferred."""
    rotations = [(*variables[k:], *variables[:k]) for k in range(len(variables))]
    images: dict[Poly, tuple[Term, ...]] = {}
    for order in rotations + (list(permutations(variables)) if len(variables) <= 4 else []):
        images.setdefault(branch.algebra.poly(substitute(terms[0], dict(zip(variables, order, strict=True)))), order)
    polys = list(map(branch.algebra.poly, terms))
    return [images[poly] for poly in polys] if all(poly in images for poly in polys) else None


def _best_weights(branch: Branch, roots: _RootSum, points: list[ApproximatePoint]) -> list[list[Term]]:
    """The simplest weights with which the inequality that is left holds at every point."""
    known: dict[Term, np.ndarray] = {}

    def values(term: Term) -> np.ndarray:
        if term not in known:
            if term.op in ("+", "*", "/"):
                known[term] = {"+": np.add, "*": np.multiply, "/": np.divide}[term.op].reduce(
                    list(map(values, term.args))
                )
            else:
                known[term] = np.array([point.value(term) for point in points], dtype=float)
        return known[term]

    q, side, found = roots.degree, roots.side, []
    variables = sorted(Term("+", *roots.terms).free, key=lambda x: x.name)
    with np.errstate(all="ignore"), suppress(NoEstimate):
        powers = (np.array(list(map(values, roots.terms))) / values(roots.bound)) ** (-side * q)
        for part, form in _weights(branch, roots, variables):
            weights = np.array([values(a) * values(b) for a, b in zip(part, form, strict=True)])
            ratios = ((weights / weights.sum(axis=0)) ** (1 + side * q) * powers).sum(axis=0)
            if (weights > 0).all() and (ratios <= 1 + 1e-7).all():
                found.append([b if a == ONE else a if b == ONE else a * b for a, b in zip(part, form, strict=True)])
    return sorted(found, key=lambda weights: _complexity(branch, weights[0]))[:_ATTEMPTS]


def _complexity(branch: Branch, weight: Term) -> tuple[int, int]:
    poly = branch.algebra.poly(weight)
    return max(map(len, poly.terms)) + 2 * sum(atom.op == "/" for atom in branch.atoms_of(poly)), weight.nodes


def _compare(
    prover: SignProver, branch: Branch, roots: _RootSum, weights: list[Term], gap: Term, strict: bool, depth: int
) -> bool:
    """Prove what Hölder's inequality leaves, and then the goal from one inequality of means for each term."""
    q, bound, total, side = roots.degree, roots.bound, Term("+", *weights), roots.side
    n, means, quotients = q if side > 0 else q - 1, [], []
    for t, w in zip(roots.terms, weights, strict=True):
        x, y, divisor = (t * total, bound * w, t) if side > 0 else (bound * w, t * total, w)
        inverse = (ONE / divisor) ** n
        linear = (total if side > 0 else bound) ** n * (x * n - y * (n + 1))
        means.append((divisor, _double_root(x, y, n) * inverse, linear, linear + y ** (n + 1) * inverse))
        quotients.append((w if side > 0 else t) ** (n + 1) * inverse)
    if side > 0:
        left, factor, scale = total ** (q + 1) - bound**q * Term("+", *quotients), bound, total ** (q + 1)
    else:
        left, factor, scale = bound**q - total**n * Term("+", *quotients), total, total * bound**n
    if not prover.prove(branch, left, strict, depth - 1):
        return False
    for divisor, product_form, linear, _ in means:
        null = ONE - (divisor * (ONE / divisor)) ** n
        prover.prepare(branch, null, 0)
        prover.prove(branch, ONE / divisor, True, 0)
        cleared(branch, branch.algebra.poly(null)).conclude(branch, ZERO)
        branch.sign(product_form + null * linear)
    inner = branch.child()
    inner.assume(negation(above_zero(gap, strict)), from_goal=True, stated=False)
    inner.sign(Term("+", *(sum_form for *_, sum_form in means), factor * left, -(scale * gap * q)))
    return conclude(branch, inner, above_zero(gap, strict))


def _double_root(x: Term, y: Term, n: int) -> Term:
    """n·x^(n+1) − (n+1)·x^n·y + y^(n+1), as a product that is at least 0 where x and y are."""
    return (x - y) ** 2 * Term("+", *(Term("*", ONE * (j + 1), *[x] * j, *[y] * (n - 1 - j)) for j in range(n)))
