"""When a term has a value in the ordinary sense, read off its own syntax tree before any simplification."""

from .limits import Rejected
from .terms import RELATIONS, Term, all_of, any_of, equal, implies, integer, unequal


def domain(term: Term) -> list[Term]:
    """The conditions under which a term or a relation is defined. Inner ones come first."""
    if term.op == "sum":
        body = domain(term.args[0])
        return _limits(term) + ([Term("forall", all_of(*body), *term.args[1:])] if body else [])
    conditions = [condition for arg in term.args for condition in domain(arg)]
    match term.op, term.args:
        case "/", (_, divisor):
            conditions.append(unequal(divisor, 0))
        case "sqrt", (x,):
            conditions.append(x >= 0)
        case "log", (x,):
            conditions.append(x > 0)
        case "^", (x, y):
            conditions.append(any_of(x > 0, all_of(integer(y), unequal(x, 0)), all_of(equal(x, 0), y >= 0)))
        case (("real" | "vector"), (index,)):
            conditions.append(integer(index))
    return conditions


def _limits(binder: Term) -> list[Term]:
    first, last = binder.args[2:]
    return [*domain(first), *domain(last), integer(first), integer(last)]


def valid(statement: Term) -> Term:
    """The formula "this statement is defined and true". A conditional says nothing where its condition is undefined."""
    if statement.op in RELATIONS:
        return all_of(*domain(statement), statement)
    if statement.op == "and":
        return all_of(*map(valid, statement.args))
    if statement.op == "if":
        return implies(*map(valid, statement.args))
    if statement.op == "forall":
        return all_of(*_limits(statement), statement.with_args(valid(statement.args[0]), *statement.args[1:]))
    raise Rejected(f"{statement.op!r} cannot stand here in a claim")
