"""The command `o2b export`: write claims and certificates for Coq."""

import os
import re
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..audit.options import Options, check_seconds
from ..claims.files import bundled_proofs, load
from ..claims.rechecking import verdict_of
from ..coq import running
from ..errors import InputError
from ..files import write_text
from ..messages import printable
from .auditing import Jobs, Memory, NoCache, Timeout, audit_with_progress

if TYPE_CHECKING:
    from ..coq.export.document import Export


def export(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Claim files, certificates, or folders of them. Without any, the paper."),
    ] = None,
    coq: Annotated[bool, typer.Option("--coq", help="Write Coq, which is the only format.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Also run Coq on the result.")] = False,
    check_timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The time for Coq.")] = running.SECONDS,
    timeout: Timeout = Options.seconds,
    memory: Memory = Options.megabytes,
    jobs: Jobs = None,
    no_cache: NoCache = False,
) -> None:
    """Write claims and their certificates for Coq to check. Exit with 1 if one is left out or rejected."""
    from ..coq.export import document
    from ..coq.export.diagnosis import objection
    from ..coq.export.entries import from_audit, from_certificates, split_sources

    if not coq:
        raise InputError("name the format: o2b export --coq")
    check_seconds("--timeout", timeout)
    options = Options(seconds=timeout, megabytes=memory, jobs=jobs, cache=not no_cache)
    check_seconds("--check-timeout", check_timeout)
    claim_files, certificates = split_sources(files or [bundled_proofs()])
    documents = load(claim_files) if claim_files else []
    if output is not None:
        _check_target(output, [*certificates, *(each.path for each in documents)])
    try:
        if check:
            running.require_coqc()
        saved, faults = from_certificates(certificates)
        audited = audit_with_progress(documents, options)
        result = document.export([*from_audit(documents, audited.outcomes), *saved])
        text = result.text
        if output is None:
            print(text, end="", flush=True)
        else:
            write_text(output, text)
        _report(result, faults, output)
        complaint = objection(text, running.run_coq({"Claims.v": text}, seconds=check_timeout)) if check else ""
    except running.CoqError as error:
        raise InputError(str(error)) from None
    if check:
        _say(complaint or f"Coq accepts all {len(result.proofs)} theorems, with the standard library's axioms alone.")
    raise typer.Exit(1 if complaint or faults or result.omissions else 0)


def _check_target(output: Path, sources: list[Path]) -> None:
    """Before the search, which may be long."""
    if os.path.isdir(output) or not os.path.isdir(output.parent):
        raise InputError("cannot be written: it is a folder, or its folder does not exist", place=str(output))
    if os.path.exists(output) and any(os.path.exists(path) and output.samefile(path) for path in sources):
        raise InputError("the output would replace a file that is being exported", place=str(output))


def _report(result: "Export", faults: dict[Path, str], output: Path | None) -> None:
    for path, fault in faults.items():
        _say(f"our kernel rejects {path}: {fault}")
    for omission in result.omissions:
        _say(f"not exported: {omission}")
    entries = list(result.exported)
    total = len(entries) + sum(not omission.example_only for omission in result.omissions)
    kinds = Counter(verdict_of(entry.claim, entry.verdict) for entry in entries)
    counts = ", ".join(f"{count} as {kind}" for kind, count in sorted(kinds.items()))
    _say(f"Exported {len(entries)} of {total} claims" + (f": {counts}." if counts else "."))
    if any(entry.claim.citations for entry in entries):
        _say("Each cited step is a hypothesis of its statement, and is not proved.")
    if output is not None and output.is_file() and not re.fullmatch(r"[^\W\d][\w']*\.v", output.name):
        _say("coqc takes only a name like Claims.v: a letter, then letters, digits or _, then .v")


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)
