"""The options of the learning commands, each declared once with its help. Importing this module loads no NumPy."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Literal

from typer import BadParameter, Option

from ..errors import InputError
from ..messages import quoted


def count(text: str) -> int:
    """A whole number, also written as 1e6 or 1_000_000."""
    value = float(text)
    if not abs(value) < 1e300 or value != int(value):
        raise BadParameter(f"{text!r} is not a whole number")
    return int(text) if str(text).isdigit() else int(value)


Intercept = Literal["none", "regularised", "free"]
Confidence = Annotated[float, Option(metavar="P", help="The confidence of each probabilistic bound.")]
Project = Annotated[
    bool, Option("--project/--no-project", help="Keep the iterates in the ball of radius 1/sqrt(lambda).")
]


def is_regularised(intercept: str) -> bool:
    """Does this choice of --intercept add a constant feature to a run of PEGASOS?"""
    if intercept == "free":
        raise InputError(
            "a free intercept breaks the strong convexity that PEGASOS needs; "
            "use --intercept regularised, or train with --solver dual"
        )
    return intercept == "regularised"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a data file. None means that the reader works it out, and stops if the file allows two readings."""

    format: Annotated[
        Literal["libsvm", "csv", "tagged"] | None,
        Option(help="By default the content decides; csv covers TSV, and tagged is a word a line."),
    ] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="The encoding of the text, such as cp1251.")] = None
    separator: Annotated[str | None, Option(metavar="MARK", help="Between a table's cells: a mark, tab or space.")] = (
        None
    )
    decimal: Annotated[Literal[".", ","] | None, Option(help="A table's decimal mark.")] = None
    header: Annotated[bool | None, Option("--header/--no-header", help="Whether a table's first row holds names.")] = (
        None
    )
    skip_rows: Annotated[int, Option(metavar="N", min=0, max=10**15, help="Skip this many lines at the top.")] = 0
    label_column: Annotated[
        str | None, Option(metavar="COLUMN", help="A table's label: a name, or a number from 1.")
    ] = None
    ignore: Annotated[list[str], Option(metavar="COLUMN", help="Leave a column out; may be repeated.")] = field(
        default_factory=list
    )
    weight_column: str | None = None  # of sample weights; `o2b train` declares it among the dual solver's options
    labels: str = "any"  # classes, refused if they look like a mistake; "many" for classes on trust; or "numbers"


@dataclass(frozen=True, kw_only=True)
class SvmOptions:
    """The options that `o2b train` and `o2b study` share."""

    lam: Annotated[float | None, Option("--lambda", metavar="X", help="The regularisation; 1e-4 by default.")] = None
    c: Annotated[float | None, Option("-C", metavar="X", help="The same as --lambda 1/(C*rows).")] = None
    scale: Annotated[
        Literal["none", "maxabs", "standard"], Option(help="Scale each column; a model keeps the scaling.")
    ] = "none"
    normalise_rows: Annotated[bool, Option("--normalise-rows", help="Give every row the norm 1.")] = False
    confidence: Confidence = 0.95
    batch_size: Annotated[int, Option(metavar="K", help="The rows in a step.")] = 1
    project: Project = True
    seed: Annotated[int, Option(metavar="N", help="The seed of the draws.")] = 0
    backend: Annotated[Literal["auto", "numpy", "numba"], Option(help="'auto' takes Numba if it is installed.")] = (
        "auto"
    )

    def __post_init__(self) -> None:
        from ..solvers.validation import regularisation

        if self.lam is not None and self.c is not None:
            raise InputError("give --lambda or -C, not both: C = 1/(λ·rows)")
        for value, flag in ((self.lam, "--lambda"), (self.c, "-C")):
            if value is not None:
                regularisation(value, flag)

    def lam_for(self, rows: int, default: float) -> float:
        """λ for so many rows: from -C, from --lambda, or else the default."""
        from ..solvers.validation import regularisation

        return regularisation(1 / (self.c * rows), "1/(C·rows)") if self.c else self.lam or default


# The options that only some solvers, or only some kernels, can use.
_FOR_SVMS = ("lam", "c", "loss", "tol", "intercept", "kernel", "seed", "backend")
_FOR_OBJECTIVES = ("regulariser", "target_bound", "min_weight")
_FOR_STEPS = ("steps", "confidence", "sampling", "row_norm", "batch_size", "project", "iterate")
_SOLVERS_OF = {
    **dict.fromkeys(_FOR_SVMS, ("pegasos", "dual")),
    **dict.fromkeys((*_FOR_OBJECTIVES, *_FOR_STEPS), ("pegasos",)),
    **dict.fromkeys(("hard_margin", "exact", "class_weight", "weight_column"), ("dual",)),
    "rounds": ("adaboost",),
}
_KERNELS_OF = {
    **dict.fromkeys(("gamma", "cache_size"), ("rbf", "poly")),
    **dict.fromkeys(("degree", "coef0"), ("poly",)),
    **dict.fromkeys(("exact", *_FOR_OBJECTIVES), ("linear",)),
}
_FLAGS = {"lam": "--lambda", "c": "-C", "project": "--no-project"}  # the others are spelled as their fields


