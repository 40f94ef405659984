"""A convex combination of two points: it is in a convex set with them, and a convex function is under its chord."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ...kernel.functions import inner
from ...kernel.terms import NUMBER, ONE, Term, equal, instance
from ..branch import Branch
from ..proving import Proving
from .hypotheses import is_plain
from .laws import Candidate, definition_of
from .spans import combination, coordinates

_MAX_POINTS = 8


class Mixture(NamedTuple):
    """A point that is known to equal θ·a + (1 − θ)·b, with θ from 0 to 1."""

    point: Term
    theta: Term
    a: Term
    b: Term

    @property
    def mixed(self) -> Term:
        return self.theta * self.a + (ONE - self.theta) * self.b

    def _transfer(self, branch: Branch, fact: Term, hole: Term) -> None:
        if branch.algebra.poly(self.mixed) != branch.algebra.poly(self.point):
            branch.axiom("congruence", fact, hole, self.mixed, self.point)

    def add_membership(self, branch: Branch, region: Term) -> None:
        branch.axiom("convex_set", region, self.a, self.b, self.theta)
        self._transfer(branch, Term("in", hole := Term("vector", name="h'"), region), hole)

    def chord(self, convexity: Term) -> Candidate:
        f, law = convexity.args[0], definition_of(convexity)
        bound, hole = law.at(self.a, self.b, self.theta).args[1].args[1], Term(f.args[1].op, name="h'")

        def argument(branch: Branch) -> None:
            law.use(branch, self.a, self.b, self.theta)
            self._transfer(branch, instance(f, hole) <= bound, hole)

        return Candidate(instance(f, self.point) <= bound, argument, 0.9)


def mixtures(prover: Proving, branch: Branch, point: Term, others: Sequence[Term]) -> Iterator[Mixture]:
    poly, easy = branch.algebra.poly, prover.refuter.easy

    def holds(*goals: Term) -> bool:
        return all(easy(branch, goal) or (is_plain(goal) and prover.prove(branch, goal, 0)) for goal in goals)

    for a, b in combinations([other for other in others if poly(other) != poly(point)][:_MAX_POINTS], 2):
        if (weights := combination(branch, point, a, b)) is not None:
            (alpha, beta), mixture = weights, Mixture(point, weights[0], a, b)
            may_add_to_1 = branch.knows(equal(alpha + beta, 1)) or any(
                x.op == "/" for x in branch.atoms_of(poly(alpha))
            )
            if may_add_to_1 and holds(equal(alpha + beta, 1), alpha >= 0, alpha <= 1):
                branch.sign((alpha + beta - 1) * (b if point.sort == NUMBER else inner(b, point - mixture.mixed)))
                yield mixture
                continue
        for low, high in ((a, b), (b, a)):
            if (lengths := _along(branch, point - low, high - low)) is None:
                break
            part, whole = lengths if easy(branch, lengths[1] > 0) else (-lengths[0], -lengths[1])
            if all(easy(branch, goal) for goal in (whole > 0, part >= 0, part <= whole)):
                branch.axiom("definition", inverse := ONE / whole)
                mixture, null = Mixture(point, part * inverse, high, low), inverse * whole - 1
                error = point - low if point.sort == NUMBER else inner(point - low, point - mixture.mixed)
                for term in (mixture.theta, (whole - part) * inverse - null, error * null):
                    branch.sign(term)
                yield mixture
                break


def _along(branch: Branch, part: Term, whole: Term) -> tuple[Term, Term] | None:
    """Numbers in the ratio of two steps, if those are along one line."""
    if part.sort == NUMBER:
        return part, whole
    own, others = coordinates(branch, part), coordinates(branch, whole)
    if not others or (axis := min(others)) not in own:
        return None
    parallel = own[axis] * branch.algebra.poly(whole) == others[axis] * branch.algebra.poly(part)
    return (branch.term_of(own[axis]), branch.term_of(others[axis])) if parallel else None
