"""Bounds on moment generating functions: the z with E exp(Y) ≤ exp(z), plain or given the past."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from ....kernel.operators import exp, log
from ....kernel.terms import ONE, ZERO, Term, instance, substitute
from ....language.randomness import OMEGA, time_of
from ...branch import INEQUALITIES, Branch
from ...functions.spans import ratio
from ...polynomial.elimination import split
from ...shapes import added, normalised
from ..consequences import has_evident_sign
from ..hypotheses import Hypothesis
from ..lifting import is_like
from ..matching import is_same, matches
from ..parts import means_in, random_names
from ..proving import Averaging
from ..scopes import for_any, settled
from .estimates import Estimates
from .lemmas import Effort, Lemma
from .series import series_of

_RATE = Term("real", name="s'")
_MAX_FOR_A_TERM = 6
_SECONDS_TO_COMPARE = 0.5  # for one bound, at the first level


class Moment(NamedTuple):
    """`establish` makes it known that the mean of exp(`base`) is at most exp(`exponent`), at every outcome."""

    base: Term
    exponent: Term
    establish: Callable[[Branch], bool]
    like: Term | None = None  # equal to the base, and a constant away from the term in normal form

    def bound_for(self, term: Term) -> Term:
        """The exponent for a term that differs from the base by a constant."""
        return self.exponent + self.shift_to(term)

    def shift_to(self, term: Term) -> Term:
        return term - (self.base if self.like is None else self.like)


def exponent_under(mean: Term) -> Term | None:
    """The Y of E exp(Y), at `OMEGA`."""
    body = instance(mean.args[0], OMEGA) if mean.op == "E" else mean
    return body.args[0] if mean.op == "E" and body.op == "exp" else None


def by_moments(effort: Effort, branch: Branch, mean: Term, target: Term) -> bool:
    """Prove that the mean of an exponential is at most a target."""
    past, outcome = mean.args[1:] or (None, None)
    here = {} if outcome is None else {outcome: OMEGA}
    if (term := exponent_under(mean)) is None or (past is not None and time_of(past) is None):
        return False
    term, estimates = substitute(term, here), Estimates(effort.prover, branch, past)
    for moment in moments(effort, estimates, term):
        shift = normalised(branch, moment.shift_to(term))
        if (time := None if past is None else time_of(past)) is None:
            lemma = Lemma("exp-shift", Y=moment.base, Z=term, c=shift, d=moment.exponent)
        else:
            lemma = Lemma("exp-shift-conditional", Y=moment.base, C=shift, D=moment.exponent, t=time)
        bound = substitute(lemma.conclusion.args[1], {} if outcome is None else {OMEGA: outcome})
        with effort.prover.refuter.clock.at_most(_SECONDS_TO_COMPARE * (effort.level + 1) ** 2):
            effort.is_below(branch, bound, target)
        if branch.knows(bound <= target) and moment.establish(branch) and effort.apply(branch, lemma, outcome):
            branch.sign((target - bound) + (bound - mean))
            return branch.knows(mean <= target)
    return False


def moments(effort: Effort, estimates: Estimates, term: Term, *, quadratic: bool = False) -> Iterator[Moment]:
    """For a term at `OMEGA`. With `quadratic`, only those that may be of the second degree in its scale."""
    scale, new = estimates.factored(term)
    if new == ZERO:
        return
    yield from _stated(effort, estimates, scale, new)
    if estimates.past is None:
        yield from _of_a_sum(effort, estimates, scale * new, quadratic)
        yield from _of_a_pair(effort, estimates, scale, new, quadratic)
    ranges = estimates.ranges(new)
    for s, x, low, high in chain(((scale, new, *ends) for ends in ranges), estimates.products(scale * new)):
        if (time := _time(estimates)) is None:
            yield _by(effort, Lemma("hoeffding-lemma", X=x, a=low, b=high, s=s))
        else:
            yield _by(effort, Lemma("hoeffding-lemma-conditional", X=x, A=low, B=high, s=s, t=time))
    if not quadratic and OMEGA not in scale.free:
        if (ZERO, ONE) in ranges and estimates.past is None:
            yield _by(effort, Lemma("bernoulli-moment", X=new, s=scale))
        yield from _by_second_moments(effort, estimates, scale, new)


def sub_gaussian(prover: Averaging, branch: Branch, means: Sequence[Term], _: Sequence[Term]) -> Iterator[Term]:
    """A source of facts: the first bound at hand on each mean of an exponential that no hypothesis speaks of."""
    effort, stated = Effort(prover, 0), means_in(*(each.body for each in prover.hypotheses(branch)))
    for mean in means if prover.with_library else ():
        past, outcome = mean.args[1:] or (None, None)
        if (term := exponent_under(mean)) is None or any(is_same(branch, mean, other) for other in stated):
            continue
        if past is None or time_of(past) is not None:
            term = term if outcome is None else substitute(term, {outcome: OMEGA})
            estimates = Estimates(prover, branch, past)
            for moment in islice(moments(effort, estimates, term, quadratic=True), 1):
                bound = exp(estimates.stated_above(moment.bound_for(term))[0])
                bound = bound if outcome is None else substitute(bound, {OMEGA: outcome})
                yield from [mean <= bound] * by_moments(effort, branch, mean, bound)


def proxies(effort: Effort, estimates: Estimates, term: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs m, v for which the term less m should be sub-Gaussian on the right, with the variance proxy v."""
    branch = estimates.branch
    branch.assume(_RATE > 0)
    (rate,) = branch.algebra.poly(_RATE).unknowns
    for moment in moments(effort, estimates, _RATE * term, quadratic=True):
        powers = [branch.term_of(x) for x in split(branch.algebra.poly(moment.bound_for(_RATE * term)), rate)]
        if len(powers) == 3 and powers[0] == ZERO and not any(_RATE in x.free for x in powers):
            yield from ((m, normalised(branch, powers[2] * 2)) for m in estimates.stated_above(powers[1]))


