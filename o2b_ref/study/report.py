"""The result of a study, as data and in plain words."""

import textwrap
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import count
from typing import Any

from ..messages import printable
from ..solvers.certificates.guarantees import MOST_STEPS
from ..solvers.certificates.rounding import percent, upward
from .analysis import Analysis, Finding
from .binomial import FALSE_ALARM, INTERVAL, POWER
from .candidates import INVALID, MISTAKES
from .cells import WIDEST, Cell

_HEADINGS = ("T", "failed", "undecided", "withheld", "rate", f"{percent(INTERVAL)} interval", "bound", "÷ excess")


def _short(x: float) -> str:
    return f"{float(f'{x:.3g}'):,.0f}" if 1000 <= abs(x) < 1e7 or f"{abs(x):.3g}" == "1e+03" else f"{x:.3g}"


def _share(x: float) -> str:
    """Three digits, or as many as keep a share below 1 from reading as 100%."""
    return next(text for digits in count(3) if (text := f"{100 * x:.{digits}g}%") != "100%" or x == 1)


def _span(ends: tuple[float, float]) -> str:
    return " to ".join(dict.fromkeys(map(_short, ends)))


def _columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.rjust, row, widths)) for row in rows]


def _row(cell: Cell) -> tuple[str, ...]:
    counts = (f"{n:,}" for n in (cell.steps, cell.failed, cell.undecided, cell.withheld))
    if cell.interval is None or cell.failure_rate is None or cell.median is None:
        return (*counts, "-", "-", "-", "-")
    interval, ratio = " to ".join(map(_share, cell.interval)), "withheld" if cell.ratio is None else _span(cell.ratio)
    return (*counts, _share(cell.failure_rate), interval, _short(cell.median), ratio)


