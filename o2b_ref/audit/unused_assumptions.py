"""The assumptions that a proof did not need, found by having the kernel check it again without them."""

import math
import time
from collections.abc import Container
from typing import Any

from ..claims.claim import Claim
from ..claims.verdicts import Verdict
from ..kernel.algebra import Algebra
from ..kernel.limits import Fuel, LimitExceeded, Rejected
from ..kernel.proofs import Statement
from ..kernel.steps import read_proof, split_atoms
from ..kernel.verdicts import check_steps

MAX_WORK = 300_000


class _TimedFuel(Fuel):
    """A limit on the kernel's work that also ends at a reading of `time.thread_time`."""

    def __init__(self, deadline: float) -> None:
        super().__init__(MAX_WORK)
        self.deadline = deadline

    def spend(self, amount: int) -> None:
        super().spend(amount)
        if amount > 1 and time.thread_time() > self.deadline:
            raise LimitExceeded("the time ran out")


def unused_assumptions(
    claim: Claim,
    verdict: Verdict,
    evidence: dict[str, Any] | None,
    deadline: float = math.inf,
    among: Container[int] | None = None,
) -> tuple[int, ...]:
    """The positions of assumptions that can all be left out together, with the claim still defined and true.

    With `among`, only those positions are tried. The kernel cannot see which assumptions a cited fact needs, so a
    claim that rests on one has none.
    """
    if verdict != Verdict.PROVED or evidence is None or claim.facts():
        return ()
    conclusion = claim.derivation(evidence.get("found", [])).conclusion
    opaque, proof = split_atoms(read_proof(evidence["proof"], Fuel()))
    algebra, lemmas = Algebra(_TimedFuel(deadline), opaque), claim.lemmas
    kept, unused = dict(enumerate(claim.assumptions)), []
    for number in reversed(range(len(claim.assumptions))):
        if among is not None and number not in among:
            continue
        others = tuple(assumption for other, assumption in kept.items() if other != number)
        try:
            check_steps(Statement(others, conclusion), proof, lemmas, algebra)
        except (LimitExceeded, RecursionError):
            break
        except Rejected:
            continue
        del kept[number]
        unused.append(number)
    return tuple(sorted(unused))
