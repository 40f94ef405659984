"""The limits of the Coq checker. An evaluation that only the kernel can do is listed, and does not fail in Coq."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...kernel.intervals import Interval
from ...kernel.limits import Fuel, Rejected
from ...kernel.models import Model
from ...kernel.points import PRECISIONS, Evaluator
from ...kernel.proofs import Statement
from ...kernel.terms import VECTOR, Term, equal
from ...kernel.verdicts import observe
from .entries import NotExportable

MAX_TERMS = 5000


class _TermByTerm(Evaluator):
    """Evaluates as the kernel does, but adds every sum up term by term, as the checker must."""

    def __init__(self, model: Model, bits: int, has_ties: bool = False) -> None:
        self._terms, self._has_ties = 0, has_ties
        super().__init__(model, bits, Fuel(float("inf")))

    def _operand(self, term: Term) -> Interval:
        value = super()._operand(term)
        if self._has_ties and value != self.number(term):
            closed, ties = self.model.closed(term), self.model.ties
            has_vectors = not self.model.dimension and any(part.sort == VECTOR for part in closed.walk())
            if has_vectors or ties is None or not ties.knows(equal(closed, 0)):
                raise NotExportable("it needs a proof that two constants with vectors or sequences in them are equal")
        return value

    def _long_sum(self, total: Term) -> None:
        return None

    def instances(self, binder: Term) -> Iterator[Term]:
        first, last = (self._integer(limit, binder) for limit in binder.args[2:])
        self._terms += max(0, last - first + 1)
        if self._terms > MAX_TERMS:
            raise NotExportable(f"its sums are past the limit of {MAX_TERMS:,} terms that Coq adds up")
        return super().instances(binder)

    def _integer(self, term: Term, whole: Term) -> int:
        value = super()._integer(term, whole)
        self._require_no_tie(term - value)
        return value

    def _power(self, x: Term, y: Term, whole: Term) -> Interval:
        self._require_no_tie(x)
        self._require_no_tie(y)
        return super()._power(x, y, whole)

    def _require_no_tie(self, term: Term) -> None:
        if self._operand(term) != self.number(term):
            raise NotExportable("a limit, an index or a power needs a proof that two constants are equal")


def require_enclosable(term: Term) -> None:
    if any(part.is_binder for part in term.walk()):
        with suppress(Rejected):  # Coq is to find what is wrong
            _TermByTerm(Model({}), PRECISIONS[0]).number(term)


def precision_at(statement: Statement, data: Any) -> int:
    """The bits that the kernel needs at a point."""
    try:
        kernel = observe(statement, data, Fuel()).evaluator
    except Rejected:
        return PRECISIONS[0]

    with suppress(Rejected):
        checker = _TermByTerm(kernel.model, kernel.bits, bool(data.get("ties")))
        for formula in (*statement.assumptions, statement.conclusion):
            checker.truth(kernel.model.space.grounded(formula, {}))
    return kernel.bits
