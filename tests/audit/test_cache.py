"""The cache saves a search, and nothing that is put into it changes a verdict."""

import json
import os
import subprocess
from dataclasses import replace

import pytest

from o2b_ref.audit import pool, runner
from o2b_ref.audit.cache import Cache, user_cache
from o2b_ref.audit.options import Options
from o2b_ref.claims.files import load
from o2b_ref.claims.ledger import Ledger
from o2b_ref.claims.outcomes import Outcome
from tests.helpers import O2B, by_id, claim, o2b, outcome, write

FILE = """
[[claim]]
id = "root"
assume = ["a >= 0", "x^2 <= a*x"]
step = ["a^2 >= 0", { solve = "x^2 <= a*x", for = "x" }]
show = "x <= a"

[[claim]]
id = "user"
assume = ["y^2 <= 3*y", "spare > 0"]
show = "y <= 3"
use = "root"
with = { x = "y", a = "3" }

[[claim]]
id = "false"
show = "x^2 >= x"
expect = "refuted"
"""
TRUE, FALSE = claim("x^2 + 1 >= 2*x"), claim("x^2 + 1 >= 3*x")


def entries(folder):
    return sorted(folder.glob("certificates/*"))


def audit(path, *options):
    return by_id(o2b("audit", path, "--json", *options))


def decide(path, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("O2B_CACHE", str(folder))
        working = runner.Runner(Options(seconds=60))
    with working:
        working.decide(load([path])[0].claims)
    return {each.id: (result.verdict, each in working.cached) for each, result in working.outcomes.items()}


@pytest.fixture(scope="module")
def proof():
    return outcome(TRUE)


@pytest.mark.slow
def test_a_second_run_says_the_same_from_the_cache(tmp_path, cache_folder):
    path = write(tmp_path, FILE)
    audit(path, "--no-cache")
    assert not cache_folder.exists()
    first, second, third = audit(path), audit(path), audit(path, "--no-cache", "--jobs", "1")
    assert [[entry.pop("cached") for entry in run.values()] for run in (first, second, third)] == [
        [False] * 3,
        [True] * 3,
        [False] * 3,
    ]
    assert [entry | {"seconds": 0} for entry in first.values()] == [entry | {"seconds": 0} for entry in second.values()]
    assert o2b("audit", path, "--certificates", tmp_path / "saved").returncode == 0
    assert o2b("verify", tmp_path / "saved", "--claims", path).returncode == 0


def test_prose_keeps_an_entry_and_a_full_cache_needs_no_search(tmp_path, cache_folder, monkeypatch):
    decide(write(tmp_path, FILE), cache_folder)
    monkeypatch.setattr(pool, "Worker", None)
    path = write(tmp_path, FILE.replace('id = "user"', 'note = "New."\nid = "renamed"'), "moved.toml")
    assert decide(path, cache_folder)["renamed"] == ("proved", True)


@pytest.mark.slow
def test_a_cached_proof_falls_with_the_result_that_it_uses(tmp_path, cache_folder):
    decide(write(tmp_path, FILE), cache_folder)
    results = decide(write(tmp_path, FILE.replace("a^2 >= 0", "a^2 >= 1")), cache_folder)
    assert results == {"root": ("unknown", False), "user": ("unknown", False), "false": ("refuted", True)}


@pytest.mark.slow
def test_swapped_entries_are_ignored_and_replaced(tmp_path, cache_folder):
    path = write(tmp_path, FILE)
    first = decide(path, cache_folder)
    texts = [entry.read_text() for entry in entries(cache_folder)]
    for entry, text in zip(entries(cache_folder), texts[1:] + texts[:1], strict=True):
        entry.write_text(text)
    assert decide(path, cache_folder) == first
    assert all(cached for _, cached in decide(path, cache_folder).values())


@pytest.mark.parametrize(
    "verdict", ["proved", "conditional", "vacuous", "refuted", "undefined", "unknown", ["proved"], None]
)
def test_a_forged_entry_earns_nothing(cache_folder, proof, verdict):
    cache = Cache(cache_folder)
    cache.put(FALSE, replace(proof, verdict=verdict))
    assert len(entries(cache_folder)) == 1
    assert cache.get(FALSE, Ledger()) is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[:-9],
        lambda text: "\udcff",
        lambda text: "[" * 100_000,
        lambda text: "9" * 10_000,
        lambda text: json.dumps({"verdict": "proved", "evidence": "smt"}),
        lambda text: json.dumps({"verdict": "proved", "evidence": {"proof": [], "point": {"values": []}}}),
        lambda text: text.replace('"proof"', '"found":["1 <"],"proof"', 1),
    ],
)
def test_a_damaged_entry_is_a_miss(cache_folder, proof, damage):
    cache = Cache(cache_folder)
    cache.put(TRUE, proof)
    assert cache.get(TRUE, Ledger()).verdict == "proved"
    (entry,) = entries(cache_folder)
    entry.write_text(damage(entry.read_text()), errors="surrogateescape")
    assert cache.get(TRUE, Ledger()) is None


@pytest.mark.skipif(os.name != "posix", reason="needs pipes and links")
def test_a_pipe_or_a_link_in_place_of_an_entry_is_replaced(tmp_path, cache_folder, proof):
    cache, other = Cache(cache_folder), write(tmp_path, "mine")
    cache.put(TRUE, proof)
    (entry,) = entries(cache_folder)
    for plant in (os.mkfifo, lambda path: path.symlink_to(other)):
        entry.unlink()
        plant(entry)
        assert cache.get(TRUE, Ledger()) is None
        cache.put(TRUE, proof)
        assert cache.get(TRUE, Ledger()).verdict == "proved"
    assert other.read_text() == "mine"


def test_only_certificates_are_kept(cache_folder):
    for result in (Outcome(), Outcome("proved", "smt")):
        Cache(cache_folder).put(TRUE, result)
    assert not cache_folder.exists()


def test_a_folder_that_cannot_be_written_costs_nothing(tmp_path, monkeypatch):
    path = write(tmp_path, FILE)
    monkeypatch.setenv("O2B_CACHE", str(path / "inside a file"))
    run = o2b("audit", path)
    assert (run.returncode, run.stderr) == (0, "")


def test_the_entries_used_longest_ago_go_first_and_other_files_stay(cache_folder, proof):
    claims = [claim("x^2 + 1 >= 2*x" + " " * n) for n in range(4)]
    for each in claims[:3]:
        Cache(cache_folder).put(each, proof)
    foreign = write(cache_folder / "certificates", "mine", "notes.json")
    for entry in entries(cache_folder):
        os.utime(entry, (1, 1))
    cache = Cache(cache_folder, max_bytes=2 * 4096)
    cache.get(claims[0], Ledger())
    cache.put(claims[3], proof)
    assert [cache.get(each, Ledger()) is not None for each in claims] == [True, False, False, True]
    assert foreign.exists()


@pytest.mark.slow
def test_two_runs_share_a_cache(tmp_path, cache_folder):
    command = [*O2B, "audit", write(tmp_path, FILE), "--jobs", "1"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert [entry.suffix for entry in entries(cache_folder)] == [".json"] * 3


def test_the_default_is_the_users_cache_folder(tmp_path, monkeypatch, proof):
    monkeypatch.setenv("O2B_CACHE", "")
    monkeypatch.setattr("o2b_ref.audit.cache.user_cache_path", lambda name, appauthor: tmp_path / name)
    user_cache().put(TRUE, proof)
    assert len(entries(tmp_path / "o2b")) == 1
