"""The estimation tactic: it replaces a logarithm or an exponential by a tangent, or a Padé or Taylor bound."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache, partial
from math import factorial

from ...kernel.operators import exp, log
from ...kernel.polynomials import Poly
from ...kernel.terms import ONE, TRUE, ZERO, Term, substitute
from ..branch import Branch, product, suppose
from ..polynomial.elimination import split
from ..polynomial.rewriting import cleared
from ..theories.instantiation import HOLE
from .derivatives import monotone
from .signs import SignProver, above_zero, is_transcendental

# An estimate of an atom, and the steps that make the sign of their difference known.
Estimate = tuple[Term, Callable[[Branch], object]]

_Y = HOLE
_ORDERS = 4
_TAYLOR = [Term("+", *(_Y**k * Fraction(1, factorial(k)) if k else ONE for k in range(n + 1))) for n in range(1, 6)]


def _polynomial(coefficients: Iterable[Fraction | int], y: Term = _Y) -> Term:
    return Term("+", *(product(Fraction(c), [(y, k)]) for k, c in enumerate(coefficients) if c))


@cache
def _logarithm_bounds() -> list[Term]:
    """The convergents of the continued fraction of log y, and their mirror images under y ↦ 1/y, by rising order.

    Between them stand the partial sums of log y = 2 atanh z, with a geometric series for their tail. The first
    two of those come again at the end, applied to log y = 2 log √y.
    """
    t, bounds = Poly.of(1, 0) - Poly.of(1), []
    before, now = (Poly(), Poly.of(1)), (t, Poly.of(1))
    for n in range(1, 2 * _ORDERS + 1):
        top, bottom = ([side.terms.get((0,) * k, 0) for k in range((n + 1) // 2 + 1)] for side in now)
        bounds.append(_polynomial(top) / _polynomial(bottom))
        if n % 2:
            bounds.append(-_polynomial(top[::-1]) / _polynomial(bottom[::-1]))
        else:
            z = (_Y - 1) / (_Y + 1)
            tail = z ** (n - 1) * (_Y + 1) ** 2 / (_Y * (2 * n - 2))
            bounds.append(Term("+", *(z**k * Fraction(2, k) for k in range(1, n - 1, 2)), tail))
        step = t.scaled(((n + 1) // 2) ** 2)
        before, now = now, (now[0].scaled(n + 1) + before[0] * step, now[1].scaled(n + 1) + before[1] * step)
    return bounds + [substitute(bounds[i], {_Y: Term("sqrt", _Y)}) * 2 for i in (3, 7)]


def _pade_numerator(order: int, y: Term) -> Term:
    """The P for which P(y)/P(−y) is the diagonal Padé approximant of exp y."""
    return _polynomial((factorial(2 * order - k) // (factorial(k) * factorial(order - k)) for k in range(order + 1)), y)


def _along(signs: SignProver, branch: Branch, error: Term, origin: Term, target: Term, depth: int) -> bool:
    """`error` is a function of HOLE that is 0 at `origin`. Show that it is at least 0 at `target`."""
    goal = substitute(error, {HOLE: target}) >= 0

    def slope_at(inner: Branch, between: Term, slope: Term) -> bool:
        if depth <= 1 or not is_transcendental(inner, slope):
            return signs.prove(inner, slope, False, 0)
        return _along(signs, inner, substitute(slope, {between: HOLE}), origin, between, depth - 1)

    def side(inner: Branch) -> bool:
        direction = signs.sign_of(inner, target - origin, False, 1)
        if not direction:
            return signs.cases(inner, target > origin, goal, side)
        f, ends = (error, (origin, target)) if direction > 0 else (-error, (target, origin))
        return monotone(signs, inner, f, HOLE, ends, False, slope_at) and signs.by_linear_facts(inner, goal)

    if origin == ONE:
        signs.prove(branch, target, True, 1)
    return side(branch)


def _logarithm(signs: SignProver, y: Term, side: int) -> Iterator[Estimate]:
    """Bounds from below if `side` is 1, and otherwise from above. Which apply at y is left to the samples."""
    for bound in _logarithm_bounds():
        yield (
            substitute(bound, {_Y: y}),
            partial(_along, signs, error=(log(_Y) - bound) * side, origin=ONE, target=y, depth=1),
        )


def _exponential(signs: SignProver, y: Term, side: int) -> Iterator[Estimate]:
    for order, bound in enumerate(_TAYLOR, 2):
        error = (exp(_Y) - bound) * side
        yield substitute(bound, {_Y: y}), partial(_along, signs, error=error, origin=ZERO, target=y, depth=order)
    for order in range(1, _ORDERS + 1):
        top, bottom = (_pade_numerator(order, x) for x in (y, -y))
        yield top / bottom, partial(_above_pade, signs, y=y, order=order, side=side)


def _above_pade(signs: SignProver, branch: Branch, y: Term, order: int, side: int) -> None:
    """The slope of y − log P(y) + log P(−y) is a quotient of polynomials."""
    top, bottom = (_pade_numerator(order, x) for x in (y, -y))
    error = (_Y - log(_pade_numerator(order, _Y) / _pade_numerator(order, -_Y))) * side
    if all(signs.prove(branch, x, True, 1) for x in (top, bottom, top / bottom)) and _along(
        signs, branch, error, ZERO, y, 1
    ):
        branch.axiom("definition", exp(y))
        branch.sign(substitute(error, {_Y: y}) + (log(exp(y)) - y) * side)
        branch.axiom("log_order", *(exp(y), top / bottom)[::side])


def _replaced(
    signs: SignProver,
    branch: Branch,
    whole: Poly,
    lead: Poly,
    target: Term,
    estimates: Callable[[int], Iterator[Estimate]],
    strict: bool,
    depth: int,
) -> bool:
    """`whole` is `lead`·`target` plus a rest."""
    term_of, goal = branch.term_of, above_zero(branch.term_of(whole), strict)
    rest, factor = term_of(whole - lead * branch.algebra.poly(target)), term_of(lead)
    side = 1 if signs.plausible(branch, factor, False) else -1
    tried = 0
    for bound, justify in estimates(side) if signs.plausible(branch, factor * side, False) else ():
        error, weaker = (target - bound) * side, rest + factor * bound
        if tried == 2 or not (signs.plausible(branch, error, False) and signs.plausible(branch, weaker, strict)):
            continue
        tried += 1

        def method(
            inner: Branch, error: Term = error, weaker: Term = weaker, justify: Callable[[Branch], object] = justify
        ) -> bool:
            if signs.prove(inner, factor * side, False, 1) and signs.prove(inner, weaker, strict, depth - 1):
                justify(inner)
                inner.sign(weaker + Term("*", factor * side, error))
            return inner.knows(goal)

        if suppose(branch, TRUE, goal, method, stated=False):
            return True
    return False


def _quotient_of_logarithms(signs: SignProver, u: Term, v: Term, side: int) -> Iterator[Estimate]:
    for bound, justify in _logarithm(signs, u / v, side):

        def both(branch: Branch, bound: Term = bound, justify: Callable[[Branch], object] = justify) -> None:
            justify(branch)
            signs.vanishes(branch, u / v * v - u)
            signs.prove(branch, v, True, 1)
            branch.axiom("log_product", u / v, v)
            branch.axiom("congruence", log(HOLE), HOLE, u / v * v, u)
            signs.by_linear_facts(branch, (log(u) - log(v) - bound) * side >= 0)

        yield bound, both


def _tangents(signs: SignProver, branch: Branch, whole: Poly, atom: Term, lead: Poly, side: int) -> Iterator[Estimate]:
    """log x ≤ (log a + p/a − 1)/y for p = x^y, at the a where the terms in p cancel."""
    x, poly = atom.args[0], branch.algebra.poly
    powers = [other for other in branch.atoms_of(whole) if other.op == "^"]
    for p, y in [(x, ONE), *((other, other.args[1]) for other in powers if len(poly(other.args[0] * x).terms) == 1)]:
        if len(poly(p).terms) != 1 or not poly(p).unknowns <= whole.unknowns or len(poly(p).unknowns) != 1:
            continue
        turn = -1 if p != x and poly(p.args[0]) != poly(x) else 1  # the logarithm may be that of 1/x
        a = -branch.term_of(lead) / (branch.term_of(split(whole, min(poly(p).unknowns))[1]) * y * turn)
        bound = (log(a) + p / a - 1) / (y * turn)

        def justify(inner: Branch, p: Term = p, a: Term = a, bound: Term = bound) -> None:
            if signs.prove(inner, a, True, 1) and signs.prove(inner, p, True, 1):
                inner.axiom("log_tangent", p, a)
                signs.refuter.by_contradiction(inner, (atom - bound) * side >= 0, 1)

        yield bound, justify


def by_estimate(signs: SignProver, branch: Branch, f: Term, strict: bool, depth: int) -> bool:
    form, atoms = cleared(branch, branch.algebra.poly(f)), branch.algebra.atoms
    whole = form.numerator.scaled(form.sign)
    linear = {x: parts[1] for x in sorted(whole.unknowns, reverse=True) if len(parts := split(whole, x)) == 2}
    leads = {atoms[x]: lead for x, lead in linear.items() if atoms[x].op in ("log", "exp") and atoms[x].free}
    plans: list[tuple[Poly, Term, Callable[[int], Iterator[Estimate]]]] = []
    for atom, lead in leads.items():
        y = atom.args[0]
        for other in (other for other in leads if other.op == atom.op == "log" and not (leads[other] + lead).terms):
            plans.insert(0, (lead, atom - other, partial(_quotient_of_logarithms, signs, y, other.args[0])))
        if atom.op == "log":
            plans.append((lead, atom, partial(_logarithm, signs, y)))
            plans.append((lead, atom, partial(_tangents, signs, branch, whole, atom, lead)))
        else:
            plans.append((lead, atom, partial(_exponential, signs, y)))
    if any(_replaced(signs, branch, whole, *plan, strict, depth) for plan in plans):
        form.conclude(branch, branch.term_of(form.numerator))
    return branch.knows(above_zero(f, strict))
