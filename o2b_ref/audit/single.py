"""Auditing one claim that comes without a file."""

import math
import time
from collections.abc import Sequence
from pathlib import Path

from .errors import InputError
from .fields import Table
from .files import Document
from .notation.claims import translate
from .notation.escapes import swallowed_command
from .notation.readings import explaining
from .records import from_records
from .results import Audit
from .runner import run

MEGABYTES = 2000


def audit_one(
    show: str, assume: Sequence[str], integers: Sequence[str], vectors: Sequence[str], *, seconds: float, strict: bool
) -> Audit:
    if not 0 < seconds < math.inf:
        raise InputError("the timeout must be a number of seconds above 0")
    started = time.monotonic()
    for text in (show, *assume, *integers, *vectors):
        if swallowed := swallowed_command(text):
            cause = f'{swallowed[0]} has lost its backslash to an escape; in Python, write LaTeX as r"..."'
            raise InputError(cause, text=text, offset=swallowed[1])
    written: Table = {"id": "claim", "integers": [*integers], "vectors": [*vectors], "assume": [*assume], "show": show}
    table, readings = translate(written)
    with explaining(readings):
        claims = from_records([{"claim": table, "uses": {}, "facts": []}])
    document = Document(Path("-"), "", {}, claims=claims, readings={"claim": readings})
    outcomes = run(claims, seconds=seconds, megabytes=MEGABYTES)
    return Audit([document], outcomes, strict, time.monotonic() - started)
