"""What a fact about each round says after all of them. Each rule is a theorem about plain sequences."""

from __future__ import annotations

from collections.abc import Sequence

from ....kernel.operators import exp
from ....kernel.terms import ONE, ZERO, Term, all_of, implies, substitute
from ...branch import Branch
from ...shapes import multiplied
from ..algebra import schema
from ..monomials import by_random_part, factors_of

_T, _M, _N = (Term("int", name=name) for name in "tmn")
_A, _B = (Term("real", _T, name=name) for name in "ab")
_D = Term("real", name="d")


def _at(element: Term, k: Term) -> Term:
    return element.with_args(k)


def by_round(branch: Branch, term: Term, t: Term) -> list[tuple[Term, Term]]:
    """Each product of atoms that change with the round, with its coefficient. The product may be 1."""
    parts = by_random_part(branch, term, t)
    return [(multiplied(factors_of(branch, monomial)), branch.term_of(c)) for monomial, c in sorted(parts.items())]


def telescoped(
    branch: Branch, t: Term, first: Term, last: Term, parts: Sequence[tuple[Term, Term]], start: Term, end: Term
) -> Term:
    """From Σ term·coefficient ≤ start − end in each round, where no round starts above the end of the one before."""
    values = {_at(_A, t): start, _at(_B, t): end, _M: first, _N: last}
    summands, totals = [ZERO], [ZERO]
    for number, (term, coefficient) in enumerate(parts):
        g, c = Term("real", _T, name=f"g{number}"), Term("real", name=f"c{number}")
        values |= {_at(g, t): term, c: coefficient} if term != ONE else {c: coefficient}
        summands.append(c * g if term != ONE else c)
        totals.append(c * (Term("sum", g, _T, _M, _N) if term != ONE else _N - _M + 1))
    needs = (
        _M <= _N,
        Term("forall", Term("+", *summands) <= _A - _B, _T, _M, _N),
        Term("forall", _at(_A, _T + 1) <= _B, _T, _M, _N - 1),
    )
    goal = Term("+", *totals) <= _at(_A, _M) - _at(_B, _N)
    schema(needs, goal).specialised(branch, values)
    return substitute(goal, values)


def contracted(branch: Branch, excess: Term, t: Term, first: Term, last: Term, factor: Term) -> Term | None:
    """From an excess that shrinks by a factor in each round."""
    if first not in (ZERO, ONE):
        return None
    needs = (_N >= 0, _D >= 0, Term("forall", _at(_A, _T + 1) <= _D * _A, _T, first, _N + (first.value - 1)))
    goal = _at(_A, _N + first) <= _D**_N * _at(_A, first)
    values = {_at(_A, t): excess, _D: factor, _N: branch.term_of(branch.algebra.poly(last - first + 1))}
    schema(needs, goal).specialised(branch, values)
    return substitute(goal, values)


def below_an_exponential(branch: Branch, factor: Term, count: Term) -> Term:
    """A power of a factor that is not negative lies between 0 and the exponential of its rate."""
    needs, values = (_N >= 0, _D >= 0), {_D: factor, _N: count}
    power = _D**_T
    always = Term("forall", power <= exp((_D - 1) * _T), _T, ZERO, _N)
    for goal in (_D**_N >= 0, always):
        schema(needs, goal).specialised(branch, values)
    return all_of(factor**count >= 0, branch.axiom("forall_instance", substitute(always, values), count).args[1])


def inherited(branch: Branch, gap: Term, t: Term, first: Term, last: Term) -> None:
    """From a gap that is not negative at first, and then stays so in each round up to the last."""
    step = Term("forall", implies(_A >= 0, _at(_A, _T + 1) >= 0), _T, _M, _N - 1)
    theorem = schema((_M <= _N, _at(_A, _M) >= 0, step), _at(_A, _N) >= 0)
    theorem.specialised(branch, {_at(_A, t): gap, _M: first, _N: last})
