"""The order of the search on a relation between means.

After the inclusion of events and the library, it is tried as algebra about its means, as written and in normal form.
Then it is tried at each outcome, then with the standard inequalities for its means, and last by induction.
"""

from __future__ import annotations

from ...kernel.terms import NUMBER, Term
from ..branch import Branch
from ..shapes import pieces_of
from .concentration import by_concentration
from .inclusion import POINTWISE, by_inclusion
from .induction import INDUCTING, on_a_limit
from .information import times_for
from .lifting import by_conditioning, by_lifting, conditions_in, gap_of, remainders
from .matching import is_same
from .means import UNROLL
from .objectives import strategy as objectives
from .parts import has_means, is_a_probability, means_in, outcomes_of
from .proving import Averaging
from .scopes import in_both_cases, settled
from .unions import summed

CONDITIONED = "conditioned"  # in `Branch.done`: the goal is the conditional form of another


def prove_relation(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    if POINTWISE in branch.done:
        return prover.pointwise(branch, goal, level)
    averages = [each for each in prover.hypotheses(branch) if has_means(each.body)]
    if not has_means(goal):
        return prover.pointwise(branch, goal, level) or (bool(averages) and forwards(prover, branch, goal, level))
    with prover.refuter.clock.share(0.5):
        if by_inclusion(prover, branch, goal, level):
            return True
    with prover.refuter.clock.share(0.9):
        if prover.with_library and by_concentration(prover, branch, goal, level):
            return True
    normal = prover.means.normal.restated(branch, goal)
    if prover.refuter.easy(branch, normal.after):
        return normal.backwards(branch)
    if objectives.at_first(prover, branch, goal, level):
        return True
    is_outermost = INDUCTING not in branch.done and CONDITIONED not in branch.done
    if (inducts := is_outermost and _has_a_random_fold(normal.after)) and _briefly(prover, branch, goal, level):
        return True
    stated = {branch.algebra.poly(x) for x in means_in(*(each.body for each in averages))}
    if (
        not any(isinstance(mark, tuple) and mark[0] == UNROLL for mark in branch.done)
        and (
            outcomes_of(goal)
            or any(each.variables for each in averages)
            or stated.issuperset(map(branch.algebra.poly, means_in(goal)))
        )
        and prover.pointwise(branch, goal, level)
    ):
        return True
    if forwards(prover, branch, goal, level):
        return True
    if objectives.at_last(prover, branch, goal, level):
        return True
    if goal.op in ("<=", "<") and (size := goal.args[0]).op == "abs":
        sides = [goal.with_args(piece, goal.args[1]) for piece in pieces_of(size)]
        if all(_backwards(prover, branch, side, level) for side in sides):
            return prover.from_facts(branch, goal, sides, level)
    if goal.op == "==" and goal.args[0].sort == NUMBER:
        halves = [Term(op, *goal.args) for op in ("<=", ">=")]
        if all(_backwards(prover, branch, half, level) for half in halves):
            return True
    return (is_outermost and (level > 0 or not inducts) and on_a_limit(prover, branch, goal, level)) or (
        _in_either_order(prover, branch, goal, level)
    )


def _in_either_order(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """Of two integers that differ, one is the earlier."""
    for each in prover.hypotheses(branch, "!="):
        a, b = each.body.args
        if each.layers or a.op != "int" or b.op != "int":
            continue
        if branch.truth(branch.algebra.formula(a < b))[0] is None:
            return in_both_cases(branch, a < b, goal, lambda inner, _: prover.prove(inner, goal, level))
    return False


def _briefly(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    with prover.refuter.clock.share(0.3):
        return on_a_limit(prover, branch, goal, level)
    return False


def forwards(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """In normal form, from what is known of the means that occur. The standard inequalities are the last resort."""
    normal = prover.means.normal.restated(branch, goal)
    facts = prover.facts.immediate(branch, goal, normal.after)
    if not prover.from_facts(branch, normal.after, facts, level):
        with prover.refuter.clock.share(0.6):
            if has_means(goal) and _backwards(prover, branch, goal, level):
                return True
        more = prover.facts.standard(branch, goal, normal.after, facts)
        if not (more and prover.from_facts(branch, normal.after, [*facts, *more], level)):
            return False
    return normal.backwards(branch)


def _backwards(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """Take off multiples of the hypotheses, and prove the rest at each outcome, or given the past."""
    if goal.op == "!=":
        return False
    (gap, op), facts = (
        gap_of(goal),
        [*prover.facts.stated(branch, goal), *summed(prover, branch, prover.hypotheses(branch))],
    )
    times = [] if CONDITIONED in branch.done else times_for(prover, branch, goal)

    def at_an_outcome(inner: Branch, part: Term) -> bool:
        if prover.pointwise(inner, part, level):
            return True
        normal = prover.means.normal.restated(inner, part) if has_means(part) else None
        if normal is None or inner.algebra.formula(normal.after) == inner.algebra.formula(part):
            return False
        return prover.pointwise(inner, normal.after, level) and normal.backwards(inner)

    def given_the_past(inner: Branch, part: Term) -> bool:
        inner.done.add(CONDITIONED)
        return prover.prove(inner, part, level)

    for multiples in remainders(prover, branch, gap, op, facts):
        rest = Term("+", gap, *(-x for x in multiples))
        for like in conditions_in(branch, goal):
            finer = (past for past in times if not (like.args[1:] and is_same(branch, past, like.args[1])))
            if by_lifting(prover, branch, rest, op, like, at_an_outcome) or any(
                by_conditioning(prover, branch, rest, op, like, past, given_the_past) for past in finer
            ):
                if multiples:
                    branch.sign(Term("+", rest, *multiples))
                return settled(branch, goal)
    return False


def _has_a_random_fold(term: Term) -> bool:
    """Is there a product under a mean, or a sum in an exponent?"""
    parts = (part for mean in means_in(term) if not is_a_probability(mean) for part in mean.walk())
    return any(x.op == "prod" or (x.op == "exp" and any(y.op == "sum" for y in x.walk())) for x in parts)
