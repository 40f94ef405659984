"""What may hold in the mean in each round of a stochastic gradient method, in the forms that add up to a rate.

The goal's own constants are tried first, and then those of the textbooks.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ....kernel.functions import inner
from ....kernel.polynomials import Poly
from ....kernel.terms import ONE, ZERO, Term, instance
from ...branch import names_in
from ...functions.hypotheses import is_plain
from ...functions.spans import ratio
from ...polynomial.elimination import split
from ...shapes import normalised
from ...sums.potentials import cancelled
from ..matching import is_same
from ..parts import FOLDS, has_means, outcomes_of, random_names
from .applications import parts_in
from .iterates import Update
from .method import Method, squared


class Progress(NamedTuple):
    """gap ≤ weight·potential − rate·(the next potential) + cost. The potential is a mean at the present iterate."""

    potential: Term
    gap: Term
    weight: Term
    rate: Term
    cost: Term
    floor: Term | None = None  # where the potential contracts: the level that it tends to

    def fact(self, update: Update) -> Term:
        following = update.at(self.potential, update.t + 1)
        return self.gap <= self.weight * self.potential - self.rate * following + self.cost


class Rounds:
    """`averages` are the instances of Jensen's inequality that bring sums into the goal."""

    def __init__(self, method: Method, averages: list[Term]) -> None:
        self.method, self.branch, self.update, self.gap = method, method.branch, method.update, method.gap
        self.f, self.u, self.distance, self.value = method.f, method.u, method.distance, method.value
        self._folds = [x for term in (self.gap, *averages) for x in parts_in(term, *FOLDS)]

    def candidates(self) -> Iterator[Progress]:
        is_summed = bool(self._folds)
        of_gradients, of_values = (bool(parts_in(self.gap, op)) for op in ("grad", "call"))
        potential = self.value if of_gradients or (of_values and not is_summed) else self.distance
        if potential is None:
            return
        if not is_summed:
            yield from self._contractions(potential)
        for gap in self._gaps(of_gradients) if is_summed else ():
            yield from self._as_in_the_goal(potential, gap)
        if (step := self.method.step()) is not None:
            yield from (self._descents if potential == self.value else self._approaches)(*step, is_summed)

    def _gaps(self, of_gradients: bool) -> list[Term]:
        """What the goal adds up."""
        update, f, u = self.update, self.f, self.u
        if f is None:
            step = self.method.step()
            return [] if step is None or u is None else [inner(step[1], update.before - u)]
        if of_gradients:
            return [squared(Term("grad", f, update.before))]
        return [] if u is None else [instance(f, self._summed_iterate()) - instance(f, u)]

    def _summed_iterate(self) -> Term:
        """The one before each round or the one after, by the first that the goal's sums take."""
        update = self.update
        for total in self._folds:
            for x in (x for x in instance(total, total.args[2]).walk() if x.name == update.after.name):
                if is_same(self.branch, x.args[0], update.at(update.after, update.first).args[0]):
                    return update.after
        return update.before

    # The goal's constants

    def _contractions(self, potential: Term) -> Iterator[Progress]:
        """Where the goal is potential ≤ ρ^T·c + floor, the excess over the floor shrinks by ρ in each round."""
        branch, update, poly = self.branch, self.update, self.branch.algebra.poly
        last = update.at(potential, update.last + 1)
        for power in (x for x in branch.atoms_of(poly(self.gap)) if x.op in ("^", "exp") and not has_means(x)):
            rest = branch.term_of(split(poly(self.gap), min(poly(power).unknowns))[0] + poly(last))
            slope = ratio(poly(power.args[0]), poly(update.last - update.first + 1))
            factor = power.args[0] if power.op == "^" else None if slope is None else ONE + branch.term_of(slope)
            if factor is not None and not has_means(rest):
                yield Progress(potential, ZERO, factor, ONE, (ONE - factor) * rest, rest)

    def _as_in_the_goal(self, potential: Term, gap: Term) -> Iterator[Progress]:
        """Where the goal's bound is c/T + cost, c is a multiple of a bound on the first potential."""
        branch, poly = self.branch, self.branch.algebra.poly
        if (parts := self._mean_bound()) is None:
            return
        cost = branch.term_of(Poly(x for x in parts[0].terms.items() if is_plain(branch.term_of(Poly([x])))))
        for start in self.method.starts(potential):
            quotients = (ratio(Poly([item]), poly(start)) for item in parts[1].terms.items())
            if (weight := sum((x for x in quotients if x is not None), Poly())).terms:
                yield Progress(potential, self.update.mean(gap), branch.term_of(weight), branch.term_of(weight), cost)
                return

    def _mean_bound(self) -> list[Poly] | None:
        """The goal's bound on a mean over T rounds, as its part without T and its coefficient of 1/T."""
        branch, poly = self.branch, self.branch.algebra.poly
        count = normalised(branch, self.update.last - self.update.first + 1)
        totals = [x for x in branch.atoms_of(poly(self.gap)) if parts_in(x, *FOLDS)]
        if len(totals) != 1 or not count.is_variable:
            return None
        powers = split(poly(self.gap), min(poly(totals[0]).unknowns))
        scale = branch.term_of(powers[-1].scaled(1 if totals[0].op == "max_over" else -1))  # a minimum is minus one
        if len(powers) != 2 or not is_plain(scale):
            return None
        bound = branch.term_of(powers[0]) / (scale * count if totals[0].op == "sum" else scale)
        parts = split(cancelled(branch, poly(bound)), min(poly(ONE / count).unknowns))
        return parts if len(parts) == 2 and not any(count in branch.term_of(x).free for x in parts) else None

    # The textbooks' constants

    def _descents(self, eta: Term, g: Term, is_summed: bool) -> Iterator[Progress]:
        """By the descent lemma, the objective falls by a multiple of the squared gradient."""
        update, constant = self.update, self.method.constant("smooth")
        assert self.f is not None
        assert self.value is not None
        moments, variances = self.method.moments(g)
        gains = [(eta, moments), (eta / 2, variances), (eta * (ONE - constant * eta / 2), variances)]
        for gain, bound in ((gain, bound) for gain, bounds in gains for bound in bounds if is_summed):
            gap = update.mean(gain * squared(Term("grad", self.f, update.before)))
            yield Progress(self.value, gap, ONE, ONE, update.mean(constant * eta**2 * bound / 2))

    def _approaches(self, eta: Term, g: Term, is_summed: bool) -> Iterator[Progress]:
        """The gap to the comparator is paid for by coming nearer to it."""
        update, mu = self.update, self.method.constant("strongly_convex")
        assert self.distance is not None
        moments, variances = self.method.moments(g)
        for bound in (*moments, *variances) if not is_summed else ():
            for factor in (ONE - eta * mu * 2, ONE - eta * mu):
                yield Progress(self.distance, ZERO, factor, ONE, update.mean(eta**2 * bound))
        names = names_in(eta) - {update.t.name, update.outcome.name}
        is_weighted = update.t in eta.free and any(names <= names_in(total) for total in self._sums())
        costs = [*(eta * bound / 2 for bound in moments), *(eta * bound for bound in variances)]
        for gap, cost in ((gap, cost) for gap in self._gaps(False) for cost in costs if is_summed):
            if is_weighted:
                weight = normalised(self.branch, (ONE - eta * mu) / 2)
                yield Progress(self.distance, update.mean(eta * gap), weight, ONE / 2, update.mean(eta * cost))
            elif not outcomes_of(eta):
                rate, scale = ONE / (eta * 2), self._weight()
                weight, rate = (normalised(self.branch, scale * x) for x in (rate - mu / 2, rate))
                yield Progress(self.distance, update.mean(scale * gap), weight, rate, update.mean(scale * cost))

    def _weight(self) -> Term:
        """That of a round in the goal's sum of values."""
        poly = self.branch.algebra.poly
        if self.value is None:
            return ONE
        for total in self._sums():
            weight = ratio(poly(instance(total, self.update.t)), poly(self.value))
            if weight is not None and self.update.t in (term := self.branch.term_of(weight)).free:
                return term
        return ONE

    def _sums(self) -> list[Term]:
        return [total for total in self._folds if self.update.before.name in random_names(total)]
