"""An evaluation like the kernel's, which proves each statement about all values as it comes to it.

The kernel stops at the first proof that it lacks. With many outcomes there are many, and each new start is slow.
"""

from collections.abc import Callable
from dataclasses import dataclass

from ...kernel.limits import Fuel, Rejected
from ...kernel.models import Model, Undecided, Unproved
from ...kernel.points import PRECISIONS, Evaluator, Undefined
from ...kernel.proofs import Statement
from ...kernel.terms import MATRIX, Term, lift, negation
from ...language.randomness import LAWS
from .batches import coordinates
from .exact_values import combination
from .ties import TieProver


@dataclass(frozen=True, kw_only=True)
class _ProvingModel(Model):
    prover: TieProver
    decide: Callable[[Term], bool]

    def closed(self, term: Term) -> Term:
        """With each entry of a table in the place of the table. The normal form is the same."""
        return self._looked_up(super().closed(term))

    def _looked_up(self, term: Term) -> Term:
        if (
            term.op == "+"
            and term.sort != MATRIX
            and not term.free
            and any(part.op == "indicator" for part in term.walk())
        ):
            values = [self.prover.algebra.poly(x).constant for x in coordinates(term, self.dimension)]
            if values and None not in values:
                return combination(term, [lift(x or 0) for x in values], self.dimension)
        return term.with_args(*map(self._looked_up, term.args))

    def truth(self, statement: Term) -> bool:
        closed, knows = self.closed(statement), self.prover.branch.knows
        settled = next(filter(knows, (closed, negation(closed))), None)
        if not (self.decide(closed) if settled is None else self.prover.establish(settled)):
            raise Unproved(closed)
        return knows(closed)

    def supremum(self, term: Term) -> Term:
        closed, suprema = self.closed(term), self.prover.suprema
        poly = self.prover.algebra.poly
        same = next((each for each in suprema if poly(each) == poly(closed)), closed)
        if not self.decide(same):
            raise Unproved(closed)
        return suprema[same]


def rehearse(
    statement: Statement, model: Model, prover: TieProver, decide: Callable[[Term], bool], *, refuting: bool
) -> bool:
    """False if the kernel is sure to reject the model. Independence and the like are slow, and are left to it."""
    proving = _ProvingModel(model.point, model.dimension, model.forms, prover=prover, decide=decide)
    facts = [fact for fact in statement.assumptions if not any(part.op in LAWS for part in fact.walk())]
    try:
        evaluator = Evaluator(proving, PRECISIONS[0], Fuel())
        for fact in [statement.conclusion, *facts] if refuting else facts:
            wanted = not refuting or fact is not statement.conclusion
            try:
                if evaluator.truth(model.space.grounded(fact, {})) != wanted:
                    return False
            except Undefined:
                if wanted:
                    return False
            except Unproved:
                return False
            except Undecided:  # a tie, for which the kernel will ask
                continue
    except Rejected:
        return False
    return True
