"""An online run on a file, PEGASOS by default, and the report of it."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ...solvers import validation
from ...solvers.certificates.certificate import TRAINING, Certificate
from ...solvers.certificates.certifier import Certifier
from ...solvers.certificates.objective import HINGE, EntropyObjective, Objective
from ...solvers.certificates.rounding import percent
from ...solvers.defaults import GAP_SHARE
from ...solvers.online import finishing
from ...solvers.online.kernel_training import KernelRun
from ...solvers.online.problems import LossChoice, OnlineProblem, pegasos_problem
from ...solvers.online.run import Run, split_intercept
from ...solvers.online.streams import streamed_pegasos
from ...solvers.rows import Floats
from ...solvers.settings import Settings
from ..models.predictors import KernelMachine, Linear, Predictor
from ..readers import word_features as words
from . import losses as online_fitting
from .centring import centred
from .interface import Fit, KernelChoice, Progress, Task

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

    from ..plots.objective import History

_ORDER = {
    "replacement": "drawn with replacement",
    "one-pass": "in one pass",
    "epochs": "in shuffled epochs",
    "given": "in the file's order",
}
_ITERATE = {"average": "the average of the iterates", "weighted": "the t-weighted average", "last": "the last iterate"}
_FINISHERS = {"dual": "Dual solver", "newton": "Newton's method"}
_SCALED = "the columns were scaled by these same rows, so the rows are no longer independent draws"
_GAMMA = "γ came from these same rows; fix it beforehand with --gamma"
_FINISH = (
    "Leave out --steps, --sampling and --solver: training then goes on until the gap is within "
    f"{percent(GAP_SHARE)} of the objective."
)
_PEGASOS = LossChoice()


def _method(terms: Objective) -> str:
    return (
        "PEGASOS"
        if terms == HINGE
        else "Following the leader"
        if isinstance(terms, EntropyObjective)
        else "Gradient descent"
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class PegasosFit(Fit):
    """It does not keep the run, whose copy of the rows and cache of kernel values would add up over the classes."""

    certifier: Certifier
    certificate: Certificate
    backend: str
    history: "History"

    @property
    def c(self) -> float:
        return 1 / (self.certifier.settings.lam * self.data.examples)

    def options(self) -> dict[str, Any]:
        settings, terms = self.certifier.settings, self.certifier.objective
        return {
            "lambda": settings.lam,
            "C": self.c,
            "intercept_mode": "regularised" if settings.intercept else "none",
            "batch_size": settings.batch_size,
            "sampling": settings.sampling,
            "iterate": settings.iterate,
            "project": settings.project,
            "seed": settings.seed,
            "backend": self.backend,
            "regulariser": "entropy" if isinstance(terms, EntropyObjective) else "l2",
            "min_weight": terms.min_weight if isinstance(terms, EntropyObjective) else None,
            "target_bound": terms.target_bound,
            "centre": terms.centre if terms.loss == "squared" and settings.intercept else None,
            "about": self.certificate.about,
            "confidence": settings.confidence,
            "tol": settings.tol,
        }

    def results(self) -> dict[str, Any]:
        certificate = self.certificate
        return {
            "steps": certificate.steps,
            "intercept": self.predictor.intercept if isinstance(self.predictor, Linear | KernelMachine) else None,
            "constants": dict(certificate.constants),
            "trivial": certificate.trivial,
            "row_norm": certificate.row_norm,
            "objective": certificate.objective,
            "duality_gap": certificate.duality_gap,
            "bounds": dict(certificate.bounds),
            "withheld": dict(certificate.withheld),
            "useless": list(certificate.useless),
            "advice": list(certificate.advice),
            "stopped_by": certificate.stopped_by,
        }

    def lines(self) -> list[str]:
        settings, terms, steps = self.certifier.settings, self.certifier.objective, self.certificate.steps
        online, method = self.solver == "pegasos", _method(terms)
        parts = [
            f"λ = {settings.lam:.6g} (C = {self.c:.6g})",
            *(["a regularised intercept"] if settings.intercept else []),
            *self.preparation(),
            *(["no projection"] if online and not settings.project else []),
        ]
        unit = "row" if self.data.spans is None else "sentence"
        batch = f"one {unit}" if settings.batch_size == 1 else f"{settings.batch_size:,} {unit}s"
        how = f"{steps:,} steps of {batch}, {_ORDER[settings.sampling]}; the model is {_ITERATE[settings.iterate]}"
        if not online:
            how, method = f"{method} was too slow here, and was given up after {steps:,} steps", _FINISHERS[self.solver]
        loss = "" if terms == HINGE else f" on the {terms.loss} loss"
        return [f"{method}{loss} with {', '.join(parts)}", how, "", str(replace(self.certificate, shortfall=None))]

    def draw(self, canvas: "FigureBase", title: str) -> None:
        from ..plots import objective as plots

        plots.draw(canvas, self.certifier, self.history, self.certificate, title)


@dataclass(frozen=True, kw_only=True)
class PegasosTrainer:
    """With ``finishes``, another solver takes over a run that is too slow. Otherwise it is exactly that run."""

    settings: Settings
    c: float | None  # in place of the settings' λ
    kernel: KernelChoice
    plot: bool
    finishes: bool
    objective: LossChoice = _PEGASOS  # for a loss of one score

    @property
    def streams(self) -> bool:
        return self.settings.sampling == "one-pass" and self.kernel.name == "linear"

    def _settings(self, task: Task) -> Settings:
        """With all that follows from the file."""
        settings, data = self.settings, task.data
        if self.c is not None:
            settings = replace(settings, lam=validation.regularisation(1 / (self.c * data.examples), "1/(C·rows)"))
        if data.loss == "sequence" and settings.row_norm is not None:
            raise data.file.source.error("--row-norm is not for a tagged file, where every row has the same norm")
        if settings.sampling == "one-pass" and (data.features.normalise_rows or data.loss == "sequence"):
            settings = replace(settings, row_norm=words.ROW_NORM if data.loss == "sequence" else 1.0)
        return settings

    def _objection(self, task: Task) -> str | None:
        """What the options themselves show against a bound on unseen data."""
        if self.settings.sampling != "one-pass":
            return None
        if task.data.features.divisors is not None:
            return _SCALED
        from_rows = self.kernel.gamma == "scale" or (self.kernel.gamma == "auto" and task.data.index_base is not None)
        return _GAMMA if from_rows and self.kernel.name != "linear" else None

    def _solved(self, run: Run, show: Progress) -> tuple[Floats, Certificate]:
        def progress(done: int) -> None:
            show("Training", done, run.planned)

        def closing(excess: float) -> None:
            show("Closing the gap", round(100 / (1 + math.log10(max(excess, 1)))), 100)

        if self.finishes and run.problem.finisher is not None:
            return finishing.finish(run, progress, closing)
        w, certificate = run.certify(progress)
        far = (certificate.duality_gap or 0) > GAP_SHARE * (certificate.objective or 0)
        if certificate.about == TRAINING and certificate.advice and far:
            certificate = replace(certificate, advice=(_FINISH, *certificate.advice))
        return w, certificate

    def fit(self, task: Task, show: Progress) -> Fit:
        data, kernel, objection = task.data, self.kernel.of(task), self._objection(task)
        data.file.source.on_read = partial(show, "Reading")
        objective, settings, centring = centred(task, self.objective, self._settings(task))
        options: dict[str, Any] = {"objection": objection or centring, "plot": self.plot, "is_scaled": task.is_scaled}
        predictor: Predictor
        if data.loss != "hinge" or objective != _PEGASOS:
            plan = online_fitting.plan(task, settings, objective)
            w, certificate = self._solved(run := Run(plan, **options), show)
            predictor = online_fitting.predictor(data, run, w, certificate)
        elif kernel.name == "linear":
            w, certificate = self._solved(run := Run(linear_problem(task, settings), **options), show)
            predictor = Linear(*split_intercept(w, settings))
        else:
            cache = self.kernel.cache_size
            kernel_run = KernelRun(task.rows, kernel, settings, cache, objection=objection, plot=self.plot)
            w, certificate = self._solved(run := kernel_run, show)
            predictor = KernelMachine.of(kernel_run.model(w, certificate))
        missed = settings.tol is not None and certificate.stopped_by is None and not self.finishes
        return PegasosFit(
            data=data,
            kernel=kernel,
            predictor=predictor,
            solver=certificate.solver,
            shortfall=certificate.shortfall,
            notes=(f"no bound reached --tol {settings.tol:g} in {run.planned:,} steps",) if missed else (),
            certifier=run.certifier,
            backend=run.backend,
            history=tuple((point.steps, point.gap(), point.bounds) for point in run.history),
            certificate=certificate,
        )


def linear_problem(task: Task, settings: Settings) -> OnlineProblem:
    """Of linear PEGASOS."""
    if task.numbered is not None:
        return pegasos_problem(task.rows, settings)
    data = task.data
    norm, count = data.row_norm(settings.intercept), len(data.features.indices)
    return streamed_pegasos(task.chunks, settings, rows=data.rows, features=count, row_norm=norm)
