"""Formulas as their author wrote them, for display. No verdict rests on these trees."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ..kernel.terms import MATRIX, NORM, NUMBER, SET, TRUTH, VECTOR, ZERO, Term, equal, lift, negation
from .elaborator import Elaborator, Scope
from .parser import KEY, parse_tree
from .printing import surface_tree
from .randomness import OMEGA
from .scope import Definition
from .surface import Expression, Kind

_KINDS = {NUMBER: "real", VECTOR: "vector", MATRIX: "matrix", SET: "set", NORM: "any_norm", TRUTH: "real"}
_FALSITY = Term(
    "real", name="?"
)  # the kernel has no name for a statement, so one is shown as a number that is not this
_LIST = "_list"


class Meaning(NamedTuple):
    """A name with its indices and parameters, and what it stands for."""

    head: Term
    body: Term


def as_written(text: str, scope: Scope) -> Term:
    """The tree of a text that `parse` accepts, but a defined name stays a name, and a number or `ln` its spelling."""
    return _SpellingElaborator(text).term(parse_tree(text), _with_names(scope), 0)


def meaning_as_written(key: str, text: str, scope: Scope, sort: str | None = None) -> Meaning:
    """A definition, a value under `with`, or one in a model. That may list the entries of a vector or a matrix."""
    match = KEY.fullmatch(key)
    indices, parameters = (re.findall(r"\w+", match[at] or "") if match else [] for at in (2, 3))
    inner = _with_names(scope).binding(*indices).with_parameters(*parameters)
    elaborator, tree = _SpellingElaborator(text), parse_tree(_lists_as_calls(text))
    _, own, body = elaborator.function(tree, inner, 0) or ((), (), elaborator.as_a(sort, tree, inner, 0))
    if not match:
        return Meaning(as_written(key, scope), body)
    variables = (
        tuple(Term("int", name=x) for x in indices),
        own or tuple(Term(inner.kind(x), name=x) for x in parameters),
    )
    return Meaning(_head(match[1], Definition(*variables, body)), body)


def defined_name(scope: Scope, name: str) -> Term:
    """The left side of a definition: `kappa`, `eta[t]` or `h(x)`."""
    return _head(name, scope.definitions[name])


def statement_name(term: Term) -> Term | None:
    """The name that stands for this statement, if it is one."""
    return term.args[0].args[0] if term.op == "not" and term.args[0].args[1:] == (_FALSITY,) else None


def spelt(term: Term) -> str:
    """One of these trees in core syntax."""

    def named(tree: Expression) -> Expression:
        if tree.symbol == "not" and tree.operands and tree.operands[0].operands[1:] == (surface_tree(_FALSITY),):
            return tree.operands[0].operands[0]
        return replace(tree, operands=tuple(map(named, tree.operands)))

    return named(surface_tree(term)).text


def _with_names(scope: Scope) -> Scope:
    names = {name: each._replace(body=_head(name, each)) for name, each in scope.definitions.items()}
    return replace(scope, definitions=names)


def _head(name: str, definition: Definition) -> Term:
    indices, parameters, body = definition
    outcome = [OMEGA] if OMEGA in body.free else []
    if not parameters:
        head = Term(_KINDS[body.sort], *indices, *outcome, name=name)
    elif body.sort == MATRIX:  # no function of the kernel gives one, so its arguments are set as indices
        are_numbers = all(x.sort == NUMBER for x in parameters)
        return Term("matrix", *indices, *parameters, *outcome, name=name) if are_numbers else body
    else:
        symbol = Term("field" if body.sort == VECTOR else "function", *indices, *outcome, name=name)
        head = Term("call", symbol, *parameters)
    return negation(equal(head, _FALSITY)) if body.sort == TRUTH else head


def _lists_as_calls(text: str) -> str:
    pieces, is_list = [], []
    for at, character in enumerate(text):
        if character == "[":
            is_list.append(not re.fullmatch(r"\w", text[at - 1 : at]))
            pieces.append(f"{_LIST}(" if is_list[-1] else character)
        else:
            pieces.append(")" if character == "]" and is_list and is_list.pop() else character)
    return "".join(pieces)


class _SpellingElaborator(Elaborator):
    def _check_integers(self, node: Expression, values: Mapping[Term, Term], body: Term) -> None:
        """`parse` has checked them, with the definitions written out."""

    def term(self, node: Expression, scope: Scope, depth: int) -> Term:
        if node.kind is Kind.CALL and node.symbol == _LIST and _LIST not in {*scope.functions, *scope.definitions}:
            return self._list(node, scope, depth + 1)
        term = super().term(node, scope, depth)
        respelt = (node.is_number() and term != ZERO) or (node.kind is Kind.CALL and node.symbol == "ln")
        return Term(term.op, *term.args, name=node.symbol, value=term.value) if respelt else term

    def _list(self, node: Expression, scope: Scope, depth: int) -> Term:
        """A vector, or a matrix by its rows, in the standard basis."""
        terms = []
        for at, operand in enumerate(node.operands, 1):
            entry, unit = self.term(operand, scope, depth), Term("unit", lift(at))
            is_row = operand.symbol == _LIST and entry.sort == VECTOR
            terms += [x.args[0] * Term("outer", unit, x.args[1]) for x in entry.args] if is_row else [entry * unit]
        return Term("+", *terms)

    def _relation(self, sign: tuple[str, int], left: Term, right: Term) -> Term:
        if left.sort != right.sort:  # `parse` allows that only for a 0
            left, right = (_zero(b.sort) if a.sort == NUMBER else a for a, b in ((left, right), (right, left)))
        return super()._relation(sign, left, right)


def _zero(sort: str) -> Term:
    return Term(_KINDS[sort], name="0")
