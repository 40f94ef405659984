"""`o2b train`."""

import json
import os
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..atomic import write_atomically
from ..audit.errors import InputError
from ..messages import printable
from . import options as shared
from .progress import progress_bar

if TYPE_CHECKING:
    from ..solvers.training import Run

DEFAULT_LAMBDA = 1e-4
PLOT_KINDS = ("png", "svg", "pdf")


class Solver(StrEnum):
    PEGASOS = "pegasos"


class Kernel(StrEnum):
    LINEAR = "linear"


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


def _check_outputs(file: Path, model: Path | None, plot: Path | None) -> None:
    """Before the run, so that no work is lost to a slip in a name."""
    taken = [file]
    for path in filter(None, (model, plot)):
        if os.path.isdir(path):
            raise InputError("cannot be written: it is a folder", place=str(path))
        if any(os.path.realpath(path) == os.path.realpath(other) for other in taken):
            raise InputError("cannot be written: it is the data file, or the other output", place=str(path))
        folder = os.path.dirname(os.path.realpath(path))
        if not os.path.exists(path) and not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
            raise InputError("cannot be written: its folder does not exist, or is read-only", place=str(path))
        taken.append(path)
    if plot is not None:
        if plot.suffix[1:].lower() not in PLOT_KINDS:
            raise InputError(f"the name of a plot must end in .{', .'.join(PLOT_KINDS)}", place=str(plot))
        try:
            import matplotlib  # noqa: F401
        except ImportError:
            raise InputError("--plot needs Matplotlib; install the extra 'plot'") from None


def train(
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
        float | None, typer.Option(metavar="X", help="Stop once a bound that allows it is this small.")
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
    solver: Annotated[Solver, typer.Option(help="The algorithm.")] = Solver.PEGASOS,
    kernel: Annotated[Kernel, typer.Option(help="The kernel.")] = Kernel.LINEAR,
    backend: Annotated[Backend, typer.Option(help="'auto' takes Numba if it is installed.")] = Backend.AUTO,
    model: Annotated[Path | None, typer.Option(metavar="OUT", help="Save the model here.")] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Plot the objective and the bounds: .png, .svg or .pdf.")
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
    """Train a linear SVM, and say how far it can be from the best one."""
    from ..io import models
    from ..io.chunks import ReadOptions
    from ..io.sources import Source
    from ..learning import fitting
    from ..learning.datasets import Dataset
    from ..solvers import validation
    from ..solvers.settings import Settings

    if lam is not None and c is not None:
        raise InputError("give --lambda or -C, not both: C = 1/(λ·rows)")
    if row_norm is not None and (sampling != Sampling.ONE_PASS or normalise_rows):
        raise InputError("--row-norm is for --sampling one-pass without --normalise-rows; otherwise the norm is known")
    _check_outputs(file, model, plot)
    reading = ReadOptions(
        format=file_format,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header=header,
        skip_rows=skip_rows,
        label_column=label_column,
        ignore=tuple(ignore or ()),
    )
    with shared.clear_errors():
        settings = Settings(
            lam=validation.regularisation(DEFAULT_LAMBDA if lam is None else lam, "--lambda"),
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
        c = None if c is None else validation.regularisation(c, "-C")
        with Source(file, encoding) as source, progress_bar() as show:
            source.on_read = lambda done, size: show("Reading", done, size)
            stream = sampling == Sampling.ONE_PASS
            data = Dataset(source, reading, scaling=scale.value, normalise_rows=normalise_rows, stream=stream)
            run = fitting.start(
                data,
                settings
                if c is None
                else replace(settings, lam=validation.regularisation(1 / (c * data.rows), "1/(C·rows)")),
                plot=bool(plot),
            )
            source.on_read = lambda done, size: (
                show("Measuring", done, size) if run.state.steps == run.planned else None
            )
            fit = fitting.Fit(data, run, run.finish(lambda done: show("Training", done, run.planned)), scale.value)
        if tol is not None and fit.training.certificate.stopped_by is None:
            source.note(f"no bound reached --tol {tol:g} in {run.planned:,} steps")
        for note in source.notes:
            print(printable(f"note: {note}"), file=sys.stderr)
        try:
            if model is not None:
                models.save(fit.model(), model)
            if plot is not None:
                _save_plot(run, file.name, plot)
        finally:  # a full disk must not cost the report
            print(json.dumps(fit.as_json() | {"notes": list(source.notes)}, indent=2) if as_json else fit)


def _save_plot(run: "Run", title: str, path: Path) -> None:
    from ..learning import plots

    try:
        write_atomically(path, plots.render(run, title, path.suffix[1:].lower()))
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", place=str(path)) from None
