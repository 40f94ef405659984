"""Putting a user's text into a message."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches


def printable(text: str) -> str:
    """One line of text in which no character can steer a terminal."""
    hidden = ("Cc", "Cf", "Cs", "Zl", "Zp")
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in hidden else c for c in text)


def one_line(text: str) -> str:
    """Printable text, with each run of white space as one space."""
    return printable(" ".join(text.split()))


def paragraphs(text: str) -> list[str]:
    """The parts of a text between its blank lines."""
    return [paragraph for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def suggestion(word: str, choices: Iterable[str], kind: str) -> str:
    """The end of a message about an unknown word: the nearest choice, or else the choices."""
    options = sorted(choices)
    by_lower_case = {option.lower(): option for option in options}
    near = get_close_matches(word[:60].strip().lower(), by_lower_case, n=1)
    if near:
        return f"; did you mean '{by_lower_case[near[0]]}'?"
    return f"; the {kind} are {', '.join(options)}" if 0 < len(options) <= 20 else ""
