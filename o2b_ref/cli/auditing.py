"""What the commands that decide claims share: their options and their progress bar."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from ..audit.options import Options
from ..audit.results import Audit
from ..audit.runner import run_audit
from ..claims.files import Document
from .garbage import rare_collections

_QUIET = 60  # seconds between lines of progress in a log

Files = Annotated[
    list[Path] | None, typer.Argument(metavar="FILE", help="Claim files, or folders of them. Without any, the paper.")
]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="The CPU time for each claim.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="The claims to work on at once. By default, one a core.")
]
Memory = Annotated[int, typer.Option(metavar="MB", min=1, help="The memory for each claim.")]
Strict = Annotated[
    bool, typer.Option("--strict", help="Accept neither z3's word, nor a conditional verdict that is not expected.")
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache of certificates.")]
Certificates = Annotated[Path | None, typer.Option(metavar="DIR", help="Save the certificates here.")]


@rare_collections()
def audit_with_progress(documents: Sequence[Document], options: Options) -> Audit:
    """Run an audit with a bar on a terminal, and elsewhere a line now and then."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    total = sum(len(document.claims) for document in documents)
    errors, done, last_line = Console(stderr=True), 0, time.monotonic()
    columns = ("Auditing", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("", total=total)

        def advance() -> None:
            nonlocal done, last_line
            done += 1
            bar.update(task, completed=done)
            if not errors.is_terminal and time.monotonic() - last_line >= _QUIET:
                last_line = time.monotonic()
                errors.out(f"{done} of {total} claims are done", highlight=False)

        return run_audit(documents, options, progress=advance)
