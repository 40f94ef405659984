"""The places in a claim's table where a formula or a name stands."""

from __future__ import annotations

import re
from collections.abc import Callable, Set
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

from ...errors import InputError
from ...files import Table
from ...messages import quoted
from .. import parser, surface
from ..parser import KEY, MAX_LENGTH, core_tree
from ..surface import Expression, Kind
from . import spellings

# x^+ - x, x_* - x, x* - x and (2e-1) fit the core grammar, but only by accident.
_MARKED = re.compile(r"\^\s*(?:\+|-\s*[-+]|-\s)|(?<!\w)[A-Za-z]_[-+*]|[A-Za-z]\*\s+[-+]\s|(?<!\w)\([2-9]e[-+]1\)")
_VALUE = re.compile(r"(?<![\w\\])\w++(?!\}?\s*(?:\\left|\\[Bb]igg?l?)?\()")
_SIGNS_OF_CHANCE = (
    *(spellings.MEAN_IN_A_FONT, spellings.BLACKBOARD_MEAN),
    *(spellings.CHANCE["RELATION", word] for word in ("mutual", "independent")),
)
SORTED = ("vectors", "functions", "sets", "norms", "matrices")  # the fields whose names are not numbers
COUNTING = ("integers", "dimension")
LISTED = (*SORTED, "random")  # where `g_t` declares all of a sequence g
DECLARING = (*COUNTING, *LISTED, "define")
_FORMULAS = ("assume", "show", "when", "solve", "for", "simplify")


@dataclass(frozen=True)
class Entry:
    """One text of a claim. A formula has the `key` whose value it is, and under `with` the `step` that it serves."""

    text: str
    role: str = "formula"  # or the field in which it is a name, such as vectors, define or with
    key: Entry | None = None
    step: str = ""
    sorts: str = ""  # of a function, as they are declared

    def is_core(self, functions: Set[str] = frozenset(), values: Set[str] = frozenset()) -> bool:
        """Whether the core reader takes it as it is, as `parser.is_core` says. That also refuses what is too long."""
        if len(self.text) > MAX_LENGTH or (self.role != "formula" and KEY.fullmatch(self.text)):
            return True
        is_formula = self.role in ("formula", "example")
        return is_formula and parser.is_core(self.text, functions, values) and not _MARKED.search(self.text)

    @cached_property
    def tree(self) -> Expression:
        """Its surface tree in core syntax. Text that the core reader will refuse has no names, like a numeral."""
        return core_tree(self.text) or surface.numeral("0")


def entries(table: Table) -> list[Entry]:
    """Every formula and name of a claim, in the order of its table."""
    found: list[Entry] = []

    def note(entry: Entry) -> str:
        found.append(entry)
        return entry.text

    rewrite(table, note)
    return found


def written_entries(table: Table, every: list[Entry]) -> list[Entry]:
    """Those of `every` entry of a claim that are not in core syntax."""
    functions = {*table.get("functions", ()), *table.get("norms", ())}
    for body in every:
        if body.key and body.key.role == "define" and (key := KEY.fullmatch(body.key.text)):
            head = body.tree
            makers = {Kind.BINDER: ("fn",), Kind.CALL: ("l1", "l2", "linf")}.get(head.kind, functions)
            functions |= {key[1]} if key[3] or head.symbol in makers else set()
    values = uncalled_words(every)
    return [entry for entry in every if not entry.is_core(functions, values)]


def uncalled_words(every: list[Entry]) -> set[str]:
    """The words that stand somewhere with no bracket after them, and so are values."""
    texts = [entry.text[:MAX_LENGTH] for entry in every if entry.role != "formula"]
    signs = _SIGNS_OF_CHANCE if any(entry.role == "random" for entry in every) else ()
    formulas = (entry.text[:MAX_LENGTH] for entry in every if entry.role == "formula")
    texts += [reduce(lambda rest, sign: sign.sub(" ", rest), signs, text) for text in formulas]
    return {word for text in texts for word in _VALUE.findall(text)}


def rewrite(table: Table, change: Callable[[Entry], str]) -> Table:
    """A copy of a claim or a step with each text changed. What has the wrong type is left for the reader to refuse."""

    def changed(value: Any, entry: Entry) -> Any:
        if isinstance(value, list):
            return [changed(item, entry) for item in value]
        return change(replace(entry, text=value)) if isinstance(value, str) else value

    copy = dict(table)
    for field, value in table.items():
        if field == "functions" and isinstance(value, dict):
            copy[field] = {}
            for text, sorts in value.items():
                if copy[field].setdefault(name := change(Entry(text, field, sorts=str(sorts))), sorts) != sorts:
                    raise InputError(f"{quoted(name)} is given twice, in two spellings", near=text)
        elif field in (*_FORMULAS, *LISTED, *COUNTING):
            copy[field] = changed(value, Entry("", "formula" if field in _FORMULAS else field))
        elif field in ("define", "with", "example") and isinstance(value, dict):
            step, copy[field] = str(table.get("show", "")) if field == "with" else "", {}
            for text, body in value.items():
                if (name := change(key := Entry(text, field))) in copy[field]:
                    raise InputError(f"{quoted(name)} is given twice, in two spellings", near=text)
                copy[field][name] = changed(body, Entry("", key=key, step=step))
        elif field == "step" and isinstance(value, list):
            copy[field] = [rewrite(row, change) if isinstance(row, dict) else changed(row, Entry("")) for row in value]
    return copy
