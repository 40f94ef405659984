"""Induction from a start, and what it shows of any product: its last factor, its sign and its side of 1."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.terms import ONE, ZERO, Term, instance
from ..branch import Branch, have, subterms
from ..proving import Method, Proving
from ..shapes import multiplied, normalised, offset
from ..sums.increments import LONGEST_UNROLLED, up_to
from .goals import restated


def products_in(term: Term) -> list[Term]:
    return list(dict.fromkeys(part for part in subterms(term) if part.op == "prod"))


def induct(prover: Proving, branch: Branch, general: Term, step: Method) -> bool:
    """Prove a `forall` at its last index. It is known just before the first, and `step` goes from k − 1 to k."""
    (statement, n, first, last), start = general.args, normalised(branch, general.args[2] - 1)

    def reached(outer: Branch, place: Term) -> bool:
        """The statement is known at this place if that is in the range, and otherwise the place is the start."""

        def refute(inner: Branch) -> None:
            prover.refuter.easy(inner, place >= start)
            inner.axiom("integer_gap", first - place)
            inner.axiom("congruence", statement, n, start, place)

        have(outer, goal := instance(general, place), refute)
        return outer.knows(goal)

    def method(inner: Branch, k: Term) -> bool:
        if not reached(inner, k - 1):
            return False
        inner.stated.append((instance(general, k - 1), False))
        return step(inner, k)

    if not prover.for_each(branch, general, method, induct=True):
        return False
    branch.axiom("forall_instance", general, last)
    return reached(branch, last)


def peeled(prover: Proving, branch: Branch, fold: Term) -> Term | None:
    """A sum or a product as a shorter one and its last term, to which it is then known to be equal."""
    first, last = fold.args[2:]
    if not prover.refuter.easy(branch, first <= last):
        return None
    branch.axiom("definition", fold)
    shorter, term = up_to(fold, normalised(branch, last - 1)), instance(fold, normalised(branch, last))
    return shorter + term if fold.op == "sum" else shorter * term


def written_out(prover: Proving, branch: Branch, goal: Term) -> Term:
    """A goal that implies this one, with the factors of its short products."""
    for _ in range(4 * LONGEST_UNROLLED):
        lengths = ((fold, offset(branch, fold.args[3] + 1, fold.args[2])) for fold in products_in(goal))
        fold, length = next(((x, n) for x, n in lengths if n is not None and n <= LONGEST_UNROLLED), (None, 0))
        if fold is None:
            break
        branch.axiom("definition", fold)
        goal = restated(
            branch, goal, {fold: value if length > 0 and (value := peeled(prover, branch, fold)) is not None else ONE}
        )
    return goal


def add_product_bounds(prover: Proving, branch: Branch, goal: Term, level: int) -> None:
    """A product is above 0, at least 0, at most 1 or at least 1, if its factors are."""
    for product in products_in(goal):
        if branch.first_time(("bounds of a product", branch.algebra.poly(product), level)):
            bound = _bounding(prover, branch, product, level)
            if bound(">", ZERO) or bound(">=", ZERO):
                _ = bound("<=", ONE) or bound(">=", ONE)


def _bounding(prover: Proving, branch: Branch, product: Term, level: int) -> Callable[[str, Term], bool]:
    (first, last), n = product.args[2:], prover.new_index()

    def bound(op: str, value: Term) -> bool:
        def step(inner: Branch, k: Term) -> bool:
            factor, whole, before = instance(product, k), up_to(product, k), up_to(product, k - 1)
            needs = [Term(op, factor, value), *([factor >= 0] if value == ONE else [])]
            if not all(prover.prove(inner, need, level) for need in needs):
                return False
            inner.axiom("definition", whole)
            inner.sign((whole - before * factor) + multiplied([factor, before - value]) + value * (factor - value))
            return True

        fact, empty = Term(op, product, value), up_to(product, normalised(branch, first - 1))
        if branch.knows(fact):
            return True
        each = Term("forall", Term(op, instance(product, n), value), n, first, last)
        if not (prover.models.allow(branch, each) and prover.refuter.easy(branch, first - 1 <= last)):
            return False
        branch.axiom("definition", empty)
        branch.sign((empty - 1) + 1)
        if induct(prover, branch, Term("forall", Term(op, up_to(product, n), value), n, first, last), step):
            branch.stated.append((fact, False))
        return branch.knows(fact)

    return bound
