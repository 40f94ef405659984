"""Closed forms, piece by piece: the facts that tie their atoms to polynomials, and proofs by cases on their kinks."""

from __future__ import annotations

from functools import reduce

from ...kernel.algebra import Algebra
from ...kernel.terms import (
    MATRIX,
    ONE,
    VECTOR,
    ZERO,
    Term,
    any_of,
    equal,
    instance,
    lift,
    negation,
)
from ..branch import INEQUALITIES, Branch, excess, have, have_by_signs
from ..polynomial.squares import complete_squares
from ..prover import Prover
from ..proving import Method
from .batches import basis, coordinates, gradient_terms

_LONGEST_RANGE, _MOST_CASES = 40, 14


def _range(binder: Term, algebra: Algebra) -> range | None:
    """The indices of a binder whose limits are constants."""
    first, last = (algebra.poly(limit).constant for limit in binder.operands)
    if first is None or last is None or (first.denominator, last.denominator) != (1, 1):
        return None
    return range(int(first), int(last) + 1) if last - first <= _LONGEST_RANGE else None


def unrolled(term: Term, algebra: Algebra) -> Term:
    """The same value, with sums, products and maxima over constant ranges written out."""
    if term.op in ("length", "dual", "min_over", "at") and (meaning := term.meaning) is not None:
        return unrolled(meaning, algebra)
    if term.op in ("sum", "prod", "max_over") and (indices := _range(term, algebra)):
        parts = [unrolled(instance(term, lift(k)), algebra) for k in indices]
        return Term({"sum": "+", "prod": "*", "max_over": "max"}[term.op], *parts) if parts[1:] else parts[0]
    return term.with_args(*(unrolled(arg, algebra) for arg in term.args))


