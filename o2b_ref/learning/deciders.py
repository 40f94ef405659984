"""How each kind of model turns features into classes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from ..io.chunks import Floats, Integers, Matrix
from ..io.rules import KernelRule, LinearRule, Rule, StumpsRule
from ..solvers import stumps
from ..solvers.expansions import Expansion
from ..solvers.kernels import Kernel


@dataclass(frozen=True)
class Decider:
    """``decide`` takes the two results of ``Features.split``, and gives each row's place in the classes, and score."""

    decide: Callable[[Matrix, Floats], tuple[Integers, Floats]]
    unseen: str = "have weight 0"  # what becomes of features that training did not see


def _by_sign(scores: Floats) -> tuple[Integers, Floats]:
    return (scores > 0).astype(np.int64), scores


@singledispatch
def decider(rule: Rule) -> Decider:
    raise TypeError(f"no decider is registered for the kind {rule.kind!r}")


@decider.register
def _linear(rule: LinearRule) -> Decider:
    return Decider(lambda X, _unseen: _by_sign(X @ rule.weights + rule.intercept))


@decider.register
def _kernel(rule: KernelRule) -> Decider:
    kernel = Kernel(rule.kernel, rule.gamma, rule.degree, rule.coef0)
    expansion = Expansion(kernel, rule.vectors, rule.coefficients, rule.vectors.shape[1])
    if rule.kernel != "rbf":
        return Decider(lambda X, _unseen: _by_sign(expansion(X) + rule.intercept))
    return Decider(
        lambda X, unseen: _by_sign(expansion(X) * np.exp(-rule.gamma * unseen) + rule.intercept),
        "are 0 in every support vector, and count in the distance to each",
    )


@decider.register
def _stumps(rule: StumpsRule) -> Decider:
    voters = list(map(stumps.Stump, rule.features, rule.thresholds, rule.below, rule.above))
    return Decider(lambda X, _unseen: _by_sign(stumps.scores(X, voters, rule.votes)), "are in no stump")
