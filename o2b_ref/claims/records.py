"""A claim as plain, self-contained data: its own text and that of everything it uses, each after what it uses."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any
from weakref import WeakKeyDictionary

from ..errors import InputError
from ..files import Table
from ..messages import quoted
from . import fields
from .claim import Claim, Fact
from .reading import check_total_size, read_claim

_DERIVATION = ("step", "use", "with", "needs", "example")
_BARE: WeakKeyDictionary[Claim, Table | None] = WeakKeyDictionary()


def to_record(claim: Claim, identify: Callable[[Claim], int | str]) -> Table:
    return {
        "claim": claim.table,
        "uses": {name: identify(needed) for name, needed in claim.needs.items()},
        "facts": [asdict(fact) for fact in dict.fromkeys(step.fact for step in claim.steps) if fact is not None],
    }


def to_records(claim: Claim) -> list[Table]:
    numbers = {each: number for number, each in enumerate(claim.with_needs())}
    return [to_record(each, numbers.__getitem__) for each in numbers]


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
        _BARE[claim] = None
        with suppress(InputError):
            if _read(table, {}, [], []).statement == claim.statement:
                _BARE[claim] = {"claim": table, "uses": {}, "facts": []}
    return _BARE[claim]


def from_records(records: list[Any]) -> list[Claim]:
    """Read the claims again from their text. A record can only use earlier ones, so there is no cycle."""
    claims: list[Claim] = []
    size = 0
    for record in records:
        match record:
            case {"claim": dict(table), "uses": dict(uses), "facts": list(facts)}:
                claims.append(_read(table, uses, facts, claims))
                size += claims[-1].size
                check_total_size(size)
            case _:
                raise InputError("a result needs the fields 'claim', 'uses' and 'facts'")
    return claims


def _read(table: Table, uses: Table, facts: list[Any], earlier: list[Claim]) -> Claim:
    def find_claim(name: str) -> Claim:
        number = uses.get(name)
        if type(number) is not int or not 0 <= number < len(earlier) or earlier[number].id != name:
            raise InputError(f"the result {quoted(name)} is used, but does not come earlier")
        return earlier[number]

    def find_fact(name: str) -> Fact:
        for fact in facts:
            if isinstance(fact, dict) and fact.get("id") == name:
                fields.check(fact, fields.FACT, "id", "statement")
                return Fact(**fact)
        raise InputError(f"the fact {quoted(name)} is cited, but is not stated")

    return read_claim(table, find_claim, find_fact)
