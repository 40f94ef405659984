"""``check_trainer``: optimality, and invariance to row order and label coding, for any SVM trainer."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..errors import InputError, LimitError
from ..reference.exact.inputs import rational
from ..reference.svm.duality import INTERCEPTS
from ..reference.svm.solver import MAX_ROWS, solve_svm
from ..solvers import validation
from ..solvers.rows import Floats
from . import failures
from .calls import Misbehaviour, call, forbid_writes, numbers, require_function
from .cases import Case, assignments, case_of, extent, given_cases, has_both_classes
from .drawing import examples_of
from .failures import CheckFailure, vector
from .shrinking import shrink
from .strategies import datasets

CODINGS = ((0, 1), (1, 2), ("ham", "spam"))
SHRINKING_WORK = 6_000  # about a hundred cases


@dataclass(frozen=True)
class _Subject:
    trainer: Callable[..., object]
    intercept: str
    dual: bool
    codings: Sequence[tuple[Any, Any]]
    tol: float

    def fit(self, case: Case, labels: Any = None) -> tuple[Floats, Floats]:
        """The weights followed by the intercept, which may be 0, and α."""
        (m, d), biased = case.X.shape, self.intercept != "none"
        result = call(self.trainer, _arguments(case, labels), watch=False)
        meaning = "one weight a feature" + " and the intercept" * biased + " and one α a row" * self.dual
        values = numbers(result, d + biased + m * self.dual, meaning)
        return np.append(values[: d + biased], [0.0] * (not biased)), values[d + biased :]

    def regularised(self, model: Floats) -> Floats:
        return model[:-1] if self.intercept == "free" else model

    def objective(self, case: Case, model: Floats) -> float:
        w, margins = self.regularised(model), case.y * (case.X @ model[:-1] + model[-1])
        return float(case.lam * (w @ w) / 2 + np.maximum(1 - margins, 0).mean())

    def reach(self, case: Case) -> float:
        """How far apart two weight vectors can be if each is within ``tol`` of the optimum, by strong convexity."""
        return 2 * math.sqrt(2 * self.tol / case.lam)

    def shown(self, model: Floats) -> str:
        return f"w = {vector(model[:-1])}" + f", b = {float(model[-1])!r}" * (self.intercept != "none")

    def require_same(self, case: Case, first: Floats, second: Floats, change: str) -> None:
        """A free intercept may have many best values, so it counts through the objective alone."""
        apart = math.dist(self.regularised(first), self.regularised(second))
        if apart > self.reach(case) or abs(self.objective(case, first) - self.objective(case, second)) > self.tol:
            raise Misbehaviour("value", f"gives {self.shown(first)}, but {change} it amounts to {self.shown(second)}")

    def coded(self, case: Case) -> Iterator[tuple[tuple[Any, Any], Any]]:
        return ((coding, np.array(coding)[(case.y > 0).astype(int)]) for coding in self.codings)


def _arguments(case: Case, labels: Any = None) -> dict[str, Any]:
    return {"X": case.X, "y": case.y if labels is None else labels, "lam": case.lam}


def _optimality(subject: _Subject, case: Case) -> None:
    model, alpha = subject.fit(case)
    lam, m = rational(case.lam, "lam"), len(case.y)
    exact = solve_svm(case.X.tolist(), case.y.tolist(), 1 / (lam * m), intercept=subject.intercept)
    least, reached = float(lam * exact.objective), subject.objective(case, model)
    if not reached <= least + subject.tol:
        best = subject.shown(np.array([*(exact.weights or ()), exact.intercept], dtype=float))
        raise Misbehaviour(
            "value", f"gives {subject.shown(model)} with the objective {reached:.6g}, but {best} has {least:.6g}"
        )
    if subject.dual:
        _dual_conditions(subject, case, model, alpha)


def _dual_conditions(subject: _Subject, case: Case, model: Floats, alpha: Floats) -> None:
    """Given the first three, the duality gap is the sum of the rows' failures of complementary slackness."""
    cap, signed, w = 1 / (case.lam * len(case.y)), alpha * case.y, subject.regularised(model)
    pull = subject.regularised(np.append(signed @ case.X, signed.sum() * (subject.intercept != "none")))
    gap = subject.objective(case, model) - case.lam * (alpha.sum() - pull @ pull / 2)
    for broken, condition in (
        (alpha.min() < -1e-6 * cap or alpha.max() > (1 + 1e-6) * cap, f"0 ≤ α ≤ C = {cap:.6g}"),
        (subject.intercept == "free" and abs(signed.sum()) > 1e-6 * cap * len(alpha), "Σ α y = 0"),
        (math.dist(w, pull) > subject.reach(case), f"w = Σ α y x, which is {vector(pull[: case.X.shape[1]])}"),
        (gap > 2 * subject.tol, f"complementary slackness, with a duality gap of {gap:.3g}"),
    ):
        if broken:
            raise Misbehaviour(
                "dual", f"gives {subject.shown(model)} and α = {vector(alpha)}, which breaks {condition}"
            )


