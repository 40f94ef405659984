"""Names in core text that its author may mean as something else: `a_t` under a sum over t, a positive `e`, `A^(-1)`."""

from collections.abc import Set
from itertools import pairwise

from ...errors import InputError
from ...files import Table
from ...messages import quoted
from ..elaborator import CONSTANTS
from ..surface import Expression, Kind
from .constants import constant_or_variable
from .entries import Entry, entries
from .escaped_indices import check_tied_names, indexed_terms
from .keys import core_key
from .sorts import Sorts
from .symbols import GREEK
from .unsupported import INVERSE


def check_core_names(table: Table) -> None:
    """Refuse such a name in a claim that is all in core syntax."""
    formulas, integers = _formulas(table), _integers(table)
    _check_terms(formulas, integers, [(x.text, *pair) for x in formulas for pair in indexed_terms(x.tree, integers)])
    sorts = Sorts(vectors={*table.get("vectors", ())}, matrices={*table.get("matrices", ())})
    for entry in formulas if sorts.matrices else ():
        for power in (node for node in entry.tree.walk() if node.kind is Kind.POWER):
            if power.operands[1].is_negative and sorts.is_matrix(power.operands[0]):
                raise InputError(INVERSE, text=entry.text, offset=power.start)
    assumptions = {text: Entry(text).tree for text in table.get("assume", ())}
    for text, tree in assumptions.items():
        _check_sign(text, tree)
    check_tied_names(assumptions, Entry(table["show"]).tree, integers, integers.union(table.get("vectors", ())))


def check_defined_sequences(table: Table) -> None:
    """Refuse an `a_t` that a translation has left in the definition of `S[t]`, or in a name that it uses."""
    _check_terms(_formulas(table), _integers(table), [])


def _formulas(table: Table) -> list[Entry]:
    return [entry for entry in entries(table) if entry.role == "formula"]


def _integers(table: Table) -> frozenset[str]:
    return frozenset([*table.get("integers", ()), table.get("dimension", "")])


def _check_terms(formulas: list[Entry], integers: Set[str], terms: list[tuple[str, Expression, str]]) -> None:
    """Check the `terms`, each with its text and its index, the definitions with an index, and those that they use."""
    keys = {entry: core_key(entry.key.text) for entry in formulas if entry.key and entry.key.role == "define"}
    defined = {key.symbol.stem: entry for entry, key in keys.items()}
    pending, seen = list(terms), set[tuple[str, str]]()
    for body, key in keys.items():
        pending += [(body.text, body.tree, index) for index in (*key.indices, *sorted(integers & {*key.parameters}))]
    indices = {index for _, _, index in pending}
    while pending:
        text, term, index = pending.pop()
        _check_term(text, term, index, indices)
        for body in (defined[name] for name in sorted({node.symbol for node in term.walk()} & defined.keys())):
            if (body.text, index) not in seen:
                pending.append((body.text, body.tree, index))
                seen.add((body.text, index))


def _check_term(text: str, term: Expression, index: str, indices: Set[str]) -> None:
    for node in (node for node in term.walk() if node.kind in (Kind.NAME, Kind.CALL)):
        letter, *subscripts = node.symbol.split("_")
        pairs = (word for word in subscripts if len(word) == 2 and word not in GREEK and indices >= set(word))
        if index in subscripts or any(index in pair for pair in pairs):
            thing = "number" if node.is_name() else "function"
            readings = f"two readings: one {thing} for every {index}, or an element of a sequence"
            advice = f"write {letter}[...] for an element, or rename the {thing}"
            raise InputError(f"{quoted(node.symbol)} has {readings}; {advice}", text=text, offset=node.start)


def _check_sign(text: str, assumption: Expression) -> None:
    """Nobody assumes the sign of a constant."""
    sides = assumption.operands if assumption.kind is Kind.CHAIN else ()
    for side, other in (*pairwise(sides), *pairwise(reversed(sides))):
        if side.is_name(*CONSTANTS) and other.is_number("0"):
            raise constant_or_variable(text, side.symbol, side.start)
