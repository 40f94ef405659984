"""A stochastic gradient method as a claim shows it: its objective, its step and its constants."""

from __future__ import annotations

from collections.abc import Iterator

from ....kernel.geometry import EUCLIDEAN, ORIGIN, size
from ....kernel.terms import NUMBER, ONE, ZERO, Term, instance, substitute
from ...branch import INEQUALITIES, Branch, excess, names_in
from ...congruence import hole_for
from ...functions.hypotheses import is_plain
from ...functions.spans import coordinates, distinct, ratio
from ...tactics.both_sides import sides
from ..matching import is_same
from ..parts import outcomes_of, random_names, with_hole
from ..proving import Averaging
from .applications import is_bound, is_fixed, parts_in
from .iterates import Update


def squared(x: Term) -> Term:
    return x**2 if x.sort == NUMBER else size(EUCLIDEAN, x) ** 2


class Method:
    """The goal has its means spread by linearity. `distance` and `value` are the means that may be a potential."""

    def __init__(self, prover: Averaging, branch: Branch, update: Update, goal: Term) -> None:
        self.branch, self.update, self.gap, self.names = branch, update, excess(goal)[0], names_in(goal)
        self.facts = [
            substitute(each.body, {x: update.t for x in each.variables if x.op == "int"} | each.at(update.outcome))
            for each in prover.hypotheses(branch)
        ]
        self.f, self.u = self._objective(), self._comparator()
        self.distance = None if self.u is None else update.mean(squared(update.before - self.u))
        self.value = None if self.f is None else update.mean(instance(self.f, update.before))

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

    def step(self) -> tuple[Term, Term] | None:
        """The size and the direction of a step x − η·g, perhaps projected. A size that changes has its formula."""
        branch, value = self.branch, self.update.value
        move = self.update.before - (value.args[1] if value.op == "proj" else value)
        for _, coefficient in sorted(coordinates(branch, move).items())[-1:]:
            if (direction := ratio(branch.algebra.poly(move), coefficient)) is not None:
                eta = branch.term_of(coefficient)
                return next((x for x in self._values_of(eta) if self.update.t in x.free), eta), branch.term_of(
                    direction
                )
        return None

    def _values_of(self, term: Term) -> list[Term]:
        equations = (fact.args for fact in self.facts if fact.op == "==")
        return [value for name, value in equations if is_same(self.branch, name, term)]

    def constant(self, op: str) -> Term:
        """That of a property, or 0 if none is stated."""
        return next((fact.args[1] for fact in self.facts if fact.op == op and is_fixed(fact.args[1])), ZERO)

    def _bounds(self) -> Iterator[tuple[Term, Term]]:
        """Each vector whose length or mean square has a bound in the goal's names, with the bound on its square."""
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
        return distinct(self.branch, (bound for x, bound in self._bounds() if self._is_a_distance(x)))

    def moments(self, g: Term) -> tuple[list[Term], list[Term]]:
        """Bounds on the second moment of the direction, and on that of its noise."""
        others = [(x, bound) for x, bound in self._bounds() if not self._is_a_distance(x)]
        slopes = [bound for x, bound in others if x.op == "grad"]
        slopes += [constant**2 for constant in [self.constant("lipschitz")] if constant != ZERO]
        variances = [bound for x, bound in others if not is_same(self.branch, x, g) and x.op != "grad"]
        moments = [bound for x, bound in others if is_same(self.branch, x, g)]
        moments += [a + b for a in slopes for b in variances] or slopes
        return moments or ([] if variances else [squared(g)]), variances

    # The first and the last iterate

    def starts(self, potential: Term) -> list[Term]:
        """The first potential, and what may stand for it in a bound."""
        update = self.update
        first = update.at(potential, update.first)
        start = update.at(update.before, update.first)
        bounds = self.diameters() if potential == self.distance else [x.args[1] for x in self._of_the_first_value()]
        body, hole = instance(first.args[0], update.outcome), hole_for(start)
        values = (
            x if self.branch.algebra.poly(x).terms or x.sort == NUMBER else ORIGIN for x in self._values_of(start)
        )
        fixed = [update.mean(substitute(with_hole(body, start, hole), {hole: value})) for value in values]
        own = self.branch.algebra.poly(self.gap).unknowns
        return [first, *(x for x in fixed if self.branch.algebra.poly(x).unknowns <= own), *bounds]

    def _of_the_first_value(self) -> list[Term]:
        """The hypotheses that bound the objective at the first iterate, each as a relation of a mean."""
        update, found = self.update, []
        for low, high in (sides(fact)[:2] for fact in self.facts if fact.op in INEQUALITIES):
            if random_names(low) == {update.before.name} and update.t not in low.free and parts_in(low, "call"):
                found += [] if outcomes_of(high) else [(update.mean(low) if outcomes_of(low) else low) <= high]
        return found

    def boundaries(self, potential: Term) -> Iterator[Term]:
        """Relations that may bound the first potential from above, and the last from below."""
        update = self.update
        first, *starts = self.starts(potential)
        last = update.at(potential, update.last + 1)
        if potential == self.distance:
            yield from (first <= start for start in starts)
            yield from (last >= 0, first >= 0)
            return
        yield from self._of_the_first_value()
        yield from (first <= start for start in starts if parts_in(start, "call"))
        lows = [
            instance(fact.args[1], fact.args[0]) for fact in self.facts if fact.op == "minimises" and is_fixed(fact)
        ]
        for low, high in (sides(fact)[:2] for fact in self.facts if fact.op in INEQUALITIES):
            lows += [low] if is_plain(low) and is_fixed(low) and high.op == "call" else []
        yield from (each >= low for low in lows for each in (last, first))
