"""The search for a model with several outcomes, in rounds. The smallest spaces come first."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ....kernel.limits import LimitExceeded
from ....kernel.models import Model
from ....kernel.proofs import Statement
from ....kernel.terms import Term, equal, substitute
from ....language.randomness import is_sure
from ...branch import INEQUALITIES
from ...clock import Clock
from ...evaluation import NoEstimate
from ..families import Family
from ..family_search import FamilySearch
from .evolution import Evolution
from .exact_models import first_model, merged
from .populations import SpacePopulation

# The most outcomes and the highest integer: for the first rounds, and then to choose from.
_FIRST_SIZES = ((1, 1), (2, 1), (1, 2), (2, 2), (2, 1), (2, 2), (4, 2), (4, 3))
_SIZES = (
    (1, 2),
    (2, 1),
    (2, 1),
    (2, 2),
    (2, 2),
    (3, 1),
    (3, 2),
    (4, 1),
    (4, 2),
    (4, 2),
    (4, 3),
    (4, 3),
    (8, 3),
    (9, 2),
)
_LARGE_SIZES = ((8, 3), (8, 3), (16, 4), (6, 4), (6, 6))


class _Family(Family):
    def _function(self) -> Term:
        """A loss must tie its point to its draw, and quadratics are the quickest to prove things of."""
        share = 1 - self.daring if self.pattern.args[2:] else 0.3
        return self._quadratic() if self.chance.random() < share else super()._function()


class _BoundedFamily(_Family):
    def _function(self) -> Term:
        """A statement about all arguments often bounds the function."""
        u, new = self._ridge(), self._new
        bounded = (Term("cases", equal(u, new()), new(), new()), Term("cases", u <= new(), new(), new()))
        return self.chance.choice(bounded) if self.chance.random() < 0.5 else super()._function()


class SpaceSearch(FamilySearch):
    """Proposes models of a statement with random names."""

    def __init__(self, statement: Statement, example: Model, clock: Clock, *, refuting: bool) -> None:
        super().__init__(statement, example, clock, refuting=refuting)
        general = (x for fact in self.whole.args[:-1] for x in fact.walk() if x.op == "all" and not is_sure(x))
        bounds = (part for x in general for part in x.walk() if part.op in INEQUALITIES)
        is_bounded = any(part.op == "call" for bound in bounds for part in bound.walk())
        self.family = _BoundedFamily if is_bounded else _Family
        self._feasible: list[tuple[int, dict[Term, Term]]] = []  # the dimensions and forms that met the assumptions
        self._infeasible = 0

    def _daring(self, pattern: Term) -> float:
        """Proofs about a function of several arguments are slow unless it is a quadratic, so that waits longer."""
        if pattern.op == "call" and not self.refuting:
            return min(0.3, self.rounds / 50)
        return min(0.7, self.rounds / (50 if pattern.op == "call" and pattern.args[2:] else 6))

    def _round(self, dimension: int) -> Model | None:
        self.clock.check()
        sizes = _SIZES + _LARGE_SIZES * (self.rounds > 20)
        most, highest = _FIRST_SIZES[self.rounds] if self.rounds < len(_FIRST_SIZES) else self.chance.choice(sizes)
        most = min(most, len(self.plainest.space.outcomes)) if self.plainest else most
        self.rounds += 1
        with suppress(NoEstimate, LimitExceeded), np.errstate(all="ignore"):
            tried = [forms for own, forms in self._feasible if own == dimension]
            is_new = not tried or self.chance.random() > min(0.7, self._infeasible / (len(self._feasible) + 1))
            forms = self._forms(dimension) if is_new else self.chance.choice(tried)
            *assumptions, conclusion = substitute(self.whole, forms).args
            population = SpacePopulation(self.example, dimension, highest, self.chance, self.clock)
            population.prepare(assumptions, conclusion if self.refuting else None, most)
            evolution = Evolution(population)
            is_found = evolution.evolve(patience=2 if self.rounds < 9 else 4 if self.rounds < 40 else 6)
            if is_new:
                self._feasible += [(dimension, forms)] * evolution.is_feasible
                self._infeasible += not evolution.is_feasible
            if is_found and evolution.settle():
                return self._smallest(first_model(population, forms, self.whole.free), population.random)
        return None

    def _smallest(self, model: Model, random: set[Term]) -> Model:
        """With its equal outcomes merged, if that is as good a model."""
        if self.example.space.splits or (smaller := merged(model, random)) is model:
            return model
        population = SpacePopulation(smaller, model.dimension, 1, self.chance, self.clock)
        *assumptions, conclusion = smaller.unfolded(self.whole).args
        population.prepare(assumptions, conclusion if self.refuting else None, 1)
        return smaller if population.scores(population.facts).max() < 0 else model
