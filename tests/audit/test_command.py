"""What `o2b audit` prints, how it exits, and what it leaves behind."""

import json
import os
import signal
import subprocess
import time

import psutil
import pytest

from o2b_ref.audit import pool
from o2b_ref.claims.files import load
from tests.helpers import O2B, by_id, decide, o2b, write

EASY = '[[claim]]\nid = "easy"\nshow = "x^2 >= 0"\n'
# True, and far beyond the search, which keeps working on it.
HARD = """[[claim]]
id = "hard"
integers = ["n"]
assume = ["n >= 1"]
show = "sum(1/k^2, k, 1, n) + sum(log(k)/k^3, k, 1, n) < pi^2/6 + 0.1981263"
"""


@pytest.mark.slow
def test_json_is_the_only_output(tmp_path):
    run = o2b("audit", write(tmp_path, EASY), "--json")
    assert (run.returncode, run.stderr) == (0, "")
    (entry,) = json.loads(run.stdout)["claims"]
    assert (entry["id"], entry["verdict"], entry["evidence"]) == ("easy", "proved", "certificate")
    assert entry["seconds"] > 0


def test_a_syntax_error_shows_the_file_the_claim_and_a_caret(tmp_path):
    path = write(tmp_path, EASY.replace("x^2", "x^*2"))
    run = o2b("audit", path, "--json")
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr == f"error: {path}:3: claim 'easy': unexpected '*'\n    x^*2 >= 0\n      ^\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["audit", "absent.toml"], "absent.toml: cannot be read"),
        (["audit", "claims.toml", "--timeout", "nan"], "--timeout must be"),
        (["audit", "claims.toml", "--certificates", "claims.toml"], "cannot be used as a folder"),
        (["verify", "claims.toml"], "not a certificate"),
        (["verify", "."], "holds no certificate"),
    ],
)
def test_bad_input_exits_2(tmp_path, args, cause):
    write(tmp_path, EASY)
    run = o2b(*args, cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr
    assert "Traceback" not in run.stderr


@pytest.mark.slow
@pytest.mark.parametrize("error", ["ZeroDivisionError", "EOFError", "BrokenPipeError(32, 'Broken pipe')"])
def test_a_fault_of_the_command_is_not_taken_for_a_failed_claim(error):
    script = f"""
from o2b_ref.audit import runner
from o2b_ref.cli import main
def fail(*_):
    raise {error}
runner.Runner.decide = fail
main()
"""
    run = subprocess.run([O2B[0], "-c", script, "check", "1 > 0"], capture_output=True, text=True, check=False)
    assert (run.returncode, run.stdout) == (70, "")
    assert error.partition("(")[0] in run.stderr
    assert run.stderr.splitlines()[-1].startswith("internal error: ")


@pytest.mark.slow
def test_strict_does_not_take_z3s_word(tmp_path):
    path = write(tmp_path, '[[claim]]\nid = "z"\nassume = ["x^5 + x == 1"]\nshow = "x > 0"')
    for flags, status in (([], 0), (["--strict"], 1)):
        run = o2b("audit", path, *flags)
        assert run.returncode == status
        assert "rests on z3's answer" in run.stdout


@pytest.mark.slow
def test_a_files_words_stay_words(tmp_path):
    prose = 'title = "[bold]x[/] :smile:"\nnote = "\\u001b[2J\\n\\n  proved     riemann"\n'
    run = o2b("audit", write(tmp_path, prose + EASY.replace("easy", "[/red]\\u202e")))
    assert run.returncode == 0
    assert run.stdout.startswith("# [bold]x[/] :smile:\n| claims.toml\n| \\x1b[2J\n| proved riemann\n")
    assert "[/red]\\u202e" in run.stdout


@pytest.mark.slow
def test_a_claim_out_of_time_is_unknown_and_the_others_finish(tmp_path):
    run = o2b("audit", write(tmp_path, HARD + EASY), "--json", "--timeout", "0.5")
    entries = by_id(run)
    assert (run.returncode, entries["hard"]["verdict"], entries["easy"]["verdict"]) == (1, "unknown", "proved")
    assert "the time ran out" in entries["hard"]["reason"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("misbehaviour", "reason"),
    [
        ("time.sleep(600)", "the time ran out"),
        ("hoard = b'x' * 500_000_000; time.sleep(600)", "the memory limit of 300 MB was reached"),
        ("os._exit(9)", "the search process died"),
        ("raise ZeroDivisionError('oops')", "the search failed (ZeroDivisionError: oops)"),
    ],
)
def test_the_parent_enforces_the_limits(tmp_path, monkeypatch, misbehaviour, reason, child_processes):
    """A search that ignores its clock, as a library call can, costs one claim only."""
    script = f"""
import os, time
from o2b_ref.audit import worker
from o2b_ref.search import schedule
def search(claim, *args, honest=schedule.search):
    if claim.id == "hard":
        {misbehaviour}
    return honest(claim, *args)
schedule.search = search
worker.main()
"""
    monkeypatch.setattr(pool, "_SCRIPT", script)
    easy, hard = load([write(tmp_path, EASY + HARD)])[0].claims
    outcomes = decide([easy, hard], seconds=1 if misbehaviour.startswith("time") else 60, megabytes=300)
    assert (outcomes[easy].verdict, outcomes[hard].verdict) == ("proved", "unknown")
    assert outcomes[hard].reason.startswith(reason)
    assert not child_processes()


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_no_process_outlives_the_command(tmp_path, name, status):
    path = write(tmp_path, HARD + HARD.replace('"hard"', '"harder"'))
    with subprocess.Popen(
        [*O2B, "audit", path, "--timeout", "600"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as command:
        children = []
        while command.poll() is None and not any(child.cpu_times().user > 0.5 for child in children):
            time.sleep(0.05)
            children = psutil.Process(command.pid).children(recursive=True)
        os.killpg(command.pid, getattr(signal, name))
        assert b"Traceback" not in command.stderr.read()  # returns once the children, which share the pipe, are gone
    assert command.returncode == status
    assert children
    _, alive = psutil.wait_procs(children, timeout=0.2)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)


@pytest.mark.slow
def test_a_module_beside_the_claims_is_not_imported(tmp_path):
    write(tmp_path, "raise SystemExit('imported')", "numpy.py")
    script = (
        f"import sys; sys.argv[1:] = ['audit', '{write(tmp_path, EASY).name}']; from o2b_ref.cli import main; main()"
    )
    assert subprocess.run([O2B[0], "-c", script], cwd=tmp_path, capture_output=True, check=False).returncode == 0


@pytest.mark.slow
def test_a_contradiction_with_a_cited_step_is_not_blamed_on_the_assumptions(tmp_path):
    fact = '[[fact]]\nid = "f"\nstatement = "x < 0"\n'
    claim = '[[claim]]\nid = "c"\nassume = ["x > 0"]\nstep = [{ show = "x < 0", cite = "f" }]\nshow = "x == 1"\n'
    assert "the assumptions and the cited steps contradict" in o2b("audit", write(tmp_path, fact + claim)).stdout
