"""What a tactic may ask of the prover that calls it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from ..kernel.terms import Term
from .branch import Branch
from .models import Models
from .refuter import Refuter
from .tactics.signs import SignProver

if TYPE_CHECKING:
    from .sums.strategy import SumProver

Method = Callable[[Branch, Term], bool]  # it makes a goal known in a branch, or says that it could not


class Proving(Protocol):
    refuter: Refuter
    signs: SignProver
    models: Models
    sums: SumProver

    def prove(self, branch: Branch, goal: Term, level: int) -> bool: ...

    def without_sum_rules(self, branch: Branch, goal: Term, level: int) -> bool: ...

    def for_each(self, branch: Branch, goal: Term, method: Method, induct: bool = False) -> bool: ...

    def new_index(self) -> Term: ...

    def new_variable(self, like: Term) -> Term: ...
