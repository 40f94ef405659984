"""When a double sum is exchanged before anything else is tried."""

from __future__ import annotations

from functools import partial

from ...kernel.terms import NUMBER, Term
from ..branch import Branch
from ..proving import Proving
from ..shapes import same_range, sums_in
from ..sums import ranges
from ..sums.strategy import stated_sums
from .goals import by_rewriting
from .picking import add_counts, picks_the_outer_index


def by_exchanging(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """Exchange a double sum if an indicator then picks a term, or if it then runs over the range of the other sums."""
    poly, own = branch.algebra.poly, [total for total in sums_in(goal) if total.sort == NUMBER]
    outer = [total for total in own if poly(total).unknowns <= poly(goal.args[0] - goal.args[1]).unknowns]
    alike = partial(same_range, branch)

    def is_misaligned(total: Term) -> bool:
        others = [other for other in outer if other != total] or stated_sums(branch)
        inner = [x for x in sums_in(total.args[0]) if total.args[1] in x.free]
        return not any(alike(total, y) for y in others) and any(alike(x, y) for x in inner for y in others)

    def equations(total: Term, inner: Branch) -> dict[Term, Term]:
        for _, prove in ranges.exchanges(prover, inner, [total]):
            if (value := prove(inner)) is not None:
                inner.done |= {(ranges.exchanges, x) for x in sums_in(value)}
                return {total: value}
        return {}

    chosen = [x for x in own if picks_the_outer_index(branch, x)] or [x for x in outer if is_misaligned(x)]
    for total in (x for x in chosen if next(ranges.exchanges(prover, branch, [x]), None) is None):
        if len(outer) == 1:
            add_counts(prover, branch, total)
    return any(
        by_rewriting(prover, branch, goal, partial(equations, total), level)
        for total in chosen
        if (ranges.exchanges, total) not in branch.done
    )
