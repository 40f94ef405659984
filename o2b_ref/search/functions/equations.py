"""Equations as rules for rewriting, so that an update rule such as y == x - eta*g is written out once and for all."""

from __future__ import annotations

from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, VECTOR, Term, equal, substitute
from ..branch import Branch, subterms
from ..congruence import same_as
from ..shapes import replaced
from .hypotheses import is_plain

_REWRITTEN = ("real", "vector", "call", "grad", "proj", "sum", "^")
_MAX_NODES = 400


class Equations:
    """Each rule replaces an atom by a value that it is known to have."""

    def __init__(self, branch: Branch) -> None:
        self._branch = branch
        self._rules: list[tuple[Term, Term]] = []
        self._links: dict[Term, list[tuple[Term, Term, Term, Term]]] = {}

    def add(self, equation: Term) -> bool:
        """Make a known equation a rule, if it can be solved for an atom."""
        branch, (left, right) = self._branch, self.carry(self._branch, equation).args
        poly, sides = branch.algebra.poly, [(left, right), (right, left)]
        if left.op != "sum":
            sides.sort(key=lambda pair: _rank(pair[0]))
        difference = poly(left - right)
        for monomial, c in sorted(difference.terms.items(), reverse=True):
            if len(monomial) == 1:
                rest = (difference - Poly.of(c, *monomial)).scaled(-1 / c)
                atom = branch.algebra.atoms[monomial[0]]
                sides.append((atom, branch.term_of(rest) if rest.terms or atom.sort == NUMBER else Term("origin")))
        for old, new in sides:
            fits = old.sort == VECTOR or (is_plain(new) if is_plain(old) else old.op in ("call", "grad", "sum"))
            fits &= old.op != "^" or (bool(old.args[1].free) and old == left)
            if fits and old.op in _REWRITTEN and new.nodes < _MAX_NODES and len(poly(old).terms) == 1:
                is_old = same_as(branch, old)
                if not any(map(is_old, subterms(new))) and branch.knows(equal(old, new)):
                    self._rules.append((old, new))
                    self._links.clear()
                    return True
        return False

    def __call__(self, term: Term) -> Term:
        """The term or the statement, rewritten."""
        links = self._chain(term)
        return substitute(links[-1][0], {links[-1][1]: links[-1][3]}) if links else term

    def carry(self, branch: Branch, fact: Term) -> Term:
        """Make a known fact known in its rewritten form too, and return that."""
        for link in self._chain(fact):
            branch.axiom("congruence", *link)
        return self(fact)

    def carry_back(self, branch: Branch, goal: Term) -> None:
        """Make a goal known, once its rewritten form is."""
        for pattern, hole, old, new in reversed(self._chain(goal)):
            branch.axiom("congruence", pattern, hole, new, old)

    def _chain(self, whole: Term) -> list[tuple[Term, Term, Term, Term]]:
        if whole not in self._links:
            links, term = [], whole
            for old, new in self._rules * 2:
                hole = Term("real" if old.sort == NUMBER else "vector", name="h'")
                if old.is_variable:
                    pattern = substitute(term, {old: hole})
                else:
                    pattern = replaced(term, same_as(self._branch, old), hole)
                if hole in pattern.free:
                    links.append((pattern, hole, old, new))
                    term = substitute(pattern, {hole: new})
            self._links[whole] = links
        return self._links[whole]


def _rank(side: Term) -> tuple[bool, int]:
    """Of two sides that are both atoms, the longer is replaced."""
    return side.op not in _REWRITTEN, -side.nodes
