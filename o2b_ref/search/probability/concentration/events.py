"""A bound on the probability of an event: by a lemma for one tail, or by the union bound over several."""

from __future__ import annotations

from functools import partial

from ....kernel.terms import ZERO, Term, equal, instance, substitute
from ....language.randomness import OMEGA
from ...branch import INEQUALITIES, Branch, excess
from ...shapes import added, conjuncts, normalised, same_range
from ..algebra import schema
from ..consequences import has_evident_sign
from ..inclusion import is_included, plainly
from ..lifting import by_lifting
from ..parts import has_means, random_names, with_hole
from ..scopes import privately, settled
from .choices import choices
from .estimates import by_part
from .lemmas import Effort
from .quotients import divided
from .tails import TIME, Choice, Tail, is_exponential, tail_of

UNITED = "united"  # in `Branch.done`: what is left is the union bound


def probability(event: Term) -> Term:
    return Term("P", Term("random", Term("indicator", event), OMEGA))


def is_unlikely(effort: Effort, branch: Branch, event: Term, target: Term) -> bool:
    """Make it known that the probability of an event, at `OMEGA`, is at most a target."""

    def method(inner: Branch) -> bool:
        if (other := _taken_apart(effort, inner, event, target)) is not None:
            less, more = probability(event), probability(other)
            link = plainly(effort.prover, effort.level)
            if is_unlikely(effort, inner, other, target) and is_included(effort.prover, inner, less, more, link):
                inner.sign((target - more) + (more - less))
                return True
        if event.op == "or":
            return _of_several(effort, inner, event, target)
        if (tail := tail_of(effort, inner, event)) is not None:
            tried = set()
            for choice in choices(effort, inner, tail, target):
                if (key := (*map(inner.algebra.poly, choice.lemma.conclusion.args), choice.needs)) not in tried:
                    tried.add(key)
                    if privately(inner, goal, partial(_by, effort, event, tail, choice, target)):
                        return True
        return event.op == "exists" and _over_a_range(effort, inner, event, target)

    goal = probability(event) <= target
    return branch.knows(goal) or privately(branch, goal, method)


def _taken_apart(effort: Effort, branch: Branch, event: Term, target: Term) -> Term | None:
    """The same event as a union, where it is that a maximum is large, or a size that has an exponential tail."""
    if event.op == "exists":
        body = event.args[0] if event.args[0].op == "or" else _taken_apart(effort, branch, event.args[0], target)
        if body is None or body.op != "or" or not effort.prover.hypotheses(branch, "known"):
            return None
        return Term("or", *(event.with_args(part, *event.args[1:]) for part in body.args))
    if event.op not in INEQUALITIES:
        return None
    parts = by_part(branch, branch.algebra.poly(excess(event)[0]), lambda atom: OMEGA in atom.free)
    random = [monomial for monomial in parts if monomial]
    if len(random) != 1 or len(random[0]) != 1:
        return None
    atom, hole = branch.algebra.atoms[random[0][0]], Term("real", name="h'")
    pattern = Term(">" if excess(event)[1] else ">=", with_hole(normalised(branch, excess(event)[0]), atom, hole), ZERO)
    if not has_evident_sign(effort.prover, branch, branch.term_of(parts[random[0]]) > 0):
        return None
    if atom.op == "max" or (atom.op == "abs" and is_exponential(effort, branch, event, target)):
        pieces = atom.args if atom.op == "max" else (atom.args[0], -atom.args[0])
        return Term("or", *(substitute(pattern, {hole: piece}) for piece in pieces))
    if atom.op == "max_over":
        k = effort.prover.new_index()
        return Term("exists", substitute(pattern, {hole: instance(atom, k)}), k, *atom.args[2:])
    return None


