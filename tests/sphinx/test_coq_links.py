"""A page shows a link to Coq with its status, and with its scope only where the link holds."""

import html
import re
import shutil

import pytest

from tests.coq.test_links import IMPOSTOR
from tests.sphinx.projects import ROOT, build, project


@pytest.mark.slow
def test_our_links_are_recorded_and_another_file_s_are_unchecked(tmp_path):
    ours = ("facts.toml", "strong-convexity.toml")
    index = "Links\n=====\n\n" + "".join(f".. o2b:claims:: {name}\n\n" for name in (*ours, "mine.toml"))
    source = project(tmp_path / "source", {"index.rst": index, "mine.toml": IMPOSTOR})
    for name in ours:
        shutil.copy(ROOT / "proofs" / name, source)
    run = build(source, tmp_path / "html", "-W")
    assert run.returncode == 0, run.stderr
    page = html.unescape(re.sub(r"<[^>]*>", "", (tmp_path / "html" / "index.html").read_text(encoding="utf-8")))
    scope = "The theorem is for finitely supported draws, a finite horizon and exact real arithmetic."
    for theorem in ("ville", "quadratic_growth"):
        assert f"Coq {theorem} in Statements.v (link recorded, Coq not run). {scope}" in page
    for theorem in ("jensen", "theorem_2"):
        assert re.search(rf"Coq {theorem} \(only this file.s word, which nothing checks\)\.(?! The theorem)", page)
    assert "checked by Coq" not in page
