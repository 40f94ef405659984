"""``train_structured``: models of several classes and of label sequences."""

from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import InputError
from .. import validation
from ..certificates.certificate import Certificate
from ..rows import Floats, Indices
from ..settings import Settings
from .chains import decode
from .problems import structured_problem
from .run import Run


def _spans(lengths: ArrayLike, rows: int) -> Indices:
    sizes = validation.shaped(lengths, "lengths", "(sequences,)", 1)
    if sizes.dtype.kind not in "iu" or sizes.min() < 1:
        raise InputError("lengths must hold integers of at least 1")
    if (total := sum(sizes.tolist())) != rows:
        raise InputError(f"the lengths add up to {total}, but X has {rows} rows")
    return np.append(0, sizes.astype(np.intp).cumsum())


def _labels(y: ArrayLike) -> NDArray[Any]:
    """They are tested as given, because NumPy turns a number among texts into a text."""
    labels = validation.shaped(y, "y", "(rows,)", 1)
    given = y.tolist() if isinstance(y, np.ndarray) else np.asarray(y, dtype=object).tolist()
    if any(isinstance(label, Number) and label != label for label in given):
        raise InputError("a label is NaN")
    if not any(all(isinstance(label, kind) for label in given) for kind in (str, bytes, Number | np.bool_)):
        raise InputError("the labels must be all numbers or all texts")
    return labels


@dataclass(frozen=True, eq=False, kw_only=True)
class StructuredTraining:
    """A row's scores are x·``weights`` + ``intercepts``. In a sequence, label b after a adds ``transitions[a, b]``."""

    classes: NDArray[Any]  # sorted; a label's place here is its column
    weights: Floats
    intercepts: Floats
    transitions: Floats | None
    certificate: Certificate

    def predict(self, X: object, lengths: ArrayLike | None = None) -> NDArray[Any]:
        """A label for each row. A model of sequences needs their ``lengths``."""
        if (lengths is None) != (self.transitions is None):
            raise InputError("give lengths if and only if the model was trained on sequences")
        scores = validation.new_rows(X, len(self.weights)) @ self.weights + self.intercepts
        if lengths is None or self.transitions is None:
            return np.asarray(self.classes[scores.argmax(axis=1)])
        return np.asarray(self.classes[decode(scores, self.transitions, _spans(lengths, len(scores)))])


def unpacked(w: Floats, certificate: Certificate, classes: ArrayLike, features: int, run: Run) -> StructuredTraining:
    """The model that a run's flat weights stand for."""
    matrix = w.reshape(-1, len(names := np.asarray(classes)))
    intercept, sequences = run.settings.intercept, run.certifier.objective.loss == "sequence"
    return StructuredTraining(
        classes=names,
        weights=matrix[:features],
        intercepts=matrix[features] if intercept else np.zeros(len(names)),
        transitions=matrix[features + intercept :] if sequences else None,
        certificate=certificate,
    )


def train_structured(
    X: object, y: ArrayLike, lam: float, *, lengths: ArrayLike | None = None, **settings: Any
) -> StructuredTraining:
    """Minimise λ‖w‖²/2 + the mean max-margin loss of several classes or of label sequences, and certify the result.

    Parameters
    ----------
    X, lam
        As in `train`.
    y : array of shape (rows,)
        The labels: all numbers or all texts.
    lengths : integer array, optional
        Consecutive rows form sequences of these lengths. Without it, each row is an example.
    **settings
        The other fields of `Settings`.

    Examples
    --------
    >>> X = [[1, 0], [0, 1], [-1, -1]]
    >>> train_structured(X, ["a", "b", "c"], 0.1, steps=1000).predict(X).tolist()
    ['a', 'b', 'c']
    """
    checked, labels = Settings(lam=lam, **settings), _labels(y)
    try:
        classes, places = np.unique(labels, return_inverse=True)
    except TypeError:
        raise InputError("the labels must be all numbers or all texts") from None
    if len(classes) < 2:
        raise InputError(f"every row has the label {classes.tolist()[0]!r}, and training needs two classes")
    rows = validation.with_targets(X, places)
    spans = None if lengths is None else _spans(lengths, len(rows))
    run = Run(structured_problem(rows, len(classes), spans, checked), is_scaled=rows.is_scaled)
    return unpacked(*run.certify(), classes, rows.features, run)
