"""The base of axiom instantiation, with the instances for definitions, constants and integers."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, lcm

from ...kernel.intervals import Interval
from ...kernel.limits import Fuel, Rejected
from ...kernel.points import enclose
from ...kernel.steps import EncloseStep
from ...kernel.terms import NUMBER, OPERATORS, Term, Values, lift
from ...language.operators import NOTATIONS
from ..branch import Branch, subterms, unknowns_of, uses_goal
from ..polynomial.elimination import NULL
from ..shapes import has_elements
from .powers import bound_absolute, bound_inverse, bound_power

HOLE = Term("real", name="z'")
_DEFINED = tuple(name for name, operator in OPERATORS.items() if operator.definition and not operator.binds)
_INTEGERS = tuple(name for name, operator in OPERATORS.items() if operator.values is Values.INTEGER)


class Instantiator:
    """Adds instances of axioms to a branch, more at a higher `level`. `easy` tries to prove a side condition."""

    def __init__(self, branch: Branch, level: int, easy: Callable[[Branch, Term], bool]) -> None:
        self.branch, self.level, self.algebra = branch, level, branch.algebra
        self._easy = easy
        self.easy: Callable[[Term], bool] = lambda goal: easy(branch, goal)

    def atoms(self, *ops: str, focus: bool = False) -> list[Term]:
        """The atoms with these operators: those in the branch, or only those that the goal leads to."""
        branch = self.branch
        found = {x for poly, why in branch.why.items() if not focus or uses_goal(why) for x in poly.unknowns}
        for clause, why in branch.clauses.items():
            if clause not in branch.optional and (not focus or uses_goal(why)):
                found |= unknowns_of(clause)
        return self._with_inner(found, ops)

    def _with_inner(self, found: set[int], ops: tuple[str, ...]) -> list[Term]:
        atoms, pending = self.algebra.atoms, list(found)
        while pending:
            atom = atoms[pending.pop()]
            for arg in atom.operands:
                new = self.algebra.poly(arg).unknowns - found
                found |= new
                pending.extend(new)
        return [atoms[x] for x in sorted(found) if not ops or atoms[x].op in ops]

    def add_instance(self, name: str, *terms: Term) -> None:
        """Add an instance of an axiom, and try to prove its side conditions."""
        self.discharge(self.branch.axiom(name, *terms))

    def discharge(self, fact: Term) -> None:
        if fact.op == "and":
            for part in fact.args:
                self.discharge(part)
        elif fact.op == "if" and self.easy(fact.args[0]):
            self.discharge(fact.args[1])

    def define_all(self, unknowns: set[int] | None = None) -> None:
        """Define the branch's atoms, or just these and those within them."""
        for atom in self.atoms(*_DEFINED) if unknowns is None else self._with_inner(unknowns, _DEFINED):
            if self.branch.conflict is not None:
                return
            fact = self.branch.axiom("definition", atom, optional=not NOTATIONS[atom.op].piecewise)
            if atom.op == "^" and self.algebra.poly(atom.args[1]).constant is not None:
                exponent = self.algebra.poly(atom.args[1]).terms[()]
                if max(abs(exponent.numerator), exponent.denominator) <= 8:
                    self.add_instance("root", atom.args[0], lift(exponent))
            self.discharge(fact)
            if atom.op == "^" and self.algebra.poly(atom.args[0]).constant == 1:  # its logarithm is that of 1
                self.branch.axiom("log_order", atom, lift(1))
                self.branch.axiom("log_order", lift(1), atom)
            if (
                atom.op == "^"
                and atom.args[1].free
                and self.branch.first_time(("power", atom, len(self.branch.stated)))
            ):
                bound_power(self.branch, atom, self._easy)
            if atom.op == "/":
                bound_inverse(self.branch, atom, self._easy)
            if atom.op == "abs":
                bound_absolute(self.branch, atom)
            if atom.op in ("max", "min", "norm", "^") and not self.easy(atom > 0):
                self.easy(atom >= 0)

    def signs(self) -> None:
        """Find the signs of the goal's atoms, since an atom of known sign can multiply an inequality."""
        for atom in self.atoms("real", "log", "sum", *_INTEGERS, focus=True)[:10]:
            if atom.sort == NUMBER and len(self.branch.signs_of(self.algebra.poly(atom))) == 3:
                for side in (atom, -atom):
                    if self.easy(side >= 0):
                        self.easy(side > 0)
                        break

    def constants(self) -> None:
        """Enclose constant atoms, and settle a constant relation outright."""
        closed = [atom for atom in self.atoms() if is_closed(atom)]
        for atom in closed:
            self.enclose(atom, (4, 4, 7, 9)[self.level])
        numbers = {x for atom in closed for x in self.algebra.poly(atom).unknowns}
        for poly in [poly for poly in self.branch.signs if poly.unknowns <= numbers and len(poly.terms) > 1]:
            self.enclose(self.branch.term_of(poly), 2)

    def enclose(self, term: Term, digits: int) -> None:
        if not self.branch.first_time(("enclose", term, digits)):
            return
        if (value := _enclosure(term)) is None:
            return
        low, high = value.low, value.high
        if not value.is_exact:
            size = max(-low, high)
            unit = Fraction(10) ** ((size.numerator.bit_length() - size.denominator.bit_length()) * 3 // 10 - digits)
            low, high = floor(low / unit) * unit, ceil(high / unit) * unit
        step = EncloseStep(term, lift(low), lift(high))
        self.branch.infer(step, step.fact)
        if low > 0 or high < 0:
            nearer = low if low > 0 else high
            self.branch.sign((term - nearer) + nearer)  # both summands have a known sign

    def integers(self) -> None:
        for poly, signs in list(self.branch.signs.items()):
            whole = poly.scaled(lcm(*(coefficient.denominator for coefficient in poly.terms.values())))
            if len(signs) == 1 and signs != NULL and self.algebra.is_integer(whole):
                self.branch.axiom("integer_gap", self.branch.term_of(whole.scaled(min(signs))))
        rounded = [atom for atom in self.atoms(*_INTEGERS) if atom.operator.fixes_integers]
        for atom in rounded if self.level else ():
            if (quotient := atom.args[0]).op == "/":  # of integers, it is at least 1/denominator from the next one
                (top, bottom), step = quotient.args, -1 if _rounds_up(atom) else 1
                gap = ((atom + step) * bottom - top) * step
                if self.algebra.is_integer(self.algebra.poly(gap)) and self.easy(bottom > 0):
                    self.branch.sign((atom + step - quotient) * bottom * step - (top - quotient * bottom) * step)
                    self.branch.axiom("integer_gap", gap)
            others = [other for other in self.atoms(*_INTEGERS) if other != atom][:4]
            for other in [lift(0), *others]:
                for gap in (atom - other, atom - other + 1, other - atom, other - atom + 1):
                    if not self.branch.knows(gap >= 1) and self.easy(gap > 0):
                        self.branch.axiom("integer_gap", gap)

    def written(self, op: str, *, goal_only: bool = False) -> list[Term]:
        """The subterms with this operator in the stated facts, those from the goal first."""
        stated = sorted(self.branch.stated, key=lambda item: not item[1])
        found = (
            part for fact, from_goal in stated if from_goal or not goal_only for part in subterms(fact) if part.op == op
        )
        return list(dict.fromkeys(found))

    def squares(self) -> None:
        """Record the signs of the powers that the author wrote, since an even one is likely to matter."""
        for power in self.written("^")[:20]:
            if power.args[1].op == "num" and len(self.algebra.poly(power).terms) > 1:
                self.branch.sign(power)


def _rounds_up(rounding: Term) -> bool:
    return rounding.operator.exact is not None and rounding.operator.exact(Fraction(1, 2)) == 1


@lru_cache(maxsize=1024)
def _enclosure(term: Term) -> Interval | None:
    try:
        return enclose(term, Fuel(10**6))
    except Rejected:
        return None


@lru_cache(maxsize=4096)
def is_closed(term: Term) -> bool:
    """Is it a number without variables or sequences?"""
    return term.sort == NUMBER and not term.free and not has_elements(term)
