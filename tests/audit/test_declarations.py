"""Functions, sets, norms and matrices, through `check`, `tighten`, the advice and saved certificates."""

import json

import pytest

from o2b_ref import check
from o2b_ref.audit.cache import Cache
from o2b_ref.audit.lint import warnings
from o2b_ref.audit.tighten.family import Family
from o2b_ref.cli.claim_options import given_fields
from o2b_ref.errors import InputError
from tests.helpers import claim, o2b, write


def test_the_options_give_a_claims_fields():
    functions, define = ["f,g", "h: real, real -> real"], ["q(x, y) = f(x) - 1", "S := a <= b", "c == 2"]
    assert given_fields(None, functions, define, "d", sets=["K, C", r"K_{1,2}"], norms=None) == {
        "sets": ["K", "C", "K_{1,2}"],
        "functions": {"f": "vector -> real", "g": "vector -> real", "h": "real, real -> real"},
        "define": {"q(x, y)": "f(x) - 1", "S": "a <= b", "c": "2"},
        "dimension": "d",
    }


@pytest.mark.parametrize(
    ("functions", "define", "cause"),
    [
        (["f", "f: real -> real"], [], "given twice"),
        ([], ["h(x)"], "--define takes"),
        ([], ["a <= b"], "--define takes"),
        ([], ["= 2"], "--define takes"),
    ],
)
def test_an_option_that_cannot_be_used_is_named(functions, define, cause):
    with pytest.raises(InputError, match=cause):
        given_fields(None, functions, define, None)


def test_the_command_takes_every_declaration():
    options = ["--vector", "x", "--set", "K", "--norm", "N", "--matrix", "A", "--dimension", "d", "--function", "f"]
    run = o2b("check", r"h(x) \le d \|A \Pi_K(x)\|_N", *options, "--define", "h(x) = f(x)", "--json")
    (entry,) = json.loads(run.stdout)["claims"]
    assert (entry["verdict"], entry["show"]) == ("refuted", "h(x) <= d*N(A*proj(K, x))")
    assert (entry["functions"], entry["dimension"]) == ({"f": "vector -> real"}, "d")
    assert {"d", "A", "K"} <= entry["counterexample"]["point"].keys()


@pytest.mark.slow
def test_the_command_and_the_function_take_random_names():
    run = o2b("check", r"\mathbb{E}[X^2] \le \mathbb{E}[\xi] \mathbb{E}[X]", "--random", r"X,\xi", "--json")
    (entry,) = json.loads(run.stdout)["claims"]
    assert (entry["verdict"], entry["random"], entry["scope"]) == ("refuted", ["X", "xi"], "finitely many outcomes")
    assert check("𝔼[X] ≥ 0", "X >= 0", random="X").verdict == "proved"


def test_the_function_takes_them_too():
    result = check("h(a)² ≥ 0", functions={"f": "real -> real"}, define={"h(s)": "f(s) - 1"})
    assert (result.verdict, result.show) == ("proved", "h(a)^2 >= 0")


@pytest.mark.parametrize(
    "wrong", [{"functions": "f"}, {"functions": {"f": "real"}}, {"define": {"a": 1}}, {"sets": 3}, {"dimension": ["d"]}]
)
def test_a_declaration_of_the_wrong_type_is_an_input_error(wrong):
    with pytest.raises(InputError, match="must"):
        check("1 > 0", **wrong)


@pytest.mark.parametrize(
    ("name", "sort"), [("f", "a function"), ("K", "a set"), ("d", "the dimension"), ("L", "random")]
)
def test_only_a_number_is_tightened(name, sort):
    declared = {"functions": {"f": "vector -> real"}, "sets": ["K"], "dimension": "d", "random": ["L"]}
    with pytest.raises(InputError, match=f"is {sort}, so"):
        Family(claim("lipschitz(f, d*L, K)", **declared), name)


@pytest.mark.slow
def test_the_best_constant_of_a_random_claim():
    run = o2b("tighten", "c", "Var(X + Y) <= c*(Var(X) + Var(Y))", "--random", "X,Y", "--json", "--no-cache")
    (boundary,) = json.loads(run.stdout)["boundaries"]
    assert (boundary["proved"]["value"], boundary["direction"], boundary["close"]) == ("2", "least", True)


@pytest.mark.slow
def test_the_best_constant_of_a_claim_with_a_function():
    run = o2b("tighten", "c", "2*f(a) <= c*f(a)^2 + 1", "--function", "f: real -> real", "--json", "--no-cache")
    (boundary,) = json.loads(run.stdout)["boundaries"]
    assert (boundary["proved"]["value"], boundary["direction"], boundary["close"]) == ("1", "least", True)


def test_a_matrix_named_like_the_identity_gets_a_warning():
    declared = {"matrices": ["A", "I"], "vectors": ["z"]}
    assert "all matrices" in warnings(claim("psd(A + I)", "psd(A)", **declared))[0]
    assert warnings(claim("psd(A + I)", "psd(A)", "all(I*z == z, z)", **declared)) == []


def test_claims_that_differ_in_a_declaration_have_their_own_cache_entries(tmp_path):
    others = [{"matrices": ["A"]}, {"dimension": "d"}, {"functions": {"f": "real -> real"}}, {"norms": ["N"]}, {}]
    assert len({Cache(tmp_path)._path(claim("d*A == A*d", **fields)) for fields in others}) == len(others)


@pytest.mark.slow
def test_a_saved_counterexample_with_a_function_verifies(tmp_path):
    text = '[[claim]]\nid = "c"\nfunctions = { f = "real -> real" }\nshow = "convex(f)"\nexpect = "refuted"\n'
    assert o2b("audit", write(tmp_path, text), "--certificates", tmp_path / "saved").returncode == 0
    (entry,) = json.loads(o2b("verify", tmp_path / "saved", "--json").stdout)["certificates"]
    assert (entry["verdict"], entry["functions"]) == ("refuted", {"f": "real -> real"})
