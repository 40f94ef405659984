"""A task as an online problem without a kernel, and the predictor that the run's weights make."""

from collections.abc import Callable
from functools import partial

from ...solvers.certificates.certificate import Certificate
from ...solvers.certificates.objective import LOSSES
from ...solvers.online.problems import LossChoice, OnlineProblem, pegasos_problem, structured_problem
from ...solvers.online.run import Run, split_intercept
from ...solvers.online.streams import streamed_pegasos, streamed_problem
from ...solvers.online.structured_training import unpacked
from ...solvers.rows import Floats, Rows
from ...solvers.settings import Settings
from ..datasets import Dataset
from ..models.predictors import Linear, Multiclass, Predictor, Regression, Tagger
from ..readers.word_features import TEMPLATES
from .interface import Task


def _pegasos_problem(task: Task, settings: Settings) -> OnlineProblem:
    if task.numbered is not None:
        return pegasos_problem(task.rows, settings)
    norm, count = task.data.row_norm(settings.intercept), len(task.data.features.indices)
    return streamed_pegasos(task.chunks, settings, rows=task.data.rows, features=count, row_norm=norm)


def problem_of(task: Task, settings: Settings, objective: LossChoice) -> OnlineProblem:
    """The problem, in memory or streamed. PEGASOS's own objective has faster engines than the others."""
    if task.data.loss == "hinge" and objective == LossChoice():
        return _pegasos_problem(task, settings)
    data, classes = task.data, 1 if task.data.loss in LOSSES else len(task.data.classes)
    of_rows: Callable[[Rows], OnlineProblem] = partial(objective.problem, settings=settings)
    if data.loss not in LOSSES:
        of_rows = partial(structured_problem, classes=classes, spans=data.spans, settings=settings)
    return streamed_problem(task.chunks, of_rows, classes) if task.numbered is None else of_rows(task.rows)


def predictor_of(data: Dataset, run: Run, w: Floats, certificate: Certificate) -> Predictor:
    if data.loss in LOSSES:
        weights, intercept = split_intercept(w, run.settings)
        return (Regression if data.loss == "squared" else Linear)(weights, intercept + run.certifier.objective.centre)
    model = unpacked(w, certificate, data.classes, len(data.features.indices), run)
    if data.file.tagged is None or model.transitions is None:
        return Multiclass(model.weights.ravel(), model.intercepts)
    names, layout = tuple(data.file.tagged.known), data.file.tagged.layout
    return Tagger(model.weights.ravel(), model.intercepts, model.transitions.ravel(), TEMPLATES, names, layout)
