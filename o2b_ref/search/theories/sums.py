"""Axiom instances for sums, `forall` and the elements of sequences."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...kernel.axioms import definition
from ...kernel.terms import RELATIONS, VECTOR, Term, all_of, instance, integer
from ..branch import Branch, subterms
from ..shapes import normalised
from .instantiation import HOLE, Instantiator

_LONGEST_UNROLLED_SUM = 30


def relations_in(fact: Term) -> Iterator[Term]:
    """The relations that a conjunction states outright."""
    if fact.op == "and":
        yield from (relation for part in fact.args for relation in relations_in(part))
    elif fact.op in RELATIONS:
        yield fact


def known_relations(branch: Branch) -> list[Term]:
    """The relations that the hypotheses state, outright or under a condition that is known, the latest first."""

    def visit(fact: Term) -> Iterator[Term]:
        if fact.op == "and" or (fact.op == "if" and branch.knows(fact.args[0])):
            yield from (relation for part in fact.args[fact.op == "if" :] for relation in visit(part))
        elif fact.op in RELATIONS:
            yield fact

    return list(dict.fromkeys(relation for fact, _ in branch.stated[::-1] for relation in visit(fact)))


def known_foralls(branch: Branch) -> list[Term]:
    atoms = branch.algebra.atoms
    known = (atoms[max(poly.unknowns)] for poly, signs in branch.signs.items() if signs == {1})
    return [atom for atom in known if atom.op == "forall"]


def places_for(branch: Branch, binder: Term, term: Term) -> list[Term]:
    """The values of a binder's index at which one of its elements is an element in the term."""
    (body, index), places = binder.args[:2], []
    elements = [part for part in dict.fromkeys(subterms(term)) if part.is_element]
    for pattern in dict.fromkeys(part for part in subterms(body) if part.is_element and index in part.free):
        if index not in (shift := normalised(branch, pattern.args[0] - index)).free:
            places += [normalised(branch, x.args[0] - shift) for x in elements if x.name == pattern.name]
    return sorted(dict.fromkeys(places), key=lambda place: -places.count(place))


class SumInstantiator(Instantiator):
    def instances_for(self, goal: Term) -> None:
        """Instantiate each `forall` at the goal's own elements."""
        for statement in known_foralls(self.branch):
            for place in places_for(self.branch, statement, goal)[:4]:
                self._instantiate(statement, place)

    def _instantiate(self, statement: Term, k: Term) -> None:
        first, last = statement.args[2:]
        if ("forall_instance", (statement, k)) not in self.branch.done and self.easy(
            all_of(integer(k), first <= k, k <= last)
        ):
            self.branch.axiom("forall_instance", statement, k, optional=False)
            self.branch.stated.append((instance(statement, k), False))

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
                self._instantiate(statement, self.branch.term_of(poly))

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
