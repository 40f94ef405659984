"""A training file as rows for a solver. A first pass checks every line, and finds the classes and the features."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from ..solvers.rows import EPSILON, Rows
from .models.features import ColumnStatistics
from .options import ReadOptions
from .readers import labels
from .readers.chunks import Chunk, Floats, Matrix
from .readers.datafiles import DataFile
from .readers.sources import Source

_LABELS = {"multiclass": "many", "sequence": "many", "squared": "numbers"}


def against_rest(rows: Rows, positive: int) -> Rows:
    """From rows with class numbers, the same matrix with +1 for the class ``positive`` and −1 for all others."""
    return Rows(rows.X, np.where(rows.y == positive, 1.0, -1.0))


class Dataset:
    """A checked training file.

    With ``stream``, no more than a chunk is ever in memory, and each use reads the file again.

    Without a ``loss``, the file shows which it needs: "hinge", "multiclass" or "sequence". Every loss but "squared"
    takes any number of classes. ``sample_weights`` has a number for each row, if the options name such a column.
    """

    def __init__(
        self,
        source: Source,
        options: ReadOptions,
        *,
        scaling: str = "none",
        normalise_rows: bool = False,
        stream: bool = False,
        loss: str | None = "hinge",
    ) -> None:
        expected = _LABELS.get(loss or "", "any")
        if loss == "sequence" and options.format is None:
            options = replace(options, format="tagged")
        self.file, self.scaling = DataFile(source, replace(options, labels=expected)), scaling
        if self.file.tagged is not None:
            if loss not in (None, "sequence") or scaling != "none" or normalise_rows:
                raise source.error("a tagged file trains with --loss sequence alone, without a kernel or any scaling")
            loss, expected, stream = "sequence", "many", False
        elif loss == "sequence":
            raise source.error("--loss sequence needs --format tagged")
        counter, statistics = (
            labels.LabelCounter(source, self.file.table is not None, expected),
            ColumnStatistics(scaling),
        )
        self._kept: list[Chunk] = []
        self._longest, weights = 0.0, list[Floats]()
        for chunk in self.file.chunks():
            if loss == "squared":
                labels.targets(chunk, self.file.number_format, source, required=True)
            else:
                counter.add(chunk)
            statistics.add(chunk.X)
            if chunk.weights is not None:
                weights.append(chunk.weights)
            if stream:
                self._longest = max(self._longest, float(Rows(chunk.X, np.ones(len(chunk.lines))).squared_norms.max()))
            else:
                self._kept.append(chunk)
        self.classes, self.rows = (
            () if loss == "squared" and statistics.rows else counter.classes(),
            statistics.rows,
        )
        self.class_rows = counter.counts()  # in the order of ``classes``
        self.sample_weights = np.concatenate(weights) if weights else None
        if self.sample_weights is not None and not self.sample_weights.any():
            raise source.error("every row has the weight 0")
        self.loss = loss or ("hinge" if len(self.classes) == 2 else "multiclass")
        lengths = [np.diff(chunk.spans) for chunk in self._kept if chunk.spans is not None]
        self.spans = np.append(0, np.concatenate(lengths).cumsum()) if lengths else None  # as in a ``Chunk``
        self.examples = self.rows if self.spans is None else len(self.spans) - 1
        self.features = statistics.features(normalise_rows)
        if not len(indices := self.features.indices):
            raise source.error("no row has a feature")
        self.index_base = None if self.file.table is not None else min(1, int(indices[0]))
        self.width = int(indices[-1]) + 1 - (self.index_base or 0)

    def _rows(self, chunk: Chunk, numbered: bool) -> Rows:
        if self.loss == "squared":
            y = labels.targets(chunk, self.file.number_format, self.file.source, required=True)
        elif numbered or self.loss in ("multiclass", "sequence"):
            y = labels.places(chunk, self.classes).astype(float)
        elif len(self.classes) == 2:
            y = labels.signs(chunk, self.classes)
        else:
            raise self.file.source.error(f"there are {len(self.classes):,} classes, and this training needs two")
        return Rows(self.features.apply(chunk.X), y)

    def chunks(self, positive: int | None = None, *, numbered: bool = False) -> Iterator[Rows]:
        """The rows in the file's order, labelled as by ``take_rows``, or with class ``positive`` against the rest."""
        for chunk in self.file.chunks():
            rows = self._rows(chunk, numbered or positive is not None)
            yield rows if positive is None else against_rest(rows, positive)

    def row_norm(self, intercept: bool) -> float:
        """R of a streamed file, as ``Rows.row_norm`` would bound it. Scaled columns cost one more pass."""
        features, count = self.features, len(self.features.indices)
        if features.normalise_rows:
            longest = 1 + 2 * (count + 4) * EPSILON
        elif features.divisors is None:
            longest = self._longest
        else:
            longest = max(float(rows.squared_norms.max()) for rows in self.chunks(numbered=True))
        return math.sqrt(longest + intercept + count * 2.0**-1022) * (1 + (count + 5) * EPSILON)

    def take_rows(self, *, numbered: bool = False) -> Rows:
        """All the rows at once. The chunks are given up for them, so a second call reads the file again.

        ``y`` holds the targets of a regression; each row's place in ``classes`` if ``numbered`` or if the loss is
        "multiclass" or "sequence"; and otherwise the signs of two classes.
        """
        parts = [self._rows(self._kept.pop(), numbered) for _ in range(len(self._kept))][::-1]
        parts = parts or list(self.chunks(numbered=numbered))
        matrices = [part.X for part in parts]
        dense = isinstance(matrices[0], np.ndarray)
        X: Matrix = np.vstack(matrices) if dense else sparse.csr_array(sparse.vstack(matrices, format="csr"))
        return Rows(X, np.concatenate([part.y for part in parts]))
