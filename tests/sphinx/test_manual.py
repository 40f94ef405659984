"""The project's own manual."""

import json

from o2b_ref.claims.files import load
from tests.sphinx.projects import ROOT, broken_links, build


def test_every_claim_in_proofs_is_shown_on_a_page(manual):
    documents = load(sorted((ROOT / "proofs").rglob("*.toml")))
    wanted = {(document.path.stem, claim.id) for document in documents for claim in document.claims}
    pages = "".join(path.read_text("utf-8") for path in (manual / "html").rglob("*.html"))
    linked = [path for path in (manual / "html" / "_downloads" / "o2b").iterdir() if f'/o2b/{path.name}"' in pages]
    shown = {
        (path.name.partition(".")[0], json.loads(path.read_bytes())["results"][-1]["claim"]["id"]) for path in linked
    }
    assert wanted - shown == set()
    assert "written out here" not in pages


def test_no_link_is_broken_and_nothing_is_loaded_from_outside(manual):
    assert broken_links(manual / "html") == []


def test_making_lemma_4_false_fails_the_build(manual, tmp_path, caches, monkeypatch):
    monkeypatch.setenv("O2B_CACHE", str(caches))  # the one that the manual's build filled
    path, true = manual / "proofs" / "lemma-4.toml", b"4*sqrt(d*r)*Delta + max(16*d, 6*b)"
    original = path.read_bytes()
    assert original.count(true) == 1
    path.write_bytes(original.replace(true, true.replace(b"16", b"15")))
    try:
        run = build(manual / "docs", tmp_path, "-b", "dummy", "-d", manual / "html" / ".doctrees")
    finally:
        path.write_bytes(original)
    assert run.returncode == 1
    assert "claim 'lemma-4' is refuted, not proved" in run.stderr
    assert "claim 'theorem-2' is unknown, not proved" in run.stderr
