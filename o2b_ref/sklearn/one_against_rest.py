"""The base of the estimators: input checks, labels, and one binary problem for each of several classes."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted, validate_data

from ..errors import InputError
from ..solvers import validation
from ..solvers.rows import Floats, Matrix, Rows

Certified = TypeVar("Certified")


class OneAgainstRest(ClassifierMixin, BaseEstimator, ABC, Generic[Certified]):  # type: ignore[misc]
    classes_: NDArray[Any]

    @abstractmethod
    def _scores(self, X: Matrix) -> Floats:
        """A column for each binary problem."""

    @property
    @abstractmethod
    def certificates_(self) -> tuple[Certified, ...]: ...

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def _problems(
        self, X: object, y: ArrayLike, classes: ArrayLike | None, reset: bool
    ) -> tuple[NDArray[Any], list[Rows]]:
        """The classes, and the rows labelled for each binary problem."""
        X, labels = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64, order="C", reset=reset)
        check_classification_targets(labels)
        known = np.unique(labels) if classes is None else unique_labels(classes)
        if len(known) < 2:
            raise InputError(f"training needs two classes, but there is one class: {known[0]}")
        if classes is not None and (strangers := labels[~np.isin(labels, known)]).size:
            raise InputError(f"y holds the label {strangers[0]}, which is not in classes")
        signs = [np.where(labels == label, 1.0, -1.0) for label in (known[1:] if len(known) == 2 else known)]
        first = validation.training_set(X, signs[0])
        return known, [first, *(Rows(first.X, sign) for sign in signs[1:])]

    @property
    def certificate_(self) -> Certified:
        check_is_fitted(self)
        if len(self.classes_) > 2:
            raise AttributeError("with more than two classes there is a certificate for each, in certificates_")
        return self.certificates_[0]

    def decision_function(self, X: object) -> Floats:
        """The scores ⟨w, x⟩ + b: one for each row, or with more than two classes one for each row and class."""
        check_is_fitted(self)
        rows = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        scores = self._scores(rows)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: object) -> NDArray[Any]:
        """The class of each row."""
        scores = self.decision_function(X)
        return np.asarray(self.classes_[(scores > 0).astype(np.intp) if scores.ndim == 1 else scores.argmax(axis=1)])
