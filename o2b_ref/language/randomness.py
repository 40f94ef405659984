"""The outcome, which a claim never writes: a random name is at the outcome of the nearest mean around it."""

from ..kernel.terms import OUTCOME, Term, instance

OMEGA = Term("outcome", name="ω")
OUTCOME_NUMBER = Term("int", name="ω")  # the last index of a random name's closed form, in a model
LAWS = ("known", "independent", "mutually_independent", "same_law")  # true or false of a whole model


def is_random(term: Term) -> bool:
    """Does its value depend on an outcome that it does not bind?"""
    return any(x.sort == OUTCOME for x in term.free)


def has_probability(term: Term) -> bool:
    return any(part.sort == OUTCOME for part in term.walk())


def indices_of(name: Term) -> tuple[Term, ...]:
    """The indices that are written."""
    return tuple(index for index in name.args if index.sort != OUTCOME)


def random_variable(term: Term) -> Term:
    return Term("random", term, OMEGA)


def surely(statement: Term) -> Term:
    """A statement with a random value holds, as a whole, at every outcome."""
    return Term("all", statement, OMEGA) if OMEGA in statement.free else statement


def is_sure(statement: Term) -> bool:
    """Is it one that `surely` makes?"""
    return statement.op == "all" and statement.args[1].sort == OUTCOME


def opened(statement: Term) -> Term:
    """The inverse of `surely`."""
    return instance(statement, OMEGA) if is_sure(statement) else statement


def time_of(information: Term) -> Term | None:
    """The t of what is known at t."""
    return information.args[0].args[0] if information.op == "random" and information.args[0].op == "past" else None
