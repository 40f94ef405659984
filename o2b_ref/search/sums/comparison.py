"""Termwise comparison, for a goal that is linear in some sums. It includes shifting a range and telescoping."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from ...kernel.terms import NUMBER, ONE, TRUE, ZERO, Term, instance, lift
from ..branch import Branch, excess, names_in, suppose
from ..proving import Proving
from ..shapes import (
    added,
    factors,
    has_choices,
    has_elements,
    indexed_parts,
    multiplied,
    normalised,
    offset,
    same_range,
    summands,
    sums_in,
    tidied,
)
from ..theories.sums import known_relations
from . import potentials
from .increments import LONGEST_UNROLLED, Total, by_increments, settled, up_to

Parts = list[tuple[Term, Term]]  # sums, each after its coefficient
Guess = tuple[tuple[Term, ...], Term]  # simpler terms, whose sums are left for later, and a potential
_MAX_GUESSES, _BLIND_GUESSES, _MAX_ATTEMPTS = 120, 6, 4


def linear_parts(term: Term, is_open: Callable[[Term], bool]) -> tuple[Parts, Term]:
    """A term as multiples of some sums, and a rest. Of a product of such sums, the first is taken."""
    parts: Parts = []
    rest = []
    for sign, summand in summands(term):
        others = [lift(sign), *factors(summand)]
        for i, factor in enumerate(others):
            inner, left = linear_parts(factor, is_open) if factor.op == "+" else ([], ZERO)
            if factor.op == "sum" and factor.sort == NUMBER and is_open(factor):
                inner = [(ONE, factor)]
            if inner:
                del others[i]
                parts += [(multiplied([*others, c]), total) for c, total in inner]
                rest += [multiplied([*others, left])] if left != ZERO else []
                break
        else:
            rest.append(multiplied(others))
    return parts, added(rest)


@dataclass(frozen=True)
class Plan:
    """The goal follows if the total rises from `first` to `last`, and what is `left` of the gap has the right sign."""

    total: Total
    first: Term
    last: Term
    left: Term


def by_comparison(prover: Proving, branch: Branch, gap: Term, op: str, level: int) -> bool:
    """Show that the gap is `op` 0, where `op` is ==, >= or >."""
    goal, models, attempted = Term(op, gap, ZERO), prover.models, set()
    weakly = "==" if op == "==" else ">="
    plans = islice(_plans(prover, branch, gap), _MAX_GUESSES)
    first = list(islice(plans, _BLIND_GUESSES))
    exact = next((plan for plan in first if _is_exact(branch, plan)), None)
    for number, plan in enumerate(chain(sorted(first, key=lambda plan: plan is not exact), plans)):
        if number == _BLIND_GUESSES and not models.of(branch):
            return False
        n = plan.total.n
        increment = plan.total.increment(branch, n)
        for each, remaining in dict.fromkeys([(weakly, op), (op, weakly)]):
            claims = [
                Term(remaining, plan.left, ZERO),
                Term("forall", Term(each, increment, ZERO), n, plan.first, plan.last),
            ]
            if plan is exact and remaining == weakly and not level:
                claims = []  # trying it costs less than finding models
            if not all(branch.knows(claim) or models.allow(branch, claim) for claim in claims):
                continue

            def method(inner: Branch, plan: Plan = plan, each: str = each, remaining: str = remaining) -> bool:
                return _follow(prover, inner, gap, plan, each, remaining, level)

            with prover.refuter.clock.share(0.75 if branch.indices else 0.6):
                if suppose(branch, TRUE, goal, method, stated=False):
                    return True
            attempted.add(plan.total)
            if len(attempted) == _MAX_ATTEMPTS:
                return False
    return False


def by_comparison_with_a_hypothesis(prover: Proving, branch: Branch, gap: Term, op: str, level: int) -> bool:
    """First subtract the multiple of a hypothesis about sums, such as Σp = 1, that cancels the rest of the gap."""
    easy, goal = prover.refuter.easy, Term(op, gap, ZERO)

    def subtracting(relation: Term, loss: Term, weaker: Term, inner: Branch) -> bool:
        inner.done.add(("subtracted", relation))
        if prover.prove(inner, weaker, level):
            inner.sign(weaker.args[0] + loss)
        return inner.knows(goal)

    for relation, factor in _multiples(prover, branch, gap):
        if relation.op == "==" or (op != "==" and easy(branch, factor >= 0)):
            margin, strict = excess(relation)
            weaker = Term(
                ">=" if strict and easy(branch, factor > 0) else op, tidied(branch, gap - factor * margin), ZERO
            )
            with prover.refuter.clock.share(0.6):
                method = partial(subtracting, relation, factor * margin, weaker)
                if prover.models.allow(branch, weaker) and suppose(branch, TRUE, goal, method, stated=False):
                    return True
    return False


def _multiples(prover: Proving, branch: Branch, gap: Term) -> Iterator[tuple[Term, Term]]:
    """Each hypothesis that has sums and one other term, with the factors that make that term one of the gap's."""
    poly, rest = branch.algebra.poly, branch.algebra.poly(linear_parts(gap, lambda _: True)[1])
    usable = [
        (relation, *linear_parts(excess(relation)[0], lambda _: True))
        for relation in known_relations(branch)
        if relation.op != "!=" and relation.args[0].sort == NUMBER and ("subtracted", relation) not in branch.done
    ]
    masses = [x for x, sums, other in usable if sums and poly(other).constant and _sequences(x) <= _sequences(gap)]
    for relation, sums, other in (each for each in usable if each[1]):
        if not poly(other).terms and not rest.terms:
            yield from (
                (relation, c)
                for c in map(lift, (1, 2, -1, -2))
                if _holds_termwise(prover, branch, gap - c * excess(relation)[0])
            )
        if len(poly(other).terms) != 1:
            continue
        if len(masses) > 1 and relation in masses and rest.constant and not sums_in(sums[0][1].args[0]):
            yield relation, branch.term_of(rest) / other / len(masses)  # as for the distance of two distributions
        if len(sums) == 1 and relation.op == "==" and poly(other).constant:  # all that lacks the weights gets them
            weights = _sequences(sums[0][1])
            unweighted = [multiplied([lift(sign), x]) for sign, x in summands(gap) if weights.isdisjoint(names_in(x))]
            if any(map(sums_in, unweighted)) and any(sums_in(x.args[0]) for x in sums_in(gap)):
                yield relation, added(unweighted) / other
        multiple = potentials.with_atoms(rest, poly(other).unknowns) if poly(other).unknowns else rest
        if multiple.terms:
            yield relation, branch.term_of(potentials.cancelled(branch, poly(branch.term_of(multiple) / other)))
        elif rest.terms and has_choices(gap):  # Markov's inequality, for the rounds that are not large
            branch.axiom("definition", ONE / other)
            yield relation, -branch.term_of(rest) / other


