"""Training on a whole file: one task, or one for each class against the rest where the loss takes two classes."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..errors import InputError, LimitError
from ..messages import printable
from ..reference.errors import ConditionError
from ..solvers.rows import Rows
from .datasets import Dataset
from .fitting.adaboost import BoostingTrainer
from .fitting.dual import DualTrainer
from .fitting.interface import Fit, NoModelError, Progress, Task, Trainer
from .fitting.offsets import OffCentreColumns
from .fitting.pegasos import PegasosTrainer
from .metrics import ClassCounts, Residuals
from .models.predictors import one_vs_rest
from .options import ReadOptions
from .readers.sources import Source
from .report import Report, against_the_rest

TRAINERS: dict[str, type[Trainer]] = {"pegasos": PegasosTrainer, "dual": DualTrainer, "adaboost": BoostingTrainer}
TWO_CLASS_LOSSES = ("hinge", "logistic")
MOST_PLOTS = 30  # one for each class


def _fit_against_rest(trainer: Trainer, task: Task, name: str, show: Progress) -> Fit:
    """Fit one class's task, and name the class in the progress and in any error."""
    try:
        return trainer.fit(task, lambda stage, done, total: show(f"{stage}, class {printable(name)}", done, total))
    except NoModelError as error:
        raise NoModelError(f"{against_the_rest(name)}: {error}", error.report | {"class": name}) from None
    except (ConditionError, LimitError) as error:
        raise InputError(f"{against_the_rest(name)}: {error}") from None


def _report(data: Dataset, rows: Rows | None, fits: list[Fit]) -> Report:
    """Join the fits, and measure the result on the training rows."""
    predictor = fits[0].predictor if len(fits) == 1 else one_vs_rest([fit.predictor for fit in fits])
    settings, metrics = fits[0].settings, ClassCounts(data.classes) if data.classes else Residuals()
    penalised = settings.get("intercept_mode") == "regularised" and fits[0].kernel.name == "linear"
    off_centre = OffCentreColumns(len(data.features.indices)) if penalised and settings["C"] is not None else None
    for part in data.chunks(numbered=True) if rows is None else [rows]:
        with np.errstate(under="ignore"):
            chosen, scores = predictor.predict(part.X, np.zeros(len(part)), data.spans)
            if off_centre is not None:
                off_centre.add(part.X)
        if isinstance(metrics, ClassCounts):
            metrics.add(part.y.astype(np.int64), chosen)
        else:
            metrics.add(part.y, scores)
    remark = None if off_centre is None else off_centre.remark(settings["lambda"])
    return Report(data=data, fits=tuple(fits), predictor=predictor, metrics=metrics, off_centre=remark)


def train_on_file(trainer: Trainer, source: Source, reading: ReadOptions, show: Progress) -> Report:
    """Read the file and train a model on it. One pass with a linear model holds only a chunk at a time."""
    options = trainer.options
    stream = options.sampling == "one-pass" and options.kernel == "linear"
    data = Dataset(
        source,
        replace(reading, weight_column=options.weight_column),
        scaling=options.scale,
        normalise_rows=options.normalise_rows,
        stream=stream,
        loss=options.chosen_loss,
    )
    rows = None if stream and data.spans is None else data.take_rows(numbered=True)
    if data.loss not in TWO_CLASS_LOSSES or len(data.classes) == 2:
        fits = [trainer.fit(Task(data, rows, 1 if data.loss in TWO_CLASS_LOSSES else None), show)]
    elif options.plot and len(data.classes) > MOST_PLOTS:
        raise source.error(f"--plot draws up to {MOST_PLOTS} classes, not {len(data.classes):,}")
    else:
        fits = [_fit_against_rest(trainer, Task(data, rows, i), name, show) for i, name in enumerate(data.classes)]
    source.on_read = partial(show, "Scoring")
    return _report(data, rows, fits)
