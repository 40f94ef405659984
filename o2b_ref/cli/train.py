"""`o2b train`."""

import json
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError
from ..messages import printable, quoted
from . import options as shared
from .outputs import check_outputs, save_plot
from .progress import progress_bar


class Solver(StrEnum):
    PEGASOS = "pegasos"
    DUAL = "dual"
    ADABOOST = "adaboost"


class Loss(StrEnum):
    HINGE = "hinge"
    LOGISTIC = "logistic"
    SQUARED = "squared"
    MULTICLASS = "multiclass"
    SEQUENCE = "sequence"


class Regulariser(StrEnum):
    L2 = "l2"
    ENTROPY = "entropy"


class Kernel(StrEnum):
    LINEAR = "linear"
    RBF = "rbf"
    POLY = "poly"


class Sampling(StrEnum):
    REPLACEMENT = "replacement"
    ONE_PASS = "one-pass"
    EPOCHS = "epochs"
    GIVEN = "given"


class Iterate(StrEnum):
    AVERAGE = "average"
    WEIGHTED = "weighted"
    LAST = "last"


class Scale(StrEnum):
    NONE = "none"
    MAXABS = "maxabs"
    STANDARD = "standard"


class Backend(StrEnum):
    AUTO = "auto"
    NUMPY = "numpy"
    NUMBA = "numba"


# The options that only some solvers, or only some kernels, can use.
_SVM_OPTIONS = ("lam", "c", "loss", "tol", "intercept", "kernel", "seed", "backend")
_OBJECTIVE = ("regulariser", "target_bound", "min_weight")
_STEPS = ("steps", "confidence", "sampling", "row_norm", "batch_size", "project", "iterate")
_SOLVER_OPTIONS = {
    Solver.PEGASOS: (*_SVM_OPTIONS, *_OBJECTIVE, *_STEPS),
    Solver.DUAL: (*_SVM_OPTIONS, "hard_margin", "exact", "class_weight", "weight_column"),
    Solver.ADABOOST: ("rounds",),
}
_KERNEL_OPTIONS = {
    "gamma": (Kernel.RBF, Kernel.POLY),
    "cache_size": (Kernel.RBF, Kernel.POLY),
    "degree": (Kernel.POLY,),
    "coef0": (Kernel.POLY,),
    **dict.fromkeys(("exact", *_OBJECTIVE), (Kernel.LINEAR,)),
}


def _unused(option: Any) -> tuple[object, ...]:
    """The values of an option that ask for nothing."""
    return option.default, (), [], {"sampling": Sampling.REPLACEMENT}.get(option.name, option.default)


def _refuse_unused(context: typer.Context, solver: Solver, kernel: Kernel) -> None:
    """An option that would have no effect is a slip, unless it only repeats its default."""
    for option in context.command.params:
        if (name := option.name or "") in context.params and context.params[name] not in _unused(option):
            flag = (option.secondary_opts or option.opts)[0]
            if name not in _SOLVER_OPTIONS[solver] and any(name in names for names in _SOLVER_OPTIONS.values()):
                raise InputError(f"{flag} is not for --solver {solver}")
            if kernel not in _KERNEL_OPTIONS.get(name, Kernel):
                raise InputError(f"{flag} is for --kernel {' or '.join(_KERNEL_OPTIONS[name])}")


def _loss(loss: Loss | None, solver: Solver, kernel: Kernel, regulariser: Regulariser) -> Loss | None:
    """None leaves the choice to the file."""
    svm_only = solver != Solver.PEGASOS or kernel != Kernel.LINEAR
    if svm_only and loss not in (None, Loss.HINGE):
        raise InputError(f"--loss {loss} is for --solver pegasos with --kernel linear")
    if regulariser == Regulariser.ENTROPY and loss in (Loss.MULTICLASS, Loss.SEQUENCE):
        raise InputError("--regulariser entropy is for --loss hinge, logistic or squared")
    return loss or (Loss.HINGE if svm_only or regulariser == Regulariser.ENTROPY else None)


def _gamma(text: str) -> float | str:
    try:
        return text if text in ("scale", "auto") else float(text)
    except ValueError:
        raise InputError(f"--gamma must be a number, 'scale' or 'auto', not {printable(quoted(text))}") from None


