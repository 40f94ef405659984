"""The centre of a regression's targets, to which the penalty draws the intercept, so that their mean is not shrunk."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...solvers.online.problems import LossChoice
from ...solvers.online.shuffling import shuffled
from ...solvers.rows import Floats, Rows
from ...solvers.settings import Settings
from .interface import Task

_CENTRED = (
    "the intercept is drawn to the mean of these same targets, so the rows are not independent of the model's start; "
    "leave out --steps, and some rows are set aside for that mean"
)


class Centring(NamedTuple):
    objective: LossChoice
    settings: Settings
    objection: str | None = None  # against a bound on unseen data


def _mean(parts: Iterable[Floats]) -> float:
    """The mean, kept within the values' range, so that equal values have exactly that mean."""
    total, count, low, high = 0.0, 0, math.inf, -math.inf
    for y in filter(len, parts):
        total, count = total + float(y.sum()), count + len(y)
        low, high = min(low, float(y.min())), max(high, float(y.max()))
    return min(max(total / count, low), high)


def _unvisited(task: Task, visits: int, seed: int) -> Iterator[Floats]:
    """The targets that one pass has not reached after so many visits. Its order depends on no row's values."""
    for rows in shuffled((Rows(np.zeros((len(chunk), 1)), chunk.y) for chunk in task.chunks()), seed):
        yield rows.y[visits:]
        visits = max(0, visits - len(rows))


def centred(task: Task, objective: LossChoice, settings: Settings) -> Centring:
    """Choose the centre. The training objective may have any, and takes the mean of all the targets.

    A bound on unseen data needs one that is independent of the rows that the run visits. So a pass with declared limits
    ends about √rows early, and the centre is the mean of the targets that are left.
    """
    if objective.loss != "squared" or not settings.intercept:
        return Centring(objective, settings)
    rows, objection = task.data.rows, None
    if settings.sampling == "one-pass" and objective.target_bound is not None and settings.row_norm is not None:
        most = (rows - math.isqrt(rows)) // settings.batch_size
        if 0 < (steps := settings.steps or most) <= most:
            centre = _mean(_unvisited(task, steps * settings.batch_size, settings.seed))
            return Centring(replace(objective, centre=centre), replace(settings, steps=steps))
        objection = _CENTRED
    return Centring(replace(objective, centre=_mean(chunk.y for chunk in task.chunks())), settings, objection)
