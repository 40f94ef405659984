"""Terms, and the record that describes an operator.

A term is a number, a vector or a truth value, and is well-sorted by construction. Inside the kernel every term has
a value: 1/0, the root of a negative number and so on stand for 0. No axiom speaks of those values, and `validity`
says when a term has a value in the ordinary sense.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any

from .intervals import Interval
from .limits import MAX_DIGITS, MAX_TERM_DEPTH, MAX_TERM_NODES, Fuel, LimitExceeded, Rejected, bounded

NUMBER, VECTOR, TRUTH = "number", "vector", "truth"
VARIABLES = ("real", "int", "vector")
RELATIONS = ("<=", "<", ">=", ">", "==", "!=")

Sorts = tuple[str, ...]
Derivative = tuple["Term", list["Term"]]  # with the conditions under which it exists


class Values(Enum):
    """The kind of number that a function gives at rational arguments. One of `INTEGER` gives an integer everywhere."""

    INTEGER = auto()
    RATIONAL = auto()
    ALGEBRAIC = auto()
    TRANSCENDENTAL = auto()


@dataclass(frozen=True)
class Operator:
    """All that the kernel believes about one operator. What a record leaves out, the kernel refuses to do."""

    name: str
    signature: Callable[[Sorts], str | None]  # the sort that it gives, or None if it does not take these sorts
    domain: Callable[..., list[Term]]  # of its arguments: when it has a value, given that they have one
    _: KW_ONLY
    definition: Callable[..., Term] | None = None  # of the term and its arguments: a fact that always holds
    derivative: Callable[..., Derivative] | None = None  # of the term and its arguments' derivatives
    enclosure: Callable[..., Interval] | None = None  # of a number of bits, and intervals within the domain
    exact: Callable[..., Fraction | int | None] | None = None  # of any rationals: the value, if plainly rational
    values: Values | None = None
    fixes_integers: bool = False  # f(n) = n for each integer n
    of_a_set: bool = False  # the order and the repeats of its arguments do not matter
    binds: tuple[str, ...] = ()  # for a binder, whose arguments are a body, a variable and limits: the variable's kinds
    throughout: str = ""  # for a binder: the quantifier over the same values, at each of which its body needs a value

    @property
    def is_function(self) -> bool:
        """Is it a function of reals, which the kernel knows by this record alone?"""
        return self.enclosure is not None


OPERATORS: dict[str, Operator] = {}


def declare(*operators: Operator) -> None:
    for operator in operators:
        if OPERATORS.setdefault(operator.name, operator) is not operator:
            raise ValueError(f"the operator {operator.name!r} is declared twice")


def takes(signatures: Mapping[Sorts, str]) -> Callable[[Sorts], str | None]:
    """A signature from each list of argument sorts, with the sort that it gives."""
    return signatures.get


def everywhere(*_: Term) -> list[Term]:
    """The domain of a total operator."""
    return []


def _whole_indices(*indices: Term) -> list[Term]:
    return list(map(integer, indices))


def _statements(sorts: Sorts) -> str | None:
    return TRUTH if set(sorts) <= {TRUTH} else None


declare(
    Operator("num", takes({(): NUMBER}), everywhere),
    Operator("int", takes({(): NUMBER}), everywhere, values=Values.INTEGER),
    Operator("real", takes({(): NUMBER, (NUMBER,): NUMBER}), _whole_indices),  # with an index: an element of a sequence
    Operator("vector", takes({(): VECTOR, (NUMBER,): VECTOR}), _whole_indices),
    Operator("and", _statements, everywhere),
    Operator("or", _statements, everywhere),
    Operator("not", takes({(TRUTH,): TRUTH}), everywhere),
    Operator("if", takes({(TRUTH, TRUTH): TRUTH}), everywhere),
)


def _sort(op: str, args: tuple[Term, ...]) -> str:
    sorts = tuple(arg.sort for arg in args)
    operator = OPERATORS.get(op)
    sort = operator and operator.signature(sorts)
    if not (operator and sort) or (operator.binds and not (args[1].is_variable and args[1].op in operator.binds)):
        raise Rejected(f"{op[:20]!r} does not apply to ({', '.join(sorts[:8])})")
    return sort


class Term:
    """An immutable tree. `==` compares trees; the arithmetic operators, `<` and `<=` build new ones."""

    __slots__ = ("_hash", "args", "depth", "free", "is_binder", "name", "nodes", "op", "sort", "value")

    def __init__(self, op: str, *args: Term, name: str = "", value: Fraction = Fraction(0)) -> None:
        self.op, self.args, self.name, self.value = op, args, name, value
        self.sort: str = _sort(op, args)
        self.depth: int = 1 + max((arg.depth for arg in args), default=0)
        self.is_binder = bool(OPERATORS[op].binds)
        self.nodes: int = 1 + sum(arg.nodes for arg in args)
        if self.depth > MAX_TERM_DEPTH or self.nodes > MAX_TERM_NODES:
            raise LimitExceeded(f"a term is past the limit of {MAX_TERM_DEPTH} levels or {MAX_TERM_NODES:,} nodes")
        self._hash = hash((op, args, name, value.numerator, value.denominator))
        under = args[0].free - {args[1]} if self.is_binder else frozenset([self] if self.is_variable else [])
        self.free: frozenset[Term] = under.union(*[arg.free for arg in self.operands])

    @property
    def operator(self) -> Operator:
        return OPERATORS[self.op]

    @property
    def operands(self) -> tuple[Term, ...]:
        """The arguments outside the scope of a bound variable: a binder's limits, or else all."""
        return self.args[2:] if self.is_binder else self.args

    @property
    def is_variable(self) -> bool:
        return self.op in VARIABLES and not self.args

    @property
    def is_element(self) -> bool:
        return self.op in VARIABLES and bool(self.args)

    def with_args(self, *args: Term) -> Term:
        return Term(self.op, *args, name=self.name, value=self.value)

    def walk(self) -> Iterator[Term]:
        """Every subterm, inner ones first."""
        for arg in self.args:
            yield from arg.walk()
        yield self

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Term)
            and self._hash == other._hash
            and (self.op, self.name, self.value, self.args) == (other.op, other.name, other.value, other.args)
        )

    def __bool__(self) -> bool:
        raise TypeError("a term has no Python truth value")

    def __repr__(self) -> str:
        return f"Term({encode(self)!r})"

    def __add__(self, other: Operand) -> Term:
        return Term("+", self, lift(other))

    def __sub__(self, other: Operand) -> Term:
        return Term("+", self, -lift(other))

    def __neg__(self) -> Term:
        return Term("-", self)

    def __mul__(self, other: Operand) -> Term:
        return Term("*", self, lift(other))

    def __truediv__(self, other: Operand) -> Term:
        return Term("/", self, lift(other))

    def __pow__(self, other: Operand) -> Term:
        return Term("^", self, lift(other))

    def __le__(self, other: Operand) -> Term:
        return Term("<=", self, lift(other))

    def __lt__(self, other: Operand) -> Term:
        return Term("<", self, lift(other))

    def __ge__(self, other: Operand) -> Term:
        return Term(">=", self, lift(other))

    def __gt__(self, other: Operand) -> Term:
        return Term(">", self, lift(other))


