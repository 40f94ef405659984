"""A finished audit and whether it passes, and the JSON that the commands print."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..claims.certificates import Verification
from ..claims.claim import Claim, Fact, Hypothesis, Step
from ..claims.files import Document
from ..claims.outcomes import Counterexample, Outcome, StepOutcome
from ..claims.verdicts import Evidence, Verdict
from ..files import Table
from ..language.printing import show
from .links import Links
from .lint import warnings

UNEXPECTED_CITATION = 'it rests on a cited step, which a strict audit accepts only with expect = "conditional"'
CITED_CONTRADICTION = "the contradiction may come from a cited step, so a strict audit does not accept it"
ABOUT_CITATIONS = (UNEXPECTED_CITATION, CITED_CONTRADICTION)


@dataclass(frozen=True)
class Audit:
    documents: Sequence[Document]
    outcomes: Mapping[Claim, Outcome]
    strict: bool
    seconds: float
    certificates: Mapping[Claim, Path] = field(default_factory=dict)
    cached: Container[Claim] = ()
    coq: Links = field(default_factory=Links)

    def __post_init__(self) -> None:
        object.__setattr__(self, "coq", self.coq.given(self.outcomes))

    @property
    def claims(self) -> list[Claim]:
        return [claim for document in self.documents for claim in document.claims]

    def passes(self, claim: Claim) -> bool:
        return not self.objection(claim)

    def objection(self, claim: Claim) -> str:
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
        """Short of a strict audit, `conditional` will do for `proved`."""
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

    def as_json(self) -> Table:
        facts = dict.fromkeys(fact for claim in self.claims for fact in claim.facts())
        prose = ("title", "source", "note", "repair")
        return {
            "ok": self.ok,
            "strict": self.strict,
            "seconds": round(self.seconds, 3),
            "files": [
                {"file": str(d.path)} | {name: getattr(d.fields, name) or None for name in prose}
                for d in self.documents
            ],
            "facts": [asdict(fact) | {"coq": self._link(fact)} for fact in facts],
            "coq": self.coq.as_json(),
            "claims": [self._claim(document, claim) for document in self.documents for claim in document.claims],
        }

    def _claim(self, document: Document, claim: Claim) -> Table:
        outcome = self.outcomes[claim]
        return {
            "id": claim.id,
            "file": str(document.path),
            "verdict": outcome.verdict,
            "evidence": outcome.evidence,
            "seconds": round(outcome.seconds, 3),
            "expected": claim.expect,
            "ok": self.passes(claim),
            **_statement(claim),
            "read": [{"written": written, "as": core} for written, core in document.readings.get(claim.id, [])],
            "unused": self.unused(claim),
            "warnings": warnings(claim),
            "steps": [self._step(claim, number, step) for number, step in enumerate(claim.steps)],
            "counterexample": _counterexample(outcome.counterexample),
            "reason": outcome.reason or None,
            "tried": list(outcome.tried),
            "certificate": str(self.certificates[claim]) if claim in self.certificates else None,
            "cached": claim in self.cached,
            "coq": self._link(claim),
        }

    def _link(self, item: Claim | Fact) -> Table | None:
        link = self.coq.of(item)
        return None if link is None else link.as_json()

    def _step(self, claim: Claim, number: int, step: Step) -> Table:
        outcome = self.step(claim, number)
        return {
            "show": step_text(step),
            "verdict": outcome.verdict,
            "evidence": outcome.evidence,
            "use": step.fields.use or None,
            "cite": step.fields.cite or None,
            "sympy": outcome.found,
            "counterexample": _counterexample(outcome.counterexample),
        }


def verification_as_json(result: Verification) -> Table:
    return {
        "file": str(result.path),
        "ok": not result.fault,
        "fault": result.fault or None,
        "verdict": result.verdict,
        **({} if result.claim is None else {"id": result.claim.id, **_statement(result.claim)}),
        "counterexample": _counterexample(result.counterexample),
    }


def _statement(claim: Claim) -> Table:
    return {
        **{name: getattr(claim.fields, name) for name in ("integers", "vectors", "assume", "define", "show")},
        "uses": list(claim.needs),
        "cites": [fact.id for fact in claim.facts()],
        "conditional": bool(claim.facts()),
        "given": [_hypothesis(claim, hypothesis) for hypothesis in claim.hypotheses],
    }


def _hypothesis(claim: Claim, hypothesis: Hypothesis) -> Table:
    owner = {} if hypothesis.owner is claim else {"claim": hypothesis.owner.id}
    return {
        "formula": show(hypothesis.formula),
        "relation": show(hypothesis.relation),
        "cite": hypothesis.fact.id,
        **owner,
    }


def _counterexample(counterexample: Counterexample | None) -> Table | None:
    return None if counterexample is None else asdict(counterexample)


def step_text(step: Step) -> str:
    """The step in the author's own words where there are any."""
    written = step.fields.show or step.fields.solve or step.fields.simplify
    text = written or ("" if step.relation is None else show(step.relation))
    return " ".join((f"when {step.fields.when}: {text}" if step.fields.when else text).split())
