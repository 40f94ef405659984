"""Things that differ look different, and what is long still fits."""

import html
import itertools
import re
import shutil
import subprocess

import pytest

from o2b_ref.claims.files import load
from o2b_ref.kernel.terms import Term
from o2b_ref.language.printing import show
from o2b_ref.language.typesetting.boxes import latex, printed
from o2b_ref.language.typesetting.mathml import mathml
from o2b_ref.sphinx.certificate import folded_certificate
from o2b_ref.sphinx.explaining.abbreviations import Abbreviations
from o2b_ref.sphinx.markup import Markup
from o2b_ref.sphinx.notation import Notation
from o2b_ref.sphinx.points import abridged
from o2b_ref.sphinx.status import Status
from tests.helpers import claim, outcome, write
from tests.sphinx.test_typesetting import typeset


class Html:
    format = "html"


MARKUP = Markup(Html, "index", None)
LEMMA = '[[claim]]\nid = "lemma"\nintegers = ["n"]\nshow = "sum(a[k], k, 1, n) + b_k == b_k + sum(a[k], k, 1, n)"\n'


def seen(source):
    return html.unescape(re.sub("<[^>]*>", "", source if isinstance(source, str) else source.astext()))


def user_of_the_lemma(folder, values, conclusion):
    text = (
        f'[[claim]]\nid = "c"\nintegers = ["n"]\nstep = [{{ use = "lemma", with = {values} }}]\nshow = "{conclusion}"'
    )
    return Notation(load([write(folder, LEMMA + text)])[-1].claims[-1], MARKUP)


@pytest.mark.parametrize("name", ["G_t", "G_2t", "G_t_plus_1"])
def test_a_constant_never_passes_for_an_element_in_a_definition(name):
    subject = claim("eta[T]^2 + 1 >= 2*eta[1]", integers=["T"], define={"eta[t]": name})
    notation = Notation(subject, MARKUP)
    assert seen(notation.meaning(*notation.definitions["eta"])) == f"ηt={name}"
    (_, lines, _) = folded_certificate(subject, outcome(subject), notation, MARKUP)
    assert set(re.findall("G.", seen(lines))) == {"G_"}


def test_nor_under_with(tmp_path):
    notation = user_of_the_lemma(tmp_path, '{ "a[s]" = "G_s", b_k = "1" }', "G_s^2 >= 0")
    pairs = notation.values(notation._claim.steps[0])
    assert [(seen(notation.foreign(k)), seen(notation.math(v))) for k, v in pairs] == [("as", "G_s"), ("b_k", "1")]


def test_a_used_results_index_is_not_one_of_the_authors_names(tmp_path):
    notation = user_of_the_lemma(tmp_path, '{ "a[s]" = "k*c[s]", b_k = "0" }', "k^2 + j^2 >= 0")
    assert show(notation.steps[0]["show"]).startswith("sum(k*c[i], i, 1, n)")


def test_a_certificates_variables_avoid_names_that_it_does_not_use():
    subject = claim("sum(1/sqrt(t), t, 1, T) <= 2*sqrt(T)", "T >= 1", "k + G_j + iota == 1/2", integers=["T"])
    (_, lines, _) = folded_certificate(subject, outcome(subject), Notation(subject, MARKUP), MARKUP)
    letters = set(re.findall("<mi>(.)</mi>", lines.astext().partition("The assumptions can all hold")[0]))
    assert ("m" in letters, letters & set("kji")) == (True, set())


def test_a_fresh_name_is_found_when_every_letter_is_taken():
    subject, fresh = claim("k + j + i + m + n + l + p + kk > 0"), Term("int", name="t'1")
    assert Abbreviations([fresh], subject.scope, [], [subject.conclusion]).shorten(fresh).name == "kkk_1"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("abs(a*abs(b)*c)", "|(a|b|c)|"),
        ("abs(a)*b*abs(c)", "|a|·b·|c|"),
        ("abs(abs(a))", "|(|a|)|"),
        ("abs(abs(a)^2 - 1)", "|(|a|2−1)|"),
        ("norm(norm(u)*v)", "‖(‖u‖v)‖"),
        ("norm(u)*b*norm(v)", "‖u‖·b·‖v‖"),
        ("2*abs(a)*abs(b)*c", "2|a||b|c"),
        ("upsilon*v + nu*v", "upsilonv+nuv"),
        ("rho_1 + p_1 + nu + G_chi + G_x", "rho_1+p1+ν+G_chi+Gx"),
        ("sum(a_nu, v, 1, n)", "∑v=1na_nu"),
        ("z_2n + z[2*n]", "z_2n+z2n"),
    ],
)
def test_what_a_reader_sees(text, expected):
    assert seen(mathml(typeset(text))) == expected


def test_no_two_placings_of_bars_look_alike():
    forms = ["abs(a*abs({})*c)", "abs(a)*({})*abs(c)", "abs(a) - ({})*abs(c)", "abs(a*abs(-({}))*c)", "abs({})"]
    texts = [outer.format(inner.format("b")) for outer, inner in itertools.product(forms, repeat=2)]
    assert len({seen(mathml(typeset(text))) for text in texts}) == len(texts)
    assert len({re.sub(r"\\[lr]vert|\\,| ", "|", latex(typeset(text))) for text in texts}) == len(texts)


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdfLaTeX")
def test_a_long_formula_stays_on_the_paper(tmp_path):
    words = [f"Quantity{number}" for number in range(16)]
    long = " + ".join(f"{word}/2" for word in words)
    texts = [form.format(long) for form in ("({})^2", "abs({})", "sqrt({})", "({})/x", "x/({})", "x^({})")]
    texts += [f"max(1/x, {', '.join(words)})", "*".join(words)]
    body = "\n\n".join(rf"\(\displaystyle {printed(typeset(text))}\)" for text in texts)
    start = r"\documentclass{article}\usepackage{amsmath,graphicx}\begin{document}\raggedright "
    write(tmp_path, start + body + r"\end{document}", "long.tex")
    command = ["pdflatex", "-interaction=nonstopmode", "long.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (run.returncode, re.findall("Overfull.*", run.stdout)) == (0, [])


def test_a_starred_vacuous_does_not_blame_the_assumptions_alone():
    assert Status("vacuous").meaning.startswith("The assumptions contradict each other.")
    assert Status("vacuous", cites=True).meaning.startswith("The assumptions and the cited steps cannot all hold.")


def test_elements_that_are_zero_are_not_listed():
    point = {"x": "0", "a[1]": "0", "a[2]": "10", "g[1]": "[0, 0]", "g[2]": "[0, 1]"}
    assert abridged(point) == ({"x": "0", "a[2]": "10", "g[2]": "[0, 1]"}, "; other elements are 0")
    assert abridged({"a[1]": "0"}) == ({}, "all elements are 0")
    assert abridged({"x": "0"}) == ({"x": "0"}, "")
