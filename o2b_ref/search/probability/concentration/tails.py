"""A tail: the event that a random term reaches a threshold, at one time or at some time."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from ....kernel.polynomials import Poly
from ....kernel.terms import NUMBER, ONE, ZERO, Term, instance, substitute
from ....language.randomness import OMEGA
from ...branch import INEQUALITIES, Branch, excess
from ...functions.spans import ratio
from ..consequences import has_evident_sign
from ..parts import has_means, random_names, with_hole
from .estimates import by_part
from .lemmas import Effort, Lemma

TIME = Term("int", name="t'")  # the index of an `exists`


@dataclass(frozen=True)
class Tail:
    """The event that `scale`·`term` ≥ `threshold`, at `OMEGA`. With `span`, it is so at some `TIME` in that range."""

    term: Term
    scale: Term
    threshold: Term
    span: tuple[Term, Term] | None = None
    proviso: Term | None = None  # a relation that holds too, such as a bound on the variance


class Choice(NamedTuple):
    """A lemma whose event should include the tail. It has `rate`·(term − `centre`) where the tail has its term."""

    lemma: Lemma
    centre: Term = ZERO
    rate: Term = ONE
    shift: int = 0  # the lemma's time less the tail's
    is_linear: bool = True  # if not, the inclusion is left to the prover
    needs: Term | None = None  # a bound on a mean in the lemma's bound, which brings that below the target


def tail_of(effort: Effort, branch: Branch, event: Term) -> Tail | None:
    if event.op == "exists":
        inner = tail_of(effort, branch, instance(event, TIME))
        return None if inner is None or inner.span else replace(inner, span=(event.args[2], event.args[3]))
    if event.op == "and" and len(event.args) == 2 and all(x.op in INEQUALITIES for x in event.args):
        main, proviso = sorted(event.args, key=lambda x: (x.op[0] == "<", has_means(x)))
        inner = tail_of(effort, branch, main)
        return None if inner is None else replace(inner, proviso=proviso)
    if event.op not in INEQUALITIES:
        return None
    gap = branch.algebra.poly(_spelt_out(effort, branch, excess(event)[0]))
    parts = by_part(branch, gap, lambda atom: OMEGA in atom.free)
    fixed = parts.pop((), Poly())
    for factor in (x.scaled(side) for x in parts.values() for side in (1, -1)):
        term = ratio(gap - fixed, factor)
        if term is not None and has_evident_sign(effort.prover, branch, branch.term_of(factor) > 0):
            return Tail(branch.term_of(term), branch.term_of(factor), branch.term_of(fixed.scaled(-1)))
    return Tail(branch.term_of(gap - fixed), ONE, branch.term_of(fixed.scaled(-1))) if parts else None


def _spelt_out(effort: Effort, branch: Branch, term: Term) -> Term:
    """With the sum in place of a random name that a hypothesis says is one."""
    hole = Term("real", name="h'")
    for each in effort.prover.hypotheses(branch, "=="):
        name, value = each.body.args
        is_a_sum = any(x.op == "sum" and random_names(x) for x in value.walk())
        if is_a_sum and each.outcomes and name.is_element and name.sort == NUMBER:
            for values in ({**found, **each.at(OMEGA)} for found in each.places(branch, [term])):
                term = substitute(with_hole(term, substitute(name, values), hole), {hole: substitute(value, values)})
    return term


def is_exponential(effort: Effort, branch: Branch, *terms: Term) -> bool:
    """Could the bound fall exponentially? Then `exp` or `log` occurs, or the target, the last term, is a number."""
    plain = (each.body for each in effort.prover.hypotheses(branch) if not random_names(each.body))
    parts = (part for term in (*terms, *plain) for part in term.walk())
    return not terms[-1].free or any(part.op in ("exp", "log") for part in parts)