def _row_order(subject: _Subject, case: Case) -> None:
    (model, _), given = subject.fit(case), np.arange(len(case.y))
    by_label = np.argsort(case.y, kind="stable")
    for order in sorted({tuple(rows.tolist()) for rows in (given[::-1], np.roll(given, 1), by_label, by_label[::-1])}):
        other, _ = subject.fit(case._replace(X=case.X[list(order)], y=case.y[list(order)]))
        subject.require_same(case, model, other, f"with the rows in the order {list(order)}")


def _label_coding(subject: _Subject, case: Case) -> None:
    model, _ = subject.fit(case)
    subject.require_same(case, model, -subject.fit(case, -case.y)[0], "with the classes exchanged")
    for (negative, positive), labels in subject.coded(case):
        change = f"with the labels {negative!r} and {positive!r}"
        try:
            subject.require_same(case, model, subject.fit(case, labels)[0], change)
        except Misbehaviour as found:
            predicate = f"{found}" + f", {change}" * (found.kind != "value") + "; if it takes only ±1, pass labels=[]"
            raise Misbehaviour(f"coded {found.kind}", predicate, found.error) from None


def _inputs_unchanged(subject: _Subject, case: Case) -> None:
    for labels in (case.y, *(labels for _, labels in subject.coded(case))):
        try:
            call(subject.trainer, _arguments(case, labels))
        except Misbehaviour as found:
            if found.error is None or labels is case.y:  # refusing other labels is a matter for their own part
                raise
        forbid_writes(subject.trainer, _arguments(case, labels))


_PARTS = {
    "inputs unchanged": _inputs_unchanged,
    "optimality": _optimality,
    "row order": _row_order,
    "label coding": _label_coding,
}
PARTS = tuple(_PARTS)


@dataclass(frozen=True)
class _Finding:
    case: Case
    finding: Misbehaviour


