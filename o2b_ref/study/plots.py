"""The bounds, their looseness and their failure rates, against T. Importing this module needs Matplotlib."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from ..messages import printable
from ..solvers.certificates.certificate import COLOURS
from ..solvers.certificates.rounding import percent
from .analysis import Analysis, Finding
from .binomial import INTERVAL
from .candidates import INVALID, OWN

_RATES = {"azuma": "azuma, 1/√T", "paper": "paper, ln(T)/T"}


def _styles(study: Analysis) -> list[dict[str, Any]]:
    spare = {INVALID: cycle(("#D55E00", "#CC79A7")), OWN: cycle(("#56B4E9", "#882255", "#332288", "#999933"))}
    return [
        {"color": COLOURS.get(one.name) or next(spare[one.kind]), "marker": "x" if one.kind == INVALID else "."}
        | {"linestyle": "--" if one.kind == INVALID else "-"}
        for one in study.findings
    ]


def _label(finding: Finding) -> str:
    name = _RATES.get(finding.name, printable(finding.name).replace("$", r"\$"))
    return f" {name}{' (flagged)' * finding.flagged}"  # a legend drops a label that starts with an underscore


def _crossing(axes: Axes, study: Analysis) -> None:
    """The two formulas, continued to where they cross."""
    steps, known, crossing = study.design.steps, study.problem.guarantees, study.crossing
    if crossing is None:
        return
    grid = np.geomspace(max(3, min(steps[0], crossing // 3)), max(steps[-1], 3 * crossing), 40).round().tolist()
    for name in _RATES:
        axes.plot(grid, [known.fixed_length(name, int(t)) for t in grid], ":", color=COLOURS[name])
    axes.plot([], [], ":", color="black", label=" with the regret at its bound")
    height = known.fixed_length("paper", crossing)
    axes.axvline(crossing, color="black", linewidth=0.5)
    axes.plot(crossing, height, "o", color="black", fillstyle="none", markersize=9)
    text = f"cross at T = {crossing:,} " if crossing < 10**9 else f"cross at T = {crossing:.3g} "
    axes.text(crossing, 0.97, text, transform=axes.get_xaxis_transform(), ha="right", va="top")


def _truth(axes: Axes, study: Analysis) -> None:
    steps = study.design.steps
    low, high = np.array(study.medians).T
    known = np.where(low > 0, high, np.nan)
    axes.errorbar(steps, known, [known - low, 0 * known], fmt=".-", color="black", label=" true excess")
    if (unknown := (low <= 0) & (high > 0)).any():
        axes.plot(np.array(steps)[unknown], high[unknown], "v", color="black", label=" true excess, at most")


def figure(study: Analysis) -> Figure:
    result = Figure(figsize=(12, 4.8), layout="constrained")
    result.suptitle(printable(f"{study.problem.title}; {study.design.runs:,} runs"), parse_math=False)
    values, ratios, rates = result.subplots(1, 3, width_ratios=(4, 3, 3))
    values.set(xscale="log", yscale="log", xlabel="steps T", title="Median bound and median excess")
    ratios.set(xscale="log", yscale="log", xlabel="steps T", title="Median of bound ÷ true excess")
    rates.set(xscale="log", xlabel="steps T", title=f"Failure rate, with its {percent(INTERVAL)} interval")
    ratios.axhline(1, color="black", linewidth=0.5)
    for place, (finding, style) in enumerate(zip(study.findings, _styles(study), strict=True)):
        steps = np.array(study.design.steps, dtype=float)
        medians = np.array([cell.median for cell in finding.cells], dtype=float)
        values.plot(steps, np.where(medians > 0, medians, np.nan), label=_label(finding), **style)
        low, high = np.array([cell.ratio or (np.nan, np.nan) for cell in finding.cells]).T
        low = np.where(low > 0, low, np.nan)
        ratios.errorbar(steps, low, [0 * low, high - low], **style)
        rate = np.array([cell.failure_rate for cell in finding.cells], dtype=float)
        low, high = np.array([cell.interval or (np.nan, np.nan) for cell in finding.cells]).T
        steps *= 1.07 ** (place - len(study.findings) / 2)  # or equal rates would hide each other
        rates.errorbar(steps, rate, [rate - low, high - rate], **style)
        flagged = [cell.flagged for cell in finding.cells]
        rates.plot(steps[flagged], rate[flagged], "s", color="black", fillstyle="none", markersize=10)
    _truth(values, study)
    _crossing(values, study)
    floor = min((high for _, high in study.medians if high > 0), default=0)
    if study.crossing is not None:
        floor = min(floor, study.problem.guarantees.fixed_length("paper", study.crossing))
    for axes, bottom in ((values, floor / 30), (ratios, 1 / 30)):  # a bound far below the truth needs no more room
        axes.set_ylim(bottom=max(axes.get_ylim()[0], bottom))
    rates.plot([], [], "s", color="black", fillstyle="none", label=" flagged")
    rates.axhline(study.test.claimed, color="black", linestyle="-.", linewidth=0.8, label=" claimed failure rate")
    least = min(0.1, 10 ** -np.floor(np.log10(study.design.runs)))
    rates.set_yscale("symlog", linthresh=least, linscale=0.5)
    rates.set_ylim(-least / 4, 1.5)
    rates.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    result.legend(loc="outside lower center", ncols=5, frameon=False)
    return result
