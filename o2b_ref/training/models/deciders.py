"""How each kind of model turns features into classes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from ...solvers import stumps
from ...solvers.kernels.expansions import Expansion
from ...solvers.kernels.functions import Kernel
from ...solvers.online.chains import decode
from ..readers.chunks import Floats, Integers, Matrix
from .predictors import AgainstRestRule, KernelRule, LinearRule, MulticlassRule, Rule, StumpsRule, TaggerRule


@dataclass(frozen=True)
class Decider:
    """``decide`` takes the two results of ``Features.split`` and the chunk's ``spans``.

    It gives each row's place in the classes, and its score.
    """

    decide: Callable[[Matrix, Floats, Integers | None], tuple[Integers, Floats]]
    unseen: str = "have weight 0"  # what becomes of features that training did not see


def _by_sign(scores: Floats) -> tuple[Integers, Floats]:
    return (scores > 0).astype(np.int64), scores


@singledispatch
def decider(rule: Rule) -> Decider:
    raise TypeError(f"no decider is registered for the kind {rule.kind!r}")


@decider.register
def _linear(rule: LinearRule) -> Decider:
    return Decider(lambda X, *_: _by_sign(X @ rule.weights + rule.intercept))


def _by_highest(
    scores: Floats, transitions: Floats | None = None, spans: Integers | None = None
) -> tuple[Integers, Floats]:
    chosen = scores.argmax(axis=1) if transitions is None or spans is None else decode(scores, transitions, spans)
    return chosen, np.where(np.isfinite(scores).all(axis=1), scores[np.arange(len(scores)), chosen], np.nan)


@decider.register
def _multiclass(rule: MulticlassRule) -> Decider:
    return Decider(lambda X, *_: _by_highest(X @ rule.weights + rule.intercepts))


@decider.register
def _tagger(rule: TaggerRule) -> Decider:
    weights, intercepts = rule.scores.weights, rule.scores.intercepts
    return Decider(lambda X, _unseen, spans: _by_highest(X @ weights + intercepts, rule.transitions, spans))


@decider.register
def _kernel(rule: KernelRule) -> Decider:
    kernel = Kernel(rule.kernel, rule.gamma, rule.degree, rule.coef0)
    expansion = Expansion(kernel, rule.vectors, rule.coefficients, rule.vectors.shape[1])
    if rule.kernel != "rbf":
        return Decider(lambda X, *_: _by_sign(expansion(X) + rule.intercept))
    return Decider(
        lambda X, unseen, _spans: _by_sign(expansion(X) * np.exp(-rule.gamma * unseen) + rule.intercept),
        "are 0 in every support vector, and count in the distance to each",
    )


@decider.register
def _against_rest(rule: AgainstRestRule) -> Decider:
    members = list(map(decider, rule.members))
    return Decider(
        lambda *rows: _by_highest(np.column_stack([member.decide(*rows)[1] for member in members])), members[0].unseen
    )


@decider.register
def _stumps(rule: StumpsRule) -> Decider:
    voters = list(map(stumps.Stump, rule.features, rule.thresholds, rule.below, rule.above))
    return Decider(lambda X, *_: _by_sign(stumps.scores(X, voters, rule.votes)), "are in no stump")
