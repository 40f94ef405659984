"""`o2b audit`."""

import json
import math
import time
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from ..audit import certificates as certificate_files
from ..audit.errors import InputError
from ..audit.files import bundled_proofs, load
from ..audit.report import Report
from ..audit.results import Audit
from ..audit.runner import run
from ..audit.textfiles import make_folder


def audit(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Claim files, or folders of them. Without any, the paper."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object instead of the report.")] = False,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The time for each claim.")] = 30,
    memory: Annotated[int, typer.Option(metavar="MB", min=1, help="The memory for each claim.")] = 2000,
    strict: Annotated[bool, typer.Option("--strict", help="Do not accept z3's answer without a certificate.")] = False,
    certificates: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the certificates here.")] = None,
    steps: Annotated[bool, typer.Option("--steps", help="Show every step and note of every claim.")] = False,
) -> None:
    """Decide every claim. Exit with 0 if all have their expected verdict, 1 if one has not, and 2 on bad input."""
    if not 0 < timeout < math.inf:
        raise InputError("--timeout must be a number of seconds above 0")
    started = time.monotonic()
    documents = load(files or [bundled_proofs()])
    if certificates is not None:
        make_folder(certificates)
    claims = [claim for document in documents for claim in document.claims]
    errors = Console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("Auditing", total=len(claims))
        outcomes = run(claims, seconds=timeout, megabytes=memory, progress=lambda: bar.advance(task))
    saved = {}
    try:
        saved = {} if certificates is None else certificate_files.save(certificates, documents, outcomes)
    finally:  # a full disk must not cost the report
        result = Audit(documents, outcomes, strict, time.monotonic() - started, saved)
        if as_json:
            print(json.dumps(result.as_json(), indent=2))
        else:
            Report(Console(), steps=steps).audit(result)
    raise typer.Exit(0 if result.ok else 1)