def _generated_cases(examples: int, seed: int) -> Iterator[Case]:
    """Moderate scales, so that a sound method converges. The shifted rows need an intercept."""
    random = np.random.default_rng(seed)
    for m, d, shift, lam in ((2, 1, 3, 0.1), (7, 2, 0, 0.1), (12, 3, 2, 0.05), (5, 8, 0, 0.5), (30, 2, 0, 0.02)):
        y = random.permutation(np.where(np.arange(m) < max(1, m // 3), 1, -1))
        yield case_of(np.round(random.normal(size=(m, d)) + y[:, None] / 2 + shift, 1), y, lam)
    yield case_of([[0.1], [-0.05]], [1, -1], 1e-3)  # C = 500
    data = st.tuples(datasets(max_exponent=0, both_classes=True), st.sampled_from([1.0, 4.0, 0.25, 0.1, 0.02]))
    yield from (case_of(X, y, lam) for (X, y), lam in examples_of(data, examples, seed))


def _codings(labels: object) -> list[tuple[Any, Any]]:
    try:
        pairs = [(negative, positive) for negative, positive in labels]  # type: ignore[attr-defined]
        if not isinstance(labels, str) and all(negative < positive for negative, positive in pairs):
            return pairs
    except (TypeError, ValueError):
        pass
    raise InputError(f"labels must be a list of pairs (negative, positive), each in rising order, not {labels!r}")


def check_trainer(
    trainer: Callable[[Floats, Any, float], object],
    *,
    intercept: str = "none",
    dual: bool = False,
    labels: Sequence[tuple[Any, Any]] = CODINGS,
    tol: float = 1e-3,
    cases: Sequence[tuple[object, object, float]] | None = None,
    only: str | Iterable[str] | None = None,
    examples: int = 20,
    seed: int = 0,
) -> None:
    """Raise `CheckFailure` unless an SVM trainer minimises λ‖w‖²/2 + mean hinge loss, in any row order and coding.

    Parameters
    ----------
    trainer : callable
        Takes ``(X, y, lam)``. It returns w, then b unless ``intercept`` is "none", then α in [0, C] if ``dual``.
    intercept : {"none", "regularised", "free"}
    dual : bool
    labels : list of (negative, positive)
        The codings that it accepts besides ±1, each in rising order.
    tol : float
        How far the objective may be above its minimum.
    cases : list of (X, y, lam), optional
        They replace the kit's own. Each needs both classes, and for "optimality" at most 200 rows.
    only : {"inputs unchanged", "optimality", "row order", "label coding"} or a list of them, optional
    examples, seed : int
        Of the kit's own cases: how many Hypothesis draws, and their seed.

    Examples
    --------
    >>> from o2b_ref.solvers import solve_svm
    >>> check_trainer(lambda X, y, lam: solve_svm(X, y, lam=lam).weights, labels=[], cases=[([[0], [2]], [-1, 1], 1)])
    """
    __tracebackhide__ = True
    require_function(trainer, "trainer")
    subject = _Subject(
        trainer,
        validation.choice(intercept, "intercept", INTERCEPTS),
        validation.flag(dual, "dual"),
        _codings(labels),
        validation.positive(tol, "tol"),
    )
    parts, (examples, seed) = failures.chosen_parts(only, PARTS), failures.examples_and_seed(examples, seed)
    chosen = list(_generated_cases(examples, seed)) if cases is None else given_cases(cases, with_batches=False)
    for i, case in enumerate(chosen):
        if not has_both_classes(case):
            raise InputError(f"cases[{i}] has only one class")
        if "optimality" in parts and len(case.y) > MAX_ROWS:
            raise LimitError(f"cases[{i}] has {len(case.y):,} rows, past the exact solver's limit of {MAX_ROWS}")
    for part in parts:
        if found := next(filter(None, (_attempt(subject, part, case) for case in chosen)), None):
            found = _smallest(subject, part, found)
            options = {"intercept": intercept, "dual": dual, "labels": labels, "tol": tol}
            name, changed = failures.name_of(trainer, "trainer"), failures.non_default(check_trainer, options)
            arguments = [name, failures.keywords(changed | {"only": part}), "cases=[(X, y, lam)]"]
            source = failures.snippet("check_trainer", assignments(found.case), arguments)
            facts = {"part": part, "smallest case": extent(found.case)}
            text = failures.message(f"{name} {found.finding}", facts, source)
            raise CheckFailure(text, part, source, found.case) from found.finding.error


def _attempt(subject: _Subject, part: str, case: Case) -> _Finding | None:
    try:
        with np.errstate(all="ignore"):
            _PARTS[part](subject, case)
    except Misbehaviour as found:
        return _Finding(case, found)
    return None


def _smallest(subject: _Subject, part: str, first: _Finding) -> _Finding:
    def attempt(case: Case) -> _Finding | None:
        found = _attempt(subject, part, case) if has_both_classes(case) else None
        return found if found and found.finding.kind == first.finding.kind else None

    return shrink(first, attempt, SHRINKING_WORK)
