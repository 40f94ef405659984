"""The links from claims and facts to the Coq theorems that they name. A link never changes a verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..claims.claim import Claim, Fact
from ..claims.outcomes import Outcome
from ..claims.verdicts import Verdict
from ..files import Table

SCOPE = "finitely supported draws, a finite horizon and exact real arithmetic"
STATUSES = {
    "checked": "checked by Coq in this run",
    "recorded": "link recorded, Coq not run",
    "broken": "the link is broken",
    "unchecked": "only this file's word, which nothing checks",
}


@dataclass(frozen=True)
class Link:
    """`formula` says that the Coq statement is generated from the item's own formula. A fact in words has none."""

    item: Claim | Fact
    theorem: str
    status: str
    file: str | None = None
    formula: bool = False

    @property
    def text(self) -> str:
        return self.theorem + (f" in {self.file}" if self.file else "") + f" ({STATUSES[self.status]})"

    @property
    def holds(self) -> bool:
        return self.status in ("checked", "recorded")

    def as_json(self) -> Table:
        return {"theorem": self.theorem, "file": self.file, "status": self.status, "formula": self.formula}


@dataclass(frozen=True)
class Links:
    """`seconds` and `axioms` come from a run of Coq, if one was made. Any fault breaks every link."""

    links: tuple[Link, ...] = ()
    faults: tuple[str, ...] = ()
    seconds: float | None = None
    axioms: tuple[str, ...] = ()
    development: Path | None = None  # the folder of the Coq sources

    def given(self, outcomes: Mapping[Claim, Outcome]) -> "Links":
        """The links once the verdicts are known. No theorem stands behind a claim that the kernel finds fault with."""
        faults = [
            f"'{link.item.id}' names {link.theorem}, but is {outcomes[link.item].verdict}"
            for link in self.links
            if link.holds and isinstance(link.item, Claim) and link.item in outcomes
            if outcomes[link.item].verdict not in (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.UNKNOWN)
        ]
        if not faults:
            return self
        links = tuple(replace(link, status="broken") if link.holds else link for link in self.links)
        return replace(self, links=links, faults=(*self.faults, *faults))

    @cached_property
    def _by_item(self) -> dict[int, Link]:
        return {id(link.item): link for link in self.links}  # a copy of a fact is equal to it, but has no link

    def of(self, item: Claim | Fact) -> Link | None:
        return self._by_item.get(id(item))

    @property
    def ran(self) -> bool:
        return self.seconds is not None

    @property
    def ok(self) -> bool:
        """A broken link fails the audit only if Coq was asked for."""
        return not (self.ran and self.faults)

    def as_json(self) -> Table:
        return {
            "ran": self.ran,
            "seconds": None if self.seconds is None else round(self.seconds, 3),
            "axioms": list(self.axioms),
            "development": None if self.development is None else str(self.development),
            "scope": SCOPE,
            "faults": list(self.faults),
        }