def stated_rates(estimates: Estimates, term: Term) -> Iterator[Term]:
    """The s for which a hypothesis speaks of the mean of exp(s·term), and of no other rate."""
    scale, new = estimates.factored(term)
    for _, values, inside, _ in _hypotheses(estimates, new):
        own, part = estimates.factored(substitute(inside, values))
        rate = ratio(estimates.branch.algebra.poly(own), estimates.branch.algebra.poly(scale))
        if is_same(estimates.branch, part, new) and not any(x.name.startswith("?") for x in own.free):
            yield own / scale if rate is None else estimates.branch.term_of(rate)


def _time(estimates: Estimates) -> Term | None:
    return None if estimates.past is None else time_of(estimates.past)


def _by(effort: Effort, lemma: Lemma, *before: Callable[[Branch], bool]) -> Moment:
    mean, bound = lemma.conclusion.args
    base = instance(mean.args[0], OMEGA).args[0]
    return Moment(base, bound.args[0], lambda branch: all(x(branch) for x in before) and effort.apply(branch, lemma))


def _hypotheses(estimates: Estimates, new: Term) -> Iterator[tuple[Hypothesis, dict[Term, Term], Term, Term]]:
    """Each that bounds the mean of an exponential, with values for its indices, the exponent and the bound."""
    for each in estimates.prover.hypotheses(estimates.branch, *INEQUALITIES, "=="):
        mean, bound = each.body.args[:: -1 if each.body.op[0] == ">" else 1]
        mean, bound = (mean.args[0], exp(bound)) if mean.op == "log" else (mean, bound)
        inside = exponent_under(substitute(mean, each.at(OMEGA)))
        if inside is not None and random_names(inside) >= random_names(new):
            indices = [x for x in each.variables if x.op == "int"]
            for values in matches(estimates.branch, inside, indices, [new]):
                if is_like(estimates.branch, substitute(mean, values | each.at(OMEGA)), estimates.mean(new)):
                    yield each, values, inside, substitute(bound, each.at(OMEGA))


def _stated(effort: Effort, estimates: Estimates, scale: Term, new: Term) -> Iterator[Moment]:
    poly = estimates.branch.algebra.poly
    for each, values, inside, bound in _hypotheses(estimates, new):
        rates = [x for x in each.variables if x not in values]
        if len(rates) > 1 or any(x.op != "real" for x in rates):
            continue
        own, part = estimates.factored(substitute(inside, values | dict.fromkeys(rates, ONE)))
        rate = ratio(poly(scale), poly(own))
        if rate is None or not is_same(estimates.branch, part, new) or (not rates and rate.constant != 1):
            continue
        values = values | dict.fromkeys(rates, estimates.branch.term_of(rate))
        if not any(OMEGA in x.free for x in values.values()):
            top = normalised(estimates.branch, substitute(bound, values))
            exponent = top.args[0] if top.op == "exp" else ZERO if top == ONE else log(top)
            yield Moment(substitute(inside, values), exponent, partial(_use, effort, each, values))


