"""The bound formulas, each written once, as exact functions of scalars.

``azuma``, ``paper``, ``sharp``, ``sharp_tuned`` and ``observed`` bound Diff_T = Σ (F(w_t) − F(w*)), except with
probability ``failure``. Divide by T for a bound on F(w̄) − F(w*). All assume independent draws with
E f(w; Z_t) = F(w), which no formula can test. Below, κ = L²/ν and Λ = ln(1/δ).
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from ..errors import InputError, LimitError
from .constants import Constants, entropy_constants, loss_constants
from .errors import ConditionError
from .exact import inputs
from .exact.inputs import PointLike, Scalar
from .exact.reals import Number, Operand, exceeds, exp, log, maximum, show, sqrt, total
from .exact.vectors import combination, dot, squared_norm

__all__ = [
    "Constants",
    "RunningSums",
    "azuma",
    "duality_gap",
    "entropy_constants",
    "log_regret",
    "loss_constants",
    "observed",
    "observed_at",
    "observed_parameters",
    "paper",
    "pegasos_constants",
    "sharp",
    "sharp_tuned",
]

LEMMA_4_CONSTANTS = (4, 16, 6)
MAX_LEVELS = 64


def _log_inverse(failure: Scalar) -> Number:
    return log(1 / inputs.proper_fraction(failure, "failure"))


def _regret(regret: Scalar, loss_bound: Number, steps: int) -> Number:
    value = inputs.number(regret, "regret")
    if exceeds(-steps * loss_bound, value):
        raise ConditionError(f"regret = {show(value)} is below −T·B, which no loss in [0, B] allows")
    return value


def log_regret(*, kappa: Scalar, steps: int) -> Number:
    """The regret bound Reg_T ≤ κ(1 + ln T)/2.

    It holds under LIST for Euclidean gradient descent with step 1/(νt), and for the entropy's leader.

    Parameters
    ----------
    kappa, steps
        κ = L²/ν, with every subgradient's dual norm at most L, and T.

    Examples
    --------
    >>> log_regret(kappa=2, steps=100)
    ≈5.605170186
    """
    return inputs.nonnegative(kappa, "kappa") * (1 + log(inputs.integer(steps, "steps"))) / 2


def pegasos_constants(*, lam: Scalar, row_norm: Scalar, project: bool = True) -> Constants:
    """The constants of LIST for f = λ‖w‖²/2 + mean hinge loss.

    Parameters
    ----------
    lam, row_norm
        λ, and R with ‖x‖ ≤ R for every row.
    project : bool
        Whether the iterates are projected. S is then the ball of radius 1/√λ, and otherwise of radius R/λ.

    Examples
    --------
    >>> pegasos_constants(lam="1/4", row_norm=1).kappa
    Fraction(9, 1)
    """
    return loss_constants(loss="hinge", lam=lam, row_norm=row_norm, project=project)


def azuma(*, regret: Scalar, loss_bound: Scalar, steps: int, failure: Scalar) -> Number:
    """Azuma's bound Diff_T ≤ Reg_T + B√(2T ln(1/δ)), for independent draws with E f(w; Z_t) = F(w).

    Parameters
    ----------
    regret, loss_bound
        Reg_T, and B with every loss in [0, B].
    steps, failure
        T, fixed before the run, and the probability δ in (0, 1) with which the bound may fail.

    Examples
    --------
    >>> azuma(regret=5, loss_bound=1, steps=1000, failure="0.05")
    ≈82.40455120
    """
    b, steps = inputs.nonnegative(loss_bound, "loss_bound"), inputs.integer(steps, "steps")
    return _regret(regret, b, steps) + b * sqrt(2 * steps * _log_inverse(failure))


def lemma_4_conclusion(
    r: Number, d: Number, b: Number, delta: Number, constants: Iterable[Operand] = LEMMA_4_CONSTANTS
) -> Number:
    """r + 4√(d r⁺)Δ + max{16d, 6b}Δ², with r⁺ = max{r, 0}. Theorem 2 is the case (Reg_T, κ, B, √Λ).

    A bare formula that tests no condition, so it is not public.
    """
    root, quadratic, linear = constants
    return r + root * sqrt(d * maximum(r, 0)) * delta + maximum(quadratic * d, linear * b) * delta**2


def lemma_3_failure(steps: int, delta: Number, constant: Operand = 4) -> Number:
    """4 ln(T) δ, under the conditions that Lemma 3 states and Theorem 2 inherits: T ≥ 3 and 0 < δ < 1/e."""
    steps = inputs.integer(steps, "steps", least=3)
    if not (exceeds(delta, 0) and exceeds(exp(-1), delta)):
        raise ConditionError(f"delta must lie strictly between 0 and 1/e, not {show(delta)}")
    return constant * log(steps) * delta


def paper(*, regret: Scalar, kappa: Scalar, loss_bound: Scalar, steps: int, failure: Scalar) -> Number:
    """Theorem 2, repaired: Diff_T ≤ Reg_T + 4√(κΛ max{Reg_T, 0}) + max{16κ, 6B}Λ, with Λ = ln(1/δ).

    It holds under LIST, for independent draws with E f(w; Z_t) = F(w).

    Parameters
    ----------
    regret, kappa, loss_bound
        Reg_T, κ = L²/ν, and B with every loss in [0, B].
    steps : int
        T ≥ 3, fixed before the run.
    failure : number in (0, 1)
        The probability 4 ln(T) δ with which the bound may fail. As 4 ln 3 > e, that δ is below 1/e.

    Examples
    --------
    >>> paper(regret=5, kappa=1, loss_bound=1, steps=1000, failure="0.05")
    ≈128.5108116
    """
    delta = inputs.proper_fraction(failure, "failure") / (4 * log(inputs.integer(steps, "steps", least=3)))
    b = inputs.nonnegative(loss_bound, "loss_bound")
    return lemma_4_conclusion(_regret(regret, b, steps), inputs.nonnegative(kappa, "kappa"), b, sqrt(log(1 / delta)))


def sharp(*, regret: Scalar, kappa: Scalar, a: Scalar, failure: Scalar) -> Number:
    """The bound Diff_T ≤ (Reg_T + κ ln(1/δ)/a)/(1 − a), for all T at once.

    It holds under LIST, for independent draws with E f(w; Z_t) = F(w).

    Parameters
    ----------
    regret, kappa
        Reg_T, and κ = L²/ν.
    a, failure : number in (0, 1)
        A parameter fixed before the run, and the probability δ with which the bound may fail.

    Examples
    --------
    >>> sharp(regret=5, kappa=1, a="1/2", failure="0.05")
    ≈21.98292909
    """
    a = inputs.proper_fraction(a, "a")
    return (inputs.number(regret, "regret") + inputs.nonnegative(kappa, "kappa") * _log_inverse(failure) / a) / (1 - a)


def sharp_tuned(*, regret_bound: Scalar, kappa: Scalar, failure: Scalar) -> Number:
    """The bound Diff_T ≤ (√(r + κΛ) + √(κΛ))² with Λ = ln(1/δ), which is `sharp` at the best a, on its conditions.

    Parameters
    ----------
    regret_bound : number
        A bound r ≥ 0 on Reg_T that is known before the run. The regret that a run turned out to have will not do.
    kappa, failure
        As in `sharp`.

    Examples
    --------
    >>> sharp_tuned(regret_bound=5, kappa=1, failure="0.05")
    ≈20.77983994
    """
    deviation = inputs.nonnegative(kappa, "kappa") * _log_inverse(failure)
    return (sqrt(inputs.nonnegative(regret_bound, "regret_bound") + deviation) + sqrt(deviation)) ** 2


def sharp_parameter(*, regret_bound: Scalar, kappa: Scalar, failure: Scalar) -> Number:
    """The a at which ``sharp`` is ``sharp_tuned``."""
    deviation = inputs.positive(kappa, "kappa") * _log_inverse(failure)
    return sqrt(deviation) / (sqrt(inputs.nonnegative(regret_bound, "regret_bound") + deviation) + sqrt(deviation))


@dataclass(frozen=True, eq=False, kw_only=True)
class RunningSums:
    """All that ``observed`` needs of a run. g_t is the subgradient at w_t of the loss without its regulariser.

    Two vector sums, G = Σ g_t and H = Σ ‖g_t‖² w_t, enter only through their inner products.
    """

    steps: int
    gw: Number  # Σ ⟨g_t, w_t⟩
    ww: Number  # Σ ‖w_t‖²
    gg: Number  # Σ ‖g_t‖²
    ggww: Number  # Σ ‖g_t‖² ‖w_t‖²
    g_dot_g: Number  # ⟨G, G⟩
    g_dot_h: Number  # ⟨G, H⟩
    h_dot_h: Number  # ⟨H, H⟩
    max_gg: Number  # max ‖g_t‖², which tests R
    max_shift: Number  # max ‖w_t − w_1‖², which tests the diameter

    def __post_init__(self) -> None:
        signed = {name: inputs.number(getattr(self, name), name) for name in ("gw", "g_dot_h")}
        names = ("ww", "gg", "ggww", "g_dot_g", "h_dot_h", "max_gg", "max_shift")
        squares = {name: inputs.nonnegative(getattr(self, name), name) for name in names}
        inputs.set_fields(self, steps=inputs.integer(self.steps, "steps"), **signed, **squares)
        if exceeds(self.gw**2, self.gg * self.ww) or exceeds(self.gg, self.steps * self.max_gg):
            raise InputError("these sums come from no run: gw² is above gg·ww, or gg is above steps·max_gg")

    @classmethod
    def of(cls, iterates: Iterable[PointLike], subgradients: Iterable[PointLike]) -> RunningSums:
        """The sums for w_1, …, w_T and g_1, …, g_T."""
        ws = [inputs.point(w, "an iterate") for w in inputs.sequence(iterates, "iterates")]
        gs = [inputs.point(g, "a subgradient") for g in inputs.sequence(subgradients, "subgradients")]
        if len(ws) != len(gs) or len({len(v) for v in ws + gs}) > 1:
            raise InputError("iterates and subgradients must agree in number and in dimension")
        ww, gg = tuple(map(squared_norm, ws)), tuple(map(squared_norm, gs))
        g, h = combination([1] * len(gs), gs), combination(gg, ws)
        return cls(
            steps=len(ws),
            gw=total(map(dot, gs, ws)),
            ww=total(ww),
            gg=total(gg),
            ggww=dot(gg, ww),
            g_dot_g=dot(g, g),
            g_dot_h=dot(g, h),
            h_dot_h=dot(h, h),
            max_gg=reduce(maximum, gg),
            max_shift=reduce(maximum, (squared_norm(combination([1, -1], [w, ws[0]])) for w in ws)),
        )


def observed_parameters(*, rho: Scalar, gradient_bound: Scalar, diameter: Scalar) -> tuple[Number, Number]:
    """The parameters (θ, q) = (ρ/c, θ(−ln(1 − ρ) − ρ)/ρ²) of the observed bound, with c = R·diam(S).

    Parameters
    ----------
    rho, gradient_bound, diameter
        ρ in (0, 1), R with ‖g_t‖ ≤ R, and diam(S).

    Examples
    --------
    >>> observed_parameters(rho="1/2", gradient_bound=1, diameter=2)
    (Fraction(1, 4), ≈0.1931471806)
    """
    rho = inputs.proper_fraction(rho, "rho")
    theta = rho / (inputs.positive(gradient_bound, "gradient_bound") * inputs.positive(diameter, "diameter"))
    return theta, theta * (-log(1 - rho) - rho) / rho**2


def observed_supremum(sums: RunningSums, lam: Number, q: Number) -> Number | None:
    """sup over all w of Σ [⟨g_t, w_t − w⟩ + λ(‖w_t‖² − ‖w‖²)/2 + q‖g_t‖²‖w_t − w‖²], or None if it may be infinite.

    The sum is constant − ⟨G + 2qH, w⟩ − curvature·‖w‖².
    """
    curvature = lam * sums.steps / 2 - q * sums.gg
    if not exceeds(curvature, 0):
        return None
    squared_slope = sums.g_dot_g + 4 * q * sums.g_dot_h + 4 * q**2 * sums.h_dot_h
    if exceeds(0, squared_slope):
        raise InputError("these sums come from no run: they make ‖G + 2qH‖² negative")
    return sums.gw + lam * sums.ww / 2 + q * sums.ggww + squared_slope / (4 * curvature)


def _best_observed(
    sums: RunningSums, lam: Scalar, gradient_bound: Scalar, diameter: Scalar, rhos: list[Scalar], failure: Scalar
) -> Number:
    """The least bound over the given values of ρ, which share the failure probability equally."""
    nu, r = inputs.positive(lam, "lam"), inputs.positive(gradient_bound, "gradient_bound")
    if not isinstance(sums, RunningSums):
        raise InputError(f"sums must be a RunningSums, not {type(sums).__name__}")
    if exceeds(sums.max_gg, r**2):
        raise ConditionError(f"gradient_bound = {show(r)} is too small: one ‖g_t‖² is {show(sums.max_gg)}")
    if exceeds(sums.max_shift, inputs.positive(diameter, "diameter") ** 2):
        raise ConditionError(f"diameter is too small: one ‖w_t − w_1‖² is {show(sums.max_shift)}")
    log_inverse = _log_inverse(inputs.proper_fraction(failure, "failure") / len(rhos))
    candidates = []
    for rho in rhos:
        theta, q = observed_parameters(rho=rho, gradient_bound=r, diameter=diameter)
        if (supremum := observed_supremum(sums, nu, q)) is not None:
            candidates.append(supremum + log_inverse / theta)
    if not candidates:
        raise ConditionError("the observed bound is infinite: no ρ tried is small enough for λT/2 > qΣ‖g_t‖²")
    return -reduce(maximum, (-bound for bound in candidates))


def observed_at(
    sums: RunningSums, *, lam: Scalar, gradient_bound: Scalar, diameter: Scalar, rho: Scalar, failure: Scalar
) -> Number:
    """A bound on Diff_T from what a run observed, for all T at once and one ρ.

    It is ln(1/δ)/θ + sup_w Σ [⟨g_t, w_t − w⟩ + λ(‖w_t‖² − ‖w‖²)/2 + q‖g_t‖²‖w_t − w‖²], with the θ and q of
    `observed_parameters`. It holds for f = λ‖w‖²/2 + a convex loss, in the Euclidean norm, and independent draws with
    E f(w; Z_t) = F(w). Unless λT/2 > qΣ‖g_t‖², it raises `ConditionError`.

    Parameters
    ----------
    sums : RunningSums
    lam, gradient_bound, diameter
        λ, R with ‖g_t‖ ≤ R whatever is drawn, and the diameter of a set that holds every w_t and w*.
    rho, failure : number in (0, 1)
        ρ, fixed before the run, and the probability δ with which the bound may fail.

    Examples
    --------
    >>> sums = RunningSums.of(iterates=[0, 1], subgradients=[-1, 0])
    >>> observed_at(sums, lam=1, gradient_bound=1, diameter=2, rho="1/2", failure="0.05")
    ≈12.79277495
    """
    return _best_observed(sums, lam, gradient_bound, diameter, [rho], failure)


def observed(
    sums: RunningSums, *, lam: Scalar, gradient_bound: Scalar, diameter: Scalar, failure: Scalar, levels: int = 14
) -> Number:
    """The least finite `observed_at` of ρ = 2^-1, …, 2^-J, each with ``failure``/J: a bound on Diff_T.

    Parameters
    ----------
    sums, lam, gradient_bound, diameter, failure
        As in `observed_at`, whose conditions apply.
    levels : int
        J, from 1 to 64, fixed before the run.

    Examples
    --------
    >>> sums = RunningSums.of(iterates=[0, 1], subgradients=[-1, 0])
    >>> observed(sums, lam=1, gradient_bound=1, diameter=2, failure="0.05")
    ≈23.34900427
    """
    if inputs.integer(levels, "levels") > MAX_LEVELS:
        raise LimitError(f"levels = {levels} is past the limit of {MAX_LEVELS}")
    rhos: list[Scalar] = [Fraction(1, 2**j) for j in range(1, levels + 1)]
    return _best_observed(sums, lam, gradient_bound, diameter, rhos, failure)


def ridge_floor(constant: Number, squared_slope: Number, lam: Number) -> Number:
    """b − ‖g‖²/(2λ) is at most λ‖w‖²/2 + a loss, if b + ⟨g, w⟩ is at most that loss. A bare formula, so not public."""
    return constant - squared_slope / (2 * lam)


def duality_gap(*, objective: Scalar, mean_alpha: Scalar, squared_norm: Scalar, lam: Scalar) -> Number:
    """A bound on ``objective`` minus the SVM optimum: objective − (mean(α) − ‖Σ α_i y_i x_i/m‖²/(2λ)).

    It is not valid with a free intercept.

    Parameters
    ----------
    objective, lam
        λ‖w‖²/2 + mean hinge loss at some w, and λ.
    mean_alpha, squared_norm
        mean(α) and ‖Σ α_i y_i x_i/m‖² over the m rows. Every α_i must lie in [0, 1].

    Examples
    --------
    >>> duality_gap(objective=1, mean_alpha=1, squared_norm=1, lam=1)
    Fraction(1, 2)
    """
    mean = inputs.nonnegative(mean_alpha, "mean_alpha")
    if mean > 1:
        raise ConditionError(f"mean_alpha must be at most 1, not {show(mean)}")
    dual = ridge_floor(mean, inputs.nonnegative(squared_norm, "squared_norm"), inputs.positive(lam, "lam"))
    gap = inputs.nonnegative(objective, "objective") - dual
    if exceeds(0, gap):
        raise ConditionError(f"the dual value {show(dual)} is above the objective, so they are not of one problem")
    return gap
