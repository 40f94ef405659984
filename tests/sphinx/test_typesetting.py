"""Typesetting never changes a formula's meaning."""

import itertools
import random
from fractions import Fraction
from math import inf

import pytest

from o2b_ref.claims.translation import translate
from o2b_ref.errors import InputError
from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.limits import Fuel
from o2b_ref.kernel.terms import TRUTH, Term, lift
from o2b_ref.language.elaborator import Scope, parse
from o2b_ref.language.typesetting.boxes import latex
from o2b_ref.language.typesetting.mathml import mathml
from o2b_ref.language.typesetting.terms import Typesetter, remarked
from o2b_ref.language.written import as_written
from o2b_ref.sphinx.explaining.identities import tidied
from tests.helpers import claim
from tests.sphinx.reader import read

SCOPE = Scope(frozenset(["n"]), frozenset(["u", "v"]))
LEAVES = ["x", "y", "eta", "n", "2", "10", "0.25", "pi", "e", "a[n]", "a[n + 1]"]
FORMS = [
    *("{} + {}", "{} - {}", "{}*{}", "{}*{}", "{}/{}", "-{}", "({})", "({})", "({})*({})", "{} - ({})", "{}/({})"),
    *("({})^2", "({})^(y + {})", "x^y^({})", "x^-y*{}", "-y^2*{}", "sqrt({})", "exp({})", "ln({})", "log({})^2"),
    *("abs({})", "floor({})", "ceil({})", "max({}, {})", "min({}, 1, {})", "norm(u - ({})*v)^2", "dot(u/({}), v)"),
    *("sum({}, K, 1, n)", "sum(K*{}, K, n - 1, 2*n)", "x*sum(a[K]*{}, K, 1, n) - {}", "sum({}, K, 0, n)^2"),
]


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(LEAVES)
    form = rng.choice(FORMS).replace("K", "ijkm"[depth])
    return form.format(*(expression(rng, depth - 1) for _ in range(form.count("{}"))))


def statements(count):
    rng = random.Random(6)
    for _ in range(count):
        text = expression(rng, 3)
        for _ in range(rng.randint(1, 2)):
            text += f" {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {expression(rng, 2)}"
        yield f"forall(a[t] + {text}, t, 1, n + 1)" if rng.random() < 0.1 else text


def typeset(text, scope=SCOPE):
    term = as_written(text, scope)
    return Typesetter([term]).row(term)


def meaning(term, algebra):
    """The normal form of each side, so that no link of a chain can hide behind another."""
    if term.sort != TRUTH:
        return algebra.poly(term)
    return term.op, *(meaning(arg, algebra) for arg in term.args)


def same(left, right):
    algebra = Algebra(Fuel(inf))
    return meaning(left, algebra) == meaning(right, algebra)


@pytest.mark.slow
def test_mathml_reads_back_as_what_was_checked():
    for text in statements(600):
        assert same(parse(read(mathml(typeset(text))), SCOPE, TRUTH), parse(text, SCOPE, TRUTH)), text


@pytest.mark.slow
def test_latex_reads_back_as_what_was_checked():
    """The project's own reader of LaTeX refuses whatever has two readings."""
    refused = []
    for text in statements(300):
        table = {"id": "c", "show": latex(typeset(text)), "integers": ["n"], "vectors": ["u", "v"]}
        try:
            core = translate(table | {"assume": ["x + y + eta + a[n] > 0"]})[0]["show"]
        except InputError as error:
            refused.append((table["show"], error.cause))
            continue
        assert same(parse(core, SCOPE, TRUTH), parse(text, SCOPE, TRUTH)), text
    assert refused == []


@pytest.mark.slow
def test_a_certificates_signed_fractions_and_braces_read_back():
    rng = random.Random(7)

    def disturbed(term):
        if term.op == "num":
            return lift(Fraction(rng.choice([-7, -1, 0, 1, 1, 2]), rng.choice([1, 1, 3, 1000])))
        if term.op in ("+", "-", "*") and term.sort == "number":
            args = [disturbed(arg) for arg in term.args]
            return term.with_args(*(remarked(arg, ">=") if rng.random() < 0.3 else arg for arg in args))
        return Term("^", disturbed(term.args[0]), term.args[1]) if term.op == "^" else term

    for _ in range(400):
        term = disturbed(parse(expression(rng, 3), SCOPE))
        for shown in (term, tidied(term)):
            assert same(parse(read(mathml(Typesetter([shown]).row(shown))), SCOPE), term), term


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("b + a - (c - 1)", "b + a - (c - 1)"),
        ("0.5*x/2 + ln(1e-4)", r"\frac{0.5 x}{2} + \ln (10^{- 4})"),
        ("2.50e3*x*3", r"2.50 \cdot 10^{3} x \cdot 3"),
        ("-x^2 + (-x)^2", "- x^{2} + (- x)^{2}"),
        ("ab*a*b", r"\mathrm{ab} \, a b"),
        ("w_star^2 + x_bar_1 + F_w[n] + L_cal", r"(w^{*})^{2} + \bar{x}_{1} + F_{w , n} + \mathcal{L}"),
        ("u - v == 0", "u - v = 0"),
        ("a_1 + a[1] + a_star", r"\mathtt{a\_1} + a_{1} + a^{*}"),
        ("sum(a_t, t, 1, n)", r"\sum_{t = 1}^{n} \mathtt{a\_t}"),
        ("log*(x + 1)", r"\mathtt{log} \cdot (x + 1)"),
    ],
)
def test_the_authors_form_is_kept(text, expected):
    assert (latex(typeset(text))) == expected


def test_a_defined_name_stays_a_name():
    scope = claim("1 > 0", define={"k": "L^2/nu", "eta[t]": "1/t", "y": "2*u"}, vectors=["u"]).scope
    assert latex(typeset("k*eta[2 + 1] <= norm(y)", scope)) == r"k \eta_{2 + 1} \le \lVert y\rVert "


def test_no_two_names_look_alike():
    words = ["1", "n", "bar", "star", "prime", "plus", "eta", "", "cal"]
    tails = [tail for size in range(3) for tail in itertools.product(words, repeat=size)]
    names = ["_".join([stem, *tail]) for stem in ("o", "omicron", "A") for tail in tails] + ["o_n_plus_1"]
    texts = [*names, "n", *(f"{name}[{index}]" for name in names for index in ("1", "n", "n + 1"))]
    terms = [as_written(text, SCOPE) for text in texts]
    typesetter = Typesetter(terms)
    for render in (latex, mathml):
        assert len({render(typesetter.row(term)) for term in terms}) == len(terms)


@pytest.mark.parametrize(
    "text",
    [
        "x^({0})/sqrt({0}) > 0".format(" + ".join(["eta*x"] * 30)),
        "abs(1 + x/" * 6 + "y" + ")" * 6 + " > 0",
    ],
    ids=["wide", "deep"],
)
def test_a_large_formula_reads_back_from_mathml(text):
    assert same(parse(read(mathml(typeset(text))), SCOPE, TRUTH), parse(text, SCOPE, TRUTH))
