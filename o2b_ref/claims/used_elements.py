"""The part of a point that a statement reads: its variables, and the elements of sequences that its ranges reach."""

from collections.abc import Iterator
from contextlib import suppress

from ..kernel.limits import Fuel, Rejected
from ..kernel.models import Point
from ..kernel.points import Evaluator, Undefined
from ..kernel.proofs import Statement
from ..kernel.terms import Term, lift


def used_part(point: Point, statement: Statement, evaluator: Evaluator) -> Point:
    """The statement has the same value there as at the whole point, which is the `evaluator`'s."""
    written = (*statement.assumptions, statement.conclusion)
    terms = [evaluator.model.space.grounded(term, {}) for term in written]
    used = {variable for term in written for variable in term.free}
    fuel, evaluator.fuel = evaluator.fuel, Fuel()
    try:
        used.update(element for term in terms for element in _elements(term, evaluator))
    except Rejected:  # an index is too costly or too close to work out, so it may be any
        sequences = {(part.op, part.name) for term in terms for part in term.walk() if part.is_element}
        used.update(key for key in point if key.is_element and (key.op, key.name) in sequences)
    finally:
        evaluator.fuel = fuel
    return {key: value for key, value in point.items() if key in used}


def _elements(term: Term, evaluator: Evaluator) -> Iterator[Term]:
    for arg in term.operands:
        yield from _elements(arg, evaluator)
    with suppress(Undefined):  # an index or a limit that has no value reaches nothing
        if term.is_element:
            yield term.with_args(*(lift(evaluator.number(index).high // 1) for index in term.args))
        elif term.is_binder and any(part.is_element for part in term.args[0].walk()):
            if len(term.operands) != 2:
                raise Rejected("a variable without a range may reach any element")
            for each in evaluator.instances(term):
                yield from _elements(each, evaluator)
