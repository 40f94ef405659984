"""Roots and inverses of products as products of roots and inverses, so that two sides can be seen to share them."""

from __future__ import annotations

from ...kernel.terms import ONE, Term, equal, negation
from ..branch import Branch, conclude
from ..shapes import added, factors, multiplied
from ..theories.powers import Easy


def _repeated(part: Term) -> list[Term]:
    return [part.args[0]] * int(part.args[1].value) if part.op == "^" and part.args[1].value in (2, 3, 4) else [part]


def _inverse(part: Term) -> Term:
    return part.args[1] if part.op == "/" else ONE / part


def separated(term: Term) -> list[Term]:
    """The factors of a product, with its roots and inverses taken apart. They are the same where all are defined."""
    return [piece for part in factors(term) for piece in _pieces(part)]


def _pieces(part: Term) -> list[Term]:
    if part.op == "/" and len(below := [x for piece in separated(part.args[1]) for x in _repeated(piece)]) > 1:
        return list(map(_inverse, below))
    if part.op == "sqrt" and len(inside := separated(part.args[0])) > 1:
        return [Term("sqrt", piece) for piece in inside]
    return [part]


def difference_of_products(olds: list[Term], news: list[Term]) -> Term:
    """One product minus another, as a sum of multiples of the differences of their factors."""
    pairs = enumerate(zip(olds, news, strict=True))
    return added(multiplied([*news[:i], old - new, *olds[i + 1 :]]) for i, (old, new) in pairs if old != new)


def separate(branch: Branch, term: Term, easy: Easy) -> bool:
    """Show that a product equals its `separated` factors."""
    olds = factors(term)
    news = [multiplied(_pieces(part)) for part in olds]
    for old, new in zip(olds, news, strict=True):
        if not branch.knows(equal(old, new)) and separate(branch, old.args[-1], easy):
            (_separate_inverse if old.op == "/" else _separate_root)(branch, old, new, easy)
    if olds != news:
        branch.sign(difference_of_products(olds, news))
    return branch.knows(equal(term, multiplied(news)))


def _separate_inverse(branch: Branch, old: Term, new: Term, easy: Easy) -> None:
    whole = old.args[1]
    parts = [x for piece in separated(whole) for x in _repeated(piece)]
    for inverse in [old, *(part if part.op == "/" else ONE / part for part in parts)]:
        divisor = inverse.args[1]
        if not (easy(branch, divisor > 0) or easy(branch, Term("!=", divisor, divisor * 0))):
            return
        branch.axiom("definition", inverse)
    excess = difference_of_products([part * _inverse(part) for part in parts], [ONE] * len(parts))
    branch.sign(new * (old * whole - 1) - old * excess - old * new * (whole - multiplied(parts)))


def _separate_root(branch: Branch, old: Term, new: Term, easy: Easy) -> None:
    whole, roots = old.args[0], factors(new)
    for root in [*roots, old]:
        if not (easy(branch, root.args[0] > 0) or easy(branch, root.args[0] >= 0)):
            return
        branch.axiom("definition", root)
    branch.sign(new)
    radicands = [root.args[0] for root in roots]
    excess = difference_of_products([root * root for root in roots], radicands)
    apart = branch.child()
    apart.assume(negation(goal := equal(old, new)), stated=False)
    positive = apart.child()
    positive.assume(old + new > 0, stated=False)
    positive.sign((old - new) * (old + new) - (old * old - whole) - (whole - multiplied(radicands)) + excess)
    conclude(apart, positive, old + new <= 0)
    for side in (old, new):
        apart.sign((old + new) - side)
    apart.sign(old - new)
    conclude(branch, apart, goal)
