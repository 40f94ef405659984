"""How well a model's predictions agree with the labels: for each class, or as the error of a regression."""

import math
from typing import Any

import numpy as np

from ..messages import printable
from .readers.chunks import Floats, Integers

_WIDEST_NAME = 30


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


class ClassCounts:
    """For each class: its ``rows``, the rows ``predicted`` to be of it, and of those the ``right`` ones."""

    def __init__(self, classes: tuple[str, ...]) -> None:
        self.classes = classes
        self.rows, self.predicted, self.right = np.zeros((3, len(classes)), dtype=np.int64)

    def add(self, truth: Integers, chosen: Integers) -> None:
        """Count rows by their places in ``classes``. A ``truth`` of −1 is another label, and always counts as wrong."""
        self.rows += np.bincount(truth[truth >= 0], minlength=len(self.classes))
        self.predicted += np.bincount(chosen, minlength=len(self.classes))
        self.right += np.bincount(chosen[chosen == truth], minlength=len(self.classes))

    @property
    def labelled(self) -> int:
        return int(self.predicted.sum())

    def missed(self) -> list[str]:
        """The classes that have rows, of which none is found."""
        return [self.classes[place] for place in np.flatnonzero((self.rows > 0) & (self.right == 0))]

    def _per_class(self) -> list[dict[str, Any]]:
        counts = zip(self.classes, self.rows.tolist(), self.predicted.tolist(), self.right.tolist(), strict=True)
        return [
            {
                "class": name,
                "rows": rows,
                "predicted": predicted,
                "right": right,
                "recall": _share(right, rows),
                "precision": _share(right, predicted),
                "f1": _share(2 * right, rows + predicted),
            }
            for name, rows, predicted, right in counts
        ]

    def as_json(self) -> dict[str, Any]:
        """The accuracy and the figures of each class, which are None without labels."""
        accuracy = _share(int(self.right.sum()), self.labelled)
        return {"accuracy": accuracy, "per_class": self._per_class() if self.labelled else None}

    def __str__(self) -> str:
        right, names = int(self.right.sum()), [printable(name[:_WIDEST_NAME]) for name in self.classes]
        width = max(len("class"), *map(len, names))
        lines = [
            f"accuracy: {right / self.labelled:.2%} ({right:,} of {self.labelled:,})",
            f"  {'class':{width}}{'rows':>12}{'predicted':>12}{'recall':>11}{'precision':>11}{'F1':>9}",
        ]
        for name, each in zip(names, self._per_class(), strict=True):
            recall, precision, f1 = ("-" if (x := each[key]) is None else f"{x:.2%}" for key in list(each)[-3:])
            lines.append(f"  {name:{width}}{each['rows']:12,}{each['predicted']:12,}{recall:>11}{precision:>11}{f1:>9}")
        return "\n".join(lines)


class Residuals:
    """The errors of a regression."""

    def __init__(self) -> None:
        self.labelled, self._norm = 0, 0.0

    def add(self, targets: Floats, predictions: Floats) -> None:
        """Add the rows' errors. A target of NaN is a row without one."""
        errors = (predictions - targets)[~np.isnan(targets)].tolist()
        self.labelled, self._norm = self.labelled + len(errors), math.hypot(self._norm, *errors)

    def as_json(self) -> dict[str, Any]:
        """The root mean squared error, which is None without targets."""
        return {"accuracy": None, "rmse": self._norm / math.sqrt(self.labelled) if self.labelled else None}

    def __str__(self) -> str:
        return f"root mean squared error: {self.as_json()['rmse']:.6g} ({self.labelled:,} rows)"
