"""Results that use other results, and cited facts, through the command."""

import pytest

from tests.helpers import by_id, o2b, write

pytestmark = pytest.mark.slow

TEXT = """
fact = [{ id = "tangent", statement = "log x <= x - 1 for x > 0" }]
claim = [
  { id = "square", assume = ["a >= b >= 0"], show = "a^2 >= b^2" },
  { id = "substituted", assume = ["b >= 0"], show = "(b + 1)^2 >= b^2", use = "square", with = { a = "b + 1" } },
  { id = "swapped", assume = ["b >= a >= 0"], show = "b^2 >= a^2", use = "square", with = { a = "b", b = "a" } },
  { id = "premise-unmet", show = "x^2 >= 0", use = "square", with = { a = "x", b = "0" } },

  { id = "false", show = "x > 0" },
  { id = "false-by-false", show = "y > 0", use = "false", with = { x = "y" } },
  { id = "true-by-false", show = "1 > 0", use = "false" },
  { id = "next-in-line", show = "1 > 0", needs = ["true-by-false"] },
  { id = "recorded", show = "x > 0", expect = "refuted" },
  { id = "true-by-recorded", show = "1 > 0", use = "recorded" },

  { id = "by-z3", assume = ["x^5 + x == 1"], show = "x > 0" },
  { id = "after-z3", show = "1 > 0", needs = ["by-z3"] },

  { id = "cites", assume = ["x > 0"], show = "log(x) < x", step = [{ show = "log(x) <= x - 1", cite = "tangent" }] },
  { id = "inherits", assume = ["y > 1"], show = "log(y) < y", use = "cites", with = { x = "y" } },
  { id = "names", show = "1 > 0", needs = ["inherits"] },
  { id = "inherits-its-premise", show = "y > 0", step = [{ use = "cites", with = { x = "y" } }] },
  { id = "inherits-a-contradiction", assume = ["y < 0"], show = "y < 1", use = "cites", with = { x = "y" } },
  { id = "cites-its-premise", show = "1 > 0", step = ["x > 0", { show = "log(x) <= x - 1", cite = "tangent" }] },
  { id = "cites-its-condition", show = "x > 0", step = [{ when = "log(x) > 0", show = "x > 1", cite = "tangent" }] },
  { id = "unmet-but-known", show = "y^2 >= 0", step = ["y^2 >= 0", { use = "square", with = { a = "y", b = "0" } }] },

  { id = "exp", show = "exp(x) > x", step = [{ show = "exp(x) > x", cite = "tangent" }] },
  { id = "inherits-a-root", show = "y >= 0", step = [{ use = "exp", with = { x = "sqrt(y)" } }] },
  { id = "inherits-a-pole", show = "exp(1/y) > 1/y", use = "exp", with = { x = "1/y" } },
  { id = "inherits-an-index", show = "floor(y) == y", step = [{ use = "exp", with = { x = "a[y]" } }] },
  { id = "avoids-the-pole", assume = ["y > 0"], show = "exp(1/y) > 1/y", use = "exp", with = { x = "1/y" } },
  { id = "all", show = "exp(a[1]) > a[1]", step = [{ show = "forall(exp(a[t]) > a[t], t, 1, 2)", cite = "tangent" }] },
  { id = "inherits-roots", show = "b[2] >= 0", step = [{ use = "all", with = { "a[t]" = "sqrt(b[t])" } }] },
  { id = "negative-index", show = "a[-1] <= 0", example = { "a[-1]" = 1 } },
]
"""


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    run = o2b("audit", write(tmp_path_factory.mktemp("derivations"), TEXT), "--json", "--timeout", "3")
    assert run.returncode == 1
    return by_id(run)


@pytest.mark.parametrize(
    ("name", "verdict", "evidence"),
    [
        ("substituted", "proved", "certificate"),
        ("swapped", "proved", "certificate"),
        ("premise-unmet", "unknown", None),
        ("false-by-false", "refuted", "certificate"),
        ("true-by-false", "unknown", None),
        ("next-in-line", "unknown", None),
        ("true-by-recorded", "unknown", None),
        ("after-z3", "proved", "smt"),
        ("inherits", "conditional", "certificate"),
        ("names", "conditional", "certificate"),
        ("inherits-its-premise", "refuted", "certificate"),
        ("inherits-a-contradiction", "unknown", None),
        ("cites-its-premise", "unknown", None),
        ("cites-its-condition", "refuted", "certificate"),
        ("unmet-but-known", "unknown", None),
        ("inherits-a-root", "refuted", "certificate"),
        ("inherits-a-pole", "undefined", "certificate"),
        ("inherits-an-index", "refuted", "certificate"),
        ("avoids-the-pole", "conditional", "certificate"),
        ("all", "conditional", "certificate"),
        ("inherits-roots", "refuted", "certificate"),
        ("negative-index", "refuted", "certificate"),
    ],
)
def test_a_result_is_no_better_than_what_it_uses(entries, name, verdict, evidence):
    assert (entries[name]["verdict"], entries[name]["evidence"]) == (verdict, evidence)


def test_unknown_says_why(entries):
    assert "'square' needs x >= 0 >= 0" in entries["premise-unmet"]["reason"]
    assert entries["true-by-false"]["reason"] == "it uses 'false', which is refuted"
    assert entries["cites-its-premise"]["reason"] == "step 1 is refuted"


def test_cited_facts_are_listed_transitively(entries):
    for name in ("cites", "inherits", "names"):
        assert (entries[name]["cites"], entries[name]["conditional"]) == (["tangent"], True)
    given = {"formula": "log(y) <= y - 1", "relation": "when y > 0: log(y) <= y - 1", "cite": "tangent"}
    assert entries["inherits"]["given"] == [given]
    assert entries["names"]["given"] == [given | {"claim": "inherits"}]
    assert (entries["square"]["cites"], entries["square"]["conditional"]) == ([], False)


def test_a_recorded_verdict_is_what_passes(entries):
    assert (entries["recorded"]["ok"], entries["false"]["ok"]) == (True, False)
