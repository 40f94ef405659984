"""Terms as mathematics, in the order of their trees. Brackets go wherever a reader could take another meaning."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from ...kernel.terms import ONE, TRUTH, VARIABLES, Term
from ..hiding import hidden
from ..operators import NOTATIONS, Precedence
from ..printing import number
from ..randomness import OMEGA, indices_of
from . import boxes, chance, geometry
from .boxes import THIN, Box, Row
from .names import Names
from .pieces import Piece
from .statements import statement


def remarked(term: Term, relation: str) -> Term:
    """The same value, to be set above a brace that says how it compares with 0."""
    return Term("+", term, name=relation)


class Typesetter:
    """`terms` are all that will be shown together, and `indices` are bound by something other than a term.

    The outcome of a claim's own formulas, `OMEGA`, goes without saying.
    """

    def __init__(self, terms: Sequence[Term], indices: Iterable[str] = ()) -> None:
        self.names = Names(terms, indices)
        self._done: dict[Term, Piece] = {}

    def row(self, term: Term) -> Row:
        return self.piece(term).row

    def vector(self, coordinates: Sequence[Term]) -> Row:
        return (boxes.fenced(boxes.listed(map(self.row, coordinates)), "square"),)

    def meaning(self, head: Row, body: Term, sign: str = "==") -> Row:
        """A name, and what it stands for."""
        return (*head, boxes.phrase(" mean ") if body.sort == TRUTH else boxes.infix(sign), *self.row(body))

    def signature(self, name: str, arguments: Sequence[str], value: str) -> Row:
        """A function with its sorts, each "real" or "vector"."""
        *inputs, output = (geometry.values_of(self, Term(kind, name="x")) for kind in (*arguments, value))
        product = tuple(box for row in inputs for box in (boxes.operator("times"), *row))[1:]
        return (self.names.symbol(name), boxes.operator(":"), *product, boxes.operator("to"), *output)

    def piece(self, term: Term) -> Piece:
        if term not in self._done:
            self._done[term] = self._afresh(hidden(term, OMEGA) if OMEGA in term.free else term)
        return self._done[term]

    def _afresh(self, term: Term) -> Piece:
        args = term.args
        if not (term.op == "+" and term.name) and (piece := chance.set_out(self, term) or geometry.set_out(self, term)):
            return piece
        match term.op:
            case "num":
                return _number(term)
            case op if op in VARIABLES:
                return self._name(term)
            case "pi":
                return Piece((Box(r"\pi"),))
            case "exp" if args[0] == ONE:
                return Piece((Box("e"),))
            case "+" if term.name:
                inner, remark = self.piece(args[0]), (boxes.operator(term.name), boxes.numeral("0"))
                inner = (
                    inner.bracketed() if inner.level < Precedence.PRODUCT or inner.last in ("sum", "open") else inner
                )
                return replace(
                    inner, row=(boxes.underbraced(inner.row, remark),), level=min(inner.level, Precedence.POWER)
                )
            case "+" if len(args) > 1:
                return self._sum(args)
            case "+" | "-":
                return _signed(term.op, self.piece(args[0]))
            case "*" | "@":
                return self._product(args)
            case "/":
                return Piece((boxes.fraction(*map(self.row, args)),), Precedence.POWER, "fraction")
            case "^":
                return self.raised(args[0], self.row(args[1]))
            case "sqrt":
                return Piece((boxes.root(self.row(args[0])),), Precedence.POWER)
            case "sum" | "prod":
                return self._summation(term)
            case "max_over" | "min_over" | "sup" | "inf":
                return self._extremum(term)
            case "cases":
                return self._cases(term)
            case "indicator":
                return Piece((boxes.INDICATOR, boxes.fenced(self.row(args[0]), "square")), first="word", last="word")
        return statement(self, term) if term.sort == TRUTH else self._application(term)

    def _application(self, term: Term) -> Piece:
        """An operator with brackets of its own, or else its name before its arguments."""
        if term.is_binder or not NOTATIONS[term.op].calls:
            raise NotImplementedError(f"'{term.op}' cannot be typeset")
        arguments = boxes.listed(map(self.row, term.args))
        if NOTATIONS[term.op].fences:
            fenced = boxes.fenced(arguments, term.op)
            ends = "word" if fenced.bars else ""  # two bars that touch would pass for one sign
            return Piece((fenced,), Precedence.ATOM, ends, ends)
        if NOTATIONS[term.op].word:
            return Piece((boxes.word(term.op), boxes.fenced(arguments)), Precedence.POWER, "word", "word")
        fenced = boxes.fenced(arguments, "curly" if len(term.args) > 1 else "round")
        return Piece((boxes.function(term.name or term.op), fenced), Precedence.POWER, "word", "word")

    def _name(self, term: Term, power: Row = ()) -> Piece:
        indices = indices_of(term)
        index = boxes.listed(map(self.row, indices))
        ends = "word" if self.names.is_word(term.name) else ""
        if outcome := chance.at_outcome(self, term.args[len(indices) :]):
            value = boxes.scripted(boxes.group(self.names.symbol(term.name, index), *outcome), above=power)
            return Piece((value,), Precedence.POWER if power else Precedence.ATOM, ends, "word", not power)
        like_a_function = not power and bool(ends or index or "_" in term.name)
        return Piece(
            (self.names.symbol(term.name, index, power),),
            Precedence.POWER if power else Precedence.ATOM,
            ends,
            ends,
            like_a_function,
        )

    def raised(self, base: Term, above: Row) -> Piece:
        if base.is_variable or base.is_element:
            return self._name(base, above)
        inner = self.piece(base).inside(Precedence.ATOM)
        power = boxes.scripted(boxes.group(*inner.row), above=above)
        return Piece((power,), Precedence.POWER, inner.first, inner.last)

    def _sum(self, terms: Sequence[Term]) -> Piece:
        head = self.piece(terms[0])
        parts = [head.bracketed() if terms[0].op == "+" and len(terms[0].args) > 1 else head]
        parts += [self.piece(term.args[0] if term.op == "-" else term).inside(Precedence.PRODUCT) for term in terms[1:]]
        row: Row = ()
        for term, part, after in zip(terms, parts, [*parts[1:], None], strict=True):
            unclear = part.last == "open" and after is not None and after.first != "sum"
            sign = (boxes.infix("-" if term.op == "-" else "+"),) if row else ()
            row += sign + (part.bracketed() if unclear else part).row
        return Piece(row, Precedence.SUM)

    def _product(self, factors: Sequence[Term]) -> Piece:
        parts = [self.piece(factor) for factor in factors]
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
        return Piece(
            row, min(parts[0].level, Precedence.PRODUCT), parts[0].first, parts[-1].last, parts[-1].like_a_function
        )

    def _summation(self, term: Term) -> Piece:
        index, first, last = map(self.row, term.args[1:])
        return self._led_by(boxes.large(term.op, (*index, boxes.operator("=="), *first), last), term.args[0])

    def _extremum(self, term: Term) -> Piece:
        body, variable, *over = term.args
        if len(over) == 2:
            first, last = map(self.row, over)
            below = (*first, boxes.operator("<="), *self.row(variable), boxes.operator("<="), *last)
        else:
            below = (*self.row(variable), boxes.operator("in"), *geometry.values_of(self, variable, *over))
        return self._led_by(boxes.large(term.op.removesuffix("_over"), below), body)

    def _led_by(self, sign: Box, body: Term) -> Piece:
        inner = self.piece(body)
        last = "sum" if inner.level < Precedence.PRODUCT else "open"
        return Piece((sign, *inner.inside(Precedence.PRODUCT).row), Precedence.PRODUCT, "sum", last)

    def _cases(self, term: Term) -> Piece:
        rows: list[list[Row]] = []
        while term.op == "cases":
            rows.append(
                [self.row(term.args[1]), (boxes.phrase("else if " if rows else "if "), *self.row(term.args[0]))]
            )
            term = term.args[2]
        table = boxes.table("cases", [*rows, [self.row(term), (boxes.phrase("otherwise"),)]])
        return Piece((table,), Precedence.PRODUCT, "bracket", "open")


def _needs_a_dot(left: Piece, right: Piece) -> bool:
    """Side by side they would read as one number, as a mixed number, or as a function at a point."""
    if right.first == "fraction":
        return left.last == "digit" or left.first == "fraction"
    return right.first == "digit" or (right.first == "bracket" and left.like_a_function)


def _signed(sign: str, operand: Piece) -> Piece:
    operand = operand.inside(Precedence.PRODUCT)
    return Piece((boxes.operator(sign), *operand.row), Precedence.SUM, "", operand.last, operand.like_a_function)


def _number(term: Term) -> Piece:
    """In the author's spelling, if the term has one."""
    size = abs(term.value)
    text = term.name or (str(size) if 1 < size.denominator < 100 else number(size))
    digits, _, exponent = text.lower().partition("e")
    digits = ("0" + digits if digits[0] == "." else digits).removesuffix(".")
    if "/" in text:
        result = Piece(
            (boxes.fraction(*((boxes.numeral(part),) for part in text.split("/"))),), Precedence.POWER, "fraction"
        )
    elif exponent:
        sign = (boxes.operator("-"),) if int(exponent) < 0 else ()
        scale = boxes.scripted(boxes.numeral("10"), above=(*sign, boxes.numeral(str(abs(int(exponent))))))
        row = (scale,) if digits == "1" else (boxes.numeral(digits), boxes.operator("*"), scale)
        result = Piece(row, Precedence.PRODUCT, "digit", "digit")
    else:
        result = Piece((boxes.numeral(digits),), Precedence.ATOM, "digit", "digit")
    return _signed("-", result) if term.value < 0 else result
