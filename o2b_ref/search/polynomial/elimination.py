"""The known facts as a system of polynomial rows, and the elimination of unknowns by its equations."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from operator import mul

from ...kernel.formulas import ANY_SIGN, SIGNS_OF, Signs, signs_of_product
from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import Term
from ...language.operators import NOTATIONS
from ..branch import Branch, product, uses_goal

POSITIVE, NONNEGATIVE, NULL, NONZERO = (SIGNS_OF[relation] for relation in (">", ">=", "==", "!="))
_MAX_TERMS = 300
_ONE = Poly.of(1)


@dataclass(eq=False)
class Row:
    """poly > 0, >= 0, == 0 or != 0. A derived row costs a step of the proof only once `establish` is called."""

    poly: Poly
    signs: Signs
    from_goal: bool = False
    denominator: Monomial = ()  # what the author's fact was multiplied by on the way
    parents: list[Row] = field(default_factory=list)
    derivation: Callable[[], Term] | None = None

    def establish(self, branch: Branch) -> None:
        if not branch.signs_of(self.poly) <= self.signs:
            for parent in self.parents:
                parent.establish(branch)
            if self.derivation is not None:
                branch.sign(self.derivation())


_Choice = tuple[tuple[int, ...], int, Row]  # a rank, an unknown, and the equation that eliminates it


class System:
    """The facts of a branch as rows, one for each polynomial up to a constant factor."""

    def __init__(self, branch: Branch, among: Container[Poly] | None = None) -> None:
        self.branch = branch
        self._rows: dict[Poly, Row] = {}
        self.absurd: Row | None = None  # a constant row with the wrong sign
        self.history: list[tuple[int, Poly]] = []
        for poly, signs in branch.signs.items():
            if (among is None or poly in among) and not branch.is_quantified(poly):
                self._add(Row(poly, signs, uses_goal(branch.why[poly])))

    @property
    def rows(self) -> list[Row]:
        return list(self._rows.values())

    def row_of(self, poly: Poly) -> Row | None:
        return self._rows.get(poly.monic()[1])

    def signs_of(self, poly: Poly) -> Signs:
        row = self.row_of(poly)
        return ANY_SIGN if row is None else _relative(row, poly)

    def _add(self, row: Row) -> None:
        if row.poly.constant is not None:
            if not self.branch.signs_of(row.poly) & row.signs:
                self.absurd = row
            return
        if (old := self.row_of(row.poly)) is not None:
            known = _relative(old, row.poly)
            if known <= row.signs:
                old.from_goal |= row.from_goal
                return
            if not row.signs <= known:
                row = Row(row.poly, known & row.signs, row.from_goal or old.from_goal, row.denominator, [old, row])
        if not row.signs:
            self.absurd = row
            return
        if row.signs <= SIGNS_OF["<="] and row.signs != NULL:
            row.poly, row.signs = row.poly.scaled(-1), signs_of_product([-1], row.signs)
        self._rows[row.poly.monic()[1]] = row

    def eliminate(self, *, thorough: bool) -> None:
        """Unless `thorough`, keep the unknowns whose loss would hide a simple sign or multiply rows by a sum."""
        self._eliminate(lambda: list(self._choices(thorough)))

    def clear_denominators(self) -> None:
        """Eliminate the inverses alone, each by its shortest equation."""
        self._eliminate(
            lambda: [((-x, len(row.poly.terms)), x, row) for rank, x, row in self._choices(True) if not rank[0]]
        )

    def _eliminate(self, offered: Callable[[], list[_Choice]]) -> None:
        while self.absurd is None and (choices := offered()):
            _, unknown, equation = min(choices, key=lambda choice: choice[0])
            self.history.append((unknown, equation.poly))
            rest, lead = split(equation.poly, unknown)
            witnesses = self._nonzero(lead)
            assert witnesses is not None
            signs = self._signs_of_lead(lead)
            rows, self._rows = self.rows, {}
            for row in rows:
                if unknown not in row.poly.unknowns:
                    self._add(row)
                elif row is not equation:
                    derived = self._without(row, unknown, equation, lead, rest, signs)
                    derived.parents += witnesses
                    if len(derived.poly.terms) <= _MAX_TERMS:
                        self._add(derived)

    def _choices(self, thorough: bool) -> Iterator[_Choice]:
        for row in self.rows:
            for unknown in sorted(row.poly.unknowns) if row.signs == NULL else ():
                powers = split(row.poly, unknown)
                if len(powers) != 2 or self._nonzero(powers[1]) is None:
                    continue
                op, plain = self.branch.algebra.atoms[unknown].op, powers[1].constant is not None
                if op == "/" and not plain:
                    if thorough or len(powers[1].terms) == 1:
                        yield (0, -unknown), unknown, row
                    continue
                signed = self.signs_of(Poly.of(1, unknown)) != ANY_SIGN
                dispensable = not signed or NOTATIONS[op].piecewise or op == "dot"
                harmless = len(row.poly.terms) <= 2 or (plain and dispensable)
                if harmless or (thorough and (plain or len(powers[1].terms) == 1)):
                    yield (1, not plain, not harmless, op in ("real", "int"), signed, -unknown), unknown, row

    def _nonzero(self, poly: Poly) -> list[Row] | None:
        """The rows that show a polynomial not to be 0."""
        factors = [Poly.of(1, unknown) for unknown in poly.unknowns] if len(poly.terms) == 1 else [poly]
        for candidates in (factors, [poly]):
            rows = [row for factor in candidates if (row := self.row_of(factor)) and 0 not in row.signs]
            if len(rows) == len(candidates):
                return rows
        return None

    def _signs_of_lead(self, lead: Poly) -> Signs:
        if len(lead.terms) > 1:
            return self.signs_of(lead)
        ((monomial, coefficient),) = lead.terms.items()
        factors = (self.signs_of(Poly.of(1, unknown)) for unknown in monomial)
        signs = reduce(signs_of_product, factors, self.branch.signs_of(Poly.of(coefficient)))
        return signs & self.signs_of(lead) if monomial else signs

    def _without(self, row: Row, unknown: int, equation: Row, lead: Poly, rest: Poly, signs: Signs) -> Row:
        """Pseudo-division: lead^k · row = quotient · equation + remainder, with lead^k of a known sign."""
        powers = split(row.poly, unknown)
        degree = len(powers) - 1
        exponent = degree + (degree % 2 if len(signs) > 1 and row.signs in (POSITIVE, NONNEGATIVE) else 0)
        flip = -1 if signs == SIGNS_OF["<"] and exponent % 2 else 1
        if (constant := lead.constant) is not None:
            lead, rest, exponent, flip = _ONE, rest.scaled(1 / constant), degree, 1
        remainder = Poly()
        for i, coefficient in enumerate(powers):
            remainder += reduce(mul, [rest.scaled(-1)] * i + [lead] * (exponent - i), coefficient.scaled(flip))

        def derivation() -> Term:
            term_of = self.branch.term_of
            multiple = reduce(mul, [lead] * exponent, row.poly.scaled(flip))
            first = term_of(row.poly)
            if lead != _ONE:
                first = product(Fraction(flip), [(term_of(lead), exponent), (first, 1)])
            return first - term_of(quotient(multiple - remainder, equation.poly)) * term_of(equation.poly)

        extra = next(iter(lead.terms)) * exponent if len(lead.terms) == 1 else ()
        denominator = tuple(x for x in row.denominator if x != unknown) + extra
        return Row(remainder, row.signs, row.from_goal or equation.from_goal, denominator, [row, equation], derivation)


def _relative(row: Row, multiple: Poly) -> Signs:
    """The signs that a row gives to a multiple of its polynomial."""
    monomial = next(iter(multiple.terms))
    return signs_of_product([1 if row.poly.terms[monomial] * multiple.terms[monomial] > 0 else -1], row.signs)


def split(poly: Poly, unknown: int) -> list[Poly]:
    """The coefficients of the powers of one unknown."""
    return list(_split(poly, unknown))


@lru_cache(maxsize=20_000)
def _split(poly: Poly, unknown: int) -> tuple[Poly, ...]:
    powers = defaultdict(list)
    for monomial, c in poly.terms.items():
        power = monomial.count(unknown)
        powers[power].append((tuple([x for x in monomial if x != unknown]) if power else monomial, c))
    return tuple(Poly(powers[power]) for power in range(max(powers) + 1))


def quotient(multiple: Poly, divisor: Poly) -> Poly:
    """Exact division."""

    def leading(poly: Poly) -> Monomial:
        return max(poly.terms, key=lambda monomial: (len(monomial), monomial[::-1]))

    result, top = Poly(), leading(divisor)
    while multiple.terms:
        head = leading(multiple)
        step = Poly.of(multiple.terms[head] / divisor.terms[top], *(Counter(head) - Counter(top)).elements())
        result, multiple = result + step, multiple - step * divisor
    return result
