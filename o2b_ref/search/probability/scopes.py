"""Working under a variable or a condition, where it is not known beforehand which facts will come out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from ...kernel.steps import GeneraliseStep, InductionStep, Proof, SupposeStep
from ...kernel.terms import NUMBER, OUTCOME, TRUE, Term, all_of, equal, negation
from ...language.randomness import is_sure
from ..branch import Branch, have, suppose
from ..congruence import hole_for
from ..functions.laws import by_cases

Deriving = Callable[[Branch], Iterable[Term]]  # it gives facts that it has made known


def settled(branch: Branch, fact: Term) -> bool:
    """Is the fact known, or its negation refuted by the open clauses?"""
    have(branch, fact, lambda _: None)
    return branch.knows(fact)


def _closed(
    branch: Branch,
    inner: Branch,
    method: Deriving,
    step_for: Callable[[Term, Proof], GeneraliseStep | InductionStep | SupposeStep],
) -> list[Term]:
    facts = []
    for fact in list(method(inner)):
        if (why := inner.because(fact)) is not None:
            steps, needs, _ = inner.proof(why)
            facts.append((step := step_for(fact, steps)).fact)
            if not branch.knows(step.fact):
                branch.infer(step, step.fact, needs)
    return facts


def new_outcome(branch: Branch) -> Term:
    """It is named by how many the branch has taken up, so that the same terms come again, with their normal forms."""
    return Term("outcome", name=f"ω''0{len(branch.witnesses)}")


def for_any(branch: Branch, x: Term, method: Deriving) -> list[Term]:
    """`x` is a new variable."""
    inner = branch.child()
    if x.sort == OUTCOME:
        visit(inner, x)
    return _closed(branch, inner, method, lambda fact, steps: GeneraliseStep(Term("all", fact, x), steps))


def in_range(branch: Branch, k: Term, first: Term, last: Term, method: Deriving) -> list[Term]:
    """`k` is a new index."""
    inner = branch.child()
    inner.assume(all_of(first <= k, k <= last))
    return _closed(
        branch, inner, method, lambda fact, steps: InductionStep(Term("forall", fact, k, first, last), steps)
    )


def assuming(branch: Branch, conditions: Sequence[Term], method: Deriving) -> list[Term]:
    if not conditions:
        return [fact for fact in method(branch) if branch.knows(fact)]
    inner, condition = branch.child(), all_of(*conditions)
    inner.assume(condition)
    return _closed(branch, inner, method, lambda fact, steps: SupposeStep(condition, fact, steps))


def visit(branch: Branch, outcome: Term) -> None:
    """Add what is stated of every outcome, at this one."""
    branch.witnesses.append(outcome)
    for fact, _ in branch.stated:
        if is_sure(fact):
            branch.axiom("all_instance", fact, outcome)


def in_both_cases(branch: Branch, case: Term, goal: Term, method: Callable[[Branch, bool], bool]) -> bool:
    """`method` is told whether the case holds."""
    if (truth := branch.truth(branch.algebra.formula(case))[0]) is not None:
        return branch.knows(goal) or (method(branch, truth) and settled(branch, goal))

    def where(holds: bool) -> bool:
        def reach(inner: Branch) -> bool:
            return inner.knows(goal) or (method(inner, holds) and settled(inner, goal))

        return suppose(branch, case if holds else negation(case), goal, reach, stated=False)

    return where(True) and where(False) and (branch.knows(goal) or by_cases(branch, case, goal))


def privately(branch: Branch, goal: Term, method: Callable[[Branch], bool]) -> bool:
    """Of all that the method derives, keep only the goal."""
    return suppose(branch, TRUE, goal, lambda inner: method(inner) and settled(inner, goal), stated=False)


def chained(branch: Branch, *terms: Term) -> Term:
    """Each term is known to equal the next, so the first equals the last, which is returned."""
    first = terms[0]
    for middle, last in pairwise(terms[1:]):
        if branch.knows(equal(first, last)):
            continue
        if first.sort == NUMBER:
            branch.sign((first - middle) + (middle - last))
        else:
            branch.axiom("congruence", equal(first, hole := hole_for(first)), hole, middle, last)
    return terms[-1]
