"""Names in core text that its author may mean as something else: `a_t` under a sum over t, a positive `e`, `A^(-1)`."""

from itertools import pairwise

from ...errors import InputError
from ...files import Table
from ...messages import quoted
from ..elaborator import CONSTANTS
from ..surface import Expression, Kind
from .constants import constant_or_variable
from .entries import Entry, entries
from .escaped_indices import check_tied_names
from .sorts import Sorts
from .unsupported import INVERSE


def check_core_names(table: Table) -> None:
    """Refuse such a name in a claim that is all in core syntax."""
    formulas = [entry for entry in entries(table) if entry.role == "formula"]
    defined = {entry.key.tree.symbol: entry for entry in formulas if entry.key and entry.key.role == "define"}
    binders = [(entry.text, node) for entry in formulas for node in entry.tree.walk() if node.has_range]
    indices = {binder.variable for _, binder in binders}
    pending, seen = [(text, binder.operands[0], binder.variable) for text, binder in binders], set[tuple[str, str]]()
    while pending:  # the terms under a binder, and the definitions that they use
        text, term, index = pending.pop()
        _check_term(text, term, index)
        for body in (defined[name] for name in sorted((term.names() | term.sequences()) & defined.keys())):
            own = body.key.tree.names() & indices if body.key else set()
            new = sorted({(body.text, each) for each in (index, *own)} - seen)
            pending += [(body.text, body.tree, each) for _, each in new]
            seen.update(new)
    sorts = Sorts(vectors={*table.get("vectors", ())}, matrices={*table.get("matrices", ())})
    for entry in formulas if sorts.matrices else ():
        for power in (node for node in entry.tree.walk() if node.kind is Kind.POWER):
            if power.operands[1].is_negative and sorts.is_matrix(power.operands[0]):
                raise InputError(INVERSE, text=entry.text, offset=power.start)
    assumptions = {text: Entry(text).tree for text in table.get("assume", ())}
    for text, tree in assumptions.items():
        _check_sign(text, tree)
    integers = frozenset([*table.get("integers", ()), table.get("dimension", "")])
    check_tied_names(assumptions, Entry(table["show"]).tree, integers, integers.union(table.get("vectors", ())))


def _check_term(text: str, term: Expression, index: str) -> None:
    for node in (node for node in term.walk() if node.is_name()):
        letter, *subscripts = node.symbol.split("_")
        if index in subscripts:
            readings = f"two readings: one number for every {index}, or an element of a sequence"
            advice = f"write {letter}[...] for an element, or rename the number"
            raise InputError(f"{quoted(node.symbol)} has {readings}; {advice}", text=text, offset=node.start)


def _check_sign(text: str, assumption: Expression) -> None:
    """Nobody assumes the sign of a constant."""
    sides = assumption.operands if assumption.kind is Kind.CHAIN else ()
    for side, other in (*pairwise(sides), *pairwise(reversed(sides))):
        if side.is_name(*CONSTANTS) and other.is_number("0"):
            raise constant_or_variable(text, side.symbol, side.start)
