"""The command `o2b report`: write an audit as a web site."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from ..audit.json_report import audit_as_json
from ..audit.options import Options, check_seconds
from ..audit.report import Report
from ..claims.files import bundled_proofs, load
from ..errors import InputError
from ..messages import printable
from .auditing import Files, Jobs, Memory, NoCache, Strict, Timeout, audit_with_progress
from .options import Json


def report(
    files: Files = None,
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="A new or empty folder, or that of an earlier report.")
    ] = Path("o2b-report"),
    as_json: Json = False,
    timeout: Timeout = Options.seconds,
    memory: Memory = Options.megabytes,
    strict: Strict = False,
    jobs: Jobs = None,
    no_cache: NoCache = False,
) -> None:
    """Audit claim files, and write the result as a web site that works offline. The exit status is that of `audit`."""
    check_seconds("--timeout", timeout)
    options = Options(seconds=timeout, megabytes=memory, jobs=jobs, cache=not no_cache, strict=strict)
    if not all(map(find_spec, ("sphinx", "furo", "ziamath"))):
        raise InputError("`o2b report` needs Sphinx, its theme and a font; install the extra 'sphinx'")
    from sphinx.errors import SphinxError

    from ..sphinx.report import build_site
    from ..sphinx.report_folder import replacing

    documents = load(files or [bundled_proofs()])
    with replacing(out) as folder:
        result = audit_with_progress(documents, options)
        try:
            build_site(result, folder)
        except SphinxError as error:  # such as a full disk
            raise InputError(f"the report could not be written: {error}", place=str(out)) from None
    page = out / "index.html"
    if as_json:
        print(json.dumps(audit_as_json(result) | {"report": str(page)}, indent=2))
    else:
        terminal = Report(Console())
        terminal.summary(result)
        terminal.console.out(f"The report is at {printable(str(page))}", highlight=False)
    raise typer.Exit(0 if result.ok else 1)
