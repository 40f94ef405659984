"""An author's `example` with random names, and the table and the tree that the reports make of a model."""

import json

import pytest

from o2b_ref.claims.outcomes import describe
from o2b_ref.claims.printed_spaces import Partition, PrintedSpace
from o2b_ref.errors import InputError
from o2b_ref.search.clock import Clock
from o2b_ref.search.counterexamples.witnesses import PointFinder
from tests.helpers import by_id, claim, o2b, outcome, write

WRONG_TIME = """
[[claim]]
id = "wrong-time"
random = ["X"]
assume = ["independent(X[1], X[2])", "known(X[1], 1)", "E(X[2], 1) == 0"]
show = "E(X[1]*X[2], 2) <= c"
expect = "refuted"

[claim.example]
outcomes = ["1/8", "1/8", "3/8", "3/8"]
"past(1)" = [[1, 2], [3, 4]]
"X[1]" = [0, 0, 2, 2]
"X[2]" = [1, -1, 1, -1]
c = 1
"""
SHOWN = """\
scope: finitely many outcomes
counterexample: c = 1; 4 outcomes; other elements are 0
  outcome      1    2    3    4
  probability  1/8  1/8  3/8  3/8
  X[1]         0    0    2    2
  X[2]         1    -1   1    -1
  time 1 splits {1, 2, 3, 4} into {1, 2} and {3, 4}
    time 2 splits {1, 2} into {1} and {2}
    time 2 splits {3, 4} into {3} and {4}
  E(X[1]*X[2], 2) <= c is false at outcome 3
  left side: 2; right side: 1
"""
SPACE = {
    "probabilities": ["1/8", "1/8", "3/8", "3/8"],
    "values": {"X[1]": ["0", "0", "2", "2"], "X[2]": ["1", "-1", "1", "-1"]},
    "filtration": [{"time": 1, "groups": [[1, 2], [3, 4]]}, {"time": 2, "groups": [[1], [2], [3], [4]]}],
    "outcome": 3,
}


def shown(show, *assume, example, **fields):
    subject = claim(show, *assume, example=example, **fields)
    finder = PointFinder(subject.statement, subject.example, Clock(60), refuting=True)
    return describe(subject.statement, (finder.by_example() or finder.by_local_search(30)).data)


@pytest.mark.slow
def test_the_audit_and_its_certificate_show_one_table(tmp_path):
    path, folder = write(tmp_path, WRONG_TIME), tmp_path / "certificates"
    for command in (("audit", path, "--certificates", folder), ("verify", folder)):
        assert SHOWN in "".join(line[13:] for line in o2b(*command).stdout.splitlines(keepends=True))
    (verified,) = json.loads(o2b("verify", folder, "--json").stdout)["certificates"]
    for entry in (verified, by_id(o2b("audit", path, "--json"))["wrong-time"]):
        assert entry["scope"] == "finitely many outcomes"
        assert (entry["counterexample"]["point"], entry["counterexample"]["space"]) == ({"c": "1"}, SPACE)


def test_one_value_holds_at_every_outcome():
    table = {"outcomes": 2, "X": 3, "g": [1, 0], "h": [[1], [2]], "Z[t]": "t"}
    example = shown("X + Z[2] < dot(g, h)", example=table, random=["X", "Z", "g", "h"], vectors=["g", "h"])
    expected = {"Z[t]": ["t", "t"], "X": ["3", "3"], "g": ["[1, 0]", "[1, 0]"], "h": ["[1, 0]", "[2, 0]"]}
    assert example.space == PrintedSpace(["1/2", "1/2"], expected, None, 1)


def test_a_random_function_has_a_form_at_each_outcome_and_fails_at_one():
    table = {"outcomes": 2, "f(x)": ["x^2", "-x^2"]}
    example = shown("convex(f)", example=table, random=["f"], functions={"f": "real -> real"})
    assert (example.space.values, example.space.outcome) == ({"f(x)": ["x^2", "-x^2"]}, 2)
    assert example.relation.startswith("f(theta*x + (1 - theta)*y) <= ")


@pytest.mark.parametrize(
    ("show", "part", "where"),
    [
        ("E(1/X) > 0", "1/X", 2),
        ("Var(sum(log(X + i), i, 0, 1), 0) >= 0", "log(X + 0)", 2),
        ("P(cases(X == 0, 1, 1/X) > sqrt(-X)) >= 0", "sqrt(-X)", 1),
        ("1/(E(X) - 1/2) > 0", "1/(E(X) - 1/2)", None),
        ("E(X, 1/2) > 0", "past(1/2)", 1),
        ("independent(1/X, X)", "1/X", 2),
    ],
)
def test_a_term_with_no_value_is_named_as_it_is_written(show, part, where):
    example = shown(show, example={"outcomes": 2, "X": [1, 0]}, random=["X"])
    assert (example.undefined, example.space.outcome) == (part, where)


def test_the_search_fills_in_what_an_example_leaves_out():
    table = {"outcomes": ["1/3", "2/3"], "X": [2, -1]}
    example = shown("E(X*Y) == 0", "E(Y) == 0", example=table, random=["X", "Y"])
    assert (example.space.probabilities, example.space.values["X"]) == (["1/3", "2/3"], ["2", "-1"])
    assert example.left != "0"


def test_the_texts_of_a_space_have_the_keys_of_an_example():
    space = PrintedSpace(["1/2", "1/2"], {"X": ["1", "0"]}, [Partition(3, [[1], [2]])])
    assert space.texts == {"outcomes": "[1/2, 1/2]", "X": "[1, 0]", "past(3)": "[[1], [2]]"}
    assert PrintedSpace(["1"], {"X": ["5"]}, []).texts == {"X": "5"}


@pytest.mark.parametrize(
    ("example", "cause"),
    [
        ({"outcomes": 33}, "'outcomes' must be"),
        ({"outcomes": ["1/2", "1/3"]}, "'outcomes' must be"),
        ({"outcomes": ["1", "0"]}, "'outcomes' must be"),
        ({"outcomes": ["p", "1 - p"]}, "'outcomes' must be"),
        ({"X": [1, 2]}, "'X' has 2 values, and needs one for each outcome"),
        ({"outcomes": 2, "c": [1, 2]}, "must be a list for a vector, and only for a vector"),
        ({"outcomes": 3, "past(0)": [[1, 3], [2]]}, "in groups, in order"),
        ({"outcomes": 3, "past(0)": [[1], [2, 3]], "past(1)": [[1, 2], [3]]}, "that an earlier time does"),
    ],
)
def test_a_faulty_example_is_refused(example, cause):
    with pytest.raises(InputError, match=cause):
        claim("E(X) <= c", random=["X"], example=example)


def test_an_example_with_too_many_outcomes_for_its_nested_means_names_the_limit():
    result = outcome(claim("Var(Var(E(X, 1), 0) + X) < 0", random=["X"], example={"outcomes": 32}))
    assert result.reason == "a term is past the limit of 120 levels or 50,000 nodes"
