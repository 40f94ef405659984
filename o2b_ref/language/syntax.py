"""The grammar of formulas, and their translation into kernel terms. Reading a formula never runs code."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from ..errors import InputError
from ..kernel.limits import (
    MAX_BITS,
    MAX_DIGITS,
    MAX_EXPONENT,
    MAX_TERM_NODES,
    LimitExceeded,
    Rejected,
    bounded,
    size_in_bits,
)
from ..kernel.terms import NUMBER, ONE, OPERATORS, TRUTH, VECTOR, ZERO, Term, all_of, lift, substitute
from ..kernel.validity import domain
from ..messages import quoted, suggestion

MAX_NESTING = 50
MAX_LENGTH = 20_000
NAME = r"[A-Za-z_][A-Za-z0-9_]*"
CONSTANTS = {"e": Term("exp", ONE), "pi": Term("pi")}

_GRAMMAR = rf"""
    ?formula: sum (RELATION sum)*
    ?sum: product ((PLUS | MINUS) product)*
    ?product: signed ((TIMES | OVER) signed)*
    ?signed: (PLUS | MINUS) signed | power
    ?power: atom (POWER signed)?
    ?atom: NUMBER | NAME | call | element | "(" sum ")"
    call: NAME "(" formula ("," formula)* ")"
    element: NAME "[" sum "]"

    RELATION: "<=" | ">=" | "==" | "!=" | "<" | ">"
    PLUS: "+"
    MINUS: "-"
    POWER.2: "^" | "**"
    TIMES: "*"
    OVER: "/"
    NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
    NAME: /{NAME}/
    %ignore /\s+/
