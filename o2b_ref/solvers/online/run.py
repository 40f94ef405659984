"""A whole run: draw batches, take steps, stop when asked to, and certify the result."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from ...errors import InputError
from .. import backends, validation
from ..certificates.certificate import GAP, TRAINING, Certificate
from ..certificates.certifier import ANY_TIME, Certifier
from ..certificates.duality import Gap
from ..certificates.objective import HINGE, Terms
from ..rows import Floats
from ..settings import Settings
from ..threads import one_blas_thread
from .pegasos.state import State
from .plans import Objective, Plan
from .row_sources import Feed, InMemory

FIRST_CHECK, CHECK_GROWTH = 10, 1.1  # `tol` is tested each time the run has grown by a tenth
PLOT_POINTS = 30


@dataclass(frozen=True, eq=False, kw_only=True)
class Training:
    """A linear model that predicts the sign of ⟨weights, x⟩ + intercept, and what is guaranteed of it."""

    weights: Floats
    intercept: float
    certificate: Certificate


@dataclass(frozen=True)
class Checkpoint:
    steps: int
    gap: Callable[[], Gap]
    bounds: Mapping[str, float | None]


def chosen_iterate(state: State, settings: Settings) -> Floats:
    return {"average": state.average, "weighted": state.weighted, "last": state.last}[settings.iterate]()


def split_intercept(w: Floats, settings: Settings) -> tuple[Floats, float]:
    return (w[:-1], float(w[-1])) if settings.intercept else (w, 0.0)


class Run:
    """``objection`` withholds the probabilistic bounds. With ``plot``, ``history`` gets some checkpoints.

    ``state`` is a fresh one of the kind that the feed's engine needs, if that is not the plain kind. ``effort`` is as
    in ``Settings.planned_steps``. ``is_scaled`` says whether advice to scale the features would be idle.
    """

    def __init__(
        self,
        feed: Feed,
        settings: Settings,
        *,
        objection: str | None = None,
        plot: bool = False,
        state: State | None = None,
        terms: Terms = HINGE,
        effort: float = 1.0,
        is_scaled: Callable[[], bool] = bool,
    ) -> None:
        validation.check_width(feed.features)
        validation.check_scale(feed.row_norm, settings.lam)
        self.feed, self.settings, self.planned = feed, settings, settings.planned_steps(feed.rows, effort)
        self.is_scaled = is_scaled
        self.certifier = Certifier(
            settings=settings,
            planned=self.planned,
            seen_norm=feed.row_norm,
            objection=objection,
            terms=terms,
            is_scaled=is_scaled,
        )
        if settings.tol is not None and self.certifier.about != TRAINING and self.certifier.refusal:
            raise InputError(f"tol has no bound to watch in this single pass: {self.certifier.refusal}")
        self.backend, _ = backends.choose(settings.backend)
        self.state = state or State(feed.features, settings.lam, settings.project)
        self.history: list[Checkpoint] = []
        points = range(1, PLOT_POINTS + 1) if plot else range(0)
        self._plot_at = {max(1, round(self.planned ** (i / PLOT_POINTS))) for i in points}
        self._next_check = FIRST_CHECK if settings.tol is not None else self.planned
        self._measured_at = 0

    @classmethod
    def of(cls, plan: Plan, settings: Settings, **options: Any) -> "Run":
        """The ``options`` are ``objection``, ``plot`` and ``is_scaled``."""
        return cls(plan.feed, settings, state=plan.state, terms=plan.terms, effort=plan.feed.effort, **options)

    def _pauses(self, reviews: Collection[int]) -> Iterator[int]:
        """Take the steps, and pause after every piece, at every review or test of ``tol``, and for the plot."""
        for engine, batches in self.feed.pieces():
            while len(batches):
                done = self.state.steps
                size = min(t for t in (self.planned, self._next_check, *self._plot_at, *reviews) if t > done) - done
                engine.advance(self.state, batches[:size])
                batches = batches[size:]
                yield self.state.steps
                if self.state.steps == self.planned:
                    return

    def _gap(self) -> Gap:
        return self.feed.measure(chosen_iterate(self.state, self.settings))()

    def _reached(self, tol: float) -> str | None:
        """The name of a bound that is valid under early stopping and is at most ``tol``."""
        fresh_visits = (self.state.steps - self._measured_at) * self.settings.batch_size
        due = 10 * fresh_visits >= self.feed.rows or self.state.steps == self.planned  # a gap costs a pass
        if self.certifier.about == TRAINING and due:
            self._measured_at = self.state.steps
            if self._gap().gap <= tol:
                return GAP
        values, _ = self.certifier.bounds(self.state, ANY_TIME)
        return next((name for name, value in values.items() if value is not None and value <= tol), None)

    def _checkpoint(self) -> Checkpoint:
        gap = self.feed.measure(chosen_iterate(self.state, self.settings))
        return Checkpoint(self.state.steps, gap, self.certifier.curves(self.state))

    def certify(
        self,
        progress: Callable[[int], None] = lambda _steps: None,
        reviews: Collection[int] = (),
        give_up: Callable[[Gap], bool] = lambda _gap: False,
    ) -> tuple[Floats, Certificate]:
        """After each number of steps in ``reviews``, the run ends if ``give_up`` says so of its gap."""
        stopped_by = None
        with one_blas_thread():
            for steps in self._pauses(reviews):
                progress(steps)
                if self.settings.tol is not None and steps in (self._next_check, self.planned):
                    self._next_check = math.ceil(steps * CHECK_GROWTH)
                    stopped_by = self._reached(self.settings.tol)
                ends = bool(stopped_by) or (steps in reviews and give_up(self._gap()))
                if steps in self._plot_at or (self._plot_at and ends):
                    self.history.append(self._checkpoint())
                if ends:
                    break
            w = chosen_iterate(self.state, self.settings)
            return w, self.certifier.certificate(self.state, self.feed.measure(w)(), stopped_by)

    def finish(self, progress: Callable[[int], None] = lambda _steps: None) -> Training:
        w, certificate = self.certify(progress)
        weights, intercept = split_intercept(w, self.settings)
        return Training(weights=weights, intercept=intercept, certificate=certificate)


def train(
    X: object,
    y: ArrayLike,
    lam: float,
    *,
    steps: int | None = None,
    batch_size: int = 1,
    project: bool = True,
    intercept: bool = False,
    sampling: str = "replacement",
    iterate: str = "average",
    confidence: float = 0.95,
    tol: float | None = None,
    row_norm: float | None = None,
    seed: int = 0,
    backend: str = "auto",
    loss: str = "hinge",
    regulariser: str = "l2",
    target_bound: float | None = None,
    min_weight: float | None = None,
) -> Training:
    """Minimise λ‖w‖²/2 + mean hinge loss on dense or sparse rows ``X`` with labels ``y`` of ±1, and certify the result.

    ``sampling`` is "replacement", "one-pass" (in a random order; the bounds are then about unseen data, and need
    ``row_norm``, a limit on ‖x‖ that is known beforehand), "epochs" or "given". ``iterate`` is "average", "weighted" or
    "last". ``intercept`` adds a regularised one. ``tol`` stops the run once a bound that allows it is that small.

    ``loss`` may also be "logistic", or "squared", for which ``y`` is any number and one pass needs ``target_bound``.
    The ``regulariser`` "entropy" keeps the weights on the simplex, each at least ``min_weight``.
    """
    settings = Settings.among(locals())
    objective = Objective(loss=loss, regulariser=regulariser, target_bound=target_bound, min_weight=min_weight)
    objective.check(settings)
    rows = validation.with_targets(X, y) if loss == "squared" else validation.training_set(X, y)
    if objective == Objective():
        return Run(InMemory(rows, settings), settings, is_scaled=rows.is_scaled).finish()
    return Run.of(objective.plan(rows, settings), settings, is_scaled=rows.is_scaled).finish()
