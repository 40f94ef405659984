"""Evidence from elsewhere, such as a file or another claim. It counts only if the kernel accepts it for this claim."""

import time
from typing import Any

from ..kernel.limits import Rejected
from ..kernel.verdicts import check
from ..messages import quoted
from .claims import Claim
from .outcomes import Outcome, StepOutcome, describe

BY_A_POINT = ("refuted", "undefined")  # the verdicts that do not rest on the results that a claim uses


def check_evidence(claim: Claim, verdict: Any, evidence: Any) -> float:
    """Raise unless the evidence earns the verdict, given the results that the claim uses. Return the work done."""
    if not isinstance(verdict, str) or not isinstance(evidence, dict):
        raise Rejected(f"{quoted(claim.id)} has no verdict with evidence")
    found = evidence.get("found", [])
    if not isinstance(found, list) or len(found) > len(claim.steps) or not all(isinstance(x, str) for x in found):
        raise Rejected("'found' must be a list of relations, at most one for each step")
    statement = claim.derivation(found) if verdict == "proved" else claim.statement
    return check(statement, verdict, evidence, claim.lemmas)


def recheck(claim: Claim, verdict: Any, evidence: Any) -> Outcome | None:
    """The outcome that the evidence earns, if any. All that a report shows of it is worked out afresh."""
    started = time.monotonic()
    try:
        check_evidence(claim, verdict, evidence)
        point = describe(claim.statement, evidence["point"]) if verdict in BY_A_POINT else None
        steps = _proved_steps(claim, evidence.get("found", [])) if verdict == "proved" else {}
    except Exception:  # whatever is wrong with it, the search can still be asked
        return None
    return Outcome(verdict, "certificate", evidence, point, steps, seconds=time.monotonic() - started)


def _proved_steps(claim: Claim, found: list[str]) -> dict[int, StepOutcome]:
    asking = [i for i, step in enumerate(claim.steps) if step.unknown is not None or step.expression is not None]
    answers = dict(zip(asking, found, strict=True))
    return {i: StepOutcome("proved", "certificate", answers.get(i)) for i in range(len(claim.steps))}
