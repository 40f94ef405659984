"""An online run on a file, PEGASOS by default, and the report of it."""

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ...solvers.certificates.certificate import TRAINING, Certificate
from ...solvers.certificates.objective import HINGE, EntropyObjective, Objective
from ...solvers.certificates.rounding import percent
from ...solvers.defaults import GAP_SHARE, INTERCEPTS, LAMBDA
from ...solvers.kernels.functions import Kernel
from ...solvers.online import finishing
from ...solvers.online.kernel_training import KernelRun
from ...solvers.online.problems import LossChoice
from ...solvers.online.run import Run
from ...solvers.rows import Floats
from ...solvers.settings import Settings
from ..datasets import Dataset
from ..models.predictors import KernelMachine, Linear, Predictor
from ..options import TrainOptions, is_regularised
from ..readers import word_features
from .centring import centred
from .interface import Fit, Progress, Task, Trainer, preparation
from .online_problems import predictor_of, problem_of

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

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


def _method(objective: Objective) -> str:
    if objective == HINGE:
        return "PEGASOS"
    return "Following the leader" if isinstance(objective, EntropyObjective) else "Gradient descent"


def _settings_report(run: Run, certificate: Certificate, examples: int) -> dict[str, Any]:
    settings, objective = run.certifier.settings, run.certifier.objective
    return {
        "lambda": settings.lam,
        "C": 1 / (settings.lam * examples),
        "intercept_mode": "regularised" if settings.intercept else "none",
        "batch_size": settings.batch_size,
        "sampling": settings.sampling,
        "iterate": settings.iterate,
        "project": settings.project,
        "seed": settings.seed,
        "backend": run.backend,
        "regulariser": "entropy" if isinstance(objective, EntropyObjective) else "l2",
        "min_weight": objective.min_weight if isinstance(objective, EntropyObjective) else None,
        "target_bound": objective.target_bound,
        "centre": objective.centre if objective.loss == "squared" and settings.intercept else None,
        "about": certificate.about,
        "confidence": settings.confidence,
        "tol": settings.tol,
    }


