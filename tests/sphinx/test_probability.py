"""Probability in print and on a page. A value that a mean holds fixed never passes for one that it averages."""

import random
from xml.etree import ElementTree

import pytest

from o2b_ref.kernel import expectation
from o2b_ref.kernel.probability import past
from o2b_ref.kernel.terms import TRUTH, Term, encode, equal, for_all, implies, negation, substitute
from o2b_ref.language.elaborator import parse
from o2b_ref.language.hiding import shown_outcome
from o2b_ref.language.printing import show
from o2b_ref.language.randomness import OMEGA
from o2b_ref.language.typesetting.boxes import latex
from o2b_ref.language.typesetting.mathml import mathml
from o2b_ref.language.typesetting.terms import Typesetter
from o2b_ref.language.written import as_written
from o2b_ref.sphinx.explaining.abbreviations import Abbreviations
from o2b_ref.sphinx.explaining.outcome_names import with_outcomes_named
from o2b_ref.sphinx.explaining.replay import explain
from tests.coq.export_cases import sign
from tests.helpers import claim, o2b, write
from tests.sphinx.projects import results, soup
from tests.sphinx.test_functions import plain

DECLARED = {
    "integers": ["t", "n", "J"],
    "vectors": ["W", "g", "u", "v", "p", "q", "r", "p2", "q2", "r2"],
    "functions": {"loss": "vector, real -> real"},
    "random": ["X", "Y", "Z", "W", "g", "J", "D"],
    "define": {
        "F(v)": "E(loss(v, Z))",
        "G(v, a)": "E(a*dot(v, g) + norm(2*v - W), t)",
        "H(a)": "P(cases(X > 0, 1/a, 0) > Y)",
        "S(a)": "Var(sum(a*D[m], m, 1, n))",
        "M[k]": "E(D[k], k - 1)",
        "free(a)": "independent(a*X, Y)",
        "xi": "F(W) - loss(W, Z)",
    },
}
SCOPE = claim("X > 0", **DECLARED).scope
NUMBERS = [
    *("E({n})", "E({n}, t)", "Var({n})", "Var({n}, t - 1)", "P({s})", "P({s}, n)", "({n} + {n})", "sqrt({n})"),
    *("F({v})", "G({v}, {n})", "H({n})", "S({n})", "loss({v}, {n})", "indicator({s})", "sum(D[K] + {n}, K, 1, J)"),
    "fn(E(b*Y + {n}), b)({n})",
]
FORMS = {
    "n": (["X", "Y", "c", "D[J]", "D[t]", "M[J]", "M[t]", "xi"], NUMBERS),
    "v": (["W", "g", "u"], ["E({v})", "E({v}, t)", "({v} - {v})"]),
    "s": (
        ["X > c", "free(Y)"],
        [
            *("{n} <= {n}", "{n} < {n}", "not({s})", "implies({s}, {s})", "known({n}, t)", "same_law({v}, {v})"),
            *("independent({v}, {n})", "independent({n}, past(t))", "independent(D[K] + {n}, K, 1, n)"),
        ],
    ),
}


def formula(rng, sort, depth):
    leaves, forms = FORMS[sort]
    if depth == 0:
        return rng.choice(leaves)
    text, *rest = rng.choice(forms).replace("K", f"i{depth}").split("{")
    return text + "".join(formula(rng, each[0], rng.randrange(depth)) + each[2:] for each in rest)


def canonical(term, depth=0):
    """The same for terms that differ in bound variables, in brackets, or in guards that arguments have values."""
    if term.is_binder:
        variable = Term(term.args[1].op, name=f"bound{depth}")
        body = canonical(substitute(term.args[0], {term.args[1]: variable}), depth + 1)
        return term.with_args(body, variable, *(canonical(x, depth) for x in term.operands))
    args = [canonical(arg, depth) for arg in term.args]
    if term.op in ("+", "*"):
        args = [x for arg in args for x in (arg.args if arg.op == term.op else [arg])]
        args = [x for x in args if x.op != "indicator" or "==" not in show(x)]
        return term.with_args(*args) if args[1:] else args[0]
    return term.with_args(*args)


def test_what_is_printed_reads_back_as_the_same_term():
    rng, held = random.Random(16), 0
    for _ in range(300):
        term = parse(text := formula(rng, "s", 4), SCOPE, TRUTH)
        printed = show(term, SCOPE)
        held += "fn(" in printed
        if " and " not in printed:  # as in prose, which no parser reads
            assert canonical(parse(printed, SCOPE, TRUTH)) == canonical(term), (text, printed)
    assert held > 100


