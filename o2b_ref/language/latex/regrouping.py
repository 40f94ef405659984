"""Changes to a layout tree that need the claim's declarations, made before anything is read from it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from dataclasses import replace

from ..surface import Expression
from .grammar import Node
from .names import Symbol, symbol_of
from .quantifiers import Variable, bound_by, ranges_in
from .source import Source
from .spellings import MEANS

_BRACKETS = ("()", "[]", "\\{\\}", "{}")


class FunctionNames:
    """Which symbols may stand before arguments. `keys` are all that a claim declares or defines."""

    def __init__(self, keys: Collection[Symbol], functions: Set[str]) -> None:
        self._functions, self._others = functions, {symbol.name for symbol in keys} - functions
        self._stems = {*functions, *(name.rpartition("_")[0] for name in functions)}
        self._stems |= {symbol.stem for symbol in keys if symbol.name in functions}

    def is_function(self, symbol: Symbol) -> bool:
        """It may have any subscript, and a prime."""
        name, stem = (re.sub(r"_prime(?=_|$)", "", text, count=1) for text in (symbol.name or "", symbol.stem))
        indexed = symbol.subscript is not None and not self._stems.isdisjoint({stem, symbol.stem})
        return symbol.name not in self._others and (indexed or not self._functions.isdisjoint({name, symbol.name}))


def mapped(node: Node, change: Callable[[Node], Node]) -> Node:
    """With each node changed, inner ones first."""
    return change(replace(node, parts=tuple(mapped(part, change) for part in node.parts)) if node.parts else node)


def with_applications(tree: Node, is_function: Callable[[Symbol], bool]) -> Node:
    """A function with its arguments is one factor, an APPLY. So is ∇, ∂, Π_K, 𝟙 or 𝔼 with what it acts on.

    The parts of an APPLY are the function, any indices in square brackets, and the arguments.
    """

    def change(node: Node) -> Node:
        if node.head.text == "indicator" and [script.kind for script in node.scripts[:1]] == ["SUB"]:
            return _applied([node.head, replace(node, parts=(node.scripts[0].parts[-1], *node.scripts[1:]))])
        if node.kind != "term":
            return node
        done: list[Node] = []  # from the right, so that ∇ finds f(x) whole
        for part in reversed(node.parts):
            count = _taken(part, done[:-3:-1], is_function)
            done.append(_applied([part, *(done.pop() for _ in range(count))]) if count else part)
        return done[0] if len(done) == 1 else replace(node, parts=tuple(reversed(done)))

    return mapped(tree, change)


def _taken(factor: Node, following: Sequence[Node], is_function: Callable[[Symbol], bool]) -> int:
    """How many of the following factors this one acts on."""
    brackets = [node.head.text for node in following]
    if factor.head.kind == "OPERATOR" and factor.head.text in (*MEANS.values(), "past"):
        return int(factor.head.text != "past" and bool(following) and brackets[0] in _BRACKETS[:3])
    if factor.head.kind == "OPERATOR" and following:
        inner = following[0].head.bare.head
        is_value = inner.kind == "APPLY" and inner.parts[0].head.kind != "OPERATOR"
        return int(is_value or (brackets[0] in _BRACKETS and factor.head.text not in ("nabla", "partial")))
    if not (symbol := symbol_of(factor)) or not is_function(symbol):
        return 0
    return 1 if brackets[:1] == ["()"] else 2 if brackets == ["[]", "()"] and not following[0].scripts else 0


def _applied(parts: Sequence[Node]) -> Node:
    """The scripts after the arguments belong to the value."""
    first, last = parts[0], parts[-1]
    head = Node("APPLY", "", first.start, last.head.end, (*parts[:-1], last.head))
    return Node("factor", "", first.start, last.end, (head, *last.scripts)) if last.scripts else head


def with_index_pairs(tree: Node, source: Source, indices: Set[str]) -> Node:
    """The subscript of a_{ij} is two indices, if both letters are indices."""

    def change(node: Node) -> Node:
        written = source.text[node.start : node.end]
        if node.kind != "LABEL" or len(node.text) != 2 or not indices >= set(node.text) or "\\" in written:
            return node
        letters = tuple(Node("NAME", letter, node.start, node.end) for letter in node.text)
        return replace(node, kind="SUB", text="_", parts=(Node("group", "{}", node.start, node.end, letters),))

    return mapped(tree, change)


def settled_indices(trees: Iterable[Node], core: Iterable[Expression]) -> set[str]:
    """Those that have just one range in the claim, with limits that depend on no index."""
    spans = [span for tree in trees for span in ranges_in(tree)]
    spellings: dict[str, set[tuple[str, ...]]] = {}
    for span in spans:
        spellings.setdefault(span.index, set()).add((*_leaves(span.first), ",", *_leaves(span.last)))
    for node in (node for tree in core for node in tree.walk() if node.has_range):
        limits = ",".join(limit.text for limit in node.operands[2:])
        spellings.setdefault(node.variable, set()).add(tuple(re.findall(r"\w+|\S", limits)))
    fixed = (span for span in spans if (span.first.names() | span.last.names()).isdisjoint(spellings))
    return {span.index for span in fixed if len(spellings[span.index]) == 1}


def _leaves(node: Node) -> Iterator[str]:
    return (part.text for part in node.walk() if part.text)


def with_ranges(tree: Node, settled: Set[str]) -> Node:
    """An extremum such as min_t gets the range that its index has in this formula, if that index is `settled`."""
    own = {span.index: span for span in ranges_in(tree) if span.index in settled}

    def change(node: Node) -> Node:
        bound = bound_by(node) if node.head.kind == "SUM" and node.head.text not in ("sum", "prod") else []
        if len(bound) != 1 or not isinstance(bound[0], Variable) or bound[0].condition is not None:
            return node
        if (span := own.get(bound[0].node.text)) is None:
            return node
        start, end = node.start, node.end
        below = Node("chain", "", start, end, (bound[0].node, Node("RELATION", "==", start, end), span.first))
        scripts = Node("SUB", "_", start, end, (below,)), Node("SUP", "^", start, end, (span.last,))
        return replace(node, parts=(node.head, *scripts))

    return mapped(tree, change)
