"""Formulas as their author wrote them, for display. No verdict rests on these trees."""

from dataclasses import replace

from ..kernel.terms import VECTOR, Term
from .elaborator import Elaborator, Scope
from .parser import parse_tree
from .surface import Expression, Kind

_ZERO_VECTOR = Term("vector", name="0")


def as_written(text: str, scope: Scope) -> Term:
    """The tree of a text that `parse` accepts, but a defined name stays a name, and a number or `ln` its spelling."""
    names = {name: (index, defined_name(scope, name)) for name, (index, _) in scope.definitions.items()}
    return _SpellingElaborator(text).term(parse_tree(text), replace(scope, definitions=names), 0)


def defined_name(scope: Scope, name: str) -> Term:
    """The left side of a definition: `kappa`, or `eta[t]`."""
    index, body = scope.definitions[name]
    return Term("vector" if body.sort == VECTOR else "real", *([] if index is None else [index]), name=name)


class _SpellingElaborator(Elaborator):
    def term(self, node: Expression, scope: Scope, depth: int) -> Term:
        if node.kind is Kind.ELEMENT and node.symbol in scope.definitions:
            return scope.definitions[node.symbol][1].with_args(self.term(node.operands[0], scope, depth + 1))
        term = super().term(node, scope, depth)
        respelt = node.is_number() or (node.kind is Kind.CALL and node.symbol != term.op)
        return Term(term.op, *term.args, name=node.symbol, value=term.value) if respelt else term

    def _relation(self, sign: tuple[str, int], left: Term, right: Term) -> Term:
        if left.sort != right.sort:  # `parse` allows that only for a vector and 0
            left, right = (side if side.sort == VECTOR else _ZERO_VECTOR for side in (left, right))
        return super()._relation(sign, left, right)
