"""Terms as their author wrote them: their summands and factors, before anything is multiplied out."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from ..kernel.terms import NUMBER, ONE, ZERO, Term, lift
from .branch import Branch, subterms

CHOICES = ("indicator", "cases")


def summands(term: Term) -> list[tuple[int, Term]]:
    """Each with its sign, 1 or −1."""
    if term.op == "+":
        return [summand for arg in term.args for summand in summands(arg)]
    if term.op == "-":
        return [(-sign, summand) for sign, summand in summands(term.args[0])]
    if term.op in ("*", "/") and term.sort == NUMBER:
        parts = factors(term)
        if (minus := lift(-1)) in parts:
            return [((-1) ** parts.count(minus), multiplied(part for part in parts if part != minus))]
    return [] if term == ZERO else [(1, term)]


def factors(term: Term) -> list[Term]:
    """A denominator stays whole, as the factor 1/d, since the normal form does not take it apart either."""
    if term.op == "*":
        return [factor for arg in term.args for factor in factors(arg)]
    if term.op == "/" and term.args[0] != ONE:
        return [*factors(term.args[0]), ONE / term.args[1]]
    if term.op == "-":
        return [lift(-1), *factors(term.args[0])]
    if term.op == "^" and term.args[1].value in (2, 3, 4) and len(parts := factors(term.args[0])) > 1:
        return [part ** term.args[1] for part in parts]
    return [] if term == ONE else [term]


def conjuncts(fact: Term) -> list[Term]:
    return [found for part in fact.args for found in conjuncts(part)] if fact.op == "and" else [fact]


def added(parts: Iterable[Term]) -> Term:
    kept = [part for part in parts if part != ZERO]
    return ZERO if not kept else kept[0] if len(kept) == 1 else Term("+", *kept)


def multiplied(parts: Iterable[Term]) -> Term:
    kept = [part for part in parts if part != ONE]
    if lift(-1) in kept:
        kept.remove(lift(-1))
        return -multiplied(kept)
    return ONE if not kept else kept[0] if len(kept) == 1 else Term("*", *kept)


def replaced(term: Term, is_old: Callable[[Term], bool], new: Term) -> Term:
    """The term with `new` for each subterm of a kind, outside the bodies of binders."""
    if is_old(term):
        return new
    args = [replaced(arg, is_old, new) for arg in term.operands]
    return term if tuple(args) == term.operands else term.with_args(*term.args[: len(term.args) - len(args)], *args)


def sums_in(term: Term) -> list[Term]:
    """The sums that are not under a binder."""
    return list(dict.fromkeys(part for part in subterms(term) if part.op == "sum"))


def pieces_of(atom: Term) -> tuple[Term, ...]:
    """The terms of which an `abs`, `max` or `min` is one. Any other atom has none."""
    if atom.op == "abs":
        return atom.args[0], -atom.args[0]
    return atom.args if atom.op in ("max", "min") else ()


def has_elements(term: Term) -> bool:
    """Has it an element of a sequence, a value of an abstract function, or a coordinate?"""
    return any(part.is_element or part.op in ("call", "coord", "unit") for part in term.walk())


@lru_cache(maxsize=4096)
def has_coordinates(term: Term) -> bool:
    return any(part.op in ("coord", "unit") for part in term.walk())


@lru_cache(maxsize=4096)
def has_choices(term: Term) -> bool:
    return any(part.op in CHOICES for part in term.walk())


def indices_of(term: Term) -> tuple[Term, ...]:
    """Those of an element, or the one of a coordinate or of a basis vector. Any other term has none."""
    return term.args if term.is_element else term.args[-1:] if term.op in ("coord", "unit") else ()


@lru_cache(maxsize=4096)
def indexed_parts(term: Term) -> tuple[tuple[Term, frozenset[Term]], ...]:
    """The subterms that have indices, inner ones first, each with the variables that are bound around it."""
    found = [item for arg in term.operands for item in indexed_parts(arg)]
    if term.is_binder:
        found += [(part, bound | {term.args[1]}) for part, bound in indexed_parts(term.args[0])]
    return tuple(dict.fromkeys([*found, *([(term, frozenset[Term]())] if indices_of(term) else [])]))


def normalised(branch: Branch, term: Term) -> Term:
    return branch.term_of(branch.algebra.poly(term))


def tidied(branch: Branch, term: Term) -> Term:
    """A sum without the summands that cancel. It is multiplied out only if that is shorter."""
    kept: list[Term] = []
    for sign, summand in summands(term):
        part = summand if sign > 0 else -summand
        poly = branch.algebra.poly(-part)
        if (other := next((other for other in kept if branch.algebra.poly(other) == poly), None)) is not None:
            kept.remove(other)
        elif poly.terms:
            kept.append(part)
    written, plain = added(kept), normalised(branch, term)
    return plain if plain.nodes < written.nodes or len(sums_in(plain)) < len(sums_in(written)) else written


def offset(branch: Branch, term: Term, base: Term) -> int | None:
    """The integer by which a term exceeds another, if they differ by no more than that."""
    difference = (branch.algebra.poly(term) - branch.algebra.poly(base)).constant
    return int(difference) if difference is not None and difference.denominator == 1 else None


def same_range(branch: Branch, binder: Term, other: Term) -> bool:
    return all(offset(branch, *ends) == 0 for ends in zip(binder.args[2:], other.args[2:], strict=True))
