"""The lemmas that may bound a tail, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....kernel.operators import exp
from ....kernel.polynomials import Poly
from ....kernel.terms import ZERO, Term, substitute
from ....language.randomness import OMEGA
from ...branch import Branch
from ...functions.spans import distinct, ratio
from ...shapes import normalised, offset
from ..hypotheses import Hypothesis
from ..parts import has_means, random_names
from .estimates import Estimates, by_part
from .lemmas import INDEX, Effort, Lemma
from .moments import proxies, stated_rates
from .quotients import cancelled, divided
from .series import series_of
from .sums import of_a_sum
from .tails import TIME, Choice, Tail, is_exponential


def choices(effort: Effort, branch: Branch, tail: Tail, target: Term) -> Iterator[Choice]:
    """The likeliest come first."""
    estimates = Estimates(effort.prover, branch)
    level = estimates.normal(tail.threshold / tail.scale)
    is_sharp = is_exponential(effort, branch, tail.term, tail.threshold, target)
    for series in series_of(effort.prover, branch, tail.term) if is_sharp else ():
        if tail.span is None:
            yield from of_a_sum(effort, branch, tail, series, series.length, level, target)
        elif series.delay is not None and offset(branch, series.length, TIME) is not None:
            whole = replace(series, length=normalised(branch, substitute(series.length, {TIME: tail.span[1]})))
            yield from of_a_sum(effort, branch, tail, whole, series.length, level, target)
    if tail.proviso is None and tail.span is None:
        if is_sharp and tail.term.op != "abs":
            yield from _by_chernoff(effort, estimates, tail.term, level, target)
        elif not is_sharp:
            yield from _by_a_variance(estimates, tail.term, level, target)
    elif tail.proviso is None and TIME not in level.free and _is_adapted(effort, branch, tail.term):
        yield from _of_a_process(effort, branch, tail, level, target)


def _is_adapted(effort: Effort, branch: Branch, term: Term) -> bool:
    return any(random_names(term) & random_names(each.body) for each in effort.prover.hypotheses(branch, "known"))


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
