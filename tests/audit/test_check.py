"""`o2b check` and `o2b_ref.check`. What is pinned here must keep working in every later release."""

import dataclasses
import inspect
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import o2b_ref
from o2b_ref import CheckResult, check
from o2b_ref.reference import InputError
from tests.helpers import o2b, write


def python(*args):
    environment = os.environ | {"PYTHONPATH": str(Path(o2b_ref.__file__).parent.parent)}
    return subprocess.run([sys.executable, *args], capture_output=True, text=True, check=True, env=environment).stdout


def test_the_public_names():
    assert o2b_ref.__all__ == ["CheckResult", "check"]
    assert set(o2b_ref.__all__) <= set(dir(o2b_ref))
    parameters = inspect.signature(check).parameters.values()
    assert [(p.name, p.default, p.kind is p.KEYWORD_ONLY) for p in parameters] == [
        ("show", inspect.Parameter.empty, False),
        ("assume", (), False),
        ("integers", (), True),
        ("vectors", (), True),
        ("functions", None, True),
        ("sets", (), True),
        ("norms", (), True),
        ("matrices", (), True),
        ("dimension", None, True),
        ("random", (), True),
        ("define", None, True),
        ("timeout", 30, True),
        ("strict", False, True),
    ]
    public = [field.name for field in dataclasses.fields(CheckResult) if not field.name.startswith("_")]
    assert public == ["verdict", "evidence", "show", "assume", "counterexample", "unused", "warnings", "reason"]


def test_importing_the_package_loads_nothing():
    loaded = python("-c", "import sys, o2b_ref; print(*sys.modules)").split()
    assert [name for name in loaded if name.startswith(("o2b_ref.", "lark", "rich"))] == []


def test_a_script_needs_no_main_guard(tmp_path):
    script = write(tmp_path, 'from o2b_ref import check\nprint("start")\nprint(check("x^2 >= 0").verdict)', "s.py")
    assert python(script) == "start\nproved\n"


def test_a_proved_result():
    result = check(r"\langle u, v\rangle \le n\|u\|\|v\|", ["n ≥ 1", "c > 0"], integers="n", vectors=("u", "v"))
    assert result
    assert (result.verdict, result.evidence, result.counterexample) == ("proved", "certificate", None)
    assert (result.show, result.assume) == ("dot(u, v) <= n*norm(u)*norm(v)", ("n >= 1", "c > 0"))
    assert (result.unused, result.warnings, result.reason) == (("c > 0",), (), None)
    assert {pickle.loads(pickle.dumps(result))} == {result}
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.verdict = "refuted"


def test_a_refuted_result_is_false_and_is_shown_as_text():
    result = check("a<b>c", "a==b==c==1")
    assert not result
    assert result.counterexample == {"a": "1", "b": "1", "c": "1"}
    assert repr(result).startswith("refuted      checked by the kernel\n             if a==b==c==1\n")
    assert "then a&lt;b&gt;c" in result._repr_html_()
    assert "<b>" not in result._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"show": "1/2x > 0"}, "two readings"),
        ({"show": "\theta > 0"}, "write LaTeX as r"),
        ({"show": "x > 0", "assume": ["\frac12 < x"]}, r"\\frac has lost its backslash"),
        ({"show": ""}, "ends too soon"),
        ({"show": True}, "show must be text, not bool"),
        ({"show": "x > 0", "assume": [1]}, "assume must be text"),
        ({"show": "x > 0", "integers": None}, "integers must be text"),
        ({"show": "x > 0", "integers": "m n"}, "not a name"),
        ({"show": "x > 0", "timeout": float("nan")}, "above 0"),
        ({"show": "x > 0", "timeout": "1"}, "number of seconds"),
    ],
)
def test_bad_input_is_a_value_error(arguments, cause):
    with pytest.raises(InputError, match=cause):
        check(**arguments)


@pytest.mark.slow
def test_the_json_has_the_shape_of_an_audit(tmp_path):
    run = o2b("check", "-m*n ≤ 0", "--assume", "m > -1", "--assume", "n > -1", "--integer", "m,n", "--strict", "--json")
    whole = json.loads(run.stdout)
    audit = json.loads(o2b("audit", "--json", write(tmp_path, '[[claim]]\nid = "c"\nshow = "1 > 0"')).stdout)
    assert (run.returncode, whole["verdict"], whole["evidence"], whole["ok"]) == (0, "proved", "certificate", True)
    assert whole.keys() == audit.keys() | {"verdict", "evidence"}
    assert whole["claims"][0].keys() == audit["claims"][0].keys()
    assert whole["claims"][0]["read"] == [{"written": "-m*n ≤ 0", "as": "-m*n <= 0"}]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["|u| > 0", "--vector", "u"], 1, "counterexample: u = [0]"),
        (["1/x != 0"], 1, "1/x has no value there"),
        (["x > 2", "--assume", "x^2 < 0"], 1, "the assumptions contradict each other"),
        (["x + 1"], 2, "a relation such as <= or == is missing"),
        (["x > 0", "--timeout", "0"], 2, "above 0"),
        (["x > 0", "--asume", "x > 1"], 2, "--asume"),
    ],
)
def test_exit_statuses(arguments, status, words):
    run = o2b("check", *arguments)
    assert run.returncode == status
    assert words in (run.stdout if status == 1 else run.stderr)
    assert "Traceback" not in run.stderr
