"""The outcomes of one audit, in which a proof counts only if every result that it uses is established."""

from dataclasses import replace
from types import MappingProxyType
from typing import Any

from ..messages import quoted
from .claim import Claim
from .outcomes import Outcome
from .proposals import Proposal
from .rechecking import judge, recheck
from .verdicts import BY_A_POINT, BY_A_PROOF, Evidence, Verdict


class Ledger:
    """Takes proposals and evidence, never a verdict, so the scheduler, the processes and the cache need no trust.

    A claim is entered after all that it uses; otherwise there is a `KeyError`. The methods return the outcome given
    those results. In `outcomes` its evidence is `smt` if that of any of them is.
    """

    def __init__(self) -> None:
        self._outcomes: dict[Claim, Outcome] = {}
        self.outcomes = MappingProxyType(self._outcomes)

    def obstacle(self, claim: Claim) -> str:
        """Why the claim cannot be proved, if it uses a result that is not established."""
        for needed in claim.needs.values():
            if (verdict := self._outcomes[needed].verdict) not in BY_A_PROOF:
                return f"it uses {quoted(needed.id)}, which is {verdict}"
        return ""

    def enter_proposal(self, claim: Claim, proposal: Proposal) -> Outcome:
        """Enter what a search has earned."""
        return self._enter(claim, judge(claim, proposal, self.obstacle(claim)))

    def enter_evidence(self, claim: Claim, verdict: Any, evidence: Any) -> Outcome | None:
        """Enter the verdict if the evidence earns it, and otherwise nothing."""
        if self.obstacle(claim) and verdict not in BY_A_POINT:
            return None
        outcome = recheck(claim, verdict, evidence)
        return None if outcome is None else self._enter(claim, outcome)

    def enter_unknown(self, claim: Claim, reason: str) -> None:
        self._enter(claim, Outcome(reason=reason))

    def annotate(self, claim: Claim, *, search_seconds: float, unused: tuple[int, ...]) -> None:
        """Add to an outcome what has no bearing on its verdict."""
        outcome = self._outcomes[claim]
        self._outcomes[claim] = replace(outcome, seconds=outcome.seconds + search_seconds, unused=unused)

    def _enter(self, claim: Claim, outcome: Outcome) -> Outcome:
        uses_smt = any(self._outcomes[needed].evidence == Evidence.SMT for needed in claim.needs.values())
        self._outcomes[claim] = _resting_on_smt(outcome) if uses_smt else outcome
        return outcome


def _resting_on_smt(outcome: Outcome) -> Outcome:
    """A proof is no better than the results that it uses. A counterexample does not depend on them."""
    steps = {
        number: replace(step, evidence=Evidence.SMT) if step.verdict in BY_A_PROOF else step
        for number, step in outcome.steps.items()
    }
    if outcome.verdict in (*BY_A_PROOF, Verdict.VACUOUS):
        return replace(outcome, steps=steps, evidence=Evidence.SMT, certificate=None)
    return replace(outcome, steps=steps)
