"""LaTeX and Unicode: what each spelling means, and what is refused."""

import re
from pathlib import Path

import pytest

from o2b_ref.claims.files import bundled_proofs, load
from o2b_ref.claims.translation import translate
from o2b_ref.errors import InputError
from tests.helpers import by_id, claim, o2b, outcome, write

DECLARED = {"vectors": ["w", "g", "u", "w^*", r"\bar w"], "integers": ["T", "n"]}


def core(show, *assume, **fields):
    return translate({"id": "c", "show": show, "assume": list(assume), **(fields or DECLARED)})[0]


def refusal(show, *assume, **fields):
    with pytest.raises(InputError) as caught:
        core(show, *assume, **fields)
    return caught.value


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"4\sqrt{d r}\,\Delta + \max\{16d, 6b\}\Delta^2", "4*sqrt(d*r)*Delta + max(16*d, 6*b)*Delta^2"),
        (r"$\sqrt{ab} \leq \frac{a+b}{2}$.", "sqrt(a*b) <= (a + b)/2"),
        (r"\[ a &= b \\ &\geqslant c, \]", "a == b >= c"),
        (r"\tfrac12 x^2y + \frac1n + \frac\alpha2 + \frac ab", "(1/2)*x^2*y + 1/n + alpha/2 + a/b"),
        (r"\ln(1/\delta) + \log T + \log\frac{1}{\delta}", "log(1/delta) + log(T) + log(1/delta)"),
        (r"\log x \log y + \log\log T", "log(x)*log(y) + log(log(T))"),
        (r"\log^2 x + \log x^2 + \log_2 x", "log(x)^2 + log(x^2) + log(x)/log(2)"),
        (r"\log{\left(x \right)} + \operatorname{max}{\left(a, b\right)}", "log(x) + max(a, b)"),
        (r"\mathrm{e}^{-x^2/2} \exp\left\{ x \right\} \pi", "e^(-x^2/2)*exp(x)*pi"),
        (r"\sqrt[4]{x} + \sqrt[n]{x} + \sqrt[3]{2} + 2\sqrt2", "x^(1/4) + x^(1/n) + 2^(1/3) + 2*sqrt(2)"),
        (r"\sum_{t=1}^T\eta_t\|g_t\|^2", "sum(eta[t]*norm(g[t])^2, t, 1, T)"),
        (r"\sum\limits_{1 \le t \le T} a_tb_t", "sum(a[t]*b[t], t, 1, T)"),
        (r"\sum_{t \in [T]} (a_t - c) + a_1", "sum(a[t] - c, t, 1, T) + a[1]"),
        (r"\sum_{t=1}^T a_t - \sum_{t=0}^{T-1} a_{t+1}", "sum(a[t], t, 1, T) - sum(a[t + 1], t, 0, T - 1)"),
        (r"\sum_{t=1}^T a_t / T", "sum(a[t], t, 1, T)/T"),
        (r"\sum_{t=1}^T a_t \sum_{t=1}^T b_t", "sum(a[t], t, 1, T)*sum(b[t], t, 1, T)"),
        (r"\sum_{t=1}^T a_t / \sum_{s=1}^t a_s", "sum(a[t]/sum(a[s], s, 1, t), t, 1, T)"),
        (r"\sum_{i=1}^n\sum_{j=1}^n a_i a_j", "sum(sum(a[i]*a[j], j, 1, n), i, 1, n)"),
        (
            r"\|w - w^*\|_2^2 + \lVert \bar{w} \rVert + ||u|| ||g||",
            "norm(w - w_star)^2 + norm(w_bar) + norm(u)*norm(g)",
        ),
        (r"2\langle g, w\rangle + g^T(w-u)", "2*dot(g, w) + dot(g, w - u)"),
        (r"2 w^\top u / 3 + u \cdot g", "2*dot(w, u)/3 + dot(u, g)"),
        (r"\|w_{T+1} - w_1\|", "norm(w[T + 1] - w[1])"),
        (r"||x|-|y|| + 2|a| - 3|-b| + |a||b|", "abs(abs(x) - abs(y)) + 2*abs(a) - 3*abs(-b) + abs(a)*abs(b)"),
        (r"\lfloor x \rfloor + \left\lceil x/2 \right\rceil + [x]_+", "floor(x) + ceil(x/2) + max(x, 0)"),
        (r"L_{\max} + x_{t+1} + x_1 + \eta_\text{opt} + x'", "L_max + x_t_plus_1 + x_1 + eta_opt + x_prime"),
        (r"\hat{x}_0^* + \mathcal{L} + \mathrm{Reg}", "x_hat_star_0 + L_cal + Reg"),
        (r"\big(1+x\big)^n \Bigl[a+b\Bigr] - (c - d)", "(1 + x)^n*(a + b) - (c - d)"),
        (r"T(T+1)/2 + 10^{-3} + 2 \times 10^4", "T*(T + 1)/2 + 10^(-3) + 2*10^4"),
        (r"\delta \in (0, 1]", "0 < delta <= 1"),
        (r"x \in [0, \infty)", "0 <= x"),
        (r"a_t \ge 0 \quad \forall t \in \{1, \dots, T\}", "forall(a[t] >= 0, t, 1, T)"),
        (r"\forall t = 1, 2, \ldots, T: a_t \ge 0", "forall(a[t] >= 0, t, 1, T)"),
        ("√x + x² − α·β ≤ √(x+1)/2 + x₁ + ½ y⁻¹", "sqrt(x) + x^2 - alpha*beta <= sqrt(x + 1)/2 + x_1 + (1/2)*y^(-1)"),
        ("𝑥𝑦 ≠ 𝜆 + ŷ + z̄ + ∑ₜ₌₁ᵀ aₜ", "x*y != lambda + y_hat + z_bar + sum(a[t], t, 1, T)"),
        ("‖w‖² ≥ ⟨w, u⟩ + ⌊µ⌋", "norm(w)^2 >= dot(w, u) + floor(mu)"),
        ("regret ≤ 2*eta*L_max^2 + 1e-4", "regret <= 2*eta*L_max^2 + 1e-4"),
        ("sum(a[t]², t, 1, T) = 2x^2 + 3xy + y(x + 1) + y", "sum(a[t]^2, t, 1, T) == 2*x^2 + 3*x*y + y*(x + 1) + y"),
    ],
)
def test_reading(written, read):
    assert core(written)["show"] == read


