"""The terms of a claim, as they are written, at the outcomes of a model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from ..kernel.intervals import Interval
from ..kernel.points import Evaluator
from ..kernel.terms import Term


@dataclass(frozen=True)
class Place:
    """A model's evaluator, with the number of the outcome that each variable stands for."""

    evaluator: Evaluator
    outcomes: Mapping[Term, Term] = field(default_factory=dict)

    def grounded(self, term: Term) -> Term:
        return self.evaluator.model.space.grounded(term, self.outcomes)

    def truth(self, statement: Term) -> bool:
        return self.evaluator.truth(self.grounded(statement))

    def coordinates(self, term: Term) -> list[Interval]:
        return self.evaluator.coordinates(self.grounded(term))

    def instances(self, binder: Term) -> Iterator[Term]:
        return self.evaluator.instances(binder.with_args(*binder.args[:2], *map(self.grounded, binder.operands)))

    def at_each(self, variable: Term) -> Iterator[Place]:
        return (replace(self, outcomes={**self.outcomes, variable: k}) for k in self.evaluator.model.space.outcomes)

    def outcome_of(self, term: Term) -> int | None:
        """The one outcome at which a term is taken, if there is just one."""
        numbers = {k.value for variable, k in self.outcomes.items() if variable in term.free}
        return int(min(numbers)) if len(numbers) == 1 else None
