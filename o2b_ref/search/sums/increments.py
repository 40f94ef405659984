"""The induction behind every rule for sums: a total that no step lowers ends at least as high as it began."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...kernel.terms import NUMBER, ZERO, Term, equal, instance, negation, substitute
from ..branch import Branch, conclude
from ..congruence import rewrite
from ..proving import Method, Proving
from ..shapes import added, multiplied, normalised, offset, sums_in, tidied

LONGEST_UNROLLED = 6


def over(total: Term, first: Term, last: Term) -> Term:
    """The same sum over another range."""
    return total.with_args(*total.args[:2], first, last)


def up_to(total: Term, last: Term) -> Term:
    return over(total, total.args[2], last)


@dataclass(frozen=True)
class Total:
    """A function of the integer `n`: multiples of sums whose upper limit is c + n or c − n, and a `potential`."""

    n: Term
    parts: tuple[tuple[Term, Term], ...]
    potential: Term = ZERO

    def at(self, place: Term) -> Term:
        return substitute(added([*map(multiplied, self.parts), self.potential]), {self.n: place})

    def increment(self, branch: Branch, k: Term) -> Term:
        """What it gains from k − 1 to k."""
        now, before = (substitute(self.potential, {self.n: place}) for place in (k, k - 1))
        terms = (multiplied([c, instance(total, total.args[3])]) for c, total in self.moving(branch, k))
        return tidied(branch, added([*terms, now, -before]))

    def moving(self, branch: Branch, k: Term) -> list[tuple[Term, Term]]:
        """Each sum whose last term comes or goes between k − 1 and k, with its coefficient in the increment."""
        found = []
        for c, total in self.parts:
            rises = self.n not in normalised(branch, total.args[3] - self.n).free
            last = normalised(branch, substitute(total.args[3], {self.n: k if rises else k - 1}))
            found.append((c if rises else -c, up_to(total, last)))
        return found


def by_increments(
    prover: Proving, branch: Branch, total: Total, limits: Sequence[Term], op: str, method: Method
) -> Term | None:
    """If `method` shows each increment between the `limits` to be `op` 0, then so is the gain, which is returned.

    `op` is ==, >= or >. Short sums in the gain are written out.
    """
    first, last = limits
    easy, n, before = prover.refuter.easy, total.n, normalised(branch, first - 1)
    start = total.at(before)
    base = settled(prover, branch, start)
    gain = added([total.at(n), -base]) if base != ZERO else total.at(n)
    general, weakly = Term("forall", Term(op, gain, ZERO), n, first, last), "==" if op == "==" else ">="

    def begun(outer: Branch, place: Term) -> bool:
        """The gain at a place that is in the range, where it is known, or else before the range."""
        goal, inner = Term(weakly, substitute(gain, {n: place}), ZERO), outer.child()
        inner.assume(negation(goal), stated=False)
        if inner.conflict is None and easy(inner, place >= before):
            inner.axiom("integer_gap", first - place)
            inner.axiom("congruence", total.at(n), n, place, before)
            inner.sign((total.at(place) - start) + (start - base))
        elif inner.conflict is None:  # the range may be far from reached, and then its sums are empty
            empty = [part for part in sums_in(total.at(place)) if easy(inner, part.args[3] < part.args[2])]
            for part in empty:
                inner.axiom("definition", part)
            rewrite(inner, goal.args[0], {part: part * 0 for part in empty})
        return conclude(outer, inner, goal)

    def step(inner: Branch, k: Term) -> bool:
        increment, links = total.increment(inner, k), []
        for c, part in total.moving(inner, k):
            if (value := moved(prover, inner, part, part.args[3] - 1)) is None:
                return False
            links.append(multiplied([c, part - value]))
        if not method(inner, Term(op, increment, ZERO)) or not begun(inner, k - 1):
            return False
        inner.sign(added([substitute(gain, {n: k - 1}), increment, *links]))
        return True

    nonempty = easy(branch, first <= last)
    if (op == ">" and not nonempty) or not prover.for_each(branch, general, step, induct=True):
        return None
    branch.axiom("forall_instance", general, last)
    result = substitute(gain, {n: last})
    return result if branch.knows(Term(op, result, ZERO)) or (op != ">" and begun(branch, last)) else None


def termwise(prover: Proving, branch: Branch, parts: list[tuple[Term, Term]], op: str, method: Method) -> bool:
    """Show that multiples of sums over one range add up to something `op` 0, because their terms do."""
    n = prover.new_index()
    total = Total(n, tuple((c, up_to(part, n)) for c, part in parts))
    return by_increments(prover, branch, total, parts[0][1].args[2:], op, method) is not None


def last_term(branch: Branch, total: Term) -> tuple[Term, ...]:
    """A sum up to the index of the present induction, and the same as a shorter sum plus one term."""
    return branch.axiom("definition", up_to(total, branch.indices[-1])).args[1].args[1].args


def moved(prover: Proving, branch: Branch, total: Term, last: Term) -> Term | None:
    """A sum, written with another upper limit nearby and the terms between the two. They are then known equal."""
    distance = offset(branch, total.args[3], last)
    if distance is None or abs(distance) > LONGEST_UNROLLED:
        return None
    links, terms = [], []
    for i in range(min(distance, 0) + 1, max(distance, 0) + 1):
        place = normalised(branch, last + i)
        if not prover.refuter.easy(branch, total.args[2] <= place):
            return None
        fact = branch.axiom("definition", up_to(total, place)).args[1].args[1]
        links.append(fact.args[0] - fact.args[1])
        terms.append(instance(total, place) if distance > 0 else -instance(total, place))
    value = added([up_to(total, normalised(branch, last)), *terms])
    if len(links) > 1 and total.sort == NUMBER:
        branch.sign(added(links))
    return value if branch.knows(equal(total, value)) else None


def is_short(branch: Branch, total: Term) -> bool:
    return (length := offset(branch, total.args[3] + 1, total.args[2])) is not None and length <= LONGEST_UNROLLED


def unrolled(prover: Proving, branch: Branch, total: Term) -> Term | None:
    """The terms of a short sum, to which it is then known to be equal."""
    first = total.args[2]
    if (length := offset(branch, total.args[3] + 1, first)) is None or length > LONGEST_UNROLLED:
        return None
    empty = total if length <= 0 else up_to(total, normalised(branch, first - 1))
    branch.axiom("definition", empty)
    if length <= 0:
        return ZERO if total.sort == NUMBER else instance(total, first) * 0
    if total.sort != NUMBER or (value := moved(prover, branch, total, first - 1)) is None:
        return None
    branch.sign((total - value) + empty)
    return added(value.args[1:])


def settled(prover: Proving, branch: Branch, term: Term, end: Callable[[Term], Term | None] = lambda _: None) -> Term:
    """An equal term, with its short sums written out, and each other one taken up to its `end`."""
    start = term
    for _ in range(3):  # writing out a sum may bring further ones to the surface
        values: dict[Term, Term] = {}
        for total in sums_in(term):
            value = unrolled(prover, branch, total)
            if value is None and (last := end(total)) is not None and offset(branch, total.args[3], last):
                value = moved(prover, branch, total, last)
            values |= {} if value is None else {total: value}
        if not values:
            break
        before, term = term, tidied(branch, rewrite(branch, term, values))
        branch.sign((start - before) + (before - term))
    return term
