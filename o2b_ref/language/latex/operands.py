"""A surface tree with what the translator knows of its sort, and the arithmetic that builds one."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...errors import InputError
from ...kernel.terms import VECTOR
from .. import surface
from ..operators import Precedence
from ..parser import MAX_LENGTH, MAX_NESTING, TOO_DEEP
from ..surface import Expression, Kind, Span
from .evidence import CERTAIN
from .grammar import Node
from .source import Source


@dataclass(frozen=True)
class Operand:
    """A translated part of a formula."""

    tree: Expression
    vector: bool = False
    transposed: bool = False
    letters: frozenset[str] = frozenset()  # of a vector, the subscripted letters that make it one, or CERTAIN
    like_a_vector: bool = False  # a plain name, of a letter that elsewhere is a vector or has coordinates

    def __post_init__(self) -> None:
        if self.tree.depth > 2 * MAX_NESTING:
            raise InputError(TOO_DEEP)

    @property
    def text(self) -> str:
        return self.tree.text

    def at(self, first: Node, last: Node) -> Operand:
        """With the place in the source that it was translated from."""
        return replace(self, tree=replace(self.tree, span=Span(first.start, last.end)))


def numeral(digits: str) -> Operand:
    return Operand(surface.numeral(digits))


def call(function: str, *arguments: Operand) -> Operand:
    return Operand(Expression(Kind.CALL, function, tuple(argument.tree for argument in arguments)))


def repeated(source: Source, operand: Operand, copies: int = 2) -> Operand:
    """One that its translation will hold several times, which must not grow without bound."""
    if len(operand.text) * (copies - 1) > MAX_LENGTH:
        raise source.error(f"written out, a formula is past the limit of {MAX_LENGTH:,} characters", 0)
    return operand


def of_sort(operand: Operand, sort: str) -> Operand:
    """A value that is surely of this sort."""
    return replace(operand, vector=True, letters=frozenset({CERTAIN})) if sort == VECTOR else operand


def binder(name: str, body: Operand, *rest: Operand) -> Operand:
    """`rest` are the variable and its limits."""
    tree = Expression(Kind.BINDER, name, tuple(operand.tree for operand in (body, *rest)))
    return Operand(tree, body.vector, letters=body.letters)


def chain(sides: list[Operand], relations: list[str]) -> Operand:
    return Operand(surface.joined(Kind.CHAIN, (side.tree for side in sides), relations))


def negative(operand: Operand) -> Operand:
    return Operand(surface.signed("-", operand.tree), operand.vector, letters=operand.letters)


def plus(left: Operand, sign: str, right: Operand) -> Operand:
    return Operand(_extended(Kind.SUM, left.tree, sign, right.tree), left.vector, letters=left.letters | right.letters)


def times(left: Operand, right: Operand) -> Operand:
    tree = _extended(Kind.PRODUCT, _as_factor(left.tree), "*", right.tree)
    return Operand(tree, left.vector or right.vector, letters=left.letters | right.letters)


def over(top: Operand, bottom: Operand) -> Operand:
    return Operand(_extended(Kind.PRODUCT, _as_factor(top.tree), "/", bottom.tree), top.vector, letters=top.letters)


def power(base: Operand, exponent: Operand) -> Operand:
    return Operand(surface.joined(Kind.POWER, (base.tree, exponent.tree), "^"))


def _as_factor(tree: Expression) -> Expression:
    """A fraction that starts a product is printed in brackets, so that `(a/b)*c` is not taken for `a/(b*c)`."""
    return surface.in_brackets(tree) if tree.precedence < Precedence.PRODUCT or tree.signs[-1:] == ("/",) else tree


def _extended(kind: Kind, left: Expression, sign: str, right: Expression) -> Expression:
    if left.kind is kind and not left.bracketed:
        return Expression(
            kind, "", (*left.operands, right), (*left.signs, sign), depth=max(left.depth, right.depth + 1)
        )
    return Expression(kind, "", (left, right), (sign,))
