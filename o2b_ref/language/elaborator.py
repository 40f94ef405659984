"""The elaborator: from a surface tree to a kernel term, with sorts checked and definitions written out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import pairwise

from ..errors import InputError
from ..kernel.geometry import EUCLIDEAN, ORIGIN, SPACE
from ..kernel.limits import MAX_TERM_NODES, LimitExceeded, Rejected
from ..kernel.terms import (
    BOUND,
    MATRIX,
    NORM,
    NUMBER,
    OF_NUMBER,
    ONE,
    OPERATORS,
    SET,
    TRUTH,
    VECTOR,
    ZERO,
    Term,
    all_of,
    equal,
    for_all,
    fresh,
    is_integer_by_form,
    lift,
    negation,
    substitute,
)
from ..messages import quoted, suggestion
from . import chance
from .application import applied, check_averages, check_variables, is_plainly_defined
from .numerals import Rationals, read_numeral
from .operators import NOTATIONS
from .parser import MAX_NESTING, TOO_DEEP, called, parse_tree, words
from .randomness import OMEGA, indices_of, surely
from .scope import Definition, Scope
from .surface import Expression, Kind

__all__ = ["CONSTANTS", "Elaborator", "Scope", "parse"]

CONSTANTS = {"e": Term("exp", ONE), "pi": Term("pi")}
_Sign = tuple[str, int]  # an operator as it is spelt, and its offset
_DEFAULTS = {"K": SPACE, "N": EUCLIDEAN}
_NORMS = {"1": "l1", "2": "l2", "inf": "linf"}
_FIELDS = {"vector": "vectors", "set": "sets", "a norm": "norms", "matrix": "matrices"}


def parse(text: str, scope: Scope, sort: str | None = None) -> Term:
    """Read a statement (`sort` TRUTH), a term of some other sort, or with no `sort` any term.

    A statement is of every outcome. A random number or vector is at the outcome `OMEGA`.
    """
    term = Elaborator(text).term(parse_tree(text), scope, 0)
    if sort == TRUTH and term.sort != TRUTH:
        raise InputError("a relation such as <= or == is missing", text=text, offset=len(text.rstrip()))
    if term.sort != sort and (sort is not None or term.sort == TRUTH):
        raise InputError(f"a {sort or 'number or a vector'} is needed here", text=text)
    return surely(term) if sort == TRUTH else term


def parse_value(text: str, scope: Scope, sort: str | None = None) -> Definition:
    """Read what a name may stand for: a function with its parameters, a statement or a term, perhaps of this sort."""
    elaborator, tree = Elaborator(text), parse_tree(text)
    return elaborator.function(tree, scope, 0) or Definition((), (), elaborator.as_a(sort, tree, scope, 0))


class Elaborator:
    """Turns the surface tree of one text into a term, checking sorts and the size of its constants on the way."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._expanded = 0
        self._rationals = Rationals()

    def error(self, cause: str, offset: int) -> InputError:
        return InputError(cause, text=self.text, offset=offset)

    def term(self, node: Expression, scope: Scope, depth: int) -> Term:
        if depth > MAX_NESTING:
            raise self.error(TOO_DEEP, node.start)
        try:
            if node.is_number():
                return read_numeral(node.symbol)
            term = self._compound(node, scope, depth + 1)
            self._rationals[term]
        except Rejected as error:
            raise self.error(str(error), node.start) from None
        return term

    def as_a(self, sort: str | None, node: Expression, scope: Scope, depth: int) -> Term:
        """Where a vector or a matrix is wanted, 0 is one, and where a set is, `space` is all of R^d."""
        if sort == SET and node.is_name("space") and "space" not in {*scope.declared, *scope.definitions}:
            return SPACE
        return _zero_as(sort, self.term(node, scope, depth))

    def _compound(self, node: Expression, scope: Scope, depth: int) -> Term:
        if node.kind in (Kind.NAME, Kind.ELEMENT):
            meaning = self._named(node, scope, depth)
            if meaning.parameters:
                raise self.error(f"{quoted(node.symbol)} is a function, and needs its arguments here", node.start)
            return meaning.body
        if node.kind in (Kind.CALL, Kind.BINDER, Kind.APPLICATION):
            return self._call(node, scope, depth)
        signs = list(zip(node.signs, node.sign_offsets, strict=True))
        if node.signs == ("in",):
            sides = zip((VECTOR, SET), node.operands, strict=True)
            return self._build("in", signs[0], *(self.as_a(*side, scope, depth) for side in sides))
        operands = [self.term(operand, scope, depth) for operand in node.operands]
        match node.kind:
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
        raise self.error("write a connective as a call, such as and(a, b)", node.start)

    # Arithmetic and relations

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
        maps = [factor for factor in factors if factor.sort != NUMBER]
        if len(maps) > 1 and any(factor.sort == MATRIX for factor in maps):
            image = reduce(lambda left, right: self._build("@", sign, left, right), maps)
            factors = [*(factor for factor in factors if factor.sort == NUMBER), image]
        return factors[0] if len(factors) == 1 else self._build("*", sign, *factors)

    def _relation(self, sign: _Sign, left: Term, right: Term) -> Term:
        if left.sort in (VECTOR, MATRIX) and right == ZERO:
            right = ZERO * left
        if right.sort in (VECTOR, MATRIX) and left == ZERO:
            left = ZERO * right
        if left.sort == right.sort == MATRIX and sign[0] in ("==", "!="):
            z = fresh("vector", "z", left, right)
            same = for_all(equal(Term("@", left, z), Term("@", right, z)), z)
            return same if sign[0] == "==" else negation(same)
        return self._build(sign[0], sign, left, right)

    def _build(self, op: str, sign: _Sign, *args: Term) -> Term:
        try:
            return Term(op, *args)
        except LimitExceeded:
            raise
        except Rejected:
            raise self._misapplied(sign, NOTATIONS[op].takes, args) from None

    def _misapplied(self, sign: _Sign, takes: str, args: Sequence[Term]) -> InputError:
        given = [arg for arg in args if arg not in _DEFAULTS.values()]
        sorts = " and ".join("a relation" if arg.sort == TRUTH else f"a {arg.sort}" for arg in given[:4])
        missing = (word for word in _FIELDS if word in takes and (word == "vector" or word not in sorts))
        hints = [f"a {word.removeprefix('a ')}'s name under '{_FIELDS[word]}'" for word in missing]
        advice = (takes and f"; it takes {takes}") + (f" (list {', '.join(hints)})" if hints else "")
        return self.error(f"'{sign[0]}' does not apply to {sorts}{advice}", sign[1])

    # Calls

    def _call(self, node: Expression, scope: Scope, depth: int) -> Term:
        if node.kind is Kind.APPLICATION:
            head, *operands = node.operands
        else:
            head, operands = Expression(Kind.NAME, node.symbol, span=node.span), list(node.operands)
        if (function := self.function(head, scope, depth, norms=True)) is not None:
            return self._apply(function, head, operands, scope, depth)
        if node.kind is Kind.APPLICATION:
            raise self.error(f"{quoted(head.symbol)} is not a function; a product needs '*'", node.start)
        if (op := called().get(node.symbol) or words().get(node.symbol)) is None:
            known = {*called(), *words(), *scope.functions}
            hint = suggestion(node.symbol, known, "functions") if len(node.symbol) > 2 else "; a product needs '*'"
            raise self.error(f"unknown function {quoted(node.symbol)}{hint}", node.start)
        if op == "fn":
            raise self.error("'fn' makes a function, which needs its arguments here", node.start)
        if op in chance.WORDS:
            return self._chance(node, scope, depth)
        if OPERATORS[op].binds:
            return self._binder(op, node, scope, depth)
        if op == "norm" and len(operands) == 2 and not operands[1].operands and operands[1].symbol in _NORMS:
            length = self._build(op, (op, node.start), self.term(operands[0], scope, depth))
            norm = Term(_NORMS[operands[1].symbol], ONE)
            return length if norm == EUCLIDEAN else Term("length", norm, *length.args)
        return self._operator(op, node, scope, depth)

    def _chance(self, node: Expression, scope: Scope, depth: int) -> Term:
        word, operands = node.symbol, node.operands
        if not scope.random:
            cause = f"'{word}' speaks of probability, and nothing here is random; list the random names under 'random'"
            raise self.error(cause, node.start)
        if word == "past":
            raise self.error("'past' stands only in independent(X, past(t))", node.start)
        if node.kind is Kind.BINDER and node.variable not in CONSTANTS:
            inner = scope.binding(node.variable)
            return chance.mutually_independent(
                *(self.term(x, inner if at < 2 else scope, depth) for at, x in enumerate(operands))
            )
        last = operands[-1]
        is_past = last.kind is Kind.CALL and last.symbol == "past" and not self._is_own("past", scope)
        if word == "independent" and is_past:
            history = chance.call("past", [self.term(x, scope, depth) for x in last.operands])
            return chance.call(word, [*(self.term(x, scope, depth) for x in operands[:-1]), history])
        return chance.call(word, [self.term(x, scope, depth) for x in operands])

    def _is_own(self, name: str, scope: Scope) -> bool:
        return name in scope.functions or name in scope.norms or name in scope.definitions

    def _operator(self, op: str, node: Expression, scope: Scope, depth: int) -> Term:
        notation, sign = NOTATIONS[op], (node.symbol, node.start)
        args = []
        for letter, operand in zip(notation.arguments.ljust(len(node.operands)), node.operands, strict=False):
            if letter == "f":
                args.append(self._fn(operand, scope, depth))
            else:
                args.append(self.as_a({"K": SET, "v": VECTOR}.get(letter), operand, scope, depth))
        of_a_number = any(arg.sort == OF_NUMBER for arg in args)
        if of_a_number and any(arg.sort in (SET, NORM) for arg in args):
            raise self.error("a set or a norm goes only with a function of a vector", node.start)
        for at, letter in enumerate(notation.arguments):
            if letter == "x" and at < len(args) and not of_a_number:
                args[at] = _zero_as(VECTOR, args[at])
            elif letter in _DEFAULTS and at and [arg.sort for arg in args[at : at + 1]] != [_DEFAULTS[letter].sort]:
                args.insert(at, _DEFAULTS[letter])
        if op == "cases" and len(args) == 3:
            args[1:] = _zero_as(args[2].sort, args[1]), _zero_as(args[1].sort, args[2])
        if op in _NORMS.values():
            if len(args) != 1 or (scale := self._rationals[args[0]]) is None or scale <= 0:
                raise self.error(f"'{op}' takes {notation.takes}", node.start)
            args = [lift(scale)]
        return self._build(op, sign, *args)

    def _binder(self, op: str, node: Expression, scope: Scope, depth: int) -> Term:
        sign, ranges = (node.symbol, node.start), OPERATORS[op].binds == ("int",)
        if node.kind is not Kind.BINDER or not CONSTANTS.keys().isdisjoint(node.variables):
            raise self.error(f"'{op}' takes {NOTATIONS[op].takes}; 'e' and 'pi' cannot be an index", node.start)
        if ranges:
            inner = scope.binding(node.variable)
            parts = (self.term(x, inner if at < 2 else scope, depth) for at, x in enumerate(node.operands))
            return self._build(op, sign, *parts)
        variables, body = self._abstraction(node, scope, depth)
        if op == "all":
            return reduce(lambda inside, x: self._build(op, sign, inside, x), reversed(variables), body)
        region = [self.as_a(SET, operand, scope, depth) for operand in node.operands[2:]]
        if region and variables[0].sort != VECTOR:
            raise self.error(f"a set holds vectors; list {quoted(node.variable)} under 'vectors'", node.start)
        return self._build(op, sign, body, *variables, *(region or [SPACE]))

    def _abstraction(self, node: Expression, scope: Scope, depth: int) -> tuple[tuple[Term, ...], Term]:
        """The variables and the body of an `fn`, an `all`, a `sup` or an `inf`."""
        inner = scope.with_parameters(*node.variables)
        for name in node.variables:
            if inner.kind(name) not in BOUND or name in scope.functions or name in CONSTANTS:
                raise self.error(f"{quoted(name)} cannot be a variable: only a number or a vector can", node.start)
            if node.variables.count(name) > 1:
                raise self.error(f"the variable {quoted(name)} is given twice", node.start)
        variables = tuple(Term(inner.kind(x), name=x) for x in node.variables)
        body = self.term(node.operands[0], inner, depth)
        check_averages([x for x in variables if x.name in scope.random], body, self.text, node.start)
        check_variables(variables, body, self.text, node.start)
        return variables, body

    # Names and functions

    def function(self, node: Expression, scope: Scope, depth: int, norms: bool = False) -> Definition | None:
        """The function that a name, an element or an `fn` is, if any. With `norms`, a norm counts as one."""
        name = node.symbol
        if node.kind in (Kind.BINDER, Kind.CALL) and name == "fn" and name not in scope.functions:
            if node.kind is Kind.CALL:
                raise self.error(f"'fn' takes {NOTATIONS['fn'].takes}", node.start)
            return Definition((), *self._abstraction(node, scope, depth + 1))
        if node.kind not in (Kind.NAME, Kind.ELEMENT) or scope.is_bound(name):
            return None
        defined = scope.definitions.get(name)
        if name in scope.functions or (defined and defined.parameters):
            return self._named(node, scope, depth + 1)
        if norms and (name in scope.norms or (defined and defined.body.sort == NORM)):
            x = fresh("vector", "x", norm := self._named(node, scope, depth + 1).body)
            return Definition((), (x,), Term("length", norm, x))
        return None

    def _fn(self, node: Expression, scope: Scope, depth: int) -> Term:
        """The function of a property or a gradient."""
        if (function := self.function(node, scope, depth, norms=True)) is None:
            cause = "a function is needed here: a name under 'functions', one defined with a parameter, or fn(term, x)"
            raise self.error(cause, node.start)
        if len(function.parameters) != 1 or function.parameters[0].op == "int" or function.body.sort != NUMBER:
            raise self.error("this function must take one vector, or one real, and give a number", node.start)
        return Term("fn", function.body, *function.parameters)

    def _apply(
        self, function: Definition, head: Expression, operands: list[Expression], scope: Scope, depth: int
    ) -> Term:
        wanted = [x.sort for x in function.parameters]
        sorts = [*wanted, *[None] * len(operands)]
        args = [self.as_a(sort, operand, scope, depth) for sort, operand in zip(sorts, operands, strict=False)]
        if [arg.sort for arg in args] != wanted:
            raise self._misapplied((head.symbol, head.start), " and ".join(f"a {sort}" for sort in wanted), args)
        self._check_integers(head, dict(zip(function.parameters, args, strict=True)), function.body)
        return applied(function, args)

    def _named(self, node: Expression, scope: Scope, depth: int) -> Definition:
        """What a name means at its indices. A function still has its parameters."""
        name, indices = node.symbol, [self.term(operand, scope, depth) for operand in node.operands]
        if any(index.sort != NUMBER for index in indices):
            raise self.error("an index must be a number", node.start)
        if indices and name in {*CONSTANTS, *scope.indices, scope.dimension}:
            raise self.error("only a sequence takes an index, and no constant, dimension or index is one", node.start)
        if name in CONSTANTS:
            return Definition((), (), CONSTANTS[name])
        if name in scope.definitions and (indices or not scope.is_bound(name)):
            return self._defined(node, indices, scope)
        if name in scope.random and (indices or not scope.is_bound(name)):
            indices.append(OMEGA)
        if name in scope.functions and not scope.is_bound(name):
            signature = scope.functions[name]
            xs = [fresh(kind, "z" + f"{at or ''}", *indices) for at, kind in enumerate(signature.arguments)]
            return Definition((), tuple(xs), Term("call", signature.symbol(name, *indices), *xs))
        return Definition((), (), Term(scope.kind(name), *indices, name=name))

    def _defined(self, node: Expression, indices: list[Term], scope: Scope) -> Definition:
        name, definition = node.symbol, scope.definitions[node.symbol]
        body, count = definition.body, len(definition.indices)
        if count != len(indices):
            how = ("without an index", "with an index", f"with {count} indices")[min(count, 2)]
            raise self.error(f"'{name}' is defined {how}", node.start)
        free = {x.name for x in body.free.difference(definition.variables) if x != OMEGA}
        free |= {x.name for x in body.walk() if x.is_element and not indices_of(x)}  # the random names
        for k in sorted(free & scope.indices):
            raise self.error(f"'{name}' depends on '{k}', which is an index here; define '{name}[{k}]'", node.start)
        for z in sorted(free & scope.bound):
            raise self.error(f"'{name}' depends on '{z}', which is a variable here; define '{name}({z})'", node.start)
        self._expanded += body.nodes
        if self._expanded > MAX_TERM_NODES:
            raise LimitExceeded(f"written out, the formula is past the limit of {MAX_TERM_NODES:,} nodes")
        values = dict(zip(definition.indices, indices, strict=True))
        self._check_integers(node, values, body)
        for x in definition.parameters if indices else ():  # an index may mention a parameter's name
            values[x] = fresh(x.op, x.name, *values.values(), *(body.free - {x}))
        parameters = tuple(values.get(x, x) for x in definition.parameters)
        return Definition((), parameters, substitute(body, values) if values else body)

    def _check_integers(self, node: Expression, values: Mapping[Term, Term], body: Term) -> None:
        for x, k in values.items():
            if x.op == "int" and not (is_integer_by_form(k) and (x in body.free or is_plainly_defined(k))):
                raise self.error(f"'{node.symbol}' is defined, so its index must plainly be an integer", node.start)


def _zero_as(sort: str | None, term: Term) -> Term:
    return {VECTOR: ORIGIN, MATRIX: Term("outer", ORIGIN, ORIGIN)}.get(sort or "", term) if term == ZERO else term
