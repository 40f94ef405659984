"""The mean of Jensen's inequality for an average of random points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ....kernel.terms import OUTCOME, RELATIONS, Term, instance, substitute
from ....language.randomness import OMEGA
from ...branch import Branch, excess
from ...functions.jensen import bounds_at
from ...functions.spans import distinct
from ...shapes import normalised
from ..abstraction import Abstraction
from ..lifting import compare_means
from ..parts import has_means, means_in, outcomes_of
from .applications import CONVEXITIES, applications, is_bound, is_fixed, parts_in, strong_convexity
from .steps import by_noise

if TYPE_CHECKING:
    from ..prover import ProbabilityProver

_SECONDS = 1.5


def of_averages(prover: ProbabilityProver, branch: Branch, terms: Sequence[Term]) -> Iterator[Term]:
    """Where a term takes the mean of a convex function at a weighted average, or at a name for one."""
    for mean in means_in(*terms):
        b = prover.new_variable(OMEGA)
        for found in applications(prover, branch, instance(mean.args[0], b), *CONVEXITIES):
            if is_bound(found.point) or b not in found.point.free or b in found.fact.free:
                continue
            names = (substitute(x.body, x.at(b)) for x in prover.hypotheses(branch, "==") if not x.variables)
            for whole in (found.point, *(x.args[1] for x in names if x.args[0] == found.point)):
                if parts_in(whole, "sum") and (fact := found.use(prover, branch)) is not None:
                    for below in bounds_at(branch, strong_convexity(fact).args[0], whole, found.point):
                        yield from _averaged(prover, branch, fact, below, mean, b)


def of_regrets(prover: ProbabilityProver, branch: Branch, terms: Sequence[Term]) -> Iterator[Term]:
    """Where a sum has the terms ⟨g, x − u⟩: in the mean, each may bound the gap of a convex function from x to u."""
    stated = [substitute(x.body, x.at(b)) for b in [prover.new_variable(OMEGA)] for x in prover.hypotheses(branch)]
    functions = [x.args[x.op == "subgradient"] for x in stated if x.op in ("subgradient", "convex", "strongly_convex")]
    for total in dict.fromkeys(x for term in (*terms, *stated) for x in parts_in(term, "sum")):
        k, b = prover.new_index(), prover.new_variable(OMEGA)
        if not all(is_fixed(x) for x in total.free if x.sort != OUTCOME):
            continue
        for product in parts_in(instance(total, k), "dot")[:1]:
            product = substitute(product, dict.fromkeys(outcomes_of(product), b))
            for x, u in (side.args for side in product.args if side.op == "+" and len(side.args) == 2):
                for f in distinct(branch, (f for f in functions if f.args[1].sort == x.sort and is_fixed(f))):
                    gap = instance(f, x) - instance(f, normalised(branch, -u))
                    below = Term("E", Term("random", gap, b)) <= Term("E", Term("random", product, b))
                    always = Term("forall", below, k, *total.args[2:])
                    if branch.knows(always) or prover.for_each(branch, always, partial(_in_a_round, prover, always)):
                        yield always


def _in_a_round(prover: ProbabilityProver, always: Term, branch: Branch, k: Term) -> bool:
    return by_noise(prover, branch, instance(always, k), 0)


def _averaged(
    prover: ProbabilityProver, branch: Branch, convexity: Term, below: Term, like: Term, b: Term
) -> list[Term]:
    def holds(inner: Branch, goal: Term) -> bool:
        here = substitute(below, {b: prover.outcome_of(inner)})
        facts = [fact for fact in prover.facts.stated(inner, here) if _bears_on_an_average(fact)]
        names = Abstraction(inner, [here, convexity, *facts])
        return prover.algebra.prove(inner, here, [convexity, *facts], 1, _SECONDS, names)

    fact = compare_means(prover, branch, like, ">=", lambda c: substitute(excess(below)[0], {b: c}), holds)
    return [] if fact is None else [fact]


def _bears_on_an_average(fact: Term) -> bool:
    """Is it about the weights, the set of the points, or the average's name?"""
    if fact.op == "forall":
        return fact.args[0].op == "in" or _bears_on_an_average(fact.args[0])
    is_of_numbers = not has_means(fact) and not parts_in(fact, "vector", "call")
    return fact.op in RELATIONS and (
        is_of_numbers or (fact.op == "==" and fact.args[1].op != "proj" and bool(parts_in(fact, "sum")))
    )
