"""Spellings that would translate without trouble, but that a paper often uses for something else. They are refused."""

import re
from collections.abc import Sequence, Set
from itertools import pairwise

from ...messages import quoted
from .bars import STARTS_A_VALUE
from .grammar import Node
from .lexer import Lexeme
from .names import Vocabulary, symbol_of, symbols_in
from .quantifiers import quantified
from .ranges import Range, limits_of
from .source import Source
from .symbols import GREEK
from .unsupported import DERIVATIVE, IDENTITY, INVERSE, operator_named

_OPERATORS = frozenset({"lg", "mod", "sgn", "sign", "sin", "cos", "tan", "tanh", "sinh", "cosh", "Var", "Cov", "Pr"})
_RENAME_I = f"rename I if it is a number; {IDENTITY}"
_OF_COMPLEX_NUMBERS = frozenset({"Re", "Im", "arg"})
_OF_MATRICES = frozenset({"tr", "Tr", "det", "diag", "rank", "trace", "inv", "inverse", "integral", "integrate"})


def check_tokens(source: Source, tokens: Sequence[Lexeme], names: set[str], declared: Set[str]) -> None:
    """Refuse a name that is an operator in papers, such as `sign`, `tr` or an upright d, unless it is `declared`."""
    for token, after in (pair for pair in pairwise(tokens) if pair[0].text not in declared):
        upright = token.font not in ("", "arrow", "calligraphic") and token.text in ("E", "P")
        known = (
            token.font == "operatorname"
            or upright
            or token.text in (_OPERATORS | _OF_MATRICES | _OF_COMPLEX_NUMBERS) - names
        )
        if token.kind in ("NAME", "WORD") and known and after.kind in (*STARTS_A_VALUE, "WORD"):
            advice = operator_named(token.text) or "give its value a name"
            cause = f"{quoted(token.text)} is not an operation of the claim syntax; {advice}"
            raise source.error(f"{cause}, or write * for a product", token.start)
        if token.kind == "NAME" and token.text == "d" and token.font in ("mathrm", "text", "textrm"):
            raise source.error(f"an upright d is a differential; {DERIVATIVE}", token.start)
        if token.kind == "NAME" and token.text == "i" and token.font == "mathrm":
            raise source.error("an upright i is the imaginary unit; claims have no complex numbers", token.start)


def check_tree(source: Source, tree: Node, vocabulary: Vocabulary, indices: frozenset[str]) -> None:
    """Refuse forms such as d/dx, [x] and A + λI. `indices` are the names that the formula or its key binds."""
    _check_brackets(source, tree, vocabulary)
    for node in tree.walk():
        if node.kind in ("statement", "term"):
            _check_intervals(source, node, vocabulary)
        if node.head.kind == "SUM" and (span := limits_of(node)) and span.is_interval:
            for end in (end for end in (span.first, span.last) if end.kind == "NAME"):
                if end.text not in vocabulary.integers | indices:
                    raise source.error(f"list '{end.text}' under 'integers', or write its floor or ceiling", end.start)
        elif node.kind == "NAME" and "i" in indices and source.text[node.start : node.end] in ("pi", "xi"):
            advice = f"write {node.text[0]}_i, or the Greek letter"
            raise source.ambiguous(node.start, node.end, "a Greek letter", f"{node.text[0]}[i]", advice)
        elif node.kind == "FRAC" and _is_derivative(*(part.bare.items("term") for part in node.parts)):
            raise source.ambiguous(
                node.start, node.end, "a quotient", "a derivative", "give a derivative a name, or cancel d"
            )
        elif node.text == "||" and any(term.text in ("Sigma", "Lambda") for term in node.parts[0].items("sum")):
            raise source.ambiguous(
                node.start, node.end, "an absolute value", "a determinant", f"write abs(...); {INVERSE}"
            )
        elif node.kind == "chain" and "I" not in vocabulary.matrices and _equals_identity(node):
            raise source.ambiguous(node.start, node.end, "numbers", "matrices", _RENAME_I)
        elif node.kind == "sum":
            if "I" not in vocabulary.matrices and _adds_identity(node):
                raise source.ambiguous(node.start, node.end, "numbers", "matrices", _RENAME_I)
            for sign, term in pairwise(node.parts):
                if sign.text == "-" and term.text == "{}" and term.parts[0].kind == "sum":
                    raise source.error("braces do not show, so they may not be meant to group; write ( )", term.start)
        elif node.kind == "SUP" and _is_label(node.parts[0].bare, source, vocabulary):
            raise source.ambiguous(node.start, node.end, "a power", "part of a name", "write a label as a subscript")


