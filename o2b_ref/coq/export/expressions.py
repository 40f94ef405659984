"""Kernel terms as data for the checker, with each repeated part written once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import partial, reduce

from ...kernel.limits import Rejected
from ...kernel.probability import agree, alike, two_outcomes
from ...kernel.terms import MATRIX, NUMBER, OUTCOME, TRUE, VECTOR, Term, all_of, equal, fresh, instance
from ..abbreviations import unfolded
from ..terms import Name, name_of, plain_exponent, scalar_and_vector

_RELATIONS = {"<=": "Le", "<": "Lt", ">=": "Ge", ">": "Gt", "==": "Equal", "!=": "Unequal"}
_KINDS = {"int": "Integers", "real": "Reals", "function": "Reals", "vector": "Vectors", "field": "Vectors"}
_OVER_A_RANGE = {"sum": "Sum", "prod": "Prod", "max_over": "Greatest", "forall": "All", "exists": "Any"}
DOMAINS = {"int": "OverZ", "real": "OverR", "vector": "OverV"}
_LIST, _PAIR = "[]", "(,)"
_MOVING = "#"  # no claim and no certificate has a name that starts so
HOLE = Term("real", name=_MOVING)

Scope = tuple[Term, ...]  # the variables of the binders around a term, inner first


class CoqExpression:
    """A Coq expression: a head applied to arguments. One `ExpressionWriter` makes equal ones the same object.

    It is `in_rd` if it, or a part of it, has a meaning only for the vectors of R^d.
    """

    __slots__ = ("args", "head", "in_rd")
    in_rd: bool

    def __init__(self, head: str, args: tuple[CoqExpression, ...], in_rd: bool) -> None:
        self.head, self.args, self.in_rd = head, args, in_rd or any(arg.in_rd for arg in args)


def moving(x: Term) -> Term:
    """The same variable to Coq, marked as the one that is differentiated by. The chain rule needs each `at` of it."""
    return Term(x.op, name=_MOVING + x.name)


def _moves(term: Term) -> bool:
    return any(x.name.startswith(_MOVING) and x != HOLE for x in term.free)


def numeral(number: int) -> str:
    """An integer as Coq text. A long one is in hexadecimal, which Coq reads much faster."""
    text = str(number) if number.bit_length() < 64 else hex(number)
    return f"({text})" if number < 0 else text


class ExpressionWriter:
    """Builds and writes the expressions of one file. A name of a claim is a number here, the same in all claims."""

    def __init__(self) -> None:
        self._nodes: dict[tuple[str, tuple[CoqExpression, ...]], CoqExpression] = {}
        self._terms: dict[tuple[Term, tuple[Term, ...]], CoqExpression] = {}
        self._numbers: dict[Name, int] = {name_of(HOLE)._replace(spelling=""): 1}  # the checker's own variable
        self._defined: dict[CoqExpression, str] = {}

    def call(self, head: str, *args: CoqExpression, in_rd: bool = False) -> CoqExpression:
        if (head, args) not in self._nodes:
            self._nodes[head, args] = CoqExpression(head, args, in_rd)
        return self._nodes[head, args]

    def listed(self, items: Iterable[CoqExpression]) -> CoqExpression:
        return self.call(_LIST, *items)

    def flag(self, value: bool) -> CoqExpression:
        return self.call("true" if value else "false")

    def number(self, name: Name) -> int:
        unmarked = name._replace(spelling=name.spelling.removeprefix(_MOVING))
        return self._numbers.setdefault(unmarked, len(self._numbers) + 1)

    def numbered(self, name: Name) -> CoqExpression:
        return self.call(f"{self.number(name)}%positive")

    def name(self, variable: Term) -> CoqExpression:
        return self.numbered(name_of(variable))

    def pair(self, left: CoqExpression, right: CoqExpression) -> CoqExpression:
        return self.call(_PAIR, left, right)

    def fraction(self, value: Fraction, head: str = "Qmake") -> CoqExpression:
        return self.call(f"{head} {numeral(value.numerator)} {numeral(value.denominator)}")

    def binder_parts(self, binder: Term, indices: Scope = ()) -> list[CoqExpression]:
        """Its body, and its limits if it has any."""
        limits = (self.term(limit, indices) for limit in binder.operands if limit.sort == NUMBER)
        return [self.term(binder.args[0], (binder.args[1], *indices)), *limits]

    def term(self, term: Term, indices: Scope = ()) -> CoqExpression:
        """A term that unfolds to what `Printer` writes. `indices` are those of the binders around it, inner first."""
        key = term, () if term.free.isdisjoint(indices) else indices
        if key not in self._terms:
            self._terms[key] = self._term(*key)
        return self._terms[key]

    def operand(self, term: Term, indices: Scope = ()) -> CoqExpression:
        """A term that stays one subterm where the checker puts it first in a sum or a product."""
        written = self.term(term, indices)
        return self.call("Un Number", written) if term.sort == NUMBER and term.op in ("+", "*", "/") else written

    def outcome_number(self, variable: Term) -> CoqExpression:
        """An outcome that is not bound is the one with the number of an integer variable."""
        return self._named("Integers", variable, ())

    def _named(self, kind: str, name: Term, indices: Scope, point: Term | None = None) -> CoqExpression:
        inputs = self.listed(self.term(x, indices) for x in name.inputs)
        at = self.call("zero") if point is None else self.term(point, indices)
        return self.call(f"Name {kind} {self.number(name_of(name))}", at, inputs, in_rd=point is not None)

    def _binder(self, term: Term, indices: Scope) -> CoqExpression:
        call, zero, x = self.call, self.call("zero"), term.args[1]
        if term.op in _OVER_A_RANGE and term.sort != MATRIX:
            kind = "VSum" if term.sort == VECTOR else _OVER_A_RANGE[term.op]
            return call(f"Over {kind}", *self.binder_parts(term, indices))
        if term.op == "all" and x.sort == OUTCOME:
            return call("Surely", *self.binder_parts(term, indices))
        if term.op == "all":
            return call(f"Over (Every {DOMAINS[x.op]})", *self.binder_parts(term, indices), zero, zero)
        if term.op == "sup":
            y = fresh(x.op, x.name, term)
            parts = instance(term, y), TRUE if term.args[2].op == "space" else Term("in", y, term.args[2])
            body = call("Bin Where", *(self.term(part, (y, *indices)) for part in parts))
            return call(f"Over (Sup {DOMAINS[x.op]})", body, zero, zero)
        raise Rejected(f"{term.op!r} has no form in the checker")

    def _at_a_point(self, term: Term, indices: Scope) -> CoqExpression:
        """A function's value or gradient at a point, or that it has one."""
        f, x = term.args
        names = {"grad": ("Deriv", "Grad"), "differentiable_at": ("Derivable", "Differentiable")}
        kind = names.get(term.op, ("(At OverR)", "(At OverV)"))[x.sort == VECTOR]
        parts = *self.binder_parts(f, indices), self.term(x, indices), self.call("zero")
        return self.call(f"Over {kind}", *parts, in_rd=x.sort == VECTOR)

    def _mean(self, mean: Term, indices: Scope) -> CoqExpression:
        b, _ = two_outcomes(mean)
        over = [self.term(statement, (b, *indices)) for statement in alike(mean, b)]
        given = self.call("Some" if over else "None", *over)
        return self.call("average", self.flag(mean.sort == VECTOR), given, *self.binder_parts(mean.args[0], indices))

    def _of_laws(self, statement: Term, indices: Scope) -> CoqExpression:
        """By the probability of each value that is taken: the first variable's at outcome a, and the second's at b."""
        call, (x, y), (a, b) = self.call, statement.args, two_outcomes(statement)
        c, first = fresh("outcome", "ω", statement, a, b), partial(agree, x, a)

        def chance(event: Term, *outcomes: Term) -> CoqExpression:
            return call("Chance", self.term(event, (c, *outcomes, *indices)))

        if statement.op == "same_law":
            return call("Each", call("Equal", chance(first(c), a), chance(equal(instance(x, a), instance(y, c)), a)))
        events = first(c), agree(y, b, c)
        product = call("Bin Mul", *(chance(event, b, a) for event in events))
        return call("Each", call("Each", call("Equal", chance(all_of(*events), b, a), product)))

    def _term(self, term: Term, indices: Scope) -> CoqExpression:
        call, op, is_vector = self.call, term.op, term.sort == VECTOR
        if op in ("grad", "differentiable_at") or (op == "at" and _moves(term) and not _moves(term.args[0])):
            return self._at_a_point(term, indices)
        if (meaning := unfolded(term)) is not None:
            return self.operand(meaning, indices)
        if term.is_binder:
            return self._binder(term, indices)
        if term in indices:
            return call(f"Bound {'Arrows' if is_vector else 'Numbers'} {indices.index(term)}")
        match op, term.args:
            case (("int" | "real" | "vector" | "call"), _):
                return self._named(_KINDS[name_of(term).kind], term, indices)
            case "outcome", _:
                return call("Un Outcome", self.outcome_number(term))
            case "E", _:
                return self._mean(term, indices)
            case (("independent" | "same_law"), _):
                return self._of_laws(term, indices)
            case "in", (x, region):
                return self._named("Member", region, indices, x)
            case (("proj" | "length" | "dual"), (owner, x)):
                return self._named("Nearest" if op == "proj" else op.title(), owner, indices, x)
            case "@", (Term(op="transpose", args=(matrix,)), x) if is_vector:
                return self._named("Coimage", matrix, indices, x)
            case "@", (matrix, x) if is_vector:
                return self._named("Image", matrix, indices, x)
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
            case "origin":
                return call("Un Arrow zero")
            case "dimension":
                return call("Dimension", in_rd=True)
            case "unit":
                return call("Un Basis", *args, in_rd=True)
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
            case "past":
                return call("Bin Cell", *args)
            case "not":
                return call("Un Not", *args)
            case _ if op in _RELATIONS:
                return call(_RELATIONS[op], *args)
            case _ if op in ("norm", "indicator") or (term.operator.is_function and len(args) == 1):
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
