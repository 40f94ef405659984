"""Noise: a random term less its mean. Times anything that is known where the mean is taken, it has the mean 0."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ....kernel.functions import inner
from ....kernel.probability import mean_like
from ....kernel.terms import NUMBER, OUTCOME, VECTOR, ZERO, Term, equal, instance, substitute
from ....language.randomness import OMEGA
from ...branch import Branch
from ...congruence import hole_for
from ...functions.spans import distinct
from ..information import Agreement, is_known
from ..matching import is_same
from ..means import is_conditional, towered, under_mean
from ..parts import means_in, with_hole
from ..proving import Averaging
from ..scopes import chained

_MAX_MEANS = 24


class Noise(NamedTuple):
    """At some outcome, `mean` is the mean of `value` given the information, or the plain mean if there is none."""

    value: Term
    mean: Term
    information: Term | None

    @property
    def term(self) -> Term:
        return self.value - self.mean


def noises(prover: Averaging, branch: Branch, terms: Sequence[Term], b: Term) -> list[Noise]:
    """One for each mean in the terms, which are at the outcome b, and for each mean under those."""
    found: list[Noise] = []
    means = distinct(branch, means_in(*terms))
    for at in range(_MAX_MEANS):
        if at < len(means) and (noise := _noise(prover, branch, means[at], b)) is not None:
            found.append(noise)
            means = distinct(branch, [*means, *means_in(noise.value)])
    return found


def _noise(prover: Averaging, branch: Branch, mean: Term, b: Term) -> Noise | None:
    """An independent draw is noise given all that it is independent of."""
    value = instance(mean.args[0], b)
    if is_conditional(mean):
        return Noise(value, mean, mean.args[1]) if b not in mean.args[0].free else None
    c = prover.new_variable(OMEGA)
    body = instance(mean.args[0], c)
    if not any(c in x.free for x in means_in(body)):
        for draw, information in _draws(prover, branch, body, c):
            noise = Noise(substitute(draw, {c: b}), mean, information)
            if _is_the_mean(prover, branch, noise, b):
                return noise
    return None if b in mean.free else Noise(value, mean, None)


def _draws(prover: Averaging, branch: Branch, body: Term, c: Term) -> Iterator[tuple[Term, Term]]:
    """The body, perhaps with a term of the same law in it, and information of which that is said to be independent."""
    ground = [fact for fact, _ in branch.stated]
    bodies = [body]
    for law in (fact for fact in ground if fact.op == "same_law"):
        for old, new in (law.args, law.args[::-1]):
            hole = hole_for(old.args[0])
            if c not in (pattern := with_hole(body, instance(old, c), hole)).free:
                bodies.append(substitute(pattern, {hole: instance(new, c)}))
    for each, pair in product(bodies, (fact.args for fact in ground if fact.op == "independent")):
        for source, information in (pair, pair[::-1]):
            if source.op == "random" and _elements(each, c) <= _elements(instance(source, c), c):
                yield each, information


def _elements(term: Term, c: Term) -> set[str]:
    return {x.name for x in term.walk() if x.is_element and c in x.args}


def _is_the_mean(prover: Averaging, branch: Branch, noise: Noise, b: Term) -> bool:
    """Make it known that the noise's mean is that of its value."""
    given = Term("E", Term("random", noise.value, b), *([] if noise.information is None else [noise.information, b]))
    if not branch.knows(equal(given, noise.mean)):
        mine, other = (prover.means.normal(branch, x) for x in (given, noise.mean))
        if is_same(branch, mine, other):
            chained(branch, given, mine, noise.mean)
    return branch.knows(equal(given, noise.mean))


def is_known_at(prover: Averaging, branch: Branch, term: Term, b: Term, information: Term | None) -> bool:
    """Are all the random values and conditional means in the term known from the information?"""
    if b not in term.free:
        return True
    if information is None:
        return False
    if term.is_element or (term.op == "E" and is_conditional(term)):
        return term.sort in (NUMBER, VECTOR) and is_known(prover, branch, Term("random", term, b), information)
    return all(is_known_at(prover, branch, arg, b, information) for arg in term.args if arg.sort != OUTCOME)


def vanishes(prover: Averaging, branch: Branch, noise: Noise, factor: Term, b: Term, like: Term) -> bool:
    """Make it known that the noise times a known factor, both at the outcome b, has a mean of 0 like `like`."""

    def product_at(value: Term, others: Term) -> Term:
        weight, mean = (substitute(x, {b: others}) for x in (factor, noise.mean))
        return inner(weight, substitute(noise.value, {b: value}) / 1 - mean)

    def directly(scope: Branch, mean: Term) -> Term:
        """For a mean that is given the noise's own information."""
        a = mean.args[2] if is_conditional(mean) else b

        def moved(at: Branch, body: Term, c: Term) -> Term:
            for part in (factor, noise.mean) if is_conditional(mean) else ():
                old, new = (substitute(part, {b: x}) for x in (c, a))
                if old != new:
                    chained(at, old, Agreement(prover, mean.args[1], c, a).moved(at, old), new)
            weight, centre = (substitute(x, {b: c}) for x in (factor, noise.mean))
            value, hole = substitute(noise.value, {b: c}) / 1, hole_for(weight)
            at.axiom("congruence", inner(hole, value - centre), hole, weight, known := substitute(factor, {b: a}))
            at.axiom("congruence", inner(known, value - hole), hole, centre, substitute(noise.mean, {b: a}))
            return chained(at, body, inner(known, value - centre), product_at(c, a))

        under_mean(prover, scope, mean, moved)
        c = prover.new_variable(OMEGA)
        plain = mean_like(mean, product_at(c, a), c)
        spread = scope.axiom("linearity", plain).args[1]
        here = Noise(substitute(noise.value, {b: a}), substitute(noise.mean, {b: a}), noise.information)
        _is_the_mean(prover, scope, here, a)
        given, hole = mean_like(mean, substitute(noise.value, {b: c}), c), hole_for(noise.mean)
        if b not in noise.value.free:
            given = chained(scope, here.mean, given, scope.axiom("linearity", given).args[1])
        scope.axiom("congruence", inner(substitute(factor, {b: a}), hole - here.mean), hole, given, here.mean)
        return chained(scope, mean, plain, spread, ZERO)

    c = prover.new_variable(OMEGA)
    whole = mean_like(like, product_at(c, c), c)
    if noise.information is None or (is_conditional(like) and is_same(branch, like.args[1], noise.information)):
        directly(branch, whole)
    elif (outer := towered(prover, branch, whole, noise.information)) is not None:
        nothing = under_mean(prover, branch, outer, lambda scope, mean, _: directly(scope, mean))
        chained(branch, whole, outer, nothing, branch.axiom("linearity", nothing).args[1])
    return branch.knows(equal(whole, ZERO))
