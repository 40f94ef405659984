"""Replacing parts of a term by their equals, also under sums and quantifiers, with the steps that justify it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...kernel.terms import TRUTH, Term, equal, instance, negation, substitute
from ..branch import Branch, subterms
from ..congruence import hole_for
from ..proving import Proving
from .events import carry_truth, indicator, is_identity
from .folds import FIRST, LAST, sequence, termwise
from .matching import is_same
from .parts import FOLDS, ground_parts, with_hole
from .scopes import assuming, chained, in_both_cases, in_range, settled


def replace(branch: Branch, term: Term, old: Term, new: Term) -> Term:
    """`old` is known to equal `new`. A number or a vector then keeps its value, and a statement implies the result."""
    pattern = with_hole(term, old, hole := hole_for(old))
    if hole not in pattern.free:
        return term
    if pattern != hole and not is_same(branch, old, new):
        branch.axiom("congruence", pattern, hole, old, new)
    return substitute(pattern, {hole: new})


@dataclass(frozen=True)
class Restatement:
    """A statement with some of its numbers and vectors replaced by their equals, one after another."""

    before: Term
    changes: tuple[tuple[Term, Term, Term], ...]  # a statement with a hole, and the old and the new value of that

    @property
    def after(self) -> Term:
        return self._filled(*self.changes[-1][::2]) if self.changes else self.before

    def forwards(self, branch: Branch) -> bool:
        return all(self._carry(branch, pattern, old, new) for pattern, old, new in self.changes)

    def backwards(self, branch: Branch) -> bool:
        return all(self._carry(branch, pattern, new, old) for pattern, old, new in reversed(self.changes))

    def _filled(self, pattern: Term, value: Term) -> Term:
        return substitute(pattern, {hole_for(value): value})

    def _carry(self, branch: Branch, pattern: Term, source: Term, target: Term) -> bool:
        if not branch.knows(goal := self._filled(pattern, target)):
            branch.axiom("congruence", pattern, hole_for(source), source, target)
        return settled(branch, goal)


@dataclass(frozen=True)
class Rewriter:
    """`rule` gives a term that it has shown to equal a part, or None to go inside. It sees only what is `wanted`."""

    prover: Proving
    wanted: Callable[[Term], bool]
    rule: Callable[[Branch, Term], Term | None]

    def __call__(self, branch: Branch, term: Term) -> Term:
        if not self.wanted(term):
            return term
        self.prover.refuter.clock.check()
        new = self.rule(branch, term)
        return self.inside(branch, term) if new is None else new

    def restated(self, branch: Branch, statement: Term) -> Restatement:
        current, changes = statement, []
        for part in ground_parts(statement):
            if (new := self(branch, part)) != part and branch.knows(equal(part, new)):
                changes.append((pattern := with_hole(current, part, hole := hole_for(part)), part, new))
                current = substitute(pattern, {hole: new})
        return Restatement(statement, tuple(changes))

    def inside(self, branch: Branch, term: Term) -> Term:
        if term.op == "cases" and any(self._quantified(term.args[0])) and (meaning := term.meaning) is not None:
            return self(branch, meaning)
        current = term
        for part in ground_parts(term):
            if (new := self(branch, part)) != part and branch.knows(equal(part, new)):
                current = chained(branch, term, current, replace(branch, current, part, new))
        if current.op in FOLDS and self.wanted(current.args[0]):
            current = chained(branch, term, current, self._in_a_fold(branch, current))
        for statement in list(self._quantified(current.args[0])) if current.op == "indicator" else ():
            current = chained(branch, term, current, self._in_an_event(branch, current, statement))
        return current if branch.knows(equal(term, current)) else term

    def _quantified(self, statement: Term) -> Iterator[Term]:
        if statement.op in ("forall", "exists"):
            yield from [statement] if self.wanted(statement.args[0]) else []
        elif not statement.is_binder:
            yield from (found for part in statement.args if part.sort == TRUTH for found in self._quantified(part))

    def _termwise(self, branch: Branch, binder: Term) -> Term | None:
        """That the binder's body, or its indicator, equals a new one at each index."""
        k = self.prover.new_variable(binder.args[1])
        body = instance(binder, k)
        old = indicator(body) if body.sort == TRUTH else body

        def method(inner: Branch) -> list[Term]:
            new = self.inside(inner, old) if body.sort == TRUTH else self(inner, old)
            return [] if is_same(inner, old, new) else [equal(old, new)]

        return next(iter(in_range(branch, k, binder.args[2], binder.args[3], method)), None)

    def _in_a_fold(self, branch: Branch, fold: Term) -> Term:
        if (each := self._termwise(branch, fold)) is None:
            return fold
        (old, new), k, (first, last) = each.args[0].args, each.args[1], fold.args[2:]
        if fold.op in ("sum", "prod") or self.prover.refuter.easy(branch, first <= last):
            a, b = (sequence(name, fold.sort).with_args(k) for name in "ab")
            termwise(fold.op, fold.sort).specialised(branch, {a: old, b: new, FIRST: first, LAST: last})
        result = fold.with_args(new, k, first, last)
        return result if branch.knows(equal(fold, result)) else fold

    def _in_an_event(self, branch: Branch, event: Term, statement: Term) -> Term:
        if (each := self._termwise(branch, statement)) is None:
            return event
        changed = statement.with_args(each.args[0].args[1].args[0], *each.args[1:])
        holds = statement.op == "forall"
        for source, target in ((statement, changed), (changed, statement)):
            self._implication(branch, each, source, target, holds)
        result = indicator(_with_statement(event.args[0], statement, changed))
        goal = equal(event, result)
        in_both_cases(branch, statement, goal, lambda inner, _: is_identity(inner, event, result))
        return result if branch.knows(goal) else event

    def _implication(self, branch: Branch, each: Term, source: Term, target: Term, holds: bool) -> None:
        """From a `forall` to the other, or from the failure of an `exists` to that of the other."""
        k = self.prover.new_variable(source.args[1])
        premise = source if holds else Term("forall", negation(source.args[0]), *source.args[1:])

        def at_an_index(inner: Branch) -> list[Term]:
            for fact in (each, premise):
                inner.axiom("forall_instance", fact, k)
            settled(inner, instance(premise, k))
            carry_truth(inner, instance(source, k), goal := instance(target, k), holds)
            return [goal if holds else negation(goal)]

        assuming(branch, [premise], lambda inner: in_range(inner, k, source.args[2], source.args[3], at_an_index))


def _with_statement(whole: Term, old: Term, new: Term) -> Term:
    if whole == old or whole.is_binder or old not in subterms(whole):
        return new if whole == old else whole
    return whole.with_args(*(_with_statement(part, old, new) for part in whole.args))
