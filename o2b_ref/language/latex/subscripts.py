"""Subscripts that were read as part of a name, as in `a_1` and `a_n`.

What is proved of separate names holds of the elements of a sequence too. A counterexample does not carry over if it
gives an index a fractional value, or two values to one element.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field

from ...messages import quoted
from .indices import COUNTERS, Element, Index
from .names import Symbol, Vocabulary

_IN_CORE = re.compile(r"(.+?)_([A-Za-z]|[0-9]{1,9})(?:_(plus|minus)_([0-9]{1,9}))?")


@dataclass(frozen=True)
class Subscripts:
    """`elements` gives the element that each name spells, and `counters` the names in subscripts that may count."""

    elements: Mapping[str, Element] = field(default_factory=dict)
    counters: Set[str] = frozenset()
    general_objection: str = ""  # to every counterexample

    @staticmethod
    def of(symbols: Iterable[Symbol], vocabulary: Vocabulary) -> Subscripts:
        elements = {name: element for name in sorted(vocabulary.in_core) if (element := _in_core(name))}
        for symbol in symbols:
            if symbol.stem not in vocabulary.sequences and symbol.name and (element := _written(symbol)):
                elements[symbol.name] = element
        numbered = {letter for letter, indices in elements.values() if not any(index.names for index in indices)}
        counters = {
            name
            for letter, indices in elements.values()
            for index in indices
            for name in index.names
            if name in COUNTERS or name in vocabulary.integers or letter in numbered or index.offset
        }
        return Subscripts(elements, counters)

    def clash(self, equations: Mapping[str, Index]) -> tuple[str, str] | None:
        """Two names that are one element, as they stand or once each name in `equations` has its value."""
        seen: dict[Element, str] = {}
        for name, (letter, indices) in self.elements.items():
            if (
                other := seen.setdefault(Element(letter, tuple(index.at(equations) for index in indices)), name)
            ) != name:
                return other, name
        return None

    def readings(self, one: str, other: str) -> str:
        letter = self.elements[one][0]
        names = sorted(self.elements[one].names | self.elements[other].names)
        cause = f"{quoted(one)} and {quoted(other)} have two readings: two names, or one element of a sequence"
        if len(self.elements[one][1]) > 1 or not names:
            return f"{cause}; spell them alike, or rename one"
        return (
            f"{cause}; list {', '.join(names)} under 'integers' and write {letter}[...] in core syntax, or rename one"
        )

    def objection(self, point: Mapping[str, str]) -> str:
        """Why this counterexample would not be one if the subscripts are indices, or "" if it would."""
        for name in sorted(self.counters & point.keys()):
            if not re.fullmatch(r"-?[0-9]+", point[name]):
                cause = f"it fails at {name} = {point[name]}, but {name} is a subscript, and may be meant as an integer"
                return rf"{cause}; list it under 'integers', or write the subscript as a label, _\mathrm{{{name}}}"
        named = {name for element in self.elements.values() for name in element.names}
        symbols = {
            text: Index(((text, 1),)) for text in point.values()
        }  # a value that is no integer equals only itself
        values = {
            name: Index(offset=int(text)) if re.fullmatch(r"-?[0-9]{1,100}", text) else symbols[text]
            for name, text in point.items()
            if name in named
        }
        seen: dict[Element, str] = {}
        for name, (letter, indices) in self.elements.items():
            if name in point:
                other = seen.setdefault(Element(letter, tuple(index.at(values) for index in indices)), name)
                if point[other] != point[name]:
                    return f"it fails where {other} and {name} differ at one index; {self.readings(other, name)}"
        return self.general_objection


def _in_core(name: str) -> Element | None:
    if not (match := _IN_CORE.fullmatch(name)):
        return None
    index = Index(offset=int(match[2])) if match[2].isdigit() else Index(((match[2], 1),))
    return Element(match[1], (index.plus(Index(offset=int(match[4] or 0)), -1 if match[3] == "minus" else 1),))


def _written(symbol: Symbol) -> Element | None:
    if symbol.subscript is None:
        letter, _, label = symbol.stem.rpartition("_")
        is_pair = letter and len(label) == 2 and set(label) <= set("ijklmnst")
        return Element(letter, tuple(Index(((name, 1),)) for name in label)) if is_pair else None
    if re.fullmatch("[0-9]{2}", symbol.subscript.text) and symbol.subscript.text[0] == "0":
        return Element(symbol.stem, tuple(Index(offset=int(digit)) for digit in symbol.subscript.text))
    return Element(symbol.stem, tuple(index for index in symbol.indices if index))
