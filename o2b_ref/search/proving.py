"""What a tactic may ask of the prover that calls it."""

from collections.abc import Callable
from typing import Protocol

from ..kernel.terms import Term
from .branch import Branch
from .models import Models
from .refuter import Refuter
from .tactics.signs import SignProver

Method = Callable[[Branch, Term], bool]  # it makes a goal known in a branch, or says that it could not


class Proving(Protocol):
    refuter: Refuter
    signs: SignProver
    models: Models

    @property
    def is_inside_a_sum_rule(self) -> bool: ...

    def prove(self, branch: Branch, goal: Term, level: int) -> bool: ...

    def without_sum_rules(self, branch: Branch, goal: Term, level: int) -> bool: ...

    def for_each(self, branch: Branch, goal: Term, method: Method, induct: bool = False) -> bool: ...

    def new_index(self) -> Term: ...

    def new_variable(self, like: Term) -> Term: ...
