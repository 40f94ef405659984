"""What a search for the best constant found, and its JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from ...claims.claim import Claim
from ...claims.files import Document
from ...claims.outcomes import Outcome
from ...claims.verdicts import Verdict
from ...files import Table
from ..json_report import audit_as_json
from ..results import Audit
from .boundaries import Boundary
from .trials import Trial
from .values import written


@dataclass(frozen=True)
class Tightening:
    """The boundaries found for the constant `name`, with every value tried. `finished` is false if time ran out."""

    claim: Claim
    name: str
    path: Path | None
    boundaries: Sequence[Boundary]
    trials: Mapping[Fraction, Trial]
    strict: bool
    finished: bool
    seconds: float
    certificates: Mapping[Claim, Path] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        found = bool(self.boundaries) and all(boundary.close for boundary in self.boundaries)
        return found and not self.has_unexpected_citation

    @property
    def has_unexpected_citation(self) -> bool:
        """Whether `strict` objects to a result that is conditional."""
        return self.strict and bool(self.claim.facts()) and self.claim.expect != Verdict.CONDITIONAL

    @property
    def ends(self) -> Document:
        """The claims at the ends of the boundaries, as if a file held them."""
        values = dict.fromkeys(value for boundary in self.boundaries for value in (boundary.proved, boundary.failed))
        claims = [claim for value in values if (claim := self.trials[value].claim) is not None]
        return Document(self.path or Path("tighten"), claims=claims)

    @property
    def outcomes(self) -> dict[Claim, Outcome]:
        return {trial.claim: trial.outcome for trial in self.trials.values() if trial.claim is not None}

    def as_json(self) -> Table:
        ends = self.ends
        audit = audit_as_json(Audit([ends], self.outcomes, self.strict, self.seconds, self.certificates))
        entries: dict[Claim | None, Table] = dict(zip(ends.claims, audit["claims"], strict=True))

        def end(value: Fraction) -> Table:
            entry = entries[self.trials[value].claim]
            dropped = ("file", "expected", "ok", "cached")
            return {"value": written(value)} | {k: v for k, v in entry.items() if k not in dropped}

        return {
            "ok": self.ok,
            "constant": self.name,
            "strict": self.strict,
            "finished": self.finished,
            "seconds": round(self.seconds, 3),
            "facts": audit["facts"],
            "boundaries": [
                {
                    "direction": boundary.direction,
                    "close": boundary.close,
                    "proved": end(boundary.proved),
                    "refuted": end(boundary.failed),
                    "undecided": [*map(written, boundary.undecided)],
                }
                for boundary in self.boundaries
            ],
            "trials": [
                {
                    "value": written(value),
                    "verdict": trial.outcome.verdict,
                    "evidence": trial.outcome.evidence,
                    "conditional": bool(self.claim.facts()),
                    "reason": trial.outcome.reason or None,
                }
                for value, trial in sorted(self.trials.items())
            ],
        }
