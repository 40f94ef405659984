"""Other spellings of the means in a problem: with a random index or limit summed out, and by equal laws."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...kernel.probability import mean_like
from ...kernel.terms import NUMBER, ONE, Term, all_of, equal, instance, lift, substitute
from ...language.randomness import OMEGA
from ..branch import Branch, subterms
from ..congruence import hole_for, same_as
from ..polynomial.elimination import split
from ..shapes import added, multiplied, normalised, replaced, same_range, sums_in
from .algebra import schema
from .events import indicator
from .folds import FIRST, INDEX, LAST, over_the_range, sequence
from .lifting import by_lifting
from .matching import is_same
from .means import is_conditional, under_mean
from .monomials import by_random_part, factors_of
from .parts import is_a_probability, with_hole
from .proving import Averaging
from .rewriting import replace

_PLACE = Term("int", name="j")


def respelt(prover: Averaging, branch: Branch, means: Sequence[Term], _: Sequence[Term]) -> Iterator[Term]:
    changes: list[Callable[..., Term]] = [_to_a_fixed_limit, _by_the_index, _by_increments, _distributed]
    for mean in means:
        for change in changes:
            if not is_same(branch, mean, other := under_mean(prover, branch, mean, partial(change, prover))):
                yield equal(mean, other)


def _fixed_bounds(prover: Averaging, branch: Branch, x: Term, b: Term) -> Iterator[tuple[Term, Term]]:
    """Integers that are not random, and lie below and above one that is."""
    poly, found = branch.algebra.poly, []
    for known in list(branch.signs):
        powers = split(known, min(poly(x).unknowns))
        if len(powers) == 2 and (slope := powers[1].constant) is not None:
            bound = branch.term_of(powers[0].scaled(-1 / slope))
            found += [bound] if b not in bound.free and branch.algebra.is_integer(poly(bound)) else []
    return ((low, high) for low in found for high in found if prover.refuter.easy(branch, all_of(low <= x, x <= high)))


def _to_a_fixed_limit(prover: Averaging, branch: Branch, body: Term, b: Term) -> Term:
    """A sum up to a random limit has an indicator in each term."""
    for total in (x for x in subterms(body) if x.op == "sum" and x.args[3].op == "int" and b in x.args[3].free):
        k, (first, stop) = prover.new_variable(total.args[1]), total.args[2:]
        for _, last in _fixed_bounds(prover, branch, stop, b):
            a = sequence("a", total.sort)
            same = equal(Term("sum", a, INDEX, FIRST, _PLACE), over_the_range("sum", indicator(INDEX <= _PLACE) * a))
            values = {a.with_args(k): instance(total, k), FIRST: first, LAST: last, _PLACE: stop}
            if total.sort == NUMBER and prover.refuter.easy(branch, first - 1 <= stop):
                schema((FIRST - 1 <= _PLACE, _PLACE <= LAST), same).specialised(branch, values)
                return replace(
                    branch, body, total, Term("sum", indicator(k <= stop) * instance(total, k), k, first, last)
                )
    return body


def _by_the_index(prover: Averaging, branch: Branch, body: Term, b: Term) -> Term:
    """A term at a random index is the sum over the values of that index."""
    indices = (x for part in subterms(body) if part.is_element for x in part.args if x.op == "int" and b in x.free)
    for index in dict.fromkeys(indices) if body.sort == NUMBER else ():
        for first, last in _fixed_bounds(prover, branch, index, b):
            a, k = sequence("a"), prover.new_index()
            same = equal(a.with_args(_PLACE), over_the_range("sum", indicator(equal(_PLACE, INDEX)) * a))
            each = with_hole(body, index, k)
            values = {a.with_args(k): each, FIRST: first, LAST: last, _PLACE: index}
            schema((FIRST <= _PLACE, _PLACE <= LAST), same).specialised(branch, values)
            return Term("sum", indicator(equal(index, k)) * each, k, first, last)
    return body


def _by_increments(prover: Averaging, branch: Branch, body: Term, b: Term) -> Term:
    """A term at a stopping time is its first value, and the increments up to that time."""
    indices = (x for x in subterms(body) if x.op == "int" and b in x.free)
    has_times = any(each.variables for each in prover.hypotheses(branch, "known"))
    for index in dict.fromkeys(indices) if body.sort == NUMBER and has_times and not sums_in(body) else ():
        for first, last in _fixed_bounds(prover, branch, index, b):
            a, k = sequence("a"), prover.new_index()
            each = with_hole(body, index, k)
            values = {a.with_args(k): each, FIRST: first, LAST: last, _PLACE: index}
            rise = indicator(INDEX <= _PLACE) * (a - a.with_args(INDEX - 1))
            total = a.with_args(FIRST) + Term("sum", rise, INDEX, FIRST + 1, LAST)
            schema((FIRST <= _PLACE, _PLACE <= LAST), equal(a.with_args(_PLACE), total)).specialised(branch, values)
            return substitute(total, values)
    return body


def _distributed(prover: Averaging, branch: Branch, body: Term, b: Term) -> Term:
    """A random factor of a sum goes into each term."""
    if body.op not in ("*", "dot") or len(body.args) != 2 or body.sort != NUMBER:
        return body
    for total, factor in (body.args, body.args[::-1]):
        if total.op == "sum" and b in factor.free and not any(b in limit.free for limit in total.operands):
            a, c = sequence("a", total.sort), Term("real" if total.sort == NUMBER else "vector", name="c")
            k, (first, last) = prover.new_variable(total.args[1]), total.args[2:]
            same = equal(body.with_args(over_the_range("sum", a), c), over_the_range("sum", body.with_args(a, c)))
            schema((), same).specialised(
                branch, {a.with_args(k): instance(total, k), c: factor, FIRST: first, LAST: last}
            )
            return Term("sum", body.with_args(instance(total, k), factor), k, first, last)
    return body


def by_equal_laws(prover: Averaging, branch: Branch, means: Sequence[Term], _: Sequence[Term]) -> Iterator[Term]:
    """For a law whose two sides share their names, such as that of X and −X. The normal form has used the others."""
    for mean in (mean for mean in means if not is_conditional(mean)):
        body = instance(mean.args[0], b := prover.new_variable(OMEGA))
        for each in prover.hypotheses(branch, "same_law"):
            for values in each.places(branch, [body]):
                x, y = substitute(each.body, values).args
                for old, new in ((x, y), (y, x)):
                    pattern = with_hole(body, instance(old, b), hole := hole_for(instance(old, b)))
                    if b not in pattern.free and each.use(prover, branch, values | each.at(OMEGA)) is not None:
                        branch.axiom("equal_laws", x, y, pattern, hole)
                        yield equal(mean, mean_like(mean, substitute(pattern, {hole: instance(new, b)}), b))


def by_values(prover: Averaging, branch: Branch, means: Sequence[Term], _: Sequence[Term]) -> Iterator[Term]:
    """A function of a term that is stated to have one of a few values has their weighted sum as its mean."""
    b = prover.new_variable(OMEGA)
    for x, values in _few_values(prover, branch, b):
        for mean in (mean for mean in means if mean.sort == NUMBER):
            for body in (instance(mean.args[0], b), ONE):
                if b in with_hole(body, x, ONE).free or is_a_probability(mean) != (body == ONE):
                    continue
                weighted = (with_hole(body, x, v) ** 1 * mean_like(mean, indicator(equal(x, v)), b) for v in values)
                gap = (ONE if body == ONE else mean) - added(weighted)
                if by_lifting(prover, branch, gap, "==", mean, partial(prover.pointwise, level=0)):
                    yield equal(gap, 0)


def _few_values(prover: Averaging, branch: Branch, b: Term) -> Iterator[tuple[Term, list[Term]]]:
    for each in (each for each in prover.hypotheses(branch, "or", "==") if each.outcomes and not each.variables):
        fact = substitute(each.body, each.at(b))
        if fact.op == "or" and all(x.op == "==" and x.args[0] == fact.args[0].args[0] for x in fact.args):
            values = [x.args[1] for x in fact.args]
            if values[0].sort == NUMBER and not any(b in v.free for v in values):
                yield fact.args[0].args[0], values
        elif fact.op == "==" and fact.args[1] == ONE and fact.args[0].op == "^" and fact.args[0].args[1] == lift(2):
            yield fact.args[0].args[0], [ONE, lift(-1)]


def term_by_term(prover: Averaging, branch: Branch, total: Term, laws: Sequence[Term]) -> Iterator[Term]:
    """A sum of means, with the value that a `forall` gives one of them, and with its constant factors outside."""
    body = normalised(branch, instance(total, k := prover.new_index()))
    for law in (law for law in laws if law.args[0].op == "==" and same_range(branch, law, total)):
        mean, value = instance(law, k).args
        if total.sort != NUMBER or mean.op != "E" or is_conditional(mean):
            continue
        if (new := replaced(body, same_as(branch, mean), value)) != body:
            parts = by_random_part(branch, new, k).items()
            sums = (
                branch.term_of(c) * Term("sum", multiplied(factors_of(branch, m)), k, *total.operands) for m, c in parts
            )
            if prover.from_facts(branch, fact := equal(total, added(sums)), [law], 0):
                yield fact
                return
