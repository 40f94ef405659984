"""Plain names for means and random values, so that the general prover can do the algebra of a step."""

from __future__ import annotations

from collections.abc import Iterable

from ...kernel.geometry import ORIGIN
from ...kernel.polynomials import Poly
from ...kernel.terms import MATRIX, NUMBER, ONE, OUTCOME, ZERO, Term, fresh, instance, substitute
from ..branch import Branch
from ..shapes import normalised
from .matching import match
from .parts import MEANS, has_means, occurrences, random_names


class Abstraction:
    """A mean becomes a variable. Where it has bound variables, it and its instances become a sequence or a function."""

    def __init__(self, branch: Branch, terms: Iterable[Term]) -> None:
        self.values: dict[Term, Term] = {}  # what each new name stands for
        self._branch = branch
        self._patterns: list[Term] = []
        self._variables: dict[Poly | Term, Term] = {}
        self._names: dict[tuple[str, Term], str] = {}
        quantified = dict.fromkeys(item for term in terms for item in occurrences(term) if item[1])
        for mean, bound in sorted(quantified, key=lambda item: (-len(item[1]), item[0].nodes)):
            self(mean, bound)

    def __call__(self, term: Term, bound: frozenset[Term] = frozenset()) -> Term:
        if term.is_variable and "''" in term.name and term not in bound:
            return self._renamed(term)
        if not term.args:
            return term
        if (plain := _tidied(term)) is not None:
            return self(plain, bound)
        if term.op == "+" and has_means(term) and 4 * (short := normalised(self._branch, term)).nodes < 3 * term.nodes:
            return self(short if short.sort == term.sort else ORIGIN, bound)
        if term.op in MEANS:
            return self._mean(term, bound & term.free)
        if term.is_binder:
            x = fresh(term.args[1].op, term.args[1].name.partition("'")[0].replace("#", "k").replace("?", "k"), term)
            return term.with_args(self(instance(term, x), bound | {x}), x, *(self(y, bound) for y in term.operands))
        symbol = term.args[0] if term.op == "call" else term
        if symbol.is_element and symbol.args[-1].sort == OUTCOME:
            return self._random_value(term, symbol, bound)
        return term.with_args(*(self(arg, bound) for arg in term.args))

    def _renamed(self, variable: Term) -> Term:
        """The search's own variables are numbered afresh, so that a problem that comes again is seen to be the same."""
        if variable not in self._variables:
            self._variables[variable] = Term(variable.op, name=self._new(variable.name.partition("'")[0]))
            self.values[self._variables[variable]] = variable
        return self._variables[variable]

    def _random_value(self, term: Term, symbol: Term, bound: frozenset[Term]) -> Term:
        *indices, outcome = symbol.args
        is_first = all(name != symbol.name for name, _ in self._names)
        name = self._names.setdefault((symbol.name, outcome), symbol.name if is_first else self._new(symbol.name))
        parameters = [_parameter(x, at, at < len(indices)) for at, x in enumerate(term.inputs) if x.sort != OUTCOME]
        key = _applied(Term(symbol.op, name=name), len(indices), parameters)
        real = symbol.with_args(*parameters[: len(indices)], outcome)
        self.values[key] = Term("call", real, *parameters[len(indices) :]) if term.op == "call" else real
        inputs = [self(x, bound) for x in term.inputs if x.sort != OUTCOME]
        return _applied(Term(symbol.op, name=name), len(indices), inputs)

    def _mean(self, mean: Term, bound: frozenset[Term]) -> Term:
        for key in self._patterns:
            if random_names(self.values[key]) <= random_names(mean):
                found = match(self._branch, self.values[key], key.inputs, mean, bound)
                if found is not None:
                    return substitute(key, {x: self(value, bound) for x, value in found.items()})
        kind = "real" if mean.sort == NUMBER else "vector"
        if not bound:
            key = self._variables.setdefault(self._branch.algebra.poly(mean), Term(kind, name=self._new("m")))
            self.values.setdefault(key, mean)
            return key
        variables = sorted(bound, key=lambda x: (x.op != "int", x.name))
        count = sum(x.op == "int" for x in variables)
        if count < len(variables):
            kind = "function" if mean.sort == NUMBER else "field"
        name = Term(kind, name=self._new("m"))
        parameters = [_parameter(x, at, at < count) for at, x in enumerate(variables)]
        self._patterns.append(key := _applied(name, count, parameters))
        self.values[key] = substitute(mean, dict(zip(variables, parameters, strict=True)))
        return _applied(name, count, variables)

    def _new(self, name: str) -> str:
        return f"{name}'''{len(self.values)}"


def _tidied(term: Term) -> Term | None:
    """Without a step that changes nothing, or None."""
    match term.op, term.args:
        case (("/" | "^"), (x, y)) if y == ONE:
            return x
        case "*", args if ZERO in args and term.sort != MATRIX:
            return ZERO if term.sort == NUMBER else ORIGIN
        case "*", (x, y) if y.op == "/" and y.args[0] == ONE:
            return x / y.args[1]
        case "*", (x, y) if y == ONE or x == ONE:
            return x if y == ONE else y
    return None


def _parameter(like: Term, at: int, is_index: bool) -> Term:
    return Term("int" if is_index else "real" if like.sort == NUMBER else "vector", name=f"p'''{at}")


def _applied(name: Term, indices: int, inputs: list[Term]) -> Term:
    symbol = name.with_args(*inputs[:indices])
    return Term("call", symbol, *inputs[indices:]) if inputs[indices:] else symbol
