"""Names that look like a random one and are not listed, such as `\\bar X` beside X, or `X_3` beside `X_1`."""

import re
from collections.abc import Set

from .uses import Uses

_MARKS = re.compile(r"(?:_(?:bar|hat|tilde|prime))+$")


def check_random_names(uses: Uses, declared: Set[str]) -> None:
    """Such a name would be read as a constant, and the claim as a special case. A star or a label marks a constant."""
    vocabulary = uses.vocabulary
    random = vocabulary.random - vocabulary.defined
    stems = {stem for name in random if (stem := _without_index(name, uses))}
    for use in uses.all:
        symbol = use.symbol
        name = symbol.stem if symbol.stem in vocabulary.sequences else symbol.name or symbol.stem
        is_marked = (bare := _MARKS.sub("", symbol.stem)) != symbol.stem and bare in random | stems
        is_element = name != symbol.stem and symbol.stem in random | stems
        if name not in declared and (is_element or (is_marked and name not in vocabulary.in_core)):
            advice = f"list {name} under 'random', or give a constant another letter"
            raise use.ambiguous("a random value", "a constant", advice)


def _without_index(name: str, uses: Uses) -> str:
    return element.letter if (element := uses.subscripts.elements.get(name)) else ""
