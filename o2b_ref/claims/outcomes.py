"""What an audit says about one claim. Plain data, which `rechecking` makes and the reports show."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..kernel.intervals import Interval
from ..kernel.limits import Fuel
from ..kernel.models import Model, Point
from ..kernel.proofs import Statement
from ..kernel.steps import read_proof
from ..kernel.terms import MATRIX, RELATIONS, VECTOR, Term, all_of, lift
from ..kernel.verdicts import observe, read_point
from ..language.printing import enclosure, rounded, show
from .closed_forms import forms_in_words
from .failing_parts import failing_part
from .used_elements import used_part
from .verdicts import Evidence, Verdict


@dataclass(frozen=True)
class Counterexample:
    """A point with the relation that fails there and both its sides, or with the term that has no value.

    The point also has the dimension and the closed forms. A statement that is no relation has no sides.
    """

    point: dict[str, str]
    relation: str | None = None
    left: str | None = None
    right: str | None = None
    undefined: str | None = None


@dataclass(frozen=True)
class StepOutcome:
    verdict: Verdict = Verdict.UNKNOWN
    evidence: Evidence | None = None
    found: str | None = None  # the relation that SymPy proposed and the kernel confirmed
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict = Verdict.UNKNOWN
    evidence: Evidence | None = None
    certificate: dict[str, Any] | None = None  # the evidence as the kernel took it
    counterexample: Counterexample | None = None
    steps: dict[int, StepOutcome] = field(default_factory=dict)
    reason: str = ""  # why it is unknown
    tried: tuple[str, ...] = ()
    seconds: float = 0.0
    unused: tuple[int, ...] = ()  # the positions of assumptions that the proof did not need


def describe(statement: Statement, point: dict[str, Any]) -> Counterexample:
    """Put into words a point at which the kernel finds the conclusion false or undefined."""
    seen = observe(statement, point, Fuel())
    model, used = seen.evaluator.model, used_part(read_point(point), statement, seen.evaluator)
    if seen.undefined is not None:
        return Counterexample(_in_words(statement, model, used), undefined=show(seen.undefined))
    seen.evaluator.fuel = Fuel(float("inf"))
    ties = read_proof(point.get("ties", []), Fuel())
    relation, evaluator = failing_part(model.space.grounded(statement.conclusion, {}), seen.evaluator, ties)
    instance = {key: value for key, value in evaluator.model.point.items() if key not in model.point}
    values = _in_words(statement, model, {**used, **instance})
    if relation.op not in RELATIONS:
        return Counterexample(values, show(relation))
    sides = [evaluator.coordinates(side) for side in relation.args]
    apart = [(a.low, b.low) for a, b in zip(*sides, strict=False) if a.high < b.low or b.high < a.low]
    enough = (n for n in (6, 10, 15, 25, 100) if any(rounded(a, n - 1) != rounded(b, n - 1) for a, b in apart))
    digits = next(enough, 500 if apart else 6)
    left, right = (_value(side, digits, relation.args[0].sort) for side in sides)
    return Counterexample(values, show(relation), left, right)


def _in_words(statement: Statement, model: Model, point: Point) -> dict[str, str]:
    """The dimension is given if it has a name, or if no vector or matrix shows that it is above 1."""
    parts = list(all_of(*statement.assumptions, statement.conclusion).walk())
    used = {part.family for part in parts}  # a form for a namesake of another sort would be printed as this one's
    forms = {key: _at_dimension(form, model) for key, form in model.forms.items() if key.family in used}
    values = forms_in_words(replace(model, forms=forms))
    for key, coordinates in point.items():
        padding = ["0"] * (model.dimension - len(coordinates) if key.sort == VECTOR else 0)
        text = ", ".join([*(show(_at_dimension(x, model)) for x in coordinates), *padding])
        values[show(key)] = f"[{text}]" if key.sort == VECTOR else text
    names = [part.name for part in parts if part.op == "dimension" and model.dimension]
    if model.dimension > 1 and not any(key.sort in (VECTOR, MATRIX) for key in (*point, *forms)):
        names.append("dimension")
    return dict.fromkeys(names[:1], str(model.dimension)) | values


def _at_dimension(term: Term, model: Model) -> Term:
    """Evidence may give the dimension any name, which could be that of a variable."""
    if term.op == "dimension":
        return lift(model.dimension) if model.dimension else Term(term.op, name="dimension")
    return term.with_args(*(_at_dimension(arg, model) for arg in term.args))


def _value(coordinates: list[Interval], digits: int, sort: str) -> str:
    text = ", ".join(enclosure(coordinate, digits) for coordinate in coordinates)
    return f"[{text}]" if sort == VECTOR else text
