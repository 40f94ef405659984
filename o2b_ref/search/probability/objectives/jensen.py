"""Jensen's inequality for the convex functions and the norms in a problem."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....kernel.functions import inner
from ....kernel.geometry import EUCLIDEAN, SPACE, within
from ....kernel.probability import mean_like
from ....kernel.terms import ZERO, Term, instance
from ....language.randomness import OMEGA
from ...branch import Branch, subterms
from ..lifting import conditions_in, lifted
from ..parts import has_means, means_in
from ..proving import Averaging
from ..rewriting import replace
from ..scopes import settled
from .applications import CONVEXITIES, applications, is_bound, parts_in, strong_convexity


def at_means(prover: Averaging, branch: Branch, terms: Sequence[Term]) -> Iterator[Term]:
    """Where a term applies a convex function to a mean, or to what is affine in means."""
    for term in terms:
        for convexity, point in _convex_functions(prover, branch, term):
            for like in conditions_in(branch, point):
                b = prover.new_variable(OMEGA)
                mean = mean_like(like, lifted(branch, point, like, b), b)
                spread = branch.axiom("linearity", mean).args[1]
                for fact in _jensen(prover, branch, convexity, mean):
                    yield from [x] if settled(branch, x := replace(branch, fact, mean, spread)) else []


def under_means(prover: Averaging, branch: Branch, terms: Sequence[Term]) -> Iterator[Term]:
    """Where a term takes the mean of a convex function at a random point."""
    for mean in means_in(*terms):
        b = prover.new_variable(OMEGA)
        for convexity, point in _convex_functions(prover, branch, instance(mean.args[0], b), b):
            if not parts_in(point, "sum"):  # an average has an inequality of its own
                yield from _jensen(prover, branch, convexity, mean_like(mean, point, b))


def is_member(prover: Averaging, branch: Branch, goal: Term) -> bool:
    """That a mean is in a convex set is what the inequality says of a constant function."""
    point, region = goal.args
    for like in conditions_in(branch, point):
        b = prover.new_variable(OMEGA)
        mean = mean_like(like, lifted(branch, point, like, b), b)
        spread = branch.axiom("linearity", mean).args[1]
        convexity = Term("strongly_convex", Term("fn", ZERO, Term("vector", name="z")), ZERO, region, EUCLIDEAN)
        for fact in _jensen(prover, branch, convexity, mean):
            replace(branch, fact, mean, spread)
    return settled(branch, goal)


def _convex_functions(
    prover: Averaging, branch: Branch, term: Term, b: Term | None = None
) -> Iterator[tuple[Term, Term]]:
    """Each known convexity with a point that varies with the outcome b, while the function does not, or has a mean."""

    def wanted(point: Term) -> bool:
        return has_means(point) if b is None else b in point.free

    for found in applications(prover, branch, term, *CONVEXITIES):
        fits = wanted(found.point) and not is_bound(found.point) and b not in found.fact.free
        if fits and (fact := found.use(prover, branch)) is not None:
            yield strong_convexity(fact), found.point
    for length in dict.fromkeys(x for x in subterms(term) if x.op in ("length", "dual") and wanted(x.args[1])):
        z = Term("vector", name="z'")
        convexity = Term("convex", Term("fn", length.with_args(length.args[0], z), z), SPACE)
        if prover.from_facts(branch, convexity, [], 1):
            yield strong_convexity(convexity), length.args[1]


def _jensen(prover: Averaging, branch: Branch, convexity: Term, mean: Term) -> Iterator[Term]:
    """A strongly convex function is still convex with a square taken off."""
    f, mu, region, norm = convexity.args
    z, b = prover.new_variable(f.args[1]), prover.new_variable(OMEGA)
    if mu != ZERO:
        needs = [mu >= 0] if norm != EUCLIDEAN else []
        f = f if needs else Term("fn", instance(f, z) - mu / 2 * inner(z, z), z)
        if not all(prover.has_sign(branch, need) for need in needs):
            return
        if not prover.from_facts(branch, Term("convex", f, region), [convexity, *needs], 1):
            return
    for inside in within(region, instance(mean.args[0], b)):
        prover.prove(branch, Term("all", inside, b), 0)
    branch.axiom("jensen", f, region, mean)
    below = instance(f, mean) <= mean_like(mean, instance(f, instance(mean.args[0], b)), b)
    yield from (fact for fact in (below, *within(region, mean)) if branch.knows(fact))
