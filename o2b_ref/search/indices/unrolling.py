"""Induction on the number of rounds, for products, counts and recursions.

The step writes the goal at k in the terms of the goal at k − 1, and takes off multiples of the recursion and of the
induction hypothesis. What is left is about one round.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.operators import exp
from ...kernel.terms import NUMBER, ONE, TRUE, ZERO, Term, all_of, equal, instance, substitute
from ..branch import INEQUALITIES, Branch, excess, subterms, suppose
from ..induction import compared_with, replace_throughout
from ..polynomial.elimination import split
from ..proving import Proving
from ..shapes import factors, has_choices, indexed_parts, multiplied, normalised, offset, replaced, sums_in, tidied
from ..sums.increments import termwise, up_to
from ..sums.inequalities import add_signs
from ..sums.potentials import cancelled, in_indices
from ..sums.sequences import recursions
from ..sums.strategy import SUMS_ARE_ATOMS
from ..theories.sums import SumInstantiator, known_relations
from .bodies import with_body
from .folds import add_product_bounds, induct, peeled, products_in, written_out
from .goals import is_numeric, restated

_FOLDS = ("sum", "prod")
_MAX_RECURSIONS = 3


def _folds(term: Term) -> list[Term]:
    return list(dict.fromkeys(part for part in subterms(term) if part.op in _FOLDS and part.sort == NUMBER))


def recursive_places(branch: Branch, goal: Term) -> list[tuple[Term, Term]]:
    """For each element of the goal that a recursion gives: the first index of that sequence, and the element's own."""
    elements = [(part, bound) for part, bound in indexed_parts(goal) if part.is_element]
    return [
        (recursion.first, place)
        for recursion in (recursions(branch) if elements else ())
        for x, bound in elements
        if x.family == recursion.element.family
        and (place := x.args[recursion.position]).free
        and not place.free & bound
    ]


