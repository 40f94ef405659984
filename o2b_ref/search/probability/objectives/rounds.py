"""What may hold in the mean in each round of a stochastic gradient method, in the forms that add up to a rate.

The goal's own constants are tried first, and then those of the textbooks.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ....kernel.functions import inner
from ....kernel.geometry import EUCLIDEAN, ORIGIN, size
from ....kernel.polynomials import Poly
from ....kernel.terms import NUMBER, ONE, ZERO, Term, instance, substitute
from ...branch import INEQUALITIES, Branch, excess, names_in
from ...functions.hypotheses import is_plain
from ...functions.spans import coordinates, distinct, ratio
from ...polynomial.elimination import split
from ...shapes import normalised
from ...sums.potentials import cancelled
from ...tactics.both_sides import sides
from ..matching import is_same
from ..parts import FOLDS, has_means, outcomes_of, random_names, with_hole
from ..scopes import hole_for
from .applications import is_bound, is_fixed, parts_in
from .iterates import Update

if TYPE_CHECKING:
    from ..prover import ProbabilityProver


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


def squared(x: Term) -> Term:
    return x**2 if x.sort == NUMBER else size(EUCLIDEAN, x) ** 2


class Rounds:
    """The goal has its means spread by linearity."""

    def __init__(
        self, prover: ProbabilityProver, branch: Branch, update: Update, goal: Term, averages: list[Term]
    ) -> None:
        self.prover, self.branch, self.update, self.gap = prover, branch, update, excess(goal)[0]
        self.facts = [
            substitute(each.body, {x: update.t for x in each.variables if x.op == "int"} | each.at(update.outcome))
            for each in prover.hypotheses(branch)
        ]
        self._folds = [x for term in (self.gap, *averages) for x in parts_in(term, *FOLDS)]
        self.names = names_in(goal)
        self.f, self.u = self._objective(), self._comparator()
        self.distance = None if self.u is None else update.mean(squared(update.before - self.u))
        self.value = None if self.f is None else update.mean(instance(self.f, update.before))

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
        if (step := self._step()) is not None:
            yield from (self._descents if potential == self.value else self._approaches)(*step, is_summed)

    # The parts of the problem

    def _objective(self) -> Term | None:
        """The function that the goal applies to the iterates."""
        x, z = self.update.before, Term(self.update.before.op, name="z'")
        properties = (
            fact.args[fact.op in ("subgradient", "minimises")] for fact in self.facts if fact.meaning is not None
        )
        fixed = [f for f in properties if f.op == "fn" and is_fixed(f)]
        for f in (f for f in fixed if f.args[1].sort == x.sort):
            if names_in(instance(f, z)) - {z.name, self.update.t.name} <= self.names:
                return f
        return None

    def _comparator(self) -> Term | None:
        sort = self.update.before.sort
        applied = (x for part in parts_in(self.gap, "call", "dot", "norm", "^") for x in part.free)
        minimisers = [fact.args[0] for fact in self.facts if fact.op == "minimises" and not outcomes_of(fact)]
        distances = {x for fact in self.facts for part in parts_in(fact, "norm") for x in part.free}
        own = sorted({x for x in applied if x.sort == sort and x.op != "int" and not is_bound(x)}, key=repr)
        starts = {y for fact in self.facts if fact.op == "==" and fact.args[0].is_element for y in fact.args[1:]}
        own = sorted((x for x in own if x not in starts), key=lambda x: (x not in minimisers, x not in distances))
        return next(iter([*own, *minimisers]), None)

    def _step(self) -> tuple[Term, Term] | None:
        """The step size and the direction of a rule x − η·g, which may be projected."""
        value, poly = self.update.value, self.branch.algebra.poly
        move = self.update.before - (value.args[1] if value.op == "proj" else value)
        for _, eta in sorted(coordinates(self.branch, move).items())[-1:]:
            if (direction := ratio(poly(move), eta)) is not None:
                size_of_step = self.branch.term_of(eta)
                formulas = (
                    x.args[1] for x in self.facts if x.op == "==" and is_same(self.branch, x.args[0], size_of_step)
                )
                return next((x for x in formulas if self.update.t in x.free), size_of_step), self.branch.term_of(
                    direction
                )
        return None

    def _constant(self, op: str) -> Term:
        return next((fact.args[1] for fact in self.facts if fact.op == op and not outcomes_of(fact.args[1])), ZERO)

    def bounds(self) -> Iterator[tuple[Term, Term]]:
        """Each vector whose length, or mean square, a hypothesis bounds in the goal's names, with the bound squared."""
        for low, high in (sides(fact)[:2] for fact in self.facts if fact.op in INEQUALITIES):
            body = instance(low.args[0], self.update.outcome) if low.op == "E" else low
            if outcomes_of(high) or not names_in(high) - {self.update.t.name} <= self.names:
                continue
            if body.op == "^" and is_same(self.branch, body.args[1], ONE * 2):
                yield body.args[0].args[0] if body.args[0].op in ("norm", "abs") else body.args[0], high
            elif body.op in ("norm", "abs") and low.op != "E":
                yield body.args[0], high**2

    def _is_a_distance(self, x: Term) -> bool:
        return random_names(x) <= {self.update.before.name} and not parts_in(x, "grad", "call")

    def diameters(self) -> list[Term]:
        """The bounds that may hold of the square of a distance to the comparator."""
        return distinct(self.branch, (bound for x, bound in self.bounds() if self._is_a_distance(x)))

    def _moments(self, g: Term) -> tuple[list[Term], list[Term]]:
        """Bounds on the second moment of the direction, and on that of its noise."""
        others = [(x, bound) for x, bound in self.bounds() if not self._is_a_distance(x)]
        slopes = [bound for x, bound in others if x.op == "grad"]
        slopes += [constant**2 for constant in [self._constant("lipschitz")] if constant != ZERO]
        variances = [bound for x, bound in others if not is_same(self.branch, x, g) and x.op != "grad"]
        moments = [bound for x, bound in others if is_same(self.branch, x, g)]
        moments += [a + b for a in slopes for b in variances] or slopes
        return moments or ([] if variances else [squared(g)]), variances

    def _gaps(self, of_gradients: bool) -> list[Term]:
        """What the goal adds up."""
        update, f, u = self.update, self.f, self.u
        if f is None:
            step = self._step()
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
        branch, update, poly = self.branch, self.update, self.branch.algebra.poly
        count = poly(update.last - update.first + 1)
        terms = [(Poly([item]), [branch.algebra.atoms[x] for x in item[0]]) for item in poly(self.gap).terms.items()]
        own = [(term, atoms) for term, atoms in terms if any(parts_in(x, *FOLDS) for x in atoms)]
        if len(own) != 1 or len(count.terms) != 1:
            return
        whole = next(x for x in own[0][1] if parts_in(x, *FOLDS))
        whole = -whole if whole.op == "max_over" else whole  # a minimum is minus a maximum
        scale = ratio(own[0][0], poly(-whole))
        if scale is None or not is_plain(branch.term_of(scale)):
            return
        per_round = ONE / branch.term_of(scale) / (branch.term_of(count) if whole.op == "sum" else ONE)
        bound = cancelled(
            branch, poly(self.gap * per_round + whole / (branch.term_of(count) if whole.op == "sum" else ONE))
        )
        inverse = poly(ONE / branch.term_of(count))
        parts = split(bound, max(inverse.unknowns))
        if len(parts) != 2 or any(
            not x.free.isdisjoint(branch.term_of(count).free) for p in parts for x in branch.atoms_of(p)
        ):
            return
        cost = branch.term_of(Poly(x for x in parts[0].terms.items() if is_plain(branch.term_of(Poly([x])))))
        for start in self._starts(potential):
            quotients = (ratio(Poly([item]), poly(start)) for item in parts[1].terms.items())
            if (weight := sum((x for x in quotients if x is not None), Poly())).terms:
                yield Progress(potential, update.mean(gap), branch.term_of(weight), branch.term_of(weight), cost)
                return

    def _starts(self, potential: Term) -> list[Term]:
        """The first potential, and what may stand for it in a bound."""
        update = self.update
        first = update.at(potential, update.first)
        start = update.at(update.before, update.first)
        bounds = self.diameters() if potential == self.distance else [x.args[1] for x in self.of_the_first_value()]
        values = (x.args[1] for x in self.facts if x.op == "==" and is_same(self.branch, x.args[0], start))
        body, hole = instance(first.args[0], update.outcome), hole_for(start)
        values = (x if self.branch.algebra.poly(x).terms or x.sort == NUMBER else ORIGIN for x in values)
        fixed = [update.mean(substitute(with_hole(body, start, hole), {hole: value})) for value in values]
        own = self.branch.algebra.poly(self.gap).unknowns
        return [first, *(x for x in fixed if self.branch.algebra.poly(x).unknowns <= own), *bounds]

    def of_the_first_value(self) -> list[Term]:
        """The hypotheses that bound the objective at the first iterate, each as a relation of a mean."""
        update, found = self.update, []
        for low, high in (sides(fact)[:2] for fact in self.facts if fact.op in INEQUALITIES):
            if random_names(low) == {update.before.name} and update.t not in low.free and parts_in(low, "call"):
                found += [] if outcomes_of(high) else [(update.mean(low) if outcomes_of(low) else low) <= high]
        return found

    def boundaries(self, potential: Term) -> Iterator[Term]:
        """Relations that may bound the first potential from above, and the last from below."""
        update = self.update
        first, *starts = self._starts(potential)
        last = update.at(potential, update.last + 1)
        if potential == self.distance:
            yield from (first <= start for start in starts)
            yield from (last >= 0, first >= 0)
            return
        yield from self.of_the_first_value()
        yield from (first <= start for start in starts if parts_in(start, "call"))
        lows = [instance(fact.args[1], fact.args[0]) for fact in self.facts if fact.op == "minimises"]
        for low, high in (sides(fact)[:2] for fact in self.facts if fact.op in INEQUALITIES):
            lows += [low] if is_plain(low) and high.op == "call" else []
        yield from (each >= low for low in lows for each in (last, first))

    # The textbooks' constants

    def _descents(self, eta: Term, g: Term, is_summed: bool) -> Iterator[Progress]:
        """By the descent lemma, the objective falls by a multiple of the squared gradient."""
        update, constant = self.update, self._constant("smooth")
        assert self.f is not None
        assert self.value is not None
        moments, variances = self._moments(g)
        gains = [(eta, moments), (eta / 2, variances), (eta * (ONE - constant * eta / 2), variances)]
        for gain, bound in ((gain, bound) for gain, bounds in gains for bound in bounds if is_summed):
            gap = update.mean(gain * squared(Term("grad", self.f, update.before)))
            yield Progress(self.value, gap, ONE, ONE, update.mean(constant * eta**2 * bound / 2))

    def _approaches(self, eta: Term, g: Term, is_summed: bool) -> Iterator[Progress]:
        """The gap to the comparator is paid for by coming nearer to it."""
        update, mu = self.update, self._constant("strongly_convex")
        assert self.distance is not None
        moments, variances = self._moments(g)
        for bound in (*moments, *variances) if not is_summed else ():
            for factor in (ONE - eta * mu * 2, ONE - eta * mu):
                yield Progress(self.distance, ZERO, factor, ONE, update.mean(eta**2 * bound))
        costs = [*(eta * bound / 2 for bound in moments), *(eta * bound for bound in variances)]
        for gap, cost in ((gap, cost) for gap in self._gaps(False) for cost in costs if is_summed):
            if update.t in eta.free and any(
                names_in(eta) - {update.t.name, update.outcome.name} <= names_in(x) for x in self._sums()
            ):
                yield Progress(
                    self.distance,
                    update.mean(eta * gap),
                    (ONE - eta * mu) / 2 if mu != ZERO else ONE / 2,
                    ONE / 2,
                    update.mean(eta * cost),
                )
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
