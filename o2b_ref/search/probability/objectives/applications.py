"""Where a term applies a function of which a hypothesis states a property."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ....kernel.terms import OUTCOME, Term, instance, substitute
from ....language.randomness import OMEGA
from ...branch import Branch
from ...shapes import normalised
from ..hypotheses import Hypothesis
from ..proving import Averaging

CONVEXITIES = ("convex", "concave", "strongly_convex")
_POINT = "?x"


class Application(NamedTuple):
    """With these values of its variables, a hypothesis is about a function that is applied at the point."""

    hypothesis: Hypothesis
    values: dict[Term, Term]
    point: Term

    @property
    def fact(self) -> Term:
        return substitute(self.hypothesis.body, self.values)

    def use(self, prover: Averaging, branch: Branch) -> Term | None:
        return self.hypothesis.use(prover, branch, self.values)


@lru_cache(maxsize=1 << 12)
def parts_in(term: Term, *ops: str, depth: int = 0) -> tuple[Term, ...]:
    """Those with one of these operators, also under binders, whose variables get names that `is_bound` tells."""
    found = [term] if term.op in ops else []
    for operand in term.operands:
        found += parts_in(operand, *ops, depth=depth)
    if term.is_binder:
        found += parts_in(instance(term, Term(term.args[1].op, name=f"!{depth}")), *ops, depth=depth + 1)
    return tuple(dict.fromkeys(found))


def is_bound(term: Term) -> bool:
    return any(x.name.startswith("!") for x in term.free)


def is_fixed(term: Term) -> bool:
    """Has it no outcome, and no variable of a binder or of a hypothesis?"""
    return not any(x.sort == OUTCOME or x.name.startswith(("!", "?")) for x in term.free)


def applications(prover: Averaging, branch: Branch, term: Term, *properties: str) -> Iterator[Application]:
    """Only the point may have a variable that the term binds."""
    for each in prover.hypotheses(branch, *properties):
        f = each.body.args[0]
        x = Term(f.args[1].op, name=_POINT)
        variables = {x, *each.variables, *each.outcomes}
        for pattern in [call for call in parts_in(instance(f, x), "call") if x in call.args][:1]:
            for call in (call for call in parts_in(term, "call") if call.family == pattern.family):
                values = dict(_unified(branch, pattern, call, variables))
                point, values = values.pop(x), each.at(OMEGA) | values
                if values.keys() >= set(each.variables) and not any(map(is_bound, values.values())):
                    yield Application(each, values, point)


def _unified(branch: Branch, pattern: Term, term: Term, variables: set[Term]) -> Iterator[tuple[Term, Term]]:
    if pattern in variables:
        yield pattern, term
    elif (pattern.is_element or pattern.op == "call") and pattern.family == term.family:
        for part, value in zip(pattern.inputs, term.inputs, strict=True):
            yield from _unified(branch, part, value, variables)
    elif pattern.op == "+":
        for k in (k for k in pattern.args if k in variables and k.op == "int"):
            yield k, normalised(branch, term - pattern + k)


def strong_convexity(fact: Term) -> Term:
    """What a `convex` or a `concave` is short for."""
    while fact.op != "strongly_convex" and fact.meaning is not None:
        fact = fact.meaning
    return fact
