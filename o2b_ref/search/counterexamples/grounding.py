"""A statement about random names as an ordinary one, in the plain terms that the finders of points work best with."""

from collections.abc import Mapping
from typing import Any

from ...kernel.proofs import Statement
from ...kernel.spaces import Space
from ...kernel.terms import ONE, TRUE, Term, encode, equal, instance
from ...language.randomness import has_probability


class _OneOutcome(Space):
    """Here a mean is the value itself, and everything is known, and independent of everything."""

    def grounded(self, term: Term, at: Mapping[Term, Term]) -> Term:
        match term.op:
            case "E":
                body, outcome = term.args[0].args
                return self.grounded(body, {**at, outcome: ONE})
            case "known" | "independent" | "mutually_independent":
                return TRUE
            case "same_law":
                outcome = term.args[0].args[1]
                return self.grounded(equal(*(instance(x, outcome) for x in term.args)), {**at, outcome: ONE})
        return super().grounded(term, at)


def grounded(statement: Statement, space: Space) -> Statement:
    """It may have a value where the statement has none, so it can only guide a search."""
    terms = [*statement.assumptions, statement.conclusion]
    if not any(map(has_probability, terms)):
        return statement
    *assumptions, conclusion = ((space if space.splits else _OneOutcome()).grounded(term, {}) for term in terms)
    return Statement(tuple(assumptions), conclusion)


def space_as_data(space: Space) -> dict[str, Any]:
    """The keys that a certificate's point has for it."""
    if not space.splits:
        return {}
    return {"probabilities": list(map(encode, space.probabilities)), "splits": list(map(encode, space.splits))}
