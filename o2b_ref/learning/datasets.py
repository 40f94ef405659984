"""A training file as rows for a solver. A first pass checks every line, and finds the classes and the features."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..io import labels
from ..io.chunks import Chunk, Matrix, ReadOptions
from ..io.datafiles import DataFile
from ..io.features import ColumnSurvey
from ..io.sources import Source
from ..solvers.rows import EPSILON, Rows


class Dataset:
    """With ``stream``, no more than a chunk is ever in memory, and each use reads the file again."""

    def __init__(
        self,
        source: Source,
        options: ReadOptions,
        *,
        scaling: str = "none",
        normalise_rows: bool = False,
        stream: bool = False,
    ) -> None:
        self.file, self.scaling = DataFile(source, options), scaling
        self.census, survey = labels.Census(source, self.file.table is not None), ColumnSurvey(scaling)
        self._kept: list[Chunk] = []
        self._longest = 0.0
        for chunk in self.file.chunks():
            self.census.add(chunk)
            survey.add(chunk.X)
            if stream:
                self._longest = max(self._longest, float(Rows(chunk.X, np.ones(len(chunk.lines))).squared_norms.max()))
            else:
                self._kept.append(chunk)
        self.classes, self.rows = self.census.classes(), survey.rows
        self.features = survey.features(normalise_rows)
        if not len(indices := self.features.indices):
            raise source.error("no row has a feature")
        self.index_base = None if self.file.table is not None else min(1, int(indices[0]))
        self.width = int(indices[-1]) + 1 - (self.index_base or 0)

    def _rows(self, chunk: Chunk) -> Rows:
        return Rows(self.features.apply(chunk.X), labels.signs(chunk, self.classes))

    def chunks(self) -> Iterator[Rows]:
        return map(self._rows, self.file.chunks())

    def row_norm(self, intercept: bool) -> float:
        """R of a streamed file, as ``Rows.row_norm`` would bound it. Scaled columns cost one more pass."""
        features, count = self.features, len(self.features.indices)
        if features.normalise_rows:
            longest = 1 + 2 * (count + 4) * EPSILON
        elif features.divisors is None:
            longest = self._longest
        else:
            longest = max(float(rows.squared_norms.max()) for rows in self.chunks())
        return math.sqrt(longest + intercept + count * 2.0**-1022) * (1 + (count + 5) * EPSILON)

    def take_rows(self) -> Rows:
        """All the rows at once. The chunks are given up for them, so this works once."""
        parts = [self._rows(self._kept.pop()) for _ in range(len(self._kept))][::-1]
        matrices = [part.X for part in parts]
        dense = isinstance(matrices[0], np.ndarray)
        X: Matrix = np.vstack(matrices) if dense else sparse.csr_array(sparse.vstack(matrices, format="csr"))
        return Rows(X, np.concatenate([part.y for part in parts]))
