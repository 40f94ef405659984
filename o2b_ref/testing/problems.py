"""Problems that satisfy LIST, as plain data that a failure can print."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from ..reference import Box, Distribution, Problem, Svm, mean_estimation
from ..reference.exact.vectors import scale


@dataclass(frozen=True)
class Quadratic:
    """Mean estimation on a box, with the loss multiplied by ν. An outcome that is listed twice is twice as likely."""

    outcomes: tuple[tuple[int, ...], ...]
    lower: tuple[int, ...]
    upper: tuple[int, ...]
    convexity: str

    def problem(self) -> Problem:
        box, nu = Box(self.lower, self.upper), Fraction(self.convexity)
        plain = mean_estimation(Distribution.uniform(self.outcomes), box)
        return Problem(
            loss=lambda w, z: nu * plain.loss(w, z),
            subgradient=lambda w, z: scale(nu, plain.subgradient(w, z)),
            minimise=lambda draws: mean_estimation(draws, box).minimiser,
            feasible=box,
            draws=plain.draws,
            lipschitz=nu * plain.lipschitz,
            convexity=nu,
            loss_bound=nu * plain.loss_bound,
        )

    def __str__(self) -> str:
        factor = "" if self.convexity == "1" else f"{self.convexity}·"
        return f"f(w; z) = {factor}‖w − z‖²/2 on the box from {list(self.lower)} to {list(self.upper)}"


@dataclass(frozen=True)
class Hinge:
    """The problem that PEGASOS solves with projection and one row a step."""

    X: tuple[tuple[str, ...], ...]
    y: tuple[int, ...]
    lam: str

    def problem(self) -> Problem:
        return Svm(self.X, self.y, self.lam).problem()

    def __str__(self) -> str:
        rows = [[float(x) for x in row] for row in self.X]
        return (
            "f(w; z) = λ‖w‖²/2 + the hinge loss of row z on the ball of radius 1/√λ, "
            f"with λ = {self.lam}, X = {rows} and y = {list(self.y)}"
        )


ProblemSpec: TypeAlias = Quadratic | Hinge
