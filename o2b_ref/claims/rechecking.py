"""The one place where evidence becomes a checked verdict: the kernel must accept it for the claim as it was read.

Evidence from the search, the cache, a certificate file or another claim is treated alike.
"""

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ..kernel.limits import Fuel, LimitExceeded, Rejected
from ..kernel.proofs import Statement
from ..kernel.steps import read_proof
from ..kernel.verdicts import check, check_proof, observe
from ..messages import quoted
from .claim import Claim
from .outcomes import Counterexample, Outcome, StepOutcome, describe
from .proposals import PartialProof, Proposal
from .verdicts import BY_A_POINT, BY_A_PROOF, Evidence, Verdict


class _NotAsMeant(Rejected):
    """A point that the kernel accepts, and that another reading of the claim's notation would rule out."""


def check_evidence(claim: Claim, verdict: Any, evidence: Any) -> float:
    """Raise unless the evidence earns the verdict, given the results that the claim uses. Return the work done."""
    if not isinstance(verdict, str) or not isinstance(evidence, dict):
        raise Rejected(f"{quoted(claim.id)} has no verdict with evidence")
    found = _relations(claim, evidence.get("found", []))
    if verdict == Verdict.CONDITIONAL and not claim.facts():
        raise Rejected(f"{quoted(claim.id)} is called conditional, but rests on no cited step")
    if verdict in BY_A_PROOF:
        return check(claim.derivation(found), Verdict.PROVED, evidence, claim.lemmas)
    if verdict not in BY_A_POINT:
        return check(claim.statement, verdict, evidence, claim.lemmas)
    try:
        return check(claim.refutable, verdict, evidence, claim.lemmas)
    except LimitExceeded:
        raise
    except Rejected:
        if not claim.citations:
            raise
        check(claim.statement, verdict, evidence, claim.lemmas)  # raises if the cause is another
        raise Rejected("the point does not meet a cited step") from None


def verdict_of(claim: Claim, verdict: str) -> Verdict:
    """To the kernel a cited step is one more assumption, so what it proves of a claim that has one is conditional."""
    return Verdict.CONDITIONAL if verdict == Verdict.PROVED and claim.facts() else Verdict(verdict)


def recheck(claim: Claim, verdict: Any, evidence: Any) -> Outcome | None:
    """The outcome that the evidence earns, if any."""
    try:
        return _checked(claim, verdict, evidence)
    except Exception:  # whatever is wrong with it, the search can still be asked
        return None


def judge(claim: Claim, proposal: Proposal, blocked: str = "") -> Outcome:
    """The outcome that a search has earned.

    A claim is `blocked`, for that reason, if it uses a result that is not established. Then only a point can count.
    """
    fault = ""
    if proposal.evidence is not None and (not blocked or proposal.verdict in BY_A_POINT):
        try:
            return _checked(claim, proposal.verdict, proposal.evidence)
        except (LimitExceeded, _NotAsMeant) as error:
            fault = str(error)
        except Exception as error:  # evidence that is malformed costs one claim its answer
            fault = f"the kernel rejected what the search found ({error})"
    if not blocked and proposal.by_z3 in (Verdict.PROVED, Verdict.VACUOUS):
        numbers = range(len(claim.steps) if proposal.by_z3 == Verdict.PROVED else 0)
        steps = _steps(claim, numbers, Evidence.SMT, proposal.found_by_z3)
        return Outcome(verdict_of(claim, proposal.by_z3), Evidence.SMT, steps=steps)
    steps, reasons = {}, [blocked, fault or proposal.interruption, proposal.remainder]
    if not blocked and proposal.partial is not None:
        with suppress(Exception):
            steps |= _partly_proved(claim, proposal.partial)
    if proposal.false_step is not None:
        with suppress(Exception):
            number, point = proposal.false_step
            steps[number] = _false_step(claim, number, point)
            reasons = [blocked, f"step {number + 1} is {steps[number].verdict}"]
    return Outcome(steps=steps, reason="; ".join(filter(None, reasons)), tried=proposal.tried)


def _checked(claim: Claim, verdict: Any, evidence: Any) -> Outcome:
    """All that a report shows of the evidence is worked out afresh."""
    started = time.monotonic()
    check_evidence(claim, verdict, evidence)
    point, steps = None, {}
    if verdict in BY_A_POINT:
        point = _counterexample(claim, claim.refutable, evidence["point"])
        steps = _first_step_false_at(claim, evidence["point"])
    elif verdict in BY_A_PROOF:
        steps = _certified_steps(claim, len(claim.steps), evidence.get("found", []))
    seconds = time.monotonic() - started
    return Outcome(verdict_of(claim, verdict), Evidence.CERTIFICATE, evidence, point, steps, seconds=seconds)


def _counterexample(claim: Claim, statement: Statement, point: Any) -> Counterexample:
    example = describe(statement, point, claim.scope)
    if objection := claim.objection(example.texts):
        raise _NotAsMeant(objection)
    return example


def _relations(claim: Claim, found: Any) -> list[str]:
    if not isinstance(found, list) or len(found) > len(claim.steps) or not all(isinstance(x, str) for x in found):
        raise Rejected("'found' must be a list of relations, at most one for each step")
    return found


def _partly_proved(claim: Claim, partial: PartialProof) -> dict[int, StepOutcome]:
    length = max(0, min(partial.length, len(claim.steps)))
    statement, fuel = claim.derivation(_relations(claim, partial.found), length), Fuel()
    check_proof(statement, read_proof(partial.proof, fuel), claim.lemmas, fuel)
    return _certified_steps(claim, length, partial.found)


def _certified_steps(claim: Claim, length: int, found: list[str]) -> dict[int, StepOutcome]:
    steps = enumerate(claim.steps[:length])
    asking = [i for i, step in steps if step.unknown is not None or step.expression is not None]
    return _steps(claim, range(length), Evidence.CERTIFICATE, dict(zip(asking, found, strict=True)))


def _steps(claim: Claim, numbers: Iterable[int], evidence: Evidence, found: dict[int, str]) -> dict[int, StepOutcome]:
    return {
        i: StepOutcome(Verdict.CONDITIONAL if claim.step_is_conditional(i) else Verdict.PROVED, evidence, found.get(i))
        for i in numbers
    }


def _false_step(claim: Claim, number: int, point: Any) -> StepOutcome:
    """Raise `Rejected` unless the step is false or undefined at the point."""
    for statement in claim.refutable_step(number):
        with suppress(Rejected):
            if not observe(statement, point, Fuel()).truth:
                example = _counterexample(claim, statement, point)
                return StepOutcome(
                    Verdict.UNDEFINED if example.undefined else Verdict.REFUTED, Evidence.CERTIFICATE, None, example
                )
    raise Rejected("the step does not fail at the point")


def _first_step_false_at(claim: Claim, point: Any) -> dict[int, StepOutcome]:
    """Where the derivation of a false conclusion goes wrong, if the counterexample shows that."""
    fuel = Fuel()  # for all the steps together
    for number in range(len(claim.steps)):
        for statement in claim.refutable_step(number)[:1]:
            with suppress(Rejected):
                if not observe(statement, point, fuel).truth:
                    return {number: _false_step(claim, number, point)}
    return {}
