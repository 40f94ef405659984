"""The standard inequalities about sums. Each function adds those that the models suggest for the sums at hand."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations, combinations_with_replacement, product
from math import inf

from ...kernel.operators import dot
from ...kernel.terms import NUMBER, ONE, ZERO, Term, instance, negation
from ..branch import Branch, conclude, have_by_signs, subterms
from ..congruence import rewrite
from ..proving import Method, Proving
from ..shapes import added, factors, has_choices, has_coordinates, multiplied, normalised, offset, same_range, tidied
from ..theories.sums import places_for
from .increments import Total, by_increments, last_term, moved, settled, termwise, up_to
from .potentials import with_bounds

_GLANCE = 0.06  # seconds


def _at_level(prover: Proving, level: int) -> Method:
    return lambda branch, goal: prover.prove(branch, goal, level)


def _throughout(total: Term, k: Term, relation: Term) -> Term:
    return Term("forall", relation, k, *total.args[2:])


def _state(branch: Branch, fact: Term) -> None:
    """Let the other tactics, and their sample points, take note of a fact that is known."""
    if branch.knows(fact):
        branch.stated.append((fact, False))


def add_signs(prover: Proving, branch: Branch, sums: list[Term], level: int) -> None:
    """A sum has the sign of its terms. One term above 0 makes a sum of nonnegative terms so."""
    for total in sums:
        poly = branch.algebra.poly(total)
        if len(branch.signs_of(poly)) == 1 or not branch.first_time(("sign of a sum", poly, level)):
            continue
        body, k = total.args[:2]
        # Indicators and coordinates are often 0, which few models show.
        may_vanish = has_choices(body) or (has_coordinates(body) and body.op in ("^", "abs") and not level)
        for side, op in product((ONE, -ONE), (">=",) if may_vanish else (">", ">=")):
            fact = Term(op, multiplied([side, total]), ZERO)
            each = _throughout(total, k, Term(op, multiplied([side, body]), ZERO))
            if branch.knows(fact) or (
                prover.models.allow(branch, each)
                and termwise(prover, branch, [(side, total)], op, _at_level(prover, level))
            ):
                _state(branch, fact)
                branch.done.add(("derived", fact))
                break
        if 0 in branch.signs_of(poly) and branch.knows(total >= 0):
            for place in total.args[2:]:
                positive = instance(total, place) > 0
                with prover.refuter.clock.at_most(_GLANCE if may_vanish else inf):
                    _ = prover.models.suggest(branch, positive) and prover.prove(branch, positive, 0)
                if branch.knows(positive):
                    above_a_term(prover, branch, total, place, level)
                    branch.sign((total - instance(total, place)) + instance(total, place))
                    _state(branch, total > 0)
                    break


def add_term_bounds(prover: Proving, branch: Branch, sums: list[Term], goal: Term, level: int) -> None:
    """A sum of nonnegative terms is at least each term that the goal speaks of."""
    for total in sums:
        if branch.knows(total >= 0):
            for place in places_for(branch, total, goal)[:2]:
                if branch.first_time(("term of a sum", total, place, level)):
                    above_a_term(prover, branch, total, place, level)


def above_a_term(prover: Proving, branch: Branch, total: Term, place: Term, level: int) -> bool:
    """Show that a sum of nonnegative terms is at least its term at one place."""
    (first, last), n = total.args[2:], prover.new_index()
    if not prover.models.allow(branch, _throughout(total, total.args[1], total.args[0] >= 0)):
        return False
    if not all(prover.refuter.easy(branch, x) for x in (first <= place, place <= last)):
        return False
    rising, links = Total(n, ((ONE, up_to(total, n)),)), []
    for start, end in ((first, place - 1), (place + 1, last)):
        if offset(branch, end, start) != -1:
            start, end = normalised(branch, start), normalised(branch, end)
            if (gain := by_increments(prover, branch, rising, (start, end), ">=", _at_level(prover, level))) is None:
                return False
            links.append(gain)
    fact = total >= instance(total, place)
    rest = total - instance(total, place) - added(links)
    plain = settled(prover, branch, rest, lambda part: place - 1 if offset(branch, part.args[3], place) == 0 else None)
    branch.sign(added([*links, rest - plain]))
    _state(branch, fact)
    return branch.knows(fact)


def add_comparisons(
    prover: Proving, branch: Branch, own: list[Term], others: list[Term], level: int
) -> dict[Term, Term]:
    """Compare sums over about the same range term by term. Return the values of those that are multiples of another."""
    values: dict[Term, Term] = {}
    k = prover.new_index()
    for total, other in [*combinations(own, 2), *((x, y) for x in own for y in others)][:10]:
        distance = offset(branch, total.args[3], other.args[3])
        if offset(branch, total.args[2], other.args[2]) != 0 or distance is None or total in values:
            continue
        last = other.args[3] if distance > 0 else total.args[3]
        left, right = up_to(total, last), up_to(other, last)
        bases = [
            part.args[0]
            for part in subterms(total.args[0])
            if part.op == "^" and total.args[1] not in part.args[0].free
        ]
        for ratio, side, op in [*((r, ONE, "==") for r in [ONE, *bases]), (ONE, ONE, ">="), (ONE, -ONE, ">=")]:
            parts = [(side, left), (-multiplied([side, ratio]), right)]
            each = Term(op, added(c * instance(part, k) for c, part in parts), ZERO)
            fact = Term(op, added(map(multiplied, parts)), ZERO)
            if branch.knows(fact) or (
                prover.models.suggest(branch, _throughout(left, k, each))
                and termwise(prover, branch, parts, op, _at_level(prover, level))
            ):
                _state(branch, fact)
                longer, _ = (moved(prover, branch, whole, last) for whole in (total, other))
                if op == "==" and distance >= 0 and longer is not None:
                    values[total] = value = tidied(branch, longer - left + multiplied([ratio, right]))
                    branch.sign((total - longer) + (longer - value))
                break
    return values


def add_bounds(prover: Proving, branch: Branch, sums: list[Term], level: int) -> list[Term]:
    """Put the bounds that the hypotheses give for all indices into the terms. Return the sums that this makes."""
    made = []
    for total in sums:
        k = prover.new_index()
        body = instance(total, k)
        for other in with_bounds(branch, body):
            for side, op in ((ONE, "=="), (ONE, ">="), (-ONE, ">=")):
                bound = Term("sum", other, k, *total.args[2:])
                parts = [(side, bound), (-side, total)]
                each = _throughout(total, k, Term(op, side * (other - body), ZERO))
                if prover.models.suggest(branch, each) and termwise(
                    prover, branch, parts, op, _at_level(prover, level)
                ):
                    _state(branch, Term(op, added(map(multiplied, parts)), ZERO))
                    made.append(bound)
                    break
    return made


def add_cauchy_schwarz(prover: Proving, branch: Branch, sums: list[Term], level: int) -> None:
    """(Σv)² ≤ Σu·Σw, where u and w are at least 0 and v² ≤ u·w. One of them may be 1."""
    k, models = prover.new_index(), prover.models
    for middle in sums[:6]:
        alike = [x for x in sums[:6] if x != middle and same_range(branch, x, middle)]
        ones = Term("sum", ONE, k, *middle.args[2:])
        triples = [(u, middle, w) for u, w in combinations_with_replacement([*alike, ones], 2) if u != w]
        for triple in [*triples, *((middle, ones, w) for w in alike if sums.index(w) > sums.index(middle))]:
            u, v, w = (instance(total, k) for total in triple)
            if all(models.suggest(branch, _throughout(middle, k, each)) for each in (u >= 0, w >= 0, v * v <= u * w)):
                _cauchy_schwarz(prover, branch, triple, level)


def _cauchy_schwarz(prover: Proving, branch: Branch, sums: tuple[Term, Term, Term], level: int) -> None:
    """The form a²U − 2abV + b²W is at least 0 term by term. It is taken at (W, V), or if W is 0 at (V, U + 1)."""
    (U, V, W), n = sums, prover.new_index()
    values = [normalised(branch, x.args[3] - x.args[2] + 1) if x.args[0] == ONE else x for x in sums]
    u_total, v_total, w_total = values
    goal = v_total**2 <= u_total * w_total

    def form(outer: Branch, a: Term, b: Term) -> Term | None:
        def each(inner: Branch, wanted: Term) -> bool:
            u, v, w = (instance(total, inner.indices[-1]) for total in sums)
            if not all(prover.prove(inner, x, level) for x in (u >= 0, w >= 0, v * v <= u * w)):
                return False
            x, y = a**2 * u + b**2 * w, a * b * v * 2
            squares = (x + x + (y - x)) * (y - x) + (a**2 * u - b**2 * w) ** 2
            have_by_signs(inner, wanted, squares + (a * b * 2) ** 2 * (u * w - v * v))
            return inner.knows(wanted)

        pairs = list(zip((a**2, -a * b * 2, b**2), sums, strict=True))
        parts = tuple((c, up_to(x, n)) for c, x in pairs if x.args[0] != ONE)
        total = Total(n, parts, added(c * n for c, x in pairs if x.args[0] == ONE))
        return by_increments(prover, outer, total, V.args[2:], ">=", each)

    add_signs(prover, branch, [x for x in (U, W) if x in values], level)
    if branch.knows(goal) or not all(prover.refuter.easy(branch, x >= 0) for x in (u_total, w_total)):
        return
    prover.refuter.easy(branch, w_total > 0)
    inner = branch.child()
    inner.assume(negation(goal), stated=False)
    deficit = v_total**2 - u_total * w_total
    if form(inner, w_total, v_total) is None:
        return
    inner.sign(w_total * deficit)
    if inner.conflict is None:
        zero = inner.child()
        zero.assume(w_total > 0, stated=False)
        zero.sign(w_total * deficit)
        if not conclude(inner, zero, w_total <= 0) or (gain := form(inner, v_total, u_total + 1)) is None:
            return
        inner.sign(gain + (u_total + 2) * (deficit + u_total * w_total) - (u_total + 1) ** 2 * w_total)
    if conclude(branch, inner, goal):
        _state(branch, goal)


def add_triangles(prover: Proving, branch: Branch, gap: Term) -> None:
    """The norm of a multiple of a sum is at most the sum of the norms."""
    for size in (part for part in dict.fromkeys(subterms(gap)) if part.op == "norm"):
        *scalars, total = sorted(factors(size.args[0]), key=lambda part: part.sort != NUMBER)
        if total.op != "sum" or not branch.first_time(("triangle", size)):
            continue
        n, k = prover.new_index(), prover.new_index()

        def norm(vector: Term, scalars: list[Term] = scalars) -> Term:
            return Term("norm", multiplied([*scalars, vector]))

        def step(inner: Branch, goal: Term, total: Term = total, norm: Callable[[Term], Term] = norm) -> bool:
            longer, parts = last_term(inner, total)
            whole, a, b = sizes = [norm(vector) for vector in (parts, *parts.args)]
            squares = [inner.axiom("definition", each).args[1] for each in sizes]
            x, y, z = (square.args[0] - square.args[1] for square in squares)
            inner.axiom("cauchy_schwarz", a.args[0], b.args[0])
            over, slack = whole - a - b, a * b - dot(a.args[0], b.args[0])
            have_by_signs(inner, over <= 0, over * (over + a * 2 + b * 2) - x + y + z + slack * 2)
            rewrite(inner, norm(longer), {longer: parts})
            inner.sign(-over + (whole - norm(longer)))
            return inner.knows(goal)

        whole = Total(n, ((ONE, Term("sum", norm(instance(total, k)), k, total.args[2], n)),), -norm(up_to(total, n)))
        if (gain := by_increments(prover, branch, whole, total.args[2:], ">=", step)) is not None:
            _state(branch, gain >= 0)


def add_basel(branch: Branch, sums: list[Term], goal: Term) -> None:
    """If the goal speaks of π: the sum of 1/k² is below π²/6, as far as the denominators of these sums go."""
    for total in sums if any(part.op == "pi" for part in goal.walk()) else ():
        bases = (part.args[0] for part in total.args[0].walk() if part.op == "^")
        shift = next((d for base in bases if (d := offset(branch, base, total.args[1])) is not None), 0)
        if branch.first_time(("basel", last := normalised(branch, total.args[3] + shift))):
            _state(branch, branch.axiom("basel", last))
