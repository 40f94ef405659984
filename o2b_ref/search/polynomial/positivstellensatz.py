"""Positivstellensatz search: products of rows, squares and monomials, each at least 0, that add up to 0.

Products are generated outwards from the goal: a monomial that occurs with one sign calls for the products in which
it occurs with the other. Exponents may be negative on the way; the identity is multiplied out of that at the end.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import combinations_with_replacement, count

import numpy as np

from ...kernel.polynomials import Monomial, Poly
from ...kernel.steps import HaveStep
from ...kernel.terms import Term, any_of, equal, unequal
from ..branch import product
from ..clock import Clock
from .elimination import NONNEGATIVE, NONZERO, NULL, POSITIVE, Row, System, split
from .linear_programme import Column, approximate_weights, exact_weights
from .squares import likely_roots

_BITS = 16  # a monomial is one integer, with this many bits for each exponent
_MAX_ENTRIES = 12_000
_CANDIDATES = 60
_ONE = Poly.of(1)


@dataclass(frozen=True)
class Effort:
    """How far to look. With no `columns`, only linear combinations of the rows are tried."""

    columns: int = 0
    pairs: bool = False
    squares: bool = False
    shifted: bool = False  # write x as its lower bound plus a nonnegative unknown


class _Base:
    """A product of rows and of at most one square, which the columns multiply by monomials."""

    def __init__(self, rows: tuple[Row, ...], root: Poly | None, cost: float, poly: Poly, offset: int) -> None:
        self.rows, self.root, self.cost, self.offset = rows, root, cost, offset
        self.free = any(row.signs == NULL for row in rows)
        self.strict = root is None and all(0 not in row.signs for row in rows)
        self.poly = poly
        self.keys: list[int] = []
        self.scale, values = _normalised(poly)
        self.values = [values[monomial] for monomial in poly.terms]


class IdentitySearch:
    """One search for an identity that contradicts a system, by a linear programme over generated products."""

    def __init__(self, system: System, effort: Effort, clock: Clock) -> None:
        self.system, self.branch, self.effort, self.clock = system, system.branch, effort, clock
        self.unknowns = sorted({unknown for row in system.rows for unknown in row.poly.unknowns})
        self.place = {unknown: 1 << (_BITS * i) for i, unknown in enumerate(self.unknowns)}
        self.bias = sum(self.place.values()) << (_BITS - 1)
        self.bounds = self._choose_bounds()  # unknown -> the row that takes its place and is at least 0
        self.moved = {unknown for unknown, row in self.bounds.items() if row.poly.terms != {(unknown,): 1}}
        self.odd = sum(place for unknown, place in self.place.items() if unknown not in self.bounds)
        self.bases: list[_Base] = []
        self.columns: dict[tuple[int, int], None] = {}  # (number of the base, multiplier)

    def run(self) -> bool:
        """Try to reach a contradiction, or at least to learn that something is 0. Say if the branch changed."""
        self._make_bases()
        if self.effort.columns:
            self._generate()
        else:
            self.columns = {(number, 0): None for number in range(1, len(self.bases))}
            self._drop_unmatched()
        present = {key + shift for number, shift in self.columns for key in self.bases[number].keys}
        chosen = [*self.columns, *((0, key) for key in sorted(present) if self._has_sign(key))]
        if not self.columns:
            return False
        weights = approximate_weights([self._column(*column) for column in chosen], self.clock.left)
        if weights is None or len(weights) > 600:
            return False
        used = [(self.bases[chosen[number][0]], chosen[number][1]) for number in weights]
        exact = exact_weights(
            [
                {k + shift: c * base.scale for k, c in zip(base.keys, base.poly.terms.values(), strict=True)}
                for base, shift in used
            ],
            list(weights.values()),
        )
        terms = [(base, shift, w * base.scale) for (base, shift), w in zip(used, exact, strict=True) if w]
        return all(weight > 0 or base.free for base, _, weight in terms) and self._conclude(terms)

    def _drop_unmatched(self) -> None:
        """Drop each row with a monomial that nothing can cancel. Often none is left, which saves the LP."""
        before = None
        while before != len(self.columns):
            before, sides = len(self.columns), Counter[tuple[int, bool]]()
            bases = [(column, self.bases[column[0]]) for column in self.columns]
            for _, base in bases:
                for key, value in zip(base.keys, base.values, strict=True):
                    sides[key, value > 0] += 1
                    sides[key, value <= 0] += base.free
            self.columns = {
                column: None
                for column, base in bases
                if all(
                    sides[key, value <= 0] > base.free
                    or ((value < 0 or base.free) and self._has_sign(key))
                    or (base.free and sides[key, value > 0] > 1)
                    for key, value in zip(base.keys, base.values, strict=True)
                )
            }

    def _choose_bounds(self) -> dict[int, Row]:
        bounds = {}
        for unknown in self.unknowns:
            row = self.system.row_of(Poly.of(1, unknown))
            if row is not None and row.signs in (POSITIVE, NONNEGATIVE):
                bounds[unknown] = row
        taken: set[int] = set()
        for row in sorted(self.system.rows, key=lambda row: len(row.poly.unknowns)) if self.effort.shifted else ():
            if row.signs in (POSITIVE, NONNEGATIVE) and len(row.poly.terms) == 2 and max(map(len, row.poly.terms)) == 1:
                top = max(row.poly.terms, key=lambda monomial: row.poly.terms[monomial])
                if top and min(row.poly.terms.values()) < 0 and taken.isdisjoint(row.poly.unknowns):
                    bounds[top[0]] = row
                    taken |= row.poly.unknowns
        return bounds

    def _rewritten(self, poly: Poly) -> Poly:
        """The polynomial in the new unknowns, each of which stands for the value of its row in `bounds`."""
        for unknown in poly.unknowns & self.moved:
            rest, slope = split(self.bounds[unknown].poly, unknown)
            value = (Poly.of(1, unknown) - rest).scaled(1 / slope.terms[()])
            poly = reduce(lambda total, c: total * value + c, split(poly, unknown)[::-1], Poly())
        return poly

    def _key(self, monomial: Iterable[int]) -> int:
        return sum(self.place.get(unknown, 0) for unknown in monomial)

    def _exponents(self, key: int) -> np.ndarray:
        data = (key + self.bias).to_bytes(2 * len(self.unknowns), "little")
        return np.frombuffer(data, dtype="<u2").astype(np.int32) - (1 << (_BITS - 1))

    def _has_sign(self, key: int) -> bool:
        return not (key + self.bias) & self.odd

    def _make_bases(self) -> None:
        rows = [row for row in self.system.rows if row not in self.bounds.values()]
        polys = {row: self._rewritten(row.poly) for row in rows}
        entries = 0

        def add(factors: tuple[Row, ...], root: Poly | None, cost: float) -> None:
            nonlocal entries
            parts = [polys[row] for row in factors] + ([] if root is None else [self._rewritten(root)] * 2)
            if entries > _MAX_ENTRIES and (len(factors) > 1 or root is not None):
                return
            offset = sum(self._key(x for x in row.denominator if x in self.bounds) for row in factors)
            base = _Base(factors, root, cost, reduce(_times, parts) if parts else _ONE, offset)
            base.keys = [self._key(monomial) - offset for monomial in base.poly.terms]
            entries += len(base.keys)
            self.bases.append(base)

        add((), None, 0)
        for row in rows:
            if row.signs != NONZERO:
                add((row,), None, 0)
            elif len(row.poly.terms) <= 6:
                add((row, row), None, 1)
        roots = likely_roots(self.system) if self.effort.squares else []
        for root in roots:
            add((), root, 0.7)
        if self.effort.pairs:
            small = [row for row in rows if row.signs in (POSITIVE, NONNEGATIVE) and len(row.poly.terms) <= 12]
            small.sort(key=lambda row: (not row.from_goal, len(row.poly.terms)))
            for left, right in combinations_with_replacement(small[:30], 2):
                add((left, right), None, 0.7)
            for root in roots[:12]:
                for row in small[:8]:
                    add((row,), root, 1.5)

    def _generate(self) -> None:
        entries = [
            (n, key, value) for n, b in enumerate(self.bases) if n for key, value in zip(b.keys, b.values, strict=True)
        ]
        if not entries:
            return
        exponents = np.array([self._exponents(key) for _, key, _ in entries])
        free = np.array([self.bases[number].free for number, _, _ in entries])
        positive = np.array([value > 0 for _, _, value in entries])
        least_costs = (
            np.array([1 + self.bases[number].cost for number, _, _ in entries]) + np.abs(exponents).sum(axis=1) / 2
        )
        unsigned = [i for i, unknown in enumerate(self.unknowns) if unknown not in self.bounds]
        tie = count()

        def partners(key: int, is_positive: bool, cost: float) -> Iterator[tuple[float, int, int]]:
            """The cheapest columns that hold this monomial with the other sign. Dividing by anything costs extra."""
            own = self._exponents(key)
            multipliers = own - exponents
            usable = np.flatnonzero(free | ((positive != is_positive) & ~(multipliers[:, unsigned] & 1).any(axis=1)))
            costs = (
                least_costs[usable] + 0.62 * np.abs(multipliers[usable]).sum(axis=1) + (cost - np.abs(own).sum() / 2)
            )
            for i in np.argsort(costs, kind="stable")[:_CANDIDATES].tolist():
                number, other, _ = entries[usable[i]]
                yield float(costs[i]), number, key - other

        queue: list[tuple[float, int, tuple[int, int] | None, Iterator[tuple[float, int, int]]]] = []
        for number, base in enumerate(self.bases):
            if (
                base.root is None
                and len(set(base.rows)) == 1
                and (len(base.rows) == 1 or base.rows[0].signs == NONZERO)
            ):
                queue.append((0 if base.rows[0].from_goal else 1.5, next(tie), (number, 0), iter(())))
        heapq.heapify(queue)
        seen: set[tuple[int, bool]] = set()
        while queue and len(self.columns) < self.effort.columns:
            cost, order, column, later = heapq.heappop(queue)
            if order % 256 == 0:
                self.clock.check()
            if (following := next(later, None)) is not None:
                heapq.heappush(queue, (following[0], next(tie), following[1:], later))
            if column is None or column in self.columns:
                continue
            self.columns[column] = None
            base = self.bases[column[0]]
            for key, value in zip(base.keys, base.values, strict=True):
                for side in (True, False) if base.free else (value > 0,):
                    if (state := (key + column[1], side)) not in seen:
                        seen.add(state)
                        heapq.heappush(queue, (cost + 1, next(tie), None, partners(*state, cost)))

    def _column(self, number: int, shift: int) -> Column:
        base = self.bases[number]
        counts = not base.free and base.root is None
        cost = 0.0 if base.free else (0.01 if base.strict and number else 1.0) + base.cost / 100
        return Column([key + shift for key in base.keys], base.values, base.free, counts, cost)

    def _conclude(self, terms: list[tuple[_Base, int, Fraction]]) -> bool:
        """Turn the identity into steps. Some term must be above 0, or else one of its factors is 0."""
        if all(base.free for base, _, _ in terms):
            return False
        exponents = np.array([self._exponents(shift - base.offset) for base, shift, _ in terms])
        lowest = exponents.min(axis=0)
        lowest -= np.array([unknown not in self.bounds for unknown in self.unknowns]) & lowest & 1
        branch, summands, possible_zeros = self.branch, [], []
        for (base, _, weight), powers in zip(terms, (exponents - lowest).tolist(), strict=True):
            factors: list[tuple[Row | None, Poly, int]]
            factors = [(row, row.poly, power) for row, power in Counter(base.rows).items()]
            for unknown, power in zip(self.unknowns, powers, strict=True):
                row = self.bounds.get(unknown) or self.system.row_of(Poly.of(1, unknown))
                if power:
                    factors.append(
                        (row, self.bounds[unknown].poly if unknown in self.bounds else Poly.of(1, unknown), power)
                    )
            factors += [] if base.root is None else [(self.system.row_of(base.root), base.root, 2)]
            for row, _, _ in factors:
                if row is not None:
                    row.establish(branch)
            summands.append(product(weight, [(branch.term_of(poly), power) for _, poly, power in factors]))
            if not base.free:
                possible_zeros.append(list(dict.fromkeys(poly for _, poly, _ in factors if 0 in branch.signs_of(poly))))
        identity = Term("+", *summands)
        simplest = min(possible_zeros, key=lambda polys: (len(polys), sum(len(poly.terms) for poly in polys)))
        fewest = list(map(branch.term_of, simplest))
        if branch.conflict is None and not fewest:
            branch.sign(identity)
        elif branch.conflict is None and not branch.knows(zero := any_of(*(equal(term, 0) for term in fewest))):
            inner = branch.child()
            inner.assume(Term("and", *(unequal(term, 0) for term in fewest)), stated=False)
            inner.sign(identity)
            if inner.conflict is not None:
                steps, needs, _ = inner.proof(inner.conflict)
                branch.infer(HaveStep(zero, steps), zero, needs)
                return True
        return branch.conflict is not None


@lru_cache(maxsize=20_000)
def _times(left: Poly, right: Poly) -> Poly:
    return left * right


@lru_cache(maxsize=20_000)
def _normalised(poly: Poly) -> tuple[Fraction, dict[Monomial, float]]:
    """The factor that makes the largest coefficient 1 in size, and the coefficients then."""
    scale = 1 / max(map(abs, poly.terms.values()))
    return scale, {monomial: float(coefficient * scale) for monomial, coefficient in poly.terms.items()}
