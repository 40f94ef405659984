"""Certificates written by hand: each rule accepts its proper use, and rejects the use that would prove a falsehood."""

import pytest

from o2b_ref.kernel.limits import Fuel, LimitExceeded, Rejected
from o2b_ref.kernel.proofs import Statement
from o2b_ref.kernel.steps import read_proof
from o2b_ref.kernel.terms import TRUTH, encode
from o2b_ref.kernel.verdicts import check, check_proof
from o2b_ref.language.elaborator import Scope, parse

SCOPE = Scope(integers=frozenset("nk"), vectors=frozenset("u"))


def t(text):
    return encode(parse(text, SCOPE, TRUTH if set(text) & set("<=>") else None))


def statement(show, *assume):
    return Statement(tuple(parse(text, SCOPE, TRUTH) for text in assume), parse(show, SCOPE, TRUTH))


def proves(subject, *steps, **lemmas):
    try:
        check_proof(subject, read_proof(list(steps), Fuel()), lemmas, Fuel())
    except Rejected:
        return False
    return True


def sign(text):
    return {"rule": "sign", "term": t(text)}


def axiom(name, *texts):
    return {"rule": "axiom", "name": name, "terms": [t(text) for text in texts]}


def test_signs_multiply_and_add():
    assert proves(statement("x^2 + 1 > 0"), sign("x^2 + 1"))
    assert not proves(statement("x^2 > 0"), sign("x^2"))
    assert not proves(statement("x^3 >= 0"), sign("x^3"))
    assert proves(statement("x*y <= 0", "x > 0", "y <= 0"), sign("x*y"))
    assert not proves(statement("x + y >= 0", "x > 0", "y <= 0"), sign("x + y"))


def test_the_conclusion_must_be_defined():
    assert proves(statement("1/x == 1/x", "x > 0"))
    assert not proves(statement("1/x == 1/x"))
    assert not proves(statement("0*log(x) == 0", "x >= 0"))
    assert not proves(statement("sum(0, k, 1, x) == sum(0, k, 1, x)"))
    assert not proves(statement("sum(1/k, k, 0, n) == sum(1/k, k, 0, n)"))
    assert not proves(statement("a[x] == a[x]"))


def test_have_needs_a_contradiction():
    have = {"rule": "have", "fact": t("x >= 0"), "proof": [sign("(x - 1) + (-x) + 1")]}
    assert proves(statement("x >= 0", "x >= 1"), have)
    assert not proves(statement("x >= 0", "x >= -1"), have)


def test_a_supposition_stays_inside_its_step():
    step = {"rule": "suppose", "condition": t("x > 0"), "fact": t("x > 0"), "proof": []}
    assert not proves(statement("x > 0"), step)
    assert not proves(statement("x > 0"), step | {"condition": t("1 > 0")})


def test_an_enclosure_is_recomputed():
    def bounds(text, low, high):
        return {"rule": "enclose", "term": t(text), "low": low, "high": high}

    assert proves(statement("pi <= 22/7"), bounds("pi", "3", "22/7"))
    assert not proves(statement("pi >= 22/7"), bounds("pi", "22/7", "4"))
    assert not proves(statement("pi <= 3"), bounds("pi", "2", "3"))
    assert not proves(statement("x <= 0"), bounds("x", "0", "0"))
    assert not proves(statement("a[1] <= 0"), bounds("a[1]", "0", "0"))


def test_a_lemma_needs_its_assumptions_and_its_integers():
    lemma = statement("n >= 1", "n > 0")

    def use(value):
        return {"rule": "use", "lemma": "gap", "with": [[t("n"), t(value)]]}

    assert proves(statement("k >= 1", "k > 0"), use("k"), gap=lemma)
    assert not proves(statement("k >= 1"), use("k"), gap=lemma)
    assert not proves(statement("x >= 1", "x > 0"), use("x"), gap=lemma)
    assert not proves(statement("k >= 1", "k > 0"), use("k"))


def test_a_lemma_does_not_make_its_arguments_defined():
    use = {"rule": "use", "lemma": "same", "with": [["y", t("1/x")]]}
    assert not proves(statement("1/x == 1/x"), use, same=statement("y == y"))


