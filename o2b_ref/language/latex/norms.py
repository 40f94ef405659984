"""Which norm a pair of double bars stands for."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ...kernel.terms import MATRIX, NORM, VECTOR
from .. import surface
from ..surface import Expression, Kind
from .entries import Entry
from .grammar import Node
from .names import UnderstoodNorm, Vocabulary, symbol_of
from .operands import Operand, call, numeral, repeated, times
from .reader import Reader

_DUALS = {"1": "∞", "2": "2", "∞": "1"}
_IN_A_NORM = ("smooth", "strongly_convex", "lipschitz")
_CALL_OF_NORM = re.compile(r"(?<![^\W\d])norm\b")


def marks_of_norms(trees: Iterable[Node]) -> set[str]:
    """What stands under the double bars of a claim: names and their stems, and "*" for a star alone."""
    found = set()
    for node in (node for tree in trees for node in tree.walk() if node.head.text in ("‖‖", "||")):
        below = [script.parts[-1].bare for script in node.scripts if script.kind == "SUB"]
        found |= {name for symbol in map(symbol_of, below) if symbol for name in (symbol.stem, symbol.name or "")}
        found |= {"*"} if not below and any(map(_is_star, node.scripts)) else set()
    return found


def _is_star(script: Node) -> bool:
    return (script.kind, script.text) == ("MARK", "star")


def length(reader: Reader, bars: Node, inside: Operand, scripts: Sequence[Node]) -> tuple[Operand, list[Node]]:
    """The norm that the scripts name, and those of them that are left to apply."""
    source, vocabulary = reader.source, reader.vocabulary
    if vocabulary.is_matrix(inside.tree):
        raise source.error("claims have no norms of matrices; bound the length of A z for all z", bars.start)
    below = next((script for script in scripts if script.kind == "SUB" and len(script.parts) == 1), None)
    star = next(filter(_is_star, scripts), None)
    rest = [script for script in scripts if script not in (below, star)]
    if below is None:
        norm = _understood(reader, bars, is_dual=star is not None)
        return _in_norm(norm, inside, is_dual=star is not None) if norm else call("norm", inside), rest
    written = below.parts[0].bare
    if written.head.text == "ell" and [script.kind for script in written.scripts] == ["SUB"]:
        written = written.scripts[0].parts[-1].bare
    if written.text in _DUALS:
        kind = _DUALS[written.text] if star else written.text
        after = {"1": [numeral("1")], "2": [], "∞": [Operand(surface.name("inf"))]}[kind]
        return call("norm", inside, *after), rest
    named = reader.translate(written)
    if (sort := vocabulary.sort_of(named.tree)) == NORM:
        return _in_norm(named, inside, is_dual=star is not None), rest
    if sort != MATRIX or star:
        cause = "the subscript of a norm is 1, 2, \\infty, *, or a name under 'norms' or 'matrices'"
        raise source.error(cause + "; the dual of a matrix's norm needs an inverse" * (sort == MATRIX), below.start)
    form = call("dot", inside, times(named, repeated(source, inside)))
    squared = [[part.bare.text for part in script.parts] for script in rest if script.kind == "SUP"] == [["2"]]
    return (form, []) if squared and len(rest) == 1 else (call("sqrt", form), rest)


def _understood(reader: Reader, bars: Node, *, is_dual: bool) -> Operand | None:
    """The norm of bars with no subscript, or None for the Euclidean one."""
    vocabulary = reader.vocabulary
    norms, marks = vocabulary.norms, vocabulary.marks_of_norms
    if not is_dual and (not norms or norms <= marks):
        return None
    if len(norms) == 1 and norms.isdisjoint(vocabulary.sequences) and "*" in marks:
        vocabulary.understood_norms.append(UnderstoodNorm(reader.source, bars, min(norms), is_dual))
        return Operand(surface.name(min(norms)))
    if is_dual:
        advice = "name which, as in _{N,*}" if norms else "list that under 'norms'"
        raise reader.source.error(f"a star marks the dual of a norm; {advice}", bars.start)
    advice = f"write the subscript 2 or {min(norms)}"
    raise reader.source.ambiguous(bars.start, bars.end, "the Euclidean norm", f"the norm {min(norms)}", advice)


def check_understood_norms(vocabulary: Vocabulary, formulas: Mapping[Entry, Expression]) -> None:
    """Bars that name no norm are not the declared one for sure, if something else that names none is Euclidean."""
    if not (understood := vocabulary.understood_norms):
        return
    plain = next((each for each in understood if not each.is_dual), None)
    for entry, node in ((entry, node) for entry, tree in formulas.items() for node in tree.walk()):
        if node.kind is not Kind.CALL or node.symbol in vocabulary.functions:
            continue
        if any(vocabulary.sort_of(operand) == NORM for operand in node.operands[1:]):
            continue
        is_length = node.symbol == "norm" and len(node.operands) == 1 and _CALL_OF_NORM.search(entry.text)
        if node.symbol in _IN_A_NORM and node.operands and _takes_a_vector(vocabulary, node.operands[0]):
            doubt = plain or understood[0]
            advice = f"give {node.symbol} a last argument: {doubt.norm}, or l2(1) for the Euclidean norm"
        elif plain and (is_length or node.symbol in ("proj", "ball")):
            doubt, advice = plain, f"write the subscript 2 or {plain.norm}"
        else:
            continue
        readings = (
            f"the Euclidean norm, as in {node.text}",
            f"the {'dual of' if doubt.is_dual else 'norm'} {doubt.norm}",
        )
        raise doubt.source.ambiguous(doubt.bars.start, doubt.bars.end, *readings, advice)


def _takes_a_vector(vocabulary: Vocabulary, function: Expression) -> bool:
    if function.kind is Kind.BINDER:
        return function.variable in vocabulary.vectors
    declared = vocabulary.functions.get(function.symbol)
    return VECTOR in declared.arguments if declared else function.symbol in vocabulary.norms


def _in_norm(norm: Operand, inside: Operand, *, is_dual: bool) -> Operand:
    if is_dual:
        return call("dual", norm, inside)
    if norm.tree.is_name():
        return call(norm.tree.symbol, inside)
    return Operand(Expression(Kind.APPLICATION, "", (norm.tree, inside.tree)))
