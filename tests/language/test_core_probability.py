"""What the core syntax of probability refuses, and the cause that it gives."""

import re

import pytest

from o2b_ref.errors import InputError
from o2b_ref.language.printing import show
from tests.helpers import claim
from tests.kernel.drawn_spaces import DECLARED

REFUSED = {
    "a time must be an integer that is not random": [
        *("E(X, J) > 0", "Var(X, J) > 0", "P(X > 0, t + J) > 0", "known(X, J)", "independent(X, past(J))"),
        *("E(X, E(J, t)) > 0", "E(X, u) > 0", "E(E(X, J)) > 0"),
    ],
    "a limit must be an integer that is not random": ["independent(x[k], k, 1, J)", "independent(x[k], k, J, 3)"],
    "'E' takes a number or a vector, and perhaps a time": ["E(X > 0) > 0", "E(X, 1, 2) > 0", "E(x[k], k, 1, 2) > 0"],
    "'P' takes a statement": ["P(X) > 0"],
    "'Var' takes a number,": ["Var(G) > 0"],
    "'known' takes a number or a vector, and a time": ["known(X)", "known(X > 0, t)", "known(x[k], k, 1, 2)"],
    "'same_law' takes two numbers, or two vectors": ["same_law(X, G)", "same_law(X, Y, Z)"],
    "'independent' takes two": [
        *("independent(X)", "independent(X, Y, Z)", "independent(x[k] > 0, k, 1, 2)", "independent(x[e], e, 1, 2)"),
        "independent(X, Y, past(t))",
    ],
    "'past' stands only in independent(X, past(t))": ["independent(past(t), X)", "past(t) > 0", "E(X, past(t)) > 0"],
    "'past' takes a time": ["independent(X, past(s, t))"],
    "'x' is used with 1 and with 2 indices": ["x[1] > x[1, 2]"],
}


@pytest.mark.parametrize(("text", "cause"), [(text, cause) for cause, texts in REFUSED.items() for text in texts])
def test_a_formula_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        claim(text, **DECLARED)


@pytest.mark.parametrize("text", ["E(X) > 0", "Var(X) > 0", "P(X > 0) > 0", "known(X, 1)", "independent(X, Y)"])
def test_with_nothing_random_the_missing_field_is_named(text):
    with pytest.raises(InputError, match="nothing here is random; list the random names under 'random'"):
        claim(text)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"sets": ["K"], "random": ["K"]}, "'K' is a set, which cannot be random"),
        ({"norms": ["N"], "random": ["N"]}, "'N' is a norm, which cannot be random"),
        ({"dimension": "d", "random": ["d"]}, "'d' is the dimension, which cannot be random"),
        ({"random": ["x[t]"]}, "list the bare name"),
        ({"random": ["e"]}, "'e' and 'pi' are constants"),
        ({"random": ["Y"], "define": {"Y": "1"}}, "'Y' is defined, so it cannot be declared"),
    ],
)
def test_a_name_that_cannot_be_random_is_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        claim("1 < 2", **fields)


@pytest.mark.parametrize(("text", "fields"), [("E*P > Var", {}), ("all(X > 0, X)", {"random": ["X"]})])
def test_the_words_stay_names_and_a_bound_variable_is_not_random(text, fields):
    assert not claim(text, **fields).has_probability


@pytest.mark.parametrize(
    ("text", "define", "cause"),
    [
        ("convex(fn(L, X))", {"L": "-X^2"}, "'L' depends on 'X', which is a variable here"),
        ("F(0) == F(1)", {"L": "(X - Y)^2", "F(X)": "E(L)"}, "'L' depends on 'X', which is a variable here"),
        ("sum(L, J, 1, 2) == 2*L", {"L": "J"}, "'L' depends on 'J', which is an index here"),
        ("Cov(X, Y) == 0", {"Cov(a, b)": "E(a*b) - E(a)*E(b)"}, "'a' is a variable here, so it is one value"),
        ("v(X) == Var(X)", {"v(a)": "E((a - E(X))^2)"}, "'a' is a variable here, so it is one value"),
        ("V(X) == 0", {"V": "fn(Var(a), a)"}, "'a' is a variable here, so it is one value"),
        ("all(E(X^2) == E(X)^2, X)", {}, "'X' is a variable here, so it is one value"),
        ("Var(X_1 + X_2) == 0", {}, "'X_1' is a name of its own"),
    ],
)
def test_a_constant_is_not_taken_where_a_random_value_is_meant(text, define, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        claim(text, random=["X", "Y", "J"], integers=["J"], define=define)


def test_a_bound_variable_does_not_print_as_the_random_name_in_its_scope():
    subject = claim("h(X) >= E(h(X))", random=["X"], define={"h(a)": "sup(a*X - X^2, X)"})
    assert show(subject.conclusion) == "sup(X*X1 - X1^2, X1) >= E(sup(X*X1 - X1^2, X1))"
