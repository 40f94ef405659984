"""Enclosures hold with no slack at all: on wide intervals, at low precisions and at extreme sizes."""

from fractions import Fraction as Q
from itertools import combinations_with_replacement, product
from math import ceil, floor

import pytest

from o2b_ref.kernel import intervals
from o2b_ref.kernel.intervals import Interval
from o2b_ref.kernel.limits import MAX_BITS, Fuel, LimitExceeded
from o2b_ref.kernel.models import Model
from o2b_ref.kernel.points import Evaluator, Undefined, is_positive_between
from o2b_ref.kernel.terms import OPERATORS
from tests.oracle import mp

from .test_numbers import real, term

ENDS = [Q(-5, 2), Q(-1), Q(-1, 3), Q(0), Q(1, 3), Q(7, 2)]
WIDE = [Interval(*ends) for ends in combinations_with_replacement(ENDS, 2)]


def apply(op, args, bits):
    return OPERATORS[op].enclosure(bits, *args)


def members(x):
    return [end for end in ENDS if x.low <= end <= x.high]


def hull(values):
    values = list(values)
    return Interval(min(values), max(values))


def test_arithmetic_gives_the_exact_range():
    for x in WIDE:
        for op, function in {"abs": abs, "floor": floor, "ceil": ceil}.items():
            assert apply(op, [x], 8) == hull(map(function, members(x)))
        if 0 not in members(x):
            assert x.inverse() == hull(1 / a for a in members(x))
        for n in range(6):
            found = intervals.power(x, n, 4)
            assert all(found.low <= a**n <= found.high for a in members(x))
    for x, y in product(WIDE, WIDE):
        pairs = list(product(members(x), members(y)))
        assert (x * y, x + -y) == (hull(a * b for a, b in pairs), hull(a - b for a, b in pairs))
        assert (apply("max", [x, y], 8), apply("min", [x, y], 8)) == (hull(map(max, pairs)), hull(map(min, pairs)))


@pytest.mark.parametrize("size", [Q(1, 3**20000), Q(1, 3**50), Q(1), Q(100), Q(3**50)], ids=list("abcde"))
def test_rounding_is_outwards_and_keeps_only_the_bits_asked_for(size):
    for x in WIDE:
        exact = x * Interval.of(size)
        found = exact.rounded(8)
        assert found.low <= exact.low <= exact.high <= found.high
        if x.is_exact and size > Q(1, 2**MAX_BITS):
            assert found == exact
        else:
            assert all(
                end.denominator.bit_count() == 1 and end.numerator.bit_count() <= 10 for end in (found.low, found.high)
            )
            assert (found.high - found.low) - (exact.high - exact.low) <= size / 16 + Q(2, 4**MAX_BITS)


@pytest.mark.parametrize("ratio", [Q(1, 2), Q(1, 3), Q(49, 100), Q(1, 1000), Q(0)])
def test_a_series_is_enclosed_with_its_tail(ratio):
    for bits in range(-16, 4):  # from no bits at all, as 16 are added
        found = intervals._series(lambda _: ratio.as_integer_ratio(), bits)
        assert found.low <= 1 / (1 - ratio) <= found.high


@pytest.mark.parametrize("op", ["exp", "log", "sqrt"])
@pytest.mark.parametrize("bits", [2, 20])
def test_a_function_is_enclosed_on_an_interval(op, bits):
    """The long ends are rounded first, and next to 1 that decides the sign of the logarithm."""
    ends = [Q(1, 7), Q(1, 2), 1 - Q(1, 3**60), 1 + Q(1, 3**60), Q(2), Q(9, 4), 40 + Q(1, 3**60)]
    for low, high in combinations_with_replacement([-Q(7, 3), *ends] if op == "exp" else ends, 2):
        found, function = apply(op, [Interval(low, high)], bits), getattr(mp, op)
        assert real(found.low) <= function(real(low)) <= function(real(high)) <= real(found.high)