def _use(effort: Effort, each: Hypothesis, values: dict[Term, Term], branch: Branch) -> bool:
    def at(inner: Branch) -> list[Term]:
        return [] if (fact := each.use(effort.prover, inner, values | each.at(b))) is None else [fact]

    b = effort.prover.new_variable(OMEGA)
    conditions = (substitute(layer, values) for layer, x in each.layers if x is None and not random_names(layer))
    if not all(effort.prove(branch, condition) for condition in conditions):
        return False
    found = for_any(branch, b, at) if each.outcomes else at(branch)
    branch.stated += [(fact, False) for fact in found]
    return bool(found)


def _of_a_sum(effort: Effort, estimates: Estimates, term: Term, quadratic: bool) -> Iterator[Moment]:
    for series in series_of(effort.prover, estimates.branch, term):
        each = series.estimates(effort.prover, estimates.branch)
        for moment in islice(moments(effort, each, series.term, quadratic=quadratic), _MAX_FOR_A_TERM):
            for exponent in each.stated_above(moment.bound_for(series.term)):
                if OMEGA in exponent.free:
                    continue
                if series.delay is None:
                    lemma = Lemma("independent-sum", Y=series.term, c=exponent, n=series.length)
                else:
                    lemma = Lemma("martingale-sum", series.delay, Y=series.term, c=exponent, T=series.length)
                total = series.total(each, exponent)
                yield Moment(series.sum_of(series.term), total, partial(_summed, effort, lemma, total), term)


def _of_a_pair(effort: Effort, estimates: Estimates, scale: Term, new: Term, quadratic: bool) -> Iterator[Moment]:
    """One summand, and the others, where a hypothesis has two terms independent."""
    branch, sources = estimates.branch, effort.prover.hypotheses(estimates.branch, "independent")
    if new.op != "+" or not any(random_names(each.body) <= random_names(new) and not each.layers for each in sources):
        return
    y, z = (normalised(branch, scale * part) for part in (new.args[0], added(new.args[1:])))
    for left, right in zip(*(moments(effort, estimates, x, quadratic=quadratic) for x in (y, z)), strict=False):
        yield _by(effort, Lemma("independent-pair", Y=y, Z=z, c=left.bound_for(y), d=right.bound_for(z)))


def _summed(effort: Effort, lemma: Lemma, total: Term, branch: Branch) -> bool:
    mean, bound = lemma.conclusion.args
    if not (effort.is_below(branch, bound, exp(total)) and effort.apply(branch, lemma)):
        return False
    branch.sign((exp(total) - bound) + (bound - mean))
    return True


def _by_second_moments(effort: Effort, estimates: Estimates, scale: Term, new: Term) -> Iterator[Moment]:
    """Bennett's and Bernstein's lemmas, for the term less its mean and for the term itself."""
    if not has_evident_sign(effort.prover, estimates.branch, scale >= 0):
        scale, new = -scale, -new
    centre = estimates.stated_above(estimates.mean(new))[0]
    for x in (new,) if centre == ZERO else (new - centre, new):
        for b in (b for b in estimates.above(x, estimates.is_new) if OMEGA not in b.free):
            yield _quadratic(effort, estimates, Lemma("exp-bernstein", x=x, b=b, s=scale), x, scale)
            yield _quadratic(effort, estimates, Lemma("exp-bennett", x=x, b=b, s=scale), x, scale)
        if estimates.above(x, estimates.is_new) or estimates.above(scale * x, estimates.is_new):
            yield _quadratic(effort, estimates, Lemma("exp-bennett", x=scale * x, b=1, s=1), scale * x, ONE)


def _quadratic(effort: Effort, estimates: Estimates, pointwise: Lemma, x: Term, s: Term) -> Moment:
    """From a lemma that exp(s·x) ≤ 1 + s·x + c·x²."""
    c = pointwise.conclusion.args[1].args[-1].args[0]

    def surely(branch: Branch) -> bool:
        def at(inner: Branch) -> list[Term]:
            there = pointwise.at(b)
            return [there.conclusion] if effort.apply(inner, there) and settled(inner, there.conclusion) else []

        return bool(for_any(branch, b := effort.prover.new_variable(OMEGA), at))

    if (time := _time(estimates)) is None:
        return _by(effort, Lemma("quadratic-moment", X=x, s=s, c=c), surely)
    return _by(effort, Lemma("quadratic-moment-conditional", X=x, s=s, c=c, V=estimates.mean(x**2), t=time), surely)
