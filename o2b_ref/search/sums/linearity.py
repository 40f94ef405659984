"""The normal form of sums: multiples of sums of monomials, shifted and cut so that like sums are one atom."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import partial

from ...kernel.operators import dot
from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import NUMBER, ONE, VECTOR, ZERO, Term, equal, instance, substitute
from ..branch import Branch, subterms
from ..congruence import rewrite_arguments
from ..proving import Proving
from ..shapes import added, factors, indices_of, multiplied, normalised, offset, sums_in, tidied
from ..tactics.separation import separate, separated
from ..theories.selection import define_atoms
from ..theories.sums import SumInstantiator
from .increments import Total, by_increments, last_term, settled, termwise, up_to
from .potentials import cancelled, varying

_MAX_MONOMIALS = 16
_Expansion = dict[tuple[Monomial, int], Poly]  # the coefficient of each monomial in the index k, taken at k + shift


def normal_forms(prover: Proving, branch: Branch, sums: list[Term]) -> dict[Term, Term]:
    """The normal forms of those sums that have something in common with another, or that collapse. They are proved."""
    k, poly = prover.new_index(), branch.algebra.poly
    expansions = {total: _expansion(branch, instance(total, k), k) for total in sums if total.sort == NUMBER}
    expansions = {total: each for total, each in expansions.items() if len(each) <= _MAX_MONOMIALS}

    def family(total: Term, monomial: Monomial) -> tuple[Monomial, Poly, Poly]:
        first, last = (poly(end) - Poly.of(poly(end).terms.get((), 0)) for end in total.args[2:])
        return monomial, first, last

    ranges = defaultdict(list)
    for total, expansion in expansions.items():
        for monomial, shift in sorted(expansion, key=lambda key: abs(key[1])):
            ranges[family(total, monomial)].append([normalised(branch, end + shift) for end in total.args[2:]])
    values, ends = {}, dict[Poly, Term]()
    for total, expansion in expansions.items():
        if expansion and not any(len(ranges[family(total, m)]) > 1 or not m for m, _ in expansion):
            continue
        n, parts, potential = prover.new_index(), [], ZERO
        for (monomial, shift), c in expansion.items():
            alike = ranges[family(total, monomial)]
            first = min((low for low, _ in alike), key=lambda low: poly(low).terms.get((), 0))
            basic = Term("sum", branch.term_of(Poly.of(1, *monomial)), k, first, normalised(branch, n + shift))
            if monomial:
                parts.append((branch.term_of(c.scaled(-1)), basic))
                ends[poly(up_to(basic, k))] = alike[0][1]
            else:
                potential = branch.term_of(c.scaled(-1)) * n
        whole = Total(n, ((ONE, up_to(total, n)), *parts), potential)
        gain = total
        if poly(whole.at(n)).terms:
            found = by_increments(prover, branch, whole, total.args[2:], "==", lambda b, goal: prover.prove(b, goal, 0))
            if found is None:
                continue
            gain = found
        else:
            gain = ZERO
        exact = tidied(branch, total - gain)
        value = settled(prover, branch, exact, lambda each: ends.get(poly(up_to(each, k))))
        branch.sign(gain + (exact - value))
        if poly(value) != poly(total) and branch.knows(equal(total, value)):
            values[total] = value
    return values


def pulled_out(prover: Proving, branch: Branch, total: Term) -> Term | None:
    """A sum as a product of the factors that its terms share and the sum of the rest. That is proved."""
    body, k = total.args[:2]

    def by_separating(inner: Branch, goal: Term) -> bool:
        term = instance(total, inner.indices[-1])
        SumInstantiator(inner, 0, prover.refuter.easy).instances_for(term)
        define_atoms(inner, prover.refuter.easy)
        return separate(inner, term, prover.refuter.easy) and inner.knows(goal)

    for parts in (separated(body), factors(body)):
        shared = multiplied(part for part in parts if k not in part.free)
        bare = total.with_args(multiplied(part for part in parts if k in part.free), *total.args[1:])
        method = Branch.knows if parts == factors(body) else by_separating
        if ONE not in (shared, bare.args[0]) and termwise(
            prover, branch, [(ONE, total), (-shared, bare)], "==", method
        ):
            return shared * bare
    return None


def collapsed(prover: Proving, branch: Branch, total: Term) -> Term | None:
    """A sum whose inner sums are taken apart, where the pieces then no longer depend on its index. That is proved."""

    def product(term: Term) -> Term:
        term = term.with_args(*map(product, term.args))
        if term.op != "sum" or term.sort != NUMBER:
            return term
        (body, k, first, last), outer = term.args, total.args[1]
        length = normalised(branch, last - first + 1)
        if k not in body.free:
            return length * body
        pieces = [(Poly.of(1, *m), c, shift) for (m, shift), c in _expansion(branch, body, k).items()]
        sums = [(c, term.with_args(branch.term_of(m), k, first, last) if m.unknowns else length) for m, c, _ in pieces]
        if outer not in body.free or any(outer in x.free for _, x in sums) or any(shift for *_, shift in pieces):
            return term
        return added(branch.term_of(c) * x for c, x in sums)

    plain = total.with_args(body := product(total.args[0]), *total.args[1:])
    if body == total.args[0] or not prover.models.allow(branch, equal(total, plain)):
        return None
    return (
        plain if termwise(prover, branch, [(ONE, total), (-ONE, plain)], "==", partial(prover.prove, level=0)) else None
    )


def _expansion(branch: Branch, body: Term, k: Term) -> _Expansion:
    """Each monomial is shifted until its earliest element is that of k."""
    poly, found = cancelled(branch, branch.algebra.poly(body)), defaultdict[tuple[Monomial, int], Poly](Poly)
    for monomial, coefficient in poly.terms.items():
        term = branch.term_of(Poly.of(coefficient, *monomial))
        shifts = (offset(branch, index, k) for part in subterms(term) for index in indices_of(part))
        shift = min((shift for shift in shifts if shift is not None), default=0)
        shifted = branch.algebra.poly(substitute(term, {k: k - shift}) if shift else term)
        moving = varying(branch, shifted, k)
        for each, c in shifted.terms.items():
            inside = tuple(x for x in each if x in moving)
            found[inside, shift if inside else 0] += Poly.of(c, *(Counter(each) - Counter(inside)).elements())
    return {key: c for key, c in found.items() if c.terms}


def projected(prover: Proving, branch: Branch, u: Term, v: Term) -> Term | None:
    """The inner product of two vectors, with the sums in the first made sums of inner products. That is proved."""
    poly, atoms, links, parts = branch.algebra.poly(u), branch.algebra.atoms, [], []
    for monomial, coefficient in poly.terms.items():
        (x,) = (x for x in monomial if atoms[x].sort == VECTOR)
        c, vector = branch.term_of(Poly.of(coefficient, *(y for y in monomial if y != x))), atoms[x]
        if vector.op != "sum":
            parts.append(c * dot(vector, v))
            continue
        n, k = prover.new_index(), prover.new_index()
        scalar = Term("sum", dot(instance(vector, k), v), k, *vector.args[2:])
        total = Total(n, ((-ONE, up_to(scalar, n)),), dot(up_to(vector, n), v))

        def by_last_term(inner: Branch, goal: Term, vector: Term = vector) -> bool:
            longer, parts = last_term(inner, vector)
            rewrite_arguments(inner, dot(longer, v), dot(parts, v))
            return inner.knows(goal)

        if by_increments(prover, branch, total, vector.args[2:], "==", by_last_term) is None:
            return None
        parts.append(c * scalar)
        links.append(c * (dot(vector, v) - scalar))
    branch.sign(added(links))
    return added(parts) if links and branch.knows(equal(dot(u, v), added(parts))) else None


def projections(prover: Proving, branch: Branch, terms: list[Term], free: frozenset[Term]) -> list[Term]:
    """Make sums of all inner products with a sum of vectors that these terms have, in the `free` variables."""
    poly, made = branch.algebra.poly, []
    atoms = [atom for term in terms for atom in branch.atoms_of(poly(term))]
    atoms += [x for atom in atoms if atom.op == "norm" for x in branch.atoms_of(poly(dot(*atom.args * 2)))]
    for atom in dict.fromkeys(atom for atom in atoms if atom.op == "dot" and atom.free <= free):
        for u, v in dict.fromkeys([atom.args, atom.args[::-1]]):
            if u.op == "sum" and (value := projected(prover, branch, u, v)) is not None:
                made += sums_in(value)
    return made


def has_vector_sum(term: Term) -> bool:
    return any(total.sort == VECTOR for total in sums_in(term))
