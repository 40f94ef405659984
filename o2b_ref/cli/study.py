"""`o2b study`."""

import json
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..audit.cache import user_folder
from ..errors import InputError
from ..messages import quoted
from ..training.options import ReadOptions, SvmOptions, count, is_regularised
from .learning import PegasosIntercept, learning_command
from .options import Json
from .outputs import check_outputs, print_notes, save_plot
from .progress import progress_bar
from .streams import ClosedPipe

if TYPE_CHECKING:
    from ..solvers.rows import Rows

EXIT_STATUS = {"passed": 0, "failed": 1, "inconclusive": 3}
FOR_FILES = ("scale", "normalise_rows", *(field.name for field in fields(ReadOptions)))
FOR_SVMS = ("lam", "c", "intercept", "batch_size", "project", "backend")


def _refuse(context: typer.Context, names: tuple[str, ...], need: str) -> None:
    """Refuse each of these options if it was given, as it would have no effect."""
    for option in context.command.params:
        if option.name in names and getattr(context.get_parameter_source(option.name), "name", "") == "COMMANDLINE":
            raise InputError(f"{'/'.join([*option.opts, *option.secondary_opts])} needs {need}")


def _lengths(text: str) -> list[int]:
    try:
        return [count(part.strip()) for part in text.split(",")]
    except (ValueError, typer.BadParameter):
        raise InputError(f"--steps takes whole numbers such as 10,1000,1e5, not {quoted(text)}") from None


def _read(file: Path, reading: ReadOptions, options: SvmOptions) -> tuple["Rows", list[str]]:
    """The file's rows, and the reader's notes."""
    from ..training.datasets import Dataset
    from ..training.readers.sources import Source

    with Source(file, reading.encoding) as source, progress_bar() as show:
        source.on_read = partial(show, "Reading")
        data = Dataset(source, reading, scaling=options.scale, normalise_rows=options.normalise_rows)
        return data.take_rows(), list(source.notes)


@learning_command
def study(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A data file, as for train. Or use --problem.")
    ] = None,
    built_in: Annotated[
        Literal["mean", "svm"] | None,
        typer.Option("--problem", help="With a known optimum; 'mean' by default. 'svm' defaults to --lambda 0.25."),
    ] = None,
    runs: Annotated[
        int | None, typer.Option(metavar="N", parser=count, help="The runs at each T; 400 by default.")
    ] = None,
    steps: Annotated[
        list[str] | None, typer.Option(metavar="T,T,...", help="The lengths of a run; 10,100,1e3,1e4,1e5 by default.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="The runs at once. By default, one a core.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, such as tcp://HOST:8786.")
    ] = None,
    journal: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Keep the runs here, to resume or extend the study.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="OUT", help="Plot against T: .png, .svg or .pdf.")] = None,
    as_json: Json = False,
    intercept: PegasosIntercept = "none",
    *,
    options: SvmOptions,
    reading: ReadOptions,
) -> None:
    """Count how often each bound fails in seeded runs, and measure how loose it is.

    Exit with 0 if only deliberately invalid bounds are flagged, 1 if another is, 3 if none is, and 2 on bad input.
    """
    from ..solvers import defaults
    from ..solvers.settings import Settings
    from ..study import Study, svm
    from ..study.analysis import analyse
    from ..study.collecting import Collector
    from ..study.design import DEFAULT_RUNS, DEFAULT_STEPS, Design
    from ..study.mean import MeanEstimation
    from ..study.problem import Problem
    from ..study.workers import Workers

    if file is not None and built_in is not None:
        raise InputError("give a file or --problem, not both")
    if file is None:
        _refuse(context, FOR_FILES, "a data file")
        _refuse(context, () if built_in == "svm" else FOR_SVMS, "a data file or --problem svm")
    check_outputs(file or Path(), journal, plot)
    lengths = _lengths(",".join(steps)) if steps else DEFAULT_STEPS
    design = Design.checked(DEFAULT_RUNS if runs is None else runs, lengths, options.seed)
    workers = Workers(jobs, scheduler)
    settings = Settings(
        lam=svm.SMALL_LAMBDA if file is None else defaults.LAMBDA,
        batch_size=options.batch_size,
        project=options.project,
        intercept=is_regularised(intercept),
        confidence=options.confidence,
        backend=options.backend,
    )
    rows, notes = (svm.small_rows(), []) if file is None else _read(file, reading, options)
    print_notes(*notes)
    problem: Problem = MeanEstimation(settings.confidence)
    if file is not None or built_in == "svm":
        settings = replace(settings, lam=options.lam_for(len(rows), settings.lam))
        problem = svm.Pegasos.on(None if file is None else str(file), rows, settings)
    folder = (cache := user_folder()) and cache / "studies"
    with Collector(problem=problem, design=design, path=journal, folder=folder, note=print_notes) as collector:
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
