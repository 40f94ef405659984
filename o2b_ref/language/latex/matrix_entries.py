"""Names and elements in core text that may be meant as entries of a matrix, such as `A_ij` and `A[1, 2]`."""

import re
from collections.abc import Set

from ...files import Table
from ..surface import Kind
from .entries import DECLARING, entries
from .keys import core_key
from .sorts import Sorts
from .source import Source
from .symbols import GREEK

_PAIR = re.compile(r"(?:_star|_prime)?_([^\W_]{2}|[0-9ijkl]{3,}|[^\W_]_[^\W_])")
_LABELS = frozenset({*GREEK, "op", "lo", "hi", "up", "lb", "ub", "sq", "tr"})


def entry_advice(matrix: str) -> str:
    return f"write coord({matrix}*unit(j), i) for an entry"


def check_matrix_entries(table: Table) -> None:
    """Such a name would be a number of its own, and such an element a matrix of its own."""
    if not (sorts := Sorts(vectors={*table.get("vectors", ())}, matrices={*table.get("matrices", ())})).matrices:
        return
    every = entries(table)
    for entry in every:
        if entry.key and entry.key.role == "define":
            key = core_key(entry.key.text)
            sorts.define(key.symbol.stem, key.parameters, entry.tree)
    keys = [core_key(entry.text) for entry in every if entry.role in DECLARING and entry.role != "random"]
    declared = {key.symbol.stem for key in keys}
    formulas = [entry for entry in every if entry.role == "formula" and not (entry.key and entry.key.role == "example")]
    bare = {name for entry in formulas for name in entry.tree.names()} & sorts.matrices
    for text, node in ((entry.text, node) for entry in formulas for node in entry.tree.walk()):
        is_undeclared = node.kind in (Kind.NAME, Kind.ELEMENT) and node.symbol not in declared
        if is_undeclared and (matrix := _with_two_indices(node.symbol, sorts.matrices)):
            other, advice = "a number of its own", "give a number another letter"
        elif node.kind is Kind.ELEMENT and node.symbol in bare and len(node.operands) == 2:
            matrix, other, advice = node.symbol, "one of a family of matrices", "give a family another letter"
        else:
            continue
        readings, end = (f"an entry of {matrix}", other), node.span.end if node.span else len(text)
        raise Source(text).ambiguous(node.start, end, *readings, f"{entry_advice(matrix)}, and {advice}")


def _with_two_indices(name: str, matrices: Set[str]) -> str:
    """The matrix that the name spells with such a subscript, or ""."""
    pairs = ((matrix, _PAIR.fullmatch(name, len(matrix))) for matrix in matrices if name.startswith(matrix))
    return max((matrix for matrix, pair in pairs if pair and pair[1] not in _LABELS), default="")
