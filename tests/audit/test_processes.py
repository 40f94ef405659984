"""Starting and ending a search process, in the ways that Windows needs too."""

import itertools
import subprocess
import sys
import time

import psutil
import pytest

from o2b_ref.audit import pool
from o2b_ref.audit.pool import WorkerError
from o2b_ref.search.clock import Clock, OutOfTime, uncounted
from tests.helpers import claim, decide


def decided(**options):
    (result,) = decide([claim("x^2 >= 0")], **options).values()
    return result


def test_no_thread_reads_while_numpy_loads_and_standard_input_is_no_pipe(monkeypatch):
    script = """
import itertools
import os
import time, sys, threading
from o2b_ref.audit import worker
assert "numpy" not in sys.modules
class Watch:
    def find_spec(self, name, *_):
        if name == "numpy":
            assert threading.active_count() == 1
            assert os.path.samestat(os.fstat(0), os.stat(os.devnull))
sys.meta_path.insert(0, Watch())
worker.main()
"""
    monkeypatch.setattr(pool, "_SCRIPT", script)
    assert decided().verdict == "proved"


@pytest.mark.parametrize(
    ("script", "seconds", "cause"),
    [("import time; time.sleep(600)", 0.1, "not ready after 0.1 seconds"), ("pass", 600, "it ended at once")],
)
def test_a_process_that_never_gets_ready_is_an_error(monkeypatch, script, seconds, cause, child_processes):
    monkeypatch.setattr(pool, "_SCRIPT", script)
    monkeypatch.setattr(pool, "START_SECONDS", seconds)
    with pytest.raises(WorkerError, match=cause):
        decided()
    assert not child_processes()


def with_search(body):
    """A child whose search first runs these lines."""
    return f"""
import time
from o2b_ref.audit import worker
from o2b_ref.search import schedule
search = schedule.search
def changed(*args):
    {body}
    yield from search(*args)
schedule.search = changed
worker.main()
"""


def test_time_spent_waiting_is_not_counted(monkeypatch):
    monkeypatch.setattr(pool, "_SCRIPT", with_search("time.sleep(1)"))
    monkeypatch.setattr(pool, "_GRACE", 0.2)
    assert decided(seconds=0.5).verdict == "proved"


@pytest.mark.parametrize(("body", "patience"), [("while True: pass", 10**6), ("time.sleep(600)", 1)])
def test_a_search_that_does_not_stop_is_ended(monkeypatch, body, patience):
    monkeypatch.setattr(pool, "_SCRIPT", with_search(body))
    monkeypatch.setattr(pool, "_GRACE", 0.1)
    monkeypatch.setattr(pool, "_PATIENCE", patience)
    assert decided(seconds=0.1).reason == "the time ran out"


def test_a_clock_stands_still_while_its_thread_waits_or_loads_a_library():
    clock = Clock(0.05)
    time.sleep(0.1)
    with uncounted():
        end = time.thread_time() + 0.1
        while time.thread_time() < end:
            pass
    clock.check()
    with pytest.raises(OutOfTime):
        any(clock.check() for _ in itertools.count())


@pytest.mark.slow
def test_the_process_behind_a_launcher_is_measured_and_ended(monkeypatch, tmp_path):
    inner = f"""
import os, pathlib, time
from o2b_ref.audit import worker
from o2b_ref.search import schedule
pathlib.Path({str(tmp_path / "pid")!r}).write_text(str(os.getpid()))
worker._listen = lambda requests, jobs: jobs.put(worker.pickle.load(requests))  # so a closed pipe does not end it
schedule.search = lambda *_: [b"x" * 400_000_000, time.sleep(100)]
worker.main()
"""
    monkeypatch.setattr(pool, "_SCRIPT", f"import subprocess; subprocess.run([{sys.executable!r}, '-c', {inner!r}])")
    assert decided(megabytes=300).reason == "the memory limit of 300 MB was reached"
    behind = [each for each in psutil.process_iter() if each.pid == int((tmp_path / "pid").read_text())]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(behind, timeout=2)[1])


def test_on_windows_the_process_gets_a_group_of_its_own(monkeypatch):
    asked, start = [], subprocess.Popen

    def popen(*args, creationflags, **options):
        asked.append(creationflags)
        return start(*args, **options)

    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", popen)
    assert (decided().verdict, asked) == ("proved", [0x200])
