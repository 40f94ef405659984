"""From the regret of random losses, or of their gradients, to that of the function which they estimate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....kernel.terms import ONE, OUTCOME, ZERO, Term, instance, substitute
from ....language.randomness import OMEGA
from ...branch import Branch, subterms
from ...functions.spans import distinct
from ...shapes import normalised
from ..parts import outcomes_of
from ..proving import Averaging
from ..scopes import settled
from .applications import is_fixed, parts_in
from .recurrences import telescoped
from .steps import by_noise


def of_regrets(prover: Averaging, branch: Branch, terms: Sequence[Term]) -> Iterator[Term]:
    """Where a sum is a regret, each term may bound a function's gap from x to u in the mean."""
    stated = [each.body for each in prover.hypotheses(branch)]
    functions = (x.args[x.op == "subgradient"] for x in stated if x.op in ("subgradient", "convex", "strongly_convex"))
    fixed = distinct(branch, filter(is_fixed, functions))
    for total in dict.fromkeys(x for term in (*terms, *stated) for x in parts_in(term, "sum")):
        k, b = prover.new_index(), prover.new_variable(OMEGA)
        is_ground = all(is_fixed(x) for x in total.free if x.sort != OUTCOME)
        body = substitute(instance(total, k), dict.fromkeys(outcomes_of(total), b))
        for x, u in _compared(branch, body) if is_ground else ():
            for f in (f for f in fixed if f.args[1].sort == x.sort and b in x.free - u.free):
                loss, regret = (Term("E", Term("random", each, b)) for each in (instance(f, x), body))
                parts = [(loss, ONE), (regret, -ONE), (ONE, -instance(f, u))]
                yield from _summed(prover, branch, parts, k, *total.args[2:])


def _compared(branch: Branch, body: Term) -> list[tuple[Term, Term]]:
    """The x and the u of ⟨g, x − u⟩, or of h(x) − h(u) for a random function h."""
    if body.op == "dot":
        differences = (side.args for side in body.args if side.op == "+" and len(side.args) == 2)
        return [(x, normalised(branch, -negated)) for x, negated in differences]
    points = [x.args[1] for x in subterms(body) if x.op == "call" and len(x.args) == 2 and outcomes_of(x.args[0])]
    return [(points[0], points[1])] if len(points) == 2 else []


def _summed(
    prover: Averaging, branch: Branch, parts: list[tuple[Term, Term]], k: Term, first: Term, last: Term
) -> list[Term]:
    always = Term("forall", Term("+", *(term * c for term, c in parts)) <= 0, k, first, last)
    holds = branch.knows(always) or prover.for_each(
        branch, always, lambda inner, t: by_noise(prover, inner, instance(always, t), 0)
    )
    if not holds or not prover.refuter.easy(branch, first <= last):
        return []
    return [fact] if settled(branch, fact := telescoped(branch, k, first, last, parts, ZERO, ZERO)) else []
