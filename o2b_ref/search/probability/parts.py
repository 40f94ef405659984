"""The parts of a term that matter to probability."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from ...kernel.terms import NUMBER, OUTCOME, VECTOR, Term

MEANS = ("E", "P", "Var")
FOLDS = ("sum", "prod", "max_over", "min_over")
OF_THE_MODEL = ("known", "independent", "mutually_independent", "same_law")


def as_mean(term: Term) -> Term:
    """The `E` that a `P` or a `Var` is short for."""
    return term if (meaning := term.meaning) is None else meaning


def is_a_probability(term: Term) -> bool:
    return term.op in ("E", "P") and term.args[0].args[0].op == "indicator"


@lru_cache(maxsize=1 << 14)
def has_means(term: Term) -> bool:
    return term.op in MEANS or any(map(has_means, term.args))


@lru_cache(maxsize=1 << 14)
def is_algebraic(term: Term) -> bool:
    """Would it speak of no probability, if each mean and each random value had a name of its own?"""
    if term.op in (*OF_THE_MODEL, "past") or (term.is_binder and term.args[1].sort == OUTCOME):
        return False
    return term.op in MEANS or all(map(is_algebraic, term.args))


@lru_cache(maxsize=1 << 12)
def occurrences(term: Term) -> tuple[tuple[Term, frozenset[Term]], ...]:
    """The outermost means, each with those of its variables that are bound around it."""
    if term.op in MEANS or not has_means(term):
        return ((term, frozenset()),) if term.op in MEANS else ()
    found = [item for operand in term.operands for item in occurrences(operand)]
    if term.is_binder:
        found += [(mean, bound | (mean.free & {term.args[1]})) for mean, bound in occurrences(term.args[0])]
    return tuple(dict.fromkeys(found))


def means_in(*terms: Term) -> list[Term]:
    """The outermost means that have no bound variable, each as an `E`."""
    return list(dict.fromkeys(as_mean(mean) for term in terms for mean, bound in occurrences(term) if not bound))


def outcomes_of(*terms: Term) -> list[Term]:
    return sorted({x for term in terms for x in term.free if x.sort == OUTCOME}, key=lambda x: x.name)


@lru_cache(maxsize=1 << 12)
def random_names(term: Term) -> frozenset[str]:
    own = [term.name] if term.is_element and term.args[-1].sort == OUTCOME else []
    return frozenset(own).union(*map(random_names, term.args))


def ground_parts(term: Term) -> list[Term]:
    """The largest numbers and vectors inside a term that have no variable which it binds.

    The longer come first, since to replace a shorter one may change them.
    """

    def inside(whole: Term, bound: frozenset[Term]) -> Iterator[Term]:
        scoped: Iterable[tuple[Term, frozenset[Term]]] = [(operand, bound) for operand in whole.operands]
        for part, around in [*scoped, *([(whole.args[0], bound | {whole.args[1]})] if whole.is_binder else [])]:
            if part.sort in (NUMBER, VECTOR) and part.free.isdisjoint(around):
                yield part
            else:
                yield from inside(part, around)

    return sorted(dict.fromkeys(inside(term, frozenset())), key=lambda part: -part.nodes)


def with_hole(term: Term, part: Term, hole: Term) -> Term:
    """The term with a variable wherever the part stands, and is not captured."""
    if term == part:
        return hole
    if term.nodes <= part.nodes:
        return term
    if term.is_binder:
        body, x, *limits = term.args
        inner = body if x in part.free else with_hole(body, part, hole)
        return term.with_args(inner, x, *(with_hole(limit, part, hole) for limit in limits))
    return term.with_args(*(with_hole(arg, part, hole) for arg in term.args))
