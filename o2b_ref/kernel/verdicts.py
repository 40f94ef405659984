"""The evidence that each verdict needs. `check` is the kernel's one entry point."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from .algebra import Algebra
from .context import Context
from .limits import MAX_DIMENSION, MAX_OUTCOMES, MAX_WORK, Fuel, LimitExceeded, Rejected
from .models import Model, Point, Undecided, Unproved
from .points import PRECISIONS, Evaluator, Undefined
from .proofs import Statement, is_total, run
from .spaces import Space
from .steps import Proof, read_proof, split_atoms
from .terms import BOUND, NUMBER, OUTCOME, TRUE, VECTOR, ZERO, Term, decode, is_integer_by_form, is_pattern
from .validity import valid


@dataclass(frozen=True)
class Observation:
    """The conclusion at a point where all the assumptions hold: true, false, or without a value at some term."""

    evaluator: Evaluator
    truth: bool | None
    undefined: Term | None = None


def check(statement: Statement, verdict: str, evidence: Any, lemmas: Mapping[str, Statement]) -> float:
    """Raise `Rejected` unless the evidence earns the verdict, and return the work done. `lemmas` must be proved."""
    fuel = Fuel()
    try:
        _check(statement, verdict, evidence, lemmas, fuel)
    except RecursionError:
        raise LimitExceeded("a certificate is past the limit of nesting that Python allows") from None
    return MAX_WORK - fuel.left


def _check(statement: Statement, verdict: str, evidence: Any, lemmas: Mapping[str, Statement], fuel: Fuel) -> None:
    match verdict, evidence:
        case "proved", {"proof": proof, "point": point}:
            check_proof(statement, read_proof(proof, fuel), lemmas, fuel)
            observe(Statement(statement.assumptions, TRUE), point, fuel)  # so the claim is not vacuous
        case "vacuous", {"proof": proof}:
            check_proof(Statement(statement.assumptions, ZERO < ZERO), read_proof(proof, fuel), lemmas, fuel)
        case "refuted", {"point": point}:
            if observe(statement, point, fuel).truth is not False:
                raise Rejected("the conclusion is not false at the point")
        case "undefined", {"point": point}:
            if observe(statement, point, fuel).undefined is None:
                raise Rejected("the conclusion has a value at the point")
        case _:
            raise Rejected("the evidence is not of the kind that the verdict needs")


def check_proof(statement: Statement, proof: Proof, lemmas: Mapping[str, Statement], fuel: Fuel) -> None:
    opaque, rest = split_atoms(proof)
    check_steps(statement, rest, lemmas, Algebra(fuel, opaque))


def check_steps(statement: Statement, proof: Proof, lemmas: Mapping[str, Statement], algebra: Algebra) -> None:
    """An algebra holds no facts, so one can serve several checks."""
    context = Context(algebra).supposing(*map(valid, statement.assumptions))
    run(proof, context, lemmas)
    if not context.knows(valid(statement.conclusion)):
        raise Rejected("the proof does not reach the conclusion")


def observe(statement: Statement, data: Any, fuel: Fuel) -> Observation:
    """Check the assumptions at a point and evaluate the conclusion, raising the precision until both are certain."""
    if any(map(_has_a_stray_if, (*statement.assumptions, statement.conclusion))):
        raise Rejected("'if' cannot stand here in a claim")
    model = read_model(data, fuel)
    *assumptions, conclusion = (model.space.grounded(x, {}) for x in (*statement.assumptions, statement.conclusion))
    for bits in PRECISIONS:
        try:
            return _observe(Statement(tuple(assumptions), conclusion), Evaluator(model, bits, fuel))
        except Undecided as tie:
            if bits == PRECISIONS[-1] or isinstance(tie, Unproved):
                raise
    raise AssertionError


def _has_a_stray_if(term: Term) -> bool:
    """Under any other operator, proofs need the condition of an `if` to be defined, and the evaluator does not."""
    if term.op in ("and", "if", "forall", "all"):
        return any(map(_has_a_stray_if, term.args))
    return any(part.op == "if" for part in term.walk())


def _observe(statement: Statement, evaluator: Evaluator) -> Observation:
    try:
        if not all(map(evaluator.truth, statement.assumptions)):
            raise Rejected("an assumption is false at the point")
    except Undefined:
        raise Rejected("an assumption has no value at the point") from None
    try:
        return Observation(evaluator, evaluator.truth(statement.conclusion))
    except Undefined as fault:
        return Observation(evaluator, None, fault.term)


def read_values(data: Any) -> Model:
    """A point, with its optional keys "dimension", "forms" ([[name, term], ...]), "suprema" and those of a space."""
    point, dimension = read_point(data), data.get("dimension", 0)
    if type(dimension) is not int or not 0 <= dimension <= MAX_DIMENSION:
        raise Rejected(f"a model's dimension is an integer, at most {MAX_DIMENSION:,}")
    if dimension and any(len(value) > dimension for value in point.values()):
        raise Rejected("a vector has more coordinates than the dimension")
    forms, suprema = _read_forms(data.get("forms", []), point), data.get("suprema", [])
    if not isinstance(suprema, list) or not all(map(_is_closed, suprema := [decode(x, NUMBER) for x in suprema])):
        raise Rejected("'suprema' must be a list of constants")
    return Model(point, dimension, forms, suprema, space=_read_space(data))


def _read_space(data: Any) -> Space:
    """The keys "probabilities" and "splits". Without them there is one outcome."""
    match data.get("probabilities", ["1"]), data.get("splits", []):
        case list(chances), list(times) if len(times) + 1 == len(chances) <= MAX_OUTCOMES:
            space = Space([decode(p) for p in chances], [decode(t) for t in times])
            whole = all(t.op == "num" and t.value.denominator == 1 for t in space.splits)
            positive = all(p.op == "num" and p.value > 0 for p in space.probabilities)
            if whole and positive and sum(p.value for p in space.probabilities) == 1:
                return space
    raise Rejected(
        f"a model has up to {MAX_OUTCOMES} positive probabilities that add up to 1, and an integer between each two"
    )


def read_model(data: Any, fuel: Fuel) -> Model:
    """Its values, and what the optional key "ties", a proof, establishes."""
    model = read_values(data)
    ties = Context(Algebra(fuel, dimension=model.dimension))
    run(read_proof(data.get("ties", []), fuel), ties, {})
    if not all(ties.knows(condition) for form in model.forms.items() for condition in is_total(*form)):
        raise Rejected("a closed form is not proved to be defined everywhere")
    return replace(model, ties=ties)


def _is_closed(term: Term, *parameters: Term) -> bool:
    return term.free <= set(parameters) and not any(part.is_element for part in term.walk())


def _read_forms(rows: Any, point: Point) -> dict[Term, Term]:
    if not isinstance(rows, list) or not all(isinstance(row, list) and len(row) == 2 for row in rows):
        raise Rejected("'forms' must be a list of pairs")
    forms, taken = {}, {key.family for key in point}
    for key, form in (map(decode, row) for row in rows):
        named = is_pattern(key) and key.family not in taken and (key.args or key.op not in BOUND)
        fits = key.sort == form.sort and (key.op != "int" or is_integer_by_form(form))
        if not (named and fits and _is_closed(form, *key.inputs)) or any(x.sort == OUTCOME for x in key.free):
            raise Rejected("a model gives each name one closed form of its sort")
        forms[key] = form
        taken.add(key.family)
    return forms


def read_point(data: Any) -> Point:
    """{"values": [[name, coordinate, ...], ...]}, with one coordinate for a number."""
    if not isinstance(data, dict) or not isinstance(data.get("values"), list):
        raise Rejected("a point is malformed")
    point = {}
    for row in data["values"]:
        if not isinstance(row, list) or len(row) < 2:
            raise Rejected("a point is malformed")
        key, coordinates = decode(row[0]), tuple(decode(item, NUMBER) for item in row[1:])
        named = key.op in BOUND and all(index.op == "num" for index in key.args) and key not in point
        if not (named and all(map(_is_closed, coordinates))) or (key.sort != VECTOR and len(coordinates) > 1):
            raise Rejected("a point gives each name one constant value")
        point[key] = coordinates
    return point
