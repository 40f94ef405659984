"""The proof of an inequality as a combination of candidate facts and squares: first in numbers, and then exactly."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from ...kernel.terms import Term
from ..branch import Branch, have_by_signs
from ..proving import Proving
from ..tactics.both_sides import sides
from ..theories.instantiation import Instantiator
from .columns import Column, unsquared
from .laws import Candidate
from .multipliers import Multipliers
from .parameters import samples
from .selection import Programme

_SOLVED, _CHECKED = 3, 10  # how many samples get a programme, and at how many an exact proof must look right
_NEGLIGIBLE = 1e-3


class Combination:
    """`plain` is what is known of the constants. `gap` is the goal's, or that between the squares of its sides."""

    def __init__(self, prover: Proving, branch: Branch, goal: Term, plain: Sequence[Term]) -> None:
        self.prover, self.branch = prover, branch
        self._sides = low, high = sides(goal)[:2]
        self.gap = high - low
        self._gaps = [self.gap, *([high**2 - low**2] if unsquared(branch, low) else [])]
        self._samples = list(islice(samples(branch, plain), _CHECKED))

    def _programmes(self, candidates: Sequence[Candidate]) -> list[Programme]:
        return [Programme(self.branch, candidates, each, self.prover.refuter.clock) for each in self._samples[:_SOLVED]]

    def choose(self, candidates: Sequence[Candidate]) -> list[Candidate] | None:
        """Few candidates from which the goal follows at each sample."""
        programmes = self._programmes(candidates)
        for gap in self._gaps:
            with suppress(ArithmeticError, ValueError):
                chosen: set[int] | None = set()
                for programme in programmes:
                    if chosen is not None and programme.multipliers(gap, chosen) is None:
                        chosen = programme.fewest(gap, range(len(candidates)), chosen)
                if chosen is not None:
                    self.gap = gap
                    return [candidates[at] for at in sorted(chosen)]
        return None

    def prove(self, chosen: Sequence[Candidate]) -> bool:
        """Make it known that the gap is not negative, from chosen facts that are known."""
        if not self._exactly(chosen):
            return False
        if (
            self.gap != self._gaps[0]
        ):  # the greater side is not negative, so the order of the squares is that of the sides
            low, high = self._sides
            Instantiator(self.branch, 0, self.prover.refuter.easy).define_all(self.branch.algebra.poly(high).unknowns)
            if self.prover.refuter.easy(self.branch, high >= 0):
                have_by_signs(self.branch, low <= high, (low - high) * ((low - high) + high * 2))
        return True

    def _exactly(self, chosen: Sequence[Candidate]) -> bool:
        with suppress(ArithmeticError, ValueError):
            found = [(each, each.multipliers(self.gap, range(len(chosen)))) for each in self._programmes(chosen)]
            solutions = [(programme, solution) for programme, solution in found if solution is not None]
            columns = [
                column
                for column in (solutions[0][1] if len(solutions) == len(found) else ())
                if column.free or any(p.share(self.gap, column, s[column]) > _NEGLIGIBLE for p, s in solutions)
            ]
            values = [[solution[column] for column in columns] for _, solution in solutions]
            return bool(values) and self._by_multipliers(chosen, columns, values)
        return False

    def _by_multipliers(self, chosen: Sequence[Candidate], columns: list[Column], values: list[list[float]]) -> bool:
        return Multipliers(self.prover, self.branch, self.gap, columns, values, self._samples).prove()
