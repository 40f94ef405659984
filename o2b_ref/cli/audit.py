"""`o2b audit`."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from ..audit.links import Links
from ..audit.options import Options, check_seconds
from ..audit.report import Report
from ..audit.results import Audit
from ..audit.runner import run_audit
from ..audit.saving import save
from ..claims.files import Document, bundled_proofs, load
from ..coq import running
from ..coq.linking import link
from ..errors import InputError
from ..files import make_folder

_LONGEST_WAIT = 10**6  # seconds; the operating system cannot wait for much longer
_QUIET = 60  # seconds between lines of progress in a log

Files = Annotated[
    list[Path] | None, typer.Argument(metavar="FILE", help="Claim files, or folders of them. Without any, the paper.")
]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="The time for each claim.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="The claims to work on at once. By default, one a core.")
]
Memory = Annotated[int, typer.Option(metavar="MB", min=1, help="The memory for each claim.")]
Strict = Annotated[
    bool, typer.Option("--strict", help="Accept neither z3's word, nor a conditional verdict that is not expected.")
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache of certificates.")]


def audit(
    files: Files = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object instead of the report.")] = False,
    timeout: Timeout = Options.seconds,
    memory: Memory = Options.megabytes,
    strict: Strict = False,
    certificates: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the certificates here.")] = None,
    steps: Annotated[bool, typer.Option("--steps", help="Show every step and note of every claim.")] = False,
    jobs: Jobs = None,
    no_cache: NoCache = False,
    coq: Annotated[bool, typer.Option("--coq", help="Also have Coq check the theorems that the paper names.")] = False,
    coq_timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The time for all of --coq.")] = running.SECONDS,
) -> None:
    """Decide every claim. Exit with 0 if all have their expected verdict, 1 if one has not, and 2 on bad input."""
    check_seconds("--timeout", timeout)
    options = Options(seconds=timeout, megabytes=memory, jobs=jobs, cache=not no_cache, strict=strict)
    check_seconds("--coq-timeout", coq_timeout)
    started = time.monotonic()
    documents = load(files or [bundled_proofs()])
    if certificates is not None:
        make_folder(certificates)
    links = _run_coq(documents, coq_timeout) if coq else link(documents)
    result = replace(audit_with_progress(documents, options), coq=links)
    saved = {}
    try:
        saved = {} if certificates is None else save(certificates, documents, result.outcomes)
    finally:  # a full disk must not cost the report
        result = replace(result, seconds=time.monotonic() - started, certificates=saved)
        if as_json:
            print(json.dumps(result.as_json(), indent=2))
        else:
            Report(Console(), steps=steps).audit(result)
    raise typer.Exit(0 if result.ok else 1)


def audit_with_progress(documents: Sequence[Document], options: Options) -> Audit:
    with _progress(sum(len(document.claims) for document in documents)) as advance:
        return run_audit(documents, options, progress=advance)


def _run_coq(documents: Sequence[Document], seconds: float) -> Links:
    try:
        with Console(stderr=True).status("Running Coq"):
            return link(documents, rerun_for=min(seconds, _LONGEST_WAIT))
    except running.CoqError as error:
        raise InputError(str(error)) from None


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, and elsewhere a line now and then."""
    errors, done, spoke = Console(stderr=True), 0, time.monotonic()
    columns = ("Auditing", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("", total=total)

        def advance() -> None:
            nonlocal done, spoke
            done += 1
            bar.update(task, completed=done)
            if not errors.is_terminal and time.monotonic() - spoke >= _QUIET:
                spoke = time.monotonic()
                errors.out(f"{done} of {total} claims are done", highlight=False)

        yield advance
