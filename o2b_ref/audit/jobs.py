"""What a search process is sent about one claim. The parent checks the answer against its own reading."""

from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from ..claims.claim import Claim
from ..claims.records import from_records, to_record
from ..errors import InputError
from ..files import Table

_DERIVATION = ("step", "use", "with", "needs", "example")
_BARE: WeakKeyDictionary[Claim, Table | None] = WeakKeyDictionary()


@dataclass(frozen=True)
class Job:
    """The last of the records is the claim. One that is `blocked` can only be refuted."""

    records: list[Table]
    seconds: float
    blocked: bool


def to_brief_records(claim: Claim) -> list[Table]:
    """Enough to decide the claim. A result that it uses comes without its derivation, and so without all below it."""
    records: list[Table] = []
    numbers: dict[Claim, int] = {}

    def number(each: Claim) -> int:
        if each not in numbers:
            record = (each is not claim and _bare_record(each)) or to_record(each, number)
            numbers[each] = len(records)
            records.append(record)
        return numbers[each]

    number(claim)
    return records


def _bare_record(claim: Claim) -> Table | None:
    """The claim without its derivation, if that states the same. It does not where a step cites a fact."""
    if claim not in _BARE:
        table = {name: value for name, value in claim.table.items() if name not in _DERIVATION}
        record = {"claim": table, "uses": {}, "facts": []}
        _BARE[claim] = None
        with suppress(InputError):
            if from_records([record])[0].statement == claim.statement:
                _BARE[claim] = record
    return _BARE[claim]
