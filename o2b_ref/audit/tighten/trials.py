"""The ordinary verdict on a claim at each value that is tried."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from ...claims.claim import Claim
from ...claims.outcomes import Outcome
from ...claims.rechecking import recheck
from ...claims.verdicts import BY_A_POINT, BY_A_PROOF, Evidence, Verdict
from ...errors import InputError
from ..runner import Runner
from .family import Family

_POINTS_KEPT = 6


@dataclass(frozen=True)
class Trial:
    claim: Claim | None  # None if it cannot be read at this value, as with an exponent past the limit
    outcome: Outcome


class Trials:
    """Decides the claim at values of its constant. `announce` is called with each before work on it starts."""

    def __init__(self, family: Family, runner: Runner, announce: Callable[[Fraction], None]) -> None:
        self.made: dict[Fraction, Trial] = {}
        self.integer = family.integer
        self._family, self._runner, self._announce = family, runner, announce
        self._refutations: list[Outcome] = []

    def holds(self, value: Fraction) -> bool | None:
        self._announce(value)
        outcome = self.made.setdefault(value, self._trial(value)).outcome
        if outcome.verdict in BY_A_PROOF and not (self._runner.options.strict and outcome.evidence == Evidence.SMT):
            return True
        return False if outcome.verdict in BY_A_POINT else None

    def fails_at_known_point(self, value: Fraction) -> bool:
        try:
            return self._by_known_point(self._family.at(value)) is not None
        except InputError:
            return False

    def out_of_time(self) -> bool:
        return time.monotonic() >= self._runner.deadline

    def _trial(self, value: Fraction) -> Trial:
        try:
            claim = self._family.at(value)
        except InputError as error:
            return Trial(None, Outcome(reason=error.cause))
        if (outcome := self._by_known_point(claim)) is not None:
            return Trial(claim, outcome)
        trial = self._searched(claim)
        if trial.outcome.verdict == Verdict.UNKNOWN and (bare := self._family.without_derivation(claim)) is not None:
            second = self._searched(bare)
            trial = trial if second.outcome.verdict == Verdict.UNKNOWN else second
        if trial.outcome.verdict in BY_A_POINT:
            self._refutations = [trial.outcome, *self._refutations][:_POINTS_KEPT]
        return trial

    def _searched(self, claim: Claim) -> Trial:
        self._runner.decide([claim])
        return Trial(claim, self._runner.outcomes[claim])

    def _by_known_point(self, claim: Claim) -> Outcome | None:
        """A counterexample for one value often serves for others. The kernel says whether it does."""
        outcomes = (recheck(claim, old.verdict, old.certificate) for old in self._refutations if not self.out_of_time())
        return next((outcome for outcome in outcomes if outcome is not None), None)
