"""Facts about the means in a problem that follow at once: signs, and the means of what holds at every outcome."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel.probability import alike, mean_like
from ...kernel.terms import NUMBER, ONE, RELATIONS, ZERO, Term, equal, instance, substitute
from ...language.randomness import OMEGA
from ..branch import INEQUALITIES, Branch, subterms
from ..congruence import hole_for
from ..functions.spans import ratio
from ..polynomial.elimination import split
from .algebra import schema
from .folds import FIRST, LAST, over_the_range, sequence
from .hypotheses import Hypothesis, Values
from .lifting import compare_means, conditions_in, gap_of
from .matching import is_same
from .means import is_conditional, towered, under_mean
from .parts import has_means, means_in, outcomes_of, random_names, with_hole
from .proving import Averaging
from .rewriting import replace
from .scopes import assuming, chained, for_any, in_range, settled

_SIGNED = ("exp", "abs", "norm", "indicator", "max", "min", "sqrt", "length", "dual")


def has_evident_sign(prover: Averaging, branch: Branch, goal: Term) -> bool:
    """By the definitions of its parts, and the signs of sums and products."""
    for part in subterms(goal):
        if part.op in _SIGNED:
            branch.axiom("definition", part)
        elif part.op in ("sum", "prod") and part.sort == NUMBER and branch.first_time(("sign", part)):
            _sign_of_a_fold(prover, branch, part)
        elif part.op == "dot" and is_same(branch, *part.args):
            branch.axiom("vector_square", part.args[0])
        elif part.op == "/" and prover.refuter.easy(branch, part.args[1] > 0):
            branch.axiom("definition", ONE / part.args[1])
            branch.sign(part.args[0] * (ONE / part.args[1]))
    return prover.refuter.easy(branch, goal)


def _sign_of_a_fold(prover: Averaging, branch: Branch, fold: Term) -> None:
    k, a = prover.new_variable(fold.args[1]), sequence("a")
    body, (first, last) = instance(fold, k), fold.args[2:]

    def method(inner: Branch) -> list[Term]:
        add_instances(prover, inner, body)
        return [body >= 0] * has_evident_sign(prover, inner, body >= 0)

    if in_range(branch, k, first, last, method) and (
        fold.op == "sum" or prover.refuter.easy(branch, first - 1 <= last)
    ):
        needs = [over_the_range("forall", a >= 0), *([FIRST - 1 <= LAST] if fold.op == "prod" else [])]
        theorem = schema(tuple(needs), over_the_range(fold.op, a) >= 0)
        theorem.specialised(branch, {a.with_args(k): body, FIRST: first, LAST: last})


def add_instances(prover: Averaging, branch: Branch, term: Term) -> None:
    """The inequalities that are stated for a range, at the term's indices and outcomes."""
    for each in prover.hypotheses(branch, *INEQUALITIES):
        for values in each.places(branch, [term]) if each.variables and not has_means(each.body) else ():
            for outcome in outcomes_of(term) or [OMEGA]:
                each.use(prover, branch, values | each.at(outcome))


def signs(prover: Averaging, branch: Branch, mean: Term) -> Iterator[Term]:
    if mean.sort != NUMBER:
        return

    def evident(inner: Branch, goal: Term) -> bool:
        add_instances(prover, inner, goal)
        return has_evident_sign(prover, inner, goal)

    for op in (">", ">="):
        if (fact := compare_means(prover, branch, mean, op, lambda b: instance(mean.args[0], b), evident)) is not None:
            yield fact
            break
    if mean.args[0].args[0].op == "indicator":
        fact = compare_means(prover, branch, mean, ">=", lambda b: ONE - instance(mean.args[0], b), evident)
        yield from [] if fact is None else [fact]


def mean_of(prover: Averaging, branch: Branch, each: Hypothesis, values: Values, like: Term) -> list[Term]:
    """The mean of a relation that holds at every outcome, and of its square if it bounds a size."""
    gap, op = gap_of(each.body)
    gaps = [(gap, op)]
    if op != "==" and (size := gap.args[1].args[0]).op in ("abs", "norm"):
        gaps.append((gap.args[0] ** 2 - size**2, ">="))

    def holds(inner: Branch, goal: Term) -> bool:
        at = {**values, **each.at(prover.outcome_of(inner))}
        if each.use(prover, inner, at) is not None and len(gaps) > 1 and not inner.knows(goal):
            inner.axiom("definition", substitute(size, at))
            inner.sign(substitute(gap * (gap + size * 2), at))
        return inner.knows(goal)

    def at_an_outcome(term: Term, b: Term) -> Term:
        return substitute(term, {**values, **each.at(b)})

    facts = (compare_means(prover, branch, like, sign, partial(at_an_outcome, term), holds) for term, sign in gaps)
    return [fact for fact in facts if fact is not None]


