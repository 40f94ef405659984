"""The values at which a law is worth an instance: those where the functions in it are applied elsewhere."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from ...kernel.terms import NUMBER, VECTOR, Term, instance, substitute
from ..branch import Branch, subterms
from ..shapes import normalised
from .equations import Equations
from .laws import Law
from .spans import distinct, ratio

_Site = tuple[object, Term]  # a function with the place of an argument, and that argument
_MAX_INSTANCES = 64


def sites(term: Term) -> Iterator[_Site]:
    for part in subterms(term):
        if part.op == "call":
            yield from (((part.args[0].name, at), x) for at, x in enumerate(part.args[1:]))
        elif part.op in ("grad", "differentiable_at", "at"):
            yield from sites(instance(*part.args))
            yield part.args[0].sort, part.args[1]
        elif part.op == "@" and part.sort == VECTOR:
            yield "matrix", part.args[1]
        elif part.op == "dot" and any(each.op == "@" for each in subterms(part)):
            yield from (("matrix", side) for side in part.args if not any(x.op == "@" for x in subterms(side)))


def opened(law: Law) -> tuple[list[Term], Term]:
    """New names for the variables of a law, and its body in those."""
    variables, body = list[Term](), law.statement
    while body.op == "all":
        variables.append(x := Term(body.args[1].op, name=f"?{len(variables)}"))
        body = instance(body, x)
    return variables, body


def is_ground(term: Term) -> bool:
    return not any(x.name.startswith("?") for x in term.free)


class Points:
    """The arguments of each function in some terms, and `others` for a variable that is the argument of none."""

    def __init__(self, branch: Branch, terms: Iterable[Term], others: Sequence[Term], rewritten: Equations) -> None:
        self._branch, found = branch, defaultdict(list)
        for key, x in (site for term in terms for site in sites(expanded(branch, term)) if is_ground(site[1])):
            found[key].append(rewritten(x))
        self._arguments = {key: distinct(branch, points) for key, points in found.items()}
        self.all = distinct(branch, [*(x for points in self._arguments.values() for x in points), *others])
        self.extra: list[Term] = []  # points for every variable

    def of(self, term: Term, x: Term) -> list[Term]:
        """The values of a variable at which a call in the term is one that occurs."""
        poly, values = self._branch.algebra.poly, []
        for key, argument in (site for site in sites(term) if x in site[1].free and site[1].sort == x.sort):
            rest = substitute(argument, {x: x * 0})
            slope = ratio(poly(argument - rest), poly(x))
            if slope is not None and slope.constant and is_ground(rest := self._without(rest, x)):
                for point in self._arguments.get(key, ()):
                    values.append(point if argument == x else (point - rest) / slope.constant)
        values = values or self.all
        chosen = distinct(self._branch, (value for value in (*values, *self.extra) if value.sort == x.sort))
        return [value for value in chosen if x.op != "int" or self._branch.algebra.is_integer(poly(value))]

    def _without(self, rest: Term, x: Term) -> Term:
        if self._branch.algebra.poly(rest).terms or x.sort == NUMBER:
            return normalised(self._branch, rest)
        return Term("origin")

    def tuples(self, variables: Sequence[Term], body: Term) -> Iterator[tuple[Term, ...]]:
        choices = [self.of(body, x) for x in variables]
        while _size(choices) > _MAX_INSTANCES:
            max(choices, key=len).pop()
        return product(*choices)


def _size(choices: list[list[Term]]) -> int:
    return len(choices[0]) * _size(choices[1:]) if choices else 1


def expanded(branch: Branch, term: Term) -> Term:
    """With each matrix applied to single vectors."""
    if term.op == "@" and term.sort == VECTOR and branch.algebra.poly(term).terms:
        return normalised(branch, term)
    operands = [expanded(branch, operand) for operand in term.operands]
    return term.with_args(*term.args[: len(term.args) - len(operands)], *operands) if operands else term