def test_induction_needs_a_fresh_index_and_a_base():
    def induct(text, *proof):
        return {"rule": "induction", "fact": t(text), "proof": list(proof)}

    positive, small = "forall(k > 0, k, 1, n)", "forall(k <= 1, k, 1, n)"
    assert proves(statement(positive), induct(positive, sign("(k - 1) + 1")))
    assert not proves(statement(small, "k <= 1"), induct(small))
    assert not proves(statement("forall(k <= k, k, 1, 2)", "0 < 1"), induct("forall(k <= k, k, 1, k)"))
    assert not proves(statement("forall(x > 0, k, 1, n)"), induct("forall(x > 0, k, 1, n)"))


def test_an_inner_index_is_not_taken_for_an_outer_one():
    assumed = "forall(forall(a[i] >= 0, j, 1, n), i, 1, 1)"
    assert proves(statement(assumed.replace("j", "k"), assumed))
    assert not proves(statement("forall(forall(a[j] + 0*sum(1, k, 1, 1) >= 0, j, 1, n), i, 1, 1)", assumed))


def test_monotonicity_needs_a_fresh_variable_and_a_derivative_everywhere():
    def monotone(f, *proof):
        return {"rule": "monotone", "function": t(f), "variable": "z", "from": "x", "to": "y", "proof": list(proof)}

    assert proves(statement("x^3 <= y^3", "x <= y"), monotone("z^3", sign("3*z^2")))
    assert not proves(statement("x^3 <= y^3"), monotone("z^3", sign("3*z^2")))
    assert not proves(statement("x^2 <= y^2", "x <= y", "z >= 0"), monotone("z^2"))
    assert not proves(statement("-1/x <= -1/y", "x < 0", "y > 0", "x <= y"), monotone("-1/z", sign("(1/z)^2")))
    assert not proves(statement("floor(y) <= floor(x)", "x <= y"), monotone("-floor(z)"))


def test_an_axiom_gives_nothing_outside_its_condition():
    assert proves(statement("sqrt(x)^2 == x", "x >= 0"), axiom("definition", "sqrt(x)"))
    assert not proves(statement("x >= 0"), axiom("definition", "sqrt(x)"), sign("sqrt(x)^2 - (sqrt(x)^2 - x)"))
    assert not proves(statement("x >= 1", "x > 0"), axiom("integer_gap", "x"))


@pytest.mark.parametrize(
    ("subject", "verdict", "values", "accepted"),
    [
        (statement("x < 1", "x > 0"), "refuted", [["x", "1"]], True),
        (statement("x < 1", "x > 0"), "refuted", [["x", "1/2"]], False),
        (statement("x < 1", "x > 2"), "refuted", [["x", "1"]], False),
        (statement("x < 1", "1/(x - 1) == 1/(x - 1)"), "refuted", [["x", "1"]], False),
        (statement("x < 1"), "refuted", [], False),
        (statement("x < 1"), "refuted", [["x", "y"], ["y", "2"]], False),
        (statement("x < 1"), "refuted", [["x", "2"], ["x", "0"]], False),
        (statement("x < 1"), "undefined", [["x", t("1/0")]], False),
        (statement("n*(n - 1) >= 0"), "refuted", [[t("n"), "1/2"]], False),
        (statement("1 < 0 < 1/x"), "refuted", [["x", "0"]], False),
        (statement("1 < 0 < 1/x"), "undefined", [["x", "0"]], True),
        (statement("0^x == 1"), "undefined", [["x", "0"]], False),
        (statement("0^(-abs(x^2 - 2)) == 1"), "undefined", [["x", t("sqrt(2)")]], False),
        (statement("x^2 == 2"), "refuted", [["x", t("sqrt(2)")]], False),
        (statement("norm(u) < 5"), "refuted", [[t("u"), "3", "4"]], True),
        (statement("norm(u) <= 5"), "refuted", [[t("u"), "3", "4"]], False),
    ],
)
def test_points(subject, verdict, values, accepted):
    if accepted:
        check(subject, verdict, {"point": {"values": values}}, {})
    else:
        with pytest.raises(Rejected):
            check(subject, verdict, {"point": {"values": values}}, {})


