"""Training to a small gap: PEGASOS while it is on course, and another solver of the same objective if it is not."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..certificates.certificate import GAP, Certificate
from ..certificates.gap import Gap
from ..certificates.guarantees import NAMES
from ..certificates.rounding import percent, upward
from ..defaults import GAP_SHARE
from ..rows import Floats
from ..threads import one_blas_thread
from .run import Run

SOLVER_NAMES = {"dual": "the dual solver", "newton": "Newton's method"}
OFF_COURSE = 3  # PEGASOS is given up if a gap that falls as 1/T would end at this multiple of the goal


@dataclass(frozen=True)
class GapGoal:
    """A gap of at most ``tol``, or without one, of at most ``GAP_SHARE`` of the objective."""

    tol: float | None

    def limit(self, gap: Gap) -> float:
        return self.tol or GAP_SHARE * gap.objective

    def is_met(self, gap: Gap) -> bool:
        """No objective is negative, so 0 is the least."""
        return gap.gap <= self.limit(gap) or (gap.objective == 0 and self.tol is None)

    def shortfall(self, gap: Gap) -> str:
        goal = f"{percent(GAP_SHARE)} of the objective" if self.tol is None else f"the tolerance {self.tol:g}"
        return (
            f"no solver brought the duality gap within {goal}: it is {upward(gap.gap)} on an objective of "
            f"{gap.objective:.6g}, so the model may be that far from the best"
        )


def _reviews(run: Run) -> list[int]:
    """The steps at which the run may be given up. With ``tol`` it is planned to be far longer."""
    if run.problem.costly_steps:
        return [max(1, run.planned // 1000)]
    return [max(1, run.planned * 2**k // 1280) for k in range(0 if run.settings.tol else 6, 10)]


def _handed_over(certificate: Certificate, solver: str, gap: Gap, met: bool) -> Certificate:
    reason = f"the bounds are about the average of an online run's iterates, and {SOLVER_NAMES[solver]} made this model"
    return replace(
        certificate,
        solver=solver,
        objective=gap.objective,
        duality_gap=gap.gap,
        bounds=dict.fromkeys(NAMES),
        withheld=dict.fromkeys(NAMES, reason),
        stopped_by=GAP if met else None,
        useless=(GAP,) * (not met and gap.is_useless(certificate.trivial)),
        advice=(),
    )


def finish(
    run: Run,
    progress: Callable[[int], None] = lambda _steps: None,
    closing: Callable[[float], None] = lambda _excess: None,
) -> tuple[Floats, Certificate]:
    """The run's own model if it meets the goal, and otherwise the one with the least gap.

    A bound is reported only if it is the run's own, for the steps that were planned, so giving up on some runs cannot
    raise the probability that a false one is reported. ``closing`` is told the finisher's gap as a multiple of the
    goal. A run with costly steps ends at its first review.
    """
    goal, finisher = GapGoal(run.settings.tol), run.problem.finisher
    assert finisher is not None

    def off_course(gap: Gap) -> bool:
        expected = gap.gap * run.state.steps / run.planned
        return run.problem.costly_steps or (expected > OFF_COURSE * goal.limit(gap) and not goal.is_met(gap))

    w, certificate = run.certify(progress, _reviews(run), off_course)
    assert certificate.objective is not None and certificate.duality_gap is not None  # noqa: PT018
    best = Gap(certificate.objective, certificate.duality_gap)
    if certificate.stopped_by or goal.is_met(best):
        return w, certificate
    with one_blas_thread(), np.errstate(under="ignore"):
        for candidate, gap in finisher.candidates():
            if gap.gap < best.gap:
                w, best, certificate = candidate, gap, _handed_over(certificate, finisher.name, gap, goal.is_met(gap))
            if goal.is_met(best):
                return w, certificate
            closing(best.gap / max(goal.limit(best), 1e-300))
    advice = ["A larger λ." if goal.tol is None else "A larger tolerance, or a larger λ."]
    advice[:0] = ["Scale the features: rounding and the work needed grow with their size."] * (not run.is_scaled())
    return w, replace(certificate, shortfall=goal.shortfall(best), advice=tuple(advice))
