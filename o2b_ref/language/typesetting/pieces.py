"""A typeset term, with what its neighbours must know of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from ...kernel.terms import Term
from ..operators import Precedence
from . import boxes
from .boxes import Row
from .names import Names


@dataclass(frozen=True)
class Piece:
    """Its boxes, how tightly it binds, and what stands at its two ends."""

    row: Row
    level: Precedence = Precedence.ATOM
    first: str = ""  # "bracket", "digit", "fraction", "sum" or "word"
    last: str = ""  # "digit" or "word"; "sum" if a summation would take in a further factor; "open" if a term too
    like_a_function: bool = False  # before a bracket it could pass for a function, as `Var` or `f_t` could

    def inside(self, level: Precedence) -> Piece:
        return self if self.level >= level else self.bracketed()

    def bracketed(self) -> Piece:
        is_statement = self.level <= Precedence.RELATION
        return Piece(boxes.spanning(self.row) if is_statement else (boxes.fenced(self.row),), first="bracket")


class Setter(Protocol):
    """What sets the parts of a term."""

    names: Names

    def piece(self, term: Term) -> Piece: ...

    def row(self, term: Term) -> Row: ...

    def raised(self, base: Term, above: Row) -> Piece: ...
