"""The evidence that each verdict needs. `check` is the kernel's one entry point."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .algebra import Algebra
from .context import Context
from .limits import MAX_WORK, Fuel, LimitExceeded, Rejected
from .points import PRECISIONS, Evaluator, Point, Undecided, Undefined
from .proofs import Statement, run
from .steps import Proof, read_proof, split_atoms
from .terms import NUMBER, TRUE, VECTOR, ZERO, Term, decode, equal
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
    point = read_point(data)
    ties = Context(Algebra(fuel))
    run(read_proof(data.get("ties", []), fuel), ties, {})
    for bits in PRECISIONS:
        try:
            evaluator = Evaluator(point, bits, fuel, lambda term: ties.knows(equal(term, 0)))
            return _observe(statement, evaluator)
        except Undecided:
            if bits == PRECISIONS[-1]:
                raise
    raise AssertionError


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


def read_point(data: Any) -> Point:
    """{"values": [[name, coordinate, ...], ...]}, with one coordinate for a number."""
    if not isinstance(data, dict) or not isinstance(data.get("values"), list):
        raise Rejected("a point is malformed")
    point = {}
    for row in data["values"]:
        if not isinstance(row, list) or len(row) < 2:
            raise Rejected("a point is malformed")
        key, coordinates = decode(row[0]), tuple(decode(item, NUMBER) for item in row[1:])
        named = key.is_variable or (key.is_element and key.args[0].op == "num")
        closed = not any(term.free or any(part.is_element for part in term.walk()) for term in coordinates)
        if not (named and closed) or key in point or (key.sort != VECTOR and len(coordinates) > 1):
            raise Rejected("a point gives each name one constant value")
        point[key] = coordinates
    return point
