"""Linear algebra on normal forms, in which a coefficient is a polynomial."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations

from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import VECTOR, Term
from ..branch import Branch

_LONGEST_QUOTIENT = 12


def distinct(branch: Branch, terms: Iterable[Term]) -> list[Term]:
    """The first spelling of each value."""
    found: dict[tuple[str, Poly], Term] = {}
    for term in terms:
        found.setdefault((term.sort, branch.algebra.poly(term)), term)
    return list(found.values())


def ratio(multiple: Poly, divisor: Poly) -> Poly | None:
    """The quotient, if the division is exact."""

    def leading(poly: Poly) -> Monomial:
        return max(poly.terms, key=lambda monomial: (len(monomial), monomial[::-1]))

    result = Poly()
    while multiple.terms:
        if not divisor.terms or len(result.terms) > _LONGEST_QUOTIENT:
            return None
        head, top = leading(multiple), leading(divisor)
        if Counter(top) - Counter(head):
            return None
        step = Poly.of(multiple.terms[head] / divisor.terms[top], *(Counter(head) - Counter(top)).elements())
        result, multiple = result + step, multiple - step * divisor
    return result


def coordinates(branch: Branch, point: Term) -> dict[int, Poly]:
    """The coefficient of each vector atom. For a number, that of its last atom in each monomial, or of −1 for none."""
    parts: dict[int, list[tuple[Monomial, Fraction]]] = defaultdict(list)
    for monomial, c in branch.algebra.poly(point).terms.items():
        axis = max((x for x in monomial if point.sort != VECTOR or branch.algebra.atoms[x].sort == VECTOR), default=-1)
        parts[axis].append((tuple((Counter(monomial) - Counter([axis])).elements()), c))
    return {axis: Poly(terms) for axis, terms in parts.items()}


def combination(branch: Branch, point: Term, a: Term, b: Term) -> tuple[Term, Term] | None:
    """α and β, neither 0, with point = α·a + β·b. Those that add up to 1 are preferred."""
    poly, term = branch.algebra.poly, branch.term_of
    if (theta := ratio(poly(point - b), poly(a - b))) is not None and theta.constant not in (0, 1):
        return term(theta), term(Poly.of(1) - theta)
    if point.sort != VECTOR:
        (x, y), p = (poly(end) for end in (a, b)), poly(point)
        alpha = ratio(Poly((m, c) for m, c in p.terms.items() if x.unknowns & set(m)), x)
        beta = None if alpha is None else ratio(p - alpha * x, y)
        return (term(alpha), term(beta)) if alpha and beta and alpha.terms and beta.terms else None
    z, u, v = (defaultdict(Poly, coordinates(branch, x)) for x in (point, a, b))
    for i, j in combinations(sorted({*u, *v}), 2) if z.keys() <= {*u, *v} else ():
        if (area := u[i] * v[j] - u[j] * v[i]).terms:
            alpha, beta = ratio(z[i] * v[j] - z[j] * v[i], area), ratio(u[i] * z[j] - u[j] * z[i], area)
            if alpha and beta and alpha.terms and beta.terms and alpha * poly(a) + beta * poly(b) == poly(point):
                return term(alpha), term(beta)
            break
    return None
