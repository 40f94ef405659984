"""AdaBoost on decision stumps without rounding. The rows' weights stay rational; only the votes are logarithms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from ...errors import InputError, LimitError
from ..errors import ConditionError
from ..exact import inputs
from ..exact.inequality import Inequality
from ..exact.inputs import Scalar
from ..exact.reals import Number, exceeds, log, total
from .data import Row, labelled_rows
from .margin_bound import MarginBound

MAX_BITS = 2**15  # of a weighted error, whose length can double in each round


class Stump(NamedTuple):
    """Predicts ``above`` if x[feature] > threshold, and otherwise ``below``."""

    feature: int
    threshold: Fraction
    below: int
    above: int

    def __call__(self, x: Row) -> int:
        return self.above if x[self.feature] > self.threshold else self.below


@dataclass(frozen=True, eq=False, kw_only=True)
class BoostingRun:
    """An exact run. It is shorter than was asked for if no stump was better than chance."""

    stumps: tuple[Stump, ...]
    errors: tuple[Fraction, ...]  # ε_t, the weight of the rows on which stump t is wrong
    least_errors: tuple[Fraction, ...]  # that of the best stump, which is ε_t unless the stumps were given
    votes: tuple[Number, ...]  # α_t = ln((1 − ε_t)/ε_t)/2
    margins: tuple[Number, ...]  # y_i Σ α_t h_t(x_i) / Σ α_t

    def margin_bound(self, gamma: Scalar) -> Inequality:
        """The share of rows with a margin of at most γ is within its bound. A margin that may be γ is counted."""
        gamma = inputs.number(gamma, "gamma")
        share = Fraction(sum(not exceeds(margin, gamma) for margin in self.margins), len(self.margins))
        return Inequality(share, MarginBound(self.errors)(gamma), name="margin bound")


def _all_stumps(rows: Sequence[Row]) -> Iterator[Stump]:
    yield from (Stump(0, Fraction(0), label, label) for label in (1, -1))
    for feature, column in enumerate(zip(*rows, strict=True)):
        for low, high in pairwise(sorted(set(column))):
            yield from (Stump(feature, (low + high) / 2, -label, label) for label in (1, -1))


def _given(stumps: Iterable[Iterable[Scalar]], features: int) -> Iterator[Stump]:
    for i, stump in enumerate(inputs.sequence(stumps, "stumps")):
        feature, threshold, below, above = inputs.point(stump, f"stumps[{i}]", 4)
        if feature not in range(features) or {abs(below), abs(above)} != {1}:
            raise InputError(f"stumps[{i}] must be (a feature from 0 to {features - 1}, a threshold, ±1, ±1)")
        whole = [int(inputs.rational(x, f"stumps[{i}]")) for x in (feature, below, above)]
        yield Stump(whole[0], inputs.rational(threshold, "a threshold"), whole[1], whole[2])


def adaboost(
    X: Iterable[Iterable[Scalar]],
    y: Iterable[Scalar],
    rounds: int,
    *,
    stumps: Iterable[Iterable[Scalar]] | None = None,
) -> BoostingRun:
    """Run AdaBoost exactly. Each round takes the decision stump with the least weighted error.

    A stump that is never wrong would get an infinite vote, and raises `ConditionError`, as does one that is worse than
    chance, or a run in which none is better.

    Parameters
    ----------
    X, y
        Rational rows (m, d), and their labels of ±1.
    rounds : int
    stumps : iterable of (feature, threshold, label below, label above), optional
        Another booster's choices to replay, at least one for each round.

    Examples
    --------
    >>> adaboost([[0], [1], [2]], [1, -1, 1], 2).errors
    (Fraction(1, 3), Fraction(1, 4))
    """
    rows, signs = labelled_rows(X, y)
    labels, m, d = [int(sign) for sign in signs], len(rows), len(rows[0])
    rounds, given = inputs.integer(rounds, "rounds"), None if stumps is None else list(_given(stumps, d))
    if given is not None and len(given) < rounds:
        raise InputError(f"{rounds} rounds need as many stumps, and there are {len(given)}")

    def error_of(stump: Stump) -> Fraction:
        return sum((w for w, x, label in zip(weights, rows, labels, strict=True) if stump(x) != label), Fraction(0))

    weights, chosen, errors, least = [Fraction(1, m)] * m, list[Stump](), list[Fraction](), list[Fraction]()
    for t in range(1, rounds + 1):
        best = min(_all_stumps(rows), key=error_of)
        error = error_of(stump := best if given is None else given[t - 1])
        if not 0 < error <= Fraction(1, 2):
            raise ConditionError(f"the stump of round {t} is {'worse than chance' if error else 'never wrong'}")
        if error == Fraction(1, 2) and given is None:
            break
        if error.denominator.bit_length() > MAX_BITS:
            raise LimitError(f"the exact weights of round {t} are past the limit of {MAX_BITS} bits; take fewer rounds")
        chosen, errors, least = [*chosen, stump], [*errors, error], [*least, error_of(best)]
        # The wrong rows and the right rows each get half of the weight.
        wrong = [stump(x) != label for x, label in zip(rows, labels, strict=True)]
        weights = [w / (2 * (error if missed else 1 - error)) for w, missed in zip(weights, wrong, strict=True)]
    if all(error == Fraction(1, 2) for error in errors):
        raise ConditionError("no stump is better than chance, so there are no votes to normalise")

    votes = [log((1 - error) / error) / 2 for error in errors]
    scores = [total(vote * stump(x) for vote, stump in zip(votes, chosen, strict=True)) for x in rows]
    whole = total(votes)
    margins = tuple(label * score / whole for label, score in zip(labels, scores, strict=True))
    return BoostingRun(
        stumps=tuple(chosen), errors=tuple(errors), least_errors=tuple(least), votes=tuple(votes), margins=margins
    )