@pytest.mark.parametrize(
    ("written", "first", "second"),
    [
        ("1/2x", "(1/2)*x", "1/(2*x)"),
        (r"a/b\sqrt{T}", "(a/b)*sqrt(T)", "a/(b*sqrt(T))"),
        (r"\log x y", "log(x)*y", "log(x*y)"),
        (r"\ln 1/\delta", "log(1)/delta", "log(1/delta)"),
        (r"\log(1/\delta)^2", "log(1/delta)^2", "log((1/delta)^2)"),
        ("√2x", "sqrt(2)*x", "sqrt(2*x)"),
        (r"\sum_{t=1}^T a_t + b", "sum(a[t], t, 1, T) + b", "sum(a[t] + b, t, 1, T)"),
        (r"\sum_{t=1}^T (a_t) - b_t", "sum(a[t], t, 1, T) - b[t]", "sum(a[t] - b[t], t, 1, T)"),
        (r"\sum_{t=1}^T a_t \log T / b", "log(T)/b", "log(T/b)"),
        (r"1/\sum_{t=1}^T a_t b", "sum(a[t]*b, t, 1, T)", "sum(a[t], t, 1, T), with the rest outside"),
        ("f(x) + f", "f*x", "the function f at x"),
        ("f(x + y)", "f*(x + y)", "the function f at x + y"),
        ("x[n+1] ≤ x", "x*(n + 1)", "x[n + 1]"),
        ("|a|b|c|", "abs(a)b abs(c)", "abs(a abs(b)c)"),
        ("e^2x", "e^2*x", "e^(2*x)"),
        (r"\alpha^23", "{23}", r"{2} \cdot 3"),
        (r"2\frac12", "2*(1/2)", "2 + 1/2"),
        (r"2e-1 \le x", "2*10^(-1)", "2*e - 1"),
        ("x^{(t)}", "x^t", "x[t]"),
        (r"gap \le 1", "g*a*p", "the one name gap"),
        (r"x_ij \le 1", "_{ij}", "_i j"),
        ("2 logT", "log(T)", r"\mathrm{logT}"),
        (r"\epsilon + \varepsilon", "one name", "two"),
        (r"\mathbf{x} + x", "one name", "two"),
    ],
)
def test_an_ambiguous_formula_is_refused_with_both_readings(written, first, second):
    assert f"two readings: {first} or {second}" in refusal(written).cause


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("x > 0 §and y > 0", "is prose"),
        (r"x > 1 §\text{ if } y > 1", "no prose"),
        ("x > 0§, y > 0", "each relation by itself"),
        ("x > 0 §y > 0", "an operator is missing"),
        (r"x \le 1 §\quad (3)", "a wide space is not a product"),
        (r"x \le 1 §\\ y \le 2", "a new line"),
        ("$x§$ $y$", "dollar signs"),
        (r"x \le 10\,§000", "more digits"),
        (r"§\alpah \le 1", r"did you mean '\alpha'"),
        (r"§\mathbb{E}[X] \le 1", "for an expectation"),
        (r"n§! \ge 1", "no factorials"),
        (r"\|w\|§_3 \le 1", "the subscript of a norm"),
        (r"§\sum_t a_t \le 1", "both limits"),
        (r"\sum_{t=1}^§\infty a_t \le 1", "infinity"),
        (r"\sum_{t=1}^T (a_t) + b + §t \le 1", "outside its sum"),
        (r"\sum_{i=1}^n\sum_{j=1}^n §a_{i j} \le 1", "a comma between"),
        (r"\|w_§k\| \le 1", "list it under 'integers'"),
        (r"§x^\top y \le 1", "under 'vectors'"),
        (r"§{a+b}^2 \le 1", "braces do not show"),
        (r"§(x] \le 1", "does not match"),
        (r"\sqrt{x \le 1§", "closing bracket is missing"),
        (r"§|x \le 1", "do not pair up"),
        ("1 + §sqr(x) <= 1", "did you mean 'sqrt'"),
        ("(" * 50 + "§" + "(" * 5000 + "α", "nesting is past the limit of 50"),
        (r"\log" * 51 + "§" + r"\log" * 3000 + " x", "nesting is past the limit of 50"),
        ("§" + r"\sqrt" * 3000 + " x", "nesting is past the limit of 50"),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_names_its_cause_and_its_place(marked, cause):
    error = refusal(marked.replace("§", ""))
    assert cause in error.cause
    assert error.offset == marked.index("§")


