"""The elaborator: from a surface tree to a kernel term, with sorts checked and definitions written out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise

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
from ..kernel.terms import (
    NUMBER,
    ONE,
    OPERATORS,
    TRUTH,
    VECTOR,
    ZERO,
    Term,
    all_of,
    is_integer_by_form,
    lift,
    substitute,
)
from ..kernel.validity import domain
from ..messages import quoted, suggestion
from .operators import NOTATIONS
from .parser import MAX_NESTING, TOO_DEEP, called, parse_tree
from .surface import Expression, Kind

CONSTANTS = {"e": Term("exp", ONE), "pi": Term("pi")}
_Sign = tuple[str, int]  # an operator as it is spelt, and its offset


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
    term = Elaborator(text).term(parse_tree(text), scope, 0)
    if sort == TRUTH and term.sort != TRUTH:
        raise InputError("a relation such as <= or == is missing", text=text, offset=len(text.rstrip()))
    if term.sort != sort and (sort is not None or term.sort == TRUTH):
        raise InputError(f"a {sort or 'number or a vector'} is needed here", text=text)
    return term


class Elaborator:
    """Turns the surface tree of one text into a term, checking sorts and the size of its constants on the way."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._expanded = 0
        self._rationals: dict[Term, Fraction | None] = {}

    def error(self, cause: str, offset: int) -> InputError:
        return InputError(cause, text=self.text, offset=offset)

    def term(self, node: Expression, scope: Scope, depth: int) -> Term:
        if depth > MAX_NESTING:
            raise self.error(TOO_DEEP, node.start)
        try:
            if not node.operands:
                return _number(node.symbol) if node.is_number() else self._name(node, None, scope)
            term = self._compound(node, scope, depth + 1)
            self._rational(term)
        except LimitExceeded as error:
            raise self.error(str(error), node.start) from None
        return term

    def _compound(self, node: Expression, scope: Scope, depth: int) -> Term:
        if node.kind in (Kind.CALL, Kind.BINDER):
            return self._call(node, scope, depth)
        operands = [self.term(operand, scope, depth) for operand in node.operands]
        signs = list(zip(node.signs, node.sign_offsets, strict=True))
        match node.kind:
            case Kind.ELEMENT:
                return self._name(node, operands[0], scope)
            case Kind.SIGNED:
                return self._build(node.symbol, (node.symbol, node.start), *operands)
            case Kind.CHAIN:
                return all_of(
                    *(self._relation(sign, *sides) for sign, sides in zip(signs, pairwise(operands), strict=True))
                )
            case Kind.POWER:
                return self._build("^", signs[0], *operands)
            case Kind.SUM:
                return self._sum(operands, signs)
            case Kind.PRODUCT:
                return self._quotient(operands, signs)
        raise self.error("core syntax has no connectives", node.start)

    def _sum(self, operands: list[Term], signs: list[_Sign]) -> Term:
        terms = operands[:1]
        for sign, operand in zip(signs, operands[1:], strict=True):
            self._build("+", sign, terms[0], operand)  # for the place of a term of another sort
            terms.append(-operand if sign[0] == "-" else operand)
        return Term("+", *terms)

    def _quotient(self, operands: list[Term], signs: list[_Sign]) -> Term:
        factors = operands[:1]
        for sign, operand in zip(signs, operands[1:], strict=True):
            if sign[0] == "*":
                factors.append(operand)
            else:
                factors = [self._build("/", sign, self._product(factors, signs[0]), operand)]
        return self._product(factors, signs[0])

    def _product(self, factors: list[Term], sign: _Sign) -> Term:
        return factors[0] if len(factors) == 1 else self._build("*", sign, *factors)

    def _relation(self, sign: _Sign, left: Term, right: Term) -> Term:
        if (left.sort, right) == (VECTOR, ZERO):
            right = ZERO * left
        if (left, right.sort) == (ZERO, VECTOR):
            left = ZERO * right
        return self._build(sign[0], sign, left, right)

    def _build(self, op: str, sign: _Sign, *args: Term) -> Term:
        try:
            return Term(op, *args)
        except LimitExceeded:
            raise
        except Rejected:
            sorts = " and ".join("a relation" if arg.sort == TRUTH else f"a {arg.sort}" for arg in args[:4])
            takes = NOTATIONS[op].takes and f"; it takes {NOTATIONS[op].takes}"
            hint = " (list a vector's name under 'vectors')" if "vector" in takes else ""
            raise self.error(f"'{sign[0]}' does not apply to {sorts}{takes}{hint}", sign[1]) from None

    def _call(self, node: Expression, scope: Scope, depth: int) -> Term:
        if (op := called().get(node.symbol)) is None:
            hint = suggestion(node.symbol, called(), "functions") if len(node.symbol) > 2 else "; a product needs '*'"
            raise self.error(f"unknown function {quoted(node.symbol)}{hint}", node.start)
        if OPERATORS[op].binds and (node.kind is not Kind.BINDER or node.variable in CONSTANTS):
            raise self.error(f"'{op}' takes {NOTATIONS[op].takes}; 'e' and 'pi' cannot be an index", node.start)
        scoped = ((operand, replace(scope, indices=frozenset(bound))) for operand, bound in node.scoped(scope.indices))
        return self._build(op, (node.symbol, node.start), *(self.term(*each, depth) for each in scoped))

    def _name(self, node: Expression, index: Term | None, scope: Scope) -> Term:
        name, subscript = node.symbol, () if index is None else (index,)
        if index is not None and (index.sort != NUMBER or name in {*CONSTANTS, *scope.indices, *scope.integers}):
            raise self.error("only a sequence of reals or of vectors takes an index, which is a number", node.start)
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name in scope.indices or name not in scope.definitions:
            integer = name in scope.indices or name in scope.integers
            return Term("int" if integer else "vector" if name in scope.vectors else "real", *subscript, name=name)
        parameter, body = scope.definitions[name]
        if (parameter is None) != (index is None):
            raise self.error(f"'{name}' is defined {'without' if parameter is None else 'with'} an index", node.start)
        if hidden := {variable.name for variable in body.free - {parameter}} & scope.indices:
            k = min(hidden)
            raise self.error(f"'{name}' depends on '{k}', which is an index here; define '{name}[{k}]'", node.start)
        self._expanded += body.nodes
        if self._expanded > MAX_TERM_NODES:
            raise LimitExceeded(f"written out, the formula is past the limit of {MAX_TERM_NODES:,} nodes")
        if parameter is None or index is None:
            return body
        if not is_integer_by_form(index) or (parameter not in body.free and domain(index)):
            raise self.error(f"'{name}' is defined, so its index must plainly be an integer", node.start)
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
