"""`o2b bound`."""

import json
import math
from typing import Annotated

import typer

from ..errors import InputError
from ..training.options import Confidence, Project, count, is_regularised
from .learning import PegasosIntercept
from .options import Json


def bound(
    lam: Annotated[float, typer.Option("--lambda", metavar="X", help="The regularisation.")],
    steps: Annotated[
        int | None, typer.Option(metavar="T", parser=count, help="Give the bounds after this many steps.")
    ] = None,
    target: Annotated[float | None, typer.Option(metavar="X", help="Give the steps that this bound needs.")] = None,
    row_norm: Annotated[float, typer.Option(metavar="R", help="A limit on the norm of every row.")] = 1.0,
    confidence: Confidence = 0.95,
    intercept: PegasosIntercept = "none",
    project: Project = True,
    as_json: Json = False,
) -> None:
    """Say what PEGASOS guarantees, without data: after --steps, or how many steps a --target needs."""
    from ..solvers import validation
    from ..solvers.certificates.guarantees import MOST_STEPS, Guarantees, failure_probability
    from ..training.planning import Plan

    if (steps is None) == (target is None):
        raise InputError("give either --steps or --target")
    lam, norm = validation.regularisation(lam, "--lambda"), validation.regularisation(row_norm, "--row-norm")
    if is_regularised(intercept):
        norm = math.nextafter(math.hypot(norm, 1), math.inf)
    failure = failure_probability(validation.confidence(confidence))
    plan = Plan(
        Guarantees(lam=lam, row_norm=norm, project=project, failure=failure),
        confidence,
        None if steps is None else validation.count(steps, "--steps", MOST_STEPS),
        None if target is None else validation.positive(target, "--target"),
    )
    print(json.dumps(plan.as_json(), indent=2) if as_json else plan)
