"""Square brackets in core text that may hold the argument of an expectation or a function, and not an index."""

from collections.abc import Iterator, Mapping, Set

from lark import Token, Tree

from ...errors import InputError
from ...files import Table
from ...messages import quoted
from ..syntax import Node
from .entries import KEY, Entry, entries
from .evidence import core_tree
from .indices import COUNTERS
from .unsupported import EXPECTATION, PROBABILITY, VARIANCE, operator_named

_OFTEN_SEQUENCES = ("V", "P", "mean", "var", "prob")


def check_elements(table: Table) -> None:
    """An element has a value only at an integer, so to assume `E[X] == 0` would quietly make X one."""
    formulas = [entry for entry in entries(table) if entry.role == "formula"]
    if not any("[" in entry.text for entry in formulas):
        return
    trees = {entry: tree for entry in formulas if (tree := core_tree(entry.text)) is not None}
    integers = frozenset(table.get("integers", ()))
    defined: dict[str, set[str]] = {}
    for entry, tree in trees.items():
        if entry.key is not None and entry.key.role == "define":
            defined[entry.key.text] = _reals(tree, integers, defined)
    values = {name for tree in trees.values() for name in _values(tree)}
    assumed = set(table.get("assume", ()))
    for entry, tree in trees.items():
        for name, index, bound in _elements(tree, integers | _outer_indices(entry)):
            reals, cause = _reals(index, bound, defined), operator_named(name)
            counts = reals <= COUNTERS and name.partition("_")[0] in _OFTEN_SEQUENCES and "".join(reals).islower()
            if reals and cause in (EXPECTATION, VARIANCE, PROBABILITY) and not counts:
                other = {EXPECTATION: "an expectation", VARIANCE: "a variance", PROBABILITY: "a probability"}[cause]
            elif entry.text in assumed and (reals - COUNTERS) & values:
                other, cause = "the value of a function", "give the value of a function a name"
            else:
                continue
            readings = f"{quoted(name + '[...]')} has two readings: an element of a sequence or {other}"
            advice = f"for a sequence, list {', '.join(sorted(reals))} under 'integers'; {cause}"
            raise InputError(f"{readings}; {advice}", text=entry.text, offset=name.start_pos or 0)


def _outer_indices(entry: Entry) -> set[str]:
    """The index of its key, and that of the `forall` of its step."""
    key, step = entry.key and KEY.fullmatch(entry.key.text), entry.step and core_tree(entry.step)
    found = {key[2]} if key and key[2] else set()
    return found | {str(step.children[2])} if step and _is_binder(step) and isinstance(step, Tree) else found


def _is_binder(node: Node) -> bool:
    return isinstance(node, Tree) and node.children[0] in ("sum", "forall") and len(node.children) == 5


def _elements(node: Node, integers: Set[str]) -> Iterator[tuple[Token, Node, Set[str]]]:
    """Each element's name and index, with the names that are integers there."""
    if isinstance(node, Token):
        return
    head = node.children[0]
    if node.data == "element" and isinstance(head, Token):
        yield head, node.children[1], integers
    for at, child in enumerate(node.children):
        yield from _elements(child, integers | {str(node.children[2])} if at == 1 and _is_binder(node) else integers)


def _reals(node: Node, integers: Set[str], defined: Mapping[str, set[str]]) -> set[str]:
    """The names that keep a term from plainly being an integer."""
    if isinstance(node, Token):
        return defined.get(node, {str(node)}) if node.type == "NAME" and node not in integers else set()
    head = node.children[0]
    if node.data == "element":
        return {str(head)}
    if node.data == "call" and head in ("floor", "ceil"):
        return set()
    inner = integers | {str(node.children[2])} if _is_binder(node) else integers
    return set().union(*(_reals(child, inner, defined) for child in node.children[node.data == "call" :]))


def _values(node: Node) -> Iterator[str]:
    """The names outside square brackets."""
    if isinstance(node, Token):
        yield str(node)
    elif node.data != "element":
        for child in node.children:
            yield from _values(child)
