"""The fields that give names their meaning: declarations, `define`, `with` and `example`."""

import pytest

from o2b_ref.claims.records import from_records
from o2b_ref.errors import InputError
from o2b_ref.language.printing import show
from tests.helpers import claim

NAMES = {
    "integers": ["n", "arm"],
    "vectors": ["u", "z"],
    "functions": {"f": "vector -> real", "g": "vector, real -> vector"},
    "sets": ["K"],
    "norms": ["N"],
    "matrices": ["A"],
    "dimension": "d",
}
EVERY_NAME = "f(proj(K, A*u)) + N(u) + arm[n] + a[n, 1] + x <= d"


def cause_of(read, *arguments, **fields):
    with pytest.raises(InputError) as caught:
        read(*arguments, **fields)
    return caught.value.cause


@pytest.mark.parametrize(
    ("define", "text", "meaning"),
    [
        ({"h(z)": "f(z) + 1"}, "h(2*u) > 0", "f(2*u) + 1 > 0"),
        ({"h(z)": "f(z) + 1"}, "convex(h, K)", "convex(fn(f(z) + 1, z), K)"),
        ({"h": "fn(f(z) + 1, z)"}, "h(u) > 0", "f(u) + 1 > 0"),
        ({"h": "f[n]"}, "convex(h)", "convex(f[n])"),
        ({"h(x, y)": "x - y"}, "h(y, x) > 0", "y - x > 0"),
        ({"b[s, t]": "a[t] - s"}, "b[n, 1] > 0", "a[1] - n > 0"),
        ({"h[t](z)": "t*f(z)"}, "h[n + 1](u) > 0", "(n + 1)*f(u) > 0"),
        ({"h[t](x)": "t - x"}, "h[floor(x)](y) > 0", "floor(x) - y > 0"),
        ({"h(z)": "f(z)", "H(z)": "h(z)*h(u)"}, "H(0) > 0", "f(0)*f(u) > 0"),
        ({"S": "x > 0"}, "not(S)", "not(x > 0)"),
        ({"S(z)": "z in K"}, "all(S(z), z)", "all(z in K, z)"),
        ({"C": "ball(u, 1)", "M": "N"}, "M(proj(C, u)) > 0", "N(proj(ball(u, 1), u)) > 0"),
        ({"c": "5"}, "all(c > 0, c)", "all(c > 0, c)"),
        ({}, "g(0, 0) == u", "g(0, 0) == u"),
    ],
)
def test_a_definition_is_written_out(define, text, meaning):
    assert show(claim(text, define=define, **NAMES).conclusion) == meaning


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"sets": ["u"]}, "'u' cannot be both a vector and a set"),
        ({"dimension": "n"}, "'n' cannot be both an integer and the dimension"),
        ({"matrices": ["A[t]"]}, "list the bare name, not 'A[t]'"),
        ({"norms": ["pi"]}, "'e' and 'pi' are constants"),
        ({"norms": ["norm"]}, "'norm' is a function of the language"),
        ({"functions": {"log": "real -> real"}}, "'log' is a function of the language"),
        *(
            ({"functions": {"f": sorts}}, "the sorts of 'f' must read like")
            for sorts in ("real", "-> real", "int -> real")
        ),
        ({"functions": {"f": "real -> real, real"}}, "the sorts of 'f' must read like"),
        ({"define": {"exp(x)": "x"}}, "'exp' is a function of the language"),
        ({"define": {"f(z)": "1"}}, "'f' is defined, so it cannot be declared or defined again"),
        ({"define": {"h": "1", "h(x)": "x"}}, "'h' is defined, so it cannot be declared or defined again"),
        ({"define": {"h(x, x)": "x"}}, "has one variable twice"),
        ({"define": {"h[x](x)": "x"}}, "has one variable twice"),
        ({"define": {"h[n]": "fn(n, n)"}}, "has one variable twice"),
        ({"define": {"h(e)": "1"}}, "'e' and 'pi' are constants"),
        *(({"define": {f"h({x})": "1"}}, f"'{x}' cannot be a parameter") for x in "fKNAd"),
        *(({"define": {"h(x)": body}}, "cannot give a function, a set or a norm") for body in ("f", "K", "N")),
        ({"define": {"h(x)": "x + c", "c": "1"}}, "'c' is used before it is defined"),
        ({"define": {"h[t]": "h[t - 1]"}}, "'h' is used before it is defined"),
    ],
)
def test_a_bad_declaration_is_refused(fields, cause):
    assert cause in cause_of(claim, "1 > 0", **NAMES | fields)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("all(h(1) > 0, y)", "'h' depends on 'y', which is a variable here; define 'h(y)'"),
        ("sum(h(1), y, 1, 2) > 0", "'h' depends on 'y', which is an index here; define 'h[y]'"),
        ("h[1](1) > 0", "'h' is defined without an index"),
        ("h > 0", "'h' is a function, and needs its arguments here"),
        ("b[1] > 0", "'b' is defined with 2 indices"),
        ("b[1, 1/2] > 0", "must plainly be an integer"),
        ("a[1] < a[1, 2]", "'a' is used with 1 and with 2 indices; a name has one number of indices"),
        ("f[1](u) < f[1, 2](u)", "a name has one number of indices"),
    ],
)
def test_a_name_is_used_as_it_was_introduced(text, cause):
    assert cause in cause_of(claim, text, define={"h(x)": "x + y", "b[s, t]": "s - t"}, **NAMES)


