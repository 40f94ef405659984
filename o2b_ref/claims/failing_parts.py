"""The part of a conclusion that fails in a model: one relation, if the evidence names one, or a term with no value."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf

from ..kernel.functions import given
from ..kernel.geometry import within
from ..kernel.limits import Fuel, Rejected
from ..kernel.points import Evaluator, Undefined
from ..kernel.steps import AxiomStep, Proof
from ..kernel.terms import NUMBER, OUTCOME, RELATIONS, TRUTH, VECTOR, Term, for_all, fresh, instance, lift
from ..language.randomness import LAWS, is_sure
from .places import Place


def failing_part(statement: Term, place: Place, ties: Proof) -> tuple[Term, Place]:
    """Where an `all` or a property fails, the place that comes back has values for its variables too."""
    if is_sure(statement):
        body, outcome = statement.args
        return failing_part(body, next(each for each in place.at_each(outcome) if _is_false(body, each)), ties)
    if statement.op in ("and", "forall", "if", "implies"):
        parts = place.instances(statement) if statement.is_binder else statement.args[statement.op != "and" :]
        return failing_part(next(part for part in parts if _is_false(part, place)), place, ties)
    with suppress(Rejected, StopIteration):
        if (found := _by_definition(statement, place, ties)) and found[0].op in RELATIONS:
            return found
    return statement, place


def _is_false(statement: Term, place: Place) -> bool:
    """A part of a property that the evidence does not speak of is not the one that fails."""
    with suppress(Rejected):
        return not place.truth(statement)
    return False


def _by_definition(statement: Term, place: Place, ties: Proof) -> tuple[Term, Place] | None:
    if statement.op == "minimises":  # its meaning has a subgradient 0, which would only be in the way
        p, f, region = statement.args
        y = fresh(f.args[1].op, "y", statement)
        least = for_all(given(within(region, y), instance(f, y) >= instance(f, p)), y)
        return failing_part(Term("and", *within(region, p), least), place, ties)
    if statement.op != "all":
        meaning = None if statement.op in ("exists", "in", *LAWS) else statement.meaning
        return meaning if meaning is None else failing_part(meaning, place, ties)
    model = place.evaluator.model
    assert model.ties is not None
    point, formula = dict(model.point), model.ties.algebra.formula
    instances = [step.terms for step in ties if isinstance(step, AxiomStep) and step.name == "all_instance"]
    closed = model.closed(place.grounded(statement))
    while statement.op == "all":
        value = next(value for fact, value in instances if formula(fact) == formula(closed))
        bound = statement.args[1]
        taken = [Term(bound.op, name=key.name) for key in point]
        x = fresh(bound.op, bound.name.rstrip("'"), statement, *taken)
        numbers = place.evaluator.coordinates(value)
        if not all(number.is_exact for number in numbers):
            return None
        point[x] = tuple(lift(number.low) for number in numbers)
        statement, closed = instance(statement, x), instance(closed, value)
    inner = replace(place, evaluator=Evaluator(replace(model, point=point), place.evaluator.bits, Fuel(inf)))
    return None if inner.truth(statement) else failing_part(statement, inner, ties)


def undefined_part(term: Term, place: Place) -> tuple[Term, Place] | None:
    """The first innermost part that has no value, if there is one."""
    if term.sort in (NUMBER, VECTOR, TRUTH) and not _lacks_a_value(term, place):
        return None
    with suppress(Rejected):
        for part, inner in _parts(term, place):
            if (found := undefined_part(part, inner)) is not None:
                return found
    return (term, place) if term.sort in (NUMBER, VECTOR, TRUTH) else None


def _lacks_a_value(term: Term, place: Place) -> bool:
    try:
        (place.truth if term.sort == TRUTH else place.coordinates)(term)
    except Rejected as fault:
        return isinstance(fault, Undefined)
    return False


def _parts(term: Term, place: Place) -> Iterator[tuple[Term, Place]]:
    """Those that must have a value for the term to have one."""
    if term.op in ("cases", "implies", "if"):
        test, *branches = term.args
        yield from [] if term.op == "if" else [(test, place)]
        yield from ((branch, place) for branch in branches[not place.truth(test) :][:1])
        return
    yield from ((operand, place) for operand in term.operands)
    if term.is_binder and term.args[1].sort == OUTCOME:
        yield from ((term.args[0], each) for each in place.at_each(term.args[1]))
    elif term.is_binder and len(term.operands) == 2:
        yield from ((each, place) for each in place.instances(term))
