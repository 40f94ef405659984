"""Predictors: one record for each kind of model, with the fields of its file and its decision function."""

import sys
from collections.abc import Callable
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

import numpy as np
from msgspec import Meta, Struct
from scipy import sparse

from ...errors import InputError
from ...solvers import stumps
from ...solvers.kernels.expansions import Expansion, KernelModel
from ...solvers.kernels.functions import Kernel
from ...solvers.online.chains import decode
from ..readers import word_features
from ..readers.chunks import Floats, Integers, Matrix
from ..readers.tagged_columns import Layout

Finite: TypeAlias = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]


def require(holds: object, field: str) -> None:
    """Refuse a model file for the value of this field, unless the condition holds."""
    if not holds:
        raise InputError(f"the model is damaged: '{field}' is not valid")


class Predictor(Struct, tag_field="kind", frozen=True, eq=False, dict=True):
    """Maps rows of features to scores and classes. A new kind is a subclass, added to ``AnyPredictor``."""

    version: ClassVar[int]  # the first format version with this kind. It is written, so that older readers refuse it
    unseen_features: ClassVar[str] = "have weight 0"  # what becomes of features that training did not see

    @property
    def classes(self) -> int:
        """The number of classes."""
        return 2

    def check(self, features: int) -> None:
        """Refuse fields that do not fit each other, or the number of features. Their types are checked already."""
        raise NotImplementedError

    def scores(self, X: Matrix, unseen_norms: Floats) -> Floats:
        """One score for each row, or a column for each class. The arguments come from ``Features.split``."""
        raise NotImplementedError

    def _choose(self, scores: Floats, spans: Integers | None) -> Integers:
        return np.asarray(scores.argmax(axis=1))

    def predict(self, X: Matrix, unseen_norms: Floats, spans: Integers | None) -> tuple[Integers, Floats]:
        """Each row's class number and its score, which is not finite after an overflow. ``spans`` marks sentences."""
        scores = self.scores(X, unseen_norms)
        if scores.ndim == 1:
            return (scores > 0).astype(np.int64), scores
        chosen = self._choose(scores, spans)
        return chosen, np.where(np.isfinite(scores).all(axis=1), scores[np.arange(len(scores)), chosen], np.nan)


class Linear(Predictor, tag="linear", frozen=True):
    """The score is ⟨weights, x⟩ + intercept."""

    version: ClassVar[int] = 1

    weights: Floats
    intercept: Finite

    def check(self, features: int) -> None:
        require(len(self.weights) == features, "weights")

    def scores(self, X: Matrix, unseen_norms: Floats) -> Floats:
        return np.asarray(X @ self.weights + self.intercept)


class Regression(Linear, tag="regression", frozen=True):
    """The score itself is the prediction."""

    version: ClassVar[int] = 3

    @property
    def classes(self) -> int:
        return 0


class KernelMachine(Predictor, tag="kernel", frozen=True, kw_only=True):
    """The score is Σ coefficients[i]·K(vector i, x) + intercept. The support vectors are stored as sparse rows."""

    version: ClassVar[int] = 2

    kernel: Literal["rbf", "poly"]
    gamma: Annotated[float, Meta(gt=0, le=sys.float_info.max)]
    degree: Annotated[int, Meta(ge=1, le=100)]
    coef0: Annotated[float, Meta(ge=0, le=sys.float_info.max)]
    intercept: Finite
    coefficients: Floats
    vector_lengths: Integers
    vector_features: Integers
    vector_values: Floats

    @classmethod
    def of(cls, model: KernelModel) -> "KernelMachine":
        """From a solver's result."""
        kernel: Any = model._expansion.kernel
        vectors = sparse.csr_array(model._expansion.vectors).sorted_indices()
        return cls(
            kernel=kernel.name,
            gamma=kernel.gamma,
            degree=kernel.degree,
            coef0=kernel.coef0,
            intercept=model.intercept,
            coefficients=model._expansion.coefficients,
            vector_lengths=np.diff(vectors.indptr),
            vector_features=vectors.indices,
            vector_values=vectors.data,
        )

    @property
    def unseen_features(self) -> str:  # type: ignore[override]
        in_distances = "are 0 in every support vector, and count in the distance to each"
        return in_distances if self.kernel == "rbf" else Predictor.unseen_features

    @cached_property
    def _expansion(self) -> Callable[[int], Expansion]:
        """The sum over the support vectors, given the number of features. It is built once."""
        kernel, coefficients = Kernel(self.kernel, self.gamma, self.degree, self.coef0), self.coefficients
        rows = self.vector_values, self.vector_features, np.append(0, self.vector_lengths.cumsum())
        return cache(lambda d: Expansion(kernel, sparse.csr_array(rows, (len(coefficients), d)), coefficients, d))

    def check(self, features: int) -> None:
        lengths, entries = self.vector_lengths, len(self.vector_values)
        require(len(lengths) == len(self.coefficients) and (lengths <= features).all(), "vector_lengths")
        require(lengths.sum() == entries, "vector_lengths")
        require(len(self.vector_features) == entries and (self.vector_features < features).all(), "vector_features")
        require(self._expansion(features).vectors.has_canonical_format, "vector_features")

    def scores(self, X: Matrix, unseen_norms: Floats) -> Floats:
        sums = self._expansion(X.shape[1])(X)
        return (sums * np.exp(-self.gamma * unseen_norms) if self.kernel == "rbf" else sums) + self.intercept


