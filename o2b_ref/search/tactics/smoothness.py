"""Derivatives for the tactics of analysis, which handle a kink, a sum or a vector by other means."""

from ...kernel.calculus import derivative
from ...kernel.limits import Rejected
from ...kernel.terms import NUMBER, Derivative, Term

_KINKED = ("abs", "max", "min", "cases")


def smooth_derivative(f: Term, x: Term) -> Derivative:
    """As the kernel's `derivative`, but it raises `Rejected` unless x occurs only in smooth functions of numbers."""
    for part in f.walk():
        if x in part.free and (part.op in _KINKED or part.is_binder or part.sort != NUMBER):
            raise Rejected(f"{part.op!r} is not a smooth function of numbers")
    return derivative(f, x)
