"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError

if TYPE_CHECKING:
    from ..training.readers.chunks import ReadOptions


class Format(StrEnum):
    LIBSVM = "libsvm"
    CSV = "csv"
    TAGGED = "tagged"


class Mark(StrEnum):
    POINT = "."
    COMMA = ","


class Intercept(StrEnum):
    NONE = "none"
    REGULARISED = "regularised"
    FREE = "free"

    def is_regularised(self) -> bool:
        if self is Intercept.FREE:
            raise InputError(
                "a free intercept breaks the strong convexity that PEGASOS needs; "
                "use --intercept regularised, or train with --solver dual"
            )
        return self is Intercept.REGULARISED


def count(text: str) -> int:
    """A whole number, also written as 1e6 or 1_000_000."""
    value = float(text)
    if not abs(value) < 1e300 or value != int(value):
        raise typer.BadParameter(f"{text!r} is not a whole number")
    return int(text) if str(text).isdigit() else int(value)


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of the report.")]
Confidence = Annotated[float, typer.Option(metavar="P", help="The confidence of each probabilistic bound.")]
Project = Annotated[
    bool, typer.Option("--project/--no-project", help="Keep the iterates in the ball of radius 1/sqrt(lambda).")
]
InterceptOption = Annotated[
    Intercept, typer.Option(help="'regularised' adds a constant feature of 1; 'free' needs the dual solver.")
]

FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="By default the content decides; csv covers TSV, and tagged is a word a line."),
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The encoding of the text, such as cp1251.")]
Separator = Annotated[str | None, typer.Option(metavar="MARK", help="Between a table's cells: a mark, tab or space.")]
DecimalMark = Annotated[Mark | None, typer.Option(help="A table's decimal mark.")]
Header = Annotated[bool | None, typer.Option("--header/--no-header", help="Whether a table's first row holds names.")]
SkipRows = Annotated[int, typer.Option(metavar="N", min=0, max=10**15, help="Skip this many lines at the top.")]
LabelColumn = Annotated[str | None, typer.Option(metavar="COLUMN", help="A table's label: a name, or a number from 1.")]
Ignore = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave a column out; may be repeated.")]


def read_options(context: typer.Context) -> "ReadOptions":
    """A command declares the eight options above under these names, and they are collected here."""
    from ..training.readers.chunks import ReadOptions

    given = context.params
    plain = {name: given[name] for name in ("encoding", "separator", "decimal", "header", "skip_rows", "label_column")}
    return ReadOptions(format=given["file_format"], ignore=tuple(given["ignore"] or ()), **plain)


@contextmanager
def memory_advice() -> Iterator[None]:
    """Turn running out of memory into an error that says how to train without holding the data."""
    try:
        yield
    except MemoryError:
        raise InputError("the data does not fit in memory; `o2b train --sampling one-pass` streams a file") from None
