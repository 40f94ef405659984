"""The core parser: from text in core syntax to a surface tree. Parsing a formula never runs code."""

import re
from collections.abc import Callable, Set
from functools import cache, lru_cache

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from ..errors import InputError
from ..kernel.terms import OPERATORS
from ..messages import quoted
from .operators import NOTATIONS
from .surface import SEVERAL_VARIABLES, Expression, Kind, Span

MAX_NESTING = 50
MAX_LENGTH = 20_000
NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_NAMES = rf"\s*{NAME}\s*(?:,\s*{NAME}\s*)*"
KEY = re.compile(rf"({NAME})(?:\[({_NAMES})\])?(?:\(({_NAMES})\))?")  # a name with its variables: f[t, i](x)
TOO_DEEP = f"nesting is past the limit of {MAX_NESTING} levels"

_GRAMMAR = rf"""
    ?formula: sum (RELATION sum)* | sum IN sum
    ?sum: product ((PLUS | MINUS) product)*
    ?product: unary ((TIMES | OVER) unary)*
    ?unary: (PLUS | MINUS) unary -> signed | power
    ?power: atom (POWER unary)?
    ?atom: NUMBER -> number | (NAME | IN) -> name | call | element | application | "(" sum ")"
    call: NAME "(" formula ("," formula)* RPAR
    element: (NAME | IN) "[" sum ("," sum)* RSQB
    application: (call | element) "(" formula ("," formula)* RPAR

    RELATION: "<=" | ">=" | "==" | "!=" | "<" | ">"
    IN: "in"
    PLUS: "+"
    MINUS: "-"
    POWER.2: "^" | "**"
    TIMES: "*"
    OVER: "/"
    RPAR: ")"
    RSQB: "]"
    NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
    NAME: /{NAME}/
    %ignore /\s+/
"""
_INSTEAD = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "–": "-", "×": "*", "·": "*", "|": "abs(...)"}
_Children = list[Expression | Token]


def called() -> dict[str, str]:
    """The operator for each name that is a function in every claim."""
    return {call: operator for operator, notation in NOTATIONS.items() for call in notation.calls if not notation.word}


def words() -> dict[str, str]:
    """The operator for each name that is special only where it is called."""
    return {call: operator for operator, notation in NOTATIONS.items() for call in notation.calls if notation.word}


def parse_tree(text: str) -> Expression:
    """The surface tree of a text. An error names the cause, and its place in the text."""
    depth = 0
    for bracket in re.finditer(r"[][()]", text):
        depth += 1 if bracket[0] in "([" else -1
        if depth > MAX_NESTING:
            raise InputError(TOO_DEEP, text=text, offset=bracket.start())
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula is past the limit of {MAX_LENGTH:,} characters", text=text, offset=MAX_LENGTH)
    return _parsed(text)


def is_core(text: str, functions: Set[str] = frozenset(), values: Set[str] = frozenset()) -> bool:
    """Whether a text fits the grammar, and calls only the language's functions and these of its claim.

    One of the `words` that the claim also uses as one of its `values` makes a product with a term in brackets.
    """
    try:
        tree = _parsed(text)
    except InputError:
        return False
    known, special = {*called(), *functions}, words()

    def is_call(node: Expression) -> bool:
        if node.kind is Kind.APPLICATION:
            head = node.operands[0]
            return head.symbol in functions if head.kind is Kind.ELEMENT else head.symbol == "fn"
        may_be_a_factor = len(node.operands) == 1 and node.operands[0].kind is not Kind.CHAIN
        return node.symbol in known or (node.symbol in special and not (may_be_a_factor and node.symbol in values))

    return all(is_call(node) for node in tree.walk() if node.kind in (Kind.CALL, Kind.APPLICATION))


def core_tree(text: str) -> Expression | None:
    """The surface tree of a text, or None for one that is not grammatical or is past a limit."""
    try:
        tree = parse_tree(text)
    except InputError:
        return None
    return tree if tree.depth <= MAX_NESTING + 1 else None


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Expression:
    try:
        tree = _parser().parse(text)
    except UnexpectedCharacters as error:
        hint = f"; write {_INSTEAD[error.char]}" if error.char in _INSTEAD else ""
        raise InputError(f"unexpected '{error.char}'{hint}", text=text, offset=error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        raise _unexpected(text, error.token) from None
    assert isinstance(tree, Expression)
    return tree


def _unexpected(text: str, token: Token) -> InputError:
    if token.type == "$END":
        cause = "a ')' is missing" if text.count("(") > text.count(")") else "the formula ends too soon"
        return InputError(cause, text=text, offset=len(text.rstrip()))
    offset = token.start_pos or 0
    follows_value = re.search(r"[\w.)\]]\s*$", text[max(0, offset - 80) : offset])
    hint = "; a product needs '*'" if follows_value and token.type in ("NAME", "NUMBER", "LPAR") else ""
    return InputError(f"unexpected {quoted(token)}{hint}", text=text, offset=offset)


def _span(child: Expression | Token) -> Span:
    return Span(child.start_pos or 0, child.end_pos or 0) if isinstance(child, Token) else child.span or Span(0, 0)


def _node(kind: Kind, children: _Children) -> Expression:
    """A rule starts with its symbol, or else has a sign between each two operands."""
    head, span = children[0], Span(_span(children[0]).start, _span(children[-1]).end)
    operands = tuple(child for child in children if isinstance(child, Expression))
    if kind is Kind.APPLICATION:
        return Expression(kind, "", operands, span=span)
    if isinstance(head, Expression):
        signs = children[1::2]
        return Expression(kind, "", operands, tuple(map(str, signs)), span, tuple(_span(sign).start for sign in signs))
    binds = kind is Kind.CALL and (op := called().get(head) or words().get(head)) and OPERATORS[op].binds
    is_mutual = kind is Kind.CALL and head == "independent" and len(operands) == 4
    named = len(operands) > 1 and all(x.is_name() for x in operands[1 : None if head in SEVERAL_VARIABLES else 2])
    return Expression(Kind.BINDER if (binds or is_mutual) and named else kind, str(head), operands, span=span)


def _rule(kind: Kind) -> Callable[[object, _Children], Expression]:
    return lambda _, children: _node(kind, children)


class _Builder(Transformer[Token, Expression]):
    formula, sum, product, power = map(_rule, (Kind.CHAIN, Kind.SUM, Kind.PRODUCT, Kind.POWER))
    signed, number, name, call, element = map(_rule, (Kind.SIGNED, Kind.NUMBER, Kind.NAME, Kind.CALL, Kind.ELEMENT))
    application = _rule(Kind.APPLICATION)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="formula", parser="lalr", lexer="basic", transformer=_Builder())
