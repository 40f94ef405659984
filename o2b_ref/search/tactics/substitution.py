"""The substitution tactic: it uses an equation where algebra cannot, inside a function or between vectors."""

from __future__ import annotations

from ...kernel.terms import NUMBER, TRUE, VECTOR, ZERO, Term
from ..branch import Branch, subterms, suppose
from ..congruence import rewrite, same_as
from ..proving import Method
from ..shapes import replaced, sums_in
from ..theories.sums import known_relations

_MAX_TRIES, _MAX_CHAIN = 16, 4


def _equations(branch: Branch, goal: Term) -> list[tuple[Term, Term]]:
    """Each known equation that has a name, an element or a sum alone on one side, with that side first."""
    relations = known_relations(branch)
    present = {branch.algebra.poly(total) for relation in relations for total in sums_in(relation)}
    for total in (total for total in sums_in(goal) if total.sort == VECTOR):
        if branch.algebra.poly(total.with_args(*total.args[:3], total.args[3] - 1)) in present:
            relations.append(branch.axiom("definition", total).args[1].args[1])
    return [
        (old, new)
        for relation in relations
        if relation.op == "==" and branch.knows(relation)
        for old, new in (relation.args, relation.args[::-1])
        if (old.name or old.op == "sum") and old not in subterms(new) and new.op != "floor"
    ]


def by_substitution(branch: Branch, goal: Term, leaf: Method) -> bool:
    """Try short chains of equations, until `leaf` proves the goal that they make."""
    if not (equations := _equations(branch, goal)):
        return False
    poly, difference = branch.algebra.poly, goal.args[0] - goal.args[1]
    gap = difference if difference.sort == NUMBER else Term("dot", difference, difference)
    chains: list[tuple[Term, dict[Term, Term]]] = [(gap, {})]
    seen = {poly(gap)}
    for term, chain in chains:
        hidden = {
            poly(part)
            for atom in branch.atoms_of(poly(term))
            for arg in atom.operands
            for part in subterms(arg)
            if part.name or part.op == "sum"
        }
        for old, new in equations if len(chain) < _MAX_CHAIN else ():
            if poly(old) not in hidden or old in chain:
                continue
            after = replaced(term, same_as(branch, old), new)
            if poly(after) in seen:
                continue
            seen.add(poly(after))
            chains.append((after, chain | {old: new}))

            def method(inner: Branch, values: dict[Term, Term] = chains[-1][1]) -> bool:
                if leaf(inner, Term(goal.op, value := rewrite(inner, gap, values), ZERO)):
                    inner.sign(value + (gap - value))
                return inner.knows(goal)

            if suppose(branch, TRUE, goal, method, stated=False):
                return True
            if len(chains) > _MAX_TRIES:
                return False
    return False
