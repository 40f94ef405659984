"""The library's lemmas with their proofs, as `python -m tests.stored_lemmas` wrote them. The kernel checks each use."""

import json
from collections.abc import Mapping
from functools import cache
from math import inf
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ....kernel.limits import Fuel
from ....kernel.steps import read_proof
from ....kernel.terms import decode
from ...clock import uncounted
from ..algebra import Theorem

ARCHIVE = Path(__file__).with_name("lemmas.zip")


def member(lemma: str) -> str:
    return f"{lemma.partition(':')[2]}.json"


@cache
def record(lemma: str) -> Mapping[str, Any]:
    """A lemma's `fact`, that its assumptions imply its conclusion, and a `proof` of that, which may `use` others."""
    with ZipFile(ARCHIVE) as archive:
        found: Mapping[str, Any] = json.loads(archive.read(member(lemma)))
    return found


def theorem(lemma: str, delay: int = 0) -> Theorem:
    """With a proof that stands alone. `delay` is added to each time at which something is known."""
    with uncounted():
        return _theorem(lemma, delay)


@cache
def _theorem(lemma: str, delay: int) -> Theorem:
    data = _standing_alone(record(lemma))
    data = _delayed(data, str(delay)) if delay else data
    return Theorem(decode(data["fact"]), read_proof(data["proof"], Fuel(inf)))


def _standing_alone(step: Mapping[str, Any]) -> Mapping[str, Any]:
    if step.get("rule") == "use":
        return {"rule": "specialise", "with": step["with"], **_standing_alone(record(step["lemma"]))}
    return {**step, "proof": list(map(_standing_alone, step["proof"]))} if "proof" in step else step


def _delayed(data: Any, delay: str) -> Any:
    """Only the axiom `filtration` speaks of times, and only of their order, so a proof stays one."""
    match data:
        case ["past", time, outcome]:
            return ["past", ["+", time, delay], outcome]
        case list():
            return [_delayed(part, delay) for part in data]
        case {"rule": "axiom", "name": "filtration", "terms": times}:
            return {**data, "terms": [["+", time, delay] for time in times]}
        case dict():
            return {key: _delayed(value, delay) for key, value in data.items()}
    return data
