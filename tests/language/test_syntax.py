import pytest

from o2b_ref.errors import InputError
from o2b_ref.kernel.terms import TRUTH
from o2b_ref.language.elaborator import Scope, parse
from tests.helpers import claim, outcome


@pytest.mark.parametrize(
    "text",
    [
        "-2^2 == -4",
        "2^3^2 == 512",
        "2**-1 == 1/2",
        "8/4/2 == 1",
        "8/4*2 == 4",
        "1 - 2 - 3 == -4",
        "2*-3 == -(+6)",
        "0.1 + .2 == 0.3 == 3e-1 == 3./10",
        "0^0 == 1",
        "(-2)^3 == -8",
        "0^0.5 == 0",
        "ln(e) == log(e) == 1",
        "3.14 < pi < 3.15",
        "max(1, 3, 2) + min(1, -3, 2) == abs(0)",
        "floor(-0.5) == -1 != ceil(-0.5)",
        "sum(k, k, 3, 2) == sum(k, k, 3, 0) == 0",
        "sum(sum(k, k, 1, k), k, 1, 3) == 10",
        "1 <\n\t2\u00a0< 3",
    ],
)
def test_meaning(text):
    assert outcome(claim(text)).verdict == "proved"


@pytest.mark.parametrize("name", ["lambda", "gamma", "beta", "S", "N", "I", "E", "oo", "sum", "__import__", "x_1"])
def test_any_other_name_is_a_real_number(name):
    result = outcome(claim(f"{name} > 0"))
    assert (result.verdict, result.counterexample.point) == ("refuted", {name: "0"})


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("x + §* y <= 1", "unexpected '*'"),
        ("2§x <= 1", "a product needs '*'"),
        ("(a + b)§(c) <= 1", "a product needs '*'"),
        ("sqrt(x <= 1§", "')' is missing"),
        ("x <=§", "ends too soon"),
        ("x §= 1", "write =="),
        ("x §≤ 1", "write <="),
        ("x + 1§", "a relation such as"),
        ("1 + §sqr(x) <= 1", "did you mean 'sqrt'"),
        ("§max(x) <= 1", "two or more"),
        ("§norm(x) <= 1", "under 'vectors'"),
        ("u §<= u", "a vector and a vector"),
        ("u §+ 1 == u", "a vector and a number"),
        ("u§*u == 1", "a vector and a vector"),
        ("§sum(x, 1, 1, 2) <= 1", "an index name"),
        ("§sum(e, e, 1, 2) <= 1", "cannot be an index"),
        ("§abs(x < 1) <= 1", "a relation"),
        ("__import__(§'os') <= 1", "unexpected '''"),
        ("9^§9^9^9 > 0", "an exponent is past the limit of 10,000"),
        ("x^§9^9999 > 0", "past the limit of 4,000 digits"),
        ("§1e999999999 > 0", "past the limit of 4,000 digits"),
        ("(" * 50 + "§" + "(" * 9950 + "x" + ")" * 10_000 + " > 0", "nesting is past the limit of 50"),
        ("-" * 50 + "§" + "-" * 9950 + "x > 0", "nesting is past the limit of 50"),
        ("x+" * 10_000 + "§x > 0", "limit of 20,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_names_its_cause_and_its_place(marked, cause):
    with pytest.raises(InputError) as caught:
        parse(marked.replace("§", ""), Scope(vectors=frozenset("u")), TRUTH)
    assert cause in caught.value.cause
    assert caught.value.offset == marked.index("§")
    *_, excerpt, caret = str(caught.value).split("\n")
    assert len(excerpt) < 120
    assert marked.partition("§")[2].startswith(excerpt[len(caret) - 1 :].removesuffix("..."))


def test_a_long_flat_sum_is_not_deep():
    assert outcome(claim(" + ".join(["x"] * 2000) + " == 2000*x")).verdict == "proved"
