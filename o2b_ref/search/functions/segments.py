"""First-order laws. Each comes from the definitions by going along a segment, to its other end or to a limit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel.calculus import derivative
from ...kernel.functions import inner
from ...kernel.geometry import EUCLIDEAN, SPACE, size, within
from ...kernel.limits import Rejected
from ...kernel.operators import dot
from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, ONE, VECTOR, ZERO, Term, equal, instance, substitute
from ..branch import Branch, conclude
from ..polynomial.elimination import split
from ..proving import Proving
from ..shapes import normalised
from ..theories.powers import square_absolute
from .gradients import Gradients, add_adjoints, chained, is_zero, represented
from .hypotheses import Hypotheses
from .laws import Argument, Law, adds_up, definition_of, derived
from .mean_values import rises
from .norms import Norms
from .quadratics import discriminant
from .spans import ratio

_S = Term("real", name="s")
_MAX_GUESSES = 3


class Segments:
    def __init__(self, prover: Proving, hypotheses: Hypotheses, norms: Norms, gradients: Gradients) -> None:
        self.prover, self.hypotheses, self.norms, self.gradients = prover, hypotheses, norms, gradients

    def _rising(self, branch: Branch, gap: Term, s: Term, argument: Argument) -> None:
        """A gap that is 0 at s = 0, and by the argument is not negative for s in (0, 1], does not fall at 0."""
        function = Term("fn", gap, s)
        at_least = gap >= substitute(gap, {s: ZERO})

        def between(inside: Branch) -> None:
            argument(inside)
            adds_up(self.prover, inside, at_least)

        derived([s], [s > 0, s <= 1], at_least, between).use(branch)
        for need in _slope_at_0(gap, s)[1]:
            self.gradients.holds(branch, need)
        branch.axiom("gradient", function, function, ZERO, ONE)
        branch.axiom("fermat", function)

    def _chord(self, convexity: Term, start: Term, end: Term, s: Term) -> Term:
        """The upper bound that strong convexity gives at start + s·(end − start)."""
        f, mu, _, norm = convexity.args
        line = s * instance(f, end) + (ONE - s) * instance(f, start)
        return line if mu == ZERO else line - mu * s * (ONE - s) * size(norm, end - start) ** 2 / 2

    def tangent(self, branch: Branch, convexity: Term) -> Law | None:
        """A strongly convex function lies above its tangents, by a square."""
        f, mu, region, norm = convexity.args
        x, y, s = map(self.prover.new_variable, (f.args[1], f.args[1], _S))
        gap = self._chord(convexity, x, y, s) - self.gradients.value(branch, f, x + s * (y - x), s)
        try:
            slope, needs = _slope_at_0(gap, s)
        except Rejected:
            return None
        conclusion = normalised(branch, slope) >= 0
        if self.gradients.value(branch, f, x, x).op == "at":
            linear = instance(f, x) + inner(Term("grad", f, x), y - x)
            written = instance(f, y) >= (linear if mu == ZERO else linear + mu / 2 * size(norm, y - x) ** 2)
            conclusion = (
                written if branch.algebra.formula(written) == branch.algebra.formula(conclusion) else conclusion
            )

        def argument(inside: Branch) -> None:
            self._rising(inside, gap, s, lambda between: definition_of(convexity).use(between, y, x, s))
            adds_up(self.prover, inside, conclusion)

        return derived([x, y], [*within(region, x, y), *_open(branch, needs)], conclusion, argument)

    def slope_bound(self, branch: Branch, lipschitz: Term) -> Law | None:
        """A Lipschitz function has no steeper slope than its constant."""
        f, constant, region, norm = lipschitz.args
        x, y, s = map(self.prover.new_variable, (f.args[1], f.args[1], _S))
        between = x + s * (y - x)
        gap = constant * s * size(norm, y - x) - self.gradients.value(branch, f, between, s)
        try:
            slope, needs = _slope_at_0(gap, s)
        except Rejected:
            return None
        conclusion = normalised(branch, slope) >= 0

        def on_the_segment(inside: Branch) -> None:
            if region != SPACE:
                inside.axiom("convex_set", region, y, x, s)
            self.norms.define(inside, definition_of(lipschitz).use(inside, between, x).args[0])
            inside.sign((size(norm, between - x) - self.norms.scale(inside, norm, s, y - x)) * constant)

        def argument(inside: Branch) -> None:
            self._rising(inside, gap, s, on_the_segment)
            adds_up(self.prover, inside, conclusion)

        return derived([x, y], [*within(region, x, y), *_open(branch, needs)], conclusion, argument, 2.0)

    def optimality(self, branch: Branch, fact: Term) -> Iterator[Law | Term]:
        """The first-order condition at a point with a subgradient, and the equation for the gradient that it may give.

        The function is split into a part that is differentiable, and convex parts that are bounded by their chords.
        """
        g, f, p, region = fact.args
        u, s = map(self.prover.new_variable, (f.args[1], _S))
        between = p + s * (u - p)
        rest, convex_parts = self._split(branch, f, p, region, u)
        if rest is None:
            return
        chords = [c * self._chord(convexity, p, u, s) for c, convexity in convex_parts]
        gap = Term("+", self.gradients.value(branch, rest, between, s), *chords, -inner(g, between - p))
        try:
            slope, needs = _slope_at_0(gap, s)
        except Rejected:
            return
        if not all(u not in need.free and self.gradients.holds(branch, need) for need in _open(branch, needs)):
            return
        conclusion = normalised(branch, slope) >= 0

        def on_the_segment(inside: Branch) -> None:
            if region != SPACE:
                inside.axiom("convex_set", region, u, p, s)
            definition_of(fact).use(inside, between)
            for c, convexity in convex_parts:
                below = definition_of(convexity).use(inside, u, p, s)
                inside.sign(c * (below.args[1] - below.args[0]))

        def argument(inside: Branch) -> None:
            for _, convexity in convex_parts:
                self.prover.prove(inside, convexity, 1)
            self._rising(inside, gap, s, on_the_segment)
            adds_up(self.prover, inside, conclusion)

        yield (law := derived([u], within(region, u), conclusion, argument, 1.2))
        if region == SPACE and not convex_parts:
            yield from self._stationary(branch, law, p, u)

    def _stationary(self, branch: Branch, law: Law, p: Term, u: Term) -> Iterator[Term]:
        slope = law.at(p + u).args[0]
        if p.sort == NUMBER:
            for step in (ONE, -ONE):
                law.use(branch, p + step)
            yield equal(normalised(branch, law.at(p + 1).args[0]), 0)
        elif (gradient := represented(branch, slope, u)) is not None:
            law.use(branch, p - gradient)
            add_adjoints(branch, slope, u, -gradient)
            if is_zero(self.prover, branch, gradient):
                yield equal(gradient, gradient * 0)

    def _split(
        self, branch: Branch, f: Term, p: Term, region: Term, z: Term
    ) -> tuple[Term | None, list[tuple[Term, Term]]]:
        """A function that is differentiable at p, and multiples of convex ones, that add up to f."""
        poly, atoms = branch.algebra.poly, branch.algebra.atoms
        if self.gradients.holds(branch, Term("differentiable_at", f, p)):
            return f, []
        rest, parts = poly(instance(f, z)), list[tuple[Term, Term]]()
        known = [each for each in self.hypotheses["strongly_convex"] if each.args[2] in (region, SPACE)]
        known = [each for each in known if each.args[0].args[1].sort == z.sort]
        while (kink := self._kink(branch, rest, z, p)) is not None:
            guess = Term("strongly_convex", Term("fn", atoms[kink], z), ZERO, region, EUCLIDEAN)
            guesses = [guess] if self.hypotheses.speak_of(guess.args[0], "convex", "strongly_convex") else []
            for convexity in (*known, *guesses) if len(parts) < len(known) + _MAX_GUESSES else ():
                value, powers = poly(instance(convexity.args[0], z)), split(rest, kink)
                c = ratio(powers[1], split(value, kink)[1]) if kink in value.unknowns and len(powers) == 2 else None
                if c and z not in (factor := branch.term_of(c)).free and self.prover.refuter.easy(branch, factor >= 0):
                    rest, parts = rest - c * value, [*parts, (factor, convexity)]
                    break
            else:
                return None, []
        return Term("fn", chained(branch.term_of(rest), z), z), parts

    def _kink(self, branch: Branch, value: Poly, z: Term, p: Term) -> int | None:
        """An atom of a polynomial in z that is not known to be differentiable at p."""
        for x in sorted(value.unknowns):
            atom = branch.algebra.atoms[x]
            smooth = z not in atom.free or (atom.op == "norm" and not any(m.count(x) % 2 for m in value.terms))
            if not (smooth or self.gradients.holds(branch, Term("differentiable_at", Term("fn", atom, z), p))):
                return x
        return None

    def obtuse_angle(self, projection: Term) -> Law:
        """From a point's projection, the point and any member of the set lie at an obtuse angle."""
        region, y = projection.args
        u, s = map(self.prover.new_variable, (Term("vector", name="u"), _S))
        between, conclusion = projection + s * (u - projection), dot(y - projection, u - projection) <= 0

        def on_the_segment(branch: Branch) -> None:
            branch.axiom("convex_set", region, u, projection, s)
            branch.axiom("nearest_point", region, y, between)

        def argument(branch: Branch) -> None:
            branch.axiom("definition", projection)
            self._rising(branch, dot(y - between, y - between), s, on_the_segment)
            adds_up(self.prover, branch, conclusion)

        return derived([u], within(region, u), conclusion, argument)

    def descent(self, smoothness: Term, sign: Term) -> Law:
        """A smooth function is within a square of its tangents: from above for the sign 1, and from below for −1."""
        f, constant, norm = smoothness.args
        x, y, s = map(self.prover.new_variable, (f.args[1], f.args[1], _S))
        step, length = y - x, size(norm, y - x)
        between, slope = x + s * step, inner(Term("grad", f, x), step)
        error = instance(f, y) - instance(f, x) - slope
        gap = constant / 2 * s**2 * length**2 - sign * (Term("at", f, between) - s * slope)
        conclusion = (error if sign == ONE else -error) <= constant / 2 * length**2

        def on_the_segment(inside: Branch, rate: Term) -> None:
            change, most = definition_of(smoothness).use(inside, between, x).args
            self.norms.holder(inside, norm, Term("grad", f, between) - Term("grad", f, x), step)
            scaled = self.norms.scale(inside, norm, s, step)
            self.norms.define(inside, length)
            moved = size(norm, between - x)
            adds_up(self.prover, inside, rate >= 0, (most - change) * length, (moved - scaled) * constant * length)

        argument = partial(rises, gradients=self.gradients, gap=gap, s=s, argument=on_the_segment)
        return derived([x, y], [], conclusion, argument, 1.0 if sign == ONE else 1.5)

    def interpolation(self, f: Term, mu: Term, constant: Term, lower: Law, upper: Law) -> Law:
        """What holds between two points of a function whose curvature is from mu to L, and is all that does.

        The `lower` bound from x and the `upper` bound from y meet on a line from y, where their gap is a quadratic.
        """
        x, y, s = map(self.prover.new_variable, (f.args[1], f.args[1], _S))
        change = Term("grad", f, y) - Term("grad", f, x)
        w, room = (change, constant) if mu == ZERO else (change - mu * (y - x), constant - mu)
        gap = instance(f, y) - instance(f, x) - inner(Term("grad", f, x), y - x)
        gap = gap if mu == ZERO else gap - mu / 2 * inner(y - x, y - x)
        square, prover = inner(w, w), self.prover
        quadratic, conclusion = room * square / 2 * s**2 - square * s + gap >= 0, square <= room * gap * 2

        def on_the_line(inside: Branch) -> None:
            z, nulls = y - s * w, []
            for law, start, c in ((lower, x, mu), (upper, y, constant)):
                self.gradients.holds(inside, Term("differentiable_at", f, start))
                law.use(inside, start, z)
                nulls.append(c * self._square(inside, z - start))
            adds_up(prover, inside, quadratic, *nulls)

        def argument(inside: Branch) -> None:
            line = derived([s], [], quadratic, on_the_line)
            line.use(inside, ZERO)
            discriminant(prover).use(inside, room * square / 2, square / 2, gap)
            inside.axiom("vector_square", w) if w.sort == VECTOR else inside.sign(w**2)
            inside.sign(room * gap)
            inside.sign(room * square)
            denied = inside.child()
            denied.assume(square > room * gap * 2, stated=False)
            denied.sign((square - room * gap * 2) + room * gap * 2)
            denied.sign((square - room * gap * 2) * square)
            conclude(inside, denied, conclusion)

        return derived([x, y], [], conclusion, argument, 2.5 if mu == ZERO else 4.0)

    def _square(self, branch: Branch, x: Term) -> Term:
        """‖x‖² − ⟨x, x⟩, which is made known to be 0."""
        null = size(EUCLIDEAN, x) ** 2 - inner(x, x)
        branch.axiom("definition", size(EUCLIDEAN, x), optional=False)
        if x.sort == NUMBER:
            square_absolute(branch, size(EUCLIDEAN, x))
        return null


def _slope_at_0(gap: Term, s: Term) -> tuple[Term, Sequence[Term]]:
    slope, needs = derivative(gap, s)
    at_0 = partial(substitute, values={s: ZERO})
    return at_0(slope), list(map(at_0, needs))


def _open(branch: Branch, conditions: Sequence[Term]) -> list[Term]:
    """Those that are not known, each with its point in normal form."""
    tidy = (x.with_args(x.args[0], _tidy(branch, x.args[1])) if x.op == "differentiable_at" else x for x in conditions)
    return [condition for condition in dict.fromkeys(tidy) if not branch.knows(condition)]


def _tidy(branch: Branch, point: Term) -> Term:
    return normalised(branch, point) if branch.algebra.poly(point).terms else point