def test_each_is_typeset_and_none_like_another():
    rng, seen = random.Random(17), {}
    for _ in range(100):
        term = parse(formula(rng, "s", 3), SCOPE, TRUTH)
        row = Typesetter([term]).row(term)
        assert seen.setdefault(latex(row), canonical(term)) == canonical(term)
        assert "\\" not in "".join(ElementTree.fromstring(f"<all>{mathml(row)}</all>").itertext())


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("F(W)", "fn(E(loss(v, Z)), v)(W)"),
        ("F(u)", "E(loss(u, Z))"),
        ("E(F(W - g))", "E(fn(E(loss(v, Z)), v)(W - g))"),
        ("F(E(W, t))", "fn(E(loss(v, Z)), v)(E(W, t))"),
        ("G(W, 1)", "fn(E(1*dot(v, g) + norm(2*v - W), t), v)(W)"),
        ("H(X)", "fn(P(cases(X > 0, 1/z, 0) > Y), z)(X)"),
        ("M[J]", "fn(E(D[k], k - 1), k)(J)"),
    ],
)
def test_a_value_that_is_held_fixed_stands_outside_the_mean(text, printed):
    assert show(parse(text, SCOPE)) == show(parse(text, SCOPE), SCOPE) == printed


def test_every_outcome_goes_without_saying_only_where_that_keeps_the_meaning():
    sure, other = parse("X > 0", SCOPE, TRUTH), parse("Y > 0", SCOPE, TRUTH)
    assert show(Term("and", sure, other)) == "X > 0 and Y > 0"
    assert show(negation(sure)) == "not(P(X > 0) == 1)"
    assert show(implies(sure, other)) == "when P(X > 0) == 1: Y > 0"


SET = {
    "E(X, t - 1) <= E(X)^2": r"\mathbb{E} [X \mid \mathcal{F}_{t - 1}] \le (\mathbb{E} [X])^{2}",
    "P(X > 1, t) < Var(D[t]^2)": r"\mathrm{Pr} (X > 1 \mid \mathcal{F}_{t}) < \mathrm{Var} (D_{t}^{2})",
    "known(X + Y, t)": r"X + Y \text{ is } \mathcal{F}_{t} \text{-measurable}",
    "independent(Z, past(t))": r"Z \text{ is independent of } \mathcal{F}_{t}",
    "independent(D[i], i, 1, n)": r"(D_{i})_{i = 1}^{n} \text{ are mutually independent}",
    "same_law(X, Y)": r"X \overset{d}{=} Y",
    "E(xi^2) > F(W)": r"\mathbb{E} [\xi^{2}] > F (W)",
    "fn(E(a*X), a)(Y) > 0": r"\mathbb{E} [z X] \vert_{z = Y} > 0",
    "E(F_cal, t) > 0": r"\mathbb{E} [\mathtt{F\_cal} \mid \mathcal{F}_{t}] > 0",
    "P(X > Pr) > 0": r"\mathrm{Pr} (X > \mathtt{Pr}) > 0",
}


def typeset(term):
    return plain(latex(Typesetter([term]).row(term)))


@pytest.mark.parametrize("text", SET)
def test_it_is_set_as_in_a_book(text):
    assert typeset(as_written(text, SCOPE)) == SET[text]


def test_a_line_may_break_inside_a_long_event():
    event = " + ".join(f"{k}*sqrt(X^{k})/Y" for k in range(2, 12))
    term = as_written(f"P(and({event} > 0, Y > 0)) >= 1/2", SCOPE)
    runs = list(ElementTree.fromstring(f"<all>{mathml(Typesetter([term]).row(term))}</all>"))
    texts = ["".join(run.itertext()) for run in runs if len(run)]
    assert (len(texts) > 10, texts[0][:3], texts[-2]) == (True, "Pr(", ">0)")


def at(text, number=0):
    return substitute(parse(text, SCOPE), {OMEGA: shown_outcome(number)})


def test_a_certificate_shows_each_outcome_that_no_mean_binds():
    x, y, i = parse("E(X)", SCOPE).args[0], parse("E(Y)", SCOPE).args[0], Term("int", name="i")
    family = Term("jointly", Term("random", Term("real", i, OMEGA, name="D"), OMEGA), i, *[parse("n", SCOPE)] * 2)
    assert typeset(at("F(W) - D[t]^2")) == r"\mathbb{E} [\mathrm{loss} (W (\omega) , Z)] - D_{t} (\omega)^{2}"
    assert typeset(Term("E", x, y, shown_outcome(1))) == r"\mathbb{E} [X \mid Y] (\omega^{\prime})"
    assert typeset(Term("known", x, family)) == r"X \text{ is determined by } (D_{i})_{i = n}^{n}"
    assert typeset(parse("X > 0", SCOPE, TRUTH)) == r"X > 0 \text{ at every outcome}"
    assert typeset(Term("known", x, y).meaning) == (
        r"\forall \omega , \omega^{\prime} : \text{if } Y (\omega) = Y (\omega^{\prime}) "
        r"\text{ then } X (\omega) = X (\omega^{\prime})"
    )
    assert typeset(expectation.filtration(i, i + 1)).endswith(r"\mathcal{F}_{i} \subseteq \mathcal{F}_{i + 1}")
    assert r"\mathcal{F}_{i} (\omega)" in typeset(Term("known", x, past(i)).meaning)


