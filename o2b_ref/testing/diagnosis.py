"""Diagnosing a failed solver: matching it against the known faults and the valid variants."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any

import numpy as np

from ..reference.svm.duality import INTERCEPTS
from ..solvers.rows import Floats, Indices
from .calls import Misbehaviour
from .cases import Case
from .comparison import Comparison, Difference, Solver
from .failures import keywords
from .families import CaseGenerator
from .faults import KNOWN, PlainPegasos
from .rounding import LAZIEST
from .variants import ITERATES, Variant

OVERWRITES = {
    "writes X": "the caller's rows",
    "writes y": "the caller's labels",
    "writes batches": "the caller's batches",
}
ZERO_NORM = "a division by the norm of w = 0"
UNDERFLOW = "a lazy scale that underflows"
UNREPEATABLE = "results that depend on earlier calls, or on random draws of its own"


class Diagnosis:
    """A match must hold on the failing case and on further ones, since many faults agree on a case that small."""

    def __init__(self, solver: Solver, difference: Difference, variant: Variant) -> None:
        self.solver, self.difference, self.variant = solver, difference, variant
        self.failing = Comparison(solver, difference.case, variant)

    @staticmethod
    def _probes(variant: Variant) -> list[Case]:
        return list(islice(CaseGenerator(variant, seed=0, examples=0, max_steps=8).cases("ordinary data"), 12))

    def faults(self) -> list[str]:
        kind = self.difference.finding.kind
        if kind in OVERWRITES:
            return [f"{OVERWRITES[kind]} overwritten"]
        if kind in ("not finite", "ZeroDivisionError", "OverflowError"):
            return self._from_symptom()
        if self.difference.found is None:
            return []
        seen = []
        one_row = self.difference.case.batches.shape[1] == 1  # there are many ways to extend a fault to a batch
        try:
            for case in self._probes(replace(self.variant, batch_size=1) if one_row else self.variant):
                probe = Comparison(self.solver, case, self.variant)
                point, again = (probe.point(len(case.batches)) for _ in range(2))
                if point is not None and again is not None:
                    if not self._close(point, again):
                        return [UNREPEATABLE]
                    seen.append((probe, point))
        except Misbehaviour:
            pass  # such a probe has no result to match
        # The failing case may be long, so it comes last. Where the probes show nothing, they single out no fault.
        telling = not self._imitates(PlainPegasos, seen)
        seen.append((self.failing, self.difference.found))
        matches = [fault.name for fault in KNOWN if telling and self._imitates(fault, seen)]
        return matches or [UNDERFLOW] * self._underflows(1e-30 if self.variant.single else 1e-280)

    def _close(self, a: Floats, b: Floats) -> bool:
        return math.dist(a, b) <= (1e-4 if self.variant.single else 1e-9) * math.hypot(*a)

    def _explains(self, on: Comparison, point: Floats, imitated: Floats) -> bool:
        """On the failing case, however slight the difference is, the fault must account for nearly all of it."""
        if on is self.failing and math.dist(point, imitated) > math.dist(point, self.difference.expected.point) / 100:
            return False
        return self._close(point, imitated)

    def _imitates(self, fault: type[PlainPegasos], seen: list[tuple[Comparison, Floats]]) -> bool:
        conventions = (False, True) if self.variant.kernel else (False,)

        def fits(on: Comparison, point: Floats, form: object, lagged: bool) -> bool:
            runs = (fault(on.case, on.embedding, form, ties_violate=ties, lagged=lagged) for ties in (False, True))
            return any(self._explains(on, point, imitation.run()) for imitation in runs)

        with np.errstate(all="ignore"):
            return any(all(fits(*result, *choice) for result in seen) for choice in product(fault.forms, conventions))

    def _plain(self, steps: int) -> PlainPegasos:
        plain = PlainPegasos(self.failing.case, self.failing.embedding, None, ties_violate=False, lagged=False)
        plain.batches = plain.batches[:steps]
        plain.run()
        return plain

    def _underflows(self, below: float) -> bool:
        """Whether a running scale would be this small at the wrong step, without having reached 0 long before."""
        steps, least = len(self.difference.case.batches), 1e-46 if self.variant.single else 0
        return self._plain(steps).scale < below and self._plain(max(0, steps - 2)).scale > least

    def _from_symptom(self) -> list[str]:
        """The square of a vector that is divided by the scale overflows long before the scale reaches 0."""
        if self._underflows(1e-15 if self.variant.single else 1e-120):
            return [UNDERFLOW]
        return [ZERO_NORM] * (self.variant.project and not self._plain(len(self.difference.case.batches)).w.any())

    def _alternatives(self) -> Iterator[dict[str, Any]]:
        declared = self.variant
        kernels = (declared.kernel,) if declared.kernel else (False, True)
        for values in product(
            (True, False), INTERCEPTS, ITERATES, kernels, {declared.batch_size, declared.batch_size or 1}
        ):
            options = zip(("project", "intercept", "iterate", "kernel", "batch_size"), values, strict=True)
            if changes := {name: value for name, value in options if value != getattr(declared, name)}:
                yield changes

    def _agrees(self, variant: Variant) -> bool:
        return not any(Comparison(self.solver, case, variant).first_difference() for case in self._probes(variant))

    def _passes(self, variant: Variant) -> bool:
        failing = Comparison(self.solver, self.difference.case, variant)
        applies = variant.batch_size in (None, self.difference.case.batches.shape[1])
        return self._agrees(variant) and (not applies or (failing.complete and not failing.first_difference()))

    def undeclared(self) -> str | None:
        """The fewest options under which the solver passes the failing case and the further ones."""
        if self._agrees(self.variant):
            return None  # another variant would show on ordinary data
        candidates = sorted(self._alternatives(), key=len)
        if not self.variant.single and self.difference.found is not None:
            candidates.append({"precision": "single"})
        for changes in candidates:
            variant = replace(self.variant, **changes)
            if self._passes(variant):
                return keywords(changes)
        return None

    def hint(self) -> str | None:
        """A guess, for a difference that nothing explains."""
        if self.difference.found is None:
            return None
        if callable(self.variant.kernel) and self.variant.intercept == "none":

            def converted(X: Floats, y: Floats, lam: float, batches: Indices) -> Floats:
                return np.asarray(np.ravel(np.asarray(self.solver(X, y, lam, batches))) * y / (lam * len(batches)))

            if Diagnosis(converted, self.difference, self.variant)._passes(self.variant):
                return "it returns the counts α of violations; return α·y/(λT)"
        scale = self._plain(len(self.difference.case.batches)).scale
        if self.variant.iterate != "last" and scale * LAZIEST[self.variant.precision] < 1:
            return f"a running scale has fallen to {scale:.1g} here; if the average is held lazily, fold it in sooner"
        return None
