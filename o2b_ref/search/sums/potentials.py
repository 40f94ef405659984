"""Guesses at a potential G, such that a sum of f(k) can be bounded through the sign of f(k) + G(k) − G(k − 1)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, ONE, ZERO, Term, instance, substitute
from ..branch import Branch, excess, subterms
from ..clock import uncounted
from ..polynomial.elimination import split
from ..shapes import added, factors, has_elements, multiplied, normalised, offset, replaced, summands, sums_in
from ..theories.sums import known_foralls, places_for, relations_in

_MAX_TERMS, _MAX_ESTIMATES = 80, 7
_CONVERSE = {"<": ">", ">": "<", "=": "=", "!": "!"}


def cancelled(branch: Branch, poly: Poly) -> Poly:
    """The polynomial without x·(1/x) in its monomials. It is the same wherever those quotients are defined."""
    atoms, pairs = branch.algebra.atoms, {}
    for x in poly.unknowns:
        if atoms[x].op == "/" and len((divisor := branch.algebra.poly(atoms[x].args[1])).terms) == 1:
            pairs[x] = min(divisor.unknowns)
    terms = []
    for monomial, coefficient in poly.terms.items():
        powers = Counter(monomial)
        for x, y in pairs.items():
            powers.subtract(dict.fromkeys((x, y), min(powers[x], powers[y])))
        terms.append((tuple(sorted(powers.elements())), coefficient))
    return Poly(terms)


def with_atoms(poly: Poly, unknowns: set[int]) -> Poly:
    """The monomials in which one of these unknowns occurs."""
    return Poly((monomial, c) for monomial, c in poly.terms.items() if not unknowns.isdisjoint(monomial))


def varying(branch: Branch, poly: Poly, k: Term) -> set[int]:
    return {x for x in poly.unknowns if k in branch.algebra.atoms[x].free}


def _both_ways(relation: Term) -> list[tuple[Term, Term, str]]:
    left, right = relation.args
    return [(left, right, relation.op[0]), (right, left, _CONVERSE[relation.op[0]])]


def with_bounds(branch: Branch, term: Term) -> list[Term]:
    """The term with the values that equations give its elements, and also with their upper bounds, or lower ones."""
    found = []
    bounds = [
        (old, new, kind)
        for statement in known_foralls(branch)
        for place in places_for(branch, statement, term)[:1]
        for relation in relations_in(instance(statement, place))
        for old, new, kind in _both_ways(relation)
        if has_elements(old) and (kind == "=" or new != ZERO) and old.op not in ("floor", "max_over", "min_over")
    ]
    for wanted in ("=", "=<", "=>"):
        values: dict[Term, Term] = {}
        for old, new, kind in bounds:
            if old.op == "abs" and (kind, wanted) == ("<", "=>"):
                values[old.args[0]] = -new
            elif kind in wanted and new not in values:
                values[old] = new
                values |= {old.args[0]: new} if old.op == "abs" else {}
                values |= {Term("dot", *old.args * 2): new**2} if old.op == "norm" else {}
        result = term
        for old, new in values.items():
            result = replaced(result, old.__eq__, new)
        found.append(result)
    return [result for result in dict.fromkeys(found) if result != term]


def estimates(branch: Branch, term: Term, k: Term) -> list[Term]:
    """The term, and what becomes of it when a hypothesis about all indices replaces one of its atoms, or several."""
    poly = branch.algebra.poly
    found = [poly(term)]
    for source in found:
        for statement in known_foralls(branch):
            for place in places_for(branch, statement, branch.term_of(source))[:2]:
                for relation in relations_in(instance(statement, place)):
                    if relation.op == "!=" or relation.args[0].sort != NUMBER:
                        continue
                    gap = poly(excess(relation)[0])
                    for x in sorted(varying(branch, gap, k) & source.unknowns):
                        own, theirs = split(source, x), split(gap, x)
                        is_one_power = len(own) == len(theirs) and not any(
                            part.terms for part in own[1:-1] + theirs[1:-1]
                        )
                        if is_one_power and len(theirs[-1].terms) == 1 and theirs[0].terms:
                            value = poly(-branch.term_of(theirs[0]) / branch.term_of(theirs[-1]))
                            new = cancelled(branch, own[0] + own[-1] * value)
                            if new not in found and len(found) < _MAX_ESTIMATES and len(new.terms) <= _MAX_TERMS:
                                found.append(new)
    terms = [term, *map(branch.term_of, found[1:])]
    bounded = [each for source in terms for each in with_bounds(branch, source)]
    unique: dict[Poly, Term] = {}
    for each in [term, *bounded, *terms]:
        unique.setdefault(poly(each), each)
    return list(unique.values())


def telescoping(branch: Branch, poly: Poly, k: Term) -> Iterator[tuple[Poly, Poly]]:
    """Pairs (H, r) with poly = H(k) − H(k − 1) + r(k). The last has H = 0.

    H takes the monomials with an atom that also occurs at k − 1: those of all sequences, or of one.
    """

    def earlier(part: Poly) -> Poly:
        return branch.algebra.poly(substitute(branch.term_of(part), {k: k - 1}))

    later: dict[str, set[int]] = {}
    for x in sorted(varying(branch, poly, k)):
        if (atom := branch.algebra.atoms[x]) != k and earlier(Poly.of(1, x)).unknowns <= poly.unknowns:
            for name in {part.name for part in atom.walk() if part.is_element} or {""}:
                later.setdefault(name, set()).add(x)
    choices = [set().union(*later.values()), *(later[name] for name in sorted(later))] if later else []
    for part in dict.fromkeys(with_atoms(poly, unknowns) for unknowns in choices):
        yield part, poly - part + earlier(part)
    yield Poly(), poly


def from_the_bound(branch: Branch, bound: Term, n: Term, first: Term, last: Term) -> Iterator[Term]:
    """The claimed bound as a function of the upper limit, then of the lower, and then shared out among the terms."""
    for x in sorted(last.free & bound.free, key=lambda x: x.name):
        if (distance := offset(branch, last, x)) is not None:
            place = normalised(branch, n - distance)
            moving = added(part if sign > 0 else -part for sign, part in summands(bound) if x in part.free)
            yield substitute(moving, {x: place})
            yield in_indices(moving, x, place)
    start = [part if sign > 0 else -part for sign, part in summands(bound) if _at_the_start(part)]
    if start and not first.free:
        yield -_advanced(added(start), normalised(branch, n + 1 - first))
    if bound != ZERO:
        length, parts = normalised(branch, last - first + 1), factors(bound)
        own = next((i for i, part in enumerate(parts) if offset(branch, part, length) == 0), None)
        yield bound * n / length if own is None else multiplied([*parts[:own], *parts[own + 1 :], n])


def _at_the_start(term: Term) -> bool:
    return any(not index.free for part in term.walk() if part.is_element for index in part.args)


def _advanced(term: Term, distance: Term) -> Term:
    if term.is_element:
        return term.with_args(*(index if index.free else index + distance for index in term.args))
    return term.with_args(*(_advanced(arg, distance) for arg in term.args))


def by_an_integral(term: Term, k: Term) -> Iterator[Term]:
    """For a(k)·f(S(k)), where S is the sum of a up to k: minus the integral of f up to S(k)."""
    x, parts = Term("real", name="h'"), factors(term)
    for total in (total for total in sums_in(term) if total.args[3] == k):
        if all(part in parts for part in factors(instance(total, k))):
            rest = multiplied(part for part in parts if part not in factors(instance(total, k)))
            with uncounted():
                from ..symbolic import antiderivative
            if k not in (f := replaced(rest, total.__eq__, x)).free and (found := antiderivative(f, x)) is not None:
                yield -substitute(found, {x: total})


def in_indices(term: Term, x: Term, place: Term) -> Term:
    """Replace x only where it is an index or a limit."""
    if term.is_element or term.is_binder:
        limits = (substitute(arg, {x: place}) for arg in term.operands)
        return term.with_args(*term.args[: 2 * term.is_binder], *limits)
    return term.with_args(*(in_indices(arg, x, place) for arg in term.args)) if x in term.free else term


def geometric(branch: Branch, term: Term, k: Term) -> Iterator[Term]:
    """For each ratio that a power or an exponential in the term suggests: minus the sum of the geometric series."""
    for part in dict.fromkeys(part for part in subterms(term) if part.op in ("^", "exp") and k in part.args[-1].free):
        slope = normalised(branch, substitute(part.args[-1], {k: k + 1}) - part.args[-1])
        if k in slope.free or (part.op == "^" and k in part.args[0].free):
            continue
        if part.op == "^" and offset(branch, slope, ZERO) == -1:
            yield -term / (ONE - part.args[0])
        else:
            ratio = part.args[0] if part.op == "^" and slope == ONE else part.with_args(*part.args[:-1], slope)
            yield substitute(term, {k: k + 1}) / (ONE - ratio)
