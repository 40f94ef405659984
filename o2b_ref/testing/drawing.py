"""Drawing a seeded list of examples from a Hypothesis strategy, so that no solver runs inside Hypothesis."""

from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.strategies import SearchStrategy

T = TypeVar("T")


def examples_of(strategy: SearchStrategy[T], count: int, seed: int) -> list[T]:
    with ThreadPoolExecutor(1) as pool:  # a thread of its own, as the caller may be a Hypothesis test itself
        return pool.submit(_draw, strategy, count, seed).result()


def _draw(strategy: SearchStrategy[T], count: int, seed: int) -> list[T]:
    found: list[T] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(example: T) -> None:
        found.append(example)

    collect()
    return found
