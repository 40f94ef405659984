"""Quotients in their lowest terms. The normal form keeps x·(1/x), so only a guess may drop it."""

from ....kernel.polynomials import Monomial, Poly
from ....kernel.terms import ONE, Term
from ...branch import Branch
from ...functions.spans import ratio


def cancelled(branch: Branch, term: Term) -> Term:
    """Without the factors that stand both above and below the line."""

    def shortened(monomial: Monomial) -> Monomial:
        left = list(monomial)
        for x in monomial:
            inverse = branch.algebra.poly(ONE / branch.algebra.atoms[x]).unknowns
            if x in left and len(inverse) == 1 and inverse <= set(left):
                left.remove(x)
                left.remove(min(inverse))
        return tuple(left)

    return branch.term_of(Poly((shortened(m), c) for m, c in branch.algebra.poly(term).terms.items()))


def divided(branch: Branch, term: Term, divisor: Term) -> Term:
    exact = ratio(branch.algebra.poly(term), branch.algebra.poly(divisor))
    return cancelled(branch, term / divisor) if exact is None else branch.term_of(exact)
