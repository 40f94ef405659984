"""Terms, and the record that describes an operator.

A term has one of the sorts below, and is well-sorted by construction. Inside the kernel every term has a value: 1/0,
a gradient where there is none, an infinite supremum and so on stand for 0. No axiom speaks of those values, and
`validity` says when a term has a value in the ordinary sense.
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
from .polynomials import fraction

NUMBER, VECTOR, TRUTH = "number", "vector", "truth"
MATRIX, SET, NORM, OUTCOME = "matrix", "set", "norm", "outcome"
FUNCTION, FIELD = "function", "vector field"  # names that a call makes a number, and a vector
OF_NUMBER, OF_VECTOR = "function of a number", "function of a vector"  # x ↦ a number, as `fn` makes it
# Each kind of name, with its sort. With indices, a name is an element of a family: a[t], f[t, i].
# A random name has an outcome after its indices.
VARIABLES = {"real": NUMBER, "int": NUMBER, "vector": VECTOR, "matrix": MATRIX, "set": SET, "any_norm": NORM}
VARIABLES |= {"function": FUNCTION, "field": FIELD, "outcome": OUTCOME}
_NAMED = (*VARIABLES, "dimension")
BOUND = ("real", "int", "vector")  # the kinds that a claim can quantify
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
    meaning: Callable[..., Term | None] | None = None  # of its arguments: the term that it is short for, if any
    derivative: Callable[..., Derivative] | None = None  # of the term and its arguments' derivatives
    enclosure: Callable[..., Interval] | None = None  # of a number of bits, and intervals within the domain
    exact: Callable[..., Fraction | int | None] | None = None  # of any rationals: the value, if plainly rational
    values: Values | None = None
    fixes_integers: bool = False  # f(n) = n for each integer n
    of_a_set: bool = False  # the order and the repeats of its arguments do not matter
    binds: tuple[str, ...] = ()  # for a binder, whose arguments are a body, a variable and limits: the variable's kinds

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
    return [integer(index) for index in indices if index.sort == NUMBER]


def _indexed(sort: str) -> Callable[[Sorts], str | None]:
    return lambda sorts: sort if set(sorts[:-1]) <= {NUMBER} and set(sorts) <= {NUMBER, OUTCOME} else None


def _call(sorts: Sorts) -> str | None:
    applies = len(sorts) > 1 and set(sorts[1:]) <= {NUMBER, VECTOR}
    return {FUNCTION: NUMBER, FIELD: VECTOR}.get(sorts[0]) if applies else None


def _statements(sorts: Sorts) -> str | None:
    return TRUTH if set(sorts) <= {TRUTH} else None


declare(
    Operator("num", takes({(): NUMBER}), everywhere),
    Operator("int", _indexed(NUMBER), _whole_indices, values=Values.INTEGER),
    Operator("outcome", takes({(): OUTCOME}), everywhere),
    *(Operator(k, _indexed(sort), _whole_indices) for k, sort in VARIABLES.items() if k not in ("int", "outcome")),
    Operator("call", _call, everywhere),  # a function's name, and its arguments
    Operator("and", _statements, everywhere),
    Operator("or", _statements, everywhere),
    Operator("not", takes({(TRUTH,): TRUTH}), everywhere),
    Operator("if", takes({(TRUTH, TRUTH): TRUTH}), everywhere),
    Operator(
        "all", takes({(TRUTH, x): TRUTH for x in (NUMBER, VECTOR, OUTCOME)}), everywhere, binds=(*BOUND, "outcome")
    ),
)


@lru_cache(maxsize=1 << 16)
def _term(op: str, args: tuple[Term, ...], name: str, ratio: tuple[int, int]) -> Term:
    """A term that was built lately is the same object again. That only saves time: `==` does not rely on it."""
    depth, nodes, sorts = 0, 1, []
    for arg in args:
        depth, nodes = arg.depth if arg.depth > depth else depth, nodes + arg.nodes
        sorts.append(arg.sort)
    operator = OPERATORS.get(op)
    sort = operator and operator.signature(tuple(sorts))
    if not (operator and sort) or (operator.binds and not (args[1].is_variable and args[1].op in operator.binds)):
        raise Rejected(f"{op[:20]!r} does not apply to ({', '.join(sorts[:8])})")
    if depth >= MAX_TERM_DEPTH or nodes > MAX_TERM_NODES:
        raise LimitExceeded(f"a term is past the limit of {MAX_TERM_DEPTH} levels or {MAX_TERM_NODES:,} nodes")
    term = object.__new__(Term)
    term.op, term.args, term.name, term.value = op, args, name, fraction(*ratio)
    term.sort, term.depth, term.nodes, term._hash = sort, depth + 1, nodes, hash((op, args, name, *ratio))
    term.is_binder, term.is_variable = bool(operator.binds), op in VARIABLES and not args
    term.operands = args[2:] if term.is_binder else args
    free = args[0].free - {args[1]} if term.is_binder else frozenset([term] if term.is_variable else ())
    for operand in term.operands:
        if not operand.free <= free:
            free = free | operand.free if free else operand.free
    term.free = free
    return term


class Term:
    """An immutable tree. `==` compares trees; the arithmetic operators, `<` and `<=` build new ones."""

    __slots__ = (
        "_hash", "args", "depth", "free", "is_binder", "is_variable", "name", "nodes", "op", "operands", "sort", "value"
    )  # fmt: skip
    op: str
    args: tuple[Term, ...]
    operands: tuple[Term, ...]  # the arguments outside the scope of a bound variable: a binder's limits, or else all
    name: str
    value: Fraction
    sort: str
    depth: int
    nodes: int
    free: frozenset[Term]
    is_binder: bool
    is_variable: bool
    _hash: int

    def __new__(cls, op: str, *args: Term, name: str = "", value: Fraction | None = None) -> Term:
        return _term(op, args, name, (0, 1) if value is None else value.as_integer_ratio())

    def __reduce__(self) -> tuple[Any, ...]:
        return _term, (self.op, self.args, self.name, self.value.as_integer_ratio())

    @property
    def operator(self) -> Operator:
        return OPERATORS[self.op]

    @property
    def is_element(self) -> bool:
        return self.op in VARIABLES and bool(self.args)

    @property
    def meaning(self) -> Term | None:
        """The term that this one is short for, or None for a primitive."""
        return self.operator.meaning(*self.args) if self.operator.meaning else None

    @property
    def inputs(self) -> tuple[Term, ...]:
        """Of an element or a call: the indices, and then the arguments."""
        return (*self.args[0].args, *self.args[1:]) if self.op == "call" else self.args

    @property
    def family(self) -> tuple[object, ...]:
        """What the elements of one sequence, or the calls of one function, have in common."""
        name = self.args[0] if self.op == "call" else self
        return name.op, name.name, len(name.args), *(x.sort for x in self.inputs)

    def with_args(self, *args: Term) -> Term:
        return Term(self.op, *args, name=self.name, value=self.value)

    def walk(self) -> Iterator[Term]:
        """Every subterm, inner ones first."""
        order, pending = [], [self]
        while pending:
            order.append(term := pending.pop())
            pending += term.args
        return reversed(order)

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
    if isinstance(operand, Term):
        return operand
    return Term("num", value=bounded(operand if type(operand) is Fraction else fraction(operand)))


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
    """Is this made of integers by sums, products and choices, as it is written?"""
    if term.op in ("+", "-", "*", "cases"):
        return all(map(is_integer_by_form, term.args[term.op == "cases" :]))
    if term.op in ("sum", "prod", "max_over", "min_over"):
        return is_integer_by_form(term.args[0])
    return term.operator.values is Values.INTEGER or (term.op == "num" and term.value.denominator == 1)


ZERO, ONE, TRUE, FALSE = lift(0), lift(1), Term("and"), Term("or")


def fresh(kind: str, name: str, *terms: Term) -> Term:
    """A variable that is free in none of the terms."""
    spare = (Term(kind, name=name + "'" * primes) for primes in count())
    return next(variable for variable in spare if not any(variable in term.free for term in terms))


def for_all(statement: Term, *variables: Term) -> Term:
    for variable in reversed(variables):
        statement = Term("all", statement, variable)
    return statement


def is_pattern(key: Term) -> bool:
    """Is it a name, with a variable of its own for each index and argument? Just those of the indices are integers."""
    name = key.args[0] if key.op == "call" else key
    plain = all(x.is_variable for x in key.inputs) and len(set(key.inputs)) == len(key.inputs)
    whole = all((x.op in ("int", "outcome")) == (x in name.args) for x in key.inputs)
    return plain and whole and name.op in VARIABLES and key.sort not in (FUNCTION, FIELD)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables, all at once and without capture. A key `a[t]` or `f(x)` replaces all of `a` or `f`."""
    families = {key.family: (key.inputs, value) for key, value in reversed([*values.items()]) if key.args}
    replaced, brought = frozenset(values), frozenset().union(*(value.free for value in values.values()))
    fuel = Fuel(2 * MAX_TERM_NODES, f"a term is past the limit of {MAX_TERM_NODES:,} nodes")

    def visit(part: Term, renamed: dict[Term, Term]) -> Term:
        fuel.spend(1)
        if part.is_variable:
            return renamed.get(part, values.get(part, part))
        if not families and part.free.isdisjoint(replaced) and part.free.isdisjoint(renamed):
            return part
        if part.is_binder:
            body, index, *limits = part.args
            taken = {*(body.free - {index}), *renamed.values()}
            spare = (Term(index.op, name=index.name + "'" * primes) for primes in count())
            new = next(variable for variable in spare if variable not in taken and variable not in brought)
            return part.with_args(visit(body, renamed | {index: new}), new, *(visit(x, renamed) for x in limits))
        if families and (part.is_element or part.op == "call") and part.family in families:
            parameters, value = families[part.family]
            fuel.spend(value.nodes)
            return substitute(value, {x: visit(arg, renamed) for x, arg in zip(parameters, part.inputs, strict=True)})
        return part.with_args(*[visit(arg, renamed) for arg in part.args])

    return visit(term, {})


