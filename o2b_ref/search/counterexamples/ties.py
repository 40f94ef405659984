"""Proofs about one model: a closed statement about all values is proved or disproved, and a supremum gets its value.

Samples say which way to try. The statements are about closed forms in a fixed dimension, so most come down to
inequalities between polynomials, piece by piece.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from ...kernel.functions import bounds_above, given, inner
from ...kernel.geometry import EUCLIDEAN, SPACE, size, within
from ...kernel.limits import Rejected
from ...kernel.operators import log
from ...kernel.terms import (
    NUMBER,
    ONE,
    RELATIONS,
    TRUTH,
    VECTOR,
    ZERO,
    Term,
    all_of,
    any_of,
    equal,
    for_all,
    instance,
    lift,
    negation,
    substitute,
)
from ..branch import (
    INEQUALITIES,
    Branch,
    Justification,
    complement,
    conclude,
    excess,
    generalise,
    have_by_signs,
    subterms,
    suppose,
)
from ..clock import Clock
from ..encoding import encode_proof
from ..evaluation import NoEstimate
from ..functions.spans import ratio
from ..prover import Prover
from ..shapes import replaced
from ..tactics.both_sides import sides
from ..theories.powers import square_absolute
from .batches import basis, coordinates
from .coordinates import CoordinateAlgebra
from .guesses import Guesses, greatest
from .pieces import Pieces, unrolled


class TieProver:
    """Collects the proofs that the kernel asks for in models of one dimension."""

    def __init__(self, dimension: int, clock: Clock) -> None:
        self.dimension, self.prover = dimension, Prover(clock)
        self.algebra = CoordinateAlgebra(dimension)
        self.guesses = Guesses(dimension)
        self.branch = Branch(self.algebra)
        self.pieces = Pieces(self.prover, dimension, self.prove, self._pin_down)
        self.suprema: dict[Term, Term] = {}
        self._needed: Justification = frozenset()

    @property
    def proof(self) -> list[dict[str, Any]]:
        """As a certificate holds it."""
        return list(self.algebra.restored(encode_proof(self.branch.proof(self._needed)[0])))

    def establish(self, fact: Term) -> bool:
        """Add a fact to the proof."""
        try:
            with np.errstate(all="ignore"):
                why = self.branch.because(fact) if self.prove(self.branch, fact) else None
        except (NoEstimate, Rejected):
            return False
        self._needed |= why or frozenset()
        return why is not None

    def decide(self, term: Term) -> bool:
        """Prove or disprove a statement, or find the value of a supremum."""
        try:
            with np.errstate(all="ignore"):
                if term.sort == TRUTH:
                    return self.establish(term if self.guesses.seems_true(term) else negation(term))
                is_pinned = term in self.suprema and self.branch.knows(equal(term, self.suprema[term]))
                return (is_pinned or self._pin_down(self.branch, term)) and self.establish(
                    equal(term, self.suprema[term])
                )
        except (NoEstimate, Rejected):
            return False

    def prove(self, branch: Branch, goal: Term) -> bool:
        if branch.knows(goal):
            return True
        match goal.op, goal.args:
            case "not", (denied,):
                return self._disprove(branch, denied)
            case "strongly_convex", _ if self._by_tangents(branch, goal):
                return True
            case "and", parts:
                return all(self.prove(branch, part) for part in parts)
            case "if", (condition, fact):
                self.pieces.define(branch, condition)
                return suppose(branch, condition, fact, lambda inner: self.prove(inner, fact))
            case "all", _:
                self.pieces.define(branch, goal)
                x = self.prover.new_variable(goal.args[1])
                return branch.knows(goal) or generalise(branch, goal, x, self.prove)
            case "forall", _ if (each := self.pieces.instances(branch, goal)) is not None:
                return all(self.prove(branch, part) for part in each) and self.pieces.gather(branch, goal)
            case "==", (left, right) if left.sort == VECTOR:
                gaps = coordinates(left - right, self.dimension)
                if all(self.prove(branch, equal(gap, 0)) for gap in gaps):
                    branch.sign(Term("+", *(gap**2 for gap in gaps)))
                return branch.knows(goal)
            case "or", parts if not goal.free:
                return any(self.guesses.seems_true(part) and self.prove(branch, part) for part in parts)
        if (meaning := goal.meaning) is not None:
            return self.prove(branch, meaning)
        if goal.op in RELATIONS and not goal.free and self._by_rational_parts(branch, _spelt_out(goal)):
            return True
        self.pieces.define(branch, goal)
        if goal.op == "differentiable_at":
            return branch.knows(goal)
        self._by_logarithms(branch, goal)
        return self._by_slope(branch, goal) or self._by_squaring(branch, goal) or self.pieces.prove(branch, goal)

    def _by_slope(self, branch: Branch, goal: Term) -> bool:
        """The Lipschitz condition on a line, where the rise is the step times a polynomial: bound that."""
        if goal.op != "<=" or goal.args[0].op != "abs" or self.dimension != 1:
            return False
        poly = branch.algebra.poly
        match branch.atoms_of(poly(goal.args[1])):
            case [length] if length.op == "norm":
                (step,) = coordinates(length.args[0], 1)
                quotient, factor = (
                    ratio(poly(goal.args[0].args[0]), poly(step)),
                    ratio(poly(goal.args[1]), poly(length)),
                )
            case _:
                return False
        if quotient is None or factor is None:
            return False
        slope, most = branch.term_of(quotient), branch.term_of(factor)
        for part in subterms(slope):
            if part.op == "indicator":
                branch.axiom("definition", part)
        for centre, radius, point in _balls(branch):
            for side in (offset := coordinates(point - centre, 1)[0], -offset):
                have_by_signs(branch, side <= radius, (side - radius) * ((side - radius) + radius * 2))
        if not all(self.pieces.prove(branch, side <= most) for side in (slope, -slope)):
            return False
        for side in (slope, -slope):
            branch.sign((most - side) * (length + step) + (most + side) * (length - step))
        return self.pieces.prove(branch, goal)

    def _by_rational_parts(self, branch: Branch, goal: Term) -> bool:
        """Put its number in the place of a constant norm or sum, so that the normal form can work out the rest."""
        for part in (part for part in subterms(goal) if part.op in ("norm", "sum") and part.sort == NUMBER):
            if branch.algebra.poly(part).constant is None and (value := self.guesses.rational_value(part)) is not None:
                hole = self.prover.new_variable(Term("real", name="n"))
                template = replaced(goal, part.__eq__, hole)
                self.pieces.define(branch, part)
                have_by_signs(branch, equal(part, value), (part - value) * (part + value))
                if self.pieces.prove(branch, equal(part, value)) and self.prove(
                    branch, substitute(template, {hole: value})
                ):
                    branch.axiom("congruence", template, hole, value, part)
                break
        return branch.knows(goal)

    def _by_logarithms(self, branch: Branch, goal: Term) -> None:
        """A bound on a moment generating function is far quicker to prove of its logarithm."""
        if goal.op in INEQUALITIES and goal.free:
            low, high = sides(goal)[:2]
            if high.op == "exp" and low.op == "+" and self.prover.prove(branch, low > 0, 0):
                self.prover.prove(branch, Term("<" if excess(goal)[1] else "<=", log(low), high.args[0]), 1)
                branch.axiom("definition", high)
                branch.axiom("log_order", high, low)
                self.prover.refuter.linear(branch, goal)

    def _by_squaring(self, branch: Branch, goal: Term) -> bool:
        """Compare two lengths by their squares, which are polynomials."""
        if goal.op not in INEQUALITIES or self.dimension < 2:
            return False
        low, high = sides(goal)[:2]
        atoms, poly = branch.algebra.atoms, branch.algebra.poly
        if len(poly(high).terms) != 1 or not any(atoms[x].op == "norm" for x in poly(high).unknowns):
            return False
        relation, refuter = "<" if excess(goal)[1] else "<=", self.prover.refuter
        if (
            refuter.easy(branch, high >= 0)
            and self.pieces.prove(branch, Term(relation, _square(branch, low), _square(branch, high)))
            and refuter.linear(branch, Term(relation, low * low, high * high))
        ):
            have_by_signs(branch, goal, (low - high) * ((low - high) + high * 2))
        return branch.knows(goal)

    def _by_tangents(self, branch: Branch, goal: Term) -> bool:
        """A function that lies above a parabola at each point is strongly convex: mix those at the middle point."""
        f, mu, region, norm = goal.args
        if (modulus := branch.algebra.poly(mu).constant) is None:
            return False
        scale = norm.args[0].value ** 2 * (self.dimension if norm.op == "l1" else 1)
        y, p = (self.prover.new_variable(f.args[1]) for _ in range(2))
        slopes = self.pieces.subgradient(branch, f, p)
        tangent = Term("+", *(g * step for g, step in zip(slopes, coordinates(y - p, self.dimension), strict=True)))
        gap = instance(f, y) - instance(f, p) - tangent - lift(modulus * scale / 2) * inner(y - p, y - p)
        options = (given(within(each, y, p), gap >= 0) for each in dict.fromkeys((SPACE, region)))
        if (above := next(filter(self.guesses.may_hold, options), None)) is None:
            return False
        if not self.prove(branch, lemma := for_all(above, y, p)):
            return False

        def mix(scope: Branch, body: Term, variables: list[Term]) -> bool:
            if body.op == "all":
                x = self.prover.new_variable(body.args[1])
                return generalise(scope, body, x, lambda deeper, rest: mix(deeper, rest, [*variables, x]))
            if body.op == "if":
                return suppose(scope, body.args[0], body.args[1], lambda deeper: mix(deeper, body.args[1], variables))
            a, b, theta = variables
            middle = theta * a + (ONE - theta) * b
            if above.op == "if":
                scope.axiom("convex_set", region, a, b, theta)
            gaps = [substitute(gap, {y: end, p: middle}) for end in (a, b)]
            for end in (a, b):
                scope.axiom("all_instance", lemma, end)
                scope.axiom("all_instance", instance(lemma, end), middle)
            rest = lift(modulus / 2) * (lift(scale) * inner(a - b, a - b) - size(norm, a - b) ** 2)
            if modulus and not self.prove(scope, equal(rest, 0) if norm == EUCLIDEAN else rest >= 0):
                return False
            scope.sign(theta * gaps[0] + (ONE - theta) * gaps[1] + theta * (ONE - theta) * rest)
            return scope.knows(body) or self.pieces.prove(scope, body)

        assert goal.meaning is not None
        return mix(branch, goal.meaning, [])

    def _disprove(self, branch: Branch, fact: Term) -> bool:
        match fact.op, fact.args:
            case op, _ if op in RELATIONS:
                return self.prove(branch, complement(fact))
            case "not", (part,):
                return self.prove(branch, part)
            case "and", parts:
                return self.prove(branch, any_of(*map(negation, parts)))
            case "or", parts:
                return self.prove(branch, all_of(*map(negation, parts)))
            case "if", (condition, consequence):
                return self.prove(branch, all_of(condition, negation(consequence)))
            case "all", _:
                return any(self._fails_at(branch, fact, values) for values in self._suspects(branch, fact))
            case "forall", _ if (each := self.pieces.instances(branch, fact)) is not None:
                self.pieces.spread(branch, fact)
                return self._disprove(branch, all_of(*each)) and self.pieces.prove(branch, negation(fact))
            case "differentiable_at", (function, point):
                return self._has_a_kink(branch, function, point)
        return (meaning := fact.meaning) is not None and self._disprove(branch, meaning)

    def _suspects(self, branch: Branch, statement: Term) -> Iterator[list[Term]]:
        """Values for the variables of an `all` at which it may fail."""
        if (least := self.guesses.infinite_supremum(statement)) is None:
            yield from filter(None, [self.guesses.failing_values(statement)])
            return
        s = self.prover.new_variable(Term("real", name="s"))
        for point in self.guesses.rays(least.args[1], s):  # far out, the body exceeds whatever the supremum stands for
            lemma = for_all(all_of(*within(least.args[2], point), instance(least, point) > s), s)
            if self.guesses.seems_true(lemma) and self.prove(branch, lemma):
                branch.axiom("all_instance", lemma, least)
                yield [substitute(point, {s: least})]

    def _fails_at(self, branch: Branch, statement: Term, values: list[Term]) -> bool:
        body = statement
        for value in values:
            self.pieces.discharge(branch, branch.axiom("all_instance", body, value), skipping=body)
            body = instance(body, value)
        if self._disprove(branch, body) and not branch.knows(negation(statement)):
            self.pieces.prove(branch, negation(statement))
        return branch.knows(negation(statement))

    def _pin_down(self, branch: Branch, least: Term) -> bool:
        """A supremum is the greatest value at a few points, if that is an upper bound."""
        if not (points := self.guesses.maximisers(least)):
            return False
        value = greatest(least, points) if least.free else self.guesses.constant(least, [self.guesses.number(least)])
        if not self.prove(branch, all_of(bounds_above(least, value), *within(least.args[2], *points))):
            return False
        branch.axiom("least_bound", least, value)
        for point in points:
            branch.axiom("all_instance", bounds_above(least, least), point)
            self.pieces.define(branch, instance(least, point))
        self.suprema |= {} if least.free else {least: value}
        return self.pieces.prove(branch, equal(least, value))

    def _has_a_kink(self, branch: Branch, f: Term, p: Term) -> bool:
        """If f bent like that and had a gradient, Fermat's rule on each side would give it two different slopes."""
        fact, s = Term("differentiable_at", f, p), self.prover.new_variable(Term("real", name="s"))
        formula, step = unrolled(f, branch.algebra), Fraction(1, 1024)
        for way in basis(p, self.dimension):
            rises = [instance(formula, p + s * side * way) - instance(formula, p) for side in (1, -1)]
            quotients = [self.guesses.number(substitute(rise, {s: lift(step)})) / step for rise in rises]
            if abs(bend := sum(quotients)) < 0.05:
                continue
            sign, inner_branch = (1 if bend > 0 else -1), branch.child()
            inner_branch.assume(fact, stated=False)
            for side, quotient in zip((1, -1), quotients, strict=True):
                slope = lift(Fraction(sign * quotient - abs(bend) / 4).limit_denominator(64))
                moved = Term("at", f, p + s * side * step * way)
                self._does_not_fall(inner_branch, Term("fn", moved * sign - slope * step * s, s))
            self.prover.refuter.close(inner_branch, 0)
            if conclude(branch, inner_branch, negation(fact)):
                return True
        return False

    def _does_not_fall(self, branch: Branch, line: Term) -> None:
        """Derive that the slope at 0 of a function of one number is at least 0."""
        branch.axiom("gradient", line, line, ZERO, ONE)
        self.pieces.discharge(branch, branch.axiom("fermat", line))


def _balls(branch: Branch) -> list[tuple[Term, ...]]:
    """Each centre and radius, with a point whose membership the branch speaks of."""
    parts = (part for fact, _ in branch.stated for part in subterms(fact) if part.op == "in")
    return [(*part.args[1].args, part.args[0]) for part in parts if part.args[1].op == "ball"]


def _spelt_out(term: Term) -> Term:
    """With its meaning in the place of each projection, membership and named norm."""
    if term.op in ("proj", "in", "length", "dual") and (meaning := term.meaning) is not None:
        return _spelt_out(meaning)
    return term if term.is_binder else term.with_args(*map(_spelt_out, term.args))


def _square(branch: Branch, term: Term) -> Term:
    """The square of a term, without a root if it is a multiple of a norm or an absolute value."""
    poly = branch.algebra.poly(term)
    if list(map(len, poly.terms)) == [1] and (atom := branch.atoms_of(poly)[0]).op in ("norm", "abs"):
        if atom.op == "abs":
            square_absolute(branch, atom)
        return lift(max(poly.terms.values()) ** 2) * inner(atom.args[0], atom.args[0])
    return term * term