@dataclass(frozen=True, kw_only=True)
class TrainOptions(SvmOptions):
    """The options of `o2b train`. Those that contradict each other are refused here, before any data is read."""

    loss: Annotated[
        Literal["hinge", "logistic", "squared", "multiclass", "sequence"] | None,
        Option(help="By default hinge for two classes, multiclass for more, sequence for sentences."),
    ] = None
    regulariser: Annotated[
        Literal["l2", "entropy"], Option(help="'entropy' makes the weights positive, with a sum of 1.")
    ] = "l2"
    min_weight: Annotated[
        float | None, Option(metavar="X", help="For the entropy: the least weight; 0.01/features by default.")
    ] = None
    target_bound: Annotated[
        float | None, Option(metavar="Y", help="For the squared loss in one pass: a limit on every target's size.")
    ] = None
    steps: Annotated[
        int | None,
        Option(metavar="T", parser=count, help="Take exactly this many steps, however large the gap still is."),
    ] = None
    tol: Annotated[
        float | None,
        Option(metavar="X", help="Stop once a bound that allows it is this small; 1e-6 for the dual solver."),
    ] = None
    intercept: Annotated[
        Intercept | None, Option(help="By default 'regularised' under PEGASOS, and 'free' under the dual solver.")
    ] = None
    sampling: Annotated[
        Literal["replacement", "one-pass", "epochs", "given"] | None,
        Option(help="With replacement by default. 'one-pass' streams the file, and its bounds are about unseen data."),
    ] = None
    row_norm: Annotated[
        float | None, Option(metavar="R", help="For one pass: a limit on every row's norm, known beforehand.")
    ] = None
    iterate: Annotated[Literal["average", "weighted", "last"], Option(help="The model to return.")] = "average"
    solver: Annotated[
        Literal["pegasos", "dual", "adaboost"] | None,
        Option(help="By default PEGASOS, finished by another solver if its gap stays above 1% of the objective."),
    ] = None
    hard_margin: Annotated[bool, Option("--hard-margin", help="Allow no row inside the margin.")] = False
    class_weight: Annotated[
        list[str] | None,
        Option(metavar="CLASS=X", help="For the dual solver: a class's weight, which may be repeated, or 'balanced'."),
    ] = None
    weight_column: Annotated[
        str | None, Option(metavar="COLUMN", help="For the dual solver: a table's column of sample weights.")
    ] = None
    exact: Annotated[bool, Option("--exact", help="Recheck the dual solver's gap in rational arithmetic.")] = False
    rounds: Annotated[int, Option(metavar="T", parser=count, help="AdaBoost's number of stumps.")] = 100
    kernel: Annotated[
        Literal["linear", "rbf", "poly"], Option(help="<x,z>, exp(-gamma*|x-z|^2) or (gamma*<x,z> + coef0)^degree.")
    ] = "linear"
    gamma: Annotated[
        str,
        Option(
            metavar="X", help="Of the kernel. 'auto' is 1/features, and 'scale' divides that by the values' variance."
        ),
    ] = "scale"
    degree: Annotated[int, Option(metavar="N", help="Of the polynomial kernel.")] = 3
    coef0: Annotated[float, Option(metavar="X", help="The polynomial kernel's constant.")] = 0.0
    cache_size: Annotated[float, Option(metavar="MB", help="The memory for kernel values.")] = 200
    plot: Annotated[
        Path | None,
        Option(metavar="OUT", help="Plot the bounds, the dual's boundary or AdaBoost's margins: .png, .svg or .pdf."),
    ] = None

    def __post_init__(self) -> None:
        self._refuse_unused()
        if self._hinge_only and self.loss not in (None, "hinge"):
            raise InputError(f"--loss {self.loss} is for --solver pegasos with --kernel linear")
        if self.regulariser == "entropy" and self.loss in ("multiclass", "sequence"):
            raise InputError("--regulariser entropy is for --loss hinge, logistic or squared")
        if self.row_norm is not None and (self.sampling != "one-pass" or self.normalise_rows):
            raise InputError(
                "--row-norm is for --sampling one-pass without --normalise-rows; otherwise the norm is known"
            )
        super().__post_init__()

    def _refuse_unused(self) -> None:
        """Refuse an option that would have no effect, unless it only repeats its default."""
        for option in fields(self):
            name, value = option.name, getattr(self, option.name)
            if value == option.default or (name, value) == ("sampling", "replacement"):
                continue
            flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
            if name in _SOLVERS_OF and self.chosen_solver not in _SOLVERS_OF[name]:
                raise InputError(f"{flag} is not for --solver {self.chosen_solver}")
            if name in _KERNELS_OF and self.kernel not in _KERNELS_OF[name]:
                raise InputError(f"{flag} is for --kernel {' or '.join(_KERNELS_OF[name])}")

    @property
    def _hinge_only(self) -> bool:
        return self.chosen_solver != "pegasos" or self.kernel != "linear"

    @property
    def chosen_solver(self) -> str:
        """The solver that is named, or else the one that the other options need."""
        needs_dual = self.hard_margin or self.class_weight or self.weight_column is not None
        return self.solver or ("dual" if needs_dual else "pegasos")

    @property
    def chosen_loss(self) -> str | None:
        """The loss that is named or that the other options need. None leaves the choice to the file."""
        return self.loss or ("hinge" if self._hinge_only or self.regulariser == "entropy" else None)

    @property
    def fixed_gamma(self) -> float | None:
        """The kernel's γ, or None if it comes from the data."""
        try:
            return None if self.gamma in ("scale", "auto") else float(self.gamma)
        except ValueError:
            raise InputError(f"--gamma must be a number, 'scale' or 'auto', not {quoted(self.gamma)}") from None

    @property
    def finishes(self) -> bool:
        """May another solver take over a run that is too slow? Otherwise it is exactly the run that was asked for."""
        return self.solver is None and self.steps is None and self.sampling is None
