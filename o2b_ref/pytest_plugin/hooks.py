"""The hooks of a pytest run in a project that has claim files."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from ..audit.options import Options, check_seconds
from ..audit.pool import WorkerError
from ..audit.runner import Runner
from ..claims.verdicts import Evidence, Verdict
from ..errors import InputError
from .nodes import ClaimFile, ClaimTest
from .sources import Sources


class Hooks:
    """Collects the claim files, and shares one runner between all their tests."""

    def __init__(self, config: pytest.Config) -> None:
        timeout = config.getoption("o2b_timeout")
        try:
            seconds = Options.seconds if timeout is None else check_seconds("--o2b-timeout", timeout)
            self._sources = Sources(config.rootpath, config.getini("o2b_claims"))
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        self._shared = hasattr(config, "workerinput")  # pytest-xdist deals the tests out to its own processes
        cache, strict = not config.getoption("o2b_no_cache"), config.getoption("o2b_strict")
        self._runner = Runner(Options(seconds=seconds, jobs=1 if self._shared else None, cache=cache, strict=strict))
        config.add_cleanup(self._runner.close)
        if config.args_source == config.ArgsSource.TESTPATHS:  # or a bare `pytest` would pass without the claims
            searched = [os.path.abspath(config.invocation_params.dir / name) for name in config.args]
            paths = self._sources.paths.values()
            config.args += [str(path) for path in paths if not any(map(path.is_relative_to, searched))]

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if file_path not in self._sources:
            return None
        return ClaimFile.from_parent(parent, path=file_path, sources=self._sources, runner=self._runner)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        """Decide the selected claims together, on all cores, before the first test."""
        options = session.config.option
        stopped = session.testsfailed and not options.continue_on_collection_errors
        if not (self._shared or stopped or options.collectonly or getattr(options, "setuponly", False)):
            with self._runner, suppress(WorkerError):  # each test then meets the error, and reports it
                self._runner.decide(item.claim for item in session.items if isinstance(item, ClaimTest))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        """Count the claims that passed only given cited steps, or on z3's answer."""
        passed = [dict(report.user_properties) for report in terminalreporter.stats.get("passed", [])]
        claims = [each for each in passed if "o2b_verdict" in each]
        for count, basis in (
            (sum(each["o2b_verdict"] == Verdict.CONDITIONAL for each in claims), "conditional on cited steps"),
            (sum(each["o2b_evidence"] == Evidence.SMT for each in claims), "on z3's answer alone"),
        ):
            if count:
                terminalreporter.write_line(f"o2b: {count} of {len(claims)} claims that passed: {basis}")
