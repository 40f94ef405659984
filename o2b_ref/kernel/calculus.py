"""Derivatives by the chain rule, with the conditions under which they exist."""

from .limits import Rejected
from .terms import NUMBER, ONE, ZERO, Derivative, Term


def derivative(f: Term, x: Term) -> Derivative:
    """df/dx, and conditions such that f has this derivative at each point where they all hold."""
    if x not in f.free:
        return ZERO, []
    if f == x:
        return ONE, []
    if f.sort != NUMBER or f.operator.derivative is None:
        raise Rejected(f"{f.op!r} cannot be differentiated")
    inner = [derivative(arg, x) for arg in f.args]
    slope, needs = f.operator.derivative(f, *(each for each, _ in inner))
    return slope, [condition for _, conditions in inner for condition in conditions] + needs
