"""The surface tree: a formula as it is written, with the place of each part in its source.

The core parser and the LaTeX translator both build it, the elaborator turns it into a kernel term, and `text` prints
it in core syntax.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from .operators import NOTATIONS, Precedence

SEVERAL_VARIABLES = ("all", "fn")


class Kind(Enum):
    """The forms of an expression. Each comment gives its `symbol` and its `operands`."""

    NUMBER = auto()  # the digits
    NAME = auto()  # the name
    ELEMENT = auto()  # the name of a sequence, and its indices
    CALL = auto()  # the name of a function, and its arguments
    APPLICATION = auto()  # a function that is an element or an `fn`, and its arguments
    BINDER = auto()  # its name; the body, the variables that it binds there, and their limits or set if any
    SIGNED = auto()  # the sign, and one operand
    POWER = auto()  # the base and the exponent
    PRODUCT = auto()  # the factors, with * or / between them
    SUM = auto()  # the terms, with + or - between them
    CHAIN = auto()  # the sides, with relations between them
    CONNECTIVE = auto()  # statements, with "and" or "or" between them
    CASE = auto()  # a condition, and what holds under it


class Span(NamedTuple):
    """The characters of a source from `start` up to, but without, `end`."""

    start: int
    end: int


# The operator whose precedence each form has. The others are atoms.
_OPERATOR_OF = {
    Kind.SIGNED: "-",
    Kind.POWER: "^",
    Kind.PRODUCT: "*",
    Kind.SUM: "+",
    Kind.CHAIN: "==",
    Kind.CONNECTIVE: "and",
    Kind.CASE: "if",
}


@dataclass(frozen=True)
class Expression:
    """A node of the surface tree. Two are equal if they have the same form, wherever they stand."""

    kind: Kind
    symbol: str = ""
    operands: tuple[Expression, ...] = ()
    signs: tuple[str, ...] = ()  # what stands between each two operands
    span: Span | None = field(default=None, compare=False)
    sign_offsets: tuple[int, ...] = field(default=(), compare=False)
    bracketed: bool = field(default=False, compare=False)  # as an operand it is printed in brackets, needed or not
    depth: int = field(default=0, compare=False)  # the levels of the tree, counted here unless they are given

    def __post_init__(self) -> None:
        if not self.depth:
            object.__setattr__(self, "depth", 1 + max((operand.depth for operand in self.operands), default=0))

    @property
    def start(self) -> int:
        return self.span.start if self.span else 0

    @property
    def precedence(self) -> Precedence:
        if self.kind is Kind.PRODUCT and not self.operands[0].bracketed and self.operands[0].is_negative:
            return Precedence.SUM
        return NOTATIONS[_OPERATOR_OF[self.kind]].precedence if self.kind in _OPERATOR_OF else Precedence.ATOM

    @property
    def is_negative(self) -> bool:
        return self.kind is Kind.SIGNED and self.symbol == "-"

    @property
    def variable(self) -> str:
        """The name that a binder binds."""
        return self.operands[1].symbol

    @property
    def variables(self) -> list[str]:
        """The names that a binder binds. Only `all` and `fn` may have several."""
        return [operand.symbol for operand in self.operands[1 : None if self.symbol in SEVERAL_VARIABLES else 2]]

    @property
    def has_range(self) -> bool:
        """Whether it binds an index, from a first to a last value."""
        return self.kind is Kind.BINDER and self.symbol not in (*SEVERAL_VARIABLES, "sup", "inf")

    def is_name(self, *names: str) -> bool:
        """Whether it is a plain name, and one of these if any are given."""
        return self.kind is Kind.NAME and (not names or self.symbol in names)

    def is_number(self, *spellings: str) -> bool:
        """Whether it is a numeral, and one of these if any are given."""
        return self.kind is Kind.NUMBER and (not spellings or self.symbol in spellings)

    def walk(self) -> Iterator[Expression]:
        """Every node, outer ones first and from left to right."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending.extend(reversed(node.operands))

    def names(self) -> set[str]:
        """The plain names in it, bound ones included."""
        return {node.symbol for node in self.walk() if node.kind is Kind.NAME}

    def free_names(self, *, in_indices: bool = True) -> set[str]:
        """The plain names that no binder in it binds. Without `in_indices`, those in square brackets do not count."""
        found: set[str] = set()
        pending: list[tuple[Expression, Set[str]]] = [(self, frozenset())]
        while pending:
            node, bound = pending.pop()
            if node.kind is Kind.NAME and node.symbol not in bound:
                found.add(node.symbol)
            elif in_indices or node.kind is not Kind.ELEMENT:
                pending += node.scoped(bound)
        return found

    def sequences(self) -> set[str]:
        return {node.symbol for node in self.walk() if node.kind is Kind.ELEMENT}

    def bound_names(self) -> set[str]:
        return {name for node in self.walk() if node.kind is Kind.BINDER for name in node.variables}

    def indices(self) -> set[str]:
        """The names that are bound over a range."""
        return {node.variable for node in self.walk() if node.has_range}

    def scoped(self, bound: Set[str]) -> Iterator[tuple[Expression, Set[str]]]:
        """Each operand, with the names that are bound in it if `bound` are bound here."""
        variables = self.variables if self.kind is Kind.BINDER else []
        for at, operand in enumerate(self.operands):
            yield operand, bound | set(variables) if variables and at <= len(variables) else bound

    @cached_property
    def text(self) -> str:
        """In core syntax, with the brackets that it needs."""
        return "".join(part if isinstance(part, str) else part.text for part in self._printed())

    def inside(self, precedence: Precedence) -> str:
        """Its text as an operand that must bind at least this tightly."""
        return self.text if self.precedence >= precedence else f"({self.text})"

    def source_of(self, offset: int) -> Span | None:
        """The span of the innermost part that has one and is printed at this offset of `text`."""
        for part in self._printed():
            length = len(part if isinstance(part, str) else part.text)
            if 0 <= offset < length and not isinstance(part, str):
                return part.source_of(offset) or self.span
            offset -= length
        return self.span

    def _printed(self) -> Iterator[str | Expression]:
        if self.kind in (Kind.NUMBER, Kind.NAME):
            yield self.symbol
        elif self.kind in (Kind.ELEMENT, Kind.CALL, Kind.BINDER):
            opening, closing = "[]" if self.kind is Kind.ELEMENT else "()"
            for at, operand in enumerate(self.operands):
                yield from (", " if at else self.symbol + opening, operand)
            yield closing
        elif self.kind is Kind.APPLICATION:
            yield from (self.operands[0], Expression(Kind.CALL, "", self.operands[1:]))
        elif self.kind is Kind.CASE:
            yield from ("when ", self.operands[0], ": ", self.operands[1])
        else:
            space = " " if self.kind in (Kind.SUM, Kind.CHAIN, Kind.CONNECTIVE) else ""
            for at, operand in enumerate(self.operands):
                yield f"{space}{self.signs[at - 1]}{space}" if at else self.symbol
                plain = not operand.bracketed and operand.precedence >= self._least_precedence(at)
                yield from (operand,) if plain else ("(", operand, ")")

    def _least_precedence(self, at: int) -> int:
        """How tightly an operand must bind to go without brackets."""
        associates = self.kind is Kind.CONNECTIVE or (at == 0 and self.kind in (Kind.SUM, Kind.PRODUCT))
        return self.precedence if associates else NOTATIONS[_OPERATOR_OF[self.kind]].precedence + 1


def numeral(digits: str) -> Expression:
    return Expression(Kind.NUMBER, digits)


def name(symbol: str) -> Expression:
    return Expression(Kind.NAME, symbol)


def signed(sign: str, operand: Expression) -> Expression:
    return Expression(Kind.SIGNED, sign, (operand,))


def joined(kind: Kind, operands: Iterable[Expression], signs: Iterable[str]) -> Expression:
    """Operands with a sign between each two."""
    return Expression(kind, "", tuple(operands), tuple(signs))


def in_brackets(expression: Expression) -> Expression:
    return replace(expression, bracketed=True)
