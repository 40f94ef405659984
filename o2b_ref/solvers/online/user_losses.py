"""``train_declared``: a run on a user's loss and learner, whose constants are tested before the run and during it."""

import copy
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError
from ...reference import bounds
from .. import validation
from ..certificates.gap import Gap
from ..certificates.objective import Objective
from ..rows import Floats, Indices
from ..settings import Settings
from .engines import PythonLoop
from .learners import DenseLearner
from .linear_training import Training
from .list_assumption import (
    TOLERANCE,
    Evaluation,
    FloatInequality,
    Loss,
    at_pair,
    at_point,
    in_range,
    projected,
    value,
    vector,
)
from .problems import OnlineProblem
from .run import Run
from .sources import InMemory

PROBE_SCALES = (1e-2, 1e-1, 0.5, 1, 1, 4, 4, 1e3)  # times L/ν. LIST allows S a diameter of only 2L/ν
FIXED_SCALES = (1, 1e3)  # so that a false L/ν cannot hide by drawing all the probes together
CANCELLED = 1e-3  # of an example's largest loss at the probes: the size allowed for terms that cancel in a value
PROBED_EXAMPLES = 20
PAIR_EVERY = 32  # steps between two tests of an iterate against a probe


@dataclass(frozen=True, kw_only=True)
class Learner:
    """An online algorithm: in round t ≥ 1 it plays ``predict(state)``, sees z, and goes to ``update(state, t, z)``.

    Parameters
    ----------
    start : object
        The first state.
    update : callable
    regret : callable
        Gives the bound on Reg_T that you declare for every sequence of T examples.
    predict : callable, optional
        Without it, the state is the point played.
    """

    start: Any
    update: Callable[[Any, int, Any], Any]
    regret: Callable[[int], float]
    predict: Callable[[Any], ArrayLike] | None = None

    def __post_init__(self) -> None:
        if not all(map(callable, (self.update, self.regret, self.predict or id))):
            raise InputError("update, regret and predict must be functions")


class _Descent(DenseLearner):
    """Projected gradient descent with the step 1/(νt), from the point of S that is nearest to 0."""

    def __init__(self, loss: Loss) -> None:
        super().__init__(projected(loss, np.zeros(loss.dimension)), loss.convexity)
        self._loss = loss

    def step(self, columns: Indices, g: Floats) -> None:
        self.move_to(projected(self._loss, self.v - g / (self.lam * (self.steps + 1))))


class _UserLearner(DenseLearner):
    """The user's learner. Gradient descent runs beside it, to find a good point to measure its regret against."""

    def __init__(self, learner: Learner, monitor: "_Monitor") -> None:
        self._learner, self._monitor, self._state = learner, monitor, copy.deepcopy(learner.start)
        super().__init__(self._played(), monitor.loss.convexity)
        self.rival = _Descent(monitor.loss)

    def _played(self) -> Floats:
        point = self._learner.predict(self._state) if self._learner.predict else self._state
        return vector(point, self._monitor.loss.dimension, "the learner's point")

    def step(self, columns: Indices, g: Floats) -> None:
        z = self._monitor.examples[self._monitor.latest]
        self.rival.step(columns, Evaluation.of(self._monitor.loss, self.rival.last(), z).g)
        self._state = self._learner.update(self._state, self.steps + 1, z)
        self.move_to(self._played())


