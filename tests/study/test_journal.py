"""A study resumes after any interruption, and never harms a file that is not its own."""

import json
import os
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
import zlib
from contextlib import closing, contextmanager, suppress
from functools import partial

import psutil
import pytest

from o2b_ref.study import workers
from tests.helpers import O2B, o2b

STUDY = "study --steps 10,30 --json"
ON_FILE = "study data --lambda 0.5 --steps 10 --runs 2 --jobs 1 --journal j"
DATA = "1 1:1\n-1 1:-2\n"

# A background job inherits Ctrl-C as ignored. This is bound now, as the fixture `run` disables `signal.signal`.
HEAR_CTRL_C = partial(signal.signal, signal.SIGINT, signal.default_int_handler)


def change(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


@pytest.fixture
def made(monkeypatch):
    """The numbers of the runs that this process makes."""
    numbers, task = [], workers._task
    monkeypatch.setattr(workers, "_task", lambda work, run: numbers.append(run) or task(work, run))
    return numbers


@contextmanager
def under_way(options, folder):
    """A study of a million runs in a process group of its own, once it has written a few of them."""
    command = [*O2B, *f"{STUDY} --runs 1e6 {options}".split()]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=HEAR_CTRL_C
    ) as process:
        try:
            while not any(log.stat().st_size > 40_000 for log in folder.rglob("*-wal")):
                assert process.poll() is None
                time.sleep(0.005)
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def resumes(run, made, path, options="--journal j"):
    """Finish a study that needs three more runs than the journal has. Returns how many it had."""
    with closing(sqlite3.connect(path)) as db:
        kept = {number for (number,) in db.execute("SELECT run FROM runs")}
    command = f"{STUDY} --jobs 1 --runs {max(kept) + 4}"
    resumed = run(f"{command} {options}")
    assert sorted([*kept, *made]) == list(range(max(kept) + 4))
    assert resumed.out == run(command).out != ""
    return len(kept)


@pytest.mark.slow
def test_after_a_kill_the_workers_end_and_the_study_resumes(run, made, tmp_path):
    with under_way("--jobs 2 --journal j", tmp_path) as process:
        second = run(f"{STUDY} --journal j")
        assert (second.code, "another study is using it" in second.err) == (2, True)
        assert len(psutil.Process(process.pid).children()) >= 2
        process.kill()
        process.communicate(timeout=120)  # the pipe closes only when the workers have gone too
    log = tmp_path / "j-wal"
    os.truncate(log, log.stat().st_size - 1000)  # as if the kill had come in the middle of a write
    for name in ("j", "j-wal"):  # counting the runs would tidy the journal, so count them in a copy
        shutil.copy(tmp_path / name, tmp_path / f"copy-{name}")
    assert resumes(run, made, tmp_path / "copy-j") >= 4


@pytest.mark.slow
@pytest.mark.parametrize(("number", "send"), [(signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill)])
def test_an_interrupted_study_resumes_without_being_asked_to_keep_a_journal(run, made, cache_folder, number, send):
    with under_way("--jobs 1", cache_folder) as process:
        send(process.pid, number)
        _, err = process.communicate(timeout=120)
    assert (process.returncode, "the same command resumes" in err, "Traceback" in err) == (128 + number, True, False)
    (path,) = (cache_folder / "studies").iterdir()
    assert "1 of 1 runs are taken" in run(f"{STUDY} --runs 1").err  # and a shorter study leaves it in place
    assert resumes(run, made, path, "") >= 4
    assert not list(path.parent.iterdir())


def fill_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))


@pytest.mark.slow
def test_a_full_disk_stops_the_study_and_keeps_its_runs(run, made, tmp_path):
    result = o2b(*f"{STUDY} --jobs 1 --journal j".split(), preexec_fn=fill_disk)
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)
    assert resumes(run, made, tmp_path / "j") == int(re.search(r"Its (\d+) finished runs are kept", result.stderr)[1])


def test_a_report_that_cannot_be_written_costs_no_run(run):
    command, (reader, writer) = f"{STUDY} --jobs 1 --runs 2", os.pipe()
    os.close(reader)
    with open(writer) as broken:
        result = subprocess.run([*O2B, *command.split()], stdout=broken, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, result.stderr) == (141, "")
    assert "2 of 2 runs are taken" in run(command).err


@pytest.mark.slow
def test_a_study_outlives_a_journal_that_nobody_asked_for(run, tmp_path, monkeypatch):
    command = f"{STUDY} --jobs 1 --runs 20"
    full = o2b(*command.split(), preexec_fn=fill_disk)
    monkeypatch.setenv("O2B_CACHE", str(tmp_path / "file"))
    homeless = run(command, file="")
    assert full.stdout == homeless.out != ""
    assert all("not kept against an interruption" in err for err in (full.stderr, homeless.err))