def pointwise_relations(prover: Averaging, branch: Branch) -> list[Hypothesis]:
    found = prover.hypotheses(branch, *(op for op in RELATIONS if op != "!="))
    return [each for each in found if len(each.outcomes) == 1 and each.outcomes[0] in each.body.free]


def averaged(prover: Averaging, branch: Branch, terms: Sequence[Term]) -> Iterator[Term]:
    """The means of the hypotheses that share a random name with the terms, or with a conditional mean of theirs."""
    names = frozenset().union(*map(random_names, terms))
    links = (each.body for each in pointwise_relations(prover, branch) if has_means(each.body))
    names = names.union(*(random_names(link) for link in links if names & random_names(link)))
    for each in pointwise_relations(prover, branch):
        for values in each.places(branch, terms) if names & random_names(each.body) else ():
            for like in conditions_in(branch, *terms):
                yield from mean_of(prover, branch, each, values, like)


def averaged_throughout(prover: Averaging, branch: Branch, terms: Sequence[Term]) -> Iterator[Term]:
    """As `averaged`, at every index, and in normal form."""
    names = frozenset().union(*map(random_names, terms))
    for each in pointwise_relations(prover, branch):
        for like in conditions_in(branch, *terms) if each.variables and names & random_names(each.body) else ():

            def method(inner: Branch, values: Values, each: Hypothesis = each, like: Term = like) -> list[Term]:
                return prover.facts.normal(inner, mean_of(prover, inner, each, values, like))

            yield from each.throughout(prover, branch, {}, method)


def conditioned(prover: Averaging, branch: Branch, mean: Term) -> Iterator[Term]:
    """Where a hypothesis bounds the conditional mean of one factor, and the others are known: a bound on the mean."""
    for each in pointwise_relations(prover, branch):
        if not has_means(each.body) or not random_names(each.body) & random_names(mean):
            continue
        for values in each.places(branch, [mean.args[0]]):
            givens = means_in(substitute(each.body, {**values, **each.at(OMEGA)}))
            for given in [x for x in givens if is_conditional(x) and random_names(x) <= random_names(mean)][:1]:
                if (outer := towered(prover, branch, mean, given.args[1])) is not None:
                    again = under_mean(prover, branch, outer, lambda inner, term, _: prover.means.normal(inner, term))
                    chained(branch, mean, outer, again)
                    yield from _bounded(prover, branch, mean, again, each, values)


def _bounded(
    prover: Averaging, branch: Branch, mean: Term, again: Term, each: Hypothesis, values: Values
) -> Iterator[Term]:
    body, b = again.args[0].args

    def by_the_hypothesis(inner: Branch) -> list[Term]:
        facts = prover.facts.normal(
            inner, [x for x in [each.use(prover, inner, {**values, **each.at(b)})] if x is not None]
        )
        return [found for fact in facts if fact.op in RELATIONS for found in _replaced(prover, inner, body, fact)][:1]

    for law in for_any(branch, b, lambda inner: assuming(inner, alike(mean, b), by_the_hypothesis)):
        relation = law.args[0].args[1] if is_conditional(mean) else law.args[0]
        branch.axiom("monotonicity", fact := relation.with_args(again, mean_like(mean, relation.args[1], b)))
        if settled(branch, fact) and settled(branch, result := replace(branch, fact, again, mean)):
            yield result


def _replaced(prover: Averaging, branch: Branch, body: Term, fact: Term) -> Iterator[Term]:
    """A relation between the body, and the body with the fact's other side in place of its conditional mean."""
    (gap, op), poly = gap_of(fact), branch.algebra.poly
    for given in filter(is_conditional, means_in(fact)):
        powers = split(poly(gap), min(poly(given).unknowns))
        spellings = [x for x in body.walk() if x.op == "E" and x.free <= body.free and is_same(branch, x, given)]
        if len(powers) != 2 or not (slope := powers[1].constant) or not spellings:
            continue
        value = branch.term_of(powers[0].scaled(-1 / slope))
        value = value if value.sort == given.sort else Term("origin")
        pattern, hole = body, hole_for(given)
        for spelling in spellings:
            pattern = with_hole(pattern, spelling, hole)
        bound = substitute(pattern, {hole: value})
        if op == "==":
            branch.axiom("congruence", pattern, hole, given, value)
            yield equal(body, bound)
        elif body.sort == NUMBER and (factor := ratio(poly(body - bound), poly(gap))) is not None:
            add_instances(prover, branch, body)
            for side in (">=", "<="):
                if has_evident_sign(prover, branch, Term(side, branch.term_of(factor), ZERO)):
                    branch.sign(branch.term_of(factor) * gap)
                    yield Term(side, body, bound)
