"""`o2b check`."""

import json
import re
from typing import Annotated

import typer
from rich.console import Console

from ..audit.report import Report
from ..audit.single import audit_one


def check(
    show: Annotated[str, typer.Argument(metavar="SHOW", help="The conclusion: core syntax, LaTeX or Unicode.")],
    assume: Annotated[
        list[str] | None, typer.Option(metavar="RELATION", help="An assumption; may be repeated.")
    ] = None,
    integer: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Names that range over the integers, such as T,n.")
    ] = None,
    vector: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Names that range over vectors, such as w,g.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object instead of the report.")] = False,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The time for the claim.")] = 30,
    strict: Annotated[bool, typer.Option("--strict", help="Do not accept z3's answer without a certificate.")] = False,
) -> None:
    """Decide one claim. Exit with 0 if it is proved, 1 if it is not, and 2 on bad input."""
    result = audit_one(show, assume or [], _names(integer), _names(vector), seconds=timeout, strict=strict)
    if as_json:
        whole = result.as_json()
        print(json.dumps({key: whole["claims"][0][key] for key in ("verdict", "evidence")} | whole, indent=2))
    else:
        Report(Console()).single(result)
    raise typer.Exit(0 if result.ok else 1)


def _names(options: list[str] | None) -> list[str]:
    """A comma between braces, as in x_{1,2}, is part of a name."""
    return [name.strip() for option in options or [] for name in re.split(r",(?![^{}]*\})", option)]
