"""What the parts of the translator ask of the whole."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from .grammar import Node
from .names import Vocabulary
from .operands import Operand
from .ranges import Range
from .source import Source


class Reader(Protocol):
    """The translator, at one place in a formula."""

    @property
    def source(self) -> Source: ...

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def indices(self) -> frozenset[str]: ...

    def translate(self, node: Node) -> Operand: ...

    def term(self, parts: Sequence[Node]) -> Operand: ...

    def over(self, span: Range) -> Reader:
        """The translator inside a range."""

    def with_variable(self, name: str) -> Reader:
        """The translator where a name takes every value of its sort."""

    def ranged(self, name: str, body: Operand, span: Range) -> Operand:
        """A binder over a range."""
