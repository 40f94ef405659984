"""``solve_svm``: take iterates from a method until one meets the stopping rule, and certify it."""

import math
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ...errors import InputError, LimitError, O2BError
from ...reference.errors import ConditionError
from ...reference.svm import duality as svm_duality
from ...reference.svm.duality import INTERCEPTS, NotSeparableError
from .. import backends, validation
from ..certificates.rounding import upward
from ..certificates.svm_dual import SvmDual, SvmGap
from ..error_free import exact_sum
from ..kernels.expansions import Expansion
from ..kernels.functions import Kernel, KernelLike
from ..kernels.gram import DEFAULT_CACHE, Gram
from ..kernels.user_kernels import PsdFailure
from ..rows import Floats, Indices, Rows
from ..threads import one_blas_thread
from .results import SvmCertificate, SvmSolution
from .stopping import DualIterate, StoppingRule
from .weights import ClassWeight, row_weights

FEW_ENTRIES, FEW_ROWS = 50_000, 1000  # a smaller linear or kernel problem is solved before Numba has loaded
THIN = 1e5  # a witness is looked for once every separator must have ‖w‖·R above this
DECLARED = "the kernel is positive semidefinite, as was declared and not checked"


@dataclass(frozen=True, kw_only=True)
class DualSettings:
    """The keyword arguments of ``solve_svm`` that describe neither the kernel nor the weights, checked."""

    lam: float | None = None
    C: float | None = None
    hard_margin: bool = False
    intercept: str = "none"
    tol: float | None = None
    relative_tol: float | None = None
    exact: bool = False
    assume_psd: bool = False
    cache_size: float = DEFAULT_CACHE
    seed: int = 0
    backend: str = "auto"

    def __post_init__(self) -> None:
        for name in ("hard_margin", "exact", "assume_psd"):
            validation.flag(getattr(self, name), name)
        for name in ("lam", "C"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, validation.regularisation(getattr(self, name), name))
        if self.hard_margin and self.C is not None:
            raise InputError("a hard margin has no C")
        if not self.hard_margin and (self.lam is None) == (self.C is None):
            raise InputError("give either lam or C: C = 1/(lam·rows)")
        for name in ("tol", "relative_tol"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, validation.positive(getattr(self, name), name))
        if self.tol and self.relative_tol:
            raise InputError("give tol or relative_tol, not both")
        validation.choice(self.intercept, "intercept", INTERCEPTS)
        validation.positive(self.cache_size, "the cache size")
        validation.count(self.seed, "the seed", 2**64 - 1, least=0)
        if validation.choice(self.backend, "backend", backends.BACKENDS) == "numba":
            backends.resolve(self.backend)

    def exact_lam(self, rows: int | Fraction) -> Fraction:
        """For so many rows, or that total weight. λ only scales a hard margin's objective, and is 1 by default."""
        return Fraction(self.lam or 1) if self.C is None else svm_duality.box(lam=Fraction(self.C), rows=rows)


def _selected(rows: Rows, kernel: Kernel, kept: Indices) -> Rows:
    """Some of the rows. A precomputed kernel loses the columns of the others too."""
    if len(kept) == len(rows):
        return rows
    if kernel.name != "precomputed":
        return Rows(rows.X[kept], rows.y[kept])
    if rows.features != len(rows):
        raise InputError(f"a precomputed kernel must be a square matrix, not of shape {rows.X.shape}")
    return Rows(rows.X[np.ix_(kept, kept)], rows.y[kept])


