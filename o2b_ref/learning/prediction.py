"""Predicting the rows of a file, a chunk at a time."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..io import labels
from ..io.chunks import Chunk, Floats, Integers, Matrix, ReadOptions
from ..io.columns import Columns
from ..io.datafiles import DataFile
from ..io.models import Model
from ..io.sources import Source
from .deciders import decider

_LISTED = 5  # unseen indices that the warning names
_WIDEST_TABLE = 10**6  # the columns that a table would need for a model trained on a LIBSVM file


class Prediction:
    """After ``results`` has run out, the counts are complete and the source has its notes."""

    def __init__(self, model: Model, source: Source, options: ReadOptions) -> None:
        self._model, self._source, self._decider = model, source, decider(model.rule)
        width = min(int(model.features.indices[-1]) + 1 - (model.index_base or 0), _WIDEST_TABLE + 1)
        trained = model.columns or Columns(width + 1, None, width, tuple(range(width)))
        self._file = DataFile(source, options, trained, "libsvm" if model.columns is None else "csv")
        self.rows = self.labelled = self.correct = 0
        self._foreign_labels = 0
        self._unseen: set[int] = set()

    def _in_model_terms(self, chunk: Chunk) -> Matrix:
        """Across formats, a table's first feature is the model's index base, and index 1 is a table's first feature."""
        X, base = chunk.X, self._model.index_base
        if isinstance(X, np.ndarray) == (base is None):
            return X
        X = sparse.csr_array(X)
        if base is None and (X.indices == 0).any():
            line = chunk.lines[np.searchsorted(X.indptr, np.argmax(X.indices == 0), side="right") - 1]
            raise self._source.error(
                "the model was trained on a table, whose features are numbered from 1, not 0", line
            )
        shift = -1 if base is None else base
        return sparse.csr_array((X.data, X.indices + shift, X.indptr), shape=(X.shape[0], X.shape[1] + 1))

    def results(self) -> Iterator[tuple[Integers, Floats]]:
        """Each row's place in the model's classes, and its score."""
        model, previous = self._model, None
        for chunk in self._file.chunks():
            X = self._in_model_terms(chunk)
            with np.errstate(all="ignore"):
                chosen, scores = self._decider.decide(*model.features.split(X))
            if not np.isfinite(scores).all():
                line = chunk.lines[np.argmin(np.isfinite(scores))]
                raise self._source.error("the row's values are so large that its score overflows", line)
            if chunk.lines[-1] - (previous or chunk.lines[0] - 1) != len(scores):
                self._source.note("lines without data were skipped between rows, and have no label")
            previous = chunk.lines[-1]
            truth = labels.places(chunk, model.classes)
            self.rows += len(scores)
            self.labelled += int(np.count_nonzero(truth >= 0))
            self.correct += int(np.count_nonzero(truth == chosen))
            self._foreign_labels += int(
                np.count_nonzero((truth < 0) & np.array(list(map(bool, chunk.spellings)))[chunk.codes])
            )
            if self._file.table is None:
                found = model.features.unseen(X)[: _LISTED + 1] + (model.index_base is None)
                self._unseen = set(sorted({*self._unseen, *found.tolist()})[: _LISTED + 1])
            yield chosen, scores
        self._conclude()

    def _conclude(self) -> None:
        if not self.rows:
            raise self._source.error("there is no row of data")
        if self._unseen:
            listed = ", ".join(map(str, sorted(self._unseen)[:_LISTED])) + " and more" * (len(self._unseen) > _LISTED)
            self._source.note(f"features unseen in training {self._decider.unseen}: index {listed}")
        if 0 in self._unseen:
            self._source.note("the training file had no index 0; if its indices start at 1, these must too")
        if self._foreign_labels:
            self._source.note(f"{self._foreign_labels:,} rows have a label that is not one of the model's two classes")
