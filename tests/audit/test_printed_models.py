"""A printed model is the one that the kernel checked, whoever wrote it."""

from o2b_ref.claims.outcomes import describe
from tests.helpers import claim, o2b

CALL = ["call", ["function", "f"]]


def test_a_bound_index_is_not_the_index_of_a_table(tmp_path):
    (path := tmp_path / "table.toml").write_text(
        """[[claim]]
id = "table"
vectors = ["x"]
sets = ["K"]
dimension = "d"
example = { "K[t]" = "ball(0, sum(cases(t == 1, 2, 1), t, 1, 2))", x = [3], d = 1 }
assume = ["x in K[5]"]
show = "norm(x) <= 2"
"""
    )
    report = " ".join(o2b("audit", path, "--no-cache").stdout.split())
    assert "K[t] = the interval [-3, 3] for each other t" in report
    assert "other elements are 0" not in report


def test_a_namesake_of_another_sort_is_not_printed():
    forms = [[[*CALL, "x"], "-1"], [[*CALL, ["vector", "x"]], "1"]]
    statement = claim("f(0) >= 0", functions={"f": "real -> real"}).statement
    assert describe(statement, {"values": [], "forms": forms}).point == {"f(x)": "-1"}


def test_the_dimension_cannot_pose_as_a_variable():
    point = {"values": [["y", ["+", ["dimension", "z"], "1"]]], "forms": [[[*CALL, "x"], ["dimension", "x"]]]}
    statement = claim("f(y) == y", functions={"f": "real -> real"}).statement
    assert describe(statement, point | {"dimension": 1}).point == {"f(x)": "1", "y": "1 + 1"}