def test_more_runs_fewer_runs_and_a_damaged_run(run, made, tmp_path):
    command = f"{STUDY} --jobs 1 --runs"
    few = run(f"{command} 3 --journal j", j="").out
    many = run(f"{command} 6 --journal j").out
    assert (run(f"{command} 3 --journal j").out, made) == (few, [0, 1, 2, 3, 4, 5])
    change(tmp_path / "j", "UPDATE runs SET record = replace(record, '1', '2') WHERE run = 4")
    repaired = run(f"{command} 6 --journal j")
    assert (repaired.out, made[6:], "damaged" in repaired.err) == (many, [4], True)
    assert run(f"{command} 6").out == many != few


@pytest.mark.parametrize("record", ["[", "{}", "[]", "[[0, 1]]", '[["low", 1, 1, 1, 1, 1, 1]]'])
def test_a_run_of_another_shape_is_made_again_whatever_its_checksum(run, made, tmp_path, record):
    whole, crc = run(ON_FILE, data=DATA).out, zlib.crc32(f"1 {record}".encode())
    change(tmp_path / "j", f"UPDATE runs SET record = '{record}', crc = {crc} WHERE run = 1")
    repaired = run(ON_FILE)
    assert (repaired.out, made[2:], "damaged" in repaired.err) == (whole, [1], True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--seed 1", "seed was 0, and is now 1"),
        ("--steps 20", "steps was [10], and is now [10, 20]"),
        ("--lambda 1", "lambda was 0.5, and is now 1.0"),
        ("--confidence 0.9", "confidence was"),
        ("--batch-size 2", "batch_size was"),
        ("--no-project", "project was"),
        ("--intercept regularised", "intercept was"),
        ("--backend numpy", "backend was"),
        ("--normalise-rows", "the data or its scaling differs"),
    ],
)
def test_another_study_is_refused(run, tmp_path, options, cause):
    run(ON_FILE, data=DATA)
    before, result = (tmp_path / "j").read_bytes(), run(f"{ON_FILE} {options}")
    assert (result.code, cause in result.err, (tmp_path / "j").read_bytes()) == (2, True, before)


def test_the_data_counts_by_its_content(run):
    run(ON_FILE, data=DATA)
    assert "2 of 2 runs are taken" in run(ON_FILE.replace("data", "copy"), copy=f"# the same\n{DATA}").err
    assert "the data or its scaling differs" in run(ON_FILE, data="-1 1:1\n1 1:-2\n").err


@pytest.mark.parametrize("origin", ["version", "arithmetic"])
@pytest.mark.parametrize(("factor", "taken"), [(1, True), (1 + 1e-14, True), (1 + 1e-7, False), (None, False)])
def test_runs_of_another_origin_count_if_one_is_reproduced(run, tmp_path, origin, factor, taken):
    run(ON_FILE, data=DATA)
    with closing(sqlite3.connect(tmp_path / "j")) as db, db:
        (outcome,) = json.loads(db.execute("SELECT record FROM runs WHERE run = 0").fetchone()[0])
        text = json.dumps([[*outcome[:-1], outcome[-1] * factor if factor else "withheld"]]).encode()
        db.execute("UPDATE runs SET record = ?, crc = ? WHERE run = 0", [text, zlib.crc32(b"0 " + text)])
        db.execute("UPDATE study SET fingerprint = json_set(fingerprint, ?, 'other')", [f"$.{origin}"])
    before, result = (tmp_path / "j").read_bytes(), run(ON_FILE)
    assert ("2 of 2 runs are taken" if taken else "its run 0 has other results") in result.err
    assert (result.code == 2, (tmp_path / "j").read_bytes()) == (not taken, before)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("my notes\n" * 200), "not the journal of a study"),
        (lambda path: path.write_text("x"), "not the journal of a study"),
        (lambda path: change(path, "PRAGMA application_id = 0"), "not the journal of a study"),
        (lambda path: change(path, "PRAGMA user_version = 2"), "it has format 2"),
        (lambda path: change(path, "UPDATE study SET fingerprint = '[]'"), "it is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "malformed"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(run, tmp_path, spoil, cause):
    run(ON_FILE, data=DATA)
    spoil(tmp_path / "j")
    before, result = (tmp_path / "j").read_bytes(), run(ON_FILE)
    assert (result.code, cause in result.err, (tmp_path / "j").read_bytes()) == (2, True, before)
