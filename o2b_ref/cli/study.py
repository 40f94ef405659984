"""`o2b study`."""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..audit.cache import user_folder
from ..errors import InputError
from ..messages import printable, quoted
from . import options as shared
from .outputs import check_outputs, save_plot
from .progress import progress_bar
from .streams import ClosedPipe
from .train import Backend, Scale

if TYPE_CHECKING:
    from ..solvers.rows import Rows
    from ..study.problem import Problem
    from ..training.readers.chunks import ReadOptions

EXIT_STATUS = {"passed": 0, "failed": 1, "inconclusive": 3}
FOR_FILES = (
    *("scale", "normalise_rows", "file_format", "encoding", "separator"),
    *("decimal", "header", "skip_rows", "label_column", "ignore"),
)
FOR_SVMS = ("lam", "c", "intercept", "batch_size", "project", "backend")


class BuiltIn(StrEnum):
    MEAN = "mean"
    SVM = "svm"


def _refuse(context: typer.Context, names: tuple[str, ...], need: str) -> None:
    """An option that would have no effect is an error."""
    for option in context.command.params:
        if option.name in names and getattr(context.get_parameter_source(option.name), "name", "") == "COMMANDLINE":
            raise InputError(f"{'/'.join([*option.opts, *option.secondary_opts])} needs {need}")


def _lengths(text: str) -> list[int]:
    try:
        return [shared.count(part.strip()) for part in text.split(",")]
    except (ValueError, typer.BadParameter):
        raise InputError(f"--steps takes whole numbers such as 10,1000,1e5, not {quoted(text)}") from None


def _note(text: str) -> None:
    print(printable(f"note: {text}"), file=sys.stderr)


def _read(
    file: Path, reading: "ReadOptions", scaling: str, normalise_rows: bool, show: Callable[[str, int, int], None]
) -> tuple["Rows", list[str]]:
    from ..training.datasets import Dataset
    from ..training.readers.sources import Source

    with Source(file, reading.encoding) as source:
        source.on_read = lambda done, size: show("Reading", done, size)
        return Dataset(source, reading, scaling=scaling, normalise_rows=normalise_rows).take_rows(), list(source.notes)


def study(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A data file, as for train. Or use --problem.")
    ] = None,
    built_in: Annotated[
        BuiltIn | None, typer.Option("--problem", help="A problem with a known optimum; 'mean' by default.")
    ] = None,
    runs: Annotated[
        int | None, typer.Option(metavar="N", parser=shared.count, help="The runs at each T; 400 by default.")
    ] = None,
    steps: Annotated[
        list[str] | None, typer.Option(metavar="T,T,...", help="The lengths of a run; 10,100,1e3,1e4,1e5 by default.")
    ] = None,
    confidence: shared.Confidence = 0.95,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed from which each run's own is derived.")] = 0,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="The runs at once. By default, one a core.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, such as tcp://HOST:8786.")
    ] = None,
    journal: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Keep the runs here, to resume or extend the study.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="OUT", help="Plot against T: .png, .svg or .pdf.")] = None,
    as_json: shared.Json = False,
    lam: Annotated[
        float | None, typer.Option("--lambda", metavar="X", help="By default 1e-4 for a file, and 0.25 for 'svm'.")
    ] = None,
    c: Annotated[float | None, typer.Option("-C", metavar="X", help="The same as --lambda 1/(C*rows).")] = None,
    intercept: shared.InterceptOption = shared.Intercept.NONE,
    batch_size: Annotated[int, typer.Option(metavar="K", help="The rows in a step.")] = 1,
    project: shared.Project = True,
    backend: Annotated[Backend, typer.Option(help="'auto' takes Numba if it is installed here.")] = Backend.AUTO,
    scale: Annotated[Scale, typer.Option(help="Scale each column.")] = Scale.NONE,
    normalise_rows: Annotated[bool, typer.Option("--normalise-rows", help="Give every row the norm 1.")] = False,
    file_format: shared.FormatOption = None,
    encoding: shared.Encoding = None,
    separator: shared.Separator = None,
    decimal: shared.DecimalMark = None,
    header: shared.Header = None,
    skip_rows: shared.SkipRows = 0,
    label_column: shared.LabelColumn = None,
    ignore: shared.Ignore = None,
) -> None:
    """Count how often each bound fails in seeded runs, and measure how loose it is.

    Exit with 0 if only deliberately invalid bounds are flagged, 1 if another is, 3 if none is, and 2 on bad input.
    """
    from ..solvers import defaults, validation
    from ..solvers.settings import Settings
    from ..study import Study, svm
    from ..study.analysis import analyse
    from ..study.collecting import Collector
    from ..study.design import DEFAULT_RUNS, DEFAULT_STEPS, Design
    from ..study.mean import MeanEstimation
    from ..study.workers import Workers

    if file is not None and built_in is not None:
        raise InputError("give a file or --problem, not both")
    if lam is not None and c is not None:
        raise InputError("give --lambda or -C, not both: C = 1/(λ·rows)")
    if file is None:
        _refuse(context, FOR_FILES, "a data file")
        _refuse(context, () if built_in == BuiltIn.SVM else FOR_SVMS, "a data file or --problem svm")
    check_outputs(file or Path(), journal, plot)
    with shared.memory_advice():
        lengths = _lengths(",".join(steps)) if steps else DEFAULT_STEPS
        design, workers = (
            Design.checked(DEFAULT_RUNS if runs is None else runs, lengths, seed),
            Workers(jobs, scheduler),
        )
        usual = svm.SMALL_LAMBDA if file is None else defaults.LAMBDA
        settings = Settings(
            lam=validation.regularisation(usual if lam is None else lam, "--lambda"),
            batch_size=batch_size,
            project=project,
            intercept=intercept.is_regularised(),
            confidence=confidence,
            backend=backend.value,
        )
        c = None if c is None else validation.regularisation(c, "-C")
        rows, notes = svm.small_rows(), list[str]()
        if file is not None:
            reading = shared.read_options(context)
            with progress_bar() as show:
                rows, notes = _read(file, reading, scale.value, normalise_rows, show)
        for note in notes:
            _note(note)
        if c is not None:
            settings = replace(settings, lam=validation.regularisation(1 / (c * len(rows)), "1/(C·rows)"))
        problem: Problem = MeanEstimation(settings.confidence)
        if file is not None or built_in == BuiltIn.SVM:
            problem = svm.Pegasos.on(None if file is None else str(file), rows, settings)
        folder = (cache := user_folder()) and cache / "studies"
        with Collector(problem=problem, design=design, path=journal, folder=folder, note=_note) as collector:
            with progress_bar() as show:
                table = collector.collect(workers, lambda done: show("Running", done, design.runs))
                show("Finding the optimum", 0, 1)
                result = Study(analyse(problem, design, table, problem.optimum(), {}))
            try:
                if plot is not None:
                    save_plot(result.figure(), plot)
            finally:  # a full disk must not cost the report
                report = json.dumps(result.as_json() | {"notes": notes}, indent=2) if as_json else str(result)
                try:
                    print(report, flush=True)  # if that fails, the journal is kept
                except ClosedPipe:
                    collector.note = lambda _text: None
                    raise
    raise typer.Exit(EXIT_STATUS[result.verdict])
