"""A claim as plain, self-contained data: its own text and that of everything it uses, each after what it uses."""

import json
from collections.abc import Callable, Hashable
from dataclasses import asdict
from typing import Any

import msgspec

from ..errors import InputError
from ..files import Table
from ..messages import quoted
from .claim import Claim, Fact
from .fields import FactFields, validate
from .reading import check_total_size, read_claim


class Result(msgspec.Struct, frozen=True):
    """One claim in a certificate. `uses` has the position of each result that it names.

    Whether `verdict` and `evidence` are well formed is for the kernel to say.
    """

    claim: Table
    uses: dict[str, int]
    facts: list[Table]
    verdict: Any = None
    evidence: Any = None


def to_record(claim: Claim, identify: Callable[[Claim], int | str]) -> Table:
    return {
        "claim": claim.table,
        "uses": {name: identify(needed) for name, needed in claim.needs.items()},
        "facts": [asdict(fact) for fact in dict.fromkeys(step.fact for step in claim.steps) if fact is not None],
    }


def to_records(claim: Claim) -> list[Table]:
    numbers = {each: number for number, each in enumerate(claim.with_needs())}
    return [to_record(each, numbers.__getitem__) for each in numbers]


def from_records(records: list[Any], known: dict[Hashable, Claim] | None = None) -> list[Claim]:
    """Read the claims again from their text. A record can only use earlier ones, so there is no cycle.

    Calls that share `known` read a claim once, if its text and the claims that it uses are the same.
    """
    claims: list[Claim] = []
    size = 0
    for record in records:
        result = read_result(record)
        claims.append(_read(result, claims) if known is None else _read_once(result, claims, known))
        size += claims[-1].size
        check_total_size(size)
    return claims


def read_result(record: object) -> Result:
    try:
        return msgspec.convert(record, Result)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"a result needs the fields 'claim', 'uses' and 'facts' ({error})") from None


def _read_once(result: Result, earlier: list[Claim], known: dict[Hashable, Claim]) -> Claim:
    used = ((name, earlier[number]) for name, number in result.uses.items() if 0 <= number < len(earlier))
    key = (json.dumps([result.claim, result.facts]), *used)
    if key not in known or known[key] in earlier:  # a record that is repeated in one list has evidence of its own
        known[key] = _read(result, earlier)
    return known[key]


def _read(result: Result, earlier: list[Claim]) -> Claim:
    def find_claim(name: str) -> Claim:
        number = result.uses.get(name, -1)
        if not 0 <= number < len(earlier) or earlier[number].id != name:
            raise InputError(f"the result {quoted(name)} is used, but does not come earlier")
        return earlier[number]

    def find_fact(name: str) -> Fact:
        for table in result.facts:
            if table.get("id") == name:
                fact = validate(table, FactFields)
                return Fact(fact.id, fact.statement, fact.source)
        raise InputError(f"the fact {quoted(name)} is cited, but is not stated")

    return read_claim(result.claim, find_claim, find_fact)
