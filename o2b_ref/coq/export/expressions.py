"""Kernel terms as data for the checker, with each repeated part written once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import partial, reduce

from ...kernel.limits import Rejected
from ...kernel.terms import NUMBER, VECTOR, Term
from ..terms import Name, name_of, plain_exponent, scalar_and_vector
from .checker_limits import require_known

_RELATIONS = {"<=": "Le", "<": "Lt", ">=": "Ge", ">": "Gt", "==": "Equal", "!=": "Unequal"}
_LIST, _PAIR = "[]", "(,)"


class CoqExpression:
    """A Coq expression: a head applied to arguments. One `ExpressionWriter` makes equal ones the same object."""

    __slots__ = ("args", "head")

    def __init__(self, head: str, args: tuple[CoqExpression, ...]) -> None:
        self.head, self.args = head, args


def numeral(number: int) -> str:
    """An integer as Coq text. A long one is in hexadecimal, which Coq reads much faster."""
    text = str(number) if number.bit_length() < 64 else hex(number)
    return f"({text})" if number < 0 else text


class ExpressionWriter:
    """Builds and writes the expressions of one file. A name of a claim is a number here, the same in all claims."""

    def __init__(self) -> None:
        self._nodes: dict[tuple[str, tuple[CoqExpression, ...]], CoqExpression] = {}
        self._terms: dict[tuple[Term, tuple[Term, ...]], CoqExpression] = {}
        self._numbers: dict[Name, int] = {}
        self._defined: dict[CoqExpression, str] = {}

    def call(self, head: str, *args: CoqExpression) -> CoqExpression:
        if (head, args) not in self._nodes:
            self._nodes[head, args] = CoqExpression(head, args)
        return self._nodes[head, args]

    def listed(self, items: Iterable[CoqExpression]) -> CoqExpression:
        return self.call(_LIST, *items)

    def flag(self, value: bool) -> CoqExpression:
        return self.call("true" if value else "false")

    def number(self, name: Name) -> int:
        return self._numbers.setdefault(name, len(self._numbers) + 1)

    def name(self, variable: Term) -> CoqExpression:
        return self.call(f"{self.number(name_of(variable))}%positive")

    def fraction(self, value: Fraction, head: str = "Qmake") -> CoqExpression:
        return self.call(f"{head} {numeral(value.numerator)} {numeral(value.denominator)}")

    def substitution(self, values: Iterable[tuple[Name, CoqExpression]]) -> list[CoqExpression]:
        """The lists for integers, for reals and for vectors."""
        lists: dict[str, list[CoqExpression]] = {"int": [], "real": [], "vector": []}
        for name, value in values:
            lists[name[0]].append(self.call(_PAIR, self.call(f"{self.number(name)}%positive"), value))
        return [self.listed(pairs) for pairs in lists.values()]

    def binder_parts(self, binder: Term, indices: tuple[Term, ...] = ()) -> list[CoqExpression]:
        body, index, first, last = binder.args
        return [self.term(body, (index, *indices)), self.term(first, indices), self.term(last, indices)]

    def term(self, term: Term, indices: tuple[Term, ...] = ()) -> CoqExpression:
        """A term that unfolds to what `Printer` writes. `indices` are those of the binders around it, inner first."""
        key = term, () if term.free.isdisjoint(indices) else indices
        if key not in self._terms:
            if term.is_element or not indices:
                require_known(term)
            self._terms[key] = self._term(*key)
        return self._terms[key]

    def operand(self, term: Term, indices: tuple[Term, ...] = ()) -> CoqExpression:
        """A term that stays one subterm where the checker puts it first in a sum or a product."""
        written = self.term(term, indices)
        return self.call("Un Number", written) if term.sort == NUMBER and term.op in ("+", "*", "/") else written

    def _term(self, term: Term, indices: tuple[Term, ...]) -> CoqExpression:
        call, op, is_vector = self.call, term.op, term.sort == VECTOR
        if op in ("sum", "forall"):
            kind = "All" if op == "forall" else "VSum" if is_vector else "Sum"
            return call(f"Over {kind}", *self.binder_parts(term, indices))
        if op == "*" and is_vector and len(term.args) > 1:
            scalar, vector = scalar_and_vector(term)
            write = self.operand if len(term.args) == 2 else self.term
            return call("Bin Scale", write(scalar, indices), self.term(vector, indices))
        args = [self.term(arg, indices) for arg in term.args]
        if op in ("+", "*", "/") and term.args[0].op in ((op,) if op == "+" else ("*", "/")):
            args[0] = self.operand(term.args[0], indices)
        match op:
            case "num":
                return self.fraction(term.value, "num")
            case "pi":
                return call("Pi")
            case "int":
                return call(f"Bound {indices.index(term)}" if term in indices else f"Int {self.number(name_of(term))}")
            case "real" | "vector":
                return call(f"Un ({op.title()} {self.number(name_of(term))})", *(args or [call("zero")]))
            case "+" | "*":
                return reduce(partial(call, "Bin Mul" if op == "*" else "Bin VAdd" if is_vector else "Bin Add"), args)
            case "-":
                return call("Bin Scale (num (-1) 1)" if is_vector else "Un Neg", *args)
            case "/":
                inverse = call("Un Inv", args[1])
                return call("Bin Scale", inverse, args[0]) if is_vector else call("Bin Mul", args[0], inverse)
            case "^":
                n = plain_exponent(term)
                return call("Bin Pow", *args) if n is None else call(f"Un (Natural {n})", args[0])
            case "max" | "min":
                return call("Un Number", reduce(partial(call, f"Bin (Extreme {self.flag(op == 'max').head})"), args))
            case "and" | "or" if args:
                return reduce(lambda rest, part: call(op.title(), part, rest), reversed(args))
            case "and" | "or":
                return call("Truth", self.flag(op == "and"))
            case "==" | "!=" if term.args[0].sort == VECTOR:
                return call("Bin Same", *args) if op == "==" else call("Un Not", call("Bin Same", *args))
            case "dot" | "if":
                return call(f"Bin {op.title()}", *args)
            case "not":
                return call("Un Not", *args)
            case _ if op in _RELATIONS:
                return call(_RELATIONS[op], *args)
            case _ if op == "norm" or (term.operator.is_function and len(args) == 1):
                return call(f"Un {op.title()}", *args)
        raise Rejected(f"{op!r} has no form in the checker")

    def write(self, *roots: CoqExpression) -> tuple[list[str], list[str]]:
        """Definitions of the parts that are repeated or deep, which later calls reuse, and each root as an argument."""
        uses: Counter[CoqExpression] = Counter()
        order: list[CoqExpression] = []
        pending = [(root, False) for root in roots]
        while pending:  # a long sum is too deep for recursion
            node, finished = pending.pop()
            if finished:
                order.append(node)
            elif node not in self._defined:
                uses[node] += 1
                if uses[node] == 1:
                    pending += [(node, True), *((arg, False) for arg in reversed(node.args))]
        definitions: list[str] = []
        texts: dict[CoqExpression, str] = {}
        for node in order:
            text = _text(node.head, [self._defined.get(arg) or texts[arg] for arg in node.args])
            if len(text) > (12 if uses[node] > 1 else 2000):
                self._defined[node] = f"x{len(self._defined) + 1}"
                definitions.append(f"Definition {self._defined[node]} := {text}.")
            texts[node] = text
        return definitions, [self._defined.get(root) or texts[root] for root in roots]


def _text(head: str, args: list[str]) -> str:
    if head == _LIST:
        return f"[{'; '.join(args)}]"
    if head == _PAIR:
        return f"({', '.join(args)})"
    return f"({' '.join([head, *args])})" if args or " " in head else head
