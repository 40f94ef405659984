"""Training on a file, and the report of it."""

from dataclasses import dataclass, replace
from typing import Any

from ..io.columns import title
from ..io.models import Model
from ..messages import printable, quoted
from ..solvers.feeds import Feed, InMemory, Stream
from ..solvers.settings import Settings
from ..solvers.training import Run, Training
from .datasets import Dataset

_ORDER = {
    "replacement": "drawn with replacement",
    "one-pass": "in one pass",
    "epochs": "in shuffled epochs",
    "given": "in the file's order",
}
_ITERATE = {"average": "the average of the iterates", "weighted": "the t-weighted average", "last": "the last iterate"}


def _objection(data: Dataset) -> str | None:
    """What the file itself shows against a bound on unseen data."""
    if data.features.divisors is not None:
        return "the columns were scaled by these same rows, so the rows are no longer independent draws"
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


@dataclass(frozen=True)
class Fit:
    data: Dataset
    run: Run
    training: Training
    scaling: str

    @property
    def c(self) -> float:
        return 1 / (self.run.settings.lam * self.data.rows)

    def as_json(self) -> dict[str, Any]:
        settings, certificate = self.run.settings, self.training.certificate
        return {
            "rows": self.data.rows,
            "features": self.data.width,
            "classes": list(self.data.classes),
            "solver": "pegasos",
            "lambda": settings.lam,
            "C": self.c,
            "steps": certificate.steps,
            "batch_size": settings.batch_size,
            "sampling": settings.sampling,
            "iterate": settings.iterate,
            "project": settings.project,
            "scale": self.scaling,
            "normalise_rows": self.data.features.normalise_rows,
            "seed": settings.seed,
            "backend": self.run.backend,
            "intercept": self.training.intercept,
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

    def model(self) -> Model:
        table = self.data.file.table
        return Model(
            classes=self.data.classes,
            features=self.data.features,
            weights=self.training.weights,
            intercept=self.training.intercept,
            index_base=self.data.index_base,
            columns=None if table is None else table.columns,
            training=self.as_json(),
        )

    def __str__(self) -> str:
        data, settings, table = self.data, self.run.settings, self.data.file.table
        negative, positive = map(quoted, data.classes)
        where = "" if table is None else f" in {title(table.columns.label or 0, table.columns.names)}"
        extras = [
            *(["a regularised intercept"] if settings.intercept else []),
            *([f"{self.scaling} scaling"] if self.scaling != "none" else []),
            *(["normalised rows"] if data.features.normalise_rows else []),
            *([] if settings.project else ["no projection"]),
        ]
        batch = "one row" if settings.batch_size == 1 else f"{settings.batch_size:,} rows"
        lines = [
            f"{data.file.source.name}: {data.rows:,} rows, {data.width:,} features, "
            f"classes {negative} and {positive}{where}",
            f"PEGASOS with {', '.join([f'λ = {settings.lam:.6g} (C = {self.c:.6g})', *extras])}",
            f"{self.training.certificate.steps:,} steps of {batch}, {_ORDER[settings.sampling]}; "
            f"the model is {_ITERATE[settings.iterate]}",
        ]
        return "\n".join([*map(printable, lines), "", str(self.training.certificate)])