def _results(certificate: Certificate, predictor: Predictor) -> dict[str, Any]:
    return {
        "steps": certificate.steps,
        "intercept": predictor.intercept if isinstance(predictor, Linear | KernelMachine) else None,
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


def _lines(run: Run, certificate: Certificate, data: Dataset, kernel: Kernel) -> list[str]:
    settings, objective, steps = run.certifier.settings, run.certifier.objective, certificate.steps
    online, method = certificate.solver == "pegasos", _method(objective)
    parts = [
        f"λ = {settings.lam:.6g} (C = {1 / (settings.lam * data.examples):.6g})",
        *(["a regularised intercept"] if settings.intercept else []),
        *preparation(data, kernel),
        *(["no projection"] if online and not settings.project else []),
    ]
    unit = "row" if data.spans is None else "sentence"
    batch = f"one {unit}" if settings.batch_size == 1 else f"{settings.batch_size:,} {unit}s"
    how = f"{steps:,} steps of {batch}, {_ORDER[settings.sampling]}; the model is {_ITERATE[settings.iterate]}"
    if not online:
        how, method = (
            f"{method} was too slow here, and was given up after {steps:,} steps",
            _FINISHERS[certificate.solver],
        )
    loss = "" if objective == HINGE else f" on the {objective.loss} loss"
    return [f"{method}{loss} with {', '.join(parts)}", how, "", str(replace(certificate, shortfall=None))]


class PegasosTrainer(Trainer):
    def __init__(self, options: TrainOptions) -> None:
        super().__init__(options)
        usual = "none" if options.regulariser == "entropy" else INTERCEPTS["pegasos"]
        self.settings = Settings(
            lam=options.lam or LAMBDA,
            steps=options.steps,
            batch_size=options.batch_size,
            project=options.project,
            intercept=is_regularised(options.intercept or usual),
            sampling=options.sampling or "replacement",
            iterate=options.iterate,
            confidence=options.confidence,
            tol=options.tol,
            row_norm=options.row_norm,
            seed=options.seed,
            backend=options.backend,
        )
        self.objective = LossChoice(
            loss=options.loss if options.loss in ("logistic", "squared") else "hinge",
            regulariser=options.regulariser,
            target_bound=options.target_bound,
            min_weight=options.min_weight,
        )
        self.objective.check(self.settings)

    def _settings_for(self, data: Dataset) -> Settings:
        """The settings, with all that follows from the file."""
        settings = replace(self.settings, lam=self.options.lam_for(data.examples, LAMBDA))
        if data.loss == "sequence" and settings.row_norm is not None:
            raise data.file.source.error("--row-norm is not for a tagged file, where every row has the same norm")
        if data.loss == "sequence" and self.options.intercept is None:
            settings = replace(settings, intercept=False)  # every word has a constant feature already
        if settings.sampling == "one-pass" and (data.features.normalise_rows or data.loss == "sequence"):
            settings = replace(settings, row_norm=word_features.ROW_NORM if data.loss == "sequence" else 1.0)
        return settings

    def _objection(self, task: Task) -> str | None:
        """Why the options themselves rule out a bound on unseen data, if they do."""
        if self.settings.sampling != "one-pass":
            return None
        if task.data.features.divisors is not None:
            return _SCALED
        gamma = self.options.gamma
        from_rows = gamma == "scale" or (gamma == "auto" and task.data.index_base is not None)
        return _GAMMA if from_rows and self.options.kernel != "linear" else None

    def _solved(self, run: Run, show: Progress) -> tuple[Floats, Certificate]:
        def progress(done: int) -> None:
            show("Training", done, run.planned)

        def closing(excess: float) -> None:
            show("Closing the gap", round(100 / (1 + math.log10(max(excess, 1)))), 100)

        if self.options.finishes and run.problem.finisher is not None:
            return finishing.finish(run, progress, closing)
        w, certificate = run.certify(progress)
        far = (certificate.duality_gap or 0) > GAP_SHARE * (certificate.objective or 0)
        if certificate.about == TRAINING and certificate.advice and far:
            certificate = replace(certificate, advice=(_FINISH, *certificate.advice))
        return w, certificate

    def fit(self, task: Task, show: Progress) -> Fit:
        data, kernel, objection = task.data, self.kernel_for(task), self._objection(task)
        data.file.source.on_read = partial(show, "Reading")
        objective, settings, centring = centred(task, self.objective, self._settings_for(data))
        plot = self.options.plot is not None
        if kernel.name == "linear":
            problem = problem_of(task, settings, objective)
            run = Run(problem, objection=objection or centring, plot=plot, is_scaled=task.is_scaled)
            w, certificate = self._solved(run, show)
            predictor = predictor_of(data, run, w, certificate)
        else:
            run = KernelRun(task.rows, kernel, settings, self.options.cache_size, objection=objection, plot=plot)
            w, certificate = self._solved(run, show)
            predictor = KernelMachine.of(run.model(w, certificate))
        # The plot must not keep the run, whose rows and cache of kernel values would add up over the classes.
        certifier, history = run.certifier, [(point.steps, point.gap(), point.bounds) for point in run.history]

        def draw(canvas: "FigureBase", title: str) -> None:
            from ..plots import objective as plots

            plots.draw(canvas, certifier, history, certificate, title)

        missed = settings.tol is not None and certificate.stopped_by is None and not self.options.finishes
        return Fit(
            predictor=predictor,
            kernel=kernel,
            solver=certificate.solver,
            settings=_settings_report(run, certificate, data.examples),
            results=_results(certificate, predictor),
            lines=_lines(run, certificate, data, kernel),
            draw=draw,
            shortfall=certificate.shortfall,
            notes=(f"no bound reached --tol {settings.tol:g} in {run.planned:,} steps",) if missed else (),
        )
