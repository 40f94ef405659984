"""Names in core text that its author may mean as something else: `a_t` under a sum over t, and a positive `e`."""

from collections.abc import Mapping, Set
from itertools import pairwise

from ...errors import InputError
from ...files import Table
from ...messages import quoted
from ..elaborator import CONSTANTS
from ..surface import Expression, Kind
from .constants import constant_or_variable
from .entries import Entry, entries
from .escaped_indices import check_tied_names


def check_core_names(table: Table) -> None:
    """Refuse such a name in a claim that is all in core syntax."""
    defined: dict[str, set[str]] = {}  # the free names that each definition stands for
    formulas = [entry for entry in entries(table) if entry.role == "formula"]
    for entry in formulas:
        if entry.key is not None and entry.key.role == "define":
            defined[entry.key.tree.symbol] = _written_out(entry.tree, defined)
    for entry in formulas:
        for binder in (node for node in entry.tree.walk() if node.kind is Kind.BINDER):
            _check_summand(entry.text, binder, _written_out(binder.operands[0], defined))
    assumptions = {text: Entry(text).tree for text in table.get("assume", ())}
    for text, tree in assumptions.items():
        _check_sign(text, tree)
    check_tied_names(assumptions, Entry(table["show"]).tree, frozenset(table.get("integers", ())))


def _written_out(tree: Expression, defined: Mapping[str, Set[str]]) -> set[str]:
    names = tree.free_names()
    return names.union(*(defined.get(name, ()) for name in names | tree.sequences()))


def _check_summand(text: str, binder: Expression, names: Set[str]) -> None:
    index = binder.variable
    for name in sorted(name for name in names if index in name.split("_")[1:]):
        readings = f"{quoted(name)} has two readings: one number for every {index}, or an element of a sequence"
        advice = f"write {name.partition('_')[0]}[...] for an element, or rename the number"
        raise InputError(f"{readings}; {advice}", text=text, offset=binder.start)


def _check_sign(text: str, assumption: Expression) -> None:
    """Nobody assumes the sign of a constant."""
    sides = assumption.operands if assumption.kind is Kind.CHAIN else ()
    for side, other in (*pairwise(sides), *pairwise(reversed(sides))):
        if side.is_name(*CONSTANTS) and other.is_number("0"):
            raise constant_or_variable(text, side.symbol, side.start)
