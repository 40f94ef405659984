"""Domains: when a term has a value in the ordinary sense, read off its syntax tree before any simplification."""

from functools import lru_cache

from .limits import Rejected
from .terms import RELATIONS, Term, all_of, implies


@lru_cache(maxsize=1 << 13)
def domain(term: Term) -> tuple[Term, ...]:
    """The conditions under which a term or a relation is defined. Inner ones come first."""
    conditions = _outside_body(term)
    if term.is_binder and (body := domain(term.args[0])):
        conditions.append(Term(term.operator.throughout, all_of(*body), *term.args[1:]))
    return tuple(conditions)


def _outside_body(term: Term) -> list[Term]:
    return [condition for operand in term.operands for condition in domain(operand)] + term.operator.domain(*term.args)


@lru_cache(maxsize=1 << 12)
def valid(statement: Term) -> Term:
    """The formula "this statement is defined and true". A conditional says nothing where its condition is undefined."""
    if statement.op in RELATIONS:
        return all_of(*domain(statement), statement)
    if statement.op == "and":
        return all_of(*map(valid, statement.args))
    if statement.op == "if":
        return implies(*map(valid, statement.args))
    if statement.op == "forall":
        return all_of(*_outside_body(statement), statement.with_args(valid(statement.args[0]), *statement.args[1:]))
    raise Rejected(f"{statement.op!r} cannot stand here in a claim")
