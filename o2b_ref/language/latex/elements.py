"""Square brackets in core text that may hold the argument of an expectation or a function, and not an index."""

from collections.abc import Iterator, Mapping, Set

from ...errors import InputError
from ...files import Table
from ...kernel.terms import OPERATORS, Values
from ...messages import quoted
from ..parser import called, words
from ..surface import Expression, Kind
from .entries import Entry, entries
from .indices import COUNTERS
from .unsupported import EXPECTATION, FUNCTION, PROBABILITY, VARIANCE, operator_named

_OFTEN_SEQUENCES = ("V", "P", "mean", "var", "prob")


def check_elements(table: Table) -> None:
    """An element has a value only at an integer, so to assume `E[X] == 0` would quietly make X one."""
    formulas = [entry for entry in entries(table) if entry.role == "formula"]
    if not any("[" in entry.text for entry in formulas):
        return
    trees = {entry: entry.tree for entry in formulas}
    integers = frozenset([*table.get("integers", ()), table.get("dimension", "")])
    defined = {_head(entry.key).symbol: entry for entry in formulas if entry.key and entry.key.role == "define"}
    values = {name for tree in trees.values() for name in _values(tree)}
    assumed = set(table.get("assume", ()))
    _check_random_indices(trees, {*table.get("random", ())}, defined.keys())
    for entry, tree in trees.items():
        for element, bound in _elements(tree, integers | _outer_indices(entry)):
            name = element.symbol
            reals = _written_out(set().union(*(_reals(x, bound) for x in element.operands)), integers, defined)
            cause = operator_named(name)
            counts = reals <= COUNTERS and name.partition("_")[0] in _OFTEN_SEQUENCES and "".join(reals).islower()
            if reals and cause in (EXPECTATION, VARIANCE, PROBABILITY) and not counts:
                other = {EXPECTATION: "an expectation", VARIANCE: "a variance", PROBABILITY: "a probability"}[cause]
            elif entry.text in assumed and (reals - COUNTERS) & values:
                other, cause = "the value of a function", FUNCTION
            else:
                continue
            readings = f"{quoted(name + '[...]')} has two readings: an element of a sequence or {other}"
            advice = f"for a sequence, list {', '.join(sorted(reals))} under 'integers'; {cause}"
            raise InputError(f"{readings}; {advice}", text=entry.text, offset=element.start)


def _check_random_indices(trees: Mapping[Entry, Expression], random: Set[str], defined: Set[str]) -> None:
    """`E[N]` for a random integer N is an element only if the claim shows elsewhere that E is a sequence."""
    elements = [(entry, node) for entry, tree in trees.items() for node in tree.walk() if node.kind is Kind.ELEMENT]
    fixed = {node.symbol for _, node in elements if random.isdisjoint(part.symbol for part in node.walk())}
    for entry, node in elements:
        cause, name = operator_named(node.symbol), node.symbol
        is_sequence = name in {*fixed, *random, *defined} or name.partition("_")[0] in _OFTEN_SEQUENCES
        if cause in (EXPECTATION, VARIANCE) and not is_sequence:
            other = "an expectation" if cause == EXPECTATION else "a variance"
            readings = f"{quoted(name + '[...]')} has two readings: an element of a sequence or {other}"
            raise InputError(f"{readings}; give a sequence another name; {cause}", text=entry.text, offset=node.start)


def _head(key: Entry) -> Expression:
    """A key without its parameters, if it has indices too."""
    return key.tree.operands[0] if key.tree.kind is Kind.APPLICATION else key.tree


def _outer_indices(entry: Entry) -> set[str]:
    """The index of its key, and that of the `forall` of its step."""
    key, step = (entry.key or Entry("")).tree, Entry(entry.step).tree
    found = {name for node in key.walk() if node.kind is Kind.ELEMENT for name in node.names()}
    while step.kind is Kind.BINDER:
        found, step = found | set(step.variables), step.operands[0]
    return found


def _elements(node: Expression, integers: Set[str]) -> Iterator[tuple[Expression, Set[str]]]:
    """Each element, with the names that are integers there."""
    if node.kind is Kind.ELEMENT:
        yield node, integers
    for operand, bound in node.scoped(integers):
        yield from _elements(operand, bound)


def _written_out(reals: Set[str], integers: Set[str], defined: Mapping[str, Entry]) -> set[str]:
    """With each defined name replaced by the reals of its definition."""
    seen, pending = set(reals), list(reals)
    while pending:
        if (name := pending.pop()) in defined:
            pending += (new := _reals(defined[name].tree, integers | _outer_indices(defined[name])) - seen)
            seen |= new
    return {name for name in seen if name not in defined}


def _reals(node: Expression, integers: Set[str]) -> set[str]:
    """The names that keep a term from plainly being an integer."""
    if node.is_name():
        return set() if node.symbol in integers else {node.symbol}
    if node.kind is Kind.ELEMENT:
        return set() if node.symbol in integers else {node.symbol}
    operator = (called() | words()).get(node.symbol, "real") if node.kind is Kind.CALL else "real"
    if OPERATORS[operator].values is Values.INTEGER:
        return set()
    parts = list(node.scoped(integers))[operator == "cases" :]
    return set().union(*(_reals(operand, bound) for operand, bound in parts))


def _values(node: Expression) -> Iterator[str]:
    """The names outside square brackets."""
    if node.is_name():
        yield node.symbol
    elif node.kind is not Kind.ELEMENT:
        for operand in node.operands:
            yield from _values(operand)
