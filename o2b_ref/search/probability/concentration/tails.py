"""The lemmas that may bound one tail: the event that a random term reaches a threshold, at one time or at some time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ....kernel.operators import exp
from ....kernel.polynomials import Poly
from ....kernel.terms import ONE, ZERO, Term, instance, substitute
from ....language.randomness import OMEGA
from ...branch import INEQUALITIES, Branch, excess
from ...functions.spans import distinct, ratio
from ...shapes import normalised, offset
from ..consequences import has_evident_sign
from ..hypotheses import Hypothesis
from ..parts import has_means, random_names, with_hole
from .estimates import Estimates, by_part
from .lemmas import INDEX, Effort, Lemma, exponent_of
from .moments import proxies, stated_rates
from .quotients import cancelled, divided
from .series import Series, series_of

TIME = Term("int", name="t'")  # the index of an `exists`


@dataclass(frozen=True)
class Tail:
    """The event that `scale`·`term` ≥ `threshold`, at `OMEGA`. With `span`, it is so at some `TIME` in that range."""

    term: Term
    scale: Term
    threshold: Term
    span: tuple[Term, Term] | None = None
    proviso: Term | None = None  # a relation that holds too, such as a bound on the variance


class Choice(NamedTuple):
    """A lemma whose event should include the tail. It has `rate`·(term − `centre`) where the tail has its term."""

    lemma: Lemma
    centre: Term = ZERO
    rate: Term = ONE
    shift: int = 0  # the lemma's time less the tail's
    is_linear: bool = True  # if not, the inclusion is left to the prover
    needs: Term | None = None  # a bound on a mean in the lemma's bound, which brings that below the target


def tail_of(effort: Effort, branch: Branch, event: Term) -> Tail | None:
    if event.op == "exists":
        inner = tail_of(effort, branch, instance(event, TIME))
        return None if inner is None or inner.span else replace(inner, span=(event.args[2], event.args[3]))
    if event.op == "and" and len(event.args) == 2 and all(x.op in INEQUALITIES for x in event.args):
        main, proviso = sorted(event.args, key=lambda x: (x.op[0] == "<", has_means(x)))
        inner = tail_of(effort, branch, main)
        return None if inner is None else replace(inner, proviso=proviso)
    if event.op not in INEQUALITIES:
        return None
    gap = branch.algebra.poly(_spelt_out(effort, branch, excess(event)[0]))
    parts = by_part(branch, gap, lambda atom: OMEGA in atom.free)
    fixed = parts.pop((), Poly())
    for factor in (x.scaled(side) for x in parts.values() for side in (1, -1)):
        term = ratio(gap - fixed, factor)
        if term is not None and has_evident_sign(effort.prover, branch, branch.term_of(factor) > 0):
            return Tail(branch.term_of(term), branch.term_of(factor), branch.term_of(fixed.scaled(-1)))
    return Tail(branch.term_of(gap - fixed), ONE, branch.term_of(fixed.scaled(-1))) if parts else None


def _spelt_out(effort: Effort, branch: Branch, term: Term) -> Term:
    """With the sum in place of a random name that a hypothesis says is one."""
    hole = Term("real", name="h'")
    for each in effort.prover.hypotheses(branch, "=="):
        name, value = each.body.args
        if each.outcomes and name.is_element and any(x.op == "sum" and random_names(x) for x in value.walk()):
            for values in ({**found, **each.at(OMEGA)} for found in each.places(branch, [term])):
                term = substitute(with_hole(term, substitute(name, values), hole), {hole: substitute(value, values)})
    return term


def is_exponential(effort: Effort, branch: Branch, *terms: Term) -> bool:
    """Could the bound fall exponentially? Then `exp` or `log` occurs, or the target, the last term, is a number."""
    plain = (each.body for each in effort.prover.hypotheses(branch) if not random_names(each.body))
    parts = (part for term in (*terms, *plain) for part in term.walk())
    return not terms[-1].free or any(part.op in ("exp", "log") for part in parts)


def _is_adapted(effort: Effort, branch: Branch, term: Term) -> bool:
    return any(random_names(term) & random_names(each.body) for each in effort.prover.hypotheses(branch, "known"))


def choices(effort: Effort, branch: Branch, tail: Tail, target: Term) -> Iterator[Choice]:
    """The likeliest come first."""
    estimates = Estimates(effort.prover, branch)
    level = estimates.normal(tail.threshold / tail.scale)
    is_sharp = is_exponential(effort, branch, tail.term, tail.threshold, target)
    for series in series_of(effort.prover, branch, tail.term) if is_sharp else ():
        if tail.span is None:
            yield from _of_a_sum(effort, branch, tail, series, series.length, level, target)
        elif series.delay is not None and offset(branch, series.length, TIME) is not None:
            whole = replace(series, length=normalised(branch, substitute(series.length, {TIME: tail.span[1]})))
            yield from _of_a_sum(effort, branch, tail, whole, series.length, level, target)
    if tail.proviso is None and tail.span is None:
        if is_sharp and tail.term.op != "abs":
            yield from _by_chernoff(effort, estimates, tail.term, level, target)
        elif not is_sharp:
            yield from _by_a_variance(estimates, tail.term, level, target)
    elif tail.proviso is None and TIME not in level.free and _is_adapted(effort, branch, tail.term):
        yield from _of_a_process(effort, branch, tail, level, target)


def _of_a_sum(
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
        yield from _with_a_proviso(branch, each, tail.proviso, series, now, level)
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


def _with_a_proviso(
    branch: Branch, each: Estimates, proviso: Term, series: Series, now: Term, level: Term
) -> Iterator[Choice]:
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


def _by_chernoff(effort: Effort, estimates: Estimates, x: Term, level: Term, target: Term) -> Iterator[Choice]:
    """At the best rate for a sub-Gaussian term, or at one that is stated or that the target shows."""
    branch, poly = estimates.branch, estimates.branch.algebra.poly
    for m, v in proxies(effort, estimates, x) if x.op != "sum" else ():
        a = normalised(branch, level - m)
        if any(map(_has_a_condition, effort.prover.hypotheses(branch))):
            needs = estimates.mean(exp(a / v * (x - m))) <= exp((a / v) ** 2 * v / 2)
            yield Choice(Lemma("chernoff", X=x - m, s=a / v, a=a), m, needs=needs)
        yield Choice(Lemma("sub-gaussian-tail", X=x - m, v=v, a=a), m)
    for power in [atom for atom in branch.atoms_of(poly(target)) if atom.op == "exp"][:1]:
        slopes = by_part(branch, poly(power.args[0]), lambda atom: not atom.free.isdisjoint(level.free))
        terms = (c * Poly.of(-1, *monomial) for monomial, c in slopes.items() if monomial)
        shown = [branch.term_of(q) for part in terms if (q := ratio(part, poly(level))) is not None]
        for s in distinct(branch, (s for s in (*stated_rates(estimates, x), *shown) if s.free.isdisjoint(level.free))):
            rest = divided(branch, target, power) * exp(power.args[0] + s * level)
            needs = estimates.mean(exp(s * x)) <= normalised(branch, rest)
            yield Choice(Lemma("chernoff", X=x, s=s, a=level), needs=needs)


def _has_a_condition(each: Hypothesis) -> bool:
    """As one about a moment generating function near 0 has."""
    return has_means(each.body) and any(x is None and ZERO not in layer.args for layer, x in each.layers)


def _by_a_variance(estimates: Estimates, x: Term, level: Term, target: Term) -> Iterator[Choice]:
    """Markov's inequality for the square of a sum, or Cantelli's where the target divides by a sum."""
    branch = estimates.branch
    if any(part.op == "sum" for part in x.walk()):
        size = x.args[0] if x.op == "abs" else x
        square = (size if x.op in ("abs", "norm") else x - (m := estimates.normal(estimates.mean(x)))) ** 2
        a = level**2 if x.op in ("abs", "norm") else normalised(branch, level - m) ** 2
        needs = estimates.mean(square) <= cancelled(branch, a * target)
        yield Choice(Lemma("markov", X=square, a=a), is_linear=False, needs=needs)
    if x.op != "abs" and any(y.op == "/" and len(branch.algebra.poly(y.args[1]).terms) > 1 for y in target.walk()):
        for m in estimates.stated_above(estimates.mean(x)):
            for v in estimates.stated_above(Term("Var", Term("random", x, OMEGA))):
                yield Choice(Lemma("cantelli-bounds", X=x, m=m, v=v, a=normalised(branch, level - m)), m)


def _of_a_process(effort: Effort, branch: Branch, tail: Tail, level: Term, target: Term) -> Iterator[Choice]:
    """Ville's inequality, or Doob's where the target speaks of the last time. A size is also tried by its square."""
    assert tail.span is not None
    (first, last), x = tail.span, tail.term
    if (start := offset(branch, first, ZERO)) is None:
        return
    forms = [(x, level, True)]
    if not level.free.isdisjoint(cancelled(branch, target * level).free):
        forms.insert(0, (x.args[0] ** 2 if x.op == "abs" else x**2, level**2, False))
    if any(y.op == "max" for y in target.walk()):
        forms.insert(0, (Term("max", x, ZERO), level, False))
    layers = (layer for each in effort.prover.hypotheses(branch, "known") for layer, _ in each.layers)
    stated = {offset(branch, layer.args[2], ZERO) for layer in layers if layer.op == "forall"}
    has_folds = any(y.op in ("sum", "prod") for y in x.walk())
    begin = start - 1 if start - 1 in stated or (has_folds and start in stated) else start
    names = ["doob"] if last.free & target.free else ["ville", "doob"]
    for name in names:
        for process, a, is_linear in forms:
            moved = substitute(process, {TIME: INDEX + begin if begin else INDEX})
            lemma = Lemma(name, begin, M=moved, a=a, T=normalised(branch, last - begin))
            mean = lemma.conclusion.args[1].args[0]
            yield Choice(lemma, shift=-begin, is_linear=is_linear, needs=mean <= cancelled(branch, a * target))
