"""What a page shows is what was checked."""

import json
import re
from xml.etree import ElementTree

import pytest

import o2b_ref.sphinx
from o2b_ref.sphinx.auditing import SETTINGS
from o2b_ref.sphinx.directives import Claims
from o2b_ref.sphinx.domain import O2BDomain
from o2b_ref.sphinx.graph import Vertex, svg
from o2b_ref.sphinx.status import Status
from tests.helpers import o2b
from tests.sphinx.projects import ROOT, badges, broken_links, build, results, soup
from tests.sphinx.samples import HOSTILE, HOSTILE_NAME

SHOWN = HOSTILE.replace("\u202e", r"\u202e").replace("\x1b", r"\x1b")
VERDICTS = {
    "plain": "proved",
    "tail": "conditional",
    "inherits": "conditional",
    "after-z3": "proved by z3",
    "false": "refuted",
    "pole": "undefined",
    "empty": "vacuous",
    "false-step": "unknown",
    "pasted": "proved",
}


@pytest.fixture(scope="module")
def page(sample):
    return soup(sample / "html" / "index.html")


def row(box, label):
    return next(line.select_one(".o2b-body") for line in box.select(".o2b-labelled") if line.strong.text == label)


def test_the_public_surface_is_pinned_and_documented():
    assert o2b_ref.sphinx.__all__ == ["setup"]
    names = [f"o2b:{name}" for name in (*O2BDomain.directives, *O2BDomain.roles)]
    names += [*(f":{name}:" for name in Claims.option_spec), *SETTINGS]
    assert " ".join(names) == (
        "o2b:claims o2b:graph o2b:summary o2b:claim o2b:fact :id: :advice: :no-graph: :no-index: :no-title: "
        "o2b_timeout o2b_memory o2b_strict o2b_jobs o2b_cache"
    )
    assert [name for name in names if f"`{name}" not in (ROOT / "docs" / "publishing.md").read_text("utf-8")] == []


@pytest.mark.slow
def test_each_kind_of_evidence_has_its_own_words(page):
    boxes = results(page)
    assert {name: badges(box)[0] for name, box in boxes.items()} == VERDICTS
    assert badges(boxes["plain"], ".o2b-steps") == ["proved", "proved"]
    assert badges(boxes["tail"], ".o2b-steps") == ["cited", "conditional"]
    assert badges(boxes["false-step"], ".o2b-steps") == ["proved", "refuted"]
    assert row(boxes["inherits"], "Cites").text == "markov"
    assert row(boxes["inherits"], "Given").math.text == row(boxes["tail"], "Given").math.text != ""
    assert row(boxes["inherits"], "Given").text.endswith("(cited from markov)")
    assert "kernel" not in boxes["after-z3"].text
    assert boxes["after-z3"].select("details, .download") == []
    assert row(boxes["after-z3"], "Uses").text == "quintic (proved by z3)"


def test_a_cited_proof_by_z3_says_both():
    status = Status("conditional", by_z3=True)
    assert status.label == "conditional by z3"
    said = [words in status.meaning for words in ("kernel checked", "with no certificate", "cited steps")]
    assert said == [False, True, True]


def test_a_statement_keeps_its_authors_form(page):
    box = results(page)["plain"]
    assert [row(box, label).text for label in ("Let", "If", "Then")] == ["κ=L2ν", "ν>0; c>0", "κ+ln(2)>0.50"]
    first, second = box.select(".o2b-steps > li")
    assert (first.select_one(".o2b-step").text, "by square, with a := L, b := 1" in first.text) == ("2L·1≤L2+12", True)
    assert (second.select_one(".o2b-step").text, second.select_one(".o2b-note").text) == ("κ≥0", "Second.")
    assert row(box, "Advice").text == "The proof did not need c>0."
    assert r"\eta > 0 was read as eta > 0" in results(page)["pasted"].text


def test_a_counterexample_has_its_point_and_both_sides(page):
    false, pole = (results(page)[name].select_one(".o2b-counterexample") for name in ("false", "pole"))
    assert sorted(pair.text for pair in false.select(".o2b-pair")) == ["a = 12", "u = [3,4]"]
    assert false.select(".o2b-pair mfrac")
    assert "Its left side is about 6.41421, and its right side is 1/2." in false.text
    assert ("x = 0" in pole.text, "has no value" in pole.text) == (True, True)
    assert results(page)["false-step"].select(".o2b-steps > li:nth-child(2) .o2b-counterexample")


def test_each_download_is_that_results_certificate(sample, page):
    links = {name: link["href"] for name, box in results(page).items() for link in box.select("a.download")}
    assert set(links) == VERDICTS.keys() - {"after-z3", "false-step"}
    files = [sample / "html" / link for link in links.values()]
    run = o2b("verify", "--json", "--claims", sample / "source" / "main.toml", *files)
    verified = [(entry["id"], entry["verdict"], entry["ok"]) for entry in json.loads(run.stdout)["certificates"]]
    assert verified == [(name, VERDICTS[name], True) for name in links]


