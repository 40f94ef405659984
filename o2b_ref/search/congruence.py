"""Replacing equals by equals in a term, with the steps that show the result to be equal to it."""

from collections.abc import Callable, Mapping

from ..kernel.terms import NUMBER, ZERO, Term, substitute
from .branch import Branch
from .polynomial.elimination import split
from .shapes import added, multiplied, replaced


def same_as(branch: Branch, atom: Term) -> Callable[[Term], bool]:
    """A test for the other spellings of an atom."""
    poly = branch.algebra.poly
    return lambda term: term.op == atom.op and term.sort == atom.sort and poly(term) == poly(atom)


def rewrite(branch: Branch, term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace subterms, in turn, by values that they are known to have. The branch learns that nothing has changed."""
    poly, links = branch.algebra.poly, []
    for old, new in values.items():
        hole = hole_for(old)
        if hole not in (pattern := replaced(term, same_as(branch, old), hole)).free or poly(old) == poly(new):
            continue
        after = substitute(pattern, {hole: new})
        if (slope := _slope(branch, pattern, hole)) is not None:
            links.append(multiplied([slope, old if new == ZERO else old - new]))
        else:
            branch.axiom("congruence", pattern, hole, old, new)
            links.append(term - after)
        term = after
    if links:
        branch.sign(added(links))
    return term


def rewrite_arguments(branch: Branch, old: Term, new: Term) -> None:
    """Show that a function has one value at two lists of arguments that are known to be equal."""
    args, links = list(old.args), []
    for i, (x, y) in enumerate(zip(old.args, new.args, strict=True)):
        if branch.algebra.poly(x) != branch.algebra.poly(y):
            hole = hole_for(x)
            same = branch.axiom("congruence", old.with_args(*args[:i], hole, *args[i + 1 :]), hole, x, y).args[1]
            links.append(same.args[0] - same.args[1])
            args[i] = y
    if len(links) > 1:
        branch.sign(added(links))


def hole_for(term: Term) -> Term:
    return Term("real" if term.sort == NUMBER else "vector", name="h'")


def _slope(branch: Branch, pattern: Term, hole: Term) -> Term | None:
    """The coefficient of a number that occurs in no atom and in no power."""
    whole = branch.algebra.poly(pattern)
    if hole.sort != NUMBER or [atom for atom in branch.atoms_of(whole) if hole in atom.free] != [hole]:
        return None
    parts = split(whole, min(branch.algebra.poly(hole).unknowns))
    return branch.term_of(parts[1]) if len(parts) == 2 else None
