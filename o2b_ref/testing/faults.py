"""Known faults, each as plain PEGASOS with one part replaced. They serve only to name a failure."""

import math
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np

from ..solvers.rows import Flags, Floats, Indices
from .cases import Case
from .variants import Embedding

KNOWN: list[type["PlainPegasos"]] = []


class PlainPegasos:
    """A correct solver. Each subclass is a fault, and its ``forms`` are the ways in which it is usually made."""

    forms: ClassVar[tuple[Any, ...]] = (None,)

    def __init_subclass__(cls, *, name: str) -> None:
        cls.name = name
        KNOWN.append(cls)

    name: ClassVar[str]

    def __init__(self, case: Case, embedding: Embedding, form: Any, *, ties_violate: bool, lagged: bool) -> None:
        self.X, self.y, self.lam, self.batches = embedding.rows, case.y, case.lam, case.batches
        self.variant, self.form, self.ties_violate, self.lagged = embedding.variant, form, ties_violate, lagged
        self.w, self.b = np.zeros(self.X.shape[1]), 0.0
        self.t, self.batch = 0, self.batches[0]
        self.signed = np.zeros(len(self.batch))  # the multiple of each of the batch's rows in this step
        self.scale = 1.0  # all that has multiplied the first step
        self.unsigned = self.w  # the iterate as it would be without labels
        self.cached = 0.0  # ‖w‖²

    def run(self) -> Floats:
        summed, total = self.point(), 0
        for self.t, self.batch in self.visits():  # noqa: B020
            (before, after), old = self.variant.weight(self.t), self.point()
            self.step()
            summed, total = summed + before * old + after * self.point(), total + before + after
        return summed / total if total else self.point()

    def point(self) -> Floats:
        return np.append(self.w, self.b) if self.variant.intercept == "free" else self.w

    def visits(self) -> Iterable[tuple[int, Indices]]:
        return enumerate(self.batches, start=1)

    def step(self) -> None:
        shares = self.rate() * self.shares(self.violated(self.margins()))
        self.signed, rows, shrink = shares * self.y[self.batch], self.X[self.batch], 1 - self.rate() * self.lam
        self.w = self.moved(shrink, self.signed @ rows)
        self.unsigned = shrink * self.unsigned + shares @ rows
        self.b += self.signed.sum() * (self.variant.intercept == "free")
        factor = self.factor() if self.variant.project else 1.0
        self.w, self.unsigned = self.projected(factor), factor * self.unsigned
        self.scale *= factor * (shrink if self.t > 1 else 1)

    def rate(self) -> float:
        return 1 / (self.lam * self.t)

    def scores(self) -> Floats:
        return np.asarray(self.X[self.batch] @ self.w * (1 - self.lagged / self.t))

    def margins(self) -> Floats:
        return np.asarray(self.y[self.batch] * (self.scores() + self.b))

    def violated(self, margins: Floats, limit: float = 1) -> Flags:
        return margins <= limit * (1 + 1e-12) if self.ties_violate else margins < limit * (1 - 1e-12)

    def shares(self, violated: Flags) -> Floats:
        return violated / len(violated)

    def moved(self, shrink: float, pull: Floats) -> Floats:
        return shrink * self.w + pull

    def radius(self) -> float:
        return 1 / math.sqrt(self.lam)

    def norm(self) -> float:
        return float(np.linalg.norm(self.w))

    def factor(self) -> float:
        return self.radius() / max(self.radius(), self.norm())

    def projected(self, factor: float) -> Floats:
        return factor * self.w

    def touched(self) -> Flags:
        return np.asarray(self.X[self.batch].any(axis=0))


class SparseShrink(PlainPegasos, name="shrinking only the coordinates of the current rows"):
    def moved(self, shrink: float, pull: Floats) -> Floats:
        return np.where(self.touched(), shrink, 1) * self.w + pull


class SparseProjection(PlainPegasos, name="projecting only the coordinates of the current rows"):
    forms = ("norm of all", "norm of those")

    def norm(self) -> float:
        return float(np.linalg.norm(self.w if self.form == "norm of all" else self.w[self.touched()]))

    def projected(self, factor: float) -> Floats:
        return np.asarray(np.where(self.touched(), factor, 1) * self.w)


class WrongRadius(PlainPegasos, name="the wrong projection radius"):
    forms = ((1, -1), (1, 0.5), (1, 1), (1, 0), (1, -0.25), (2, -0.5), (0.5, -0.5), (2**0.5, -0.5), (0.5**0.5, -0.5))

    def radius(self) -> float:
        return float(self.form[0] * self.lam ** self.form[1])


class WrongNorm(PlainPegasos, name="projecting with the wrong norm"):
    forms = ((2, 2), (1, 1), (math.inf, 1))

    def norm(self) -> float:
        return float(np.linalg.norm(self.w, self.form[0]) ** self.form[1])


