"""Indicators: their values where a statement is known to hold or to fail, and proofs by those cases."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.formulas import NO
from ...kernel.geometry import ORIGIN
from ...kernel.terms import ONE, RELATIONS, ZERO, Term, equal, negation, substitute
from ..branch import Branch, complement, excess
from ..congruence import hole_for
from ..shapes import multiplied
from .parts import with_hole
from .scopes import in_both_cases, settled

_MAX_PARTS = 4


def indicator(statement: Term) -> Term:
    return Term("indicator", statement)


def indicators_in(branch: Branch, relation: Term) -> list[Term]:
    """Those that a relation is a polynomial in. The ones that count against an inequality come first."""
    poly = branch.algebra.poly(relation.args[0] - relation.args[1]).scaled(-1 if relation.op[0] == "<" else 1)

    def helps(atom: Term) -> bool:
        (x,) = branch.algebra.poly(atom).unknowns
        return all(c > 0 for monomial, c in poly.terms.items() if x in monomial)

    return sorted((atom for atom in branch.atoms_of(poly) if atom.op == "indicator"), key=helps)


def by_events(
    branch: Branch,
    goal: Term,
    leaf: Callable[[Branch, Term], bool],
    event: Callable[[Branch, Term], bool] | None = None,
) -> bool:
    """Prove a relation at each value of its indicators. `event` proves a statement whose failure would refute it."""
    if branch.knows(goal) or not (found := indicators_in(branch, goal)):
        return branch.knows(goal) or leaf(branch, goal)
    atom, hole = found[0], hole_for(ONE)
    difference = branch.term_of(branch.algebra.poly(goal.args[0] - goal.args[1]))
    pattern = goal.with_args(with_hole(difference, atom, hole), ZERO if difference.sort == ZERO.sort else ORIGIN)
    at = {holds: substitute(pattern, {hole: ONE if holds else ZERO}) for holds in (True, False)}
    for holds, needed in ((False, atom.args[0]), (True, negation(atom.args[0]))):
        if event is not None and branch.algebra.formula(at[holds]) == NO and not event(branch, needed):
            return False

    def where(inner: Branch, holds: bool) -> bool:
        inner.axiom("definition", atom)
        inner.axiom("congruence", pattern, hole, ONE if holds else ZERO, atom)
        return by_events(inner, at[holds], leaf, event)

    return in_both_cases(branch, atom.args[0], goal, where)


def carry_truth(branch: Branch, source: Term, target: Term, holds: bool) -> bool:
    """Two statements are known to have equal indicators, and the first to hold, or to fail. So does the second."""
    a, b = indicator(source), indicator(target)
    for each in (a, b):
        branch.axiom("definition", each)
    branch.sign((b - a) + (a - 1) + 1 if holds else (b - a) + a - 1)
    return settled(branch, target if holds else negation(target))


def in_simple_events(statement: Term) -> Term | None:
    """A statement's indicator as a polynomial in those of weak relations, unless it is one such already."""

    def of(part: Term) -> Term:
        return indicator(part) if (found := in_simple_events(part)) is None else found

    match statement.op, statement.args:
        case "not", (part,):
            return ONE - of(part)
        case "and", parts if len(parts) <= _MAX_PARTS:
            return multiplied(map(of, parts))
        case "or", parts if len(parts) <= _MAX_PARTS:
            return ONE - multiplied(ONE - of(part) for part in parts)
        case "implies", (condition, consequence):
            return ONE - of(condition) * (ONE - of(consequence))
        case "exists", _ if (meaning := statement.meaning) is not None:
            return of(meaning)
    is_strict = statement.op in RELATIONS and statement.op in ("<", ">", "!=")
    return ONE - indicator(complement(statement)) if is_strict else None


def is_identity(branch: Branch, left: Term, right: Term) -> bool:
    """Prove that two polynomials in indicators are equal, by a table of their values."""
    return by_events(branch, equal(left, right), lambda inner, goal: inner.knows(goal))


def are_opposite(branch: Branch, event: Term, other: Term) -> bool:
    """Prove that the indicators of a weak inequality and of its opposite add up to 1."""
    gap = excess(event.args[0])[0]

    def leaf(inner: Branch, goal: Term) -> bool:
        inner.axiom("integer_gap", -gap)
        inner.sign((gap + 1) - gap)
        inner.sign(gap + 1)
        return inner.knows(goal)

    return by_events(branch, equal(event + other, 1), leaf)
