"""Handing a goal to the general prover, with the few facts about functions that it needs and no others."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...kernel.formulas import Literal
from ...kernel.terms import NUMBER, RELATIONS, TRUE, Term
from ..branch import Branch, suppose, unknowns_of
from ..theories.sums import known_foralls
from .hypotheses import Hypotheses, is_abstract, is_plain
from .laws import parts_of

GROUND = "ground"  # in `Branch.done`: the instances are chosen, and the rest is algebra


def algebraic_facts(branch: Branch) -> list[Term]:
    """The known relations and `forall`s, but for properties, and for updates of vectors by functions."""

    def is_algebraic(fact: Term) -> bool:
        if fact.op == "forall":
            return all(is_algebraic(part) for _, part in parts_of(fact.args[0]))
        return (
            not is_abstract(fact)
            or fact.op == "differentiable_at"
            or (fact.op in RELATIONS and fact.args[0].sort == NUMBER)
        )

    return list(filter(is_algebraic, [*Hypotheses(branch)["relation"], *known_foralls(branch)]))


def from_only(branch: Branch, facts: Sequence[Term], goal: Term, method: Callable[[Branch], object]) -> bool:
    """Apply a method where nothing is known but these known facts, and the signs of plain numbers."""

    def forgetting(inner: Branch) -> bool:
        algebra = inner.algebra
        kept = {formula.poly for fact in facts if isinstance(formula := algebra.formula(fact), Literal)}
        plain = {x for x, atom in enumerate(algebra.atoms) if is_plain(atom)}
        inner.signs = {poly: signs for poly, signs in inner.signs.items() if poly in kept or poly.unknowns <= plain}
        inner.why = {poly: inner.why[poly] for poly in inner.signs}
        inner.clauses = {clause: why for clause, why in inner.clauses.items() if unknowns_of(clause) <= plain}
        inner.stated, inner.done = [(fact, False) for fact in facts], {GROUND}
        inner.indices, inner.inducting = [], False
        method(inner)
        return True

    return branch.knows(goal) or suppose(branch, TRUE, goal, forgetting, stated=False)
