"""What the Lipschitz condition and strong convexity say at the points that occur, and of each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from ....kernel.functions import given
from ....kernel.geometry import SPACE, size, within
from ....kernel.terms import Term, instance, substitute
from ....language.randomness import OMEGA
from ...branch import Branch
from ...functions.laws import Law, definition_of
from ...functions.spans import distinct
from ..algebra import schema
from ..lifting import compare_means
from ..matching import is_same
from ..parts import means_in
from ..proving import Averaging
from ..scopes import settled
from .applications import Application, applications, is_bound, parts_in

_MAX_POINTS = 3


def squared_lipschitz(prover: Averaging, branch: Branch, terms: Sequence[Term]) -> Iterator[Term]:
    """For the points at which a function is applied under a mean of a square. A lone point is paired with its mean."""
    for mean in means_in(*terms):
        b = prover.new_variable(OMEGA)
        if not parts_in(body := instance(mean.args[0], b), "^"):
            continue
        found = [x for x in applications(prover, branch, body, "lipschitz") if not is_bound(x.point)]
        for each in {x.fact: x for x in found if b in x.fact.free | x.point.free}.values():
            points = distinct(branch, (x.point for x in found if x.fact == each.fact))[:_MAX_POINTS]
            if len(points) == 1 and b in points[0].free:
                points.append(Term("E", Term("random", points[0], b), *mean.args[1:]))
            for x, y in combinations(points, 2):
                yield from _mean_square(prover, branch, each, mean, b, x, y)


def _mean_square(
    prover: Averaging, branch: Branch, found: Application, like: Term, b: Term, x: Term, y: Term
) -> list[Term]:
    f, constant, region, norm = found.fact.args
    change, bound = instance(f, x) - instance(f, y), constant * size(norm, x - y)
    u, v = Term("real", name="u"), Term("real", name="v")

    def holds(inner: Branch, goal: Term) -> bool:
        def here(term: Term) -> Term:
            return substitute(term, {b: prover.outcome_of(inner)})

        fact = found.hypothesis.use(prover, inner, {key: here(value) for key, value in found.values.items()})
        if fact is None or not all(prover.prove(inner, here(inside), 0) for inside in within(region, x, y)):
            return False
        definition_of(fact).use(inner, here(x), here(y))
        schema((Term("abs", u) <= v,), u**2 <= v**2).specialised(inner, {u: here(change), v: here(bound)})
        return settled(inner, goal)

    fact = compare_means(prover, branch, like, ">=", lambda c: substitute(bound**2 - change**2, {b: c}), holds)
    return [] if fact is None else [fact]


def add_flatness(prover: Averaging, branch: Branch) -> None:
    """A function that is Lipschitz on the whole space has no positive modulus of strong convexity."""
    for pair in product(*(prover.hypotheses(branch, op) for op in ("lipschitz", "strongly_convex"))):
        if all(each.body.args[2] == SPACE and not each.variables for each in pair) and branch.first_time(pair):
            facts = [fact for each in pair if (fact := each.use(prover, branch, each.at(OMEGA))) is not None]
            if len(facts) == 2 and is_same(branch, facts[0].args[0], facts[1].args[0]):
                prover.from_facts(branch, facts[1].args[1] <= 0, facts, 0)


def growth(prover: Averaging, branch: Branch, terms: Sequence[Term]) -> Iterator[Term]:
    """f(x) − f(u) ≥ mu/2·‖x − u‖², at each point x of a function with the minimiser u."""
    for each in prover.hypotheses(branch, "minimises"):
        u, f, region = each.body.args
        found = (x for term in terms for x in applications(prover, branch, term, "strongly_convex"))
        for fact, point in dict.fromkeys((x.fact, x.point) for x in found if not is_bound(x.point)):
            _, mu, _, norm = fact.args
            if is_same(branch, fact.args[0], f) and not is_same(branch, point, u) and branch.knows(fact):
                z = Term(f.args[1].op, name="z'")
                law = instance(f, z) - instance(f, u) >= mu / 2 * size(norm, z - u) ** 2
                law = Term("all", given(within(region, z), law), z)
                inside = within(region, point)
                if all(prover.prove(branch, x, 0) for x in inside) and prover.from_facts(
                    branch, law, [fact, each.body], 1
                ):
                    yield from [x] if branch.knows(x := Law(law).use(branch, point)) else []
