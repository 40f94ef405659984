"""Functions, sets, norms and matrices in the reports."""

import io
from math import inf
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from rich.console import Console

from o2b_ref.audit.report import Report
from o2b_ref.claims.files import load
from o2b_ref.claims.outcomes import Counterexample
from o2b_ref.errors import InputError
from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.limits import Fuel
from o2b_ref.kernel.terms import Term, encode, equal, for_all
from o2b_ref.language.operators import NOTATIONS
from o2b_ref.language.typesetting.boxes import latex
from o2b_ref.language.typesetting.mathml import mathml
from o2b_ref.language.typesetting.terms import Typesetter
from o2b_ref.language.written import as_written
from o2b_ref.sphinx.explaining.replay import explain
from o2b_ref.sphinx.markup import Markup
from o2b_ref.sphinx.notation import Notation
from tests.helpers import claim, write
from tests.language.test_notation_functions import read
from tests.language.textbook import CLAIMS

DECLARED = {
    "integers": ["t", "n"],
    "vectors": ["x", "g", "z"],
    "functions": {"f": "vector -> real", "h": "real -> real"},
    "sets": ["K"],
    "norms": ["N"],
    "matrices": ["A"],
    "dimension": "m",
    "random": ["Z"],
}
SUBJECT = claim("1 > 0", **DECLARED, define={"good(x)": "x in K"})
SET = {
    "grad(f[t], x[t]) == 0": r"\nabla f_{t} (x_{t}) = 0",
    "grad(h, a) == 1": r"h^{\prime} (a) = 1",
    "proj(K, x) in K": r"\Pi_{K} (x) \in K",
    "dual(N, g) <= N(x)^2": r"\lVert g\rVert _{*} \le \lVert x\rVert _{N}^{2}",
    "dual(N[t], g) <= norm(x, inf)": r"\lVert g\rVert _{N_{t} , *} \le \lVert x\rVert _{\infty}",
    "dual(l1(2), g) <= dual(l2(1), g)": r"\frac{1}{2} \lVert g\rVert _{1 , *} \le \lVert g\rVert",
    "smooth(f, 2*L)": r"f \text{ is } (2 L) \text{-smooth}",
    "strongly_convex(f, mu, K, N)": (
        r"f \text{ is } \mu \text{-strongly convex} \text{ on } K \text{ in } \lVert {\cdot}\rVert _{N}"
    ),
    "subgradient(g, f, x)": r"g \in \partial f (x)",
    "subgradient(g, f, x, K)": r"g \text{ is a subgradient of } f \text{ on } K \text{ at } x",
    "minimises(x, fn(f(z) + 1, z))": r"x \text{ minimises } (z \mapsto f (z) + 1)",
    "transpose(A*A) != 0": r"(A A)^{\top} \ne 0",
    "psd(A - c*transpose(A))": r"A - c A^{\top} \succeq 0",
    "all(implies(z in K, f(z) >= a), z, a)": r"f (z) \ge a \quad \forall z \in K , a \in \mathbb{R}",
    "all(implies(z in ball(z, 1), good(z)), z)": (
        r"\forall z \in \mathbb{R}^{d} : \text{if } z \in \mathrm{ball} (z , 1) \text{ then } \mathrm{good} (z)"
    ),
    "sup(f(z), z) + 1 > coord(x, m)": r"\left(\sup_{z \in \mathbb{R}^{m}} f (z)\right) + 1 > [x]_{m}",
    "0 < min_over(a[t, i], i, 1, n)": r"0 < \min_{1 \le i \le n} a_{t , i}",
    "0 < prod(1 + indicator(a > 0), i, 1, n)": r"0 < \prod_{i = 1}^{n} (1 + \mathbf{1} [a > 0])",
    "cases(a > 0, 1, b) < 2": (
        r"\left(\begin{cases} 1 & \text{if } a > 0 \\ b & \text{otherwise} \end{cases}\right) < 2"
    ),
}


def plain(tex):
    return tex.replace(r"\allowbreak", "").replace(r"\*", "").removeprefix(r"\displaystyle ").strip()


def notation(subject, kind):
    builder = SimpleNamespace(format=kind, config=SimpleNamespace(latex_engine="xelatex"))
    return Notation(subject, Markup(builder, "index", None))


@pytest.mark.parametrize("text", SET)
def test_it_is_set_as_in_a_book(text):
    term = as_written(text, SUBJECT.scope)
    assert plain(latex(Typesetter([term]).row(term))) == SET[text]


@pytest.mark.parametrize("word", [name for name, each in NOTATIONS.items() if each.word and name not in ("fn", "past")])
def test_no_word_of_the_language_is_left_as_a_command(word):
    calls = ("A", "x", "1", "f", "a > 0", "f, x", "f, 1", "K, x", "N, x", "x, 1", "x, f", "x, g", "g, f, x", "a > 0, a")
    calls += ("a > 0, b > 0", "a > 0, 1, 2", "a[i], i, 1, n", "a[i] > 0, i, 1, n", "f(z), z")
    terms = []
    for arguments in calls:
        try:
            terms.append(as_written(f"{word}({arguments})", SUBJECT.scope))
        except ValueError:
            continue
    assert terms
    for term in terms:
        page = ElementTree.fromstring(f"<all>{mathml(Typesetter([term]).row(term))}</all>")
        assert "\\" not in "".join(page.itertext())


