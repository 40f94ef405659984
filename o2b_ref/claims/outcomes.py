"""What an audit says about one claim. Plain data, which `rechecking` makes and the reports show."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..kernel.intervals import Interval
from ..kernel.limits import Fuel
from ..kernel.proofs import Statement
from ..kernel.steps import read_proof
from ..kernel.terms import RELATIONS, VECTOR
from ..kernel.verdicts import observe, read_point
from ..language.printing import enclosure, rounded, show
from ..language.randomness import has_probability
from ..language.scope import Scope
from .failing_parts import failing_part, undefined_part
from .places import Place
from .printed_points import point_in_words
from .printed_spaces import PrintedSpace
from .used_elements import used_part
from .verdicts import Evidence, Verdict


@dataclass(frozen=True)
class Counterexample:
    """A point with the relation that fails there and both its sides, or with the term that has no value.

    The point also has the dimension and the closed forms. A statement that is no relation has no sides. The
    random names are in `space`.
    """

    point: dict[str, str]
    relation: str | None = None
    left: str | None = None
    right: str | None = None
    undefined: str | None = None
    space: PrintedSpace | None = None

    @property
    def texts(self) -> dict[str, str]:
        """The point and the space together, with one text for each name."""
        return self.point | (self.space.texts if self.space else {})

    @property
    def tabulated(self) -> PrintedSpace | None:
        """The space, if it has several outcomes. One needs no table."""
        return self.space if self.space and len(self.space.probabilities) > 1 else None

    @property
    def untabulated(self) -> dict[str, str]:
        return self.point if self.tabulated else self.texts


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


def describe(statement: Statement, point: dict[str, Any], scope: Scope | None = None) -> Counterexample:
    """Put into words a point at which the kernel finds the conclusion false or undefined."""
    seen = observe(statement, point, Fuel())
    model, used = seen.evaluator.model, used_part(read_point(point), statement, seen.evaluator)
    seen.evaluator.fuel, place = Fuel(float("inf")), Place(seen.evaluator)
    if (part := seen.undefined) is None:
        part, place = failing_part(statement.conclusion, place, read_proof(point.get("ties", []), Fuel()))
    elif has_probability(statement.conclusion):
        part, place = undefined_part(statement.conclusion, place) or (statement.conclusion, place)
    instance = {key: value for key, value in place.evaluator.model.point.items() if key not in model.point}
    values, space = point_in_words(statement, model, {**used, **instance})
    example = Counterexample(values, space=space and replace(space, outcome=place.outcome_of(part)))
    if seen.undefined is not None:
        return replace(example, undefined=show(part, scope))
    if part.op not in RELATIONS:
        return replace(example, relation=show(part, scope))
    sides = [place.coordinates(side) for side in part.args]
    apart = [(a.low, b.low) for a, b in zip(*sides, strict=False) if a.high < b.low or b.high < a.low]
    enough = (n for n in (6, 10, 15, 25, 100) if any(rounded(a, n - 1) != rounded(b, n - 1) for a, b in apart))
    digits = next(enough, 500 if apart else 6)
    left, right = (_value(side, digits, part.args[0].sort) for side in sides)
    return replace(example, relation=show(part, scope), left=left, right=right)


def _value(coordinates: list[Interval], digits: int, sort: str) -> str:
    text = ", ".join(enclosure(coordinate, digits) for coordinate in coordinates)
    return f"[{text}]" if sort == VECTOR else text