class CachedNorm(PlainPegasos, name="a wrong cached norm"):
    # The power of the shrinking factor, the multiple of the cross term, the power of the projection's factor, and
    # whether a batch enters row by row.
    forms = tuple(
        (*form, by_row)
        for form in ((2, 0, 2), (2, 1, 2), (2, -2, 2), (1, 2, 2), (0, 2, 2), (2, 2, 1), (2, 2, 0))
        for by_row in (False, True)
    )

    def moved(self, shrink: float, pull: Floats) -> Floats:
        w, self.cached = shrink * self.w, shrink ** self.form[0] * self.cached
        for step in self.signed[:, None] * self.X[self.batch] if self.form[3] else [pull]:
            w, self.cached = w + step, self.cached + self.form[1] * (w @ step) + step @ step
        return w

    def norm(self) -> float:
        return math.sqrt(max(self.cached, 0))

    def projected(self, factor: float) -> Floats:
        self.cached *= factor ** self.form[2]
        return super().projected(factor)


class AlwaysProjects(PlainPegasos, name="scaling to the radius even from inside the ball"):
    def factor(self) -> float:
        return self.radius() / (self.norm() or 1)


class ProjectsOnce(PlainPegasos, name="projecting only after the last step"):
    def factor(self) -> float:
        return super().factor() if self.t == len(self.batches) else 1


class LazyScale(PlainPegasos, name="a lazy scale left out of the scores"):
    def scores(self) -> Floats:
        return super().scores() / self.scale


class ConstantStep(PlainPegasos, name="a constant step"):
    forms = ("1/λ", "1/(λT)", 1, 0.5, 0.1, 0.05, 0.01, 0.001)

    def rate(self) -> float:
        return float({"1/λ": 1 / self.lam, "1/(λT)": 1 / self.lam / len(self.batches)}.get(self.form, self.form))


class WrongStep(PlainPegasos, name="a step size other than 1/(λt)"):
    forms = ((1, 0, 1), (1, 1, 0.5), (1, 0, 0.5), (2, 1, 1), (0.5, 1, 1), (1, -1, 1))

    def rate(self) -> float:
        return float(self.form[0] / (self.lam ** self.form[1] * self.t ** self.form[2]))


class LateCounter(PlainPegasos, name="a step counter that starts at 2"):
    def rate(self) -> float:
        return 1 / (self.lam * (self.t + 1))


class MixedC(PlainPegasos, name="C mixed with λ"):
    forms = ((-1, 0), (-1, -1), (1, 1), (1, -1))  # λ^a·m^b in place of λ

    def run(self) -> Floats:
        self.lam = self.lam ** self.form[0] * len(self.y) ** self.form[1]
        return super().run()


class StepTooFew(PlainPegasos, name="one step too few"):
    forms = (slice(-1), slice(1, None))

    def visits(self) -> Iterable[tuple[int, Indices]]:
        return enumerate(self.batches[self.form], start=1)


class LastRow(PlainPegasos, name="the last row never drawn"):
    forms = ("wraps", "clips")

    def visits(self) -> Iterable[tuple[int, Indices]]:
        rows = max(1, len(self.y) - 1)
        return enumerate(self.batches % rows if self.form == "wraps" else self.batches.clip(0, rows - 1), start=1)


class AddedToOld(PlainPegasos, name="the new iterate added to the old one"):
    def moved(self, shrink: float, pull: Floats) -> Floats:
        return self.w + super().moved(shrink, pull)


class RareShrink(PlainPegasos, name="no shrinking, or none in a step without a violation"):
    forms = (False, True)

    def moved(self, shrink: float, pull: Floats) -> Floats:
        return super().moved(shrink if self.form and self.violated(self.margins()).any() else 1, pull)


class LateShrink(PlainPegasos, name="shrinking after the subgradient is added"):
    def moved(self, shrink: float, pull: Floats) -> Floats:
        return shrink * (self.w + pull)


class WrongMean(PlainPegasos, name="dividing by something other than the batch size"):
    forms = ("nothing", "violations", "rows")

    def shares(self, violated: Flags) -> Floats:
        return violated / {"nothing": 1, "violations": max(1, int(violated.sum())), "rows": len(self.y)}[self.form]


class DropsRepeats(PlainPegasos, name="counting a row once where a batch repeats it"):
    forms = ("smaller batch", "same divisor")

    def shares(self, violated: Flags) -> Floats:
        first = np.isin(np.arange(len(violated)), np.unique(self.batch, return_index=True)[1])
        return np.asarray(violated * first / (first.sum() if self.form == "smaller batch" else len(violated)))


class Perceptron(PlainPegasos, name="testing the margin against 0"):
    def violated(self, margins: Floats, limit: float = 1) -> Flags:
        return super().violated(margins, 0)


class Unlabelled(PlainPegasos, name="the label left out of the margin"):
    def margins(self) -> Floats:
        return self.scores() + self.b


class SampledLabel(PlainPegasos, name="the sampled row's label in place of each support row's"):
    def scores(self) -> Floats:
        return np.asarray(self.y[self.batch] * (self.X[self.batch] @ self.unsigned) * (1 - self.lagged / self.t))


class MissingT(PlainPegasos, name="the 1/t missing from the scores"):
    def scores(self) -> Floats:
        return np.asarray(self.X[self.batch] @ self.w * (self.t - 1))