"""
_ARGUMENTS = {
    **dict.fromkeys(("sqrt", "exp", "log", "ln", "abs", "floor", "ceil"), "one number"),
    **dict.fromkeys(("max", "min"), "two or more numbers"),
    "norm": "one vector",
    "dot": "two vectors",
    "sum": "a term, an index name, and the first and last index",
    "forall": "a relation, an index name, and the first and last index",
}
_INSTEAD = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "–": "-", "×": "*", "·": "*", "|": "abs(...)"}
Node = Tree[Token] | Token


@dataclass(frozen=True)
class Scope:
    """What names mean in one claim. A definition maps a name to its index, if it is a sequence, and its body."""

    integers: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    definitions: Mapping[str, tuple[Term | None, Term]] = field(default_factory=dict)
    indices: frozenset[str] = frozenset()

    def binding(self, index: str) -> Scope:
        return replace(self, indices=self.indices | {index})


def parse(text: str, scope: Scope, sort: str | None = None) -> Term:
    """Read a statement (`sort` TRUTH), a number, a vector, or with no `sort` either of the last two."""
    _check_size(text)
    try:
        tree = parse_tree(text)
    except UnexpectedCharacters as error:
        hint = f"; write {_INSTEAD[error.char]}" if error.char in _INSTEAD else ""
        raise InputError(f"unexpected '{error.char}'{hint}", text=text, offset=error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        raise _unexpected(text, error.token) from None
    term = Reader(text).read(tree, scope, 0)
    if sort == TRUTH and term.sort != TRUTH:
        raise InputError("a relation such as <= or == is missing", text=text, offset=len(text.rstrip()))
    if term.sort != sort and (sort is not None or term.sort == TRUTH):
        raise InputError(f"a {sort or 'number or a vector'} is needed here", text=text)
    return term


def core_names(text: str) -> tuple[set[str], set[str]] | None:
    """The plain names and the sequences in a text, or None if it is not grammatical or calls no known function."""
    try:
        pending = [parse_tree(text)]
    except UnexpectedInput:
        return None
    names, sequences = set(), set()
    while pending:
        node = pending.pop()
        if isinstance(node, Token):
            names.update([str(node)] if node.type == "NAME" else [])
        elif node.data == "call" and node.children[0] not in _ARGUMENTS:
            return None
        else:
            sequences.update([str(node.children[0])] if node.data == "element" else [])
            pending += node.children[node.data in ("call", "element") :]
    return names, sequences


@lru_cache(maxsize=4096)
def parse_tree(text: str) -> Node:
    return _parser().parse(text)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="formula", parser="lalr", lexer="basic")


def _check_size(text: str) -> None:
    depth = 0
    for bracket in re.finditer(r"[][()]", text):
        depth += 1 if bracket[0] in "([" else -1
        if depth > MAX_NESTING:
            raise InputError(f"nesting is past the limit of {MAX_NESTING} levels", text=text, offset=bracket.start())
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula is past the limit of {MAX_LENGTH:,} characters", text=text, offset=MAX_LENGTH)


def _unexpected(text: str, token: Token) -> InputError:
    if token.type == "$END":
        cause = "a ')' is missing" if text.count("(") > text.count(")") else "the formula ends too soon"
        return InputError(cause, text=text, offset=len(text.rstrip()))
    offset = token.start_pos or 0
    follows_value = re.search(r"[\w.)\]]\s*$", text[max(0, offset - 80) : offset])
    hint = "; a product needs '*'" if follows_value and token.type in ("NAME", "NUMBER", "LPAR") else ""
    return InputError(f"unexpected {quoted(token)}{hint}", text=text, offset=offset)


class Reader:
    """Turns one parse tree into a term, checking sorts and the size of its constants on the way."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._expanded = 0
        self._rationals: dict[Term, Fraction | None] = {}

    def error(self, cause: str, node: Node) -> InputError:
        while isinstance(node, Tree):
            node = node.children[0]
        return InputError(cause, text=self.text, offset=node.start_pos or 0)

    def read(self, node: Node, scope: Scope, depth: int) -> Term:
        if depth > MAX_NESTING:
            raise self.error(f"nesting is past the limit of {MAX_NESTING} levels", node)
        try:
            if isinstance(node, Token):
                return _number(node) if node.type == "NUMBER" else self._name(node, None, scope)
            term = self._compound(node, scope, depth + 1)
            self._rational(term)
        except LimitExceeded as error:
            raise self.error(str(error), node) from None
        return term

    def _compound(self, node: Tree[Token], scope: Scope, depth: int) -> Term:
        head, *rest = node.children
        if node.data == "call":
            return self._call(head, rest, scope, depth)
        if node.data == "element":
            return self._name(head, self.read(rest[0], scope, depth), scope)
        if node.data == "signed":
            operand = self.read(rest[0], scope, depth)
            return self._build("-" if head == "-" else "+", head, operand)
        operands, operators = [self.read(child, scope, depth) for child in node.children[::2]], node.children[1::2]
        if node.data == "formula":
            links = zip(operators, pairwise(operands), strict=True)
            return all_of(*(self._relation(operator, *sides) for operator, sides in links))
        if node.data == "power":
            return self._build("^", operators[0], *operands)
        parts = operands[:1]
        for operator, operand in zip(operators, operands[1:], strict=True):
            if node.data == "sum":
                self._build("+", operator, parts[0], operand)
                parts.append(-operand if operator == "-" else operand)
            elif operator == "*":
                parts.append(operand)
            else:
                parts = [self._build("/", operator, self._product(parts, operators[0]), operand)]
        return Term("+", *parts) if node.data == "sum" else self._product(parts, operators[0])

    def _product(self, factors: list[Term], at: Node) -> Term:
        return factors[0] if len(factors) == 1 else self._build("*", at, *factors)

    def _relation(self, operator: Node, left: Term, right: Term) -> Term:
        if (left.sort, right) == (VECTOR, ZERO):
            right = ZERO * left
        if (left, right.sort) == (ZERO, VECTOR):
            left = ZERO * right
        return self._build(str(operator), operator, left, right)

    def _build(self, op: str, at: Node, *args: Term) -> Term:
        try:
            return Term(op, *args)
        except LimitExceeded:
            raise
        except Rejected:
            sorts = " and ".join("a relation" if arg.sort == TRUTH else f"a {arg.sort}" for arg in args[:4])
            takes = f"; it takes {_ARGUMENTS[op]}" if op in _ARGUMENTS else ""
            hint = " (list a vector's name under 'vectors')" if op in ("dot", "norm") else ""
            raise self.error(f"'{at}' does not apply to {sorts}{takes}{hint}", at) from None

    def _call(self, name: Node, nodes: list[Node], scope: Scope, depth: int) -> Term:
        op = "log" if name == "ln" else str(name)
        if op not in _ARGUMENTS:
            hint = suggestion(op, _ARGUMENTS, "functions") if len(op) > 2 else "; a product needs '*'"
            raise self.error(f"unknown function {quoted(op)}{hint}", name)
        if not OPERATORS[op].binds:
            return self._build(op, name, *(self.read(node, scope, depth) for node in nodes))
        if len(nodes) != 4 or not isinstance(nodes[1], Token) or nodes[1].type != "NAME" or nodes[1] in CONSTANTS:
            raise self.error(f"'{op}' takes {_ARGUMENTS[op]}; 'e' and 'pi' cannot be an index", name)
        body = self.read(nodes[0], scope.binding(str(nodes[1])), depth)
        first, last = (self.read(node, scope, depth) for node in nodes[2:])
        return self._build(op, name, body, Term("int", name=str(nodes[1])), first, last)

    def _name(self, token: Node, index: Term | None, scope: Scope) -> Term:
        name, subscript = str(token), () if index is None else (index,)
        if index is not None and (index.sort != NUMBER or name in {*CONSTANTS, *scope.indices, *scope.integers}):
            raise self.error("only a sequence of reals or of vectors takes an index, which is a number", token)
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name in scope.indices or name not in scope.definitions:
            integer = name in scope.indices or name in scope.integers
            return Term("int" if integer else "vector" if name in scope.vectors else "real", *subscript, name=name)
        parameter, body = scope.definitions[name]
        if (parameter is None) != (index is None):
            raise self.error(f"'{name}' is defined {'without' if parameter is None else 'with'} an index", token)
        if hidden := {variable.name for variable in body.free - {parameter}} & scope.indices:
            k = min(hidden)
            raise self.error(f"'{name}' depends on '{k}', which is an index here; define '{name}[{k}]'", token)
        self._expanded += body.nodes
        if self._expanded > MAX_TERM_NODES:
            raise LimitExceeded(f"written out, the formula is past the limit of {MAX_TERM_NODES:,} nodes")
        if parameter is None or index is None:
            return body
        if not _is_integer(index) or (parameter not in body.free and domain(index)):
            raise self.error(f"'{name}' is defined, so its index must plainly be an integer", token)
        return substitute(body, {parameter: index})

    def _rational(self, term: Term) -> Fraction | None:
        """The value of plain arithmetic on numbers. Computing it here refuses 9^9^9 before any work is done."""
        if term not in self._rationals:
            args = [self._rational(arg) for arg in term.args]
            if term.op == "^" and args[1] is not None and abs(args[1]) > MAX_EXPONENT:
                raise LimitExceeded(f"an exponent is past the limit of {MAX_EXPONENT:,}")
            known = [arg for arg in args if arg is not None]
            self._rationals[term] = _arithmetic(term, known) if len(known) == len(args) else None
        return self._rationals[term]