def train(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="LIBSVM, CSV, TSV or tagged words; - for standard input.")
    ],
    lam: Annotated[
        float | None, typer.Option("--lambda", metavar="X", help="The regularisation; 1e-4 by default.")
    ] = None,
    c: Annotated[float | None, typer.Option("-C", metavar="X", help="The same as --lambda 1/(C*rows).")] = None,
    loss: Annotated[
        Loss | None, typer.Option(help="By default hinge for two classes, multiclass for more, sequence for sentences.")
    ] = None,
    regulariser: Annotated[
        Regulariser, typer.Option(help="'entropy' makes the weights positive, with a sum of 1.")
    ] = Regulariser.L2,
    min_weight: Annotated[
        float | None, typer.Option(metavar="X", help="For the entropy: the least weight; 0.01/features by default.")
    ] = None,
    target_bound: Annotated[
        float | None,
        typer.Option(metavar="Y", help="For the squared loss in one pass: a limit on every target's size."),
    ] = None,
    steps: Annotated[
        int | None,
        typer.Option(
            metavar="T", parser=shared.count, help="Take exactly this many steps, however large the gap still is."
        ),
    ] = None,
    tol: Annotated[
        float | None,
        typer.Option(metavar="X", help="Stop once a bound that allows it is this small; 1e-6 for the dual solver."),
    ] = None,
    confidence: shared.Confidence = 0.95,
    intercept: Annotated[
        shared.Intercept | None,
        typer.Option(help="By default 'regularised' under PEGASOS, and 'free' under the dual solver."),
    ] = None,
    scale: Annotated[Scale, typer.Option(help="Scale each column; the model keeps the scaling.")] = Scale.NONE,
    normalise_rows: Annotated[bool, typer.Option("--normalise-rows", help="Give every row the norm 1.")] = False,
    sampling: Annotated[
        Sampling | None,
        typer.Option(
            help="With replacement by default. 'one-pass' streams the file, and its bounds are about unseen data."
        ),
    ] = None,
    row_norm: Annotated[
        float | None, typer.Option(metavar="R", help="For one pass: a limit on every row's norm, known beforehand.")
    ] = None,
    batch_size: Annotated[int, typer.Option(metavar="K", help="The rows in a step.")] = 1,
    project: shared.Project = True,
    iterate: Annotated[Iterate, typer.Option(help="The model to return.")] = Iterate.AVERAGE,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of the draws.")] = 0,
    solver: Annotated[
        Solver | None,
        typer.Option(help="By default PEGASOS, finished by another solver if its gap stays above 1% of the objective."),
    ] = None,
    hard_margin: Annotated[bool, typer.Option("--hard-margin", help="Allow no row inside the margin.")] = False,
    class_weight: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CLASS=X", help="For the dual solver: a class's weight, which may be repeated, or 'balanced'."
        ),
    ] = None,
    weight_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="For the dual solver: a table's column of sample weights.")
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Recheck the dual solver's gap in rational arithmetic.")
    ] = False,
    rounds: Annotated[int, typer.Option(metavar="T", parser=shared.count, help="AdaBoost's number of stumps.")] = 100,
    kernel: Annotated[
        Kernel, typer.Option(help="<x,z>, exp(-gamma*|x-z|^2) or (gamma*<x,z> + coef0)^degree.")
    ] = Kernel.LINEAR,
    gamma: Annotated[
        str,
        typer.Option(
            metavar="X", help="Of the kernel. 'auto' is 1/features, and 'scale' divides that by the values' variance."
        ),
    ] = "scale",
    degree: Annotated[int, typer.Option(metavar="N", help="Of the polynomial kernel.")] = 3,
    coef0: Annotated[float, typer.Option(metavar="X", help="The polynomial kernel's constant.")] = 0.0,
    cache_size: Annotated[float, typer.Option(metavar="MB", help="The memory for kernel values.")] = 200,
    backend: Annotated[Backend, typer.Option(help="'auto' takes Numba if it is installed.")] = Backend.AUTO,
    model: Annotated[Path | None, typer.Option(metavar="OUT", help="Save the model here.")] = None,
    plot: Annotated[
        Path | None,
        typer.Option(
            metavar="OUT", help="Plot the bounds, the dual's boundary or AdaBoost's margins: .png, .svg or .pdf."
        ),
    ] = None,
    as_json: shared.Json = False,
    file_format: shared.FormatOption = None,
    encoding: shared.Encoding = None,
    separator: shared.Separator = None,
    decimal: shared.DecimalMark = None,
    header: shared.Header = None,
    skip_rows: shared.SkipRows = 0,
    label_column: shared.LabelColumn = None,
    ignore: shared.Ignore = None,
) -> None:
    """Train an SVM or another model, and say how far it can be from the best one."""
    from ..solvers import defaults, validation
    from ..solvers.dual.solving import DualSettings
    from ..solvers.online.problems import LossChoice
    from ..solvers.settings import Settings
    from ..training.datasets import Dataset
    from ..training.fitting import report as reports
    from ..training.fitting.adaboost import BoostingTrainer
    from ..training.fitting.class_weights import ClassWeights
    from ..training.fitting.dual import DualTrainer
    from ..training.fitting.interface import KernelChoice, NoModelError, Trainer
    from ..training.fitting.pegasos import PegasosTrainer
    from ..training.models import model_files
    from ..training.readers.sources import Source

    finishes = solver is None and steps is None and sampling is None
    solver = solver or (Solver.DUAL if hard_margin or class_weight or weight_column is not None else Solver.PEGASOS)
    _refuse_unused(context, solver, kernel)
    loss = _loss(loss, solver, kernel, regulariser)
    if lam is not None and c is not None:
        raise InputError("give --lambda or -C, not both: C = 1/(λ·rows)")
    if row_norm is not None and (sampling != Sampling.ONE_PASS or normalise_rows):
        raise InputError("--row-norm is for --sampling one-pass without --normalise-rows; otherwise the norm is known")
    check_outputs(file, model, plot)
    reading = replace(shared.read_options(context), weight_column=weight_column)
    with shared.memory_advice():
        lam = None if lam is None else validation.regularisation(lam, "--lambda")
        c = None if c is None else validation.regularisation(c, "-C")
        choice = KernelChoice(kernel.value, _gamma(gamma), degree, coef0, cache_size)
        trainer: Trainer
        if solver == Solver.ADABOOST:
            trainer = BoostingTrainer(rounds)
        elif solver == Solver.DUAL:
            dual = DualSettings(
                lam=lam or (None if c or hard_margin else defaults.LAMBDA),
                C=c,
                hard_margin=hard_margin,
                intercept=intercept.value if intercept else defaults.INTERCEPTS["dual"],
                tol=tol,
                exact=exact,
                cache_size=cache_size,
                seed=seed,
                backend=backend.value,
            )
            weights = ClassWeights.read(class_weight) if class_weight else None
            trainer = DualTrainer(
                settings=dual, kernel=choice, plot=bool(plot), class_weights=weights, weight_column=weight_column
            )
        else:
            usual = "none" if regulariser == Regulariser.ENTROPY else defaults.INTERCEPTS["pegasos"]
            settings = Settings(
                lam=lam or defaults.LAMBDA,
                steps=steps,
                batch_size=batch_size,
                project=project,
                intercept=(intercept or shared.Intercept(usual)).is_regularised(),
                sampling=(sampling or Sampling.REPLACEMENT).value,
                iterate=iterate.value,
                confidence=confidence,
                tol=tol,
                row_norm=row_norm,
                seed=seed,
                backend=backend.value,
            )
            scalar = loss.value if loss in (Loss.LOGISTIC, Loss.SQUARED) else "hinge"
            objective = LossChoice(
                loss=scalar, regulariser=regulariser.value, target_bound=target_bound, min_weight=min_weight
            )
            objective.check(settings)
            trainer = PegasosTrainer(
                settings=settings, c=c, kernel=choice, plot=bool(plot), finishes=finishes, objective=objective
            )
        with Source(file, encoding) as source, progress_bar() as show:
            source.on_read = lambda done, size: show("Reading", done, size)
            data = Dataset(
                source,
                reading,
                scaling=scale.value,
                normalise_rows=normalise_rows,
                stream=trainer.streams,
                loss=loss and loss.value,
            )
            if isinstance(trainer, PegasosTrainer) and data.loss == "sequence" and intercept is None:
                # Every word has a constant feature, whose weights are the tags' intercepts.
                trainer = replace(trainer, settings=replace(trainer.settings, intercept=False))
            try:
                report = reports.train(trainer, data, show, plot=bool(plot))
            except NoModelError as error:
                if as_json:
                    print(json.dumps(error.report | {"notes": list(source.notes)}, indent=2))
                raise
        notes = [*report.notes, *source.notes]
        for note in notes:
            print(printable(f"note: {note}"), file=sys.stderr)
        try:
            if model is not None:
                model_files.save(report.model(), model)
            if plot is not None:
                save_plot(report.figure(file.name), plot)
        finally:  # a full disk must not cost the report
            print(json.dumps(report.as_json() | {"notes": notes}, indent=2) if as_json else report)
