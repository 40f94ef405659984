"""The letters e and π, which name constants, where a paper may mean a residual, a probability or a policy."""

import re
from collections.abc import Set

from ...messages import quoted
from ..errors import InputError
from ..syntax import CONSTANTS, NAME
from .grammar import Node
from .names import names_in
from .source import Source
from .symbols import FUNCTIONS
from .uses import Uses


def check_constants(uses: Uses, assumptions: Set[str]) -> None:
    for text in sorted(assumptions):
        tree = uses.trees.get(text)
        names = names_in(tree) if tree else set(re.findall(rf"(?<![0-9.]){NAME}", text)) - FUNCTIONS
        if len(names) == 1 and names <= CONSTANTS.keys():  # nothing need be assumed of a constant
            raise _variable(text, min(names), 0)
        if tree and (term := _term_of_equation(tree.items("statement")[0])):
            raise _variable(text, term.text, term.start)
    for text, tree in uses.trees.items():
        for node in tree.walk():
            if node.kind == "sum" and [part.text for part in node.parts] == ["1", "-", "pi"]:
                raise _variable(text, "pi", node.parts[2].start)
    for use in (use for use in uses.all if use.symbol.name == "e" and use.symbol.rest):
        factors = (part.items("term") for part in use.symbol.rest[0].parts[-1].bare.items("sum"))
        imaginary = any(len(row) > 1 and "i" in [factor.text for factor in row] for row in factors)
        if imaginary and "i" not in uses.integers | uses.core_values | _compared(uses, assumptions):
            advice = "for a real power, list i under 'integers' or rename it; claims have no complex numbers"
            raise use.ambiguous("a real power", "an imaginary one", advice)


def _term_of_equation(relation: Node) -> Node | None:
    """A constant that is all of the left side, or is added to other names, as in y = a x + e."""
    parts = relation.items("chain")
    if len(parts) != 3 or parts[1].text != "==":
        return None
    sums = [side for side in parts[::2] if side.kind == "sum" and side.names() - CONSTANTS.keys()]
    terms = [parts[0], *(term for side in sums for term in side.parts)]
    return next((term for term in terms if term.kind == "NAME" and term.text in CONSTANTS), None)


def _compared(uses: Uses, assumptions: Set[str]) -> set[str]:
    return {side.text for text in assumptions & uses.trees.keys() for side in uses.trees[text].items("chain")}


def _variable(text: str, name: str, offset: int) -> InputError:
    cause = f"{quoted(name)} has two readings: the constant or a variable"
    return Source(text).error(f"{cause}; give a variable another name, or define a name for the constant", offset)
