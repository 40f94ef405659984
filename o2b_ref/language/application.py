"""A defined function at its arguments. An argument is a value, so a call has none where an argument has none."""

from collections.abc import Sequence

from ..kernel.terms import TRUTH, Term, all_of, equal, is_integer_by_form, substitute
from ..kernel.validity import domain
from .scope import Definition


def applied(function: Definition, arguments: Sequence[Term]) -> Term:
    values = dict(zip(function.parameters, arguments, strict=True))
    result = substitute(function.body, values)
    guards = [equal(x, x) for key, x in values.items() if not (is_plainly_defined(x) or _needs(function.body, key))]
    if not guards:
        return result
    return all_of(*guards, result) if result.sort == TRUTH else Term("indicator", all_of(*guards)) * result


def is_plainly_defined(term: Term) -> bool:
    """True if its only conditions are that indices, which are integers by their form, are integers."""
    return all(x.op == "==" and x.args[0].op == "floor" and is_integer_by_form(x.args[1]) for x in domain(term))


def _needs(term: Term, variable: Term) -> bool:
    """Does the variable occur where it is always evaluated?"""
    always = term.args[:1] if term.op in ("cases", "implies") else term.operands
    return term == variable or any(variable in part.free and _needs(part, variable) for part in always)