@pytest.mark.parametrize(
    "written",
    [r"\sqrt[3]{" * 20 + "x" + "}" * 20, "|a" * 4000, r"\sum_{t=1}^T " * 60 + "t", r"\log x " * 20 + "y"],
    ids=["roots", "bars", "sums", "logs"],
)
def test_work_is_bounded(written):
    assert re.search("past the limit|two readings", refusal(written).cause)


def test_core_text_is_left_as_it_is():
    for document in load([bundled_proofs()]):
        assert all(each.table is document.tables[each.id] for each in document.claims)
    table = core(r"\alpha \le 1", "xy + x^10 + log(x)^2 >=  2e-1*x_t")
    assert table["assume"] == ["xy + x^10 + log(x)^2 >=  2e-1*x_t"]


def test_the_rest_of_the_claim_says_what_a_word_is():
    assert core(r"2GDL \ge 0", "G > 0", "D*L > 0")["show"] == "2*G*D*L >= 0"
    assert core(r"2 gap \ge 0", "gap > 0")["show"] == "2*gap >= 0"
    assert "a*b or the one name ab" in refusal(r"\sqrt{ab} \le a + b", "ab >= 0").cause
    assert "an inner product" in refusal(r"x^T y \le 1", integers=[]).cause


def test_one_spelling_is_never_both_a_name_and_an_element():
    assert core(r"\eta_T \le 1", "eta_T > 0")["show"] == "eta_T <= 1"
    assert core(r"\eta_T \le 1", "eta[T] > 0")["show"] == "eta[T] <= 1"
    assert core(r"\sum_{t=1}^T a_t \ge 0", "a_1 >= 0")["assume"] == ["a[1] >= 0"]
    assert "write a[1]" in refusal(r"a_T \ge 0", "a_1 >= a[2]").cause


