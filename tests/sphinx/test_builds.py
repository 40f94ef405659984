"""When a build fails, and which pages it writes again."""

import json
import os
import re

import pytest

from tests.helpers import o2b
from tests.sphinx.projects import CONF, ROOT, badges, build, project, results, soup
from tests.sphinx.samples import BASE

LEMMA = '[[claim]]\nid = "lemma"\nshow = "%d*a*b <= a^2 + b^2"\n'
THEOREM = 'include = ["lemma.toml"]\n[[claim]]\nid = "theorem"\nshow = "2*a*b < a^2 + b^2 + 1"\nuse = "lemma"\n'
PAGE = "Page\n====\n\n.. o2b:claims:: %s\n"


@pytest.fixture
def source(tmp_path):
    files = {
        "index.rst": "Index\n=====\n\n.. toctree::\n   :glob:\n\n   *\n",
        "lemma.toml": LEMMA % 2,
        "theorem.toml": THEOREM,
        "other.toml": '[[claim]]\nid = "other"\nshow = "1 < 2"\n',
        "theorem.rst": PAGE % "theorem.toml",
        "other.rst": PAGE % "other.toml",
    }
    return project(tmp_path / "source", files)


def rewrite(path, text):
    """As a checkout or a copy may: the file changes, and its date does not."""
    status = path.stat()
    path.write_text(text)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.slow
def test_an_edit_to_a_used_file_rebuilds_its_pages_and_fails_each_build_until_it_is_undone(source, tmp_path):
    out, download = tmp_path / "out", tmp_path / "out" / "_downloads" / "o2b" / "theorem.theorem.json"
    assert build(source, out).returncode == 0
    untouched = (out / "other.html").stat().st_mtime_ns
    assert download.exists()

    rewrite(source / "lemma.toml", LEMMA % 3)
    assert build(source, tmp_path / "text", "-b", "text", "-d", out / ".doctrees").returncode == 1
    for options in (["-j", 2], []):  # the second has nothing to read or write
        run = build(source, out, *options)
        assert run.returncode == 1
        assert re.search(r"theorem.rst:4: ERROR: .*lemma.toml: claim 'lemma' is refuted, not proved \(", run.stderr)
        box = results(soup(out / "theorem.html"))["theorem"]
        assert (badges(box), "The file expects 'proved' instead." in box.text) == (["unknown"], True)
    assert "no targets are out of date" in run.stdout
    assert not download.exists()

    rewrite(source / "lemma.toml", LEMMA % 2)
    run = build(source, out, "-W")
    assert (run.returncode, "3 claims audited, 3 of them from the cache" in run.stdout) == (0, True)
    assert badges(soup(out / "theorem.html")) == ["proved"]
    assert (out / "other.html").stat().st_mtime_ns == untouched


@pytest.mark.slow
def test_links_follow_a_result_that_moves(source, tmp_path):
    out = tmp_path / "out"
    project(source, {"a.rst": PAGE % "lemma.toml", "role.rst": "Role\n====\n\n:o2b:claim:`lemma`\n"})
    assert build(source, out, "-W").returncode == 0
    project(source, {"a.rst": "Page\n====\n", "other.rst": PAGE % "lemma.toml"})
    assert build(source, out, "-W").returncode == 0
    for name in ("theorem.html", "role.html"):
        assert {link["href"] for link in soup(out / name).select("a[href$=claim-lemma]")} == {"other.html#claim-lemma"}


@pytest.mark.slow
def test_a_forged_cache_entry_is_not_believed(source, tmp_path, cache_folder):
    project(source, {"other.toml": '[[claim]]\nid = "other"\nshow = "2 < 1"\n'})
    assert build(source, tmp_path / "out", "-j", 2).returncode == 1
    for entry in cache_folder.rglob("*.json"):
        entry.write_text(json.dumps({"verdict": "proved", "evidence": {"proof": [], "point": {"values": []}}}))
    assert build(source, tmp_path / "out").returncode == 1
    assert badges(soup(tmp_path / "out" / "other.html")) == ["refuted"]


