"""The parent's side of a search process: starting it, talking to it, measuring it and ending it."""

from __future__ import annotations

import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

import psutil

from ..claims.claim import Claim
from ..claims.proposals import Proposal
from .jobs import Job
from .worker import send

START_SECONDS = 120
_GRACE = 0.25  # the search gets this long to stop by itself and say where it was
_CENSUS = 0.5  # seconds between two listings of a worker's processes, each of which reads the whole process table
_SCRIPT = f"from {__package__}.worker import main; main()"


class Worker:
    """A search process with all below it. In a virtual environment on Windows, the child itself is only a launcher.

    Each of its messages arrives in `inbox`, and last "ended".
    """

    def __init__(self, inbox: queue.Queue[tuple[Worker, Any]]) -> None:
        # The child imports what this process does, and nothing from the folder that holds the user's files.
        paths = os.pathsep.join(path for path in sys.path if path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SCRIPT],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": paths, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C reaches the parent alone, which then ends its children: on POSIX, and on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.ready = False
        self.claim: Claim | None = None
        self.latest = Proposal()
        self.started, self._allowed = time.monotonic(), float(START_SECONDS)
        self._tree: list[psutil.Process] = []
        self._listed = -math.inf
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def _listen(self, inbox: queue.Queue[tuple[Worker, Any]]) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as replies, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                inbox.put((self, pickle.load(replies)))
        inbox.put((self, "ended"))

    @property
    def is_starting(self) -> bool:
        return not self.ready and self.claim is None

    def start(self, claim: Claim, job: Job) -> None:
        assert self._process.stdin is not None
        self.claim, self.ready, self.latest = claim, False, Proposal()
        self.started, self._allowed = time.monotonic(), job.seconds
        with suppress(OSError):  # if the child has died, its listener says so
            send(self._process.stdin, job)

    def excess(self, megabytes: int) -> str:
        """The limit that its start, or the present claim, has run into, if any."""
        if time.monotonic() - self.started > self._allowed + _GRACE:
            return f"it was not ready after {self._allowed:g} seconds" if self.is_starting else "the time ran out"
        if not self.is_starting and self._memory() > megabytes * 10**6:
            return f"the memory limit of {megabytes:,} MB was reached"
        return ""

    def _memory(self) -> int:
        if time.monotonic() - self._listed > _CENSUS:
            self._list_tree()
        total = 0
        for process in self._tree:
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def _list_tree(self) -> None:
        self._listed = time.monotonic()
        with suppress(psutil.Error):
            root = psutil.Process(self._process.pid)
            self._tree = list(dict.fromkeys([root, *root.children(recursive=True), *self._tree]))

    def kill(self) -> None:
        self._list_tree()
        self._process.kill()
        for process in self._tree:
            with suppress(psutil.Error):  # psutil also refuses an id that has passed to another process
                process.kill()

    def wait(self) -> None:
        """After `kill`."""
        assert self._process.stdin is not None
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()
