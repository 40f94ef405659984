"""A verdict in words. Only a certificate that rests on no cited fact is plain `proved`."""

from dataclasses import dataclass

from ..audit.claims import Claim
from ..audit.results import Audit

# The kinds differ in their words and signs, not in colour alone. Each is also a CSS class.
KINDS = {
    "proved": ("✓", "The kernel checked a certificate, in exact arithmetic."),
    "conditional": ("§", "It rests on cited facts. The kernel checks neither them nor the steps that cite them."),
    "smt": ("◇", "It rests on the answer of the SMT solver z3, with no certificate."),
    "cited": ("§", "The step is taken on the authority of a fact, and is not checked."),
    "refuted": ("×", "The kernel checked a point where the assumptions hold and the conclusion is false."),
    "undefined": ("×", "The kernel checked a point where the assumptions hold and the conclusion has no value."),
    "vacuous": ("∅", "The assumptions contradict each other."),
    "unknown": ("?", "It was neither proved nor refuted."),
}
_VACUOUS_IF_CITED = "The assumptions and the cited steps cannot all hold. The fault may be in a cited step."


@dataclass(frozen=True)
class Status:
    verdict: str
    by_z3: bool = False
    conditional: bool = False
    passes: bool = True

    @property
    def kind(self) -> str:
        if self.verdict == "proved" and (self.by_z3 or self.conditional):
            return "smt" if self.by_z3 else "conditional"
        return self.verdict

    @property
    def label(self) -> str:
        return self.verdict + "*" * self.conditional + " by z3" * self.by_z3

    @property
    def meaning(self) -> str:
        if self.verdict not in ("proved", "vacuous"):
            return KINDS[self.verdict][1]
        clash = [_VACUOUS_IF_CITED if self.conditional else KINDS["vacuous"][1]] * (self.verdict == "vacuous")
        kinds = ["smt" if self.by_z3 else "proved"] + ["conditional"] * self.conditional
        return " ".join(clash + [KINDS[kind][1] for kind in kinds])


def status_of(audit: Audit, claim: Claim, step: int | None = None) -> Status:
    """The kernel takes all that a claim cites as given throughout, so each of its proved steps is conditional too."""
    outcome = audit.outcomes[claim] if step is None else audit.step(claim, step)
    conditional = outcome.verdict in ("proved", "vacuous") and bool(claim.facts())
    return Status(outcome.verdict, outcome.evidence == "smt", conditional, step is not None or audit.passes(claim))
