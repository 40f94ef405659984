"""The one training loop: draw batches, have an engine take the steps, stop when asked to, and certify the result."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from ...errors import InputError
from .. import backends, validation
from ..certificates.certificate import GAP, TRAINING, Certificate
from ..certificates.certifier import ANY_TIME, Certifier
from ..certificates.gap import Gap
from ..rows import Floats
from ..settings import Settings
from ..threads import one_blas_thread
from .problems import OnlineProblem

FIRST_CHECK, CHECK_GROWTH = 10, 1.1  # `tol` is tested each time the run has grown by a tenth
PLOT_POINTS = 30


@dataclass(frozen=True)
class Checkpoint:
    """A point of the plot. The gap of a streamed run is measured when it is first asked for."""

    steps: int
    gap: Callable[[], Gap]
    bounds: Mapping[str, float | None]


def split_intercept(w: Floats, settings: Settings) -> tuple[Floats, float]:
    """The features' weights, and the intercept."""
    return (w[:-1], float(w[-1])) if settings.intercept else (w, 0.0)


class Run:
    """One run on a problem.

    ``objection`` is a reason to withhold the probabilistic bounds. With ``plot``, ``history`` gets some checkpoints.
    ``is_scaled`` says whether advice to scale the features would be idle.
    """

    def __init__(
        self,
        problem: OnlineProblem,
        *,
        objection: str | None = None,
        plot: bool = False,
        is_scaled: Callable[[], bool] = bool,
    ) -> None:
        source, settings = problem.source, problem.settings
        validation.check_width(source.features)
        validation.check_scale(source.row_norm, settings.lam)
        self.problem, self.source, self.settings, self.state = problem, source, settings, problem.state
        self.planned = settings.planned_steps(source.rows, source.effort)
        self.is_scaled = is_scaled
        self.certifier = Certifier(
            settings=settings,
            planned=self.planned,
            seen_norm=source.row_norm,
            objection=objection,
            objective=problem.objective,
            is_scaled=is_scaled,
        )
        if settings.tol is not None and self.certifier.about != TRAINING and self.certifier.refusal:
            raise InputError(f"tol has no bound to watch in this single pass: {self.certifier.refusal}")
        self.backend = backends.resolve(settings.backend)
        self.history: list[Checkpoint] = []
        points = range(1, PLOT_POINTS + 1) if plot else range(0)
        self._plot_at = {max(1, round(self.planned ** (i / PLOT_POINTS))) for i in points}
        self._next_check = FIRST_CHECK if settings.tol is not None else self.planned
        self._measured_at = 0

    def _pauses(self, reviews: Collection[int]) -> Iterator[int]:
        """Take the steps, and pause after every piece, at every review or test of ``tol``, and for the plot."""
        for engine, batches in self.source.pieces():
            while len(batches):
                done = self.state.steps
                size = min(t for t in (self.planned, self._next_check, *self._plot_at, *reviews) if t > done) - done
                engine.advance(self.state, batches[:size])
                batches = batches[size:]
                yield self.state.steps
                if self.state.steps == self.planned:
                    return

    def _gap(self) -> Gap:
        return self.source.measure(self.state.iterate(self.settings.iterate))()

    def _reached(self, tol: float) -> str | None:
        """The name of a bound that is valid under early stopping and is at most ``tol``."""
        fresh_visits = (self.state.steps - self._measured_at) * self.settings.batch_size
        due = 10 * fresh_visits >= self.source.rows or self.state.steps == self.planned  # a gap costs a pass
        if self.certifier.about == TRAINING and due:
            self._measured_at = self.state.steps
            if self._gap().gap <= tol:
                return GAP
        values, _ = self.certifier.bounds(self.state, ANY_TIME)
        return next((name for name, value in values.items() if value is not None and value <= tol), None)

    def _checkpoint(self) -> Checkpoint:
        gap = self.source.measure(self.state.iterate(self.settings.iterate))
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
            w = self.state.iterate(self.settings.iterate)
            return w, self.certifier.certificate(self.state, self.source.measure(w)(), stopped_by)