class Pieces:
    """`prove_any` proves a side condition of any shape, and `pin_down` finds the value of a supremum."""

    def __init__(self, prover: Prover, dimension: int, prove_any: Method, pin_down: Method) -> None:
        self.prover, self.refuter, self.dimension = prover, prover.refuter, dimension
        self._prove_any, self._pin_down = prove_any, pin_down

    def instances(self, branch: Branch, binder: Term) -> list[Term] | None:
        indices = _range(binder, branch.algebra)
        return None if indices is None else [instance(binder, lift(k)) for k in indices]

    def spread(self, branch: Branch, statement: Term) -> None:
        """A `forall` gives each of its instances."""
        for k in _range(statement, branch.algebra) or ():
            branch.axiom("forall_instance", statement, lift(k))

    def gather(self, branch: Branch, statement: Term) -> bool:
        """A `forall` follows from its instances: an index where it fails is none of theirs, so is out of range."""

        def at(inner: Branch, k: Term) -> bool:
            def refute(denying: Branch) -> None:
                for j in _range(statement, branch.algebra) or ():
                    denying.axiom("congruence", instance(statement, k), k, lift(j), k)
                    self._by_clauses(denying, k > j)
                    denying.axiom("integer_gap", k - j)
                self.refuter.close(denying, 0)

            have(inner, instance(statement, k), refute)
            return True

        return self.prover.for_each(branch, statement, at)

    def _by_clauses(self, branch: Branch, goal: Term) -> None:
        have(branch, goal, lambda inner: self._split_clauses(inner, 6))

    def _split_clauses(self, branch: Branch, depth: int) -> None:
        """Look for a contradiction by propositional cases alone."""
        while branch.conflict is None and branch.clauses and depth:
            clause = next(reversed(branch.clauses))
            case = branch.fact_of(next(x for x in branch.ordered(clause.parts) if branch.truth(x)[0] is None))
            have(branch, negation(case), lambda inner: self._split_clauses(inner, depth - 1))
            if not branch.knows(negation(case)):
                return

    def discharge(self, branch: Branch, fact: Term, skipping: Term | None = None) -> None:
        """Prove the conditions of an axiom's instance."""
        if fact.op == "if":
            conditions = fact.args[0].args if fact.args[0].op == "and" else fact.args[:1]
            all(self._prove_any(branch, condition) for condition in conditions if condition != skipping)

    def subgradient(self, branch: Branch, function: Term, point: Term) -> list[Term]:
        """The chain rule's partial derivatives, with the slope of one piece at a kink."""
        return gradient_terms(_with_absolutes(unrolled(function, branch.algebra)), point, self.dimension)[0]

    def define(self, branch: Branch, term: Term, bound: frozenset[Term] = frozenset()) -> None:
        """Add the facts that give gradients, folds and suprema their values. Those with a `bound` variable wait."""
        if not term.args or not branch.first_time(("defined", term, bound & term.free)):
            return
        if (meaning := term.meaning) is not None:
            self.define(branch, meaning, bound)
            return
        for operand in term.operands:
            self.define(branch, operand, bound)
        if term.is_binder:
            self.define(branch, term.args[0], bound | {term.args[1]})
        if term.free & bound:
            return
        match term.op:
            case "grad" | "differentiable_at":
                self._gradient(branch, *term.args)
            case "sum" | "prod" if term.sort != MATRIX:
                self._fold(branch, term)
            case "max_over":
                self._maximum(branch, term)
            case "sup":
                self._pin_down(branch, term)
            case "forall":
                self.spread(branch, term)
            case "norm":
                branch.axiom("definition", term)
                if self.dimension == 1:
                    self._absolute(branch, term)
            case "/" if branch.algebra.poly(term.args[1]).constant is None:
                branch.axiom("definition", ONE / term.args[1])

    def _gradient(self, branch: Branch, function: Term, point: Term) -> None:
        formula = unrolled(function, branch.algebra)
        slopes, needs = gradient_terms(formula, point, self.dimension)
        if not branch.first_time(("gradient", function, point)) or not (point.free or self._holds(branch, needs)):
            return
        for direction, slope in zip(basis(point, self.dimension), slopes, strict=True):
            self.discharge(branch, branch.axiom("gradient", function, formula, point, direction))
            self.define(branch, slope)

    def _holds(self, branch: Branch, fact: Term) -> bool:
        return branch.truth(branch.algebra.formula(fact))[0] is not False

    def _fold(self, branch: Branch, total: Term) -> None:
        if (indices := _range(total, branch.algebra)) is None:
            return
        for last in range(min(indices.start, indices.stop) - 1, indices.stop):
            partial = total.with_args(*total.args[:3], lift(last))
            fact = branch.axiom("definition", partial).args[last >= indices.start].args[1]
            if last >= indices.start:
                self.define(branch, instance(total, lift(last)))
            gaps = coordinates(fact.args[0] - fact.args[1], self.dimension) if total.sort == VECTOR else []
            for gap in gaps:
                have_by_signs(branch, equal(gap, 0), Term("+", *(x**2 for x in gaps)))

    def _maximum(self, branch: Branch, top: Term) -> None:
        if not (parts := self.instances(branch, top)):
            return
        bounds, attained = branch.axiom("definition", top).args
        self.spread(branch, bounds)
        for part in parts:
            self.define(branch, part)
        falls_short = attained.args[1].args[0]
        have(branch, any_of(*(part >= top for part in parts)), lambda inner: self.gather(inner, falls_short))

    def _absolute(self, branch: Branch, length: Term) -> None:
        """In one dimension a norm is plus or minus the coordinate."""
        (u,) = coordinates(length.args[0], 1)
        for side in (u, -u):
            have_by_signs(branch, length >= side, (side - length) * ((side - length) + length * 2))
        have_by_signs(branch, any_of(equal(length, u), equal(length, -u)), (length - u) * (length + u))

    def prove(self, branch: Branch, goal: Term) -> bool:
        """A goal without quantifiers, whose atoms are defined."""
        if not branch.knows(goal) and goal.op in INEQUALITIES:
            gap, strict = excess(goal)
            if (squares := complete_squares(branch, branch.algebra.poly(gap), strict=strict)) is not None:
                branch.sign(squares)
        if branch.knows(goal) or self.refuter.linear(branch, goal):
            return True
        return any(self.refuter.by_contradiction(branch, goal, level) for level in (0, 1)) or self.prover.prove(
            branch, goal, 1
        )


def _with_absolutes(term: Term) -> Term:
    """The same value, with `abs` for `max` and `min`: the chain rule gives that a one-sided slope at its kink."""
    if term.op == "^" and term.args[0].op in ("max", "min") and ZERO in term.args[0].args:
        return term
    args = [_with_absolutes(arg) for arg in term.args]
    if term.op in ("max", "min"):
        sign = 1 if term.op == "max" else -1
        return reduce(lambda a, b: (a + b + Term("abs", a - b) * sign) / 2, args)
    return term.with_args(*args)
