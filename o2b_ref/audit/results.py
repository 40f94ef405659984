"""A finished audit, and whether each of its claims passes."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..claims.claim import Claim, Fact, Step
from ..claims.files import Document
from ..claims.outcomes import Outcome, StepOutcome
from ..claims.verdicts import Evidence, Verdict
from ..language.printing import show
from .coq_check import CoqCheck

UNEXPECTED_CITATION = 'it rests on a cited step, which a strict audit accepts only with expect = "conditional"'
CITED_CONTRADICTION = "the contradiction may come from a cited step, so a strict audit does not accept it"
ABOUT_CITATIONS = (UNEXPECTED_CITATION, CITED_CONTRADICTION)


@dataclass(frozen=True)
class Audit:
    """The outcomes of the claims in `documents`, with the files of those saved and any run of Coq."""

    documents: Sequence[Document]
    outcomes: Mapping[Claim, Outcome]
    strict: bool
    seconds: float
    certificates: Mapping[Claim, Path] = field(default_factory=dict)
    cached: Container[Claim] = ()
    coq: CoqCheck = field(default_factory=CoqCheck)

    @property
    def claims(self) -> list[Claim]:
        return [claim for document in self.documents for claim in document.claims]

    @property
    def facts(self) -> list[Fact]:
        """The cited facts that any claim rests on."""
        return list(dict.fromkeys(fact for claim in self.claims for fact in claim.facts()))

    def named_theorem(self, item: Claim | Fact) -> str:
        """Its `coq` field, which nothing checks."""
        if isinstance(item, Claim):
            return item.fields.coq
        tables = (table for each in self.documents for table in each.fields.fact if each.facts[table["id"]] is item)
        return str(next(tables, {}).get("coq", ""))

    def passes(self, claim: Claim) -> bool:
        return not self.failure(claim)

    def failure(self, claim: Claim) -> str:
        """Why the claim does not pass, if it does not."""
        outcome = self.outcomes[claim]
        if not self.has_expected_verdict(claim):
            return f"expected {claim.expect}"
        if self.strict and outcome.verdict != claim.expect:
            return UNEXPECTED_CITATION
        if self.strict and outcome.verdict == Verdict.VACUOUS and claim.citations:
            return CITED_CONTRADICTION
        return "no certificate" if self.strict and outcome.evidence == Evidence.SMT else ""

    def has_expected_verdict(self, claim: Claim) -> bool:
        """`conditional` counts as `proved` here; only a strict audit tells them apart."""
        verdict = self.outcomes[claim].verdict
        return verdict == claim.expect or (verdict, claim.expect) == (Verdict.CONDITIONAL, Verdict.PROVED)

    @property
    def ok(self) -> bool:
        return all(map(self.passes, self.claims)) and self.coq.ok

    def step(self, claim: Claim, number: int) -> StepOutcome:
        if claim.steps[number].fact is not None:
            return StepOutcome(Verdict.CITED)
        return self.outcomes[claim].steps.get(number, StepOutcome())

    def unused(self, claim: Claim) -> list[str]:
        return [claim.fields.assume[number] for number in self.outcomes[claim].unused]


def is_single_element(name: str) -> bool:
    """Whether a name in a counterexample is like `a[3]`, and not a whole sequence like `a[t]`."""
    return bool(re.fullmatch(r"\w+\[[-0-9, ]+\]", name))


def step_text(step: Step) -> str:
    """The step as its author wrote it, or for one that only names a result, that result's conclusion."""
    written = step.fields.show or step.fields.solve or step.fields.simplify
    text = written or ("" if step.relation is None else show(step.relation))
    return " ".join((f"when {step.fields.when}: {text}" if step.fields.when else text).split())
