"""`o2b train`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..audit.errors import InputError
from ..messages import printable
from . import options as shared
from .outputs import check_outputs, save_plot
from .progress import progress_bar

DEFAULT_LAMBDA = 1e-4


class Solver(StrEnum):
    PEGASOS = "pegasos"
    DUAL = "dual"
    ADABOOST = "adaboost"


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
_SVM_OPTIONS = ("lam", "c", "tol", "intercept", "kernel", "seed", "backend")
_SOLVER_OPTIONS = {
    Solver.PEGASOS: (*_SVM_OPTIONS, "steps", "confidence", "sampling", "row_norm", "batch_size", "project", "iterate"),
    Solver.DUAL: (*_SVM_OPTIONS, "hard_margin", "exact"),
    Solver.ADABOOST: ("rounds",),
}
_KERNEL_OPTIONS = {
    "gamma": (Kernel.RBF, Kernel.POLY),
    "cache_size": (Kernel.RBF, Kernel.POLY),
    "degree": (Kernel.POLY,),
    "coef0": (Kernel.POLY,),
    "exact": (Kernel.LINEAR,),
}


def _refuse_unused(context: typer.Context, solver: Solver, kernel: Kernel) -> None:
    """An option that would have no effect is a slip, unless it only repeats its default."""
    for option in context.command.params:
        if (name := option.name or "") in context.params and context.params[name] != option.default:
            flag = (option.secondary_opts or option.opts)[0]
            if name not in _SOLVER_OPTIONS[solver] and any(name in names for names in _SOLVER_OPTIONS.values()):
                raise InputError(f"{flag} is not for --solver {solver}")
            if kernel not in _KERNEL_OPTIONS.get(name, Kernel):
                raise InputError(f"{flag} is for --kernel {' or '.join(_KERNEL_OPTIONS[name])}")


def train(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="LIBSVM, CSV or TSV, plain or compressed; - for standard input.")
    ],
    lam: Annotated[
        float | None, typer.Option("--lambda", metavar="X", help="The regularisation; 1e-4 by default.")
    ] = None,
    c: Annotated[float | None, typer.Option("-C", metavar="X", help="The same as --lambda 1/(C*rows).")] = None,
    steps: Annotated[
        int | None,
        typer.Option(
            metavar="T", parser=shared.count, help="By default a million rows or ten passes, whichever is more."
        ),
    ] = None,
    tol: Annotated[
        float | None,
        typer.Option(metavar="X", help="Stop once a bound that allows it is this small; 1e-6 for the dual solver."),
    ] = None,
    confidence: shared.Confidence = 0.95,
    intercept: shared.InterceptOption = shared.Intercept.NONE,
    scale: Annotated[Scale, typer.Option(help="Scale each column; the model keeps the scaling.")] = Scale.NONE,
    normalise_rows: Annotated[bool, typer.Option("--normalise-rows", help="Give every row the norm 1.")] = False,
    sampling: Annotated[
        Sampling, typer.Option(help="'one-pass' streams the file, and its bounds are about unseen data.")
    ] = Sampling.REPLACEMENT,
    row_norm: Annotated[
        float | None, typer.Option(metavar="R", help="For one pass: a limit on every row's norm, known beforehand.")
    ] = None,
    batch_size: Annotated[int, typer.Option(metavar="K", help="The rows in a step.")] = 1,
    project: shared.Project = True,
    iterate: Annotated[Iterate, typer.Option(help="The model to return.")] = Iterate.AVERAGE,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of the draws.")] = 0,
    solver: Annotated[Solver | None, typer.Option(help="PEGASOS by default, and 'dual' for a hard margin.")] = None,
    hard_margin: Annotated[bool, typer.Option("--hard-margin", help="Allow no row inside the margin.")] = False,
    exact: Annotated[
        bool, typer.Option("--exact", help="Recheck the dual solver's gap in rational arithmetic.")
    ] = False,
    rounds: Annotated[int, typer.Option(metavar="T", parser=shared.count, help="AdaBoost's number of stumps.")] = 100,
    kernel: Annotated[
        Kernel, typer.Option(help="<x,z>, exp(-gamma*|x-z|^2) or (gamma*<x,z> + coef0)^degree.")
    ] = Kernel.LINEAR,
    gamma: Annotated[float | None, typer.Option(metavar="X", help="Of the kernel; 1/features by default.")] = None,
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
    """Train an SVM, and say how far it can be from the best one."""
    from ..io import models
    from ..io.sources import Source
    from ..learning.boosting import BoostingTrainer
    from ..learning.datasets import Dataset
    from ..learning.dual_fitting import DualTrainer
    from ..learning.fitting import PegasosTrainer
    from ..learning.trainers import KernelChoice, NoModelError, Trainer
    from ..solvers import validation
    from ..solvers.dual.solving import DualSettings
    from ..solvers.settings import Settings

    solver = solver or (Solver.DUAL if hard_margin else Solver.PEGASOS)
    _refuse_unused(context, solver, kernel)
    if lam is not None and c is not None:
        raise InputError("give --lambda or -C, not both: C = 1/(λ·rows)")
    if row_norm is not None and (sampling != Sampling.ONE_PASS or normalise_rows):
        raise InputError("--row-norm is for --sampling one-pass without --normalise-rows; otherwise the norm is known")
    check_outputs(file, model, plot)
    reading = shared.read_options(context)
    with shared.clear_errors():
        lam = None if lam is None else validation.regularisation(lam, "--lambda")
        c = None if c is None else validation.regularisation(c, "-C")
        choice = KernelChoice(kernel.value, gamma, degree, coef0, cache_size)
        trainer: Trainer
        if solver == Solver.ADABOOST:
            trainer = BoostingTrainer(rounds)
        elif solver == Solver.DUAL:
            dual = DualSettings(
                lam=lam or (None if c or hard_margin else DEFAULT_LAMBDA),
                C=c,
                hard_margin=hard_margin,
                intercept=intercept.value,
                tol=tol,
                exact=exact,
                cache_size=cache_size,
                seed=seed,
                backend=backend.value,
            )
            trainer = DualTrainer(settings=dual, kernel=choice, plot=bool(plot))
        else:
            settings = Settings(
                lam=lam or DEFAULT_LAMBDA,
                steps=steps,
                batch_size=batch_size,
                project=project,
                intercept=intercept.is_regularised(),
                sampling=sampling.value,
                iterate=iterate.value,
                confidence=confidence,
                tol=tol,
                row_norm=row_norm,
                seed=seed,
                backend=backend.value,
            )
            trainer = PegasosTrainer(settings=settings, c=c, kernel=choice, plot=bool(plot))
        with Source(file, encoding) as source, progress_bar() as show:
            source.on_read = lambda done, size: show("Reading", done, size)
            data = Dataset(source, reading, scaling=scale.value, normalise_rows=normalise_rows, stream=trainer.streams)
            try:
                fit = trainer.fit(data, show)
            except NoModelError as error:
                if as_json:
                    print(json.dumps(error.report | {"notes": list(source.notes)}, indent=2))
                raise
        for note in source.notes:
            print(printable(f"note: {note}"), file=sys.stderr)
        try:
            if model is not None:
                models.save(fit.model(), model)
            if plot is not None:
                save_plot(fit.figure(file.name), plot)
        finally:  # a full disk must not cost the report
            print(json.dumps(fit.as_json() | {"notes": list(source.notes)}, indent=2) if as_json else fit)
