"""Sets, norms and matrices as the checker takes them, each with the proof of its laws, and values for names."""

from collections.abc import Mapping
from functools import partial, reduce

from ...kernel.limits import Rejected
from ...kernel.terms import MATRIX, NORM, ONE, OUTCOME, SET, Term, is_integer_by_form, is_pattern
from .expressions import CoqExpression, ExpressionWriter, Scope, numeral

_NAMED = {"set": "named_set", "any_norm": "named_norm", "matrix": "named_matrix"}
_REPLACEMENTS = {SET: "by_set", NORM: "by_norm", MATRIX: "by_matrix"}


def form(out: ExpressionWriter, term: Term, indices: Scope = ()) -> CoqExpression:
    """A `region`, a `gauge` or a `linear_map` for a term of such a sort, and otherwise the term."""
    if term.sort not in _REPLACEMENTS:
        return out.term(term, indices)
    call, part = out.call, partial(form, out, indices=indices)
    match term.op, term.args:
        case op, args if op in _NAMED:
            return call(_NAMED[op], out.name(term), out.listed(map(part, args)))
        case "space", _:
            return call("whole_space")
        case (("ball" | "halfspace" | "outer") as op, args):
            return call(op, *map(part, args))
        case (("l1" | "l2" | "linf") as op, (Term(op="num", value=scale),)) if scale > 0:
            return call(f"{op}_norm {numeral(scale.numerator)} {numeral(scale.denominator)}")
        case "transpose", (matrix,):
            return call("transposed", part(matrix))
        case (("+" | "@") as op, args):
            return reduce(partial(call, "matrix_sum" if op == "+" else "matrix_product"), map(part, args))
        case (("*" | "/" | "-"), args):
            (matrix,) = (arg for arg in args if arg.sort == MATRIX)
            factor = term.with_args(*(ONE if arg.sort == MATRIX else arg for arg in args))
            return call("matrix_multiple", part(factor), part(matrix))
        case "sum", (body, index, first, last):
            return call("matrix_series", form(out, body, (index, *indices)), part(first), part(last))
        case _ if (meaning := term.meaning) is not None:
            return part(meaning)
    raise Rejected(f"{term.op!r} has no form in the checker")


def replacement(out: ExpressionWriter, key: Term, value: Term, *, rounded: bool = False) -> CoqExpression:
    """The value for a name that has a variable for every index and argument.

    A sequence of integers takes the whole part of its value. If `rounded`, so does a single integer, unless
    the value is one by its form.
    """
    if not is_pattern(key) or key.sort != value.sort:
        raise Rejected("a substitution replaces a variable, a sequence or a function by a term of the same sort")
    if key.sort == OUTCOME:
        return out.call("by_integers 0", out.outcome_number(value))
    if key.op == "int" and not key.args and rounded and is_integer_by_form(value):
        head = "by_plain_integer"
    elif key.op == "int":
        head = f"by_integers {len(key.args)}" if key.args or rounded else "by_integer"
    else:
        head = f"{_REPLACEMENTS.get(key.sort, 'by_term')} {len(key.inputs)}"
    return out.call(head, form(out, value, key.inputs))


def replacements(out: ExpressionWriter, values: Mapping[Term, Term], *, rounded: bool = False) -> CoqExpression:
    return out.listed(out.pair(out.name(key), replacement(out, key, x, rounded=rounded)) for key, x in values.items())
