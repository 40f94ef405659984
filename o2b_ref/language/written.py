"""Formulas as their author wrote them, for display. No verdict rests on these trees."""

from collections.abc import Mapping
from dataclasses import replace

from ..kernel.terms import MATRIX, NORM, NUMBER, SET, VECTOR, Term
from .elaborator import Elaborator, Scope
from .parser import parse_tree
from .surface import Expression, Kind

_ZERO_VECTOR = Term("vector", name="0")
_KINDS = {NUMBER: "real", VECTOR: "vector", MATRIX: "matrix", SET: "set", NORM: "any_norm"}


def as_written(text: str, scope: Scope) -> Term:
    """The tree of a text that `parse` accepts, but a defined name stays a name, and a number or `ln` its spelling."""
    names = {name: each._replace(body=defined_name(scope, name)) for name, each in scope.definitions.items()}
    return _SpellingElaborator(text).term(parse_tree(text), replace(scope, definitions=names), 0)


def defined_name(scope: Scope, name: str) -> Term:
    """The left side of a definition: `kappa`, `eta[t]` or `h(x)`. What has no name of its sort is written out."""
    indices, parameters, body = scope.definitions[name]
    kinds = {NUMBER: "function", VECTOR: "field"} if parameters else _KINDS
    if body.sort not in kinds:
        return body
    symbol = Term(kinds[body.sort], *indices, name=name)
    return Term("call", symbol, *parameters) if parameters else symbol


class _SpellingElaborator(Elaborator):
    def _check_integers(self, node: Expression, values: Mapping[Term, Term], body: Term) -> None:
        """`parse` has checked them, with the definitions written out."""

    def term(self, node: Expression, scope: Scope, depth: int) -> Term:
        term = super().term(node, scope, depth)
        respelt = node.is_number() or (node.kind is Kind.CALL and node.symbol == "ln")
        return Term(term.op, *term.args, name=node.symbol, value=term.value) if respelt else term

    def _relation(self, sign: tuple[str, int], left: Term, right: Term) -> Term:
        if left.sort != right.sort and VECTOR in (left.sort, right.sort):  # `parse` allows that only for a vector and 0
            left, right = (side if side.sort == VECTOR else _ZERO_VECTOR for side in (left, right))
        return super()._relation(sign, left, right)
