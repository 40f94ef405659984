"""Assumptions about one index that may be meant for every index, such as a recursion or a schedule of step sizes.

What is proved from the one instance follows from all of them too. A counterexample may break another instance.
"""

from collections.abc import Sequence, Set

from ...messages import quoted
from ..surface import Expression
from .indices import COUNTERS, Index
from .ranges import indices_in
from .uses import Uses

_Element = tuple[str, tuple[Index | None, ...]]  # a letter and its indices


def unstated_range(uses: Uses, assumptions: Sequence[str], conclusion: Expression, written: str) -> str:
    """Why a counterexample may not count, or "". `written` is the conclusion's own text."""
    fixed = uses.equations(set(assumptions))
    linked = fixed.keys() | {name for index in fixed.values() for name in index.names}
    concluded = {word for name in conclusion.names() for word in name.split("_")}
    stems = conclusion.sequences() | {name.rpartition("_")[0] for name in conclusion.names()}
    assumed, wanted = _elements(uses, set(assumptions)), _elements(uses, {written})
    for text in (text for text in assumptions if text in uses.trees):
        own = _elements(uses, {text})
        free = {name for element in own for name in _index_names(element)} - indices_in(uses.trees[text])
        if len(free) != 1 or not free <= COUNTERS - linked or not (index := min(free)).islower():
            continue
        letters = [letter for letter, indices in own if index in _index_names((letter, indices))]
        concerned = any(f"{stem}_".startswith(f"{letter}_") for letter in letters for stem in stems)
        elsewhere = any(letter in letters for letter, _ in wanted - assumed)
        started = any(letters.count(element[0]) > 1 and not _index_names(element) for element in assumed - own)
        if concerned and (index not in concluded or elsewhere or started):
            cause = f"it fails if {quoted(text)} holds for one {index}, but that may be meant for every {index}"
            return f"{cause}; add its range, as in \\forall {index} = 1, ..., T"
    return ""


def _elements(uses: Uses, texts: Set[str]) -> set[_Element]:
    symbols = [use.symbol for use in uses.all if use.text in texts and use.symbol.subscript]
    return {(symbol.stem, tuple(symbol.indices)) for symbol in symbols}


def _index_names(element: _Element) -> set[str]:
    return {name for index in element[1] if index for name in index.names}
