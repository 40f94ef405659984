"""The JSON that `o2b audit`, `o2b check` and `o2b verify` print."""

from dataclasses import asdict

from ..claims.certificates import Verification
from ..claims.claim import Claim, Fact, Hypothesis, Step
from ..claims.fields import DECLARATIONS
from ..claims.files import Document
from ..claims.outcomes import Counterexample
from ..claims.printed_spaces import OUTCOMES_CHECKED
from ..files import Table
from ..language.printing import show
from .lint import warnings
from .results import Audit, step_text


def audit_as_json(audit: Audit) -> Table:
    prose = ("title", "source", "note", "repair")
    return {
        "ok": audit.ok,
        "strict": audit.strict,
        "seconds": round(audit.seconds, 3),
        "files": [
            {"file": str(d.path)} | {name: getattr(d.fields, name) or None for name in prose} for d in audit.documents
        ],
        "facts": [asdict(fact) | {"coq": _named_theorem(audit, fact)} for fact in audit.facts],
        "coq": audit.coq.as_json(),
        "claims": [_claim(audit, document, claim) for document in audit.documents for claim in document.claims],
    }


def _claim(audit: Audit, document: Document, claim: Claim) -> Table:
    outcome = audit.outcomes[claim]
    return {
        "id": claim.id,
        "file": str(document.path),
        "verdict": outcome.verdict,
        "evidence": outcome.evidence,
        "seconds": round(outcome.seconds, 3),
        "expected": claim.expect,
        "ok": audit.passes(claim),
        **_statement(claim),
        "read": [{"written": written, "as": core} for written, core in document.readings.get(claim.id, [])],
        "unused": audit.unused(claim),
        "warnings": warnings(claim),
        "steps": [_step(audit, claim, number, step) for number, step in enumerate(claim.steps)],
        "counterexample": _counterexample(outcome.counterexample),
        "reason": outcome.reason or None,
        "tried": list(outcome.tried),
        "certificate": str(audit.certificates[claim]) if claim in audit.certificates else None,
        "cached": claim in audit.cached,
        "coq": _named_theorem(audit, claim),
    }


def _named_theorem(audit: Audit, item: Claim | Fact) -> Table | None:
    theorem = audit.named_theorem(item)
    return {"theorem": theorem, "file": None, "status": "unchecked", "formula": False} if theorem else None


def _step(audit: Audit, claim: Claim, number: int, step: Step) -> Table:
    outcome = audit.step(claim, number)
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
        **{name: getattr(claim.fields, name) for name in (*DECLARATIONS, "assume", "define", "show")},
        "scope": OUTCOMES_CHECKED if claim.has_probability else None,
        "uses": list(claim.needs),
        "cites": [fact.id for fact in claim.facts()],
        "conditional": bool(claim.facts()),
        "given": [_hypothesis(claim, hypothesis) for hypothesis in claim.hypotheses],
    }


def _hypothesis(claim: Claim, hypothesis: Hypothesis) -> Table:
    owner = {} if hypothesis.owner is claim else {"claim": hypothesis.owner.id}
    return {
        "formula": show(hypothesis.formula, hypothesis.owner.scope),
        "relation": show(hypothesis.relation, hypothesis.owner.scope),
        "cite": hypothesis.fact.id,
        **owner,
    }


def _counterexample(counterexample: Counterexample | None) -> Table | None:
    if counterexample is None:
        return None
    return {key: value for key, value in asdict(counterexample).items() if key != "space" or value}
