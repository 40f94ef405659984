"""An SVM's boundary, margins and support vectors on two features. Importing this module needs Matplotlib."""

import textwrap

import numpy as np
from matplotlib.figure import FigureBase
from matplotlib.lines import Line2D

from ...messages import printable
from ...solvers import SvmSolution
from ...solvers.rows import Floats, Rows, dense
from ..datasets import Dataset

GRID = 240
_CLASSES = (("#0072B2", "#E3EFF7", "o"), ("#D55E00", "#FBEBDF", "^"))  # points, their region, and the marker


def _names(data: Dataset) -> list[str]:
    if data.file.table is None:
        names = [f"index {index}" for index in data.features.indices]
    else:
        columns = data.file.table.columns
        names = [(columns.names[j] if columns.names else "") or f"column {j + 1}" for j in columns.features]
    return [printable(name[:60]) + ", normalised" * data.features.normalise_rows for name in names]


def _in_file_units(data: Dataset, points: Floats) -> Floats:
    """Scaling is undone, unless the rows were then normalised."""
    features = data.features
    if features.normalise_rows or features.divisors is None:
        return points
    return points * features.divisors + (0 if features.offsets is None else features.offsets)


def draw(
    canvas: FigureBase, data: Dataset, rows: Rows, solution: SvmSolution, sides: tuple[str, str], title: list[str]
) -> None:
    """``sides`` names the rows with the labels −1 and +1."""
    points = dense(rows.X)
    low, high = points.min(axis=0), points.max(axis=0)
    room = np.where(high > low, (high - low) / 8, np.maximum(np.abs(high), 1))
    grid = np.stack(np.meshgrid(*np.linspace(low - room, high + room, GRID).T), axis=-1)
    scores = solution.scores(grid.reshape(-1, 2)).reshape(GRID, GRID)
    (across, up), points = _in_file_units(data, grid).transpose(2, 0, 1), _in_file_units(data, points)

    axes, reach = canvas.subplots(), float(np.abs(scores).max()) + 1
    axes.contourf(across, up, scores, [-reach, 0, reach], colors=[region for _, region, _ in _CLASSES])
    for level in (-1, 0, 1):
        if scores.min() < level < scores.max():
            style, width = ("--", 1) if level else ("-", 1.8)
            axes.contour(across, up, scores, [level], colors="black", linestyles=style, linewidths=width)
    size, many = float(np.clip(8000 / len(points), 4, 30)), len(points) > 5000
    for sign, name, (colour, _, marker) in zip((-1, 1), sides, _CLASSES, strict=True):
        own, label = points[rows.y == sign], printable(name)
        axes.scatter(own[:, 0], own[:, 1], size, colour, marker=marker, linewidths=0, label=label, rasterized=many)
    x, y = points[solution.support].T
    axes.scatter(x, y, 4 * size, "none", edgecolors="black", linewidths=0.7, label="support vector", rasterized=many)

    lines = [
        Line2D([], [], color="black", linewidth=1.8, label="boundary"),
        Line2D([], [], color="black", linewidth=1, linestyle="--", label="margins, score ±1"),
    ]
    legend = canvas.legend(handles=[*axes.get_legend_handles_labels()[0], *lines], loc="outside lower center", ncols=3)
    for text in legend.get_texts():
        text.set_parse_math(False)
    first, second = _names(data)
    axes.set_xlabel(first, parse_math=False)
    axes.set_ylabel(second, parse_math=False)
    heading = "\n".join(textwrap.fill(printable(line), 90) for line in title)
    axes.set_title(heading, parse_math=False, fontsize=10)
