"""`o2b train`."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..training.options import ReadOptions, TrainOptions
from .learning import learning_command
from .options import Json
from .outputs import check_outputs, print_notes, save_plot
from .progress import progress_bar


@learning_command
def train(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="LIBSVM, CSV, TSV or tagged words; - for standard input.")
    ],
    *,
    options: TrainOptions,
    model: Annotated[Path | None, typer.Option(metavar="OUT", help="Save the model here.")] = None,
    as_json: Json = False,
    reading: ReadOptions,
) -> None:
    """Train an SVM or another model, and say how far it can be from the best one."""
    from ..training.fitting.interface import NoModelError
    from ..training.models import model_files
    from ..training.readers.sources import Source
    from ..training.train import TRAINERS, train_on_file

    check_outputs(file, model, options.plot)
    trainer = TRAINERS[options.chosen_solver](options)
    with Source(file, reading.encoding) as source, progress_bar() as show:
        source.on_read = partial(show, "Reading")
        try:
            report = train_on_file(trainer, source, reading, show)
        except NoModelError as error:
            if as_json:
                print(json.dumps(error.report | {"notes": list(source.notes)}, indent=2))
            raise
    notes = [*report.notes, *source.notes]
    print_notes(*notes)
    try:
        if model is not None:
            model_files.save(report.model(), model)
        if options.plot is not None:
            save_plot(report.figure(file.name), options.plot)
    finally:  # a full disk must not cost the report
        print(json.dumps(report.as_json() | {"notes": notes}, indent=2) if as_json else report)
