"""`o2b tighten`, as a user runs it."""

import json
import re
import shlex
from fractions import Fraction
from pathlib import Path

import pytest

from tests.helpers import o2b, write
from tests.oracle import truth

LEMMA_4 = ["s >= 0", "r >= 0", "d >= 0", "b >= 0", "Delta >= 0", "s - r <= max(4*sqrt(d*s), 6*b*Delta)*Delta"]
FILE = """
define = { k = 5, unused = 1, y = "k*x" }

[[fact]]
id = "told"
statement = "So we are told."

[[claim]]
id = "square"
show = "(u - v)^2 >= 0"

[[claim]]
id = "steps"
assume = ["0 <= x <= 3/2"]
step = [{ use = "square", with = { u = "x", v = "1" } }, "x + 3 <= k"]
show = "x <= k"
example = { x = 0 }

[[claim]]
id = "cited"
step = [{ show = "P <= 1/4", cite = "told" }]
show = "3*P <= k"

[[claim]]
id = "cited-at-five"
step = [{ show = "P <= k", cite = "told" }]
show = "P <= 7"
"""


def tighten(*args, assume=(), status=0):
    run = o2b("tighten", *args, *(f"--assume={text}" for text in assume), "--json")
    assert (run.returncode, run.stderr) == (status, ""), run.stdout
    return json.loads(run.stdout)


def ends(result):
    return [(b["direction"], b["proved"]["value"], b["refuted"]["value"]) for b in result["boundaries"]]


@pytest.mark.slow
@pytest.mark.parametrize(("constants", "best", "below"), [(("c", 16), "4", "3.999999"), ((4, "c"), "16", "15.99999")])
def test_lemma_4(tmp_path, constants, best, below):
    show = "s <= r + {}*sqrt(d*r)*Delta + max({}*d, 6*b)*Delta^2".format(*constants)
    result = tighten("c", show, "--strict", "--timeout=60", "--budget=600", "--certificates", tmp_path, assume=LEMMA_4)
    assert ends(result) == [("least", best, below)]
    point = result["boundaries"][0]["refuted"]["counterexample"]["point"] | {"c": below}
    assert all(truth(text, point) for text in LEMMA_4)
    assert truth(show, point) is False
    checked = json.loads(o2b("verify", tmp_path, "--json").stdout)["certificates"]
    assert {(each["verdict"], each["define"]["c"]) for each in checked} == {("proved", best), ("refuted", below)}


@pytest.mark.slow
def test_an_irrational_best_value_is_enclosed():
    result = tighten("c", "x + y <= c*sqrt(x^2 + y^2)", "--tol", "1e-4")
    ((_, proved, refuted),) = ends(result)
    assert Fraction(refuted) ** 2 < 2 < Fraction(proved) ** 2
    assert Fraction(proved) - Fraction(refuted) <= Fraction("1.5e-4")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "assume", "expected"),
    [
        (["c*dot(u, v) <= norm(u)^2 + norm(v)^2/9", "--vector=u", "--vector=v"], ["c > 0"], ("2/3", "0.6666667")),
        (["x^2 <= 9"], ["0 <= x <= c"], ("3", "3.000001")),
        (["n^2 <= 50", "--integer=n", "--integer=c"], ["0 <= n <= c"], ("7", "8")),
    ],
)
def test_a_greatest_value(args, assume, expected):
    assert ends(tighten("c", *args, assume=assume)) == [("greatest", *expected)]


@pytest.mark.slow
def test_a_best_value_that_is_not_attained_is_the_refuted_one():
    assert ends(tighten("c", "x < c", assume=["3*x <= 1"])) == [("least", "0.3333334", "1/3")]


def test_a_claim_that_is_not_monotone_has_each_boundary():
    run = o2b("tighten", "c", "x^2 + c*x + 1 >= 0")
    assert run.returncode == 0
    for text in ("lower end of a run of proved values is -2.", "upper end of a run of proved values is 2.", "not mono"):
        assert text in run.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("show", "remark"), [("x <= c", "may be no c that works"), ("x^2 + c^2 >= 0", "may be none")])
def test_no_boundary(show, remark):
    run = o2b("tighten", "c", show)
    assert run.returncode == 1
    assert remark in run.stdout


def test_a_spent_budget_decides_nothing():
    result = tighten("c", "x <= c", "--budget", "1e-9", assume=["x <= 1"], status=1)
    assert (result["finished"], result["boundaries"], result["trials"]) == (False, [], [])


@pytest.mark.slow
def test_steps_that_suit_only_the_written_value_do_not_stop_the_search(tmp_path):
    result = tighten("k", "--file", write(tmp_path, FILE), "--id", "steps")
    assert ends(result) == [("least", "3/2", "1.499999")]


@pytest.mark.slow
def test_a_cited_fact_stays_in_force_and_in_view(tmp_path):
    args = ("k", "--file", write(tmp_path, FILE), "--id", "cited")
    result = tighten(*args)
    assert ends(result) == [("least", "3/4", "0.7499999")]
    assert result["boundaries"][0]["proved"]["verdict"] == "conditional"
    assert {trial["verdict"] for trial in result["trials"]} == {"conditional", "refuted"}
    run = o2b("tighten", *args, "--strict")
    assert run.returncode == 1
    assert "conditional k = 3/4" in run.stdout
    assert "from told: P <= 1/4" in run.stdout
    write(tmp_path, FILE.replace('id = "cited"', 'id = "cited"\nexpect = "conditional"'))
    assert o2b("tighten", *args, "--strict").returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["c"], "either SHOW"),
        (["c", "x <= c", "--file", "claims.toml"], "either SHOW"),
        (["C", "x <= c"], "no constant 'C'; did you mean 'c'?"),
        (["c", "x <= c*"], "ends too soon"),
        (["c", "norm(c) >= 0", "--vector", "c"], "not a constant"),
        (["c", "x <= c", "--tol", "nan"], "--tol must be"),
        (["c", "x <= c", "--budget", "0"], "--budget must be"),
        (["k", "--file", "claims.toml"], "say which claim with --id; the claims are cited,"),
        (["k", "--file", "claims.toml", "--id", "step"], "did you mean 'steps'?"),
        (["y", "--file", "claims.toml", "--id", "steps"], "a formula with variables"),
        (["unused", "--file", "claims.toml", "--id", "steps"], "does not depend on it"),
        (["k", "--file", "claims.toml", "--id", "cited-at-five"], "cited for one value only"),
    ],
)
def test_bad_input_exits_2(tmp_path, args, cause):
    write(tmp_path, FILE)
    run = o2b("tighten", *args, cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


@pytest.mark.slow
def test_the_manual_shows_the_real_answer_and_every_option():
    page = (Path(__file__).parents[2] / "docs" / "tighten.md").read_text(encoding="utf-8")
    command, shown = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    assert o2b(*shlex.split(command)[1:]).stdout.startswith(shown.partition("counterexample")[0])
    assert {name for name in re.findall(r"--[a-z-]+", o2b("tighten", "--help").stdout) if name not in page} == {
        "--help"
    }