def _sequences(term: Term) -> set[str]:
    """The names that it takes at an index or at a coordinate."""
    indexed = (part.args[0] if part.op == "coord" else part for part, _ in indexed_parts(term))
    return {x.name for part in indexed for x in ([part] if part.is_element else part.free)}


def _holds_termwise(prover: Proving, branch: Branch, gap: Term) -> bool:
    """Do the models suggest that these multiples of sums over one range have terms that add up to at least 0?"""
    (parts, _), k = linear_parts(gap, lambda _: True), prover.new_index()
    each = Term("forall", added(c * instance(total, k) for c, total in parts) >= 0, k, *parts[0][1].args[2:])
    return all(same_range(branch, total, each) for _, total in parts) and prover.models.suggest(branch, each)


def _is_exact(branch: Branch, plan: Plan) -> bool:
    """Is nothing left of the gap but empty sums?"""
    poly, atoms = branch.algebra.poly(plan.left), branch.algebra.atoms
    empty = {x for x in poly.unknowns if atoms[x].op == "sum" and offset(branch, *atoms[x].args[2:]) == 1}
    return potentials.with_atoms(poly, empty) == poly


def _follow(prover: Proving, branch: Branch, gap: Term, plan: Plan, each: str, remaining: str, level: int) -> bool:
    ends = {total.args[:3]: total.args[3] for total in sums_in(plan.total.at(plan.last))}
    gain = by_increments(
        prover, branch, plan.total, (plan.first, plan.last), each, lambda inner, goal: prover.prove(inner, goal, level)
    )
    if gain is None:
        return False
    rest = tidied(branch, gap - gain)
    left = settled(prover, branch, rest, lambda total: ends.get(total.args[:3]))
    if not prover.prove(branch, Term(remaining, left, ZERO), level):
        return False
    branch.sign(gain + left + (rest - left))
    return True


