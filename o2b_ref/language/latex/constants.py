"""Letters that are a constant in one paper and a variable in another: e, π and the imaginary unit."""

from collections.abc import Sequence, Set

from ...errors import InputError
from ...messages import quoted
from ..elaborator import CONSTANTS
from .entries import Entry
from .grammar import Node
from .names import names_in
from .source import Source
from .uses import Uses


def check_constants(uses: Uses, assumptions: Set[str], definitions: Set[str]) -> None:
    """Refuse an e, π or i that the claim treats as something else than it would be read as."""
    for text in sorted(definitions & uses.trees.keys()):
        if term := _added_constant(uses.trees[text]):
            raise constant_or_variable(text, term.text, term.start)
    for text in sorted(assumptions):
        tree = uses.trees.get(text)
        names = names_in(tree) if tree else Entry(text).tree.names() | Entry(text).tree.sequences()
        if len(names) == 1 and names <= CONSTANTS.keys():  # nothing need be assumed of a constant
            raise constant_or_variable(text, min(names), 0)
        if tree and (term := _term_of_equation(tree.items("statement")[0])):
            raise constant_or_variable(text, term.text, term.start)
        for side in _bounded_sides(tree) if tree else ():
            if side.kind == "NAME" and side.text in CONSTANTS:
                raise constant_or_variable(text, side.text, side.start)
    for text, tree in uses.trees.items():
        for node in tree.walk():
            parts = [part.text for part in node.parts]
            bounded = text in assumptions and node.text == "||" and parts in (["e"], ["pi"])
            if bounded or (node.kind, parts) == ("sum", ["1", "-", "pi"]):
                raise constant_or_variable(text, parts[-1], node.parts[-1].start)
    decorated = {use.symbol.letter for use in uses.all if use.symbol.name not in CONSTANTS}
    decorated |= {name.partition("_")[0] for name in uses.vocabulary.in_core if "_" in name}
    for use in uses.all:
        if use.symbol.name in CONSTANTS.keys() & decorated and not (use.symbol.name == "e" and use.symbol.rest):
            raise constant_or_variable(use.text, use.symbol.letter, use.symbol.start)
    _check_imaginary_unit(uses, assumptions)


def _bounded_sides(relation: Node) -> Sequence[Node]:
    """The sides that a relation is about: those between two bounds, the first of two, and an e that bounds an error."""
    sides = relation.items("chain")[::2]
    tolerance = [side for side in sides[1:] if side.text == "e" and sides[0].head.text in ("||", "‖‖")]
    return [*(sides[:1] if len(sides) == 2 else sides[1:-1]), *tolerance]


def _check_imaginary_unit(uses: Uses, assumptions: Set[str]) -> None:
    """An i or j that nothing shows to be an index, as in `a + ib`, `1 + i`, `i^2` or an exponent of e."""
    indices = uses.integers | uses.core_values | _compared(uses, assumptions)
    indices |= {name for use in uses.all if use.symbol.subscript for name in use.symbol.subscript.names()}
    nodes = ((text, node) for text, tree in uses.trees.items() for node in tree.walk())
    sums = [(text, node, {"i"}) for text, node in nodes if len(node.items("sum")) > 2]
    sums += [(text, side, {"i"}) for text, tree in uses.trees.items() for side in tree.items("chain") if side.scripts]
    powers = [use for use in uses.all if use.symbol.name == "e" and use.symbol.rest and use.symbol.rest[0].parts]
    exponents = [(use.text, use.symbol.rest[0].parts[-1].bare, {"i", "j"}) for use in powers]
    for text, node, units in (*sums, *exponents):
        for factor in (part.head for term in node.items("sum") for part in term.items("term") if not _is_named(part)):
            if factor.kind == "NAME" and factor.text in units - indices:
                advice = f"list {factor.text} under 'integers' or rename it; claims have no complex numbers"
                raise Source(text).ambiguous(factor.start, factor.end, "a variable", "the imaginary unit", advice)


def _is_named(factor: Node) -> bool:
    """Whether a subscript or a mark makes it another name."""
    return any(script.kind != "SUP" for script in factor.scripts)


def _term_of_equation(relation: Node) -> Node | None:
    """A constant that is all of the left side or is added to other names, as in y = a x + e, or the e of y - z = e."""
    parts = relation.items("chain")
    if len(parts) != 3 or parts[1].text != "==":
        return None
    if parts[0].kind == "NAME" and parts[0].text in CONSTANTS:
        return parts[0]
    if parts[2].kind == "NAME" and parts[2].text == "e" and len(names_in(parts[0])) > 1:
        return parts[2]
    return _added_constant(parts[0]) or _added_constant(parts[2])


def _added_constant(side: Node) -> Node | None:
    """A constant that is a term beside other names, or an e that ends such a term, as the noise in x + σ e."""
    for term in side.parts if side.kind == "sum" and side.names() - CONSTANTS.keys() else ():
        last = term.items("term")[-1]
        scaled = last.text == "e" and all(part.kind not in ("FUNCTION", "OVER", "NUMBER") for part in term.parts)
        if last.kind == "NAME" and last.text in CONSTANTS and (last is term or scaled):
            return last
    return None


def _compared(uses: Uses, assumptions: Set[str]) -> set[str]:
    return {side.text for text in assumptions & uses.trees.keys() for side in uses.trees[text].items("chain")}


def constant_or_variable(text: str, name: str, offset: int) -> InputError:
    """The refusal of an e or π at this offset of a formula."""
    cause = f"{quoted(name)} has two readings: the constant or a variable"
    return Source(text).error(f"{cause}; give a variable another name, or define a name for the constant", offset)
