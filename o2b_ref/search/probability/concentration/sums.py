"""The lemmas for the tail of a sum: Hoeffding, Azuma, Bernstein, Bennett, Freedman and Ville."""

from __future__ import annotations

from collections.abc import Iterator

from ....kernel.polynomials import Poly
from ....kernel.terms import ONE, ZERO, Term, instance
from ....language.randomness import OMEGA
from ...branch import Branch, excess
from ...functions.spans import distinct
from ...shapes import normalised
from .estimates import Estimates, by_part
from .lemmas import INDEX, Effort, Lemma, exponent_of
from .moments import proxies
from .quotients import divided
from .series import Series, series_of
from .tails import TIME, Choice, Tail


def of_a_sum(
    effort: Effort, branch: Branch, tail: Tail, series: Series, now: Term, level: Term, target: Term
) -> Iterator[Choice]:
    """`now` is the number of terms in the tail's sum."""
    each, whole = series.estimates(effort.prover, branch), Estimates(effort.prover, branch)
    x, n, delay = series.term, series.length, series.delay

    def placed(m: Term, variances: list[Term]) -> Iterator[tuple[Term, Term, Term]]:
        """The centre of the sum, how far the threshold is above it, and a bound on the sum of the variances."""
        centre = series.total(each, m, now)
        totals = (v for variance in variances for v in whole.stated_above(series.total(each, variance)))
        if {OMEGA, TIME}.isdisjoint((a := normalised(branch, level - centre)).free):
            yield from ((centre, a, v) for v in distinct(branch, totals) if OMEGA not in v.free)

    if tail.proviso is not None:
        yield from _with_a_proviso(branch, each, tail.proviso, series, level)
        return
    for m, proxy in proxies(effort, each, x):
        for centre, a, v in placed(m, [proxy]):
            if delay is None:
                yield Choice(Lemma("sub-gaussian-sum", X=x - m, V=proxy, v=v, a=a, n=n), centre)
            else:
                lemma = Lemma("sub-gaussian-martingale", delay, X=x - m, V=proxy, v=v, a=a, T=n)
                yield Choice(lemma, centre, shift=series.shift)
    has_a_logarithm = any(z.op == "log" for y in target.walk() if y.op == "exp" for z in y.walk())
    name = "bennett" if has_a_logarithm else "bernstein-moments"
    for m in each.stated_above(each.mean(x)):
        for y in distinct(branch, [x - m, *([x] if delay is None else [])]):
            for b in (b for b in each.above(y, each.is_new) if {OMEGA, INDEX}.isdisjoint(b.free)):
                second = each.mean(y**2)
                by_range = (each.mean((low + high) * y - low * high) for low, high in each.ranges(y))
                for centre, a, v in placed(m, [z for mean in (second, *by_range) for z in each.stated_above(mean)]):
                    if delay is None:
                        yield Choice(Lemma(name, X=y, m=m - x + y, b=b, v=v, a=a, n=n), centre)
                    else:
                        lemma = Lemma("freedman", delay, X=y, V=second, b=b, v=v, a=a, T=n)
                        yield Choice(lemma, centre, shift=series.shift)
    if delay is not None:
        yield from _along_a_line(each, series, now, level, target)


def _with_a_proviso(branch: Branch, each: Estimates, proviso: Term, series: Series, level: Term) -> Iterator[Choice]:
    """Freedman's inequality, where the event bounds the sum of the variances."""
    parts = by_part(branch, branch.algebra.poly(-excess(proviso)[0]), lambda atom: OMEGA in atom.free)
    v = -branch.term_of(parts.pop((), Poly()))
    spent = next(series_of(each.prover, branch, v - excess(proviso)[0]), None)
    if spent is not None and series.delay is not None and TIME not in (level + v).free:
        for b in each.above(series.term, each.is_new):
            if {OMEGA, INDEX}.isdisjoint(b.free):
                lemma = Lemma("freedman", series.delay, X=series.term, V=spent.term, b=b, v=v, a=level, T=series.length)
                yield Choice(lemma, shift=series.shift)


def _along_a_line(each: Estimates, series: Series, now: Term, level: Term, target: Term) -> Iterator[Choice]:
    """Ville's inequality for the exponential of the sum, with the part of the threshold that grows taken off."""
    branch, poly, drift = each.branch, each.branch.algebra.poly, ZERO
    for monomial, c in by_part(branch, poly(level), lambda atom: not atom.free.isdisjoint(now.free)).items():
        grows = branch.term_of(Poly.of(1, *monomial))
        if grows.op == "sum" or poly(grows) == poly(now):
            drift += branch.term_of(c) * (instance(grows, INDEX - series.shift) if grows.op == "sum" else ONE)
    centre = series.total(each, drift, now)
    a = normalised(branch, level - centre)
    rate = divided(branch, -exponent_of(branch, target), a)
    if TIME not in a.free and all(x.op != "log" for x in rate.walk()):
        y = rate * (series.term - drift)
        lemma = Lemma("ville-exponential", series.delay or 0, Y=y, x=rate * a, T=series.length)
        yield Choice(lemma, centre, rate, series.shift)
