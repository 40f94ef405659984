"""Axiom instances for sums, `forall` and the elements of sequences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

from ...kernel.axioms import definition
from ...kernel.terms import NUMBER, RELATIONS, VECTOR, Term, all_of, equal, instance, integer
from ..branch import Branch, subterms, unfolded
from ..congruence import rewrite_arguments
from ..shapes import indexed_parts, indices_of, normalised, offset
from .instantiation import Instantiator

_LONGEST_UNROLLED_SUM = 30
_MAX_ROUNDS = 3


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


def places_for(branch: Branch, binder: Term, *terms: Term) -> list[Term]:
    """The values of a binder's index at which one of its elements is an element in the terms, the likeliest first."""
    (body, index), votes = binder.args[:2], Counter[Term]()
    targets = dict.fromkeys(item for term in terms for item in indexed_parts(term))
    for pattern, inner in indexed_parts(body):
        for position, own in enumerate(indices := indices_of(pattern)):
            if (
                index not in own.free
                or index in inner
                or (shift := normalised(branch, own - index)).free & {index, *inner}
            ):
                continue
            for target, bound in targets:
                theirs = indices_of(target)
                if (target.name, len(theirs)) == (pattern.name, len(indices)) and theirs[position].free.isdisjoint(
                    bound
                ):
                    fits = all(
                        x.free & {index, *inner} or y.free & bound or offset(branch, x, y) == 0
                        for x, y in zip(indices, theirs, strict=True)
                    )
                    votes[normalised(branch, theirs[position] - shift)] += 8 if fits and not bound else 1
    return [place for place, _ in votes.most_common()]


class SumInstantiator(Instantiator):
    def instances_for(self, *goals: Term) -> None:
        """Instantiate each `forall` at the goals' own elements. An instance may be a `forall`, or bound an index."""
        for _ in range(_MAX_ROUNDS):
            before = len(self.branch.stated)
            for statement in known_foralls(self.branch):
                for place in places_for(self.branch, statement, *goals)[:4]:
                    self.instantiate(statement, place)
            new = (part for fact, _ in self.branch.stated[before:] for part in subterms(fact))
            if not any(part.op == "forall" or (part.op == "int" and part.args) for part in new):
                return

    def instantiate(self, statement: Term, k: Term) -> None:
        first, last = statement.args[2:]
        if ("forall_instance", (statement, k)) not in self.branch.done and self.easy(
            all_of(integer(k), first <= k, k <= last)
        ):
            self.branch.axiom("forall_instance", statement, k, optional=False)
            self.branch.stated.append((unfolded(instance(statement, k)), False))

    def quantifiers(self) -> None:
        """Instantiate each `forall` where one of its elements meets one that the goal speaks of."""
        elements = [atom for atom in self.atoms(focus=self.level < 2) if indices_of(atom)]
        for statement in filter(self.branch.knows, self.atoms("forall")):
            body, _, first, last = statement.args
            places = [k + shift for k in self.branch.indices for shift in ((0, -1) if self.level else (0,))]
            places += [*places_for(self.branch, statement, *elements), *self.branch.witnesses]
            if self.level > 1 or not indexed_parts(body):
                places += [first, last, *(self.atoms("int", focus=True) if self.level else ())]
            for poly in list(dict.fromkeys(map(self.algebra.poly, places)))[:8]:
                self.instantiate(statement, self.branch.term_of(poly))

    def sums(self) -> None:
        """Split off the last term of a sum or a product where that ends in a constant or in another one present."""
        for _ in range(_LONGEST_UNROLLED_SUM):
            sums, before = self.atoms("sum", "prod"), len(self.branch.inferences)
            present, focus = set(map(self.algebra.poly, sums)), self.atoms("sum", "prod", focus=True)
            for atom in sums:
                body, index, first, last = atom.args
                length = self.algebra.poly(last - first).constant
                if (
                    (length is not None and length < _LONGEST_UNROLLED_SUM)
                    or self.algebra.poly(atom.with_args(body, index, first, last - 1)) in present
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
        elements = [atom for atom in self.atoms() if atom.sort in (NUMBER, VECTOR) and indices_of(atom)]
        for x, y in permutations(elements[:16], 2):
            if x.family == y.family:
                pairs = [(i, j) for i, j in zip(x.args, y.args, strict=True) if offset(self.branch, i, j) != 0]
                if all(offset(self.branch, i, j) is None and self.easy(equal(i, j)) for i, j in pairs):
                    rewrite_arguments(self.branch, x, y)

    def basis(self) -> None:
        """The inner products of basis vectors."""
        for atom in self.atoms("dot"):
            if all(side.op == "unit" for side in atom.args):
                self.add_instance("orthonormal", *(side.args[0] for side in atom.args))
