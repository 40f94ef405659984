"""Finite probability distributions with rational probabilities."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from ...errors import InputError
from . import inputs
from .inputs import Scalar
from .reals import Number, show, total


class Distribution:
    """Hashable outcomes with their probabilities, given as a mapping or as (outcome, probability) pairs.

    Equal outcomes are merged and those of probability 0 are dropped. The probabilities must sum to exactly 1.
    """

    def __init__(self, probabilities: Mapping[Any, Scalar] | Iterable[tuple[Any, Scalar]]) -> None:
        pairs = probabilities.items() if isinstance(probabilities, Mapping) else probabilities
        self._masses: dict[Any, Fraction] = {}
        for pair in inputs.sequence(list(pairs) if isinstance(pairs, Iterable) else pairs, "the distribution"):
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise InputError(f"expected an (outcome, probability) pair, not {reprlib.repr(pair)}")
            mass = inputs.rational(pair[1], "a probability")
            if mass < 0:
                raise InputError(f"the outcome {reprlib.repr(pair[0])} has the negative probability {show(mass)}")
            if mass:
                accumulate(self._masses, pair[0], mass)
        if (whole := total(self._masses.values())) != 1:
            raise InputError(
                f"the probabilities must sum to exactly 1, but miss it by {show(whole - 1)}; "
                'a float such as 0.1 is not exact, so write "0.1" or Fraction(1, 10)'
            )

    @classmethod
    def uniform(cls, outcomes: Iterable[Hashable]) -> Distribution:
        """Each entry equally likely, so that an outcome listed twice has twice the probability."""
        entries = inputs.sequence(list(outcomes) if isinstance(outcomes, Iterable) else outcomes, "outcomes")
        return cls((outcome, Fraction(1, len(entries))) for outcome in entries)

    @property
    def outcomes(self) -> tuple[Any, ...]:
        return tuple(self._masses)

    def items(self) -> tuple[tuple[Any, Fraction], ...]:
        """The (outcome, probability) pairs."""
        return tuple(self._masses.items())

    def map(self, function: Callable[[Any], Hashable]) -> Distribution:
        """The distribution of ``function(outcome)``."""
        return Distribution((function(outcome), mass) for outcome, mass in self.items())

    def probability(self, event: Callable[[Any], bool]) -> Fraction:
        return sum((mass for outcome, mass in self.items() if event(outcome)), Fraction(0))

    def mean(self) -> Number:
        return total(mass * inputs.number(x, "an outcome") for x, mass in self.items())

    def variance(self) -> Number:
        mean = self.mean()
        return total(mass * (inputs.number(x, "an outcome") - mean) ** 2 for x, mass in self.items())

    def __repr__(self) -> str:
        return f"Distribution({self._masses!r})"


def accumulate(masses: dict[Any, Fraction], outcome: object, mass: Fraction) -> None:
    """Add probability to an outcome, which merges it with any equal one."""
    try:
        earlier = masses.get(outcome)
    except TypeError:
        raise InputError(
            f"outcomes and states must be hashable, and {reprlib.repr(outcome)} is not; use tuples for lists and arrays"
        ) from None
    masses[outcome] = mass if earlier is None else earlier + mass


def require_distribution(value: object, name: str) -> Distribution:
    if not isinstance(value, Distribution):
        raise InputError(f"{name} must be a Distribution, not {reprlib.repr(value)}")
    return value
