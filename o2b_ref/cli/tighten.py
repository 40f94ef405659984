"""The command `o2b tighten`: find the best value of a constant."""

import json
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from ..audit.options import Options, check_seconds
from ..audit.report import Report
from ..audit.runner import Runner
from ..audit.saving import save
from ..audit.single import read_one
from ..errors import InputError
from ..files import make_folder
from .auditing import Certificates, Memory, NoCache, Strict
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


def tighten(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The constant: a free name, or a defined number.")],
    show: Annotated[str | None, typer.Argument(metavar="[SHOW]", help="The conclusion, unless --file has it.")] = None,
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
    file: Annotated[Path | None, typer.Option("--file", metavar="FILE", help="Take the claim from this file.")] = None,
    claim_id: Annotated[str | None, typer.Option("--id", metavar="ID", help="Which claim of the file.")] = None,
    tol: Annotated[float, typer.Option(metavar="X", help="The relative gap at which to stop.")] = 1e-6,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The CPU time for each search.")] = 10,
    budget: Annotated[float, typer.Option(metavar="SECONDS", help="The time for all of them.")] = 120,
    memory: Memory = Options.megabytes,
    strict: Strict = False,
    certificates: Certificates = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Find the best value of a constant in a claim, as a proved value and a refuted one close together.

    Exit with 0 if they are found, 1 if not, and 2 on bad input.
    """
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    from ..audit.tighten import report
    from ..audit.tighten.family import Family
    from ..audit.tighten.run import claim_in_file, find_best_constant
    from ..audit.tighten.values import written

    check_seconds("--timeout", timeout)
    options = Options(seconds=timeout, megabytes=memory, cache=not no_cache, strict=strict)
    check_seconds("--budget", budget)
    if not 1e-30 <= tol < 1:
        raise InputError("--tol must be at least 1e-30 and below 1")
    deadline = time.monotonic() + budget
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
    if file is not None and show is None and not fields:
        claim = claim_in_file(file, claim_id)
    elif show is not None and file is None and claim_id is None:
        claim = read_one(fields | {"show": show})[0]
    else:
        raise InputError("after the constant's name, give either SHOW with its assumptions, or --file with --id")
    family = Family(claim, name)
    if certificates is not None:
        make_folder(certificates)
    errors, columns = Console(stderr=True), (SpinnerColumn(), TextColumn("{task.description}", markup=False))
    bar = Progress(*columns, TimeElapsedColumn(), console=errors, transient=True, disable=not errors.is_terminal)
    with Runner(options, deadline) as runner, bar:
        task = bar.add_task("")

        def announce(value: Fraction) -> None:
            bar.update(task, description=f"Trying {name} = {written(value)}")

        result = find_best_constant(family, file, runner, Fraction(str(tol)), announce)
    try:
        if certificates is not None:
            saved = save(certificates, [result.ends], runner.outcomes | result.outcomes, whole_files=False)
            result = replace(result, certificates=saved)
    finally:  # a full disk must not cost the report
        if as_json:
            print(json.dumps(result.as_json(), indent=2))
        else:
            report.write(Report(Console()), result)
    raise typer.Exit(0 if result.ok else 1)
