"""From the regret of linear losses to that of a convex function, of which they are unbiased gradients."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ....kernel.terms import ONE, OUTCOME, ZERO, Term, instance, substitute
from ....language.randomness import OMEGA
from ...branch import Branch
from ...functions.spans import distinct
from ...shapes import normalised
from ..parts import outcomes_of
from ..scopes import settled
from .applications import is_fixed, parts_in
from .recurrences import telescoped
from .steps import by_noise

if TYPE_CHECKING:
    from ..prover import ProbabilityProver


def of_regrets(prover: ProbabilityProver, branch: Branch, terms: Sequence[Term]) -> Iterator[Term]:
    """Where a sum has the terms ⟨g, x − u⟩, each may bound a function's gap from x to u in the mean."""
    stated = [each.body for each in prover.hypotheses(branch)]
    functions = (x.args[x.op == "subgradient"] for x in stated if x.op in ("subgradient", "convex", "strongly_convex"))
    fixed = distinct(branch, filter(is_fixed, functions))
    for total in dict.fromkeys(x for term in (*terms, *stated) for x in parts_in(term, "sum")):
        k, b = prover.new_index(), prover.new_variable(OMEGA)
        is_ground = all(is_fixed(x) for x in total.free if x.sort != OUTCOME)
        for written in parts_in(instance(total, k), "dot")[:1] if is_ground else ():
            product = substitute(written, dict.fromkeys(outcomes_of(written), b))
            for x, u in (side.args for side in product.args if side.op == "+" and len(side.args) == 2):
                for f in (f for f in fixed if f.args[1].sort == x.sort and b in x.free - u.free):
                    loss, regret = (Term("E", Term("random", each, b)) for each in (instance(f, x), product))
                    parts = [(loss, ONE), (regret, -ONE), (ONE, -instance(f, normalised(branch, -u)))]
                    yield from _summed(prover, branch, parts, k, *total.args[2:])


def _summed(
    prover: ProbabilityProver, branch: Branch, parts: list[tuple[Term, Term]], k: Term, first: Term, last: Term
) -> list[Term]:
    always = Term("forall", Term("+", *(term * c for term, c in parts)) <= 0, k, first, last)
    holds = branch.knows(always) or prover.for_each(
        branch, always, lambda inner, t: by_noise(prover, inner, instance(always, t), 0)
    )
    if not holds or not prover.refuter.easy(branch, first <= last):
        return []
    return [fact] if settled(branch, fact := telescoped(branch, k, first, last, parts, ZERO, ZERO)) else []
