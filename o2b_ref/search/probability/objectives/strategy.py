"""When each of the methods for functions under means is tried."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from ....kernel.terms import NUMBER, RELATIONS, Term
from ...branch import Branch
from ..parts import FOLDS, is_algebraic, means_in, outcomes_of
from ..proving import Averaging
from . import instances, jensen
from .applications import parts_in
from .averages import of_averages
from .iterates import add_invariants
from .rates import over_rounds
from .regrets import of_regrets
from .risks import add_risks
from .steps import by_noise

_SECONDS = (2.0, 3.0, 4.0, 4.0)  # for one step, at each level


@lru_cache(maxsize=1 << 12)
def has_functions(term: Term) -> bool:
    """Does it speak of a function, a set or a declared norm?"""
    return term.op in ("call", "proj", "length", "dual", "in") or any(map(has_functions, term.args))


def _applies(branch: Branch, goal: Term) -> bool:
    return has_functions(goal) or any(has_functions(fact) for fact, _ in branch.stated)


def prepare(prover: Averaging, branch: Branch, goal: Term) -> None:
    """State what the hypotheses imply of risks and of iterates."""
    if _applies(branch, goal):
        instances.add_flatness(prover, branch)
        add_risks(prover, branch, goal)
        add_invariants(prover, branch)


def inequalities(prover: Averaging, branch: Branch, terms: Sequence[Term]) -> list[Term]:
    """What the properties of functions and norms say of the means in the terms."""
    if not any(map(has_functions, terms)):
        return []
    sources = (
        jensen.at_means,
        jensen.under_means,
        of_averages,
        of_regrets,
        instances.squared_lipschitz,
        instances.growth,
    )
    return list(dict.fromkeys(fact for source in sources for fact in source(prover, branch, terms)))


def at_first(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """The author's steps, a rate, one step of a method with a gradient, and then the inequalities."""
    if not _applies(branch, goal):
        return False
    if _from_the_steps(prover, branch, goal):
        return True
    if _is_about_all_rounds(branch, goal) and over_rounds(prover, branch, goal, level):
        return True
    if _has_a_gradient(prover, branch) and _one_step(prover, branch, goal, level):
        return True
    return not level and bool(inequalities(prover, branch, [goal])) and _without_properties(prover, branch, goal)


def _without_properties(prover: Averaging, branch: Branch, goal: Term) -> bool:
    """Once their instances are known, the properties would only slow the algebra down."""
    normal = prover.means.normal.restated(branch, goal)
    facts = [fact for fact in prover.facts.immediate(branch, goal, normal.after) if fact.op in RELATIONS]
    return prover.from_facts(branch, normal.after, facts, 0) and normal.backwards(branch)


def at_last(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    return _applies(branch, goal) and not _has_a_gradient(prover, branch) and _one_step(prover, branch, goal, level)


def _is_about_all_rounds(branch: Branch, goal: Term) -> bool:
    """At an arbitrary index, a goal is about that round alone, unless the index is a limit or an exponent."""
    growing = [x.args[-1] for x in parts_in(goal, "^", "exp", *FOLDS)]
    is_cumulative = all(any(k in x.free for x in growing) for k in branch.indices)
    return goal.op in ("<=", ">=") and is_cumulative and not outcomes_of(goal)


def _from_the_steps(prover: Averaging, branch: Branch, goal: Term) -> bool:
    """By algebra alone, where relations that are stated speak of all the goal's means."""
    relations = [x.body for x in prover.hypotheses(branch, *RELATIONS) if not x.layers]
    stated = {branch.algebra.poly(mean) for mean in means_in(*relations)}
    own = {branch.algebra.poly(mean) for mean in means_in(goal)}
    return bool(own) and own <= stated and prover.from_facts(branch, goal, list(filter(is_algebraic, relations)), 0)


def _has_a_gradient(prover: Averaging, branch: Branch) -> bool:
    return any(
        each.body.op in ("subgradient", "smooth") or parts_in(each.body, "grad") for each in prover.hypotheses(branch)
    )


def _one_step(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """An equation, or a bound on an absolute value, is two inequalities."""
    if parts_in(goal, *FOLDS, "indicator") or goal.args[0].sort != NUMBER:
        return False
    low, high = goal.args[::-1] if goal.op == ">=" else goal.args
    parts = [goal]
    if goal.op == "==":
        parts = [low <= high, low >= high]
    elif low.op == "abs" and goal.op in ("<=", ">="):
        parts = [low.args[0] <= high, -low.args[0] <= high]
    with prover.refuter.clock.at_most(_SECONDS[level]):
        return all(by_noise(prover, branch, part, level) for part in parts) and prover.from_facts(
            branch, goal, parts, 0
        )
    return False