def _plans(prover: Proving, branch: Branch, gap: Term) -> Iterator[Plan]:
    n, seen = prover.new_index(), set()
    for parts, rest, first, last in _alignments(branch, gap, n):
        plain = Total(n, tuple(parts))
        for extra, potential in _potentials(branch, plain.increment(branch, n), rest, n, first, last):
            total = Total(n, (*plain.parts, *((-ONE, Term("sum", r, n, first, n)) for r in extra)), potential)
            key = (branch.algebra.poly(total.at(n)), first, last)
            if key in seen:
                continue
            seen.add(key)
            for start in (first, normalised(branch, first + 1)):
                left = gap - total.at(last) + total.at(normalised(branch, start - 1))
                yield Plan(total, start, last, left)


def _is_as_long(branch: Branch, main: Term, total: Term) -> bool:
    distance = offset(branch, total.args[3] - total.args[2], main.args[3] - main.args[2])
    return distance is not None and abs(distance) <= LONGEST_UNROLLED


def _groups(branch: Branch, gap: Term) -> Iterator[tuple[Term, Parts, Term]]:
    """For each sum, those of about its length, and the rest. In a product of sums, each is once the one taken."""
    has_products = any(sums_in(c) for c, _ in linear_parts(gap, lambda _: True)[0])
    for main in sums_in(gap)[::-1]:
        yield main, *linear_parts(gap, is_as_long := partial(_is_as_long, branch, main))
        if has_products:
            own, rest = linear_parts(gap, main.__eq__)
            others, rest = linear_parts(rest, is_as_long)
            yield main, own + others, rest


def _alignments(branch: Branch, gap: Term, n: Term) -> Iterator[tuple[Parts, Term, Term, Term]]:
    """Sums of about one length, each up to n plus its shift, with the rest of the gap and the range that they share."""
    seen = set()
    for main, parts, rest in _groups(branch, gap):
        start, end = main.args[2:]
        by_end = [total.args[3] - end for _, total in parts]
        unshifted = [shift if offset(branch, shift, ZERO) is None else ZERO for shift in by_end]
        for shifts in (unshifted, by_end) if parts else ():
            pairs = list(zip(parts, shifts, strict=True))
            shifted = [(c, up_to(total, normalised(branch, n + d))) for (c, total), d in pairs]
            first = normalised(branch, start + max(offset(branch, x.args[2] - d, start) or 0 for (_, x), d in pairs))
            last = normalised(branch, end + min(offset(branch, x.args[3] - d, end) or 0 for (_, x), d in pairs))
            if (key := (frozenset(shifted), first, last)) not in seen:
                seen.add(key)
                yield shifted, rest, first, last


def _potentials(branch: Branch, term: Term, rest: Term, n: Term, first: Term, last: Term) -> Iterator[Guess]:
    """For a sum of this term, the likeliest first."""
    yield (), ZERO
    poly, loose, guesses = branch.algebra.poly, list[Guess](), list[Guess]()
    for estimate in potentials.estimates(branch, term, n):
        for closed, remainder in potentials.telescoping(branch, poly(estimate), n):
            moving = potentials.with_atoms(remainder, potentials.varying(branch, remainder, n))
            exact = branch.term_of((closed + (remainder - moving) * poly(n)).scaled(-1))
            if moving.terms:
                loose.append(((), exact))
            else:
                yield (), exact
            if moving.terms and (closed.terms or estimate != term):
                guesses.append(((estimate if moving == poly(estimate) else branch.term_of(moving),), exact))
            if estimate == term:
                guesses += [((), added([exact, g])) for g in potentials.geometric(branch, term, n) if not closed.terms]
                for bound in potentials.from_the_bound(branch, rest, n, first, last):
                    if sums_in(term) or not any(n in total.free for total in sums_in(bound)):
                        guesses.append(((), added([branch.term_of(closed.scaled(-1)), bound])))
    yield from loose  # they drop the part that does not telescope
    # A sum without sequences is the easiest thing to be left with, and any other sum the hardest.
    yield from sorted(guesses, key=lambda guess: sum(1 if has_elements(r) else -1 for r in guess[0]))
    yield from (((), potential) for potential in potentials.by_an_integral(term, n))
