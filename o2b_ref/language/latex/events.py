"""Changes to the layout tree of a claim with random names: lists of events, `t ≤ T`, and "are independent"."""

from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass, replace

from ..surface import Expression, Kind
from .grammar import Node
from .indices import COUNTERS, Index, index_in_core, index_of
from .names import symbol_of, symbols_in
from .quantifiers import ranges_in
from .ranges import limits_of
from .regrouping import mapped
from .source import Source
from .statements import check_shared_bounds


def with_events(tree: Node, source: Source) -> Node:
    """In a probability, a quantifier takes in all of a list: `∃t: A, B` and `A, B for some t`."""

    def in_term(node: Node) -> Node:
        if node.kind != "term":
            return node
        after_sign = [False, *(part.head.kind == "OPERATOR" and part.head.text == "P" for part in node.parts)]
        parts = (
            mapped(part, listed) if is_event else part for part, is_event in zip(node.parts, after_sign, strict=False)
        )
        return replace(node, parts=tuple(parts))

    def listed(node: Node) -> Node:
        kinds = [part.kind for part in node.parts]
        if node.kind != "statement" or "FORALL" not in kinds:
            return node
        if kinds[0] == "FORALL":
            start, end = (
                max((at + 1 for at, kind in enumerate(kinds) if kind == "COLON"), default=len(kinds)),
                len(kinds),
            )
        else:
            start, end = 0, kinds.index("FORALL") - (kinds[kinds.index("FORALL") - 1] in ("COMMA", "COLON"))
        events, commas = node.parts[start:end:2], node.parts[start + 1 : end : 2]
        if not commas or any(x.text != "," for x in commas) or any(x.kind not in ("chain", "group") for x in events):
            return node
        check_shared_bounds(source, events)
        both = [
            replace(part, kind="CONNECTIVE", text="and") if part in commas else part for part in node.parts[start:end]
        ]
        whole = Node("logic", "", both[0].start, both[-1].end, tuple(both))
        return replace(node, parts=(*node.parts[:start], whole, *node.parts[end:]))

    return mapped(tree, in_term)


def with_families(tree: Node, source: Source) -> Node:
    """`X_1, ..., X_n are independent` becomes a call of `independent`, as do `X, Y` and `(X_i)_{i=1}^n`."""
    parts, start, end = tree.items("statement"), tree.start, tree.end
    last = parts[-1].items("chain")
    if [part.text for part in last[1::2]] != ["mutual"]:
        return tree
    if any(part.text != "," for part in parts[1::2]) or (arguments := _family([*parts[:-1:2], last[0]], tree)) is None:
        cause = r"this is read only of two variables, of X_1, \dots, X_n, or of (X_i)_{i=a}^b"
        raise source.error(cause, last[1].start)
    name = Node("FUNCTION", "independent", start, start)
    return Node("term", "", start, end, (name, Node("group", "()", start, end, arguments)))


def _family(members: Sequence[Node], tree: Node) -> tuple[Node, ...] | None:
    first, last = members[0], members[-1]
    if len(members) == 1:
        span = limits_of(first) if first.head.text in ("()", "\\{\\}") and len(first.head.parts) == 1 else None
        if span is None:
            return None
        return first.head.parts[0], Node("NAME", span.index, first.start, first.end), span.first, span.last
    if len(members) == 2 and "DOTS" not in (first.kind, last.kind):
        return first, last
    symbols = [symbol_of(member) for member in (*members[:-2], last)]
    places = [symbol.subscript for symbol in symbols if symbol and symbol.subscript and not symbol.rest]
    letter = next((letter for letter in "ijk" if letter not in tree.names()), "")
    if len(places) != len(symbols) or len({symbol and symbol.stem for symbol in symbols}) > 1 or not letter:
        return None
    starts = [place.text for place in places[:-1]]
    if (
        members[-2].kind != "DOTS"
        or starts not in (["0"], ["1"], ["0", "1"], ["1", "2"])
        or places[-1].text in ("0", "1")
    ):
        return None
    index = Node("NAME", letter, first.start, first.end)
    return mapped(first, lambda node: index if node is places[0] else node), index, places[0], places[-1]


@dataclass(frozen=True)
class Start:
    """Where time starts in a claim: the one number at which its ranges do, if any, and the sequences seen earlier."""

    first: int | None
    earlier: Set[str]

    @staticmethod
    def of(trees: Collection[Node], core: Collection[Expression]) -> "Start":
        nodes = [node for tree in core for node in tree.walk()]
        starts = {index_of(span.first) for tree in trees for span in ranges_in(tree)}
        starts |= {index_in_core(node.operands[2]) for node in nodes if node.has_range and node.operands[2:]}
        if starts not in ({Index(offset=0)}, {Index(offset=1)}):
            return Start(None, frozenset())
        first = int(Index(offset=1) in starts)
        indices = [(symbol.letter, x) for tree in trees for symbol, _ in symbols_in(tree) for x in symbol.indices if x]
        elements = (node for node in nodes if node.kind is Kind.ELEMENT)
        indices += [(node.symbol.partition("_")[0], index_in_core(x)) for node in elements for x in node.operands]
        return Start(first, {letter for letter, x in indices if x.offset < (0 if x.names else first)})

    def put_into(self, tree: Node, source: Source, integers: Set[str]) -> Node:
        """The `t ≤ T` of a quantifier or a large operator runs from there, where t is an index."""

        def bounded(clause: Node, whole: Node) -> Node:
            parts = clause.items("chain")
            if [part.text for part in parts[1::2]] not in (["<="], ["<"]) or parts[0].text not in COUNTERS | integers:
                return clause
            if parts[0].text not in integers and not _counts(parts[0].text, whole):
                return clause
            if self.first is None or parts[1].text == "<" or not whole.names().isdisjoint(self.earlier):
                advice = rf"give the whole range, as in 1 \le {parts[0].text} \le T"
                raise source.ambiguous(clause.start, clause.end, "from 0", "from 1", advice)
            return replace(
                clause, parts=(Node("NUMBER", str(self.first), clause.start, clause.start), parts[1], *parts)
            )

        def under(factor: Node, whole: Node) -> Node:
            if factor.head.kind != "SUM" or [script.kind for script in factor.scripts] != ["SUB"]:
                return factor
            clause = factor.scripts[0].parts[-1].bare
            return replace(factor, parts=(factor.head, replace(factor.scripts[0], parts=(bounded(clause, whole),))))

        def change(node: Node) -> Node:
            if node.kind == "term":
                return replace(node, parts=tuple(under(part, node) for part in node.parts))
            for sign, index, after in zip(node.parts, node.parts[1:], node.parts[2:], strict=False):
                if sign.text == "exists" and index.text in integers and after.kind == "COLON":
                    readings = "among all integers", "in a range that is understood"
                    raise source.ambiguous(sign.start, index.end, *readings, rf"write {index.text} \in [T], say")
            pairs = zip((node, *node.parts), node.parts, strict=False)
            return replace(node, parts=tuple(bounded(b, node) if a.kind == "FORALL" else b for a, b in pairs))

        return mapped(tree, change)


def _counts(name: str, tree: Node) -> bool:
    """Whether it stands in a subscript, in square brackets after a letter, or in the limits of a sum."""
    scripts = (x for node in tree.walk() for x in node.scripts if x.kind == "SUB" or node.head.kind == "SUM")
    brackets = (after for _, after in symbols_in(tree) if after is not None and after.head.text == "[]")
    return any(name in part.names() for part in (*scripts, *brackets))
