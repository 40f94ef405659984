"""The comparison can fail: it catches the usual faults, and passes the variants that are valid."""

import math
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from o2b_ref import reference

from .comparison import cases, first_difference

FAULTS = [
    "one step too few",
    "constant step",
    "shrinks only the row's coordinates",
    "divides by the violators",
    "drops repeated rows",
    "margin of 0",
    "wrong radius",
    "no projection",
    "averages the later iterates",
    "single precision",
    "not a number",
]


def variant(X, y, lam, batches, *, project, change):
    w, visited = np.zeros(X.shape[1]), []
    for t, batch in enumerate(batches[:-1] if change == "one step too few" else batches, start=1):
        visited.append(w)
        rows = (y[:, None] * X)[np.unique(batch) if change == "drops repeated rows" else batch]
        limit = {"margin of 0": 1e-300, "ties violate": math.nextafter(1, 2)}.get(change, 1)
        hits = rows[rows @ w < limit]
        rate = 1 / lam / (1 if change == "constant step" else t)
        shrunk = rows.any(axis=0) if change == "shrinks only the row's coordinates" else 1
        count = max(1, len(hits)) if change == "divides by the violators" else len(batch)
        w = w - rate * (lam * w * shrunk - hits.sum(axis=0) / count)
        if project and change != "no projection":
            w = w / max(1, np.linalg.norm(w) * (lam if change == "wrong radius" else math.sqrt(lam)))
    averaged = [*visited[1:], w] if change == "averages the later iterates" else visited
    last = {"single precision": w.astype(np.float32), "not a number": w * math.nan}.get(change, w)
    return SimpleNamespace(last=last, average=sum(averaged, 0 * w) / len(batches))


def search(predicate):
    return find(cases(), predicate, settings=settings(max_examples=200, phases=[Phase.generate]))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_solver_is_caught(fault):
    case = search(lambda case: first_difference(partial(variant, change=fault), *case, project=True) is not None)
    assert first_difference(partial(variant, change=None), *case, project=True) is None


def test_the_first_wrong_step_is_named():
    assert first_difference(partial(variant, change="constant step"), [[1.0]], [1], 0.5, [[0]] * 4, project=False) == 2


@settings(max_examples=50)
@given(cases(), st.booleans())
def test_the_other_branch_at_ties_is_accepted(case, project):
    assert first_difference(partial(variant, change="ties violate"), *case, project=project) is None


@pytest.mark.parametrize(
    "reached",
    [
        lambda run, _X: any(tie.test == "margin" for tie in run.ties),
        lambda run, _X: any(run.projected[1:]),
        lambda run, _X: any(1 < len(set(batch)) < len(batch) for batch in run.batches),
        lambda run, X: any(run.last) and not all(any(X[batch[0]]) for batch in run.batches),
    ],
    ids=["ties", "projections", "repeated rows", "zero rows"],
)
def test_the_generated_cases_reach(reached):
    assert search(lambda case: reached(reference.pegasos(*case), case[0]))
