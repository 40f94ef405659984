"""What a method for means may ask of the prover that calls it."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from ...kernel.terms import Term
from ..branch import Branch
from .algebra import Algebra
from .hypotheses import Hypothesis, Instantiating
from .rewriting import Rewriter


class Normalising(Protocol):
    @property
    def normal(self) -> Rewriter: ...


class Gathering(Protocol):
    def stated(self, branch: Branch, *terms: Term) -> list[Term]: ...

    def normal(self, branch: Branch, facts: Iterable[Term]) -> list[Term]: ...

    def immediate(self, branch: Branch, goal: Term, normal: Term) -> list[Term]: ...

    def standard(self, branch: Branch, goal: Term, normal: Term, facts: Sequence[Term]) -> list[Term]: ...


class Averaging(Instantiating, Protocol):
    algebra: Algebra
    with_library: bool

    @property
    def means(self) -> Normalising: ...

    @property
    def facts(self) -> Gathering: ...

    def hypotheses(self, branch: Branch, *operators: str) -> list[Hypothesis]: ...

    def outcome_of(self, branch: Branch) -> Term: ...

    def has_sign(self, branch: Branch, goal: Term) -> bool: ...

    def pointwise(self, branch: Branch, goal: Term, level: int) -> bool: ...

    def by_algebra(self, branch: Branch, goal: Term, level: int, more: Sequence[Term] = ()) -> bool: ...

    def from_facts(self, branch: Branch, goal: Term, facts: Sequence[Term], level: int) -> bool: ...
