"""Translating the table of one claim into core syntax."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ..errors import InputError
from ..files import Table
from ..language.latex.context import Context
from ..language.latex.core_names import check_core_names, check_defined_sequences
from ..language.latex.elements import check_elements
from ..language.latex.entries import Entry, entries, rewrite, written_entries
from ..language.latex.evidence import not_negative_names
from ..language.latex.matrix_entries import check_matrix_entries
from ..language.latex.readings import Readings, explaining
from ..language.latex.recursions import unstated_range
from ..language.latex.subscripts import Subscripts
from ..language.surface import Expression
from .claim import Claim

MAX_CHARACTERS = 50_000
MAX_ROUNDS = 12


class Translation(NamedTuple):
    """A claim in core syntax, how each changed text was read, the subscripts put into names, and each text's tree."""

    table: Table
    readings: Readings
    subscripts: Subscripts
    trees: dict[str, Expression]


def read_written(table: Table, read: Callable[[Table], Claim]) -> tuple[Claim, Readings]:
    """Read a claim as its author wrote it, given the reader of core syntax."""
    core, readings, subscripts, trees = translate(table)
    with explaining(trees):
        return replace(read(core), objection=subscripts.objection), readings


def translate(table: Table) -> Translation:
    every = list(dict.fromkeys(entries(table)))
    written = written_entries(table, every)
    if not written:
        check_elements(table)
        check_core_names(table)
        check_matrix_entries(table)
        return Translation(table, [], Subscripts(), {})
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
        claim.vocabulary.not_negative |= not_negative_names(claim.translate(Entry(text)))
    trees = {entry: claim.translate(entry) for entry in every}
    claim.confirm(trees, set(assumptions), table["show"])
    subscripts = replace(claim.uses.subscripts, general_objection=unstated_range(claim.uses, table, trees))
    core = {entry: tree.text if claim.is_translated(entry) else entry.text for entry, tree in trees.items()}
    changed = {entry.text: trees[entry] for entry, text in core.items() if entry.text != text}
    translated = rewrite(table, core.__getitem__)
    readings = list(dict.fromkeys((entry.text, text) for entry, text in core.items() if entry.text != text))
    if undeclared := sorted(claim.marked.keys() - {*translated.get("vectors", ())}):
        translated["vectors"] = [*translated.get("vectors", ()), *undeclared]
        readings += [(claim.marked[name], f"the vector {name}") for name in undeclared]
    with explaining(changed):
        check_elements(translated)
        check_defined_sequences(translated)
        check_matrix_entries(translated)
    return Translation(translated, readings, subscripts, changed)


def _check_size(written: list[Entry]) -> None:
    if sum(len(entry.text) for entry in written) > MAX_CHARACTERS:
        raise InputError(f"the LaTeX and Unicode of a claim are past the limit of {MAX_CHARACTERS:,} characters")
