"""What a whole claim shows about its names: which are numbers, which are vectors, and which lie below which.

It is read from the claim's core text. A reading that is right only given such a fact waits for it as a `Proviso`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import combinations, pairwise

from lark import Token, Tree, UnexpectedInput

from ...errors import InputError
from ..syntax import CONSTANTS, MAX_LENGTH, MAX_NESTING, Node, parse_tree

CERTAIN = ""  # stands for whatever is surely a number, or surely a vector
_IDENTITY = re.compile(r"(?:I|Id)(?:_\w+)?")
_OF_MATRICES_TOO = ("sqrt", "exp", "log", "ln", "sum")


@dataclass(frozen=True)
class Proviso:
    holds: Callable[[Evidence], bool]
    otherwise: InputError


class Evidence:
    """A sequence `L[t]` goes by the name `L[]`. `alike` holds groups of subscripted letters that are of one sort."""

    def __init__(
        self, statements: Iterable[str], assumptions: Iterable[str], vectors: Set[str], alike: Iterable[Set[str]]
    ) -> None:
        self._vectors = vectors
        self._rules: dict[str, list[tuple[set[str], list[str]]]] = {}  # by a name that each rule waits for
        self._pending = [CERTAIN, *CONSTANTS]
        self._numbers: set[str] = set()
        for tree in filter(None, map(core_tree, statements)):
            self._visit(tree)
        self._sure_vectors = _connected(CERTAIN, alike)
        self._below = [pair for tree in filter(None, map(core_tree, assumptions)) for pair in _ordered(tree)]
        self.declare(())

    def declare(self, numbers: Iterable[str]) -> None:
        """Add names that are numbers, and all that follows."""
        self._pending += numbers
        while self._pending:
            if (name := self._pending.pop()) not in self._numbers:
                self._numbers.add(name)
                for missing, consequences in self._rules.pop(name, ()):
                    missing.discard(name)
                    self._pending += () if missing else consequences

    def is_number(self, text: str) -> bool:
        """Whether the claim shows that this core text is no vector and no matrix."""
        tree = core_tree(text)
        return tree is not None and any(names <= self._numbers for names in _sufficient(tree))

    def is_vector(self, letter: str) -> bool:
        """Whether the letter, with its subscripts, stands somewhere that no coordinate could."""
        return letter in self._sure_vectors

    def is_below(self, low: str, high: str) -> bool:
        """Whether the assumptions put one name at or below another, but for whole numbers added to either."""
        reached = {low}
        while more := {upper for lower, upper in self._below if lower in reached} - reached:
            reached |= more
        return high in reached

    def _visit(self, node: Node, *, acts_on_vector: bool = False) -> None:
        """A 1 may be the identity matrix, as in `(1 - A)*x` and `A*B == 1`, so there it shows nothing."""
        if isinstance(node, Token):
            return
        head, parts = node.children[0], _operands(node)
        if node.data == "formula" and not _has_identity(node):
            ordered = any(str(sign)[0] in "<>" for sign in node.children[1::2])
            unit = "1" in parts and not all(isinstance(part, Token) for part in parts)
            self._same_sort([part for part in parts if part != "1"] if unit and not ordered else parts, certain=ordered)
        elif node.data == "sum":
            self._same_sort([part for part in parts if part != "1"] if acts_on_vector else parts)
        elif node.data == "product":
            self._same_sort([part for sign, part in pairwise(node.children) if sign == "/"], certain=True)
            acts_on_vector = acts_on_vector or self._has_vector(node)
        elif node.data == "element" or (node.data == "call" and head in ("max", "min", "floor", "ceil")):
            self._same_sort(parts, certain=True)
        elif node.data == "call" and head in ("sum", "forall"):
            self._same_sort(parts[1:], certain=True)
        for part in parts:
            self._visit(part, acts_on_vector=acts_on_vector)

    def _same_sort(self, parts: list[Node], *, certain: bool = False) -> None:
        names = [name for part in parts if not self._has_vector(part) for name in _number_parts(part)]
        names = [name for name in names if not _IDENTITY.fullmatch(name) or (certain and name in parts)]
        for missing in [{CERTAIN}] if certain else (each for part in parts for each in _sufficient(part)):
            for name in missing:
                self._rules.setdefault(name, []).append((missing, names))

    def _has_vector(self, node: Node) -> bool:
        if isinstance(node, Token) or node.data == "element":
            return _name(node).removesuffix("[]") in self._vectors
        return node.children[0] not in ("norm", "dot") and any(map(self._has_vector, _operands(node)))


def core_tree(text: str) -> Node | None:
    """None for text that the core reader will refuse."""
    try:
        tree = parse_tree(text) if len(text) <= MAX_LENGTH else None
    except UnexpectedInput:
        return None
    level = [tree]
    for _ in range(MAX_NESTING + 2):
        level = [child for node in level if isinstance(node, Tree) for child in node.children]
    return None if level else tree


def _operands(node: Tree[Token]) -> list[Node]:
    return node.children[1:] if node.data in ("call", "element", "signed") else node.children[::2]


def _name(node: Node) -> str:
    return str(node) if isinstance(node, Token) else f"{node.children[0]}[]"


def _has_identity(relation: Tree[Token]) -> bool:
    """As in `A <= L*I`, which compares matrices."""
    capitals = {str(name) for name in relation.scan_values(lambda token: str(token)[0].isupper())}
    return len(capitals) > 1 and any(map(_IDENTITY.fullmatch, capitals))


def _sufficient(node: Node) -> list[set[str]]:
    """Sets of names, each enough to make this a number if they all are."""
    if isinstance(node, Token) and node.type == "NUMBER":
        return [{CERTAIN}] if node.strip("0.") else []
    if isinstance(node, Token) or node.data == "element":
        return [{_name(node)}]
    if node.data == "call" and node.children[0] not in _OF_MATRICES_TOO:
        return [{CERTAIN}]
    if node.data == "sum":
        return [names for part in _operands(node) for names in _sufficient(part)]
    if node.data == "product" or (node.data == "power" and node.children[0] == "e"):
        choices = [_sufficient(part) for part in _operands(node)]
        return [set().union(*(min(each, key=len) for each in choices))] if all(choices) else []
    return _sufficient(_operands(node)[0])


def _number_parts(node: Node) -> Iterator[str]:
    """The names that are numbers if this is one. Bars and a superscript T before a factor hide what they hold."""
    if isinstance(node, Token) or node.data == "element":
        yield _name(node)
    elif node.data == "product":
        factors = _operands(node)
        transposed = any(isinstance(f, Tree) and f.data == "power" and f.children[2] == "T" for f in factors[:-1])
        yield from () if transposed else (name for factor in factors for name in _number_parts(factor))
    elif node.data != "call" or node.children[0] in _OF_MATRICES_TOO:
        yield from (name for part in _operands(node) for name in _number_parts(part))


def _ordered(assumption: Node) -> Iterator[tuple[str, str]]:
    if isinstance(assumption, Tree) and assumption.data == "formula":
        signs = {str(sign)[0] for sign in assumption.children[1::2]} - {"="}
        sides = [_without_offset(side) for side in _operands(assumption)]
        if signs in ({"<"}, {">"}):
            pairs = combinations(sides if signs == {"<"} else sides[::-1], 2) if len(sides) < 20 else ()
            yield from ((low, high) for low, high in pairs if low and high)


def _without_offset(side: Node) -> str:
    parts = _operands(side) if isinstance(side, Tree) and side.data == "sum" else [side]
    first, *offsets = parts
    plain = isinstance(first, Token) and all(isinstance(part, Token) and part.type == "NUMBER" for part in offsets)
    return str(first) if plain else ""


def _connected(start: str, groups: Iterable[Set[str]]) -> set[str]:
    found, waiting = {start}, list(dict.fromkeys(map(frozenset, groups)))
    while joined := [group for group in waiting if not found.isdisjoint(group)]:
        found.update(*joined)
        waiting = [group for group in waiting if not group <= found]
    return found
