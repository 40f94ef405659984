"""The form in which a search hands over what it found. `rechecking.judge` checks it, and makes the verdict."""

from dataclasses import dataclass, field
from typing import Any

from .verdicts import Verdict


@dataclass(frozen=True)
class PartialProof:
    """A proof of the first `length` steps, and of the relations that SymPy `found` in them."""

    length: int
    proof: list[Any]
    found: list[str]


@dataclass(frozen=True)
class Proposal:
    """`evidence` is offered for `verdict`, in the kernel's terms. The other fields count only if that fails."""

    verdict: Verdict = Verdict.UNKNOWN
    evidence: dict[str, Any] | None = None
    unused: tuple[int, ...] = ()  # the positions of assumptions that the proof seems not to need
    by_z3: Verdict | None = None  # "proved" or "vacuous", on z3's word
    found_by_z3: dict[int, str] = field(default_factory=dict)  # SymPy's relations in that answer, by step
    partial: PartialProof | None = None
    false_step: tuple[int, dict[str, Any]] | None = None  # a step's position, and a point at which it fails
    interruption: str = ""  # what stopped the search early
    remainder: str = ""  # what is left to prove
    tried: tuple[str, ...] = ()
