"""Axiom instances for sums, `forall` and the elements of sequences."""

from __future__ import annotations

from itertools import permutations

from ...kernel.axioms import definition
from ...kernel.terms import VECTOR, Term, all_of, instance, integer
from ..branch import subterms
from .instantiation import HOLE, Instantiator

_LONGEST_UNROLLED_SUM = 30


class SumInstantiator(Instantiator):
    def quantifiers(self) -> None:
        """Instantiate each `forall` where one of its elements meets one that the goal speaks of."""
        elements = [atom for atom in self.atoms("real", "vector", focus=self.level < 2) if atom.args]
        for statement in filter(self.branch.knows, self.atoms("forall")):
            body, index, first, last = statement.args
            places = [k + shift for k in self.branch.indices for shift in ((0, -1) if self.level else (0,))]
            for pattern in dict.fromkeys(part for part in subterms(body) if part.is_element):
                if (
                    index in pattern.free
                    and (offset := self.algebra.poly(pattern.args[0] - index).constant) is not None
                ):
                    places += [element.args[0] - offset for element in elements if element.name == pattern.name]
            if self.level > 1 or not any(part.is_element for part in subterms(body)):
                places += [first, last, *(self.atoms("int", focus=True) if self.level else ())]
            for poly in list(dict.fromkeys(map(self.algebra.poly, places)))[:8]:
                k = self.branch.term_of(poly)
                if ("forall_instance", (statement, k)) not in self.branch.done and self.easy(
                    all_of(integer(k), first <= k, k <= last)
                ):
                    self.branch.axiom("forall_instance", statement, k, optional=False)
                    self.branch.stated.append((instance(statement, k), False))

    def sums(self) -> None:
        """Split off the last term of a sum where that ends in a constant or in another sum that is present."""
        for _ in range(_LONGEST_UNROLLED_SUM):
            sums, before = self.atoms("sum"), len(self.branch.inferences)
            present, focus = set(map(self.algebra.poly, sums)), self.atoms("sum", focus=True)
            for atom in sums:
                body, index, first, last = atom.args
                length = self.algebra.poly(last - first).constant
                if (
                    (length is not None and length < _LONGEST_UNROLLED_SUM)
                    or self.algebra.poly(Term("sum", body, index, first, last - 1)) in present
                    or (self.level and self.easy(last <= first))
                ):
                    self.discharge(self.branch.axiom("definition", atom, from_goal=atom in focus))
                    if atom.sort == VECTOR and self.branch.first_time(("stated", atom)):
                        self.branch.stated.append((definition(atom), False))
            if len(self.branch.inferences) == before:
                return
            self.quantifiers()
            self.define_all()

    def sequences(self) -> None:
        """Elements at indices that are provably equal are equal."""
        elements = [atom for atom in self.atoms("real", "vector") if atom.args]
        for x, y in permutations(elements[:16], 2):
            apart = self.algebra.poly(x.args[0] - y.args[0]).constant is not None
            if (x.op, x.name) == (y.op, y.name) and not apart and self.easy(Term("==", x.args[0], y.args[0])):
                self.add_instance("congruence", x.with_args(HOLE), HOLE, x.args[0], y.args[0])
