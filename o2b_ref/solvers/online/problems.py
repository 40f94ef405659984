"""Online problems on rows in memory: each built-in loss with its regulariser, ready for a run."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...errors import InputError, LimitError
from .. import validation
from ..certificates.objective import HINGE, LOSSES, REGULARISERS, EntropyObjective, Objective
from ..kernels.functions import Kernel
from ..rows import Floats, Indices, Rows
from ..settings import Settings
from .chains import ChainLoss
from .engines import engine_for
from .finishers.choice import Finisher, dual_finisher, loss_finisher
from .learners import Descent, Leader
from .losses import BuiltInLoss, PegasosLoss, ScalarLoss, gap_of
from .sources import ExampleSource, InMemory
from .state import State

MIN_WEIGHT_SHARE = 0.01  # the default ε is this share of 1/d
ORDINARY_LENGTH = 20  # a visit to a longer sequence counts as several, in proportion


@dataclass(frozen=True, eq=False)
class OnlineProblem:
    """All that one run needs. The ``state`` is fresh, and of the kind that the source's engine takes."""

    settings: Settings
    source: ExampleSource
    state: State
    objective: Objective = HINGE
    finisher: Finisher | None = None
    costly_steps: bool = False  # the whole run would take longer than the finisher


@dataclass(frozen=True, kw_only=True)
class LossChoice:
    """The choice of a loss of one score, and of a regulariser.

    The squared loss may have a ``centre`` c. The run then fits the targets less c, which is to be added to its
    intercept, so the penalty draws the intercept to c and not to 0.
    """

    loss: str = "hinge"
    regulariser: str = "l2"
    target_bound: float | None = None
    min_weight: float | None = None
    centre: float = 0.0

    def check(self, settings: Settings) -> None:
        validation.choice(self.loss, "loss", LOSSES)
        entropy = validation.choice(self.regulariser, "regulariser", REGULARISERS) == "entropy"
        if self.target_bound is not None:
            validation.regularisation(self.target_bound, "the target bound")
            if self.loss != "squared" or settings.sampling != "one-pass":
                raise InputError("a target bound is for the squared loss in one pass; otherwise the targets are known")
        if self.min_weight is not None:
            validation.regularisation(self.min_weight, "the least weight")
            if not entropy:
                raise InputError("a least weight is for the entropy regulariser")
        if entropy and settings.intercept:
            raise InputError("the entropy regulariser takes no intercept: every weight is a share of the simplex")
        if not settings.project and (entropy or self.loss == "squared"):
            what = "entropy regulariser" if entropy else "squared loss"
            raise InputError(f"the {what} needs the projection: without it no constant bounds its gradient")

    def _target_limits(self, y: Floats) -> dict[str, Any]:
        if self.loss != "squared":
            return {}
        largest, limit, objection = float(np.abs(y).max()), float(self.target_bound or 0), None
        if not limit:
            objection = (
                "a bound on unseen data needs a limit on the size of a target that was fixed beforehand; "
                "declare one (--target-bound, or target_bound in Python)"
            )
        elif largest > limit:
            objection = f"a target has the size {largest:.10g}, above the declared limit of {limit:.10g}"
        limits = {"target_bound": max(largest, limit, 1 / validation.MAX_SCALE), "objection": objection}
        if not self.centre:
            return limits
        spread = max(float(np.abs(y - self.centre).max()), limit and limit + abs(self.centre), 1 / validation.MAX_SCALE)
        return limits | {"centre": self.centre, "spread": math.nextafter(spread, math.inf)}

    def problem(self, rows: Rows, settings: Settings) -> OnlineProblem:
        """For the general loop. ``pegasos_problem`` is a faster form of the default choice."""
        rows = _prepared(rows, settings)
        d = rows.features
        shared = {"loss": self.loss, **self._target_limits(rows.y)}
        if shared.get("target_bound", 0) > validation.MAX_SCALE:
            raise LimitError(f"a target is past the limit of {validation.MAX_SCALE:g}; scale the targets")
        if self.regulariser == "l2":
            rows = Rows(rows.X, rows.y - self.centre) if self.centre else rows
            at_start = float(np.mean(rows.y**2)) / 2 if self.loss == "squared" else None
            return _ridge(ScalarLoss(self.loss, rows, rows.row_norm), Objective(at_start=at_start, **shared), settings)
        least = MIN_WEIGHT_SHARE / d if self.min_weight is None else float(self.min_weight)
        if not least * d < 1 - 1e-9:
            raise InputError(f"the least weight must be below 1/{d}, as the {d} weights add up to 1, not {least:g}")
        loss = ScalarLoss(self.loss, rows, max(float(abs(rows.X).max()), 1 / validation.MAX_SCALE))
        state = Leader(d, settings.lam, least)
        at_start = loss.measure(state.v, 1)[0].computed
        return _general(
            loss, state, EntropyObjective(dimension=d, min_weight=least, at_start=at_start, **shared), settings
        )


def _prepared(rows: Rows, settings: Settings) -> Rows:
    """With the intercept's feature, and checked against the limits."""
    rows = rows.with_constant_feature() if settings.intercept else rows
    validation.check_width(rows.features)
    validation.check_scale(rows.row_norm, settings.lam)
    return rows


def _general(loss: BuiltInLoss, state: State, objective: Objective, settings: Settings) -> OnlineProblem:
    engine, gap = engine_for(loss, settings.backend), partial(gap_of, objective, settings.lam, loss)
    effort = max(1.0, len(loss.y) / len(loss.visits) / ORDINARY_LENGTH)
    source = InMemory(engine, gap, settings, len(loss.visits), loss.dimension, loss.row_norm, effort)
    return OnlineProblem(settings, source, state, objective, loss_finisher(loss, objective, settings))


def _ridge(loss: BuiltInLoss, objective: Objective, settings: Settings) -> OnlineProblem:
    constants = objective.constants(settings.lam, loss.row_norm, settings.project)
    if max(float(constants.radius), float(constants.lipschitz)) > 4 * validation.MAX_SCALE:
        raise LimitError(f"the gradients could pass the limit of {validation.MAX_SCALE:g}; scale features and targets")
    state = Descent(loss.dimension, settings.lam, float(constants.radius) if settings.project else math.inf)
    return _general(loss, state, objective, settings)


def pegasos_problem(rows: Rows, settings: Settings) -> OnlineProblem:
    """The hinge loss with the penalty λ‖w‖²/2, for the PEGASOS engines."""
    data = _prepared(rows, settings)
    loss = PegasosLoss(data, data.row_norm)
    engine, gap = engine_for(loss, settings.backend), partial(gap_of, HINGE, settings.lam, loss)
    source = InMemory(engine, gap, settings, len(data), data.features, data.row_norm)
    state = State(data.features, settings.lam, settings.project)
    return OnlineProblem(settings, source, state, finisher=dual_finisher(rows, Kernel("linear"), settings))


def structured_problem(rows: Rows, classes: int, spans: Indices | None, settings: Settings) -> OnlineProblem:
    """The max-margin loss. ``rows.y`` holds the labels, from 0, and ``spans`` the first row of each sequence."""
    objective = Objective(loss="multiclass" if spans is None else "sequence")
    return _ridge(ChainLoss(_prepared(rows, settings), classes, spans, settings.backend), objective, settings)
