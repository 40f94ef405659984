"""From numerical proofs at a few samples of the constants to one exact proof for all of them.

The multipliers of the facts are rational functions. Linear equations fix them: what is no square must cancel, and so
must what cancels at every sample. Any that are still open are guessed. What remains is then written as squares.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from ...kernel.functions import inner
from ...kernel.polynomials import Monomial
from ...kernel.terms import VECTOR, Term
from ..branch import Branch, conclude
from ..proving import Proving
from ..theories.instantiation import Instantiator
from ..theories.powers import square_absolute
from .coefficients import Coefficient, Coefficients, without_inverses
from .columns import Block, Column, by_monomial, square_blocks
from .parameters import Parameters

Form = dict[int, Coefficient]  # linear in the multipliers, by their numbers, with the constant under CONSTANT
Square = tuple[Coefficient, list[tuple[Coefficient, Term]]]  # its weight, and the combination that is squared
CONSTANT = -1
_NEARLY_0 = 2e-3
_MAX_GUESSES = 60


class Multipliers:
    """`solutions` has the numerical multipliers of the columns at the first samples."""

    def __init__(
        self,
        prover: Proving,
        branch: Branch,
        gap: Term,
        columns: Sequence[Column],
        solutions: Sequence[Sequence[float]],
        samples: Sequence[Parameters],
    ) -> None:
        self.prover, self.branch, self.gap, self.columns, self.solutions = prover, branch, gap, columns, solutions
        rows = {CONSTANT: by_monomial(branch, gap)} | {j: by_monomial(branch, -x.term) for j, x in enumerate(columns)}
        self.field = Coefficients(branch, (c for row in rows.values() for c in row.values()), samples)
        self.rest: dict[Monomial, Form] = {}  # the gap, less the multiples of the columns
        for j, row in rows.items():
            for monomial, c in row.items():
                if value := self.field.of(c):
                    self.rest.setdefault(monomial, {})[j] = value
        self.blocks = square_blocks(branch, set(self.rest))

    def prove(self) -> bool:
        """Make it known that the gap is not negative."""
        in_blocks = {monomial for block in self.blocks for row in block.entries for monomial in row}
        solved: dict[int, Form] | None = {}
        for form in (form for monomial, form in self.rest.items() if monomial not in in_blocks):
            solved = None if solved is None else _solve(solved, form)
        if solved is None:
            return False
        forms = [*({j: self.field.one} for j in range(len(self.columns))), *self.rest.values()]
        forms.sort(key=self._size)
        cancelling = solved
        for form in (form for form in forms if self._size(form) < _NEARLY_0):
            cancelling = _solve(cancelling, form) or cancelling
        guesses = [*self._fitted(), *forms]
        for start in (cancelling, solved):
            for solution in islice(self._completions(start, guesses), _MAX_GUESSES):
                self.prover.refuter.clock.check()
                if (squares := self._squares(solution)) is not None and self._conclude(solution, squares):
                    return True
        return False

    def _size(self, form: Form) -> float:
        """The largest value of a form at the numerical solutions."""
        values = {j: self.field.values(c) for j, c in form.items()}
        return max(
            abs(sum(each[at] * (1 if j == CONSTANT else solution[j]) for j, each in values.items()))
            for at, solution in enumerate(self.solutions)
        )

    def _fitted(self) -> Iterator[Form]:
        """That a multiplier is a monomial, where one fits its values."""
        generators = self.field.generators[:4]
        logarithms = [[math.log(abs(x) or 1) for x in self.field.values(g)] for g in generators]
        monomials = sorted(product(range(-2, 3), repeat=len(generators)), key=lambda powers: sum(map(abs, powers)))
        for j, values in enumerate(zip(*self.solutions, strict=True)):
            for powers in monomials if min(values) > _NEARLY_0 else ():
                scales = (
                    sum(n * each[at] for n, each in zip(powers, logarithms, strict=True)) for at in range(len(values))
                )
                ratios = [value / math.exp(scale) for value, scale in zip(values, scales, strict=True)]
                if max(ratios) < 1.03 * min(ratios):
                    number = self.field.constant(Fraction(ratios[0]).limit_denominator(8))
                    yield {j: -self.field.one, CONSTANT: math.prod(map(pow, generators, powers), start=number)}
                    break

    def _completions(self, solved: dict[int, Form], guesses: Sequence[Form]) -> Iterator[dict[int, Form]]:
        for block in self.blocks:  # a square's weight of 0 leaves nothing beside it
            for at, row in enumerate(block.entries):
                for monomial in () if _reduced(solved, self.rest.get(row[at], {})) else row:
                    if (solved_ := _solve(solved, self.rest.get(monomial, {}))) is None:
                        return
                    solved = solved_
        if len(solved) == len(self.columns):
            yield solved
            return
        self.prover.refuter.clock.check()
        for at, guess in enumerate(guesses):
            if _reduced(solved, guess).keys() - {CONSTANT} and (more := _solve(solved, guess)) is not None:
                yield from self._completions(more, guesses[at + 1 :])

    def _is_positive(self, c: Coefficient) -> bool:
        return all(value >= -1e-9 for value in self.field.values(c))

    def _squares(self, solved: dict[int, Form]) -> list[Square] | None:
        """What is left of the gap as squares, if their weights and the multipliers are positive at the samples."""
        zero = self.field.zero
        if not all(x.free or self._is_positive(solved[j].get(CONSTANT, zero)) for j, x in enumerate(self.columns)):
            return None
        squares = []
        for block in self.blocks:
            if (found := self._completed_squares(block, solved)) is None:
                return None
            squares += found
        return squares

    def _completed_squares(self, block: Block, solved: dict[int, Form]) -> list[Square] | None:
        places, squares = range(len(block.basis)), []
        entries = [
            [_reduced(solved, self.rest.get(m, {})).get(CONSTANT, self.field.zero) for m in r] for r in block.entries
        ]
        matrix = [[entries[i][j] if i == j else entries[i][j] / 2 for j in places] for i in places]
        while pivots := [k for k in places if matrix[k][k]]:
            if not all(self._is_positive(matrix[k][k]) for k in pivots):
                return None
            k = min(pivots, key=lambda k: len(matrix[k][k].numer))
            weight, row = matrix[k][k], [entry / matrix[k][k] for entry in matrix[k]]
            squares.append((weight, [(c, x) for c, x in zip(row, block.basis, strict=True) if c]))
            matrix = [[matrix[i][j] - matrix[i][k] * row[j] for j in places] for i in places]
        return None if any(map(any, matrix)) else squares

    def _conclude(self, solved: dict[int, Form], squares: list[Square]) -> bool:
        prover, branch, summands = self.prover, self.branch, []
        for j, column in enumerate(self.columns):
            if multiplier := solved[j].get(CONSTANT):
                if (factor := self.field.term(prover, multiplier, signed=not column.free)) is None:
                    return False
                summands.append(factor * column.term)
        for weight, combination in squares:
            parts = [self.field.term(prover, c) for c, _ in combination]
            if (factor := self.field.term(prover, weight, signed=True)) is None or None in parts:
                return False
            root = Term("+", *(c * x for c, (_, x) in zip(parts, combination, strict=True) if c is not None))
            if root.sort == VECTOR:
                branch.axiom("vector_square", root)
            summands.append(factor * (inner(root, root) if root.sort == VECTOR else root**2))
        unknowns = {x for term in (self.gap, *summands) for m in by_monomial(branch, term) for x in m}
        Instantiator(branch, 0, prover.refuter.easy).define_all(unknowns)
        for atom in (branch.algebra.atoms[x] for x in sorted(unknowns)):
            if atom.op == "abs":
                square_absolute(branch, atom)
        identity = without_inverses(prover, branch, Term("+", -self.gap, *summands))
        denied = branch.child()
        denied.assume(self.gap < 0, stated=False)
        denied.sign(identity)
        return conclude(branch, denied, self.gap >= 0)


def _reduced(solved: dict[int, Form], form: Form) -> Form:
    total: Form = {}
    for j, c in form.items():
        for k, value in ({k: c * d for k, d in solved[j].items()} if j in solved else {j: c}).items():
            total[k] = total[k] + value if k in total else value
    return {j: c for j, c in total.items() if c}


def _solve(solved: dict[int, Form], equation: Form) -> dict[int, Form] | None:
    """With one more equation, which says that a form is 0, unless that contradicts the others."""
    form = _reduced(solved, equation)
    if not (unknowns := [j for j in form if j != CONSTANT]):
        return None if form else solved
    pivot = min(unknowns, key=lambda j: (len(form[j].numer), -j))
    value = {pivot: {j: -c / form[pivot] for j, c in form.items() if j != pivot}}
    return {j: _reduced(value, other) if pivot in other else other for j, other in solved.items()} | value
