"""AdaBoost on decision stumps, with the margins of its training rows and their bound."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..errors import InputError
from ..reference.errors import ConditionError
from ..reference.svm.margin_bound import MarginBound
from . import stumps, validation
from .certificates.rounding import rounded_up
from .rows import Floats, Rows
from .stumps import Stump

MAX_ROUNDS = 50_000
LEAST_EDGE = 1e-10  # an error this near to 1/2 may be 1/2, rounded
LEAST_ERROR = 1e-280  # a smaller one may have lost weights to underflow

SEPARATED = "one stump is right on every row"
NO_EDGE = "no stump is better than chance"
UNDERFLOW = "the best stump's weighted error is too small to hold"


@dataclass(frozen=True, eq=False, kw_only=True)
class Boosting:
    """A weighted vote of stumps, each (feature, threshold, label below, label above). It predicts its score's sign."""

    stumps: tuple[Stump, ...]
    votes: Floats  # α_t
    errors: Floats  # ε_t, the weight of the rows on which stump t is wrong
    stopped: str | None  # why there are fewer rounds than were asked for
    _rows: Rows = field(repr=False)

    def _first(self, rounds: int | None) -> int:
        return len(self.stumps) if rounds is None else validation.count(rounds, "rounds", len(self.stumps))

    def scores(self, X: object) -> Floats:
        """Σ α_t h_t(x) / Σ α_t, in [−1, 1], for dense or sparse rows."""
        return stumps.scores(validation.new_rows(X, self._rows.features), self.stumps, self.votes)

    def margins(self, rounds: int | None = None) -> Floats:
        """Each training row's label times its score, after so many rounds; by default after all."""
        rounds = self._first(rounds)
        return self._rows.y * stumps.scores(self._rows.X, self.stumps[:rounds], self.votes[:rounds])

    def _training_error(self) -> float:
        """A tied vote predicts −1."""
        return float(np.mean((self.margins() * self._rows.y > 0) != (self._rows.y > 0)))

    def _by_round(self) -> Iterator[Floats]:
        """The margins after each round."""
        total = np.zeros(len(self._rows))
        rounds = zip(self.votes, self.votes.cumsum(), stumps.predictions(self._rows.X, self.stumps), strict=True)
        for vote, whole, predicted in rounds:
            total += vote * predicted
            yield self._rows.y * total / whole

    @cached_property
    def _bounds(self) -> dict[int, MarginBound]:
        return {}

    def margin_bound(self, gamma: float, rounds: int | None = None) -> float | None:
        """A bound, of at most 1, on the share of ``margins`` that are at most γ. None if one stump is never wrong."""
        if isinstance(gamma, bool) or not isinstance(gamma, int | float | np.number) or not -1 <= gamma <= 1:
            raise InputError(f"gamma must be a margin from -1 to 1, not {gamma!r}")
        if self.stopped == SEPARATED:
            return None
        if (rounds := self._first(rounds)) not in self._bounds:
            self._bounds[rounds] = MarginBound(self.errors[:rounds].tolist())
        # The votes, the errors and the margins were each rounded, by far less than these two allowances.
        bound = self._bounds[rounds](min(1.0, float(gamma) + 1e-9))
        return 1.0 if bound > 0.999 else rounded_up(bound) * (1 + 1e-5)


def boost(rows: Rows, rounds: int, progress: Callable[[int], None] = lambda _rounds: None) -> Boosting:
    """``adaboost`` on checked arguments. ``progress`` is told the number of rounds done."""
    columns = np.asfortranarray(rows.X) if isinstance(rows.X, np.ndarray) else sparse.csc_array(rows.X)
    search, signed_scores = stumps.StumpSearch(rows.X), np.zeros(len(rows))
    chosen, votes, errors, stopped = list[Stump](), list[float](), list[float](), None
    for t in range(rounds):
        weights = np.exp(signed_scores.min() - signed_scores)  # from the scores, so that no rounding piles up
        weights /= weights.sum()
        stump = search.best(weights * rows.y)
        agreement = rows.y * next(stumps.predictions(columns, [stump]))
        error = float(weights[agreement < 0].sum())
        if agreement.min() > 0:
            chosen, votes, errors, stopped = [stump], [1.0], [0.0], SEPARATED
        elif not LEAST_ERROR <= error <= 1 / 2 - LEAST_EDGE:
            stopped = UNDERFLOW if error < LEAST_ERROR else NO_EDGE
        if stopped:
            break
        chosen.append(stump)
        errors.append(error)
        votes.append(math.log1p((1 - 2 * error) / error) / 2)
        signed_scores += votes[-1] * agreement
        progress(t + 1)
    if not chosen:
        raise ConditionError(f"{NO_EDGE} on these rows, as on XOR, so boosting cannot start")
    return Boosting(stumps=tuple(chosen), votes=np.array(votes), errors=np.array(errors), stopped=stopped, _rows=rows)


def adaboost(X: object, y: ArrayLike, rounds: int = 100) -> Boosting:
    """Run AdaBoost on decision stumps. Each round takes the stump with the least weighted error.

    Parameters
    ----------
    X : array or sparse matrix of shape (rows, features)
    y : array of shape (rows,)
        Labels of ±1.
    rounds : int
        The most rounds. The result's ``stopped`` says why, if there were fewer.

    Examples
    --------
    >>> X = [[0], [1], [2]]
    >>> (adaboost(X, [1, -1, 1], 10).scores(X) > 0).tolist()
    [True, False, True]
    """
    rows = validation.training_set(X, y)
    return boost(Rows(rows.X.copy(), rows.y.copy()), validation.count(rounds, "the number of rounds", MAX_ROUNDS))