class _DualRun:
    """Solves on the rows whose weight is not zero, and numbers the results as the rows were given."""

    def __init__(self, given: Rows, kernel: Kernel, settings: DualSettings, weights: Floats | None) -> None:
        self.given, self.kept = given, np.arange(len(given)) if weights is None else np.flatnonzero(weights)
        rows, weights = _selected(given, kernel, self.kept), None if weights is None else weights[self.kept]
        self.rows, self.kernel, self.settings = rows, kernel, settings
        self.constant, free = settings.intercept == "regularised", settings.intercept == "free"
        if free and abs(rows.y.sum()) == len(rows):
            raise InputError(
                "a free intercept needs rows of both classes" + " with a weight above zero" * (rows is not given)
            )
        if settings.exact and kernel.name != "linear":
            raise InputError("the exact recheck is for a linear kernel")
        small = rows.X.size < FEW_ENTRIES if kernel.name == "linear" else len(rows) < FEW_ROWS
        self.compiled = not (small and settings.backend == "auto") and backends.resolve(settings.backend) == "numba"
        self.gram: Gram | None = None
        self.not_psd: PsdFailure | None = None
        if kernel.name == "linear":
            self.features = rows.with_constant_feature() if self.constant else rows
            norm = self.features.row_norm
        else:
            self.gram = Gram(
                kernel, rows, constant=self.constant, megabytes=settings.cache_size, compiled=self.compiled
            )
            norm, self.not_psd = float(self.gram.sizes.max()), self.gram.not_psd
        indefinite = self.not_psd is not None and self.not_psd.refuted
        if self.not_psd and indefinite and settings.hard_margin:
            raise ConditionError(f"{self.not_psd.reason}, so there is no margin to maximise")
        lam = settings.exact_lam(len(rows) if weights is None else exact_sum(weights))
        validation.check_scale(norm, float(lam))
        self.problem = SvmDual(
            y=rows.y,
            lam=lam,
            row_norm=norm,
            weights=weights,
            free=free,
            hard=settings.hard_margin,
            indefinite=indefinite,
        )
        self.stopping = StoppingRule(self.problem, settings.tol, settings.relative_tol)

    def _candidates(self) -> Iterator[DualIterate]:
        from . import linear, working_sets  # SciPy's optimisers are slow to load, and PEGASOS needs none

        if self.gram is None:
            return linear.candidates(self.features, self.problem, compiled=self.compiled, seed=self.settings.seed)
        return working_sets.candidates(self.gram, self.problem, compiled=self.compiled)

    def _refute(self, c: Floats | None) -> None:
        """Raise with a witness, if one is found. Without a dual point, only look for a repeated row."""
        from . import inseparability

        if c is None:
            witness = inseparability.repeated_row(self.rows, self.kernel)
        else:
            matrix, intercept = None if self.gram is None else self.gram.matrix, self.settings.intercept != "none"
            witness = inseparability.search(self.rows, self.kernel, matrix, c, intercept=intercept)
        if witness is not None:
            raise NotSeparableError(replace(witness, rows=tuple(self.kept[list(witness.rows)].tolist())))

    def best(self, progress: Callable[[float], None]) -> DualIterate:
        best, least_norm, searched = None, 0.0, False
        if self.problem.hard:
            self._refute(None)
        for candidate in self._candidates():
            least_norm = max(least_norm, candidate.measure.least_norm)
            if candidate.measure.gap < (best.measure.gap if best else math.inf):
                best = candidate
                progress(best.measure.gap)
            if best is None and not searched and least_norm * self.problem.row_norm > THIN:
                self._refute(candidate.c)
                searched = True
            if best and self.stopping.ends(best.measure):
                break
        if best is not None:
            return best
        if not searched:
            self._refute(candidate.c)
        bound = f"; a separator would need ‖w‖ above {least_norm * 0.99:.3g}" if least_norm and not self.not_psd else ""
        raise LimitError(
            "the solver stopped making progress with neither a separator nor a proof that there is none"
            f"{bound}; use a soft margin, or scale the features"
        )

    def _exact_gap(self, weights: Floats, b: float, point: DualIterate) -> Fraction:
        parts = [point.c] if point.remainder is None else [point.c, point.remainder]
        X = sparse.csr_array(self.rows.X)
        spans = map(slice, X.indptr[:-1].tolist(), X.indptr[1:].tolist())
        return svm_duality.exact_gap(
            (zip(X.indices[span].tolist(), X.data[span].tolist(), strict=True) for span in spans),
            self.rows.y.tolist(),
            weights=weights.tolist(),
            b=b,
            alpha=[abs(sum(map(Fraction, row), Fraction(0))) for row in np.column_stack(parts).tolist()],
            lam=self.problem.lam,
            intercept=self.settings.intercept,
            hard=self.problem.hard,
            sample_weight=None if self.problem.weights is None else self.problem.weights.tolist(),
        )

    def _certificate(self, measure: SvmGap, exact_gap: Fraction | None) -> SvmCertificate:
        not_psd, tol, shortfall = self.not_psd, self.stopping.tolerance(measure), None
        declared = not_psd is not None and not not_psd.refuted and self.settings.assume_psd
        withheld = None if not_psd is None or declared else not_psd.reason
        if not_psd and withheld and not not_psd.refuted:
            withheld += "; assume_psd=True declares that it is"
        if measure.gap > tol:
            rounding = measure.estimate < measure.gap / 2
            cause = "most of it is the allowance for rounding" if rounding else "the solver stopped making progress"
            reached = "" if withheld else f": the gap is {upward(measure.gap)}, and {cause}"
            shortfall = f"the tolerance {tol:g} was not reached{reached}; scaled features or a softer margin may help"
        return SvmCertificate(
            objective=measure.objective,
            duality_gap=None if withheld else measure.gap,
            exact_gap=exact_gap,
            withheld=withheld,
            assumes=DECLARED if declared else None,
            tol=tol,
            shortfall=shortfall,
            weighted=self.problem.weights is not None,
        )

    def solution(self, best: DualIterate) -> SvmSolution:
        measure, weights, exact_gap = best.measure, None, None
        c, b = best.c * measure.scale, measure.offset * measure.scale
        if best.weights is None:
            b = math.fsum(c.tolist()) if self.constant else b
            squared_norm = measure.squared_norm - self.constant * b * b
        else:
            weights = best.weights * measure.scale
            weights, b = (weights[:-1], float(weights[-1])) if self.constant else (weights, b)
            squared_norm = float(weights @ weights)
            c = best.c
            if self.settings.exact and (exact_gap := self._exact_gap(weights, b, best)) > measure.gap:
                raise O2BError("internal error: the exact duality gap is above the one that allows for rounding")
            c = c * measure.dual_scale if measure.dual_scale < 1 - 1e-12 or self.problem.hard else c
        coefficients = np.zeros(len(self.given))
        coefficients[self.kept] += c
        return SvmSolution(
            coefficients=coefficients,
            weights=weights,
            intercept=b + 0.0,
            margin=2 / math.sqrt(squared_norm) if squared_norm > 0 else None,
            lam=float(self.problem.lam),
            C=None if self.problem.hard else self.problem.cap,
            at_bound=self.kept[(np.abs(c) == self.problem.caps) & (c != 0)],
            certificate=self._certificate(measure, exact_gap),
            _expansion=Expansion.of(self.kernel, self.given.X, coefficients),
        )