def test_extreme_arguments_are_enclosed_or_refused():
    for x in (-8999, -9000, -9001, -(10**6), 8999):
        found = apply("exp", [Interval.of(x)], 20)
        assert 0 <= real(found.low) < mp.exp(x) < real(found.high)
        assert x > 0 or found.high < Q(1, 10**2700)
    with pytest.raises(LimitExceeded):
        apply("exp", [Interval.of(9001)], 20)
    with pytest.raises(LimitExceeded):
        apply("log", [Interval(Q(1, 3**20000), Q(1))], 20)
    with pytest.raises(LimitExceeded):
        Interval.of(3**9000).rounded(20)


def total(text, bits=96):
    return Evaluator(Model({}), bits, Fuel()).number(term(text))


@pytest.mark.parametrize(("first", "last"), [(1, 1001), (-700, 1300), (5, 10**6 + 2), (-3001, -1)])
def test_a_long_sum_of_a_polynomial_has_its_exact_value(first, last):
    """With a constant second derivative, Taylor's remainder is known exactly, so no error in it can hide."""

    def up_to(n):
        return 3 * Q(n * (n + 1) * (2 * n + 1), 6) + Q(n * (n + 1), 2) + n

    assert total(f"sum(3*k^2 + k + 1, k, {first}, {last})") == Interval.of(up_to(last) - up_to(first - 1))


@pytest.mark.parametrize("peak", [1, 5, 9, 12, 13, 30, 1200])
def test_a_long_sum_does_not_miss_one_large_term(peak):
    found = total(f"sum(1 + 1/(1 + 10^12*(k - {peak})^2), k, 1, 1200)")
    assert found.low < 1201 + Q(1, 10**10)
    assert found.high > 1201


@pytest.mark.parametrize("gap", [1, 9, 12, 13, 600, 1200])
@pytest.mark.parametrize("body", ["1 + 0*(1/(k - @))", "1 + 0*sqrt((k - @)^2 - 1/4)"])
def test_a_long_sum_has_no_value_if_one_term_has_none(body, gap):
    with pytest.raises(Undefined):
        total(f"sum({body.replace('@', str(gap))}, k, 1, 1200)")


@pytest.mark.parametrize(
    ("text", "low", "high", "positive"),
    [
        ("x - x + 1/10", 0, 1, True),
        ("x^2 - 2*x + 11/10", "9/10", "11/10", True),
        ("2*x - x - 9", 10, 12, True),
        ("13 - 2*x + x", 10, 12, True),
        ("2*x - x - 10", 10, 12, False),
        ("12 - 2*x + x", 10, 12, False),
        ("2*x - x + 12", -12, -10, False),
        ("2*x - x", 0, "1/2", False),
        ("1/2 - 2*x + x", 0, "1/2", False),
        ("x", 0, 1, False),
        ("abs(x) + 1/2", -1, 1, True),
        ("abs(x) - 1/2", -1, 1, False),
        ("sqrt(x)*(1 + 0*x)", 0, 1, False),
        ("sum(1, k, 1, x)", 1, 2, False),
        ("sum(1, k, 1, x)", "1/2", 1, False),
        ("sum(1, k, 1, x)", 1, "3/2", False),
        ("(-1)^x + 2", 2, 3, False),
        ("(-1)^x + 2", 2, "5/2", False),
        ("0^x", 0, 1, False),
        ("1 - 0^x", 0, 1, False),
        ("1 - 0^x", 1, 2, True),
        ("1 + x^(-1)", -1, 1, False),
        ("1 + x^0.3", -1, 1, False),
        ("5 - 4^x", "1/2", 2, False),
        ("5 - 4^x", 1, 2, False),
    ],
)
def test_what_is_positive_on_an_interval(text, low, high, positive):
    assert is_positive_between(term(text), term("x"), Q(low), Q(high), Fuel()) is positive
