"""A built-in loss with its regulariser, ready for a run."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError, LimitError
from .. import backends, validation
from ..certificates.duality import Finisher, Gap
from ..certificates.minorants import entropy_gap, ridge_gap
from ..certificates.objective import LOSSES, REGULARISERS, EntropyTerms, Terms
from ..rows import EPSILON, Floats, Indices, Rows
from ..settings import Settings
from .chains import ChainLoss
from .finishers.choice import entropy_finisher, ridge_finisher
from .learners import Descent, Leader, Stepping
from .loop import Examples, Loop
from .losses import BuiltIn, ScoreLoss

MIN_WEIGHT_SHARE = 0.01  # the default ε is this share of 1/d


class Plan(NamedTuple):
    feed: Examples
    state: Stepping
    terms: Terms
    finisher: Finisher | None = None


@dataclass(frozen=True, kw_only=True)
class Objective:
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

    def _target_terms(self, y: Floats) -> dict[str, Any]:
        if self.loss != "squared":
            return {}
        largest, limit, doubt = float(np.abs(y).max()), float(self.target_bound or 0), None
        if not limit:
            doubt = (
                "a bound on unseen data needs a limit on the size of a target that was fixed beforehand; "
                "declare one (--target-bound, or target_bound in Python)"
            )
        elif largest > limit:
            doubt = f"a target has the size {largest:.10g}, above the declared limit of {limit:.10g}"
        terms = {"target_bound": max(largest, limit, 1 / validation.MAX_SCALE), "doubt": doubt}
        if not self.centre:
            return terms
        spread = max(float(np.abs(y - self.centre).max()), limit and limit + abs(self.centre), 1 / validation.MAX_SCALE)
        return terms | {"centre": self.centre, "spread": math.nextafter(spread, math.inf)}

    def plan(self, rows: Rows, settings: Settings) -> Plan:
        rows = rows.with_constant_feature() if settings.intercept else rows
        validation.check_width(d := rows.features)
        validation.check_scale(rows.row_norm, settings.lam)
        shared = {"loss": self.loss, **self._target_terms(rows.y)}
        if shared.get("target_bound", 0) > validation.MAX_SCALE:
            raise LimitError(f"a target is past the limit of {validation.MAX_SCALE:g}; scale the targets")
        if self.regulariser == "l2":
            rows = Rows(rows.X, rows.y - self.centre) if self.centre else rows
            at_start = float(np.mean(rows.y**2)) / 2 if self.loss == "squared" else None
            return _ridge(ScoreLoss(self.loss, rows, rows.row_norm), Terms(at_start=at_start, **shared), settings)
        least = MIN_WEIGHT_SHARE / d if self.min_weight is None else float(self.min_weight)
        if not least * d < 1 - 1e-9:
            raise InputError(f"the least weight must be below 1/{d}, as the {d} weights add up to 1, not {least:g}")
        loss = ScoreLoss(self.loss, rows, max(float(abs(rows.X).max()), 1 / validation.MAX_SCALE))
        state = Leader(d, settings.lam, least)

        def gap(w: Floats, dual: BuiltIn = loss) -> Gap:
            return entropy_gap(w, *dual.measure(w, float(w.sum())), settings.lam, least)

        at_start = loss.measure(state.v, 1)[0].computed
        terms = EntropyTerms(dimension=d, min_weight=least, at_start=at_start, **shared)
        return Plan(
            feed_of(loss, gap, settings), state, terms, entropy_finisher(loss, gap, settings.lam, least, at_start)
        )


def structured_plan(rows: Rows, classes: int, spans: Indices | None, settings: Settings) -> Plan:
    """``rows.y`` holds the labels, from 0."""
    rows = rows.with_constant_feature() if settings.intercept else rows
    validation.check_scale(rows.row_norm, settings.lam)
    terms = Terms(loss="multiclass" if spans is None else "sequence")
    return _ridge(ChainLoss(rows, classes, spans, settings.backend), terms, settings)


def feed_of(loss: BuiltIn, gap: Any, settings: Settings) -> Examples:
    engine: object = Loop(loss, repeats=isinstance(loss, ChainLoss) and loss.pairs.size > 0)
    if backends.choose(settings.backend)[0] == "numba":
        from .compiled import Compiled

        engine = Compiled(loss)
    return Examples(
        engine, gap, settings, (len(loss.visits), loss.dimension), loss.row_norm, len(loss.y) / len(loss.visits)
    )


def uncentred(gap: Gap, w: Floats, terms: Terms, lam: float) -> Gap:
    """Widened for the rounding of each target less the centre, and of the intercept plus the centre.

    √(2F) is a Euclidean norm of the weights and the residuals, which both roundings move by at most ``shift``.
    """
    if terms.spread is None:
        return gap
    shift = EPSILON * (terms.spread + abs(terms.centre) + abs(float(w[-1]))) * math.sqrt(1 + lam)
    extra = 2 * shift * (math.sqrt(2 * (gap.objective + gap.gap)) + shift)
    return Gap(gap.objective, (gap.gap + extra) * (1 + 4 * EPSILON))


def _ridge(loss: BuiltIn, terms: Terms, settings: Settings) -> Plan:
    constants = terms.constants(settings.lam, loss.row_norm, settings.project)
    if max(float(constants.radius), float(constants.lipschitz)) > 4 * validation.MAX_SCALE:
        raise LimitError(f"the gradients could pass the limit of {validation.MAX_SCALE:g}; scale features and targets")

    def gap(w: Floats, dual: BuiltIn = loss) -> Gap:
        return uncentred(ridge_gap(w, *dual.measure(w, math.sqrt(w @ w)), settings.lam), w, terms, settings.lam)

    state = Descent(loss.dimension, settings.lam, float(constants.radius) if settings.project else math.inf)
    return Plan(feed_of(loss, gap, settings), state, terms, ridge_finisher(loss, gap, settings))
