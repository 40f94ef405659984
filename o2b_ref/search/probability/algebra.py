"""The algebra of a step: the general prover proves it of plain names, and `specialise` puts the means back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import inf
from typing import NamedTuple

from ...kernel.functions import given
from ...kernel.limits import LimitExceeded
from ...kernel.steps import Proof, SpecialiseStep, SupposeStep
from ...kernel.terms import Term, all_of
from ..branch import INEQUALITIES, Branch, Inference, branch_of, names_in
from ..clock import Clock, TimedFuel, uncounted
from ..prover import Prover
from .abstraction import Abstraction
from .scopes import settled

_SCHEMA_SECONDS = 5.0


class Theorem(NamedTuple):
    """A statement with its proof from no hypothesis."""

    statement: Term
    proof: Proof

    def specialised(self, branch: Branch, values: Mapping[Term, Term]) -> None:
        names = {part.name for part in self.statement.walk()}
        used = {
            key: x for key, x in values.items() if key != x and (key.args[0] if key.op == "call" else key).name in names
        }
        step = SpecialiseStep(self.statement, used, self.proof)
        branch.infer(step, step.fact)


class Algebra:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self._tried: dict[tuple[frozenset[Term], Term, int], tuple[float, Theorem | None]] = {}

    def prove(
        self,
        branch: Branch,
        goal: Term,
        facts: Sequence[Term],
        level: int,
        seconds: float,
        names: Abstraction | None = None,
    ) -> bool:
        """From facts that the branch knows. Those nearest to the goal are tried first, each choice for `seconds`.

        A caller that gives the `names` has chosen the facts too.
        """
        is_chosen, names = names is not None, names or Abstraction(branch, [goal, *facts])
        plain = names(goal)
        choices = list(_nearest_first(plain, list(dict.fromkeys(map(names, facts)))))
        for chosen in choices[-1:] if is_chosen else choices:
            allowed = seconds if chosen is choices[-1] else seconds / 2
            spent, theorem = self._tried.get(key := (frozenset(chosen), plain, level), (0.0, None))
            if theorem is None and spent < allowed:
                with self.clock.at_most(allowed):
                    expiries = self.clock.expiries
                    theorem = _search(chosen, plain, level, self.clock)
                    allowed = inf if expiries == self.clock.expiries else allowed
                self._tried[key] = allowed, theorem
            if theorem is not None:
                theorem.specialised(branch, names.values)
                return settled(branch, goal)
        return False


def _nearest_first(goal: Term, facts: list[Term]) -> Iterator[list[Term]]:
    """The facts with no names but the goal's, then with none but those of the facts that touch it, and so on."""
    names, chosen = names_in(goal), None
    for distance in range(3):
        if distance:
            touching = [own for own in map(names_in, facts) if own & names or not names]
            names = names.union(*(touching if distance == 1 else map(names_in, facts)))
        if (wider := [fact for fact in facts if names_in(fact) <= names]) != chosen:
            yield (chosen := wider)


def _search(facts: Sequence[Term], goal: Term, level: int, clock: Clock) -> Theorem | None:
    prover, branch = Prover(clock), branch_of(fuel=TimedFuel(clock))
    try:
        assumed = {branch.assume(fact): fact for fact in facts}
        if not (branch.knows(goal) or prover.refuter.easy(branch, goal)):
            if not prover.models.allow(branch, goal):
                return None
            prover.functions.add_finiteness(branch, goal, level)
            at_once = prover.prove(branch, goal, 0) or (
                goal.op in INEQUALITIES and prover.by_a_short_identity(branch, goal)
            )
            if not at_once and not prover.prove(branch, goal, level):
                return None
    except LimitExceeded:
        return None
    return theorem_of(branch, assumed, goal)


def theorem_of(branch: Branch, assumed: Mapping[Inference, Term], goal: Term) -> Theorem | None:
    """That a goal which is known follows from those of a new branch's hypotheses that it rests on."""
    if (why := branch.because(goal)) is None:
        return None
    needed, pending = set(why), list(why)
    while pending:
        pending += (new := pending.pop().needs - needed)
        needed |= new
    used, steps = [fact for inference, fact in assumed.items() if inference in needed], branch.proof(why)[0]
    return Theorem(given(used, goal), [SupposeStep(all_of(*used), goal, steps)] if used else steps)


@cache
def schema(facts: tuple[Term, ...], goal: Term) -> Theorem:
    """A fixed theorem of algebra, which is proved once."""
    with uncounted():
        theorem = _search(facts, goal, 1, Clock(_SCHEMA_SECONDS))
    assert theorem is not None
    return theorem
