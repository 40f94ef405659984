"""Sample values for the constants of a claim, such as a step size, within what is assumed of them."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence

from ...kernel.formulas import SIGNS_OF
from ...kernel.polynomials import Poly
from ...kernel.terms import Term
from ...language.operators import NOTATIONS
from ..arithmetic import FLOATS
from ..branch import Branch

_TRIES = 400


class Parameters:
    """One value for each plain number, drawn when it is first asked for."""

    def __init__(self, branch: Branch, draw: random.Random, spread: float, signed: bool) -> None:
        self._algebra, self._draw, self._spread, self._signed = branch.algebra, draw, spread, signed
        self._values: dict[Poly, float] = {}

    def __getitem__(self, term: Term) -> float:
        """It raises `ArithmeticError` or `ValueError` outside the term's domain."""
        if term.op == "num":
            return float(term.value)
        if (estimate := NOTATIONS[term.op].estimate) is not None:
            return float(estimate(FLOATS, *map(self.__getitem__, term.args)))
        if (key := self._algebra.poly(term)) not in self._values:
            size = math.exp(self._draw.uniform(-self._spread, self._spread))
            size *= self._draw.choice((1, -1)) if self._signed else 1
            self._values[key] = size if term.op == "real" else float(round(2.5 * size))
        return self._values[key]

    def of(self, poly: Poly) -> float:
        atoms = self._algebra.atoms
        return sum(float(c) * math.prod(self[atoms[x]] for x in monomial) for monomial, c in poly.terms.items())

    def violations(self, relations: Sequence[Term]) -> int:
        count = 0
        for relation in relations:
            try:
                gap = self[relation.args[0]] - self[relation.args[1]]
                count += (0 if abs(gap) < 1e-12 else math.copysign(1, gap)) not in SIGNS_OF[relation.op]
            except (ArithmeticError, ValueError):
                count += 1
        return count


def samples(branch: Branch, relations: Sequence[Term]) -> Iterator[Parameters]:
    """Values that meet the relations, or as many as a short search finds. Positive ones near 1 are preferred."""
    draw = random.Random(0)
    while True:
        best, least = None, len(relations) + 1
        for attempt in range(_TRIES):
            sample = Parameters(branch, draw, 0.9 + 3 * attempt / _TRIES, attempt > _TRIES / 2 and attempt % 2 == 1)
            if (count := sample.violations(relations)) < least:
                best, least = sample, count
            if not least:
                break
        assert best is not None
        yield best