def _paragraph(text: str) -> str:
    return textwrap.fill(printable(text), 100, subsequent_indent="  ", break_on_hyphens=False)


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """The result of ``coverage``. ``print`` gives its report, and ``as_json`` has every figure."""

    _analysis: Analysis

    @property
    def crossing(self) -> int | None:
        """The T from which `paper` is at most `azuma`, or None if they do not cross at any T that can be run."""
        return self._analysis.crossing

    @property
    def flagged(self) -> tuple[str, ...]:
        """The names of the bounds that fail more often than they claim, the deliberately invalid ones included."""
        return tuple(finding.name for finding in self._analysis.findings if finding.flagged)

    @property
    def verdict(self) -> str:
        """The verdict: "failed" if a bound that claims to be valid is flagged, else "passed" or "inconclusive".

        To pass, a study must have flagged a deliberately invalid bound, which shows that it could have failed.
        """
        kinds = {finding.kind for finding in self._analysis.findings if finding.flagged}
        return "failed" if kinds - {INVALID} else "passed" if kinds else "inconclusive"

    def figure(self) -> Any:
        """The plot, as a Matplotlib figure."""
        from .plots import figure

        return figure(self._analysis)

    def _cell_json(self, cell: Cell) -> dict[str, Any]:
        data = {key: list(value) if isinstance(value, tuple) else value for key, value in asdict(cell).items()}
        del data["tightest_run"]
        run = cell.tightest_run
        return data | {"tightest_seed": None if run is None else self._analysis.design.seed_of(run)}

    def as_json(self) -> dict[str, Any]:
        """Every figure, as `o2b study --json` prints it."""
        analysis, design, test = self._analysis, self._analysis.design, self._analysis.test
        return {
            "verdict": self.verdict,
            "flagged": list(self.flagged),
            "settings": self._analysis.problem.settings(),
            "runs": design.runs,
            "steps": list(design.steps),
            "seed": design.seed,
            "optimum": [analysis.optimum.low, analysis.optimum.high],
            "excess": [
                {"steps": steps, "median": list(median), "quantile": list(quantile)}
                for steps, median, quantile in zip(design.steps, analysis.medians, analysis.quantiles, strict=True)
            ],
            "bounds": {
                one.name: {"kind": one.kind, "flagged": one.flagged, "cells": list(map(self._cell_json, one.cells))}
                for one in self._analysis.findings
            },
            "crossing": self.crossing,
            "test": {
                "claimed": test.claimed,
                "cells": test.cells,
                "false_alarm": FALSE_ALARM,
                "threshold": test.threshold,
                "detectable": test.detectable,
            },
            "remarks": self._remarks(),
        }

    def _missed(self, finding: Finding) -> str:
        """Why a bound that is known to be invalid was not flagged."""
        start, claimed = f"{finding.name} was not flagged", _share(self._analysis.test.claimed)
        rated = [(c.failure_rate or 0, c.interval[1], c.steps) for c in finding.cells if c.interval is not None]
        if rated and max(high for _, high, _ in rated) <= self._analysis.test.claimed:
            return f"{start}: here it fails less often than {claimed}. An invalid bound need not fail on every problem."
        weak = f"{start}: the study has too little power to tell its rate from {claimed}."
        if any(cell.undecided for cell in finding.cells):
            return f"{weak} Some runs are undecided, which a narrower bracket on the optimum would settle."
        rate, _, steps = max(rated, default=(0, 0, 0))
        if rate > self._analysis.test.claimed:
            return f"{weak} It failed in {_share(rate)} of the runs at T = {steps:,}, so more runs may flag it."
        return f"{weak} It failed no more often than that, and may well hold on this problem at these T."

    def _remarks(self) -> list[str]:
        test, cells = self._analysis.test, [cell for finding in self._analysis.findings for cell in finding.cells]
        if test.threshold is None or test.detectable is None:
            remarks = [f"There are too few runs to flag any bound, even one that fails in all {test.runs:,}."]
        else:
            remarks = [
                f"A bound is flagged if it fails in {test.threshold:,} or more of the {test.runs:,} runs at one T. The "
                f"chance that this befalls any valid bound, over all {test.cells} tests, is at most "
                f"{percent(FALSE_ALARM)}. A failure rate of {_share(test.detectable)} is flagged with a probability of "
                f"{percent(POWER)}; a lower one may be missed."
            ]
        remarks += [self._missed(one) for one in self._analysis.findings if one.kind == INVALID and not one.flagged]
        if any(cell.undecided for cell in cells):
            remarks.append(
                "A run is undecided if the bound lies within the enclosure of its excess. It is no failure, but the "
                "upper end of the interval counts it as one."
            )
        if any(cell.ratio is None and cell.interval is not None for cell in cells):
            remarks.append(f"A ratio is withheld if the excess may be 0, or is not known to a factor of {WIDEST}.")
        return remarks

    def _crossing(self) -> str:
        rates = "`paper` falls as ln(T)/T and `azuma` as 1/√T. With the regret at its bound,"
        if self.crossing is None:
            return f"{rates} they do not cross before T = {MOST_STEPS:.0e}."
        steps = self._analysis.design.steps
        where = ", beyond" if self.crossing > steps[-1] else ", before" if self.crossing < steps[0] else ""
        length = f"{self.crossing:,}" if self.crossing < 10**12 else f"{self.crossing:.3g}"
        return f"{rates} they cross at T = {length}{where and f'{where} the values of T that were run'}."

    def _conclusion(self) -> str:
        claimed = [one for one in self._analysis.findings if one.kind != INVALID]
        wrong = ", ".join(one.name for one in claimed if one.flagged)
        untested = ", ".join(one.name for one in claimed if not any(cell.held or cell.failed for cell in one.cells))
        text = {
            "failed": f"FAILED: flagged as failing more often than claimed: {wrong}.",
            "passed": f"Passed: only deliberately invalid bounds were flagged: {', '.join(self.flagged)}.",
            "inconclusive": "Inconclusive: nothing was flagged, not even a deliberately invalid bound.",
        }[self.verdict]
        return f"{text} Never tested, being withheld or undecided in every run: {untested}." if untested else text

    def __str__(self) -> str:
        analysis, design, optimum = self._analysis, self._analysis.design, self._analysis.optimum
        lines = [
            printable(analysis.problem.title),
            f"{design.runs:,} runs at each T, from the seed {design.seed}; "
            f"each bound claims to fail in at most {_share(analysis.test.claimed)} of them",
            f"The optimum is certain to within {upward(optimum.high - optimum.low)}"
            if analysis.problem.settings()["problem"] == "data"
            else "The optimum is known exactly",
            "",
            "The true excess, F(w̄) − F(w*)",
            *_columns(
                [("T", "median", f"{percent(analysis.problem.confidence)} quantile")]
                + [
                    (f"{steps:,}", _span(median), _span(quantile))
                    for steps, median, quantile in zip(design.steps, analysis.medians, analysis.quantiles, strict=True)
                ]
            ),
            "",
            "Each bound's failures, its median, and its median ratio to the true excess",
        ]
        table = iter(_columns([_HEADINGS, *(_row(cell) for finding in analysis.findings for cell in finding.cells)]))
        lines.append(next(table))
        for finding in analysis.findings:
            mistake = f", INVALID on purpose: {MISTAKES[finding.name]}" if finding.kind == INVALID else ""
            lines.append(printable(finding.name + mistake))
            lines += [next(table) + "  FLAGGED" * cell.flagged for cell in finding.cells]
            reasons = dict.fromkeys(cell.reason for cell in finding.cells if cell.reason)
            lines += [_paragraph(f"  withheld: {reason}") for reason in reasons]
        return "\n".join([*lines, "", *map(_paragraph, [self._crossing(), *self._remarks(), self._conclusion()])])

    __repr__ = __str__
