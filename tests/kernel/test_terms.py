"""Terms are well-sorted, compare as trees, and are substituted without capture."""

import pickle
import sys
import traceback
from fractions import Fraction
from functools import reduce
from itertools import product

import pytest

from o2b_ref.kernel import terms
from o2b_ref.kernel.limits import LimitExceeded, Rejected
from o2b_ref.kernel.polynomials import Poly
from o2b_ref.kernel.proofs import Statement
from o2b_ref.kernel.terms import Term, decode, encode, lift, substitute
from o2b_ref.kernel.verdicts import check
from o2b_ref.language.printing import show
from tests.oracle import evaluate

from .test_numbers import term

SAMPLES = {"n": decode("x"), "v": decode(["vector", "u"]), "t": decode(["and"])}
# Each list of up to three argument sorts that an operator takes (number, vector, truth), then the sort that it gives.
SORTS = {
    "+": "n:n nn:n nnn:n v:v vv:v vvv:v",
    "*": "n:n nn:n nnn:n v:v nv:v vn:v vnn:v nvn:v nnv:v",
    "-": "n:n v:v",
    "/": "nn:n vn:v",
    "^": "nn:n",
    "max min": "nn:n nnn:n",
    "sqrt exp log abs floor ceil": "n:n",
    "num pi dimension": ":n",
    "real int": ":n n:n nn:n nnn:n",
    "vector": ":v n:v nn:v nnn:v",
    "origin": ":v",
    "unit": "n:v",
    "coord": "vn:n",
    "outer": "vv:m",
    "indicator": "t:n",
    "cases": "tnn:n tvv:v",
    "dot": "vv:n",
    "norm": "v:n",
    "< <= > >=": "nn:t",
    "== !=": "nn:t vv:t",
    "and or": ":t t:t tt:t ttt:t",
    "not": "t:t",
    "if implies": "tt:t",
    "sum forall sin call @ transpose in proj length dual grad at": "",
}


def sort_of(op, *args):
    try:
        return Term(op, *args).sort[0]
    except Rejected:
        return None


def test_an_operator_takes_just_its_own_sorts():
    lists = ["".join(sorts) for size in range(4) for sorts in product("nvt", repeat=size)]
    for ops, expected in SORTS.items():
        for op in ops.split():
            found = {f"{sorts}:{sort}" for sorts in lists if (sort := sort_of(op, *map(SAMPLES.get, sorts)))}
            assert found == set(expected.split()), op


def test_a_binder_takes_an_integer_index_and_binds_it_in_its_body_alone():
    k, one = decode(["int", "k"]), lift(1)
    assert [sort_of(op, body, k, one, one) for op in ("sum", "forall") for body in SAMPLES.values()] == [
        *("n", "v", None),
        *(None, None, "t"),
    ]
    for op, body in [("sum", one), ("forall", one < one)]:
        assert [sort_of(op, body, index, one, one) for index in (one, term("x"), term("a[1]"))] == [None] * 3
        assert Term(op, body, k, k, one).free == Term(op, body, k, one, k).free == {k}
    assert term("sum(k*x + a[n], k, y, z)").free == set(map(term, "xnyz"))


def test_terms_and_polynomials_with_one_hash_are_still_told_apart():
    """Python gives -1 and -2 the same hash, and likewise 0 and 2^61 - 1."""
    for a, b in [(-1, -2), (0, 2**61 - 1)]:
        assert lift(a) != lift(b)
        assert -lift(a) != -lift(b)
        assert Poly.of(a, 0) != Poly.of(b, 0)
    assert lift(1) != 1
    assert Poly.of(1) != 1


def test_a_term_equals_its_twin_that_is_another_object():
    first = term("sum(k*x + 1/2, k, 1, n)")
    terms._term.cache_clear()
    twin = pickle.loads(pickle.dumps(first))
    assert twin is not first
    assert (twin, hash(twin), twin.free) == (first, hash(first), first.free)


