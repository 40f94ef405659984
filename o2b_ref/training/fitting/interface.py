"""What `o2b train` asks of a method: a ``Trainer`` turns a ``Task`` into a ``Fit``."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from ...errors import InputError
from ...solvers import validation
from ...solvers.dual.weights import scaled_gamma
from ...solvers.kernels.functions import Kernel
from ...solvers.rows import Indices, Rows
from ..datasets import Dataset, against_rest
from ..models.predictors import Predictor
from ..options import TrainOptions

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

Progress = Callable[[str, int, int], None]  # the stage's name, the work done and the work in all


@dataclass(frozen=True, eq=False)
class Task:
    """One problem for a solver: the class ``positive`` against the rest, or without one, the file's own labels.

    ``numbered`` has all the rows with their class numbers or targets, unless the file is streamed.
    """

    data: Dataset
    numbered: Rows | None
    positive: int | None

    @cached_property
    def rows(self) -> Rows:
        assert self.numbered is not None
        return self.numbered if self.positive is None else against_rest(self.numbered, self.positive)

    @cached_property
    def places(self) -> Indices:
        """Each row's place in the classes."""
        assert self.numbered is not None
        return self.numbered.y.astype(np.intp)

    def chunks(self) -> Iterator[Rows]:
        return self.data.chunks(self.positive) if self.numbered is None else iter([self.rows])

    def is_scaled(self) -> bool:
        return self.data.scaling != "none" or (self.numbered is not None and self.numbered.is_scaled())


def data_report(data: Dataset, kernel: Kernel) -> dict[str, Any]:
    """The part of the JSON report that describes the rows and the kernel."""
    parameters = {"rbf": ("gamma",), "poly": ("gamma", "degree", "coef0")}.get(kernel.name, ())
    return {
        "rows": data.rows,
        "features": data.width,
        "classes": list(data.classes),
        **({} if data.spans is None else {"sequences": data.examples}),
        "loss": data.loss,
        "scale": data.scaling,
        "normalise_rows": data.features.normalise_rows,
        "kernel": kernel.name,
        **{name: getattr(kernel, name) for name in parameters},
    }


def preparation(data: Dataset, kernel: Kernel) -> list[str]:
    """What was done to the rows, in words."""
    return [
        *([f"{data.scaling} scaling"] if data.scaling != "none" else []),
        *(["normalised rows"] if data.features.normalise_rows else []),
        *([str(kernel)] if kernel.name != "linear" else []),
    ]


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    """A solved task, and the method's own part of the report."""

    predictor: Predictor
    kernel: Kernel
    solver: str
    settings: dict[str, Any] = field(default_factory=dict)  # the part of the JSON that is the same for every class
    results: dict[str, Any]  # the rest of it
    lines: list[str]  # to print
    draw: Callable[["FigureBase", str], None]  # the plot, under a title
    plot_size: tuple[float, float] = (11, 4.6)  # in inches
    shortfall: str | None = None  # why training, which was to go on until the gap was small, did not get there
    notes: tuple[str, ...] = ()


class Trainer(ABC):
    """A method of training. Its constructor checks the options' values, before any data is read."""

    def __init__(self, options: TrainOptions) -> None:
        self.options = options
        Kernel.of(options.kernel, 1, options.fixed_gamma, options.degree, options.coef0)
        validation.positive(options.cache_size, "--cache-size")

    def kernel_for(self, task: Task) -> Kernel:
        """The kernel, with any γ that comes from the rows."""
        options, data, gamma = self.options, task.data, self.options.fixed_gamma
        if options.gamma == "scale" and options.kernel != "linear":
            rows = task.rows
            if rows.features != data.width:  # an index that never occurs is a column of zeros
                X = sparse.csr_array(rows.X)
                rows = Rows(sparse.csr_array((X.data, X.indices, X.indptr), shape=(len(rows), data.width)), rows.y)
            gamma = scaled_gamma(rows, data.sample_weights)
        return Kernel.of(options.kernel, data.width, gamma, options.degree, options.coef0)

    @abstractmethod
    def fit(self, task: Task, show: Progress) -> Fit: ...


class NoModelError(InputError):
    """The data has no model of the kind asked for. ``report`` has the evidence, as JSON."""

    def __init__(self, message: str, report: dict[str, Any]) -> None:
        super().__init__(message)
        self.report = report
