"""The calls of the claim language that speak of probability, from their arguments to kernel terms."""

from collections.abc import Sequence

from ..kernel.limits import Rejected
from ..kernel.probability import past
from ..kernel.terms import NUMBER, TRUTH, VECTOR, Term
from .operators import NOTATIONS
from .randomness import OMEGA, is_random, random_variable, time_of

WORDS = ("E", "Var", "P", "known", "independent", "same_law", "past")


def fixed(term: Term, what: str) -> Term:
    if term.sort != NUMBER or is_random(term):
        raise Rejected(f"{what} must be an integer that is not random")
    return term


def call(word: str, args: Sequence[Term]) -> Term:
    """Raises `Rejected` with the cause if the arguments do not fit."""
    sorts = ["past" if time_of(x) is not None else x.sort for x in args]
    values = {"E": (NUMBER, VECTOR), "Var": (NUMBER,), "P": (TRUTH,)}.get(word, (NUMBER, VECTOR))
    match word, sorts:
        case "past", [_]:
            return past(fixed(args[0], "a time"))
        case (("E" | "Var" | "P"), ([sort] | [sort, _])) if sort in values:
            x = random_variable(Term("indicator", args[0]) if word == "P" else args[0])
            return Term(word, x, *(y for t in args[1:] for y in (past(fixed(t, "a time")), OMEGA)))
        case "known", [sort, _] if sort in values:
            return Term(word, random_variable(args[0]), past(fixed(args[1], "a time")))
        case "independent", [sort, "past"] if sort in values:
            return Term(word, random_variable(args[0]), args[1])
        case (("independent" | "same_law"), [a, b]) if a in values and b in values and (a == b or word != "same_law"):
            return Term(word, *map(random_variable, args))
    raise Rejected(f"'{word}' takes {NOTATIONS[word].takes}")


def mutually_independent(term: Term, index: Term, first: Term, last: Term) -> Term:
    if term.sort not in (NUMBER, VECTOR):
        raise Rejected(f"'independent' takes {NOTATIONS['independent'].takes}")
    return Term("mutually_independent", random_variable(term), index, fixed(first, "a limit"), fixed(last, "a limit"))