def test_an_odd_root_of_a_negative_number_has_a_value():
    assert outcome(claim(core(r"\sqrt[3]{-8} < -1")["show"])).verdict == "proved"
    table = core("x >= 0", r"\sqrt[3]{x} \le 1")
    assert outcome(claim("x >= 0", *table["assume"], example={"x": -8})).verdict == "refuted"
    assert core(r"\sqrt[3]{xy} \ge 0", r"0 < x \le y")["show"] == "(x*y)^(1/3) >= 0"


def test_names_are_translated_wherever_they_stand():
    table = core(
        r"\sum_{t=1}^τ \eta_t \|g_t\| \le \kappa\, d^\top \bar w",
        integers=["τ"],
        vectors=["g_t", "w̄"],
        define={r"\eta_t": r"\frac{a_t}{\lambda t}", "κ": "λ²", "d": r"2\bar w"},
        example={r"\lambda": r"\frac12", r"\bar w": ["√2", 1]},
        step=[r"\kappa \ge 0", {"use": "other", "with": {"α[s]": r"a_s^2 \pi"}, "when": "λ ≠ 0"}],
    )
    assert table["show"] == "sum(eta[t]*norm(g[t]), t, 1, tau) <= kappa*dot(d, w_bar)"
    assert (table["integers"], table["vectors"]) == (["tau"], ["g", "w_bar"])
    assert table["define"] == {"eta[t]": "a[t]/(lambda*t)", "kappa": "lambda^2", "d": "2*w_bar"}
    assert table["example"] == {"lambda": "1/2", "w_bar": ["sqrt(2)", 1]}
    assert table["step"] == ["kappa >= 0", {"use": "other", "with": {"alpha[s]": "a[s]^2*pi"}, "when": "lambda != 0"}]
    assert "given twice" in refusal("x > 0", define={"η": "1", "eta": "2"}).cause


HEAD = '[[claim]]\nid = "c"\nnote = "a\\nu"\nassume = ["x > 0"]\n'


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (r'show = "\frac{1}{2} > 0"', r"the start of \frac for a control character; put LaTeX in single quotes"),
        (r'show = "\theta^2 >= 0"', r"the start of \theta"),
        (r'show = "x + \nu > 0"', r"the start of \nu"),
        (r'show = """2*\beta > \rho"""', r"the start of \beta"),
        (r'show = "\sqrt{x} > 0"', "put LaTeX in single quotes"),
        (r'show = "\upsilon > 0"', "put LaTeX in single quotes"),
        (r'show = "\\log x y > 0"', "two readings"),
        (r"show = '\|x\| \ge 0'", "under 'vectors'); it was read as norm(x) >= 0"),
    ],
)
def test_an_error_in_a_file_has_its_line(tmp_path, line, cause):
    with pytest.raises(InputError) as caught:
        load([write(tmp_path, HEAD + line)])
    assert "claims.toml:5: claim 'c': " in str(caught.value)
    assert cause in str(caught.value)


