"""The part of a false conclusion that fails in a model, down to one relation if the evidence names one."""

from contextlib import suppress
from dataclasses import replace
from math import inf

from ..kernel.functions import given
from ..kernel.geometry import within
from ..kernel.limits import Fuel, Rejected
from ..kernel.points import Evaluator
from ..kernel.steps import AxiomStep, Proof
from ..kernel.terms import RELATIONS, Term, for_all, fresh, instance, lift


def failing_part(statement: Term, evaluator: Evaluator, ties: Proof) -> tuple[Term, Evaluator]:
    """Where an `all` or a property fails, the evaluator that comes back has values for its variables too."""
    if statement.op in ("and", "forall", "if", "implies"):
        parts = evaluator.instances(statement) if statement.is_binder else statement.args[statement.op != "and" :]
        return failing_part(next(part for part in parts if _is_false(part, evaluator)), evaluator, ties)
    with suppress(Rejected, StopIteration):
        if (found := _by_definition(statement, evaluator, ties)) and found[0].op in RELATIONS:
            return found
    return statement, evaluator


def _is_false(statement: Term, evaluator: Evaluator) -> bool:
    """A part of a property that the evidence does not speak of is not the one that fails."""
    with suppress(Rejected):
        return not evaluator.truth(statement)
    return False


def _by_definition(statement: Term, evaluator: Evaluator, ties: Proof) -> tuple[Term, Evaluator] | None:
    if statement.op == "minimises":  # its meaning has a subgradient 0, which would only be in the way
        p, f, region = statement.args
        y = fresh(f.args[1].op, "y", statement)
        least = for_all(given(within(region, y), instance(f, y) >= instance(f, p)), y)
        return failing_part(Term("and", *within(region, p), least), evaluator, ties)
    if statement.op != "all":
        meaning = None if statement.op in ("exists", "in") else statement.meaning
        return meaning if meaning is None else failing_part(meaning, evaluator, ties)
    model = evaluator.model
    assert model.ties is not None
    point, formula = dict(model.point), model.ties.algebra.formula
    instances = [step.terms for step in ties if isinstance(step, AxiomStep) and step.name == "all_instance"]
    closed = model.closed(statement)
    while statement.op == "all":
        value = next(value for fact, value in instances if formula(fact) == formula(closed))
        bound = statement.args[1]
        taken = [Term(bound.op, name=key.name) for key in point]
        x = fresh(bound.op, bound.name.rstrip("'"), statement, *taken)
        numbers = evaluator.coordinates(value)
        if not all(number.is_exact for number in numbers):
            return None
        point[x] = tuple(lift(number.low) for number in numbers)
        statement, closed = instance(statement, x), instance(closed, value)
    inner = Evaluator(replace(model, point=point), evaluator.bits, Fuel(inf))
    return None if inner.truth(statement) else failing_part(statement, inner, ties)
