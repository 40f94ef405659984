"""Running tests in forked children, which import the product afresh. A mutant exists only in a child's memory."""

import gc
import importlib
import json
import os
import resource
import signal
import sys
import time
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path

import coverage
import psutil
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.internal.conjecture import providers

ROOT = Path(__file__).resolve().parents[2]
OPTIONS = ["--noconftest", "--assert=plain", "--capture=no", f"--rootdir={ROOT}"]
OPTIONS += [f"-pno:{name}" for name in ("cacheprovider", "terminal", "logging", "warnings", "faulthandler")]
SPARE_MEMORY = 2**30
IMPORT_SECONDS = 10


class Trials:
    """A pytest plugin that takes the session over before anything is collected, and calls `work` with itself."""

    def __init__(self, work):
        self.work, self.result, self.session, self.pipe = work, None, None, None

    def start(self):
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        quick = {"phases": [Phase.explicit, Phase.generate], "report_multiple_bugs": False}
        settings.register_profile(
            "mutation", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck), **quick
        )
        settings.load_profile("mutation")
        # Hypothesis also draws the constants of whichever modules are loaded, so a kill would depend on the order.
        none = providers._get_local_constants().__class__()
        providers._get_local_constants = lambda: none
        if pytest.main([*OPTIONS, "-o", "addopts="], plugins=[self]) == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt
        if isinstance(self.result, Exception):
            raise self.result
        return self.result

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session):
        self.session = session
        try:
            self.result = self.work(self)
        except Exception as error:
            self.result = error
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if call.excinfo is not None:
            self._end(failed=call.excinfo.typename)

    def pytest_collectreport(self, report):
        if report.failed:
            self._end(failed="import")

    def survey(self, file, left_out, paths):
        """What each test of a file costs and which lines it runs, unmutated, and the modules that the file needs."""

        def job():
            tracer = coverage.Coverage(data_file=None, config_file=False, include=[str(ROOT / path) for path in paths])
            tracer.start()
            seconds = {}
            for name, item in self._collect(file).items():
                if not left_out.search(name):
                    tracer.switch_context(name)
                    started = time.process_time()
                    self._run(item, 600)
                    seconds[name] = time.process_time() - started
            tracer.stop()
            lines = {path: tracer.get_data().contexts_by_lineno(str(ROOT / path)) for path in paths}
            files = {name: Path(getattr(module, "__file__", None) or "/") for name, module in sys.modules.items()}
            own = {name for name in files if name.partition(".")[0] in ("o2b_ref", "tests")}
            needs = [str(files[name].relative_to(ROOT)) for name in own if not name.startswith(__package__)]
            self._end(seconds=seconds, lines=lines, needs=sorted(needs), libraries=[n for n in files if n not in own])

        if "seconds" not in (answer := self._in_child(job)):
            raise RuntimeError(f"{answer.get('test', file)} fails without any mutant ({answer.get('failed')})")
        return answer

    def warm(self, libraries):
        for name in libraries:
            with suppress(Exception):
                importlib.import_module(name)
        if any(name.startswith("o2b_ref") for name in sys.modules):
            raise RuntimeError("the product is imported already, so a mutant would not take its place")
        gc.collect()
        gc.freeze()

    def attempt(self, codes, tests):
        """Run (name, seconds) in order, with this code for each path. Give the first to fail and how, or None."""

        def job():
            plain, items = SourceFileLoader.get_code, {}
            SourceFileLoader.get_code = lambda self, name: codes.get(self.path) or plain(self, name)
            limit = psutil.Process().memory_info().vms + SPARE_MEMORY
            resource.setrlimit(resource.RLIMIT_AS, (limit, resource.getrlimit(resource.RLIMIT_AS)[1]))
            for name, seconds in tests:
                if name not in items:
                    self._say(test=name)
                    signal.setitimer(signal.ITIMER_PROF, IMPORT_SECONDS)
                    items |= self._collect(name.partition("::")[0])
                self._run(items[name], 2 + 3 * seconds)
            self._end(passed=True)

        answer = self._in_child(job)
        return None if "passed" in answer else (answer["test"], answer.get("failed", "limit"))

    def _collect(self, file):
        return {item.nodeid: item for item in self.session.perform_collect([str(ROOT / file)])}

    def _run(self, item, seconds):
        self._say(test=item.nodeid)
        signal.setitimer(signal.ITIMER_PROF, seconds)  # CPU time, so other load does not count; the signal is fatal
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)

    def _say(self, **news):
        print(json.dumps(news), file=self.pipe, flush=True)

    def _end(self, **news):
        self._say(**news)
        os._exit(0)

    def _in_child(self, job):
        """The latest of everything that the child said."""
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                os.close(reading)
                self.pipe = os.fdopen(writing, "w")
                job()
            except MemoryError:  # pytest can run out too, as it reports a test that did
                resource.setrlimit(resource.RLIMIT_AS, (resource.getrlimit(resource.RLIMIT_AS)[1],) * 2)
                self._end(failed="MemoryError")
            except BaseException as error:
                self._end(broken=repr(error))
            finally:
                os._exit(1)
        os.close(writing)
        try:
            with os.fdopen(reading) as pipe:
                answer = {key: value for line in pipe for key, value in json.loads(line).items()}
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
        if "broken" in answer:
            raise RuntimeError(f"the trial itself broke at {answer.get('test')}: {answer['broken']}")
        return answer
