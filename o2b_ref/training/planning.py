"""What PEGASOS guarantees before any data is seen."""

import textwrap
from dataclasses import dataclass
from typing import Any

from ..reference.errors import ConditionError
from ..reference.exact.reals import Number, enclose
from ..solvers.certificates.guarantees import KNOWN_BEFOREHAND, MOST_STEPS, Guarantees
from ..solvers.certificates.rounding import constant, percent, rounded_up, upward

_OBSERVED = "it needs a run's own gradients; `o2b train` reports it, and it is usually the least"


@dataclass(frozen=True)
class Plan:
    """The bounds after ``steps``, or else the steps that bring each bound to ``target``."""

    guarantees: Guarantees
    confidence: float
    steps: int | None
    target: float | None

    def _results(self) -> tuple[dict[str, Any], dict[str, str]]:
        results: dict[str, Any] = dict.fromkeys([*KNOWN_BEFOREHAND, "observed"])
        withheld = {"observed": _OBSERVED}
        for name in KNOWN_BEFOREHAND:
            try:
                if self.target is None:
                    results[name] = self.guarantees.fixed_length(name, self.steps or 0)
                elif (needed := self.guarantees.steps_needed(name, self.target)) is not None:
                    results[name] = needed
                else:
                    withheld[name] = f"it needs more than {MOST_STEPS:.0e} steps"
            except ConditionError as error:
                withheld[name] = str(error)
        return results, withheld

    def _constants(self) -> dict[str, Number]:
        constants = self.guarantees.constants
        return {"L": constants.lipschitz, "B": constants.loss_bound, "kappa": constants.kappa}

    def as_json(self) -> dict[str, Any]:
        (results, withheld), setting = self._results(), self.guarantees
        result: dict[str, Any]
        if self.target is None:
            useless = [name for name, value in results.items() if value is not None and value >= 1]
            result = {"steps": self.steps, "bounds": results, "useless": useless}
        else:
            result = {"target": self.target, "steps_needed": results}
        given = {"lambda": setting.lam, "row_norm": setting.row_norm, "project": setting.project}
        values = {name: rounded_up(value) for name, value in self._constants().items()}
        return {**given, "confidence": self.confidence, "constants": values, **result, "withheld": withheld}

    def __str__(self) -> str:
        data = self.as_json()
        constants = ", ".join(constant(name, enclose(value)[1]) for name, value in self._constants().items())
        lines = [
            f"PEGASOS {'with' if data['project'] else 'without'} projection, λ = {data['lambda']:.6g}, "
            f"rows of norm at most R = {data['row_norm']:.6g}: {constants}",
            "",
        ]
        each = f"Each with {percent(self.confidence)} confidence"
        if self.target is None:
            lines.append(f"{each}, after {self.steps:,} steps F(w̄) is above its minimum by at most:")
        else:
            lines.append(f"{each}, F(w̄) is within {self.target:g} of its minimum after this many steps:")
        for name, value in data["bounds" if self.target is None else "steps_needed"].items():
            text = f"withheld: {data['withheld'][name]}" if value is None else upward(value)
            text = f"{value:,}" if isinstance(value, int) else text
            useless = "  useless: it does not show that the model beats w = 0" * (name in data.get("useless", ()))
            lines.append(f"  {name:10}{text}{useless}")
        if data.get("useless"):
            lines.append("More steps, a larger λ or shorter rows would help; --target gives the steps needed.")
        about = (
            "w̄ is the uniform average of the iterates. F is the training objective if the rows are drawn with "
            "replacement, and the regularised risk on unseen data if each step takes fresh, independent rows."
        )
        return "\n".join([*lines, textwrap.fill(about, 100)])
