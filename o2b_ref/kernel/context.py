"""The context of a proof step: the possible signs of polynomials, and the disjunctions still open."""

from __future__ import annotations

from functools import reduce

from .algebra import Algebra
from .formulas import (
    ANY_SIGN,
    Formula,
    Junction,
    Literal,
    Signs,
    literal,
    opposite,
    sign,
    signs_of_product,
    signs_of_sum,
)
from .polynomials import Poly
from .terms import NUMBER, Term


class Context:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.signs: dict[Poly, Signs] = {}
        self.disjunctions: set[Junction] = set()
        self.variables: frozenset[Term] = frozenset()  # all that anything known here may speak of
        self.contradictory = False

    def supposing(self, *facts: Term) -> Context:
        """A new context with further facts. This one stays as it is."""
        self.algebra.fuel.spend(1 + len(self.signs) // 64)
        inner = Context(self.algebra)
        inner.signs, inner.disjunctions = dict(self.signs), set(self.disjunctions)
        inner.variables, inner.contradictory = self.variables, self.contradictory
        for fact in facts:
            inner.add(fact)
        return inner

    def add(self, fact: Term) -> None:
        self.algebra.fuel.spend(fact.nodes)
        self.variables |= fact.free
        self._add(self.algebra.formula(fact))

    def knows(self, fact: Term) -> bool:
        return self.contradictory or self._truth(self.algebra.formula(fact)) is True

    def add_sign_of(self, term: Term) -> None:
        """Record what the signs of its parts say about the sign of a term."""
        self.variables |= term.free
        self._add(literal(self.algebra.poly(term), self._signs_by_parts(term)))

    def signs_of(self, poly: Poly) -> Signs:
        if poly.constant is not None:
            return frozenset({sign(poly.constant)})
        lead, monic = poly.monic()
        known = self.signs.get(monic, ANY_SIGN)
        return known if known is ANY_SIGN or lead.numerator > 0 else signs_of_product([-1], known)

    def _signs_by_parts(self, term: Term) -> Signs:
        def part(arg: Term) -> Signs:
            poly = self.algebra.poly(arg)
            self.algebra.fuel.spend(1 + len(poly.terms))
            return self._signs_by_parts(arg) & self.signs_of(poly)

        if term.sort == NUMBER:
            match term.op, term.args:
                case "+", args:
                    return reduce(signs_of_sum, map(part, args))
                case "*", args:
                    return reduce(signs_of_product, map(part, args))
                case "-", (x,):
                    return signs_of_product([-1], part(x))
                case "^", (x, n) if n.op == "num" and n.value.denominator == 1 and n.value > 0:
                    return frozenset(s if n.value % 2 else s * s for s in part(x))
        return ANY_SIGN

    def _truth(self, formula: Formula) -> bool | None:
        self.algebra.fuel.spend(1)
        if isinstance(formula, Literal):
            known = self.signs.get(formula.poly, ANY_SIGN)
            return True if known <= formula.signs else None if known & formula.signs else False
        truths = {self._truth(part) for part in formula.parts}
        if (not formula.every) in truths:
            return not formula.every
        if None not in truths:
            return formula.every
        if formula.every:
            return False if opposite(formula) in self.disjunctions else None
        return True if formula in self.disjunctions else None

    def _add(self, formula: Formula) -> None:
        """Record a formula. A disjunction with one alternative left gives that alternative, and so on."""
        pending = [formula]
        while pending and not self.contradictory:
            fact = pending.pop()
            if isinstance(fact, Literal):
                self.signs[fact.poly] = self.signs.get(fact.poly, ANY_SIGN) & fact.signs
                self.contradictory = not self.signs[fact.poly]
            elif fact.every:
                pending.extend(fact.parts)
            else:
                self.disjunctions.add(fact)
            if not pending:
                for disjunction in list(self.disjunctions):
                    truths = list(map(self._truth, disjunction.parts))
                    if True in truths:  # it stays true, and can give nothing more
                        self.disjunctions.remove(disjunction)
                    elif None not in truths:
                        self.contradictory = True
                    elif truths.count(None) == 1:
                        pending.append(list(disjunction.parts)[truths.index(None)])
