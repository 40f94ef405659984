"""Jensen's inequality for a convex function at a weighted mean of points, by induction on their number."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...kernel.functions import inner
from ...kernel.geometry import EUCLIDEAN, SPACE, within
from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, ONE, TRUE, ZERO, Term, all_of, equal, implies, instance, substitute
from ..branch import Branch, have_by_signs, suppose
from ..proving import Proving
from ..shapes import conjuncts, factors, multiplied
from .hypotheses import Hypotheses
from .laws import Candidate, Law, adds_up, by_cases, definition_of, derived, gap_of, given_that
from .matching import sites
from .spans import coordinates, ratio


class _Mean(NamedTuple):
    """A point that is `scale` times a sum, whose terms are a weight times a point."""

    whole: Term
    scale: Term
    total: Term
    weight: Term
    point: Term

    def summed(self, term: Term, last: Term | None = None) -> Term:
        return self.total.with_args(term, *self.total.args[1:3], self.total.args[3] if last is None else last)


def _means(branch: Branch, whole: Term) -> Iterator[_Mean]:
    totals = [
        atom for atom in branch.atoms_of(branch.algebra.poly(whole)) if atom.op == "sum" and atom.sort == whole.sort
    ]
    for total in totals:
        if (scale := ratio(branch.algebra.poly(whole), branch.algebra.poly(total))) is None:
            continue
        parts = factors(total.args[0])
        for at, point in reversed(list(enumerate(parts))):
            if point.sort == whole.sort and point.is_element:
                yield _Mean(whole, branch.term_of(scale), total, multiplied(parts[:at] + parts[at + 1 :]), point)


def add_jensen(prover: Proving, branch: Branch, goal: Term) -> Term | None:
    """State it for each convex function that the goal applies to a mean, and return the last such inequality."""
    hypotheses, before = Hypotheses(branch), len(branch.stated)
    named = {fact.args[at]: fact for fact in hypotheses["relation"] if fact.op == "==" for at in (0, 1)}
    for _, argument in dict.fromkeys(sites(goal)):
        spellings = named[argument].args if argument in named else [argument]
        for mean in (mean for whole in spellings for mean in _means(branch, whole)):
            for convexity in hypotheses["strongly_convex"]:
                f = convexity.args[0]
                occurs = (
                    branch.algebra.poly(instance(f, argument)).unknowns if f.args[1].sort == argument.sort else set()
                )
                if occurs & branch.algebra.poly(gap_of(goal)).unknowns and branch.first_time(("jensen", f, mean)):
                    fact = _at(f, convexity.args[2], mean, argument)
                    if suppose(branch, TRUE, fact, partial(_argument, prover, convexity, mean, argument), stated=False):
                        branch.stated.append((fact, False))
    return conjuncts(branch.stated[-1][0])[0] if len(branch.stated) > before else None


def add_mean_membership(prover: Proving, branch: Branch, goal: Term) -> None:
    """That a mean of points is in a set with them: it is what the inequality says of a constant function."""
    point, region = goal.args
    convexity = Term("strongly_convex", Term("fn", ZERO, Term("vector", name="z")), ZERO, region, EUCLIDEAN)
    for mean in _means(branch, point):
        suppose(branch, TRUE, goal, partial(_argument, prover, convexity, mean, point), stated=False)


def of_several_points(
    prover: Proving, branch: Branch, convexity: Term, point: Term, holds: Callable[[Term], bool]
) -> Iterator[Candidate]:
    """The inequality at a mean of three or more points that is written out."""
    f, _, region, _ = convexity.args
    weights = coordinates(branch, point)
    if len(weights) < 3 or min(weights) < 0 or sum(weights.values(), Poly()).constant != 1:
        return
    parts = [(branch.term_of(weight), branch.algebra.atoms[axis]) for axis, weight in sorted(weights.items())]

    def argument(inner: Branch) -> None:
        if prover.prove(inner, plain := Term("convex", f, region), 0):
            adding, mass, total, values = _adding_a_point(prover, plain), ZERO, point * 0, ZERO
            for a, x in parts:
                adding.use(inner, mass, total, values, a, x)
                mass, total, values = mass + a, total + a * x, values + a * instance(f, x)

    if all(holds(condition) for a, x in parts for condition in (a >= 0, *within(region, x))):
        yield Candidate(instance(f, point) <= Term("+", *(a * instance(f, x) for a, x in parts)), argument)


def bounds_at(branch: Branch, f: Term, whole: Term, name: Term) -> list[Term]:
    """The inequality, not yet proved, for each way to read a point as a mean. `name` is how the point is written."""
    return [conjuncts(_at(f, SPACE, mean, name))[0] for mean in _means(branch, whole)]


def add_jensen_at(prover: Proving, branch: Branch, convexity: Term, whole: Term, name: Term) -> None:
    """Try to prove the inequalities of `bounds_at`, with more effort for the total weight."""
    for mean in _means(branch, whole):
        if prover.prove(branch, equal(mean.scale * mean.summed(mean.weight), 1), 1):
            _argument(prover, convexity, mean, name, branch)


def _at(f: Term, region: Term, mean: _Mean, point: Term) -> Term:
    bound = multiplied([mean.scale, mean.summed(multiplied([mean.weight, instance(f, mean.point)]))])
    return all_of(instance(f, point) <= bound, *within(region, point))


def _argument(prover: Proving, convexity: Term, mean: _Mean, argument: Term, branch: Branch) -> bool:
    f, _, region, _ = convexity.args
    i, first, last = mean.total.args[1:]
    mass = mean.summed(mean.weight)
    each = all_of(mean.weight >= 0, *within(region, mean.point))
    plain = Term("convex", f, region)
    goals = [
        plain,
        Term("forall", each, i, first, last),
        first - 1 <= last,
        equal(mean.scale * mass, 1),
        mean.scale > 0,
    ]
    if not all(prover.prove(branch, goal, 0) for goal in goals):
        return False

    def sums(k: Term) -> list[Term]:
        return [
            mean.summed(term, k) for term in (mean.weight, mean.total.args[0], mean.weight * instance(f, mean.point))
        ]

    n, adding = prover.new_index(), _adding_a_point(prover, plain)
    general = Term("forall", _invariant(f, region, *sums(n)), n, first - 1, last)

    def step(inner: Branch, k: Term) -> bool:
        goal = instance(general, k)

        def rewritten(case: Branch, values: list[Term]) -> None:
            """From the invariant at the values of the three sums to that at the sums."""
            for at, total in enumerate(sums(k)):
                hole = prover.new_variable(Term("real" if total.sort == NUMBER else "vector", name="h"))
                case.axiom("definition", total)
                before, values[at] = values[at], hole
                case.axiom("congruence", _invariant(f, region, *values), hole, before, total)
                values[at] = total

        def later(case: Branch) -> None:
            case.axiom("forall_instance", goals[1], k)
            a, x = (substitute(term, {i: k}) for term in (mean.weight, mean.point))
            w, s, t = sums(k - 1)
            adding.use(case, w, s, t, a, x)
            rewritten(case, [w + a, s + a * x, t + a * instance(f, x)])

        given_that(inner, first <= k, goal, later)
        given_that(inner, first > k, goal, lambda case: rewritten(case, [total * 0 for total in sums(k)]))
        return by_cases(inner, first <= k, goal)

    if prover.for_each(branch, general, step, induct=True):
        branch.axiom("forall_instance", general, last)
        _conclude(prover, branch, f, region, mean, argument, sums(last))
    return True


def _conclude(
    prover: Proving, branch: Branch, f: Term, region: Term, mean: _Mean, argument: Term, sums: list[Term]
) -> None:
    (mass, total, values), hole = sums, prover.new_variable(Term("real", name="h"))
    one = mean.scale * mass - 1
    have_by_signs(branch, mass > 0, mean.scale * mass - one)
    branch.axiom("definition", inverse := ONE / mass)
    adds_up(prover, branch, equal(inverse, mean.scale), (inverse * mass - 1) * mean.scale - one * inverse)
    at_the_mean = instance(f, inverse * total)
    adds_up(
        prover,
        branch,
        at_the_mean <= mean.scale * values,
        (values - mass * at_the_mean) * mean.scale,
        one * at_the_mean,
    )

    branch.axiom("congruence", _at(f, region, mean, hole * total), hole, inverse, mean.scale)
    branch.axiom("congruence", _at(f, region, mean, x := prover.new_variable(f.args[1])), x, mean.whole, argument)


def _invariant(f: Term, region: Term, mass: Term, total: Term, values: Term) -> Term:
    """Of the sums of the weights, of the weighted points, and of the weighted values."""
    mean = ONE / mass * total
    nothing = implies(mass <= 0, all_of(equal(total, total * 0), equal(values, 0)))
    return all_of(
        mass >= 0, nothing, implies(mass > 0, all_of(mass * instance(f, mean) <= values, *within(region, mean)))
    )


def _adding_a_point(prover: Proving, convexity: Term) -> Law:
    f, region = convexity.args
    w, t, a, hole = (prover.new_variable(Term("real", name=name)) for name in "wtah")
    s, x, z = (prover.new_variable(f.args[1]) for _ in "sxz")
    after = w + a, s + a * x, t + a * instance(f, x)
    goal, inverse = _invariant(f, region, *after), ONE / after[0]
    mean = inverse * after[1]

    def from_the_point(branch: Branch, point: Term, bound: Term) -> None:
        """The new mean is this point, whose value the bound, which is not negative, shows to be small enough."""
        fact = all_of(after[0] * instance(f, z) <= after[2], *within(region, z))
        adds_up(prover, branch, after[0] * instance(f, point) <= after[2], bound)
        branch.axiom("congruence", fact, z, point, mean)

    def first_point(branch: Branch) -> None:
        branch.sign(a + w)
        branch.axiom("definition", inverse)
        error = mean - x
        branch.axiom("congruence", inner(z, error), z, s, s * 0)
        branch.sign(inverse * inner(s, error) + (inverse * after[0] - 1 - w * inverse) * inner(x, error))
        _cancel(branch, error)
        from_the_point(branch, x, w * instance(f, x))

    def later_point(branch: Branch) -> None:
        branch.axiom("definition", old := ONE / w)
        branch.axiom("definition", inverse)
        theta, null = a * inverse, inverse * after[0] - 1
        branch.sign(theta)
        adds_up(prover, branch, theta <= 1, w * inverse)
        mixed = theta * x + (ONE - theta) * (old * s)
        if region != SPACE:
            branch.axiom("convex_set", region, x, old * s, theta)
        low, high = definition_of(convexity).use(branch, x, old * s, theta).args
        branch.sign((null * old - (old * w - 1) * inverse) * inner(s, mean - mixed))
        _cancel(branch, mean - mixed)
        branch.sign(null * a * (instance(f, x) - instance(f, old * s)))
        from_the_point(branch, mixed, (high - low) * after[0])

    def some_mass(branch: Branch) -> None:
        given_that(branch, w <= 0, goal, first_point)
        given_that(branch, w > 0, goal, later_point)
        by_cases(branch, w > 0, goal)

    def no_mass(branch: Branch) -> None:
        all(prover.refuter.linear(branch, each) for each in (w <= 0, a <= 0))
        branch.axiom("congruence", equal(z + a * x, s * 0), z, s * 0, s)
        branch.axiom("congruence", equal(hole * x, s * 0), hole, ZERO, a)
        branch.sign(after[2])

    def argument(branch: Branch) -> None:
        branch.sign(after[0])
        given_that(branch, after[0] > 0, goal, some_mass)
        given_that(branch, after[0] <= 0, goal, no_mass)
        by_cases(branch, after[0] > 0, goal)

    return derived([w, s, t, a, x], [_invariant(f, region, w, s, t), a >= 0, *within(region, x)], goal, argument)


def _cancel(branch: Branch, error: Term) -> None:
    """A number whose square is known to be 0 is 0. For a vector that is what 0 means."""
    if error.sort == NUMBER:
        have_by_signs(branch, equal(error, 0), error**2)
