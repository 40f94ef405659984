"""The hypotheses at one outcome and in one round, with no quantifier over indices left."""

from __future__ import annotations

from functools import partial

from ....kernel.terms import VECTOR, Term
from ...branch import Branch
from ..hypotheses import Hypothesis, Values
from ..matching import matches
from ..parts import FOLDS, has_means, is_algebraic, outcomes_of
from ..proving import Averaging
from .applications import parts_in


def facts_at(prover: Averaging, branch: Branch, gap: Term, b: Term) -> list[Term]:
    """Those that are algebra. Independence and equal laws are stated in the branch instead."""
    hypotheses = [x for x in prover.hypotheses(branch) if x.body.op != "known" and not parts_in(x.body, *FOLDS)]
    found: list[Term] = []
    for each in hypotheses:
        if not each.variables:
            found += _instances(prover, branch, each, [each.at(b)])
    terms = [gap, *found] if not (rounds := _rounds(branch, gap)) else [gap]
    for each in (each for each in hypotheses if each.variables):
        indices = [x for x in each.variables if x.op == "int"]
        if len(indices) == 1 and rounds:
            places = [{indices[0]: k} for k in rounds]
        else:
            places = list(matches(branch, each.body, indices, terms))
        found += _instances(prover, branch, each, [values | each.at(b) for values in places])
    for each in (each for each in hypotheses if any(x.op != "int" for x in each.variables)):
        if has_means(each.body) or (any(x.op == "real" for x in each.variables) and each.body.meaning is not None):
            places = list(each.places(branch, [gap, *(fact for fact in found if fact.op != "all")]))
            found += _instances(prover, branch, each, [values | each.at(b) for values in places])
    branch.stated += [(fact, False) for fact in found if fact.op in ("independent", "same_law")]
    found = [fact for fact in found if fact.op != "all" or not any(x.sort == VECTOR for x in parts_in(fact, "E"))]
    return [fact for fact in dict.fromkeys(found) if is_algebraic(fact) and outcomes_of(fact) in ([], [b])]


def _rounds(branch: Branch, gap: Term) -> list[Term]:
    """The index of the present round, if the gap is about one."""
    return [k for k in branch.indices[-1:] if k.free <= gap.free]


def _instances(prover: Averaging, branch: Branch, each: Hypothesis, places: list[Values]) -> list[Term]:
    """A variable that has no value stays under its quantifier."""
    found = []
    for values in places:
        if values.keys() >= set(each.variables) and (fact := each.use(prover, branch, values)) is not None:
            found.append(fact)
        elif not values.keys() >= set(each.variables):
            found += each.throughout(prover, branch, values, partial(_used, prover, each))
    return found


def _used(prover: Averaging, each: Hypothesis, branch: Branch, values: Values) -> list[Term]:
    return [] if (fact := each.use(prover, branch, values)) is None else [fact]
