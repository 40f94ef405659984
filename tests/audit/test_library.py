"""The standard lemmas, the worked example, and what `unknown` says about the part that remains."""

import pytest

from o2b_ref.claims.files import LIBRARY_FILES, bundled_proofs, load, standard_library
from o2b_ref.errors import InputError
from tests.helpers import by_id, claim, o2b, outcome, write

LIBRARY = [standard_library() / name for name in LIBRARY_FILES]
EXAMPLES = sorted((bundled_proofs() / "examples").glob("*.toml"))
USE = '[[claim]]\nid = "c"\nassume = ["y > 0"]\nshow = "2*sqrt(y) <= y + 1"\nuse = "%s"\nwith = { a = "y", b = "1" }\n'


@pytest.mark.slow
@pytest.mark.parametrize("path", [*LIBRARY, *EXAMPLES], ids=lambda path: path.stem)
def test_every_claim_has_a_certificate_and_no_cited_fact(path):
    run = o2b("audit", path, "--strict", "--json", "--timeout", "60")
    assert [name for name, entry in by_id(run).items() if not entry["ok"] or entry["conditional"]] == []


@pytest.mark.slow
def test_a_lemma_needs_no_include_and_only_it_is_audited(tmp_path):
    path = write(tmp_path, USE % "std:am-gm")
    run = o2b("audit", path, "--strict", "--json", "--certificates", tmp_path / "saved")
    assert (run.returncode, list(by_id(run))) == (0, ["std:am-gm", "c"])
    assert o2b("verify", tmp_path / "saved", "--claims", path).returncode == 0


def test_a_misspelt_lemma_is_suggested(tmp_path):
    with pytest.raises(InputError, match="did you mean 'std:am-gm'"):
        load([write(tmp_path, USE % "std:amgm")])


def test_the_loader_knows_every_file_of_the_library():
    assert sorted(LIBRARY) == sorted(standard_library().glob("*.toml"))


def test_only_the_files_whose_lemmas_are_used_are_loaded(tmp_path):
    markov = '[[claim]]\nid = "c"\nrandom = ["X"]\nshow = "P(X >= a) <= E(X)/a"\nuse = "std:markov"\n'
    for text, file, lemma in ((USE % "std:am-gm", LIBRARY[0], "std:am-gm"), (markov, LIBRARY[1], "std:markov")):
        library, _ = load([write(tmp_path, text)])
        assert (library.path, [each.id for each in library.claims]) == (file, [lemma])


def test_every_lemma_is_in_the_manual():
    page = (bundled_proofs().parent / "docs" / "lemmas.md").read_text(encoding="utf-8")
    for lemma in (lemma for document in load(LIBRARY) for lemma in document.claims):
        assumed = "; ".join(f"`{text}`" for text in lemma.table.get("assume", []))
        rows = [row for row in page.splitlines() if row.startswith(f"| `{lemma.id}` |")]
        assert [row.endswith(f"| {assumed} | `{lemma.table['show']}` |") for row in rows] == [True]


@pytest.mark.slow
def test_unknown_names_the_link_and_the_induction_step_that_remain():
    """The second link needs the value of zeta(4), which no method reaches."""
    found = outcome(claim("0 <= n <= n + pi^4/90 - sum(1/k^4, k, 1, n)", "n >= 1", integers=["n"]), seconds=4)
    assert found.verdict == "unknown"
    assert "0 <= n holds, but no proof was found of n <= n + pi^4/90 - sum" in found.reason
    assert "holds at n == 1, so the induction step remains" in found.reason
