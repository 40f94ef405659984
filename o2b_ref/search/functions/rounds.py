"""What holds in each round of a first-order method, in the forms that add up to a guarantee.

The candidates are those of the textbooks: the decrease of the function and the progress towards a comparator.
Each is proved at an arbitrary round, and the rules for sums and induction then work from those alone.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.functions import inner
from ...kernel.geometry import EUCLIDEAN, size
from ...kernel.terms import NUMBER, ONE, ZERO, Term, instance, substitute
from ..branch import INEQUALITIES, Branch, subterms
from ..proving import Proving
from ..shapes import normalised, sums_in
from ..tactics.both_sides import sides
from .hypotheses import Hypotheses, add_instances, is_plain
from .spans import coordinates, distinct
from .updates import Update


class _Progress(NamedTuple):
    """gap ≤ weight·‖x − u‖² − rate·‖y − u‖² + cost, in a round from x to y."""

    gap: Term
    weight: Term
    rate: Term
    u: Term
    cost: Term


class Total(NamedTuple):
    """gap ≤ bound − spare, after the rounds up to an update's index. What is spare is not negative."""

    gap: Term
    bound: Term
    spare: Term


def _squared(x: Term) -> Term:
    return x**2 if x.sort == NUMBER else size(EUCLIDEAN, x) ** 2


