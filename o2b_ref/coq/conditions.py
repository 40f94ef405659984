"""The conditions under which a statement has a value. Coq's functions are total, so its statements spell them out."""

from fractions import Fraction

from ..kernel.terms import (
    NUMBER,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    equal,
    integer,
    is_integer_by_form,
    unequal,
)
from ..kernel.validity import domain, valid
from ..language.randomness import is_sure


def defined_and_true(statement: Term, *, apart: bool = False) -> list[Term]:
    """The conditions under which a statement has a value, and the statement. Those such as 2 != 0 are left out.

    With `apart`, the conditions for an `all` stand before it and not inside, which is how a model proves them.
    """
    formula = _apart(statement) if apart else valid(statement)
    return _conjuncts(formula, frozenset(part for part in statement.walk() if part.op in RELATIONS))


def _apart(statement: Term) -> Term:
    if not any(part.op == "all" and not is_sure(part) for part in statement.walk()):
        return valid(statement)
    if is_sure(statement):
        return statement.with_args(_apart(statement.args[0]), statement.args[1])
    if statement.op in ("and", "if"):
        return statement.with_args(*map(_apart, statement.args))
    return all_of(*domain(statement), statement)


def defined(statement: Term) -> list[Term]:
    """The conditions alone."""

    def conditions(part: Term) -> Term:
        if part.op == "forall":
            limits = [condition for end in part.args[2:] for condition in (*domain(end), integer(end))]
            return all_of(*limits, part.with_args(conditions(part.args[0]), *part.args[1:]))
        if is_sure(part):
            return part.with_args(conditions(part.args[0]), part.args[1])
        return all_of(*(map(conditions, part.args) if part.op == "and" else domain(part)))

    return _conjuncts(conditions(statement), frozenset())


def _conjuncts(formula: Term, written: frozenset[Term]) -> list[Term]:
    def whole(part: Term) -> Term:
        return all_of(*_conjuncts(part, written))

    if formula.op == "and":
        return list(dict.fromkeys(each for part in formula.args for each in _conjuncts(part, written)))
    if formula.op in ("forall", "all"):
        body = whole(formula.args[0])
        return [] if body == TRUE else [formula.with_args(body, *formula.args[1:])]
    if formula.op == "if":
        condition, consequence = map(whole, formula.args)
        return [] if consequence == TRUE else [formula.with_args(condition, consequence)]
    return [] if formula not in written and _is_evident(formula) else [formula]


def _is_evident(condition: Term) -> bool:
    if (operands := power_condition(condition)) is not None:
        x, y = map(_literal, operands)
        return (x is not None and x > 0) or (y is not None and y.denominator == 1 and y >= 0)
    if condition.op not in RELATIONS or condition.args[0].sort != NUMBER:
        return False
    left, right = condition.args
    if condition == integer(right):
        return is_integer_by_form(right)
    value = _literal(left)
    return right == ZERO and value is not None and value > 0 and condition.op in ("!=", ">=", ">")


def power_condition(formula: Term) -> tuple[Term, Term] | None:
    """x and y, if the formula says that x^y is defined."""
    match formula.args:
        case Term(op=">", args=(x, _)), _, Term(op="and", args=(_, Term(op=">=", args=(y, _)))):
            if formula == any_of(x > 0, all_of(integer(y), unequal(x, 0)), all_of(equal(x, 0), y >= 0)):
                return x, y
    return None


def _literal(term: Term) -> Fraction | None:
    """The value of a number such as 2 or 3/2."""
    if term.op == "/" and all(arg.op == "num" for arg in term.args) and term.args[1].value:
        return term.args[0].value / term.args[1].value
    return term.value if term.op == "num" else None
