"""Reading and auditing one claim that is given as arguments, with no file."""

from pathlib import Path

from ..claims.claim import Claim
from ..claims.files import Document
from ..claims.records import from_records
from ..claims.translation import read_written
from ..errors import InputError
from ..files import Table
from ..language.latex.entries import entries
from ..language.latex.escapes import swallowed_command
from ..language.latex.readings import Readings
from .options import Options, check_seconds
from .results import Audit
from .runner import run_audit


def read_one(table: Table) -> tuple[Claim, Readings]:
    """`table` has the fields of a claim, without its id. One that is empty counts as left out."""
    for entry in entries(table):
        if swallowed := swallowed_command(entry.text):
            cause = f'{swallowed[0]} has lost its backslash to an escape; in Python, write LaTeX as r"..."'
            raise InputError(cause, text=entry.text, offset=swallowed[1])
    written: Table = {"id": "claim"} | {name: value for name, value in table.items() if value or name == "show"}
    return read_written(written, lambda core: from_records([{"claim": core, "uses": {}, "facts": []}])[0])


def audit_one(table: Table, *, seconds: float, strict: bool) -> Audit:
    options = Options(seconds=check_seconds("the timeout", seconds), cache=False, strict=strict)
    claim, readings = read_one(table)
    return run_audit([Document(Path("-"), claims=[claim], readings={"claim": readings})], options)
