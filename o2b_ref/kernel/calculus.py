"""Derivatives of elementary functions, with the conditions under which they exist."""

from .limits import Rejected
from .terms import NUMBER, ZERO, Term, lift, unequal


def derivative(f: Term, x: Term) -> tuple[Term, list[Term]]:
    """df/dx, and conditions such that f has this derivative at each point where they all hold."""
    if x not in f.free:
        return ZERO, []
    if f == x:
        return lift(1), []
    if f.sort != NUMBER or f.op not in ("+", "-", "*", "/", "^", "sqrt", "exp", "log"):
        raise Rejected(f"{f.op!r} cannot be differentiated")
    inner = [derivative(arg, x) for arg in f.args]
    d = [slope for slope, _ in inner]
    needs = [condition for _, conditions in inner for condition in conditions]
    u, v = f.args[0], f.args[-1]
    match f.op:
        case "+" | "-":
            return f.with_args(*d), needs
        case "*":
            return Term("+", *(Term("*", *f.args[:i], d[i], *f.args[i + 1 :]) for i in range(len(d)))), needs
        case "/":
            return d[0] / v - u * d[1] / v / v, [*needs, unequal(v, 0)]
        case "^" if v.op == "num" and v.value.denominator == 1 and v.value >= 1:
            return v * u ** (v.value - 1) * d[0], needs
        case "^":
            return f * (d[1] * Term("log", u) + v * d[0] / u), [*needs, u > 0]
        case "sqrt":
            return d[0] / (f * 2), [*needs, u > 0]
        case "exp":
            return f * d[0], needs
    return d[0] / u, [*needs, u > 0]
