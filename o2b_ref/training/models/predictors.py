"""The part of a model that depends on its kind. A new kind is a class here, and a decider in ``learning``."""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from scipy import sparse

from ..readers import word_features as words
from ..readers.chunks import Floats, Integers
from ..readers.tagged_columns import Layout
from .model_fields import number, numbers, places, require


class Rule(Protocol):
    kind: ClassVar[str]
    version: ClassVar[int]  # the first format version with this kind. It is written, so that older readers refuse it

    @property
    def classes(self) -> int:
        """How many it chooses from."""

    def fields(self) -> dict[str, Any]:
        """What it adds to the file's ``model``."""

    @classmethod
    def read(cls, content: dict[str, Any], features: int) -> Self: ...


@dataclass(frozen=True, eq=False)
class LinearRule:
    """The score is ⟨weights, x⟩ + intercept."""

    kind: ClassVar[str] = "linear"
    version: ClassVar[int] = 1
    classes: ClassVar[int] = 2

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
    classes: ClassVar[int] = 2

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
    classes: ClassVar[int] = 2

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


@dataclass(frozen=True, eq=False)
class RegressionRule(LinearRule):
    """The score itself is the prediction."""

    kind: ClassVar[str] = "regression"
    version: ClassVar[int] = 3
    classes: ClassVar[int] = 0


@dataclass(frozen=True, eq=False)
class MulticlassRule:
    """The class with the highest of the scores x·weights + intercepts wins."""

    kind: ClassVar[str] = "multiclass"
    version: ClassVar[int] = 3

    weights: Floats  # (features, classes)
    intercepts: Floats

    @property
    def classes(self) -> int:
        return len(self.intercepts)

    def fields(self) -> dict[str, Any]:
        return {"intercepts": self.intercepts.tolist(), "weights": self.weights.ravel().tolist()}

    @classmethod
    def read(cls, content: dict[str, Any], features: int) -> Self:
        require((count := len(intercepts := numbers(content, "intercepts"))) >= 2, "intercepts")
        return cls(numbers(content, "weights", features * count).reshape(features, count), intercepts)


def _layout(data: Any) -> Layout:
    require(isinstance(data, dict) and isinstance(data.get("conllu"), bool), "layout")
    numbered = {"layout": [data.get(name) for name in ("width", "word", "tag")]}
    width, word, tag = places(numbered, "layout", 3, 10**8).tolist()
    require(word != tag and max(word, tag) < width, "layout")
    return Layout(width, word, tag, data["conllu"])


@dataclass(frozen=True, eq=False)
class TaggerRule:
    """The tags of a sentence with the highest sum of ``scores`` and ``transitions[tag before, tag]`` win."""

    kind: ClassVar[str] = "tagger"
    version: ClassVar[int] = 3

    scores: MulticlassRule
    transitions: Floats
    names: tuple[str, ...]  # of the features
    layout: Layout  # of the training file

    @property
    def classes(self) -> int:
        return self.scores.classes

    def fields(self) -> dict[str, Any]:
        own = {"templates": words.TEMPLATES, "names": self.names, "transitions": self.transitions.ravel().tolist()}
        return own | {"layout": self.layout._asdict()} | self.scores.fields()

    @classmethod
    def read(cls, content: dict[str, Any], features: int) -> Self:
        scores, names = MulticlassRule.read(content, features), content.get("names")
        require(content.get("templates") == words.TEMPLATES, "templates")
        require(isinstance(names, list) and set(map(type, names)) == {str}, "names")
        require(len(set(content["names"])) == len(content["names"]) == features, "names")
        require(content["indices"][-1] == features - 1 and content["index_base"] == 0, "indices")
        transitions = numbers(content, "transitions", scores.classes**2).reshape(scores.classes, -1)
        return cls(scores, transitions, tuple(content["names"]), _layout(content.get("layout")))


@dataclass(frozen=True, eq=False)
class AgainstRestRule:
    """Each class has a kernel model or stumps that tell it from the rest, and the highest score wins."""

    kind: ClassVar[str] = "one-against-rest"
    version: ClassVar[int] = 4

    members: tuple[Rule, ...]

    @property
    def classes(self) -> int:
        return len(self.members)

    def fields(self) -> dict[str, Any]:
        return {"members": [{"kind": member.kind} | member.fields() for member in self.members]}

    @classmethod
    def read(cls, content: dict[str, Any], features: int) -> Self:
        members = content.get("members")
        require(isinstance(members, list) and len(members) >= 2 and set(map(type, members)) == {dict}, "members")
        kinds = [member.get("kind") for member in content["members"]]
        require(kinds[0] in (KernelRule.kind, StumpsRule.kind) and kinds.count(kinds[0]) == len(kinds), "members")
        return cls(tuple(KINDS[kinds[0]].read(member, features) for member in content["members"]))


_RULES: tuple[type[Rule], ...] = (
    LinearRule,
    KernelRule,
    StumpsRule,
    RegressionRule,
    MulticlassRule,
    TaggerRule,
    AgainstRestRule,
)
KINDS = {rule.kind: rule for rule in _RULES}
