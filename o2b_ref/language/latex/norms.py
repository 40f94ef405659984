"""Which norm a pair of double bars stands for."""

from collections.abc import Iterable, Sequence

from ...kernel.terms import MATRIX, NORM
from .. import surface
from ..surface import Expression, Kind
from .grammar import Node
from .names import symbol_of
from .operands import Operand, call, numeral, repeated, times
from .reader import Reader

_DUALS = {"1": "∞", "2": "2", "∞": "1"}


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
        return Operand(surface.name(min(norms)))
    if is_dual:
        advice = "name which, as in _{N,*}" if norms else "list that under 'norms'"
        raise reader.source.error(f"a star marks the dual of a norm; {advice}", bars.start)
    advice = f"write the subscript 2 or {min(norms)}"
    raise reader.source.ambiguous(bars.start, bars.end, "the Euclidean norm", f"the norm {min(norms)}", advice)


def _in_norm(norm: Operand, inside: Operand, *, is_dual: bool) -> Operand:
    if is_dual:
        return call("dual", norm, inside)
    if norm.tree.is_name():
        return call(norm.tree.symbol, inside)
    return Operand(Expression(Kind.APPLICATION, "", (norm.tree, inside.tree)))
