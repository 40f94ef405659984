"""The one family of errors that the package raises on purpose."""

from .messages import printable


class O2BError(Exception):
    """Base class of every error raised on purpose."""


class InputError(O2BError, ValueError):
    """An argument, a formula or a file cannot be used.

    `place` names the file, line and claim. With `text`, the message shows a caret at `offset` in it.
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


class LimitError(O2BError):
    """The work asked for exceeds a stated limit."""


class UndecidedError(O2BError):
    """Two numbers are too close to be ordered with certainty; they may be equal."""
