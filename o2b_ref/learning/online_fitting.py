"""The run for any loss but PEGASOS's own, and the rule that its weights make."""

from dataclasses import replace

from ..io import words
from ..io.rules import LinearRule, MulticlassRule, RegressionRule, Rule, TaggerRule
from ..solvers.certificate import Certificate
from ..solvers.online.plans import Objective, structured_plan
from ..solvers.online.structured import unpacked
from ..solvers.rows import Floats
from ..solvers.settings import Settings
from ..solvers.terms import LOSSES
from ..solvers.training import Run, split_intercept
from .datasets import Dataset


def start(data: Dataset, settings: Settings, objective: Objective, *, objection: str | None, plot: bool) -> Run:
    """One pass holds the rows in memory, and takes them in a random order."""
    if data.loss == "sequence" and settings.row_norm is not None:
        raise data.file.source.error("--row-norm is not for a tagged file, where every row has the same norm")
    if settings.sampling == "one-pass" and (data.features.normalise_rows or data.loss == "sequence"):
        settings = replace(settings, row_norm=words.ROW_NORM if data.loss == "sequence" else 1.0)
    if data.loss in LOSSES:
        plan = objective.plan(data.take_rows(), settings)
    else:
        plan = structured_plan(data.take_rows(), len(data.classes), data.spans, settings)
    return Run.of(plan, settings, objection=objection, plot=plot)


def rule(data: Dataset, run: Run, w: Floats, certificate: Certificate) -> Rule:
    if data.loss in LOSSES:
        return (RegressionRule if data.loss == "squared" else LinearRule)(*split_intercept(w, run.settings))
    model = unpacked(w, certificate, data.classes, len(data.features.indices), run)
    if data.file.tagged is None or model.transitions is None:
        return MulticlassRule(model.weights, model.intercepts)
    scores, file = MulticlassRule(model.weights, model.intercepts), data.file.tagged
    return TaggerRule(scores, model.transitions, tuple(file.known), file.layout)
