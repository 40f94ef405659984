"""The update rule of a stochastic method, and what it passes on from the first iterate to all the others."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ....kernel.probability import past
from ....kernel.terms import Term, substitute
from ....language.randomness import time_of
from ...branch import Branch
from ...functions.spans import distinct
from ...shapes import normalised, offset
from ..hypotheses import Hypothesis
from ..induction import by_induction
from ..parts import random_names
from ..proving import Averaging
from .applications import is_bound, parts_in

_SECONDS = 1.0  # for one induction


class Update(NamedTuple):
    """For each `t` from `first` to `last`, and at each outcome, the iterate `after` is `value`."""

    hypothesis: Hypothesis
    t: Term
    first: Term
    last: Term
    outcome: Term
    before: Term
    after: Term
    value: Term

    def mean(self, term: Term) -> Term:
        return Term("E", Term("random", term, self.outcome)) if self.outcome in term.free else term

    def at(self, term: Term, k: Term) -> Term:
        return substitute(term, {self.t: k})


def updates(prover: Averaging, branch: Branch) -> Iterator[Update]:
    for each in prover.hypotheses(branch, "=="):
        ranges = [layer for layer, x in each.layers if layer.op == "forall"]
        if len(ranges) != 1 or len(each.layers) != 2 or not each.outcomes:
            continue
        t, b = prover.new_index(), prover.new_variable(each.outcomes[0])
        sides = substitute(each.body, {each.variables[0]: t} | each.at(b)).args
        for after, value in (sides, sides[::-1]):
            if after.is_element and after.args[1:] == (b,) and offset(branch, after.args[0], t) is not None:
                before = after.with_args(normalised(branch, after.args[0] - 1), b)
                own = [x for x in value.walk() if x.name == after.name]
                if own and all(x.args and offset(branch, x.args[0], before.args[0]) == 0 for x in own):
                    yield Update(each, t, ranges[0].args[2], ranges[0].args[3], b, before, after, value)


def up_to_the_goal(prover: Averaging, branch: Branch, update: Update, goal: Term) -> Update:
    """The same rule, for no more rounds than the goal sums over, or than lead to its last iterate."""
    name, shift = update.after.name, update.after.args[0] - update.t
    sums = (x for x in parts_in(goal, "sum") if name in random_names(x) and not any(map(is_bound, x.operands)))
    lasts = [update.first + total.args[3] - total.args[2] for total in sums]
    iterates = (x.args[0] for x in parts_in(goal, update.after.op) if x.name == name)
    lasts += [k - shift for k in iterates if not is_bound(k) and offset(branch, k, update.first) is None]
    for last in (normalised(branch, x) for x in lasts[:1]):
        if prover.refuter.easy(branch, last <= update.last):
            return update._replace(last=last)
    return update


def add_invariants(prover: Averaging, branch: Branch) -> None:
    """State that each iterate is in the set that it is projected on, and is known in its round, where that follows."""
    for update in list(updates(prover, branch)):
        if branch.first_time(("invariants", update.hypothesis)):
            for invariant in _invariants(prover, branch, update):
                always = Term("forall", invariant, update.t, update.first, update.last + 1)
                with prover.refuter.clock.at_most(_SECONDS):
                    if by_induction(prover, branch, always, 0):
                        branch.stated.append((always, False))


def _invariants(prover: Averaging, branch: Branch, update: Update) -> Iterator[Term]:
    def stated(op: str, always: bool) -> bool:
        subjects = (each.body.args[0] for each in prover.hypotheses(branch, op) if bool(each.variables) == always)
        return any((x.args[0] if x.op == "random" else x).name == update.before.name for x in subjects)

    if update.value.op == "proj" and stated("in", False) and not stated("in", True):
        yield Term("all", Term("in", update.before, update.value.args[0]), update.outcome)
    if not stated("known", True):
        rounds = (each for each in prover.hypotheses(branch) if len(each.variables) == 1 and each.body.op != "known")
        bodies = (substitute(x.body, {x.variables[0]: update.t}) for x in rounds if x.variables[0].op == "int")
        times = (time_of(x) for body in bodies for x in parts_in(body, "random"))
        for time in distinct(branch, (x for x in times if x is not None))[:1]:
            yield Term("known", Term("random", update.before, update.outcome), past(time))
