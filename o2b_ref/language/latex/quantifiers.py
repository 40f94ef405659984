"""Which variables a quantifier or a large operator binds, and what it says of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..parser import MAX_NESTING
from .grammar import Node
from .names import symbol_of
from .ranges import Range, limits_of, range_of
from .symbols import BINDERS


@dataclass(frozen=True)
class Variable:
    """One with no range of integers. Its `condition`, if any, is a relation with it on the left."""

    node: Node
    condition: Node | None = None
    is_appended: bool = False  # its condition follows another, with no quantifier of its own


Binding = Range | Variable


@dataclass(frozen=True)
class Quantified:
    """A statement with its quantifiers, "forall" or "exists", from the outermost."""

    body: Node
    quantifiers: tuple[tuple[str, Binding], ...]
    is_postfix: bool

    @property
    def ranges(self) -> list[Range]:
        return [binding for _, binding in self.quantifiers if isinstance(binding, Range)]


def bindings(clauses: Sequence[Node]) -> list[Binding]:
    """Those of `x, y in K, t = 1, ..., T`, split at its commas. There are none if it is no such list."""
    if len(clauses) > MAX_NESTING:
        return []
    found: list[Binding] = []
    waiting: list[Node] = []
    at = 0
    while at < len(clauses):
        parts = clauses[at].items("chain")
        size, span = next(((n, span) for n in (1, 3, 4) if (span := range_of(clauses[at : at + n]))), (1, None))
        shared = (node.kind for clause in clauses[at : at + size] for node in clause.walk())
        at += size
        if waiting and not {"SUM", "FORALL"}.isdisjoint(shared):  # copies of copies would grow without bound
            return []
        if span is not None:
            if waiting and (span.is_interval or any(name.kind != "NAME" for name in waiting)):
                return []
            found, waiting = [*found, *(replace(span, index=name.text) for name in waiting), span], []
        elif not (symbol := symbol_of(parts[0])) or symbol.rest or len(parts) > 3:
            return []
        elif len(parts) == 1:
            waiting.append(parts[0])
        elif parts[1].text == "==" or (parts[1].text != "in" and parts[2].names() and at < len(clauses)):
            return []  # as `a <= i, j <= n`, which is not about a
        else:
            condition = clauses[at - 1]
            names = (*waiting, parts[0])
            found += [Variable(x, replace(condition, parts=(x, *parts[1:])), is_appended=bool(found)) for x in names]
            waiting = []
    return [*found, *map(Variable, waiting)]


def quantified(statement: Node) -> Quantified | None:
    """The quantifiers stand all before a relation or all after it. After it, `t = 1, ..., T` needs no "for all"."""
    parts = [part for part in statement.items("statement") if part.kind not in ("COMMA", "COLON")]
    is_postfix = parts[0].kind != "FORALL"
    body, rest = (parts[0], parts[1:]) if is_postfix else (parts[-1], parts[:-1])
    groups: list[tuple[str, list[Node]]] = []
    for part in rest:
        if part.kind == "FORALL" or not groups:
            groups.append((part.text if part.kind == "FORALL" else "", []))
        groups[-1][1].extend([] if part.kind == "FORALL" else [part])
    quantifiers: list[tuple[str, Binding]] = []
    for sign, clauses in groups:
        bound = bindings(clauses)
        if not bound or not (sign or all(isinstance(each, Range) and not each.is_interval for each in bound)):
            return None
        quantifiers += [(sign or "forall", each) for each in bound]
    return Quantified(body, tuple(quantifiers), is_postfix) if 0 < len(quantifiers) <= MAX_NESTING else None


def bound_by(operator: Node) -> list[Binding]:
    """What a sum, a product or an extremum runs over."""
    if span := limits_of(operator):
        return [span]
    if [(script.kind, len(script.parts)) for script in operator.scripts] != [("SUB", 1)]:
        return []
    below = operator.scripts[0].parts[0].bare
    return bindings(below.parts if below.text in ("{}", "()") else [below])


def name_of(binding: Binding) -> str:
    """The letter of its variable."""
    if isinstance(binding, Range):
        return binding.index
    return symbol.letter if (symbol := symbol_of(binding.node)) else ""


def ranges_in(tree: Node) -> list[Range]:
    """Those of the formula's large operators and quantifiers."""
    found: list[Binding] = []
    for node in tree.walk():
        if node.head.kind == "SUM":
            found += bound_by(node)
        elif node.kind == "statement" and (whole := quantified(node)):
            found += whole.ranges
    return [binding for binding in found if isinstance(binding, Range)]


def indices_in(tree: Node) -> set[str]:
    """The names that are an index somewhere in the formula."""
    found = {span.index for span in ranges_in(tree)}
    for term in (node for node in tree.walk() if node.kind == "term"):
        for function, arguments in zip(term.parts, (part.head.parts for part in term.parts[1:]), strict=False):
            if function.kind == "FUNCTION" and function.text in BINDERS and len(arguments) == 4:
                found.add(arguments[1].text)
    return found
