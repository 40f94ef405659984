"""Axiom instances for logarithms, exponentials and real powers."""

from __future__ import annotations

from itertools import combinations, combinations_with_replacement

from ...kernel.operators import log
from ...kernel.polynomials import Poly
from ...kernel.terms import ONE, Term, integer, lift
from .instantiation import HOLE, Instantiator, is_closed

_SMALL_PRIMES = (2, 3, 5, 7)


class LogarithmInstantiator(Instantiator):
    def powers(self) -> None:
        for atom in self.atoms("^"):
            base, exponent = atom.args
            for other in self.atoms("^"):
                if self.algebra.poly(other) == self.algebra.poly(base ** (exponent + 1)):
                    self.add_instance("power_step", base, exponent)
        exponentials = self.atoms("exp")
        present = {self.algebra.poly(atom) for atom in exponentials} | {Poly.of(1)}
        for x, y in combinations_with_replacement([atom.args[0] for atom in exponentials[:8]], 2):
            if self.algebra.poly(Term("exp", x + y)) in present:
                self.add_instance("exp_sum", x, y)

    def logarithms(self) -> None:
        """An exponential or a power takes part through its logarithm, which its definition supplies."""
        arguments = [atom.args[0] for atom in self.atoms("log")]
        focus = self.atoms("log", "exp", "^", focus=len(arguments) > 3)
        focus = [atom for atom in focus if atom.op != "log" or self.written("log") or self.written("exp")]
        near = {self.algebra.poly(x) for atom in focus for x in _bases(atom)}
        arguments.sort(key=lambda x: self.algebra.poly(x) not in near)
        whole_powers = all(atom.op == "^" and self.branch.knows(integer(atom.args[1])) for atom in focus)
        if not arguments or (self.level < 2 and (not near or whole_powers)):
            return
        inside = {unknown for x in arguments for unknown in self._factors(x)}
        for poly, signs in list(self.branch.signs.items()):
            if len(poly.terms) == 2 and poly.unknowns & inside and min(poly.terms.values()) < 0:
                x, y = (
                    self.branch.term_of(Poly.of(abs(c), *m)) for m, c in sorted(poly.terms.items(), key=lambda t: t[1])
                )
                if all(self._is_positive(unknown) for unknown in poly.unknowns):
                    for sides in [(x, y)] * (-1 not in signs) + [(y, x)] * (1 not in signs):
                        self.add_instance("log_order", *sides)
                    self._expand(x)
                    self._expand(y)
        for x in arguments:
            self._expand(x)
        # The logarithm of a variable that the goal speaks of may only have appeared by expanding another.
        parts = [x for x in self.atoms("real", "int", focus=True) if self.algebra.poly(x).unknowns <= inside]
        arguments = list(dict.fromkeys([*parts[:2], *arguments]))
        near |= set(map(self.algebra.poly, parts))
        varying = [x for x in arguments if not is_closed(x)][:7]
        for x in varying:
            self.branch.axiom("log_tangent", x, ONE)
            self.branch.axiom("log_tangent", ONE, x)
            if self.algebra.poly(x) in near:
                self._compare(x, ONE)
        for x, y in combinations(arguments[:7], 2):
            closeness = (self.algebra.poly(x) in near) + (self.algebra.poly(y) in near)
            if closeness + self.level >= 3 and not (is_closed(x) and is_closed(y)):
                self._compare(x, y)
                self.branch.axiom("log_tangent", x, y)
                self.branch.axiom("log_tangent", y, x)
                for u, v in ((x, y), (y, x)) if self.level > 1 and len(varying) <= 3 else ():
                    self.add_instance("log_tangent", u, v * 2)  # which keeps half of u for another use
                    self._expand(v * 2)
        self.constants()

    def _compare(self, x: Term, y: Term) -> None:
        for low, high in ((x, y), (y, x)):
            if self.easy(low <= high):
                self.add_instance("log_order", low, high)

    def _is_positive(self, unknown: int) -> bool:
        return self.easy(self.algebra.atoms[unknown] > 0)

    def _factors(self, x: Term) -> set[int]:
        poly = self.algebra.poly(x)
        found = poly.unknowns if len(poly.terms) == 1 else set()
        inner = [self.algebra.atoms[unknown] for unknown in found]
        return found.union(*(self._factors(atom.args[-1]) for atom in inner if atom.op in ("/", "sqrt")))

    def _expand(self, x: Term) -> None:
        """Write the logarithm of a product as a sum."""
        poly = self.algebra.poly(x)
        if len(poly.terms) != 1 or ("expand", poly) in self.branch.done or not self.easy(x > 0):
            return
        ((monomial, coefficient),) = poly.terms.items()
        if coefficient < 0 or len(monomial) > 12 or not all(map(self._is_positive, monomial)):
            return
        self.branch.done.add(("expand", poly))
        atom = self.algebra.atoms[monomial[0]] if monomial else ONE
        if monomial and (len(monomial) > 1 or coefficient != 1):
            parts = [atom, self.branch.term_of(Poly.of(coefficient, *monomial[1:]))]
        elif atom.op in ("/", "sqrt"):
            parts = [atom, atom.args[1] if atom.op == "/" else atom]
            self.add_instance("congruence", log(HOLE), HOLE, parts[0] * parts[1], atom.args[0])
            self._expand(atom.args[0])
        elif coefficient.denominator > 1:
            parts = [lift(coefficient), lift(coefficient.denominator)]
            self._expand(lift(coefficient.numerator))
        elif primes := [p for p in _SMALL_PRIMES if coefficient % p == 0 and p < coefficient < 10**6]:
            parts = [lift(primes[0]), lift(coefficient / primes[0])]
        else:
            return
        self.add_instance("log_product", *parts)
        for part in parts:
            self._expand(part)


def _bases(atom: Term) -> list[Term]:
    """The terms whose logarithms an atom speaks of."""
    return {"log": [atom.args[0]], "exp": [atom], "^": [atom, atom.args[0]]}[atom.op]