class _Monitor:
    """Gives the loop its subgradients, and keeps the first ``breach`` of a declaration."""

    def __init__(self, loss: Loss, examples: Sequence[Any], seed: int) -> None:
        self.loss, self.examples, self._columns = loss, examples, np.arange(loss.dimension)
        self.breach: str | None = None
        self.visits, self.steps, self.suffered, self.latest = np.zeros(len(examples)), 0, 0.0, 0
        random, centre = np.random.default_rng([seed, 1]), projected(loss, np.zeros(loss.dimension))
        scales = [*(scale * loss.lipschitz / loss.convexity for scale in PROBE_SCALES), *FIXED_SCALES]
        outside = [centre + s / math.sqrt(loss.dimension) * random.standard_normal(loss.dimension) for s in scales]
        self._probes = [centre, *(projected(loss, y) for y in outside)]
        for y, p in zip(outside, self._probes[1:], strict=True):
            size = float(np.linalg.norm(y) + np.linalg.norm(p))
            angles = (
                (float((y - p) @ (u - p)), size * float(np.linalg.norm(u) + np.linalg.norm(p))) for u in self._probes
            )
            self.test(
                (FloatInequality("nearest point", angle, 0.0, scale) for angle, scale in angles), "for the projection"
            )
        for i in random.permutation(len(examples))[:PROBED_EXAMPLES].tolist():
            points = [Evaluation.of(loss, w, examples[i]) for w in self._probes]
            for here in points:
                self.test(at_point(loss, here), f"for example {i} at a point of S", i)
            for here, there in combinations(points, 2):
                self.test(at_pair(loss, examples[i], here, there), f"for example {i} at two points of S", i)

    def test(self, cases: Iterable[FloatInequality], where: str, example: int | None = None) -> None:
        for case in () if self.breach else cases:
            if case.fails and case.cancels and example is not None:
                largest = max(abs(value(self.loss, w, self.examples[example])) for w in self._probes)
                case = case._replace(size=case.size + CANCELLED * largest)
            if case.fails:
                self.breach = (
                    f"a declaration is false: the test '{case.part}' fails {where}, "
                    f"where {case.left:.10g} should be at most {case.right:.10g}"
                )
                return

    def subgradient(self, i: int, v: Floats, multiplier: float) -> tuple[Indices, Floats]:
        loss, z = self.loss, self.examples[i]
        here = Evaluation.of(loss, vector(v, loss.dimension, "an iterate"), z)
        self.visits[i] += 1
        self.steps, self.suffered, self.latest = self.steps + 1, self.suffered + here.f, i
        outside = float(np.abs(projected(loss, here.w) - here.w).max())
        cases = [FloatInequality("inside S", outside, 0.0, float(np.abs(here.w).max())), *at_point(loss, here)]
        if self.steps % PAIR_EVERY == 0:
            probe = self._probes[self.steps // PAIR_EVERY % len(self._probes)]
            cases += at_pair(loss, z, here, Evaluation.of(loss, probe, z))
        self.test(cases, f"for example {i} in step {self.steps:,}", i)
        return self._columns, here.g

    def values(self, w: Floats) -> Floats:
        w = vector(w, self.loss.dimension, "an iterate")
        values = np.array([value(self.loss, w, z) for z in self.examples])
        for i in (values.argmin(), values.argmax()):
            self.test(in_range(self.loss, values[i]), f"for example {i} at a point of the run", int(i))
        return values


@dataclass(frozen=True, kw_only=True)
class _UserObjective(Objective):
    monitor: _Monitor
    learner: Learner | None

    start = "the first iterate"
    has_rows = False
    without_observed = "it needs the form λ‖w‖²/2 + a convex loss, which a declared loss does not show"

    @property
    def formula(self) -> str:
        return "the mean of the declared loss"

    @property
    def declared(self) -> tuple[str, ...]:
        return ("L", "nu", "B", *(["regret"] if self.learner else []))

    def constants(self, lam: float, row_norm: float, project: bool) -> bounds.Constants:
        loss = self.monitor.loss
        lipschitz, convexity, ceiling = map(Fraction, (loss.lipschitz, loss.convexity, loss.loss_bound))
        reach = 2 * lipschitz / convexity  # S lies this near to its first iterate
        return bounds.Constants(radius=reach, lipschitz=lipschitz, convexity=convexity, loss_bound=ceiling)

    def regret(self, steps: int) -> float | None:
        if self.learner is None:
            return None
        if (declared := float(vector(self.learner.regret(steps), 1, f"regret({steps})")[0])) < 0:
            raise InputError(f"regret({steps}) must be at least 0, not {declared}")
        return declared

    def breach(self) -> str | None:
        return self.monitor.breach

    def assumptions(self, row_norm: float) -> str:
        return (
            "These assume that the examples are independent draws from one distribution, taken in an order that "
            "ignores their values, and that the loss, the learner and all that they declare were fixed beforehand and "
            "hold for unseen examples too."
        )


def train_declared(loss: Loss, examples: Iterable[Any], *, learner: Learner | None = None, **settings: Any) -> Training:
    """Minimise the mean of your own loss, and certify the average of the iterates.

    The bounds rest on what the loss and the learner declare, and are withheld if a test shows any of it to be false.

    Parameters
    ----------
    loss : Loss
    examples : iterable
        Whatever the loss takes as z.
    learner : Learner, optional
        By default, projected gradient descent.
    **settings
        Of the fields of `Settings`: ``steps``, ``sampling``, ``confidence``, ``tol`` and ``seed``.

    Examples
    --------
    >>> squared = Loss(
    ...     value=lambda w, z: (w[0] - z) ** 2 / 2,
    ...     subgradient=lambda w, z: w - z,
    ...     project=lambda w: w.clip(0, 1),
    ...     dimension=1, lipschitz=1, convexity=1, loss_bound=0.5,
    ... )
    >>> train_declared(squared, [0.4, 0.6], steps=1000).weights.round(1).tolist()
    [0.5]
    """
    if unknown := settings.keys() - {"steps", "sampling", "confidence", "tol", "seed"}:
        raise TypeError(f"train_declared() got an unexpected keyword argument {min(unknown)!r}")
    if not isinstance(loss, Loss) or not isinstance(learner, Learner | None):
        raise InputError("loss must be a Loss, and learner a Learner, both from o2b_ref.solvers")
    if learner is None and loss.norm != "l2":
        raise InputError("gradient descent needs its constants in the norm 'l2'; for another norm, give a learner")
    if not isinstance(examples, Iterable) or not (zs := list(examples)):
        raise InputError("examples must be a sequence that is not empty")
    checked = Settings(lam=loss.convexity, backend="numpy", **settings)
    validation.check_width(loss.dimension)
    monitor = _Monitor(loss, zs, checked.seed)
    state = _Descent(loss) if learner is None else _UserLearner(learner, monitor)
    objective = _UserObjective(monitor=monitor, learner=learner, at_start=float(monitor.values(state.v).mean()))
    objective.regret(checked.planned_steps(len(zs)))  # a faulty function should not wait for the end of the run

    def measure(w: Floats) -> Gap:
        values, allowed = monitor.values(w), float(run.certifier.regret(state.steps))
        others = [state.rival.average(), state.rival.last()] if isinstance(state, _UserLearner) else [state.last()]
        best = min(float(monitor.visits @ each) for each in (values, *map(monitor.values, others)))
        size = monitor.suffered * max(1.0, state.steps * 2.0**-52 / TOLERANCE)
        monitor.test(
            [FloatInequality("regret", monitor.suffered - best, allowed, size)], f"after {state.steps:,} steps"
        )
        return Gap(float(values.mean()), math.inf)

    source = InMemory(PythonLoop(monitor, repeats=False), measure, checked, len(zs), loss.dimension, 0.0)
    run = Run(OnlineProblem(checked, source, state, objective))
    return Training._of(run)
