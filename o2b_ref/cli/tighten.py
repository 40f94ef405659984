"""`o2b tighten`."""

import json
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from ..audit.options import Options, check_seconds
from ..audit.report import Report
from ..audit.runner import Runner
from ..audit.saving import save
from ..audit.single import read_one
from ..audit.tighten import report
from ..audit.tighten.boundaries import Search
from ..audit.tighten.family import Family
from ..audit.tighten.result import Tightening
from ..audit.tighten.trials import Trials
from ..audit.tighten.values import written
from ..claims.claim import Claim
from ..claims.files import load
from ..errors import InputError
from ..files import make_folder
from ..messages import quoted, suggestion
from .audit import Memory, NoCache, Strict
from .options import Json


def tighten(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The constant: a free name, or a defined number.")],
    show: Annotated[str | None, typer.Argument(metavar="[SHOW]", help="The conclusion, unless --file has it.")] = None,
    assume: Annotated[list[str] | None, typer.Option(metavar="RELATION", help="May be repeated.")] = None,
    integer: Annotated[list[str] | None, typer.Option(metavar="NAME", help="An integer; may be repeated.")] = None,
    vector: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A vector; may be repeated.")] = None,
    file: Annotated[Path | None, typer.Option("--file", metavar="FILE", help="Take the claim from this file.")] = None,
    claim_id: Annotated[str | None, typer.Option("--id", metavar="ID", help="Which claim of the file.")] = None,
    tol: Annotated[float, typer.Option(metavar="X", help="The relative gap at which to stop.")] = 1e-6,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The time for each search.")] = 10,
    budget: Annotated[float, typer.Option(metavar="SECONDS", help="The time for all of them.")] = 120,
    memory: Memory = Options.megabytes,
    strict: Strict = False,
    certificates: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the certificates here.")] = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Find the best value of a constant in a claim, as a proved value and a refuted one close together.

    Exit with 0 if they are found, 1 if not, and 2 on bad input.
    """
    check_seconds("--timeout", timeout)
    options = Options(seconds=timeout, megabytes=memory, cache=not no_cache, strict=strict)
    check_seconds("--budget", budget)
    if not 1e-30 <= tol < 1:
        raise InputError("--tol must be at least 1e-30 and below 1")
    started = time.monotonic()
    if file is not None and show is None and not (assume or integer or vector):
        claim = _claim_in_file(file, claim_id)
    elif show is not None and file is None and claim_id is None:
        claim = read_one(show, assume or [], integer or [], vector or [])[0]
    else:
        raise InputError("after the constant's name, give either SHOW with its assumptions, or --file with --id")
    family = Family(claim, name)
    if certificates is not None:
        make_folder(certificates)
    deadline = started + budget
    runner = Runner(options, deadline)
    errors, columns = Console(stderr=True), (SpinnerColumn(), TextColumn("{task.description}", markup=False))
    bar = Progress(*columns, TimeElapsedColumn(), console=errors, transient=True, disable=not errors.is_terminal)
    with runner, bar:
        task = bar.add_task("")

        def announce(value: Fraction) -> None:
            bar.update(task, description=f"Trying {name} = {written(value)}")

        trials = Trials(family, runner, deadline, announce)
        search = Search(trials, Fraction(str(tol)))
        finished = search.run(family.start)
    seconds = time.monotonic() - started
    result = Tightening(claim, name, file, search.boundaries(), trials.made, strict, finished, seconds)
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


def _claim_in_file(path: Path, wanted: str | None) -> Claim:
    if path.is_dir():
        raise InputError("--file takes a claim file, not a folder", place=str(path))
    claims = {claim.id: claim for claim in load([path])[-1].claims}
    if not claims:
        raise InputError("the file has no claim of its own; name the one that it includes", place=str(path))
    if wanted is None and len(claims) == 1:
        return next(iter(claims.values()))
    if wanted is None:
        raise InputError(f"say which claim with --id{suggestion('', claims, 'claims')}", place=str(path))
    if wanted not in claims:
        raise InputError(f"no claim has the id {quoted(wanted)}{suggestion(wanted, claims, 'claims')}", place=str(path))
    return claims[wanted]
