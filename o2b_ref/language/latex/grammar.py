"""The grammar of LaTeX: from tokens to a layout tree, which leaves open how far an operator reaches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from lark import Lark, Token, Tree, UnexpectedToken

from ...messages import quoted
from ..parser import MAX_NESTING, TOO_DEEP
from .bars import ENDS_A_VALUE, STARTS_A_VALUE, pair_bars
from .lexer import Lexeme
from .source import Source
from .spellings import MEANS
from .unsupported import CONDITION

_GRAMMAR = """
    ?statement: FORALL? logic (((COMMA | COLON) FORALL? | FORALL) logic)*
    ?logic: NOT* chain (CONNECTIVE NOT* chain)*
    ?chain: sum (RELATION sum)*
    ?sum: SIGN? term (SIGN SIGN? term)*
    ?term: factor (((TIMES | OVER) SIGN?)? factor)*
    ?factor: primary (script | MARK | LABEL)*
    ?primary: NUMBER | NAME | FUNCTION | SUM | OPERATOR | DOTS | INFINITY | NUMBERS | OTHERWISE | group | command
    script: (SUP | SUB) SIGN? argument
    command: (FRAC | ROOT) argument argument | (SQRT | ACCENT) argument
    ?argument: NUMBER | NAME | INFINITY | group | command
    group: OPEN statement (GIVEN statement)? CLOSE

    %declare NUMBER NAME FUNCTION SUM DOTS INFINITY FRAC ROOT SQRT ACCENT SUP SUB MARK LABEL
    %declare OPEN CLOSE RELATION SIGN TIMES OVER COMMA COLON FORALL CONNECTIVE NOT OPERATOR NUMBERS OTHERWISE
    %declare GIVEN
"""


@dataclass(frozen=True, eq=False)
class Node:
    """A token, or a rule of the grammar with its parts. A group's `text` is its two brackets.

    A group with a condition has one part, a "given", of the group without it and the condition.
    """

    kind: str
    text: str
    start: int
    end: int
    parts: tuple[Node, ...] = ()
    separators: tuple[str, ...] = ()  # of a group, what stands between each two parts

    def items(self, kind: str) -> tuple[Node, ...]:
        """Its parts as a rule of this kind, which may have just one."""
        return self.parts if self.kind == kind else (self,)

    @property
    def head(self) -> Node:
        """A factor without its scripts."""
        return self.items("factor")[0]

    @property
    def scripts(self) -> tuple[Node, ...]:
        return self.items("factor")[1:]

    @property
    def bare(self) -> Node:
        """Without the braces or parentheses around it."""
        return self.parts[0].bare if self.text in ("{}", "()") and len(self.parts) == 1 else self

    @property
    def in_parentheses(self) -> bool:
        """Whether this script is like that of w^{(t)}."""
        braces = self.parts[0]
        enclosed = braces.text == "{}" and len(braces.parts) == 1 and braces.parts[0].text == "()"
        return enclosed and not any(node.kind in ("OVER", "FRAC") for node in braces.walk())

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending.extend(reversed(node.parts))

    def names(self) -> set[str]:
        return {node.text for node in self.walk() if node.kind == "NAME"}


def parse(source: Source, tokens: Sequence[Lexeme]) -> Node:
    """The layout tree of a formula's tokens."""
    tokens = _without_gaps(source, pair_bars(source, tokens))
    parser = _parser().parse_interactive("")
    for token in tokens:
        try:
            parser.feed_token(Token(token.kind, token.text, token.start, end_pos=token.end))
        except UnexpectedToken:
            if token.kind == "GIVEN":
                raise source.error(CONDITION, token.start) from None
            raise source.error(f"unexpected {quoted(source.text[token.start : token.end])}", token.start) from None
    try:
        return _node(source, parser.feed_token(Token("$END", "")), 0)
    except UnexpectedToken as error:
        cause = "a closing bracket is missing" if "CLOSE" in error.expected else "the formula ends too soon"
        raise source.error(cause, len(source.text.rstrip())) from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="statement", parser="lalr", lexer="basic")


def _without_gaps(source: Source, tokens: Sequence[Lexeme]) -> list[Lexeme]:
    """A wide space between two values sets apart two formulas, a formula and its number, or a quantifier."""
    kept: list[Lexeme] = []
    relations = [token.start for token in tokens if token.kind == "RELATION"] or [0]
    ends_quantifiers = bool(tokens) and tokens[0].kind == "FORALL" and all(token.kind != "COLON" for token in tokens)
    for before, token in zip([None, *tokens], tokens, strict=False):
        starts = token.kind in STARTS_A_VALUE or (token.text == "-" and relations[0] < token.start < relations[-1])
        if before and before.kind == "GAP" and kept and kept[-1].kind in ENDS_A_VALUE and starts:
            if not ends_quantifiers:
                raise source.error("a wide space is not a product; give each formula by itself", before.start)
            kept.append(replace(before, kind="COLON", text=":"))
            ends_quantifiers = False
        if token.kind != "GAP":
            kept.append(token)
    return kept


def _shown(factor: Node) -> Node:
    is_wrapped = factor.text == "{}" and [part.text for part in factor.parts] in (["[]"], ["\\{\\}"])
    return factor.parts[0] if is_wrapped else factor


def _node(source: Source, tree: Tree[Token] | Token, depth: int) -> Node:
    if isinstance(tree, Token):
        return Node(tree.type, str(tree), tree.start_pos or 0, tree.end_pos or 0)
    if depth > 2 * MAX_NESTING:
        raise source.error(TOO_DEEP, 0)
    parts = tuple(_node(source, child, depth + 1) for child in tree.children)
    if tree.data in ("term", "factor"):  # f{(x)} prints as f(x), and SymPy writes it so
        parts = tuple(p.parts[0] if p.text == "{}" and [q.text for q in p.parts] == ["()"] else p for p in parts)
        pairs = zip((None, *parts), parts, strict=False)  # and so does E{[X]} as E[X]
        parts = tuple(_shown(p) if a and a.head.kind == "OPERATOR" and a.head.text in MEANS else p for a, p in pairs)
    first, last = parts[0], parts[-1]
    if tree.data == "group":
        inside = parts[1].items("statement")
        if any(part.kind in ("FORALL", "COLON") for part in inside):
            inside = parts[1:2]
        separators = tuple(part.text for part in inside[1::2])
        group = Node("group", first.text + last.text, first.start, last.end, inside[::2], separators)
        if len(parts) == 3:
            return group
        return replace(
            group, parts=(Node("given", "", parts[2].start, parts[3].end, (group, parts[3])),), separators=()
        )
    if tree.data in ("script", "command"):
        return Node(first.kind, first.text, first.start, last.end, parts[1:])
    return Node(str(tree.data), "", first.start, last.end, parts)
