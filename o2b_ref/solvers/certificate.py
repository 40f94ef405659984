"""What a run guarantees, as data and in plain words."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal

TRAINING, UNSEEN = "training objective", "unseen data"
GAP = "duality_gap"
COLOURS = {"azuma": "#999999", "paper": "#E69F00", "sharp": "#009E73", "observed": "#0072B2"}  # in every plot


def upward(value: float) -> str:
    """Three digits, rounded up, so that a printed bound is still a bound."""
    return f"{float(Context(prec=3, rounding=ROUND_CEILING).create_decimal(value)):.3g}"


def percent(share: float) -> str:
    return f"{(Decimal(repr(share)) * 100).normalize():f}%"


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """How far a model can be from the best one. ``print`` explains it.

    ``duality_gap`` bounds ``objective`` minus the training optimum, with certainty. ``bounds`` has "azuma", "paper",
    "sharp" and "observed". Each bounds F(w̄) − F(w*) at ``confidence``, where ``about`` names F. A value is None
    exactly if ``withheld`` gives a reason under its name.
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

    def _line(self, name: str, value: float | None) -> str:
        text = f"withheld: {self.withheld[name]}" if value is None else upward(value)
        if value is not None and name in self.useless:
            trivial = "does not show that the model beats w = 0" if value >= 1 else "is no less than the objective"
            text = f"{text:10}useless: it {trivial}"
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
        lines = (
            [] if self.objective is None else [f"Training objective, λ‖w‖²/2 + mean hinge loss: {self.objective:.6g}"]
        )
        lines += ["With certainty, the training objective is above its minimum by at most:"]
        lines += [self._line(GAP, self.duality_gap), heading]
        if len({self.withheld.get(name) for name in self.bounds}) == 1 and "sharp" in self.withheld:
            lines.append(textwrap.fill(self.withheld["sharp"], 100, initial_indent="  ", subsequent_indent="  "))
        else:
            lines += [self._line(name, value) for name, value in self.bounds.items()]
        if self.about == UNSEEN and any(value is not None for value in self.bounds.values()):
            lines.append(
                textwrap.fill(
                    "These assume that the rows are independent draws from one distribution, taken in an order that "
                    "ignores their values; that λ and any scaling were fixed beforehand; and that unseen rows too have "
                    f"a norm of at most {self.row_norm:.6g}, any intercept feature included.",
                    100,
                )
            )
        if self.advice:
            lines.append("What would help:")
            lines += [textwrap.fill(text, 100, initial_indent="  - ", subsequent_indent="    ") for text in self.advice]
        return "\n".join(lines)
