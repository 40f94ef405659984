"""Which bounds hold for a run, and their values. Every condition of every reported bound is tested here."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from ..reference.errors import ConditionError
from .certificate import GAP, TRAINING, UNSEEN, Certificate, upward
from .duality import Gap
from .guarantees import NAMES, SLACK, Guarantees, failure_probability
from .settings import Settings
from .state import State

ANY_TIME = ("sharp", "observed")
OPEN_ENDED_STEPS = 10**6  # `sharp` is tuned to this when a run has no planned length
GOAL = 0.1  # the advice says how many steps bring `sharp` down to this


@dataclass(frozen=True, kw_only=True)
class Certifier:
    settings: Settings
    planned: int | None  # T, if it was fixed before the run
    seen_norm: float  # at least the norm of every row, with the intercept's feature
    objection: str | None = None  # what the caller knows against the independence of the draws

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
        if self.objection:
            return self.objection
        if self.settings.sampling in ("epochs", "given"):
            return "rows in shuffled epochs or in a given order are not independent draws; sample with replacement"
        if self.settings.iterate != "average":
            return f"the bounds are about the uniform average of the iterates, not the {self.settings.iterate} one"
        if self.about == UNSEEN and self.settings.row_norm is None:
            return (
                "a bound on unseen data needs a limit on the norm of a row that was fixed beforehand; "
                "declare one (--row-norm, or row_norm in Python), or normalise the rows"
            )
        if self.seen_norm > self.row_norm:
            longest = math.sqrt(self.seen_norm**2 - self.settings.intercept)
            return f"a row has the norm {longest:.10g}, above the declared limit of {self.settings.row_norm:.10g}"
        return None

    @cached_property
    def _alone(self) -> Guarantees:
        failure = failure_probability(self.settings.confidence)
        return Guarantees(lam=self.settings.lam, row_norm=self.row_norm, project=self.settings.project, failure=failure)

    @cached_property
    def _any_time(self) -> Guarantees:
        """The stopping rule takes the lesser of two bounds, so with ``tol`` they share the failure probability."""
        if self.settings.tol is None:
            return self._alone
        return replace(self._alone, failure=self._alone.failure / len(ANY_TIME))

    def bound(self, name: str, state: State) -> float:
        """A bound's value now, or a ``ConditionError`` with the reason to withhold it."""
        if self.refusal:
            raise ConditionError(self.refusal)
        if state.scalars["max_gg"][0] > (self.row_norm * float(SLACK)) ** 2:
            raise ConditionError(f"a step met a row that is longer than R = {self.row_norm:.10g}")
        if name == "observed":
            return self._any_time.observed(state.sums())
        if name == "sharp":
            return self._any_time.sharp(state.steps, self.planned or OPEN_ENDED_STEPS)
        if self.planned is None:
            raise ConditionError("it needs the number of steps to be fixed before the run")
        if state.steps != self.planned:
            raise ConditionError("it needs the number of steps to be fixed before the run, and this one stopped early")
        return self._alone.fixed_length(name, state.steps)

    def bounds(self, state: State, names: tuple[str, ...] = NAMES) -> tuple[dict[str, float | None], dict[str, str]]:
        """The values, and the reasons for those that are None."""
        values: dict[str, float | None] = {}
        withheld = {}
        for name in names:
            try:
                values[name] = self.bound(name, state)
            except ConditionError as error:
                values[name], withheld[name] = None, str(error)
        return values, withheld

    def curves(self, state: State) -> dict[str, float | None]:
        """For a plot: the any-time bounds now, and the others for a run that was planned to end here."""
        return replace(self, planned=state.steps).bounds(state, NAMES[:2])[0] | self.bounds(state, ANY_TIME)[0]

    def certificate(self, state: State, gap: Gap | str, stopped_by: str | None = None) -> Certificate:
        """``gap`` is the measured one, or the reason why there is none."""
        values, withheld = self.bounds(state)
        measured = gap if isinstance(gap, Gap) else None
        trivial = min(1, measured.objective) if measured and self.about == TRAINING else 1
        useless = [name for name, value in values.items() if value is not None and value >= trivial]
        if isinstance(gap, str):
            withheld[GAP] = gap
        elif gap.gap >= 1:
            useless.insert(0, GAP)
        share = measured.gap / measured.objective if measured else 0  # of the objective that may be excess
        settled = self.about == TRAINING and measured is not None and share <= 0.1
        return Certificate(
            steps=state.steps,
            objective=measured.objective if measured else None,
            duality_gap=measured.gap if measured else None,
            bounds=values,
            withheld=withheld,
            about=self.about,
            confidence=self.settings.confidence,
            row_norm=max(self.row_norm, self.seen_norm),
            stopped_by=stopped_by,
            useless=tuple(useless),
            advice=tuple(self._advice(state.steps, values["sharp"], settled)) if useless or share > 0.5 else (),
        )

    def _advice(self, steps: int, sharp: float | None, settled: bool) -> list[str]:
        """With ``settled``, the gap has already shown that the model is near the best."""
        advice, one_pass = [], self.about == UNSEEN
        if self.seen_norm > 2 and not settled:
            advice.append(
                f"Scale the features, or normalise the rows. The longest row has the norm R = {self.seen_norm:.4g}, "
                "and the steps needed grow with R²/λ."
            )
        more = "More rows" if one_pass else "More steps"
        if sharp is not None and sharp > GOAL:
            needed = steps * sharp / GOAL  # sharp·T grows only with log T, so one correction is close
            needed *= self._alone.fixed_length("sharp", math.ceil(needed)) / GOAL
            advice.append(f"{more}, or a larger λ. About {upward(needed)} steps would bring `sharp` to {GOAL}.")
        else:
            advice.append(f"{more}, or a larger λ.")
        if settled:
            advice[-1] += " The duality gap is already small."
        return advice
