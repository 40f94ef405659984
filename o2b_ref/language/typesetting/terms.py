"""Terms as mathematics, in the order of their trees. Brackets go wherever a reader could take another meaning."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ...kernel.terms import ONE, TRUTH, Term
from ..operators import NOTATIONS, Precedence
from ..printing import chain_links, number
from . import boxes
from .boxes import THIN, WIDE, Box, Row
from .names import Names


def remarked(term: Term, relation: str) -> Term:
    """The same value, to be set above a brace that says how it compares with 0."""
    return Term("+", term, name=relation)


@dataclass(frozen=True)
class _Set:
    """A typeset term: how tightly it binds, and what its neighbours must know of its two ends."""

    row: Row
    level: Precedence = Precedence.ATOM
    first: str = ""  # "bracket", "digit", "fraction", "sum" or "word"
    last: str = ""  # "digit" or "word"; "sum" if a summation would take in a further factor; "open" if a term too
    like_a_function: bool = False  # before a bracket it could pass for a function, as `Var` or `f_t` could

    def inside(self, level: Precedence) -> _Set:
        return self if self.level >= level else self.bracketed()

    def bracketed(self) -> _Set:
        return _Set((boxes.fenced(self.row),), first="bracket")


class Typesetter:
    """`terms` are all that will be shown together, and `indices` are bound by something other than a term."""

    def __init__(self, terms: Sequence[Term], indices: Iterable[str] = ()) -> None:
        self._names = Names(terms, indices)
        self._done: dict[Term, _Set] = {}

    def row(self, term: Term) -> Row:
        return self._set(term).row

    def vector(self, coordinates: Sequence[Term]) -> Row:
        return (boxes.fenced(boxes.listed(map(self.row, coordinates)), "square"),)

    def _set(self, term: Term) -> _Set:
        if term not in self._done:
            self._done[term] = self._afresh(term)
        return self._done[term]

    def _afresh(self, term: Term) -> _Set:
        args = term.args
        match term.op:
            case "num":
                return _number(term)
            case "real" | "int" | "vector":
                return self._name(term)
            case "pi":
                return _Set((Box(r"\pi"),))
            case "exp" if args[0] == ONE:
                return _Set((Box("e"),))
            case "+" if term.name:
                inner, remark = self._set(args[0]), (boxes.operator(term.name), boxes.numeral("0"))
                inner = (
                    inner.bracketed() if inner.level < Precedence.PRODUCT or inner.last in ("sum", "open") else inner
                )
                return replace(
                    inner, row=(boxes.underbraced(inner.row, remark),), level=min(inner.level, Precedence.POWER)
                )
            case "+" if len(args) > 1:
                return self._sum(args)
            case "+" | "-":
                return _signed(term.op, self._set(args[0]))
            case "*":
                return self._product(args)
            case "/":
                return _Set((boxes.fraction(*map(self.row, args)),), Precedence.POWER, "fraction")
            case "^":
                return self._power(*args)
            case "sqrt":
                return _Set((boxes.root(self.row(args[0])),), Precedence.POWER)
            case "sum":
                return self._summation(*args)
        return self._statement(term) if term.sort == TRUTH else self._application(term)

    def _application(self, term: Term) -> _Set:
        """An operator with brackets of its own, or else its name before its arguments."""
        if term.is_binder or not NOTATIONS[term.op].calls:
            raise NotImplementedError(f"'{term.op}' cannot be typeset")
        arguments = boxes.listed(map(self.row, term.args))
        if NOTATIONS[term.op].fences:
            fenced = boxes.fenced(arguments, term.op)
            ends = "word" if fenced.bars else ""  # two bars that touch would pass for one sign
            return _Set((fenced,), Precedence.ATOM, ends, ends)
        fenced = boxes.fenced(arguments, "curly" if len(term.args) > 1 else "round")
        return _Set((boxes.function(term.name or term.op), fenced), Precedence.POWER, "word", "word")

    def _name(self, term: Term, power: Row = ()) -> _Set:
        index = self.row(term.args[0]) if term.args else ()
        ends = "word" if self._names.is_word(term.name) else ""
        like_a_function = not power and bool(ends or index or "_" in term.name)
        return _Set(
            (self._names.symbol(term.name, index, power),),
            Precedence.POWER if power else Precedence.ATOM,
            ends,
            ends,
            like_a_function,
        )

    def _power(self, base: Term, exponent: Term) -> _Set:
        if base.is_variable or base.is_element:
            return self._name(base, self.row(exponent))
        inner = self._set(base).inside(Precedence.ATOM)
        power = boxes.scripted(boxes.group(*inner.row), above=self.row(exponent))
        return _Set((power,), Precedence.POWER, inner.first, inner.last)

    def _sum(self, terms: Sequence[Term]) -> _Set:
        head = self._set(terms[0])
        parts = [head.bracketed() if terms[0].op == "+" and len(terms[0].args) > 1 else head]
        parts += [self._set(term.args[0] if term.op == "-" else term).inside(Precedence.PRODUCT) for term in terms[1:]]
        row: Row = ()
        for term, part, after in zip(terms, parts, [*parts[1:], None], strict=True):
            unclear = part.last == "open" and after is not None and after.first != "sum"
            sign = (boxes.infix("-" if term.op == "-" else "+"),) if row else ()
            row += sign + (part.bracketed() if unclear else part).row
        return _Set(row, Precedence.SUM)

    def _product(self, factors: Sequence[Term]) -> _Set:
        parts = [self._set(factor) for factor in factors]
        negative = factors[0].op == "-" or factors[0].value < 0
        parts = [part if negative and not at else part.inside(Precedence.PRODUCT) for at, part in enumerate(parts)]
        parts[:-1] = [part.bracketed() if part.last in ("sum", "open") else part for part in parts[:-1]]
        row = parts[0].row
        barred = [at for at, part in enumerate(parts) if any(box.bars for box in part.row)] or [0]
        for at, (left, right) in enumerate(pairwise(parts)):
            between_bars = barred[0] <= at < barred[-1] and not (left.row[-1].bars and right.row[0].bars)
            if between_bars or _needs_a_dot(left, right):  # |a|b|c| could have |b| inside
                row += (boxes.operator("*"),)
            elif "word" in (left.last, right.first):
                row += (THIN,)
            row += right.row
        return _Set(
            row, min(parts[0].level, Precedence.PRODUCT), parts[0].first, parts[-1].last, parts[-1].like_a_function
        )

    def _summation(self, body: Term, index: Term, first: Term, last: Term) -> _Set:
        sign = boxes.summation((*self.row(index), boxes.operator("=="), *self.row(first)), self.row(last))
        inner = self._set(body)
        return _Set(
            (sign, *inner.inside(Precedence.PRODUCT).row),
            Precedence.PRODUCT,
            "sum",
            "sum" if inner.level < Precedence.PRODUCT else "open",
        )

    def _statement(self, term: Term) -> _Set:
        args = term.args
        if links := chain_links(term):
            rest = (box for link in links for box in (boxes.infix(link.op), *self.row(link.args[1])))
            return _Set((*self.row(links[0].args[0]), *rest), Precedence.RELATION)
        if term.op == "forall":
            index, first, last = map(self.row, args[1:])
            limits = boxes.listed([(*index, boxes.operator("=="), *first), (boxes.operator("..."),), last])
            body = self._set(args[0]).inside(Precedence.RELATION)
            return _Set((*body.row, WIDE, replace(boxes.operator("forall"), breaks=True), *limits), Precedence.LOGIC)
        parts = [self._set(arg).inside(Precedence.RELATION).row for arg in args]
        if term.op == "if":
            return _Set((boxes.phrase("if "), *parts[0], boxes.phrase(" then "), *parts[1]), Precedence.LOGIC)
        if term.op == "not":
            return _Set((boxes.phrase("not "), boxes.fenced(self.row(args[0]))), Precedence.RELATION)
        joined = tuple(box for part in parts for box in (boxes.phrase(f" {term.op} "), *part))[1:]
        return _Set(joined or (boxes.phrase("true" if term.op == "and" else "false"),), Precedence.LOGIC)


def _needs_a_dot(left: _Set, right: _Set) -> bool:
    """Side by side they would read as one number, as a mixed number, or as a function at a point."""
    if right.first == "fraction":
        return left.last == "digit" or left.first == "fraction"
    return right.first == "digit" or (right.first == "bracket" and left.like_a_function)


def _signed(sign: str, operand: _Set) -> _Set:
    operand = operand.inside(Precedence.PRODUCT)
    return _Set((boxes.operator(sign), *operand.row), Precedence.SUM, "", operand.last, operand.like_a_function)


def _number(term: Term) -> _Set:
    """In the author's spelling, if the term has one."""
    size = abs(term.value)
    text = term.name or (str(size) if 1 < size.denominator < 100 else number(size))
    digits, _, exponent = text.lower().partition("e")
    digits = ("0" + digits if digits[0] == "." else digits).removesuffix(".")
    if "/" in text:
        result = _Set(
            (boxes.fraction(*((boxes.numeral(part),) for part in text.split("/"))),), Precedence.POWER, "fraction"
        )
    elif exponent:
        sign = (boxes.operator("-"),) if int(exponent) < 0 else ()
        scale = boxes.scripted(boxes.numeral("10"), above=(*sign, boxes.numeral(str(abs(int(exponent))))))
        row = (scale,) if digits == "1" else (boxes.numeral(digits), boxes.operator("*"), scale)
        result = _Set(row, Precedence.PRODUCT, "digit", "digit")
    else:
        result = _Set((boxes.numeral(digits),), Precedence.ATOM, "digit", "digit")
    return _signed("-", result) if term.value < 0 else result
