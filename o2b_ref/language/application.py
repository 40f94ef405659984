"""A defined function at its arguments. An argument is a value, so a call has none where an argument has none."""

import re
from collections.abc import Sequence

from ..errors import InputError
from ..kernel.terms import TRUTH, Term, all_of, equal, is_integer_by_form, substitute
from ..kernel.validity import domain
from ..messages import quoted
from .randomness import indices_of
from .scope import Definition


def applied(function: Definition, arguments: Sequence[Term]) -> Term:
    values = dict(zip(function.parameters, arguments, strict=True))
    result = substitute(function.body, values)
    guards = [equal(x, x) for key, x in values.items() if not (is_plainly_defined(x) or _needs(function.body, key))]
    if not guards:
        return result
    return all_of(*guards, result) if result.sort == TRUTH else Term("indicator", all_of(*guards)) * result


def check_variables(variables: Sequence[Term], body: Term, text: str, offset: int = 0) -> None:
    """Refuse a variable that the body seems to use and does not: p binds neither `p[i]` nor `p_1`, nor t `a_t`."""
    for name in (x.name for x in variables if x not in body.free):
        if any(part.name == name and indices_of(part) for part in body.walk()):
            cause = f"the variable {quoted(name)} is one number or vector, so it does not bind {quoted(name + '[...]')}"
            advice = f"for a coordinate, list {name} under 'vectors' and write coord({name}, i)"
            raise InputError(f"{cause}; {advice}, or else rename the variable", text=text, offset=offset)
        for other in sorted(x.name for x in body.free if re.fullmatch(rf"{name}_[0-9]+|.+_{name}", x.name)):
            cause = f"{quoted(other)} is one name, which does not depend on the variable {quoted(name)}"
            advice = "write a[t] for an element and coord(x, 1) for a coordinate, or else rename the variable"
            raise InputError(f"{cause}; {advice}", text=text, offset=offset)


def check_averages(variables: Sequence[Term], body: Term, text: str, offset: int = 0) -> None:
    """Refuse a mean or a law of a variable alone, as in Cov(X, Y) = E(X*Y) - E(X)*E(Y). A variable is never random."""
    for x in variables:
        averaged = (part for part in body.walk() if part.op == "random" and x in part.free)
        if any(part.args[1] not in part.args[0].free for part in averaged):
            cause = (
                f"{quoted(x.name)} is a variable here, so it is one value, and its mean or law is that of a constant"
            )
            raise InputError(f"{cause}; write the formula out with the random names", text=text, offset=offset)


def is_plainly_defined(term: Term) -> bool:
    """True if its only conditions are that indices, which are integers by their form, are integers."""
    return all(x.op == "==" and x.args[0].op == "floor" and is_integer_by_form(x.args[1]) for x in domain(term))


def _needs(term: Term, variable: Term) -> bool:
    """Does the variable occur where it is always evaluated?"""
    always = term.args[:1] if term.op in ("cases", "implies", "random") else term.operands
    return term == variable or any(variable in part.free and _needs(part, variable) for part in always)