def test_an_outcome_is_shown_where_its_value_cannot_be_set_apart():
    i, inner = Term("int", name="i"), Term("outcome", name="b")
    total = Term("sum", Term("real", i, OMEGA, name="D") * Term("real", inner, name="X"), i, *[parse("n", SCOPE)] * 2)
    mean = Term("E", Term("random", Term("E", Term("random", total, inner)), OMEGA))
    assert show(mean) == "E(fn(E(sum(D[i, omega]*X, i, n, n)), omega))"
    assert r"\omega \mapsto" in typeset(mean)


@pytest.mark.parametrize("text", ["F(W)", "E(F(W - u))", "E(xi^2, t)", "M[J] + H(X)", "E(loss(W, Z))", "F(E(W))"])
def test_a_definition_is_put_back_just_where_it_was(text):
    term = parse(text, SCOPE)
    assert show(Abbreviations([term], SCOPE, SCOPE.definitions).shorten(term)) == text


def test_each_outcome_in_play_has_its_own_name():
    subject, (a, b) = claim("X == X", random=["X"]), (Term("outcome", name=f"ω'{n}") for n in (7, 12))
    same = equal(*[Term("real", a, name="X") + Term("real", b, name="X")] * 2)
    inner = {"rule": "generalise", "fact": encode(for_all(same, b)), "proof": []}
    proof = [{"rule": "generalise", "fact": encode(for_all(same, a, b)), "proof": [inner]}] * 2
    lines = [line for top in with_outcomes_named(explain(subject, "proved", proof)) for line in top.walk()]
    assert [line.parts[1] for line in lines if line.parts[0] == "Let "] == [shown_outcome(0), shown_outcome(1)] * 2


def test_a_specialisation_says_what_each_letter_stands_for():
    subject, m = claim("E(X)^2 >= 0", random=["X"]), Term("real", name="m")
    mean, square = parse("E(X)", subject.scope), {"rule": "sign", "term": encode(m**2)}
    proof = [{"rule": "specialise", "fact": encode(m**2 >= 0), "with": [["m", encode(mean)]], "proof": [square]}]
    line = explain(subject, "proved", proof)[0]
    words = "".join(part if isinstance(part, str) else show(part) for part in line.parts)
    assert (words, len(line.inner)) == ("With m for E(X), to show: m^2 >= 0.", 1)


def test_a_letter_of_a_specialisation_is_not_one_of_its_values():
    subject, m = claim("E(m*X)^2 >= 0", random=["X"]), Term("real", name="m")
    values = [["m", encode(parse("E(m*X)", subject.scope))]]
    proof = [{"rule": "specialise", "fact": encode(m**2 >= 0), "with": values, "proof": [sign("m^2")]}]
    line = explain(subject, "proved", proof)[0]
    assert line.parts[1] != m
    assert line.parts[1].free == line.parts[5].free == line.inner[0].identity.free


def test_the_searchs_own_sequences_get_plain_names():
    element = Term("real", Term("int", name="i"), name="m'''0")
    assert show(Abbreviations([element], SCOPE, ()).shorten(element)) == "z[i]"


@pytest.mark.slow
def test_a_report_states_the_scope_and_a_model_of_the_assumptions(tmp_path):
    text = r"""
        [[claim]]
        id = "tower"
        integers = ["s", "t"]
        random = ["X"]
        assume = ["s <= t", "Var(X) >= 1", '\mathbb{E}_t X \le c']
        show = '\mathbb{E}[X \mid \mathcal{F}_s] \le c'
    """
    assert o2b("report", write(tmp_path, text), "--out", tmp_path / "site").returncode == 0
    box = results(soup(tmp_path / "site" / "index.html"))["tower"]
    for words in ("finitely many outcomes", "𝔼[X∣ℱs]≤c", "By the tower rule", "Let ω be any outcome", "2 outcomes"):
        assert words in box.text
    assert [row.select_one("p").text for row in box.select("tr")] == ["outcome", "probability", "X"]
