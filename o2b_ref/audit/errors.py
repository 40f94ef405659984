"""The error for input that cannot be used, and the helpers that make its message precise."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """`place` names the file, line and claim. With `text`, the message shows a caret at `offset` in it.

    Code that does not know the place gives `near`, a word by which the reader of the file can find the line.
    """

    def __init__(
        self, cause: str, *, place: str = "", text: str | None = None, offset: int = 0, near: str = ""
    ) -> None:
        super().__init__(cause)
        self.cause, self.place, self.text, self.offset, self.near = cause, place, text, offset, near

    def __str__(self) -> str:
        message = printable(f"{self.place}: {self.cause}" if self.place else self.cause)
        if self.text is None:
            return message
        start = self.text.rfind("\n", 0, self.offset) + 1
        line, column = self.text[start:].split("\n")[0].replace("\t", " "), self.offset - start
        before = printable(line[:column] if column <= 70 else "..." + line[column - 67 : column])
        after = printable(line[column:] if len(line) - column <= 40 else line[column : column + 37] + "...")
        return f"{message}\n    {before}{after}\n    {' ' * len(before)}^"


def printable(text: str) -> str:
    """One line of text in which no character can steer a terminal."""
    hidden = ("Cc", "Cf", "Cs", "Zl", "Zp")
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in hidden else c for c in text)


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