Operand = Term | Fraction | int


def lift(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else Term("num", value=bounded(Fraction(operand)))


def equal(left: Term, right: Operand) -> Term:
    return Term("==", left, lift(right))


def unequal(left: Term, right: Operand) -> Term:
    return Term("!=", left, lift(right))


def all_of(*parts: Term) -> Term:
    return parts[0] if len(parts) == 1 else Term("and", *parts)


def any_of(*parts: Term) -> Term:
    return parts[0] if len(parts) == 1 else Term("or", *parts)


def negation(part: Term) -> Term:
    return Term("not", part)


def implies(condition: Term, consequence: Term) -> Term:
    return Term("if", condition, consequence)


def integer(term: Term) -> Term:
    return equal(Term("floor", term), term)


def is_integer_by_form(term: Term) -> bool:
    """Is this a sum or product of integers, as it is written?"""
    if term.op in ("+", "-", "*"):
        return all(map(is_integer_by_form, term.args))
    return term.operator.values is Values.INTEGER or (term.op == "num" and term.value.denominator == 1)


ZERO, ONE, TRUE, FALSE = lift(0), lift(1), Term("and"), Term("or")


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables, all at once and without capture. A key `a[t]` replaces the whole sequence `a`."""
    sequences = {(key.op, key.name): (key.args[0], value) for key, value in reversed([*values.items()]) if key.args}
    brought = frozenset().union(*(value.free for value in values.values()))
    fuel = Fuel(2 * MAX_TERM_NODES, f"a term is past the limit of {MAX_TERM_NODES:,} nodes")

    def visit(part: Term, renamed: dict[Term, Term]) -> Term:
        fuel.spend(1)
        if part.is_variable:
            return renamed.get(part, values.get(part, part))
        if not sequences and not any(variable in values or variable in renamed for variable in part.free):
            return part
        if part.is_binder:
            body, index, *limits = part.args
            taken = {*(body.free - {index}), *renamed.values()}
            spare = (Term(index.op, name=index.name + "'" * primes) for primes in count())
            new = next(variable for variable in spare if variable not in taken and variable not in brought)
            return part.with_args(visit(body, renamed | {index: new}), new, *(visit(x, renamed) for x in limits))
        args = [visit(arg, renamed) for arg in part.args]
        if part.is_element and (part.op, part.name) in sequences:
            parameter, value = sequences[part.op, part.name]
            fuel.spend(value.nodes)
            return substitute(value, {parameter: args[0]})
        return part.with_args(*args)

    return visit(term, {})


def instance(binder: Term, index: Term) -> Term:
    """The body of a binder at one value of its variable."""
    return substitute(binder.args[0], {binder.args[1]: index})


def encode(term: Term) -> Any:
    """A term as JSON data: "3/2", "x", ["int", "T"], ["real", "a", index], ["+", "x", "1"]."""
    if term.op == "num":
        return str(term.value)
    if term.op == "real" and not term.args:
        return term.name
    return [term.op, *([term.name] if term.op in VARIABLES else []), *map(encode, term.args)]


def decode(data: Any, sort: str | None = None, depth: int = 0) -> Term:
    """The inverse of `encode`. With `sort`, a term of another sort is rejected."""
    if depth > MAX_TERM_DEPTH:
        raise LimitExceeded(f"a term is past the limit of {MAX_TERM_DEPTH} levels")
    match data:
        case str() if len(data) > 2 * MAX_DIGITS:
            raise LimitExceeded(f"a number is past the limit of {MAX_DIGITS:,} digits")
        case str():
            term = _leaf(data)
        case [str(op), str(name), *args] if op in VARIABLES and re.fullmatch(r"[^\W\d][\w']*", name):
            term = Term(op, *(decode(arg, None, depth + 1) for arg in args), name=name)
        case [str(op), *args] if op not in (*VARIABLES, "num"):
            term = Term(op, *(decode(arg, None, depth + 1) for arg in args))
        case _:
            raise Rejected("a term is malformed")
    if sort is not None and term.sort != sort:
        raise Rejected(f"a {sort} is needed where a {term.sort} stands")
    return term


@lru_cache(maxsize=1024)
def _leaf(text: str) -> Term:
    is_number = re.fullmatch(r"-?[0-9]{1,4000}(/[1-9][0-9]{0,3999})?", text)
    return lift(Fraction(text)) if is_number else decode(["real", text])
