"""The normal form of a mean.

It is a polynomial in means of random monomials. What is known is outside a conditional mean, and what is independent
is averaged on its own. A conditional mean under a mean is gone where the tower rule allows. Of two terms with the same
law only one occurs, and a mean whose value is stated is that value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

from ...kernel.probability import FAMILY, alike, mean_like
from ...kernel.terms import NUMBER, Term, all_of, equal, instance, integer, substitute
from ...language.randomness import OMEGA, has_probability, time_of
from ..branch import Branch
from ..congruence import hole_for
from ..shapes import multiplied, normalised, offset
from .algebra import schema
from .events import indicator, is_identity
from .folds import FIRST, LAST, over_the_range, split_last
from .information import Agreement, independent_pairs, is_independent, is_known
from .matching import is_same, match
from .monomials import arranged, simplified
from .parts import MEANS, as_mean, has_means, means_in, random_names, with_hole
from .proving import Averaging
from .rewriting import Rewriter
from .scopes import assuming, chained, for_any, new_outcome

UNROLL = "unroll"  # in `Branch.done`, with an upper limit: a sum or a product up to there loses its last term
_MAX_DEPTH = 8
_SHORT = 4  # a range of so many terms is written out


def is_conditional(mean: Term) -> bool:
    return len(mean.args) > 1


def under_mean(prover: Averaging, branch: Branch, mean: Term, change: Callable[[Branch, Term, Term], Term]) -> Term:
    """An equal mean. `change` takes the term under it and a new outcome, and gives a term that it shows to be equal."""
    b = new_outcome(branch)
    body, changed = instance(mean.args[0], b), []

    def method(inner: Branch) -> list[Term]:
        changed.append(new := change(inner, body, b))
        return [] if is_same(inner, body, new) else [equal(body, new)]

    if for_any(branch, b, lambda inner: assuming(inner, alike(mean, b), method)):
        branch.axiom("monotonicity", equal(mean, result := mean_like(mean, changed[0], b)))
        return result if branch.knows(equal(mean, result)) else mean
    return mean_like(mean, body, b)


def towered(prover: Averaging, branch: Branch, mean: Term, finer: Term) -> Term | None:
    """The equal mean of the mean given finer information."""
    if is_conditional(mean) and not is_known(prover, branch, mean.args[1], finer):
        return None
    branch.axiom("tower", mean, finer)
    b = prover.new_variable(OMEGA)
    return mean_like(mean, Term("E", mean.args[0], finer, b), b)


class Means:
    def __init__(self, prover: Averaging) -> None:
        self.prover = prover
        self.normal = Rewriter(prover, _may_change, self._rule)
        self._found: dict[object, Term] = {}
        self._open: list[object] = []  # the means whose normal forms are being worked out

    def _rule(self, branch: Branch, term: Term) -> Term | None:
        if term.op in ("sum", "prod") and (shorter := self._unrolled(branch, term)) is not None:
            return chained(branch, term, shorter, self.normal(branch, shorter))
        if term.op == "sum" and has_means(term):
            inner = self.normal.inside(branch, term)
            is_done = has_means(inner) and (inner == term or inner.op != "sum" or inner.args[1] in inner.args[0].free)
            return inner if is_done else chained(branch, term, inner, self.normal(branch, inner))
        if term.op == "indicator" and (shorter := self._last_event(branch, term)) is not None:
            return chained(branch, term, shorter, self.normal(branch, shorter))
        if term.op not in MEANS:
            return None
        mean = as_mean(term)
        key = (poly := branch.algebra.poly(mean), tuple(branch.stated))
        if (found := self._found.get(key)) is not None and branch.knows(equal(mean, found)):
            return found
        if poly in self._open or len(self._open) > _MAX_DEPTH:
            return mean
        self._open.append(poly)
        try:
            found = self._mean(branch, mean)
        finally:
            self._open.pop()
        self._found[key] = found = found if branch.knows(equal(mean, found)) else mean
        return found

    def _unrolls(self, branch: Branch, fold: Term) -> bool:
        """Should it lose its last term, and is it known whether it has one?"""
        first, last = fold.args[2:]
        length, easy = offset(branch, last, first), self.prover.refuter.easy
        if not (length is not None and length < _SHORT) and (UNROLL, branch.algebra.poly(last)) not in branch.done:
            return False
        return easy(branch, last < first) or easy(branch, all_of(integer(last), first <= last))

    def _last_event(self, branch: Branch, event: Term) -> Term | None:
        if (each := event.args[0]).op != "forall" or not self._unrolls(branch, each):
            return None
        first, last = each.args[2:]
        parts = [] if branch.knows(last < first) else [each.with_args(*each.args[:3], last - 1), instance(each, last)]
        split_last(self.prover, branch, each, parts)
        product = multiplied(map(indicator, parts))
        return product if is_identity(branch, event, product) else None

    def _unrolled(self, branch: Branch, fold: Term) -> Term | None:
        body, index, first, last = fold.args
        if fold.op == "sum" and index not in body.free and self.prover.refuter.easy(branch, first - 1 <= last):
            c = Term("real" if body.sort == NUMBER else "vector", name="c")
            counted = schema((FIRST - 1 <= LAST,), equal(over_the_range("sum", c), (LAST - FIRST + 1) * c))
            counted.specialised(branch, {c: body, FIRST: first, LAST: last})
            return value if branch.knows(equal(fold, value := normalised(branch, last - first + 1) * body)) else None
        if not self._unrolls(branch, fold):
            return None
        empty, whole = (case.args[1].args[1] for case in branch.axiom("definition", fold).args)
        if branch.knows(last < first):
            return empty if fold.op == "prod" else Term("origin") if fold.sort != NUMBER else normalised(branch, empty)
        return whole

    def _mean(self, branch: Branch, mean: Term) -> Term:
        def prepared(inner: Branch, body: Term, b: Term) -> Term:
            links = [body, self.normal(inner, body)]
            if is_conditional(mean):
                links.append(Agreement(self.prover, mean.args[1], b, mean.args[2]).moved(inner, links[-1]))
            return chained(inner, *links, simplified(inner, links[-1], b))

        plain = under_mean(self.prover, branch, mean, prepared)
        body, b = plain.args[0].args
        plain = mean_like(plain, arranged(branch, body, b), b)
        spread = branch.axiom("linearity", plain).args[1]
        if not is_same(branch, plain, spread):
            return chained(branch, mean, plain, spread, self.normal(branch, spread))
        for rule in (self._without_condition, self._by_tower, self._by_independence, self._by_law, self._by_value):
            for other in rule(branch, plain):
                result = self.normal(branch, other)
                if branch.knows(equal(plain, other)) and not is_same(branch, plain, result):
                    return chained(branch, mean, plain, other, result)
        return plain

    def _without_condition(self, branch: Branch, mean: Term) -> Iterator[Term]:
        if is_conditional(mean) and is_independent(self.prover, branch, mean.args[0], mean.args[1]):
            branch.axiom("independence", *mean.args)
            yield Term("E", mean.args[0])

    def _by_tower(self, branch: Branch, mean: Term) -> Iterator[Term]:
        """A conditional mean that is the only one in a known product is dropped. Otherwise all the rest is averaged."""
        body, b = mean.args[0].args
        inner = [x for x in means_in(body) if is_conditional(x) and x.args[2] == b]
        for given in inner:
            if is_conditional(mean) and is_same(branch, mean.args[1], given.args[1]):
                continue
            bare = substitute(with_hole(body, given, hole := hole_for(given)), {hole: instance(given.args[0], b)})
            is_alone = sum(is_same(branch, x.args[1], given.args[1]) for x in inner) == 1
            if (
                is_alone
                and (outer := towered(self.prover, branch, dropped := mean_like(mean, bare, b), given.args[1]))
                is not None
            ):
                again = under_mean(self.prover, branch, outer, lambda scope, term, _: self.normal(scope, term))
                if is_same(branch, again, mean):
                    chained(branch, dropped, outer, again)
                    yield dropped
            if (outer := towered(self.prover, branch, mean, given.args[1])) is not None:
                again = under_mean(self.prover, branch, outer, lambda scope, term, _: self.normal(scope, term))
                if random_names(_outside_means(again.args[0].args[0])) < random_names(_outside_means(body)):
                    yield chained(branch, mean, outer, again)

    def _by_independence(self, branch: Branch, mean: Term) -> Iterator[Term]:
        """Average first over one of two independent sources, with what the other determines held fixed."""
        body, b = mean.args[0].args
        if len({x for x in body.walk() if x.is_element and b in x.args}) < 2 and not any(
            x.op == "sum" for x in body.walk()
        ):
            return
        for pair in independent_pairs(self.prover, branch, mean.args[0]):
            held = max(pair, key=lambda source: self._is_held(branch, source))
            if is_conditional(mean) and is_same(branch, mean.args[1], held):
                continue
            if (outer := towered(self.prover, branch, mean, held)) is not None:
                again = under_mean(self.prover, branch, outer, lambda scope, term, _: self.normal(scope, term))
                after = means_in(again.args[0].args[0])
                if sum(map(is_conditional, after)) <= sum(map(is_conditional, means_in(body))):
                    yield chained(branch, mean, outer, again)

    def _is_held(self, branch: Branch, source: Term) -> tuple[bool, bool]:
        """Of two sources, the past is held fixed. Otherwise it is the one that no hypothesis averages or replaces."""
        averaged = (random_names(each.body) for each in self.prover.hypotheses(branch, "same_law"))
        return source.sort == FAMILY or time_of(source) is not None, not any(random_names(source) & x for x in averaged)

    def _by_value(self, branch: Branch, mean: Term) -> Iterator[Term]:
        """A hypothesis says what the mean is."""
        for each in self.prover.hypotheses(branch, "==") if not is_conditional(mean) else ():
            for side, value in (each.body.args, each.body.args[::-1]):
                if side.op in MEANS and random_names(side) == random_names(mean) and not has_probability(value):
                    values = match(branch, side, each.variables, mean)
                    if values is not None and each.use(self.prover, branch, values | each.at(OMEGA)) is not None:
                        yield substitute(value, values)

    def _by_law(self, branch: Branch, mean: Term) -> Iterator[Term]:
        body, b = mean.args[0].args
        for each in self.prover.hypotheses(branch, "same_law") if not is_conditional(mean) else ():
            for values in each.places(branch, [body]) if random_names(body) & random_names(each.body) else ():
                law = substitute(each.body, values)
                kept, dropped = sorted(law.args, key=lambda x: (len(x.free), x.nodes, repr(instance(x, OMEGA))))
                pattern, old = body, instance(dropped, b)
                for spelling in {
                    x for x in body.walk() if x.op == old.op and x.free <= body.free and is_same(branch, x, old)
                }:
                    pattern = with_hole(pattern, spelling, hole_for(old))
                if b not in pattern.free and each.use(self.prover, branch, values | each.at(OMEGA)) is not None:
                    branch.axiom("equal_laws", *law.args, pattern, hole_for(old))
                    yield mean_like(mean, substitute(pattern, {hole_for(old): instance(kept, b)}), b)


def _outside_means(term: Term) -> Term:
    return Term("and", *(equal(x, x) for x in _elements(term)))


def _elements(term: Term) -> Iterator[Term]:
    if term.is_element and term.sort in ("number", "vector"):
        yield term
    elif term.op not in MEANS:
        yield from (found for arg in term.args for found in _elements(arg))


def _may_change(term: Term) -> bool:
    return has_means(term) or _has_a_fold(term)


@lru_cache(maxsize=1 << 14)
def _has_a_fold(term: Term) -> bool:
    return term.op in ("sum", "prod", "forall") or any(map(_has_a_fold, term.args))
