"""An index as a sum of names and a whole number, so that two spellings of it can be compared."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..surface import Expression, Kind
from .grammar import Node

# The letters that papers count with.
COUNTERS = frozenset({*"ijklmnrstKMNT", "ell", "tau"})
_MAX_DIGITS = 100


@dataclass(frozen=True)
class Index:
    """`2t - s + 1` has the `multiples` (("s", -1), ("t", 2)) and the `offset` 1."""

    multiples: tuple[tuple[str, int], ...] = ()
    offset: int = 0

    @property
    def names(self) -> set[str]:
        return {name for name, _ in self.multiples}

    def plus(self, other: Index, times: int = 1) -> Index:
        total = Counter(dict(self.multiples))
        total.update({name: times * count for name, count in other.multiples})
        return Index(tuple(sorted(item for item in total.items() if item[1])), self.offset + times * other.offset)

    def at(self, values: Mapping[str, Index]) -> Index:
        """With each name that has a value replaced by it."""
        total = Index(offset=self.offset)
        for name, count in self.multiples:
            total = total.plus(values.get(name, Index(((name, 1),))), count)
        return total

    def words(self) -> list[str] | None:
        """As part of a name, the same for every spelling: `1 + t` and `t + 1` are t, plus, 1."""
        if any(abs(count) != 1 for _, count in self.multiples):
            return None
        terms = [(count, name) for name, count in self.multiples]
        terms += [(self.offset, str(abs(self.offset)))] if self.offset or not terms else []
        terms.sort(key=lambda term: (term[0] < 0, term[1].isdigit()))
        words = [word for count, text in terms for word in ("minus" if count < 0 else "plus", text)]
        return words[words[0] == "plus" :]


class Element(NamedTuple):
    """An element of a sequence: a letter and its indices."""

    letter: str
    indices: tuple[Index, ...]

    @property
    def names(self) -> set[str]:
        return {name for index in self.indices for name in index.names}


def index_of(node: Node) -> Index | None:
    """None unless the node is built from names and whole numbers by +, - and a number before a name."""
    node = node.bare
    if node.kind == "NAME":
        return Index(((node.text, 1),))
    if node.kind == "NUMBER":
        return Index(offset=int(node.text)) if node.text.isdigit() and len(node.text) <= _MAX_DIGITS else None
    if node.kind == "term" and len(node.parts) == 2:
        times, part = map(index_of, node.parts)
        return Index().plus(part, times.offset) if times and part and not times.multiples else None
    if node.kind != "sum":
        return None
    total, sign = Index(), 1
    for each in node.parts:
        if each.kind == "SIGN":
            sign *= -1 if each.text == "-" else 1
        elif part := index_of(each):
            total, sign = total.plus(part, sign), 1
        else:
            return None
    return total


def index_in_core(tree: Expression) -> Index:
    """Of a surface tree. A part that is no name, whole number or sum of them stands for itself, beside its names."""
    if tree.is_number() and tree.symbol.isdigit() and len(tree.symbol) <= _MAX_DIGITS:
        return Index(offset=int(tree.symbol))
    if tree.kind is not Kind.SUM:
        return Index(tuple(sorted((name, 1) for name in tree.names() | {tree.text})))
    total = Index()
    for sign, term in zip(("+", *tree.signs), tree.operands, strict=True):
        total = total.plus(index_in_core(term), -1 if sign == "-" else 1)
    return total
