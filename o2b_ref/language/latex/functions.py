"""Values of a claim's own functions, with gradients, projections and indicators."""

import re
from dataclasses import replace
from itertools import count

from ...kernel.terms import NUMBER, SET, VECTOR
from ...messages import quoted
from .. import surface
from ..surface import Expression, Kind
from .grammar import Node
from .names import symbol_of
from .operands import Operand, binder, call, of_sort
from .products import surely_a_vector
from .reader import Reader
from .unsupported import DERIVATIVE, FUNCTION


def value_of(reader: Reader, node: Node) -> Operand:
    """A function at its arguments, or a gradient or a projection."""
    operator = node.parts[0]
    if operator.head.kind != "OPERATOR":
        return _value(reader, node)
    if operator.head.text == "nabla":
        return _gradient(reader, operator, node.parts[1].bare)
    if operator.head.text == "partial":
        raise reader.source.error(rf"\partial is read only as in g \in \partial f(x); {DERIVATIVE}", node.start)
    if [(script.kind, len(script.parts)) for script in operator.scripts] != [("SUB", 1)]:
        raise reader.source.error("a projection has its set as a subscript, and no other script", node.start)
    point = reader.translate(node.parts[1])
    surely_a_vector(reader.vocabulary, point)
    return of_sort(call("proj", set_of(reader, operator.scripts[0].parts[0]), point), VECTOR)


def set_of(reader: Reader, node: Node) -> Operand:
    """A declared set, or all of R^d."""
    if node.bare.kind == "NUMBERS":
        return _space(reader, node.bare)
    region = reader.translate(node)
    if reader.vocabulary.sort_of(region.tree) != SET:
        advice = f"list {region.text} under 'sets'" if region.tree.is_name() else "give a set a name under 'sets'"
        cause = "a set of vectors or an interval such as (0, 1] is needed here"
        raise reader.source.error(f"{cause}; if it is non-empty, closed and convex, {advice}", node.start)
    return region


def _space(reader: Reader, node: Node) -> Operand:
    vocabulary, (field, _, size) = reader.vocabulary, node.text.partition("^")
    free = size.isalpha() and size not in vocabulary.standing | vocabulary.integers and not vocabulary.dimension
    if field != "R" or not size or not (free or size == vocabulary.dimension):
        cause = "vectors range over R^d for every d; if the claim uses d, name it under 'dimension'"
        raise reader.source.error(cause, node.start)
    vocabulary.sizes.add(size)
    refusal = reader.source.error("all vectors of a claim have one dimension", node.start)
    vocabulary.provided(lambda _: len(vocabulary.sizes) == 1, refusal)
    if "space" in vocabulary.whole:
        raise reader.source.error("'space' is the name of R^d in core syntax; rename yours", node.start)
    return Operand(surface.name("space"))


def function_at(reader: Reader, node: Node) -> tuple[Operand, list[Operand]]:
    """The function of an APPLY, which is a name or an element, and its arguments."""
    written, *indices, arguments = node.parts
    symbol, vocabulary = symbol_of(written), reader.vocabulary
    if node.kind != "APPLY" or symbol is None:
        raise reader.source.error(f"a function's value is needed here; {DERIVATIVE}", node.start)
    if symbol.rest:
        advice = "write f(x)^2 for a power, and an index or a label as a subscript"
        raise reader.source.ambiguous(written.start, written.end, "a power of the value", "another function", advice)
    function = reader.term([written, *indices])
    if function.tree.symbol not in {*vocabulary.functions, *vocabulary.norms}:
        raise reader.source.error(f"{quoted(function.text)} is not a function; {FUNCTION}", node.start)
    values = [reader.translate(part) for part in arguments.parts]
    surely_a_vector(vocabulary, *values)
    return function, values


def _value(reader: Reader, node: Node) -> Operand:
    if (plain := _without_prime(reader, node.parts[0])) is not None:
        function, arguments = function_at(reader, replace(node, parts=(plain, *node.parts[1:])))
        signature = reader.vocabulary.functions.get(function.tree.symbol)
        if signature is None or signature.arguments != (NUMBER,):
            advice = r"write \nabla for a gradient, or declare the name with its prime"
            raise reader.source.ambiguous(node.start, node.end, "a derivative", "another function", advice)
        return call("grad", function, *arguments)
    return _applied(reader, *function_at(reader, node))