def test_a_certificate_is_a_folded_identity(sample, page):
    fold = results(soup(sample / "html" / "base.html"))["square"].details
    assert not fold.has_attr("open")
    assert fold.select_one(".o2b-identity").text == "a2+b2−2ab=(a−b)2"
    assert "So a2+b2−2ab≥0." in fold.text
    vacuous = results(page)["empty"].details
    assert "(x−1)>0" in [part.text for part in vacuous.select("munder")]
    assert vacuous.text.strip().endswith("contradiction.")


def test_links_lead_both_ways_and_none_is_broken(sample, page):
    base = soup(sample / "html" / "base.html")
    assert row(results(page)["plain"], "Uses").a["href"] == "base.html#claim-square"
    assert row(results(base)["square"], "Used by").a["href"] == "index.html#claim-plain"
    roles = {link.text: link["href"] for link in base.select("div.body a:has(> .xref)")}
    assert roles == {"square": "#claim-square", "Here": "index.html#claim-tail", "markov": "#fact-markov"}
    assert base.find(id="claim-plain") is None
    assert row(results(page)["pasted"], "Uses").a is None  # no page shows the standard lemma
    assert broken_links(sample / "html") == []
    assert "wombat" in (sample / "html" / "searchindex.js").read_text("utf-8")


def test_the_graph_has_each_status_in_words_and_each_use(page):
    vertices = {vertex.find("text").text: vertex for vertex in page.select_one(".o2b-graph").select(".o2b-vertex")}
    words = {name: vertex.select_one(".o2b-verdict").text[:-2] for name, vertex in vertices.items()}
    assert words == VERDICTS | {"square": "proved", "quintic": "proved by z3", "std:young": "proved"}
    assert {name for name, vertex in vertices.items() if vertex.select(".o2b-edge")} == {
        "plain",
        "inherits",
        "after-z3",
        "pasted",
    }
    assert list(vertices)[:4] == ["std:young", "square", "quintic", "plain"]
    assert vertices["square"].a["href"] == "base.html#claim-square"
    assert "15 results. Each passes, but some only given cited steps." in page.text


def test_lines_of_different_results_never_share_a_stretch_of_lane():
    needs = [[], [], [0], [1, 2], [0, 3], [], [4], [1, 5, 6]]
    drawing = svg([Vertex(f"v{at}", "", Status("proved"), None, used) for at, used in enumerate(needs)])
    middles = [int(y) + 13 for y in re.findall(r'<rect x="\d+" y="(\d+)"', drawing)]
    edges = [tuple(map(int, edge)) for edge in re.findall(r'o2b-edge" d="M\d+ (\d+)H(\d+)q[^V]*V(\d+)', drawing)]
    ends = [tuple(min(range(8), key=lambda at: abs(middles[at] - y)) for y in (start, end)) for start, _, end in edges]
    assert ends == [(used, at) for at, group in enumerate(needs) for used in group]
    assert not [(a, b) for a in edges for b in edges if a[1] == b[1] and a[0] < b[0] < a[2]]


def test_hostile_text_stays_text_in_html_and_svg(sample):
    source = (sample / "html" / "hostile.html").read_text("utf-8")
    page = soup(sample / "html" / "hostile.html")
    assert page.select("div.body :is(script, img, hr, em)") == []
    assert page.select_one("div.body").text.count(SHOWN) >= 13
    assert [tag.text for tag in page.select("svg title")].count(SHOWN) == 2
    assert any(HOSTILE_NAME.startswith(tag.text.rstrip("…")) for tag in page.select(".o2b-group"))
    for fragment in re.findall(r"<svg xmlns.*?</svg>|<math .*?</math>", source):
        ElementTree.fromstring(fragment)
    assert {path.parent for path in sample.rglob("*user*.json")} == {sample / "html" / "_downloads" / "o2b"}


@pytest.mark.slow
def test_the_latex_builder_gets_formulas_labels_and_escaped_text(sample):
    run = build(sample / "source", sample / "latex", "-W", "-b", "latex", "-d", sample / "doctrees")
    assert run.returncode == 0, run.stderr
    text = next((sample / "latex").glob("*.tex")).read_text("utf-8")
    assert r"\kappa + \ln (2) > 0.50" in text
    assert all(f"{{[}}{label}{{]}}" in text for label in VERDICTS.values())
    assert set(re.findall(r"\\hyperref\[\\detokenize\{(.*?)\}", text)) <= set(
        re.findall(r"\\label\{\\detokenize\{(.*?)\}", text)
    )
    assert r"\textbackslash{}input\{pwned\}" in text
    assert (text.count(r"\end{document}"), re.findall(r"\\input|\^\^|<math|\x1b|\u202e", text)) == (1, [])


@pytest.mark.slow
def test_a_builder_with_no_mathematics_gets_core_syntax(sample):
    run = build(sample / "source", sample / "text", "-W", "-b", "text", "-d", sample / "doctrees")
    assert run.returncode == 0, run.stderr
    assert "norm(u) + sqrt(2) <= a" in (sample / "text" / "index.txt").read_text("utf-8")
