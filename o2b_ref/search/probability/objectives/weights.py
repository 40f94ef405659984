"""The weights with which noise must be added to a gap, so that the sum is not negative at any outcome."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ....kernel.terms import Term
from ...functions.columns import Column
from ...functions.combination import Combination
from ...functions.laws import Candidate, gap_of
from ...functions.multipliers import CONSTANT, Form, Multipliers, Square


class NoisyCombination(Combination):
    """It takes the `pretended` equations for facts, and proves the gap with their multiples by its `weights`."""

    pretended: frozenset[Term] = frozenset()
    weights: Mapping[Term, Term] = {}

    def _by_multipliers(self, chosen: Sequence[Candidate], columns: list[Column], values: list[list[float]]) -> bool:
        owners = {j: chosen[x.owner].fact for j, x in enumerate(columns) if x.owner is not None}
        exact = _NoisyMultipliers(self.prover, self.branch, self.gap, columns, values, self._samples)
        exact.pretended = {j: fact for j, fact in owners.items() if fact in self.pretended}
        if any(columns[j].term != gap_of(fact) for j, fact in exact.pretended.items()) or not exact.prove():
            return False
        self.weights = exact.weights
        return True


class _NoisyMultipliers(Multipliers):
    pretended: Mapping[int, Term]
    weights: dict[Term, Term]

    def _conclude(self, solved: dict[int, Form], squares: list[Square]) -> bool:
        gap, self.weights = self.gap, {}
        for j, fact in self.pretended.items():
            if multiplier := solved[j].get(CONSTANT):
                if (weight := self.field.term(self.prover, -multiplier)) is None:
                    return False
                self.weights[fact] = weight
        self.gap = Term("+", gap, *(weight * gap_of(fact) for fact, weight in self.weights.items()))
        try:
            return super()._conclude({**solved, **{j: {} for j in self.pretended}}, squares)
        finally:
            self.gap = gap
