"""The inequality of a single round."""

from __future__ import annotations

from collections import Counter
from functools import reduce
from operator import and_

from ...kernel.polynomials import Poly
from ...kernel.terms import Term, all_of
from ..branch import Branch, excess
from ..proving import Proving
from ..shapes import sums_in
from ..sums.strategy import SUMS_ARE_ATOMS
from ..tactics.signs import is_transcendental

_ONE_ROUND = 0.6  # seconds


def by_a_common_factor(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """One round's inequality with `exp` or `log` tends to be a weight times a standard one, which needs some effort."""
    if not branch.indices or goal.op not in ("<=", ">="):
        return False
    gap = branch.algebra.poly(excess(goal)[0])
    common = reduce(and_, map(Counter, gap.terms)) if len(gap.terms) > 1 else Counter()
    weight = branch.term_of(Poly.of(1, *common.elements()))
    rest = branch.term_of(Poly((tuple((Counter(m) - common).elements()), c) for m, c in gap.terms.items()))
    if (
        (sums_in(rest) and SUMS_ARE_ATOMS not in branch.done)
        or not is_transcendental(branch, rest)
        or not prover.models.suggest(branch, all_of(weight >= 0, rest >= 0))
    ):
        return False
    with prover.refuter.clock.at_most(_ONE_ROUND * (level + 1)):
        if (
            (common or not level)
            and prover.prove(branch, weight >= 0, level)
            and prover.without_sum_rules(branch, rest >= 0, max(level, 1))
        ):
            branch.sign(weight * rest)
    return branch.knows(goal)
