"""Changing a goal: replacing a term by an equal one, or by a bound on the safe side."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ...kernel.terms import NUMBER, ONE, RELATIONS, TRUE, Term, substitute
from ..branch import INEQUALITIES, Branch, excess, suppose
from ..congruence import same_as
from ..proving import Proving
from ..shapes import replaced
from ..tactics.both_sides import BothSides
from ..theories.selection import define_atoms
from ..theories.sums import known_relations

HOLE = Term("real", name="h'")
Values = Mapping[Term, Term]


def is_numeric(goal: Term) -> bool:
    return goal.op in RELATIONS and goal.args[0].sort == NUMBER


def restated(branch: Branch, statement: Term, values: Values, *, forwards: bool = False) -> Term:
    """The statement with known values for some numbers. It implies the old one, or with `forwards` follows from it."""
    for old, new in values.items():
        if HOLE in (pattern := replaced(statement, same_as(branch, old), HOLE)).free:
            branch.axiom("congruence", pattern, HOLE, *((old, new) if forwards else (new, old)))
            statement = substitute(pattern, {HOLE: new})
    return statement


def by_rewriting(
    prover: Proving, branch: Branch, goal: Term, equations: Callable[[Branch], Values], level: int
) -> bool:
    """Prove the goal with the values that `equations` establishes for some of its terms."""

    def method(inner: Branch) -> bool:
        return (plain := restated(inner, goal, equations(inner))) != goal and prover.prove(inner, plain, level)

    return suppose(branch, TRUE, goal, method, stated=False)


def restate_hypotheses(
    branch: Branch, equations: Callable[[Term, Branch], Values], suits: Callable[[Term], object]
) -> None:
    """State each hypothesis that `suits` once more, with the values that `equations` establishes for its terms."""
    for relation in filter(suits, known_relations(branch)):
        if branch.first_time(("restated", relation)):
            plain = restated(branch, relation, equations(relation, branch), forwards=True)
            if plain != relation and branch.knows(plain):
                branch.stated.append((plain, False))


def slopes(prover: Proving, branch: Branch, relation: Term, term: Term) -> set[int]:
    """Does a larger value of the term help a relation (1) or harm it (−1), in the models? Both, if that is unclear."""
    if relation.op not in INEQUALITIES:
        return {1, -1}
    gap = excess(relation)[0]
    changes = (replaced(gap, same_as(branch, term), term + step) - gap for step in (ONE / 64, ONE * 4))
    return {sign for change in changes for sign in prover.models.each_sign(branch, change)} or {1, -1}


def by_estimating(
    prover: Proving, branch: Branch, goal: Term, term: Term, bound: Term, justify: Callable[[Branch], bool], level: int
) -> bool:
    """Prove an inequality with a bound in the place of a term, if the models suggest it. `justify` compares the two."""
    weaker, refuter = replaced(goal, same_as(branch, term), bound), prover.refuter
    old, new = excess(goal)[0], excess(weaker)[0]

    def leaf(inner: Branch, part: Term) -> bool:
        return refuter.easy(inner, part) or (prover.models.allow(inner, part) and prover.prove(inner, part, 0))

    def method(inner: Branch) -> bool:
        if not (prover.prove(inner, weaker, level) and justify(inner)):
            return False
        define_atoms(inner, refuter.easy)
        if refuter.easy(inner, new <= old) or BothSides(prover, inner, leaf).reduce(new, old, "<="):
            inner.sign(new + (old - new))
        return inner.knows(goal) or refuter.by_contradiction(inner, goal, min(level, 1))

    if prover.models.suggest(branch, weaker):
        with refuter.clock.share(0.6):
            suppose(branch, TRUE, goal, method, stated=False)
    return branch.knows(goal)
