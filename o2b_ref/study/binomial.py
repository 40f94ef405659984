"""Exact statistics of a number of failures in independent runs."""

from bisect import bisect_left
from dataclasses import dataclass

from scipy.special import betainc, betaincinv

INTERVAL = 0.95  # the confidence of each interval by itself
FALSE_ALARM = 0.001  # the most probability with which a study flags any bound that is valid
POWER = 0.9


def clopper_pearson(least: int, most: int, runs: int) -> tuple[float, float]:
    """An interval for the failure probability, if between ``least`` and ``most`` of the runs failed."""
    tail = (1 - INTERVAL) / 2
    low = betaincinv(least, runs - least + 1, tail) if least else 0
    high = betaincinv(most + 1, runs - most, 1 - tail) if most < runs else 1
    return float(low), float(high)


@dataclass(frozen=True)
class BinomialTest:
    """A one-sided binomial test of each cell, a bound at one T. By Bonferroni, the cells may depend on each other."""

    runs: int
    claimed: float  # the failure probability
    cells: int

    def p_value(self, failed: int) -> float:
        """The most probability with which a valid bound fails this often or more."""
        return float(betainc(failed, self.runs - failed + 1, self.claimed)) if failed else 1.0

    def flags(self, failed: int) -> bool:
        return self.p_value(failed) <= FALSE_ALARM / self.cells

    @property
    def threshold(self) -> int | None:
        """The fewest failures that are flagged, or None if there are too few runs for any."""
        found = bisect_left(range(self.runs + 1), True, key=self.flags)
        return found if found <= self.runs else None

    @property
    def detectable(self) -> float | None:
        """The failure probability that is flagged with the probability ``POWER``."""
        return None if (k := self.threshold) is None else float(betaincinv(k, self.runs - k + 1, POWER))
