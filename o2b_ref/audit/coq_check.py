"""What an audit says of Coq: a run on the development, and the theorems that files name. No verdict rests on it."""

from dataclasses import dataclass
from pathlib import Path

from ..files import Table

SCOPE = "finitely supported draws, a finite horizon and exact real arithmetic"
UNCHECKED = "only this file's word, which nothing checks"


@dataclass(frozen=True)
class CoqCheck:
    """A run of Coq on the development in a folder. Without `seconds`, none was made."""

    seconds: float | None = None
    axioms: tuple[str, ...] = ()
    development: Path | None = None
    fault: str | None = None

    @property
    def ran(self) -> bool:
        return self.seconds is not None

    @property
    def ok(self) -> bool:
        return self.fault is None

    def as_json(self) -> Table:
        return {
            "ran": self.ran,
            "seconds": None if self.seconds is None else round(self.seconds, 3),
            "axioms": list(self.axioms),
            "development": None if self.development is None else str(self.development),
            "scope": SCOPE,
            "faults": [] if self.fault is None else [self.fault],
        }
