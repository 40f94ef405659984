"""The command `o2b check`: decide one claim given as arguments."""

import json
from typing import Annotated

import typer
from rich.console import Console

from ..audit.json_report import audit_as_json
from ..audit.options import Options
from ..audit.report import Report
from ..audit.single import audit_one
from .auditing import Timeout
from .claim_options import (
    Assume,
    Define,
    Dimension,
    Functions,
    Integers,
    Matrices,
    Norms,
    Random,
    Sets,
    Vectors,
    given_fields,
)
from .options import Json


def check(
    show: Annotated[str, typer.Argument(metavar="SHOW", help="The conclusion: core syntax, LaTeX or Unicode.")],
    assume: Assume = None,
    integer: Integers = None,
    vector: Vectors = None,
    function: Functions = None,
    sets: Sets = None,
    norm: Norms = None,
    matrix: Matrices = None,
    dimension: Dimension = None,
    random: Random = None,
    define: Define = None,
    as_json: Json = False,
    timeout: Timeout = Options.seconds,
    strict: Annotated[bool, typer.Option("--strict", help="Do not accept z3's answer without a certificate.")] = False,
) -> None:
    """Decide one claim. Exit with 0 if it is proved, 1 if it is not, and 2 on bad input."""
    fields = given_fields(
        assume,
        function,
        define,
        dimension,
        integers=integer,
        vectors=vector,
        sets=sets,
        norms=norm,
        matrices=matrix,
        random=random,
    )
    result = audit_one(fields | {"show": show}, seconds=timeout, strict=strict)
    if as_json:
        whole = audit_as_json(result)
        print(json.dumps({key: whole["claims"][0][key] for key in ("verdict", "evidence")} | whole, indent=2))
    else:
        Report(Console()).single(result)
    raise typer.Exit(0 if result.ok else 1)
