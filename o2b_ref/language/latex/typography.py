"""What the font of a letter says. Bold and arrows make a vector or a matrix, and two fonts make two symbols."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from itertools import pairwise

from ...messages import quoted
from ..elaborator import CONSTANTS
from .lexer import Lexeme
from .source import Source
from .symbols import SHAPES, UPRIGHT
from .unsupported import COORDINATE, MATRIX

Tokens = Mapping[str, Sequence[Lexeme]]  # by the text of each formula


def vector_letters(tokens: Tokens, declared: Set[str], others: Set[str]) -> set[str]:
    """The letters that are bold or have an arrow, but for the `others`, which are declared as something else.

    A bold capital must be `declared` a vector, as it may be a matrix.
    """
    found = set()
    for text, row in tokens.items():
        for token in (token for token in row if token.kind == "NAME" and token.font in ("bold", "arrow")):
            if token.text in others - declared:
                continue
            written = quoted(text[token.start : token.end])
            if token.text in CONSTANTS:
                cause = f"{written} is a vector, but {token.text} names a constant; rename it, or write unit(i)"
                raise Source(text).error(cause, token.start)
            if token.font == "bold" and token.text[0].isupper() and token.text not in declared:
                advice = f"for a vector, list {token.text} under 'vectors'; {MATRIX}"
                raise Source(text).ambiguous(token.start, token.end, "a vector", "a matrix", advice)
            found.add(token.text)
    return found


def check_shapes(tokens: Tokens) -> None:
    """Two symbols that a paper may keep apart must not become one name."""
    seen: dict[tuple[str, str], dict[Lexeme, str]] = {}
    for text, row in tokens.items():
        for before, token in pairwise([Lexeme("", "", 0, 0), *row]):
            if token.kind == "NAME" or (token.kind, token.text) == ("MARK", "star"):
                owner, start = (before.text, before.start) if token.kind == "MARK" else ("", token.start)
                spellings = seen.setdefault((owner, token.text), {})
                for other in (other for other in spellings if _differ(token, other)):
                    cause = f"{text[start : token.end]} and {spellings[other]} have two readings: one name or two"
                    vector = {token.font, other.font} & {"bold", "arrow"}
                    note = f" ({COORDINATE})" if vector else ""
                    raise Source(text).error(f"{cause}; spell them alike, or rename one{note}", token.start)
                spellings[replace(token, start=0, end=0)] = text[start : token.end]


def _differ(one: Lexeme, other: Lexeme) -> bool:
    if _face(one) != _face(other):
        return True
    if one.kind == "MARK":
        return (one.shape == "_") != (other.shape == "_")
    if {one.shape, other.shape} in ({"ϵ", r"\varepsilon"}, {"ϕ", r"\varphi"}):
        return True
    return any(a.shape in SHAPES and SHAPES[a.shape][1] == b.shape for a, b in ((one, other), (other, one)))


def _face(token: Lexeme) -> str:
    """How its font looks in print. A word is the same upright or not."""
    if token.font in UPRIGHT and token.font != "mathsf":
        return (
            "upright" if len(token.text) == 1 and token.text != "e" and token.font not in ("mathit", "textit") else ""
        )
    return token.font
