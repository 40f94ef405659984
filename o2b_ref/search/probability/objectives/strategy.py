"""When each of the methods for functions under means is tried."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from ....kernel.terms import RELATIONS, Term
from ...branch import Branch
from ..parts import FOLDS, outcomes_of
from . import instances, jensen
from .applications import parts_in
from .averages import of_averages
from .regrets import of_regrets
from .iterates import add_invariants
from .rates import over_rounds
from .risks import add_risks
from .steps import by_noise

if TYPE_CHECKING:
    from ..prover import ProbabilityProver

_SECONDS = (2.0, 3.0, 4.0, 4.0)  # for one step, at each level


@lru_cache(maxsize=1 << 12)
def has_functions(term: Term) -> bool:
    """Does it speak of a function, a set or a declared norm?"""
    return term.op in ("call", "proj", "length", "dual", "in") or any(map(has_functions, term.args))


def _applies(branch: Branch, goal: Term) -> bool:
    return has_functions(goal) or any(has_functions(fact) for fact, _ in branch.stated)


def prepare(prover: ProbabilityProver, branch: Branch, goal: Term) -> None:
    """State what the hypotheses imply of risks and of iterates."""
    if _applies(branch, goal):
        add_risks(prover, branch, goal)
        add_invariants(prover, branch)


def inequalities(prover: ProbabilityProver, branch: Branch, terms: Sequence[Term]) -> list[Term]:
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


def at_first(prover: ProbabilityProver, branch: Branch, goal: Term, level: int) -> bool:
    """One step, for a problem with a gradient, and then the inequalities."""
    if not _applies(branch, goal):
        return False
    if _is_about_all_rounds(branch, goal) and over_rounds(prover, branch, goal, level):
        return True
    if _has_a_gradient(prover, branch) and _one_step(prover, branch, goal, level):
        return True
    return not level and bool(inequalities(prover, branch, [goal])) and _without_properties(prover, branch, goal)


def _without_properties(prover: ProbabilityProver, branch: Branch, goal: Term) -> bool:
    """Once their instances are known, the properties would only slow the algebra down."""
    normal = prover.means.normal.restated(branch, goal)
    facts = [fact for fact in prover.facts.immediate(branch, goal, normal.after) if fact.op in RELATIONS]
    return prover.from_facts(branch, normal.after, facts, 0) and normal.backwards(branch)


def at_last(prover: ProbabilityProver, branch: Branch, goal: Term, level: int) -> bool:
    return _applies(branch, goal) and not _has_a_gradient(prover, branch) and _one_step(prover, branch, goal, level)


def _is_about_all_rounds(branch: Branch, goal: Term) -> bool:
    return goal.op in ("<=", ">=") and not branch.indices and not outcomes_of(goal)


def _has_a_gradient(prover: ProbabilityProver, branch: Branch) -> bool:
    return any(
        each.body.op in ("subgradient", "smooth") or parts_in(each.body, "grad") for each in prover.hypotheses(branch)
    )


def _one_step(prover: ProbabilityProver, branch: Branch, goal: Term, level: int) -> bool:
    if not parts_in(goal, *FOLDS, "indicator"):
        with prover.refuter.clock.at_most(_SECONDS[level]):
            return by_noise(prover, branch, goal, level)
    return False
