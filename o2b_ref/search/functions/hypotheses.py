"""What a branch states about functions, sets, norms and matrices, sorted by its form."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from ...kernel.functions import PROPERTIES
from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, RELATIONS, TRUTH, Term, all_of, instance, integer
from ..branch import Branch, complement
from ..proving import Proving
from ..shapes import normalised
from ..theories.sums import known_foralls
from .spans import distinct

_PROPERTIES = {operator.name for operator in PROPERTIES}
_MATCHED_IN_THEIR_OWN_WAY = ("strongly_convex", "differentiable", "symmetric")
_ABSTRACT = {
    "call",
    "grad",
    "proj",
    "length",
    "dual",
    "sup",
    "inf",
    "@",
    "in",
    "all",
    "differentiable_at",
    *_PROPERTIES,
}
_MAX_PLACES = 6


class Hypotheses(defaultdict[str, list[Term]]):
    """The known statements by their operators, with all relations under "relation". A property brings its meaning."""

    def __init__(self, branch: Branch, about: Term | None = None) -> None:
        """Facts about single elements of sequences are left out if no chain of such facts ties them to `about`."""
        super().__init__(list)
        self._branch, self._seen = branch, set[object]()
        elements = {fact: set() if _has_a_sum(fact) else _elements(branch, fact) for fact, _ in branch.stated}
        near, size = set() if about is None else _elements(branch, about), 0
        while size < (size := len(near)):
            near = near.union(*(own for own in elements.values() if own & near))
        for fact, own in elements.items():
            if own <= near or not near:
                self.add(fact)

    def speak_of(self, function: Term, *properties: str) -> bool:
        """Does each abstract function in a function of x occur in one of these properties, at some index?"""
        body, x = function.args
        parts = (part for fact, _ in self._branch.stated for part in fact.walk() if part.op in properties)
        names = {each.name for part in parts for each in part.walk()}
        return all(part.args[0].name in names for part in body.walk() if part.op == "call" and x in part.free)

    def add(self, fact: Term) -> None:
        if fact.op == "and":
            for part in fact.args:
                self.add(part)
        elif fact.op in ("if", "implies"):
            if self._branch.knows(fact.args[0]):
                self.add(fact.args[1])
        elif fact.op == "not" and fact.args[0].op in RELATIONS:
            self.add(complement(fact.args[0]))
        elif (key := (fact.op, self._branch.algebra.formula(fact))) not in self._seen:
            self._seen.add(key)
            if fact.op == "all" and fact.args[0].op == "differentiable_at" and fact.args[0].args[1] == fact.args[1]:
                everywhere = Term("differentiable", fact.args[0].args[0])
                self["differentiable"] += [everywhere] if self._branch.knows(everywhere) else []
            self["relation" if fact.op in RELATIONS else fact.op].append(fact)
            if fact.op not in _MATCHED_IN_THEIR_OWN_WAY and (meaning := fact.meaning) is not None:
                self.add(meaning)


@lru_cache(maxsize=8192)
def is_abstract(term: Term) -> bool:
    """Does it speak of a function, a set, a norm or a matrix, or of all values?"""
    return any(part.op in _ABSTRACT for part in term.walk())


@lru_cache(maxsize=8192)
def is_plain(term: Term) -> bool:
    """Is it made of numbers alone, with no function or binder?"""
    return all(part.sort in (NUMBER, TRUTH) and not part.is_binder for part in term.walk())


def _has_a_sum(term: Term) -> bool:
    return any(part.op == "sum" for part in term.walk())


def _elements(branch: Branch, term: Term) -> set[Poly]:
    """Those whose indices have no variable that the term binds."""
    return {branch.algebra.poly(part) for part in set(term.walk()) if part.is_element and part.free <= term.free}


def _indices(term: Term) -> Iterator[tuple[object, Term]]:
    """The sequence and the index of each element, if that index has no variable that the term binds."""
    for element in (part for part in term.walk() if part.is_element):
        yield from (((element.name, at), k) for at, k in enumerate(element.args) if k.free <= term.free)


def _places(branch: Branch, statement: Term, present: set[tuple[object, Term]]) -> list[Term]:
    body, index = statement.args[:2]
    shifts = {(key, normalised(branch, k - index)) for key, k in _indices(body) if index in k.free}
    places = (k - shift for key, shift in shifts if index not in shift.free for name, k in present if name == key)
    return sorted((normalised(branch, k) for k in places), key=lambda k: (k.nodes, repr(k)))


def add_instances(prover: Proving, branch: Branch, term: Term, rounds: int) -> None:
    """State each `forall` where one of its elements, of any sort, is one of the term's."""
    terms = [term, *branch.indices[-1:]]
    for _ in range(rounds):
        present, found = set(_indices(Term("and", *(x if x.sort == TRUTH else x >= 0 for x in terms)))), []
        statements = known_foralls(branch)
        own = {statement: _places(branch, statement, present) for statement in statements}
        for statement in statements:
            first, last = statement.args[2:]
            others = (k for places in own.values() for k in places)
            for k in distinct(branch, [*branch.indices[-1:], *own[statement], *others])[:_MAX_PLACES]:
                if prover.refuter.easy(branch, all_of(integer(k), first <= k, k <= last)):
                    branch.axiom("forall_instance", statement, k, optional=False)
                    if (stated := (fact := instance(statement, k), False)) not in branch.stated:
                        branch.stated.append(stated)
                    found.append(fact)
        terms = found
