"""The inclusion of one event in another, as written. It needs no normal form, so it is tried early."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel.terms import Term, all_of, any_of, instance, negation
from ..branch import INEQUALITIES, Branch, denial, excess, subterms
from ..indices.witnesses import attained, obtain
from ..shapes import conjuncts, same_range
from .events import by_events
from .lifting import by_lifting
from .matching import is_same
from .parts import MEANS, as_mean, means_in, random_names
from .proving import Averaging
from .scopes import assuming, privately, settled

POINTWISE = "pointwise"  # in `Branch.done`: the goal is an event, and each mean in it just a number
Link = Callable[[Branch, Term, Term | None], bool]  # proves a statement at an outcome, given the event's witness if any


def event_of(term: Term, outcome: Term) -> Term | None:
    """The statement whose plain probability a term is, at an outcome."""
    if term.op not in MEANS or term.args[1:] or term.op == "Var":
        return None
    body = instance(term.args[0], outcome)
    return body.args[0] if body.op == "indicator" else None


def follows(prover: Averaging, branch: Branch, event: Term, goal: Term, link: Link, shift: int = 0) -> bool:
    """Make it known that one statement implies another. A witness of the first, plus `shift`, is one of the second."""

    def reach(inner: Branch, k: Term | None = None) -> bool:
        parts = goal.args if goal.op == "or" else (goal,)
        if not all(part.op == "exists" and same_range(inner, part, parts[0]) for part in parts):
            return link(inner, goal, k)
        first, last = parts[0].args[2:]
        place = last if k is None else k + shift if shift else k
        if not prover.refuter.easy(inner, all_of(first <= place, place <= last)):
            return False
        _instances(prover, inner, place)
        for part in parts:
            inner.axiom("forall_instance", Term("forall", negation(part.args[0]), *part.args[1:]), place)
        return link(inner, any_of(*(instance(part, place) for part in parts)), k) and settled(inner, goal)

    def method(inner: Branch) -> list[Term]:
        for greatest in (x for x in subterms(event) if x.op == "max_over") if goal.op == "exists" else ():
            if same_range(inner, greatest, goal):
                return [goal] * attained(prover, inner, greatest, goal, partial(at_the_top, greatest))
        if event.op != "exists":
            return [goal] * reach(inner)
        inner.stated.pop()
        return [goal] * obtain(
            prover, inner, Term("forall", denial(event.args[0]), *event.args[1:]), goal, at_a_witness
        )

    def at_the_top(greatest: Term, inner: Branch, k: Term) -> bool:
        inner.stated.append((greatest <= instance(greatest, k), False))
        return at_a_witness(inner, k)

    def at_a_witness(inner: Branch, k: Term) -> bool:
        inner.witnesses.pop()  # the last of those is the outcome
        return reach(inner, k)

    return bool(assuming(branch, [event], method))


def _instances(prover: Averaging, branch: Branch, k: Term) -> None:
    """State what holds at every outcome and index, at this outcome and index."""
    at = prover.outcome_of(branch)
    for each in prover.hypotheses(branch):
        if each.outcomes and [layer.op for layer, x in each.layers if x not in each.outcomes] == ["forall"]:
            fact = each.use(prover, branch, {each.variables[0]: k, **each.at(at)})
            branch.stated += [] if fact is None else [(fact, False)]


def plainly(prover: Averaging, level: int) -> Link:
    def link(branch: Branch, goal: Term, _: Term | None) -> bool:
        branch.done.add(POINTWISE)
        return prover.prove(branch, goal, level)

    return link


def is_included(prover: Averaging, branch: Branch, less: Term, more: Term, link: Link, shift: int = 0) -> bool:
    """Make it known that one probability is at most another."""

    def method(inner: Branch, goal: Term) -> bool:
        a, b = (instance(x.args[0], prover.outcome_of(inner)).args[0] for x in (less, more))
        return follows(prover, inner, a, b, link, shift) and by_events(inner, goal, Branch.knows)

    goal = less <= more
    return is_same(branch, less, more) or privately(
        branch, goal, lambda inner: by_lifting(prover, inner, more - less, ">=", as_mean(less), method)
    )


def by_inclusion(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    """For a goal that compares two probabilities, or differs from a known bound only in its event."""
    for less, more, slack in _comparisons(prover, branch, goal) if goal.op in INEQUALITIES else ():
        if is_included(prover, branch, less, more, plainly(prover, level)):
            branch.sign(slack + (more - less))
            return branch.knows(goal)
    return False


def _comparisons(prover: Averaging, branch: Branch, goal: Term) -> Iterator[tuple[Term, Term, Term]]:
    gap, b = excess(goal)[0], Term("outcome", name="?")
    if all(event_of(mean, b) is None for mean in means_in(goal)):
        return
    stated = (part for fact, _ in reversed(branch.stated) for part in conjuncts(fact) if part.op in INEQUALITIES)
    for slack in (gap * 0, *(excess(fact)[0] for fact in stated if random_names(fact))):
        rest = branch.algebra.poly(gap - slack)
        atoms = {float(c): branch.algebra.atoms[m[0]] for m, c in rest.terms.items() if len(m) == 1}
        if len(rest.terms) == 2 and set(atoms) == {1, -1} and all(event_of(x, b) is not None for x in atoms.values()):
            yield atoms[-1], atoms[1], slack
