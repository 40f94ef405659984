"""The claim files, certificates, models and study journals of 0.1.0 open, and give the answers that it gave."""

import json
import shutil
from pathlib import Path

import pytest

from tests.helpers import o2b, write
from tests.release.record import CLAIM_FILES, MODELS, STUDIES
from tests.release.samples import STORED, marked, recorded, unpack

VERDICTS = recorded("verdicts.json")


def printed(*arguments):
    run = o2b(*arguments, "--json")
    assert run.stdout, run.stderr
    return json.loads(run.stdout)


def upgraded(verdicts):
    """The one change in the changelog: what was proved from a cited step is now conditional."""
    return {name: "conditional" if old == "proved*" else old.rstrip("*") for name, old in verdicts.items()}


def assert_same(new, old, where=()):
    """Decoded JSON is the same, but for added keys and the last digits of floats."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), where
        for key in old:
            assert_same(new[key], old[key], (*where, key))
    elif isinstance(old, list):
        for index, (new_item, old_item) in enumerate(zip(new, old, strict=True)):
            assert_same(new_item, old_item, (*where, index))
    else:
        assert new == (pytest.approx(old, rel=1e-9, abs=1e-12) if isinstance(old, float) else old), where


@pytest.mark.slow
@pytest.mark.parametrize("group", CLAIM_FILES)
def test_claim_files_keep_their_verdicts(group, checkout):
    claims = printed("audit", *CLAIM_FILES[group], "--timeout", 120)["claims"]
    verdicts = {f"{Path(claim['file']).stem}.{claim['id']}": claim["verdict"] for claim in claims}
    assert verdicts == upgraded(VERDICTS["audit"][group])


@pytest.mark.parametrize("group", marked(VERDICTS["verify"], slow={"paper"}))
def test_certificates_hold_with_the_same_verdicts(group, checkout):
    unpack("certificates.tar.xz", checkout / "certificates")
    claim_files = [word for path in CLAIM_FILES.get(group, ()) for word in ("--claims", path)]
    report = printed("verify", checkout / "certificates" / group, *claim_files)
    assert {entry["file"]: entry["fault"] for entry in report["certificates"] if not entry["ok"]} == {}
    verdicts = {Path(entry["file"]).stem: entry["verdict"] for entry in report["certificates"]}
    assert verdicts == upgraded(VERDICTS["verify"][group])


def test_each_model_format_has_a_sample():
    assert {recorded(f"models/{name}.model.json")["version"] for name in MODELS} == {1, 2, 3}


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_models_predict_the_same(name, tmp_path):
    sample = recorded(f"models/{name}.prediction.json")
    prediction = printed("predict", STORED / f"models/{name}.model.json", write(tmp_path, sample["rows"], "new"))
    del sample["printed"]["notes"]  # prose
    assert_same(prediction, sample["printed"])


@pytest.mark.slow
@pytest.mark.parametrize("name", STUDIES)
def test_journals_give_the_same_report_without_a_new_run(name, tmp_path):
    journal = shutil.copy(STORED / f"studies/{name}.journal", tmp_path)
    run = o2b("study", *STUDIES[name].split(), "--journal", journal, "--json")
    assert "6 of 6 runs are taken from" in run.stderr
    report = recorded(f"studies/{name}.json")
    del report["notes"], report["remarks"]  # prose
    assert_same(json.loads(run.stdout), report)