def by_unrolling(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """Try the forms of a comparison that the models suggest for any number of rounds."""
    if "unrolling" in branch.done or goal.op == "!=":
        return False
    for general in _generalisations(prover, branch, goal):
        start = instance(general, normalised(branch, general.args[2] - 1))

        def method(inner: Branch, general: Term = general, start: Term = start) -> bool:
            inner.done.add("unrolling")
            step = partial(_step, prover, general, level)
            return prover.prove(inner, start, level) and induct(prover, inner, general, step)

        if prover.models.allow(branch, all_of(start, general)):
            return suppose(branch, TRUE, goal, method, stated=False)
    return False


def _generalisations(prover: Proving, branch: Branch, goal: Term) -> Iterator[Term]:
    ranges = [(normalised(branch, fold.args[2] - 1), fold.args[3]) for fold in _folds(goal)]
    ranges = [*recursive_places(branch, goal), *ranges]
    k, easy = prover.new_index(), prover.refuter.easy
    ends = (
        x
        for _, last in ranges
        for x in subterms(last)
        if x.op in ("int", "dimension") and offset(branch, last, x) is not None
    )
    for n in dict.fromkeys(ends):
        starts = [
            normalised(branch, before + n - last) for before, last in ranges if offset(branch, last, n) is not None
        ]
        starts = [x for x in starts if n not in x.free and easy(branch, x <= n)]
        latest = [x for x in starts if all(easy(branch, other <= x) for other in starts)][:1]
        later = [x for start in latest for x in (start + 1, *compared_with(branch, n)) if easy(branch, x <= n)]
        for start in dict.fromkeys(normalised(branch, x) for x in (*latest, *later)):
            for statement in dict.fromkeys(
                [replace_throughout(goal, n, k), *([in_indices(goal, n, k)] if n.is_variable else [])]
            ):
                yield Term("forall", statement, k, normalised(branch, start + 1), n)


def _step(prover: Proving, general: Term, level: int, branch: Branch, k: Term) -> bool:
    before = instance(general, k - 1)
    add_product_bounds(prover, branch, before, level)
    add_signs(prover, branch, [x for x in _folds(before) if x.op == "sum" and _needs_a_sign(x, before)], 0)
    goal = advanced(prover, branch, instance(general, k), before, k)
    SumInstantiator(branch, 0, prover.refuter.easy).instances_for(goal)
    gap, op = (goal.args[0] - goal.args[1], "==") if goal.op == "==" else (excess(goal)[0], ">" + goal.op[1:])
    with prover.refuter.clock.share(0.7):
        _by_chaining(prover, branch, gap, op, before, k, level, _MAX_RECURSIONS)
    return prover.prove(branch, goal, level)


def _needs_a_sign(total: Term, statement: Term) -> bool:
    """One that is alone in an exponent seldom does."""
    is_alone = len(_folds(statement)) <= 1 + len(products_in(statement)) or bool(sums_in(total.args[0]))
    return has_choices(total) or not (is_alone and any(part.op == "exp" for part in subterms(statement)))


def advanced(prover: Proving, branch: Branch, goal: Term, before: Term, k: Term) -> Term:
    """A goal that implies this one, in which the sums, products and powers that grow with k are those of `before`."""
    poly = branch.algebra.poly
    earlier = {poly(part) for part in subterms(before) if part.op in (*_FOLDS, "exp", "^")}

    def back(term: Term) -> Term | None:
        return old if poly(term) not in earlier and poly(old := substitute(term, {k: k - 1})) in earlier else None

    growing = [
        (part, old)
        for part in dict.fromkeys(subterms(goal))
        if part.op in ("exp", "^") and k in part.args[-1].free and (old := back(part)) is not None
    ]
    values: dict[Term, Term] = {}
    for fold in _folds(goal):
        if (
            (old := back(fold)) is not None
            and offset(branch, fold.args[3], k) is not None
            and (value := peeled(prover, branch, fold)) is not None
        ):
            values[fold] = value
            if k in fold.args[0].free and (scaled := _rescaled(prover, branch, value.args[0], old, k)) is not None:
                values[value.args[0]] = scaled
    for fold in _folds(goal):
        if fold.op == "sum" and k not in fold.args[3].free and back(fold) is not None:
            values |= _advanced_within(prover, branch, fold, k)
    goal = restated(branch, restated(branch, goal, values), values)  # a last term may have one of the folds in it
    for power, old in growing:
        now = restated(branch, equal(power, 0), values).args[0]
        if (value := _grown(prover, branch, now, old)) is not None:
            goal = restated(branch, goal, {now: value})
    return written_out(prover, branch, goal)


def _advanced_within(prover: Proving, branch: Branch, total: Term, k: Term) -> dict[Term, Term]:
    """A sum over a fixed range, with the last terms of the counts in it taken apart. That is proved."""
    body = total.args[0]
    for count in (x for x in sums_in(body) if has_choices(x) and offset(branch, x.args[3], k) == 0):
        body = replaced(body, count.__eq__, up_to(count, k - 1) + instance(count, k))
    value = None if body == total.args[0] else with_body(prover, branch, total, body, 0)
    return {} if value is None else {total: value}


def _grown(prover: Proving, branch: Branch, power: Term, old: Term) -> Term | None:
    """An exponential or a power as a multiple of the same with an earlier exponent. That is proved."""
    rise = tidied(branch, power.args[-1] - old.args[-1])
    if power.op == "exp":
        branch.axiom("exp_sum", old.args[0], rise)
        return old * exp(rise)
    if offset(branch, power.args[0], old.args[0]) == 0 and offset(branch, rise, ONE) == 0:
        prover.refuter.easy(branch, branch.axiom("power_step", *old.args).args[0])
        return value if branch.knows(equal(power, value := old * old.args[0])) else None
    return None


def _rescaled(prover: Proving, branch: Branch, total: Term, old: Term, k: Term) -> Term | None:
    """A sum whose terms all gain one factor in round k, as a multiple of the `old` sum. That is proved."""
    gains = []
    for factor in factors(total.args[0]) if total.op == "sum" else ():
        if factor.op == "prod" and offset(branch, factor.args[3], k) is not None:
            gains.append(instance(factor, factor.args[3]))
        elif factor.op == "^" and k in factor.args[1].free:
            gains.append(factor.args[0])
    if not gains or total.args[1] in (ratio := multiplied(gains)).free:
        return None

    def each(inner: Branch, goal: Term) -> bool:
        return prover.prove(inner, advanced(prover, inner, goal, equal(instance(old, inner.indices[-1]), 0), k), 0)

    return ratio * old if termwise(prover, branch, [(ONE, total), (-ratio, old)], "==", each) else None


def _multiples(branch: Branch, gap: Term, margin: Term, atoms: set[int]) -> Iterator[Term]:
    """The factors c for which gap − c·margin is free of one of these atoms."""
    poly = branch.algebra.poly
    for x in sorted(atoms & poly(gap).unknowns & poly(margin).unknowns):
        own, theirs = split(poly(gap), x), split(poly(margin), x)
        if len(own) == len(theirs) == 2 and len(theirs[1].terms) == 1:
            yield branch.term_of(cancelled(branch, poly(branch.term_of(own[1]) / branch.term_of(theirs[1]))))


def _one_round(prover: Proving, branch: Branch, goal: Term, before: Term, level: int) -> bool:
    """What is left of a step. The sums of the induction hypothesis are mere numbers in it."""
    poly = branch.algebra.poly

    def method(inner: Branch) -> bool:
        if set(map(poly, sums_in(goal))) <= set(map(poly, sums_in(before))):
            inner.done.add(SUMS_ARE_ATOMS)
        return prover.prove(inner, goal, level)

    return suppose(branch, TRUE, goal, method, stated=False)


def _by_chaining(
    prover: Proving, branch: Branch, gap: Term, op: str, before: Term, k: Term, level: int, depth: int
) -> bool:
    """Show that the gap is `op` 0: first take off a multiple of each recursion, and last of the hypothesis `before`."""
    poly, atoms, goal = branch.algebra.poly, branch.algebra.atoms, Term(op, gap, ZERO)
    old = poly(excess(before)[0]).unknowns
    new = {
        x for x in poly(gap).unknowns - old if poly(substitute(atoms[x], {k: k - 1})).unknowns & old and atoms[x] != k
    }
    options = [
        (relation, c)
        for relation in (known_relations(branch) if new and depth else ())
        if relation.op != "!=" and is_numeric(relation) and poly(excess(relation)[0]).unknowns & old
        for c in _multiples(branch, gap, excess(relation)[0], new)
    ]
    hypothesis, states = excess(before)[0], {x for x in old if atoms[x].is_element and k in atoms[x].free}
    others = sorted(
        [*_multiples(branch, gap, hypothesis, old), ONE, -ONE], key=lambda c: len(poly(gap - c * hypothesis).terms)
    )
    last_options = [(before, c) for c in dict.fromkeys([*_multiples(branch, gap, hypothesis, states), *others])]
    attempts = 0
    for relation, c in [*options, *last_options]:
        margin, strict = excess(relation)
        ordered = relation.op in INEQUALITIES
        needs = [Term(">" if strict and op == ">" else ">=", c, ZERO)] if ordered else []
        rest = Term(">=" if strict and op == ">" else op, tidied(branch, gap - c * margin), ZERO)
        if (ordered and op == "==") or not prover.models.allow(branch, all_of(*needs, rest)):
            continue
        if all(prover.prove(branch, need, level) for need in needs) and (
            _one_round(prover, branch, rest, before, level)
            if relation is before
            else _by_chaining(prover, branch, rest.args[0], rest.op, before, k, level, depth - 1)
        ):
            branch.sign(rest.args[0] + c * margin)
        if branch.knows(goal) or (attempts := attempts + 1) == 2:
            break
    return branch.knows(goal)
