"""The convexity of a formula in one real, from its lying above its tangents."""

from __future__ import annotations

from contextlib import suppress

from ...kernel.calculus import directional
from ...kernel.limits import Rejected
from ...kernel.terms import NUMBER, ONE, Term, for_all, instance
from ..branch import Branch
from ..proving import Proving
from ..theories.powers import square_absolute
from .hypotheses import is_plain
from .laws import Law, adds_up, definition_of, derived, gap_of


def by_tangents(prover: Proving, branch: Branch, convexity: Term, level: int) -> bool:
    """That is an inequality in two variables, where the definition has three. A polynomial needs no such help."""
    f, mu = convexity.args[:2]
    curved = any(part.op in ("exp", "log", "sqrt") and f.args[1] in part.free for part in f.walk())
    if f.args[1].sort != NUMBER or not is_plain(f.args[0]) or not curved:
        return False
    x, y, theta = (prover.new_variable(f.args[1]) for _ in range(3))
    with suppress(Rejected):
        above = instance(f, y) >= instance(f, x) + directional(f, x, ONE)[0] * (y - x) + mu / 2 * (y - x) ** 2
        if prover.prove(branch, (tangents := Law(for_all(above, x, y))).statement, max(level, 1)):
            conditions, chord = definition_of(convexity).at(x, y, theta).args

            def argument(inner: Branch) -> None:
                left, right = (gap_of(tangents.use(inner, theta * x + (ONE - theta) * y, end)) for end in (x, y))
                inner.axiom("definition", distance := Term("abs", x - y), optional=False)
                square_absolute(inner, distance)
                null = (distance**2 - (x - y) ** 2) * mu * theta * (ONE - theta)
                adds_up(prover, inner, chord, theta * left, (ONE - theta) * right, null)

            derived([x, y, theta], conditions.args, chord, argument).use(branch)
    return branch.knows(convexity)
