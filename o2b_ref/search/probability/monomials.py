"""A term under a mean as a sum of monomials, each split into its fixed factors and its random ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from ...kernel.operators import dot, exp
from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import NUMBER, VECTOR, Term, equal, instance, substitute
from ..branch import Branch, product
from ..congruence import hole_for
from ..shapes import added, multiplied
from ..theories.powers import square_absolute
from .events import in_simple_events, is_identity
from .scopes import chained

_MAX_IDENTITIES = 24


def by_random_part(branch: Branch, term: Term, outcome: Term) -> dict[Monomial, Poly]:
    """The coefficient of each product of the atoms that vary with the outcome."""
    parts: dict[Monomial, list[tuple[Monomial, Fraction]]] = {}
    for monomial, c in branch.algebra.poly(term).terms.items():
        varying = tuple(x for x in monomial if outcome in branch.algebra.atoms[x].free)
        parts.setdefault(varying, []).append((tuple(x for x in monomial if x not in varying), c))
    return {monomial: Poly(terms) for monomial, terms in parts.items()}


def factors_of(branch: Branch, monomial: Monomial) -> list[Term]:
    return [product(Fraction(1), [(branch.algebra.atoms[x], power)]) for x, power in Counter(monomial).items()]


def arranged(branch: Branch, term: Term, outcome: Term) -> Term:
    """The same normal form, written so that the axiom `linearity` leaves only random monomials under means."""
    parts = by_random_part(branch, term, outcome)
    summands = (
        multiplied([branch.term_of(parts[monomial]), _random_part(branch, factors_of(branch, monomial), outcome)])
        for monomial in sorted(parts)
    )
    return added(summands) if parts else _zero_like(term)


def _zero_like(term: Term) -> Term:
    return Term("origin") if term.sort == VECTOR else added([])


def _random_part(branch: Branch, factors: list[Term], outcome: Term) -> Term:
    along = [x for x in factors if x.op == "dot" and sum(outcome in side.free for side in x.args) == 1]
    if len(along) == 1 and all(x.sort == NUMBER for x in factors):
        fixed, vector = sorted(along[0].args, key=lambda side: outcome in side.free)
        return dot(fixed, _random_part(branch, [*(x for x in factors if x != along[0]), vector], outcome))
    if len(factors) == 1 and (total := factors[0]).op == "sum":
        k = Term("int", name=total.args[1].name.replace("#", "k"))
        if k not in total.free and not any(outcome in limit.free for limit in total.operands):
            return total.with_args(arranged(branch, instance(total, k), outcome), k, *total.operands)
    return multiplied(factors)


def simplified(branch: Branch, term: Term, outcome: Term) -> Term:
    """An equal term in which squares, events and exponentials each have one spelling."""
    current = term
    for _ in range(_MAX_IDENTITIES):
        poly = branch.algebra.poly(current)
        found = next((each for monomial in sorted(poly.terms) for each in _identities(branch, monomial, outcome)), None)
        if found is None:
            break
        old, new = found
        (divisor,) = branch.algebra.poly(old).terms
        multiples = {m: c for m, c in poly.terms.items() if not Counter(divisor) - Counter(m)}
        cofactor = Poly((tuple((Counter(m) - Counter(divisor)).elements()), c) for m, c in multiples.items())
        hole, rest = hole_for(old), poly - Poly(multiples.items())
        pattern = added([*([branch.term_of(rest)] if rest.terms else []), hole * branch.term_of(cofactor)])
        branch.axiom("congruence", pattern, hole, old, new)
        current = chained(branch, term, current, substitute(pattern, {hole: new}))
    return current if branch.knows(equal(term, current)) else term


def _identities(branch: Branch, monomial: Monomial, outcome: Term) -> Iterator[tuple[Term, Term]]:
    """A product of some of the monomial's random atoms, and a term that it is now known to equal."""
    atoms = [branch.algebra.atoms[x] for x in monomial if outcome in branch.algebra.atoms[x].free]
    for atom, power in Counter(atoms).items():
        if atom.op == "norm" and power > 1:
            branch.axiom("definition", atom)
            yield atom * atom, dot(atom.args[0], atom.args[0])
        elif atom.op == "abs" and power > 1 and _square_of_absolute(branch, atom):
            yield atom * atom, atom.args[0] ** 2
        elif atom.op == "indicator":
            plain = in_simple_events(atom.args[0])
            if plain is not None and branch.algebra.poly(plain) != branch.algebra.poly(atom):
                yield from [(atom, plain)] if is_identity(branch, atom, plain) else []
            elif power > 1 and is_identity(branch, atom * atom, atom):
                yield atom * atom, atom
        elif atom.op == "exp" and (fixed := by_random_part(branch, atom.args[0], outcome).get(())) is not None:
            parts = branch.term_of(fixed), branch.term_of(branch.algebra.poly(atom.args[0]) - fixed)
            branch.axiom("exp_sum", *parts)
            yield atom, exp(parts[0]) * exp(parts[1])
    if len(powers := [atom for atom in atoms if atom.op == "exp"]) > 1:
        u, v = powers[0].args[0], powers[1].args[0]
        branch.axiom("exp_sum", u, v)
        yield exp(u) * exp(v), exp(branch.term_of(branch.algebra.poly(u + v)))


def _square_of_absolute(branch: Branch, size: Term) -> bool:
    square_absolute(branch, size)
    return branch.knows(equal(size * size, size.args[0] ** 2))
