"""The order in which these rules are tried on a goal."""

from __future__ import annotations

from collections import Counter
from functools import partial, reduce
from operator import and_

from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, Term, all_of, instance
from ..branch import INEQUALITIES, Branch, denial, excess, subterms, suppose
from ..proving import Proving
from ..shapes import has_choices, has_coordinates, offset, same_range, sums_in
from ..sums import ranges
from ..sums.increments import is_short
from ..sums.inequalities import above_a_term
from ..sums.strategy import SUMS_ARE_ATOMS, stated_sums
from ..tactics.signs import is_transcendental
from ..theories.sums import known_relations, places_for
from . import coordinates, extrema, weights
from .bodies import without_constant_sums
from .cases import by_cases, conditions
from .folds import add_product_bounds, products_in, written_out
from .goals import by_estimating, by_rewriting, is_numeric, restate_hypotheses, slopes
from .picking import add_counts, picks_the_outer_index, resolved
from .unrolling import by_unrolling, recursive_places
from .witnesses import denied_foralls, instantiate_at_named_indices, named_indices, obtain, prove_exists

_ONE_ROUND = 0.6  # seconds


def by_its_form(prover: Proving, branch: Branch, goal: Term, level: int) -> bool | None:
    """The rules that lose nothing, so that no other need follow if one of them fails. None if none applies."""
    if denied := denied_foralls(branch):

        def method(inner: Branch, _: Term) -> bool:
            instantiate_at_named_indices(prover, inner, goal)
            return prover.prove(inner, goal, level)

        return obtain(prover, branch, denied[0], goal, method)
    if goal.op == "exists":
        return prove_exists(prover, branch, goal, level)
    if goal.op == "or" and any(part.is_binder for part in goal.walk()):
        return _one_of(prover, branch, goal, level)
    if conditions(goal):
        return by_cases(prover, branch, goal, level)
    if (plain := written_out(prover, branch, goal)) != goal:
        return prover.prove(branch, plain, level)
    if _by_logarithms(prover, branch, goal):
        return True
    if not extrema.add_bounds(prover, branch, goal):
        return None
    if prover.refuter.easy(branch, goal):
        return True
    if goal.op == "==" and is_numeric(goal) and extrema.extrema_in(goal):
        return _by_halves(prover, branch, goal, level)
    return extrema.by_attaining(prover, branch, goal, level)


