"""Hypotheses about one index that may be meant for every index, such as a recursion or a schedule of step sizes.

What is proved from the one instance follows from all of them too. A counterexample may break another instance.
"""

from collections.abc import Iterable, Iterator, Mapping

from ...files import Table
from ...messages import quoted
from ..surface import Expression, Kind
from .entries import Entry
from .escaped_indices import times_in
from .indices import COUNTERS, Element, index_in_core
from .uses import Uses


def unstated_range(uses: Uses, table: Table, trees: Mapping[Entry, Expression]) -> str:
    """Why a counterexample may not count, or "". `trees` has the translation of each entry of the claim's table."""
    assumptions = table.get("assume", [])
    cited = [step.get("show") for step in table.get("step", ()) if isinstance(step, dict) and "cite" in step]
    hypotheses = {text: trees[Entry(text)] for text in (*assumptions, *cited) if isinstance(text, str)}
    definitions = [tree for entry, tree in trees.items() if entry.key and entry.key.role == "define"]
    goals = [trees[Entry(table["show"])], *definitions]

    fixed = uses.equations(set(assumptions))
    counters = (COUNTERS | uses.integers) - fixed.keys() - {name for index in fixed.values() for name in index.names}
    concluded = {word for name in _names_in_conclusion(goals[0], trees) for word in name.split("_")}
    stems = {stem for tree in goals for stem in tree.sequences() | {name.rpartition("_")[0] for name in tree.names()}}
    assumed, wanted = _elements(uses, hypotheses.values()), _elements(uses, goals)
    summed = {letter for tree in (*hypotheses.values(), *goals) for letter in _summed(tree)}

    for text, tree in hypotheses.items():
        own = _elements(uses, [tree])
        free = {name for element in own for name in element.names} - tree.bound_names()
        for index in sorted(name for name in free & counters if name.islower()):
            letters = [element.letter for element in own if index in element.names]
            others = {element for element in (assumed | wanted) - own if element.letter in letters}
            concerned = any(f"{stem}_".startswith(f"{letter}_") for letter in letters for stem in stems)
            started = any(letters.count(element.letter) > 1 and not element.names for element in others & assumed)
            reaches = concerned and (index not in concluded or bool(others - assumed) or started)
            scheduled = tree.signs == ("==",) and len(own) == 1 and bool(others)
            if reaches or scheduled or summed.intersection(letters) - set(_summed(tree)):
                return _for_every(text, index)
        times = {name for time in times_in(tree) for name in time.names()} & tree.free_names()
        elsewhere = concluded.union(*(other.free_names() for other in hypotheses.values() if other is not tree))
        if table.get("random") and times - elsewhere and any(True for goal in goals for _ in times_in(goal)):
            return _for_every(text, min(times - elsewhere))
    return ""


def _for_every(text: str, index: str) -> str:
    cause = f"it fails if {quoted(text)} holds for one {index}, but that may be meant for every {index}"
    return f"{cause}; add its range, as in \\forall {index} = 1, ..., T"


def _names_in_conclusion(conclusion: Expression, trees: Mapping[Entry, Expression]) -> set[str]:
    """With those of the defined names that it uses. A definition uses only earlier ones."""
    names = conclusion.names()
    for entry, body in reversed(list(trees.items())):
        if entry.key and entry.key.role == "define" and trees[entry.key].is_name() and trees[entry.key].symbol in names:
            names |= body.names()
    return names


def _elements(uses: Uses, trees: Iterable[Expression]) -> set[Element]:
    """Those of sequences, and the names such as `a_t` that spell one."""
    found = set()
    for node in (node for tree in trees for node in tree.walk()):
        if node.kind is Kind.ELEMENT:
            found.add(Element(node.symbol, tuple(map(index_in_core, node.operands))))
        elif node.is_name() and node.symbol in uses.subscripts.elements:
            found.add(uses.subscripts.elements[node.symbol])
    return found


def _summed(tree: Expression) -> Iterator[str]:
    """The sequences that a sum, a product or an extremum in it runs through."""
    for total in (node for node in tree.walk() if node.has_range and node.symbol not in ("forall", "exists")):
        terms = total.operands[0].walk()
        yield from (node.symbol for node in terms if node.kind is Kind.ELEMENT and total.variable in node.names())
