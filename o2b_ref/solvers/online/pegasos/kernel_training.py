"""Kernel PEGASOS: the linear run in a feature space, so ``Run`` and its certifier serve, with R² = max K(x, x)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ....reference.errors import ConditionError
from ... import validation
from ...certificates.certificate import Certificate
from ...certificates.duality import Gap
from ...certificates.gaps import Problem
from ...kernels.expansions import Expansion, KernelModel
from ...kernels.functions import Kernel, KernelLike, check_size
from ...kernels.gram import DEFAULT_CACHE, Gram
from ...rows import Floats, Rows
from ...settings import Settings
from ..row_sources import InMemory
from ..run import Run, chosen_iterate
from .given_batches import PegasosResult
from .kernel_steps import KernelState, KernelSteps


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelTraining(KernelModel):
    """A kernel model, and what is guaranteed of it."""

    certificate: Certificate


def _gram(rows: Rows, kernel: Kernel, lam: float, constant: bool, megabytes: float) -> Gram:
    gram = Gram(kernel, rows, constant=constant, megabytes=megabytes)
    if gram.doubt and gram.doubt.refuted:
        raise ConditionError(f"{gram.doubt.reason}, so there is no feature space for PEGASOS to work in")
    validation.check_scale(float(gram.sizes.max()), lam)
    return gram


class _KernelFeed(InMemory):
    def __init__(self, rows: Rows, gram: Gram, settings: Settings) -> None:
        self._settings, self._gram, self._engine = settings, gram, KernelSteps(rows, gram)
        self.rows, self.features, self.row_norm = len(rows), len(rows), float(gram.sizes.max())
        self._problem = Problem(y=rows.y, lam=Fraction(settings.lam), row_norm=self.row_norm)

    def measure(self, w: Floats) -> Callable[[], Gap]:
        problem, function = self._problem, self._gram.function(w)
        pull = self._gram.function(c := problem.cap * problem.y * self.alpha(problem.y * function.scores))
        measure = problem.measure(function, c, (pull.squared_norm, pull.ceiling))
        return lambda: Gap(measure.objective, measure.gap)


class KernelRun:
    """``settings.row_norm`` limits ‖x‖, and is turned into a limit on ‖φ(x)‖."""

    def __init__(
        self,
        rows: Rows,
        kernel: Kernel,
        settings: Settings,
        megabytes: float,
        *,
        objection: str | None = None,
        plot: bool = False,
    ) -> None:
        self._rows, self._kernel = rows, kernel
        gram = _gram(rows, kernel, settings.lam, settings.intercept, megabytes)
        self._doubt = gram.doubt.reason if gram.doubt else None
        if kernel.is_users and settings.sampling == "one-pass":
            objection = "the kernel is not known to be positive semidefinite and bounded on unseen rows"
        elif kernel.name == "rbf" or settings.row_norm is not None:
            check_size(largest := math.sqrt(kernel.diagonal((settings.row_norm or 1.0) ** 2)))
            settings = replace(settings, row_norm=largest)
        if self._doubt and settings.tol is not None:
            raise ConditionError(f"tol has no bound to watch: {self._doubt}")
        settings, state = replace(settings, backend="numpy"), KernelState(gram, settings.lam, settings.project)
        feed = _KernelFeed(rows, gram, settings)
        self.run = Run(
            feed, settings, objection=self._doubt or objection, plot=plot, state=state, is_scaled=rows.is_scaled
        )
        self.costly_steps = len(rows) ** 2 > gram.room  # most violated margins then compute a row of the matrix anew

    def finish(self, progress: Callable[[int], None] = lambda _steps: None) -> KernelTraining:
        run = self.run
        with np.errstate(under="ignore"):
            certificate = run.finish(progress).certificate
        certificate = run.certifier.certificate(run.state, self._doubt) if self._doubt else certificate
        return self.model(chosen_iterate(run.state, run.settings), certificate)

    def model(self, c: Floats, certificate: Certificate) -> KernelTraining:
        return KernelTraining(
            coefficients=c,
            intercept=math.fsum(c.tolist()) if self.run.settings.intercept else 0.0,
            certificate=certificate,
            _expansion=Expansion.of(self._kernel, self._rows.X, c),
        )


def train_kernel(
    X: object,
    y: ArrayLike,
    lam: float,
    *,
    kernel: KernelLike = "rbf",
    gamma: float | None = None,
    degree: int = 3,
    coef0: float = 0.0,
    cache_size: float = DEFAULT_CACHE,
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
) -> KernelTraining:
    """``train`` in the feature space of a kernel, which is given as in ``solve_svm``."""
    settings = Settings.among(locals() | {"backend": "numpy"})
    rows = validation.training_set(X, y)
    return KernelRun(rows, Kernel.of(kernel, rows.features, gamma, degree, coef0), settings, cache_size).finish()


def kernel_pegasos(
    X: object,
    y: ArrayLike,
    lam: float,
    batches: ArrayLike,
    *,
    project: bool = True,
    kernel: KernelLike = "linear",
    gamma: float | None = None,
    degree: int = 3,
    coef0: float = 0.0,
    cache_size: float = DEFAULT_CACHE,
) -> PegasosResult:
    """``pegasos`` in the feature space of a kernel. Each vector of the result is the c with w = Σ c_i φ(x_i)."""
    rows, lam = validation.training_set(X, y), validation.regularisation(lam)
    visits = validation.row_numbers(batches, len(rows))
    gram = _gram(rows, Kernel.of(kernel, rows.features, gamma, degree, coef0), lam, False, cache_size)
    state = KernelState(gram, lam, validation.flag(project, "project"))
    KernelSteps(rows, gram).advance(state, visits)
    return PegasosResult(last=state.last(), average=state.average(), weighted=state.weighted(), steps=state.steps)
