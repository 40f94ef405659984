"""What the vocabulary's definitions unfold to, as kernel terms. Coq checks that they do."""

from ..kernel.geometry import EUCLIDEAN, size
from ..kernel.operators import dot
from ..kernel.terms import OF_VECTOR, ONE, Term, all_of, for_all, fresh, implies, instance

# The properties of a function of a vector. That of a function of a number is written out.
PROPERTIES = (
    "convex",
    "concave",
    "strongly_convex",
    "lipschitz",
    "subgradient",
    "minimises",
    "differentiable",
    "smooth",
)


def has_a_name(term: Term) -> bool:
    """Does the vocabulary define this operator, which the kernel knows as short for another term?"""
    if term.op in ("symmetric", "psd"):
        return term.args[0].op == "matrix"
    if term.op == "smooth" and term.args[2] != EUCLIDEAN and term.args[2].op != "any_norm":
        return False
    if term.op in PROPERTIES:
        return any(arg.sort == OF_VECTOR for arg in term.args)
    return term.op in ("coord", "exists", "min_over", "inf", "P", "Var", "known", "mutually_independent")


def unfolded(term: Term) -> Term | None:
    """The term that this one is short for in Coq, or None if it is a primitive of the checker."""
    if term.op in PROPERTIES and has_a_name(term):
        return _property(term)
    meaning = None if term.op == "exists" else term.meaning
    if meaning is not None and term.op in ("length", "dual") and term.args[0] in (Term("l1", ONE), Term("linf", ONE)):
        return meaning.args[term.op == "length"]  # without the factor 1
    return meaning


def _property(term: Term) -> Term | None:
    x, y, t = fresh("vector", "x", term), fresh("vector", "y", term), fresh("real", "t", term)
    match term.op, term.args:
        case (("convex" | "concave"), (f, region)) | ("strongly_convex", (f, _, region, _)):
            chord = t * instance(f, x) + (ONE - t) * instance(f, y)
            if term.op == "strongly_convex":
                chord -= term.args[1] * t * (ONE - t) * size(term.args[3], x - y) ** 2 / 2
            compared = Term(">=" if term.op == "concave" else "<=", instance(f, t * x + (ONE - t) * y), chord)
            between = all_of(Term("in", x, region), Term("in", y, region), t >= 0, t <= 1)
            return for_all(implies(between, compared), x, y, t)
        case "lipschitz", (f, constant, region, norm):
            close = Term("abs", instance(f, x) - instance(f, y)) <= constant * size(norm, x - y)
            return for_all(implies(all_of(Term("in", x, region), Term("in", y, region)), close), x, y)
        case "subgradient", (g, f, p, region):
            above = instance(f, y) >= instance(f, p) + dot(g, y - p)
        case "minimises", (p, f, region):
            above = instance(f, p) <= instance(f, y)
        case _:
            return term.meaning
    return all_of(Term("in", p, region), for_all(implies(Term("in", y, region), above), y))