def test_only_the_brackets_around_something_tall_stretch():
    term = as_written("h(a)*h(1/a)*cases(h(b) > 0, 1, 2)", SUBJECT.scope)
    page = ElementTree.fromstring(mathml(Typesetter([term]).row(term)))
    assert [x.text for x in page.iter() if x.get("stretchy") == "true"] == ["(", ")", "{"]


def test_every_textbook_claim_is_set_with_its_definitions():
    for table in CLAIMS:
        shown = notation(
            claim(table["show"], *table["assume"], **{k: v for k, v in table.items() if k != "show"}), "text"
        )
        texts = [shown.math(term).astext() for term in shown.terms]
        assert "?" not in "".join(texts)
        assert shown.definitions.keys() <= {key.partition("[")[0].partition("(")[0] for key in table.get("define", ())}


def test_what_is_set_in_symbols_reads_back_or_is_refused():
    algebra, count = Algebra(Fuel(inf)), 0
    for table in CLAIMS:
        subject = read(table)[0]
        shown = notation(subject, "latex")
        try:
            again = read(table | {"show": plain(shown.math(shown.conclusion).astext())})[0]
        except InputError:
            continue
        assert algebra.formula(again.conclusion) == algebra.formula(subject.conclusion), table["show"]
        count += 1
    assert count >= 45


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("f(y)", "dot([1, -2], y)", r"f (y) = \langle [1 , - 2] , y\rangle"),
        ("h[t](x)", "t*x^2/2", r"h_{t} (x) = \frac{t x^{2}}{2}"),
        ("K", "ball([0], 1)", r"K = \mathrm{ball} ([0] , 1)"),
        ("K", "space", r"K = \mathbb{R}^{m}"),
        ("N", "linf(2)", r"N = 2 \lVert {\cdot}\rVert _{\infty}"),
        ("A", "[[0, 1], [-1, 0]]", r"A = \left[\begin{matrix} 0 & 1 \\ - 1 & 0 \end{matrix}\right]"),
        ("x[2]", "[1/2, 0]", r"x_{2} = \left[\frac{1}{2} , 0\right]"),
        ("N(x)", "2*abs(x)", r"\lVert x\rVert _{N} = 2 \, \lvert x\rvert"),
        ("K", "the interval [1, inf)", "K is the interval [1, inf)"),
        ("m", "2", "m = 2"),
        ("f(x')", "<b>[1", "f(x') = <b>[1"),
    ],
)
def test_a_value_of_a_model_is_set_or_else_stays_text(key, value, expected):
    parts = notation(SUBJECT, "latex").pair(key, value)
    assert " ".join(plain(part if isinstance(part, str) else part.astext()) for part in parts) == expected


def test_the_values_of_a_lemma_are_shown_with_their_variables(tmp_path):
    text = """
        [[claim]]
        id = "lemma"
        vectors = ["x"]
        sets = ["K"]
        functions = { f = "vector -> real" }
        show = "implies(x in K, f(x) + a[1, 2] >= 0)"
        [[claim]]
        id = "use"
        vectors = ["y", "z"]
        use = "lemma"
        with = { f = "fn(norm(z), z)", K = "space", x = "y", "a[i, j]" = "i*j" }
        show = "all(norm(y) + 2 >= 0, y)"
    """
    subject = load([write(tmp_path, text)])[0].claims[1]
    shown = notation(subject, "text")
    pairs = [
        (shown.foreign(head).astext(), shown.math(body).astext()) for head, body in shown.values(subject.last_step)
    ]
    assert pairs == [("f(z)", "norm(z)"), ("K", "space"), ("x", "y"), ("a[i, j]", "i*j")]


def test_a_generalisation_names_its_variable():
    subject, z = claim("all(z == z, z)", vectors=["z"]), Term("vector", name="z")
    proof = [{"rule": "generalise", "fact": encode(for_all(equal(z, z), z)), "proof": []}]
    parts = [line.parts for top in explain(subject, "proved", proof) for line in top.walk()]
    assert ["Let ", z, " be any vector."] in parts


def test_the_terminal_shows_the_declarations_and_a_statement_without_sides():
    text = io.StringIO()
    report = Report(Console(file=text, width=200))
    report.statement(claim("good(x)", **DECLARED, define={"good(x)": "x in K"}), full=True)
    report.counterexample(Counterexample({"f[t](x)": "0", "A": "[[0, 1], [-1, 0]]"}, "psd(A)"))
    assert " ".join(text.getvalue().split()) == (
        "let integers t, n; vectors x, g, z; sets K; norms N; matrices A; function f: vector -> real; "
        "function h: real -> real; dimension m; random Z; good(x) = x in K good(x) "
        "counterexample: f[t](x) = 0, A = [[0, 1], [-1, 0]] psd(A) is false there"
    )
