"""The certifier, which tests every condition of every bound that a run reports."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from ...reference.bounds import RunningSums
from ...reference.errors import ConditionError
from ..settings import Settings
from .certificate import GAP, TRAINING, UNSEEN, Certificate
from .gap import Gap
from .guarantees import NAMES, SLACK, Guarantees, failure_probability
from .objective import HINGE, Objective
from .rounding import rounded_up, upward

ANY_TIME = ("sharp", "observed")
OPEN_ENDED_STEPS = 10**6  # `sharp` is tuned to this when a run has no planned length
GOAL = 0.1  # the advice says how many steps bring `sharp` down to this share of the trivial value


class RunState(Protocol):
    """What the bounds need to know of a run so far."""

    @property
    def steps(self) -> int: ...

    @property
    def max_gg(self) -> float: ...

    def sums(self) -> RunningSums: ...


@dataclass(frozen=True, kw_only=True)
class Certifier:
    """Gives each bound of a run, or the reason to withhold it."""

    settings: Settings
    planned: int | None  # T, if it was fixed before the run
    seen_norm: float  # at least the norm of every row, with the intercept's feature
    objection: str | None = None  # what the caller knows against the independence of the draws
    objective: Objective = HINGE
    is_scaled: Callable[[], bool] = bool  # whether scaling the columns has nothing left to give; for the advice alone

    @property
    def about(self) -> str:
        return UNSEEN if self.settings.sampling == "one-pass" else TRAINING

    @cached_property
    def row_norm(self) -> float:
        """R. For unseen data it must be the declared one."""
        if self.about == TRAINING or self.settings.row_norm is None:
            return self.seen_norm
        return math.hypot(self.settings.row_norm, self.settings.intercept) * float(SLACK)

    @cached_property
    def refusal(self) -> str | None:
        """Why no probabilistic bound holds, if none does."""
        measure = self.objective.row_measure
        if self.objection:
            return self.objection
        if self.settings.sampling in ("epochs", "given"):
            return "rows in shuffled epochs or in a given order are not independent draws; sample with replacement"
        if self.settings.iterate != "average":
            return f"the bounds are about the uniform average of the iterates, not the {self.settings.iterate} one"
        if self.about == UNSEEN and self.objective.has_rows and self.settings.row_norm is None:
            return (
                f"a bound on unseen data needs a limit on the {measure} of a row that was fixed beforehand; "
                "declare one (--row-norm, or row_norm in Python), or normalise the rows"
            )
        if self.seen_norm > self.row_norm:
            longest = math.sqrt(self.seen_norm**2 - self.settings.intercept)
            return f"a row has the {measure} {longest:.10g}, above the declared limit of {self.settings.row_norm:.10g}"
        return self.objective.objection if self.about == UNSEEN else None

    @cached_property
    def _alone(self) -> Guarantees:
        failure = failure_probability(self.settings.confidence)
        lam, project = self.settings.lam, self.settings.project
        row_norm = max(self.row_norm, self.seen_norm)  # no constant may rest on an R that a row refutes
        return Guarantees(lam=lam, row_norm=row_norm, project=project, failure=failure, objective=self.objective)

    def regret(self, steps: int) -> float:
        """The bound on Reg_T that the others rest on."""
        return rounded_up(self._alone.regret(steps))

    def trivial(self, about: str) -> float:
        """F at the first iterate, or a bound on it. As F ≥ 0, no bound on an excess says anything from here up."""
        if about == TRAINING and self.objective.at_start is not None:
            return self.objective.at_start
        constants = self._alone.constants
        return float(constants.loss_bound if constants.start_bound is None else constants.start_bound)

    @cached_property
    def _any_time(self) -> Guarantees:
        """The stopping rule takes the lesser of two bounds, so with ``tol`` they share the failure probability."""
        if self.settings.tol is None:
            return self._alone
        return replace(self._alone, failure=self._alone.failure / len(ANY_TIME))

    def bound(self, name: str, state: RunState) -> float:
        """A bound's value now, or a ``ConditionError`` with the reason to withhold it."""
        if refusal := self.objective.breach() or self.refusal:
            raise ConditionError(refusal)
        if state.max_gg > float(self._alone.gradient_bound * SLACK) ** 2:
            raise ConditionError(f"a step met a row that is longer than R = {self.row_norm:.10g}")
        if name == "observed":
            if self.objective.without_observed:
                raise ConditionError(self.objective.without_observed)
            return self._any_time.observed(state.sums())
        if name == "sharp":
            return self._any_time.sharp(state.steps, self.planned or OPEN_ENDED_STEPS)
        if self.planned is None:
            raise ConditionError("it needs the number of steps to be fixed before the run")
        if state.steps != self.planned:
            raise ConditionError("it needs the number of steps to be fixed before the run, and this one stopped early")
        return self._alone.fixed_length(name, state.steps)

    def bounds(self, state: RunState, names: tuple[str, ...] = NAMES) -> tuple[dict[str, float | None], dict[str, str]]:
        """The values, and the reasons for those that are None."""
        values: dict[str, float | None] = {}
        withheld = {}
        for name in names:
            try:
                values[name] = self.bound(name, state)
            except ConditionError as error:
                values[name], withheld[name] = None, str(error)
        return values, withheld

    def curves(self, state: RunState) -> dict[str, float | None]:
        """For a plot: the any-time bounds now, and the others for a run that was planned to end here."""
        return replace(self, planned=state.steps).bounds(state, NAMES[:2])[0] | self.bounds(state, ANY_TIME)[0]

    def certificate(self, state: RunState, gap: Gap | str, stopped_by: str | None = None) -> Certificate:
        """``gap`` is the measured one, or the reason why there is none."""
        values, withheld = self.bounds(state)
        measured = gap if isinstance(gap, Gap) else None
        trivial, constants = self.trivial(self.about), self._alone.constants
        limit = min(trivial, measured.objective) if measured and self.about == TRAINING else trivial
        useless = [name for name, value in values.items() if value is not None and value >= limit]
        if self.objective.declared:
            gap = "a loss that is only declared gives no certain lower bound"
        share, settled = 0.0, False  # of the objective that may be excess, and whether that is small
        if isinstance(gap, str):
            withheld[GAP] = gap
        else:
            useless[:0] = [GAP] * gap.is_useless(self.trivial(TRAINING))
            share = gap.gap / gap.objective if gap.objective > 0 else 0.0
            settled = self.about == TRAINING and share <= 0.1
        advice = self._advice(state.steps, values["sharp"], settled, trivial) if useless or share > 0.5 else []
        up = float if self.objective.declared else rounded_up  # what is declared is a float already
        return Certificate(
            steps=state.steps,
            objective=measured.objective if measured else None,
            duality_gap=None if isinstance(gap, str) else gap.gap,
            bounds=values,
            withheld=withheld,
            about=self.about,
            confidence=self.settings.confidence,
            row_norm=max(self.row_norm, self.seen_norm),
            stopped_by=None if stopped_by in withheld else stopped_by,
            useless=tuple(useless),
            advice=tuple(advice),
            constants={"L": up(constants.lipschitz), "nu": self.settings.lam, "B": up(constants.loss_bound)},
            declared=self.objective.declared,
            trivial=trivial,
            formula=self.objective.formula,
            start=self.objective.start,
            assumptions=self.objective.assumptions(max(self.row_norm, self.seen_norm)) if self.about == UNSEEN else "",
        )

    def _advice(self, steps: int, sharp: float | None, settled: bool, trivial: float) -> list[str]:
        """With ``settled``, the gap has already shown that the model is near the best."""
        advice, one_pass = [], self.about == UNSEEN
        if self.seen_norm > 2 and not settled and self.objective.loss != "sequence" and not self.is_scaled():
            scale = "Scale the features" + " by factors that are known beforehand" * one_pass
            scale += ", or normalise the rows" * (
                self.objective.loss != "squared"
            )  # a row's length bears on its target
            advice.append(
                f"{scale}. The longest row has the {self.objective.row_measure} "
                f"R = {self.seen_norm:.4g}, and the steps needed grow with {self.objective.cost}."
            )
        more = "More rows" if one_pass else "More steps"
        advice.append(f"{more}, or a larger λ." if self.objective.has_rows else f"{more}, or smaller constants.")
        goal = float(f"{GOAL * trivial:.1g}")
        if sharp is not None and 0 < goal < sharp < goal * 1e200 and "regret" not in self.objective.declared:
            needed = steps * sharp / goal  # sharp·T grows only with log T, so one correction is close
            needed *= self._alone.fixed_length("sharp", math.ceil(needed)) / goal
            advice[-1] += f" About {upward(needed)} steps would bring `sharp` to {goal:g}."
        if settled:
            advice[-1] += " The duality gap is already small."
        return advice
