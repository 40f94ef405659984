"""``train_kernel`` and ``kernel_pegasos``: the linear run in a kernel's feature space, with R² = max K(x, x)."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...reference.errors import ConditionError
from .. import validation
from ..certificates.certificate import Certificate
from ..certificates.gap import Gap
from ..certificates.svm_dual import SvmDual
from ..kernels.expansions import Expansion, KernelModel
from ..kernels.functions import Kernel, KernelLike, check_size
from ..kernels.gram import DEFAULT_CACHE, Gram
from ..rows import Floats, Rows
from ..settings import Settings
from .finishers.choice import dual_finisher
from .linear_training import PegasosResult
from .losses import PegasosLoss
from .pegasos.kernel_steps import KernelPegasos, KernelState
from .problems import OnlineProblem
from .run import Run
from .sources import InMemory


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelTraining(KernelModel):
    """A kernel model, and what is guaranteed of it."""

    certificate: Certificate


def _gram(rows: Rows, kernel: Kernel, lam: float, constant: bool, megabytes: float) -> Gram:
    gram = Gram(kernel, rows, constant=constant, megabytes=megabytes)
    if gram.not_psd and gram.not_psd.refuted:
        raise ConditionError(f"{gram.not_psd.reason}, so there is no feature space for PEGASOS to work in")
    validation.check_scale(float(gram.sizes.max()), lam)
    return gram


def _source(rows: Rows, gram: Gram, settings: Settings) -> InMemory:
    loss = PegasosLoss(rows, float(gram.sizes.max()))
    dual = SvmDual(y=rows.y, lam=Fraction(settings.lam), row_norm=loss.row_norm)

    def gap(w: Floats) -> Gap:
        model = gram.vector(w)
        combination = gram.vector(c := dual.cap * rows.y * loss.alpha(model.scores))
        measure = dual.measure(model, c, (combination.squared_norm, combination.upper_bound))
        return Gap(measure.objective, measure.gap)

    return InMemory(KernelPegasos(loss, gram), gap, settings, len(rows), len(rows), loss.row_norm)


class KernelRun(Run):
    """A run whose models are coefficients on the rows. ``settings.row_norm`` limits ‖x‖, and gives a limit on ‖φ(x)‖.

    ``not_psd`` says why the kernel is not known to be positive semidefinite. The gap is then no bound.
    """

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
        self.not_psd = gram.not_psd.reason if gram.not_psd else None
        if kernel.is_users and settings.sampling == "one-pass":
            objection = "the kernel is not known to be positive semidefinite and bounded on unseen rows"
        elif kernel.name == "rbf" or settings.row_norm is not None:
            check_size(largest := math.sqrt(kernel.diagonal((settings.row_norm or 1.0) ** 2)))
            settings = replace(settings, row_norm=largest)
        if self.not_psd and settings.tol is not None:
            raise ConditionError(f"tol has no bound to watch: {self.not_psd}")
        finisher, settings = dual_finisher(rows, kernel, settings, megabytes), replace(settings, backend="numpy")
        source, state = _source(rows, gram, settings), KernelState(gram, settings.lam, settings.project)
        costly = len(rows) ** 2 > gram.room  # most violated margins then compute a row of the matrix anew
        problem = OnlineProblem(settings, source, state, finisher=finisher, costly_steps=costly)
        super().__init__(problem, objection=self.not_psd or objection, plot=plot, is_scaled=rows.is_scaled)

    def model(self, c: Floats, certificate: Certificate) -> KernelTraining:
        return KernelTraining(
            coefficients=c,
            intercept=math.fsum(c.tolist()) if self.settings.intercept else 0.0,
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
    **settings: Any,
) -> KernelTraining:
    """Run `train` with the hinge loss in the feature space of a kernel.

    Parameters
    ----------
    X, y, lam
        As in `train`.
    kernel, gamma, degree, coef0, cache_size
        As in `solve_svm`.
    **settings
        The other fields of `Settings`, except ``backend``.

    Examples
    --------
    >>> X = [[0, 0], [1, 1], [0, 1], [1, 0]]
    >>> (train_kernel(X, [1, 1, -1, -1], 0.01, gamma=2, steps=1000).scores(X) > 0).tolist()
    [True, True, False, False]
    """
    checked, rows = Settings(lam=lam, backend="numpy", **settings), validation.training_set(X, y)
    run = KernelRun(rows, Kernel.of(kernel, rows.features, gamma, degree, coef0), checked, cache_size)
    with np.errstate(under="ignore"):
        c, certificate = run.certify()
    return run.model(c, run.certifier.certificate(run.state, run.not_psd) if run.not_psd else certificate)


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
    """Run `pegasos` in the feature space of a kernel. Each vector of the result is the c with w = Σ c_i φ(x_i).

    Parameters
    ----------
    X, y, lam, batches, project
        As in `pegasos`.
    kernel, gamma, degree, coef0, cache_size
        As in `solve_svm`.

    Examples
    --------
    >>> kernel_pegasos([[0], [1]], [1, -1], 1, [[0], [1]], kernel="rbf").last.round(6).tolist()
    [0.5, -0.5]
    """
    rows, lam = validation.training_set(X, y), validation.regularisation(lam)
    visits = validation.row_numbers(batches, len(rows))
    gram = _gram(rows, Kernel.of(kernel, rows.features, gamma, degree, coef0), lam, False, cache_size)
    state = KernelState(gram, lam, validation.flag(project, "project"))
    KernelPegasos(PegasosLoss(rows, float(gram.sizes.max())), gram).advance(state, visits)
    return PegasosResult._of(state)
