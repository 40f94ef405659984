"""The state of an online run, held so that a step touches only the non-zeros of its subgradient.

With u_t = λ(t − 1) w_t, a step subtracts the subgradient from u, and a projection multiplies u by a factor. So u is
kept as ``scale · v``, and each running sum of iterates as ``offset + weight · v``.

That sum cancels once the multiplier of v in w_t has fallen far. At 2^-10 of its value after the last fold, a *fold*
moves scale and weights into the vectors. It visits only the listed coordinates, and drops those below 2^-80 of the
norm, so a coordinate that no row touches is visited a bounded number of times, however many features there are.
"""

import math
from fractions import Fraction

import numpy as np

from ...reference.bounds import RunningSums
from ..rows import EPSILON, Floats, Indices

FOLD_BELOW = 2.0**-10
NEGLIGIBLE = 2.0**-80

# The rows of ``offsets``: Σ w_t, Σ t w_t, Σ ‖g_t‖² w_t, and Σ g_t, which has no weight.
UNIFORM, WEIGHTED, BY_GRADIENT, GRADIENTS = range(4)

SCALARS = np.dtype(
    [(name, np.int64) for name in ("steps", "folded_at", "listed")]
    + [(name, np.float64) for name in ("scale", "uu", "gw", "ww", "gg", "ggww", "max_gg", "max_ww")]
)


class State:
    """After ``steps`` = T steps. ``uu`` is ‖u‖², and the other scalars are those of ``RunningSums``."""

    negligible = NEGLIGIBLE

    def __init__(self, features: int, lam: float, project: bool) -> None:
        self.lam, self.limit = lam, lam if project else math.inf  # the projection keeps ‖u‖² ≤ limit·T²
        self.v, self.offsets, self.weights = np.zeros(features), np.zeros((4, features)), np.zeros(3)
        self.list = np.zeros(features, dtype=np.intp)  # its first ``listed`` entries cover the non-zeros of v
        self.on_list = np.zeros(features, dtype=np.bool_)
        self.scratch = np.zeros(features)  # zero between steps
        self.scalars = np.zeros(1, dtype=SCALARS)
        self.scalars["scale"] = self.scalars["folded_at"] = 1

    @property
    def steps(self) -> int:
        return int(self.scalars["steps"][0])

    @property
    def max_gg(self) -> float:
        """The largest ‖g_t‖² so far."""
        return float(self.scalars["max_gg"][0])

    def enlist(self, columns: Indices) -> None:
        """Put distinct coordinates on the list."""
        new, listed = columns[~self.on_list[columns]], self.scalars["listed"][0]
        self.on_list[new] = True
        self.list[listed : listed + len(new)] = new
        self.scalars["listed"] += len(new)

    def enlist_all(self) -> None:
        if self.scalars["listed"][0] < len(self.v):
            self.enlist(np.arange(len(self.v)))

    def fold(self) -> None:
        """Make the scale 1 and the weights 0. The iterate and the sums stay as they are."""
        now = self.scalars[0]
        columns = self.list[: now["listed"]].copy()
        self.offsets[:GRADIENTS, columns] += np.outer(self.weights, self.v[columns])
        u = self.v[columns] * now["scale"]
        kept = np.abs(u) > self.negligible * math.sqrt(now["uu"])
        self.v[columns], self.on_list[columns], self.weights[:] = u * kept, False, 0
        now["scale"], now["folded_at"], now["listed"] = 1, now["steps"], 0
        self.enlist(columns[kept])

    def refresh_norm(self) -> None:
        """After a fold: end the drift of the running ‖u‖²."""
        self.scalars["uu"] = np.square(self.v[self.list[: self.scalars["listed"][0]]]).sum()

    def _products(self, g: Floats, h: Floats) -> tuple[float, float, float]:
        """⟨g, g⟩, ⟨g, h⟩ and ⟨h, h⟩, with the squares rounded up."""
        slack, underflow = 1 + (len(g) + 2) * EPSILON, len(g) * 2.0**-1022
        return float(g @ g) * slack + underflow, float(g @ h), float(h @ h) * slack + underflow

    def _total(self, which: int) -> Floats:
        return np.asarray(self.offsets[which] + self.weights[which] * self.v)

    def last(self) -> Floats:
        """w_{T+1}."""
        return np.asarray(self.v * (self.scalars["scale"][0] / (self.lam * self.steps)))

    def average(self) -> Floats:
        """The uniform average of w_1, …, w_T."""
        return self._total(UNIFORM) / self.steps

    def weighted(self) -> Floats:
        """The average of w_1, …, w_T in which w_t has a weight proportional to t."""
        return self._total(WEIGHTED) / (self.steps * (self.steps + 1) / 2)

    def iterate(self, name: str) -> Floats:
        """The model that one of ``settings.ITERATES`` names."""
        return {"average": self.average, "weighted": self.weighted, "last": self.last}[name]()

    def sums(self) -> RunningSums:
        """The input of ``observed``, with the relations that every exact run satisfies restored after rounding."""
        gw, ww, gg, ggww, max_gg, max_ww = (
            Fraction(float(self.scalars[name][0])) for name in ("gw", "ww", "gg", "ggww", "max_gg", "max_ww")
        )
        gg = min(gg, self.steps * max_gg)
        g_dot_g, g_dot_h, h_dot_h = map(Fraction, self._products(self.offsets[GRADIENTS], self._total(BY_GRADIENT)))
        return RunningSums(
            steps=self.steps,
            gw=gw if gg else Fraction(0),
            ww=max(ww, gw**2 / gg) if gg else ww,
            gg=gg,
            ggww=ggww,
            g_dot_g=g_dot_g,
            g_dot_h=g_dot_h,
            h_dot_h=h_dot_h,
            max_gg=max_gg,
            max_shift=max_ww,
        )
