"""Formulas as their author wrote them, for display. No verdict rests on these trees."""

from dataclasses import replace

from lark import Token

from ..kernel.terms import VECTOR, Term
from .syntax import Node, Reader, Scope, parse_tree

_ZERO_VECTOR = Term("vector", name="0")


def as_written(text: str, scope: Scope) -> Term:
    """The tree of a text that `parse` accepts, but a defined name stays a name, and a number or `ln` its spelling."""
    names = {name: (index, defined_name(scope, name)) for name, (index, _) in scope.definitions.items()}
    return _Speller(text).read(parse_tree(text), replace(scope, definitions=names), 0)


def defined_name(scope: Scope, name: str) -> Term:
    """The left side of a definition: `kappa`, or `eta[t]`."""
    index, body = scope.definitions[name]
    return Term("vector" if body.sort == VECTOR else "real", *([] if index is None else [index]), name=name)


class _Speller(Reader):
    def read(self, node: Node, scope: Scope, depth: int) -> Term:
        if not isinstance(node, Token) and node.data == "element" and node.children[0] in scope.definitions:
            return scope.definitions[str(node.children[0])][1].with_args(self.read(node.children[1], scope, depth + 1))
        term = super().read(node, scope, depth)
        if isinstance(node, Token):
            return Term("num", name=str(node), value=term.value) if node.type == "NUMBER" else term
        return Term("log", *term.args, name="ln") if node.data == "call" and node.children[0] == "ln" else term

    def _relation(self, operator: Node, left: Term, right: Term) -> Term:
        if left.sort != right.sort:  # `parse` allows that only for a vector and 0
            left, right = (side if side.sort == VECTOR else _ZERO_VECTOR for side in (left, right))
        return super()._relation(operator, left, right)
