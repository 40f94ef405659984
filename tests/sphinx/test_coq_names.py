"""A page shows the Coq theorem that a file names as unchecked."""

import html
import re

import pytest

from tests.coq.test_audit_with_coq import IMPOSTOR
from tests.sphinx.projects import build, project


@pytest.mark.slow
def test_a_named_theorem_is_unchecked(tmp_path):
    index = "Names\n=====\n\n.. o2b:claims:: mine.toml\n"
    run = build(project(tmp_path / "source", {"index.rst": index, "mine.toml": IMPOSTOR}), tmp_path / "html", "-W")
    assert run.returncode == 0, run.stderr
    page = html.unescape(re.sub(r"<[^>]*>", "", (tmp_path / "html" / "index.html").read_text(encoding="utf-8")))
    for theorem in ("jensen", "theorem_2"):
        assert re.search(rf"Coq {theorem} \(only this file.s word, which nothing checks\)\.", page)
