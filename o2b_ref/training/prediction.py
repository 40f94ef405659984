"""Predicting the rows of a file, a chunk at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .metrics import ClassCounts, Residuals
from .models.model_files import Model
from .models.predictors import Tagger
from .options import ReadOptions
from .readers import labels
from .readers.chunks import Chunk, Floats, Integers, Matrix
from .readers.columns import Columns
from .readers.datafiles import DataFile
from .readers.sources import Source
from .readers.tagged_columns import TaggerSchema

_LISTED = 5  # unseen indices that the warning names
_WIDEST_TABLE = 10**6  # the columns that a table would need for a model trained on a LIBSVM file


class Results(NamedTuple):
    """The predictions for some consecutive rows."""

    labels: list[str]  # as the training file spells them; for a regression, the scores as text
    scores: list[float]
    lengths: list[int] | None  # of the sentences, for a tagger


class Prediction:
    """A model applied to a file. After ``results`` has run out, the metrics and the source's notes are complete."""

    def __init__(self, model: Model, source: Source, options: ReadOptions) -> None:
        self._model, self._source = model, source
        width = min(int(model.features.indices[-1]) + 1 - (model.schema.index_base or 0), _WIDEST_TABLE + 1)
        trained = model.schema.columns or Columns(width + 1, None, width, tuple(range(width)))
        usual, tagger = "libsvm" if model.schema.columns is None else "csv", None
        if isinstance(model.predictor, Tagger):
            known = {name: j for j, name in enumerate(model.predictor.names)}
            usual, tagger = "tagged", TaggerSchema(known, model.schema.classes, model.predictor.layout)
        options = options if model.schema.classes else replace(options, labels="numbers")
        self._file = DataFile(source, options, trained, usual, tagger)
        self.metrics = ClassCounts(model.schema.classes) if model.schema.classes else Residuals()
        self.rows = self._foreign_labels = 0
        self._unseen: set[int] = set()

    def _in_model_terms(self, chunk: Chunk) -> Matrix:
        """The rows in the model's indices: a table starts at its index base, and index 1 is a table's first feature."""
        X, base = chunk.X, self._model.schema.index_base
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

    def _compare(self, chunk: Chunk, chosen: Integers, scores: Floats) -> None:
        if isinstance(self.metrics, Residuals):
            self.metrics.add(labels.targets(chunk, self._file.number_format, self._source, required=False), scores)
            return
        truth = labels.places(chunk, self._model.schema.classes)
        foreign = (truth < 0) & np.array(list(map(bool, chunk.spellings)))[chunk.codes]
        self._foreign_labels += int(np.count_nonzero(foreign))
        is_tagger = self._file.tagged is not None
        counted = (truth >= 0) | (foreign & is_tagger)  # a word whose tag is new was tagged wrongly
        self.metrics.add(truth[counted], chosen[counted])

    def results(self) -> Iterator[Results]:
        model, classes, previous = self._model, self._model.schema.classes, None
        for chunk in self._file.chunks():
            X = self._in_model_terms(chunk)
            with np.errstate(all="ignore"):
                chosen, scores = model.predictor.predict(*model.features.split(X), chunk.spans)
            if not np.isfinite(scores).all():
                line = chunk.lines[np.argmin(np.isfinite(scores))]
                raise self._source.error("the row's values are so large that its score overflows", line)
            if chunk.spans is None and chunk.lines[-1] - (previous or chunk.lines[0] - 1) != len(scores):
                self._source.note("lines without data were skipped between rows, and have no label")
            previous = chunk.lines[-1]
            self.rows += len(scores)
            self._compare(chunk, chosen, scores)
            if self._file.format == "libsvm":
                found = model.features.unseen(X)[: _LISTED + 1] + (model.schema.index_base is None)
                self._unseen = set(sorted({*self._unseen, *found.tolist()})[: _LISTED + 1])
            values = scores.tolist()
            names = [classes[place] for place in chosen.tolist()] if classes else list(map(repr, values))
            yield Results(names, values, None if chunk.spans is None else np.diff(chunk.spans).tolist())
        self._conclude()

    def _conclude(self) -> None:
        if not self.rows:
            raise self._source.error("there is no row of data")
        if self._unseen:
            listed = ", ".join(map(str, sorted(self._unseen)[:_LISTED])) + " and more" * (len(self._unseen) > _LISTED)
            self._source.note(f"features unseen in training {self._model.predictor.unseen_features}: index {listed}")
        if 0 in self._unseen:
            self._source.note("the training file had no index 0; if its indices start at 1, these must too")
        if self._file.tagged is not None and self._foreign_labels == self.metrics.labelled > 0:
            raise self._source.error(
                "no line has one of the model's tags; give one word a line, and a blank line after each sentence; "
                "--label-column names the column of tags, and --ignore leaves a column out"
            )
        if self._foreign_labels:
            count = "two" if len(self._model.schema.classes) == 2 else len(self._model.schema.classes)
            self._source.note(
                f"{self._foreign_labels:,} rows have a label that is not one of the model's {count} classes"
                + ", and count as wrong" * (self._file.tagged is not None)
            )
