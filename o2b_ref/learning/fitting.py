"""PEGASOS on a file, and the report of it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..io.rules import KernelRule, LinearRule
from ..solvers import validation
from ..solvers.certificate import Certificate
from ..solvers.feeds import Feed, InMemory, Stream
from ..solvers.kernel_training import KernelRun
from ..solvers.kernels import Kernel
from ..solvers.settings import Settings
from ..solvers.training import Run
from .datasets import Dataset
from .trainers import Fit, KernelChoice, Progress, kernel_rule

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ORDER = {
    "replacement": "drawn with replacement",
    "one-pass": "in one pass",
    "epochs": "in shuffled epochs",
    "given": "in the file's order",
}
_ITERATE = {"average": "the average of the iterates", "weighted": "the t-weighted average", "last": "the last iterate"}
_SCALED = "the columns were scaled by these same rows, so the rows are no longer independent draws"


def _objection(data: Dataset) -> str | None:
    """What the file itself shows against a bound on unseen data."""
    if data.features.divisors is not None:
        return _SCALED
    if data.census.order_is_suspect():
        return "the order of the labels is far from random, as in a sorted file; shuffle the lines first"
    return None


def start(data: Dataset, settings: Settings, *, plot: bool) -> Run:
    if settings.sampling != "one-pass":
        return Run(InMemory(data.take_rows(), settings), settings, plot=plot)
    if data.features.normalise_rows:
        settings = replace(settings, row_norm=1.0)
    norm, count = data.row_norm(settings.intercept), len(data.features.indices)
    feed: Feed = Stream(data.chunks, settings, rows=data.rows, features=count, row_norm=norm)
    return Run(feed, settings, objection=_objection(data), plot=plot)


@dataclass(frozen=True, eq=False, kw_only=True)
class PegasosFit(Fit):
    run: Run
    intercept: float
    certificate: Certificate

    @property
    def c(self) -> float:
        return 1 / (self.run.settings.lam * self.data.rows)

    def results(self) -> dict[str, Any]:
        settings, certificate = self.run.settings, self.certificate
        return {
            "solver": "pegasos",
            "lambda": settings.lam,
            "C": self.c,
            "steps": certificate.steps,
            "batch_size": settings.batch_size,
            "sampling": settings.sampling,
            "iterate": settings.iterate,
            "project": settings.project,
            "seed": settings.seed,
            "backend": self.run.backend,
            "intercept": self.intercept,
            "row_norm": certificate.row_norm,
            "objective": certificate.objective,
            "duality_gap": certificate.duality_gap,
            "bounds": dict(certificate.bounds),
            "about": certificate.about,
            "confidence": certificate.confidence,
            "withheld": dict(certificate.withheld),
            "useless": list(certificate.useless),
            "advice": list(certificate.advice),
            "tol": settings.tol,
            "stopped_by": certificate.stopped_by,
        }

    def lines(self) -> list[str]:
        settings = self.run.settings
        parts = [
            f"λ = {settings.lam:.6g} (C = {self.c:.6g})",
            *(["a regularised intercept"] if settings.intercept else []),
            *self.preparation(),
            *([] if settings.project else ["no projection"]),
        ]
        batch = "one row" if settings.batch_size == 1 else f"{settings.batch_size:,} rows"
        return [
            f"PEGASOS with {', '.join(parts)}",
            f"{self.certificate.steps:,} steps of {batch}, {_ORDER[settings.sampling]}; "
            f"the model is {_ITERATE[settings.iterate]}",
            "",
            str(self.certificate),
        ]

    def figure(self, title: str) -> "Figure":
        from . import plots

        return plots.figure(self.run, title)


@dataclass(frozen=True, kw_only=True)
class PegasosTrainer:
    settings: Settings
    c: float | None  # in place of the settings' λ
    kernel: KernelChoice
    plot: bool

    @property
    def streams(self) -> bool:
        return self.settings.sampling == "one-pass" and self.kernel.name == "linear"

    def _kernel_run(self, data: Dataset, settings: Settings, kernel: Kernel) -> KernelRun:
        objection = None
        if settings.sampling == "one-pass":
            settings = replace(settings, row_norm=1.0) if data.features.normalise_rows else settings
            if data.features.divisors is not None:
                objection = _SCALED
            elif self.kernel.gamma is None and data.index_base is not None:
                objection = "γ came from the largest index in these same rows; fix it beforehand with --gamma"
        return KernelRun(
            data.take_rows(), kernel, settings, self.kernel.cache_size, objection=objection, plot=self.plot
        )

    def fit(self, data: Dataset, show: Progress) -> Fit:
        settings, source, kernel = self.settings, data.file.source, self.kernel.of(data)
        if self.c is not None:
            settings = replace(settings, lam=validation.regularisation(1 / (self.c * data.rows), "1/(C·rows)"))

        def progress(done: int) -> None:
            show("Training", done, run.planned)

        rule: LinearRule | KernelRule
        if kernel.name == "linear":
            run = start(data, settings, plot=self.plot)
            source.on_read = lambda done, size: (
                show("Measuring", done, size) if run.state.steps == run.planned else None
            )
            training = run.finish(progress)
            rule, certificate = LinearRule(training.weights, training.intercept), training.certificate
        else:
            run = (kernel_run := self._kernel_run(data, settings, kernel)).run
            model = kernel_run.finish(progress)
            rule, certificate = kernel_rule(model), model.certificate
        if settings.tol is not None and certificate.stopped_by is None:
            source.note(f"no bound reached --tol {settings.tol:g} in {run.planned:,} steps")
        return PegasosFit(
            data=data, kernel=kernel, rule=rule, run=run, intercept=rule.intercept, certificate=certificate
        )
