"""From the floats and parameters of a search to the constants and closed forms of a model."""

from collections.abc import Mapping
from fractions import Fraction

from ...kernel.algebra import Algebra
from ...kernel.context import Context
from ...kernel.geometry import ORIGIN
from ...kernel.limits import Fuel, Rejected
from ...kernel.models import Model, Point
from ...kernel.points import PRECISIONS, Evaluator
from ...kernel.terms import BOUND, NUMBER, VECTOR, ZERO, Term, all_of, equal, lift, substitute
from ..branch import Branch
from ..evaluation import NoEstimate
from .batches import basis, coordinates, gradient_terms
from .families import is_parameter, tidied
from .local_search import rational


def is_simple(x: float) -> bool:
    return abs(Fraction(x).limit_denominator(1000) - x) < 1e-11


def nearby_rational(x: float) -> Fraction:
    near = Fraction(x).limit_denominator(1000)
    return near if abs(near - x) < 1e-8 else rational(x)


def combination(like: Term, numbers: tuple[Term, ...] | list[Term], dimension: int) -> Term:
    """The number, or the vector with these coordinates."""
    if like.sort != VECTOR:
        return numbers[0]
    return Term("+", *(x * unit for x, unit in zip(numbers, basis(like, dimension), strict=False)))


def exact_value(term: Term, point: Point, dimension: int) -> tuple[Term, ...] | None:
    """The coordinates of a term at a point: rationals if the kernel finds them so, and otherwise constant terms."""
    algebra = Algebra(Fuel(), dimension=dimension)
    model = Model(point, dimension, ties=Context(algebra))  # which knows that x² is defined everywhere
    term = _without_roots(term)
    try:
        evaluator = Evaluator(model, PRECISIONS[0], Fuel())
        found = evaluator.coordinates(term)
        if all(x.is_exact for x in found):
            return tuple(lift(x.low) for x in found)
        parts = coordinates(_without_gradients(model.closed(_folded(term, evaluator)), dimension), dimension)
        return tuple(min(Branch(algebra).term_of(algebra.poly(x)), x, key=lambda each: each.nodes) for x in parts)
    except (NoEstimate, Rejected):
        return None


def _without_roots(term: Term) -> Term:
    """With ⟨u, u⟩ for ‖u‖², which the kernel evaluates by way of a square root."""
    term = term.with_args(*map(_without_roots, term.args))
    is_square = term.op == "^" and term.args[0].op == "norm" and term.args[1] == lift(2)
    return Term("dot", *term.args[0].args * 2) if is_square else term


def _folded(term: Term, evaluator: Evaluator) -> Term:
    """With a constant for each part that has a rational value."""
    if term.sort not in (NUMBER, VECTOR):
        return term
    if all(x.is_exact for x in evaluator.coordinates(term)):
        return combination(term, [lift(x.low) for x in evaluator.coordinates(term)], evaluator.model.dimension)
    return term if term.is_binder else term.with_args(*(_folded(arg, evaluator) for arg in term.args))


def _without_gradients(term: Term, dimension: int) -> Term:
    term = term.with_args(*(_without_gradients(arg, dimension) for arg in term.args))
    if term.op != "grad":
        return term
    return combination(term, gradient_terms(term.args[0], term.args[1], dimension)[0], dimension)


def closed_form(key: Term, form: Term, point: Mapping[Term, tuple[Term, ...]], dimension: int) -> tuple[Term, Term]:
    """A name and its form, with no other names. A parameter with indices becomes a table, with its last as default."""
    tables = {}
    for name in dict.fromkeys(part for part in form.walk() if part.op in BOUND and is_parameter(part)):
        rows = sorted((x for x in point if x.family == name.family), key=lambda x: [k.value for k in x.args])
        entries = [combination(name, point[row], dimension) for row in rows]
        table = default = entries[-1] if rows else ORIGIN if name.sort == VECTOR else ZERO
        for row, entry in reversed([*zip(rows, entries, strict=True)]):
            table = table if entry == default else Term("cases", all_of(*map(equal, name.args, row.args)), entry, table)
        tables[name] = table
    others = Model({name: value for name, value in point.items() if name not in key.inputs}, dimension)
    plain = {x: Term(x.op, name=x.name.rstrip("'")) for x in key.inputs}
    return substitute(key, plain), substitute(tidied(others.closed(substitute(form, tables))), plain)
