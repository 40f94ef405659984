"""Hypothesis strategies for the inputs of solvers and of the reference's checks. Each shrinks towards small numbers."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from ..reference import Distribution, Martingale, Problem
from ..reference.exact import inputs
from ..reference.exact.inputs import Scalar
from ..solvers.rows import Floats, Indices
from .cases import Case
from .problems import Hinge, ProblemSpec, Quadratic

_GRID = st.sampled_from([0.0, 1.0, -1.0, 2.0, 0.5, -2.0, -0.5, 3.0])  # exact ties and zero rows
_TENTHS = st.integers(-30, 30).map(lambda n: n / 10)  # ties that rounding blurs
_LAMBDAS = st.sampled_from([1.0, 2.0, 0.5, 0.25, 0.1, 0.01, 1e-4, 3.0, 1e3])
_PATTERN = 12  # a longer run repeats a pattern, which keeps it quick to draw and to shrink


def _scaled(x: float, exponent: int) -> float:
    return float(f"{x}e{exponent}")


@st.composite
def _datasets(draw: st.DrawFn, rows: int, features: int, exponent: int, both: bool) -> tuple[Floats, Floats]:
    """Each row and column has a flag that keeps it. Hypothesis can clear a flag where it cannot delete many draws."""
    columns = np.array(draw(st.lists(st.booleans(), min_size=features, max_size=features)))
    columns[-1] |= not columns.any()
    scaled = st.builds(_scaled, _TENTHS, st.integers(-exponent, exponent))
    entries = st.lists(draw(st.sampled_from([_GRID, _TENTHS, scaled])), min_size=features, max_size=features)
    row = st.tuples(st.sampled_from([False, True, True, True]), entries, st.sampled_from([1.0, -1.0]))
    kept, X, y = map(np.array, zip(*draw(st.lists(row, min_size=1 + both, max_size=rows)), strict=True))
    kept[-1 - both :] |= kept.sum() <= both
    X, y = X[kept], y[kept]
    if both and y.min() == y.max():
        y[-1] = -y[0]
    return np.ascontiguousarray(X[:, columns]), y


def datasets(
    *, max_rows: int = 6, max_features: int = 4, max_exponent: int = 6, both_classes: bool = False
) -> st.SearchStrategy[tuple[Floats, Floats]]:
    """A Hypothesis strategy for pairs (X, y) of rows and labels of ±1.

    Parameters
    ----------
    max_rows, max_features, max_exponent : int
        Entries are on a coarse grid, or are tenths times 10^e with |e| ≤ ``max_exponent``.
    both_classes : bool
        Whether y must hold both labels.

    Examples
    --------
    >>> from hypothesis import Phase, find, settings
    >>> X, y = find(datasets(both_classes=True), lambda drawn: True, settings=settings(phases=[Phase.generate]))
    >>> sorted(set(y.tolist()))
    [-1.0, 1.0]
    """
    both = inputs.flag(both_classes, "both_classes")
    rows, features = inputs.integer(max_rows, "max_rows", 1 + both), inputs.integer(max_features, "max_features")
    return _datasets(rows, features, inputs.integer(max_exponent, "max_exponent", 0), both)


@st.composite
def _batches(draw: st.DrawFn, rows: int, least: int, most: int, steps: int) -> Indices:
    size, batch = draw(st.integers(least, most)), st.lists(st.integers(0, rows - 1), min_size=most, max_size=most)
    drawn = draw(st.lists(batch, min_size=1, max_size=min(steps, _PATTERN)))
    pattern = np.array([numbers[-size:] for numbers in drawn], dtype=np.intp)
    if steps > _PATTERN and draw(st.integers(0, 4)) == 4:
        return np.resize(pattern, (draw(st.integers(len(pattern), steps)), size))
    return pattern


def batches(rows: int, *, batch_size: int | None = None, max_steps: int = 1000) -> st.SearchStrategy[Indices]:
    """A Hypothesis strategy for arrays (T, k) of row numbers, with repeats.

    Parameters
    ----------
    rows : int
        The numbers are below this.
    batch_size, max_steps : int
        k, by default from 1 to 4, and the largest T. A run of more than 12 steps repeats a pattern.

    Examples
    --------
    >>> from hypothesis import Phase, find, settings
    >>> find(batches(3, batch_size=2, max_steps=1), lambda rows: True, settings=settings(phases=[Phase.generate])).shape
    (1, 2)
    """
    sizes = (1, 4) if batch_size is None else (inputs.integer(batch_size, "batch_size"),) * 2
    return _batches(inputs.integer(rows, "rows"), sizes[0], sizes[1], inputs.integer(max_steps, "max_steps"))


@st.composite
def _cases(draw: st.DrawFn, data: st.SearchStrategy[tuple[Floats, Floats]], size: int | None, steps: int) -> Case:
    X, y = draw(data)
    return Case(X, y, draw(_LAMBDAS), draw(batches(len(y), batch_size=size, max_steps=steps)))


def pegasos_cases(
    data: st.SearchStrategy[tuple[Floats, Floats]] | None = None,
    *,
    batch_size: int | None = None,
    max_steps: int = 1000,
) -> st.SearchStrategy[Case]:
    """A Hypothesis strategy for the arguments of a PEGASOS solver, as a `Case`.

    Parameters
    ----------
    data : strategy for (X, y), optional
        By default ``datasets()``.
    batch_size, max_steps
        As in `batches`.

    Examples
    --------
    >>> from hypothesis import Phase, find, settings
    >>> case = find(pegasos_cases(batch_size=2), lambda drawn: True, settings=settings(phases=[Phase.generate]))
    >>> case.batches.shape[1]
    2
    """
    batches(1, batch_size=batch_size, max_steps=max_steps)  # checks the arguments now
    return _cases(datasets() if data is None else data, batch_size, max_steps)


@st.composite
def _quadratics(draw: st.DrawFn) -> Quadratic:
    width = draw(st.integers(1, 3))
    corners = st.lists(st.integers(-3, 3), min_size=2, max_size=2, unique=True).map(sorted)
    lower, upper = zip(*draw(st.lists(corners, min_size=width, max_size=width)), strict=True)
    outcomes = draw(st.lists(st.tuples(*[st.integers(-4, 4)] * width), min_size=1, max_size=5))
    return Quadratic(tuple(outcomes), lower, upper, draw(st.sampled_from(["1", "4", "1/4", "100", "1/100"])))


@st.composite
def _hinges(draw: st.DrawFn) -> Hinge:
    X, y = draw(datasets(max_rows=4, max_features=3, max_exponent=1))
    rows = tuple(tuple(map(str, row)) for row in X.tolist())
    return Hinge(rows, tuple(y.astype(int).tolist()), draw(st.sampled_from(["1", "1/4", "4", "1/100"])))


def problem_specs() -> st.SearchStrategy[ProblemSpec]:
    return _quadratics() | _hinges()


def list_problems() -> st.SearchStrategy[Problem]:
    """A Hypothesis strategy for problems that satisfy LIST as declared: quadratic losses on boxes, and SVMs on balls.

    Examples
    --------
    >>> from hypothesis import Phase, find, settings
    >>> find(list_problems(), lambda drawn: True, settings=settings(phases=[Phase.generate])).convexity > 0
    True
    """
    return problem_specs().map(lambda spec: spec.problem())


@dataclass(frozen=True)
class _Table:
    """The law of (X_t, next state) in each state."""

    laws: tuple[Distribution, ...]

    def __call__(self, state: int, _t: int) -> Distribution:
        return self.laws[state]


@st.composite
def _martingales(draw: st.DrawFn, b: Fraction, max_states: int) -> Martingale:
    count, laws = draw(st.integers(1, max_states)), []
    sizes, states = st.sampled_from([b, b / 2, b / 4, b / 10, b / 100]), st.integers(0, count - 1)
    for _ in range(count):
        up, down, rest = draw(sizes), draw(sizes), Fraction(draw(st.sampled_from(["0", "1/2", "9/10", "1"])))
        moves = [(up, (1 - rest) * down / (up + down)), (-down, (1 - rest) * up / (up + down)), (Fraction(0), rest)]
        laws.append(Distribution(((x, draw(states)), chance) for x, chance in moves))
    return Martingale(start=0, step=_Table(tuple(laws)))


def martingales(*, b: Scalar = 1, max_states: int = 3) -> st.SearchStrategy[Martingale]:
    """A Hypothesis strategy for martingale differences, fair or skewed, whose variance depends on the history.

    Parameters
    ----------
    b : rational above 0
        Every |X_t| ≤ b. The variance may be 0.
    max_states : int
        The most states that a `Martingale` has.

    Examples
    --------
    >>> from hypothesis import Phase, find, settings
    >>> xi = find(martingales(b=2), lambda drawn: True, settings=settings(phases=[Phase.generate]))
    >>> xi.step(xi.start, 1).map(lambda move: move[0]).mean()
    Fraction(0, 1)
    """
    return _martingales(inputs.rational(inputs.positive(b, "b"), "b"), inputs.integer(max_states, "max_states"))
