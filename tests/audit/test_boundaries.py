"""The choice of values in `o2b tighten`, on made-up claims whose truth is known."""

from dataclasses import dataclass, field
from fractions import Fraction as F
from typing import Any

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from o2b_ref.audit.tighten import values
from o2b_ref.audit.tighten.boundaries import BoundarySearch

TOLERANCE = F(1, 10**6)


@dataclass
class Subject:
    truth: Any
    integer: bool = False
    limit: int = 200
    asked: list = field(default_factory=list)

    def holds(self, value):
        assert value not in self.asked
        self.asked.append(value)
        return self.truth(value)

    def fails_at_known_point(self, value):
        return self.truth(value) is False

    def out_of_time(self):
        return len(self.asked) >= self.limit


def boundaries(truth, **options):
    search = BoundarySearch(Subject(truth, **options), TOLERANCE)
    assert search.run()
    return search.boundaries()


simple = st.builds(F, st.integers(-200, 200), st.integers(1, 30)) | st.sampled_from([F("3.1416"), F("2e-5"), F("7e8")])


@given(simple, st.sampled_from([1, -1]), st.booleans())
def test_a_simple_threshold_is_found_exactly(best, side, attained):
    (found,) = boundaries(lambda c: side * (c - best) > 0 or (attained and c == best), limit=70)
    assert (found.proved if attained else found.failed) == best
    assert (found.close, found.direction) == (True, "least" if side == 1 else "greatest")


@given(st.integers(2, 10**9), st.integers(0, 12))
def test_a_root_is_enclosed_within_the_tolerance(number, shift):
    square = F(number, 10**shift)
    (found,) = boundaries(lambda c: c > 0 and c * c >= square, limit=80)
    assert found.failed**2 < square <= found.proved**2
    assert found.proved - found.failed <= TOLERANCE * found.proved


@given(st.integers(-(10**6), 10**6), st.sampled_from([1, -1]))
def test_an_integer_threshold(best, side):
    (found,) = boundaries(lambda n: side * (n - best) >= 0, integer=True, limit=70)
    assert (found.proved, found.failed, found.close) == (best, best - side, True)


def test_undecided_values_are_never_taken_for_either_side():
    (found,) = boundaries(lambda c: True if c >= 5 else False if c <= 3 else None)
    assert found.failed <= 3 < 5 <= found.proved < F("5.5")
    assert not found.close
    assert found.undecided
    assert all(3 < value < 5 for value in found.undecided)


def test_an_undecided_best_value_is_enclosed():
    (found,) = boundaries(lambda c: None if c == 3 else c > 3)
    assert (found.undecided, found.failed, found.proved) == ((3,), F("2.999999"), F("3.000001"))
    assert found.close


def test_both_ends_of_a_range_and_a_single_value():
    assert [b.proved for b in boundaries(lambda c: 5 <= c <= F(15, 2))] == [5, F(15, 2)]
    assert [b.proved for b in boundaries(lambda c: c == F(7, 3))] == [F(7, 3), F(7, 3)]


@pytest.mark.parametrize("answer", [True, False, None])
def test_no_boundary_is_made_up(answer):
    assert boundaries(lambda c: answer) == []


@given(st.randoms(use_true_random=False))
def test_any_answers_give_only_boundaries_that_were_observed(random):
    answers = {}
    search = BoundarySearch(
        Subject(lambda c: answers.setdefault(c, random.choice([True, False, None])), limit=40), TOLERANCE
    )
    search.run()
    for found in search.boundaries():
        low, high = sorted([found.proved, found.failed])
        assert (answers[found.proved], answers[found.failed]) == (True, False)
        assert {c: a for c, a in answers.items() if low < c < high} == dict.fromkeys(found.undecided)


def test_the_search_stops_when_the_time_is_out():
    subject = Subject(lambda c: c * c >= 2, limit=5)
    assert not BoundarySearch(subject, TOLERANCE).run()
    assert len(subject.asked) == 5


@given(simple, simple)
def test_chosen_numbers_lie_inside_and_are_written_exactly(low, high):
    assume(low < high)
    for value in (values.simplest(low, high), values.roundest(low, high), values.middle(low, high)):
        assert low < value < high
        assert F(values.written(value)) == value
    assert all((low * q) // 1 + 1 >= high * q for q in range(1, min(100, values.simplest(low, high).denominator)))