def using(values, **fields):
    """What a step concludes from a lemma that has every sort of name."""
    lemma = {"claim": {"id": "lemma", "show": EVERY_NAME, **NAMES}, "uses": {}, "facts": []}
    table = {"id": "c", "show": "1 > 0", "step": [{"use": "lemma", "with": values}], **NAMES | fields}
    return from_records([lemma, {"claim": table, "uses": {"lemma": 0}, "facts": []}])[1].steps[0].relation


@pytest.mark.parametrize(
    ("values", "old", "new"),
    [
        ({}, "", ""),
        ({"f(z)": "norm(z)"}, "f(", "norm("),
        ({"f": "fn(norm(z), z)"}, "f(", "norm("),
        ({"f": "f[n]"}, "f(", "f[n]("),
        ({"K": "ball(0, x)"}, "K", "ball(0, x)"),
        ({"K": "space"}, "K", "space"),
        ({"N": "l1(1)"}, "N(u)", "norm(u, 1)"),
        ({"A": "transpose(A)"}, "A", "transpose(A)"),
        ({"a[s, t]": "b[t, s]"}, "a[n, 1]", "b[1, n]"),
        ({"arm[t]": "2*t"}, "arm[n]", "2*n"),
        ({"d": "d"}, "", ""),
    ],
)
def test_with_gives_a_name_its_value(values, old, new):
    assert show(using(values)) == EVERY_NAME.replace(old, new)


def test_a_set_or_a_norm_that_is_not_declared_here_is_the_usual_one():
    assert show(using({}, sets=[], norms=[])).startswith("f(proj(space, A*u)) + norm(u) + ")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"d": "2"}, "'d' is the dimension in 'lemma', and so must be here"),
        ({"d": "n"}, "'d' is the dimension in 'lemma', and so must be here"),
        ({"C": "K"}, "'lemma' has no variable 'C'"),
        ({"x[t]": "1"}, "'lemma' has no sequence 'x'"),
        ({"a[t]": "1"}, "'a' has 2 indices in 'lemma'"),
        ({"K": "N"}, "'K' is a set in 'lemma', but a norm here"),
        ({"N": "f"}, "'N' is a norm in 'lemma', but a function (vector -> number) here"),
        ({"A": "2"}, "'A' is a matrix in 'lemma', but a number here"),
        ({"f": "1"}, "'f' is a function (vector -> number) in 'lemma', but a number here"),
        ({"f(x)": "x"}, "but a function (number -> number) here"),
        ({"f(n)": "n"}, "but a function (integer -> number) here"),
        ({"f": "g"}, "but a function (vector, number -> vector) here"),
        ({"arm[t]": "t/2"}, "'arm' is a sequence of integers in 'lemma', and must plainly be one here"),
    ],
)
def test_with_keeps_each_name_to_its_sort(values, cause):
    assert cause in cause_of(using, values)


def example(table):
    return claim(EVERY_NAME, example=table, **NAMES).example


def test_an_example_has_constants_and_closed_forms():
    model = example(
        {"x": "1/2", "u": [1, 2], "a[2, -1]": 3, "f(z)": "norm(z)", "arm[t]": "t", "K": "space", "N": "l1(2)", "d": 3}
    )
    assert {show(key): list(map(show, value)) for key, value in model.point.items()} == {
        "x": ["1/2"],
        "u": ["1", "2"],
        "a[2, -1]": ["3"],
    }
    assert {show(key): show(form) for key, form in model.forms.items()} == {
        "f(z)": "norm(z)",
        "arm[t]": "t",
        "K": "space",
        "N": "l1(2)",
    }
    assert model.dimension == 3


def test_a_matrix_is_given_by_its_rows():
    model = example({"A": [[1, 2], [3, 4]]})
    assert model.dimension == 2
    assert "2*outer(unit(1), unit(2)) + 3*outer(unit(2), unit(1))" in show(*model.forms.values())


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        *(({"d": wrong}, "the dimension must be an integer from 1 to") for wrong in (0, "2", 10**9)),
        *(({"A": wrong}, "must be the rows of a square matrix") for wrong in ([], [1], [[1, 2]], [[1, 2], [3]])),
        ({"A": [["x"]]}, "the value of 'A' must be a constant"),
        ({"f(z)": "x"}, "the value of 'f(z)' must have no names but its own variables"),
        ({"a[s, t]": "b[s]"}, "must have no names but its own variables"),
        ({"f(z)": "z"}, "'f' is a function (vector -> number) in the claim, but a function (vector -> vector) here"),
        ({"arm[t]": "t/2"}, "must plainly be one here"),
        ({"K": "1"}, "'K' is a set in the claim, but a number here"),
        ({"u": 1}, "must be a list for a vector, and only for a vector"),
        ({"x": [1]}, "must be a list for a vector, and only for a vector"),
        ({"y": 1}, "the claim has no variable 'y'"),
        ({"a[1, n]": 1}, "the claim has no variable"),
    ],
)
def test_a_bad_example_is_refused(table, cause):
    assert cause in cause_of(example, table)
