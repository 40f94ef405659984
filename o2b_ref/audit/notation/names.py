"""Decorated letters as core names, and what the whole of a claim says about each."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

from .grammar import Node

_DECORATIONS = ("bar", "hat", "tilde", "star", "prime")


@dataclass(frozen=True)
class Symbol:
    """A letter with its accents, marks and labels (`stem`), its subscript, and the scripts that are left."""

    stem: str
    subscript: Node | None = None
    rest: tuple[Node, ...] = ()

    @property
    def name(self) -> str | None:
        """As a single name, if its subscript is simple enough: `w_{t+1}` is `w_t_plus_1`."""
        if self.subscript is None:
            return self.stem
        words = []
        for part in self.subscript.parts if self.subscript.kind == "group" else [self.subscript]:
            for node in part.items("sum"):
                if node.kind not in ("NAME", "SIGN") and not node.text.isdigit():
                    return None
                words.append({"+": "plus", "-": "minus"}.get(node.text, node.text))
        return "_".join([self.stem, *words])


def symbol_of(factor: Node) -> Symbol | None:
    head = factor.head
    if head.kind == "NAME":
        symbol = Symbol(head.text)
    elif head.kind == "ACCENT" or (head.text == "{}" and len(head.parts) == 1):
        inner = symbol_of(head.parts[0])
        if inner is None or inner.rest:
            return None
        symbol = replace(inner, stem=f"{inner.stem}_{head.text}") if head.kind == "ACCENT" else inner
    else:
        return None
    labels = ""
    for script in factor.scripts:
        if script.kind == "MARK" and script.text in _DECORATIONS:
            symbol = replace(symbol, stem=f"{symbol.stem}_{script.text}")
        elif script.kind == "LABEL" and symbol.subscript is None:
            labels += f"_{script.text}"
        elif script.kind == "SUB" and symbol.subscript is None and len(script.parts) == 1:
            symbol = replace(symbol, subscript=script.parts[0].bare)
        else:
            symbol = replace(symbol, rest=(*symbol.rest, script))
    return replace(symbol, stem=symbol.stem + labels)


def symbols_in(tree: Node) -> list[tuple[Symbol, Node | None]]:
    """Each symbol, with the factor that follows it with no operator between."""
    found: list[tuple[Symbol, Node | None]] = []
    pending: list[tuple[Node, Node | None]] = [(tree, None)]
    while pending:
        node, after = pending.pop()
        if symbol := symbol_of(node):
            found.append((symbol, after))
            pending += [(part, None) for part in (symbol.subscript, *symbol.rest) if part is not None]
        else:
            following = [*node.parts[1:], None] if node.kind == "term" else [None] * len(node.parts)
            pending += zip(node.parts, following, strict=True)
    return found


@dataclass
class Vocabulary:
    integers: set[str] = field(default_factory=set)
    vectors: set[str] = field(default_factory=set)
    sequences: set[str] = field(default_factory=set)  # a subscript of one of these is an index
    values: set[str] = field(default_factory=lambda: {"e", "pi"})  # seen where they cannot be a function
    not_negative: set[str] = field(default_factory=lambda: {"e", "pi"})  # plainly so, by an assumption
    in_core: set[str] = field(default_factory=set)  # the names, with no index, in core text

    @cached_property
    def like_elements(self) -> dict[str, list[str]]:
        """The names in core text that look like an element, such as `a_1` or `a_t`, by their stem."""
        found: dict[str, list[str]] = {}
        for name in self.in_core:
            stem, _, tail = name.rpartition("_")
            if len(tail) == 1 or tail.isdigit() or tail in self.integers:
                found.setdefault(stem, []).append(name)
        return found
