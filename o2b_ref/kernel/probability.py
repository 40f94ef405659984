"""The operators of probability.

The outcome is a variable like any other. A random name has it as its last index, and `random` binds it, which makes a
random variable. So substitution without capture keeps a value at one outcome apart from the same name under a mean.
A random variable also stands for the information that its value gives, and what is known at t is that of `past(t, ω)`.
"""

from collections.abc import Callable

from .functions import given
from .terms import (
    NUMBER,
    OUTCOME,
    TRUTH,
    VECTOR,
    Operator,
    Term,
    declare,
    equal,
    everywhere,
    for_all,
    fresh,
    instance,
    integer,
    takes,
)

RANDOM_NUMBER, RANDOM_VECTOR, FAMILY = "random number", "random vector", "family of random variables"
_RANDOM = {RANDOM_NUMBER: NUMBER, RANDOM_VECTOR: VECTOR}  # with the sort of the values
_INFORMATION = (*_RANDOM, FAMILY)


def two_outcomes(*terms: Term) -> tuple[Term, Term]:
    """Variables that are free in none of the terms."""
    return (a := fresh("outcome", "ω", *terms)), fresh("outcome", "ω", a, *terms)


def past(t: Term) -> Term:
    """What is known at t."""
    a, _ = two_outcomes(t)
    return Term("random", Term("past", t, a), a)


def agree(information: Term, a: Term, b: Term) -> Term:
    """That the information does not tell two outcomes apart."""
    if information.sort != FAMILY:
        return equal(instance(information, a), instance(information, b))
    return Term("forall", agree(information.args[0], a, b), *information.args[1:])


def alike(mean: Term, b: Term) -> list[Term]:
    """That b is among the outcomes over which a mean is taken."""
    return [agree(mean.args[1], mean.args[2], b)] if mean.args[1:] else []


def mean_like(mean: Term, body: Term, outcome: Term) -> Term:
    """The mean of another term, given the same information."""
    return Term("E", Term("random", body, outcome), *mean.args[1:])


def _variance(x: Term, *condition: Term) -> Term:
    a, _ = two_outcomes(mean := Term("E", x, *condition))
    return mean_like(mean, (instance(x, a) - mean) ** 2, a)


def _known(x: Term, information: Term) -> Term:
    a, b = two_outcomes(x, information)
    return for_all(given([agree(information, a, b)], agree(x, a, b)), a, b)


def _mutually(x: Term, index: Term, first: Term, last: Term) -> Term:
    """Each is independent of all those before it together."""
    family = Term("jointly", x, index, first, last)
    k = fresh("int", "k", family)
    return Term(
        "forall", Term("independent", instance(family, k), family.with_args(x, index, first, k - 1)), k, first, last
    )


def _surely_equal(same_law: Term, x: Term, y: Term) -> Term:
    a, _ = two_outcomes(x, y)
    return given([for_all(equal(instance(x, a), instance(y, a)), a)], same_law)


def _averages(*sorts: str) -> dict[tuple[str, ...], str]:
    """A mean takes a random variable. A conditional one also takes the information, and the outcome that it is at."""
    conditions = [(), *((information, OUTCOME) for information in _INFORMATION)]
    return {(sort, *condition): _RANDOM[sort] for sort in sorts for condition in conditions}


def _of_a_family(name: str, sort: str, meaning: Callable[..., Term] | None = None) -> Operator:
    signature = takes({(x, NUMBER, NUMBER, NUMBER): sort for x in _RANDOM})
    return Operator(name, signature, lambda *args: list(map(integer, args[2:])), meaning=meaning, binds=("int",))


_TWO_SOURCES = takes({(x, y): TRUTH for x in _INFORMATION for y in _INFORMATION})

declare(
    Operator("random", takes({(x, OUTCOME): sort for sort, x in _RANDOM.items()}), everywhere, binds=("outcome",)),
    Operator("past", takes({(NUMBER, OUTCOME): NUMBER}), lambda t, _: [integer(t)]),  # a label of the outcome's class
    _of_a_family("jointly", FAMILY),
    Operator("E", takes(_averages(*_RANDOM)), everywhere),
    Operator(
        "P", takes(_averages(RANDOM_NUMBER)), everywhere, meaning=lambda *args: Term("E", *args)
    ),  # of an indicator
    Operator("Var", takes(_averages(RANDOM_NUMBER)), everywhere, meaning=_variance),
    Operator("known", _TWO_SOURCES, everywhere, meaning=_known),
    Operator("independent", _TWO_SOURCES, everywhere),
    _of_a_family("mutually_independent", TRUTH, meaning=_mutually),
    Operator("same_law", takes({(x, x): TRUTH for x in _RANDOM}), everywhere, definition=_surely_equal),
)
