"""Training on a whole file, one class against the rest where the loss takes two, and the report of it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import InputError, LimitError
from ...messages import printable, quoted
from ...reference.errors import ConditionError
from ...solvers.certificates.certificate import sentence
from ...solvers.certificates.rounding import rounded_up
from ...solvers.rows import Rows
from ..datasets import Dataset
from ..metrics import ClassCounts, Residuals
from ..models.model_files import Model, Schema
from ..models.predictors import Predictor, one_vs_rest
from ..readers.columns import title
from .interface import Fit, NoModelError, Progress, Task, Trainer, data_report
from .offsets import Offsets

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TWO_CLASS_LOSSES = ("hinge", "logistic")
MOST_PLOTS = 30  # one for each class
_LISTED = 5  # classes that a remark names


def _against_rest(name: str) -> str:
    return f"class {quoted(name)} against the rest"


@dataclass(frozen=True, eq=False, kw_only=True)
class Report:
    """``fits`` has one member, or one for each class. ``quality`` is that of the ``predictor`` on the training rows."""

    data: Dataset
    fits: tuple[Fit, ...]
    predictor: Predictor
    quality: ClassCounts | Residuals
    offset: str | None  # a remark on columns that a regularised intercept does not suit

    def _of_each(self, texts: list[str | None]) -> list[str]:
        """The texts that the fits have, each with its class if there are several."""
        if len(self.fits) == 1:
            return list(filter(None, texts))
        return [
            f"for {_against_rest(name)}, {text}" for name, text in zip(self.data.classes, texts, strict=True) if text
        ]

    @property
    def shortfalls(self) -> list[str]:
        return self._of_each([fit.shortfall for fit in self.fits])

    @property
    def notes(self) -> list[str]:
        own = self._of_each(["; ".join(fit.notes) for fit in self.fits])
        return [*self.shortfalls, *own, *filter(None, [self.offset])]

    def _totals(self) -> dict[str, Any]:
        """The classes' problems share no weight, so together they minimise the sum of their objectives."""
        each: list[dict[str, Any]] = [
            {"class": name, "solver": fit.solver} | fit.results() for name, fit in self._by_class()
        ]
        if "objective" not in each[0]:
            return {"against_rest": each}
        return {
            "objective": math.fsum(result["objective"] for result in each),
            "duality_gap": rounded_up(sum((Fraction(result["duality_gap"]) for result in each), Fraction(0))),
            "against_rest": each,
        }

    def _by_class(self) -> list[tuple[str, Fit]]:
        return list(zip(self.data.classes, self.fits, strict=True))

    def as_json(self) -> dict[str, Any]:
        first = self.fits[0]
        return {
            "shortfall": "; ".join(self.shortfalls) or None,
            **data_report(self.data, first.kernel),
            "solver": next((fit.solver for fit in self.fits if fit.solver != "pegasos"), "pegasos"),
            **first.options(),
            **(first.results() if len(self.fits) == 1 else self._totals()),
            **self.quality.as_json(),
        }

    def model(self) -> Model:
        table = self.data.file.table
        columns = None if table is None else table.columns
        schema = Schema(
            classes=self.data.classes, index_base=self.data.index_base, columns=columns, training=self.as_json()
        )
        return Model(schema, self.data.features, self.predictor)

    def figure(self, name: str) -> "Figure":
        from matplotlib.figure import Figure

        width, height = self.fits[0].plot_size
        result = Figure(figsize=(width, height * len(self.fits)), layout="constrained")
        if len(self.fits) == 1:
            self.fits[0].draw(result, name)
        else:
            for canvas, (label, fit) in zip(
                np.ravel(result.subfigures(len(self.fits), squeeze=False)), self._by_class(), strict=True
            ):
                fit.draw(canvas, f"{name}, {_against_rest(label)}")
        return result

    def _heading(self) -> str:
        data, table = self.data, self.data.file.table
        where = "" if table is None else f" in {title(table.columns.label or 0, table.columns.names)}"
        size = f"{data.rows:,} rows" if data.spans is None else f"{data.examples:,} sentences, {data.rows:,} words"
        labels = f"{len(data.classes):,} classes" if data.classes else "targets"
        if len(data.classes) == 2:
            labels = f"classes {' and '.join(map(quoted, data.classes))}"
        return printable(f"{data.file.source.name}: {size}, {data.width:,} features, {labels}{where}")

    def _missed(self) -> list[str]:
        if not isinstance(self.quality, ClassCounts) or not (missed := self.quality.missed()):
            return []
        names = ", ".join(map(quoted, missed[:_LISTED])) + " and more" * (len(missed) > _LISTED)
        remark = f"the model finds no row of {'class' if len(missed) == 1 else 'the classes'} {names}"
        counts = dict(zip(self.data.classes, self.data.class_rows, strict=True))
        rare = any(2 * counts[name] < max(counts.values()) for name in missed)
        weighable = self.data.loss in ("hinge", "multiclass") and not self.fits[0].options().get("class_weight")
        if rare and weighable and self.fits[0].solver != "adaboost":
            remark += "; the dual solver, with --class-weight balanced, gives a rare class as much say as the others"
        return [sentence(printable(remark))]

    def __str__(self) -> str:
        lines = [*(sentence(printable(text)) for text in self.shortfalls), self._heading()]
        if len(self.fits) == 1:
            lines += self.fits[0].lines()
        else:
            lines.append("Each class is trained against the rest, and the highest score wins.")
            for name, fit in self._by_class():
                lines += ["", printable(f"Class {quoted(name)} against the rest:"), *fit.lines()]
        return "\n".join([*lines, "", f"Training {self.quality}", *self._missed()])


