"""Domains: when a term has a value in the ordinary sense, read off its syntax tree before any simplification."""

from functools import lru_cache

from .functions import throughout
from .limits import Rejected
from .terms import TRUTH, Term, all_of, implies, negation


@lru_cache(maxsize=1 << 13)
def domain(term: Term) -> tuple[Term, ...]:
    """The conditions under which a term or a statement is defined. Inner ones come first."""
    if term.op in ("cases", "implies", "if"):  # each part after the first needs a value only where it is taken
        test = term.args[0]
        parts = zip((test, negation(test)), map(domain, term.args[1:]), strict=False)
        return (*domain(test), *(implies(case, all_of(*needs)) for case, needs in parts if needs))
    conditions = _outside_body(term)
    if term.is_binder and (body := domain(term.args[0])):
        conditions.append(throughout(term, all_of(*body)))
    return tuple(conditions)


def _outside_body(term: Term) -> list[Term]:
    return [condition for operand in term.operands for condition in domain(operand)] + term.operator.domain(*term.args)


@lru_cache(maxsize=1 << 12)
def valid(statement: Term) -> Term:
    """The formula "this statement is defined and true". An `if` says nothing where its condition is undefined."""
    match statement.op, statement.args:
        case "and", parts:
            return all_of(*map(valid, parts))
        case "if", parts:
            return implies(*map(valid, parts))
        case "implies", (condition, consequence):
            return all_of(*domain(condition), implies(condition, valid(consequence)))
        case (("forall" | "all"), (body, *over)):
            return all_of(*_outside_body(statement), statement.with_args(valid(body), *over))
    if statement.sort != TRUTH:
        raise Rejected(f"{statement.op!r} cannot stand here in a claim")
    return all_of(*domain(statement), statement)
