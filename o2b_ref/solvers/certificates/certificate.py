"""A run's certificate, as data and as text."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field

from .objective import HINGE
from .rounding import constant, percent, upward

TRAINING, UNSEEN = "training objective", "unseen data"
GAP = "duality_gap"
COLOURS = {"azuma": "#999999", "paper": "#E69F00", "sharp": "#009E73", "observed": "#0072B2"}  # in every plot


def sentence(clause: str) -> str:
    return textwrap.fill(f"{clause[0].upper()}{clause[1:]}.", 100)


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """How far a model can be from the best one. ``print`` explains it.

    ``duality_gap`` bounds ``objective`` minus the training optimum, with certainty. ``bounds`` has "azuma", "paper",
    "sharp" and "observed". Each bounds F(w̄) − F(w*) at ``confidence``, where ``about`` names F. A value is None
    exactly if ``withheld`` gives a reason under its name. The bounds take what ``declared`` names on the user's word.
    """

    steps: int
    objective: float | None
    duality_gap: float | None
    bounds: Mapping[str, float | None]
    withheld: Mapping[str, str]
    about: str  # "training objective" or "unseen data"
    confidence: float
    row_norm: float  # R, with the intercept's feature
    stopped_by: str | None  # the name of the bound that reached ``tol``
    useless: tuple[str, ...]  # the names of the values that say nothing
    advice: tuple[str, ...]
    constants: Mapping[str, float] = field(default_factory=dict)  # "L", "nu" and "B"
    declared: tuple[str, ...] = ()  # of those, and "regret"
    trivial: float = 1.0  # the first iterate is within this of the minimum of F
    formula: str = HINGE.formula  # of the objective
    start: str = HINGE.start  # the first iterate, in words
    assumptions: str = ""  # of the bounds on unseen data
    solver: str = "pegasos"  # or what made the model after ``steps`` of it proved too slow: "dual" or "newton"
    shortfall: str | None = None  # if training was to go on until the gap was small, and no solver got there

    def _premises(self) -> list[str]:
        values = ", ".join(constant(name, value) for name, value in self.constants.items())
        if not self.declared:
            return [] if self.formula == HINGE.formula or self.solver != "pegasos" else [f"Constants, proved: {values}"]
        return [f"Declared, not proved: {values}{', and the regret of the learner' * ('regret' in self.declared)}"]

    def _line(self, name: str, value: float | None) -> str:
        text = f"withheld: {self.withheld[name]}" if value is None else upward(value)
        if value is not None and name in self.useless:
            why = "is nearly the whole objective" if name == GAP else "is no less than the objective"
            why = why if value < self.trivial else f"does not show that the model beats {self.start}"
            text = f"{text:10}useless: it {why}"
        if name == self.stopped_by:
            text += "  (reached the tolerance, and stopped the run)"
        return textwrap.fill(text, 100, initial_indent=f"  {name.replace('_', ' '):13}", subsequent_indent=" " * 15)

    def __str__(self) -> str:
        subject = "the training objective is above its minimum"
        if self.about == UNSEEN:
            subject = "the regularised risk on unseen data is above its minimum"
        heading = f"Each with {percent(self.confidence)} confidence, {subject} by at most:"
        if all(value is None for value in self.bounds.values()):
            heading = "No probabilistic bound applies:"
        lines = [sentence(self.shortfall)] if self.shortfall else []
        lines += [] if self.objective is None else [f"Training objective, {self.formula}: {self.objective:.6g}"]
        lines += [*self._premises(), "With certainty, the training objective is above its minimum by at most:"]
        lines += [self._line(GAP, self.duality_gap), heading]
        if len({self.withheld.get(name) for name in self.bounds}) == 1 and "sharp" in self.withheld:
            lines.append(textwrap.fill(self.withheld["sharp"], 100, initial_indent="  ", subsequent_indent="  "))
        else:
            lines += [self._line(name, value) for name, value in self.bounds.items()]
        if self.about == UNSEEN and any(value is not None for value in self.bounds.values()):
            lines.append(textwrap.fill(self.assumptions, 100))
        if self.advice:
            lines.append("What would help:")
            lines += [textwrap.fill(text, 100, initial_indent="  - ", subsequent_indent="    ") for text in self.advice]
        return "\n".join(lines)
