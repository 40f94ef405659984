import json
import subprocess
import sys
from pathlib import Path

import pytest

from o2b_ref.claims.certificates import Verifier, checksum
from o2b_ref.claims.files import load
from o2b_ref.errors import InputError
from tests.helpers import by_id, o2b, write

STORED = Path(__file__).parent / "stored"
CLAIMS, CERTIFICATES = STORED / "claims-1.toml", STORED / "certificates-1"


def stored(name):
    return (CERTIFICATES / f"claims-1.{name}.json").read_text()


def verdicts(run):
    return {entry["id"]: entry["verdict"] for entry in json.loads(run.stdout)["certificates"]}


@pytest.mark.slow
def test_stored_and_fresh_certificates_verify(tmp_path):
    expected = {claim.id: claim.expect for claim in load([CLAIMS])[0].claims} | {"cited": "conditional"}
    audit = o2b("audit", CLAIMS, "--json", "--certificates", tmp_path / "new" / "folder")
    assert audit.returncode == 0
    for files in ([entry["certificate"] for entry in by_id(audit).values()], [CERTIFICATES]):
        run = o2b("verify", *files, "--claims", CLAIMS, "--json")
        assert (run.returncode, verdicts(run)) == (0, expected)


def test_verify_works_without_the_search_libraries():
    blocked = "import sys; sys.modules.update(dict.fromkeys(['sympy', 'z3', 'mpmath', 'numpy', 'highspy']))"
    command = [sys.executable, "-c", f"{blocked}; from o2b_ref.cli import main; main()", "verify", CERTIFICATES]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    assert "10 verified, 0 rejected" in run.stdout
    assert "conditional cited" in run.stdout


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("square", "a^2 >= b^2", "a^2 > b^2", "does not reach"),
        ("square", "a >= b >= 0", "a >= b", "does not reach"),
        ("square", '"proved"', '"vacuous"', "does not reach"),
        ("reuse", "a^2 >= b^2", "a^2 >= b^2 + 1", "does not reach"),
        ("reuse", '"y":"abs(x)"', '"y":"x"', "does not reach"),
        ("reuse", '"square":0', '"square":1', "does not come earlier"),
        ("cited", ',"cite":"variance"', "", "does not reach"),
        ("solved", '"found":["-2', '"found":["-1', "does not reach"),
        ("solved", "x^3 <= 8", "x^3 <= 7", "does not reach"),
        ("harmonic", '"integers":["T"]', '"integers":[]', "does not reach"),
        ("tie", "x < 1", "x < 2", "not false"),
        ("tie", '"ties"', '"tied"', "too close"),
        ("pole", "x/x", "x/1", "has a value"),
        ("empty", "x > 1", "x > 0", "does not reach"),
    ],
)
def test_the_kernel_rejects_a_changed_certificate_even_with_a_good_checksum(tmp_path, name, old, new, cause):
    assert old in stored(name)
    data = json.loads(stored(name).replace(old, new))
    data["sha256"] = checksum(data["results"])
    result = Verifier().verify(write(tmp_path, json.dumps(data), "c.json"))
    assert result.verdict is None
    assert cause in result.fault


def test_a_lemma_must_be_proved_in_the_file_even_if_an_earlier_file_proved_it(tmp_path):
    verifier, data = Verifier(), json.loads(stored("reuse"))
    assert verifier.verify(CERTIFICATES / "claims-1.reuse.json").verdict == "proved"
    for change in ({"evidence": {"point": {"values": []}, "proof": []}}, {"verdict": "refuted"}, {"verdict": None}):
        results = [data["results"][0] | change, data["results"][1]]
        text = json.dumps(data | {"results": results, "sha256": checksum(results)})
        assert verifier.verify(write(tmp_path, text, "c.json")).fault


def test_a_claim_that_an_earlier_file_held_is_read_again_if_what_it_uses_differs(tmp_path):
    def file(lemma):
        use = {"rule": "use", "lemma": "lemma", "with": []}
        at = {"values": [["x", "2"]]}
        claims = [
            ({"id": "lemma", "assume": [lemma], "show": lemma}, {}, []),
            ({"id": "c", "assume": ["x > 1"], "show": "x > 1", "needs": ["lemma"]}, {"lemma": 0}, [use]),
        ]
        results = [
            {"claim": claim, "uses": uses, "facts": [], "verdict": "proved", "evidence": {"proof": proof, "point": at}}
            for claim, uses, proof in claims
        ]
        data = {"format": "o2b-certificate", "version": 1, "sha256": checksum(results), "results": results}
        return write(tmp_path, json.dumps(data), "c.json")

    verifier = Verifier()
    first, other, again = (verifier.verify(file(lemma)) for lemma in ("x > 1", "x > 3/2", "x > 1"))
    assert (first.verdict, again.verdict, again.claim) == ("proved", "proved", first.claim)
    assert "not established" in other.fault