def _is_integer(term: Term) -> bool:
    if term.op in ("+", "-", "*"):
        return all(map(_is_integer, term.args))
    return term.op in ("int", "floor", "ceil") or (term.op == "num" and term.value.denominator == 1)


def _arithmetic(term: Term, args: list[Fraction]) -> Fraction | None:
    match term.op:
        case "num":
            return term.value
        case "-":
            return -args[0]
        case "+" | "*":
            total = args[0]
            for arg in args[1:]:
                total = bounded(total + arg if term.op == "+" else total * arg)
            return total
        case "/" if args[1]:
            return bounded(args[0] / args[1])
        case "^" if args[0] and args[1].denominator == 1:
            if (size_in_bits(args[0]) - 1) * abs(args[1]) > MAX_BITS:
                raise LimitExceeded(f"a number is past the limit of {MAX_DIGITS:,} digits")
            return bounded(args[0] ** args[1].numerator)
    return None


def _number(text: str) -> Term:
    digits, _, exponent = text.lower().partition("e")
    if len(digits) > MAX_DIGITS or len(exponent) > 20 or abs(int(exponent or 0)) > MAX_DIGITS:
        raise LimitExceeded(f"a number is past the limit of {MAX_DIGITS:,} digits")
    return lift(Fraction(text))