class Stumps(Predictor, tag="stumps", frozen=True):
    """Stump t says above[t] if x[stump_features[t]] > thresholds[t], else below[t]. The score is the mean vote."""

    version: ClassVar[int] = 2
    unseen_features: ClassVar[str] = "are in no stump"

    stump_features: Integers
    thresholds: Floats
    below: Floats
    above: Floats
    votes: Floats

    def check(self, features: int) -> None:
        count = len(self.votes)
        require(count and (self.votes > 0).all() and self.votes.max() < 1e100, "votes")
        require(len(self.thresholds) == count, "thresholds")
        require(len(self.below) == count and (np.abs(self.below) == 1).all(), "below")
        require(len(self.above) == count and (np.abs(self.above) == 1).all(), "above")
        require(len(self.stump_features) == count and self.stump_features.max() < features, "stump_features")

    def scores(self, X: Matrix, unseen_norms: Floats) -> Floats:
        voters = map(stumps.Stump, self.stump_features, self.thresholds, self.below, self.above)
        return stumps.scores(X, voters, self.votes)


class Multiclass(Predictor, tag="multiclass", frozen=True):
    """Each class has a linear score, and the highest wins."""

    version: ClassVar[int] = 3

    weights: Floats  # for each feature in turn, one for each class
    intercepts: Floats

    @property
    def classes(self) -> int:
        return len(self.intercepts)

    def check(self, features: int) -> None:
        require(self.classes >= 2, "intercepts")
        require(len(self.weights) == features * self.classes, "weights")

    def scores(self, X: Matrix, unseen_norms: Floats) -> Floats:
        return np.asarray(X @ self.weights.reshape(-1, self.classes) + self.intercepts)


class Tagger(Multiclass, tag="tagger", frozen=True):
    """A sentence gets the tags with the highest sum of the words' scores and the transitions between them."""

    transitions: Floats  # for each tag in turn, the weight of each tag after it
    templates: str
    names: tuple[str, ...]  # of the features
    layout: Layout  # of the training file

    def check(self, features: int) -> None:
        super().check(features)
        require(self.templates == word_features.TEMPLATES, "templates")
        require(len(set(self.names)) == len(self.names) == features, "names")
        require(len(self.transitions) == self.classes**2, "transitions")
        width, word, tag = self.layout.width, self.layout.word, self.layout.tag
        require(tag is not None and word != tag and min(word, tag) >= 0 and max(word, tag) < width < 10**8, "layout")

    def _choose(self, scores: Floats, spans: Integers | None) -> Integers:
        assert spans is not None
        return decode(scores, self.transitions.reshape(self.classes, -1), spans)


class OneVsRest(Predictor, tag="one-against-rest", frozen=True):
    """Each class has a kernel machine or stumps that tell it from the rest, and the highest score wins."""

    version: ClassVar[int] = 4

    members: tuple[KernelMachine | Stumps, ...]

    @property
    def classes(self) -> int:
        return len(self.members)

    @property
    def unseen_features(self) -> str:  # type: ignore[override]
        return self.members[0].unseen_features

    def check(self, features: int) -> None:
        require(self.classes >= 2 and len(set(map(type, self.members))) == 1, "members")
        for member in self.members:
            member.check(features)

    def scores(self, X: Matrix, unseen_norms: Floats) -> Floats:
        return np.column_stack([member.scores(X, unseen_norms) for member in self.members])


AnyPredictor: TypeAlias = Linear | Regression | KernelMachine | Stumps | Multiclass | Tagger | OneVsRest


def one_vs_rest(members: list[Predictor]) -> Predictor:
    """Join one predictor for each class. Linear ones become a single multiclass predictor."""
    if linear := [member for member in members if isinstance(member, Linear)]:
        weights = np.column_stack([member.weights for member in linear])
        return Multiclass(weights.ravel(), np.array([member.intercept for member in linear]))
    return OneVsRest(tuple(member for member in members if isinstance(member, KernelMachine | Stumps)))
