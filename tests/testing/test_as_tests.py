import pytest

from o2b_ref.reference import InputError
from o2b_ref.testing import as_tests, check_pegasos

from .solvers import plain


def test_each_part_is_a_test_of_its_own(pytester):
    pytester.makepyfile(
        """
        from o2b_ref.testing import as_tests, check_pegasos
        from tests.testing.solvers import OTHERS

        solver, parts = OTHERS["margin below 1 − 1e-9"].build(), ["ordinary data", "near ties"]
        test_plainly = as_tests(check_pegasos, solver, only=parts)
        test_excused = as_tests(check_pegasos, solver, only=parts, expected_failures=dict.fromkeys(parts, "known"))
        """
    )
    result = pytester.runpytest_inprocess()
    result.assert_outcomes(passed=1, failed=2, xfailed=1)
    result.stdout.fnmatch_lines(["*At step 2, plain differs*", "*test_plainly?near ties?*", "*excused?ordinary data?*"])


@pytest.mark.parametrize(
    ("check", "options", "error", "said"),
    [
        (print, {}, InputError, "check must be"),
        (check_pegasos, {"projection": False}, TypeError, "projection"),
        (check_pegasos, {"expected_failures": {"ties": ""}}, InputError, "'near ties'"),
        (check_pegasos, {"cases": [1]}, InputError, "no parts"),
    ],
)
def test_a_slip_is_reported_at_collection(check, options, error, said):
    with pytest.raises(error, match=said):
        as_tests(check, plain, **options)
