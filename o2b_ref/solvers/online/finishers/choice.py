"""For each objective, the batch solver that takes over from an online run that is too slow."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ...certificates.gap import Gap
from ...certificates.objective import EntropyObjective, Objective
from ...defaults import GAP_SHARE
from ...dual.solving import DualSettings, solve
from ...kernels.functions import Kernel
from ...kernels.gram import DEFAULT_CACHE
from ...rows import Floats, Rows
from ...settings import Settings
from ..chains import ChainLoss
from ..losses import BuiltInLoss, gap_of


@dataclass(frozen=True)
class Finisher:
    """Another solver of a run's objective. ``candidates`` gives its models, each with its certain gap."""

    name: str  # "dual" or "newton"
    candidates: Callable[[], Iterator[tuple[Floats, Gap]]]


def dual_finisher(rows: Rows, kernel: Kernel, settings: Settings, cache_size: float = DEFAULT_CACHE) -> Finisher:
    """For the hinge loss. A model has the form of PEGASOS's: weights and intercept, or a kernel's coefficients."""

    def candidates() -> Iterator[tuple[Floats, Gap]]:
        dual = DualSettings(
            lam=settings.lam,
            intercept="regularised" if settings.intercept else "none",
            tol=settings.tol,
            relative_tol=None if settings.tol else GAP_SHARE / 10,
            cache_size=cache_size,
            seed=settings.seed,
            backend=settings.backend,
        )
        solution = solve(rows, kernel, dual)
        assert solution.certificate.duality_gap is not None  # the built-in kernels are positive semidefinite
        w = solution.coefficients
        if solution.weights is not None:
            w = np.append(solution.weights, [solution.intercept] * settings.intercept)
        yield w, Gap(solution.certificate.objective, solution.certificate.duality_gap)

    return Finisher("dual", candidates)


def loss_finisher(loss: BuiltInLoss, objective: Objective, settings: Settings) -> Finisher:
    """For the objectives of the general loop."""

    def candidates() -> Iterator[tuple[Floats, Gap]]:
        from . import barrier, block_ascent, newton  # SciPy's optimisers are slow to load, and most runs need none

        if isinstance(objective, EntropyObjective):
            points = barrier.entropy_points(
                loss, settings.lam, objective.min_weight, max(objective.at_start or 0, 1e-40)
            )
        elif not isinstance(loss, ChainLoss):
            points = newton.smooth_points(loss, settings.lam)
        elif loss.pairs.size:
            points = block_ascent.sequence_points(loss, settings.lam, settings.seed, settings.backend)
        else:
            points = newton.multiclass_points(loss, settings.lam)
        return ((w, gap_of(objective, settings.lam, dual, w)) for w, dual in points)

    return Finisher("dual" if isinstance(loss, ChainLoss) else "newton", candidates)