def test_a_real_line_break_is_no_escape(tmp_path):
    (document,) = load([write(tmp_path, HEAD + 'show = """x +\nu > 0"""')])
    assert document.claims[0].table["show"] == "x +\nu > 0"


@pytest.mark.slow
def test_the_reading_is_echoed_and_certificates_hold_core_text(tmp_path):
    path = write(tmp_path, HEAD + r"show = '\ln x \le x - 1'")
    entry = by_id(o2b("audit", path, "--json", "--certificates", tmp_path / "out"))["c"]
    assert (entry["verdict"], entry["show"]) == ("proved", "log(x) <= x - 1")
    assert entry["read"] == [{"written": r"\ln x \le x - 1", "as": "log(x) <= x - 1"}]
    assert r"\ln" not in (tmp_path / "out" / "claims.c.json").read_text()
    assert o2b("verify", tmp_path / "out", "--claims", path).returncode == 0
    assert "read \\ln x \\le x - 1\n               as log(x) <= x - 1\n" in o2b("audit", path).stdout


def test_the_manual_is_true(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "notation.md").read_text(encoding="utf-8")
    read, refused = (
        re.findall(
            r"^\| `(.*?)` \| `(.*?)` \|(?: `?(.*?)`? \|)?$",
            page.split(f"## What is {name}")[1].split("##")[0].split("These are")[0],
            re.M,
        )
        for name in ("read", "refused")
    )
    assert (len(read), len(refused)) == (20, 14)
    assert [core(written)["show"] for written, _, _ in read] == [text for _, text, _ in read]
    assert [row for row in refused if f"{row[1]} or {row[2]};" not in refusal(row[0]).cause] == []
    (document,) = load([write(tmp_path, page.split("```toml")[1].split("```")[0])])
    assert [outcome(each).verdict for each in document.claims] == ["proved"] * 3


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (r"x^2 \ge x \quad \forall 0 \le x \le 1", "for all reals"),
        (r"\log{\left(x \right)}^{2} \ge 0", "two readings"),
        (r"f{(x+y)} = 0", "the function f"),
        (r"V\{x+y\} = 0", "the function V"),
        (r"x \operatorname{sign} x = 1", "not an operation"),
        (r"\mathbf{E} X^2 \ge 0", "not an operation"),
        (r"lg n \le n", "not an operation"),
        (r"\lambda^* \le \lambda_*", "one name or two"),
        ("𝜖 = 𝜀", "one name or two"),
        (r"\boldsymbol\epsilon = \boldsymbol\varepsilon", "one name or two"),
        (r"\mathsf{R} = R", "one name or two"),
        (r"a_t \ge 1 \quad \forall t = T, \dots, 1", "counts down"),
        (r"\sum_{t \in \{T,\dots,1\}} t = 0", "counts down"),
        ("x + 2 ≤ x + 1    (3)", "the formula's number"),
        ("2|x| ≤ |x| (4.1)", "the formula's number"),
        (r"a - {b + c} \le 0", "braces do not show"),
        (r"\ln{1}/{\delta} = 0", "two readings"),
        (r"\log{2}x = 0", "two readings"),
        (r"|w_1| \le \|w\|", "a coordinate"),
        (r"\frac{d}{dx} x^2 = 2x", "a derivative"),
        ("3e-1 ≥ 7", "two readings"),
        (r"\sum_{t=1}^T x_t \le x_{nT}", "a comma between"),
        (r"x^{\mathrm{opt}} > 0", "part of a name"),
        (r"\{x\} < 1", "fractional part"),
        (r"\sum_{1 \le k \le x} 1 \le x", "floor"),
    ],
)
def test_what_a_paper_often_means_otherwise_is_refused(written, cause):
    assert cause in refusal(written).cause


def test_their_plain_neighbours_are_read():
    assert core(r"a_t \ge 0 \quad \forall 1 \le t \le T")["show"] == "forall(a[t] >= 0, t, 1, T)"
    assert core(r"\exp{(x)}^2 \le \log (3)")["show"] == "exp(x)^2 <= log(3)"
