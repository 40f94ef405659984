"""Cases for an `abs`, `max` or `min` at any depth of a transcendental expression, so that it can be differentiated."""

from __future__ import annotations

from functools import partial

from ...kernel.terms import Term, all_of, substitute
from ..branch import Branch, have, subterms, suppose
from ..shapes import pieces_of, replaced
from ..theories.instantiation import HOLE
from .signs import SignProver, above_zero, is_transcendental


def by_pieces(signs: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
    """Split on the smallest piecewise subterm, unless it is the same piece throughout."""
    atoms = [part for part in subterms(f) if pieces_of(part) and part.free]
    if not atoms or not is_transcendental(branch, f):
        return False
    atom, goal = min(atoms, key=lambda part: part.nodes), above_zero(f, strict)
    outer, side = replaced(f, lambda part: part == atom, HOLE), -1 if atom.op == "min" else 1
    leads = {value: [(value - x) * side for x in pieces_of(atom) if x != value] for value in pieces_of(atom)}

    def at(inner: Branch, value: Term) -> bool:
        simpler = substitute(outer, {HOLE: value})

        def beyond_every_piece(innermost: Branch) -> None:
            for gap in leads[value]:
                innermost.sign((atom - value) * side + gap)

        have(inner, (atom - value) * side <= 0, beyond_every_piece)
        inner.axiom("congruence", outer, HOLE, atom, value)
        if signs.prove(inner, simpler, strict, depth):
            inner.sign(simpler + (f - simpler))
        return inner.knows(goal)

    branch.axiom("definition", atom, optional=False)
    for value, gaps in leads.items():
        if all(signs.plausible(branch, gap, False) for gap in gaps):
            if all(signs.prove(branch, gap, False, depth) for gap in gaps):
                return at(branch, value)
            break
    for value, gaps in leads.items():
        condition = all_of(*(gap >= 0 for gap in gaps))
        if not branch.knows(goal) and not suppose(branch, condition, goal, partial(at, value=value), stated=False):
            return False
    return branch.knows(goal) or signs.refuter.by_contradiction(branch, goal, 0)
