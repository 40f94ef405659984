"""What `o2b train` asks of a method: a ``Trainer`` turns a ``Task`` into a ``Fit``, which describes itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import numpy as np
from scipy import sparse

from ...errors import InputError
from ...solvers import validation
from ...solvers.dual.weights import scaled_gamma
from ...solvers.kernels.functions import Kernel
from ...solvers.rows import Indices, Rows
from ..datasets import Dataset, against_rest
from ..models.predictors import Predictor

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


@dataclass(frozen=True)
class KernelChoice:
    """The kernel's options, checked before any data is read. ``gamma`` may also be "scale" or "auto"."""

    name: str
    gamma: float | str
    degree: int
    coef0: float
    cache_size: float

    def __post_init__(self) -> None:
        Kernel.of(self.name, 1, None if isinstance(self.gamma, str) else self.gamma, self.degree, self.coef0)
        validation.positive(self.cache_size, "--cache-size")

    def of(self, task: Task) -> Kernel:
        data, gamma = task.data, None if isinstance(self.gamma, str) else self.gamma
        if self.gamma == "scale" and self.name != "linear":
            rows = task.rows
            if rows.features != data.width:  # an index that never occurs is a column of zeros
                X = sparse.csr_array(rows.X)
                rows = Rows(sparse.csr_array((X.data, X.indices, X.indptr), shape=(len(rows), data.width)), rows.y)
            gamma = scaled_gamma(rows, data.sample_weights)
        return Kernel.of(self.name, data.width, gamma, self.degree, self.coef0)


def data_report(data: Dataset, kernel: Kernel) -> dict[str, Any]:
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


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit(ABC):
    """A solved task. With a ``shortfall``, training was to go on until the gap was small, and did not get there."""

    plot_size: ClassVar[tuple[float, float]] = (11, 4.6)  # in inches

    data: Dataset
    kernel: Kernel
    predictor: Predictor
    solver: str
    shortfall: str | None = None
    notes: tuple[str, ...] = ()

    def options(self) -> dict[str, Any]:
        """The part of the JSON report that is the same for every class."""
        return {}

    @abstractmethod
    def results(self) -> dict[str, Any]:
        """The rest of the method's JSON report."""

    @abstractmethod
    def lines(self) -> list[str]:
        """The method's own part of the printed report."""

    @abstractmethod
    def draw(self, canvas: "FigureBase", title: str) -> None: ...

    def preparation(self) -> list[str]:
        """What was done to the rows, in words."""
        return [
            *([f"{self.data.scaling} scaling"] if self.data.scaling != "none" else []),
            *(["normalised rows"] if self.data.features.normalise_rows else []),
            *([str(self.kernel)] if self.kernel.name != "linear" else []),
        ]


class Trainer(Protocol):
    @property
    def streams(self) -> bool:
        """Does it take the rows a chunk at a time?"""

    def fit(self, task: Task, show: Progress) -> Fit: ...


class NoModelError(InputError):
    """The data has no model of the kind asked for. ``report`` has the evidence, as JSON."""

    def __init__(self, message: str, report: dict[str, Any]) -> None:
        super().__init__(message)
        self.report = report
