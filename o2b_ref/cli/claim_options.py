"""The options that state one claim on the command line."""

import re
from typing import Annotated

import typer

from ..errors import InputError
from ..files import Table
from ..messages import quoted

Texts = list[str] | None
Assume = Annotated[Texts, typer.Option(metavar="RELATION", help="An assumption; may be repeated.")]
Integers = Annotated[Texts, typer.Option(metavar="NAMES", help="Names that range over the integers, such as T,n.")]
Vectors = Annotated[Texts, typer.Option(metavar="NAMES", help="Names that range over vectors, such as w,g.")]
Functions = Annotated[
    Texts,
    typer.Option(metavar="NAMES[:SORTS]", help="Functions, such as 'f,g: real -> real'. By default, vector -> real."),
]
Sets = Annotated[Texts, typer.Option("--set", metavar="NAMES", help="Names of non-empty closed convex sets.")]
Norms = Annotated[Texts, typer.Option(metavar="NAMES", help="Names that range over all norms.")]
Matrices = Annotated[Texts, typer.Option(metavar="NAMES", help="Names that range over square matrices.")]
Random = Annotated[Texts, typer.Option(metavar="NAMES", help="Names that depend on the outcome, such as X,g.")]
Dimension = Annotated[str | None, typer.Option(metavar="NAME", help="The name of the vectors' dimension.")]
Define = Annotated[
    Texts, typer.Option(metavar="NAME=TERM", help="A definition, such as 'h(x) = f(x) + 1'; may be repeated.")
]


def given_fields(assume: Texts, functions: Texts, define: Texts, dimension: str | None, **names: Texts) -> Table:
    """The fields of a claim that these options give. `names` are by their field."""
    signatures = [
        (name, sorts.strip() if colon else "vector -> real")
        for listed, colon, sorts in (option.partition(":") for option in functions or [])
        for name in _split([listed])
    ]
    table: Table = {field: _split(options) for field, options in names.items()}
    table |= {"functions": _once(signatures), "define": _once([*map(_definition, define or [])])}
    return {field: value for field, value in (table | {"dimension": dimension, "assume": assume}).items() if value}


def _split(options: Texts) -> list[str]:
    """The names in options such as `--integer T,n`. A comma between braces, as in x_{1,2}, is part of a name."""
    return [name.strip() for option in options or [] for name in re.split(r",(?![^{}]*\})", option)]


def _definition(option: str) -> tuple[str, str]:
    key, *body = re.split(r":?==?", option, maxsplit=1)
    if not body or key.rstrip()[-1:] in "<>!":
        raise InputError("--define takes a name, = and a term, such as 'h(x) = f(x) + 1'", text=option)
    return key.strip(), body[0].strip()


def _once(pairs: list[tuple[str, str]]) -> dict[str, str]:
    table: dict[str, str] = {}
    for name, text in pairs:
        if table.setdefault(name, text) != text:
            raise InputError(f"{quoted(name)} is given twice")
    return table
