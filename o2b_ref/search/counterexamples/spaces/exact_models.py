"""From the floats of a population to a model that the kernel can check."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from ....claims.example_spaces import as_one_form
from ....kernel.models import Model, Point
from ....kernel.spaces import Space
from ....kernel.terms import BOUND, Term, lift
from ....language.randomness import OMEGA, OUTCOME_NUMBER
from ..exact_values import closed_form, exact_value, is_simple
from ..families import is_parameter
from ..local_search import rational
from .populations import SpacePopulation
from .rules import Formula


def first_model(population: SpacePopulation, forms: dict[Term, Term], variables: frozenset[Term]) -> Model:
    """The first model, in exact numbers."""
    weights = [rational(float(x)) for x in population.weights[:, 0]]
    space = Space([lift(x / sum(weights)) for x in weights], list(map(lift, population.layout.splits)))
    point: dict[Term, tuple[Term, ...]] = {x: (lift(0),) for x in variables if x.op in BOUND}
    point |= {x.with_args(*map(lift, at)): (lift(int(k)),) for (x, at), (k,) in population.integers.items()}
    for name, table in population.values.items():
        for k, outcome in enumerate(space.outcomes if name[0] in population.random else space.outcomes[:1]):
            key = name[0].with_args(*map(lift, name[1]), *[outcome] * (name[0] in population.random))
            numbers, rule = table[:, min(k, table.shape[1] - 1), 0].tolist(), population.rules.of.get(name)
            point[key] = tuple(lift(_fraction(x)) for x in numbers)
            if isinstance(rule, Formula) and not all(map(is_simple, numbers)):
                term = space.grounded(rule.term, {OMEGA: outcome})
                point[key] = exact_value(term, point, population.dimension) or point[key]
    point |= population.example.point
    closed = dict(_closed_form(population, key, form, point, space) for key, form in forms.items())
    named = {key: value for key, value in point.items() if not is_parameter(key)}
    return Model(named, population.dimension, {**closed, **population.example.forms}, space=space)


def _closed_form(population: SpacePopulation, key: Term, form: Term, point: Point, space: Space) -> tuple[Term, Term]:
    """That of a random name has a case for each outcome."""
    if OMEGA not in key.inputs:
        return closed_form(key, form, point, population.dimension)
    pairs = []
    for k in space.outcomes:
        tables = {x: value for x, value in point.items() if x.with_args() in population.random}
        here = {x.with_args(*x.args[:-1]): value for x, value in tables.items() if x.args[-1] == k}
        fixed = {x: value for x, value in point.items() if x not in tables}
        pairs.append(closed_form(key, _without_outcome(form), fixed | here, population.dimension))
    return as_one_form(pairs)


def _without_outcome(term: Term) -> Term:
    return term.with_args(*(_without_outcome(arg) for arg in term.args if term.op not in BOUND or arg != OMEGA))


def _fraction(x: float) -> Fraction:
    near = Fraction(x).limit_denominator(10**6)
    return near if abs(near - Fraction(x)) < 1e-13 * (1 + abs(x)) else rational(x)


def merged(model: Model, random: Container[Term]) -> Model:
    """With one outcome for all those at which the `random` names have the same values. Less is known in it."""
    tables = {key: value for key, value in model.point.items() if key.with_args() in random}
    alike: dict[object, list[int]] = {}
    for k, outcome in enumerate(model.space.outcomes):
        alike.setdefault(tuple(value for key, value in tables.items() if key.args[-1] == outcome), []).append(k)
    if len(alike) == len(model.space.outcomes) or any(OUTCOME_NUMBER in key.inputs for key in model.forms):
        return model
    kept = [group[0] for group in alike.values()]
    space = Space(
        [lift(sum(model.space.probabilities[k].value for k in group)) for group in alike.values()],
        [min(model.space.splits[a:b], key=lambda time: time.value) for a, b in pairwise(kept)],
    )
    numbers = {lift(k + 1): new for k, new in zip(kept, space.outcomes, strict=True)}
    point = {key: value for key, value in model.point.items() if key not in tables} | {
        key.with_args(*key.args[:-1], numbers[key.args[-1]]): value
        for key, value in tables.items()
        if key.args[-1] in numbers
    }
    return replace(model, point=point, space=space)
