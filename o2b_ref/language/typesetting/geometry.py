"""Functions, sets, norms and matrices in print: f(x), ∇f(x), Π_K(y), ‖g‖_* and Aᵀ."""

from collections.abc import Sequence
from math import isqrt

from ...kernel.geometry import EUCLIDEAN, ORIGIN, SPACE
from ...kernel.terms import ONE, VECTOR, Term, lift
from ..operators import Precedence
from ..printing import named_function
from . import boxes
from .boxes import Box, Row
from .pieces import Piece, Setter

_SUBSCRIPTS = {"l1": boxes.numeral("1"), "l2": boxes.numeral("2"), "linf": boxes.operator("infinity")}
_TOP = (boxes.operator("top"),)


def values_of(setter: Setter, variable: Term, region: Term = SPACE) -> Row:
    """The set that a variable ranges over."""
    return setter.row(region) if variable.sort == VECTOR else (boxes.blackboard("Z" if variable.op == "int" else "R"),)


def norm_itself(setter: Setter, norm: Term) -> Piece:
    return _length(setter, norm, (boxes.operator("place"),), dual=False)


def set_out(setter: Setter, term: Term) -> Piece | None:
    """None for a term that has no such operator outermost."""
    args, row = term.args, setter.row
    match term.op:
        case "call" | "at":
            return _applied(setter.piece(args[0]).inside(Precedence.ATOM), *map(row, args[1:]))
        case "fn":
            if (name := named_function(term)) is not None:
                return setter.piece(name)
            return Piece((*row(args[1]), boxes.operator("maps"), *row(args[0])), Precedence.LOGIC)
        case "grad":
            return _applied(_gradient(setter, args[0]), row(args[1]))
        case "proj":
            return _applied(Piece((boxes.scripted(Box(r"\Pi"), row(args[0])),)), row(args[1]))
        case "length" | "dual":
            return _length(setter, args[0], row(args[1]), dual=term.op == "dual")
        case "l1" | "l2" | "linf":
            return norm_itself(setter, term)
        case "coord":
            inside = boxes.fenced(row(args[0]), "square")
            return Piece((boxes.scripted(inside, row(args[1])),), first="bracket")
        case "unit":
            return Piece((boxes.scripted(Box(r"\mathbf{e}"), row(args[0])),))
        case "origin" | "outer" if set(args) <= {ORIGIN}:
            return setter.piece(lift(0))
        case "outer":
            column, across = setter.piece(args[0]).inside(Precedence.POWER), setter.raised(args[1], _TOP)
            return Piece((*column.row, boxes.THIN, *across.row), Precedence.PRODUCT, column.first)
        case "transpose":
            return setter.raised(args[0], _TOP)
        case "dimension":
            return Piece((setter.names.dimension,))
        case "space":
            return Piece((boxes.scripted(boxes.blackboard("R"), above=(setter.names.dimension,)),), Precedence.POWER)
        case "+":
            return _entries(setter, args)
    return None


def _applied(function: Piece, *arguments: Row) -> Piece:
    return Piece((*function.row, boxes.fenced(boxes.listed(arguments))), first=function.first or "word", last="word")


def _gradient(setter: Setter, function: Term) -> Piece:
    """A prime marks a derivative, unless it is part of some name."""
    name = named_function(function)
    if function.args[1].sort != VECTOR and not setter.names.has_primes:
        return setter.raised(function if name is None else name, (boxes.operator("prime"),))
    return Piece((boxes.operator("nabla"), *setter.piece(function).inside(Precedence.ATOM).row))


def _length(setter: Setter, norm: Term, inside: Row, *, dual: bool) -> Piece:
    """A star alone marks the dual of the only norm that has a name."""
    scale = norm.args[0] if norm.op in _SUBSCRIPTS else ONE
    below: Row = () if norm == EUCLIDEAN else (_SUBSCRIPTS[norm.op],) if norm.op in _SUBSCRIPTS else setter.row(norm)
    if dual and below:
        star = (boxes.operator("star"),)
        below = star if setter.names.norms == {norm} and norm.is_variable else boxes.listed([below, star])
    bars = boxes.scripted(boxes.fenced(inside, "norm"), below)
    if scale == ONE:
        return Piece((bars,), Precedence.ATOM, "word", "word")
    factor = setter.piece(lift(1 / scale.value) if dual else scale)
    return Piece((*factor.row, bars), Precedence.PRODUCT, factor.first, "word")


def _entries(setter: Setter, terms: Sequence[Term]) -> Piece | None:
    """A vector or a matrix that is written out in the standard basis, with all its entries in order."""
    if not all(term.op == "*" and len(term.args) == 2 for term in terms):
        return None
    basis, size = [term.args[1] for term in terms], isqrt(len(terms))
    if basis[0].op not in ("unit", "outer"):
        return None
    units, entries = [Term("unit", lift(i + 1)) for i in range(len(terms))], [setter.row(x.args[0]) for x in terms]
    if basis == units:
        return Piece((boxes.fenced(boxes.listed(entries), "square"),), first="bracket")
    if basis != [Term("outer", a, b) for a in units[:size] for b in units[:size]]:
        return None
    table = boxes.table("matrix", [entries[at : at + size] for at in range(0, len(entries), size)])
    return Piece((boxes.fenced((table,), "square"),), first="bracket")
