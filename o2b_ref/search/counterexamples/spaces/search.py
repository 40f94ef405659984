"""The search for a model with several outcomes, in rounds. The smallest spaces come first."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ....kernel.limits import LimitExceeded
from ....kernel.models import Model
from ....kernel.terms import Term, substitute
from ...evaluation import NoEstimate
from ..families import Family
from ..family_search import FamilySearch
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
        return self._quadratic() if self.chance.random() < 0.5 else super()._function()


class SpaceSearch(FamilySearch):
    """Proposes models of a statement with random names."""

    family = _Family

    def _daring(self, pattern: Term) -> float:
        return min(0.7, self.rounds / 6) if self.refuting or pattern.op != "call" else min(0.3, self.rounds / 50)

    def _round(self, dimension: int) -> Model | None:
        self.clock.check()
        sizes = _SIZES + _LARGE_SIZES * (self.rounds > 20)
        most, highest = _FIRST_SIZES[self.rounds] if self.rounds < len(_FIRST_SIZES) else self.chance.choice(sizes)
        most = min(most, len(self.plainest.space.outcomes)) if self.plainest else most
        self.rounds += 1
        with suppress(NoEstimate, LimitExceeded), np.errstate(all="ignore"):
            forms = self._forms(dimension)
            *assumptions, conclusion = substitute(self.whole, forms).args
            population = SpacePopulation(self.example, dimension, highest, self.chance, self.clock)
            population.prepare(assumptions, conclusion if self.refuting else None, most)
            if (
                population.evolve(patience=2 if self.rounds < 9 else 4 if self.rounds < 40 else 7)
                and population.settle()
            ):
                return population.model(forms, self.whole.free)
        return None