def test_coefficients_are_fractions_in_lowest_terms_and_never_zero():
    x, half = Poly.of(1, 0), Poly.of(Fraction(1, 2))
    square = (x.scaled(Fraction(-2, 3)) + half) * (x.scaled(Fraction(2, 3)) + half)
    assert square.terms == {(0, 0): Fraction(-4, 9), (): Fraction(1, 4)}
    assert square.monic() == (Fraction(-4, 9), x * x - Poly.of(Fraction(9, 16)))
    for poly in (square, square.monic()[1], half + half, half * x.scaled(2), Poly.of(3)):
        assert {type(coefficient) for coefficient in poly.terms.values()} == {Fraction}
    for poly in (x - x, x.scaled(0), Poly() * x, x * Poly(), Poly.of(0, 1)):
        assert (poly.terms, poly.constant) == ({}, 0)


def test_a_term_cannot_be_taken_for_true():
    with pytest.raises(TypeError):
        bool(lift(1) < 0)


K, PRIMED = ["int", "k"], ["int", "k'"]


@pytest.mark.parametrize(
    ("data", "values", "expected"),
    [
        (["+", "x", ["*", "2", "y"]], [("x", "y"), ("y", "x")], "y + 2*x"),
        (["sum", ["*", "x", K], K, "1", "3"], [("x", K), ("y", "1")], "6*k"),
        (["sum", ["*", "x", ["-", K]], K, "1", "3"], [("x", K)], "-6*k"),
        (["sum", ["*", "x", K], K, K, ["+", K, "1"]], [(K, "2")], "5*x"),
        (["sum", ["*", "x", K, PRIMED], K, "1", "3"], [("x", K)], "6*k*k_"),
        (["sum", ["sum", ["*", "x", K, PRIMED, PRIMED], PRIMED, "1", "2"], K, "1", "3"], [("x", K)], "30*k"),
        (["sum", ["sum", ["*", K, "x"], PRIMED, "1", K], K, "1", "3"], [("x", K)], "14*k"),
        (["sum", ["sum", K, K, "1", K], K, "1", ["*", "x", "1"]], [("x", "3")], "10"),
        (["sum", ["real", "a", K], K, "1", "3"], [(["real", "a", PRIMED], ["*", K, PRIMED])], "6*k"),
        (["+", ["real", "a", ["real", "a", "x"]], "a"], [(["real", "a", K], ["*", "2", K]), ("x", "y")], "4*y + a"),
        (["+", ["real", "b", "1"], K], [(["real", "a", K], "9")], "b[1] + k"),
        (["real", "a", "1"], [(["real", "a", K], "1"), (["real", "a", PRIMED], "2")], "1"),
    ],
)
def test_substitution(data, values, expected):
    found = substitute(decode(data), {decode(key): decode(value) for key, value in values})
    point = {"x": 3, "y": 5, "k": 7, "k_": 11, "a": 13, "b[1]": 17}
    assert evaluate(show(found).replace("'", "_"), point) == evaluate(expected, point)


@pytest.mark.parametrize("data", ["-3/2", "x'", ["int", "n"], ["vector", "u"], ["real", "a", "1"], ["pi"], ["-", "x"]])
def test_a_term_is_read_and_written(data):
    assert encode(decode(data)) == data


@pytest.mark.parametrize(
    "data", ["#1", "1x", "", ["int", "#1"], ["int"], ["real"], ["vector"], ["num"], ["pi", "x"], 1]
)
def test_a_malformed_term_is_rejected(data):
    """A name such as #1 would be taken for the index of a sum."""
    with pytest.raises(Rejected):
        decode(data)


def test_a_term_too_deep_for_the_stack_earns_no_verdict():
    step = {"rule": "sign", "term": reduce(lambda inner, _: ["-", inner], range(100), "x")}
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(len(traceback.extract_stack()) + 100)
    try:
        with pytest.raises(LimitExceeded, match="Python allows"):
            check(Statement((), lift(1) < 0), "vacuous", {"proof": [step]}, {})
    finally:
        sys.setrecursionlimit(usual)
