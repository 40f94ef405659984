"""The translation of a branch for z3. Each atom is an unknown, constrained only by instances of the kernel's axioms."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import z3

from ..kernel.formulas import RELATION_OF, Formula, Literal
from ..kernel.polynomials import Poly
from ..kernel.terms import VECTOR, Term, Values, lift
from .branch import Branch
from .clock import Clock

_COMPARE = {"<": "__lt__", "<=": "__le__", "==": "__eq__", "!=": "__ne__", ">=": "__ge__", ">": "__gt__"}
_PINS = ("0", "1", "2", "-1", "1/2", "10", "100", "1/10", "1e3", "1e4", "1e6", "1e9", "1e12", "1e16", "1e24")


class SmtProblem:
    """What a branch knows, for z3. With a `dimension`, vectors get that many coordinates."""

    def __init__(self, branch: Branch, clock: Clock, dimension: int = 0) -> None:
        self.atoms, self.clock, self.dimension = branch.algebra.atoms, clock, dimension
        self.algebra = branch.algebra
        self.context = z3.Context()
        self.unknowns: dict[int, Any] = {}
        self.coordinates: dict[Term, list[Any]] = {}
        self.facts = [self._formula(Literal(poly, signs)) for poly, signs in branch.signs.items() if signs]
        self.facts += [self._formula(clause) for clause in branch.ordered(branch.clauses)]
        if branch.conflict is not None:
            self.facts.append(z3.BoolVal(False, self.context))

    @property
    def is_exact(self) -> bool:
        """Does each model stand for a real point? Not where an atom's axioms leave its value open."""
        return all(_is_determined(self.atoms[x]) for x in self.unknowns)

    def solve(self, seconds: float, *more: Any) -> tuple[str, Any]:
        """z3's answer, which is `sat` with a model, `unsat` or `unknown`."""
        self.clock.check()
        solver = z3.Solver(ctx=self.context)
        solver.add(*self.facts, *more)
        try:
            with _interrupted_after(solver, min(seconds, self.clock.left)):
                answer = str(solver.check())
        except z3.Z3Exception:
            return "unknown", None
        return answer, solver.model() if answer == "sat" else None

    def points(self, seconds: float) -> Iterator[dict[Term, tuple[Term, ...]]]:
        """A model with as many simple values as z3 soon finds room for, then the first model."""
        answer, first = self.solve(seconds)
        if answer != "sat":
            return
        cells = {}
        for atom, unknowns in ({self.atoms[x]: [u] for x, u in self.unknowns.items()} | self.coordinates).items():
            if atom.is_variable:
                cells[atom] = unknowns
            elif atom.is_element:
                indices = [self.algebra.poly(index).constant for index in atom.args]
                if None not in indices:
                    cells[atom.with_args(*(lift(index or 0) for index in indices))] = unknowns
        model, pins, budget = first, list[Any](), Clock(seconds)
        for unknown in [unknown for key in sorted(cells, key=lambda key: key.name) for unknown in cells[key]]:
            for value in _PINS:
                pin = unknown == self._number(Fraction(value))
                if budget.left > 0 and (pinned := self.solve(0.1, *pins, pin)[1]) is not None:
                    model = pinned
                    pins.append(pin)
                    break
        for found in (model, first):
            yield {key: tuple(_value(found.eval(x, model_completion=True)) for x in xs) for key, xs in cells.items()}

    def _number(self, value: Fraction) -> Any:
        return z3.RealVal(str(value), self.context)

    def _unknown(self, number: int) -> Any:
        if number not in self.unknowns:
            atom = self.atoms[number]
            if atom.op == "dot" and self.dimension:
                self.unknowns[number] = z3.Sum([a * b for a, b in zip(*map(self._vector, atom.args), strict=True)])
            elif atom.operator.values is Values.INTEGER:
                self.unknowns[number] = z3.ToReal(z3.Int(f"x{number}", self.context))
            else:
                self.unknowns[number] = z3.Real(f"x{number}", self.context)
        return self.unknowns[number]

    def _vector(self, atom: Term) -> list[Any]:
        """A rotation makes the n-th vector 0 past its n-th coordinate, so nothing is lost by that."""
        assert atom.sort == VECTOR
        if atom not in self.coordinates:
            self.coordinates[atom] = [
                z3.Real(f"v{len(self.coordinates)}_{i}", self.context)
                if i <= len(self.coordinates)
                else self._number(Fraction(0))
                for i in range(self.dimension)
            ]
        return self.coordinates[atom]

    def _poly(self, poly: Poly) -> Any:
        return z3.Sum([z3.Product([self._number(c), *map(self._unknown, m)]) for m, c in poly.terms.items()])

    def _formula(self, formula: Formula) -> Any:
        if isinstance(formula, Literal):
            return getattr(self._poly(formula.poly), _COMPARE[RELATION_OF[formula.signs]])(0)
        parts = [self._formula(part) for part in sorted(formula.parts, key=hash)]
        return (z3.And if formula.every else z3.Or)(*parts, self.context)


@contextmanager
def _interrupted_after(solver: Any, seconds: float) -> Iterator[None]:
    """A limit in CPU time. z3's own is by the wall clock."""
    end, finished = time.process_time() + seconds, threading.Event()

    def watch() -> None:
        while not finished.wait(max(end - time.process_time(), 0.002)):
            if time.process_time() >= end:
                solver.interrupt()

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def _is_determined(atom: Term) -> bool:
    """Is the atom a variable, or does its definition fix its value by polynomial relations?"""
    # Two elements may be one, vectors need room in the dimension, and an indicator hides atoms that are not defined.
    if atom.is_element or atom.op in ("dimension", "indicator"):
        return False
    return atom.is_variable or atom.op == "/" or atom.operator.values not in (None, Values.TRANSCENDENTAL)


def _value(value: Any) -> Term:
    """A value of a model as a constant term: exact if it is rational or a square root, and otherwise close."""
    if not z3.is_algebraic_value(value):
        return lift(Fraction(value.numerator_as_long(), value.denominator_as_long()))
    near = _value(value.approx(30))
    coefficients = [_value(coefficient).value for coefficient in value.poly()]
    if len(coefficients) != 3:
        return near
    centre = -coefficients[1] / (2 * coefficients[2])
    root = Term("sqrt", lift(centre**2 - coefficients[0] / coefficients[2]))
    offset = root if near.value > centre else -root
    return lift(centre) + offset if centre else offset
