"""Inner products and Euclidean norms as sums over the coordinates, in a claim that speaks of coordinates."""

from __future__ import annotations

from ...kernel.geometry import DIMENSION
from ...kernel.operators import dot
from ...kernel.terms import NUMBER, ONE, VECTOR, Term, equal, lift
from ..branch import Branch, have_by_signs
from ..proving import Proving
from ..shapes import has_coordinates
from .bodies import with_body


def _is_along_an_axis(term: Term) -> bool:
    return any(arg.op == "unit" for arg in term.args)


def _parseval(u: Term, v: Term) -> Term:
    i = Term("int", name=f"i'{max(u.depth, v.depth)}''")
    return Term(
        "sum", Term("coord", u, i) ** 2 if u == v else Term("coord", u, i) * Term("coord", v, i), i, ONE, DIMENSION
    )


def _value(term: Term) -> Term | None:
    if term.op == "dot" and not _is_along_an_axis(term):
        return _parseval(*term.args)
    if term.op == "^" and term.args[0].op == "norm" and term.args[1] == lift(2):
        return _parseval(*term.args[0].args * 2)
    return Term("sqrt", _parseval(*term.args * 2)) if term.op == "norm" else None


def in_coordinates(term: Term) -> Term:
    """What a term comes to in coordinates. Nothing is proved."""
    if (value := _value(term)) is not None:
        return value
    return term if term.sort == VECTOR or term.op == "coord" else term.with_args(*map(in_coordinates, term.args))


def _outermost(term: Term) -> list[Term]:
    if _value(term) is not None or (term.op == "sum" and term.sort == NUMBER):
        return [term]
    return [] if term.sort == VECTOR else [part for arg in term.operands for part in _outermost(arg)]


def equations(prover: Proving, statement: Term, branch: Branch) -> dict[Term, Term]:
    """The statement's inner products and norms, and the sums that have them, in coordinates. That is proved."""
    values = {}
    for term in dict.fromkeys(_outermost(statement)):
        if (value := in_coordinates(term)) == term:
            continue
        if term.op == "sum":
            with_body(prover, branch, term, value.args[0], 0)
        elif term.op == "dot":
            branch.axiom("parseval", *term.args)
        else:
            _add_norm(prover, branch, term if term.op == "norm" else term.args[0], with_root=term.op == "norm")
        if branch.knows(equal(term, value)):
            values[term] = value
    return values


def _add_norm(prover: Proving, branch: Branch, norm: Term, *, with_root: bool) -> None:
    (u,), total = norm.args, _parseval(*norm.args * 2)
    branch.axiom("parseval", u, u)
    branch.axiom("definition", norm)
    branch.sign((norm**2 - dot(u, u)) + (dot(u, u) - total))
    branch.sign(norm**2 - (norm**2 - total))
    if with_root:
        branch.axiom("definition", root := Term("sqrt", total))
        for low, high in ((norm, root), (root, norm)):
            squares = (low - high) * ((low - high) + high * 2)
            have_by_signs(branch, low <= high, squares - (low**2 - total) + (high**2 - total))


def speaks_of_coordinates(branch: Branch, goal: Term) -> bool:
    return has_coordinates(goal) or any(has_coordinates(fact) for fact, _ in branch.stated)
