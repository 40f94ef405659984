"""The label, sign and explanation that a page shows for a verdict."""

from dataclasses import dataclass

from ..audit.results import Audit
from ..claims.claim import Claim
from ..claims.verdicts import BY_A_PROOF, Evidence, Verdict

# The kinds differ in their words and signs, not in colour alone. Each is also a CSS class.
KINDS: dict[str, tuple[str, str]] = {
    Verdict.PROVED: ("✓", "The kernel checked a certificate, in exact arithmetic."),
    Verdict.CONDITIONAL: ("§", "It holds only given its cited steps, which are hypotheses that nothing checks."),
    Evidence.SMT: ("◇", "It rests on the answer of the SMT solver z3, with no certificate."),
    Verdict.CITED: ("§", "The step is taken on the authority of a fact, and is not checked."),
    Verdict.REFUTED: ("×", "The kernel checked a point where the assumptions hold and the conclusion is false."),
    Verdict.UNDEFINED: ("×", "The kernel checked a point where the assumptions hold and the conclusion has no value."),
    Verdict.VACUOUS: ("∅", "The assumptions contradict each other."),
    Verdict.UNKNOWN: ("?", "It was neither proved nor refuted."),
}
_VACUOUS_IF_CITED = "The assumptions and the cited steps cannot all hold. The fault may be in a cited step."


@dataclass(frozen=True)
class Status:
    """A verdict as a page shows it. Only a certificate that rests on no cited step is plain `proved`."""

    verdict: Verdict
    by_z3: bool = False
    cites: bool = False  # whether a contradiction may come from a cited step
    passes: bool = True

    @property
    def kind(self) -> str:
        return Evidence.SMT if self.by_z3 and self.verdict in BY_A_PROOF else self.verdict

    @property
    def label(self) -> str:
        return self.verdict + " by z3" * self.by_z3

    @property
    def meaning(self) -> str:
        if self.verdict not in (*BY_A_PROOF, Verdict.VACUOUS):
            return KINDS[self.verdict][1]
        clash = [_VACUOUS_IF_CITED if self.cites else KINDS[Verdict.VACUOUS][1]] * (self.verdict == Verdict.VACUOUS)
        kinds: list[str] = [Evidence.SMT if self.by_z3 else Verdict.PROVED]
        kinds += [Verdict.CONDITIONAL] * (self.verdict == Verdict.CONDITIONAL)
        return " ".join(clash + [KINDS[kind][1] for kind in kinds])


def status_of(audit: Audit, claim: Claim, step: int | None = None) -> Status:
    outcome = audit.outcomes[claim] if step is None else audit.step(claim, step)
    cites = outcome.verdict == Verdict.VACUOUS and bool(claim.citations)
    return Status(outcome.verdict, outcome.evidence == Evidence.SMT, cites, step is not None or audit.passes(claim))