def _of_several(effort: Effort, branch: Branch, event: Term, target: Term) -> bool:
    share, parts = normalised(branch, target / len(event.args)), list(map(probability, event.args))
    if not all(is_unlikely(effort, branch, part, share) for part in event.args):
        return False
    gap = added(parts) - (whole := probability(event))
    if by_lifting(effort.prover, branch, gap, ">=", whole, lambda inner, x: effort.prover.pointwise(inner, x, 0)):
        branch.sign(added([gap, *(share - part for part in parts)]))
    return branch.knows(whole <= target)


def _over_a_range(effort: Effort, branch: Branch, event: Term, target: Term) -> bool:
    """Each index has the same share of the target, unless that is a sum over them."""
    k, (first, last), plain = effort.prover.new_index(), event.args[2:], normalised(branch, target)
    count = normalised(branch, last - first + 1)
    if plain.op == "sum" and same_range(branch, plain, event):
        share = instance(plain, k)
    else:
        share = divided(branch, plain, count)
    each = Term("forall", probability(instance(event, k)) <= share, k, first, last)
    if not effort.prover.for_each(
        branch, each, lambda inner, j: is_unlikely(effort, inner, instance(event, j), substitute(share, {k: j}))
    ):
        return False
    branch.stated.append((each, False))
    branch.done.add(UNITED)
    whole, total = probability(event), target if k in share.free else count * share
    if effort.prove(branch, whole <= total) and effort.compare(branch, total <= target):
        branch.sign((target - total) + (total - whole))
    return branch.knows(whole <= target)


def _by(effort: Effort, event: Term, tail: Tail, choice: Choice, target: Term, branch: Branch) -> bool:
    own, (theirs, bound) = probability(event), choice.lemma.conclusion.args
    if choice.needs is not None:
        is_a_product = any(x.op == "prod" and has_means(x) for x in choice.needs.walk())
        if not effort.prove(branch, equal(*choice.needs.args) if is_a_product else choice.needs):
            return False
        branch.stated.append((choice.needs, False))
        if not effort.prover.by_algebra(branch, bound <= target, effort.level):
            return False
    elif not effort.is_below(branch, bound, target):
        return False

    def link(inner: Branch, goal: Term, k: Term | None) -> bool:
        main, *others = conjuncts(goal)
        if choice.is_linear:
            at = {OMEGA: effort.prover.outcome_of(inner), TIME: TIME if k is None else k}
            _reaches(effort, inner, tail, choice, main, at)
        return all(plainly(effort.prover, effort.level)(inner, x, k) for x in (main, *others))

    if not (is_included(effort.prover, branch, own, theirs, link, choice.shift) and effort.apply(branch, choice.lemma)):
        return False
    branch.sign((target - bound) + (bound - theirs) + (theirs - own))
    return branch.knows(own <= target)


def _reaches(effort: Effort, branch: Branch, tail: Tail, choice: Choice, goal: Term, at: dict[Term, Term]) -> None:
    """The lemma's sum is the tail's, moved and scaled. Each identity is proved on its own, which is quicker."""
    term, scale, threshold, centre = (substitute(x, at) for x in (tail.term, tail.scale, tail.threshold, choice.centre))
    rate, (total, level) = choice.rate, goal.args
    x, c, r, m, s, y, a = names = [Term("real", name=name) for name in "xcrmsya"]
    facts = (c > 0, s >= 0, c * x >= r, equal(y, s * (x - m)), c * a <= s * (r - c * m))
    values = dict(zip(names, (term, scale, threshold, centre, rate, total, level), strict=True))
    positive, rising, reached, same, within = (substitute(fact, values) for fact in facts)
    prover = effort.prover
    counts = [x for x in [total.args[3] >= 0] if prover.refuter.easy(branch, x)] if total.op == "sum" else []
    plain = (positive, rising, reached, same)
    if random_names(total) == random_names(term):  # an identity, which other facts would only slow
        prover.from_facts(branch, same, counts, effort.level)
    if all(prover.by_algebra(branch, fact, effort.level) for fact in plain) and effort.compare(branch, within):
        schema(facts, y >= a).specialised(branch, values)
        settled(branch, goal)
