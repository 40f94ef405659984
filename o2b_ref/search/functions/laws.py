"""Laws: statements about all values, which are proved only once an instance of them turns out to be needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ...kernel.functions import given
from ...kernel.operators import dot
from ...kernel.terms import NUMBER, Term, all_of, for_all, instance, negation
from ..branch import Branch, conclude, excess, generalise, suppose
from ..proving import Proving
from ..shapes import conjuncts

Argument = Callable[[Branch], object]  # it takes steps in a branch, after which something should be known there


@dataclass(frozen=True)
class Candidate:
    """A relation that may help, and how to make it known. Of two that would do, the one of less `weight` is taken."""

    fact: Term
    argument: Argument = lambda _: None
    weight: float = 1.0


@dataclass(frozen=True)
class Law:
    """An `all`, with the argument for it. A hypothesis needs none."""

    statement: Term
    argument: Argument = lambda _: None
    weight: float = 1.0

    def at(self, *values: Term) -> Term:
        fact = self.statement
        for value in values:
            fact = instance(fact, value)
        return fact

    def use(self, branch: Branch, *values: Term) -> Term:
        """Make an instance known, but for its conditions, and return what it concludes."""
        if not branch.knows(fact := self.statement):
            self.argument(branch)
        for value in values:
            fact = branch.axiom("all_instance", fact, value).args[1]
        return fact.args[1] if fact.op == "if" else fact


def definition_of(fact: Term) -> Law:
    """A property whose meaning is, or ends in, an `all`."""
    while fact.op != "all":
        fact = fact.args[-1] if fact.meaning is None else fact.meaning
    return Law(fact)


def derived(
    variables: Sequence[Term], conditions: Iterable[Term], conclusion: Term, argument: Argument, weight: float = 1.0
) -> Law:
    """A law in new variables, whose `argument` reaches the conclusion from the conditions."""
    conditions = list(conditions)
    statement = for_all(given(conditions, conclusion), *variables)

    def under(branch: Branch, goal: Term, left: Sequence[Term]) -> bool:
        if left:
            return generalise(branch, goal, left[0], lambda inner, body: under(inner, body, left[1:]))
        if conditions:
            return given_that(branch, all_of(*conditions), conclusion, argument)
        argument(branch)
        return True

    return Law(statement, lambda branch: under(branch, statement, variables), weight)


def given_that(branch: Branch, condition: Term, goal: Term, argument: Argument) -> bool:
    return suppose(branch, condition, goal, lambda inner: argument(inner) is not False)


def adds_up(prover: Proving, branch: Branch, goal: Term, *products: Term) -> bool:
    """Does the goal follow by adding known facts, and these products of terms whose signs are known?"""
    for product in products:
        branch.sign(product)
    return prover.refuter.linear(branch, goal)


def parts_of(fact: Term, conditions: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """Each part that a statement asserts, with the conditions under which it does."""
    if fact.op == "and":
        yield from (found for part in fact.args for found in parts_of(part, conditions))
    elif fact.op in ("if", "implies"):
        yield from parts_of(fact.args[1], (*conditions, *conjuncts(fact.args[0])))
    else:
        yield conditions, fact


def by_cases(branch: Branch, case: Term, goal: Term) -> bool:
    """Conclude a goal that is known to hold both in a case and outside it."""
    denied = branch.child()
    denied.assume(negation(goal), stated=False)
    if denied.conflict is None:
        inside = denied.child()
        inside.assume(case, stated=False)
        conclude(denied, inside, negation(case))
    return conclude(branch, denied, goal)


def gap_of(relation: Term) -> Term:
    """The term that a relation says is not negative, or is 0."""
    if relation.op not in ("==", "!="):
        return excess(relation)[0]
    difference = relation.args[0] - relation.args[1]
    return difference if difference.sort == NUMBER else -dot(difference, difference)
