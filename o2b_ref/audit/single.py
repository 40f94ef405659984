"""Reading and auditing one claim that is given as arguments, with no file."""

from collections.abc import Sequence
from pathlib import Path

from ..claims.claim import Claim
from ..claims.files import Document
from ..claims.records import from_records
from ..claims.translation import read_written
from ..errors import InputError
from ..files import Table
from ..language.latex.escapes import swallowed_command
from ..language.latex.readings import Readings
from .options import Options, check_seconds
from .results import Audit
from .runner import run_audit


def read_one(
    show: str, assume: Sequence[str], integers: Sequence[str], vectors: Sequence[str]
) -> tuple[Claim, Readings]:
    for text in (show, *assume, *integers, *vectors):
        if swallowed := swallowed_command(text):
            cause = f'{swallowed[0]} has lost its backslash to an escape; in Python, write LaTeX as r"..."'
            raise InputError(cause, text=text, offset=swallowed[1])
    written: Table = {"id": "claim", "integers": [*integers], "vectors": [*vectors], "assume": [*assume], "show": show}
    return read_written(written, lambda table: from_records([{"claim": table, "uses": {}, "facts": []}])[0])


def audit_one(
    show: str, assume: Sequence[str], integers: Sequence[str], vectors: Sequence[str], *, seconds: float, strict: bool
) -> Audit:
    options = Options(seconds=check_seconds("the timeout", seconds), cache=False, strict=strict)
    claim, readings = read_one(show, assume, integers, vectors)
    return run_audit([Document(Path("-"), claims=[claim], readings={"claim": readings})], options)