def _fit_against_rest(trainer: Trainer, task: Task, name: str, show: Progress) -> Fit:
    """An error that only this class's problem has names the class."""
    try:
        return trainer.fit(task, lambda stage, done, total: show(f"{stage}, class {printable(name)}", done, total))
    except NoModelError as error:
        raise NoModelError(f"{_against_rest(name)}: {error}", error.report | {"class": name}) from None
    except (ConditionError, LimitError) as error:
        raise InputError(f"{_against_rest(name)}: {error}") from None


def _quality(
    data: Dataset, rows: Rows | None, predictor: Predictor, offsets: Offsets | None
) -> ClassCounts | Residuals:
    quality = ClassCounts(data.classes) if data.classes else Residuals()
    for part in data.chunks(numbered=True) if rows is None else [rows]:
        with np.errstate(under="ignore"):
            chosen, scores = predictor.predict(part.X, np.zeros(len(part)), data.spans)
            if offsets is not None:
                offsets.add(part.X)
        if isinstance(quality, ClassCounts):
            quality.add(part.y.astype(np.int64), chosen)
        else:
            quality.add(part.y, scores)
    return quality


def train(trainer: Trainer, data: Dataset, show: Progress, *, plot: bool = False) -> Report:
    rows = None if trainer.streams and data.spans is None else data.take_rows(numbered=True)
    if data.loss not in TWO_CLASS_LOSSES or len(data.classes) == 2:
        fits = [trainer.fit(Task(data, rows, 1 if data.loss in TWO_CLASS_LOSSES else None), show)]
    elif plot and len(data.classes) > MOST_PLOTS:
        raise data.file.source.error(f"--plot draws up to {MOST_PLOTS} classes, not {len(data.classes):,}")
    else:
        fits = [_fit_against_rest(trainer, Task(data, rows, i), name, show) for i, name in enumerate(data.classes)]
    predictor = fits[0].predictor if len(fits) == 1 else one_vs_rest([fit.predictor for fit in fits])
    data.file.source.on_read = lambda done, size: show("Scoring", done, size)
    options = fits[0].options()
    penalised = options.get("intercept_mode") == "regularised" and fits[0].kernel.name == "linear"
    offsets = Offsets(len(data.features.indices)) if penalised and options["C"] is not None else None
    quality = _quality(data, rows, predictor, offsets)
    offset = None if offsets is None else offsets.remark(options["lambda"])
    return Report(data=data, fits=tuple(fits), predictor=predictor, quality=quality, offset=offset)
