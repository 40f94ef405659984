"""Derivatives by the chain rule, with the conditions under which they exist."""

from .functions import inner
from .limits import Rejected
from .terms import NUMBER, ONE, VECTOR, ZERO, Derivative, Term, all_of, fresh, substitute


def derivative(f: Term, x: Term, dx: Term = ONE) -> Derivative:
    """The derivative of f as x moves by dx, and conditions such that f is differentiable in x wherever they all hold.

    `dx` has no integer variable, which a sum could capture.
    """
    if x not in f.free and f.sort in (NUMBER, VECTOR):
        return ZERO if f.sort == NUMBER else f * 0, []
    if f == x:
        return dx, []
    match f.op, f.args:
        case "^", (base, two) if two.op == "num" and two.value == 2 and _has_a_smooth_square(base):
            slope, needs = derivative(u := base.args[base.args[0] == ZERO], x, dx)
            return inner(u if base.op == "norm" else base, slope) * 2, needs
        case "at", (function, point) if x not in function.free:
            slope, needs = derivative(point, x, dx)
            return inner(Term("grad", function, point), slope), [*needs, Term("differentiable_at", function, point)]
        case "@", (matrix, v) if x not in matrix.free:
            slope, needs = derivative(v, x, dx)
            return Term("@", matrix, slope), needs
        case "sum", (body, *over) if not any(x in part.free for part in over):
            slope, needs = derivative(body, x, dx)
            return f.with_args(slope, *over), [Term("forall", all_of(*needs), *over)] if needs else []
    if f.sort in (NUMBER, VECTOR) and (meaning := f.meaning) is not None:
        return derivative(meaning, x, dx)
    if f.operator.derivative is None:
        raise Rejected(f"{f.op!r} cannot be differentiated")
    parts = [derivative(arg, x, dx) for arg in f.args]
    slope, needs = f.operator.derivative(f, *(each for each, _ in parts))
    return slope, [condition for _, conditions in parts for condition in conditions] + needs


def _has_a_smooth_square(term: Term) -> bool:
    """‖u‖, max(u, 0) and min(u, 0) have a kink at u = 0, and their squares have none."""
    return term.op == "norm" or (term.op in ("max", "min") and len(term.args) == 2 and ZERO in term.args)


def directional(function: Term, point: Term, direction: Term) -> Derivative:
    """The derivative of an `fn` at a point along a direction, from its formula."""
    body, x = function.args
    dx = fresh(x.op, "d", body, x)
    slope, needs = derivative(body, x, dx)
    values = {x: point, dx: direction}
    return substitute(slope, values), [substitute(condition, values) for condition in needs]
