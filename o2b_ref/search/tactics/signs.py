"""The sign prover: it clears denominators, factors and squares roots away, and then tries the other tactics.

Each tactic reduces the question to the signs of simpler expressions. Sample points say which are worth proving.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, count

from ...kernel.polynomials import Poly
from ...kernel.terms import TRUE, Term, lift, negation
from ...language.operators import NOTATIONS
from ..branch import Branch, complement, conclude, product, suppose
from ..clock import OutOfTime
from ..polynomial.coefficients import by_coefficients
from ..polynomial.elimination import split
from ..polynomial.rewriting import TooLarge, cleared, factored, from_powers, power, root_of
from ..refuter import Refuter
from ..sample_points import SamplePoints
from ..shapes import pieces_of
from ..theories.instantiation import Instantiator, is_closed

DEPTH = 5  # of derivatives and estimates within each other
Tactic = Callable[["SignProver", Branch, Term, bool, int], bool]


def above_zero(term: Term, strict: bool) -> Term:
    return term > 0 if strict else term >= 0


class SignProver:
    """Proves that a term is at least 0. The `tactics` take over where algebra on its normal form does not suffice."""

    def __init__(self, refuter: Refuter, tactics: list[Tactic]) -> None:
        self.refuter, self.samples, self.fresh, self._tactics = refuter, SamplePoints(), count(1), tactics
        self._failed: dict[object, int] = {}

    def plausible(self, branch: Branch, term: Term, strict: bool) -> bool:
        """Does the term have the wanted sign at every sample point?"""
        return all(sign >= strict for sign in self.samples.each_sign(branch, term))

    def prove(self, branch: Branch, term: Term, strict: bool, depth: int) -> bool:
        """Make it known that the term is at least 0, or above 0. Each derivative or estimate uses up some `depth`."""
        goal = above_zero(term, strict)
        if branch.knows(goal):
            return True
        self.refuter.clock.check()
        attempt = (tuple(branch.stated), branch.algebra.poly(term), strict)
        if self._failed.get(attempt, -1) >= depth or not self.plausible(branch, term, strict):
            return False
        self._failed[attempt] = depth  # which also ends a circle of reductions
        expiries = self.refuter.clock.expiries
        try:
            if suppose(branch, TRUE, goal, lambda inner: self._prove(inner, term, strict, depth), stated=False):
                del self._failed[attempt]
                return True
        except TooLarge:
            pass
        except OutOfTime:
            del self._failed[attempt]
            raise
        if self.refuter.clock.expiries > expiries:  # with more time it may succeed
            self._failed.pop(attempt, None)
        return False

    def sign_of(self, branch: Branch, term: Term, strict: bool, depth: int) -> int:
        """1 or −1 if the term is proved to stay on that side of 0, else 0."""
        return next((side for side in (1, -1) if self.prove(branch, term * side, strict, depth)), 0)

    def vanishes(self, branch: Branch, term: Term, depth: int = 0) -> bool:
        """Prove that the term is 0."""
        return self.prove(branch, term, False, depth) and self.prove(branch, -term, False, depth)

    def cases(self, branch: Branch, case: Term, goal: Term, method: Callable[[Branch], bool]) -> bool:
        """Prove a goal where `case` holds, and then where it does not."""
        if not all(suppose(branch, side, goal, method, stated=False) for side in (case, complement(case))):
            return False
        return branch.knows(goal) or self.by_linear_facts(branch, goal)

    def by_linear_facts(self, branch: Branch, goal: Term) -> bool:
        return self.refuter.linear(branch, goal)

    def instantiator(self, branch: Branch, depth: int) -> Instantiator:
        return Instantiator(branch, 0, lambda inner, goal: self.side_condition(inner, goal, depth))

    def prepare(self, branch: Branch, term: Term, depth: int) -> None:
        """Define the term's atoms, and prove what their definitions need."""
        self.instantiator(branch, depth).define_all(branch.algebra.poly(term).unknowns)
        for atom in (branch.algebra.atoms[x] for x in branch.algebra.poly(term).unknowns):
            if (
                atom.op == "^"
                and not branch.knows(atom >= 0)
                and all(self.prove(branch, x, False, 0) for x in atom.args)
            ):
                self._sign_of_power(branch, atom)
            elif atom.op == "log" and atom.free and len(branch.signs_of(branch.algebra.poly(atom))) == 3:
                self._sign_of_logarithm(branch, atom)

    def _sign_of_power(self, branch: Branch, atom: Term) -> None:
        """Its definition has a case for a base of 0, and one for an exponent of 0."""
        (x, y), goal = atom.args, atom >= 0
        self.cases(
            branch,
            x > 0,
            goal,
            lambda b: b.knows(goal) or self.cases(b, y > 0, goal, lambda c: self.by_linear_facts(c, goal)),
        )

    def _sign_of_logarithm(self, branch: Branch, atom: Term) -> None:
        x, one = atom.args[0], lift(1)
        if self.prove(branch, x, True, 0) and (side := self.sign_of(branch, x - 1, False, 0)):
            self.prove(branch, (x - 1) * side, True, 0)
            branch.axiom("log_order", *(one, x)[::side])

    def substituted(self, branch: Branch, poly: Poly, atom: Term, value: Term, strict: bool, depth: int) -> bool:
        """Prove the sign of a polynomial with an atom replaced by a value that it is known to have."""
        (x,), new = branch.algebra.poly(atom).unknowns, branch.algebra.poly(value)
        parts, old = split(poly, x), Poly.of(1, x)
        simpler = branch.term_of(from_powers(parts, new))
        steps = (c * power(old, i - 1 - j) * power(new, j) for i, c in enumerate(parts) for j in range(i))
        if self.prove(branch, simpler, strict, depth):
            branch.sign(simpler + branch.term_of(sum(steps, Poly())) * (atom - value))
        return branch.knows(above_zero(branch.term_of(poly), strict))

    def side_condition(self, branch: Branch, goal: Term, depth: int) -> bool:
        if goal.op in ("and", "or"):
            return (all if goal.op == "and" else any)(self.side_condition(branch, part, depth) for part in goal.args)
        if branch.truth(branch.algebra.formula(goal))[0] is not None or goal.op == "==":
            return branch.knows(goal)
        difference = goal.args[0] - goal.args[1]
        if goal.op == "!=":
            return self.sign_of(branch, difference, True, min(depth, 1)) != 0
        return self.prove(branch, difference if goal.op[0] == ">" else -difference, len(goal.op) == 1, min(depth, 1))

    def _prove(self, branch: Branch, term: Term, strict: bool, depth: int) -> bool:
        goal, poly = above_zero(term, strict), branch.algebra.poly(term)
        branch.sign(term)
        if poly.constant is not None or branch.knows(goal):
            return branch.knows(goal)
        if is_closed(term):
            self._constant(branch, term)
            if branch.knows(goal):
                return True
        self.prepare(branch, term, depth)
        for written in (term, branch.term_of(poly)):
            branch.sign(written)
        if branch.knows(goal) or (len(poly.terms) <= 6 and self.by_linear_facts(branch, goal)):
            return True
        form = cleared(branch, poly)
        numerator = form.numerator.scaled(form.sign)
        if self._numerator(branch, numerator, strict, depth):
            form.conclude(branch, branch.term_of(form.numerator))
            if branch.knows(goal):
                return True
        for tactic in self._tactics if depth > 0 else ():
            with self.refuter.clock.share(0.6 if depth >= DEPTH else 1):  # so that one tactic cannot starve the rest
                if tactic(self, branch, term, strict, depth):
                    return True
        return False

    def _numerator(self, branch: Branch, poly: Poly, strict: bool, depth: int) -> bool:
        term = branch.term_of(poly)
        goal = above_zero(term, strict)
        if poly.constant is not None:
            return branch.knows(goal)
        if self._by_coefficients(branch, poly, goal):
            return True
        constant, factors = factored(poly)
        if len(factors) > 1 or factors[0][1] > 1:
            return self._by_factors(branch, constant, factors, strict, depth)
        atoms = branch.atoms_of(poly)[::-1]
        if piecewise := [atom for atom in atoms if NOTATIONS[atom.op].piecewise]:
            return self._by_pieces(branch, poly, piecewise[0], strict, depth)
        for x in sorted(poly.unknowns, reverse=True):
            if (root := root_of(branch, x)) is not None and self._by_squaring(branch, poly, x, root, strict, depth):
                return True
        if any(is_transcendental(branch, atom) for atom in atoms):
            return False
        return self._last_resort(branch, poly, strict, depth)

    def _last_resort(self, branch: Branch, poly: Poly, strict: bool, depth: int) -> bool:
        """For an irreducible polynomial in algebraic atoms."""
        if depth > 1 and self._by_ordering(branch, poly, strict, 3):
            return True
        goal = above_zero(branch.term_of(poly), strict)
        return len(poly.terms) <= 60 and self.refuter.by_contradiction(branch, goal, 1 if depth > 0 else 0)

    def _by_ordering(self, branch: Branch, poly: Poly, strict: bool, splits: int) -> bool:
        """Once two or three variables are in order, their differences are at least 0, and coefficients may tell."""
        variables, goal = branch.atoms_of(poly), above_zero(branch.term_of(poly), strict)
        if len(variables) > 3 or not all(x.is_variable for x in variables):
            return False
        for x, y in combinations(variables, 2) if splits else ():
            if self.samples.signs(branch, x - y) >= {-1, 1}:
                return self.cases(branch, x > y, goal, lambda inner: self._by_ordering(inner, poly, strict, splits - 1))
        return splits < 3 and self._by_coefficients(branch, poly, goal)

    def _constant(self, branch: Branch, term: Term) -> frozenset[int]:
        Instantiator(branch, 1, self.refuter.easy).enclose(term, 2)
        return branch.signs_of(branch.algebra.poly(term))

    def _by_coefficients(self, branch: Branch, poly: Poly, goal: Term) -> bool:
        for written in by_coefficients(branch, poly, lambda constant: self._constant(branch, constant) <= {0, 1}):
            branch.sign(written)
            if branch.knows(goal):
                return True
        return False

    def _by_factors(
        self, branch: Branch, constant: Fraction, factors: tuple[tuple[Poly, int], ...], strict: bool, depth: int
    ) -> bool:
        terms = [(branch.term_of(factor), n) for factor, n in factors]
        whole = product(constant, terms)
        needed = [term for term, n in terms if n % 2 or strict]
        goal = above_zero(whole, strict)
        if changing := [term for term in needed if self.samples.signs(branch, term) >= {-1, 1}]:

            def again(inner: Branch) -> bool:
                return self._by_factors(inner, constant, factors, strict, depth - 1)

            return depth > 0 and self.cases(branch, min(changing, key=lambda term: term.nodes) > 0, goal, again)
        zero = not strict and any(self.samples.signs(branch, t) == {0} and self.vanishes(branch, t) for t in needed)
        if zero or all(
            self.sign_of(branch, term, strict, depth) for term in sorted(needed, key=lambda term: term.nodes)
        ):
            branch.sign(whole)
        return branch.knows(goal)

    def _by_pieces(self, branch: Branch, poly: Poly, atom: Term, strict: bool, depth: int) -> bool:
        """In each case of an `abs`, or of a `max` or `min` of two, the atom is one of its arguments."""
        values = pieces_of(atom)
        goal = above_zero(branch.term_of(poly), strict)

        def each(inner: Branch) -> bool:
            value = values[inner.knows(values[0] > values[1]) == (atom.op == "min")]
            known = all(self.refuter.by_contradiction(inner, side, 0) for side in (atom <= value, atom >= value))
            return known and self.substituted(inner, poly, atom, value, strict, depth)

        return len(values) == 2 and self.cases(branch, values[0] > values[1], goal, each)

    def _by_squaring(
        self, branch: Branch, poly: Poly, x: int, root: tuple[int, Poly], strict: bool, depth: int
    ) -> bool:
        """For a + b·r with a root r: if a and b·r are of opposite signs, compare their powers."""
        parts, degree, goal = split(poly, x), root[0], above_zero(branch.term_of(poly), strict)
        if any(part.terms for part in parts[1:-1]) or not parts[0].terms:
            return False
        a, b = branch.term_of(parts[0]), branch.term_of(poly - parts[0])
        for side in (a, branch.term_of(parts[-1])):
            if self.samples.signs(branch, side) >= {-1, 1}:

                def again(inner: Branch) -> bool:
                    return self._by_squaring(inner, poly, x, root, strict, depth - 1)

                return depth > 0 and self.cases(branch, side > 0, goal, again)
        sign_a, sign_b = (
            self.sign_of(branch, side, True, depth) or self.sign_of(branch, side, False, depth) for side in (a, b)
        )
        branch.sign(a + b)
        if branch.knows(goal) or sign_a * sign_b != -1:
            return branch.knows(goal)
        high, low = (a, -b) if sign_a > 0 else (b, -a)
        if not self.prove(branch, high**degree - low**degree, strict, depth):
            return False
        inner = branch.child()  # if low were larger, high^q − low^q = (high − low)·Σ high^i low^j would be too small
        inner.assume(negation(goal), from_goal=True, stated=False)
        inner.sign(high + (low - high))
        inner.sign(
            (high - low) * Term("+", *(Term("*", *[high] * i, *[low] * (degree - 1 - i)) for i in range(degree)))
        )
        return conclude(branch, inner, goal)


def is_transcendental(branch: Branch, atom: Term) -> bool:
    """Does it have a logarithm, an exponential or a power, other than a small root, of something that varies?"""

    def is_root(part: Term) -> bool:
        return (exponent := branch.algebra.poly(part.args[1]).constant) is not None and exponent.denominator <= 8

    return any(
        part.free and (part.op in ("exp", "log") or (part.op == "^" and not is_root(part))) for part in atom.walk()
    )
