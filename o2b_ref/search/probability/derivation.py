"""The proof of a claim with random names, step by step."""

from __future__ import annotations

from functools import partial
from typing import Any

from ...claims.claim import Claim, Step, Use
from ...claims.files import LIBRARY_PREFIX
from ...kernel.terms import TRUE, Term, instance, substitute
from ...kernel.validity import valid
from ...language.printing import show
from ...language.randomness import OMEGA, is_sure
from ..branch import Branch, generalise, suppose
from ..clock import Clock
from ..derivation import Derivation
from .objectives import strategy as objectives
from .prover import ProbabilityProver
from .scopes import privately, visit


class RandomDerivation(Derivation):
    prover: ProbabilityProver

    def __init__(self, claim: Claim, clock: Clock) -> None:
        super().__init__(claim, clock)
        self.prover = ProbabilityProver(clock, with_library=not claim.id.startswith(LIBRARY_PREFIX))

    def contradiction(self, level: int) -> list[dict[str, Any]] | None:
        self.prover.contradict(self.branch, level)
        return None if self.branch.conflict is None else self._encoded(self.branch.conflict)

    def _establish(self, step: Step, relation: Term, level: int) -> bool:
        whole = step.conditional(relation)
        self._obstacle, self.prover.conjunct = partial(self._what_remains, relation), None
        objectives.prepare(self.prover, self.branch, whole)

        def method(inner: Branch) -> bool:
            if step.use is None:
                return self.prover.prove(inner, goal, level)
            if not is_sure(whole):
                return self._using_at(inner, step, relation, OMEGA, level)
            b = self.prover.new_variable(OMEGA)
            return generalise(inner, goal, b, lambda scope, _: self._using_at(scope, step, relation, b, level))

        if not privately(self.branch, goal := valid(whole), method):
            return False
        self.branch.stated.append((goal, False))
        return True

    def _what_remains(self, relation: Term) -> str:
        whole = show(relation, self.claim.scope)
        part = whole if self.prover.conjunct is None else show(self.prover.conjunct, self.claim.scope)
        return f"no proof was found of {whole}" + ("" if part == whole else f", which needs {part}")

    def _using_at(self, branch: Branch, step: Step, relation: Term, outcome: Term, level: int) -> bool:
        """A value that is random, for a name of the lemma that is not, is the one at this outcome."""
        assert step.use is not None
        visit(branch, outcome)
        condition, here = (
            instance(x, outcome) if is_sure(x) else x for x in (TRUE if step.when is None else step.when, relation)
        )
        values = {
            key: x if OMEGA in key.inputs else substitute(x, {OMEGA: outcome}) for key, x in step.use.values.items()
        }
        use = Use(step.use.lemma, values, max(0, step.use.binders - is_sure(relation)))
        return suppose(
            branch,
            valid(condition),
            valid(here),
            lambda inner: self._use_at_each_value(inner, use, here, level),
            stated=False,
        )
