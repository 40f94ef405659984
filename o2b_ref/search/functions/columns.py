"""The pieces of which a proof in the Gram matrix is a combination: facts, their multiples by lengths, and squares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ...kernel.axioms import definition
from ...kernel.operators import dot
from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import ONE, Term
from ..branch import Branch
from .hypotheses import is_plain
from .laws import Candidate, gap_of, parts_of

SIZES = ("norm", "length", "dual", "abs")


class Column(NamedTuple):
    """A term that is not negative, or if `free` is 0. It comes from a candidate, or from the definition of an atom."""

    term: Term
    free: bool
    owner: int | None


class Block(NamedTuple):
    """Numbers, or vectors, of whose combinations a proof may take squares, and the monomial for each two of them."""

    basis: list[Term]
    entries: list[list[Monomial]]


@lru_cache(maxsize=4096)
def by_monomial(branch: Branch, term: Term) -> dict[Monomial, Poly]:
    """The coefficients of a term, which are polynomials in plain numbers."""
    found: dict[Monomial, Poly] = defaultdict(Poly)
    for monomial, c in branch.algebra.poly(term).terms.items():
        plain = [x for x in monomial if is_plain(branch.algebra.atoms[x])]
        found[tuple(x for x in monomial if x not in plain)] += Poly.of(c, *plain)
    return dict(found)


def unsquared(branch: Branch, term: Term) -> set[int]:
    """The lengths that occur in a term to an odd power."""
    odd = (x for monomial in by_monomial(branch, term) for x in monomial if monomial.count(x) % 2)
    return {x for x in odd if branch.algebra.atoms[x].op in SIZES}


@lru_cache(maxsize=1024)
def _defining(atom: Term) -> list[Column]:
    parts = parts_of(definition(atom)) if atom.operator.definition and not atom.is_binder else ()
    facts = [fact for conditions, fact in parts if not conditions or (atom.op == "/" and fact.op == "==")]
    found = [Column(gap_of(fact), fact.op == "==", None) for fact in facts if fact.op in ("<=", ">=", ">", "==")]
    return [*found, Column(atom**2 - atom.args[0] ** 2, True, None)] if atom.op == "abs" else found


def columns_of(branch: Branch, gap: Term, candidates: Mapping[int, Candidate]) -> list[Column]:
    atoms = branch.algebra.atoms
    columns = [Column(gap_of(each.fact), each.fact.op == "==", owner) for owner, each in candidates.items()]
    terms = [gap, *(column.term for column in columns)]
    unknowns = sorted({x for term in terms for monomial in by_monomial(branch, term) for x in monomial})
    sizes = sorted(set().union(*(unsquared(branch, term) for term in terms)))
    for x in unknowns:
        columns += (each for each in _defining(atoms[x]) if each.free or x in sizes or atoms[x].op not in SIZES)
    for term, free, owner in list(columns):
        monomials = by_monomial(branch, term)
        linear = all(len(m) < 2 and all(atoms[x].op != "dot" for x in m) for m in monomials)
        if linear and any(m and m[0] in sizes for m in monomials):
            columns += [Column(term * atoms[x], free, owner) for x in sizes]
    return [column for column in dict.fromkeys(columns) if by_monomial(branch, column.term)]


def square_blocks(branch: Branch, monomials: set[Monomial]) -> list[Block]:
    """The products of numbers that occur, with 1 among them, and the Gram matrix of the vectors whose squares do."""
    atoms, poly = branch.algebra.atoms, branch.algebra.poly
    products = [atoms[m[0]] for m in monomials if len(m) == 1 and atoms[m[0]].op == "dot"]
    vectors = [
        atoms[x] for x in sorted(x for u, v in (each.args for each in products) if u == v for x in poly(u).unknowns)
    ]
    mixed = {x for m in monomials if len(m) == 2 and m[0] != m[1] for x in m}
    squared = {m[0] for m in monomials if len(m) == 2 and m[0] == m[1]}
    joint = sorted(mixed | {x for x in squared if (x,) in monomials})
    rows: list[Monomial] = [(), *((x,) for x in joint)]
    blocks = [Block([ONE, *(atoms[x] for x in joint)], [[tuple(sorted(a + b)) for a in rows] for b in rows])]
    blocks += [Block([atoms[x]], [[(x, x)]]) for x in sorted(squared.difference(joint))]
    gram = [[max(poly(dot(u, v)).terms) for u in vectors] for v in vectors]
    return [*blocks, Block(vectors, gram)] if vectors else blocks