def test_a_repeated_lemma_does_not_lend_its_proof_to_the_copy_that_is_used(tmp_path):
    data = json.loads(stored("reuse"))
    lemma, user = data["results"]
    results = [lemma | {"evidence": {"point": {"values": []}, "proof": []}}, lemma, user]
    text = json.dumps(data | {"results": results, "sha256": checksum(results)})
    assert "does not reach" in Verifier().verify(write(tmp_path, text, "c.json")).fault


def test_any_changed_character_is_noticed(tmp_path):
    text = stored("square").strip()
    for i in range(0, len(text), 3):
        path = write(tmp_path, text[:i] + ("7" if text[i] != "7" else "8") + text[i + 1 :], "c.json")
        try:
            assert Verifier().verify(path).fault, i
        except InputError:
            continue


def test_an_edited_claim_file_no_longer_matches(tmp_path):
    edited = write(tmp_path, CLAIMS.read_text().replace('show = "a^2 >= b^2"', 'show = "a^2 > b^2"'))
    run = o2b("verify", CERTIFICATES, "--claims", edited, "--json")
    assert run.returncode == 1
    assert {name for name, verdict in verdicts(run).items() if verdict is None} == {"square", "reuse"}


def test_a_value_that_the_kernel_ignores_is_not_shown(tmp_path):
    data = json.loads(stored("pole"))
    data["results"][0]["evidence"]["point"]["values"].append([["int", "x"], "5"])
    data["sha256"] = checksum(data["results"])
    assert Verifier().verify(write(tmp_path, json.dumps(data), "c.json")).counterexample.point == {"x": "0"}


def test_a_reformatted_certificate_still_verifies(tmp_path):
    path = tmp_path / "c.json"
    path.write_bytes(json.dumps(json.loads(stored("reuse")), indent=2).replace("\n", "\r\n").encode("utf-8-sig"))
    assert Verifier().verify(path).verdict == "proved"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda text: text[:200], "JSON is broken"),
        (lambda text: "[]", "not a certificate"),
        (lambda text: text.replace('"version":1', '"version":2'), "this release reads 1"),
        (lambda text: text + " " * 16_000_000, "limit of 16 MB"),
        (lambda text: "[" * 100_000, "nesting is past the limit"),
        (lambda text: "9" * 100_000, "limit of 4,000 digits"),
        (
            lambda text: text.replace('"proof":[', '"proof":[{"rule":"sign","term":["^","x","99999"]},'),
            "limit of 10,000",
        ),
    ],
)
def test_an_unusable_file_is_refused(tmp_path, make, cause):
    with pytest.raises(InputError, match=cause):
        Verifier().verify(write(tmp_path, make(stored("square")), "c.json"))


def test_an_id_cannot_choose_the_path_of_its_file(tmp_path):
    rows = "".join(f'[[claim]]\nid = "{name}"\nshow = "1 > 0"\n' for name in ("../../up", "a/b", "a:b", "A_B"))
    assert o2b("audit", write(tmp_path, rows), "--certificates", tmp_path / "out").returncode == 0
    assert sorted(path.parent.name for path in tmp_path.rglob("*.json")) == ["out"] * 4


def trivial_results(count, proof=()):
    """Each result names the one before it."""
    evidence = {"proof": list(proof), "point": {"values": []}}
    uses = [{f"r{i - 1}": i - 1} if i else {} for i in range(count)]
    claims = [{"id": f"r{i}", "show": "1 > 0", "needs": list(uses[i])} for i in range(count)]
    results = [
        {"claim": claim, "uses": used, "facts": [], "verdict": "proved", "evidence": evidence}
        for claim, used in zip(claims, uses, strict=True)
    ]
    return json.dumps({"format": "o2b-certificate", "version": 1, "sha256": checksum(results), "results": results})


def test_the_limit_on_chains_holds_for_certificates(tmp_path):
    assert Verifier().verify(write(tmp_path, trivial_results(50), "c.json")).verdict == "proved"
    assert "limit of 50" in Verifier().verify(write(tmp_path, trivial_results(51), "c.json")).fault


@pytest.mark.slow
def test_nested_sums_count_as_work(tmp_path):
    term = ["+", *(["-", ["int", f"i{j % 100}"]] for j in range(10_000))]
    for j in range(100):
        term = ["sum", term, ["int", f"i{j}"], "1", "2"]
    with pytest.raises(InputError, match="limit of 2,000,000 operations"):
        Verifier().verify(write(tmp_path, trivial_results(1, [{"rule": "sign", "term": term}]), "c.json"))
