"""The order of the search on one claim: cheap methods first, for proofs and counterexamples in turn."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..claims.claim import Claim
from ..claims.proposals import PartialProof, Proposal
from ..claims.verdicts import BY_A_POINT, Verdict
from ..kernel.limits import LimitExceeded, Rejected
from ..kernel.models import Model
from ..kernel.proofs import Statement
from ..kernel.terms import TRUE
from ..kernel.validity import valid
from .branch import branch_of
from .clock import Clock, OutOfTime, uncounted
from .counterexamples.witnesses import ConfirmedPoint, PointFinder
from .derivation import Derivation
from .probability.derivation import RandomDerivation
from .replay import is_justified
from .sharing import closed_terms
from .theories.selection import define_atoms

_FIRST_MODELS, _STEP_SECONDS, _CONFIRMING = 1.2, 0.6, 0.5  # seconds
_PROOF_METHODS = {
    1: "polynomial identities, case splits, induction, derivatives, estimates and enclosures",
    2: "larger identities",
}
_FAMILY_SECONDS = (1.2, 1.0, 1.5, 2.0)  # for counterexamples with closed forms, after each level of proof
# With probability, the parts of the time left that each level gives to the proof, and then to counterexamples.
_SHARES = ((0.6, 0.15), (0.8, 0.5), (0.6, 0.4), (0.5, 0.0))
_SHARES_WITH_STEPS = ((0.8, 0.05), (0.9, 0.15), (0.7, 0.2), (0.6, 0.0))


def search(claim: Claim, seconds: float, blocked: bool = False) -> Iterator[Proposal]:
    """Yield the best proposal so far; the last is final. For a claim that is `blocked`, no proof is sought."""
    try:
        attempt = _Attempt(claim, Clock(seconds))
    except LimitExceeded as error:  # written out over the outcomes of its example, it is too large
        yield Proposal(interruption=str(error))
        return
    try:
        for proposal in attempt.refute_only() if blocked else attempt.run():
            yield proposal
            if proposal.evidence is not None:
                return
        yield attempt.best()
    except OutOfTime:
        yield attempt.best("the time ran out")
    except LimitExceeded as error:
        yield attempt.best(str(error))
    except Rejected as error:
        yield attempt.best(f"the kernel rejected what the search found ({error})")


class _Attempt:
    """The state of the search on one claim. It proposes evidence, and gives no verdict."""

    def __init__(self, claim: Claim, clock: Clock) -> None:
        self.claim, self.clock = claim, clock
        self.against = PointFinder(claim.refutable, claim.example, clock, refuting=True)
        self.inside = PointFinder(claim.statement, claim.example, clock, refuting=False)
        self.tried: dict[str, None] = {}
        self.derivation: Derivation | None = None
        self.witness: ConfirmedPoint | None = None
        self.by_z3: Proposal | None = None
        self.partial: PartialProof | None = None
        self._step_finders: dict[Statement, PointFinder] = {}
        self.false_step: tuple[int, dict[str, Any]] | None = None

    def refute_only(self) -> Iterator[Proposal]:
        yield from self._refute(self.against.by_example() or self._sample(0.05))

    def run(self) -> Iterator[Proposal]:
        try:
            yield from self._with_probability() if self.claim.has_probability else self._in_turn()
        except LimitExceeded:
            raise
        except Rejected:  # a fault in the search for a proof need not cost a counterexample
            yield from self._refute(self._sample(min(2.0, self.clock.left / 2)))
            raise

    def _in_turn(self) -> Iterator[Proposal]:
        claim, clock = self.claim, self.clock
        expects_a_point = claim.expect in BY_A_POINT
        yield from self._refute(self.against.by_example() or (self._sample(0.3) if expects_a_point else None))
        yield from self._prove_at_sight()
        try:
            self.derivation = self.derivation or Derivation(claim, clock)
        except LimitExceeded:
            yield from self._refute(self._sample(0.5))
            raise
        if self.against.needs_forms and not claim.steps:
            witness = None
            with clock.at_most(_FIRST_MODELS):  # a model that only looks right in floats is slow to rule out
                witness = self._sample(0.3)
            yield from self._refute(witness)
        elif not claim.steps and any(part.is_element or part.is_binder for part in claim.conclusion.walk()):
            yield from self._refute(self.against.by_models(self.derivation.prover.models.of(self.derivation.branch)))
        self._find_witness()
        for level in range(4):
            if level and self.witness is None:
                self.witness = self.inside.by_z3(0.2 * level) or self.inside.by_local_search(0.2 * level)
            yield from self._prove(level, (0.8 if claim.steps else 0.35, 0.7, 0.5, 0.7)[level])
            if self.against.needs_forms and not self.derivation.finished and self.by_z3 is None:
                yield from self._refute_in_families(level)
            elif level != 0 and not self.derivation.finished and self.by_z3 is None:
                self.tried["counterexamples from z3"] = None
                yield from self._refute(
                    self.against.by_z3(0.5 * level) or self._sample(0.2 * level**2) or self._extremes(0.3 * level)
                )
                self._refute_steps(level)
            elif level == 0 and not self.derivation.finished and not claim.steps:
                is_discrete = self.against.search.has_choices or self.against.has_dimension
                yield from self._refute(self._sample(0.4 if is_discrete else 0.02) or self._extremes(0.15))
            if level and self.by_z3 is None and self.false_step is None:
                with clock.share(0.5):
                    self._ask_z3(0.4 * level)
            yield self.best("the time ran out")
            if self.derivation.finished and self.witness is None and self.inside.needs_forms and level:
                self.witness = self.inside.by_local_search(min(2.0, 0.3 * clock.left))
                yield from self._prove(level, 0.3) if self.witness else ()
            only_a_point_is_missing = self.by_z3 is not None and self.derivation.finished
            if only_a_point_is_missing or (self._stuck_at_a_false_step and level > 1):
                return
        if self.by_z3 is None and not self.derivation.finished:
            yield from self._refute(self._sample(min(3.0, clock.left)))

    def _with_probability(self) -> Iterator[Proposal]:
        """Such proofs are slow, and most counterexamples are found at once, so the proof gets most of the time."""
        claim, clock = self.claim, self.clock
        yield from self._refute(self.against.by_example())
        if claim.expect in BY_A_POINT:
            yield from self._refute(self._sample(0.6 * clock.left))
        else:
            yield from self._refute(self._sample(min(0.5, (0.01 if claim.steps else 0.05) * clock.left)))
        self.derivation = derivation = RandomDerivation(claim, clock)
        self._find_witness(0.08 * clock.left)
        for level, (for_proof, for_models) in enumerate(_SHARES_WITH_STEPS if claim.steps else _SHARES):
            if level and self.witness is None:
                self.witness = self.inside.by_local_search((0.4 if derivation.finished else 0.1) * clock.left)
                self.witness = self.witness or self.inside.by_z3(0.2 * level)
            yield from self._prove(level, for_proof)
            if not derivation.finished and for_models:
                self._refute_steps_by_tables(max(for_models * clock.left, min(_STEP_SECONDS, 0.6 * clock.left)))
                yield from self._refute(self._sample((0.5 if self.false_step else for_models) * clock.left))
            yield self.best("the time ran out")
            if self._stuck_at_a_false_step and level > 1:
                return
        if not derivation.finished:
            yield from self._refute(self._sample(min(3.0, 0.8 * clock.left)))

    def _find_witness(self, seconds: float = 0.2) -> None:
        self.witness = self.witness or self.inside.by_example() or self.inside.by_local_search(seconds)

    def _prove_at_sight(self) -> Iterator[Proposal]:
        """A first attempt, in which the large terms that the claim repeats are atoms."""
        claim = self.claim
        lines = [TRUE if line.relation is None else line.relation for line in (*claim.steps, claim.last_step)]
        if not (opaque := closed_terms([*claim.statement.assumptions, *lines])):
            return
        with suppress(LimitExceeded):
            self.derivation = Derivation(claim, self.clock, opaque)
            self._find_witness()
            yield from self._prove(0, 0.1)
            yield from self._refute(self._sample(0.05))
            yield from self._prove(1, 0.1)
            done = self.derivation.done
            if done and not any(part in opaque for line in lines[done:] for part in line.walk()):
                return  # what is left does not speak of them, so they can stay closed
        self.derivation = None

    @property
    def _stuck_at_a_false_step(self) -> bool:
        assert self.derivation is not None
        return self.false_step is not None and self.false_step[0] <= self.derivation.done

    def best(self, interruption: str = "") -> Proposal:
        derivation, remainder = self.derivation, ""
        if derivation is not None and derivation.finished:
            remainder = "the conclusion follows, but no point was found where the assumptions hold: give an 'example'"
        elif derivation is not None and derivation.obstacle:
            where = f"in step {derivation.done + 1}, " if derivation.done < len(self.claim.steps) else ""
            remainder = where + derivation.remainder
        return replace(
            self.by_z3 or Proposal(),
            partial=self.partial,
            false_step=self.false_step,
            interruption=interruption,
            remainder=remainder,
            tried=tuple(self.tried),
        )

    def _sample(self, seconds: float) -> ConfirmedPoint | None:
        method = "among families of closed forms" if self.against.needs_forms else "by local search"
        self.tried[f"counterexamples {method}"] = None
        witness = self.against.by_local_search(seconds)
        if (
            witness is not None and witness.extra_characters > 5
        ):  # z3 can move several values at once, and may do better
            with suppress(OutOfTime, LimitExceeded):
                other = self.against.by_z3(min(0.3, self.clock.left / 3))
                return other if other is not None and other.extra_characters < witness.extra_characters else witness
        return witness

    def _extremes(self, seconds: float) -> ConfirmedPoint | None:
        self.tried["counterexamples at extreme scales and near minima"] = None
        return self.against.by_extremes(seconds)

    def _propose(self, verdict: Verdict, evidence: dict[str, Any]) -> Proposal:
        return replace(self.best(), verdict=verdict, evidence=json.loads(json.dumps(evidence)), remainder="")

    def _refute(self, witness: ConfirmedPoint | None) -> Iterator[Proposal]:
        if witness is not None:
            verdict = Verdict.REFUTED if witness.observation.undefined is None else Verdict.UNDEFINED
            yield self._propose(verdict, {"point": witness.data})

    def _refute_in_families(self, level: int) -> Iterator[Proposal]:
        """An author who wrote steps is likely to be right, so those get more effort first."""
        if level or not self.claim.steps:
            yield from self._refute(self._sample(min(_FAMILY_SECONDS[level], 0.4 * self.clock.left)))
        if level:
            self._refute_steps(level)

    def _refute_steps(self, level: int) -> None:
        """Look for the first false step. It may come after one that is true, but not yet proved."""
        assert self.derivation is not None
        first = self.derivation.done
        end = len(self.claim.steps) if self.false_step is None else self.false_step[0]
        for number in range(first, end):
            effort = level if number == first else level / (end - first - 1)  # the later steps share one effort
            for statement in self.claim.refutable_step(number):
                finder = PointFinder(statement, Model({}), self.clock, refuting=True)
                if (witness := finder.by_z3(0.3 * effort) or finder.by_local_search(0.2 * effort)) is not None:
                    self.false_step = number, witness.data
                    return

    def _refute_steps_by_tables(self, seconds: float) -> None:
        """As `_refute_steps`, with probability. The step at which the proof stopped gets most of the time."""
        assert self.derivation is not None
        first = self.derivation.done
        end = len(self.claim.steps) if self.false_step is None else self.false_step[0]
        with self.clock.at_most(2 * seconds + _CONFIRMING):
            for number in range(first, end):
                for statement in self.claim.refutable_step(number):
                    if statement not in self._step_finders:
                        self._step_finders[statement] = PointFinder(statement, Model({}), self.clock, refuting=True)
                    share = 1 if number == first else 0.5 / (end - first - 1)
                    if (witness := self._step_finders[statement].by_local_search(share * seconds)) is not None:
                        self.false_step = number, witness.data
                        return

    def _prove(self, level: int, share: float) -> Iterator[Proposal]:
        derivation = self.derivation
        assert derivation is not None
        if self._stuck_at_a_false_step:
            return
        self.tried[_PROOF_METHODS[min(max(level, 1), 2)]] = None
        proof = None
        if self.witness is None:
            with self.clock.share(share / 2):
                derivation.advance(min(level, 1))
                proof = derivation.contradiction(level)
        if proof is not None:
            yield self._propose(Verdict.VACUOUS, {"proof": proof})
        with self.clock.share(share):
            derivation.advance(level)
        found = list(derivation.found.values())
        if derivation.finished and self.witness is not None:
            evidence = {"point": self.witness.data, "proof": derivation.proof()} | ({"found": found} if found else {})
            yield self._propose(Verdict.PROVED, evidence)
        elif level and min(derivation.done, len(self.claim.steps)) > (self.partial.length if self.partial else 0):
            self.partial = PartialProof(derivation.done, derivation.proof(), found)

    def _ask_z3(self, seconds: float) -> None:
        with uncounted():
            from .smt import SmtProblem

        self.tried["a proof by z3"] = None
        derivation = Derivation(self.claim, self.clock, self.derivation.opaque if self.derivation else ())
        if self.witness is None:
            branch = branch_of(*(given := list(map(valid, self.claim.statement.assumptions))))
            define_atoms(branch, derivation.prover.refuter.easy)
            problem = SmtProblem(branch, self.clock)
            answer = problem.solve(seconds)[0]
            if answer == "unsat" and is_justified([branch], given, {}):
                self.by_z3 = Proposal(by_z3=Verdict.VACUOUS)
            if answer != "sat" or not problem.is_exact:
                return
        if derivation.advance_by_z3(seconds):
            self.by_z3 = Proposal(by_z3=Verdict.PROVED, found_by_z3=derivation.found)
