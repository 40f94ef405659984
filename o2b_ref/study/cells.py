"""One bound at one T, against the true excess of every run."""

from dataclasses import dataclass, replace

import numpy as np

from ..solvers.rows import Floats
from .binomial import BinomialTest, clopper_pearson
from .optimum import Bracket

WIDEST = 2  # an enclosure whose ends differ by more than this factor is withheld


@dataclass(frozen=True, eq=False)
class Excess:
    """An enclosure of F(w̄) − F(w*) for each run."""

    low: Floats
    high: Floats

    @classmethod
    def of(cls, low: Floats, high: Floats, optimum: Bracket) -> "Excess":
        """From enclosures of F(w̄). A difference that is computed as 0 is exact, and the others are rounded outwards."""
        least, most = low - optimum.high, high - optimum.low
        return cls(np.maximum(np.nextafter(least, -np.inf), 0), np.where(most == 0, 0, np.nextafter(most, np.inf)))

    def quantile(self, share: float) -> tuple[float, float]:
        low, high = (float(np.quantile(end, share, method="inverted_cdf")) for end in (self.low, self.high))
        return low, high


@dataclass(frozen=True, kw_only=True)
class Cell:
    """One bound at one T.

    ``held``, ``failed``, ``undecided`` and ``withheld`` count each run once. The rest leaves withheld runs out.
    """

    steps: int
    held: int
    failed: int
    undecided: int
    withheld: int
    reason: str | None
    p_value: float
    flagged: bool
    failure_rate: float | None = None
    interval: tuple[float, float] | None = None
    median: float | None = None
    ratio: tuple[float, float] | None = None  # encloses the median of bound/excess
    least_ratio: tuple[float, float] | None = None
    tightest_run: int | None = None


def _informative(low: float, high: float) -> tuple[float, float] | None:
    narrow = np.isfinite([low, high]).all() and max(abs(low), abs(high)) <= WIDEST * min(abs(low), abs(high))
    return (float(low), float(high)) if narrow else None


def judge(steps: int, values: Floats, reason: str | None, excess: Excess, test: BinomialTest) -> Cell:
    """Compare a bound's values with the true excess. A run fails only if that is certain.

    A bound promises only that it is seldom both given and wrong. So the test counts failures among all runs, though
    the rate and its interval, in which a withheld bound is no success, are among the runs that gave the bound.
    """
    given = np.flatnonzero(~np.isnan(values))
    bound, low, high = values[given], excess.low[given], excess.high[given]
    failed, held = int((low > bound).sum()), int((high <= bound).sum())
    cell = Cell(
        steps=steps,
        held=held,
        failed=failed,
        undecided=len(given) - held - failed,
        withheld=len(values) - len(given),
        reason=reason,
        p_value=test.p_value(failed),
        flagged=test.flags(failed),
    )
    if not len(given):
        return cell
    with np.errstate(all="ignore"):
        ends = np.sort([bound / high, bound / low], axis=0)
    ends[np.isnan(ends)] = np.inf  # 0/0
    return replace(
        cell,
        failure_rate=failed / len(given),
        interval=clopper_pearson(failed, len(given) - held, len(given)),
        median=float(np.quantile(bound, 0.5, method="inverted_cdf")),
        ratio=_informative(*np.sort(ends, axis=1)[:, (len(given) - 1) // 2]),
        least_ratio=_informative(*ends.min(axis=1)),
        tightest_run=int(given[ends[0].argmin()]),
    )
