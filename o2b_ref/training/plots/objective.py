"""The objective and the bounds of a run, against T. Importing this module needs Matplotlib."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import FigureBase

from ...messages import printable
from ...solvers.certificates.certificate import COLOURS, TRAINING, Certificate
from ...solvers.certificates.certifier import Certifier
from ...solvers.certificates.gap import Gap
from ...solvers.certificates.guarantees import NAMES
from ...solvers.certificates.rounding import percent
from ...solvers.online.finishing import SOLVER_NAMES

History = Sequence[tuple[int, Gap, Mapping[str, float | None]]]  # the steps, and the gap and the bounds after them


def draw(canvas: FigureBase, certifier: Certifier, history: History, certificate: Certificate, title: str) -> None:
    steps, gaps = [done for done, _, _ in history], [gap for _, gap, _ in history]
    finisher, title = SOLVER_NAMES.get(certificate.solver), f"{title}, λ = {certifier.settings.lam:.6g}"
    canvas.suptitle(printable(title + ": the run that was given up" * bool(finisher)), parse_math=False)
    left, right = canvas.subplots(1, 2)
    left.loglog(
        steps, [gap.objective for gap in gaps], ".-", color="black", label="the run" if finisher else "the model"
    )
    if finisher and certificate.objective:
        left.axhline(certificate.objective, color="#009E73", label=f"the model, from {finisher}")
    if (floor := max(gap.objective - gap.gap for gap in gaps)) > min(gap.objective for gap in gaps) / 100:
        left.axhline(floor, color="#0072B2", linestyle="--", label="certain lower bound on the minimum")
    left.set(xlabel="steps T", title="Training objective")
    left.legend()

    for name in NAMES:
        if points := [(done, bounds[name]) for done, _, bounds in history if bounds[name] is not None]:
            fixed = name in NAMES[:2]
            label = f"{name} (T fixed beforehand)" if fixed else name
            right.loglog(*zip(*points, strict=True), "--" if fixed else "-", color=COLOURS[name], label=label)
    heading = "Bound on the excess training objective"
    if right.lines:
        subject = "training objective" if certifier.about == TRAINING else "risk on unseen data"
        heading = f"Bounds on the excess {subject}, each at {percent(certifier.settings.confidence)}"
    right.loglog(steps, [gap.gap for gap in gaps], ".-", color="black", label="duality gap (training, certain)")
    right.axhline(certifier.trivial(certifier.about), color="#D55E00", linestyle=":", label="useless from here up")
    right.set(xlabel="steps T", title=heading)
    right.legend()
