"""The command `o2b verify`: recheck saved certificates."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from ..audit.json_report import verification_as_json
from ..audit.report import Report
from ..claims.certificates import Verifier
from ..claims.files import load
from ..errors import InputError
from .garbage import rare_collections
from .options import Json


@rare_collections()
def verify(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Certificates, or folders of them.")],
    claims: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Require a certificate of each claim in this file or folder, and no other."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Recheck saved certificates with the kernel alone. Exit with 0 if all hold, 1 if one does not, 2 on bad input."""
    paths = []
    for path in files:
        found = sorted(path.glob("*.json")) if os.path.isdir(path) else [path]
        if not found and not claims:  # with claims, the report names each one that lacks its certificate
            raise InputError("the folder holds no certificate (*.json)", place=str(path))
        paths += found
    verifier = Verifier(load(claims) if claims else ())
    results = [verifier.verify(path) for path in paths]
    asks_about_one = len(files) == 1 and paths == files
    missing = [] if asks_about_one else verifier.uncertified()
    ok = not missing and not any(result.fault for result in results)
    if as_json:
        certificates = [verification_as_json(result) for result in results]
        uncertified = [{"id": claim.id, "file": str(document.path)} for document, claim in missing]
        print(json.dumps({"ok": ok, "certificates": certificates, "missing": uncertified}, indent=2))
    else:
        Report(Console()).verifications(results, missing)
    raise typer.Exit(0 if ok else 1)