def test_proved_needs_a_point_and_vacuous_a_contradiction():
    empty = statement("x > 0", "x > 0", "x < 0")
    check(empty, "vacuous", {"proof": []}, {})
    with pytest.raises(Rejected, match="assumption is false"):
        check(empty, "proved", {"proof": [], "point": {"values": [["x", "1"]]}}, {})
    with pytest.raises(Rejected):
        check(statement("x > 0", "x > 0"), "vacuous", {"proof": []}, {})


@pytest.mark.parametrize(
    "step",
    [None, [], {"rule": "sorry"}, {"rule": "sign"}, sign("x") | {"term": ["int", "#1"]}, sign("x") | {"term": "1/0"}]
    + [sign("x") | {"term": bad} for bad in (1.5, ["+"], ["sqrt", "1", "2"], ["<", "1", "2"], ["num"], t("u"))]
    + [axiom("definition"), axiom("definition", "x"), axiom("root", "x", "y"), axiom("trust_me", "x")],
)
def test_a_malformed_step_is_rejected(step):
    assert not proves(statement("1 > 0"), step)


def nested(wrap, core, depth):
    for _ in range(depth):
        core = wrap(core)
    return core


@pytest.mark.parametrize(
    "step",
    [
        sign("(a + b + c + d + f + g + h + i + 1)^5000"),
        sign("x") | {"term": ["^", "9", ["^", "9", "9"]]},
        sign("x") | {"term": "9" * 100_000},
        sign("x") | {"term": nested(lambda term: ["-", term], "x", 10_000)},
        nested(lambda step: {"rule": "have", "fact": [">", "x", "0"], "proof": [step]}, sign("x"), 10_000),
        {"rule": "enclose", "term": t("sum(floor(k/2), k, 1, 10^12)"), "low": "0", "high": "0"},
        {"rule": "enclose", "term": t("exp(exp(exp(100)))"), "low": "0", "high": "0"},
    ],
)
def test_absurd_sizes_are_refused(step):
    with pytest.raises(LimitExceeded, match="limit of"):
        check(statement("1 > 0"), "vacuous", {"proof": [step]}, {})


def positive(text, *cuts, variable="x"):
    return {"rule": "positive", "term": t(text), "variable": t(variable), "cuts": list(cuts)}


def test_positive_holds_only_between_its_cuts_and_where_defined():
    goal = "exp(x) - 2*x > 0"
    assert proves(statement(goal, "0 <= x <= 1"), positive("exp(x) - 2*x", "0", "1/2", "1"))
    assert not proves(statement(goal, "0 <= x <= 2"), positive("exp(x) - 2*x", "0", "1/2", "1"))
    for text, cuts in [
        ("x^2", ["-1", "1"]),
        ("x^2 - 1/100", ["-1", "1"]),  # positive at both ends
        ("(x - 1/3)^2 - 1/10^9", ["0", "1"]),  # and in the middle
        ("1/x^2", ["-1", "1"]),
        ("sqrt(x) + 1", ["-1", "1"]),
        ("1/2 - x + floor(x)", ["0", "1"]),
        ("x", ["1", "-1", "2"]),
        ("x", ["1"]),
        ("x + y", ["1", "2"]),
        ("1 + a[1]", ["1", "2"]),
        ("x", ["1", "y"]),
    ]:
        assert not proves(statement("1 > 0"), positive(text, *cuts)), text
    assert not proves(statement("1 > 0"), positive("1", "0", "1", variable="2*x"))


def test_a_strict_rise_needs_a_slope_above_0_inside():
    def rises(function, start, *proof):
        step = {"rule": "monotone", "function": t(function), "variable": "z", "from": start, "to": "1"}
        return step | {"strict": True, "proof": list(proof)}

    assert proves(statement("1 > 0"), rises("z^2", "0", inside("2*z > 0", "0")))
    assert proves(statement("exp(0) < exp(1)"), rises("exp(z)", "0", axiom("definition", "exp(z)")))
    assert not proves(statement("1 > 0"), rises("z - z", "0"))
    assert not proves(statement("1 > 0"), rises("z^3", "-1", sign("3*z^2")))
    assert not proves(statement("1 > 0"), rises("log(z)", "0", axiom("definition", "1/z"), inside("1/z > 0", "0")))


def inside(fact, start):
    return {"rule": "suppose", "condition": t(f"{start} < z < 1"), "fact": t(fact), "proof": []}