def _without_prime(reader: Reader, written: Node) -> Node | None:
    """The f of f', unless f' is a name of its own."""
    symbol, vocabulary = symbol_of(written), reader.vocabulary
    if not symbol or not symbol.stem.endswith("_prime") or {symbol.stem, symbol.name} & vocabulary.whole:
        return None
    kept = [script for script in written.scripts if (script.kind, script.text) != ("MARK", "prime")]
    if len(kept) != len(written.scripts) - 1:
        return None
    return replace(written, parts=(written.head, *kept)) if kept else written.head


def _applied(reader: Reader, function: Operand, arguments: list[Operand]) -> Operand:
    operands = tuple(argument.tree for argument in arguments)
    if function.tree.is_name():
        tree = Expression(Kind.CALL, function.tree.symbol, operands)
    else:
        tree = Expression(Kind.APPLICATION, "", (function.tree, *operands))
    return of_sort(Operand(tree), reader.vocabulary.sort_of(tree))


def _gradient(reader: Reader, nabla: Node, node: Node) -> Operand:
    """A subscript names the argument to vary, or a coordinate."""
    if [(script.kind, len(script.parts)) for script in nabla.scripts] not in ([], [("SUB", 1)]):
        raise reader.source.error("claims have no second derivatives; give a Hessian a name", nabla.start)
    below = reader.translate(nabla.scripts[0].parts[0]) if nabla.scripts else None
    integers = reader.indices | reader.vocabulary.integers
    is_place = below is not None and below.tree.names() <= integers and not below.tree.sequences()
    function, point = varied(reader, node, None if is_place else below)
    gradient = of_sort(call("grad", function, point), VECTOR if point.vector else NUMBER)
    return call("coord", gradient, below) if below is not None and is_place else gradient


def varied(reader: Reader, node: Node, named: Operand | None = None) -> tuple[Operand, Operand]:
    """A value as a function of one argument, and that argument: the only one, the `named` one, or the w of l(w; z)."""
    function, arguments = function_at(reader, node)
    if named is not None:
        places = [at for at, x in enumerate(arguments) if x.tree == named.tree]
        places = places or [at for at, x in enumerate(arguments) if _is_of_letter(x.tree, named.tree)]
    else:
        places = [0] if len(arguments) == 1 or node.parts[-1].separators[:1] == (";",) else []
    if len(places) != 1:
        cause = r"it is not plain which argument varies; name one, as in \nabla_w \ell(w, z), or write \ell(w; z)"
        raise reader.source.error(f"{cause}; list the index of a coordinate under 'integers'", node.start)
    point = arguments[places[0]]
    if len(arguments) == 1:
        return function, point
    others = [function, *arguments[: places[0]], *arguments[places[0] + 1 :]]
    if named is not None and any(named.tree in other.tree.walk() for other in others):
        advice = r"write \ell(w; z) to vary the first argument alone, or define a function of one argument"
        raise reader.source.ambiguous(node.start, node.end, "one argument varies", f"every {named.text} does", advice)
    arguments[places[0]] = variable = _variable_for(reader, point, others, node)
    return binder("fn", _applied(reader, function, arguments), variable), point


def _is_of_letter(argument: Expression, letter: Expression) -> bool:
    """As w_t and w^* are of w."""
    is_symbol = argument.kind in (Kind.NAME, Kind.ELEMENT)
    return is_symbol and letter.is_name() and bool(re.fullmatch(rf"{letter.symbol}(_.*)?", argument.symbol))


def _variable_for(reader: Reader, point: Operand, others: list[Operand], node: Node) -> Operand:
    """A name of the point's sort that none of the others has."""
    vocabulary = reader.vocabulary
    taken = reader.indices.union(vocabulary.defined, *(other.tree.names() for other in others))
    if point.vector:
        names = iter([*({point.tree.symbol} & vocabulary.vectors), *sorted(vocabulary.vectors)])
    else:
        taken |= vocabulary.whole | vocabulary.integers
        names = (f"s{number or ''}" for number in count())
    if (name := next((name for name in names if name not in taken), None)) is None:
        raise reader.source.error("list one more name under 'vectors', for the argument that varies", node.start)
    return Operand(surface.name(name), point.vector)
