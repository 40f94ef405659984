"""Corners of the kernel where one name, one condition or one tie could be taken for another."""

from o2b_ref.kernel.terms import ONE, ZERO, Term, fresh, implies, substitute

from .concrete import read
from .test_classic_errors import axiom, claim, instances, t, use
from .test_forged_models import earned, model
from .test_rules import proves


def test_each_value_of_a_use_meets_its_own_condition():
    lemma = claim("n > 0 |- n + 0*h(0) >= 1")
    for value, accepted in ("2", True), ("1/2", False):
        pairs = [("n", value), ("h(r)", "r")]
        for order in (pairs, pairs[::-1]):
            assert proves(claim("1 > 0"), use("gap", *order), gap=lemma) is accepted


def test_sequences_of_different_sorts_are_different_names():
    integers, reals = (Term(kind, ONE, name="a") for kind in ("int", "real"))
    assert substitute(integers + reals, {read("a[t]"): ZERO}) == integers + ZERO


def test_an_indexed_function_takes_its_index_and_its_argument():
    assert substitute(read("h[n](x) + h(n)"), {read("h[t](r)"): read("t - r")}) == read("(n - x) + h(n)")
    assert earned("h[3](1) != 2", model("h[t](r) := t - r")) == "refuted"


def test_a_fresh_variable_avoids_those_made_before():
    taken = [read("x")]
    for _ in range(3):
        taken.append(fresh("real", "x", *taken))
    assert len(set(taken)) == 4


def test_an_enclosure_does_not_read_an_if_whose_condition_has_no_value():
    """Proofs read 1/0 as 0, so to them this statement is false. The evaluator would call it true."""
    statement = implies(read("1/0 == 0"), read("1 < 0"))
    step = {"rule": "enclose", "term": t(Term("indicator", statement)), "low": "1", "high": "1"}
    assert not proves(claim("1 < 0"), step)
    assert proves(claim("1 > 0"), step | {"term": t("indicator(implies(1 == 0, 1 < 0))")})


def test_a_tie_of_a_closed_form_shows_that_a_term_is_zero_and_nothing_else():
    ties = [axiom("definition", "sqrt(2)")]
    assert earned("h(1)^2 != 2", model("h(r) := sqrt(2)", ties=ties)) == "refuted"
    wide = model("h(r) := 10^600*(sqrt(2)^2 - 2) + 1", ties=ties)  # 1, with an enclosure that holds 0
    assert earned("h(1) != 0", wide) == ""


def test_a_supremum_is_not_undefined_because_its_given_value_is():
    ties = [axiom("least_bound", "sup(0*r, r)", "0"), *instances("all(0 <= sup(0*r, r), r)", "0")]
    assert earned("sup(0*r, r) > 0", model(ties=ties, suprema=["0"])) == "refuted"
    assert earned("sup(0*r, r) > 0", model(ties=ties, suprema=[t("1/0")])) == ""


def test_a_supremum_of_a_partial_term_is_undefined_without_a_word_on_its_size():
    ties = list(instances("all(r > 0, r)", "0"))
    assert earned("sup(log(r), r) > 0", model(ties=ties)) == "undefined"
    assert earned("inf(log(r), r) > 0", model(ties=ties)) == "undefined"


def test_numbers_have_their_values_under_a_quantifier_in_any_dimension():
    for dimension in (0, 2):
        assert earned("all(c*r == r, r) |- 1 < 0", model("c = 1", dimension=dimension)) == "refuted"


def test_an_implication_is_evaluated_without_a_proof():
    assert earned("implies(log(x) > 0, log(x) > 1)", model("x = 2")) == "refuted"
    assert earned("implies(log(x) > 0, 1/(x - 2) > 1)", model("x = 2")) == "undefined"
    assert earned("implies(log(x) > 1, 1/(x - 2) > 1)", model("x = 2")) == ""
