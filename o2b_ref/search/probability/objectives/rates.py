"""Rates over T rounds: a fact about the means in each round, which is then added up as one about plain sequences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from operator import and_

from ....kernel.polynomials import Poly
from ....kernel.probability import mean_like
from ....kernel.terms import NUMBER, ONE, RELATIONS, ZERO, Term, substitute
from ...branch import Branch, excess, subterms
from ...functions.spans import ratio
from ...polynomial.elimination import split
from ...shapes import normalised, sums_in
from ...sums.potentials import cancelled
from ..abstraction import Abstraction
from ..matching import is_same, match
from ..monomials import arranged
from ..parts import MEANS, as_mean, has_means, means_in, outcomes_of
from ..proving import Averaging
from ..rewriting import Rewriter
from ..scopes import assuming, in_range, privately, settled
from .averages import of_averages, of_minima
from .iterates import Update, up_to_the_goal, updates
from .method import Method
from .recurrences import below_an_exponential, by_round, contracted, inherited, telescoped
from .rounds import Progress, Rounds
from .steps import by_noise

_SECONDS = (1.2, 3.0, 5.0, 5.0)  # for the algebra, at each level


def over_rounds(prover: Averaging, branch: Branch, goal: Term, level: int) -> bool:
    def method(update: Update, inner: Branch) -> bool:
        restated = _spreading(prover).restated(inner, goal)
        return _Rate(prover, inner, update, restated.after, level).prove() and restated.backwards(inner)

    rules = [up_to_the_goal(prover, branch, update, goal) for update in updates(prover, branch)]
    return any(privately(branch, goal, partial(method, update)) for update in rules)


class _Rate:
    """The goal, and each fact that is found for it, has its means spread by linearity."""

    def __init__(self, prover: Averaging, branch: Branch, update: Update, goal: Term, level: int) -> None:
        self.prover, self.branch, self.update, self.goal, self.level = prover, branch, update, goal, level
        self._averages = self._spread(branch, [*of_averages(prover, branch, [goal]), *of_minima(prover, branch, goal)])
        self.method = Method(prover, branch, update, goal)
        self._constants = [fact for fact in prover.facts.stated(branch, goal) if _is_about_constants(fact)]
        self._ends: list[Term] | None = None  # the facts about the first and the last iterate

    def prove(self) -> bool:
        return any(self._from(progress) for progress in dict.fromkeys(Rounds(self.method, self._averages).candidates()))

    def _from(self, progress: Progress) -> bool:
        if not (always := self._always(progress.fact(self.update))):
            return False
        if progress.gap == ZERO and self.update.t in progress.weight.free:
            return self._by_induction(progress, always[0])
        if self._ends is None:
            self._ends = self._proved(self.branch, self.method.boundaries(progress.potential))
            for fact in (x.body for x in self.prover.hypotheses(self.branch, "smooth") if not x.layers):
                self._constants += [fact.args[1] >= 0] * self.prover.from_facts(
                    self.branch, fact.args[1] >= 0, [fact], 0
                )
        totals = self._contracted(progress) if progress.gap == ZERO else self._telescoped(progress)
        if any(self._by_a_total(total, self._ends) for total in totals):
            return True
        return self._by_algebra(self.branch, self.goal, [*always, *self._averages, *self._ends])

    # One round

    def _proved(self, branch: Branch, relations: Iterable[Term]) -> list[Term]:
        prover = self.prover
        return self._spread(
            branch, (x for x in relations if branch.knows(x) or by_noise(prover, branch, x, self.level))
        )

    def _spread(self, branch: Branch, facts: Iterable[Term]) -> list[Term]:
        restated = (_spreading(self.prover).restated(branch, fact) for fact in list(facts))
        return [each.after for each in restated if each.forwards(branch)]

    def _up_to(self, last: Term, method: Callable[[Branch, Term], list[Term]]) -> list[Term]:
        k = self.prover.new_index()

        def in_a_round(inner: Branch) -> list[Term]:
            inner.indices.append(k)
            return method(inner, k)

        return in_range(self.branch, k, self.update.first, last, in_a_round)

    def _always(self, relation: Term) -> list[Term]:
        return self._up_to(self.update.last, lambda inner, k: self._proved(inner, [self.update.at(relation, k)]))

    def _by_algebra(self, branch: Branch, goal: Term, facts: list[Term]) -> bool:
        if self.prover.refuter.easy(branch, goal):
            return True
        facts = [*facts, *self._constants, *(x for x, _ in branch.stated[len(self.branch.stated) :] if x.op == "and")]
        names = _Numbers(branch, [goal, *facts])
        effort = 2 if self.level or (sums_in(goal) and not has_means(goal)) else 1
        return self.prover.algebra.prove(branch, goal, facts, effort, _SECONDS[self.level], names)

    # All rounds

    def _contracted(self, progress: Progress) -> Iterator[Term]:
        update, easy = self.update, self.prover.refuter.easy
        if progress.floor is not None and self.prover.has_sign(self.branch, progress.weight >= 0):
            easy(self.branch, (count := normalised(self.branch, update.last - update.first + 1)) >= 0)
            if any(part.op == "exp" for part in subterms(self.goal)):
                bounds = below_an_exponential(self.branch, progress.weight, count)
                self._constants += bounds.args if settled(self.branch, bounds) else ()
            above = progress.potential - progress.floor
            self._constants.append(progress.weight >= 0)
            total = contracted(self.branch, above, update.t, update.first, update.last, progress.weight)
            yield from [total] if total is not None and settled(self.branch, total) else []

    def _telescoped(self, progress: Progress) -> Iterator[Term]:
        """Where the weights grow, the potential is measured from a bound that holds in each round."""
        branch, update, t = self.branch, self.update, self.update.t
        gap, cost = (_spreading(self.prover)(branch, x) for x in (progress.gap, progress.cost))
        written = [x for fact in (self.goal, *self._averages) for x in subterms(fact) if x.op == "sum"]
        if not self.prover.refuter.easy(branch, update.first <= update.last):
            return
        growth = update.at(progress.weight, t + 1) - progress.rate
        is_steady = not branch.algebra.poly(growth).terms
        for level in [ZERO] if is_steady else [*self.method.diameters(), ZERO]:
            potential = progress.potential - level
            start, end = progress.weight * potential, progress.rate * update.at(potential, t + 1)
            if is_steady or self._up_to(update.last - 1, partial(self._link, potential, growth, level != ZERO)):
                paid = cost + (progress.weight - progress.rate) * level
                if any(is_same(branch, x, Term("sum", gap, t, update.first, update.last)) for x in written):
                    parts = [(gap, ONE), *by_round(branch, -paid, t)]
                else:
                    parts = by_round(branch, gap - paid, t)
                fact = telescoped(branch, t, update.first, update.last, parts, start, end)
                yield from [fact] if settled(branch, fact) else []

    def _link(self, potential: Term, growth: Term, is_bounded: bool, branch: Branch, k: Term) -> list[Term]:
        """That the change of the weight after round k, times the next potential, is not positive."""
        change, value = self.update.at(growth, k), self.update.at(potential, k + 1)
        sign, size = (change >= 0, value <= 0) if is_bounded else (change <= 0, value >= 0)
        branch.indices[-1] = normalised(branch, k + 1)
        if self._by_algebra(branch, sign, []) and by_noise(self.prover, branch, size, 0):
            branch.sign(change * value)
        return [change * value <= 0]

    def _by_a_total(self, total: Term, ends: list[Term]) -> bool:
        """Take multiples of the facts off the goal, each to cancel one mean or sum. The rest is about constants."""
        branch, poly = self.branch, self.branch.algebra.poly
        gap, multiples = excess(self.goal)[0], list[Term]()
        rest = poly(gap)
        for fact in (*self._averages, total, *ends):
            slack = excess(fact)[0]
            paid = poly(slack).unknowns & rest.unknowns - (poly(gap).unknowns if fact in ends else set())
            for x in sorted(x for x in paid if has_means(branch.algebra.atoms[x])):
                own, whole = split(poly(slack), x), split(rest, x)
                factor = _quotient(branch, whole[1], own[1]) if len(own) == len(whole) == 2 else None
                if factor is not None and not has_means(factor) and self._by_algebra(branch, factor >= 0, []):
                    multiples.append(factor * slack)
                    rest = cancelled(branch, rest - poly(factor * slack))
                    break
        left = [fact for fact in ends if poly(excess(fact)[0]).unknowns & rest.unknowns]
        if not multiples or any(x.op == "sum" and has_means(x) for x in branch.atoms_of(rest)):
            return False
        parts = Term("+", branch.term_of(rest), ZERO, *multiples)
        if self._is_not_negative(rest, left):
            branch.sign(parts)
            if self._by_algebra(branch, gap >= parts, []):
                branch.sign(parts + (gap - parts))
        return branch.knows(self.goal)

    def _is_not_negative(self, rest: Poly, facts: list[Term]) -> bool:
        """The factors that all its terms share are taken off, if their sign is plain."""
        branch, term = self.branch, self.branch.term_of
        shared = reduce(and_, map(Counter, rest.terms)) if len(rest.terms) > 1 else Counter[int]()
        factor = Poly.of(1, *shared.elements())
        if (reduced := ratio(rest, factor)) is None or not self.prover.refuter.easy(branch, term(factor) >= 0):
            factor, reduced = Poly.of(1), rest
        if self._by_algebra(branch, term(reduced) >= 0, facts):
            branch.sign(term(factor) * term(reduced))
        return branch.knows(term(rest) >= 0)

    def _by_induction(self, progress: Progress, always: Term) -> bool:
        """For a bound on the last iterate, when the step size changes."""
        branch, update, t = self.branch, self.update, self.update.t
        places = (match(branch, progress.potential, [t], mean) for mean in means_in(self.goal))
        for last in (place[t] for place in places if place is not None):
            for n in (x for x in last.free if x.op == "int" and x not in normalised(branch, last - x).free):
                gap = substitute(excess(self.goal)[0], {n: normalised(branch, t + n - last)})
                step = partial(self._step, progress, always, gap)
                if self._proved(branch, [update.at(gap, update.first) >= 0]) and self._up_to(last - 1, step):
                    self.prover.refuter.easy(branch, update.first <= last)
                    inherited(branch, gap, t, update.first, last)
                    return settled(branch, self.goal)
        return False

    def _step(self, progress: Progress, always: Term, gap: Term, branch: Branch, k: Term) -> list[Term]:
        before, after = (self.update.at(gap, x) >= 0 for x in (k, k + 1))
        self.prover.refuter.easy(branch, k <= self.update.last)
        facts = [branch.axiom("forall_instance", always, k).args[1], before]
        facts += self._proved(branch, [self.update.at(progress.potential, k) >= 0])
        return assuming(branch, [before], lambda inner: [after] * self._by_algebra(inner, after, facts))


def _quotient(branch: Branch, above: Poly, below: Poly) -> Term | None:
    """If the division is exact, or by a monomial."""
    if (exact := ratio(above, below)) is not None:
        return branch.term_of(exact)
    inverse = branch.algebra.poly(ONE / branch.term_of(below))
    return branch.term_of(cancelled(branch, above * inverse)) if len(below.terms) == 1 else None


def _spreading(prover: Averaging) -> Rewriter:
    """Unlike the normal form, this leaves a squared distance whole."""
    return Rewriter(prover, has_means, _by_linearity)


def _by_linearity(branch: Branch, term: Term) -> Term | None:
    if term.op not in MEANS:
        return None
    mean = as_mean(term)
    body, b = mean.args[0].args
    return branch.axiom("linearity", mean_like(mean, arranged(branch, body, b), b)).args[1]


def _is_about_constants(fact: Term) -> bool:
    body = fact.args[0] if fact.op == "forall" else fact
    return body.op in RELATIONS and not outcomes_of(fact) and not any(x.op in (*MEANS, "vector") for x in fact.walk())


class _Numbers(Abstraction):
    """A function's value at a fixed point is a plain number too."""

    def __call__(self, term: Term, bound: frozenset[Term] = frozenset()) -> Term:
        if term.sort == NUMBER and term.op in ("call", "norm", "dot"):
            return self._mean(term, bound & term.free)
        return super().__call__(term, bound)