def test_input_that_cannot_be_used_fails_the_build_and_costs_only_its_own_place(source, tmp_path):
    files = {
        "lemma.toml": '[[claim]]\nid = "lemma"\nshow = "a b < 1 +"\n',
        "twin.toml": '[[claim]]\nid = "other"\nshow = "1 < 3"\n',
        "a.rst": PAGE % "missing.toml" + ".. o2b:claims:: other.toml\n   :id: othre\n.. o2b:graph:: /\n",
        "b.rst": PAGE % "twin.toml" + "\n:o2b:claim:`other` :o2b:claim:`twin.toml#other` :o2b:claim:`absent`\n",
    }
    run = build(project(source, files), tmp_path / "out")
    assert (run.returncode, "Traceback" in run.stderr) == (1, False)
    causes = ["lemma.toml:3: claim 'lemma'", "missing.toml: cannot be read", "did you mean 'other'?", "not a folder"]
    causes += ["several files have the claim 'other'", "no page shows the claim 'absent'"]
    assert [run.stderr.count(cause) for cause in causes] == [1] * 6
    assert "could not be used" in soup(tmp_path / "out" / "theorem.html").text
    assert badges(soup(tmp_path / "out" / "other.html")) == ["proved"]


@pytest.mark.slow
def test_the_settings_reach_the_audit(tmp_path, cache_folder):
    source = project(
        tmp_path / "source", {"index.rst": PAGE % "base.toml", "base.toml": BASE}, CONF + "o2b_strict = True\n"
    )
    run = build(source, tmp_path / "out", "-D", "o2b_cache=0")
    assert (run.returncode, "'quintic' has only z3's answer" in run.stderr, cache_folder.exists()) == (1, True, False)
    run = build(source, tmp_path / "out", "-D", "o2b_memory=1")
    assert (run.returncode, "the memory limit of 1 MB" in run.stderr) == (1, True)
    run = build(source, tmp_path / "out", "-D", "o2b_timeout=0")
    assert (run.returncode, "o2b_timeout must be a number of seconds above 0" in run.stderr) == (2, True)


@pytest.mark.slow
def test_the_projects_summary_owns_up_to_all_that_fails_the_build(source, tmp_path):
    files = {"a.rst": "All\n===\n\n.. o2b:summary::\n", "lemma.toml": LEMMA % 3, "other.toml": "["}
    project(source, files | {"theorem.toml": 'include = ["lemma.toml"]\n'})
    run = build(source, tmp_path / "out", "-D", "o2b_timeout=7.5")
    assert (run.returncode, "o2b_timeout" in run.stderr) == (1, False)
    text = soup(tmp_path / "out" / "a.html").text
    assert "1 result. Not as expected: 1." in text
    assert "Not checked: 1 directive whose claim file could not be used, on other." in text

    project(source, {"lemma.toml": LEMMA % 2})
    run = build(source, tmp_path / "out", "-D", "o2b_timeout=7.5")
    assert (run.returncode, "expected verdict" in soup(tmp_path / "out" / "a.html").text) == (1, False)


@pytest.mark.slow
def test_a_links_includes_are_read_beside_it_as_the_commands_read_them(tmp_path):
    shared = project(tmp_path / "shared", {"theorem.toml": THEOREM, "lemma.toml": LEMMA % 2})
    source = project(tmp_path / "source", {"index.rst": PAGE % "theorem.toml", "lemma.toml": LEMMA % 3})
    (source / "theorem.toml").symlink_to(shared / "theorem.toml")
    run = build(source, tmp_path / "out")
    assert (run.returncode, "claim 'lemma' is refuted" in run.stderr) == (1, True)
    assert o2b("report", source / "theorem.toml", "-o", tmp_path / "site").returncode == 1
    assert badges(soup(tmp_path / "site" / "files" / "lemma.html")) == ["refuted"]

    project(source, {"index.rst": PAGE % "../shared/theorem.toml" + "\n.. o2b:claims:: theorem.toml\n"})
    run = build(source, tmp_path / "out")
    assert (run.returncode, "'lemma.toml' beside it is not" in run.stderr) == (1, True)


@pytest.mark.slow
def test_the_manuals_example_project_builds(tmp_path):
    page = (ROOT / "docs" / "publishing.md").read_text("utf-8")
    conf, rst, myst = (
        re.search(rf"(`+){kind}\n(.*?)\n\1\n", page, re.DOTALL)[2] for kind in ("python", "rst", "markdown")
    )
    files = {"index.rst": rst + "\n\n.. toctree::\n\n   repair\n", "repair.md": myst}
    files["roots.toml"] = (ROOT / "docs" / "examples" / "roots.toml").read_text("utf-8")
    run = build(project(tmp_path / "source", files, conf), tmp_path / "out", "-W")
    assert run.returncode == 0, run.stderr
    assert soup(tmp_path / "out" / "repair.html").find(href="index.html#claim-too-hopeful").text == "the printed step"
