"""Translating the table of one claim into core syntax."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ..errors import InputError
from ..files import Table
from ..language.latex.context import Context
from ..language.latex.elements import check_elements
from ..language.latex.entries import Entry, entries, rewrite
from ..language.latex.readings import Readings, explaining
from ..language.latex.subscripts import Subscripts
from .claim import Claim

MAX_CHARACTERS = 50_000
MAX_ROUNDS = 12


class Translation(NamedTuple):
    """A claim in core syntax, each text that this changed with how it was read, and the subscripts put into names."""

    table: Table
    readings: Readings
    subscripts: Subscripts


def read_written(table: Table, read: Callable[[Table], Claim]) -> tuple[Claim, Readings]:
    """Read a claim as its author wrote it, given the reader of core syntax."""
    core, readings, subscripts = translate(table)
    with explaining(readings):
        return replace(read(core), objection=subscripts.objection), readings


def translate(table: Table) -> Translation:
    every = list(dict.fromkeys(entries(table)))
    written = [entry for entry in every if not entry.is_core]
    if not written:
        check_elements(table)
        return Translation(table, [], Subscripts())
    _check_size(written)
    claim, assumptions = Context(every, written), table.get("assume", [])
    for _ in range(MAX_ROUNDS):  # each formula that joins may show that more letters are sequences
        if not (subscripted := claim.core_entries_with_elements(every)):
            break
        written += subscripted
        _check_size(written)
        claim = Context(every, written)
    else:
        raise InputError(f"definitions by subscripts are past the limit of {MAX_ROUNDS} levels; write them as a[t]")
    for text in assumptions:
        claim.vocabulary.not_negative |= _not_negative(claim.write(Entry(text)))
    core = {entry: claim.write(entry) for entry in every}
    claim.confirm(core, set(assumptions), table["show"])
    subscripts = replace(claim.uses.subscripts, doubt=claim.unstated_range(assumptions, core[Entry(table["show"])]))
    translated = rewrite(table, core.__getitem__)
    readings = list(dict.fromkeys((entry.text, text) for entry, text in core.items() if entry.text != text))
    if undeclared := sorted(claim.marked.keys() - {*translated.get("vectors", ())}):
        translated["vectors"] = [*translated.get("vectors", ()), *undeclared]
        readings += [(claim.marked[name], f"the vector {name}") for name in undeclared]
    with explaining(readings):
        check_elements(translated)
    return Translation(translated, readings, subscripts)


def _check_size(written: list[Entry]) -> None:
    if sum(len(entry.text) for entry in written) > MAX_CHARACTERS:
        raise InputError(f"the LaTeX and Unicode of a claim are past the limit of {MAX_CHARACTERS:,} characters")


def _not_negative(assumption: str) -> set[str]:
    """The names that a chain in core syntax puts above a number without a sign, as in 0 < a <= b."""
    parts = [part.strip() for part in re.split(r"([<>]=?|[=!]=)", assumption)]
    sides, relations = parts[::2], {relation[0] for relation in parts[1::2]}
    lowest, *rest = sides if relations == {"<"} else sides[::-1] if relations == {">"} else [""]
    return set(rest) if re.fullmatch(r"[0-9.]+", lowest) else set()
