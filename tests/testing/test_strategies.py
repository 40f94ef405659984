"""The strategies reach what they promise, give only valid inputs, and shrink to the obvious."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings

from o2b_ref import reference
from o2b_ref.reference import InputError
from o2b_ref.testing import batches, datasets, list_problems, martingales, pegasos_cases


def run(case):
    return reference.pegasos(*case._replace(batches=case.batches[:12]))


@pytest.mark.parametrize(
    "reached",
    [
        lambda case: any(tie.test == "margin" for tie in run(case).ties),
        lambda case: any(run(case).projected[1:]),
        lambda case: any(1 < len(set(batch)) < len(batch) for batch in case.batches.tolist()),
        lambda case: case.X.any() and not case.X[case.batches].any(axis=2).all(),
        lambda case: np.abs(case.X).max() > 1e8 * np.abs(case.X[case.X != 0]).min(initial=np.inf),
        lambda case: len(case.batches) > 300,
    ],
    ids=["ties", "projections", "repeated rows", "zero rows", "scales", "long runs"],
)
def test_the_cases_reach(reached):
    assert reached(find(pegasos_cases(), reached, settings=settings(max_examples=300, phases=[Phase.generate])))


@pytest.mark.slow
def test_a_case_shrinks_to_the_obvious():
    case = find(pegasos_cases(max_steps=40), lambda case: case.X.any() and len(case.batches) >= 20)
    assert (case.X.tolist(), case.y.tolist(), case.lam, case.batches.tolist()) == ([[1]], [1], 1, [[0]] * 20)


@settings(max_examples=40)
@given(
    pegasos_cases(datasets(max_rows=3, max_features=2, max_exponent=0, both_classes=True), batch_size=2, max_steps=20)
)
def test_the_limits_are_kept(case):
    assert set(case.y) == {-1, 1}
    assert np.all(np.array([*case.X.shape, len(case.batches), np.abs(case.X).max()]) <= [3, 2, 20, 3])
    assert (case.batches.shape[1], set(case.batches.flat) <= set(range(len(case.y)))) == (2, True)


@settings(max_examples=25)
@given(list_problems())
def test_the_problems_satisfy_list(problem):
    corners = [
        [sign * 10 * (-1) ** (i * turn) for i in range(problem.feasible.dimension)]
        for sign in (1, -1)
        for turn in (0, 1)
    ]
    points = [problem.feasible.project(corner) for corner in corners]
    assert reference.assumption_list(problem, points, thetas=["1/2"]).verdict != "fails"
    assert reference.lemma_1(problem, points[0]).verdict != "fails"


@settings(max_examples=25)
@given(martingales(b="1/2"))
def test_the_martingales_meet_the_premises_of_lemma_3(martingale):
    assert reference.lemma_3(martingale, b="1/2", steps=4, delta="1/100")


def test_the_martingales_refute_a_false_tail_bound():
    def refutes(martingale):
        return not reference.lemma_3(martingale, b=1, steps=3, delta="1/100", constants=("1/2", "1/2", 4))

    smallest = find(martingales(), refutes)
    assert dict(smallest.step(0, 1).items()) == {(1, 0): Fraction(1, 2), (-1, 0): Fraction(1, 2)}


@pytest.mark.parametrize(
    "make",
    [
        lambda: datasets(max_rows=1, both_classes=True),
        lambda: batches(0),
        lambda: pegasos_cases(max_steps=0),
        lambda: martingales(b=0),
    ],
)
def test_bad_limits_are_refused_at_once(make):
    with pytest.raises(InputError):
        make()
