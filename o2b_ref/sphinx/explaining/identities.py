"""A `sign` step as an identity: a polynomial, and the same as a sum of products whose signs are known."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction

from ...kernel.algebra import Algebra
from ...kernel.context import Context
from ...kernel.formulas import ANY_SIGN, RELATION_OF, SIGNS_OF, Signs
from ...kernel.geometry import ORIGIN
from ...kernel.limits import Fuel, LimitExceeded
from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, ONE, VECTOR, ZERO, Term, lift
from ...language.typesetting.terms import remarked


class Reasons(Context):
    """A view of a context that says where the kernel's rule of signs takes each sign from.

    A part may have a recorded sign that its own parts exclude. A `shallow` view then goes by the record alone.
    A view `without` a polynomial has no record of its sign.
    """

    def __init__(self, context: Context, *, shallow: bool = False, without: Poly | None = None) -> None:
        super().__init__(context.algebra)
        self.signs, self._shallow = dict(context.signs), shallow
        if without is not None and without.constant is None:
            self.signs.pop(without.monic()[1], None)

    def by_parts(self, term: Term) -> Signs:
        return super()._signs_by_parts(term)

    def _signs_by_parts(self, term: Term) -> Signs:
        signs = self.by_parts(term)
        return ANY_SIGN if self._shallow and not signs & self.signs_of(self.algebra.poly(term)) else signs

    def marked(self, term: Term) -> Term:
        """The term, with a brace under each part whose sign the rule looks up."""
        if term.sort != NUMBER or term.op not in ("+", "*", "-", "^"):
            return term
        if term in self.algebra.opaque:
            signs = [RELATION_OF.get(self._known(arg)) if arg.op != "num" else None for arg in term.args]
            shown = zip(term.args, signs, strict=True)
            return term.with_args(*(remarked(arg, sign) if sign else arg for arg, sign in shown))
        if term.op == "^":
            base, exponent = term.args
            whole = exponent.op == "num" and exponent.value.denominator == 1 and exponent.value > 0
            plain_square = exponent.value % 2 == 0 and self.by_parts(term) == SIGNS_OF[">="]
            return term.with_args(self._part(base), exponent) if whole and not plain_square else term
        zeros = [at for at, arg in enumerate(term.args) if term.op == "*" and self._known(arg) == SIGNS_OF["=="]]
        parts = (self._part(arg) if not zeros or at == zeros[0] else arg for at, arg in enumerate(term.args))
        return term.with_args(*parts)

    def _known(self, term: Term) -> Signs:
        return self._signs_by_parts(term) & self.signs_of(self.algebra.poly(term))

    def _part(self, term: Term) -> Term:
        poly, by_parts = self.algebra.poly(term), self._signs_by_parts(term)
        recorded = self.signs_of(poly)
        if poly.constant is not None and (term.op == "num" or not by_parts < ANY_SIGN):
            return lift(poly.constant) if term.free or term.op == "+" else term
        if by_parts <= recorded and (by_parts < recorded or term.op != "+"):
            return self.marked(term)
        if recorded == ANY_SIGN:
            return term
        return remarked(term if recorded <= by_parts else self.marked(term), RELATION_OF[recorded])


def expansion(poly: Poly, algebra: Algebra) -> Term:
    """A normal form as a term, with the positive summands first."""
    summands = []
    for monomial, coefficient in sorted(poly.terms.items(), key=lambda item: (item[1] < 0, not item[0], item[0])):
        powers = Counter(monomial).items()
        factors = [algebra.atoms[unknown] if n == 1 else algebra.atoms[unknown] ** n for unknown, n in powers]
        summands.append(Term("*", lift(coefficient), *factors))
    return tidied(Term("+", *summands)) if summands else ZERO


def is_identity(left: Term, right: Term, algebra: Algebra) -> bool:
    """Tidying respells opaque terms, and may merge a sum or a product with its neighbours. Any reading will do."""
    if not algebra.opaque:
        return algebra.poly(left) == algebra.poly(right)
    respelt = {tidied(term) for term in algebra.opaque}
    for operators in (("+", "*", "^"), ("^",), ()):
        reading = Algebra(Fuel(), [term for term in respelt if term.op in operators])
        with suppress(LimitExceeded):
            if reading.poly(left) == reading.poly(_without_braces(right)):
                return True
    return False


def _without_braces(term: Term) -> Term:
    args = [*map(_without_braces, term.args)]
    return args[0] if term.op == "+" and term.name else term.with_args(*args)


def tidied(term: Term) -> Term:
    """Without the factors of 1, summands of 0 and double signs that a search leaves in its sums and products."""
    if term.op == "/" and term.args[1].op == "num" and abs(term.args[1].value.numerator) == 1:
        return tidied(lift(1 / term.args[1].value) * term.args[0])
    if term.op not in ("+", "-", "*") or term.name:
        return term.with_args(*map(tidied, term.args)) if term.args else _with_sign(term)
    args = [tidied(arg) for arg in term.args]
    if term.op == "-":
        return _negated(args[0])
    if term.op == "*":
        return ORIGIN if term.sort == VECTOR and not {ZERO, ORIGIN}.isdisjoint(args) else _product(args)
    summands = [part for arg in args for part in (arg.args if arg.op == "+" and not arg.name else [arg])]
    summands = [summand for summand in summands if summand not in (ZERO, ORIGIN)]
    return args[0] if not summands else summands[0] if len(summands) == 1 else Term("+", *summands)


def _with_sign(leaf: Term) -> Term:
    return -lift(-leaf.value) if leaf.value < 0 else leaf


def _negated(term: Term) -> Term:
    if term.op == "+" and not term.name:
        return Term("+", *sorted(map(_negated, term.args), key=lambda summand: summand.op == "-"))
    return term.args[0] if term.op == "-" else term if term in (ZERO, ORIGIN) else -term


def _product(factors: list[Term]) -> Term:
    coefficient, kept, pending = Fraction(1), [], factors[::-1]
    while pending:
        factor = pending.pop()
        if factor.op in ("-", "*"):
            coefficient *= -1 if factor.op == "-" else 1
            pending += factor.args[::-1]
        elif factor.op == "num":
            coefficient *= factor.value
        else:
            kept.append(factor)
    if len(kept) == 2 and kept[0] == kept[1] and not (kept[0].op == "+" and kept[0].name):
        kept = [kept[0] ** 2]
    kept = kept if abs(coefficient) == 1 else [lift(abs(coefficient)), *kept]
    product = ONE if not kept else kept[0] if len(kept) == 1 else Term("*", *kept)
    return _negated(product) if coefficient < 0 else product
