"""The mean of Jensen's inequality for an average of random points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from ....kernel.geometry import within
from ....kernel.terms import RELATIONS, Term, instance, substitute
from ....language.randomness import OMEGA
from ...branch import Branch, branch_of, excess
from ...clock import TimedFuel
from ...functions.jensen import add_jensen_at, bounds_at
from ...prover import Prover
from ...shapes import normalised
from ..abstraction import Abstraction
from ..algebra import theorem_of
from ..hypotheses import Hypothesis, Values
from ..lifting import compare_means
from ..parts import has_means, means_in
from ..proving import Averaging
from ..scopes import settled
from .applications import CONVEXITIES, applications, is_bound, parts_in, strong_convexity

_SECONDS = 1.5


def of_averages(prover: Averaging, branch: Branch, terms: Sequence[Term]) -> Iterator[Term]:
    """Where a term takes the mean of a convex function at a weighted average, or at a name for one."""
    for mean in means_in(*terms):
        b = prover.new_variable(OMEGA)
        for found in applications(prover, branch, instance(mean.args[0], b), *CONVEXITIES):
            if is_bound(found.point) or b not in found.point.free or b in found.fact.free:
                continue
            names = (substitute(x.body, x.at(b)) for x in prover.hypotheses(branch, "==") if not x.variables)
            for whole in (found.point, *(x.args[1] for x in names if x.args[0] == found.point)):
                if parts_in(whole, "sum") and (fact := found.use(prover, branch)) is not None:
                    yield from _averaged(prover, branch, strong_convexity(fact), (whole, found.point), mean, b)


def of_minima(prover: Averaging, branch: Branch, goal: Term) -> Iterator[Term]:
    """The least of some random values is at most their average. In normal form it is minus a maximum."""
    for mean in means_in(goal):
        b = prover.new_variable(OMEGA)
        if (most := instance(mean.args[0], b)).op == "max_over":
            body, k, first, last = most.args
            gap = most + Term("sum", normalised(branch, -body), k, first, last) / normalised(branch, last - first + 1)
            holds = partial(prover.by_algebra, level=1)
            fact = compare_means(prover, branch, mean, ">=", partial(_at, gap, b), holds)
            yield from [] if fact is None else [fact]


def _at(term: Term, b: Term, outcome: Term) -> Term:
    return substitute(term, {b: outcome})


def _averaged(
    prover: Averaging, branch: Branch, convexity: Term, points: tuple[Term, Term], like: Term, b: Term
) -> Iterator[Term]:
    """`points` has the average as a sum, and as it is written."""

    def holds(inner: Branch, goal: Term) -> bool:
        c = prover.outcome_of(inner)
        facts = [
            convexity,
            *filter(_bears_on_an_average, prover.facts.stated(inner, goal)),
            *_members(prover, inner, c),
        ]
        names, plain = Abstraction(inner, [goal, *facts]), branch_of(fuel=TimedFuel(clock := prover.refuter.clock))
        assumed = {plain.assume(fact): fact for fact in map(names, facts)}
        with clock.at_most(_SECONDS):
            add_jensen_at(Prover(clock), plain, names(convexity), *(names(_at(x, b, c)) for x in points))
        if (theorem := theorem_of(plain, assumed, names(goal))) is not None:
            theorem.specialised(inner, names.values)
        return settled(inner, goal)

    for below in bounds_at(branch, convexity.args[0], *points):
        fact = compare_means(prover, branch, like, ">=", partial(_at, excess(below)[0], b), holds)
        yield from [] if fact is None else [fact]


def _members(prover: Averaging, branch: Branch, outcome: Term) -> Iterator[Term]:
    """That the points with a subgradient on a set are in that set."""

    def inside(each: Hypothesis, inner: Branch, values: Values) -> list[Term]:
        return [] if (fact := each.use(prover, inner, values)) is None else within(fact.args[3], fact.args[2])

    for each in prover.hypotheses(branch, "subgradient"):
        yield from each.throughout(prover, branch, each.at(outcome), partial(inside, each))


def _bears_on_an_average(fact: Term) -> bool:
    """Is it about the weights, the set of the points, or the average's name?"""
    if fact.op == "forall":
        return fact.args[0].op == "in" or _bears_on_an_average(fact.args[0])
    is_of_numbers = not has_means(fact) and not parts_in(fact, "vector", "call")
    return fact.op in RELATIONS and (
        is_of_numbers or (fact.op == "==" and fact.args[1].op != "proj" and bool(parts_in(fact, "sum")))
    )