class Rounds:
    def __init__(self, prover: Proving, branch: Branch, update: Update, goal: Term) -> None:
        self.prover, self.branch, self.update, self.goal = prover, branch, update, goal
        self._round = branch.child()  # at an arbitrary index
        self._round.indices.append(t := update.t)
        self._round.assume(Term("and", update.first <= t, t <= update.last))
        add_instances(prover, self._round, update.rule, 1)
        self._progress: dict[Term, _Progress] = {}
        self.hypotheses = Hypotheses(self._round)

    def candidates(self) -> Iterator[list[Term]]:
        """Lists of relations about one round. Of each list only the first that holds is of use."""
        if (step := self._step()) is not None:
            yield from self._of_a_gradient_step(*step)

    def totals(self, proved: list[Term]) -> Iterator[Total]:
        """What follows, by induction, for all the rounds so far from the candidates that are proved."""
        update, t = self.update, self.update.t
        for fact, (gap, weight, rate, u, cost) in self._progress.items():
            if update.always(fact) not in proved:
                continue
            start = normalised(self.branch, substitute(weight, {t: update.first}))
            start, spare = (
                start * _squared(substitute(update.before, {t: update.first}) - u),
                rate * _squared(update.after - u),
            )
            if cost == ZERO and not sums_in(self.goal):  # if the function never rises, the last iterate is the best
                yield Total((t - update.first + 1) * gap, start, spare)
            diameters = [
                each for each in self._diameters() if update.always(_squared(update.before - u) <= each) in proved
            ]
            if diameters and not self.prover.refuter.easy(self._round, substitute(weight, {t: t + 1}) <= rate):
                start = rate * diameters[0]
            yield Total(self._so_far(gap), start + self._so_far(cost), spare)

    def _so_far(self, term: Term) -> Term:
        t = self.update.t
        if t not in term.free:
            return (t - self.update.first + 1) * term
        s = self.prover.new_index()
        return Term("sum", substitute(term, {t: s}), s, self.update.first, t)

    def _diameters(self) -> list[Term]:
        """The squares of the constants by which hypotheses bound a distance."""
        parts = (part for fact, _ in self.branch.stated for part in fact.walk() if part.op in ("<=", "<"))
        bounds = [
            (low, high) for low, high in (part.args for part in parts) if is_plain(high) and high.free <= self.goal.free
        ]
        distances = [
            (low.op == "^", high)
            for low, high in bounds
            if any(x.op == "norm" and x.args[0].op == "+" for x in subterms(low))
        ]
        return list(dict.fromkeys(high if squared else high**2 for squared, high in distances))

    def _step(self) -> tuple[Term, Term] | None:
        """The step size and the direction of a rule x − η·g, which may be projected."""
        update, branch = self.update, self.branch
        value = next(side for side in update.rule.args if side is not update.after)
        value = value.args[1] if value.op == "proj" else value
        parts = coordinates(branch, update.before - value) if value.sort == update.before.sort else {}
        if len(parts) != 1 or min(parts) < 0:
            return None
        return branch.term_of(parts[min(parts)]), branch.algebra.atoms[min(parts)]

    def _comparators(self) -> list[Term]:
        """The fixed points in the goal."""
        found = (x for x in self.goal.free if x.sort == self.update.after.sort and x.op != "int")
        applied = {x for part in self.goal.walk() if part.op in ("call", "dot", "norm") for x in part.free}
        minimisers = [fact.args[2] for fact in self.hypotheses["subgradient"] if self.update.t not in fact.args[2].free]
        return distinct(self.branch, [*sorted((x for x in found if x in applied), key=repr), *minimisers])[:2]

    def _losses(self) -> list[tuple[Term, Term]]:
        """The functions of a round that the goal speaks of, each with its strong convexity."""
        names = {part.args[0].name for part in self.goal.walk() if part.op == "call"}
        found = {fact.args[0]: fact.args[1] for fact in self.hypotheses["strongly_convex"]}
        for fact in (*self.hypotheses["subgradient"], *self.hypotheses["smooth"]):
            f = fact.args[fact.op == "subgradient"]
            if all(self.branch.algebra.poly(f) != self.branch.algebra.poly(other) for other in found):
                found[f] = ZERO
        return [(f, mu) for f, mu in found.items() if any(x.name in names for x in f.walk())][:2]

    def _bounds(self, g: Term) -> list[Term]:
        """Upper bounds on the square of the direction, the simplest first."""
        poly, lengths = self.branch.algebra.poly, []
        for fact in (fact for fact in self.hypotheses["relation"] if fact.op in INEQUALITIES):
            low, high = sides(fact)[:2]
            if is_plain(high) and poly(low) in (poly(size(EUCLIDEAN, g)), poly(_squared(g))):
                lengths.append(high if poly(low) == poly(_squared(g)) else high**2)
        lengths += (fact.args[1] ** 2 for fact in self.hypotheses["lipschitz"])
        names = {part.name for part in self.goal.walk()}
        return [*(bound for bound in lengths if all(x.name in names for x in bound.free)), _squared(g)]

    def _of_a_gradient_step(self, eta: Term, g: Term) -> Iterator[list[Term]]:
        x, y = self.update.before, self.update.after
        losses = self._losses()
        for f, constant, _ in (fact.args for fact in self.hypotheses["smooth"]):
            gains = [eta / 2, eta * (ONE - constant * eta / 2)]
            if any(part.op == "grad" for part in self.goal.walk()):
                yield [instance(f, y) <= instance(f, x) - gain * _squared(g) for gain in gains]
            else:
                yield [instance(f, y) <= instance(f, x)]
        for u in self._comparators():
            for f, mu in losses:
                if self.hypotheses["smooth"] and self.update.t not in f.free:
                    yield self._progresses(instance(f, y) - instance(f, u), u, eta, mu, [ZERO])
                else:
                    yield self._progresses(instance(f, x) - instance(f, u), u, eta, mu, self._bounds(g))
            if not losses:
                yield self._progresses(inner(g, x - u), u, eta, ZERO, self._bounds(g))
            if self.update.t in eta.free:
                yield [_squared(x - u) <= diameter for diameter in self._diameters()]
            if not any(part.op in ("call", "sum") for part in self.goal.walk()):
                yield [_squared(y - u) <= _squared(x - u)]

    def _progresses(self, gap: Term, u: Term, eta: Term, mu: Term, squares: list[Term]) -> list[Term]:
        """That a gap to u is paid for by coming nearer to u, and by a square of the direction."""
        update, rate, facts = self.update, normalised(self.branch, ONE / (eta * 2)), []
        weight = normalised(self.branch, rate - mu / 2)
        for cost in (ZERO if square == ZERO else eta / 2 * square for square in squares):
            facts.append(gap <= weight * _squared(update.before - u) - rate * _squared(update.after - u) + cost)
            self._progress[facts[-1]] = _Progress(gap, weight, rate, u, cost)
        return facts