def _check_intervals(source: Source, node: Node, vocabulary: Vocabulary) -> None:
    """After a quantifier or under an extremum, 0 <= x <= 1 may be a range of reals."""
    whole = quantified(node) if node.kind == "statement" else None
    extrema = (part for part in node.parts if part.head.kind == "SUM" and part.head.text not in ("sum", "prod"))
    for span in whole.ranges if whole else filter(None, map(limits_of, extrema)):
        if span.is_interval and span.index not in vocabulary.integers and not _counts(node, span):
            real = rf"write {span.index} \in [a, b] for reals" if whole else "an extremum takes no interval of reals"
            advice = f"write {span.index} = 1, ..., T for whole numbers; {real}"
            raise source.ambiguous(node.start, node.end, "for all whole numbers in the range", "for all reals", advice)


def _check_brackets(source: Source, tree: Node, vocabulary: Vocabulary) -> None:
    """Square brackets or braces that group nothing, as in [x] and {n/2}, may take the integer or fractional part."""
    whole = Node("sum", "", tree.start, tree.end, (tree,))
    for node in (node for node in whole.walk() if node.kind in ("chain", "sum", "term", "group")):
        for before, part in pairwise([node, *node.parts]):
            if part.scripts and part.head.parts and part.head.parts[0].kind == "SQRT" and part.scripts[0].kind == "SUP":
                part = part.head
            if part.text not in ("[]", "\\{\\}") or len(part.parts) != 1 or before.text == "in":
                continue
            symbol = symbol_of(before) if before is not node else None
            applied = node.kind == "term" and (before.head.kind in ("SUM", "FUNCTION") or (symbol and not symbol.rest))
            inside = part.parts[0]
            factors = inside.items("term")
            simple = inside.kind != "sum" and (len(factors) < 3 or factors[1].kind == "OVER")
            quotient = inside.kind == "FRAC" or [factor.kind for factor in factors[1:2]] == ["OVER"]
            applied = applied and not (quotient and before.head.kind != "FUNCTION" and _may_be_rounded(inside))
            rounds = node.kind == "sum" and _is_shifted(inside)
            idle = rounds or node.kind == "chain" or (simple and not applied)
            if idle and not _is_statement(inside, vocabulary) and inside.names().isdisjoint(vocabulary.vector_letters):
                other = "its integer part" if part.text == "[]" else "its fractional part"
                text = " ".join(source.text[inside.start : inside.end].split())
                raise source.ambiguous(part.start, part.end, text, other, "write round brackets, or a floor")


def _is_statement(node: Node, vocabulary: Vocabulary) -> bool:
    is_named = (symbol := symbol_of(node)) is not None and symbol.stem in vocabulary.statements
    return is_named or node.kind in ("chain", "logic", "statement", "given")


def _adds_identity(total: Node) -> bool:
    """As A + λI does."""
    terms = [term.items("term") for term in total.parts]
    scaled = any(len(factors) == 2 and factors[0].text in GREEK and factors[1].text == "I" for factors in terms)
    return scaled and any(name[0].isupper() for name in total.names() - {"I"})


def _equals_identity(chain: Node) -> bool:
    """As A B = I does."""
    products = (side.parts for side in chain.parts if side.kind == "term" and all(p.kind != "OVER" for p in side.parts))
    capitals = any(all(factor.head.text.isupper() for factor in factors) for factors in products)
    return capitals and any(side.text == "I" for side in chain.parts)


def _is_shifted(total: Node) -> bool:
    """Whether it is one term with names and another without, as x + 1/2."""
    return sorted(bool(term.names()) for term in total.items("sum") if term.kind != "SIGN") == [False, True]


def _may_be_rounded(quotient: Node) -> bool:
    """Whether it is like n/k or n/p^k. With an element of a sequence in it, the brackets only hold a term together."""
    return not any(symbol.subscript for symbol, _ in symbols_in(quotient))


def _counts(relation: Node, span: Range) -> bool:
    """Whether the variable of an interval is plainly an index. The t of B_t for 0 <= t <= 1 is not."""
    return span.index in _subscripts(relation) and (span.index in set("ijklmn") or bool(span.last.names()))


def _subscripts(relation: Node) -> set[str]:
    """The names in subscripts and in square brackets after a symbol."""
    found: set[str] = set()
    for symbol, after in symbols_in(relation):
        found |= symbol.subscript.names() if symbol.subscript else set()
        found |= after.names() if after is not None and after.head.text == "[]" else set()
    for node in (node for node in relation.walk() if node.head.text in ("[]", "()", "nabla")):
        found.update(*(script.names() for script in node.scripts if script.kind == "SUB"))
    return found


def _is_derivative(top: Sequence[Node], bottom: Sequence[Node]) -> bool:
    return top[0].head.text == bottom[0].text == "d" and len(bottom) == 2 and symbol_of(bottom[1]) is not None


def _is_label(exponent: Node, source: Source, vocabulary: Vocabulary) -> bool:
    """As in x^{\\mathrm{opt}}: a word that occurs nowhere but in exponents."""
    if exponent.kind != "NAME" or len(exponent.text) < 2 or exponent.text in GREEK | vocabulary.in_core:
        return False
    return bool(re.match(r"\\(?:math|text|operator)", source.text[exponent.start :]))