def solve(
    rows: Rows,
    kernel: Kernel,
    settings: DualSettings,
    progress: Callable[[float], None] = lambda _gap: None,
    *,
    weights: Floats | None = None,
) -> SvmSolution:
    """``solve_svm`` on checked arguments. ``weights`` come from ``row_weights``, and ``progress`` is told each gap."""
    with one_blas_thread(), np.errstate(under="ignore"):
        run = _DualRun(rows, kernel, settings, weights)
        if run.not_psd and run.not_psd.refuted:
            warnings.warn(f"{run.not_psd.reason}, so the model has no certificate", RuntimeWarning, stacklevel=3)
        return run.solution(run.best(progress))


def solve_svm(
    X: object,
    y: ArrayLike,
    *,
    class_weight: ClassWeight = None,
    sample_weight: ArrayLike | None = None,
    kernel: KernelLike = "linear",
    gamma: float | None = None,
    degree: int = 3,
    coef0: float = 0.0,
    **settings: Any,
) -> SvmSolution:
    """Minimise λ‖w‖²/2 + mean hinge loss in the dual, until the duality gap is small.

    Parameters
    ----------
    X : array or sparse matrix of shape (rows, features)
    y : array of shape (rows,)
        Labels of ±1.
    lam, C : float
        Give one of them: C = 1/(λ·rows), or with weights, 1/(λ·Σ weight).
    hard_margin : bool, default=False
        Allow no row inside the margin, and raise `NotSeparableError` if that is impossible.
    intercept : {"none", "regularised", "free"}, default="none"
    class_weight : "balanced" or dict with the keys 1 and −1, optional
    sample_weight : array of shape (rows,), optional
        Times its class's weight, it says how often a row counts in the mean.
    kernel : {"linear", "rbf", "poly", "precomputed"} or callable
        A callable takes two matrices of rows, and gives the matrix of their kernel values.
    gamma, degree, coef0
        Of exp(−γ‖x − z‖²) and (γ⟨x, z⟩ + coef0)^degree. γ is 1/features by default.
    tol : float, default=1e-6
        The duality gap to reach.
    relative_tol : float, optional
        In place of ``tol``, the gap to reach as a share of the optimum.
    exact : bool, default=False
        Recheck a linear model's gap in rational arithmetic.
    assume_psd : bool, default=False
        Declare a precomputed or callable kernel positive semidefinite, where that cannot be established.
    cache_size : float, default=200
        The megabytes of kernel values to hold.
    seed : int, default=0
    backend : {"auto", "numpy", "numba"}, default="auto"
    **settings
        Those of the keywords above that the signature does not name.

    Examples
    --------
    >>> solution = solve_svm([[0], [2]], [-1, 1], hard_margin=True, intercept="free")
    >>> solution.weights.round(6).tolist(), round(solution.intercept, 6)
    ([1.0], -1.0)
    """
    checked = DualSettings(**settings)
    rows = validation.training_set(X, y)
    weights = row_weights(rows.y.astype(int), class_weight, sample_weight)
    return solve(rows, Kernel.of(kernel, rows.features, gamma, degree, coef0), checked, weights=weights)
