"""Second moments: variances are not negative, and the Cauchy-Schwarz inequality."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice
from math import prod

from ...kernel.functions import inner
from ...kernel.probability import mean_like
from ...kernel.terms import NUMBER, ONE, Term, equal, instance, substitute
from ...language.randomness import OMEGA
from ..branch import Branch
from ..shapes import factors, sums_in
from .algebra import schema
from .consequences import has_evident_sign, signs
from .induction import INDUCTING, by_induction
from .lifting import by_lifting, is_like
from .matching import is_same
from .means import is_conditional
from .parts import has_means, means_in, random_names
from .proving import Averaging
from .scopes import settled

_MAX_TRIPLES = 8
_INDUCTION_SECONDS = 1.5


def variances(prover: Averaging, branch: Branch, means: Sequence[Term], _: Sequence[Term]) -> Iterator[Term]:
    """Of each vector that has a mean, and of each term that has a conditional mean under another."""
    b = prover.new_variable(OMEGA)
    for mean in means:
        body = instance(mean.args[0], b)
        centres = [x for x in means_in(body) if is_conditional(x) and x.args[2] == b]
        for centre in [*centres, *([mean] if mean.sort != NUMBER else [])]:
            centred = instance(centre.args[0], b) - centre
            yield from signs(prover, branch, mean_like(mean, inner(centred, centred), b))


def orthogonal(prover: Averaging, branch: Branch, means: Sequence[Term]) -> Iterator[Term]:
    """The second moment of a sum of martingale differences, or of independent terms, by induction on its length."""
    for mean in means if INDUCTING not in branch.done else ():
        body = instance(mean.args[0], b := prover.new_variable(OMEGA))
        if not (_is_a_square(mean) or (body.op == "dot" and is_same(branch, *body.args))) or body.args[0].op != "sum":
            continue
        total, k, n = body.args[0], prover.new_index(), prover.new_index()
        (first, last), term = total.args[2:], instance(total, k)
        if b in first.free | last.free:
            continue
        partial_sum, centre = total.with_args(term, k, first, n), mean_like(mean, term, b)
        value = Term("sum", mean_like(mean, inner(term, term), b), k, first, n)
        if prover.hypotheses(branch, "independent"):
            centres = Term("sum", centre, k, first, n)
            value = value - Term("sum", inner(centre, centre), k, first, n) + inner(centres, centres)
        law = Term("forall", equal(mean_like(mean, inner(partial_sum, partial_sum), b), value), n, first - 1, last)
        with prover.refuter.clock.at_most(_INDUCTION_SECONDS):
            if prover.refuter.easy(branch, first - 1 <= last) and by_induction(prover, branch, law, 0):
                branch.axiom("forall_instance", law, last)
        yield from [fact] if branch.knows(fact := instance(law, last)) else []


def cauchy_schwarz(prover: Averaging, branch: Branch, means: Sequence[Term], _: Sequence[Term]) -> Iterator[Term]:
    """(E R)² ≤ E U · E V, where R² ≤ U·V at each outcome. V may be 1."""
    for r, p, q in islice(_triples(prover, branch, [mean for mean in means if mean.sort == NUMBER]), _MAX_TRIPLES):
        if _is_between(prover, branch, r, p, q):
            yield r**2 <= p * q


def _triples(prover: Averaging, branch: Branch, means: list[Term]) -> Iterator[tuple[Term, Term, Term]]:
    b = prover.new_variable(OMEGA)
    for mean in means:
        root = instance(mean.args[0], b)
        if root.op == "sqrt" or (root.op in ("norm", "abs") and sums_in(root)):
            p = mean_like(mean, root.args[0] if root.op == "sqrt" else root**2, b)
            yield from [(mean, p, ONE)] if list(signs(prover, branch, p)) else []
    squares = [mean for mean in means if list(signs(prover, branch, mean))]
    for p, q in [*((p, ONE) for p in squares), *combinations(squares, 2)]:
        if q != ONE and not is_like(branch, p, q):
            continue
        u, v = (x if x == ONE else instance(x.args[0], b) for x in (p, q))
        if _is_a_square(p) and q != ONE and _is_a_square(q) and has_means(u * v) and u.args[0].sort == NUMBER:
            yield mean_like(p, u.args[0] * v.args[0], b), p, q
        for r in (r for r in means if r not in (p, q) and is_like(branch, p, r)):
            w = instance(r.args[0], b)
            if random_names(r) == random_names(u * v) and 2 * _degree(w, b) == _degree(u * v, b) != 0:
                is_centred = any(x.op == "^" and x.args[0].op == "+" and has_means(x) for x in (u, v))
                yield from [(r, p, q)] if is_centred == has_means(w) else []


def _degree(term: Term, b: Term) -> Fraction:
    """How fast it grows with the random values. An exponential counts as a power, and an indicator as a constant."""
    if b not in term.free or term.op in ("indicator", "log"):
        return Fraction(0)
    match term.op, term.args:
        case (("*" | "dot"), args):
            return sum((_degree(x, b) for x in args), Fraction(0))
        case "/", (x, y):
            return _degree(x, b) - _degree(y, b)
        case "^", (x, n) if n.op == "num":
            return _degree(x, b) * n.value
        case "sqrt", (x,):
            return _degree(x, b) / 2
        case "exp", (x,):
            return prod((abs(part.value) for part in factors(x) if part.op == "num"), start=Fraction(1))
        case (("+" | "-" | "abs" | "norm" | "max" | "min"), args):
            return max(_degree(x, b) for x in args)
    return Fraction(1)


def _is_a_square(mean: Term) -> bool:
    body = mean.args[0].args[0]
    return body.op == "^" and body.args[1].op == "num" and body.args[1].value == 2


def _is_between(prover: Averaging, branch: Branch, r: Term, p: Term, q: Term) -> bool:
    """The mean of x²·U − 2xy·R + y²·V is not negative, and two choices of x and y give the inequality."""
    x, y, u, v, w = (Term("real", name=name) for name in "xyuvw")
    form = x**2 * u - x * y * 2 * w + y**2 * v
    for weights in ((q, r), (r, p + 1)):

        def method(scope: Branch, goal: Term, weights: tuple[Term, Term] = weights) -> bool:
            b = prover.outcome_of(scope)
            at = {key: mean if mean == ONE else instance(mean.args[0], b) for key, mean in ((u, p), (v, q), (w, r))}
            if not all(has_evident_sign(prover, scope, at[key] >= 0) for key in (u, v)):
                return False
            if prover.pointwise(scope, at[w] ** 2 <= at[u] * at[v], 0):
                schema((u >= 0, v >= 0, w**2 <= u * v), form >= 0).specialised(
                    scope, at | {x: weights[0], y: weights[1]}
                )
            return settled(scope, goal)

        gap = substitute(form, {x: weights[0] ** 1, y: weights[1] ** 1, u: p, v: q, w: r})
        if not by_lifting(prover, branch, gap, ">=", p, method, at_one_outcome=False):
            return False
    choices = (substitute(form, {x: a, y: c}) >= 0 for a, c in ((v, w), (w, u + 1)))
    schema((u >= 0, v >= 0, *choices), w**2 <= u * v).specialised(branch, {u: p, v: q, w: r})
    return settled(branch, r**2 <= p * q)
