"""The part of a model that depends on its kind. A new kind is a class here, and a decider in ``learning``."""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from scipy import sparse

from .chunks import Floats, Integers
from .model_fields import number, numbers, places, require


class Rule(Protocol):
    kind: ClassVar[str]
    version: ClassVar[int]  # the first format version with this kind. It is written, so that older readers refuse it

    def fields(self) -> dict[str, Any]:
        """What it adds to the file's ``model``."""

    @classmethod
    def read(cls, content: dict[str, Any], features: int) -> Self: ...


@dataclass(frozen=True, eq=False)
class LinearRule:
    """The score is ⟨weights, x⟩ + intercept."""

    kind: ClassVar[str] = "linear"
    version: ClassVar[int] = 1

    weights: Floats
    intercept: float

    def fields(self) -> dict[str, Any]:
        return {"intercept": self.intercept, "weights": self.weights.tolist()}

    @classmethod
    def read(cls, content: dict[str, Any], features: int) -> Self:
        return cls(numbers(content, "weights", features), number(content, "intercept"))


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelRule:
    """The score is Σ coefficients[i]·K(vectors[i], x) + intercept."""

    kind: ClassVar[str] = "kernel"
    version: ClassVar[int] = 2

    kernel: str  # "rbf" or "poly"
    gamma: float
    degree: int
    coef0: float
    vectors: sparse.csr_array
    coefficients: Floats
    intercept: float

    def fields(self) -> dict[str, Any]:
        vectors = self.vectors.sorted_indices()
        return {
            **{name: getattr(self, name) for name in ("kernel", "gamma", "degree", "coef0", "intercept")},
            "coefficients": self.coefficients.tolist(),
            "vector_lengths": np.diff(vectors.indptr).tolist(),
            "vector_features": vectors.indices.tolist(),
            "vector_values": vectors.data.tolist(),
        }

    @classmethod
    def read(cls, content: dict[str, Any], features: int) -> Self:
        gamma, degree, coef0 = (number(content, field) for field in ("gamma", "degree", "coef0"))
        require(content.get("kernel") in ("rbf", "poly"), "kernel")
        require(gamma > 0, "gamma")
        require(degree in range(1, 101), "degree")
        require(coef0 >= 0, "coef0")
        coefficients, values = numbers(content, "coefficients"), numbers(content, "vector_values")
        starts = np.append(0, places(content, "vector_lengths", len(coefficients), features + 1).cumsum())
        require(starts[-1] == len(values), "vector_lengths")
        columns = places(content, "vector_features", len(values), features)
        vectors = sparse.csr_array((values, columns, starts), shape=(len(coefficients), features))
        require(vectors.has_canonical_format, "vector_features")
        return cls(
            kernel=content["kernel"],
            gamma=gamma,
            degree=int(degree),
            coef0=coef0,
            vectors=vectors,
            coefficients=coefficients,
            intercept=number(content, "intercept"),
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class StumpsRule:
    """Stump t says ``above[t]`` if x[features[t]] > thresholds[t], else ``below[t]``. The score is the mean vote."""

    kind: ClassVar[str] = "stumps"
    version: ClassVar[int] = 2

    features: Integers
    thresholds: Floats
    below: Floats
    above: Floats
    votes: Floats

    def fields(self) -> dict[str, Any]:
        lists = {name: getattr(self, name).tolist() for name in ("thresholds", "below", "above", "votes")}
        return {"stump_features": self.features.tolist(), **lists}

    @classmethod
    def read(cls, content: dict[str, Any], features: int) -> Self:
        votes = numbers(content, "votes")
        require(len(votes) and (votes > 0).all() and votes.max() < 1e100, "votes")
        thresholds, below, above = (numbers(content, field, len(votes)) for field in ("thresholds", "below", "above"))
        require((np.abs(below) == 1).all(), "below")
        require((np.abs(above) == 1).all(), "above")
        columns = places(content, "stump_features", len(votes), features)
        return cls(features=columns, thresholds=thresholds, below=below, above=above, votes=votes)


KINDS: dict[str, type[Rule]] = {rule.kind: rule for rule in (LinearRule, KernelRule, StumpsRule)}