@lru_cache(maxsize=1 << 13)
def instance(binder: Term, index: Term) -> Term:
    """The body of a binder at one value of its variable."""
    return substitute(binder.args[0], {binder.args[1]: index})


def encode(term: Term) -> Any:
    """A term as JSON data: "3/2", "x", ["int", "T"], ["real", "a", index], ["+", "x", "1"]."""
    if term.op == "num":
        return str(term.value)
    if term.op == "real" and not term.args:
        return term.name
    return [term.op, *([term.name] if term.op in _NAMED else []), *map(encode, term.args)]


def decode(data: Any, sort: str | None = None) -> Term:
    """The inverse of `encode`. With `sort`, a term of another sort is rejected."""
    term = _leaf(data) if isinstance(data, str) else _compound(data, 0)
    if sort is not None and term.sort != sort:
        raise Rejected(f"a {sort} is needed where a {term.sort} stands")
    return term


def _compound(data: Any, depth: int) -> Term:
    if depth > MAX_TERM_DEPTH:
        raise LimitExceeded(f"a term is past the limit of {MAX_TERM_DEPTH} levels")
    if not (isinstance(data, list) and data and isinstance(op := data[0], str)) or op == "num":
        raise Rejected("a term is malformed")
    name, args = "", []
    if op in _NAMED and not (len(data) > 1 and isinstance(name := data[1], str) and _is_name(name)):
        raise Rejected("a term is malformed")
    for arg in data[2 if name else 1 :]:
        args.append(_leaf(arg) if isinstance(arg, str) else _compound(arg, depth + 1))
    return _term(op, tuple(args), name, (0, 1))


_is_name = re.compile(r"[^\W\d][\w']*").fullmatch


@lru_cache(maxsize=1024)
def _leaf(text: str) -> Term:
    if len(text) > 2 * MAX_DIGITS:
        raise LimitExceeded(f"a number is past the limit of {MAX_DIGITS:,} digits")
    is_number = re.fullmatch(r"-?[0-9]{1,4000}(/[1-9][0-9]{0,3999})?", text)
    return lift(Fraction(text)) if is_number else decode(["real", text])
