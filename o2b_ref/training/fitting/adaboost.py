"""Boosting on a file, and the report of its margins."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ...solvers import validation
from ...solvers.boosting import MAX_ROUNDS, Boosting, boost
from ...solvers.certificates.rounding import upward
from ...solvers.kernels.functions import Kernel
from ..models.predictors import Stumps
from .interface import Fit, Progress, Task

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

GAMMAS = (0.0, 0.02, 0.05, 0.1, 0.2)


def milestones(rounds: int) -> list[int]:
    """A few numbers of rounds, evenly spaced in their logarithm, and ending with all."""
    return sorted({round(rounds ** (i / 3)) for i in range(4)})


@dataclass(frozen=True, eq=False, kw_only=True)
class BoostingFit(Fit):
    boosting: Boosting

    def _after(self, rounds: int) -> dict[str, Any]:
        margins = self.boosting.margins(rounds)
        shares = [
            {
                "gamma": gamma,
                "share": float(np.mean(margins <= gamma)),
                "bound": self.boosting.margin_bound(gamma, rounds),
            }
            for gamma in GAMMAS
        ]
        return {"rounds": rounds, "least": float(margins.min()), "median": float(np.median(margins)), "shares": shares}

    def results(self) -> dict[str, Any]:
        return {
            "rounds": len(self.boosting.stumps),
            "stopped": self.boosting.stopped,
            "training_error": self.boosting._training_error(),
            "errors": self.boosting.errors.tolist(),
            "margins": [self._after(rounds) for rounds in milestones(len(self.boosting.stumps))],
        }

    def lines(self) -> list[str]:
        rounds, stopped = len(self.boosting.stumps), self.boosting.stopped
        heading = ", ".join([f"AdaBoost with {rounds:,} stump{'s' * (rounds > 1)}", *self.preparation()])
        heading += f"; it stopped, as {stopped}" if stopped else ""
        if self.boosting.margin_bound(0) is None:
            return [
                heading,
                "",
                "Every margin is 1. The margin bound does not apply: it needs a weighted error above 0.",
            ]
        lines = [
            *(heading, ""),
            "The share of training rows with a normalised margin of at most γ, and its bound in brackets:",
            f"{'rounds':>8}{'least margin':>14}  " + "".join(f"{f'γ = {gamma:g}':19}" for gamma in GAMMAS),
        ]
        for after in map(self._after, milestones(rounds)):
            cells = "".join(f"{x['share']:.3g} ({upward(x['bound'])})".ljust(18) + " " for x in after["shares"])
            lines.append(f"{after['rounds']:8,}{after['least']:14.3g}  {cells}")
        lines.append("The training error is at most the share at γ = 0. Nothing here is a bound on unseen data.")
        return [line.rstrip() for line in lines]

    def draw(self, canvas: "FigureBase", title: str) -> None:
        from ..plots.margins import draw

        draw(canvas, self.boosting, milestones(len(self.boosting.stumps)), title)


@dataclass(frozen=True)
class BoostingTrainer:
    rounds: int
    streams: ClassVar[bool] = False

    def __post_init__(self) -> None:
        validation.count(self.rounds, "--rounds", MAX_ROUNDS)

    def fit(self, task: Task, show: Progress) -> BoostingFit:
        boosting = boost(task.rows, self.rounds, lambda done: show("Boosting", done, self.rounds))
        features, thresholds, below, above = map(np.array, zip(*boosting.stumps, strict=True))
        predictor = Stumps(features, thresholds, below, above, boosting.votes)
        return BoostingFit(
            data=task.data, kernel=Kernel("linear"), predictor=predictor, solver="adaboost", boosting=boosting
        )
