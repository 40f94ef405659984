"""A folder of certificates follows its claim files, and `o2b verify --claims` notices where it does not."""

import json
import shutil

import pytest

from o2b_ref.audit.saving import save
from o2b_ref.claims.files import bundled_proofs, load
from o2b_ref.claims.outcomes import Outcome
from tests.helpers import o2b, outcome, write


def saved(folder, names, file="claims.toml", unknown=(), **options):
    """Audit a file with true claims of these ids, and give the names in the folder of certificates."""
    (folder / file).parent.mkdir(exist_ok=True)
    (folder / "out").mkdir(exist_ok=True)
    documents = load([write(folder, "".join(f'[[claim]]\nid = "{x}"\nshow = "1 > 0"\n' for x in names), file)])
    outcomes = {each: Outcome() if each.id in unknown else outcome(each) for each in documents[0].claims}
    save(folder / "out", documents, outcomes, **options)
    return {path.name for path in (folder / "out").iterdir()}


def test_the_certificate_of_a_claim_that_lost_it_or_is_gone_is_removed(tmp_path):
    assert saved(tmp_path, ["a", "b", "c", "C"]) == {f"claims.{name}.json" for name in ("a", "b", "c", "C.2")}
    assert saved(tmp_path, ["a", "b", "d"], unknown=["b"]) == {"claims.a.json", "claims.d.json"}


def test_nothing_else_is_removed(tmp_path):
    out = tmp_path / "out"
    saved(tmp_path, ["x"], "other.toml")
    saved(tmp_path, ["y"], "chapter/claims.toml")
    saved(tmp_path, ["a@k=1"], whole_files=False)
    saved(tmp_path, ["a", "edited", "mine", "gone"])
    shutil.copy(out / "claims.gone.json", out / "claims.gone.backup.json")
    write(out, (out / "claims.edited.json").read_text().replace("1 > 0", "2 > 0"), "claims.edited.json")
    for name in ("claims.mine.json", "claims.notes.json", "notes.txt"):
        write(out, '{"mine": true}', name)
    (out / "claims.folder.json").mkdir()
    before = {path.name for path in out.iterdir()}
    assert len(before) == 11
    assert saved(tmp_path, ["a", "mine"], unknown=["mine"]) == before - {"claims.gone.json"}


@pytest.mark.slow
@pytest.mark.parametrize("kept", [["a"], []])
def test_verify_names_each_claim_that_has_no_certificate(tmp_path, kept):
    lacking = [name for name in "ab" if name not in kept]
    saved(tmp_path, "ab", unknown=lacking)
    arguments = ("verify", tmp_path / "out", "--claims", tmp_path / "claims.toml")
    run, result = o2b(*arguments), json.loads(o2b(*arguments, "--json").stdout)
    assert run.returncode == 1
    assert "missing    b (" in run.stdout
    assert (result["ok"], [entry["id"] for entry in result["missing"]]) == (False, lacking)


@pytest.mark.slow
def test_a_folder_verifies_after_its_file_stops_using_a_standard_lemma(tmp_path):
    head = '[[claim]]\nid = "c"\nshow = "1 > 0"\n'
    lemma = next(iter(load([bundled_proofs() / "library"])[0].tables))
    for text in (f'{head}needs = ["{lemma}"]', head):
        assert o2b("audit", write(tmp_path, text), "--certificates", tmp_path / "out").returncode == 0
    assert len(list((tmp_path / "out").iterdir())) > 1
    assert o2b("verify", tmp_path / "out", "--claims", tmp_path / "claims.toml").returncode == 0


def test_one_named_certificate_answers_only_for_its_own_claim(tmp_path):
    saved(tmp_path, "ab")
    arguments = ("verify", tmp_path / "out" / "claims.a.json", "--claims")
    assert o2b(*arguments, tmp_path / "claims.toml").returncode == 0
    assert o2b(*arguments, write(tmp_path, '[[claim]]\nid = "a"\nshow = "2 > 0"\n', "other.toml")).returncode == 1