def _by_halves(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    return all(prover.prove(branch, Term(op, *goal.args), level) for op in ("<=", ">="))


def _by_logarithms(prover: Proving, branch: Branch, goal: Term) -> bool:
    """For a goal whose sums and extrema all stand in exponents of the hypotheses."""
    poly, own = branch.algebra.poly, [part for part in subterms(goal) if part.is_binder and part.sort == NUMBER]
    exponents = (x for fact in known_relations(branch) for x in subterms(fact) if x.op == "exp") if own else ()
    found = {poly(part) for x in exponents for part in subterms(x) if part.is_binder and part.sort == NUMBER}
    if not (own and found.issuperset(map(poly, own))) or any(part.op == "exp" for part in subterms(goal)):
        return False
    weights.add_logarithms(prover, branch)
    return prover.refuter.by_contradiction(branch, goal, 0)


def _one_of(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """Prove one alternative, outright or where the others fail."""
    for part in goal.args:
        with prover.refuter.clock.share(0.5):
            if prover.models.allow(branch, part) and prover.prove(branch, part, level):
                return True
    for part in sorted(goal.args, key=lambda part: -part.nodes)[:2]:
        others = all_of(*(denial(other) for other in goal.args if other != part))
        with prover.refuter.clock.share(0.6):
            suppose(branch, others, part, partial(prover.prove, goal=part, level=level), stated=False)
        if branch.knows(goal):
            return True
    return prover.refuter.by_contradiction(branch, goal, level)


def by_a_guess(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """The rules that are worth trying before those for sums. Each gets a part of the time."""
    if not is_numeric(goal) or ranges.REARRANGING in branch.done or any(is_short(branch, x) for x in sums_in(goal)):
        return False
    exact = (_by_a_common_factor, _in_coordinates, _by_picking, _by_exchanging, _by_simplifying_sums)
    for rule in (
        *exact,
        _by_exponents,
        _by_a_stated_term,
        _by_one_term,
        _by_induction,
        extrema.by_a_term,
        extrema.by_averaging,
        extrema.by_attaining_within,
    ):
        with prover.refuter.clock.share(0.85):
            rule(prover, branch, goal, level)
        if branch.knows(goal):
            return True
    return False


def _by_a_common_factor(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """One round's inequality with `exp` or `log` tends to be a weight times a standard one, which needs some effort."""
    if not branch.indices or goal.op not in ("<=", ">="):
        return False
    gap = branch.algebra.poly(excess(goal)[0])
    common = reduce(and_, map(Counter, gap.terms)) if len(gap.terms) > 1 else Counter()
    weight = branch.term_of(Poly.of(1, *common.elements()))
    rest = branch.term_of(Poly((tuple((Counter(m) - common).elements()), c) for m, c in gap.terms.items()))
    if (
        (sums_in(rest) and SUMS_ARE_ATOMS not in branch.done)
        or not is_transcendental(branch, rest)
        or not prover.models.suggest(branch, all_of(weight >= 0, rest >= 0))
    ):
        return False
    with prover.refuter.clock.at_most(_ONE_ROUND * (level + 1)):
        if (
            (common or not level)
            and prover.prove(branch, weight >= 0, level)
            and prover.without_sum_rules(branch, rest >= 0, max(level, 1))
        ):
            branch.sign(weight * rest)
    return branch.knows(goal)


def _in_coordinates(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    if not coordinates.speaks_of_coordinates(branch, goal):
        return False
    if has_coordinates(goal):
        restate_hypotheses(branch, partial(coordinates.equations, prover), lambda x: coordinates.in_coordinates(x) != x)
    return by_rewriting(prover, branch, goal, partial(coordinates.equations, prover, goal), level)


def _by_picking(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    return has_choices(goal) and by_rewriting(prover, branch, goal, partial(resolved, prover, goal, level), level)


def _by_simplifying_sums(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    if not sums_in(goal):
        return False
    restate_hypotheses(branch, partial(weights.without_normalisers, prover), partial(weights.normalised_sums, branch))
    rules = (weights.without_normalisers, weights.updated, weights.without_cancelling_sums, without_constant_sums)

    def equations(inner: Branch) -> dict[Term, Term]:
        return next(filter(None, (rule(prover, goal, inner) for rule in rules)), {})

    return by_rewriting(prover, branch, goal, equations, level)


def _by_exponents(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """For log-sum-exp on both sides: an equation is two inequalities, and `exp` undoes the logarithm of a sum."""
    if goal.op == "==" and sum(part.op == "log" and part.args[0].op == "sum" for part in subterms(goal)) > 1:
        return _by_halves(prover, branch, goal, level)
    return bool(sums_in(goal)) and by_rewriting(
        prover, branch, goal, partial(weights.out_of_exponents, prover, goal), level
    )


def _by_a_stated_term(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """A hypothesis that bounds a sum of nonnegative terms bounds each term that the goal speaks of."""
    found = False
    if len(branch.indices) > 1 or ("bounding terms" in branch.done):
        return False
    for total in [] if sums_in(goal) else stated_sums(branch)[:3]:
        for place in places_for(branch, total, goal)[:2]:
            if branch.first_time(("stated term", total, place)) and prover.models.suggest(branch, goal):
                branch.done.add("bounding terms")
                found |= above_a_term(prover, branch, total, place, 0)
                branch.done.remove("bounding terms")
    return found and (prover.refuter.easy(branch, goal) or prover.refuter.by_contradiction(branch, goal, 0))


def _by_exchanging(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """Exchange a double sum if an indicator then picks a term, or if it then runs over the range of the other sums."""
    poly, own = branch.algebra.poly, [total for total in sums_in(goal) if total.sort == NUMBER]
    outer = [total for total in own if poly(total).unknowns <= poly(goal.args[0] - goal.args[1]).unknowns]
    alike = partial(same_range, branch)

    def is_misaligned(total: Term) -> bool:
        others = [other for other in outer if other != total] or stated_sums(branch)
        inner = [x for x in sums_in(total.args[0]) if total.args[1] in x.free]
        return not any(alike(total, y) for y in others) and any(alike(x, y) for x in inner for y in others)

    def equations(total: Term, inner: Branch) -> dict[Term, Term]:
        for _, prove in ranges.exchanges(prover, inner, [total]):
            if (value := prove(inner)) is not None:
                inner.done |= {(ranges.exchanges, x) for x in sums_in(value)}
                return {total: value}
        return {}

    chosen = [x for x in own if picks_the_outer_index(branch, x)] or [x for x in outer if is_misaligned(x)]
    for total in (x for x in chosen if next(ranges.exchanges(prover, branch, [x]), None) is None):
        if len(outer) == 1:
            add_counts(prover, branch, total)
    return any(
        by_rewriting(prover, branch, goal, partial(equations, total), level)
        for total in chosen
        if (ranges.exchanges, total) not in branch.done
    )


def _by_induction(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    add_product_bounds(prover, branch, goal, level)
    if products_in(goal) and prover.refuter.easy(branch, goal):
        return True
    counts = any(
        has_choices(x) for total in sums_in(goal) for x in sums_in(total.args[0]) if total.args[1] in x.args[3].free
    )
    grows = any(x.op == "exp" for x in subterms(goal)) or any(x.is_element and x.args[1:] for x in goal.args)
    is_recursive = grows and not branch.inducting and bool(recursive_places(branch, goal))
    has_products = any(part.op == "prod" for part in goal.walk())
    is_blind = level and any(part.op == "call" for total in sums_in(goal) for part in total.walk())  # no model steers
    return (
        counts or is_recursive or has_products or bool(is_blind) or _wants_a_large_square(branch, goal)
    ) and by_unrolling(prover, branch, goal, level)


def _wants_a_large_square(branch: Branch, goal: Term) -> bool:
    """As in Σa² ≤ (Σa)², where each round adds cross terms that only help."""
    atoms, terms = branch.algebra.atoms, branch.algebra.poly(excess(goal)[0]).terms
    products = [(m, c) for m, c in terms.items() if sum(atoms[x].op == "sum" for x in m) > 1]
    return goal.op in INEQUALITIES and bool(products) and all(c > 0 and len(set(m)) == 1 for m, c in products)


def _by_one_term(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    """Put one term in the place of a sum of nonnegative terms that the goal wants large."""
    totals = [total for total in sums_in(goal) if total.sort == NUMBER] if goal.op in INEQUALITIES else []
    for place in named_indices(branch, goal) if totals else ():
        for total in totals:
            (body, k, first, last), term = total.args, instance(total, place)
            if (
                all(offset(branch, place, end) is None for end in (first, last))
                and all(prover.refuter.easy(branch, x) for x in (first <= place, place <= last))
                and prover.models.suggest(branch, Term("forall", body >= 0, k, first, last))
                and 1 in slopes(prover, branch, goal, total)
                and by_estimating(
                    prover,
                    branch,
                    goal,
                    total,
                    term,
                    partial(above_a_term, prover, total=total, place=place, level=level),
                    level,
                )
            ):
                return True
    return False
