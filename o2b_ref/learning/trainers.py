"""What `o2b train` asks of a method: a ``Trainer`` turns a data set into a ``Fit``, which reports and saves itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from scipy import sparse

from ..io.columns import title
from ..io.models import Model
from ..io.rules import KernelRule, Rule
from ..messages import printable, quoted
from ..reference.errors import InputError
from ..solvers import validation
from ..solvers.expansions import KernelModel
from ..solvers.kernels import Kernel
from .datasets import Dataset

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Progress = Callable[[str, int, int], None]  # the stage's name, the work done and the work in all


@dataclass(frozen=True)
class KernelChoice:
    """The kernel's options, checked before any data is read."""

    name: str
    gamma: float | None
    degree: int
    coef0: float
    cache_size: float

    def __post_init__(self) -> None:
        Kernel.of(self.name, 1, self.gamma, self.degree, self.coef0)
        validation.positive(self.cache_size, "--cache-size")

    def of(self, data: Dataset) -> Kernel:
        return Kernel.of(self.name, data.width, self.gamma, self.degree, self.coef0)


def kernel_rule(model: KernelModel) -> KernelRule:
    expansion = model._expansion
    return KernelRule(
        kernel=expansion.kernel.name,
        gamma=expansion.kernel.gamma,
        degree=expansion.kernel.degree,
        coef0=expansion.kernel.coef0,
        vectors=sparse.csr_array(expansion.vectors),
        coefficients=expansion.coefficients,
        intercept=model.intercept,
    )


def data_report(data: Dataset, kernel: Kernel) -> dict[str, Any]:
    parameters = {"rbf": ("gamma",), "poly": ("gamma", "degree", "coef0")}.get(kernel.name, ())
    return {
        "rows": data.rows,
        "features": data.width,
        "classes": list(data.classes),
        "scale": data.scaling,
        "normalise_rows": data.features.normalise_rows,
        "kernel": kernel.name,
        **{name: getattr(kernel, name) for name in parameters},
    }


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit(ABC):
    data: Dataset
    kernel: Kernel
    rule: Rule

    @abstractmethod
    def results(self) -> dict[str, Any]:
        """The method's own part of the JSON report."""

    @abstractmethod
    def lines(self) -> list[str]:
        """The method's own part of the printed report."""

    @abstractmethod
    def figure(self, title: str) -> "Figure": ...

    def preparation(self) -> list[str]:
        """What was done to the rows, in words."""
        return [
            *([f"{self.data.scaling} scaling"] if self.data.scaling != "none" else []),
            *(["normalised rows"] if self.data.features.normalise_rows else []),
            *([str(self.kernel)] if self.kernel.name != "linear" else []),
        ]

    def as_json(self) -> dict[str, Any]:
        return data_report(self.data, self.kernel) | self.results()

    def model(self) -> Model:
        table = self.data.file.table
        return Model(
            classes=self.data.classes,
            features=self.data.features,
            rule=self.rule,
            index_base=self.data.index_base,
            columns=None if table is None else table.columns,
            training=self.as_json(),
        )

    def __str__(self) -> str:
        data, table = self.data, self.data.file.table
        where = "" if table is None else f" in {title(table.columns.label or 0, table.columns.names)}"
        heading = (
            f"{data.file.source.name}: {data.rows:,} rows, {data.width:,} features, "
            f"classes {' and '.join(map(quoted, data.classes))}{where}"
        )
        return "\n".join([printable(heading), *self.lines()])


class Trainer(Protocol):
    @property
    def streams(self) -> bool:
        """Does it take the rows a chunk at a time?"""

    def fit(self, data: Dataset, show: Progress) -> Fit: ...


class NoModelError(InputError):
    """The data has no model of the kind asked for. ``report`` has the evidence, as JSON."""

    def __init__(self, message: str, report: dict[str, Any]) -> None:
        super().__init__(message)
        self.report = report
