"""The search looks inside an atom for what a fact is about, and an indicator must not lead it back to itself."""

from o2b_ref.kernel.terms import decode
from o2b_ref.search.branch import branch_of
from o2b_ref.search.polynomial.presentations import _subjects


def test_an_indicator_is_its_own_subject_once():
    indicator = decode(["indicator", ["==", "x", "y"]])
    assert _subjects(branch_of(indicator >= 0), indicator) == [indicator]
