"""The operators of R^d: coordinates, matrices, convex sets and norms.

A name of a set stands for any non-empty closed convex set, and that of a norm for any norm. The closed forms here are
such for all values of their arguments, so that a model or a use of a lemma may put them in a name's place.
"""

from .limits import Rejected
from .operators import dot
from .terms import (
    MATRIX,
    NORM,
    NUMBER,
    ONE,
    SET,
    TRUE,
    TRUTH,
    VECTOR,
    Operator,
    Term,
    Values,
    all_of,
    declare,
    equal,
    everywhere,
    fresh,
    implies,
    instance,
    integer,
    takes,
)

# Coordinates. The dimension has a name only for print.


def is_coordinate(i: Term) -> list[Term]:
    return [integer(i), i >= 1, i <= DIMENSION]


declare(
    Operator("dimension", takes({(): NUMBER}), everywhere, definition=lambda t: t >= 1, values=Values.INTEGER),
    Operator("origin", takes({(): VECTOR}), everywhere),
    Operator("unit", takes({(NUMBER,): VECTOR}), is_coordinate),  # a vector of the standard basis
    Operator(
        "coord",
        takes({(VECTOR, NUMBER): NUMBER}),
        lambda _, i: is_coordinate(i),
        meaning=lambda x, i: dot(x, Term("unit", i)),
    ),
)
DIMENSION, ORIGIN = Term("dimension", name="dim"), Term("origin")

# Matrices are known by what they do to vectors.


def _image(matrix: Term, v: Term) -> Term | None:
    """A product with a vector, through those of the matrix's parts. That of a name or its transpose is primitive."""
    if v.sort == MATRIX:
        return None
    transposed = matrix.op == "transpose"
    whole = matrix.args[0] if transposed else matrix

    def image(part: Term, x: Term = v) -> Term:
        return Term("@", Term("transpose", part) if transposed else part, x) if part.sort == MATRIX else part

    match whole.op, whole.args:
        case (("+" | "-" | "*" | "/" | "cases"), parts):
            return whole.with_args(*map(image, parts))
        case "@", (left, right):
            return image(right, image(left)) if transposed else image(left, image(right))
        case "transpose", (inner,):
            return Term("@", inner, v)
        case "outer", (a, b):
            return dot(a, v) * b if transposed else dot(b, v) * a
        case "sum", (_, index, first, last):
            i = fresh("int", index.name, whole, v)
            return Term("sum", image(instance(whole, i)), i, first, last)
    return None


declare(
    Operator("@", takes({(MATRIX, VECTOR): VECTOR, (MATRIX, MATRIX): MATRIX}), everywhere, meaning=_image),
    Operator("transpose", takes({(MATRIX,): MATRIX}), everywhere),
    Operator("outer", takes({(VECTOR, VECTOR): MATRIX}), everywhere),  # a·bᵀ
)

# Sets


def _contains(x: Term, region: Term) -> Term | None:
    match region.op, region.args:
        case "space", _:
            return TRUE
        case "ball", (centre, radius):
            return dot(x - centre, x - centre) <= radius * radius
        case "halfspace", (point, normal):
            return dot(normal, x - point) <= 0
    return None


def _nearest(region: Term, y: Term) -> Term | None:
    match region.op, region.args:
        case "space", _:
            return y
        case "ball", (centre, radius):
            moved = centre + Term("abs", radius) * (y - centre) / Term("norm", y - centre)
        case "halfspace", (point, normal):
            moved = y - dot(normal, y - point) * normal / dot(normal, normal)
        case _:
            return None
    return Term("cases", Term("in", y, region), y, moved)


declare(
    Operator("space", takes({(): SET}), everywhere),
    Operator("ball", takes({(VECTOR, NUMBER): SET}), everywhere),  # its centre, and its radius up to sign
    Operator("halfspace", takes({(VECTOR, VECTOR): SET}), everywhere),  # a point of its boundary, and an outward normal
    Operator("in", takes({(VECTOR, SET): TRUTH}), everywhere, meaning=_contains),
    Operator(
        "proj",
        takes({(SET, VECTOR): VECTOR}),
        everywhere,
        definition=lambda t, region, _: Term("in", t, region),
        meaning=_nearest,
    ),
)
SPACE = Term("space")


def within(region: Term, *points: Term) -> list[Term]:
    """That the points are in a set. The whole space also holds all numbers."""
    return [] if region == SPACE else [Term("in", x, region) for x in points]


# Norms. The closed forms are positive multiples of three norms.

_DUALS = {"l1": "linf", "l2": "l2", "linf": "l1"}


def _scale(norm: Term) -> Term:
    if norm.args[0].op != "num" or norm.args[0].value <= 0:
        raise Rejected("a norm can only be scaled by a positive number")
    return norm.args[0]


def _plain_length(kind: str, x: Term) -> Term:
    if kind == "l2":
        return Term("norm", x)
    i = fresh("int", "i", x)
    return Term("sum" if kind == "l1" else "max_over", Term("abs", Term("coord", x, i)), i, ONE, DIMENSION)


declare(
    *(Operator(kind, takes({(NUMBER,): NORM}), everywhere) for kind in _DUALS),
    Operator(
        "length",
        takes({(NORM, VECTOR): NUMBER}),
        everywhere,
        definition=lambda t, _, x: all_of(t >= 0, implies(equal(t, 0), equal(x, x * 0))),
        meaning=lambda norm, x: _scale(norm) * _plain_length(norm.op, x) if norm.op in _DUALS else None,
    ),
    Operator(
        "dual",
        takes({(NORM, VECTOR): NUMBER}),
        everywhere,
        definition=lambda t, *_: t >= 0,
        meaning=lambda norm, g: _plain_length(_DUALS[norm.op], g) / _scale(norm) if norm.op in _DUALS else None,
    ),
)
EUCLIDEAN = Term("l2", ONE)


def size(norm: Term, x: Term, op: str = "length") -> Term:
    """The length of x, or its dual length. The Euclidean norm of a number is its absolute value."""
    if norm != EUCLIDEAN:
        return Term(op, norm, x)
    return Term("norm" if x.sort == VECTOR else "abs", x)
