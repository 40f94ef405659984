import operator
from fractions import Fraction as Q

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from o2b_ref.reference import (
    Computable,
    Inequality,
    InputError,
    LimitError,
    UndecidedError,
    enclose,
    exp,
    log,
    maximum,
    sqrt,
)
from o2b_ref.reference.exact import intervals

from .examples import MP, agrees, as_mp, rationals

positives = st.builds(
    lambda x, k: x * Q(10) ** k, st.fractions(Q(1, 100), 100, max_denominator=999), st.integers(-30, 2)
)


@settings(max_examples=40)
@given(positives)
def test_enclosures_hold_the_true_value(x):
    assert agrees(sqrt(x), MP.sqrt(as_mp(x)))
    assert agrees(log(x), MP.log(as_mp(x)))
    assert agrees(log(1 + x), MP.log(1 + as_mp(x)))
    assert agrees(exp(-x), MP.exp(-as_mp(x)))
    assert agrees(exp(x / 100), MP.exp(as_mp(x) / 100))


@given(positives, st.integers(2, 12))
def test_series_are_rigorous_at_a_few_bits(x, bits):
    for name, argument in (("log", x), ("exp", x / 1000), ("exp", -x / 1000)):
        low, high = intervals.ends(getattr(intervals, name)(intervals.around(argument, bits), bits))
        assert as_mp(low) <= getattr(MP, name)(as_mp(argument)) <= as_mp(high)


@pytest.mark.parametrize("name", ["exp", "log"])
@pytest.mark.parametrize("ends", [(Q(1, 4), Q(3)), (1 - Q(1, 2**40),) * 2])
def test_the_image_of_an_interval_holds_both_ends(name, ends):
    argument = intervals.around(ends[0], 64)[0], intervals.around(ends[1], 64)[1]
    low, high = intervals.ends(getattr(intervals, name)(argument, 20))
    assert all(as_mp(low) <= getattr(MP, name)(as_mp(end)) <= as_mp(high) for end in ends)


def test_a_partial_sum_is_widened_on_both_sides():
    one, term = intervals.around(1, 64), intervals.around(Q(-1, 8), 64)
    assert intervals.ends(intervals._with_tail(one, term, 64)) == (Q(3, 4), Q(5, 4))


@given(rationals(-3, 3), st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv]))
def test_arithmetic_in_both_orders(x, operation):
    root = MP.sqrt(2)
    assert agrees(operation(x, sqrt(2)), operation(as_mp(x), root))
    assert agrees(operation(log(3), sqrt(2) - x), operation(MP.log(3), root - as_mp(x)))
    assert agrees(operation(-sqrt(2), abs(x) + 1), operation(-root, abs(as_mp(x)) + 1))
    assert agrees(abs(x - sqrt(2)), abs(as_mp(x) - root))


@pytest.mark.parametrize("power", range(-3, 6))
def test_powers(power):
    assert agrees((1 - sqrt(3)) ** power, (1 - MP.sqrt(3)) ** power)


def test_comparisons_that_other_libraries_get_wrong():
    h = Q(1, 2**40)
    assert exp(h) > 1 + h
    assert log(1 + h) < h
    assert log(1 + Q(1, 10**10)) > 0
    assert Inequality((sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2)) ** 2, 0).verdict == "undecided"


def test_precision_is_raised_until_the_answer_is_certain():
    tiny = Q(1, 2**250)
    assert sqrt(2) * sqrt(3) < sqrt(6) + tiny
    assert sqrt(2) * sqrt(3) > sqrt(6) - tiny
    assert agrees(1 / (sqrt(2) * sqrt(3) - sqrt(6) + tiny), MP.mpf(2) ** 250)
    assert agrees(log(sqrt(2) * sqrt(3) - sqrt(6) + tiny), -250 * MP.log(2))


@pytest.mark.parametrize("compare", [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne])
def test_equal_irrationals_are_never_ordered(compare):
    with pytest.raises(UndecidedError, match="agree to within"):
        compare(sqrt(2) * sqrt(3), sqrt(6))


def test_maximum_needs_no_decision():
    assert agrees(maximum(sqrt(2) * sqrt(3), sqrt(6)), MP.sqrt(6))
    assert agrees(maximum(sqrt(6) + Q(1, 2**100), sqrt(6)), MP.sqrt(6) + MP.mpf(2) ** -100)
    assert maximum(-sqrt(2), 0) == maximum(0, -sqrt(2)) == 0


def test_rational_results_stay_rational():
    root = sqrt(2)
    results = [sqrt(Q(9, 4)), root**2, root - root, 0 * root, log(1), exp(0)]
    assert all(type(x) is Q for x in results)
    assert results == [Q(3, 2), 2, 0, 0, 0, 1]
    assert isinstance(root, Computable)


def test_a_deep_formula_needs_no_recursion():
    x = sqrt(2)
    for _ in range(5000):
        x = x + 1
    assert agrees(x, MP.sqrt(2) + 5000)


def test_floats_and_text():
    assert float(sqrt(2)) == 2**0.5
    assert float(sqrt(2) / 10**200) == pytest.approx(2**0.5 / 1e200, rel=1e-15, abs=0)
    assert float(sqrt(2) * sqrt(3) - sqrt(6)) == 0
    assert repr(sqrt(2)) == "≈1.414213562"
    assert 1.41 < sqrt(2) < 1.42


def test_the_global_precision_of_mpmath_plays_no_part():
    with mpmath.workprec(5):
        low, high = enclose(log(2), precision=300)
        assert mpmath.mp.prec == 5
    assert 0 < high - low <= Q(1, 2**300)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: sqrt(1 - sqrt(2)), InputError, "not real"),
        (lambda: log(0), InputError, "not real"),
        (lambda: sqrt(2) * 0.5, InputError, "float"),
        (lambda: sqrt(2) ** Q(1, 2), InputError, "exponent"),
        (lambda: exp(10**9), LimitError, "65536"),
        (lambda: enclose(sqrt(2) * 2**70000), LimitError, "working bits"),
        (lambda: enclose(sqrt(2), precision=10**9), InputError, "4096"),
        (lambda: 1 / (sqrt(2) * sqrt(3) - sqrt(6)), UndecidedError, "cannot order"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()
