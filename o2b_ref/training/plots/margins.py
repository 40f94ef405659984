"""How boosting moves the margins of the training rows. Importing this module needs Matplotlib."""

import numpy as np
from matplotlib.figure import FigureBase

from ...messages import printable
from ...solvers.boosting import Boosting

_COLOURS = ("#0072B2", "#009E73", "#E69F00", "#999999")  # from the last round back
_QUANTILES = {"least": 0, "5th percentile": 0.05, "median": 0.5}


def draw(canvas: FigureBase, boosting: Boosting, milestones: list[int], title: str) -> None:
    canvas.suptitle(printable(f"{title}, AdaBoost on stumps"), parse_math=False)
    left, right = canvas.subplots(1, 2)
    gammas = np.linspace(-1, 1, 201)
    for rounds, colour in zip(reversed(milestones), _COLOURS, strict=False):
        margins = np.sort(boosting.margins(rounds))
        shares = np.arange(len(margins) + 1) / len(margins)
        label = f"{rounds:,} round{'s' * (rounds > 1)}"
        left.step([-1, *margins, 1], [*shares, 1], where="post", color=colour, label=label)
        if boosting.margin_bound(0) is not None:
            left.plot(gammas, np.array([boosting.margin_bound(gamma, rounds) for gamma in gammas]), ":", color=colour)
    left.plot([], [], ":", color="black", label="the margin bound")
    left.set(
        xlabel="normalised margin γ", ylabel="share of training rows with a margin ≤ γ", title="Margin distribution"
    )
    left.legend(loc="upper left")

    levels = np.array([np.quantile(margins, list(_QUANTILES.values())) for margins in boosting._by_round()])
    for name, values, style in zip(_QUANTILES, levels.T, ("-", "--", "-."), strict=True):
        right.semilogx(
            np.arange(1, len(levels) + 1), values, style + "." * (len(levels) < 10), color="black", label=name
        )
    right.axhline(0, color="#D55E00", linestyle=":", label="misclassified from here down")
    right.set(xlabel="rounds", ylabel="normalised margin", title="Margins by round")
    right.legend()
