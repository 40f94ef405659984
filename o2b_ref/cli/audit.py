"""The command `o2b audit`: decide the claims of files."""

import json
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import typer
from rich.console import Console

from ..audit.coq_check import CoqCheck
from ..audit.json_report import audit_as_json
from ..audit.options import Options, check_seconds
from ..audit.report import Report
from ..audit.saving import save
from ..claims.files import Document, bundled_proofs, load
from ..coq import running
from ..errors import InputError
from ..files import make_folder
from .auditing import Certificates, Files, Jobs, Memory, NoCache, Strict, Timeout, audit_with_progress
from .options import Json

_LONGEST_WAIT = 10**6  # seconds; the operating system cannot wait for much longer


def audit(
    files: Files = None,
    as_json: Json = False,
    timeout: Timeout = Options.seconds,
    memory: Memory = Options.megabytes,
    strict: Strict = False,
    certificates: Certificates = None,
    steps: Annotated[bool, typer.Option("--steps", help="Show every step and note of every claim.")] = False,
    jobs: Jobs = None,
    no_cache: NoCache = False,
    coq: Annotated[bool, typer.Option("--coq", help="Also compile the paper's Coq development.")] = False,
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
    check = _checked_by_coq(documents, coq_timeout) if coq else CoqCheck()
    result = replace(audit_with_progress(documents, options), coq=check)
    saved = {}
    try:
        saved = {} if certificates is None else save(certificates, documents, result.outcomes)
    finally:  # a full disk must not cost the report
        result = replace(result, seconds=time.monotonic() - started, certificates=saved)
        if as_json:
            print(json.dumps(audit_as_json(result), indent=2))
        else:
            Report(Console(), steps=steps).audit(result)
    raise typer.Exit(0 if result.ok else 1)


def _checked_by_coq(documents: Sequence[Document], seconds: float) -> CoqCheck:
    from ..coq.development import check_beside

    try:
        with Console(stderr=True).status("Running Coq"):
            return check_beside(documents, min(seconds, _LONGEST_WAIT))
    except running.CoqError as error:
        raise InputError(str(error)) from None
