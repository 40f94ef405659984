"""The order in which these rules are tried on a goal."""

from __future__ import annotations

from functools import partial

from ...kernel.terms import NUMBER, Term, all_of
from ..branch import INEQUALITIES, Branch, denial, excess, subterms, suppose
from ..proving import Proving
from ..shapes import has_choices, has_coordinates, sums_in
from ..sums import ranges
from ..sums.increments import is_short
from ..theories.sums import known_relations
from . import coordinates, extrema, weights
from .bodies import without_constant_sums
from .cases import by_cases, conditions
from .exchange import by_exchanging
from .folds import add_product_bounds, products_in, written_out
from .goals import by_rewriting, is_numeric, restate_hypotheses
from .picking import resolved
from .rounds import by_a_common_factor
from .single_terms import by_a_stated_term, by_one_term
from .unrolling import by_unrolling, recursive_places
from .witnesses import denied_foralls, instantiate_at_named_indices, obtain, prove_exists, settle_the_last


def by_its_form(prover: Proving, branch: Branch, goal: Term, level: int) -> bool | None:
    """The rules that lose nothing, so that no other need follow if one of them fails. None if none applies."""
    if denied := denied_foralls(branch):

        def method(inner: Branch, k: Term) -> bool:
            settle_the_last(prover, inner, denied[0], k)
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
    equivalences = (_in_coordinates, _by_picking, by_exchanging, _by_simplifying_sums, _by_exponents)
    for_extrema = (extrema.by_a_term, extrema.by_averaging, extrema.by_attaining_within)
    for rule in (by_a_common_factor, *equivalences, by_a_stated_term, by_one_term, _by_induction, *for_extrema):
        with prover.refuter.clock.share(0.85):
            rule(prover, branch, goal, level)
        if branch.knows(goal):
            return True
    return False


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


def _by_induction(prover: Proving, branch: Branch, goal: Term, level: int) -> bool:
    add_product_bounds(prover, branch, goal, level)
    if products_in(goal) and prover.refuter.easy(branch, goal):
        return True
    return _suits_induction(branch, goal, level) and by_unrolling(prover, branch, goal, level)


def _suits_induction(branch: Branch, goal: Term, level: int) -> bool:
    """Is it of a kind that the rules for sums do not reach? With an abstract function, no model steers those."""
    own = sums_in(goal)
    grows = any(x.op == "exp" for x in subterms(goal)) or any(x.is_element and x.args[1:] for x in goal.args)
    return (
        any(part.op == "prod" for part in goal.walk())
        or any(has_choices(x) and total.args[1] in x.args[3].free for total in own for x in sums_in(total.args[0]))
        or (grows and not branch.inducting and bool(recursive_places(branch, goal)))
        or (level > 0 and any(part.op == "call" for total in own for part in total.walk()))
        or _wants_a_large_square(branch, goal)
    )


def _wants_a_large_square(branch: Branch, goal: Term) -> bool:
    """As in Σa² ≤ (Σa)², where each round adds cross terms that only help."""
    atoms, terms = branch.algebra.atoms, branch.algebra.poly(excess(goal)[0]).terms
    products = [(m, c) for m, c in terms.items() if sum(atoms[x].op == "sum" for x in m) > 1]
    return goal.op in INEQUALITIES and bool(products) and all(c > 0 and len(set(m)) == 1 for m, c in products)
