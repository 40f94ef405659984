"""Sums of explicit terms, by potentials: if f(k) ≤ G(k) − G(k − 1) past m, the terms past m total at most G(n) − G(m).

G is an exact antidifference, an integral by the rectangle, midpoint or trapezoid rule,
a multiple of the last term, or the claimed bound.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

from ...kernel.limits import Rejected
from ...kernel.terms import NUMBER, ONE, TRUE, ZERO, Term, equal, instance, lift, substitute
from ..branch import Branch, conclude, subterms, suppose
from ..clock import uncounted
from ..polynomial.coefficients import bounds
from ..polynomial.elimination import split
from ..proving import Proving
from ..sample_points import is_scalar_formula
from ..tactics.derivatives import monotone
from ..tactics.signs import DEPTH, above_zero
from ..tactics.smoothness import smooth_derivative
from ..theories.instantiation import HOLE, is_closed

_HEADS = (-1, 0, 1, 2, 4, 7, 12, 20, 40)  # how many further terms may be added up one by one
_HALF = Fraction(1, 2)
Function = Callable[[Term], Term]


@dataclass(frozen=True)
class Potential:
    """For an integral F: `error(k, s)` is 0 at s = 0 and f(k) − G(k) + G(k − 1) at s = 1. It has F(k + shift·s)."""

    at: Function
    error: Callable[[Term, Term], Term] | None = None
    shifts: tuple[tuple[Fraction, int], ...] = ()  # each with the sign of its F
    integral: Function | None = None


def _function(term: Term, x: Term) -> Function:
    return lambda value: substitute(term, {x: value})


def _potentials(body: Term, index: Term) -> Iterator[Potential]:
    with uncounted():
        from ..symbolic import antiderivative, antidifference

    f = _function(body, index)
    if (exact := antidifference(body, index)) is not None:
        yield Potential(_function(exact, index))
    if (found := antiderivative(body, index)) is not None:
        F, one = _function(found, index), Fraction(1)
        yield Potential(F, lambda k, s: s * f(k) - F(k) + F(k - s), ((-one, 1),), F)
        yield Potential(lambda k: F(k + 1), lambda k, s: s * f(k) - F(k + s) + F(k), ((one, -1),), F)
        yield Potential(
            lambda k: F(k) + f(k) / 2, lambda k, s: s * (f(k) + f(k - s)) / 2 - F(k) + F(k - s), ((-one, 1),), F
        )
        yield Potential(
            lambda k: F(k + _HALF), lambda k, s: s * f(k) - F(k + s / 2) + F(k - s / 2), ((_HALF, -1), (-_HALF, 1)), F
        )
    for multiple in (ZERO, ONE, lift(4), index * 2):
        yield Potential(_function(-multiple * body, index))


def _apart(term: Term, index: Term) -> tuple[Term, Term]:
    """A factor without the index, and the rest."""
    if index not in term.free:
        return term, ONE
    if term.op not in ("*", "/"):
        return ONE, term
    constants, rests = zip(*(_apart(arg, index) for arg in term.args), strict=True)
    return term.with_args(*constants), term.with_args(*rests)


class SeriesProver:
    def __init__(self, prover: Proving) -> None:
        self.prover, self.signs = prover, prover.signs

    def prove(self, branch: Branch, gap: Term, strict: bool, depth: int = 2) -> bool:
        """Replace one sum in the gap by a bound, and go on with what is left."""
        sums = [part for part in subterms(gap) if part.op == "sum" and part.free]
        if not sums:
            return self.signs.prove(branch, gap, strict, DEPTH)
        total, poly = sums[-1], branch.algebra.poly(gap)
        if not depth or total.sort != NUMBER or not is_scalar_formula(total.args[0]):
            return False
        parts = split(poly, min(branch.algebra.poly(total).unknowns)) if poly.terms else []
        if len(parts) != 2:
            return False
        constant, body = _apart(total.args[0], total.args[1])
        bare, goal = total.with_args(body, *total.args[1:]), above_zero(gap, strict)
        rest, lead = branch.term_of(parts[0]), branch.term_of(parts[1])

        def method(inner: Branch) -> bool:
            side = self.signs.sign_of(inner, lead * constant, False, 1)
            if not side or not self._by_potential(inner, rest, lead * constant, bare, side, strict, depth):
                return False
            if not inner.knows(equal(total, constant * bare)) and not self._pulled_out(inner, total, constant, bare):
                return False
            inner.sign((rest + lead * constant * bare) + lead * (total - constant * bare))
            return inner.knows(goal)

        return suppose(branch, TRUE, goal, method, stated=False)

    def _pulled_out(self, branch: Branch, total: Term, constant: Term, bare: Term) -> bool:
        """A factor comes out of a sum, by induction on the upper limit alone: the factor may mention that limit."""
        k, (first, last) = self.prover.new_index(), total.args[2:]
        same = equal(total.with_args(*total.args[:3], k), constant * bare.with_args(*bare.args[:3], k))
        general = Term("forall", same, k, first - 1, last)
        if self.signs.by_linear_facts(branch, first - 1 <= last) and self.prover.prove(branch, general, 0):
            branch.axiom("forall_instance", general, last)
        return self.prover.prove(branch, instance(general, last), 0)

    def _by_potential(
        self, branch: Branch, rest: Term, lead: Term, total: Term, side: int, strict: bool, depth: int
    ) -> bool:
        """The sign of rest + lead·total, where lead has the sign `side`."""
        (body, index, first, last), gap = total.args, rest + lead * total
        k, f = self.prover.new_index(), _function(body, index)
        countable = (
            not first.free
            and len(last.free) == 1
            and branch.algebra.poly(last - next(iter(last.free))).constant is not None
        )
        own = []  # the claimed bound itself, which makes this a plain induction
        for x in last.free & ((rest / lead).free - body.free):
            if (offset := branch.algebra.poly(last - x).constant) is not None:
                own.append(Potential(_function(substitute(-rest / lead, {x: k - offset if offset else k}), k)))
        for potential in chain(_potentials(body, index), own):
            tries = 0
            for head in _HEADS if countable else _HEADS[:2]:
                m = branch.term_of(branch.algebra.poly(first + head))
                start = total.with_args(body, index, first, m)
                if head > 2 and not is_closed(start):
                    break
                opening = start if head > 2 else Term("+", ZERO, *(f(first + i) for i in range(head + 1)))
                bound = _function(opening + potential.at(k) - potential.at(m), k)
                late, onward = branch.child(), branch.child()
                late.assume(last >= m)
                onward.assume(Term("and", k >= m + 1, k <= last))
                step = (f(k) - potential.at(k) + potential.at(k - 1)) * side
                if not self._likely(late, rest + lead * bound(last), strict) or not self._likely(onward, step, False):
                    continue

                def beyond(
                    inner: Branch, potential: Potential = potential, m: Term = m, bound: Function = bound
                ) -> bool:
                    weaker = rest + lead * bound(last)
                    if self.prove(inner, weaker, strict, depth - 1) and self._induct(
                        inner, total, potential, m, bound, side
                    ):
                        inner.sign(weaker + (lead * side) * ((total - bound(last)) * side))
                    return inner.knows(above_zero(gap, strict))

                with self.signs.refuter.clock.share(0.6):
                    if self._from(branch, gap, strict, last, m, beyond):
                        return True
                if (tries := tries + 1) == 2:
                    break
        return False

    def _likely(self, branch: Branch, term: Term, strict: bool) -> bool:
        """Is the sign plausible, with at least one sample point to show it? Most candidates are wrong."""
        return self.signs.plausible(branch, term, strict) and self.signs.samples.is_defined(branch, term)

    def _from(
        self, branch: Branch, gap: Term, strict: bool, last: Term, m: Term, beyond: Callable[[Branch], bool]
    ) -> bool:
        """`beyond` works where the upper limit is at least m. The values below are taken one by one."""
        goal = above_zero(gap, strict)
        if self.signs.by_linear_facts(branch, last >= m) or self.prover.prove(
            branch, last >= m, 0 if last.is_variable else 1
        ):
            return beyond(branch)
        if not last.free:
            return False
        x = min(last.free, key=lambda x: x.name)
        top = branch.algebra.poly(m - last + x).constant
        lows = [
            low.constant for low in bounds(branch, min(branch.algebra.poly(x).unknowns))[0] if low.constant is not None
        ]
        if (
            x.op != "int"
            or top is None
            or not lows
            or top - lows[0] > 50
            or not suppose(branch, last >= m, goal, beyond)
        ):
            return False
        inner = branch.child()
        inner.assume(gap <= 0 if strict else gap < 0, stated=False)
        for value in range(int(top) - 1, int(lows[0]) - 2, -1):
            inner.axiom("integer_gap", lift(value + 1) - x)
            if self.signs.by_linear_facts(inner, x <= value) and self.signs.by_linear_facts(inner, x < value):
                continue
            if not self.prover.prove(inner, substitute(goal, {x: lift(value)}), 1):
                return False
            inner.axiom("congruence", gap, x, x, lift(value))
            self.signs.by_linear_facts(inner, x < value)
        return conclude(branch, inner, goal)

    def _induct(self, branch: Branch, total: Term, potential: Potential, m: Term, bound: Function, side: int) -> bool:
        (body, index, first, last), n = total.args, self.prover.new_index()
        difference = (total.with_args(body, index, first, n) - bound(n)) * side
        general = Term("forall", difference >= 0, n, m, last)

        def at(inner: Branch, k: Term) -> bool:
            def case(innermost: Branch) -> bool:
                if innermost.knows(k > m):
                    innermost.axiom("integer_gap", k - m)
                    self.signs.by_linear_facts(innermost, first <= k)
                    innermost.axiom("definition", total.with_args(body, index, first, k))
                    innermost.stated.append((k >= m + 1, False))
                    proved = self._step(innermost, _function(body, index), potential, k, side)
                else:
                    innermost.axiom("congruence", difference, n, k, m)
                    proved = self.prover.prove(innermost, instance(general, m), 0)
                return proved and self.signs.by_linear_facts(innermost, instance(general, k))

            return self.signs.cases(inner, k > m, instance(general, k), case)

        if not self.prover.for_each(branch, general, at, induct=True):
            return False
        branch.axiom("forall_instance", general, last)
        return branch.knows(instance(general, last))

    def _step(self, branch: Branch, f: Function, potential: Potential, k: Term, side: int) -> bool:
        gap = (f(k) - potential.at(k) + potential.at(k - 1)) * side
        if potential.error is None:
            return self.signs.prove(branch, gap, False, 4) or self.prover.prove(branch, gap >= 0, 1)
        try:
            return self._by_quadrature(branch, f, potential, k, side) and branch.knows(gap >= 0)
        except Rejected:
            return False

    def _by_quadrature(self, branch: Branch, f: Function, potential: Potential, k: Term, side: int) -> bool:
        """Differentiate the rule's error in s until only the sign of f′ or of f″ is left."""
        signs, F = self.signs, potential.integral
        assert F is not None
        assert potential.error is not None
        slope_of_integral = _function(smooth_derivative(F(HOLE), HOLE)[0], HOLE)
        bend = _function(smooth_derivative(smooth_derivative(f(HOLE), HOLE)[0], HOLE)[0], HOLE)

        def rises(inner: Branch, error: Term, end: Term, order: int) -> bool:
            """`error` is a function of HOLE that is 0 at 0."""

            def slope_at(within: Branch, s: Term, slope: Term) -> bool:
                places = [k + s * shift for shift, _ in potential.shifts]
                if not order:
                    for place in places if len(places) > 1 else ():
                        signs.sign_of(within, bend(place), False, 3)
                    return signs.by_linear_facts(within, slope >= 0) or signs.prove(within, slope, False, 3)
                plain = slope
                for place, (shift, weight) in zip(places, potential.shifts, strict=True) if order == top else ():
                    mismatch = slope_of_integral(place) - f(place)
                    plain = plain - mismatch * (shift * weight * side)
                    if not signs.vanishes(within, mismatch, 2):
                        return False
                plain = substitute(within.term_of(within.algebra.poly(plain)), {s: HOLE})
                return rises(within, plain, s, order - 1) and signs.by_linear_facts(within, slope >= 0)

            return monotone(signs, inner, error, HOLE, (ZERO, end), False, slope_at)

        top = len(potential.shifts)
        return rises(branch, potential.error(k, HOLE) * side, ONE, top)
