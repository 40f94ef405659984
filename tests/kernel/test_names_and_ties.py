"""Corners of the kernel where one name, one condition or one tie could be taken for another."""

import pytest

from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.calculus import directional
from o2b_ref.kernel.formulas import YES
from o2b_ref.kernel.limits import Fuel, Rejected
from o2b_ref.kernel.proofs import Statement
from o2b_ref.kernel.terms import (
    ONE,
    VECTOR,
    ZERO,
    Term,
    all_of,
    fresh,
    implies,
    is_integer_by_form,
    is_pattern,
    substitute,
)
from o2b_ref.kernel.validity import domain
from o2b_ref.kernel.verdicts import check, observe
from o2b_ref.language.randomness import surely

from . import drawn_spaces
from .concrete import Concrete, read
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


def test_a_tie_among_vectors_shows_that_a_term_is_zero_and_nothing_else():
    """In no given dimension a vector stays a name in the ties, and a number has its value."""
    root, ties = "(sqrt(c)^2 - 2)", [axiom("definition", "sqrt(2)")]
    point = model("c = 2; u = 1", ties=ties)
    assert earned(f"{root} != 0*dot(u, u)", point) == "refuted"
    assert [earned(f"10^600*{root} {shift} != 0", point) for shift in ("+ 1", "- 1")] == ["", ""]


def test_an_index_is_not_an_argument():
    of_two = Term("call", Term("function", name="h"), ONE, ZERO)
    assert substitute(of_two, {read("h[t](r)"): ZERO}) == of_two


def test_a_function_may_take_numbers_and_vectors_together():
    assert Term("call", Term("field", name="g"), ONE, read("u")).sort == VECTOR


@pytest.mark.parametrize(
    ("text", "is_integer"),
    [
        *((f"{op}(k*n, k, 1, m)", True) for op in ("sum", "prod", "max_over", "min_over")),
        *((f"{op}(k*x, k, 1, m)", False) for op in ("sum", "prod", "max_over", "min_over")),
        *((text, True) for text in ("cases(x > 0, n, 1)", "indicator(x > 0) - d", "arm[x]")),
        *((text, False) for text in ("x + n", "n + x", "x*n", "-x", "cases(n > 0, x, 1)", "cases(n > 0, 1, x)")),
    ],
)
def test_what_is_an_integer_by_its_form(text, is_integer):
    algebra = Algebra(Fuel())
    assert is_integer_by_form(read(text)) is is_integer
    assert algebra.is_integer(algebra.poly(read(text))) is is_integer


@pytest.mark.parametrize("body", ["(r*0)^2", "(r^0)^2", "(0/r)^2"])
def test_only_a_maximum_or_a_minimum_with_zero_has_the_rule_for_its_square(body):
    """Each of these is constant near 2."""
    slope, _ = directional(read(f"fn({body}, r)"), read("2"), ONE)
    assert Concrete(0).value(slope) == 0


def test_no_model_has_a_dimension_below_one():
    assert [earned("d >= 1", model(dimension=wrong)) for wrong in (-1, 0)] == ["", ""]


def test_a_row_of_forms_that_is_no_list_is_rejected():
    assert earned("1 < 0", model() | {"forms": [1]}) == ""


def test_an_if_stands_only_where_proofs_and_points_read_it_alike():
    false, evidence = implies(read("1 > 0"), read("1 < 0")), {"point": model()}
    k = read("n")
    for whole in (false, Term("and", false, false), implies(read("1 > 0"), false), Term("forall", false, k, ONE, ONE)):
        check(Statement((), whole), "refuted", evidence, {})
    for stray in (Term("or", false, false), Term("not", Term("not", false)), Term("and", Term("or", false))):
        for statement in (Statement((), stray), Statement((Term("not", stray),), read("1 < 0"))):
            with pytest.raises(Rejected, match="cannot stand here"):
                check(statement, "refuted", evidence, {})


def test_a_guarded_part_needs_a_value_only_where_its_guard_holds():
    guard, part, algebra = read("x > 0"), read("log(x) > 0"), Algebra(Fuel())
    for op in ("implies", "if"):
        assert algebra.formula(all_of(*domain(Term(op, guard, part)))) == YES


def test_an_if_says_nothing_where_its_condition_has_no_value_also_within_a_statement():
    part, k = implies(read("1/0 > 0"), read("1 < 0")), read("n")
    for whole in (Term("and", part, part), Term("forall", part, k, ONE, ONE), Term("all", part, k)):
        assert proves(Statement((), whole))
        assert not proves(Statement((whole,), read("1 < 0")))


def test_a_call_takes_one_or_more_numbers_and_vectors():
    for arguments in ([], [read("K")], [read("1 > 0"), ONE], [ONE, read("A")]):
        with pytest.raises(Rejected, match="does not apply"):
            Term("call", Term("function", name="g"), *arguments)


def test_a_bare_function_is_no_pattern():
    assert not any(is_pattern(Term(kind, name="g")) for kind in ("function", "field"))


def test_negation_and_membership_are_evaluated_without_a_proof():
    point = model("u = 1; K := ball(0, log(3))", dimension=1)
    assert earned("not(log(2) > 0)", point) == earned("not(u in K)", point) == "refuted"


@pytest.mark.parametrize("text", ["E(X, n[0.5]) == 0", "independent(k*X, k, 0.5, 3)", "independent(k*X, k, 1, 0.5)"])
def test_a_time_or_a_limit_must_be_an_integer_even_with_one_outcome(text):
    statement, point = surely(drawn_spaces.read(text)), {"point": {"values": []}}
    check(Statement((), statement), "undefined", point, {})
    assert not observe(Statement((), all_of(*domain(statement))), point["point"], Fuel()).truth
