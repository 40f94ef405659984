"""Deciding one claim: cheap methods first, on both sides. Only what the kernel accepts counts as a certificate."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...kernel.limits import Fuel, LimitExceeded, Rejected
from ...kernel.proofs import Statement
from ...kernel.validity import valid
from ...kernel.verdicts import check, check_proof
from ..claims import Claim
from ..outcomes import Counterexample, Outcome, StepOutcome, describe
from .clock import Clock, OutOfTime
from .derivation import Derivation
from .instances import define_atoms
from .witnesses import PointFinder, Witness, branch_of

_PROOF_METHODS = {
    1: "polynomial identities, case splits, induction, derivatives, estimates and enclosures",
    2: "larger identities",
}


def decide(claim: Claim, seconds: float, blocked: str = "") -> Iterator[Outcome]:
    """Yield the best answer so far; the last is final. A claim that is `blocked`, for that reason, gets no proof."""
    attempt = _Attempt(claim, Clock(seconds), blocked)
    try:
        for outcome in attempt.refute_only() if blocked else attempt.run():
            yield outcome
            if outcome.evidence == "certificate":
                return
        yield attempt.best()
    except OutOfTime:
        yield attempt.best("the time ran out")
    except LimitExceeded as error:
        yield attempt.best(str(error))
    except Rejected as error:
        yield attempt.best(f"the kernel rejected what the search found ({error})")


class _Attempt:
    def __init__(self, claim: Claim, clock: Clock, blocked: str) -> None:
        self.claim, self.clock, self.blocked = claim, clock, blocked
        self.against = PointFinder(claim.statement, claim.example, clock, refuting=True)
        self.tried: dict[str, None] = {}
        self.derivation: Derivation | None = None
        self.witness: Witness | None = None
        self.by_z3: Outcome | None = None
        self.sound_steps: dict[int, StepOutcome] = {}
        self.false_step: tuple[int, Counterexample] | None = None

    def refute_only(self) -> Iterator[Outcome]:
        yield from self._refute(self.against.by_example() or self._sample(0.05))

    def run(self) -> Iterator[Outcome]:
        claim, clock = self.claim, self.clock
        doubted = claim.expect in ("refuted", "undefined")
        yield from self._refute(self.against.by_example() or (self._sample(0.3) if doubted else None))
        try:
            self.derivation = Derivation(claim, clock)
        except LimitExceeded:
            yield from self._refute(self._sample(0.5))
            raise
        inside = PointFinder(claim.statement, claim.example, clock, refuting=False)
        self.witness = inside.by_example() or inside.by_sampling(0.2)
        for level in range(4):
            if level and self.witness is None:
                self.witness = inside.by_z3(0.2 * level) or inside.by_sampling(0.2 * level)
            yield from self._prove(level)
            if level != 0 and not self.derivation.finished and self.by_z3 is None:
                self.tried["counterexamples from z3"] = None
                yield from self._refute(
                    self.against.by_z3(0.5 * level) or self._sample(0.2 * level**2) or self._extremes(0.3 * level)
                )
                self._refute_step(level)
            elif level == 0 and not self.derivation.finished and not claim.steps:
                yield from self._refute(self._sample(0.02) or self._extremes(0.15))
            if level and self.by_z3 is None and self.false_step is None:
                with clock.share(0.5):
                    self._ask_z3(0.4 * level)
            yield self.best("the time ran out")
            only_a_point_is_missing = self.by_z3 is not None and self.derivation.finished
            if only_a_point_is_missing or (self.false_step is not None and level > 1):
                return
        if self.by_z3 is None and not self.derivation.finished:
            yield from self._refute(self._sample(min(3.0, clock.left)))

    def best(self, interruption: str = "") -> Outcome:
        if self.by_z3 is not None:
            return self.by_z3
        steps, derivation = dict(self.sound_steps), self.derivation
        reasons = [self.blocked, interruption]
        if self.false_step is not None:
            number, point = self.false_step
            steps[number] = StepOutcome("undefined" if point.undefined else "refuted", "certificate", None, point)
            reasons = [f"step {number + 1} is {steps[number].verdict}"]
        elif derivation is not None and derivation.finished:
            reasons.append(
                "the conclusion follows, but no point was found where the assumptions hold: give an 'example'"
            )
        elif derivation is not None and derivation.obstacle:
            where = f"in step {derivation.done + 1}, " if derivation.done < len(self.claim.steps) else ""
            reasons.append(where + derivation.remainder)
        return Outcome(steps=steps, reason="; ".join(filter(None, reasons)), tried=tuple(self.tried))

    def _sample(self, seconds: float) -> Witness | None:
        self.tried["counterexamples by local search"] = None
        witness = self.against.by_sampling(seconds)
        if witness is not None and witness.clutter > 5:  # z3 can move several values at once, and may do better
            with suppress(OutOfTime, LimitExceeded):
                other = self.against.by_z3(min(0.3, self.clock.left / 3))
                return other if other is not None and other.clutter < witness.clutter else witness
        return witness

    def _extremes(self, seconds: float) -> Witness | None:
        self.tried["counterexamples at extreme scales and near minima"] = None
        return self.against.by_extremes(seconds)

    def _certified(self, verdict: str, statement: Statement, evidence: dict[str, Any]) -> Outcome:
        evidence = json.loads(json.dumps(evidence))
        check(statement, verdict, evidence, self.claim.lemmas)
        return Outcome(verdict, "certificate", evidence)

    def _refute(self, witness: Witness | None) -> Iterator[Outcome]:
        if witness is not None:
            verdict = "refuted" if witness.observation.undefined is None else "undefined"
            outcome = self._certified(verdict, self.claim.statement, {"point": witness.data})
            yield replace(outcome, counterexample=describe(self.claim.statement, witness.data))

    def _refute_step(self, level: int) -> None:
        assert self.derivation is not None
        number = self.derivation.done
        step = self.derivation.steps[number]
        if self.false_step is None and number < len(self.claim.steps) and step.relation is not None:
            statement = Statement(self.claim.statement.assumptions, step.conditional(step.relation))
            finder = PointFinder(statement, {}, self.clock, refuting=True)
            if (witness := finder.by_z3(0.3 * level) or finder.by_sampling(0.2 * level)) is not None:
                self.false_step = number, describe(statement, witness.data)

    def _prove(self, level: int) -> Iterator[Outcome]:
        derivation = self.derivation
        assert derivation is not None
        if self.false_step is not None:
            return
        self.tried[_PROOF_METHODS[min(max(level, 1), 2)]] = None
        share, proof = (0.9, 0.7, 0.5, 0.7)[level], None
        if self.witness is None:
            with self.clock.share(share / 2):
                derivation.advance(min(level, 1))
                proof = derivation.contradiction(level)
        if proof is not None:
            yield self._certified("vacuous", self.claim.statement, {"proof": proof})
        with self.clock.share(share):
            derivation.advance(level)
        if derivation.finished and self.witness is not None:
            found = list(derivation.found.values())
            evidence = {"point": self.witness.data, "proof": derivation.proof()} | ({"found": found} if found else {})
            yield replace(self._certified("proved", self.claim.derivation(found), evidence), steps=_steps(derivation))
        elif level and len(self.sound_steps) < len(_steps(derivation)):
            statement = self.claim.derivation(derivation.found.values(), derivation.done)
            check_proof(statement, derivation.proof(), self.claim.lemmas, Fuel())
            self.sound_steps = _steps(derivation)

    def _ask_z3(self, seconds: float) -> None:
        from .smt import Problem

        self.tried["a proof by z3"] = None
        derivation = Derivation(self.claim, self.clock)
        if self.witness is None:
            branch = branch_of(*map(valid, self.claim.statement.assumptions))
            define_atoms(branch, derivation.prover.refuter.easy)
            problem = Problem(branch, self.clock)
            answer = problem.solve(seconds)[0]
            if answer == "unsat":
                self.by_z3 = Outcome("vacuous", "smt")
            if answer != "sat" or not problem.is_exact:
                return
        if derivation.advance_by_z3(seconds):
            self.by_z3 = Outcome("proved", "smt", steps=_steps(derivation, "smt"))


def _steps(derivation: Derivation, evidence: str = "certificate") -> dict[int, StepOutcome]:
    done = min(derivation.done, len(derivation.claim.steps))
    return {i: StepOutcome("proved", evidence, derivation.found.get(i)) for i in range(done)}
