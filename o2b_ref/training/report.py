"""The report of a training run, as text, JSON, a plot or a model to save."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from ..messages import printable, quoted
from ..solvers.certificates.certificate import sentence
from ..solvers.certificates.rounding import rounded_up
from .datasets import Dataset
from .fitting.interface import Fit, data_report
from .metrics import ClassCounts, Residuals
from .models.model_files import Model, Schema
from .models.predictors import Predictor
from .readers.columns import title

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LISTED = 5  # classes that a remark names


def against_the_rest(name: str) -> str:
    return f"class {quoted(name)} against the rest"


@dataclass(frozen=True, eq=False, kw_only=True)
class Report:
    """``fits`` has one member, or one for each class. ``metrics`` measures the ``predictor`` on the training rows."""

    data: Dataset
    fits: tuple[Fit, ...]
    predictor: Predictor
    metrics: ClassCounts | Residuals
    off_centre: str | None  # a remark on columns that a regularised intercept does not suit

    def _of_each(self, texts: list[str | None]) -> list[str]:
        """The texts that the fits have, each with its class if there are several."""
        if len(self.fits) == 1:
            return list(filter(None, texts))
        return [
            f"for {against_the_rest(name)}, {text}" for name, text in zip(self.data.classes, texts, strict=True) if text
        ]

    @property
    def shortfalls(self) -> list[str]:
        return self._of_each([fit.shortfall for fit in self.fits])

    @property
    def notes(self) -> list[str]:
        own = self._of_each(["; ".join(fit.notes) for fit in self.fits])
        return [*self.shortfalls, *own, *filter(None, [self.off_centre])]

    def _totals(self) -> dict[str, Any]:
        """Each class's results, and their sums: the problems share no weight, so they minimise the summed objective."""
        each: list[dict[str, Any]] = [
            {"class": name, "solver": fit.solver} | fit.results for name, fit in self._by_class()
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
            **first.settings,
            **(first.results if len(self.fits) == 1 else self._totals()),
            **self.metrics.as_json(),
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
                fit.draw(canvas, f"{name}, {against_the_rest(label)}")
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
        if not isinstance(self.metrics, ClassCounts) or not (missed := self.metrics.missed()):
            return []
        names = ", ".join(map(quoted, missed[:_LISTED])) + " and more" * (len(missed) > _LISTED)
        remark = f"the model finds no row of {'class' if len(missed) == 1 else 'the classes'} {names}"
        counts = dict(zip(self.data.classes, self.data.class_rows, strict=True))
        rare = any(2 * counts[name] < max(counts.values()) for name in missed)
        weighable = self.data.loss in ("hinge", "multiclass") and not self.fits[0].settings.get("class_weight")
        if rare and weighable and self.fits[0].solver != "adaboost":
            remark += "; the dual solver, with --class-weight balanced, gives a rare class as much say as the others"
        return [sentence(printable(remark))]

    def __str__(self) -> str:
        lines = [*(sentence(printable(text)) for text in self.shortfalls), self._heading()]
        if len(self.fits) == 1:
            lines += self.fits[0].lines
        else:
            lines.append("Each class is trained against the rest, and the highest score wins.")
            for name, fit in self._by_class():
                lines += ["", printable(f"Class {quoted(name)} against the rest:"), *fit.lines]
        return "\n".join([*lines, "", f"Training {self.metrics}", *self._missed()])
