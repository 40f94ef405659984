"""Proofs about one model: a closed statement about all values is proved or disproved, and a supremum gets its value.

Samples say which way to try. The statements are about closed forms in a fixed dimension, so most come down to
inequalities between polynomials, piece by piece.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from ...kernel.functions import bounds_above, given, inner
from ...kernel.geometry import EUCLIDEAN, SPACE, size, within
from ...kernel.limits import Rejected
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
    suppose,
)
from ..clock import Clock
from ..encoding import encode_proof
from ..evaluation import NoEstimate
from ..prover import Prover
from ..theories.powers import square_absolute
from .batches import Batch, Name, Value, basis, coordinates, gradient_terms
from .coordinates import CoordinateAlgebra
from .pieces import Pieces, unrolled

_SAMPLES = 4000


class TieProver:
    """Collects the proofs that the kernel asks for in models of one dimension."""

    def __init__(self, dimension: int, clock: Clock) -> None:
        self.dimension, self.prover = dimension, Prover(clock)
        self.algebra = CoordinateAlgebra(dimension)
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
                    return self.establish(term if self._seems_true(term) else negation(term))
                return self._pin_down(self.branch, term) and self.establish(equal(term, self.suprema[term]))
        except (NoEstimate, Rejected):
            return False

    def _batch(self) -> Batch:
        def no_value(_: Name) -> Value:
            raise NoEstimate

        return Batch(no_value, 1, self.dimension, _SAMPLES)

    def _seems_true(self, statement: Term) -> bool:
        return bool(self._batch().margins(statement)[0] >= 0)

    def _may_hold(self, statement: Term) -> bool:
        """For all values of its free variables."""
        try:
            return self._seems_true(for_all(statement, *sorted(statement.free, key=lambda x: x.name)))
        except NoEstimate:
            return True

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
                return branch.knows(goal) or generalise(
                    branch, goal, self.prover.new_variable(goal.args[1]), self.prove
                )
            case "forall", _ if (each := self.pieces.instances(branch, goal)) is not None:
                return all(self.prove(branch, part) for part in each) and self.pieces.gather(branch, goal)
            case "==", (left, right) if left.sort == VECTOR:
                gaps = coordinates(left - right, self.dimension)
                if all(self.prove(branch, equal(gap, 0)) for gap in gaps):
                    branch.sign(Term("+", *(gap**2 for gap in gaps)))
                return branch.knows(goal)
            case "or", parts if not goal.free:
                return any(self._seems_true(part) and self.prove(branch, part) for part in parts)
        if (meaning := goal.meaning) is not None:
            return self.prove(branch, meaning)
        self.pieces.define(branch, goal)
        if goal.op == "differentiable_at":
            return branch.knows(goal)
        return self._by_squaring(branch, goal) or self.pieces.prove(branch, goal)

    def _by_squaring(self, branch: Branch, goal: Term) -> bool:
        """Compare two lengths by their squares, which are polynomials."""
        if goal.op not in INEQUALITIES or self.dimension < 2:
            return False
        low, high = goal.args if goal.op[0] == "<" else goal.args[::-1]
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
        if (above := next(filter(self._may_hold, options), None)) is None:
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
                return any(self._fails_at(branch, fact, values) for values in self._suspects(fact))
            case "forall", _ if (each := self.pieces.instances(branch, fact)) is not None:
                self.pieces.spread(branch, fact)
                return self._disprove(branch, all_of(*each)) and self.pieces.prove(branch, negation(fact))
            case "differentiable_at", (function, point):
                return self._has_a_kink(branch, function, point)
        return (meaning := fact.meaning) is not None and self._disprove(branch, meaning)

    def _suspects(self, statement: Term) -> list[list[Term]]:
        """Values for the variables of an `all` at which it may fail."""
        batch = self._batch()
        unbounded = (x for x in statement.walk() if x.op == "sup" and not x.free and np.isnan(batch.number(x)).any())
        if (least := next(unbounded, None)) is not None:
            return self._beyond(least)
        _, margins, rows = batch.worst_instance(statement)
        if not (failing := np.flatnonzero(~(margins[:, 0] >= 0))).size:
            return []
        numbers, values = iter(rows[failing[0]].tolist()), []
        with np.errstate(all="ignore"):
            while statement.op == "all":
                statement, x = statement.args
                values.append(self._constant(x, [next(numbers, 0) for _ in basis(x, self.dimension)]))
        return [values]

    def _beyond(self, least: Term) -> list[list[Term]]:
        """A point, far along a ray, where the body of an infinite supremum exceeds whatever that stands for."""
        x, s = least.args[1], self.prover.new_variable(Term("real", name="s"))
        for speed, way in product((1, 4, 32, 1024), product((1, -1, 0), repeat=len(basis(x, self.dimension)))):
            far = (Term("ceil", Term("abs", s)) + 1 if x.op == "int" else Term("abs", s) + 1) * speed
            point = far * self._constant(x, list(way))
            if self._may_hold(all_of(*within(least.args[2], point), instance(least, point) > s)):
                return [[substitute(point, {s: least})]]
        return []

    def _constant(self, like: Term, numbers: list[float]) -> Term:
        exact = [lift(Fraction(x).limit_denominator(10**5)) for x in numbers]
        if like.sort == NUMBER:
            return exact[0]
        return Term("+", *(x * unit for x, unit in zip(exact, basis(like, self.dimension), strict=True)))

    def _fails_at(self, branch: Branch, statement: Term, values: list[Term]) -> bool:
        body = statement
        for value in values:
            self.pieces.discharge(branch, branch.axiom("all_instance", body, value), skipping=body)
            body = instance(body, value)
        if self._disprove(branch, body) and not branch.knows(negation(statement)):
            self.pieces.prove(branch, negation(statement))
        return branch.knows(negation(statement))

    def _pin_down(self, branch: Branch, least: Term) -> bool:
        """A supremum is the value at a point, if that is an upper bound."""
        if (found := self._vertex(least) if least.free else self._summit(least)) is None:
            return False
        point, value = found
        if not self.prove(branch, all_of(bounds_above(least, value), *within(least.args[2], point))):
            return False
        branch.axiom("least_bound", least, value)
        branch.axiom("all_instance", bounds_above(least, least), point)
        self.suprema |= {} if least.free else {least: value}
        self.pieces.define(branch, instance(least, point))
        return self.pieces.prove(branch, equal(least, value))

    def _summit(self, least: Term) -> tuple[Term, Term] | None:
        """Where a supremum without free variables seems to be attained, and its value."""
        batch = self._batch()
        top, place = batch.greatest(least)
        if np.isnan(top).any() or batch.doubtful.any():
            return None
        point = self._constant(least.args[1], [float(np.ravel(x)[0]) for x in place])
        return point, self._constant(least, [float(np.ravel(top)[0])])

    def _vertex(self, least: Term) -> tuple[Term, Term] | None:
        """The same for a concave parabola in each coordinate, such as the conjugate of a quadratic has."""
        body, x, region = least.args
        if x.op == "int" or region != SPACE:
            return None
        f, units, parts = Term("fn", body, x), basis(x, self.dimension), []
        for i, unit in enumerate(units):
            slope, further = (gradient_terms(f, at, self.dimension)[0][i] for at in (unit * 0, unit))
            if (bend := self.algebra.poly(further - slope).constant) is None or bend > 0:
                return None
            parts.append((slope / -bend if bend else ZERO) * unit)
        return (point := Term("+", *parts)), instance(least, point)

    def _has_a_kink(self, branch: Branch, f: Term, p: Term) -> bool:
        """If f bent like that and had a gradient, Fermat's rule on each side would give it two different slopes."""
        batch, fact, s = (
            self._batch(),
            Term("differentiable_at", f, p),
            self.prover.new_variable(Term("real", name="s")),
        )
        formula, step = unrolled(f, branch.algebra), Fraction(1, 1024)
        for way in basis(p, self.dimension):
            rises = [instance(formula, p + s * side * way) - instance(formula, p) for side in (1, -1)]
            quotients = [float(np.ravel(batch.number(substitute(rise, {s: lift(step)})))[0]) / step for rise in rises]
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


def _square(branch: Branch, term: Term) -> Term:
    """The square of a term, without a root if it is a multiple of a norm or an absolute value."""
    poly = branch.algebra.poly(term)
    if list(map(len, poly.terms)) == [1] and (atom := branch.atoms_of(poly)[0]).op in ("norm", "abs"):
        if atom.op == "abs":
            square_absolute(branch, atom)
        return lift(max(poly.terms.values()) ** 2) * inner(atom.args[0], atom.args[0])
    return term * term
