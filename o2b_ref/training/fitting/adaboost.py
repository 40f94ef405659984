"""Boosting on a file, and the report of its margins."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ...solvers import validation
from ...solvers.boosting import MAX_ROUNDS, Boosting, boost
from ...solvers.certificates.rounding import upward
from ...solvers.kernels.functions import Kernel
from ..models.predictors import Stumps
from ..options import TrainOptions
from .interface import Fit, Progress, Task, Trainer, preparation

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

GAMMAS = (0.0, 0.02, 0.05, 0.1, 0.2)


def milestones(rounds: int) -> list[int]:
    """A few numbers of rounds, evenly spaced in their logarithm, and ending with all."""
    return sorted({round(rounds ** (i / 3)) for i in range(4)})


def _margins(boosting: Boosting, rounds: int) -> dict[str, Any]:
    """The distribution of the margins after so many rounds, with its bound."""
    margins = boosting.margins(rounds)
    shares = [
        {
            "gamma": gamma,
            "share": float(np.mean(margins <= gamma)),
            "bound": boosting.margin_bound(gamma, rounds),
        }
        for gamma in GAMMAS
    ]
    return {"rounds": rounds, "least": float(margins.min()), "median": float(np.median(margins)), "shares": shares}


def _results(boosting: Boosting) -> dict[str, Any]:
    return {
        "rounds": len(boosting.stumps),
        "stopped": boosting.stopped,
        "training_error": boosting._training_error(),
        "errors": boosting.errors.tolist(),
        "margins": [_margins(boosting, rounds) for rounds in milestones(len(boosting.stumps))],
    }


def _lines(boosting: Boosting, results: dict[str, Any], prepared: list[str]) -> list[str]:
    rounds, stopped = len(boosting.stumps), boosting.stopped
    heading = ", ".join([f"AdaBoost with {rounds:,} stump{'s' * (rounds > 1)}", *prepared])
    heading += f"; it stopped, as {stopped}" if stopped else ""
    if boosting.margin_bound(0) is None:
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
    for after in results["margins"]:
        cells = "".join(f"{x['share']:.3g} ({upward(x['bound'])})".ljust(18) + " " for x in after["shares"])
        lines.append(f"{after['rounds']:8,}{after['least']:14.3g}  {cells}")
    lines.append("The training error is at most the share at γ = 0. Nothing here is a bound on unseen data.")
    return [line.rstrip() for line in lines]


class BoostingTrainer(Trainer):
    def __init__(self, options: TrainOptions) -> None:
        super().__init__(options)
        validation.count(options.rounds, "--rounds", MAX_ROUNDS)

    def fit(self, task: Task, show: Progress) -> Fit:
        rounds, kernel = self.options.rounds, Kernel("linear")
        boosting = boost(task.rows, rounds, lambda done: show("Boosting", done, rounds))
        features, thresholds, below, above = map(np.array, zip(*boosting.stumps, strict=True))
        results = _results(boosting)

        def draw(canvas: "FigureBase", title: str) -> None:
            from ..plots import margins

            margins.draw(canvas, boosting, milestones(len(boosting.stumps)), title)

        return Fit(
            predictor=Stumps(features, thresholds, below, above, boosting.votes),
            kernel=kernel,
            solver="adaboost",
            results=results,
            lines=_lines(boosting, results, preparation(task.data, kernel)),
            draw=draw,
        )
