"""The search for a model among families of closed forms, in rounds that grow more daring."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...kernel.limits import LimitExceeded
from ...kernel.models import Model
from ...kernel.proofs import Statement
from ...kernel.terms import MATRIX, VECTOR, Term, substitute
from ...language.printing import show
from ..clock import Clock
from ..evaluation import NoEstimate
from .families import Family, arguments_of, definitions_in, patterns_in
from .local_search import needs_dimension
from .populations import Population

_SIZE, _REACHES = 160, (3, 7, 7, 13, 20)
_HIGHEST_DIMENSION, _ROUNDS_ON_A_LINE, _PLAIN_LENGTH = 8, 16, 30
_DULL_ROUNDS, _POLISHING_ROUNDS, _POLISHING_SECONDS = 2, 30, 0.3


class FamilySearch:
    """Proposes models of the assumptions. If `refuting`, the conclusion seems false or undefined in them."""

    family = Family

    def __init__(self, statement: Statement, example: Model, clock: Clock, *, refuting: bool) -> None:
        self.example, self.clock, self.refuting = example, clock, refuting
        self.whole = example.unfolded(Term("and", *statement.assumptions, statement.conclusion))
        self.patterns = patterns_in(self.whole)
        self.points = {key: arguments_of(key, self.whole) for key in self.patterns}
        self.definitions = definitions_in(self.whole.args[:-1], self.patterns)
        self.chance, self.rounds = random.Random(0), 0
        self.plainest: Model | None = None  # the model to improve on, while a plainer one is sought
        self._has_vectors = any(part.sort == VECTOR or part.op in ("matrix", "dimension") for part in self.whole.walk())

    def models(self, seconds: float) -> Iterator[Model]:
        """Candidates, for about this long, the dullest first. A later call carries on."""
        budget = Clock(seconds)
        while budget.left > 0 and self._least_dimension <= _HIGHEST_DIMENSION:
            if (model := self._round(self._dimension())) is not None:
                is_plain = self.rounds <= _DULL_ROUNDS and _length(model) < _PLAIN_LENGTH
                yield from self._with_plainer(model) if self.refuting and not is_plain else [model]

    def _with_plainer(self, model: Model) -> list[Model]:
        """Someone will read a counterexample, so look a little further for a shorter one, in no higher dimension."""
        found, budget = [model], Clock(min(_POLISHING_SECONDS, self.clock.left / 5))
        for attempt in range(_POLISHING_ROUNDS):
            if budget.left <= 0:
                break
            best = self.plainest = min(found, key=_length)
            dimension = min(self._dimension(), best.dimension - (attempt % 3 > 0)) if best.dimension > 1 else 1
            with self.clock.share(0.3):
                found += filter(None, [self._round(max(dimension, self._least_dimension))])
        self.plainest = None
        return sorted(found, key=_length)[:3]

    @property
    def _least_dimension(self) -> int:
        return self.example.dimension or max(map(len, self.example.point.values()), default=1)

    def _dimension(self) -> int:
        if self.example.dimension or self.rounds < _DULL_ROUNDS or not self._has_vectors:
            return self._least_dimension
        is_geometric = needs_dimension(self.whole) or any(x.sort in (MATRIX, VECTOR) for x in self.patterns)
        choices = (1, 2, 2, 2, 3) if is_geometric else (1, 1, 1, 2) if self.rounds > _ROUNDS_ON_A_LINE else (1,)
        return max(self._least_dimension, self.chance.choice(choices))

    def _daring(self, pattern: Term) -> float:
        """Quadratics meet most assumptions and are the quickest to prove things of, so other names are varied first."""
        has_others = any(key.op != "call" for key in self.patterns)
        waits = pattern.op == "call" and (not self.refuting or (has_others and self.rounds % 2 == 1))
        return min(0.8, max(0, self.rounds - _DULL_ROUNDS) / (100 if waits else 3))

    def _forms(self, dimension: int) -> dict[Term, Term]:
        """Every other round, a name that an assumption defines has that formula, and is not drawn from a family."""
        defined = self.definitions if self.rounds % 2 else {}
        drawn = (key for key in self.patterns if key.family not in {each.family for each in defined})
        forms = {
            key: self.family(key, self.points[key], dimension, self._daring(key), self.chance).form() for key in drawn
        }
        for key, formula in defined.items():
            forms[key] = substitute(formula, forms)
        return forms

    def _round(self, dimension: int) -> Model | None:
        self.clock.check()
        self.rounds += 1
        reach = 3 if self.rounds == 1 else self.chance.choice(_REACHES)
        with suppress(NoEstimate, LimitExceeded), np.errstate(all="ignore"):
            forms = self._forms(dimension)
            *assumptions, conclusion = substitute(self.whole, forms).args
            population = Population(self.example, dimension, reach, self.rounds, self.clock)
            if not population.meet(assumptions, _SIZE if self.refuting else _SIZE // 4):
                return None
            if self.refuting and not population.break_(conclusion, climbs=0 if self.rounds < 8 else 8):
                return None
            if population.settle(conclusion if self.refuting else None):
                return population.model(forms, self.whole.free)
        return None


def _length(model: Model) -> float:
    """About how much there is to read."""
    numbers = [show(x) for value in model.point.values() for x in value]
    numbers += map(show, model.space.probabilities if model.space.splits else ())
    return sum(map(len, numbers)) + sum(form.nodes for form in model.forms.values()) / 2 + 4 * model.dimension
