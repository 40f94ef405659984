"""The mean of Jensen's inequality for an average of random points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ....kernel.terms import RELATIONS, Term, instance, substitute
from ....language.randomness import OMEGA
from ...branch import Branch, excess
from ...functions.jensen import bounds_at
from ..abstraction import Abstraction
from ..lifting import compare_means
from ..parts import has_means, means_in
from .applications import CONVEXITIES, applications, is_bound, parts_in, strong_convexity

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
